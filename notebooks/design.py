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
#     result: items
# ---

# %% [markdown]
# # Design a reading study
#
# **Do readers slow down at a noun that fits its verb badly?** To find out, you need pairs such as *wash the shirt* and *wash the ladder*, whose nouns differ in fit and in nothing else. This lesson takes a list of verbs to a
# set of matched items, and ends by asking what fit predicts. On the way it builds `quick`, the method that finds them.
#
# *Assumes [ratings](ratings.ipynb) and [smoothing](smoothing.ipynb). About 30 minutes.*

# %% tags=["parameters"]
verbs = (
    "drive, wash, throw, paint, open, wear, pick up, arrest, hire, teach, drink, "
    "feed"
)  # your verbs, with commas between them
role = "patient"  # agent, patient, instrument, location or recipient
noun_class = ""  # person, animal, artefact, place or food; empty lets each verb choose
without = ""  # nouns that you do not want, with commas between them
out = ""  # a .csv or .xlsx file that gets the items

# %%
from pathlib import Path

import altair as alt
import numpy as np
import pandas as pd
from scipy.special import expit

from helpers.charts import BLUE, GREY, ORANGE, intervals, titled
from helpers.checks import check
from helpers.fit import ThematicFit, balance, design, suggest
from helpers.lessons import em, say, show
from helpers.lessons.fit import (
    POOLED,
    TypicalFillers,
    check_out,
    read_weights,
    save_table,
    shipped_vocabulary,
)
from helpers.memory import bare, open_space

memory = open_space("typedm")
wanted, unwanted = (
    [w.strip() for w in text.split(",") if w.strip()] for text in (verbs, without)
)
if out:
    check_out(Path(out).expanduser())
items = design(wanted, role, noun_class=noun_class, without=unwanted, space=memory)

FIGURES = ["predicted_rating", "frequency", "length"]
HEADINGS = {"predicted_rating": "predicted rating", "given_agent": "agent"}
HEADINGS |= {"mean_gap": "mean gap in a pair", "max_gap": "greatest gap"}

# %% [markdown]
# ## Three opinions from text
#
# A corpus seldom says that one cuts with a scalpel, so our counts miss many instruments and places. A **sentence encoder** has read far more, and turns any word or phrase into a vector. The package has its vectors for 30,000 words, cut
# to 128 dimensions. `quick` starts with three opinions of a noun. Did the corpus see it in this role? Is it related to the verb? And is it like a phrase that describes the role, here *a tool used to cut*?

# %%
words = shipped_vocabulary()
nouns = ["knife-n", "scissors-n", "scalpel-n", "bread-n", "friend-n", "violin-n"]
vectors = words.vectors["n"][[words.row[noun] for noun in nouns]]
cut = words.row["cut-v"]

opinions = pd.DataFrame(index=pd.Index(nouns, name="noun"))
seen = memory.fillers("cut", "instrument", None)
opinions["association"] = np.log1p(seen.reindex(nouns, fill_value=0))
opinions["related to verb"] = vectors @ words.vectors["v"][cut]
opinions["like the phrase"] = vectors @ words.phrases["instrument"][cut]
show(opinions)

# %% [markdown]
# ## Ask for the obvious
#
# Text seldom says the obvious, so all three can take a noun that is merely related for a typical one. Psycholinguists ask people to list typical fillers (Ferretti, McRae and Hatherell 2001). We asked a
# language model, once, for the commonest verbs. [Its lists](../book/lists.md) are **model-written**: no person has checked them, and their writer may have met the published ratings.
#
# A noun at rank *r* gets the weight 1 / log₂(1 + *r*). Each verb also borrows from the lists of the 20 verbs most like it, which together count as much as its own. That fills what one short list forgot, and serves a verb that has none.

# %%
rows, weights = TypicalFillers(words).typical(cut, "instrument")
typical = pd.Series(weights, words.nouns.index[rows])
show(typical.head(8).rename(bare).to_frame("weight").T)

# %% [markdown]
# That gives two more opinions. One is the noun's own weight. The other is the paper's idea with better fillers: how like them is it? [Centroid](centroid.ipynb) asks that of all the fillers together, and
# [OneBest](onebest.ipynb) of the nearest. We go between the two, with a weighted mean of cosines in which the greatest count most: 0.8 and 0.2 give 0.73, where their plain mean is 0.5.

# %%
opinions["listed"] = typical.reindex(nouns, fill_value=0)
cosines = vectors @ words.vectors["n"][rows].T
closeness = np.average(np.exp(10 * cosines), axis=1, weights=weights)
opinions["like the list"] = np.log(closeness) / 10
show(opinions)

# %% [markdown]
# The five are on different scales. So we **standardise** each: we subtract its usual mean, and divide by its usual spread. Then we multiply each by a weight, add them up, and squeeze the sum between 0 and 1.

# %%
usual = read_weights("quick", POOLED).table.query("role == 'instrument'")
usual = usual.set_index("signal").loc[opinions.columns]
shares = usual["weight"] * usual["spread"]
scores = expit((opinions - usual["mean"]) / usual["spread"] @ shares)

quick = ThematicFit(memory, "quick")
assert np.allclose(
    scores, [quick.score("cut", "instrument", n) for n in nouns], atol=1e-3
)
show(shares.to_frame("share").T)
show(scores.to_frame("score").T)

# %% [markdown]
# Why are so many shares equal? Our only tuning set for instruments and places is small, and rates whole events. Where there is little data, equal weights are hard to beat (Dawes 1979), so we let it settle only how much the lists count against the text. For agents and patients the
# text's opinions are tuned on SP-10K, with the prototype, the borrowed fillers and the frequency of [`smoothed`](smoothing.ipynb) as three more, and the lists count as much as they do together.
#
# The lists help with context too: *mechanic* is listed as an agent by verbs that list *engine* as a patient. `consensus` also asks a small language model how much the event's other arguments raise the noun's probability.
# [What replicated](replicated.ipynb) sets our methods beside the published ones.
#
# ## The trap
#
# With a score for every noun, the obvious design is to set the best nouns against the worst. We keep to one *class* of noun, such as
# people or artefacts.

# %%
verb, role, kind = items.loc[0, ["verb", "role", "class"]]
ranked = suggest(verb, role, 30_000, noun_class=kind, space=memory)
extremes = pd.concat(
    {"best": ranked.head(5), "worst": ranked.tail(5)}, names=["end", None]
)
extremes = extremes.reset_index("end")[["end", "noun", "score", "frequency", "length"]]
show(extremes.reset_index(drop=True))

# %% tags=["remove-input"]
say(f"These are nouns of the class {em(kind)}, as the {role} of {em(verb)}.")

# %% tags=["glue"]
from helpers.lessons import glue
from helpers.results import recorded

slopes = recorded("new_methods", "effects").query("cause == 'noun frequency'")
slopes = slopes.query("outcome == 'score'").set_index("method")
assert slopes["ci_low"]["people"] < 0 < slopes["ci_low"].drop("people").min()
glue(**slopes["slope"])

# %% [markdown]
# Compare the two ends' `frequency`. It is on the **Zipf scale** (van Heuven and others 2014), where 3 is once in a
# million words and each step is ten times as often. With the defaults, the best nouns are hundreds of times as common
# as the worst, and shorter too. Rare words and long words are read more slowly whatever their fit, so each such
# difference is a **confound**: a second explanation for your result.
#
# Models of fit favour common nouns, and people do not. [On the Greenberg set](experiments/new_methods.ipynb), a noun
# that is twice as common rises by {glue:text}`kclusters:.1f` places in a hundred with kClusters, by
# {glue:text}`smoothed:.1f` with `smoothed`, and by {glue:text}`people:.1f` in people's ratings.
#
# ## Matching
#
# So we keep one typical noun, and look for its partner among nouns of the same class that are about as frequent and as long. If every low-fit agent were a thing, you would be measuring animacy.
# Nor do we want the lowest score, since nonsense is another matter than an unusual event. `design` prefers a noun that is likely to be *possible*, such as one of the same [kind](../book/lists.md#kinds-of-nouns) as the verb's typical fillers.

# %% tags=["hide-input"]
first = items[items["item"] == 1]
base = alt.Chart(width=420, height=260).encode(
    alt.X("frequency:Q", title="frequency (Zipf)").scale(zero=False),
    alt.Y("score:Q", title="score by quick"),
    tooltip=["noun:N", alt.Tooltip("score:Q", format=".2f"), "frequency:Q", "length:Q"],
)
cloud = base.properties(data=ranked.sample(min(len(ranked), 1200), random_state=0))
chosen = base.properties(data=first).encode(
    alt.Color("condition:N").scale(domain=["high", "low"], range=[BLUE, ORANGE])
)
high, low = first["noun"]
titled(
    cloud.mark_circle(color=GREY, size=14, opacity=0.5)
    + chosen.mark_point(filled=True, size=120, opacity=1)
    + chosen.mark_text(align="left", dx=9, fontWeight="bold").encode(text="noun:N"),
    f"“{low}” lies below “{high}”: another fit, at much the same frequency",
    f"Nouns of the class {kind}, as the {role} of “{verb}”. The grey points are a sample.",
)

# %% [markdown]
# `design` does that for all the verbs at once, and uses no noun twice. The predicted rating puts the score on the raters' scale from 1 to 7, by a curve that was fitted on the tuning sets.

# %%
show(items[["verb", "condition", "noun", *FIGURES]].rename(columns=HEADINGS), 1)
if out:
    save_table(items, Path(out).expanduser(), {"method": "quick", "space": "typedm"})

# %% [markdown]
# A paper must report the balance of its conditions. Only the first two rows should differ. A *percentile* says how many in a hundred common nouns score lower in the same place.

# %%
show(balance(items).rename(columns=HEADINGS))

# %% tags=["glue"]
import pandas as pd

from helpers.lessons import glue
from helpers.lessons.fit import DATA
from helpers.results import recorded

judged = pd.read_csv(DATA / "judged/designs/nouns.csv").query("sample == 'test'")
usable = (judged["label"] == judged["wanted"]).groupby(judged["design"]).mean()
errors = recorded("new_methods", "calibration")["error"]
glue(usable=usable["plain"], usable_crossed=usable["crossed"])
glue(least_error=errors.min(), most_error=errors.max())

# %% [markdown]
# Read every item: with the defaults, *drive the gun* and *drink the meat* are nonsense, and not just untypical. For verbs that had no part in making `design`, {glue:text}`usable:.0%` of its nouns were what their condition wanted ([model-labelled](../book/lists.md#how-usable-a-design-is)). To be rid of a noun, add it to `without`.
#
# Then **norm** the items: have people who will not be in the study rate each one, and report their ratings. Ours miss the test sets' by {glue:text}`least_error:.1f` to {glue:text}`most_error:.1f` points on average, and
# have learnt the stereotypes of their texts. So design half as many items again as you need.
#
# ## Two by two
#
# However well two nouns are matched, they differ in ways that nobody measured. A **crossed** design uses each noun in both conditions, and changes its fit with another argument. That is harder, and {glue:text}`usable_crossed:.0%` of such sentences were usable.

# %%
crossed = design(["catch", "load", "write", "sell"], cross="agent", space=memory)
columns = ["condition", "given_agent", "verb", "noun", "predicted_rating"]
show(crossed[columns].head(8).rename(columns=HEADINGS), 1)

# %% [markdown]
# A reader who met two versions of an item would guess what you are after. So each participant gets one list of a **Latin square**, which has every verb once and every condition equally often.

# %%
turn, _ = pd.factorize(crossed["condition"])
crossed["list"] = np.array([*"ABCD"])[(turn - crossed["item"] + 1) % 4]
show(crossed.pivot(index="list", columns="verb", values="condition"))

# %% [markdown]
# [Three commands](../book/commands.md#a-study-from-start-to-end) do all this, and end with a row for each word, ready for statistical analysis. The `--frame` is the sentences' template. It goes on after the noun, since a slowdown often shows a word or two late.
#
# ```bash
# rolebook design verbs.txt --cross agent --out items.csv
# rolebook lists items.csv --frame "The {agent} {verb} the {noun} late in the day." --out lists.csv
# rolebook score lists.csv --sentence-column sentence --words --out words.csv
# ```
#
# ## Does fit predict reading, beyond surprisal?
#
# **Reading times** grow where a noun fits badly (McRae and others 1998). They grow with **surprisal** too, which is −log₂ of a word's probability in its context (Smith and Levy 2013). The two are not one thing.
# *She peeled the kumquat* is a perfect fit and a great surprise, since *orange* was so much likelier. Our high-fit nouns are usually the predictable ones as well, and to part the two takes a third condition, of nouns that fit well and are not expected.
#
# The **N400** is a wave in the EEG, about 400 ms after a word, which is larger for words that suit their context less (Kutas and Federmeier 2011). *The journalist checked the brakes* gives a larger one than
# *the mechanic checked the brakes* (Bicknell and others 2010). But *the hearty meal was devouring* gives a later wave, the P600, in its place (Kim and Osterhout 2005).
#
# [We took](experiments/new_methods.ipynb) sentences from novels, with each word's reading times and N400, and asked what fit adds once surprisal, frequency, length and position are known. *Cloze surprisal* comes from how many people guess the word.
# *First-pass time* is how long the eyes first rest on it, and *self-paced time* how long a reader waits to press a key for the next. A *slope* is how far a measure moves when
# its cause rises by one usual spread: at 0, the cause does nothing.

# %% tags=["remove-input"]
from helpers.results import recorded

reading = recorded("new_methods", "reading").rename(columns={"covered": "words"})
intervals(
    reading[["cause", "measure", "words", "slope", "ci_low", "ci_high"]],
    "slope",
    "measure",
    "cause",
    "Surprisal predicts the N400, and fit adds nothing that we can see",
    "Each slope is with the other causes held fixed. The 95% intervals resample sentences.",
    "standard deviations of the measure, for one of the cause",
)

# %% tags=["glue"]
from helpers.lessons import glue
from helpers.results import recorded

found = recorded("new_methods", "reading").set_index(["cause", "measure"])
clear = found.index[found["p_corrected"] < 0.05].tolist()
assert clear == [
    ("surprisal", m) for m in ("cloze surprisal", "N400", "first-pass time")
]
n400 = found.loc["fit", "N400"]
glue(words=n400["covered"], n400_low=n400["ci_low"], n400_high=n400["ci_high"])
glue(power=recorded("new_methods", "power").query("planted > 0")["found"].min())

# %% [markdown]
# **Not here.** On {glue:text}`words:.0f` words, surprisal lengthens the eyes' first pass and deepens the N400, which is a negative wave. Fit's slope on the N400 lies between {glue:text}`n400_low:.2f` and {glue:text}`n400_high:.2f`, and it has no clear one on any time.
# It may make a word a little easier to guess, but with five measures tested, that could be luck.
#
# Could the test have found an effect? When we plant a slope of 0.2, it is found in at least {glue:text}`power:.0%` of runs. But a smaller one could hide, and on self-paced time even surprisal shows none. Novels seldom hold a noun that fits badly, which is why you design your own.
#
# ## Take-aways
#
# - Counting misses the obvious, and asking for it helps. With little tuning data, standardise a few features and weigh them alike.
# - The best and the worst nouns differ in more than fit. Match for class, frequency and length.
# - In ordinary text we find no effect of fit beyond surprisal. A study must be designed to part them.
# - A model finds candidates. People's ratings make them stimuli.
#
# ## Exercises

# %% [markdown] tags=["exercise"]
# **Pencil: the Zipf scale.** A noun occurs 600 times in 60 million words. What is its Zipf value, log₁₀ of its count in a billion words? Its partner has 3.7. How much rarer is that?

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# It would occur 10,000 times in a billion, so its value is 4. A step of 0.3 is a factor of 10<sup>0.3</sup>, or about 2.
#
# </details>

# %% [markdown] tags=["exercise"]
# **Think: a confound.** A reading study has typical patients (*ate the bread*) and unusual ones (*ate the
# quince*). The scores differ just as the authors hoped. Why is that weak evidence that the fit differs?

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# The unusual patients are also rarer words, and the methods mark a rare word down. Give both conditions
# the same nouns with different verbs, or match the nouns for frequency.
#
# </details>

# %% [markdown] tags=["exercise"]
# **Code: the third condition.** We have no surprisal here, but a rarer noun is usually less expected. Write `rare_but_fitting`, and give it `ranked`. Would you use its nouns?


# %% tags=["answer"]
def rare_but_fitting(table, most_frequent, k):
    """The k best-scoring nouns of those whose frequency is no more than `most_frequent`."""
    rare = table[table["frequency"] <= most_frequent]
    return rare.nlargest(k, "score")["noun"].tolist()


# %% tags=["check"]
with check() as expect:
    fruit = pd.DataFrame({"noun": ["orange", "lychee", "kumquat", "anvil"]})
    fruit = fruit.assign(score=[0.9, 0.6, 0.7, 0.1], frequency=[4.5, 2.4, 3.0, 2.8])
    expect(rare_but_fitting(fruit, 3.0, 2), ["kumquat", "lychee"])
    expect(rare_but_fitting(fruit, 2.5, 1), ["lychee"])

# %% tags=["hidden-check"]
with check() as expect:
    tools = pd.DataFrame(
        {"noun": ["awl", "knife", "adze", "cloud", "lathe"]}, [9, 4, 7, 1, 3]
    )
    tools = tools.assign(
        score=[0.5, 0.95, 0.8, 0.05, 0.6], frequency=[2, 4.4, 1.7, 3.5, 3.6]
    )
    expect(rare_but_fitting(tools, 3.5, 3), ["adze", "awl", "cloud"])

# %% tags=["solution"]
rare_but_fitting(ranked, 3.0, 8)

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# They are unexpected, but they are rare too, which brings the confound back. Give them low-fit partners that are as rare, with `--max-frequency`, and measure how expected they are by asking people to finish the sentence.
#
# </details>

# %% [markdown] tags=["exercise"]
# **Project: norm your items.** Run the lesson with twelve verbs of your own and `out`. Have five people rate each item from 1 to 7, in a random order. How many items survive if the high-fit noun must lead by two points?

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# We have collected no such ratings. Expect to lose most where the low-fit noun's percentile was high. [Score your own stimuli](stimuli.ipynb) writes the report.
#
# </details>
