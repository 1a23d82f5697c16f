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
# # rolebook
#
# You know two things about every sentence that it does not say: what would fit in it, and what it has left out. Can a
# program learn them by reading? This book builds one that does, from raw text and in a few lines of Python at a time.
# On the way it rebuilds two papers, tests their claims, and tries to do better.

# %% tags=["parameters", "remove-cell"]
verb = "drink"  # any verb that the space knows
role = "patient"  # what it is done to; or agent, instrument, location
nouns = "tea, lemonade, soup, ink, bread, table, idea"  # the candidates to score
space = ""  # other counts to read: sddm, sddmx, or the path of your own
method = "quick"  # or smoothed, from the counts alone, or the 2015 paper's kclusters
text = "The prime minister landed in France on Monday. The visit lasted three days."  # a short English text that leaves something out

# %% tags=["remove-cell"]
import pandas as pd
from IPython.display import display

from helpers import RolebookError
from helpers.charts import marked_links, question_box
from helpers.fit import ThematicFit
from helpers.implicit import NeuralLinker
from helpers.lessons import choose, known_nouns, listing, say, short_text
from helpers.results import recorded
from helpers.text import analyse

memory, verb, role = choose(space or "typedm", verb, role, 20)
model, text = ThematicFit(space or None, method), short_text("text", text, "link FILE")

# %% [markdown]
# ## What fits?
#
# One drinks *tea*, and cannot drink an *idea*. You know that at once, and it shapes how fast you read.
# Linguists call it **thematic fit**: how well a noun suits the role that it plays for a verb. The *patient* is
# the one that the action is done to.

# %% tags=["remove-input"]
question_box(verb, role, nouns)

# %% [markdown]
# Type your own verb and nouns, and see where it goes wrong. The program counted which nouns most often play the role, and has
# [a model-written list](../book/lists.md) of typical ones. It asks how much each candidate is like them, by the vectors
# of a pretrained model. [The explorer](explorer.ipynb) shows more, and [a lesson](design.ipynb) explains the columns.

# %% tags=["remove-input"]
scores = {noun: model.score(verb, role, noun) for noun in known_nouns(memory, nouns)}
scores = pd.Series(scores).rename_axis("noun")
say(
    f"For “{verb}” it saw {listing(memory.fillers(verb, role, 3).index)}, among others. The method "
    f"`{model.method}` ranks the candidates so: {listing(scores.dropna().sort_values(ascending=False).index)}."
)

# %% [markdown]
# ## What is left out?
#
# Read of a *visit*, and you know who visited what, even if the sentence does not say. A role that an earlier sentence
# supplies is an **implicit argument**, and it fills a *gap*. Here is what [our linker](neural_linker.ipynb) finds, in brackets. Point at
# one, or tap it, to light where it came from.

# %% tags=["hide-input"]
# The default text's links are recorded, so that this page needs no download.
links = recorded("neural_linking", "examples").query("document == @text")
try:
    links = links if len(links) else NeuralLinker().link(analyse(text))
    display(marked_links(text, links))
except RolebookError as missing:  # only this example needs the parser and the encoder
    print(missing)

# %% tags=["glue"]
import pandas as pd

from helpers.fit import TEST_SETS
from helpers.lessons import corpus_words, glue
from helpers.results import recorded

counted = recorded("thematic_fit", "correlations").query("space == 'typedm'")
newer = [recorded(name, "correlations") for name in ("new_methods", "pooled_methods")]
rho = pd.concat([*newer, counted]).query("role == 'all'")
rho = rho[rho["ratings"].isin(TEST_SETS)]
rho = rho.drop_duplicates(["method", "ratings"]).groupby("method")["rho"].mean()
verdicts = recorded("verdicts", "verdicts").set_index("name")
recipe = verdicts.loc["recipe"]
looked = recorded("neural_induction", "precision").set_index("model").loc["neural"]
neural = recorded("neural_linking", "neural_linking").set_index(["system", "data"])
default, story = neural.loc["neural", "gaps, default"], recorded("linking", "linking")
story = story.set_index("system")["f1"]
fair = recorded("omission", "omission").set_index("system").loc["full"]

assert rho["kclusters"] < rho["lmi"] < rho["smoothed"] < rho["quick"]
assert verdicts.loc["kclusters-instruments", "verdict"] == "too little data"
assert recipe["verdict"] == "smaller than reported" and looked["ci_low"] > 70
assert verdicts.loc["neural head, news", "verdict"].iloc[0] == "holds"
assert default["recall"] < 0.5 < default["precision"]
assert story.idxmax() == "best" and story["best"] > neural["f1"]["neural", "semeval"]
assert fair["ci_high"] < 0.6
glue(
    millions=corpus_words("typedm") / 1e6,
    **rho[["kclusters", "lmi", "smoothed", "quick"]],
    gain=verdicts.loc["kclusters-overall", "difference"],
    recipe=100 * recipe["difference"], looked=looked["precision"], instances=looked["instances"],
    precision=default["precision"], recall=default["recall"],
    recipes=neural["f1"]["neural", "recipes"],
    our_linker=story["best"], their_linker=story["SemEval alone"], fair=fair["f1"],
)  # fmt: skip

# %% [markdown]
# ## What we found
#
# - **Counting gets part of the way.** From {glue:text}`millions:.0f` million words, the method of Greenberg, Sayeed
#   and Demberg (2015) agrees with people's ratings at a mean correlation of {glue:text}`kclusters:.2f`, where 1 is
#   perfect. They claim that it pays to cluster a verb's nouns. Overall we find a gain of only
#   {glue:text}`gain:.3f`, and for instruments there is too little data to say.
# - **A laptop can do better.** Just looking up how often the verb and the noun met gives {glue:text}`lmi:.2f`. Our
#   smoothed counts give {glue:text}`smoothed:.2f`, and the box above {glue:text}`quick:.2f`. But these ratings informed the design of
#   that method, `quick`, and of its sibling `consensus`, and the model that wrote their lists may have met them.
# - **Two reports of one event can fill each other's gaps,** but less cleanly than Roth and Frank (2013) found. By a
#   model-labelled sample, their recipe passes our strict tests {glue:text}`recipe:.0f`% of the time on our news. A second look by
#   neural models keeps {glue:text}`instances:,.0f` instances of core roles, of which about {glue:text}`looked:.0f`% are right.
#   Such data helps a neural linker that has few labels, though not clearly more than cheaper data does.
# - **Filling a gap from one text takes a pretrained model, and thousands of examples.** In model-labelled passages of five
#   genres, {glue:text}`precision:.0%` of our neural linker's links are right, and it finds {glue:text}`recall:.0%` of the
#   gaps. On recipes that people labelled, its F1 is {glue:text}`recipes:.2f` out of 1. Roth and Frank's own test, on Conan
#   Doyle, is still hard. Our linear linker does best there, with {glue:text}`our_linker:.2f`, and our rebuild of
#   theirs has {glue:text}`their_linker:.2f`.
# - **Whether a writer will leave an argument out is hard to predict.** On pairs that are drawn fairly, Roth and Frank's
#   model is right {glue:text}`fair:.0%` of the time at best, where a coin gets half.
#   [Data that was picked by a filter](coherence.ipynb) made it look far better.
#
# [What replicated](replicated.ipynb) gives the verdict on every claim.

# %% [markdown]
# ## Three ways through
#
# **As a reader,** go in order, from [human ratings](ratings.ipynb). You need a little Python and no linguistics; a
# dotted word leads to [the glossary](../book/glossary.md). With one evening, read
# [a memory by hand](distributional_memory.ipynb), [Centroid](centroid.ipynb), [clustering](clustering.ipynb) and
# [what goes without saying](implicit_arguments.ipynb).
#
# Of mathematics, bring school algebra, powers and logarithms. The lessons teach the rest, each from a small example:
#
# | idea | taught in |
# | --- | --- |
# | correlation, and confidence intervals | [human ratings](ratings.ipynb) |
# | vectors, and their cosine | [a memory by hand](distributional_memory.ipynb) |
# | training a model, and cross-validation | [semantic roles](semantic_roles.ipynb) |
# | *p*-values | [results](results.ipynb) |
# | latent dimensions, and logistic regression | [smoothing](smoothing.ipynb) |
# | conditional probability | [linking](linker.ipynb) |
# | what a neural encoder does | [a linker that reads](neural_linker.ipynb) |
#
# **As a researcher,** start with [what replicated, and how far newer methods get](replicated.ipynb), and then
# [design a study](design.ipynb) or [score your own stimuli](stimuli.ipynb). Every page is a notebook that you can run
# again with [other parameters](../book/parameters.md), and [the commands](../book/commands.md) need no notebook at all:
#
# ```bash
# rolebook run centroid -p verb drink --out drink.html
# rolebook score stimuli.csv --norms --out scored.csv
# ```
#
# **As a teacher,** see [the guide](../book/teachers.md), with plans for one class and for four, and for grading with nbgrader. Each lesson
# works a tiny case by hand, then turns to real data, and ends with exercises that check themselves.
