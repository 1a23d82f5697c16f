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
# {glue:text}`holding` say that the claim holds. In {glue:text}`smaller` the effect is smaller than the paper reports, and in
# {glue:text}`undecided` we have too little data to say. The rest are reversed, or hold only on average. This page gathers the other experiments' tests, corrects them for their
# number, and gives each the verdict that [What replicated](../replicated.ipynb) prints.
#
# *Runs in a few seconds.*

# %% tags=["parameters"]
level = 0.05  # the false discovery rate
out = ""  # a folder that gets this run's table as a CSV file
record = False  # replace the recorded table; only a run with the defaults can

# %%
import altair as alt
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
fit = recorded("claims", "verdicts").rename(columns={"claim": "name", "text": "claim"})
weakest = recorded("claims", "comparisons").groupby("claim")["ci_low"].min()
falls_short = fit["name"].map(weakest) <= -fit["margin"]
is_most = fit["agree"] > fit["comparisons"] / 2
fit["in_each"] = is_most.where(fit["needs"] == "most", ~falls_short)
fit["reported"] = fit["name"].map(SIZES)

# %% tags=["hide-input"]
# From the prose of Roth and Frank's results.
SIZES = {
    "Induced data raises precision": 0.21 - 0.06,
    "Induced data raises F1": 0.12 - 0.07,
    "The full model beats every earlier model": 0.90 - 0.48,
    "It beats the majority class": 0.90 - 0.69,
    "It beats the simplified model": 0.90 - 0.83,
    "The simplified model beats the entity grid": 0.83 - 0.15,
    "Topics improve the grid": 0.18 - 0.15,
    "Entity features improve the grid": 0.34 - 0.15,
    "The discourse-new model beats the grid": 0.48 - 0.15,
    "The pronoun model beats the grid": 0.38 - 0.15,
    "The grid prefers the implicit version": 22 / 26 - 0.5,
}
semeval = recorded("linking", "verdicts").rename(columns={"reading": "name"})
# A fixed margin could exceed the whole of so low a recall, and then the claim could not fail.
readings = {"always links": "linking", "may abstain": "abstaining"}
recall = {
    reading: recorded("linking", table)
    .set_index("system")
    .loc["SemEval alone", "recall"]
    for reading, table in readings.items()
}
is_of_recall = semeval["claim"] == "It costs little recall"
semeval["margin"] = is_of_recall * semeval["name"].map(recall) / 4
tne = recorded("linking_at_scale", "tests").rename(columns={"linker": "name"})
tne["in_each"] = tne["seeds_agreeing"] == tne["seeds"]
omission = recorded("omission", "tests").query("set == 'predicates'")
# Our own claims were tested in the same experiments, so they count in the correction.
tne["is_ours"] = tne["claim"] == "Induced data beats random fillers"
leads = recorded("linking", "leads").rename(columns={"rival": "name"})
leads = leads.assign(claim="Our linear linker beats: " + leads["name"], is_ours=True)
parts = {
    "thematic fit": fit,
    "linking on SemEval": pd.concat([semeval, leads]),
    "linking on TNE": tne,
    "coherence": omission.rename(columns={"set": "name"}),
}
claims = pd.concat(parts, names=["part"]).reset_index("part").reset_index(drop=True)
claims["reported"] = claims["reported"].fillna(claims["claim"].map(SIZES))
claims["margin"] = claims["margin"].fillna(0)
claims["in_each"] = claims["in_each"].ne(False)
claims["is_ours"] = claims["is_ours"].eq(True)

# %% tags=["glue"]
from helpers.lessons import glue
from helpers.results import recorded

outcomes = recorded("verdicts", "verdicts").query("not is_ours")["verdict"]
glue(
    tested=len(outcomes),
    holding=int((outcomes == "holds").sum()),
    smaller=int(outcomes.str.contains("smaller").sum()),
    undecided=int((outcomes == "too little data").sum()),
)

# %% [markdown]
# ## The correction
#
# Among twenty claims that are all false, about one will reach p < 0.05 by chance. Benjamini and Hochberg's (1995) correction raises each *p* so that, of the claims that still pass, only about one in twenty is a false discovery. We correct
# the tests of each experiment together. The intervals stay at 95%. A test against a margin gets its *p* from the width of its interval, and the claim that two spaces cover the same items is a count, with no test.

# %%
error = (claims["ci_high"] - claims["ci_low"]) / (2 * norm.ppf(0.975))
needs_p = claims["margin"] > 0
lead = claims["difference"] + claims["margin"]
claims["p"] = claims["p"].mask(needs_p, 2 * norm.sf(lead.abs() / error))
is_count = claims["name"] == "same-coverage"
claims["p"] = claims["p"].mask(is_count)
tested = claims[~is_count].groupby("part")["p"]
claims["p_corrected"] = tested.transform(false_discovery_control)

# %% [markdown]
# ## The rule
#
# A significant lead **holds**. If one of its comparisons falls short, or one random seed disagrees, it holds **on average only**.
# A significant difference the other way is **reversed**, and without significance we have **too little data**. But where the whole
# interval is below the paper's figure, a claim that is not reversed is **smaller than reported**, or at best **holds, but smaller**.


# %%
def verdict(row):
    is_significant = row.p_corrected < level
    is_smaller = row.ci_high < row.reported
    if is_significant and row.difference < -row.margin:
        return "reversed"
    if is_significant and not row.in_each:
        return "smaller than reported" if is_smaller else "on average only"
    if is_significant:
        return "holds, but smaller" if is_smaller else "holds"
    return "smaller than reported" if is_smaller else "too little data"


by_rule = pd.Series(map(verdict, claims.itertuples()))
claims["verdict"] = by_rule.mask(is_count, claims["verdict"])
FIGURES = ["difference", "ci_low", "ci_high", "reported", "p", "p_corrected"]
verdicts = claims[
    ["part", "name", "claim", "margin", "in_each", "is_ours", *FIGURES, "verdict"]
]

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
# Where a claim was tested under two conditions, each has a row. Our own claims are marked.

# %% tags=["hide-input"]
is_repeated = verdicts.duplicated(["part", "claim"], keep=False)
condition = (" (" + verdicts["name"] + ")").where(is_repeated, "")
whose = verdicts["is_ours"].map({True: " (ours)", False: ""})
lead = "{0.difference:+z.2f} ({0.ci_low:+z.2f} to {0.ci_high:+z.2f})"
readable = pd.DataFrame(
    {
        "Claim": verdicts["claim"] + condition + whose,
        "Our figure": [
            lead.format(row).replace("-", "−") for row in verdicts.itertuples()
        ],
        "The paper's": verdicts["reported"],
        "Corrected p": verdicts["p_corrected"],
        "Verdict": verdicts["verdict"],
    }
)
for part, rows in readable.groupby(verdicts["part"], sort=False):
    say(f"**{part[0].upper()}{part[1:]}**")
    show(rows, 3)

# %%
options = {"tolerance": 0.001, "record": record, "out": out}
print(report("verdicts", {"verdicts": verdicts}, {"level": level}, **options))
