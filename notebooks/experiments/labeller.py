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
#     needs: [ewt-propbank, ewt-text, parser]
#     result: scores
# ---

# %% [markdown]
# # Experiment: how good is the role labeller?
#
# This is the run behind the figures of [the lesson on semantic roles](../semantic_roles.ipynb). It
# parses held-out sentences of the English Web Treebank, labels them, and compares the labels with those
# that PropBank's annotators gave. The labeller learnt from the official train split, and its settings
# were chosen on the dev split.
#
# *Runs in under a minute, once the treebank is downloaded.*

# %% tags=["parameters"]
split = "test"  # or dev, which is the one to look at while changing the labeller
labeller = ""  # a folder that `rolebook train` wrote; empty for the shipped labeller
out = ""  # a folder that gets this run's tables as CSV files
record = False  # replace the recorded tables; only a run with the defaults can

# %%
import pandas as pd

from helpers.charts import parse_and_roles
from helpers.lessons import one_of, say, show
from helpers.results import report
from helpers.text import Argument, Labeller, Proposition, argument_table
from rolebook.datasets.propbank import read_treebank
from rolebook.datasets.treebank import Treebank
from rolebook.replication.measures import agreement

model = Labeller(labeller or None)
labelled, lost = read_treebank(one_of("split", split, ["dev", "test"]))
bank = Treebank(labelled)
gold = bank.propositions()

# %% tags=["remove-input"]
say(
    f"The split has {len(labelled):,} sentences and {len(bank.gold):,} predicates. PropBank publishes "
    f"its labels apart from the words, and {lost} more sentences are left out because the two do not "
    "line up. Auxiliaries and adjectives are not counted as predicates, and a relative pronoun or a "
    "second piece of an argument (`R-ARG0`, `C-ARG1`) is not counted as an argument."
)

# %% [markdown]
# ## Four systems
#
# How well a labeller does depends on how much it is told. With **gold predicates** it is told which
# words are predicates and in which roleset, and has only to find the arguments. With **gold positions**
# it must pick the rolesets too. **End to end** it gets nothing but the words. In all three the tags and
# the parse are spaCy's, never the treebank's.

# %%
rolesets = {each.predicate: each.roleset for found in gold for each in found}
systems = {
    "gold predicates": model.label(bank.sentences, rolesets),
    "gold positions": model.label(bank.sentences, dict.fromkeys(rolesets)),
    "end to end": model.label(bank.sentences),
}

# %% [markdown]
# The fourth is a baseline that learns nothing. It is given the predicates, and reads roles off the parse
# much as TypeDM does. It has no rule for times, modals or most other modifiers, so the fair place to
# compare with it is `ARG0` and `ARG1`.

# %%
RULES = {
    "nsubj": "ARG0", "agent": "ARG0", "poss": "ARG0", "neg": "ARGM-NEG",
    "dobj": "ARG1", "nsubjpass": "ARG1", "ccomp": "ARG1", "xcomp": "ARG1", "of": "ARG1",
    "dative": "ARG2", "attr": "ARG2", "acomp": "ARG2", "with": "ARGM-MNR",
    "in": "ARGM-LOC", "at": "ARGM-LOC", "on": "ARGM-LOC",
}  # fmt: skip


def by_rule(predicate):
    arguments = []
    for child in predicate.children:
        role = RULES.get(child.lemma if child.dep == "prep" else child.dep)
        if (predicate.lemma, role) == ("be", "ARG0"):
            role = "ARG1"
        head = next(iter(child.dependents("pobj")), child)
        arguments += [Argument(role, head, (head,))] if role else []
    return Proposition(predicate, rolesets[predicate], tuple(arguments))


systems["rules"] = [[by_rule(each.predicate) for each in found] for found in gold]

# %% [markdown]
# We sort the predicates in two ways: by whether they are verbs or nouns, and by the construction that
# the parse puts them in.

# %%
kinds = {
    bank.forest.tokens[row]: each.kind
    for row, each in zip(bank.rows, bank.gold, strict=True)
}
EMBEDDED = {"xcomp": "control", "relcl": "relative clause", "conj": "conjunct"}


def described(token):
    kind = kinds.get(token, "verbal" if token.pos in ("VERB", "AUX") else "nominal")
    plain = "passive" if token.dependents("auxpass") else "other verbs"
    construction = EMBEDDED.get(token.dep, plain) if kind == "verbal" else "noun"
    return kind, construction


def predicates_of(propositions):
    rows = [
        (number, each.predicate.index, each.roleset, *described(each.predicate))
        for number, found in enumerate(propositions)
        for each in found
    ]
    columns = ["sentence", "predicate_at", "roleset", "kind", "construction"]
    return pd.DataFrame(rows, columns=columns)


def arguments_of(propositions):
    return argument_table(propositions).merge(predicates_of(propositions))


right = arguments_of(gold)
found = {name: arguments_of(propositions) for name, propositions in systems.items()}

# %% [markdown]
# ## Precision, recall and F1
#
# An argument is right if it has the right predicate, role and **head**. PropBank marks spans, so a gold
# span's head is taken from our parse; that of a prepositional phrase is its noun. The interval of F1
# comes from resampling sentences.

# %% tags=["recorded:scores"]
PLACE = ["sentence", "predicate_at"]


def score(system, query, match=("head_at",)):
    tables = right.query(query), found[system].query(query)
    return agreement(*tables, on=[*PLACE, "role", *match])


common = right["role"].value_counts().loc[lambda count: count >= 50].index
groups = {kind: f"kind == '{kind}'" for kind in ("verbal", "nominal")}
groups |= {role: f"role == '{role}'" for role in sorted(common)}
scores = pd.DataFrame(
    {"system": system, "arguments": name, **score(system, query)}
    for system in systems
    for name, query in groups.items()
)
for system in ("gold predicates", "end to end"):
    show(scores[scores["system"] == system], 1)

# %% [markdown]
# Here is F1 for all four systems. The last column is stricter, and owes nothing to our choice of
# heads: with gold predicates, it asks for the whole span, word for word.

# %% tags=["recorded:spans"]
spans = pd.DataFrame(
    {"arguments": name, **score("gold predicates", query, ("start", "end"))}
    for name, query in groups.items()
)
f1 = scores.pivot_table("f1", "arguments", "system", sort=False)
show(f1.assign(**{"exact spans": spans.set_index("arguments")["f1"]}), 1)

# %% [markdown]
# ## Predicates and their rolesets

# %% tags=["recorded:predicates"]
expected, guessed = predicates_of(gold), predicates_of(systems["end to end"])
predicates = pd.DataFrame(
    {
        "kind": kind,
        "task": task,
        **agreement(*(t[t["kind"] == kind] for t in (expected, guessed)), on=on),
    }
    for task, on in {
        "predicate": PLACE,
        "with its roleset": [*PLACE, "roleset"],
    }.items()
    for kind in ("verbal", "nominal")
)
show(predicates, 1)

# %% [markdown]
# ## Where it errs
#
# First by construction, for the two roles that every construction has, `ARG0` and `ARG1`.

# %% tags=["recorded:constructions"]
constructions = pd.DataFrame(
    {
        "construction": name,
        "system": system,
        **score(system, f"construction == '{name}' and role in ['ARG0', 'ARG1']"),
    }
    for name in ["other verbs", "passive", *EMBEDDED.values(), "noun"]
    for system in ("gold predicates", "rules")
)
show(constructions, 1)

# %% [markdown]
# Then by what became of each gold argument, with gold predicates. `none` means that its head got no
# role at all.

# %% tags=["recorded:confusions"]
ours = found["gold predicates"][[*PLACE, "head_at", "role"]]
fates = right.merge(ours.rename(columns={"role": "label"}), how="left")
fates["label"] = fates["label"].fillna("none")
grid = pd.crosstab(fates["role"], fates["label"]).loc[sorted(common)]
grid["other"] = grid.drop(columns=[*common, "none"]).sum(axis=1)
confusions = grid[[*grid.index, "other", "none"]].stack().reset_index(name="arguments")
mistaken = confusions.query("role != label")
show(mistaken.nlargest(8, "arguments").reset_index(drop=True))

# %% [markdown]
# Last, a real mistake: the shortest sentence of six words or more in which a location was taken for
# something else. The sentence and its gold labels are the treebank's.

# %% tags=["hide-input"]
wrong = fates.query("role == 'ARGM-LOC' and label not in ['ARGM-LOC', 'none']")
sizes = wrong["sentence"].map(lambda number: len(bank.sentences[number]))
for number in wrong.loc[sizes[sizes >= 6].nsmallest(1).index, "sentence"]:
    for title, each in [("PropBank's", gold), ("Our", systems["gold predicates"])]:
        parse_and_roles(
            bank.sentences[number], each[number], f"{title} roles"
        ).display()

# %% [markdown]
# ## The record
#
# Another processor may round differently and so parse a sentence differently. A count may therefore
# differ from the record by up to three; any real change to the labeller moves the counts by far more.

# %%
tables = {
    "scores": scores,
    "spans": spans,
    "predicates": predicates,
    "constructions": constructions,
    "confusions": confusions,
}
settings = {"split": split, "labeller": labeller}
print(report("labeller", tables, settings, tolerance=3, record=record, out=out))
