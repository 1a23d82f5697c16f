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
#     result: parts
# ---

# %% [markdown]
# # When to leave it out
#
# **Does a text read better with an argument said, or left implicit?** A said argument is **overt**, or explicit. Say everything and you are a bore.
# Say too little and you lose your reader. Writers make this choice in nearly every sentence, and Roth and
# Frank's second experiment asks whether a model of **coherence**, of how well a text hangs together, can
# make it too.
#
# We build the models, get a good score, and find that it comes from how the data was picked. Then we run a fair test.
#
# *Assumes [induction](induction.ipynb), and [linking](linker.ipynb) for F1. About 30 minutes.*

# %% tags=["parameters"]
text = (
    "The minister landed in France on Monday. Farmers blocked the roads, and the "
    "minister met their leaders. The visit [to France] lasted three days. France "
    "has promised new talks."
)  # with square brackets round one possessor, object or prepositional phrase

# %%
import numpy as np
import pandas as pd
from scipy.stats import entropy

from helpers.charts import intervals, marked_pair
from helpers.checks import check
from helpers.lessons import say, short_text, show
from helpers.lessons.papers import (
    ROLES,
    bracketed,
    decision_features,
    entity_grid,
    nouns_of,
    versions_of,
)
from helpers.results import recorded

pair = bracketed(short_text("text", text, command=""))
(versions,) = versions_of([pair])
marked_pair(pair)

# %% [markdown]
# That is a **minimal pair**: two texts that differ in one argument and nothing else.
#
# ## An entity grid by hand
#
# The best known model of coherence is the **entity grid** (Barzilay and Lapata 2005). It has a row for each
# sentence and a column for each entity, which here is simply a noun. A cell says whether the entity is that
# sentence's subject (S), its object (O), something else (X), or absent (-). Here is the explicit version's.


# %%
def grid_of(version):
    cells = [
        (number + 1, noun.word, noun.role)
        for number, sentence in enumerate(nouns_of(version))
        for noun in sentence
        if noun.is_head and not noun.is_pronoun
    ]
    table = pd.DataFrame(cells, columns=["sentence", "entity", "role"])
    grid = table.pivot_table("role", "sentence", "entity", "max")  # S outranks O and X
    rows = pd.RangeIndex(1, len(version.sentences) + 1, name="sentence")
    return grid.reindex(rows, columns=table["entity"].unique()).fillna(0).astype(int)


explicit, implicit = grid_of(versions.explicit), grid_of(versions.implicit)
assert np.array_equal(explicit, entity_grid(nouns_of(versions.explicit))[1])
show(explicit.map(ROLES.__getitem__).rename_axis(columns=None))

# %% [markdown]
# Read down a column. A coherent text keeps to a few entities and hands them on from sentence to sentence,
# so some **transitions** should be likelier than others. Here is what follows each role in some hundreds of
# news articles.

# %%
transitions = recorded("coherence", "transitions").set_index("after")
show(transitions, 3)

# %% [markdown]
# Compare the top and bottom of column S: a subject is far likelier than an absent entity to be the next subject. That is enough to
# tell an article from a copy with its sentences shuffled. A text's score is the probability of its grid: the
# product of all its transitions, or the sum of their logarithms.


# %%
def log_probability(grid):
    cells = np.pad(grid.to_numpy(int), ((1, 0), (0, 0)))  # all is absent at the start
    return np.log(transitions.to_numpy()[cells[:-1], cells[1:]]).sum()


print(f"explicit: {log_probability(explicit):.1f}")
print(f"implicit: {log_probability(implicit):.1f}")

# %% tags=["glue"]
from helpers.lessons import glue
from helpers.results import recorded

after = recorded("coherence", "transitions").set_index("after")
silent = recorded("omission", "omission").set_index("system")["says_implicit"]
assert (after.idxmax(axis=1) == "-").all() and after["S"]["S"] > 5 * after["S"]["-"]
assert silent.filter(regex="grid|discourse").min() > 0.9
glue(absent=after["-"]["S"], silent=silent["entity-grid"])

# %% [markdown]
# The higher score, the one nearer zero, wins. With the defaults that is the implicit version.
#
# ## Why it prefers silence
#
# Look at the first column of the transitions. Whatever an entity has
# just been, its likeliest next step is to be absent: even for a subject, {glue:text}`absent:.0%` of the time. So nearly
# every mention makes a grid less probable, and the best text of all would mention nothing. A shuffle keeps the number
# of mentions, so the bias does no harm there. But our pairs differ in just that number, and in the test below the grid
# answers *implicit* {glue:text}`silent:.0%` of the time.
#
# The grid has only one kind of dash. It cannot tell an entity that is understood from one that has nothing to do with
# the sentence. Data on implicit arguments can, because it shows where a writer *could* have said an argument.
#
# ## The paper's features
#
# Roth and Frank train a classifier on such decisions. It must not see the answer, so the argument is always
# removed first, and it is asked: should something stand here? Its features come in three groups.
#
# | group | describes | the idea |
# | --- | --- | --- |
# | **Parg** | the predicate and its other arguments | a phrase that is long already has no room |
# | **Coref** | the other mentions of the entity | what was just said need not be said again |
# | **Disc** | the text around | with many entities about, the reader needs more help |
#
# The *full* model, with all three groups, is a linear support vector machine (SVM). It measures each feature from its mean, weighs it and adds up, and
# a sum above zero means *leave it out*. [The experiment](experiments/omission.ipynb) recorded its weights, so we can do
# the same. Here are the features that count most for our pair; lengths and distances are logarithms, and *one on*
# means in the next sentence.

# %%
weights = recorded("omission", "weights").set_index("feature")


def contributions(versions):
    values = pd.Series({**decision_features(versions), "constant": 0})
    standardised = (values - weights["mean"]) / weights["scale"]
    return pd.DataFrame({"value": values, "adds": standardised * weights["weight"]})


parts = contributions(versions)
show(parts.sort_values("adds", key=abs, ascending=False).head(6))


# %% tags=["remove-input"]
total = parts["adds"].sum()
choice = "leave the argument out" if total > 0 else "make the argument overt"
say(f"All the features add up to {total:+.2f}, so the model would **{choice}**.")

# %% [markdown]
# ## Judge for yourself
#
# We wrote these two pairs. Decide which version of each sounds more natural, and only then open the answer.

# %% tags=["remove-input"]
from IPython.display import display

TRIALS = [
    "Fuel prices rose again last week, and hauliers threatened to strike. "
    "The agreement [with Norway] will bring them down by spring.",
    "Rebels reached Kabul on Friday and surrounded the airport. "
    "The attack [on Kabul] killed twelve people. Most of them were soldiers.",
]
norway, kabul = versions_of(map(bracketed, TRIALS))
assert contributions(norway)["adds"].sum() > 0 > contributions(kabul)["adds"].sum()
display(marked_pair(norway.pair, "Pair 1"), marked_pair(kabul.pair, "Pair 2"))

# %% [markdown]
# <details><summary>The model's answer, and ours</summary>
#
# The model would leave out *with Norway*, and say *on Kabul*. We think that it is wrong both times: the reader needs
# the first, and knows the second already. It ignores meaning.
#
# </details>
#
# Many pairs are toss-ups. The paper's two raters had no clear preference for 72% of their 150 pairs, and differed on
# another 9%. That left 29 items, which were never released. **We have collected no ratings.** In the tests below, the right answer is the version
# that the article's own author wrote.
#
# ## A good score, and where it went
#
# The obvious source of pairs is [the induced data](induction.ipynb). An instance gives two: we fill the gap in one
# article, and drop the counterpart from the other. Half of the pairs have each label, so chance is 0.5.
#
# But induction's checks were put on the predicate with the gap, and none on the one whose argument is overt. A gap was
# kept only if its entity had been mentioned before, and its predicate had fewer arguments than the other. That is just
# what Coref and Parg measure. So we keep only the instances whose overt side passes more and more of the checks too. In
# *matched* pairs both sides have another mention of the entity, in *strict* ones it is earlier and in another sentence,
# and *symmetric* ones pass every check that tells the sides apart.


# %% tags=["hide-input"]
def above_chance(table, *labels):
    return table[[*labels]].join(table[["f1", "ci_low", "ci_high"]] - 0.5)


full = recorded("coherence", "coherence").query("system == 'full'")
intervals(
    above_chance(full.assign(data="induced pairs"), "subset", "data", "pairs"), "f1", "subset", "data",
    f"As the two sides are made alike, F1 falls from {full['f1'].iloc[0]:.2f} to {full['f1'].iloc[-1]:.2f}",
    "The paper's full model against the authors' choices, with 95% intervals.",
    "F1, less the 0.5 of chance",
)  # fmt: skip

# %% tags=["glue"]
from helpers.lessons import glue
from helpers.results import recorded

falling = recorded("coherence", "coherence").query("system == 'full'")["f1"]
as_few = recorded("coherence", "same_size").iloc[0]
tested = recorded("omission", "omission").set_index("system")
rivals = recorded("verdicts", "verdicts").query("part == 'coherence' and is_ours")
bits = recorded("omission", "predictability").query("measure == 'bits'")
bits = bits.set_index(["set", "couples"]).loc["predicates", "all"]
assert falling.is_monotonic_decreasing and as_few["least"] > falling.min()
assert tested["ci_low"].filter(regex="selection|traces|grid|discourse").max() < 0.5
assert (rivals["verdict"] == "too little data").all() and tested["f1"]["full"] < 0.6
assert tested["f1"]["surprisal"] > tested["f1"]["full"] and bits["ci_high"] < 0
glue(
    as_few=as_few["f1"], **tested["f1"][["full", "surprisal"]], bits=-bits["difference"],
    grammatical=recorded("omission", "grammar").set_index("version")["share"]["both"],
)  # fmt: skip

# %% [markdown]
# The fall is not for want of data: on random sets as small as the symmetric one, the model still has
# {glue:text}`as_few:.2f`. Most of its lead over chance came from telling which side had passed our checks. This is
# **selection bias**, and no test on held-out pairs can reveal it, because they were picked in the same way.
#
# ## A fair test
#
# A fair test draws both classes by one rule. [TNE's](neural_linker.ipynb) annotators linked *the visit* to *France*
# whether or not the text said *to France*. We take the links whose entity was mentioned in an earlier sentence, and
# match each overt one with an implicit one that has the same noun and preposition.
#
# Two controls check that this worked. *Selection-only* sees just what the rule looked at, and *traces-only* just the
# marks that our editing might leave, such as spacing. If either beat chance, the pairs would not be fair.

# %% tags=["hide-input"]
KINDS = {
    "learns from the pairs": ["surprisal", "full", "distance-only", "length-only"],
    "control": ["selection-only", "traces-only"],
    "earlier model": ["entity-grid"],
}
fair = recorded("omission", "omission").set_index("system")
table = pd.concat(fair.loc[names].assign(kind=kind) for kind, names in KINDS.items())
intervals(
    above_chance(table.reset_index().assign(data="fair pairs"), "system", "data", "kind"), "f1", "system", "data",
    "On fair pairs, the paper's full model is only a little above chance",
    f"Against the authors' choices in {fair.loc['full', 'pairs']:,} pairs, with 95% intervals from resampling texts.",
    "F1, less the 0.5 of chance",
)  # fmt: skip

# %% [markdown]
# The controls are at chance, and so is the grid. The full model has {glue:text}`full:.2f`, and we cannot show that it
# beats the sentence's length alone, or the distance to the last mention alone. The paper reports 0.90, but it kept only
# the clear cases. An author had to choose even where both versions were fine, and in only {glue:text}`grammatical:.0%`
# of our pairs are both grammatical (model-labelled). [The rating study](../book/study.md) lets you ask readers.
#
# Do writers leave out what the reader can predict, as speakers drop an optional *that* (Levy and Jaeger 2007)? A
# word's **surprisal** is −log₂ of its probability in its context, so a word with a probability of 1 in 8 has 3 bits. By
# a small language model, the argument's surprisal alone scores {glue:text}`surprisal:.2f`. But its direction is the
# opposite one: arguments that were said have {glue:text}`bits:.1f` bits *less* than those left out. That is no
# refutation. The model may only be telling a writer's own words from loose links that nobody would think of saying.
#
# ## Which verbs can drop their object?
#
# Some omissions depend on the verb, and not on the text. We can say *she ate*, but not *she made*. Resnik (1996) had an
# explanation that joins the two halves of this book: *eat* tells you what kind of thing its object is, so the object
# can go without saying. A verb's **selectional strength** is how far its objects' classes are from those of any verb.
# For each class, take the verb's share times log₂ of how many times the usual share that is, and add up.

# %%
usual = np.array([0.1, 0.4, 0.5])  # food, artifact, other
for verb, shares in {"eat": [0.9, 0.05, 0.05], "make": [0.15, 0.45, 0.4]}.items():
    strength = (shares * np.log2(shares / usual)).sum()
    assert np.isclose(strength, entropy(shares, usual, base=2))
    print(f"{verb}: {strength:.2f} bits")

# %% tags=["glue"]
from helpers.lessons import glue
from helpers.results import recorded
from helpers.stats import correlation

resnik = recorded("object_drop_ratings", "predictors").set_index("predictor")
resnik = resnik.loc["Resnik's strength"]
rated = recorded("object_drop_ratings", "ratings").groupby(["verb", "telic"])
rated = rated["rating"].mean().reset_index()
atelic = correlation(~rated["telic"], rated["rating"], rated["verb"])
assert resnik["ci_low"] < 0 < resnik["ci_high"] and atelic.ci_low > 0
glue(**resnik[["rho", "ci_low", "ci_high"]], verbs=len(rated), atelic=atelic.rho)

# %% [markdown]
# Those shares are invented. Cappelli (2022) measured real ones for {glue:text}`verbs` verbs, and had people rate each
# without an object. Strength and rating correlate at only {glue:text}`rho:.2f`, with a 95% interval from
# {glue:text}`ci_low:.2f` to {glue:text}`ci_high:.2f`, so there may be no relation. Another account does better. A
# **telic** verb, such as *break*, names an event with a result, which its object bears. An atelic one, such as *sing*,
# names an activity. Being atelic correlates with the ratings at {glue:text}`atelic:.2f`.
#
# ## Take-aways
#
# - An entity grid treats every absence alike, and so nearly always prefers silence.
# - Data that was found by a filter can teach the filter. Draw both classes by one rule, and check that a control which
#   sees only that rule is at chance.
# - On fair pairs, a writer's choice can be predicted only a little better than by chance.
# - Whether a verb can drop its object goes more clearly with the kind of event than with what it tells of its object.
#
# ## Exercises

# %% [markdown] tags=["exercise"]
# **Code: the price of a mention.** Write `gain`, and give it the table `transitions`. Is there any place in a column
# where a mention makes the grid *more* probable?


# %% tags=["answer"]
def gain(table, before, role, after):
    """How many times as probable the grid is with `role` as with "-" between two cells."""
    overt = table.loc[before, role] * table.loc[role, after]
    return overt / (table.loc[before, "-"] * table.loc["-", after])


# %% tags=["check"]
with check() as expect:
    small = pd.DataFrame([[0.9, 0.1], [0.6, 0.4]], ["-", "S"], ["-", "S"])
    expect(gain(small, "-", "S", "-"), 0.074)
    expect(gain(small, "S", "S", "S"), 2.667)

# %% tags=["solution"]
places = [
    (before, role, after) for before in ROLES for role in "XOS" for after in ROLES
]
gains = pd.Series({" ".join(place): gain(transitions, *place) for place in places})
gains.nlargest(3).round(2).to_dict()

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# Only `S S S` is above 1: a subject between two subjects.
#
# </details>

# %% [markdown] tags=["exercise"]
# **Pencil: the ceiling.** Suppose that 70% of pairs are toss-ups, in which authors choose at random, and that a model
# is always right about the rest. What would it score against the authors? What does that say of ours?

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# 0.7 · 0.5 + 0.3 · 1 = 0.65. A higher score needs explaining. Either authors have habits to which readers are indifferent, or the model has found traces of how the pairs were picked, as ours did on the induced pairs. Our score on the fair pairs is below that ceiling.
#
# </details>

# %% [markdown] tags=["exercise"]
# **Project: ask readers.** Run [the rating study](../book/study.md) with two or more classmates. Before you look at the
# answers, write down what share of the pairs you expect them to agree on. Is the model better on those than on the rest?

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# We have no answer, because we have collected no ratings. The paper's raters agreed on a clear preference for 29 pairs
# in 150, so plan for five pairs rated to each one kept. Report the number kept beside any F1.
#
# </details>
