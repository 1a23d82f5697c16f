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
#     result: bands
# ---

# %% [markdown]
# # Human ratings, and how to evaluate
#
# **How do we know that a model of thematic fit is any good?** A *fork* suits *eat with* better than a *hammer* does:
# that is thematic fit, and a model is a program that scores it. People rate the same nouns, and we see whether the model ranks them alike. This lesson builds the three numbers that stand beside every
# result in the book: a rank correlation, its coverage and its interval.
#
# *Assumes a little Python and pandas. About 25 minutes.*
#
# Every lesson starts with a cell of **parameters**, which you can change when you run it yourself. It also imports
# **helpers**: the book's ready-made versions of what we first do by hand.

# %% tags=["parameters"]
ratings = "pado"  # whose ratings to chart: pado, mcrae, ferretti-instruments, ferretti-locations, greenberg
seed = 0  # for the resampling

# %%
import altair as alt
import numpy as np
import pandas as pd

from helpers import RolebookError, stats
from helpers.charts import ORANGE, titled
from helpers.checks import check
from helpers.fit import TEST_SETS
from helpers.lessons import NAMES, one_of, show
from helpers.results import recorded

ratings = one_of("set of ratings", ratings, TEST_SETS)
if not isinstance(seed, int) or seed < 0:
    raise RolebookError(f"The seed must be a whole number from 0 up, not {seed!r}.")

# %% [markdown]
# ## What people were asked
#
# A rating study puts a question such as *How common is it for a banker to advise someone?* to a
# group of people, who answer from 1 (very uncommon) to 7 (very common). The mean of their answers is
# the **rating** of one **item**: a verb, a role and a noun. The book is tested on five such sets.
#
# | set | collected by | roles |
# | --- | --- | --- |
# | Padó | Padó (2007) | agent: who does it; patient: who or what it is done to |
# | McRae | McRae, Spivey-Knowlton and Tanenhaus (1998) | agent and patient |
# | Instruments | Ferretti, McRae and Hatherell (2001) | instrument: what it is done with |
# | Locations | Ferretti, McRae and Hatherell (2001) | location: where it is done |
# | Greenberg | Greenberg, Demberg and Sayeed (2015) | patient |
#
# The ratings belong to the people who collected them, so this lesson reads only a summary that
# [the experiment](experiments/thematic_fit.ipynb) recorded. Run it to see real items. The summary's last two
# rows are sets for tuning, which we come to at the end.

# %%
sets = recorded("thematic_fit", "sets")
show(sets.replace(NAMES))

# %% tags=["hide-input"]
bands = recorded("thematic_fit", "bands")
bands = bands.query("ratings == @ratings and space == 'typedm'")
histogram = alt.Chart(bands, width=420, height=200).mark_bar()
histogram = histogram.encode(
    alt.X("rating:O", title="mean rating, rounded").axis(labelAngle=0),
    alt.Y("items:Q", title="items"),
    tooltip=["rating", "items"],
)
commonest = bands.loc[bands["items"].idxmax(), "rating"]
titled(
    histogram,
    f"{NAMES[ratings]}: ratings run across the scale, most often near {commonest}",
    "Fit is a matter of degree, so a model must do more than tell possible from impossible.",
)

# %% [markdown]
# ## Compare ranks, not values
#
# Here is a toy study. We made up both the ratings and the model's scores.

# %%
toy = pd.DataFrame(
    [
        ("eat", "fork", 6.7, 0.41), ("eat", "finger", 5.0, 0.52),
        ("eat", "hammer", 1.1, 0.20), ("cut", "knife", 6.9, 0.83),
        ("cut", "wire", 3.4, 0.22), ("cut", "spoon", 2.0, 0.35),
        ("write", "pen", 6.9, 0.47), ("write", "chalk", 5.6, 0.30),
        ("write", "brick", 1.2, 0.05), ("paint", "brush", 6.8, 0.12),
        ("paint", "sponge", 4.4, 0.09), ("paint", "fork", 1.6, 0.15),
    ],
    columns=["verb", "noun", "rating", "score"],
)  # fmt: skip

# %% [markdown]
# Ratings run from 1 to 7 and scores from 0 to 1, and nothing says that twice the score should be
# twice the rating. All we ask is that a better fit gets a higher score. So we throw the values away
# and keep their **ranks**. Tied items share the mean of their ranks, as *knife* and *pen* do.

# %%
toy["rating_rank"], toy["score_rank"] = toy["rating"].rank(), toy["score"].rank()
show(toy)

# %% [markdown]
# How well do two lists of ranks agree? Take just four items, of which a model swaps the lowest two. Measure each
# rank from the middle one, 2.5, and multiply. A product is positive if people and model put the item on the same side.
#
# | people's rank | model's rank | $x$: people's, less 2.5 | $y$: model's, less 2.5 | $xy$ |
# | --- | --- | --- | --- | --- |
# | 1 | 2 | −1.5 | −0.5 | 0.75 |
# | 2 | 1 | −0.5 | −1.5 | 0.75 |
# | 3 | 3 | 0.5 | 0.5 | 0.25 |
# | 4 | 4 | 1.5 | 1.5 | 2.25 |
#
# The products add up to 4, and perfect agreement would give 1.5² + 0.5² + 0.5² + 1.5² = 5. That share, 0.8, is **Spearman's ρ** (rho), the
# **correlation** of the ranks. With $\sum$ for "add up over the items", it is
#
# $$\rho=\frac{\sum{xy}}{\sqrt{\sum{x^2}\sum{y^2}}}$$
#
# which here is 4 / √(5 · 5). It is 1 when the orders agree, −1 when one is the other reversed, and near 0 when they are unrelated. Here it is for
# our twelve items.

# %%
rho = np.corrcoef(toy["rating_rank"], toy["score_rank"])[0, 1]
assert np.isclose(rho, stats.spearman(toy["score"], toy["rating"]))
print(f"ρ = {rho:.2f}")

# %% tags=["hide-input"]
ranks = alt.Chart(toy).encode(
    alt.X("rating_rank", title="rank by rating (12 is best)").scale(domain=[0, 15]),
    alt.Y("score_rank", title="rank by score").scale(domain=[0, 13]),
    tooltip=["verb", "noun", "rating", "score"],
)
points = ranks.mark_point(filled=True, size=90).encode(color="verb", shape="verb")
titled(
    points + ranks.mark_text(align="left", dx=8).encode(text="noun"),
    "The toy model mostly agrees, but is lost on one verb",
    "With perfect agreement the points would climb in a straight line. The three nouns of “paint” all score low.",
)

# %% [markdown]
# ## Say how much was covered
#
# A real model meets words that it has never seen. It is tempting to give such an item a score of
# zero, but zero means "fits very badly", and the model has no such opinion. The item gets no score,
# and ρ is taken over the rest. That opens a loophole. Watch what happens if our model has never heard
# of *paint*:

# %%
without_paint = toy["score"].where(toy["verb"] != "paint")
result = stats.correlation(without_paint, toy["rating"], groups=toy["verb"])
print(f"ρ = {result.rho:.2f} on {result.covered} of {result.items} items")

# %% [markdown]
# The model knows less, yet ρ rises: its worst verb no longer counts. That is why every ρ in this book stands
# beside its **coverage**, the share of items that got a score.
#
# ## Say how sure we are
#
# With other verbs, the study would have found another ρ. How different might it be? We cannot run
# more studies, but we can imitate them: draw as many verbs as we had, at random, and put each back before the next draw.
# One draw might be *cut*, *eat*, *cut*, *write*, which lacks *paint* and has a high ρ. This is the **bootstrap**. We draw whole verbs because a model that
# misunderstands a verb gets all of its items wrong together, as ours did with *paint*.

# %%
random = np.random.default_rng(seed)  # the same seed gives the same draws
by_verb = [items[["score", "rating"]].to_numpy() for _, items in toy.groupby("verb")]


def imitated_study():
    drawn = random.integers(len(by_verb), size=len(by_verb))
    rows = np.concatenate([by_verb[verb] for verb in drawn])
    return stats.spearman(rows[:, 0], rows[:, 1])  # scores, and ratings


rhos = [imitated_study() for _ in range(4000)]

# %% [markdown]
# Each imitated study, or *resample*, gives one ρ. Drop the lowest 2.5% of them and the highest 2.5%. What is left
# spans the 95% confidence **interval**: the values that ρ could plausibly have over all verbs. The helper
# makes its own draws, so it agrees only roughly.

# %%
low, high = np.quantile(rhos, [0.025, 0.975])
result = stats.correlation(toy["score"], toy["rating"], groups=toy["verb"], seed=seed)
assert np.allclose([low, high], [result.ci_low, result.ci_high], atol=0.2)
print(f"ρ = {rho:.2f}, with an interval from {low:.2f} to {high:.2f}")

# %% tags=["hide-input"]
drawn = pd.Series(rhos, name="rho").round(1).value_counts().reset_index()
spread = alt.Chart(drawn, width=420, height=160).encode(
    alt.X("rho:Q", title="ρ of a resample, rounded").scale(domain=[-1, 1]),
    alt.Y("count:Q", title="resamples"),
    tooltip=["rho", "count"],
)
ends = alt.Chart(pd.DataFrame({"rho": [low, high]})).encode(x="rho:Q")
titled(
    spread.mark_bar(size=16) + ends.mark_rule(color=ORANGE, strokeDash=[4, 3], size=2),
    "With other verbs, ρ could have been quite different",
    "The dashed lines are the ends of the interval.",
)

# %% tags=["glue"]
from helpers.lessons import glue
from helpers.results import recorded

pado = recorded("thematic_fit", "sets").set_index("ratings").loc["pado"]
glue(pado_items=pado["items"], pado_verbs=pado["verbs"])

# %% [markdown]
# Four verbs tell us very little about ρ. Real sets are larger, but less so than they look: Padó's has
# {glue:text}`pado_items` items and only {glue:text}`pado_verbs` verbs. So expect wide intervals.
#
# ## Compare two models on the same draws
#
# Two wide intervals may overlap although one model is reliably better, because a draw of hard verbs pulls both
# down together. A **paired test** scores both models on the same resamples, using only the items that both
# cover, and gives an interval for the *difference*. If that interval excludes zero, one model is reliably
# ahead. Our rival is the toy model with a higher score for *brush*:

# %%
rival = toy["score"].mask(toy["noun"] == "brush", 0.60)
test = stats.paired_test(
    rival, toy["score"], toy["rating"], groups=toy["verb"], seed=seed
)
print(
    f"gain {test.difference:+.2f}, interval {test.ci_low:+.2f} to {test.ci_high:+.2f}"
)

# %% [markdown]
# The interval reaches down to zero: all the gain comes from one verb, and a study without that verb
# would have seen none.
#
# ## Keep the test sets for testing
#
# Try enough variations of a model and one will do well on a small set by luck. So the five sets above
# are **test sets**: no adjustable number in this book was chosen by its results on them. Those choices were made on two
# **tuning sets**, SP-10K (Zhang, Ding and Song 2019) and DTFit (Vassallo and others 2018). When data is too scarce to
# set any aside, its parts take turns as the test. That is cross-validation, which [a later lesson](semantic_roles.ipynb) works through.
#
# We did not keep the rule perfectly. **The test sets informed the design of two of our own methods, `quick` and
# `consensus`:** we built them after we had seen where the others failed on these sets. They also use
# [lists of typical nouns](../book/lists.md) by a language model, an AI that has read much of the web, and may have met the ratings. So their figures on
# the five sets may flatter them.
#
# ## Take-aways
#
# - Spearman's ρ asks only whether a model orders the items as people do.
# - An unknown word gets no score, never zero, and ρ means little without its coverage.
# - Items of one verb are not independent, so the bootstrap draws verbs.
# - To compare two models, look at the interval of their difference.
# - A test set is a fair test only of a method that was made without looking at it.
#
# ## Exercises

# %% [markdown] tags=["exercise"]
# **Pencil: three nouns.** People rate three nouns 2, 4 and 7, and a model scores them 0.1, 0.9 and 0.8.
# Work out ρ. What does it become if every score is squared?

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# The ranks are (1, 2, 3) and (1, 3, 2). Less their mean, they are (−1, 0, 1) and (−1, 1, 0), so
# ρ = (1 + 0 + 0) / √(2 · 2) = 0.5. Squaring positive scores keeps their order, so ρ stays 0.5.
#
# </details>

# %% [markdown] tags=["exercise"]
# **Code: missing is not zero.** Write `evaluate`, without the helper. Then suppose that the toy model has never
# heard of *chalk*, and compare leaving that item out with giving it zero. (NaN, "not a number", is how pandas marks
# a missing value. If you are on the book's site, download the page as a notebook, write your function in a new cell, and run the check after it.)


# %% tags=["answer"]
def evaluate(scores, ratings):
    """The pair (ρ, coverage) for two Series. An item without a score has NaN."""
    known = scores.notna()
    return scores[known].rank().corr(ratings[known].rank()), known.mean()


# %% tags=["check"]
with check() as expect:
    expect(evaluate(pd.Series([1, 2, 3]), pd.Series([1, 2, 100])), (1, 1))
    expect(
        evaluate(pd.Series([3, np.nan, 1, 2]), pd.Series([1, 3, 4, 7])), (-0.5, 0.75)
    )

# %% tags=["hidden-check"]
with check() as expect:
    scores = pd.Series([0.2, np.nan, 0.9, 0.4, np.nan, 0.4])
    expect(evaluate(scores, pd.Series([1, 7, 5, 6, 2, 3])), (0.632, 0.667))
    expect(evaluate(pd.Series([0, 9, 1]), pd.Series([6, 2, 5])), (-1, 1))

# %% tags=["solution"]
unknown = toy["score"].mask(toy["noun"] == "chalk")
for name, column in {"left out": unknown, "as zero": unknown.fillna(0)}.items():
    print(
        "{}: ρ = {:.2f}, coverage {:.0%}".format(name, *evaluate(column, toy["rating"]))
    )

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# Zero ranks *chalk* below *brick*. That is a judgement that the model never made, and it is punished for it.
#
# </details>

# %% [markdown] tags=["exercise"]
# **Code: the wrong bootstrap.** Write a bootstrap that draws single items, not verbs. Then enter every
# item of the toy ten times, which adds no knowledge at all. What does each bootstrap say now?


# %% tags=["answer"]
def item_interval(table):
    """The 95% interval (low, high) of ρ, from 1,000 redrawings of the table's rows."""
    rows = table[["score", "rating"]].to_numpy()
    rhos = [stats.spearman(*random.choice(rows, len(rows)).T) for _ in range(1000)]
    return tuple(np.quantile(rhos, [0.025, 0.975]))


# %% tags=["check"]
with check() as expect:
    tenfold = pd.concat([toy] * 10, ignore_index=True)
    expect(item_interval(tenfold), (0.43, 0.70), within=0.05)
    expect(item_interval(tenfold.assign(score=tenfold["rating"])), (1, 1))

# %% tags=["hidden-check"]
with check() as expect:
    fivefold = pd.concat([toy.query("verb != 'paint'")] * 5, ignore_index=True)
    expect(item_interval(fivefold), (0.65, 0.89), within=0.05)
    expect(item_interval(fivefold.assign(score=-fivefold["rating"])), (-1, -1))

# %% tags=["solution"]
honest = stats.correlation(tenfold["score"], tenfold["rating"], groups=tenfold["verb"])
print("drawing items: {:.2f} to {:.2f}".format(*item_interval(tenfold)))
print(f"drawing verbs: {honest.ci_low:.2f} to {honest.ci_high:.2f}")

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# Drawing items takes the copies for fresh evidence, so its interval shrinks. Drawing verbs does not. Real items
# of one verb are not copies, but they are alike enough to mislead similarly.
#
# </details>
