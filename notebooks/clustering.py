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
# # Clustering
#
# **Can we have one prototype for each sense of a verb?** Nobody has labelled the senses, but fillers of one
# sense resemble each other. Greenberg, Sayeed and Demberg (2015) therefore *cluster* the fillers, make a
# prototype of each cluster, and score a noun by the nearest. We try their own two examples, *serve with* and
# *eat with*, and then let a filler belong to two clusters at once.
#
# *Assumes [ratings](ratings.ipynb), [Centroid](centroid.ipynb) and [OneBest](onebest.ipynb). About 30 minutes.*

# %% tags=["parameters"]
verb = "serve"  # any verb that the space knows
role = "instrument"  # agent, patient, instrument or location
space = "typedm"  # or sddm, sddmx, or the path of your own
n = 20  # how many fillers to cluster
nouns = "noodle, gravy, honour, battalion, ladder"  # the candidates to score

# %%
from itertools import combinations

import numpy as np
import pandas as pd
from sklearn.metrics.pairwise import cosine_similarity

from helpers.charts import dots, filler_map, tree
from helpers.checks import check
from helpers.fit import PAPER_METHODS, Dendrogram, ThematicFit, choose_k
from helpers.lessons import NAMES, choose, em, known_nouns, listing, say, show
from helpers.lessons.fit import CONCENTRATION, em_shares
from helpers.memory import bare, open_space

memory, verb, role = choose(space, verb, role, n)
candidates = known_nouns(memory, nouns)

# %% [markdown]
# ## Merge the closest pair, and repeat
#
# Here are six things to cut, in a made-up space with three dimensions (say *eaten*, *reduced* and
# *combed*). The **distance** between two words is one minus their cosine.

# %%
toy = pd.DataFrame(
    [[8, 2, 0], [6, 0, 0], [2, 8, 1], [0, 6, 0], [0, 1, 7], [1, 0, 3]],
    index=["bread", "cake", "cost", "tax", "hair", "beard"],
)
distance = pd.DataFrame(1 - cosine_similarity(toy), toy.index, toy.index).clip(lower=0)
show(distance)

# %% [markdown]
# Start with each word in a cluster of its own. Merge the two closest clusters, and repeat. The distance
# between two clusters is the mean distance between their members, which gives the algorithm its name:
# **group-average agglomerative clustering**.


# %%
def between(pair):
    return distance.loc[list(pair[0]), list(pair[1])].to_numpy().mean()


clusters, heights = [(word,) for word in toy.index], []
while len(clusters) > 1:
    a, b = min(combinations(clusters, 2), key=between)
    heights.append(between((a, b)))
    clusters = [c for c in clusters if c not in (a, b)] + [a + b]
    print(f"{heights[-1]:.2f}  {' '.join(a)} + {' '.join(b)}")

# %% [markdown]
# Each number is a merge's *height*: the distance between its two clusters. Three low merges find food, money
# and hair. The merges form a tree, the **dendrogram**, and cutting across it gives any number of clusters.
# We draw it on its side, so a higher merge lies further right.

# %%
toy_tree = Dendrogram(toy)
assert np.allclose(toy_tree.merges[:, 2], heights)
tree(toy.index, toy_tree, 3, "Three senses of “cut” are three branches")

# %% [markdown]
# ## The fillers of a real verb
#
# The helper `choose_k` picks the number of clusters, `k`; [the next lesson](vrc.ipynb) explains how.

# %%
fillers = memory.fillers(verb, role, n).index
dendrogram = Dendrogram(memory.vectors(fillers))
k = choose_k(dendrogram)
clusters = [list(fillers[dendrogram.cut(k) == label]) for label in range(k)]
tree(fillers, dendrogram, k, f"How the {role} fillers of “{verb}” merge")

# %% tags=["remove-input"]
groups = "\n".join(f"- {listing(cluster)}" for cluster in clusters)
say(f"Cut at k = {k}, the fillers of {em(verb)} make these clusters:\n\n{groups}")

# %% [markdown]
# Try to give each a name, though with the defaults most hold a single word. Then lower `k` with the slider, and see
# which are the last to merge.
#
# ## A prototype for each cluster
#
# Each cluster's prototype is the sum of its vectors, and a noun's score is its cosine with the nearest
# prototype. As in OneBest, a cluster that holds only the noun itself is skipped.


# %%
def score(noun):
    prototypes = [memory.vectors(c).sum(axis=0) for c in clusters if c != [noun]]
    if not prototypes:
        return np.nan
    return cosine_similarity(memory.vectors([noun]), prototypes).max()


kclusters = ThematicFit(memory, "kclusters", n)
fits = [kclusters.explain(verb, role, noun) for noun in candidates]
assert all(np.isclose(f.score, score(f.noun), equal_nan=True) for f in fits)
winners = [(bare(f.noun), f.score, ", ".join(map(bare, f.winner))) for f in fits]
show(pd.DataFrame(winners, columns=["noun", "score", "the cluster that won"]))

# %% [markdown]
# With the defaults, foods win. *Honour* and *battalion* also go with *serve with*, but wrongly score almost as
# low as *ladder*.
#
# The paper's four methods differ only in where they cut the tree.
#
# | method | clusters |
# | --- | --- |
# | Centroid | one |
# | 2Clusters | two |
# | kClusters | from 3 to 10, chosen for each verb and role |
# | OneBest | one for each filler |

# %%
scores = pd.DataFrame(index=pd.Index(candidates, name="noun"))
for method in PAPER_METHODS:
    model = ThematicFit(memory, method, n)
    scores[NAMES[method]] = [model.score(verb, role, noun) for noun in candidates]
dots(
    scores,
    "Four cuts of one tree give four scores",
    f"As the {role} of “{verb}”. Click the legend to pick out one method.",
    "score",
)

# %% [markdown]
# ## Clusters also keep noise apart
#
# The paper's second example is *eat with*. There, the clusters were less senses of *eat* than senses of *with*:
# cutlery in one, company in another, side dishes in a third, and *gusto* and *relish* in a fourth. Keeping them
# apart left the true instruments with a clean prototype. Here is our TypeDM, from its much smaller corpus.

# %%
typedm = memory if space == "typedm" else open_space("typedm")
eat_with = typedm.fillers("eat", "instrument", 20).index
eat_tree = Dendrogram(typedm.vectors(eat_with))
title = "Much of what we “eat with” is no instrument"
filler_map(eat_with, eat_tree, choose_k(eat_tree), title)

# %% tags=["remove-input"]
cluster_of = dict(zip(eat_with, eat_tree.cut(choose_k(eat_tree)), strict=True))
assert cluster_of["gusto-n"] == cluster_of["spoon-n"] != cluster_of["sauce-n"]

# %% [markdown]
# The map squeezes thousands of dimensions into two, so trust its colours more than its distances. The idea half
# works: the side dishes split off, but manners such as *gusto* stay with the cutlery. And the side dishes get a
# prototype too, so *sauce* will score well as an *instrument* of eating. Nothing in the method knows which
# cluster is the true one.
#
# ## A filler with two senses
#
# So far each filler is in exactly one cluster. But *dough* is something that you bake, and also slang for money.
# Among the foods, it pulls their prototype towards money. In this toy, `hard` has a 1 where a filler is in a cluster.

# %%
mixed = pd.DataFrame(
    {"bread": [8, 1], "cake": [6, 0], "dough": [5, 4], "cost": [1, 8], "tax": [0, 6]},
    index=["bake it", "pay it"],
).T
hard = np.array([[1, 1, 1, 0, 0], [0, 0, 0, 1, 1]])  # a row for food, and one for money

# %% [markdown]
# The paper ends by proposing **soft clustering**, which gives a filler a share in each cluster.
# How much of *dough* should go to each? More to the nearer cluster, and more to the larger. Suppose that its cosines with
# the two prototypes are 0.9 and 0.7.
#
# 1. Multiply them by a constant, the *concentration*, which is 5: that gives 4.5 and 3.5.
# 2. Raise *e* (about 2.72) to those powers, which turns a small lead into a large one: 90 and 33.
# 3. Multiply by the clusters' sizes, 3 and 2: that gives 270 and 66.
# 4. Divide each by their sum. The shares are 0.8 and 0.2.
#
# Here are the same steps with its true cosines. We first scale each filler to length 1. Then `hard @ directions` makes a
# prototype for each row of `hard`: it multiplies each filler by its number in that row, and adds them up.

# %%
assert CONCENTRATION == 5
directions = mixed.to_numpy() / np.linalg.norm(mixed, axis=1, keepdims=True)
cosines = cosine_similarity(hard @ directions, mixed.loc[["dough"]])[:, 0]

dough = pd.DataFrame({"cosine": cosines}, ["food", "money"])
dough["power"] = np.exp(CONCENTRATION * dough["cosine"])
dough["size"] = hard.sum(axis=1)
dough["weight"] = dough["power"] * dough["size"]
show(dough.assign(share=dough["weight"] / dough["weight"].sum()))

# %% [markdown]
# New shares make new prototypes, since each filler now counts by its share. And new prototypes make new shares.
# **Expectation maximisation** (EM) repeats those two steps, for all the fillers, until nothing moves.

# %%
shares = hard
for _ in range(50):
    prototypes = shares @ directions
    weights = np.exp(CONCENTRATION * cosine_similarity(prototypes, directions))
    weights *= shares.sum(axis=1, keepdims=True)  # the clusters' sizes
    shares = weights / weights.sum(axis=0)

assert np.allclose(shares, em_shares(cosine_similarity(mixed), hard))
show(pd.DataFrame(shares, ["food", "money"], mixed.index))

# %% tags=["glue"]
from helpers.lessons import glue
from helpers.results import recorded

soft = recorded("new_methods", "comparisons").query("ratings == 'mean'")
soft = soft.query("second == 'kclusters'").set_index("first")
unit = recorded("new_methods", "ideas").set_index("step")["gain"]["unit-length vectors"]
assert soft.loc["em", "ci_low"] < 0 < soft.loc["nmf", "difference"] <= unit
senses = recorded("new_methods", "senses").query("method == 'kclusters'")
assert senses.query("ci_low > 0")["senses"].tolist() == ["3 to 7"]
few, some, many = senses["difference"]
glue(em=soft["difference"]["em"], nmf=soft["difference"]["nmf"], unit=unit)
glue(few=few, some=some, many=many)

# %% [markdown]
# *Dough* now counts towards both prototypes, and the other fillers stay almost where they were.
#
# Does that bring the scores closer to people's ratings? Hardly. In [an experiment](experiments/new_methods.ipynb)
# on the five test sets, the method `em` changes the mean ρ of kClusters by {glue:text}`em:+.3f`, and the interval of that
# change includes zero. Another way to find the shares, non-negative matrix factorisation (`nmf`), gains {glue:text}`nmf:.3f`. But it
# also scales each filler to length 1, and that alone gains {glue:text}`unit:.3f`.
#
# ## Are clusters senses?
#
# If they are, they should help most with the verbs that have most senses. The same experiment sorts the verbs of
# the Greenberg set by their number of senses in WordNet, a dictionary.
#
# | senses of the verb | ρ of kClusters, less ρ of Centroid |
# | --- | --- |
# | 1 or 2 | {glue:text}`few:+.3f` |
# | 3 to 7 | {glue:text}`some:+.3f` |
# | 8 or more | {glue:text}`many:+.3f` |
#
# The prediction is half met. Verbs of one or two senses show no clear gain, but neither do the verbs with most:
# only the middle row's gain has an interval that excludes zero.
#
# ## Take-aways
#
# - Group-average clustering builds one tree of the fillers, and a cut gives the clusters.
# - Each cluster has a prototype, and a noun is scored by the nearest. Centroid and OneBest are the tree's two ends.
# - Clusters separate senses and noise alike, without knowing which is which.
# - Soft clustering shares a filler among prototypes, and gains next to nothing by it.
#
# ## Exercises

# %% [markdown] tags=["exercise"]
# **Pencil: two merges.** The distances between three fillers are A–B 0.2, A–C 0.5 and B–C 0.9. At what heights
# do the two merges happen?

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# A and B merge at 0.2. C joins them at the mean of its two distances, (0.5 + 0.9) / 2 = 0.7.
#
# </details>

# %% [markdown] tags=["exercise"]
# **Code: nearest members.** *Single linkage* measures two clusters by their closest members, not by the mean.
# Write it. The second check has four words in a row, each a step from the next. Why might the paper have
# preferred the mean?


# %% tags=["answer"]
def single_linkage(distance):
    """The list of the heights of the merges, for a square array of distances."""

    def nearest(pair):
        return distance[np.ix_(*pair)].min()

    clusters, heights = [(word,) for word in range(len(distance))], []
    while len(clusters) > 1:
        a, b = min(combinations(clusters, 2), key=nearest)
        heights.append(nearest((a, b)))
        clusters = [c for c in clusters if c not in (a, b)] + [a + b]
    return heights


# %% tags=["check"]
with check() as expect:
    expect(single_linkage(np.array([[0, 1, 8], [1, 0, 4], [8, 4, 0]])), [1, 4])
    expect(single_linkage(abs(np.subtract.outer(range(4), range(4)))), [1, 1, 1])

# %% tags=["hidden-check"]
with check() as expect:
    places = np.array([12, 0, 30, 2, 7, 11])
    expect(single_linkage(abs(np.subtract.outer(places, places))), [1, 2, 4, 5, 18])
    expect(single_linkage(np.array([[0, 0.3], [0.3, 0]])), [0.3])

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# Single linkage joins the two ends of the row at the same height as any neighbours. One ambiguous filler,
# close to two senses, would be enough to join them into one cluster.
#
# </details>

# %% [markdown] tags=["exercise"]
# **Code: share out one filler.** Write EM's sharing step for a single filler. Then run `em_shares(cosine_similarity(mixed), hard, 1)`,
# and change that concentration of 1 to 5 and to 100. What becomes of *dough*, and of *bread*?


# %% tags=["answer"]
def share_out(cosines, sizes, concentration):
    """A filler's shares, from arrays of its cosine with each cluster and of their sizes."""
    weights = sizes * np.exp(concentration * cosines)
    return weights / weights.sum()


# %% tags=["check"]
with check() as expect:
    expect(share_out(np.array([0.5, 0.5]), np.array([3, 1]), 10), [0.75, 0.25])
    expect(share_out(np.array([0.6, 0.4]), np.array([2, 2]), 10), [0.881, 0.119])

# %% tags=["hidden-check"]
with check() as expect:
    expect(
        share_out(np.array([0.9, 0.7, 0.1]), np.array([1, 4, 2]), 5),
        [0.399, 0.587, 0.015],
    )
    expect(share_out(np.array([0.2, 0.8]), np.array([4, 1]), 0), [0.8, 0.2])

# %% tags=["solution"]
in_food = {c: em_shares(cosine_similarity(mixed), hard, c)[0] for c in (1, 5, 100)}
show(pd.DataFrame(in_food, mixed.index).T.rename_axis("concentration"))

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# The table has each filler's share in the food cluster. At 1 they all have the same share, so both prototypes
# are the centroid. At 100 the clusters are hard again.
#
# </details>

# %% [markdown] tags=["exercise"]
# **Project: find the catch.** Run `rolebook fit eat instrument spoon gravy hammer --method kclusters --explain`, and find the
# cluster behind each score. Then find another verb for which a noun that is no instrument beats one that is.
# Could a rule throw the guilty cluster away?

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# Try verbs whose *with* has other meanings: *serve with rice*, *play with friends*, *cover with snow*. A rule
# that drops small or light clusters fails, because the true instruments are often the small cluster: writers
# mention an instrument mostly when it is a surprise. We need evidence beyond *with*, which
# [`quick`](design.ipynb) takes from pretrained models.
#
# </details>
