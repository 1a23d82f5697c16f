# ---
# jupyter:
#   jupytext:
#     cell_metadata_filter: tags,-all
#     formats: ipynb,py:percent
#     notebook_metadata_filter: rolebook,-jupytext.text_representation.jupytext_version
#     text_representation:
#       extension: .py
#       format_name: percent
#       format_version: '1.3'
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
#   rolebook:
#     needs: []
# ---

# %% [markdown]
# # Results
#
# **Does clustering bring the scores closer to people's ratings?** The 2015 paper says that it does,
# most of all for instruments and locations. We ran its four methods on our own TypeDM. This lesson
# reads the tables that [the experiment](experiments/thematic_fit.ipynb) recorded, and sets them beside
# the published figures.
#
# *Assumes [how to evaluate](ratings.ipynb) and [the four methods](clustering.ipynb). About 20 minutes.*

# %% tags=["parameters"]
ratings = "ferretti-instruments"  # the set to look at closely: pado, mcrae, ferretti-instruments, ferretti-locations, greenberg

# %%
import altair as alt
import numpy as np
import pandas as pd

from helpers.charts import intervals, titled
from helpers.fit import PAPER_METHODS, TEST_SETS
from helpers.lessons import NAMES, one_of, say, show
from helpers.memory import space_manifest
from helpers.results import published, recorded

ratings = one_of("set of ratings", ratings, TEST_SETS)

# %% [markdown]
# ## The table
#
# Each figure is Spearman's ρ between scores and ratings, with 20 fillers. Below the four methods are
# two baselines. **Noun frequency** ignores the verb altogether. **The triple's LMI** looks up how
# strongly this very noun goes with this very verb and role, and gives zero if they never met.

# %%
correlations = recorded("thematic_fit", "correlations")
overall = correlations.query("role == 'all' and ratings in @TEST_SETS")
overall = overall.assign(coverage=overall["covered"] / overall["items"])

rho = overall.pivot_table("rho", "method", "ratings", sort=False)
coverage = overall.query("method == 'kclusters'").set_index("ratings")["coverage"]

# %% tags=["hide-input"]
table = rho.map("{:.2f}".format)
table.loc["coverage of the methods"] = coverage.map("{:.1%}".format)
show(table.rename(index=NAMES, columns=NAMES).rename_axis(index=None, columns=None))

# %% tags=["hide-input"]
estimates = overall[
    ["ratings", "method", "rho", "ci_low", "ci_high", "coverage"]
].assign(kind=np.where(overall["method"].isin(PAPER_METHODS), "method", "baseline"))
methods = estimates.query("kind == 'method'")
intervals(
    estimates.replace(NAMES), "rho", "method", "ratings",
    "The methods differ by less than their intervals",
    "Spearman's ρ with its 95% interval, from resampling verbs.",
    "ρ with human ratings",
)  # fmt: skip

# %% tags=["remove-input"]
best = rho.loc[list(PAPER_METHODS)]
above = (methods["ci_low"] > 0).sum()
say(
    f"Of the {len(methods)} intervals for the methods, {above} lie wholly above zero, so a memory "
    "built from plain text does know something of what people know. The best method is "
    + ", ".join(f"{NAMES[best[name].idxmax()]} on {NAMES[name]}" for name in TEST_SETS)
    + ". But a best of four may be best by luck."
)

# %% [markdown]
# ## Which differences are real?
#
# Overlapping intervals do not settle it, because the methods share their hard verbs. We need the
# paired test, and a rule for reading it: the data decide a comparison only when the interval of the
# difference excludes zero.

# %%
tests = recorded("thematic_fit", "comparisons")
tests["verdict"] = np.select(
    [tests["ci_low"] > 0, tests["ci_high"] < 0], ["better", "worse"], "not decided"
)

# The experiment's p-values come from the same resamples, so they must tell the same story.
assert (tests.query("p < 0.04")["verdict"] != "not decided").all()
assert (tests.query("p > 0.06")["verdict"] == "not decided").all()

# %% tags=["hide-input"]
gains = tests.query("second == 'centroid'")
decided = (gains["verdict"] != "not decided").sum()
intervals(
    gains[["ratings", "first", "difference", "ci_low", "ci_high", "p", "verdict"]].replace(NAMES),
    "difference", "first", "ratings",
    f"Of {len(gains)} comparisons with Centroid, the data decide {decided}",
    "A line wholly to the right of zero is a gain that another sample of verbs would probably show too.",
    "ρ of the method, less ρ of Centroid",
)  # fmt: skip


# %% tags=["remove-input"]
def verdicts(first, second):
    rows = tests[(tests["first"] == first) & (tests["second"] == second)]
    parts = [
        f"**{verdict}** on "
        + ", ".join(
            f"{NAMES[r.ratings]} ({r.difference:+.2f})" for r in part.itertuples()
        )
        for verdict, part in rows.groupby("verdict")
    ]
    return f"- {NAMES[first]} against {NAMES[second]}: " + "; ".join(parts) + "."


say(
    "\n".join(
        verdicts(*pair)
        for pair in [
            ("kclusters", "centroid"),
            ("onebest", "centroid"),
            ("kclusters", "onebest"),
        ]
    )
    + f"\n\n*Not decided* does not mean *equal*; it means that these sets are too small to tell. And "
    f"with {len(tests)} comparisons on this page, one or two could be decided by chance alone."
)

# %% [markdown]
# ## Against the baselines
#
# Prototypes are a good deal of machinery. Do they earn their keep?

# %% tags=["remove-input"]
gaps = recorded("thematic_fit", "coverage").set_index("ratings")
unattested = gaps["unattested"].sum() / gaps["items"].sum()
say(
    f"{verdicts('kclusters', 'frequency')}\n{verdicts('kclusters', 'lmi')}\n\n"
    f"The lookup is a serious rival, which the paper did not test. It has nothing to say about the "
    f"{unattested:.0%} of items whose triple the space lacks, and ties them all at zero. But the mere "
    "fact that a triple was seen, or was not, is strong evidence. The prototype methods use that "
    "evidence only to pick their fillers, and then forget it."
)

# %% [markdown]
# ## Ours beside the published
#
# The published figures are for the original TypeDM, as Hong, Sayeed and Demberg (2018, Table 3) list
# them: Centroid from Baroni and Lenci (2010), and clustering from the 2015 paper.

# %%
theirs = published().query("measure == 'rho' and space == 'TypeDM'")
side_by_side = pd.concat(
    [
        methods.query("method in ['centroid', 'kclusters']").assign(kind="ours"),
        theirs.assign(kind="published", rho=theirs["value"]),
    ]
)
side_by_side["system"] = side_by_side["method"].map(NAMES) + ", " + side_by_side["kind"]
show(
    side_by_side.replace(NAMES)
    .pivot_table("rho", "system", "ratings", sort=False)
    .sort_index()
    .rename_axis(index=None, columns=None)
)

# %% tags=["hide-input"]
both = side_by_side.merge(
    theirs[["ratings", "method", "value"]],
    on=["ratings", "method"],
    suffixes=("_own", ""),
).query("kind == 'ours'")
inside = both["value"].between(both["ci_low"], both["ci_high"]).sum()
ordered = side_by_side.sort_values(
    ["ratings", "system"],
    key=lambda c: c.map(TEST_SETS.index) if c.name == "ratings" else c,
)
intervals(
    ordered[["ratings", "system", "rho", "ci_low", "ci_high", "kind"]].replace(NAMES), "rho", "system", "ratings",
    f"{inside} of the {len(both)} published figures lie within our intervals",
    "The published figures come without intervals, but they rest on the same few verbs.",
    "ρ with human ratings",
)  # fmt: skip

# %% tags=["remove-input"]
words = sum(part["words"] for part in space_manifest("typedm")["corpus"])
lower = (both["rho"] < both["value"]).sum()
say(
    f"Ours is the lower figure in {lower} of the {len(both)} pairs, and the mean difference is "
    f"{(both['rho'] - both['value']).mean():+.2f}. This is the same recipe on {words / 1e6:.0f} million "
    "words where the original had over two billion, with another parser and our own link rules. A gap "
    "may come from any of those, and does not show that the paper was wrong."
)

# %% [markdown]
# Coverage can be compared too (Greenberg, Sayeed and Demberg 2015, Table 2). The last three columns
# count our missed items by cause.

# %% tags=["hide-input"]
their_coverage = (
    published().query("measure == 'coverage'").set_index("ratings")["value"]
)
missed = pd.DataFrame({"ours": coverage, "published": their_coverage}).map(
    "{:.1%}".format, na_action="ignore"
)
missed = missed.join(gaps[["unknown_verb", "unknown_noun", "no_prototype"]]).loc[
    list(TEST_SETS)
]
show(
    missed.rename(index=NAMES, columns=lambda name: name.replace("_", " ")).rename_axis(
        None
    )
)

# %% [markdown]
# ## What a ρ of this size looks like
#
# A correlation is an abstract thing, so here are the scores themselves, for the set that the parameter
# `ratings` names.

# %% tags=["hide-input"]
bands = recorded("thematic_fit", "bands").query("ratings == @ratings")
figures = [alt.Tooltip(name, format=".3f") for name in ("lower", "median", "upper")]
base = alt.Chart(bands, width=420, height=240).encode(
    alt.X("rating:O", title="mean human rating, to the nearest whole number").axis(
        labelAngle=0
    ),
    tooltip=["rating", "items", *figures],
)
boxes = base.mark_bar(size=22, opacity=0.35).encode(
    alt.Y("lower", title="kClusters score"), alt.Y2("upper")
)
titled(
    boxes + base.mark_tick(size=22, thickness=3).encode(y="median"),
    f"{NAMES[ratings]}: at ρ = {rho.loc['kclusters', ratings]:.2f}, neighbouring ratings overlap widely",
    "The median score of the items with each rating, and the middle half of their scores.",
)

# %% [markdown]
# Such scores can show a trend over many items, or screen a long list of stimuli. They cannot replace a
# rating study for any one item.
#
# ## Take-aways
#
# - A memory built from open text correlates with human ratings on every role, moderately.
# - The sets have few verbs, so only a paired test can separate two methods, and often it cannot.
# - A method has to be judged beside simple baselines, and beside its coverage.
#
# ## Exercises
#
# **1.** Padó and McRae each rate agents and patients. Which role is easier to predict? Why might that
# be?

# %% tags=["solution"]
by_role = correlations.query(
    "ratings in ['pado', 'mcrae'] and method == 'kclusters' and role != 'all'"
)
show(by_role.drop(columns="method").replace(NAMES))
# Most verbs take almost any person as agent, and are choosier about their patients.

# %% [markdown]
# **2.** Run the experiment with 40 fillers. Would it be fair to report the better of the two runs?
#
# <details><summary>Solution</summary>
#
# ```bash
# rolebook run thematic_fit -p n 40 --out forty.html
# ```
#
# It would not: that is choosing a setting on the test sets. Choose `n` from the SP-10K and DTFit
# columns of the same run, and only then look at the others.
#
# </details>
