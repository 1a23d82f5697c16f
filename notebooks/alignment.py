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
#     needs: [parser, nltk_data]
#     result: table
# ---

# %% [markdown]
# # Comparable texts, aligned
#
# **When do two writers tell the same event?** Reports of one event by different hands are called
# **comparable texts**. We first find such texts in a heap of articles, and then **align** them: we pair
# each predicate of one with the predicates of the other that tell the same thing.
#
# *Assumes [implicit arguments](implicit_arguments.ipynb) and [cosines](distributional_memory.ipynb).
# About 25 minutes.*

# %% tags=["parameters"]
first = (
    "The prime minister landed in France on Monday. Farmers protested against her "
    "plans. The visit lasted three days, and ended in talks with the unions. The "
    "agreement will cut prices."
)  # a report of an event, of 400 words at most
second = (
    "The prime minister's visit to France lasted three days. She arrived on Monday, "
    "as farmers demonstrated in Paris. An agreement with the unions will cut the "
    "price of bread."
)  # another report of the same event
threshold = 0.74  # the least weight of an edge that is kept, between 0 and 1

# %%
import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer

from helpers import RolebookError
from helpers.charts import alignment_graph, heatmap, intervals
from helpers.checks import check
from helpers.implicit import align, edge_weights
from helpers.lessons import short_text, show
from helpers.lessons.implicit import (
    COEFFICIENTS,
    INTERCEPT,
    minimum_cuts,
    runs,
    similarities,
)
from helpers.results import recorded
from helpers.text import analyse

a = analyse(short_text("first", first), "Text A")
b = analyse(short_text("second", second), "Text B")
if not all(text.propositions and len(text.text.split()) >= 8 for text in (a, b)):
    raise RolebookError("Each text needs a verb, and eight words or more.")
if not 0 < threshold < 1:
    raise RolebookError("threshold must be between 0 and 1.")

# %% [markdown]
# ## Finding a pair
#
# Here is a heap of four. A and B are the parameters, the third is other news, and the fourth is A with a word added, as when two newspapers print one agency's story.

# %%
heap = {
    "A": a.text,
    "B": b.text,
    "other news": "A storm closed the port on Monday. Ferries will run in three days.",
    "wire copy": f"Update. {a.text}",
}

# %% [markdown]
# We turn each into a vector of its words, weighted by **tf-idf**: a word counts for more the more often
# this text has it, and for less the more texts have it. Then we take cosines.

# %%
vectoriser = TfidfVectorizer(stop_words="english", sublinear_tf=True)
vectors = vectoriser.fit_transform(heap.values())
cosines = pd.DataFrame((vectors @ vectors.T).toarray(), list(heap), list(heap))
heatmap(
    cosines.rename_axis(index="text", columns="text"),
    "The best match for a text is its own copy",
    "A high cosine finds texts on one event, but cannot tell who copied.",
    "cosine",
    digits=2,
)

# %% [markdown]
# A copy is useless to us, since it leaves out just what its original does. Copies share long runs of words (*n-grams*), which independent writers hardly ever do.

# %%
of_a = runs(heap["A"].split())
shared = {name: len(of_a & runs(text.split())) for name, text in heap.items()}
{name: round(count / len(of_a), 2) for name, count in shared.items()}

# %% tags=["glue"]
from helpers.implicit import induced_manifest
from helpers.lessons import glue

news = induced_manifest(model="linear")
glue(
    **news["settings"],
    articles=news["articles"],
    pairs=news["funnel"]["pairs of texts"],
)

# %% [markdown]
# That is the share of A's eight-word runs that each text has. In a real collection we take two articles as a pair if
# their cosine is at least {glue:text}`least_cosine`, they are from different outlets, and they are at most a day apart.
# We drop an article if half of its runs are in another, and likewise a sentence, such as a quotation that both print.
# Among {glue:text}`articles:,` news articles that leaves {glue:text}`pairs:,` pairs.

# %% [markdown]
# ## What makes two predicates alike
#
# The same word is good evidence, but no proof: a report may have ten *said*, each a different saying. Nor
# is it needed: *landed* and *arrived* may be one event. So we compare the predicates, and also what is
# around them.
#
# | measure | is high when |
# | --- | --- |
# | WordNet | the words share a sense, or a broader one, in this dictionary of meanings |
# | VerbNet | the verbs are in one class of this lexicon, which groups verbs that behave alike |
# | distribution | their vectors in [our TypeDM](typedm.ipynb) are close |
# | rare predicate | they are the same word, and an uncommon one |
# | few rivals | they are the same word, and neither text uses it often |
# | argument words | their arguments share words |
# | argument heads | they have the same head in the same role |
# | nearby words | the words on either side are the same |
# | clashing roles | a role that both fill has no word in common |
#
# Most are cosines. Take *argument heads*. Give each predicate the set of its
# roles with their heads; the cosine of two sets is the size of their overlap over the geometric mean of
# their sizes.


# %%
def heads(proposition):
    return {(x.role, x.head.lemma.lower()) for x in proposition.arguments}


def overlap(p, q):
    return len(heads(p) & heads(q)) / np.sqrt(len(heads(p)) * len(heads(q)) or 1)


measures = similarities(a, b)
by_hand = [[overlap(p, q) for q in b.propositions] for p in a.propositions]
assert np.allclose(by_hand, measures["argument heads"])

# %% [markdown]
# ## From measures to a weight
#
# We add the measures up, each with a coefficient, and squeeze the sum between 0 and 1 to get the pair's **weight**. This is
# a **logistic regression**, and [an experiment](experiments/alignment_accuracy.ipynb) learnt its
# coefficients from events that people have annotated. We take each measure's square root first, because
# the step from no shared word to one says more than the step from three to four.

# %%
total = INTERCEPT + sum(c * np.sqrt(measures[name]) for name, c in COEFFICIENTS.items())
weights = 1 / (1 + np.exp(-total))
assert np.allclose(weights, edge_weights(a, b))

# %% tags=["hide-input"]
names = [
    f"{p.predicate.text} – {q.predicate.text}"
    for p in a.propositions
    for q in b.propositions
]
table = pd.DataFrame({name: measures[name].ravel() for name in COEFFICIENTS}, names)
table = table.assign(weight=weights.ravel()).nlargest(6, "weight").T
table.insert(0, "coefficient", pd.Series(COEFFICIENTS))
show(table)

# %% [markdown]
# Those are the heaviest pairs. Each column gives one pair's measures, then its weight.
#
# ## The graph
#
# Draw each text's predicates in a column, and join every two by an edge of that weight. We drop the edges below the parameter `threshold`. With the defaults, that loses two true pairs, *landed* – *arrived* and *protested* – *demonstrated*. The faintest edges are not drawn.

# %%
kept = np.argwhere(weights >= threshold)
assert len(kept) == len(align(a, b, threshold))
alignment_graph(a, b, weights, threshold, f"{len(kept)} edges are heavy enough to keep")

# %% [markdown]
# Two different words need a good deal of shared context to pass. That costs us many true pairs, but a false pair would
# cost more: it would put an argument where none belongs.

# %% [markdown]
# ## One partner, or several?
#
# Roth and Frank (2012) go further. Where several predicates are still connected, they cut the
# group in two along its lightest set of edges, a **minimum cut**, and repeat until only pairs are left.
# Suppose that text A mentions the visit twice and text B once.

# %%
toy = pd.DataFrame(
    [[0.95], [0.80]],
    ["A: her visit to France", "A: the visit"],
    ["B: a visit to France"],
)
[(toy.index[i], toy.columns[j]) for i, j in minimum_cuts(toy.to_numpy())]

# %% [markdown]
# The cut removes the lighter edge, and with it the very mention that has a gap. An event's first mention
# is usually its fullest, so pairing off one to one throws away the later ones that we are after. We therefore keep every heavy edge.
#
# ## How good is it?
#
# In the ECB+ corpus (Cybulska and Vossen 2014), people marked which words of different articles tell one
# event. We tuned on its earlier topics, and these figures are for the last ten. The baseline aligns any
# two predicates with the same lemma.

# %% tags=["hide-input"]
points = recorded("alignment_accuracy", "scores").set_index("system")
long = pd.concat(
    points.filter(like=name)
    .set_axis(["score", "ci_low", "ci_high"], axis=1)
    .assign(measure=name)
    for name in ("precision", "recall")
)
intervals(
    long.reset_index(), "score", "system", "measure",
    "Keeping every heavy edge finds more pairs than minimum cuts, at a like precision",
    "On ten topics of ECB+, with 95% intervals.",
    "percent",
)  # fmt: skip

# %% tags=["glue"]
from helpers.lessons import glue
from helpers.results import recorded

scored = recorded("alignment_accuracy", "scores").set_index("system")
edges, cuts, lemma = (
    scored.loc[n] for n in ("heavy edges", "minimum cuts", "same lemma")
)
assert edges["recall_low"] > cuts["recall_high"]
assert cuts["precision_low"] < edges["precision"] < cuts["precision_high"]
assert lemma["precision"] < edges["precision"] and lemma["recall"] > edges["recall"]
glue(**edges[["precision", "recall", "strict"]], lemma=lemma["precision"])

# %% [markdown]
# **Precision** is the share of our pairs that are right, and **recall** is the share of the true pairs that we find.
# Ours are {glue:text}`precision:.0f`% and {glue:text}`recall:.0f`%; on other texts, Roth and Frank's were 86.2% and 29.1%.
# The word itself does much of the work: the baseline finds more pairs, and {glue:text}`lemma:.0f`% of them are right.
# Precision counts only pairs in which the annotators marked both words as events. If a word that they passed over
# counts against us, ours is {glue:text}`strict:.0f`%.
#
# ECB+ is kind to us: its articles are short, and only their central sentences are annotated. In a long report the same
# verb returns with other subjects on other days, and [induction](induction.ipynb) has to guard against that.

# %% [markdown]
# ## Take-aways
#
# - Comparable texts share their rare words but not their sentences.
# - An edge's weight joins the likeness of two predicates with the likeness of their arguments.
# - Dropping light edges trades recall for precision. Keeping all the heavy ones keeps the later mentions.
#
# ## Exercises

# %% [markdown] tags=["exercise"]
# **Pencil: less said, less known.** One predicate has the heads {`ARG0` *minister*, `ARG1` *France*} and another
# has {`ARG0` *minister*}. What is their cosine? What if the second had no argument? Why is that awkward for us?

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# 1 / √(2 · 1) ≈ 0.71; with no argument, 0. The more a predicate leaves implicit, the less evidence
# there is to align it by. The method is weakest where it is needed.
#
# </details>

# %% [markdown] tags=["exercise"]
# **Think: buying and selling.** *The farmer sold the cow to the butcher* and *The butcher bought the cow from the
# farmer* tell one event. Would you want them aligned?

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# Not for our purpose. The farmer is the `ARG0` of *sell* and the `ARG2` of *buy*, so a role of one is no guide to
# a gap in the other.
#
# </details>

# %% [markdown] tags=["exercise"]
# **Code: first come, first served.** Here is a simpler way than minimum cuts to give each predicate one partner. Take
# the edges from the heaviest down, and skip one if either end is taken. Do the two ways agree on our texts?


# %% tags=["answer"]
def greedy_pairs(weights, threshold):
    """A list of (row, column), heaviest first, of edges that weigh `threshold` or more."""
    edges, pairs = pd.DataFrame(weights).stack().sort_values(ascending=False), []
    for i, j in edges[edges >= threshold].index:
        if all(i != row and j != column for row, column in pairs):
            pairs.append((i, j))
    return pairs


# %% tags=["check"]
with check() as expect:
    square = np.array([[0.8, 0.9], [0.6, 0.85]])
    expect(greedy_pairs(square, 0.5), [(0, 1), (1, 0)])
    expect(greedy_pairs(square, 0.7), [(0, 1)])

# %% tags=["hidden-check"]
with check() as expect:
    wide = np.array(
        [[0.2, 0.7, 0.65, 0.1], [0.3, 0.95, 0.4, 0.9], [0.55, 0.6, 0.5, 0.45]]
    )
    expect(greedy_pairs(wide, 0.55), [(1, 1), (0, 2), (2, 0)])
    expect(greedy_pairs(wide, 0.99), [])

# %% tags=["solution"]
by_cuts = minimum_cuts(np.where(weights >= threshold, weights, 0))
print("They agree:", set(greedy_pairs(weights, threshold)) == set(by_cuts))

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# They usually do on short texts, where few edges compete. But in the check at 0.7, greed takes the best edge and loses two nearly as good.
#
# </details>
