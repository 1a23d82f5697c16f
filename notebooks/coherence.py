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
# First you judge two texts. Then we build two models by hand, see how data can flatter one, and give it a fair test.
#
# *Assumes [induction](induction.ipynb). About 30 minutes.*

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

from helpers.charts import bars, heatmap, intervals, marked_pair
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

# %% [markdown]
# ## Judge for yourself
#
# A **minimal pair** is two texts that differ in one argument and nothing else. We wrote these two. For each, note down which
# version sounds more natural, or that you cannot choose. We come back to them once we have a model to ask.

# %% tags=["remove-input"]
from IPython.display import display

TRIALS = [
    "Fuel prices rose again last week, and hauliers threatened to strike. "
    "The agreement [with Norway] will bring them down by spring.",
    "Rebels reached Kabul on Friday and surrounded the airport. "
    "The attack [on Kabul] killed twelve people. Most of them were soldiers.",
]
trials = list(versions_of(map(bracketed, TRIALS)))
for number, trial in enumerate(trials, start=1):
    display(marked_pair(trial.pair, f"Pair {number}"))

# %% [markdown]
# ## An entity grid by hand
#
# We work with a third pair, which you can change.

# %%
marked_pair(pair)

# %% [markdown]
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
# Read down a column. Each step from one cell to the next is a **transition**: a column `S O - -` has `S` to `O`, `O` to `-`,
# and `-` to `-`. A coherent text keeps to a few entities and hands them on, so some transitions should be commoner than others.
# We counted them in some hundreds of news articles. If 9 of 100 subjects were the subject again in the next sentence, `S` to `S` would get 0.09.

# %%
transitions = recorded("omission", "transitions").set_index("after")
heatmap(
    transitions.rename_axis(index="this sentence", columns="the next sentence"),
    "Whatever an entity has just been, it is most often absent next",
    "Each row adds up to 1.",
    "probability",
    digits=3,
)

# %% [markdown]
# Compare the rows `S` and `-` in the column `S`: a subject is far likelier than an absent entity to be the next subject.
#
# To score a column of the grid, walk down it and look up each step. Every entity starts out absent. Here is the first column of ours.

# %%
column = ["-", *(ROLES[cell] for cell in explicit.iloc[:, :1].to_numpy().flat)]
steps = pd.DataFrame({"from": column[:-1], "to": column[1:]})
steps["probability"] = [transitions.loc[a, b] for a, b in steps.to_numpy()]
steps["product so far"] = steps["probability"].cumprod()
steps["its logarithm"] = np.log(steps["product so far"])
show(steps, 5)

# %% [markdown]
# The probability of the whole column is the product of its steps, as two heads in a row have ½ · ½. That soon gets too small to read, so we
# take its logarithm: each step then just *adds* a negative number. A text's score is that sum over all of its columns.


# %%
def log_probability(grid):
    cells = np.pad(grid.to_numpy(int), ((1, 0), (0, 0)))  # all is absent at the start
    return np.log(transitions.to_numpy()[cells[:-1], cells[1:]]).sum()


print(f"explicit: {log_probability(explicit):.1f}")
print(f"implicit: {log_probability(implicit):.1f}")

# %% tags=["glue"]
from helpers.lessons import glue
from helpers.results import recorded

after = recorded("omission", "transitions").set_index("after")
silent = recorded("omission", "omission").set_index("system")["says_implicit"]
assert (after.idxmax(axis=1) == "-").all() and after["S"]["S"] > 5 * after["S"]["-"]
assert silent.filter(regex="grid|discourse").min() > 0.9
glue(absent=after["-"]["S"], silent=silent["entity-grid"])

# %% [markdown]
# The higher score, the one nearer zero, wins. With the defaults that is the implicit version.
#
# ## Why it prefers silence
#
# Look again at the column `-` of the transitions. Even a subject is absent from the next sentence
# {glue:text}`absent:.0%` of the time. So nearly
# every mention makes a grid less probable, and the best text of all would mention nothing. The grid was made to tell an article
# from a copy with its sentences shuffled, which has just as many mentions. But our pairs differ in that number, and in the test below the grid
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
# A feature is a number that describes the place, such as the length of its sentence. How do several numbers make one decision? Give each a
# **weight**, which says how strongly it speaks for leaving the argument out, and let them vote. Here is a toy, with weights that we made up.

# %%
toy = pd.DataFrame(
    {"value": [1, 30, 8], "usual": [0.4, 20, 5], "weight": [2, 0.1, -0.3]},
    ["mentioned in the last sentence", "words in the sentence", "entities in the text"],
)
toy["adds"] = (toy["value"] - toy["usual"]) * toy["weight"]
show(toy, 1)

# %% [markdown]
# The sentence is 10 words longer than usual, which adds 10 · 0.1 = 1. There are 3 more entities than usual, which takes 0.9 away. The votes
# come to 1.2 + 1 − 0.9 = 1.3, and a sum above zero means *leave it out*.
#
# The paper's *full* model does just that, with all three groups. It is a linear support vector machine (SVM), which is a way of finding the weights
# from examples. It also divides each feature by how much it usually varies, so that words and sentences can be compared.
# [The experiment](experiments/omission.ipynb) recorded its weights, and here are the biggest votes on our pair. In their names, “one on” means “in the next sentence”.

# %%
weights = recorded("omission", "weights").set_index("feature")


def contributions(versions):
    values = pd.Series({**decision_features(versions), "constant": 0})
    standardised = (values - weights["mean"]) / weights["scale"]
    return pd.DataFrame({"value": values, "adds": standardised * weights["weight"]})


parts = contributions(versions)
bars(
    parts["adds"].sort_values(key=abs).tail(6).rename_axis("feature"),
    "The features that count most for this pair",
    "A bar to the right votes for leaving the argument out, and one to the left for saying it.",
    "adds to the sum",
)


# %% tags=["remove-input"]
total = parts["adds"].sum()
choice = "leave the argument out" if total > 0 else "make the argument overt"
say(f"All the features add up to {total:+.2f}, so the model would **{choice}**.")

# %% [markdown]
# Now take out your notes on the first two pairs. Open this only if you have judged them.
#
# <details><summary>The model's answers, and ours</summary>
#
# The model would say both *with Norway* and *on Kabul*. We agree about the first, which the reader needs. We would drop the second, which the reader
# knows already. The model counts mentions, and ignores meaning.
#
# </details>

# %% tags=["remove-input"]
assert all(contributions(trial)["adds"].sum() < 0 for trial in trials)

# %% [markdown]
# ## A good score, and where it came from
#
# To test a model we need many pairs, each with a right answer. Let that be the version that the author wrote. If half of the authors said
# the argument, tossing a coin gets half of them right.
#
# The obvious source is [the induced data](induction.ipynb). An instance gives two pairs: we fill the gap in one
# article, and drop the counterpart from the other. On those the full model is right {glue:text}`induced:.0%` of the time. Has it learnt about coherence?
#
# Picture a world in which writers choose at random, so that there is nothing to learn. Half of the entities were mentioned before, whichever the writer chose. But we
# collect our data as induction does: we keep a gap only if its entity was mentioned before, and keep any overt argument.

# %%
collected = pd.DataFrame(
    {"yes": [100, 50], "no": [0, 50]},
    ["left out", "said"],
)
heatmap(
    collected.rename_axis(index="the argument was", columns="mentioned before"),
    "A filter on one class leaves an empty corner",
    "A hundred invented pairs of each class, from writers who choose at random.",
    "pairs",
    digits=0,
)

# %% tags=["glue"]
from helpers.lessons import glue
from helpers.results import recorded

by_part = recorded("omission", "parts").set_index(["set", "system"])["f1"]
tested = recorded("omission", "omission").set_index("system")
leads = recorded("omission", "tests").query("against == 'author'").set_index("claim")
found = recorded("omission", "checks").set_index("subset")["share"]
assert tested["ci_low"].filter(regex="selection|traces|grid|checks").max() < 0.5
assert leads["ci_low"]["The full model beats distance alone"] < 0
assert 0.5 < tested["ci_low"]["full"] < tested["f1"]["full"] < 0.6
assert by_part["induced", "full"] - by_part["induced", "induction's checks"] < 0.05
glue(
    induced=by_part["induced", "full"], checks=by_part["induced", "induction's checks"],
    full=tested["f1"]["full"], readers=found["all the pairs"],
    alone=found["the same, without it"],
)  # fmt: skip

# %% [markdown]
# Answer *left out* in the first column and *said* in the second, and you get 150 of the 200 right. That is 75%, from writers who tossed coins. This is
# **selection bias**. Testing on new pairs cannot reveal it, because they were picked in the same way.
#
# It happens in the real data too. A model that sees only the number of arguments, and whether the entity is mentioned earlier and in this sentence, is right {glue:text}`checks:.0%` of the time on the induced
# pairs, which is nearly all that the full model achieves.
#
# ## A fair test
#
# A fair test draws both classes by one rule. We start from texts in which *the visit* is linked to *France*, by [TNE's](neural_linker.ipynb) annotators or by a model. Said
# or unsaid, the entity must have been mentioned in an earlier sentence. Then each overt argument gets a partner with the same word and preposition:
#
# | one author wrote | another wrote |
# | --- | --- |
# | The **visit to France** was short. | The **visit** ended badly. |
#
# Now the word *visit* gives nothing away. Two **controls** check that nothing else does. *Selection-only* sees just what the rule looked at, and *traces-only* just the
# marks that our editing might leave, such as spacing. If either beat a coin, the pairs would not be fair.
#
# In the chart, zero is the coin. The line through a dot shows how far the score might move with other texts, so one that crosses zero may be luck.

# %% tags=["hide-input"]
KINDS = {
    "learns from the pairs": ["full", "distance-only"],
    "control": ["selection-only", "traces-only"],
    "earlier model": ["entity-grid"],
}
fair = recorded("omission", "omission").set_index("system")
lead = fair[["f1", "ci_low", "ci_high"]] - 0.5
table = pd.concat(lead.loc[names].assign(kind=kind) for kind, names in KINDS.items())
intervals(
    table.reset_index().assign(data="fair pairs"), "f1", "system", "data",
    "On fair pairs, the paper's full model is only a little above chance",
    f"Against the authors' choices in {fair.loc['full', 'pairs']:,} pairs, with 95% intervals.",
    "share of right answers, less the 0.5 of chance",
)  # fmt: skip

# %% [markdown]
# The controls are at chance, and so is the grid. The full model is right {glue:text}`full:.0%` of the time. So, nearly enough, is *distance-only*, which knows just how
# far back the entity was mentioned.
#
# Perhaps most pairs are toss-ups? The paper's two raters had no clear preference for 72% of their 150 pairs, and differed on another 9%. Its model got 90% of
# the other 29 right. **No person has rated our pairs,** but we had a large language model read them. It scores {glue:text}`readers:.0%` (model-labelled), and
# still {glue:text}`alone:.0%` on a sample where it sees only the one sentence. So there is much to find, and most of it is in the words around the argument. That reader may
# also have met these texts before; [the rating study](../book/study.md) lets you ask people.
#
# ## Which verbs can drop their object?
#
# Some omissions depend on the verb, and not on the text. We can say *she ate*, but not *she made*. Resnik (1996) had an
# explanation that joins the two halves of this book: *eat* tells you what kind of thing its object is, so the object
# can go without saying. Here are invented shares of three classes of object.

# %%
shares = pd.DataFrame(
    [[0.1, 0.4, 0.5], [0.8, 0.1, 0.1], [0.15, 0.45, 0.4]],
    pd.Index(["any verb", "eat", "make"], name="verb"),
    pd.Index(["food", "artifact", "other"], name="object"),
)
heatmap(
    shares,
    "Eat stands out from verbs in general, and make does not",
    "Each row adds up to 1.",
    "share of its objects",
    digits=2,
)

# %% [markdown]
# A verb's **selectional strength** is how far its row is from that of any verb. Food is 8 times as common after *eat* as usual, which is three doublings:
# log₂ 8 = 3 **bits**. That holds for 0.8 of its objects, so food adds 0.8 · 3 = 2.4. Artifacts are a quarter as common as usual, and add 0.1 · −2 = −0.2. Do that for each class, and add up.

# %%
usual = shares.loc["any verb"]
for verb in ("eat", "make"):
    strength = (shares.loc[verb] * np.log2(shares.loc[verb] / usual)).sum()
    assert np.isclose(strength, entropy(shares.loc[verb], usual, base=2))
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
# Cappelli (2022) measured real strengths for {glue:text}`verbs` verbs, and had people rate each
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
# - On fair pairs, counting an entity's mentions predicts a writer's choice only a little better than chance.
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

# %% tags=["hidden-check"]
with check() as expect:
    cells = [[0.7, 0.2, 0.1], [0.5, 0.3, 0.2], [0.4, 0.1, 0.5]]
    three = pd.DataFrame(cells, ["-", "O", "S"], ["-", "O", "S"])
    expect(gain(three, "S", "O", "-"), 0.179)
    expect(gain(three, "O", "S", "O"), 0.2)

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
# 0.7 · 0.5 + 0.3 · 1 = 0.65. A higher score needs explaining. Either authors have habits to which readers are indifferent, or the model has found traces of how the pairs were picked, as ours did on the induced pairs. The paper's model is below that ceiling on the fair pairs. The language model is above it, so our pairs have fewer toss-ups, or it sees what raters do not.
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
