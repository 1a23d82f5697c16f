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
# features that we thought up, and only one story's true links to learn from. This lesson changes both: the features come from a
# pretrained encoder, and the examples from people who labelled thousands of texts. We train a tiny linker of the new
# kind, and then test the real one, which `rolebook link` runs.
#
# *Assumes [linking](linker.ipynb). About 30 minutes. The first run downloads the encoder, which is 500 MB.*

# %% tags=["parameters"]
text = (
    "A fire broke out at a paper mill near Bergen on Friday. The cause is not "
    "known, but the damage is severe. An investigation has begun. The owners hope "
    "that production can resume in May."
)  # a short English text, of 400 words at most
min_confidence = 0.6  # from 0 to 1; less sure links are left out

# %%
import altair as alt
import numpy as np
import pandas as pd

from helpers.charts import heatmap, intervals, marked_links, titled
from helpers.checks import check
from helpers.implicit import NeuralLinker
from helpers.lessons import short_text, show
from helpers.lessons.implicit import word_vectors
from helpers.results import recorded
from helpers.text import analyse

story, linker = analyse(short_text("text", text, "link FILE")), NeuralLinker()
links = linker.link(story, min_confidence)
marked_links(story.text, links, "The neural linker")

# %% [markdown]
# The words in brackets are the linker's. Point at them, or tap them, to light the phrase that they came from and to see
# the linker's confidence. With the defaults, some are wrong: the damage is not *from* the mill, and nobody owns Bergen.

# %% [markdown]
# ## After 2013
#
# Roth and Frank's trouble was a want of examples, and much of the later work is a search for a cheaper way to get them.
#
# - **Take a few words, and be thorough.** Gerber and Chai (2012) marked the implicit arguments of just ten nouns. A
#   model trained on them reached an F1 of 0.50, but it knew only the ten.
# - **Take a fixed list of events.** RAMS (Ebner and others 2020) has 9,124 events in news, of 139 types.
# - **Ask questions.** Anyone can answer *who visited?*, and few can label an `ARG0`. He, Lewis and Zettlemoyer (2015)
#   collected semantic roles as questions and answers, and QANom (Klein and others 2020) did so for nouns. The model of
#   Du and Cardie (2020) works that way too.
# - **Use prepositions.** For TNE, *text-based noun phrase enrichment* (Elazar and others 2022), people read short news
#   texts, and for each two noun phrases said whether a preposition joins them: *the visit* **to** *France*. That needs
#   no list of roles, so it could be done for some five thousand texts.
#
# Our linker learns mostly from TNE. The other change is in what a model starts from.
#
# ## A word's vector depends on its sentence
#
# In Part I a word had one vector, counted from a corpus. An **encoder** gives a word a new vector each time that it meets
# it, computed from all the words around. Ours is RoBERTa (Liu and others 2019), a neural network that was **pretrained** to guess
# hidden words in a very large corpus. We use its first nine layers and never change them.

# %%
BANKS = [
    "The bank raised its interest rates.",
    "She asked the bank for a loan.",
    "The river burst its bank in the storm.",
    "We fished from the muddy bank.",
]
banks = pd.DataFrame([word_vectors(linker, each).loc["bank"] for each in BANKS], BANKS)
banks.shape

# %% [markdown]
# That is four vectors of 768 numbers, all for one word. They have much in common, so we subtract their mean, and take the
# cosines of what is left.

# %%
centred = banks - banks.mean()
unit = centred.div(np.linalg.norm(centred, axis=1), axis=0)
cosines = unit @ unit.T
assert (
    cosines.iloc[0, 1] > cosines.iloc[0, 2] and cosines.iloc[2, 3] > cosines.iloc[1, 3]
)

# %% tags=["hide-input"]
named = cosines.set_axis(["rates", "loan", "river", "fished"], axis=1)
heatmap(
    named.rename_axis(index="sentence", columns="the other sentence"),
    "Each “bank” is nearest to the other one of its sense",
    "The cosine of two vectors of “bank”, after the mean of the four is taken from each.",
    "cosine", digits=2,
)  # fmt: skip

# %% [markdown]
# Part I needed [clustering](clustering.ipynb) to keep a verb's senses apart. The encoder does it by reading. For linking, it means that the
# vector of *the visit* can carry something of the sentences before it.
#
# ## A tiny pair scorer
#
# A linker must score a *pair*: a predicate, and a phrase that might complete it. Here is a toy task of that shape. A text
# names two things, and then two parts of one of them. Whose is each part? We encode the two sentences apart. If the encoder read them together, it would
# notice the connection itself, and leave our scorer nothing to do.

# %%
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
    print(told, question)
    return np.array(found)


train = examples([whole for whole in PARTS if whole not in UNSEEN])
test = examples(UNSEEN)

# %% [markdown]
# The test has only nouns that training never saw, and the true whole comes first about as often as second. As the features of a
# pair we take the products of the part's vector $p$ and the candidate's $c$, number by number. The score is their weighted sum,
#
# $$s(p, c) = \sum_i w_i \, p_i \, c_i$$
#
# which for equal weights would be the dot product. Each of the 768 numbers is first standardised, so that none counts more by being large.
# The true whole's **lead** is its score less the other noun's, and the **sigmoid** $1 / (1 + e^{-x})$ turns a lead into the
# probability of picking the true whole. We train by *gradient descent*: each step nudges the weights towards a larger lead, most for the texts where that probability is low.

# %%
mean, spread = train.mean(axis=(0, 1)), train.std(axis=(0, 1))


def leads(vectors):
    """For each text, the true pair's features less the false pair's."""
    standard = (vectors - mean) / spread  # texts × 3 words × 768
    part, whole, other = standard[:, 0], standard[:, 1], standard[:, 2]
    return part * whole - part * other


def trained(features, steps=200, rate=0.01):
    weights = np.zeros(features.shape[1])
    for _ in range(steps):
        probability = 1 / (1 + np.exp(-features @ weights))
        weights += rate * (1 - probability) @ features / len(features)
    return weights


def accuracy(features):
    weights = trained(features(train))
    return [np.mean(features(each) @ weights > 0) for each in (train, test)]


# %% [markdown]
# As a control we train the same scorer on the candidates' own vectors, without the part's. It cannot know what is being asked for.
# The table gives the share of right answers.


# %%
def candidates_alone(vectors):
    return (vectors[:, 1] - vectors[:, 2]) / spread


toy = pd.DataFrame(
    [accuracy(leads), accuracy(candidates_alone)],
    pd.Index(["the pair", "the candidate alone"], name="features"),
    ["training texts", "unseen nouns"],
)
assert toy.iloc[0, 1] > toy.iloc[1, 1] + 0.2
show(toy)

# %% [markdown]
# Only the unseen nouns count, since 768 weights can memorise much of so few texts. There guessing would get half, and
# the pair scorer is far ahead of the control. Nobody told it that a restaurant has a menu: that was in the encoder,
# and training only found where to look.

# %% [markdown]
# ## The real one
#
# The shipped linker scales this idea up. What we train on top of the encoder is called its **head**.
#
# | step | the toy | the shipped linker |
# | --- | --- | --- |
# | reading | a sentence at a time | overlapping windows of about 300 words |
# | a phrase | its noun's vector | the vectors of its first word and its main word, and the mean of all |
# | a pair | 768 products | a small network, which also sees their distance, grammar and shared words. Before that, each phrase's vector is mixed with those of the others, by *attention* |
# | it says | which of two | whether they are linked, by which preposition, and whether they corefer |
# | it learns from | our list of parts | TNE's nouns; for verbs, also arguments that we deleted from texts, [the induced data](induction.ipynb) and SemEval's story |
#
# TNE has prepositions, and no PropBank roles. So the linker puts the phrase back, as in *the visit to France*, and asks
# [the labeller](semantic_roles.ipynb) which role it has there. If it has none, the role is a plain `ARGM`. We add a few rules. For example, if the sentence may already fill the role, as in *her refusal*, the confidence is capped at 0.5.
# Here are the links of the text at the top of the page.

# %%
show(links[["phrase", "role", "meaning", "confidence"]])

# %% [markdown]
# ## Precision against recall
#
# Every link has a confidence, so *we* choose how many to believe. A high threshold gives few links, mostly right. A low one finds more
# of the gaps, and more that is false. [The experiment](experiments/neural_linking.ipynb) tries each threshold on TNE's test
# texts, which have **gaps of nouns alone**. A gap here is any link that people made to something that the noun's sentence
# does not mention. Many only give a setting, as in *the fire* [in Bergen]. The last lesson's linear linker fills only numbered roles,
# which is one reason for its low recall.

# %% tags=["hide-input"]
curve = recorded("neural_linking", "curve")
figures = [alt.Tooltip(name, format=".2f") for name in curve.columns[1:]]
systems = alt.Scale(domain=["neural", "linear", "nearest"])
line = alt.Chart(curve, width=440, height=280).mark_line().encode(
    alt.X("recall", title="recall: the share of the gaps that are found"),
    alt.Y("precision", title="precision: the share of links that are right"),
    alt.Color("system", title=None, scale=systems), order="threshold",
)  # fmt: skip
points = line.mark_point(filled=True, opacity=1, size=45).encode(
    alt.Shape("system", title=None, scale=systems), tooltip=["system", *figures]
)
titled(
    line + points,
    "On nouns, the neural linker can trade much recall for precision",
    "A point for each threshold, in steps of 0.05. “Nearest” always takes the last subject before the sentence.",
)

# %% tags=["glue"]
from helpers.lessons import glue
from helpers.results import recorded

results = recorded("neural_linking", "neural_linking").set_index(["system", "data"])
best, default = results.loc["neural", "tne"], results.loc["neural", "tne, default"]
bands = recorded("neural_linking", "calibration").query("predicates == 'nouns'")
too_low = bands["precision"] - bands["confidence"]
assert default["precision"] > best["precision"] and default["f1"] < best["f1"]
assert (too_low > 0).all()
glue(
    best_at=best["threshold"], best_f1=best["f1"], wrong=1 - best["precision"],
    **default[["threshold", "precision", "recall"]], too_low=too_low.max(),
    worded=results.loc[("neural", "tne, default, with preposition"), "precision"],
)  # fmt: skip

# %% [markdown]
# On the development texts, which are kept for choosing settings, F1 was best at a threshold of {glue:text}`best_at:.2f`, and there the test gives
# {glue:text}`best_f1:.2f`. But at that threshold {glue:text}`wrong:.0%` of the links are wrong, and a reader cannot
# tell which. So the default is {glue:text}`threshold`. There, for nouns, {glue:text}`precision:.0%` of the links are
# right, and they fill {glue:text}`recall:.0%` of the gaps. If the preposition must be right too, precision is
# {glue:text}`worded:.0%`.
#
# A threshold is of use only if the confidence means what it says. It is **calibrated** if, of the links at 0.8, about
# 80% are right. The head's raw scores need not be, so a small regression corrects them. On TNE the result errs on the
# safe side: links are right more often than their confidence says, by up to {glue:text}`too_low:.2f`. For verbs, which
# TNE lacks, it errs the other way.
#
# ## Where it goes wrong
#
# The texts of the test came from the same site as those of training. Yours will not. So we drew links at the default
# threshold from four other kinds of text, and had a language model judge them without seeing their confidences. These
# figures are **model-labelled**.

# %% tags=["hide-input"]
genres = recorded("neural_linking", "genres").query("links not in ['nouns', 'verbs']")
share = genres.set_index("links")["precision"]
intervals(
    genres.sort_values("precision", ascending=False).assign(texts="links in"),
    "precision", "links", "texts",
    f"In long news articles {share['news']:.0%} of the links are right, and in fiction {share['fiction']:.0%}",
    "Links drawn at random, model-labelled, with 95% intervals.",
    "share judged right",
)  # fmt: skip

# %% tags=["glue"]
from helpers.lessons import glue
from helpers.results import recorded

errors = recorded("neural_linking", "errors").set_index("error")["count"]
errors /= errors.sum()
right = recorded("neural_linking", "genres").set_index("links")["precision"]
results = recorded("neural_linking", "neural_linking").set_index(["data", "system"])
nouns, verbs, doyle = (results["f1"][data] for data in ("tne", "x-amr", "semeval"))
found = results["recall"]["x-amr, default", "neural"]
assert right["fiction"] < 0.5 and right["forums"] < 0.6
assert verbs["linear"] < verbs["neural"] < nouns["neural"] and found < 0.2
assert verbs["second annotator"] < 0.6
assert doyle["neural"] < doyle["nearest"] < doyle["linear"]
glue(
    **errors.rename(lambda name: name.split()[1]), found=found,
    people=verbs["second annotator"], **nouns.add_prefix("nouns_"),
    **verbs.add_prefix("verbs_"), **doyle.add_prefix("doyle_"),
)  # fmt: skip

# %% [markdown]
# So for forum posts and fiction the confidence is too high. This test is also stricter than TNE's: the judge rejects a
# link that repeats the sentence, or whose preposition misleads. The errors are of three main kinds.
#
# - **The wrong antecedent** ({glue:text}`antecedent:.0%`). A short news item tells one event, and nearly everything in
#   it belongs to that event. The linker seems to expect this of every text, and in a novel it gives *the letters* to a
#   person who merely stands nearby.
# - **Already explicit** ({glue:text}`explicit:.0%`). The sentence says it in other words, as in *the Ethiopian crash*
#   [in Ethiopia].
# - **The wrong relation** ({glue:text}`relation:.0%`). The two belong together, but not so: *the strike*
#   [of the general], when he was its target.
#
# ### Verbs, and Sherlock Holmes
#
# TNE links only nouns, so verbs were learnt mostly from automatic labels. We test them on X-AMR, where two people gave
# the participants of events in news. The last test is that of [the 2013 paper](linker.ipynb). Each threshold was chosen
# on other texts. In news the linear linker then keeps every link, a point that the chart of thresholds lacks.
#
# | F1 on | neural | linear | nearest subject |
# | --- | --- | --- | --- |
# | nouns in news (TNE) | {glue:text}`nouns_neural:.2f` | {glue:text}`nouns_linear:.2f` | {glue:text}`nouns_nearest:.2f` |
# | verbs in news (X-AMR) | {glue:text}`verbs_neural:.2f` | {glue:text}`verbs_linear:.2f` | {glue:text}`verbs_nearest:.2f` |
# | Conan Doyle, with the open roles given (SemEval) | {glue:text}`doyle_neural:.2f` | {glue:text}`doyle_linear:.2f` | {glue:text}`doyle_nearest:.2f` |
#
# The neural linker is so seldom sure of a verb that at the default it finds only {glue:text}`found:.0%` of their gaps.
# People find them hard too: one annotator has an F1 of {glue:text}`people:.2f` against the other, though that is a
# harder test. On Conan Doyle it loses even to the baseline. One likely reason is dialogue, where the missing role is
# often the speaker or the hearer. The linear linker has features for those, and short news items hardly teach them.

# %% [markdown]
# ## Take-aways
#
# - An encoder gives each word a vector in its context, and a small head learns from those vectors.
# - Asking people for prepositions, and not for PropBank's roles, made many examples affordable. We changed the features and the examples
#   together, so we cannot say how much of the gain is due to each.
# - The threshold with the best F1 is not the one to give a user. Calibrate the confidence, and choose the precision that the use needs.
# - A model does best on text like its training data. Ours is good on nouns in short news, and mostly wrong in fiction.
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
# recorded curve. What recall is left at a precision of 0.8?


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

# %% tags=["solution"]
neural = curve.query("system == 'neural'")
show(neural[neural["threshold"] == threshold_for(neural, 0.8)])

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
