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
# # Experiment: how good are the role labellers?
#
# SDDM, induction and the linkers all start from semantic roles that a program assigned. How often are
# those roles right? **Mostly, for verbs; less often for nouns.** From the words alone, the linear labeller has an F1 of
# {glue:text}`linear_verbs:.1f` on the arguments of verbs and {glue:text}`linear_nouns:.1f` on those of
# nouns. The neural labeller has {glue:text}`neural_verbs:.1f` and {glue:text}`neural_nouns:.1f`. Both
# are weak on places and manners, which the study of thematic fit needs for its locations and
# instruments, and those are where the neural one gains most.
#
# [The lesson on semantic roles](../semantic_roles.ipynb) explains how the two work.
#
# *The default run takes under a minute, and gives the neural labeller only the first 150 sentences.
# This gives it them all, in a few minutes:* `rolebook run experiments/labeller -p full true`

# %% tags=["parameters"]
full = False  # give the neural labeller the whole split too
split = "test"  # or dev, which is the one to look at while changing a labeller
labeller = ""  # a folder that `rolebook train` wrote; empty for the shipped one
neural_labeller = ""  # likewise, from `rolebook train --model neural-labeller`
out = ""  # a folder that gets this run's tables as CSV files
record = False  # replace the recorded tables; the neural labeller's only with `full`

# %%
import pandas as pd

from helpers.charts import intervals
from helpers.lessons import one_of, say, show
from helpers.results import recorded_tables
from rolebook.records import report

tables = recorded_tables("labeller") | recorded_tables("neural_labeller")

# %% tags=["glue"]
from helpers.lessons import glue
from helpers.results import recorded

both = recorded("neural_labeller", "neural_labeller").query("system == 'end to end'")
f1 = both.pivot_table("f1", "arguments", "model")
gain = recorded("neural_labeller", "gains").query("system == 'end to end'")
gain = gain.set_index("arguments")
assert (gain["ci_low"] > 0).all()
for hardest in (*(f1[model].nsmallest(2) for model in f1), gain["gain"].nlargest(2)):
    assert set(hardest.index) == {"ARGM-LOC", "ARGM-MNR"}
sizes = recorded("labeller", "predicates").query("task == 'predicate'")
glue(
    linear_verbs=f1.loc["verbal", "linear"],
    linear_nouns=f1.loc["nominal", "linear"],
    neural_verbs=f1.loc["verbal", "neural"],
    neural_nouns=f1.loc["nominal", "neural"],
    gain_verbs=gain.loc["verbal", "gain"],
    gain_places=gain.loc["ARGM-LOC", "gain"],
    predicates=sizes["gold"].sum(),
)

# %% [markdown]
# ## Method
#
# We use the test split of the English Web Treebank, where PropBank's annotators labelled
# {glue:text}`predicates:,` verbs and nouns. Their labels are the right answers, or **gold**. Both labellers learnt from the train split, and their
# settings were chosen on the dev split. Auxiliaries and adjectives do not count as predicates, nor a
# relative pronoun or a second piece of an argument (`R-ARG0`, `C-ARG1`) as an argument. PropBank
# publishes its labels apart from the words, and the few sentences where the two do not line up are
# left out. The tags and the parse are spaCy's, never the treebank's.
#
# How well a labeller does depends on how much it is told. With **gold predicates** it is told which
# words are predicates and in which roleset, and has only to find the arguments. With **gold positions**
# it must pick the rolesets too. **End to end** it gets nothing but the words.

# %% tags=["compute"]
from helpers.text import Argument, Labeller, NeuralLabeller, Proposition
from rolebook.datasets.propbank import read_treebank
from rolebook.datasets.treebank import Treebank

bank = Treebank(read_treebank(one_of("split", split, ["dev", "test"]))[0])
gold = bank.propositions()
rolesets = {each.predicate: each.roleset for sentence in gold for each in sentence}

linear = Labeller(labeller or None)
systems = {
    "gold predicates": linear.label(bank.sentences, rolesets),
    "gold positions": linear.label(bank.sentences, dict.fromkeys(rolesets)),
    "end to end": linear.label(bank.sentences),
}

# %% [markdown]
# The baseline, **rules**, learns nothing. It is given the predicates, and reads roles off the parse much
# as TypeDM does. It has no rule for times, modals or most other modifiers, so the fair place to compare
# with it is `ARG0` and `ARG1`.

# %% tags=["compute"]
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
# An argument is right if it has the right predicate, role and **head**. PropBank marks spans, so a gold
# span's head is taken from our parse; that of a prepositional phrase is its noun. All scores are
# percentages, and the 95% intervals come from resampling sentences.

# %% tags=["compute", "hide-input"]
from helpers.text import argument_table, parse
from rolebook.replication.measures import agreement, difference

PLACE = ["sentence", "predicate_at"]
MATCH = [*PLACE, "role", "head_at"]
EMBEDDED = {"xcomp": "control", "relcl": "relative clause", "conj": "conjunct"}
kinds = dict(zip(rolesets, (each.kind for each in bank.gold), strict=True))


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
common = sorted(right["role"].value_counts().loc[lambda count: count >= 50].index)
groups = {kind: f"kind == '{kind}'" for kind in ("verbal", "nominal")}
groups |= {role: f"role == '{role}'" for role in common}


def score(ours, query, on=MATCH):
    return agreement(right.query(query), ours.query(query), on)


tables["scores"] = pd.DataFrame(
    {"system": system, "arguments": name} | score(ours, query)
    for system, ours in found.items()
    for name, query in groups.items()
)
tables["spans"] = pd.DataFrame(
    {"arguments": name}
    | score(found["gold predicates"], query, [*PLACE, "role", "start", "end"])
    for name, query in groups.items()
)

# %% tags=["glue"]
from helpers.lessons import glue
from helpers.results import recorded

f1 = recorded("labeller", "scores").pivot_table("f1", "arguments", "system")
assert (f1["end to end"] > f1["rules"]).all()
glue(
    told=f1.loc["verbal", "gold predicates"] - f1.loc["verbal", "end to end"],
    agents=f1.loc["ARG0", "gold predicates"],
    agents_by_rule=f1.loc["ARG0", "rules"],
)

# %% [markdown]
# ## The linear labeller
#
# The table gives F1 for all arguments of verbs, all of nouns, and each role that occurs 50 times or
# more. Being told the predicates is worth only {glue:text}`told:.1f` points on verbs. Learning is worth
# far more: on `ARG0`, with gold predicates, the labeller has {glue:text}`agents:.1f`, and the rules
# {glue:text}`agents_by_rule:.1f`. The last column is stricter, and owes nothing to our choice of heads:
# with gold predicates, it asks for the whole span, word for word.
#
# Among the modifiers (`ARGM`), `LOC` is a place, `MNR` a manner, `TMP` a time and `PRP` a purpose. `ADJ` and
# `ADV` are other adjectives and adverbials, `DIS` a discourse marker, `MOD` a modal and `NEG` a negation.
# `LVB` and `PRR` are the light verb and its noun in *take a walk*.

# %% tags=["hide-input"]
IN_WORDS = {"verbal": "of verbs", "nominal": "of nouns"}
scores = tables["scores"]
by_system = scores.pivot_table("f1", "arguments", "system", sort=False)
by_system["exact spans"] = tables["spans"].set_index("arguments")["f1"]
by_system.insert(0, "how many", scores.groupby("arguments")["gold"].first())
show(by_system.rename(index=IN_WORDS).rename_axis(columns=None).reset_index(), 1)

# %% tags=["compute", "hide-input"]
expected, guessed = predicates_of(gold), predicates_of(systems["end to end"])
tasks = {"predicate": PLACE, "with its roleset": [*PLACE, "roleset"]}
tables["predicates"] = pd.DataFrame(
    {"kind": kind, "task": task}
    | agreement(expected.query(groups[kind]), guessed.query(groups[kind]), on)
    for task, on in tasks.items()
    for kind in ("verbal", "nominal")
)

tables["constructions"] = pd.DataFrame(
    {"construction": name, "system": system}
    | score(found[system], f"construction == '{name}' and role in ['ARG0', 'ARG1']")
    for name in ["other verbs", "passive", *EMBEDDED.values(), "noun"]
    for system in ("gold predicates", "rules")
)

labels = found["gold predicates"][MATCH].rename(columns={"role": "label"})
fates = right.merge(labels, how="left").fillna({"label": "none"})
grid = pd.crosstab(fates["role"], fates["label"]).loc[common]
grid["other"] = grid.drop(columns=[*common, "none"]).sum(axis=1)
grid = grid[[*common, "other", "none"]]
tables["confusions"] = grid.stack().reset_index(name="arguments")

# %% tags=["glue"]
from helpers.lessons import glue
from helpers.results import recorded

finding = recorded("labeller", "predicates").pivot_table("f1", "kind", "task")
built = recorded("labeller", "constructions")
built = built.pivot_table("f1", "construction", "system")
lead = built["gold predicates"] - built["rules"]
assert set(lead.nlargest(3).index) == {"control", "relative clause", "noun"}
assert built["gold predicates"].idxmin() == "noun"
errors = recorded("labeller", "confusions").query("role != label")
missed = errors.query("label == 'none'")["arguments"].sum() / errors["arguments"].sum()
assert missed > 0.5
glue(
    verbs_found=finding.loc["verbal", "predicate"],
    nouns_found=finding.loc["nominal", "predicate"],
    verb_senses=finding.loc["verbal", "with its roleset"],
    noun_senses=finding.loc["nominal", "with its roleset"],
    missed=missed,
)

# %% [markdown]
# ### Where it errs
#
# It finds the predicates themselves with an F1 of {glue:text}`verbs_found:.1f` for verbs and
# {glue:text}`nouns_found:.1f` for nouns. If the roleset must be right too, that falls to
# {glue:text}`verb_senses:.1f` and {glue:text}`noun_senses:.1f`.
#
# Next is F1 on `ARG0` and `ARG1` by the construction that the predicate is in, with gold predicates.
# Nouns are the hardest. The lead over the rules is greatest there, under control (*she tried to
# **leave***) and in relative clauses, where an argument is not the predicate's own subject or object.

# %% tags=["hide-input"]
by_construction = tables["constructions"].pivot_table(
    "f1", "construction", "system", sort=False
)
by_construction.columns = ["linear labeller", "rules"]
show(by_construction.reset_index(), 1)

# %% [markdown]
# Last, the commonest fates of a gold argument that it gets wrong. In {glue:text}`missed:.0%` of all
# such errors the argument's head gets no role at all, so the labeller misses more than it confuses.

# %% tags=["hide-input"]
mistaken = tables["confusions"].query("role != label").nlargest(8, "arguments")
show(mistaken.set_axis(["PropBank's role", "the labeller's", "how often"], axis=1))

# %% [markdown]
# ## The neural labeller
#
# It is scored in the same way. Both labellers read the same sentences, so we compare them sentence by
# sentence. We also keep both labellers' answers for the lesson's examples, so that the lesson needs no
# encoder.

# %% tags=["compute", "hide-input"]
FIRST = 150
EXAMPLES = [
    "Who broke the window?",
    "The army's destruction of the city shocked everyone.",
    "Her refusal to sign was final.",
    "The chef sliced the bread with a knife in the kitchen.",
    "The child ate the soup with a friend.",
    "The girl promised her mother to feed the cat.",
]
neural = NeuralLabeller(neural_labeller or None)
tables["examples"] = pd.concat(
    argument_table(model.label(parse(text))).assign(model=name, sentence=text)
    for text in EXAMPLES
    for name, model in {"linear": linear, "neural": neural}.items()
)[["sentence", "model", "predicate", "role", "text"]]

end_to_end = arguments_of(neural.label(bank.sentences[: None if full else FIRST]))
first = pd.DataFrame([score(end_to_end, f"sentence < {FIRST}")])
tables["first_sentences"] = first[["precision", "recall", "f1"]]
if not full:
    say(
        f"On the first {FIRST} sentences, this run's neural labeller has an F1 of "
        f"{first['f1'].item():.1f}. What follows is the record, of the whole test split."
    )

# %% tags=["compute", "hide-input"]
COMPARED = ["verbal", "nominal", "ARG0", "ARG1", "ARG2"]
COMPARED += ["ARGM-TMP", "ARGM-LOC", "ARGM-MNR"]


def counts(ours, query):
    """For each sentence: its gold arguments, a labeller's, and how many are both."""
    theirs, ours = right.query(query)[MATCH], ours.query(query)[MATCH]
    rows = {"gold": theirs, "predicted": ours, "right": ours.merge(theirs)}
    table = pd.DataFrame({k: v["sentence"].value_counts() for k, v in rows.items()})
    return table.reindex(range(len(gold))).fillna(0)


def gain_of(ours, theirs, query):
    test = difference(counts(ours, query), counts(theirs, query))
    ends = {"gain": test.difference, "ci_low": test.ci_low, "ci_high": test.ci_high}
    return {name: 100 * share for name, share in ends.items()}


if full:
    by_network = {
        "gold predicates": arguments_of(neural.label(bank.sentences, rolesets)),
        "end to end": end_to_end,
    }
    tables["neural_labeller"] = pd.DataFrame(
        {"model": model, "system": system, "arguments": name}
        | score(answers[system], groups[name])
        for model, answers in {"linear": found, "neural": by_network}.items()
        for system in by_network
        for name in COMPARED
    )
    tables["gains"] = pd.DataFrame(
        {"system": system, "arguments": name}
        | gain_of(by_network[system], found[system], groups[name])
        for system in by_network
        for name in COMPARED
    )

# %% [markdown]
# End to end it gains {glue:text}`gain_verbs:.1f` points on the arguments of verbs and
# {glue:text}`gain_places:.1f` on places (`ARGM-LOC`), and every interval lies above zero.

# %% tags=["hide-input"]
gains = tables["gains"].replace({"arguments": IN_WORDS})
intervals(
    gains,
    "gain",
    "arguments",
    "system",
    "The neural labeller gains most on places and manners",
    "Its lead over the linear labeller, with 95% intervals. LOC is a place, MNR a manner.",
    "gain in F1, points",
)

# %% [markdown]
# Here are the end-to-end figures behind the lower panel.

# %% tags=["hide-input"]
compared = tables["neural_labeller"].query("system == 'end to end'")
compared = compared.rename(columns={"f1": "F1"}).replace({"arguments": IN_WORDS})
measures = ["precision", "recall", "F1"]
compared = compared.pivot_table(measures, "arguments", "model", sort=False)
compared.columns = [f"{measure}, {model}" for measure, model in compared.columns]
show(compared.reset_index(), 1)

# %% [markdown]
# The price is speed, since the neural labeller runs an encoder over every sentence. `rolebook roles`
# uses it, but `rolebook space`, which labels a whole corpus, keeps the linear one. All these figures are
# for web text: blogs, newsgroups, e-mails, reviews and answers. Other kinds of text are not measured.
#
# ## The record
#
# Each table that a run computes is compared with the recorded one. Another processor may round
# differently and so parse a sentence differently, so a count may differ by three. The neural labeller's
# figures may differ by half a point, which is well below its smallest gain.

# %% tags=["compute", "hide-input"]
settings = {"split": split, "labeller": labeller}
names = ["scores", "spans", "predicates", "constructions", "confusions"]
fresh = {name: tables[name] for name in names}
print(report("labeller", fresh, settings, tolerance=3, record=record, out=out))

names = ["neural_labeller", "gains"] if full else []
fresh = {name: tables[name] for name in [*names, "examples", "first_sentences"]}
print(
    report(
        "neural_labeller",
        fresh,
        settings | {"neural_labeller": neural_labeller, "full": full},
        tolerance=3,
        tighter=dict.fromkeys(["precision", "recall", "f1", "gain"], 0.5),
        record=record and full,
        out=out,
        in_full={"full": True} if full else None,
        notebook="labeller",
    )
)
