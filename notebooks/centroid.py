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
#     result: scores
# ---

# %% [markdown]
# # Centroid
#
# **How well does a noun fit a role in which we have never seen it?** The classic answer (Baroni and
# Lenci 2010) is to add up the role's typical fillers into one **prototype**, and ask how similar the
# noun is to that. This lesson derives the method, and then finds the case where it fails.
#
# *Assumes vectors and cosines from [the memory by hand](distributional_memory.ipynb), and fillers from
# [TypeDM](typedm.ipynb). About 15 minutes.*

# %% tags=["parameters"]
verb = "eat"  # any verb that the space knows
role = "patient"  # agent, patient, instrument or location
space = "typedm"  # or sddm, sddmx, or the path of your own
n = 20  # how many fillers make the prototype
nouns = "pizza, salad, mango, lemonade, spoon, lawyer, theory"  # the candidates

# %%
import numpy as np
import pandas as pd

from helpers.charts import bars, dots, plane
from helpers.checks import check
from helpers.fit import ThematicFit
from helpers.lessons import choose, em, known_nouns, listing, say
from helpers.memory import bare

memory, verb, role = choose(space, verb, role, n)
candidates = known_nouns(memory, nouns)

# %% [markdown]
# ## A toy with two dimensions
#
# Take a made-up space that knows two things about each noun: how strongly it is the object of *eat*,
# and how strongly the object of *reduce*. Suppose that the things we have seen *sliced* are bread and
# cake. Their sum is the prototype, and a candidate's score is its cosine with that sum.

# %%
toy = pd.DataFrame(
    {
        "bread": [8, 2],
        "cake": [6, 0],
        "cost": [2, 8],
        "tax": [0, 6],
        "pie": [5, 0.6],
        "sauce": [4, 4],
        "price": [0.6, 5],
    },
    index=["weight as object of eat", "weight as object of reduce"],
).T
toy_candidates = toy.loc[["pie", "sauce", "price"]]


def cosine(a, b):
    return a @ b / (np.linalg.norm(a) * np.linalg.norm(b))


sliced = toy.loc[["bread", "cake"]]
toy_candidates.apply(cosine, axis=1, b=sliced.sum()).round(2).to_dict()

# %%
plane(
    {
        "filler": sliced,
        "candidate": toy_candidates,
        "prototype": sliced.sum().to_frame("prototype").T,
    },
    "Pie points the same way as the things we slice",
)

# %% [markdown]
# The circles are fillers, and the squares are candidates. *Pie* fits almost perfectly although nobody in this toy has sliced one. We generalise from the fillers that we
# saw to the nouns that resemble them. (A centroid is usually a mean, not a sum, but the two point the same way,
# and a cosine sees only direction.)
#
# ## The real thing
#
# First we fetch the `n` fillers with the highest LMI.

# %%
fillers = memory.fillers(verb, role, n)
bars(
    fillers,
    f"The prototype {role} of “{verb}” is made of these",
    "The role's heaviest fillers.",
    "LMI",
)

# %% tags=["remove-input"]
say(f"So the fillers of {em(verb)} are {listing(fillers.index)}.")

# %% [markdown]
# Then come the same two steps as in the toy: add their vectors, and take cosines. The helper agrees.

# %%
prototype = memory.vectors(fillers.index).sum(axis=0)
by_hand = {
    noun: cosine(memory.vectors([noun]).toarray()[0], prototype) for noun in candidates
}

centroid = ThematicFit(memory, "centroid", n)
scores = {noun: centroid.score(verb, role, noun) for noun in candidates}
scores = pd.Series(scores, name="score").rename_axis("noun").dropna()
assert all(np.isclose(score, by_hand[noun]) for noun, score in scores.items())

# %%
bars(
    scores,
    f"How well each noun fits as the {role} of “{verb}”",
    "Centroid's scores.",
    "cosine with the prototype",
)

# %% tags=["remove-input"]
if unseen := scores.index.difference(memory.fillers(verb, role, None).index).tolist():
    say(f"The memory never saw {listing(unseen)} in this role, yet gives a score.")

# %% [markdown]
# A score is not a probability: it means something only beside other scores.
#
# ## Which fillers count most?
#
# A filler's LMI only decides whether it is among the top `n`. In the sum, long vectors count most, and frequent
# words have long vectors. Add the fillers (1, 0) and (0, 3), and the prototype (1, 3) points almost the way of the second.
# Its dot product with itself is 10, of which the first filler gives 1 and the second 9. So their shares are 10% and 90%. Here are the real shares.

# %%
shares = memory.vectors(fillers.index) @ prototype / (prototype @ prototype)
shares = pd.Series(shares, fillers.index)
assert np.isclose(shares.sum(), 1)
bars(
    shares,
    f"“{bare(shares.idxmax())}” alone makes {shares.max():.0%} of the prototype",
    f"If all counted alike, each filler would make {1 / len(shares):.0%}.",
    "share of the prototype",
)

# %% [markdown]
# We leave the shares unequal because the 2015 paper does, and an
# exercise tries the other way.
#
# ## Where one prototype fails
#
# Back in the toy, take the verb *cut*. We cut bread and cake, and we also cut costs and taxes.

# %%
cut = toy.loc[["bread", "cake", "cost", "tax"]]
toy_candidates.apply(cosine, axis=1, b=cut.sum()).round(2).to_dict()

# %%
plane(
    {
        "filler": cut,
        "candidate": toy_candidates,
        "prototype": cut.sum().to_frame("prototype").T,
    },
    "With two senses, the prototype points between them",
)

# %% [markdown]
# The prototype is half food and half money, and points at none of its fillers. *Pie* and *price* are excellent
# things to cut, yet both lose to *sauce*, which is eaten and reduced but never cut. Mixing senses lowers the
# scores of good candidates from each. The [next lesson](onebest.ipynb) tries the opposite extreme.
#
# ## Take-aways
#
# - Centroid sums the vectors of a role's top fillers and scores a noun by its cosine with the sum.
# - It can score a noun that was never seen with the verb.
# - Frequent fillers dominate the sum, and different senses blur into one.
#
# ## Exercises

# %% [markdown] tags=["exercise"]
# **Pencil: a loud filler.** Two fillers have the vectors (3, 0) and (0, 4). What does a noun with the vector
# (1, 0) score? And if the first filler becomes ten times as frequent, at (30, 0)?

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# The prototype (3, 4) has length 5, so the score is 3 / 5 = 0.6. With (30, 4) it is 30 / 30.3 = 0.99:
# the frequent filler has taken the prototype over.
#
# </details>

# %% [markdown] tags=["exercise"]
# **Code: one filler, one vote.** Write a prototype that first scales every filler's vector to length 1. How
# much do the candidates' scores change? (`ThematicFit` does the same if you give it `unit_length=True`.)


# %% tags=["answer"]
def fair_prototype(vectors):
    """The sum of an array's rows, once each is scaled to length 1."""
    return (vectors / np.linalg.norm(vectors, axis=1, keepdims=True)).sum(axis=0)


# %% tags=["check"]
with check() as expect:
    expect(fair_prototype(np.array([[30, 0], [0, 4]])), [1, 1])
    expect(fair_prototype(np.array([[3, 4], [0, 2]])), [0.6, 1.8])

# %% tags=["hidden-check"]
with check() as expect:
    expect(fair_prototype(np.array([[1, 2, 2], [0, 0, 9]])), [0.333, 0.667, 1.667])
    expect(fair_prototype(np.array([[5, 12], [8, 6], [2, 0]])), [2.185, 1.523])

# %% tags=["solution"]
fair = fair_prototype(memory.vectors(fillers.index).toarray())
both = pd.DataFrame({"as in the paper": by_hand}).rename_axis("noun")
both["unit length"] = [cosine(v, fair) for v in memory.vectors(candidates).toarray()]
moved = (both["unit length"] - both["as in the paper"]).abs().max()
dots(
    both,
    f"With fillers of length 1, a score moves by {moved:.2f} at most",
    "Click the legend to pick out one.",
    "score",
)

# %% [markdown] tags=["exercise"]
# **Think: typical, or possible?** People rate *pizza* above *gravel* as a thing to eat, and *gravel* above
# *theory*. Which of those two differences should Centroid find the easier?

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# The first. A prototype tells what is typical from what is not. *Gravel* and *theory* both share few contexts
# with food, and nothing in the method stands for "could be swallowed".
#
# </details>
