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
# *Assumes [Centroid](centroid.ipynb) and [the results](results.ipynb). About 30 minutes.*

# %% tags=["parameters"]
verb = "slice"  # any verb that the space knows
role = "patient"  # agent, patient, instrument or location
space = "typedm"  # or sddm, sddmx, or the path of your own
nouns = "bread, onion, cucumber, turnip, mango, violin, idea"  # the candidates
method = "smoothed"  # whose scores to take apart at the end; or quick

# %%
import numpy as np
import pandas as pd
from IPython.display import display
from scipy.special import expit
from sklearn.metrics.pairwise import cosine_similarity

from helpers.charts import dots, feature_bars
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
# Yet *fork* shows that the first two contexts go together. The **singular value decomposition** (SVD) finds such bundles of contexts, called *latent dimensions*, and orders them by how much of the table they explain. We keep the first few, and drop the rest as noise.

# %%
_, _, bundles = np.linalg.svd(toy)
short = pd.DataFrame(abs(toy @ bundles[:2].T)).add_prefix("bundle ")
show(short.assign(**{"cosine with spoon": cosine_similarity(short)[0]}))

# %% [markdown]
# One bundle is music and the other cutlery. *Ladle* and *spoon* now point the same way.
#
# On a real space we keep 200 dimensions, and take three precautions. Each weight *w* is **damped** to
# ln(1 + *w*), so that one heavy triple cannot drown the rest. Each vector is scaled to **unit length**, so
# that a common word counts no more than a rare one. And we subtract the average noun, which every noun
# resembles.

# %%
counts = CountFeatures(memory)


def vectors(words):
    return counts.vectors[counts.rows(words)]


# %% [markdown]
# ## Four features
#
# No one measure of fit is good enough, so we collect several **features** and weigh them afterwards.
#
# The first is the **prototype**, as in Centroid. Here it sums every filler, each by its damped weight.

# %%
weights = np.log1p(fillers)
prototype = weights.to_numpy() @ vectors(fillers.index)

features = pd.DataFrame(index=pd.Index(candidates, name="noun"))
features["prototype"] = cosine_similarity(vectors(candidates), [prototype])[:, 0]

# %% [markdown]
# The second is the lookup that [beat the paper's methods](results.ipynb): the triple's own
# **association**, or zero if it was never seen.

# %%
features["association"] = weights.reindex(candidates, fill_value=0)

# %% [markdown]
# The third makes the same lookup in the 20 most similar verbs, and **borrows** what it finds. If people *fry* onions, perhaps they *slice* them too. A verb counts for more if it is more similar, and for less if it has many fillers.

# %%
(rows,), (cosines,) = counts.similar_verbs(counts.rows([f"{verb}-v"]))
lenders = pd.Series(cosines, np.array(memory.words)[rows]).sort_values(ascending=False)


def lent(lender):
    damped = np.log1p(memory.fillers(lender, role, None))
    return (damped / np.linalg.norm(damped)).reindex(candidates, fill_value=0)


total = sum(cosine * lent(lender) for lender, cosine in lenders.items())
features["borrowed"] = np.log1p(20 * total)  # scaled up to a weight, then damped

# %% tags=["remove-input"]
say(f"The verbs most like {em(verb)} are {listing(lenders.index[:6])}.")

# %% [markdown]
# The fourth is **frequency**, of the noun and of the verb, as a correction. A common noun occurs with nearly every verb, so seeing it with ours is weak evidence. The helper adds frequency, and agrees on the other three, which the table shows.

# %%
helper = counts.of([Item(f"{verb}-v", role, noun) for noun in candidates])
assert np.allclose(features, helper[list(features)], atol=1e-4)
show(features.rename(index=bare))

# %% [markdown]
# An association of zero marks a noun that the verb never met. With the defaults that is every noun but *cucumber*,
# and yet the other two columns tell *bread* from *violin*.
#
# ## Weighing them
#
# We measure each feature from its mean, multiply it by a weight, and add up. The **logistic function**, `expit`,
# then squeezes the sum between 0 and 1: it turns −2 into 0.12, 0 into 0.5 and 2 into 0.88.

# %%
tuned = read_weights(LAST_IDEA).table.query("role == @role")
tuned = tuned.set_index("signal")
values = helper.assign(constant=1)[tuned.index]
scores = expit((values - tuned["mean"]) @ tuned["weight"])

smoothed = ThematicFit(memory, "smoothed")
assert np.allclose(scores, [smoothed.score(verb, role, noun) for noun in candidates])

# %% tags=["hide-input"]
kclusters = ThematicFit(memory, "kclusters")
both = pd.DataFrame(index=features.index)
both["kClusters"] = [kclusters.score(verb, role, noun) for noun in candidates]
both["smoothed"] = scores.to_numpy()
both = both.sort_values("smoothed", ascending=False)
dots(
    both.rank(ascending=False),
    f"smoothed puts “{bare(both.index[0])}” first and “{bare(both.index[-1])}” last",
    f"Each candidate's rank as the {role} of “{verb}”, beside its rank by the paper's method. A lone mark means that they agree.",
    "rank; 1 is the best fit",
)

# %% tags=["glue"]
from helpers.lessons import glue
from helpers.results import recorded

leads = recorded("new_methods", "comparisons").query("ratings == 'mean'")
leads = leads.set_index(["first", "second"])
assert leads["ci_low"]["smoothed", "lmi"] < 0 < leads["ci_low"]["smoothed", "kclusters"]
glue(smoothed_gain=leads["difference"]["smoothed", "kclusters"])
glue(quick_gain=leads["difference"]["quick", "smoothed"])

# %% [markdown]
# Where do the weights come from? **Logistic regression** finds those that best predict some examples, so this method,
# unlike the paper's, is *supervised*. The examples are not from the test sets. They are the ratings of SP-10K and
# DTFit, and **pseudo-disambiguation**, which needs no raters: take a verb and its filler from text that the space has
# not read, and swap the filler for another noun. The true one should win.
#
# [On the five test sets](experiments/new_methods.ipynb), `smoothed` raises the mean ρ of kClusters by
# {glue:text}`smoothed_gain:.2f`. That only draws level with the plain lookup, but it also ranks the unseen nouns, which
# the lookup ties at zero.
#
# No trick recovers what the corpus never says, and few texts bother to say that one eats with a fork. So `quick`, which
# [the next lesson](design.ipynb) builds, adds what two models that have read far more can tell: pretrained word vectors, and
# model-written lists of typical fillers. Together they gain another {glue:text}`quick_gain:.2f`.
#
# Either method's sum can be taken apart, as `rolebook fit --explain` does.

# %% tags=["hide-input"]
model = ThematicFit(memory, method)
fits = [model.explain(verb, role, noun) for noun in candidates]
parts = pd.DataFrame([dict(fit.features) for fit in fits], features.index)
varied = parts.loc[:, parts.std() > 1e-6]
if varied.shape[1]:
    title = f"“{varied.std().idxmax()}” does most to tell these nouns apart"
    display(feature_bars(varied, title, f"The features of {method} that differ."))

# %% [markdown]
# With the defaults, *mango* scores too low: no feature has much evidence for so rare a word.
#
# ## The other arguments
#
# What does one check? A mechanic checks the brakes and a journalist checks the spelling, and readers slow down when
# the two are swapped (Bicknell and others 2010). Whole events are rarer still than triples: our corpus may not hold
# one mechanic who checks anything. So Lenci (2011) splits the question in two. The verb expects things that get
# checked, and the agent expects things that mechanics do *anything* to. Each expectation is a prototype, and a
# noun gets the mean of its two cosines.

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
# (mechanic, `repair-v`, engine).

# %%
typedm = memory if space == "typedm" else open_space("typedm")
links = companion_links(typedm, "agent", "patient")
companions = typedm.linked_nouns("mechanic-n", links, 20).index
expectation = typedm.vectors(companions).sum(axis=0)
from_agent = cosine_similarity(typedm.vectors(["brake-n"]), [expectation]).item()

centroid = ThematicFit(typedm, "centroid")
from_verb = centroid.score("check", "patient", "brake")
composed = centroid.score("check", "patient", "brake", {"agent": "mechanic"})
assert np.isclose(composed, (from_verb + from_agent) / 2)
print(*map(bare, companions[:10]))

# %% tags=["glue"]
from helpers.lessons import glue
from helpers.results import recorded

bicknell = recorded("new_methods", "bicknell").set_index(["context", "method"])
assert (bicknell.loc["without", "accuracy"] == 0.5).all()
assert (bicknell.loc["with", "ci_low"] > 0.5).all()
glue(pairs=bicknell["pairs"].max(), **bicknell.loc["with", "accuracy"])

# %% [markdown]
# Such lists are noisier than a verb's fillers, and a lemma can mislead: *particle* comes from quantum *mechanics*.
# Does the recipe get our two sentences right?

# %%
checked = pd.DataFrame(index=["brake", "spelling"])
for agent in ("mechanic", "journalist"):
    given = {"agent": agent}
    checked[agent] = [
        centroid.score("check", "patient", n, given) for n in checked.index
    ]
assert (checked.idxmax() == "spelling").all()
show(checked, 3)

# %% [markdown]
# Only one of them. The journalist rightly prefers *spelling*, but so does the mechanic, whose companions are too poor
# to tip the balance.
#
# `smoothed` takes the companions' prototype as one more feature. From a shell, name another argument like this:
#
# ```bash
# rolebook fit check patient brake spelling --given agent=mechanic
# ```
#
# Bicknell's test has {glue:text}`pairs` rows, each with an agent, a verb, a patient that suits them and a rival. It is
# crosswise: *spelling* would be the rival for *mechanic checks*, and right for *journalist checks*. So a method that
# ignores the agent gets exactly half right. Told the agent, kClusters gets {glue:text}`kclusters:.0%`, `smoothed`
# {glue:text}`smoothed:.0%` and `quick` {glue:text}`quick:.0%`. `consensus` also asks a **language model** how likely the
# noun is after *The mechanic checked the*, and gets {glue:text}`consensus:.0%`. All four beat chance. But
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
# prototype feature rises by 0.5, and that feature has a weight of 2. What is its score, 1 / (1 + e<sup>−sum</sup>)? And
# after a second such rise?

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# The sum is 1, and the score 1 / (1 + 0.368) = 0.73. At 2 it is 0.88. Equal steps add less and less.
#
# </details>

# %% [markdown] tags=["exercise"]
# **Code: how many bundles?** Write `reduced_cosines`. In the toy, keep from one bundle to all four. What happens to
# the cosines with *spoon*?


# %% tags=["answer"]
def reduced_cosines(table, k):
    """The cosine of each row with the first, in the first k dimensions of the SVD."""
    _, _, bundles = np.linalg.svd(table)
    # Rounding keeps a vector that should be zero from pointing anywhere.
    return cosine_similarity((table @ bundles[:k].T).round(9))[0]


# %% tags=["check"]
with check() as expect:
    expect(reduced_cosines(toy, 2), [1, 1, 1, 0, 0])
    expect(reduced_cosines(toy, 4), [1, 0.707, 0, 0, 0])

# %% tags=["solution"]
kept = {k: reduced_cosines(toy, k) for k in (1, 2, 3, 4)}
show(pd.DataFrame(kept, toy.index).rename_axis(columns="bundles"))

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# With one bundle, cutlery is lost. With three or four, *ladle* loses *spoon* again.
#
# </details>

# %% [markdown] tags=["exercise"]
# **Pencil: mean or product?** Lenci also tried the product of the two expectations. From the toy table `fit`, work out
# the product for *brake* and for *garage* when a mechanic checks. When would you prefer it to the mean?

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# *Brake* gets 0.75 · 0.69 = 0.52 and *garage* 0.17 · 0.92 ≈ 0.16, a far wider gap than the mean leaves. A product
# lets either expectation veto a noun. That is right when both are reliable, and harsh when a zero only
# means that the corpus is small.
#
# </details>

# %% [markdown] tags=["exercise"]
# **Code: a crosswise test.** Write the measure of Bicknell's test. Then score the two crosswise rows of the toy table `fit`,
# with the agent and without.


# %% tags=["answer"]
def accuracy(right, rival):
    """The share of rows of two Series that `right` wins. A tie or a NaN is half a win."""
    return 0.5 + ((right > rival).mean() - (right < rival).mean()) / 2


# %% tags=["check"]
with check() as expect:
    expect(accuracy(pd.Series([3, 3, 3, 1]), pd.Series([1, 2, 2, 2])), 0.75)
    expect(accuracy(pd.Series([3, 2, np.nan, 5]), pd.Series([1, 2, 2, 1])), 0.75)

# %% tags=["solution"]
for columns in (["check", "check"], ["mechanic checks", "journalist checks"]):
    right = pd.Series(np.diag(fit.loc[["brake", "spelling"], columns]))
    rival = pd.Series(np.diag(fit.loc[["spelling", "brake"], columns]))
    print(columns, accuracy(right, rival))
