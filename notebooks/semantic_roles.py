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
# ---

# %% [markdown]
# # Semantic roles and SDDM
#
# **Can a program tell who did what to whom?** TypeDM takes every subject for an agent and every *with* for an
# instrument. A **semantic role labeller** tries to name the roles themselves. We see how one learns, and then
# build the 2015 paper's two memories of roles, SDDM and SDDMX.
#
# *Assumes [TypeDM](typedm.ipynb). About 30 minutes.*

# %% tags=["parameters"]
sentence = "The soup that the child ate in the kitchen was served by a waiter."  # any English sentence
verb = "break"  # whose fillers to compare in TypeDM and SDDM
role = "agent"  # agent, patient, instrument or location
n = 12  # how many fillers to compare

# %%
from itertools import combinations

import numpy as np
import pandas as pd
from sklearn.feature_extraction import DictVectorizer
from sklearn.svm import LinearSVC

from helpers import RolebookError
from helpers.charts import intervals, parse_and_roles
from helpers.checks import check
from helpers.lessons import choose, listing, say, show
from helpers.memory import bare, open_space
from helpers.memory.role_links import co_argument_links, sddm_links
from helpers.text import Labeller, argument_table, parse

trees, labeller = parse(str(sentence)), Labeller()
if len(trees) != 1 or len(trees[0]) > 40:
    raise RolebookError(
        "The parameter sentence must be one sentence, of 40 tokens at most."
    )
typedm, verb, role = choose("typedm", verb, role, n)

# %% [markdown]
# ## Grammar moves, and roles stay
#
# Compare what the parser and the labeller call *the window*.

# %%
for wording in (
    "The boy broke the window.",
    "The window was broken.",
    "The window broke.",
):
    [[event]] = labeller.label(parse(wording))
    window = next(a for a in event.arguments if a.head.lemma == "window")
    print(f"{wording:26} parser: {window.head.dep:10} labeller: {window.role}")

# %% [markdown]
# The window is an object, a passive subject and an active subject, but always `ARG1`. The labels are those of
# **PropBank** (Palmer, Gildea and Kingsbury 2005). A **predicate** is a word that names an event, and each of
# its senses is a **roleset**, such as `break.01`. A roleset numbers its **core roles**. Any predicate may also
# take **modifiers**, which say when, where and how. A phrase that has a role is an **argument**.
#
# | label | means | with *break* |
# | --- | --- | --- |
# | `ARG0` | the one who acts | *the boy* |
# | `ARG1` | the one acted on | *the window* |
# | `ARG2` to `ARG5` | whatever the roleset says | `ARG2`, *with a stone*; `ARG3`, *into pieces* |
# | `ARGM-LOC` | a place | *in the yard* |
# | `ARGM-TMP` | a time | *on Monday* |
# | `ARGM-MNR` | a manner or a means | *noisily* |
#
# Here is the parameter `sentence` with both analyses, as in Figure 2 of the 2015 paper.

# %%
[propositions] = labeller.label(trees)
parse_and_roles(trees[0], propositions, "One sentence, as grammar and as roles")

# %% [markdown]
# Most roles follow an arrow of the parse, but not all. In *the soup that the child ate*, no arrow runs from *ate*
# to *soup*, and yet that is its `ARG1`. The arrow runs the other way, so the labeller has to look at the whole
# **path** between two words.
#
# Nouns can be predicates too. A visit has a visitor and a place, whatever its part of speech.

# %%
visit = parse("The minister's visit to France ended on Monday.")
show(argument_table(labeller.label(visit))[["predicate", "roleset", "role", "text"]])

# %% [markdown]
# ## How a labeller learns
#
# The labeller learnt from examples that the subject of *broke* is an `ARG1` when there is no object. We can do
# the same in miniature, with nine made-up sentences (model-labelled: an AI language model gave the roles, which are easy to check).

# %%
examples = {
    "The cook melted the butter.": {"cook": "ARG0", "butter": "ARG1"},
    "The butter melted.": {"butter": "ARG1"},
    "The ice melted.": {"ice": "ARG1"},
    "The child ate the cake.": {"child": "ARG0", "cake": "ARG1"},
    "The child ate.": {"child": "ARG0"},
    "The girl laughed.": {"girl": "ARG0"},
    "The cake was eaten.": {"cake": "ARG1"},
    "The farmer sold the cow.": {"farmer": "ARG0", "cow": "ARG1"},
    "The cow was sold.": {"cow": "ARG1"},
}

# %% [markdown]
# We describe each noun by three **features**. The first is its dependency label. The second adds whether the
# verb has an object, and the third adds the verb. Here is *butter* in *The butter melted*.


# %%
def features(noun):
    verb = noun.head
    slot = f"{noun.dep}, {'with' if verb.dependents('dobj') else 'no'} object"
    return {noun.dep: 1, slot: 1, f"{slot}, of {verb.lemma}": 1}


def nouns(text):
    return [token for token in parse(text)[0] if token.pos == "NOUN"]


labelled = [
    (noun, roles[noun.lemma])
    for text, roles in examples.items()
    for noun in nouns(text)
]
features(nouns("The butter melted.")[0])

# %% [markdown]
# Now each feature gets a weight, and a noun's score is the sum of its features' weights. A positive score means
# `ARG1`, and a negative one `ARG0`. A model that only adds up weights is called **linear**. To *train* it, raise
# the weights of an `ARG1` that scores too low, lower those of an `ARG0` that scores too high, and repeat. We use a standard method of that kind, the **support vector machine**.

# %%
vectoriser = DictVectorizer(sparse=False)
matrix = vectoriser.fit_transform([features(noun) for noun, _ in labelled])
svm = LinearSVC(fit_intercept=False, random_state=0)
svm.fit(matrix, [role for _, role in labelled])

weights = pd.Series(svm.coef_[0], vectoriser.feature_names_, name="weight for ARG1")
show(weights.filter(regex=r"^nsubj\b").to_frame())

# %% [markdown]
# It has found a general rule, that a subject leans towards `ARG0`, and an exception for *melt* with no object
# that outweighs it: add up the three weights of *butter*, and the sum is positive. Now for three unseen sentences.

# %%
unseen = ["The snow melted.", "The baby slept.", "The glass broke."]
guesses = svm.predict(vectoriser.transform([features(nouns(t)[0]) for t in unseen]))
assert list(guesses) == ["ARG1", "ARG0", "ARG0"]
show(pd.DataFrame({"sentence": unseen, "role of the subject": guesses}))

# %% tags=["glue"]
import json

from helpers.lessons import glue
from helpers.lessons.fit import DATA
from helpers.results import recorded

learnt = json.loads((DATA / "models/labeller/manifest.json").read_text())
glue(features=learnt["features"]["argument"], sentences=learnt["treebank_sentences"])
f1 = recorded("labeller", "scores").pivot_table("f1", "arguments", "system")
assert (f1["end to end"] > f1["rules"])[["ARG0", "ARG1"]].all()
glue(rules_arg0=f1["rules"]["ARG0"], rules_arg1=f1["rules"]["ARG1"])
glue(arg0=f1["end to end"]["ARG0"], arg1=f1["end to end"]["ARG1"])
glue(place=f1["end to end"]["ARGM-LOC"], manner=f1["end to end"]["ARGM-MNR"])
answers = recorded("neural_labeller", "examples").groupby("text")["role"].agg(list)
assert answers["with a friend"] == ["ARGM-MNR", "ARGM-COM"]  # linear, then neural
assert answers["her mother"].count("ARG0") == 2

# %% [markdown]
# The toy carries *melt* over to a new noun, and the general rule to a new verb. But it gets *break* wrong,
# because it has never seen anything break. Every such labeller has to guess at words outside its training text.
#
# ## Test on what it has not seen
#
# How often is the toy right? Asking about its own examples would only test its memory, and nine sentences are too few to
# set some aside for good. So we split them into three **folds**, and let the folds take turns. In each round we train
# a fresh model on two, and test it on the third. This is **cross-validation**.

# %%
fold_of = dict(zip(examples, [1, 1, 1, 2, 2, 2, 3, 3, 3], strict=True))
rounds = {f"round {k}": pd.Series(fold_of) == k for k in (1, 2, 3)}
show(pd.DataFrame(rounds).map({True: "TEST", False: "train"}.get))

# %%
folds = np.array([fold_of[text] for text in examples for _ in nouns(text)])
truth, right = np.array([role for _, role in labelled]), 0
for fold in (1, 2, 3):
    is_test = folds == fold
    fresh = LinearSVC(fit_intercept=False, random_state=0)
    fresh.fit(matrix[~is_test], truth[~is_test])
    right += sum(fresh.predict(matrix[is_test]) == truth[is_test])

remembered = sum(svm.predict(matrix) == truth)
assert right < remembered == len(truth)
print(f"Of {len(truth)} nouns: {remembered} right if seen, {right} cross-validated")

# %% [markdown]
# Every noun is tested once, by a model that never saw it, and the perfect score is gone: six sentences teach very little. In round 1,
# for example, the model has never seen anything melt. Later lessons cross-validate whenever examples are scarce.
#
# ## The real labellers
#
# Our linear labeller, the one that this page runs, is the same idea with {glue:text}`features:,` features. It learnt from PropBank's own
# examples, and from {glue:text}`sentences:,` sentences of blogs, e-mails and reviews that PropBank's annotators
# labelled. It finds the predicates, picks their rolesets, and scores each nearby phrase for every role. Then it
# hands out roles from the highest score down, so that no phrase gets two and no core role is given twice.
#
# Our **neural** labeller, the one that `rolebook roles` uses, is slower and better. It adds an encoder, which
# [a later lesson](neural_linker.ipynb) explains, with small trained corrections called adapters (Hu and others 2022).
#
# [An experiment](experiments/labeller.ipynb) labels sentences that played no part in training. Suppose that a text has ten
# arguments, and a labeller offers five, of which four are right. Its **precision** is 4 in 5, or 80%, and its **recall** is
# 4 in 10, or 40%. **F1** is a mean that leans to the lower of the two: twice their product, divided by their sum, here 53%.

# %% tags=["hide-input"]
from helpers.results import recorded

GROUPS = {
    "ARG0": "agents (ARG0)",
    "ARG1": "patients (ARG1)",
    "ARGM-LOC": "places",
    "ARGM-MNR": "manners",
    "nominal": "all arguments of nouns",
}
scores = recorded("neural_labeller", "neural_labeller").query("system == 'end to end'")
scores = scores.set_index("arguments").loc[list(GROUPS)].rename(index=GROUPS)
intervals(
    scores.assign(kind=scores["model"]).reset_index(), "f1", "model", "arguments",
    "Agents and patients are easy; places, manners and nouns are hard",
    "F1 from raw text, with its 95% interval. An argument needs the right role and head word.",
    "F1 (%)",
)  # fmt: skip

# %% [markdown]
# On `ARG0` and `ARG1` the linear labeller scores {glue:text}`arg0:.0f` and {glue:text}`arg1:.0f`. Rules that read
# roles off the grammar, much as TypeDM does, score {glue:text}`rules_arg0:.0f` and {glue:text}`rules_arg1:.0f`. But the
# roles that we most need the labeller for are its weakest: {glue:text}`place:.0f` on places and {glue:text}`manner:.0f` on
# manners, which include many instruments. In *ate the soup with a friend* it treats the friend as it would a spoon,
# where the neural labeller sees company. And in *The girl promised her mother to feed the cat*, both wrongly have
# the mother do the feeding.
#
# ## SDDM: the roles are the links
#
# With a labeller, a memory no longer needs grammar to stand in for roles. SDDM (Sayeed and Demberg 2014) makes a
# triple of each argument's head noun, its label and its verb. The **head** of an argument is its main word, past any preposition: *stone*, in *with a stone*.

# %%
corpus = parse("""The boy broke the window with a stone. The window broke.
The girl ate the soup with a spoon. The farmer sold the cow to a neighbour.""")
events = [event for found in labeller.label(corpus) for event in found]

triples = [
    (f"{argument.head.lemma}-n", argument.role, f"{event.predicate.lemma}-v")
    for event in events
    for argument in event.arguments
]
assert triples == sddm_links(events)
triples

# %% [markdown]
# The window is an `ARG1` both times, where TypeDM would make it an agent the second time. From here on SDDM is like
# any memory: it counts the triples' occurrences and weights them by LMI. The 2015 paper maps its links to thematic
# roles like this.
#
# | role | TypeDM | SDDM and SDDMX |
# | --- | --- | --- |
# | agent | `sbj_tr`, `sbj_intr` | `ARG0` |
# | patient | `obj` | `ARG1` |
# | instrument | `with` | `ARGM-MNR`, `ARG2`, `ARG3` |
# | location | `in`, `at`, `on` | `ARGM-LOC` |
#
# The third row is a compromise, because PropBank has no one label for instruments. The stone is the `ARG2` of
# *break*. But the `ARG2` of *sell* is the buyer, so the neighbour becomes an instrument too.
#
# ## SDDMX: nouns that share an event
#
# In SDDM a noun is known only by its verbs. That soup goes with spoons is lost. So SDDMX also links each two nouns
# of one event, and names the link after the verb. The nouns go in the order of their labels, so that active and
# passive give the same triple.

# %%
together = [
    (f"{a.head.lemma}-n", f"{event.predicate.lemma}-v", f"{b.head.lemma}-n")
    for event in events
    for a, b in combinations(sorted(event.arguments, key=lambda a: a.role), 2)
]
assert together == co_argument_links(events)
[triple for triple in together if "eat-v" in triple]

# %% [markdown]
# These links hardly change a verb's fillers. They change the *vectors* of the nouns, and so which nouns count as
# similar. A link for every verb would spread the counts too thin, so only the 400 most frequent verbs name links.
#
# ## At full size
#
# Our three spaces have read the same text. The roles are the linear labeller's, since it is far faster. Here are the
# fillers of `verb` and `role`, by grammar and by roles.

# %%
fillers = {
    name: pd.Series(space.fillers(verb, role, n).index.map(bare))
    for name, space in {"TypeDM": typedm, "SDDM": open_space("sddm")}.items()
    if space.lookup(verb, "v")
}
show(pd.DataFrame(fillers))

# %% tags=["remove-input"]
shared = [noun for noun in fillers["TypeDM"] if noun in set(fillers.get("SDDM", []))]
say(f"Among the {role}s of “{verb}”, the two lists share {listing(shared)}.")

# %% [markdown]
# Each space has its own strays. Among TypeDM's agents, look for subjects that do nothing, as in *war broke out*.
# The labeller lets some of those through too. A few words cannot show which space is better, so
# [the results](results.ipynb) put that question to people's ratings.
#
# ## Take-aways
#
# - A semantic role stays the same when the grammar changes. Nouns have roles too.
# - A labeller weighs features of each phrase. It is reliable on agents and patients, and much less so on places and manners.
# - Cross-validation tests on each part of the data in turn, with a model that was trained on the rest.
# - SDDM links a noun to its verb by its role. SDDMX also links the nouns of one event.
# - Roles remove some of grammar's noise, and bring in the labeller's mistakes and PropBank's numbering.
#
# ## Exercises

# %% [markdown] tags=["exercise"]
# **Pencil: F1.** A labeller finds 80 arguments, of which 60 are right. The annotators marked 100. What are its
# precision, recall and F1?

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# Precision is 60 / 80 = 75% and recall is 60 / 100 = 60%. F1 = 2 · 75 · 60 / (75 + 60) ≈ 66.7.
#
# </details>

# %% [markdown] tags=["exercise"]
# **Think: a leak between folds.** A corpus holds every sentence twice, and you deal its sentences into ten folds at random.
# What will cross-validation say of a labeller that only memorises? How should you have dealt them?

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# About nine test sentences in ten have their copy in the training folds, so the labeller looks excellent. Keep copies in
# one fold. For the same reason our experiments keep all the items of one verb, or of one text, in one fold.
#
# </details>

# %% [markdown] tags=["exercise"]
# **Pencil: count the triples.** How many triples does *At the market the farmer sold the cow to a neighbour*
# give SDDM? How many more does it give SDDMX?

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# Four nouns give four triples, and their 4 · 3 / 2 pairs give six more.
#
# </details>

# %% [markdown] tags=["exercise"]
# **Code: teach the toy.** Write `after_learning`, and teach the toy about *break* with one example. Does it
# then know about *shatter*?


# %% tags=["answer"]
def after_learning(example, role, text):
    """The role of text's first noun, once the toy has also seen example's with this role."""
    more = [*labelled, (nouns(example)[0], role)]
    matrix = vectoriser.fit_transform([features(noun) for noun, _ in more])
    svm.fit(matrix, [role for _, role in more])
    return svm.predict(vectoriser.transform([features(nouns(text)[0])]))[0]


# %% tags=["check"]
with check() as expect:
    expect(after_learning("The cup broke.", "ARG1", "The glass broke."), "ARG1")
    expect(after_learning("The dog barked.", "ARG0", "The glass broke."), "ARG0")

# %% tags=["hidden-check"]
with check() as expect:
    expect(after_learning("The door opened.", "ARG1", "The gate opened."), "ARG1")
    expect(after_learning("The door opened.", "ARG1", "The boy smiled."), "ARG0")
    expect(after_learning("The bird sang.", "ARG0", "The wax melted."), "ARG1")

# %% tags=["solution"]
for text in ("The glass broke.", "The glass shattered.", "The baby slept."):
    print(text, after_learning("The cup broke.", "ARG1", text))

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# It has no feature that tells *shatter* from *sleep*, so it must give both one answer. The full labeller also
# sees a class of similar verbs, and the class of the noun.
#
# </details>

# %% [markdown] tags=["exercise"]
# **Think: past the full stop.** *The minister arrived in France on Monday. The visit lasted three days.* Who
# visited what, according to you? And according to the labeller?

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# The visit has no arguments in its own sentence, and the labeller looks no further. A reader takes them from
# the sentence before. [The second half of the book](implicit_arguments.ipynb) is about that.
#
# </details>
