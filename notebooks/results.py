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
#     result: one_set
# ---

# %% [markdown]
# # Results
#
# **Do the paper's findings hold on our data?** The 2015 paper reports that clustering brings the scores
# closer to people's ratings, most of all for instruments and locations. We ran its four methods on our
# three spaces. Here we read what [the experiment](experiments/thematic_fit.ipynb) recorded, and see how to
# reach a verdict on each of the paper's claims.
#
# *Assumes [how to evaluate](ratings.ipynb), [the four methods](clustering.ipynb) and
# [the three spaces](semantic_roles.ipynb). About 25 minutes.*

# %% tags=["parameters"]
ratings = "ferretti-instruments"  # or pado, mcrae, ferretti-locations, greenberg
space = "typedm"  # or sddm, sddmx; these two choose the set and the space to look at closely
claim = "kclusters-overall"  # the claim to look at closely, by its name in "What replicated"

# %%
import altair as alt
import numpy as np
import pandas as pd

from helpers.charts import intervals, titled
from helpers.checks import check
from helpers.fit import PAPER_METHODS, TEST_SETS
from helpers.lessons import NAMES, one_of, show
from helpers.memory import SPACES
from helpers.results import recorded

correlations = recorded("thematic_fit", "correlations")
verdicts = recorded("verdicts", "verdicts").query("part == 'thematic fit'")
verdicts = verdicts.rename(columns={"claim": "text"}).set_index("name")
ratings = one_of("set of ratings", ratings, TEST_SETS)
space = one_of("space", space, SPACES)
claim = one_of("claim", claim, list(verdicts.index))

# %% [markdown]
# ## Correlations
#
# This is the heart of the paper's Table 3, for the chosen `space`: Spearman's ρ between scores and ratings, with 20
# fillers. The last set, Greenberg, is newer than the paper.

# %%
overall = correlations.query("role == 'all' and ratings in @TEST_SETS")
table = overall.query("space == @space").pivot_table("rho", "ratings", "method")
table = table.loc[list(TEST_SETS), list(PAPER_METHODS)]
show(table.rename(index=NAMES, columns=NAMES).rename_axis(columns=None))

# %% tags=["glue"]
from helpers.fit import TEST_SETS
from helpers.lessons import glue
from helpers.results import published, recorded

ours = recorded("thematic_fit", "correlations")
ours = ours[ours["ratings"].isin(TEST_SETS) & (ours["role"] == "all")]
glue(coverage=ours.query("method == 'kclusters'").eval("covered / items").min())
theirs = published().query("measure == 'rho' and space == 'TypeDM'")
pairs = ours.query("space == 'typedm'").merge(theirs[["ratings", "method", "value"]])
assert pairs.eval("value - rho").mean() > 0
glue(published=len(pairs), lower_by=pairs.eval("value - rho").mean())
glue(inside=pairs.eval("ci_low <= value <= ci_high").sum())
by_set = ours.query("method == 'kclusters'").groupby("ratings")["rho"].mean()
assert by_set.idxmin() == "ferretti-locations"
assert by_set.idxmax() in ("pado", "greenberg")  # which rate agents and patients

# %% [markdown]
# The rows differ far more than the columns: the set matters more than the method. Few items are left out, since
# kClusters covers {glue:text}`coverage:.1%` or more of every set, in every space.
#
# Hong, Sayeed and Demberg (2018, Table 3) list {glue:text}`published` such figures for the original TypeDM, and
# {glue:text}`inside` of them lie within our intervals. Ours are lower by {glue:text}`lower_by:.2f` on average, which may come
# from the size of the corpus, its kind, the parser or our link rules.
#
# The chart shows those intervals for one set, the parameter `ratings`. It adds two **baselines**: simple rivals that a
# method should beat. *Noun frequency* ignores the verb altogether. *The triple's LMI* is a plain lookup of how strongly
# this very noun goes with this verb and role, and is zero if they never met.

# %% tags=["hide-input"]
one_set = overall.query("ratings == @ratings").eval("coverage = covered / items")
is_method = one_set["method"].isin(PAPER_METHODS)
one_set["kind"] = np.where(is_method, "method", "baseline")
spread = one_set[is_method].groupby("space")["rho"].agg(np.ptp).max()
width = one_set[is_method].eval("ci_high - ci_low").median()
intervals(
    one_set[["space", "method", "rho", "ci_low", "ci_high", "coverage", "kind"]].replace(NAMES),
    "rho", "method", "space",
    f"{NAMES[ratings]}: a space's methods differ by {spread:.2f} at most, and an interval spans {width:.2f}",
    "Spearman's ρ with its 95% interval, from resampling verbs.",
    "ρ with human ratings",
)  # fmt: skip

# %% tags=["glue"]
from helpers.lessons import glue
from helpers.results import recorded

tests = recorded("thematic_fit", "comparisons").query("space == 'typedm'")
tests = tests.query("first == 'kclusters'").set_index("second")
assert (tests["ci_low"]["frequency"] > 0).all() and (tests["ci_low"]["lmi"] < 0).all()
lacking = recorded("thematic_fit", "coverage").query("space == 'typedm'")
glue(unseen=lacking["unattested"].sum() / lacking["items"].sum())
glue(lookup_wins=(tests["ci_high"]["lmi"] < 0).sum())

# %% [markdown]
# In TypeDM, kClusters clearly beats frequency on every set. But it never clearly beats the lookup, and clearly loses to
# it on {glue:text}`lookup_wins` of the five, although the lookup ties {glue:text}`unseen:.0%` of the items at zero.
# The mere fact that a triple was seen is strong evidence, and the prototype methods use it only to pick their fillers.
#
# ## The verdicts
#
# The paper takes the larger ρ to be better. With intervals this wide that is unsafe. Yet overlapping intervals can hide a real difference, because the same verbs are hard for every method. We need [the paired test](ratings.ipynb).
#
# Each claim predicts that some differences are positive. The default one says that kClusters beats Centroid in every space, so
# it has three: kClusters' ρ less Centroid's, in each. We test their mean. If its interval crosses zero, the claim is not shown.

# %% tags=["hide-input"]
FIGURES = ["difference", "ci_low", "ci_high"]
chosen = verdicts.loc[claim]
parts = recorded("claims", "comparisons").query("claim == @claim")
some = parts.sample(min(len(parts), 24), random_state=0).sort_index()
mean = pd.DataFrame([chosen[FIGURES].astype(float)]).assign(comparison="their mean")
drawn = pd.concat([some.assign(kind="one comparison"), mean.assign(kind="the claim")])
intervals(
    drawn[["comparison", *FIGURES, "kind"]].assign(part=drawn["kind"]),
    "difference", "comparison", "part",
    f"“{chosen['text']}”: {chosen['verdict']}",
    f"Right of zero is what the paper expects. Comparisons shown: {len(some)} of {len(parts)}.",
    "difference, with its 95% interval",
)  # fmt: skip

# %% [markdown]
# ### Many tests at once
#
# An interval says yes or no. A test's ***p*** says how close the call was. Suppose that 1% of the resamples give a difference on the other
# side of zero. Luck can err either way, so we double that: *p* = 0.02. It estimates how often luck alone would give so large a difference.
# Under 0.05, the 95% interval excludes zero, and the difference is called *significant*.
#
# So one test in twenty is significant by luck, and we make about two dozen. The **Benjamini–Hochberg correction** allows for that. Here it is
# for three tests, ranked by their *p*.
#
# | rank | *p* | times 3 tests, over the rank | corrected *p* |
# | --- | --- | --- | --- |
# | 1 | 0.01 | 0.03 | 0.03 |
# | 2 | 0.04 | 0.06 | 0.054 |
# | 3 | 0.054 | 0.054 | 0.054 |
#
# The smallest had three tries at being small, so it is tripled. That two are both small is less likely to be luck, so the second is raised less.
# Last, a test takes a later one's result if that is smaller, which keeps their order. Only the first is still significant. Here are our claims with the smallest *p*.

# %%
directed = verdicts.dropna(subset="p").sort_values("p")  # one claim is a plain count
scaled = directed["p"] * len(directed) / range(1, len(directed) + 1)
corrected = [min(scaled.iloc[rank:]) for rank in range(len(scaled))]
assert np.allclose(corrected, directed["p_corrected"], atol=0.002)
HEADINGS = {"text": "claim", "p_corrected": "corrected p"}
smallest = directed[["text", "difference", "p", "p_corrected", "verdict"]].head(7)
show(smallest.reset_index(drop=True).rename(columns=HEADINGS), 3)

# %% tags=["glue"]
from helpers.lessons import glue
from helpers.results import recorded

judged = recorded("verdicts", "verdicts").query("part == 'thematic fit'")
judged = judged.set_index("name")
undecided = judged.query("verdict == 'too little data'")
steps = ["onebest-overall", "smoothing-overall", "kclusters-overall", "roles"]
assert {steps[0], steps[2], "kclusters-instruments"} <= set(undecided.index)
assert list(judged["verdict"][[steps[1], steps[3]]]) == ["on average only", "holds"]
first, second, together, roles = judged["difference"][steps]
glue(first=first, second=second, together=together, roles=roles)
glue(before=(judged["p"] < 0.05).sum(), after=(judged["p_corrected"] < 0.05).sum())
glue(undecided=len(undecided), half=undecided.eval("ci_high - ci_low").median() / 2)

# %% [markdown]
# Before the correction {glue:text}`before` tests have a *p* under 0.05, and after it {glue:text}`after`. That gives each claim its verdict.
#
# | verdict | corrected *p* | the difference |
# | --- | --- | --- |
# | **holds** | under 0.05 | is as the paper says |
# | **on average only** | under 0.05 | is so for the mean, but the claim is about *every* space, and one falls short |
# | **does not hold** | under 0.05 | has the opposite sign |
# | **too little data** | 0.05 or more | might be luck |
#
# A claim that one method is *no worse* than another states a **margin**, the largest loss that we would ignore. With a margin of 0.02, a
# difference of −0.01 is on the claim's side.
#
# For {glue:text}`undecided` claims there is too little data, which does not mean that they are false. A typical
# difference's interval is ±{glue:text}`half:.2f`, and the rating sets have too few verbs to show a smaller effect.
# [What replicated](replicated.ipynb) has all the claims.
#
# What does that add up to? The paper expects two gains, from Centroid to OneBest and from OneBest to
# kClusters. Over its four sets, in ρ, our first is {glue:text}`first:+.3f` (too little data) and our second
# {glue:text}`second:+.3f` (on average only). That leaves kClusters level with Centroid, at {glue:text}`together:+.2f`. OneBest
# leans on single fillers, whose vectors are noisy in a small corpus, and that may be why it suffers here.
#
# The paper also expects clustering to pay most where a role has fillers of several kinds. That holds: on instruments
# and locations it gains {glue:text}`roles:.3f` more than on agents and patients. That test pools four sets, so it can succeed where
# the test on instruments alone does not.
#
# ## The number of fillers
#
# Twenty fillers is a convention. The paper's Figure 3 tries every number from 10 to 50, on instruments.

# %% tags=["hide-input"]
sweep = recorded("claims", "sweep").replace(NAMES)
wins = sweep.loc[sweep.groupby(["space", "n"])["rho"].idxmax(), "method"].value_counts()
figures = [alt.Tooltip(name, format=".3f") for name in ("rho", "ci_low", "ci_high")]
curves = alt.Chart(sweep, width=250, height=260).encode(
    alt.X("n:Q", title="number of fillers, n").scale(zero=False),
    alt.Y("rho:Q", title="ρ with human ratings"),
    alt.Color("method:N", title=None),
    alt.StrokeDash("method:N", title=None),
    alt.Column("space:N", sort=["TypeDM", "SDDMX"], title=None),
    tooltip=["space:N", "method:N", "n:Q", *figures],
)
titled(
    curves.mark_line(),
    f"{wins.idxmax()} is on top at {wins.max()} of the {wins.sum()} points",
    f"Instruments. A typical point's 95% interval is ±{sweep.eval('ci_high - ci_low').median() / 2:.2f}.",
)

# %% [markdown]
# That looks like many wins, but the points of a curve are not separate evidence. They are the same few verbs, measured
# again. See too how far each curve moves along its length: the choice of *n* can matter as much as the choice of method.
#
# ## What a ρ of this size looks like
#
# Here are the scores themselves, for the chosen `ratings` and `space`.

# %% tags=["hide-input"]
bands = recorded("thematic_fit", "bands")
bands = bands.query("ratings == @ratings and space == @space")
base = alt.Chart(bands, width=420, height=240).encode(
    alt.X("rating:O", title="mean human rating, rounded").axis(labelAngle=0),
    tooltip=["rating", "items", alt.Tooltip("median", format=".3f")],
)
boxes = base.encode(alt.Y("lower", title="kClusters score"), alt.Y2("upper"))
titled(
    boxes.mark_bar(size=22, opacity=0.35)
    + base.mark_tick(size=22, thickness=3).encode(y="median"),
    f"{NAMES[ratings]}: at ρ = {table.loc[ratings, 'kclusters']:.2f}, neighbouring ratings overlap widely",
    "The median score of the items with each rating, and the middle half of their scores.",
)

# %% [markdown]
# With the defaults, only the top-rated items stand out. Such scores can show a trend over many items, or screen a long list of stimuli. They cannot replace a
# rating study for any one item.
#
# ## Take-aways
#
# - Prototypes from open text track human ratings best for agents and patients, and worst for locations.
# - On average, kClusters beats OneBest. We cannot show that it beats a plain centroid, even for instruments, once the tests are corrected for their number.
# - The sets have few verbs, so only a paired test can separate two methods, and often it cannot.
# - Judge a method beside simple baselines: here a plain lookup of the triple beats them all on most sets.
#
# ## Exercises

# %% [markdown] tags=["exercise"]
# **Code: verdicts by sign.** Suppose that we had read each verdict from the sign of its mean alone, as the paper
# did. Write `unbacked`, and give it the table `directed`. Which claims would you now distrust?


# %% tags=["answer"]
def unbacked(claims):
    """The names of the claims whose difference is above -margin, but that do not hold."""
    return list(claims.query("difference > -margin and verdict != 'holds'").index)


# %% tags=["check"]
with check() as expect:
    three = pd.DataFrame({"difference": [0.05, 0.01, -0.01], "margin": 0}, [*"abc"])
    three["verdict"] = ["holds", "too little data", "too little data"]
    expect(unbacked(three), ["b"])
    expect(unbacked(three.assign(margin=0.02)), ["b", "c"])

# %% tags=["hidden-check"]
with check() as expect:
    four = {"difference": [0.03, -0.04, -0.01, 0], "margin": [0, 0.02, 0.02, 0]}
    four = pd.DataFrame(four, [*"wxyz"])
    four["verdict"] = ["on average only", "does not hold", "holds", "too little data"]
    expect(unbacked(four), ["w"])
    expect(unbacked(four.assign(margin=0.05)), ["w", "x", "z"])

# %% tags=["solution"]
print(*directed.loc[unbacked(directed), "text"], sep="\n")

# %% [markdown] tags=["exercise"]
# **Code: how many verbs?** Four times as many verbs halve an interval, and nine times as many cut it to a third. How many would a
# set of locations need to decide whether kClusters beats Centroid, if our estimate is the true gain? Its figures are in
# `verdicts.loc["kclusters-locations"]`, and its number of verbs is in [the first lesson](ratings.ipynb).


# %% tags=["answer"]
def verbs_needed(verbs, difference, ci_low, ci_high):
    """With how many verbs would half of the interval be as wide as the difference?"""
    return verbs * ((ci_high - ci_low) / 2 / difference) ** 2


# %% tags=["check"]
with check() as expect:
    expect(verbs_needed(40, 0.02, -0.02, 0.06), 160)
    expect(verbs_needed(40, 0.1, 0.05, 0.15), 10)

# %% tags=["hidden-check"]
with check() as expect:
    expect(verbs_needed(18, 0.01, -0.04, 0.06), 450)
    expect(verbs_needed(100, -0.04, -0.05, -0.01), 25)

# %% tags=["solution"]
sets = recorded("thematic_fit", "sets").set_index("ratings")
have = sets.loc["ferretti-locations", "verbs"]
gain = verdicts.loc["kclusters-locations", ["difference", "ci_low", "ci_high"]]
need = verbs_needed(have, *gain)
print(f"The set has {have} verbs, and would need about {need:,.0f}.")

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# That many give an even chance of a significant result, before any correction. A good chance takes twice as many.
#
# </details>

# %% [markdown] tags=["exercise"]
# **Project: forty fillers.** Run the experiment again, with `rolebook run thematic_fit -p n 40 --out
# forty.html`. Would it be fair to report the better of the two runs?

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# It would not: that is choosing a setting on the test sets. Choose `n` from the SP-10K and DTFit
# columns, which `-p full true` adds, and only then look at the others.
#
# </details>
