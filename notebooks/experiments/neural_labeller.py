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
#     needs: [ewt-propbank, ewt-text, parser, encoder]
#     result: scores
# ---

# %% [markdown]
# # Experiment: the neural labeller
#
# We score the neural labeller beside the linear one, by the measure of [that one's experiment](labeller.ipynb): an argument
# is right if its predicate, its role and its head are. [The lesson on semantic roles](../semantic_roles.ipynb) discusses the result.
#
# *By default this is a trial on 150 sentences, which takes half a minute. The record is of the whole test split, and takes three minutes:*
#
# ```bash
# rolebook run experiments/neural_labeller -p sentences 0 -p record true
# ```

# %% tags=["parameters"]
sentences = 150  # how many of the split's first sentences, 150 or more; 0 for all
split = "test"  # or dev, which is the one to look at while changing the labeller
labeller = ""  # a folder that `rolebook train` wrote; empty for the shipped labeller
out = ""  # a folder that gets this run's tables as CSV files
record = False  # replace the recorded tables; only a run on the whole test split can

# %%
import numpy as np
import pandas as pd

from helpers import RolebookError
from helpers.lessons import one_of, say, show
from helpers.results import recorded, report
from helpers.text import Labeller, NeuralLabeller, argument_table, parse
from rolebook.datasets.propbank import read_treebank
from rolebook.datasets.treebank import Treebank
from rolebook.replication.measures import agreement, difference

if not (isinstance(sentences, int) and (sentences == 0 or sentences >= 150)):
    raise RolebookError(f"sentences must be 0, or 150 or more, not {sentences!r}.")
labelled, _ = read_treebank(one_of("split", split, ["dev", "test"]))
bank = Treebank(labelled[: sentences or None])
models = {"linear": Labeller(), "neural": NeuralLabeller(labeller or None)}

# %% [markdown]
# ## Arguments
#
# With **gold predicates** a labeller is told the predicates and their rolesets. **End to end** it has only the words.

# %%
gold = bank.propositions()
rolesets = {each.predicate: each.roleset for own in gold for each in own}
kinds = {
    bank.forest.tokens[row]: each.kind
    for row, each in zip(bank.rows, bank.gold, strict=True)
}


def arguments_of(propositions):
    """A row for each argument, with whether its predicate is verbal or nominal."""
    guessed = {"VERB": "verbal", "AUX": "verbal"}
    table = argument_table(propositions)
    places = zip(table["sentence"], table["predicate_at"], strict=True)
    tokens = [bank.sentences[number][index] for number, index in places]
    kind = [kinds.get(token) or guessed.get(token.pos, "nominal") for token in tokens]
    return table.assign(kind=kind)


right = arguments_of(gold)
found = {
    (model, system): arguments_of(models[model].label(bank.sentences, given))
    for model in models
    for system, given in {"gold predicates": rolesets, "end to end": None}.items()
}

# %% tags=["recorded:neural_labeller"]
MATCH = ["sentence", "predicate_at", "role", "head_at"]
groups = {kind: f"kind == '{kind}'" for kind in ("verbal", "nominal")}
for role in ["ARG0", "ARG1", "ARG2", "ARGM-TMP", "ARGM-LOC", "ARGM-MNR"]:
    groups[role] = f"role == '{role}'"
scores = pd.DataFrame(
    {"model": model, "system": system, "arguments": name}
    | agreement(right.query(query), own.query(query), MATCH)
    for (model, system), own in found.items()
    for name, query in groups.items()
)
show(scores.query("model == 'neural'").reset_index(drop=True), 1)

# %% [markdown]
# ## Is the gain more than chance?
#
# Both labellers read the same sentences, so we compare them sentence by sentence. The gain is in points of F1.


# %% tags=["recorded:gains"]
def counts(ours, query):
    theirs, ours = (each.query(query)[MATCH] for each in (right, ours))
    tables = {"gold": theirs, "predicted": ours, "right": ours.merge(theirs)}
    table = pd.DataFrame({k: v["sentence"].value_counts() for k, v in tables.items()})
    return table.reindex(range(len(gold))).fillna(0)


gains = pd.DataFrame(
    (system, name, 100 * test.difference, 100 * test.ci_low, 100 * test.ci_high)
    for system in ("gold predicates", "end to end")
    for name, query in groups.items()
    for test in [
        difference(*(counts(found[m, system], query) for m in ("neural", "linear")))
    ]
).set_axis(["system", "arguments", "gain", "ci_low", "ci_high"], axis=1)
show(gains, 1)

# %% [markdown]
# ## The record
#
# The record has both labellers' answers for the lesson's sentences, so that its page needs no encoder. It also has the figures
# for the first 150 sentences, and every run checks the shipped model against those.

# %% tags=["recorded:examples"]
EXAMPLES = [
    "Who broke the window?",
    "The army's destruction of the city shocked everyone.",
    "Her refusal to sign was final.",
    "The chef sliced the bread with a knife in the kitchen.",
    "The child ate the soup with a friend.",
    "The girl promised her mother to feed the cat.",
]
examples = pd.concat(
    argument_table(models[model].label(parse(text))).assign(model=model, sentence=text)
    for text in EXAMPLES
    for model in models
)[["sentence", "model", "predicate", "role", "text"]].reset_index(drop=True)
show(examples.query("model == 'neural'").drop(columns="model"))

# %% tags=["recorded:first_sentences"]
first = (t.query("sentence < 150") for t in (right, found["neural", "end to end"]))
first = pd.DataFrame([agreement(*first, MATCH)])[["precision", "recall", "f1"]]
if not (record or labeller) and split.lower() == "test":
    then = recorded("neural_labeller", "first_sentences")
    assert np.allclose(first, then, atol=0.5), "the shipped model has changed"
show(first, 1)

# %% tags=["remove-input"]
if sentences:
    say(
        f"The tables above are from a trial on {sentences} sentences. This is the record:"
    )
    show(recorded("neural_labeller", "neural_labeller").query("model == 'neural'"), 1)

# %%
tables = {
    "neural_labeller": scores,
    "gains": gains,
    "examples": examples,
    "first_sentences": first,
}
settings = {"sentences": sentences, "split": split, "labeller": labeller}
options = {"tolerance": 3, "record": record, "out": out, "in_full": {"sentences": 0}}
print(report("neural_labeller", tables, settings, **options))
