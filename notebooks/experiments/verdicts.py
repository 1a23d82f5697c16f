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
#     result: verdicts
# ---

# %% [markdown]
# # Experiment: one rule for every verdict
#
# Which of the two papers' claims survive when all are tested by one rule? **Few do, and most often we cannot tell.** Of {glue:text}`tested` tests of them,
# {glue:text}`holding` say that the claim holds, and {glue:text}`failing` that it does not or is smaller than reported. In
# {glue:text}`undecided` we have too little data to say, and {glue:text}`untestable` ask what our data cannot answer. The rest are in line with the paper's figure, or hold only on average. This page gathers the other experiments' tests, corrects them for their
# number, and gives each its verdict. Every other page quotes those.
#
# *Runs in a few seconds.*

# %% tags=["parameters"]
level = 0.05  # the false discovery rate
out = ""  # a folder that gets this run's table as a CSV file
record = False  # replace the recorded table; only a run with the defaults can

# %%
import altair as alt
import numpy as np
import pandas as pd
from scipy.stats import false_discovery_control, norm

from helpers.charts import BLUE, titled
from helpers.lessons import say, show
from helpers.results import published, recorded
from rolebook.records import report

# %% [markdown]
# ## The tests
#
# Each is a difference that the paper expects to be above zero, or above a small loss, the **margin**. For “It costs little recall”, that is a quarter of the recall without induced data. We set it beside its size in the paper, where we have that. Our copy of the 2015 paper lacks its table of results, so its sizes are TypeDM's,
# from [figures published later](../results.ipynb). A claim about *every* space, method or number of fillers *n* holds only if each of its comparisons has its own interval above the margin.

# %% tags=["hide-input"]
rho = published().query("space == 'TypeDM' and measure == 'rho'")
rho = rho.pivot_table("value", "ratings", "method")[["centroid", "kclusters"]]
gain = rho["kclusters"] - rho["centroid"]
obliques, others = ["ferretti-instruments", "ferretti-locations"], ["pado", "mcrae"]
SIZES = {
    "kclusters-instruments": gain["ferretti-instruments"],
    "kclusters-locations": gain["ferretti-locations"],
    "roles": gain[obliques].mean() - gain[others].mean(),
    "pado-easier": (rho.loc["pado"] - rho.loc["mcrae"]).mean(),
}
fit = recorded("claims", "tests").rename(columns={"claim": "name", "text": "claim"})
weakest = recorded("claims", "comparisons").groupby("claim")["ci_low"].min()
falls_short = fit["name"].map(weakest) <= -fit["margin"]
is_most = fit["agree"] > fit["comparisons"] / 2
fit["in_each"] = is_most.where(fit["needs"] == "most", ~falls_short)
fit["reported"] = fit["name"].map(SIZES)

# %% [markdown]
# Two kinds of test **cannot decide** the 2013 paper's claims, whatever figure they give. One is a test of linking whose
# [positive control](linking.ipynb) failed: it would have missed a real gain too. The other is any test of coherence but the first. The paper's claims are about what *people* clearly prefer, and we have
# only model readers. We give their figures, and make the same comparisons against the authors' choices as claims of our own.
#
# A few claims give a figure, and no comparison. Those are **in line** if our 95% interval reaches it.
#
# Model labels do decide the claims on induction and linking. What fills a gap is a fact about the text, on which any careful reader should agree; what people
# prefer is a fact about people. But a model's blind spots could bias both, and so we say which figures are model-labelled.

# %% tags=["hide-input"]
FIGURES = ["difference", "ci_low", "ci_high", "reported"]


def figure(claim, name, figures, reported, whole=1):
    ours = np.divide(figures.tolist(), whole)
    return {"claim": claim, "name": name} | dict(
        zip(FIGURES, [*ours, reported], strict=True)
    )


# The paper's figures are from its prose, and for alignment from Roth and Frank (2012).
cuts = recorded("alignment_accuracy", "scores").set_index("system").loc["minimum cuts"]
recipe = recorded("induced_data", "ladder").set_index("rung").loc["minimum cuts"]
induction = pd.DataFrame([
    figure("86% of alignments are right", "precision", cuts.filter(like="precision"), 0.862, 100),
    figure("They find 29% of the true ones", "recall", cuts.filter(like="recall"), 0.291, 100),
    figure("89% of induced instances are right", "recipe", recipe[["precision", "ci_low", "ci_high"]], 0.89, 100),
])  # fmt: skip

CLAIMS = {
    "none": "Induced data raises F1",
    "heuristic": "It beats heuristic data",
    "random": "It beats random fillers",
}
controls = recorded("experiment1", "experiment1").query("extra == 'labelled'")
can_see = controls.set_index(["linker", "data"])["gain_low"] > 0
seeded = recorded("experiment1", "leads").join(
    can_see.rename("can_decide"), ["linker", "data"]
)
# News is the test that was made for power, so the finer questions are put there.
is_main = (seeded["rival"] == "none") & ~seeded["linker"].str.contains("from 10")
seeded = seeded[is_main | (seeded["data"] == "news")]
seeded = seeded.assign(
    name=seeded["linker"] + ", " + seeded["data"],
    claim=seeded["rival"].map(CLAIMS),
    reported=np.where(is_main[seeded.index], 0.12 - 0.07, np.nan),
    is_ours=seeded["rival"] == "random",
).sort_values("rival", key=lambda rivals: rivals.map([*CLAIMS].index), kind="stable")
abstaining = (
    recorded("linking", "abstaining").set_index("measure").loc[["precision", "recall"]]
)
abstaining = abstaining.assign(
    name="naive Bayes, SemEval",
    claim=["It raises precision", "It costs little recall"],
    reported=[0.21 - 0.06, np.nan],
    margin=[0, abstaining["alone"]["recall"] / 4],
    can_decide=can_see["naive Bayes", "SemEval"],
)
linear = recorded("linking", "leads").assign(
    name="SemEval", claim="Our linear linker beats the nearest subject", is_ours=True
)

GRID = "The grid prefers the implicit version"
omission = recorded("omission", "tests").query("claim != @GRID or against == 'author'")
is_of_people = ~omission["is_ours"] & (omission["claim"] != GRID)
omission = omission.assign(
    name=omission["against"].map({"author": "authors", "readers": "model readers"}),
    is_ours=omission["is_ours"] | is_of_people & (omission["against"] == "author"),
    can_decide=~is_of_people | (omission["against"] == "author"),
    reported=omission["claim"].map({GRID: 22 / 26 - 0.5}),
)
agreeing = recorded("omission", "accuracy").set_index(["system", "set"])
agreeing = agreeing.loc["full", "against the readers"][["f1", "ci_low", "ci_high"]]
sides = figure(
    "The model sides with raters 90% of the time", "model readers", agreeing, 0.9
)

parts = {
    "thematic fit": fit,
    "induction": induction,
    "linking": pd.concat([seeded, abstaining, linear]),
    "coherence": pd.concat([pd.DataFrame([sides | {"can_decide": False}]), omission]),
}
claims = pd.concat(parts, names=["part"]).reset_index("part").reset_index(drop=True)
claims["margin"] = claims["margin"].fillna(0)
claims["in_each"] = claims["in_each"].ne(False)
claims["can_decide"] = claims["can_decide"].ne(False)
claims["is_ours"] = claims["is_ours"].eq(True)

# %% tags=["glue"]
from scipy.stats import false_discovery_control as corrected

from helpers.lessons import glue
from helpers.results import recorded

linking = recorded("verdicts", "verdicts").query("part == 'linking'")
best = linking.assign(strictly=corrected(linking["p"])).nsmallest(1, "p").iloc[0]
assert (
    best["name"] == "neural head, news"
    and best["p_corrected"] < 0.05 < best["strictly"]
)
glue(strictly=best["strictly"], gated=best["p_corrected"])
outcomes = recorded("verdicts", "verdicts").query("not is_ours")["verdict"]
glue(
    tested=len(outcomes),
    holding=int((outcomes == "holds").sum()),
    failing=int(outcomes.isin(["does not hold", "smaller than reported"]).sum()),
    untestable=int((outcomes == "cannot be tested").sum()),
    undecided=int((outcomes == "too little data").sum()),
)

# %% [markdown]
# ## The correction
#
# Among twenty claims that are all false, about one will reach p < 0.05 by chance. Benjamini and Hochberg's (1995) correction raises each *p* so that, of the claims that still pass, only about one in twenty is a false discovery. We correct
# the tests of each experiment together, less those that cannot decide. We fixed that after the runs, and it matters for one verdict: with all its tests counted, induced data's gain on news has a corrected *p* of
# {glue:text}`strictly:.2f`, where it now has {glue:text}`gated:.2f`. The intervals stay at 95%. A test against a margin gets its *p* from the width of its interval, and the claim that two spaces cover the same items is a count, with no test.

# %%
error = (claims["ci_high"] - claims["ci_low"]) / (2 * norm.ppf(0.975))
needs_p = claims["margin"] > 0
lead = claims["difference"] + claims["margin"]
claims["p"] = claims["p"].mask(needs_p, 2 * norm.sf(lead.abs() / error))
claims["p"] = claims["p"].mask(claims["name"] == "same-coverage")
tested = claims[claims["can_decide"] & claims["p"].notna()].groupby("part")["p"]
claims["p_corrected"] = tested.transform(false_discovery_control)

# %% [markdown]
# ## The rule
#
# A significant lead **holds**. If one of its comparisons falls short, it holds **on average only**.
# If the difference is significant the other way, the claim **does not hold**, and without significance we have **too little data**. But where the whole
# interval is below the paper's figure, the claim is **smaller than reported**, or at best **holds, but smaller**.


# %%
def verdict(row):
    is_significant = row.p_corrected < level
    is_smaller = row.ci_high < row.reported
    if not row.can_decide:
        return "cannot be tested"
    if row.name == "same-coverage":
        return "holds" if row.agree else "does not hold"
    if row.part == "induction":
        return "smaller than reported" if is_smaller else "in line"
    if is_significant and row.difference < -row.margin:
        return "does not hold"
    if is_significant and not row.in_each:
        return "smaller than reported" if is_smaller else "on average only"
    if is_significant:
        return "holds, but smaller" if is_smaller else "holds"
    return "smaller than reported" if is_smaller else "too little data"


claims["verdict"] = list(map(verdict, claims.itertuples()))
about = ["part", "name", "claim", "margin", "in_each", "is_ours"]
verdicts = claims[[*about, *FIGURES, "p", "p_corrected", "verdict"]]

# %% tags=["hide-input"]
counts = verdicts.query("not is_ours").value_counts(["part", "verdict"]).reset_index()
bars = alt.Chart(counts, height=alt.Step(18), width=380).mark_bar(color=BLUE)
titled(
    bars.encode(
        alt.X("count:Q", title="tests").axis(tickMinStep=1),
        alt.Y("verdict:N", title=None, sort="-x"),
        alt.Row("part:N", title=None, sort=[*parts]).header(
            labelOrient="top", labelAnchor="start"
        ),
        tooltip=[*counts],
    ).resolve_scale(y="independent"),
    f"The commonest verdict is “{counts.groupby('verdict')['count'].sum().idxmax()}”",
    "The tests of the papers' claims in each experiment, by their verdict.",
)

# %% [markdown]
# ## Every test
#
# Where a claim was tested under several conditions, each has a row. Our own claims are marked.

# %% tags=["hide-input"]
has_conditions = verdicts["part"].isin(["linking", "coherence"])
condition = (" (" + verdicts["name"] + ")").where(has_conditions, "")
whose = verdicts["is_ours"].map({True: " (ours)", False: ""})
lead = "{0.difference:+z.2f} ({0.ci_low:+z.2f} to {0.ci_high:+z.2f})"
readable = pd.DataFrame(
    {
        "Claim": verdicts["claim"] + condition + whose,
        "Verdict": verdicts["verdict"],
        "Our figure": [
            lead.format(row).replace("-", "−") for row in verdicts.itertuples()
        ],
        "The paper's": verdicts["reported"],
        "Corrected p": verdicts["p_corrected"],
    }
)
for part, rows in readable.groupby(verdicts["part"], sort=False):
    say(f"**{part[0].upper()}{part[1:]}**")
    show(rows, 3)

# %%
options = {"tolerance": 0.001, "record": record, "out": out}
print(report("verdicts", {"verdicts": verdicts}, {"level": level}, **options))
