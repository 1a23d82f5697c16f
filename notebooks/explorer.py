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
# ---

# %% [markdown]
# # The explorer
#
# Here you can try both halves of the book without running any Python.
#
# ## What does a verb expect?
#
# Type any verb and any nouns. The method [`quick`](design.ipynb) scores them from 0 to 1, in your browser, with the help of [model-written lists](../book/lists.md) of typical fillers. The *rating* is our guess at what people would say on a scale from 1 to 7, and is often [a point or more out](design.ipynb). The *percentile* says how many in a hundred common nouns fit worse, so even nonsense can have a high one. The other columns say how hard each feature pushes the score up or down.
# Your question becomes part of the page's address, so you can send it to someone.

# %% tags=["parameters", "remove-cell"]
verb = "eat"  # where the explorer opens; one of its verbs
role = "instrument"  # agent, patient, instrument or location
nouns = "fork, chopsticks, finger, sauce, friend, violin"  # the first candidates
space = "typedm"  # for the clusters; or sddm, sddmx

# %% tags=["remove-input"]
from IPython.display import display

from helpers.charts import explorer, marked_instances, question_box
from helpers.implicit import induce
from helpers.lessons import one_of
from helpers.lessons.fit import role_name
from helpers.memory import SPACES
from helpers.results import recorded
from helpers.text import analyse

fillers, scores = (recorded("explorer_data", name) for name in ("fillers", "scores"))
verb = one_of("verb of the explorer", verb, list(scores["verb"].unique()))
start = verb, role_name(role), one_of("space", space, SPACES)
question_box(verb, role, nouns)

# %% [markdown]
# Try to fool it. It can like a noun from the right scene in the wrong role. As the patient of *arrest*, *cop* wrongly beats *crook*, which the list lacks.
#
# ## How the paper's methods see it
#
# Pick a verb, a role and a *space*, which is one way of counting the corpus. The boxes hold the nouns most strongly associated with that role, grouped
# by similarity, with the most typical in the largest type. Below them, each method scores a few candidates: within a column, the more blue, the
# better. Point at a candidate to light its nearest cluster, and click a method to sort by it. The first four methods are those of
# Greenberg, Sayeed and Demberg (2015), and we added the rest.

# %% tags=["remove-input"]
explorer(fillers, scores, start)

# %% [markdown]
# Some things to look for:
#
# - **Senses.** See whether the patients of *cut* fall into groups that you can name. [Clustering](clustering.ipynb) hopes that they do, and often they do not.
# - **Noise.** TypeDM takes whatever follows *with* for an instrument. See how well *sauce* does as an instrument of *eat*.
# - **Grammar against roles.** Compare the agents of *break* in TypeDM and in SDDM. [A lesson](semantic_roles.ipynb) says why they differ.
# - **Fillers that stand alone.** OneBest never compares a noun with itself, so a typical filler unlike the others scores low.
#
# These scores were computed ahead.
#
# ## What does a sentence leave out?
#
# Each pair is two reports of one event, which we wrote. The marks are what [induction](induction.ipynb) found in
# them. A **gap** is a role left unsaid. Point at one, tap it, or Tab to it. It lights its **counterpart**, where the other writer
# spells the role out, and its **antecedent**, where its own text had named the same thing.

# %% tags=["remove-input"]
PAIRS = [
    (
        "The prime minister landed in France on Monday. Farmers protested against her plans. "
        "The visit lasted three days, and ended in talks with the unions.",
        "The prime minister's visit to France lasted three days. She arrived on Monday, as "
        "farmers demonstrated in Paris.",
    ),
    (
        "The council voted on Tuesday to close the old library. The decision angered many readers, "
        "who plan a march.",
        "The council's decision angered many readers. The library opened in 1902.",
    ),
    (
        "Rebels reached Kabul on Friday and surrounded the airport. The attack killed twelve people.",
        "The attack on Kabul killed twelve people. Most of them were soldiers.",
    ),
    (
        "The treasurer denied the charges for a week. The resignation came after a long meeting.",
        "The treasurer's resignation came after a long meeting. A deputy takes over.",
    ),
]
for number, pair in enumerate(PAIRS, start=1):
    texts = [
        analyse(text, f"{number}{name}") for text, name in zip(pair, "AB", strict=True)
    ]
    instances = induce(*texts)
    assert len(instances), f"Pair {number} no longer shows anything."
    display(marked_instances(texts, instances))

# %% tags=["glue"]
from helpers.lessons import glue
from helpers.results import recorded

judged = recorded("induced_data", "precision").set_index(["recipe", "roles"])
glue(precision=judged.loc[("with our guards", "all"), "precision"])

# %% [markdown]
# We chose these pairs because the method gets them right. In real news, [this recipe](induction.ipynb), with the checks that we added, is right in
# {glue:text}`precision:.0f`% of cases (model-labelled).
