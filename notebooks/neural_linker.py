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
#     needs: [parser, nltk_data, encoder]
#     result: links
# ---

# %% [markdown]
# # A linker that reads
#
# **What does it take to fill gaps well enough to use?** The linkers so far get most of their answers wrong. They had
# features that we thought up, and only one story's true links to learn from. This lesson changes both, one small step at
# a time, and then tests the linker that `rolebook link` runs.
#
# *Assumes [linking](linker.ipynb). About 30 minutes. The first run downloads a pretrained network, which is 500 MB.*

# %% tags=["parameters"]
text = (
    "We ate at a small restaurant near the station. The menu was short, and the "
    "staff were kind. I would gladly return."
)  # a short English text, of 400 words at most
min_confidence = 0.5  # from 0 to 1; less sure links are left out

# %%
import altair as alt
import numpy as np
import pandas as pd

from helpers.charts import heatmap, intervals, marked_links, titled
from helpers.checks import check
from helpers.implicit import NeuralLinker
from helpers.lessons import short_text, show
from helpers.lessons.implicit import link_grid, word_vectors
from helpers.results import recorded
from helpers.text import analyse

story, linker = analyse(short_text("text", text, "link FILE")), NeuralLinker()
links = linker.link(story, min_confidence)
marked_links(story.text, links, "The neural linker")

# %% [markdown]
# The words in brackets are the linker's. Point at them, or tap them, to light the phrase that they came from and to see
# how sure the linker is.
#
# ## The task is to fill in a grid
#
# Take a shorter text: *Put the beans in a pot. Then simmer for an hour, and remove the lid.* Give a row to each word that could
# lack something, and a column to each phrase that could supply it. A linker's whole job is to put a number in every cell.

# %% tags=["hide-input"]
grid = link_grid(
    linker, "Put the beans in a pot. Then simmer for an hour, and remove the lid."
)
assert (
    grid.loc["simmer"].idxmax() == "the beans"
    and grid.loc["the lid"].idxmax() == "a pot"
)
heatmap(
    grid, "Simmer what? The beans. The lid of what? The pot",
    "The linker's probability that the column's phrase fills a gap of the row's word.",
    "probability", digits=2,
)  # fmt: skip

# %% [markdown]
# Read along the row of *simmer*: its largest number is its missing object, and the next is the pot that it simmers in. Less surely, the pot is also what
# *the lid* belongs to, and is removed from. The other words lack nothing, so their rows are zeros. To get those numbers we need three things:
#
# 1. a description of each word,
# 2. a way to score two descriptions as a pair, and
# 3. examples, from which to learn that score.
#
# ## Step 1: describe a word in its sentence
#
# So far a word has had one vector, whatever its sentence. Suppose that its two numbers stand for *money* and *water*, so that
# *bank* is (1, 1), *loan* (2, 0) and *river* (0, 2). Now add to *bank* the vector of a word near it. Beside *loan* it
# becomes (3, 1), and beside *river* (1, 3). The context has picked its sense.
#
# An **encoder** does this on a large scale. It takes more from a telling neighbour than from another, say 0.9 of *river* and 0.1 of *the*,
# and it mixes every word so, a dozen times over. Such a pile of weighted sums is a **neural network**.
#
# Its weights come from a game. Hide a word, as in *We fished from the muddy …*, let the network guess, and shift the weights a little towards the right
# guess. Ours, RoBERTa (Liu and others 2019), was **pretrained** so on billions of words, and we never change it. It gives each word 768 numbers, and here we compare those of *bank* in four sentences.

# %% tags=["hide-input"]
BANKS = [
    "The bank raised its interest rates.",
    "She asked the bank for a loan.",
    "The river burst its bank in the storm.",
    "We fished from the muddy bank.",
]
banks = pd.DataFrame([word_vectors(linker, each).loc["bank"] for each in BANKS], BANKS)
centred = banks - banks.mean()
unit = centred.div(np.linalg.norm(centred, axis=1), axis=0)
cosines = unit @ unit.T
assert (
    cosines.iloc[0, 1] > cosines.iloc[0, 2] and cosines.iloc[2, 3] > cosines.iloc[1, 3]
)
named = cosines.set_axis(["rates", "loan", "river", "fished"], axis=1)
heatmap(
    named.rename_axis(index="sentence", columns="the other sentence"),
    "Each “bank” is nearest to the other one of its sense",
    "Cosines of the four vectors, less their mean, which is what they share. Below 0, two point apart.",
    "cosine", digits=2,
)  # fmt: skip

# %% [markdown]
# Earlier we needed [clustering](clustering.ipynb) to keep a verb's senses apart. The encoder does it by reading. So the
# vector of *simmer* can record that it has no object, and that something was being cooked.
#
# ## Step 2: score a pair
#
# Suppose that a vector had only three numbers, and that we knew what each one meant. Which noun does *lid* belong to?
# Multiply its numbers by those of each noun, one by one.

# %%
lid = pd.Series({"kitchen": 2, "container": 1, "subject": 3})
nouns = pd.DataFrame([[2, 2, 0], [1, 0, 3]], ["pot", "cook"], lid.index)
products = nouns * lid
show(products)

# %% [markdown]
# A product is large where both words have much of the same thing. Add up each row, and *cook* beats *pot* by 11 to 6.
# That is wrong. In *The cook filled the pot. The lid rattled*, both *lid* and *cook* happen to be subjects, which has nothing to do with the
# question. So give each product a **weight** before adding. With weights of 1, 1 and 0, *pot* wins by 6 to 2. That weighted sum is our **score** of a pair.
#
# ### Let examples choose the weights
#
# Nobody knows what an encoder's 768 numbers mean, so we cannot set their weights by hand. But a mistake can set them. Start
# with every weight at zero. Whenever the right noun fails to win, add its products to the weights, and subtract its rival's. In
# the toy that adds (4, 2, 0) − (2, 0, 9), so *kitchen* and *container* go up, and *subject* goes down. This way of training is the **perceptron**.


# %%
def trained(differences):
    """Weights, from a row for each example: the right noun's products less its rival's."""
    weights = np.zeros(differences.shape[1])
    for _ in range(20):
        for difference in differences:
            if difference @ weights <= 0:  # the right noun does not win
                weights += difference
    return weights


weights = trained(np.array([products.loc["pot"] - products.loc["cook"]]))
print("weights:", weights, " scores:", (products @ weights).to_dict())

# %% [markdown]
# One correction was enough. Now we give the same function real vectors. Each example names two things, and then a part of
# one of them: *We talked about the restaurant and the army. I liked the menu.* Which of the two has the menu? We train on
# fourteen wholes, such as *house* and *ship*, and test on six others. Each gives four examples: two parts, against two rivals.
#
# As a **control**, we also train on the two candidates' own vectors, without the part's. That scorer sees *restaurant*
# and *army* but never *menu*, so it can only guess. The table gives the share of right answers.

# %% tags=["hide-input"]
PARTS = {
    "house": "roof kitchen", "car": "engine driver", "book": "author preface",
    "ship": "captain deck", "tree": "leaves trunk", "film": "director ending",
    "school": "pupils teachers", "church": "priest altar", "shirt": "sleeves collar",
    "bird": "wings beak", "song": "lyrics chorus", "hotel": "lobby guests",
    "plane": "pilot cockpit", "poem": "rhymes poet", "horse": "mane hooves",
    "hospital": "nurses wards", "bicycle": "pedals saddle", "army": "soldiers generals",
    "river": "current mouth", "restaurant": "menu waiters",
}  # fmt: skip
UNSEEN = list(PARTS)[-6:]


def examples(wholes):
    """The vectors of a part, of its true whole and of another noun, many times over."""
    # Read together, the two sentences would let the encoder do the weights' work.
    generator, found = np.random.default_rng(0), []
    for whole in wholes:
        parts = PARTS[whole].split()
        question = f"I liked the {parts[0]} and the {parts[1]}."
        asked = word_vectors(linker, question)
        others = [each for each in wholes if each != whole]
        for other in generator.choice(others, 2, replace=False):
            first, second = generator.permutation([whole, other])
            told = f"We talked about the {first} and the {second}."
            nouns = word_vectors(linker, told).loc[[whole, other]]
            found += [np.vstack([asked.loc[part], nouns]) for part in parts]
    return np.array(found)


train = examples([whole for whole in PARTS if whole not in UNSEEN])
test = examples(UNSEEN)
mean, spread = train.mean(axis=(0, 1)), train.std(axis=(0, 1))


def differences(vectors):
    standard = (vectors - mean) / spread  # so that no number counts more by being large
    part, whole, other = standard[:, 0], standard[:, 1], standard[:, 2]
    return part * whole - part * other


def candidates_alone(vectors):
    return (vectors[:, 1] - vectors[:, 2]) / spread


def accuracy(features):
    weights = trained(features(train))
    return [np.mean(features(each) @ weights > 0) for each in (train, test)]


toy = pd.DataFrame(
    [accuracy(differences), accuracy(candidates_alone)],
    pd.Index(["the pair", "the control"], name="scorer"),
    ["training texts", "unseen nouns"],
)
assert toy.iloc[0, 1] > toy.iloc[1, 1] + 0.2
show(toy)

# %% [markdown]
# Only the unseen nouns count, since 768 weights can memorise much of so few texts. There guessing would get half, and
# in these two dozen examples the pair scorer is well ahead of the control. Nobody told it that a restaurant has a menu: that was in the encoder,
# and training only found where to look.
#
# The part that we train on top of an encoder is called a **head**, which has nothing to do with the head of a phrase. The shipped one is this toy, grown up.
#
# | | the toy | the shipped linker |
# | --- | --- | --- |
# | it reads | a sentence at a time | about 300 words at a time |
# | it scores a pair by | 768 weights | a small network, which also sees the grammar, the distance, and the rival phrases |
# | it says | which of two | whether there is a gap, which phrase fills it, and how to say it: as a subject, an object or with a preposition |
#
# Then it puts the phrase back, and asks [the labeller](semantic_roles.ipynb) which role it has there. These are the links of
# the text at the top of the page.

# %%
show(links[["phrase", "role", "meaning", "confidence"]])

# %% [markdown]
# ## Step 3: find the examples
#
# Roth and Frank's trouble was a want of examples. Gerber and Chai (2012) marked the gaps of just ten nouns, and Ebner and
# others (2020) those of a fixed list of events. For **TNE** (Elazar and others 2022), people read
# some five thousand news items and joined their nouns by prepositions: *the visit* **to** *France*.
#
# Our linker learns from TNE first. But TNE has no stories or recipes, and a verb can only borrow the links of a noun such as *visit*.
# So we had a large language model list the gaps in [4,000 passages of five genres](../book/gaps.md), and trained
# a second head on those. They are **model-labelled**. A **learning curve** shows what they bought: train on more and more of them, and score each time.

# %% tags=["hide-input"]
learning = recorded("neural_linking", "learning")
scale = alt.Scale(domain=["verbs", "nouns"])
kinds = alt.Color("predicates", title="gaps of", scale=scale).legend(symbolOpacity=1)
base = alt.Chart(learning, width=440, height=240).encode(
    alt.X("passages:O", title="labelled passages, about four times as many at each step")
    .axis(labelAngle=0, format=","),
    kinds,
)  # fmt: skip
band = base.mark_area(opacity=0.12).encode(y="f1_low", y2="f1_high")
line = base.mark_line().encode(alt.Y("f1", title="F1"))
points = line.mark_point(filled=True, opacity=1, size=60).encode(
    alt.Shape("predicates", title="gaps of", scale=scale),
    tooltip=["predicates", "passages", alt.Tooltip("f1", format=".2f")],
)
titled(
    band + line + points,
    "The first few hundred labelled passages help most",
    "On 250 other model-labelled passages, with 95% intervals. At 0, the linker knows only TNE.",
)

# %% tags=["glue"]
from helpers.lessons import glue
from helpers.results import recorded

learnt = recorded("neural_linking", "learning").pivot_table(
    "f1", "passages", "predicates"
)
assert (learnt.diff().dropna() > 0).all(axis=None)
assert learnt.loc[0, "verbs"] < learnt.loc[0, "nouns"]
glue(
    before=learnt.loc[0, "verbs"],
    few=learnt.loc[60, "verbs"],
    after=learnt.loc[4000, "verbs"],
)

# %% [markdown]
# With TNE alone, F1 for verbs is {glue:text}`before:.2f`, on a scale from 0 to 1. Sixty passages raise it to {glue:text}`few:.2f`, and all of them
# to {glue:text}`after:.2f`.
#
# ## Did it learn anything real?
#
# A linker that agrees with a model's labels may only have learnt that model's habits. So the tests that count are those
# that *people* labelled. The baseline is the best of thirty simple rules, such as *give a verb with no object the last
# object before it*, and *linear* is the linker of the last lesson.

# %% tags=["hide-input"]
SETS = {
    "recipes": "verbs in recipes", "semeval": "Conan Doyle (SemEval)",
    "x-amr": "verbs in news (X-AMR)", "tne": "nouns in news (TNE)",
}  # fmt: skip
results = recorded("neural_linking", "neural_linking")
dots = results.query("data in @SETS and system in ['neural', 'linear', 'baseline']")
dots = dots.replace(SETS).rename(columns={"f1_low": "ci_low", "f1_high": "ci_high"})
intervals(
    dots[["data", "system", "f1", "ci_low", "ci_high"]], "f1", "system", "data",
    "It leads on three of people's four tests, and fails on Conan Doyle",
    "F1 against people's labels, with its 95% interval. Each threshold was chosen on other texts.",
    "F1, from 0 to 1",
)  # fmt: skip

# %% tags=["glue"]
from helpers.lessons import glue
from helpers.results import recorded

f1 = recorded("neural_linking", "neural_linking").pivot_table("f1", "data", "system")
f1 = f1.loc[["recipes", "semeval", "x-amr", "tne"], ["neural", "linear", "baseline"]]
assert f1.idxmax(axis=1).eq("neural").tolist() == [True, False, True, True]
assert f1.loc["semeval"].idxmin() == "neural"
glue(recipes=f1.loc["recipes", "neural"], rule=f1.loc["recipes", "baseline"])

# %% [markdown]
# For recipes the answer is yes: the linker's F1 is {glue:text}`recipes:.2f`, where the best rule has {glue:text}`rule:.2f`. Some
# other recipes of that collection are among our passages, but none of the people's labels was used in training.
#
# The two tests on news say less about our labels. TNE is of nouns, and in X-AMR people wrote down who did what and where for verbs. Both count even an event's general setting as a
# gap. Our passages do not, so for those tests we use the head that learnt from TNE.
#
# On Conan Doyle, the test of [the 2013 paper](linker.ipynb), it finds few of the gaps, and is no better than a rule. We have not
# shown why. One suspect is that SemEval asks for more than our passages do, such as to whom a thing is *dangerous*.
#
# ## How many links to believe
#
# Every link has a confidence, and we keep those above a **threshold**. Suppose that a text has four gaps, and that the linker
# offers a right link at 0.9, a wrong one at 0.6 and a right one at 0.4. A threshold of 0.8 keeps one link: precision is 1, and
# recall 1/4. At 0.3 we keep all three: precision falls to 2/3, and recall rises to 2/4. Each point below is one such choice.

# %% tags=["hide-input"]
curve = recorded("neural_linking", "curve")
figures = [alt.Tooltip(name, format=".2f") for name in curve.columns[1:]]
line = alt.Chart(curve, width=440, height=260).mark_line().encode(
    alt.X("recall", title="recall: the share of the gaps that are found"),
    alt.Y("precision", title="precision: the share of links that are right"),
    kinds, order="threshold",
)  # fmt: skip
points = line.mark_point(filled=True, opacity=1, size=45).encode(
    alt.Shape("predicates", title="gaps of", scale=scale),
    tooltip=["predicates", *figures],
)
titled(
    line + points,
    "The more gaps it finds, the more of its links are wrong",
    "On 500 model-labelled test passages. A point for each threshold, in steps of 0.05.",
)

# %% tags=["glue"]
from helpers.lessons import glue
from helpers.results import recorded

ours = recorded("neural_linking", "neural_linking").query("system == 'neural'")
best, default = (ours.set_index("data").loc[name] for name in ("gaps", "gaps, default"))
bands = recorded("neural_linking", "calibration")
verdicts = recorded("neural_linking", "errors").set_index("verdict")["count"]
verdicts /= verdicts.sum()
assert default["precision"] > best["precision"] and default["f1"] < best["f1"]
assert default["recall"] < 0.5
assert verdicts["no gap"] > verdicts["another filler"]
glue(
    best_at=best["threshold"], best_f1=best["f1"], wrong=1 - best["precision"],
    **default[["threshold", "precision", "recall"]],
    readers=recorded("neural_linking", "neural_linking").set_index("system")["f1"]["second reader"],
    off=(bands["precision"] - bands["confidence"]).abs().max(),
    **verdicts.rename(lambda name: name.split()[0]),
)  # fmt: skip

# %% [markdown]
# On the passages that are our tuning set, F1 is best at a threshold of {glue:text}`best_at:.2f`.
# With that threshold, F1 on the test passages is {glue:text}`best_f1:.2f`. But
# {glue:text}`wrong:.0%` of the links are wrong, and a user cannot tell which. So the default is {glue:text}`threshold`,
# where {glue:text}`precision:.0%` are right, and they fill {glue:text}`recall:.0%` of the gaps.
#
# A threshold is of use only if the confidence means what it says. It is **calibrated** if, of the links at 0.8, about
# 80% are right. Then two such links hold 0.2 + 0.2 errors on average, and both are right 0.8 · 0.8 of the time.
# A head's raw scores need not be calibrated, so a logistic regression corrects them. Among test links of about one
# confidence, the share that is right is within {glue:text}`off:.2f` of the confidence.
#
# ## Where it goes wrong
#
# The language model labelled each test passage twice. Of the links at the default, {glue:text}`no:.0%` fill a gap that neither labelling
# has, and {glue:text}`another:.0%` give a true gap the wrong filler. (A link that only one labelling has counts as half right.) But the larger fault is that most gaps get no link. The two labellings agree
# at an F1 of {glue:text}`readers:.2f`, so there is far to go, though two people might agree less than one model does with itself.
# [The experiment](experiments/neural_linking.ipynb) has the figures for each genre.
#
# ## Take-aways
#
# - A linker fills in a grid of predicates and phrases. An encoder describes each, and a small head scores each pair.
# - The head learns only what its examples show. Nouns in news did not teach it what *simmer* leaves out, and labelled passages did.
# - Labels by a model are cheap, so test what they taught against labels by people.
# - The threshold with the best F1 is not the one to give a user. Calibrate the confidence, and choose the precision that the use needs.
#
# ## Exercises

# %% [markdown] tags=["exercise"]
# **Pencil: how many are wrong?** A calibrated linker gives five links, with confidences of 0.9, 0.9, 0.8, 0.7 and 0.7. How many
# do you expect to be wrong? If they are independent, how likely is it that all five are right?

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# One: 0.1 + 0.1 + 0.2 + 0.3 + 0.3. All five are right with a probability of 0.9 × 0.9 × 0.8 × 0.7 × 0.7, which is 0.32. So a text with
# a handful of good links usually has a wrong one among them.
#
# </details>

# %% [markdown] tags=["exercise"]
# **Code: choose a threshold.** You need a certain precision, and as much recall as that allows. Write `threshold_for`, and try it on the
# recorded curve of verbs. What recall is left at a precision of 0.8?


# %% tags=["answer"]
def threshold_for(curve, precision):
    """The `threshold` with the most `recall`, among the rows that have this `precision` or more."""
    enough = curve[curve["precision"] >= precision]
    return enough.loc[enough["recall"].idxmax(), "threshold"]


# %% tags=["check"]
with check() as expect:
    small = pd.DataFrame(
        {
            "threshold": [0.2, 0.5, 0.8],
            "precision": [0.4, 0.7, 0.9],
            "recall": [0.7, 0.4, 0.1],
        }
    )
    expect([threshold_for(small, least) for least in (0.3, 0.7, 0.75)], [0.2, 0.5, 0.8])

# %% tags=["hidden-check"]
with check() as expect:
    uneven = pd.DataFrame(
        [(0.9, 0.95, 0.05), (0.6, 0.78, 0.3), (0.4, 0.82, 0.45), (0.1, 0.3, 0.8)],
        index=[8, 6, 4, 2],
        columns=["threshold", "precision", "recall"],
    )
    expect(
        [threshold_for(uneven, least) for least in (0.2, 0.8, 0.95)], [0.1, 0.4, 0.9]
    )

# %% tags=["solution"]
verbs = curve.query("predicates == 'verbs'")
show(verbs[verbs["threshold"] == threshold_for(verbs, 0.8)])

# %% [markdown] tags=["exercise"]
# **Think: a leak in the toy.** Suppose that every toy text named the true whole first. What would the control score, and what would the
# pair scorer's accuracy then show?

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# A word's vector tells where in its sentence it stands, so the control would be right nearly every time. The pair scorer could do as well
# without knowing anything of parts and wholes, and its accuracy would show nothing. That is what a control is for.
#
# </details>
