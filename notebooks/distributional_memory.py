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
#     needs: [parser]
#     result: neighbours
# ---

# %% [markdown]
# # A Distributional Memory by hand
#
# **How can counting words tell us that soup is like stew?** Words that mean similar things are used
# in similar ways: both get cooked, stirred and eaten. A *Distributional Memory* (Baroni and Lenci
# 2010) records such uses and turns each word into a vector. We build one here from a dozen sentences,
# small enough to check every number.
#
# *Assumes logarithms and a little pandas. About 25 minutes.*

# %% tags=["parameters"]
noun = "soup"  # the word to look up in the full-size memory at the end
space = "typedm"  # or sddm, sddmx, or the path of your own

# %%
import numpy as np
import pandas as pd

from helpers.charts import bars, heatmap, plane
from helpers.checks import check
from helpers.lessons import show
from helpers.memory import Space, bare, lmi, open_space
from helpers.text import parse

memory = open_space(space)
contexts = memory.contexts(noun)

# %% [markdown]
# ## From sentences to triples
#
# Here is our whole corpus.

# %%
corpus = """
The child ate the soup. The farmer ate the soup. The farmer ate the stew.
The child ate an apple. The chef stirred the soup. The chef stirred the stew.
The farmer drove the truck. The farmer drove the car. The chef drove the car.
The child saw the truck. The child saw the soup. The child saw the farmer.
"""
sentences = parse(corpus)

# %% [markdown]
# A parser finds the grammar of each sentence. It gives every word its **lemma** (the dictionary
# form), the **head** that the word depends on, and a label for that dependency.

# %%
show(
    pd.DataFrame(
        [(t.text, t.lemma, t.dep, t.head.text) for t in sentences[0]],
        columns=["word", "lemma", "label", "head"],
    )
)

# %% [markdown]
# So *child* is the subject (`nsubj`) of *ate*, and *soup* is its direct object (`dobj`). A memory keeps each
# such dependency as a **triple**: dependent, link, head. Words carry their part of speech, so that the noun
# `cook-n` is not confused with the verb `cook-v`. We keep just subjects and objects, and count.

# %%
LINKS = {"nsubj": "sbj_tr", "dobj": "obj"}  # sbj_tr: the subject of a transitive verb
triples = pd.DataFrame(
    [
        (f"{token.lemma}-n", LINKS[token.dep], f"{token.head.lemma}-v")
        for sentence in sentences
        for token in sentence
        if token.dep in LINKS
    ],
    columns=["dependent", "link", "head"],
)
counts = triples.value_counts().reset_index()
show(counts.head(6))

# %% [markdown]
# ## From counts to weights
#
# Counts favour frequent words. In a real corpus *thing* is the object of nearly every verb, which tells us
# nothing about any of them. What matters is whether a triple occurs **more often than chance** would have it.
# Take (*car*, `obj`, *drive*). Of our 24 triples, a twelfth have *car*: that is 2. If the three parts had nothing to do with
# each other, half of those would have `obj`, as half of all triples do, and a quarter of these would have *drive*. So we would expect them to meet 24 · 1/12 · 1/2 · 1/4 = 0.25 times. They
# meet twice, which is eight times as often.
#
# In general, among $N$ triples the expected count of the dependent $i$, the link $j$ and the head $k$ is
#
# $$E = N \cdot P(i) \cdot P(j) \cdot P(k)$$
#
# where each $P$ is a share of all the triples.

# %%
N = len(triples)
share = {axis: counts[axis].map(triples[axis].value_counts() / N) for axis in triples}
expected = N * share["dependent"] * share["link"] * share["head"]

# %% [markdown]
# The logarithm of the observed count $O$ over $E$ is the *pointwise mutual information* (PMI): how surprising
# the triple is. We use the natural logarithm, ln, so our triple has ln 8 = 2.08. PMI favours flukes, such as two rare
# words that meet once. So **Local Mutual Information** multiplies it by the count, which gives 2 · 2.08 = 4.16:
#
# $$\mathrm{LMI} = O \cdot \ln \frac{O}{E}$$
#
# That is the triple's **weight**. A triple that does no better than chance is dropped.

# %%
by_hand = counts.assign(
    expected=expected, weight=counts["count"] * np.log(counts["count"] / expected)
)
by_hand = by_hand[by_hand["weight"] > 1e-9]

weighted = lmi(counts)
assert np.allclose(by_hand["weight"], weighted["weight"])
show(
    weighted.query("link == 'obj'").sort_values(
        "weight", ascending=False, ignore_index=True
    )
)

# %% [markdown]
# Equal counts need not give equal weights. *Apple* is eaten once and *soup* is seen once, but *soup* is the
# commoner noun, so its triple is less surprising.
#
# ## From weights to vectors
#
# Each (link, word) pair that a word occurs with is a *context*. Each context is a **dimension**, and a word's weights
# along those dimensions are its **vector**. So a memory is also called a *space*.

# %%
vectors = weighted.assign(
    context=weighted["link"] + " " + weighted["head"]
).pivot_table(index="dependent", columns="context", values="weight", fill_value=0)
by_kind = ["apple", "soup", "stew", "car", "truck", "chef", "child", "farmer"]
heatmap(
    vectors.loc[[f"{word}-n" for word in by_kind]].rename_axis("noun"),
    "Foods, vehicles and people have different rows",
    "Each row is one noun's vector.",
    "LMI",
)

# %% [markdown]
# To picture a vector, keep just two dimensions, and draw a line from zero to the word's two weights.

# %% tags=["hide-input"]
foods = vectors.loc[["apple-n", "soup-n", "stew-n"], ["obj eat-v", "obj stir-v"]]
plane({"noun": foods.rename(index=bare)}, "Soup points between apple and stew")

# %% [markdown]
# Two words are similar when their vectors point the same way, however long they are. The **cosine**
# of the angle between them measures that: 1 for the same direction, 0 for no context in common. It takes three steps, here for *soup* (2.2, 1.1) and *stew* (1.1, 1.8).
#
# 1. Multiply their matching numbers and add up: 2.2 · 1.1 + 1.1 · 1.8 = 4.4. This is the *dot product*, $a \cdot b$.
# 2. Find each one's length, $\lVert a \rVert$, by Pythagoras: √(2.2² + 1.1²) = 2.46, and √(1.1² + 1.8²) = 2.11.
# 3. Divide by both lengths: 4.4 / (2.46 · 2.11) = 0.85.
#
# $$\cos(a, b) = \frac{a \cdot b}{\lVert a \rVert \, \lVert b \rVert}$$
#
# The same steps work with any number of dimensions, so now we use them all. Python writes the dot product as `a @ b`, and the length as `np.linalg.norm(a)`.


# %%
def cosine(a, b):
    return a @ b / (np.linalg.norm(a) * np.linalg.norm(b))


soup = vectors.loc["soup-n"]
similarity = (
    vectors.drop("soup-n").apply(cosine, axis=1, b=soup).sort_values(ascending=False)
)
similarity.round(2).to_dict()

# %% [markdown]
# *Apple* and *stew* lead by far. *Apple* even wins, wrongly: its only context is *soup*'s heaviest. The helper
# `Space` finds these cosines with sparse vectors, which store only the weights that are not zero.

# %%
toy = Space(weighted)
assert np.allclose(toy.neighbours("soup"), similarity[similarity > 0])
toy

# %% [markdown]
# It has more dimensions than our chart, because verbs get vectors too. Each triple is also stored backwards, as
# an **inverse** whose link ends in `-1`. So the vector of *eat* lists what eats (`sbj_tr-1`) and what is eaten
# (`obj-1`).

# %%
show(toy.contexts("eat-v"))

# %% [markdown]
# ## The same thing at full size
#
# The book's own memory comes from a real corpus. It has more links, such as `coord` for *soup and salad*, `nmod` for
# *noodle soup*, and `in` for *used in soup*.

# %%
memory

# %%
heaviest = contexts.head(12)
weights = heaviest.set_index(
    (heaviest["link"] + " " + heaviest["word"]).rename("context")
)["weight"]
bars(
    weights,
    f"What the memory knows best about “{bare(str(noun))}”",
    f"The heaviest of its {len(contexts):,} dimensions. Each is a link and a word.",
    "LMI",
)

# %%
neighbours = memory.neighbours(noun, 10)
bars(
    neighbours,
    f"The words used most like “{bare(str(noun))}”",
    "Its nearest neighbours among words of its kind.",
    "cosine",
)

# %% [markdown]
# Neighbours are words that are *used* alike. That takes in synonyms, but also opposites and things of one
# kind. The rarer a word is, the more its neighbours owe to accident.
#
# ## Take-aways
#
# - A Distributional Memory is a list of weighted triples: dependent, link, head.
# - LMI is high for a triple that is both frequent and more frequent than chance.
# - A word's vector is its slice of that list, and the cosine compares two vectors.
#
# ## Exercises

# %% [markdown] tags=["exercise"]
# **Pencil: one weight.** Among 1,000 triples, *tea* is the dependent of 20, `obj` is the link of 500, and
# *drink* is the head of 10. The triple (*tea*, `obj`, *drink*) occurs 4 times. What is its LMI?

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# E = 1000 · 0.02 · 0.5 · 0.01 = 0.1, so LMI = 4 · ln(4 / 0.1) ≈ 14.8.
#
# </details>

# %% [markdown] tags=["exercise"]
# **Code: surprise alone.** Write `most_surprising`, which ranks by PMI, and compare its objects of *drink* with
# those of LMI. `helpers.memory.space_counts("typedm")` has each triple's `count` and `expected`: take its rows
# whose `link` is `obj` and whose `head` is `drink-v`. Which list would you rather build on?


# %% tags=["answer"]
def most_surprising(table, k):
    """A list of the k dependents with the greatest ln(count / expected)."""
    surprise = np.log(table["count"] / table["expected"])
    return list(table["dependent"][surprise.nlargest(k).index])


# %% tags=["check"]
with check() as expect:
    drinks = {"dependent": ["tea", "mead", "thing"], "count": [40, 1, 60]}
    drinks = pd.DataFrame(drinks).assign(expected=[2, 0.01, 50])
    expect(most_surprising(drinks, 2), ["mead", "tea"])
    expect(most_surprising(drinks, 1), ["mead"])

# %% tags=["hidden-check"]
with check() as expect:
    meals = {"dependent": ["it", "bread", "gruel", "rice"], "count": [90, 30, 2, 12]}
    meals = pd.DataFrame(meals, [7, 3, 5, 1]).assign(expected=[100, 5, 0.1, 1])
    expect(most_surprising(meals, 3), ["gruel", "rice", "bread"])

# %% tags=["solution"]
from helpers.memory import space_counts

drunk = lmi(space_counts("typedm").query("link == 'obj' and head == 'drink-v'"))
print("surprise:", *most_surprising(drunk, 8))
print("LMI:     ", *drunk.nlargest(8, "weight")["dependent"])

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# PMI promotes rare words, such as *caudle*, and mistakes, such as the noun *drank*. LMI finds everyday drinks.
#
# </details>

# %% [markdown] tags=["exercise"]
# **Code: why are they alike?** A cosine is a sum, with one term for each dimension. Write `terms`, and use it
# to see what *soup* shares with *stew* in the toy, and what with *truck*.


# %% tags=["answer"]
def terms(a, b):
    """A vector like a and b, whose numbers add up to their cosine."""
    return a * b / (np.linalg.norm(a) * np.linalg.norm(b))


# %% tags=["check"]
with check() as expect:
    expect(terms(np.array([3, 4, 0]), np.array([0, 4, 3])), [0, 0.64, 0])
    expect(terms(np.array([1, 1]), np.array([5, 5])), [0.5, 0.5])

# %% tags=["hidden-check"]
with check() as expect:
    expect(terms(np.array([1, 2, 2, 0]), np.array([2, 0, 4, 4])), [0.111, 0, 0.444, 0])
    expect(terms(np.array([0, 7]), np.array([5, 12])), [0, 0.923])

# %% tags=["solution"]
shared = {other: terms(soup, vectors.loc[other]) for other in ("stew-n", "truck-n")}
show(pd.DataFrame(shared).query("`stew-n` + `truck-n` > 0"))

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# All that soup shares with a truck is that both are seen. In a real corpus most nouns share such
# contexts, which is why LMI gives them little weight.
#
# </details>
