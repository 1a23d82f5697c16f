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
#     result: both
# ---

# %% [markdown]
# # Smoothing and context
#
# **How do you judge a noun that you never saw with the verb?** Our corpus is under a thirtieth of the
# paper's, so that is the usual case. *Smoothing* is the name for any way of letting what was seen speak for what
# was not. This lesson builds the method `smoothed`, and then takes an event's other arguments into account.
#
# *Assumes [Centroid](centroid.ipynb), features from [semantic roles](semantic_roles.ipynb), and [the results](results.ipynb). About 30 minutes.*

# %% tags=["parameters"]
verb = "slice"  # any verb that the space knows
role = "patient"  # agent, patient, instrument or location
space = "typedm"  # or sddm, sddmx, or the path of your own
nouns = "bread, onion, cucumber, turnip, mango, violin, idea"  # the candidates
method = "smoothed"  # whose scores to take apart; or quick

# %%
import altair as alt
import numpy as np
import pandas as pd
from IPython.display import display
from scipy.special import expit
from sklearn.metrics.pairwise import cosine_similarity

from helpers.charts import feature_bars, plane, titled
from helpers.checks import check
from helpers.fit import ThematicFit
from helpers.lessons import choose, em, known_nouns, listing, one_of, say, show
from helpers.lessons.fit import (
    LAST_IDEA,
    CountFeatures,
    Item,
    companion_links,
    read_weights,
)
from helpers.memory import bare, open_space

memory, verb, role = choose(space, verb, role, 20)
method = one_of("method", method, ["smoothed", "quick"])
candidates = known_nouns(memory, nouns)
fillers = memory.fillers(verb, role, None)

# %% [markdown]
# ## Fewer dimensions
#
# Here is the trouble with a small corpus, in a toy. *Spoon* and *ladle* are much alike, but they share no context, so their
# cosine is zero: no better than that of *spoon* and *violin*.

# %%
toy = pd.DataFrame(
    [[3, 0, 0, 0], [2, 2, 0, 0], [0, 1, 0, 0], [0, 0, 3, 1], [0, 0, 2, 2]],
    index=["spoon", "fork", "ladle", "violin", "harp"],
    columns=["eat with", "serve with", "play", "tune"],
)
show(toy.assign(**{"cosine with spoon": cosine_similarity(toy)[0]}))

# %% [markdown]
# Yet *fork* shows that *eat with* and *serve with* go together. Draw those two contexts, and then the one line that
# passes closest to all three nouns.

# %% tags=["hide-input"]
cutlery = toy.iloc[:3, :2]
line = 4 * abs(np.linalg.svd(cutlery).Vh[:1])
plane(
    {
        "noun": cutlery,
        "new dimension": pd.DataFrame(line, ["cutlery"], cutlery.columns),
    },
    "One new dimension can stand for two contexts",
)

# %% [markdown]
# Now describe each noun only by how far it reaches along that line, which is its dot product with the line's direction. One step along the line goes 0.92 across and 0.38 up.
# *Spoon* has 3 · 0.92 = 2.8, and *ladle* 1 · 0.38 = 0.4. Both have some *cutlery*, so at last they have something in common.
#
# Such a blend of contexts is a **latent dimension**. The **singular value decomposition** (SVD) finds them for any table,
# starting with the one that keeps most of its pattern. You need not know how. We keep the first two, and drop the rest as noise.

# %%
latent = np.linalg.svd(toy).Vh[:2]  # a row for each latent dimension
short = toy @ latent.T  # each noun's dot product with each of them
# The names are ours, and the SVD may point a dimension either way.
short = abs(short).set_axis(["music", "cutlery"], axis=1)
show(short.assign(**{"cosine with spoon": cosine_similarity(short)[0]}))

# %% [markdown]
# *Ladle* and *spoon* now point the same way, and *violin* is as far off as ever.
#
# On a real space we keep 200 latent dimensions. First we **damp** the weights, so that one heavy triple cannot drown
# the rest: 1, 10 and 1,000 become 0.7, 2.4 and 6.9. That is ln(1 + weight), or `np.log1p`.
#
# Afterwards we scale each vector to length 1, and subtract the average noun, to keep only what sets a noun apart. The vectors (0.8, 0.6) and (0.6, 0.8) look
# alike, but less their mean they are (0.1, −0.1) and (−0.1, 0.1). Those point opposite ways, which is a cosine of −1. The helper `CountFeatures` does all this.
#
# ## Four features
#
# No one measure of fit is good enough, so we collect four **features**, and weigh them afterwards. You know the first two.
#
# - **Prototype:** the noun's cosine with the sum of the fillers, as in Centroid. Here every filler counts, by its damped weight.
# - **Association:** the triple's own damped weight, or zero if it was never seen. This is the lookup that [beat the paper's methods](results.ipynb).

# %%
counts = CountFeatures(memory)


def vectors(words):
    return counts.vectors[counts.rows(words)]


weights = np.log1p(fillers)
prototype = weights.to_numpy() @ vectors(fillers.index)

features = pd.DataFrame(index=pd.Index(candidates, name="noun"))
features["prototype"] = cosine_similarity(vectors(candidates), [prototype])[:, 0]
features["association"] = weights.reindex(candidates, fill_value=0)

# %% [markdown]
# The third feature is **borrowed** from similar verbs. Suppose that we never saw an onion sliced, but have these made-up figures:
#
# | another verb | its cosine with *slice* | its association with *onion* | their product |
# | --- | --- | --- | --- |
# | *chop* | 0.8 | 3 | 2.4 |
# | *fry* | 0.5 | 2 | 1.0 |
# | *tune* | 0.1 | 0 | 0 |
#
# *Onion* borrows the sum, 3.4. *Violin*, with an association of 3 for *tune* alone, would borrow only 0.3. The helper does this with the
# 20 most similar verbs. It trusts a verb less if it has many fillers, and damps the sum.
#
# The fourth is **frequency**, of the noun and of the verb. A common noun occurs with nearly every verb, so seeing it with ours is weak evidence.

# %%
helper = counts.of([Item(f"{verb}-v", role, noun) for noun in candidates])
assert np.allclose(features, helper[list(features)], atol=1e-4)
shown = helper[["prototype", "association", "borrowed", "noun frequency"]]
show(shown.set_axis(features.index.map(bare)))

# %% tags=["remove-input"]
(rows,), (cosines,) = counts.similar_verbs(counts.rows([f"{verb}-v"]))
similar = pd.Series(cosines, np.array(memory.words)[rows]).nlargest(6)
say(f"The verbs most like {em(verb)} are {listing(similar.index)}.")

# %% [markdown]
# An association of zero marks a noun that the verb never met. With the defaults that is every noun but *cucumber*,
# and yet *prototype* and *borrowed* tell *bread* from *violin*.
#
# ## Weighing them
#
# To make one score, measure each feature from its mean, multiply it by a weight, and add up. Here is a made-up noun with two features.
#
# | feature | value | mean | weight | adds to the sum |
# | --- | --- | --- | --- | --- |
# | prototype | 0.7 | 0.2 | 3 | (0.7 − 0.2) · 3 = 1.5 |
# | association | 0 | 1 | 0.5 | (0 − 1) · 0.5 = −0.5 |
#
# Its sum is 1. A sum can be any number, so a curve then squeezes it between 0 and 1.

# %% tags=["hide-input"]
curve = pd.DataFrame({"sum": np.linspace(-5, 5, 41)})
curve["score"] = expit(curve["sum"])
base = alt.Chart(curve, width=380, height=180).encode(
    alt.X("sum:Q", title="sum of the weighted features"),
    alt.Y("score:Q", title="score"),
    tooltip=["sum", alt.Tooltip("score", format=".2f")],
)
ours = base.mark_point(filled=True, size=110, opacity=1).transform_filter(
    "datum.sum == 1"
)
titled(
    base.mark_line() + ours,
    f"A sum of 1 becomes a score of {expit(1):.2f}",
    "A sum of 0 gives 0.5, and no sum gives less than 0 or more than 1.",
)

# %% [markdown]
# This is the **logistic function**, 1 / (1 + *e*<sup>−sum</sup>), where *e* is about 2.72. Python calls it `expit`. With
# the real features and weights, it gives the scores of `smoothed`.

# %%
tuned = read_weights(LAST_IDEA).table.query("role == @role").set_index("signal")
values = helper.assign(constant=1)[tuned.index]  # the constant shifts every sum alike
scores = expit((values - tuned["mean"]) @ tuned["weight"])

smoothed = ThematicFit(memory, "smoothed")
assert np.allclose(scores, [smoothed.score(verb, role, noun) for noun in candidates])

# %% tags=["hide-input"]
kclusters = ThematicFit(memory, "kclusters")
both = pd.DataFrame(index=features.index)
both["kClusters"] = [kclusters.score(verb, role, noun) for noun in candidates]
both["smoothed"] = scores.to_numpy()
both = both.sort_values("smoothed", ascending=False)
show(both.rename(index=bare))

# %% [markdown]
# The paper's method is there for comparison. The two scales differ, so compare only their orders. The chart takes each
# sum apart, as `rolebook fit --explain` does: a bar to the right raises the score, and one to the left lowers it.

# %% tags=["hide-input"]
model = ThematicFit(memory, method)
fits = [model.explain(verb, role, noun) for noun in candidates]
parts = pd.DataFrame([dict(fit.features) for fit in fits], features.index)
varied = parts.loc[:, parts.std() > 1e-6]
if varied.shape[1]:
    title = f"“{varied.std().idxmax()}” does most to tell these nouns apart"
    reading = f"The features of {method} that differ, for the {role} of “{verb}”."
    display(feature_bars(varied, title, reading))

# %% tags=["glue"]
from helpers.lessons import glue
from helpers.results import recorded

leads = recorded("new_methods", "comparisons").query("ratings == 'mean'")
leads = leads.set_index(["first", "second"])
assert leads["ci_low"]["smoothed", "lmi"] < 0 < leads["ci_low"]["smoothed", "kclusters"]
glue(smoothed_gain=leads["difference"]["smoothed", "kclusters"])
glue(quick_gain=leads["difference"]["quick", "smoothed"])

# %% [markdown]
# With the defaults, *mango* scores too low: this corpus seldom uses it as it does other foods that one slices.
#
# Where do the weights come from? **Logistic regression** learns them from examples. Suppose that people gave our made-up noun
# the top rating, so that its 0.73 is too low. Its prototype is above the mean, so a greater weight for that feature would raise the score. Each
# example pulls on each weight in this way, until the pulls balance.
#
# Our examples are the ratings of [the two tuning sets](ratings.ipynb), and pairs that need no raters: a verb's filler in a
# new text should beat another noun that is put in its place. No test set is among them.
#
# [On the five test sets](experiments/new_methods.ipynb), `smoothed` raises the mean ρ of kClusters by
# {glue:text}`smoothed_gain:.2f`. That only draws level with the plain lookup, but it also ranks the unseen nouns, which
# the lookup ties at zero.
#
# No trick recovers what the corpus never says, and few texts bother to say that one eats with a fork. So `quick`, which
# [the next lesson](design.ipynb) builds, adds what two models that have read far more can tell: their word vectors, and
# model-written lists of typical fillers. Together they gain another {glue:text}`quick_gain:.2f`.
#
# ## The other arguments
#
# What does one check? A mechanic checks the brakes and a journalist checks the spelling, and readers slow down when
# the two are swapped (Bicknell and others 2010). Whole events are rarer still than triples: our corpus may not hold
# one mechanic who checks anything. So Lenci (2011) splits the question in two. The verb expects things that get
# checked, and the agent expects things that mechanics do *anything* to. Each expectation is a prototype, and a
# noun gets the mean of its two cosines. In this toy, the first three columns are cosines, and the last two are their means.

# %%
# The contexts are: look at it, mend it, write it, drive in it.
things = {"brake": [2, 3, 0, 0], "spelling": [2, 0, 3, 0], "garage": [0, 2, 0, 3]}
expects = {"check": [3, 1, 1, 0], "mechanic": [0, 3, 0, 2], "journalist": [1, 0, 3, 0]}

fit = cosine_similarity([*things.values()], [*expects.values()])
fit = pd.DataFrame(fit, [*things], [*expects])
for agent in ("mechanic", "journalist"):
    fit[f"{agent} checks"] = (fit["check"] + fit[agent]) / 2
show(fit)

# %% [markdown]
# The verb alone cannot choose between *brake* and *spelling*, and the mechanic alone would pick *garage*.
# The mean gets both sentences right.
#
# In a real space, the agent's prototype sums its **companions**: the nouns that it is linked to by any verb, as in
# (mechanic, `repair-v`, engine). Here are those of *mechanic*, and Centroid's scores for our two sentences.

# %% tags=["hide-input"]
typedm = memory if space == "typedm" else open_space("typedm")
links = companion_links(typedm, "agent", "patient")
print(*map(bare, typedm.linked_nouns("mechanic-n", links, 10).index))

centroid = ThematicFit(typedm, "centroid")
checked = pd.DataFrame(index=["brake", "spelling"])
for agent in ("mechanic", "journalist"):
    checked[f"{agent} checks"] = [
        centroid.score("check", "patient", n, {"agent": agent}) for n in checked.index
    ]
assert (checked.idxmax() == "spelling").all()
show(checked, 3)

# %% tags=["glue"]
from helpers.lessons import glue
from helpers.results import recorded

bicknell = recorded("new_methods", "bicknell").set_index(["context", "method"])
assert (bicknell.loc["without", "accuracy"] == 0.5).all()
assert (bicknell.loc["with", "ci_low"] > 0.5).all()
assert bicknell["ci_low"]["with", "kclusters"] < 0.52
glue(pairs=bicknell["pairs"].max(), **bicknell.loc["with", "accuracy"])

# %% [markdown]
# The journalist rightly prefers *spelling*, but wrongly so does the mechanic, whose companions are too noisy to tip the
# balance: *particle* comes from quantum *mechanics*.
#
# `smoothed` takes the companions' prototype as one more feature. From a shell, name another argument like this:
#
# ```bash
# rolebook fit check patient brake spelling --given agent=mechanic
# ```
#
# Bicknell's test has {glue:text}`pairs` rows, each with an agent, a verb, a patient that suits them and a rival. Every
# patient is right in one row and the rival in another: *spelling* would be the rival for *mechanic checks*, and right for *journalist checks*. So a method that
# ignores the agent gets exactly half right. Told the agent, kClusters gets {glue:text}`kclusters:.0%`, `smoothed`
# {glue:text}`smoothed:.0%` and `quick` {glue:text}`quick:.0%`. `consensus` also asks a **language model**, a program that predicts the next word, how likely the
# noun is after *The mechanic checked the*, and gets {glue:text}`consensus:.0%`. All four intervals lie above a half, that of kClusters barely. But
# companions ignore the verb, so a method can pass by knowing which nouns belong together, and not who does what.
#
# ## Take-aways
#
# - In a small corpus most rated triples are unseen, and similar words often share no context.
# - An SVD smooths over contexts, a prototype over nouns, and borrowing over verbs.
# - Weak features add up to a better one. Their weights must not be learnt on the test sets.
# - Events are too rare to count, so we compose the verb's expectation with those of the other arguments.
#
# ## Exercises

# %% [markdown] tags=["exercise"]
# **Pencil: one score.** A noun is average in everything, and its sum is 0, so it scores 0.5. Now its
# prototype feature rises by 0.5, and that feature has a weight of 4. What is its score? And
# after a second such rise?

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# The sum is 2, and the score 1 / (1 + 0.135) = 0.88. At 4 it is 0.98. Equal steps add less and less.
#
# </details>

# %% [markdown] tags=["exercise"]
# **Code: how many dimensions?** Write `reduced_cosines`. In the toy, keep from one latent dimension to all four. What happens to
# the cosines with *spoon*?


# %% tags=["answer"]
def reduced_cosines(table, k):
    """The cosine of each row with the first, in the first k dimensions of the SVD."""
    latent = np.linalg.svd(table).Vh[:k]
    # Rounding keeps a vector that should be zero from pointing anywhere.
    return cosine_similarity((table @ latent.T).round(9))[0]


# %% tags=["check"]
with check() as expect:
    expect(reduced_cosines(toy, 2), [1, 1, 1, 0, 0])
    expect(reduced_cosines(toy, 4), [1, 0.707, 0, 0, 0])

# %% tags=["hidden-check"]
with check() as expect:
    chain = np.array([[4, 1, 0, 0], [1, 3, 1, 0], [0, 1, 3, 1], [0, 0, 1, 1]])
    expect(reduced_cosines(chain, 1), [1, 1, 1, 1])
    expect(reduced_cosines(chain, 2), [1, 0.681, 0.032, -0.124])

# %% tags=["solution"]
kept = {k: reduced_cosines(toy, k) for k in (1, 2, 3, 4)}
show(pd.DataFrame(kept, toy.index).rename_axis(columns="dimensions"))

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# With one dimension, cutlery is lost. With three or four, *ladle* loses *spoon* again.
#
# </details>

# %% [markdown] tags=["exercise"]
# **Pencil: mean or product?** Lenci also tried the product of the two expectations. From the toy table `fit`, work out
# the product for *brake* and for *garage* when a mechanic checks. When would you prefer it to the mean?

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# *Brake* gets 0.75 · 0.69 = 0.52 and *garage* 0.17 · 0.92, or about 0.15, a far wider gap than the mean leaves. A product
# lets either expectation veto a noun. That is right when both are reliable, and harsh when a zero only
# means that the corpus is small.
#
# </details>

# %% [markdown] tags=["exercise"]
# **Code: Bicknell's test.** Write its measure. Then score *brake* against *spelling* for both agents of the toy table `fit`,
# with the agent and without.


# %% tags=["answer"]
def accuracy(right, rival):
    """The share of rows of two Series that `right` wins. A tie or a NaN is half a win."""
    return 0.5 + ((right > rival).mean() - (right < rival).mean()) / 2


# %% tags=["check"]
with check() as expect:
    expect(accuracy(pd.Series([3, 3, 3, 1]), pd.Series([1, 2, 2, 2])), 0.75)
    expect(accuracy(pd.Series([3, 2, np.nan, 5]), pd.Series([1, 2, 2, 9])), 0.5)

# %% tags=["hidden-check"]
with check() as expect:
    right = pd.Series([0.1, 0.4, 0.4, 0.9, 0.2])
    expect(accuracy(right, pd.Series([0.3, np.nan, 0.4, 0.1, 0.8])), 0.4)
    expect(accuracy(right, right + 1), 0)

# %% tags=["solution"]
for columns in (["check", "check"], ["mechanic checks", "journalist checks"]):
    right = pd.Series(np.diag(fit.loc[["brake", "spelling"], columns]))
    rival = pd.Series(np.diag(fit.loc[["spelling", "brake"], columns]))
    print(columns, accuracy(right, rival))
