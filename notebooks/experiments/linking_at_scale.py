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
#     needs: [tne, gum, allsides-news, parser, nltk_data, encoder]
#     result: summary
# ---

# %% [markdown]
# # Experiment: does induced data help, on thousands of gaps?
#
# [Experiment 1](linking.ipynb) has too few test links to see a small gain. Here we ask the paper's question
# again on TNE, whose test split has thousands. A linker learns from a small sample of people's links: alone, with heuristic
# data, with induced data, or with more of people's links. [The lesson](../linker.ipynb) discusses the results.
#
# *By default this is a trial on a few texts, which takes a minute or two and shows only that the code runs. The record
# takes about half an hour on two cores:*
#
# ```bash
# rolebook run experiments/linking_at_scale -p trial false -p record true
# ```

# %% tags=["parameters"]
trial = True  # a few texts and one seed
out = ""  # a folder that gets this run's tables as CSV files
record = False  # replace the recorded tables; a trial cannot

# %%
import random
from dataclasses import replace

import numpy as np
import pandas as pd

from helpers.implicit import Linker, induced_manifest
from helpers.implicit.dataset import SHIPPED_WITHOUT_LINKER
from helpers.implicit.linking import paper
from helpers.implicit.linking.open_roles import unfilled
from helpers.lessons import say, show
from helpers.results import recorded, report
from helpers.text import Labeller
from helpers.text.encoder import Encoder
from rolebook.datasets.annotated import Case, Linked
from rolebook.datasets.tne import read_tne
from rolebook.datasets.tne_gaps import Gaps
from rolebook.replication.linking.conditions import (
    bayes_picks,
    constituent_table,
    solvable,
)
from rolebook.replication.linking.gap_examples import (
    gold_examples,
    is_gap,
    slot_examples,
    with_random_fillers,
)
from rolebook.replication.linking.gap_head import curve_links
from rolebook.replication.measures import difference, scores, with_intervals
from rolebook.training.examples import heuristic_examples, induced_examples
from rolebook.training.neural_examples import from_tne
from rolebook.workers import results

SIZES = (2, 3, 4, 5) if trial else (5, 15, 50, 150)  # gold texts
SMALL, LARGE = SIZES[1], SIZES[-1]
SEEDS = range(1 if trial else 3)
DEV = 4 if trial else 100
NEURAL, PAPER = "neural head", "paper's linker"

# %% [markdown]
# ## The data
#
# A gap, and a right link, are as in [the neural linker's experiment](neural_linking.ipynb). The small gold sample
# is 15 training texts, which have about as many links as SemEval's training story. Each seed draws its own texts, and a larger
# sample contains the smaller ones. Every system gets the threshold with the best F1 on the same 100 development texts.
#
# The shipped neural linker learnt from all of TNE's training split, so an instance that it vouched for could smuggle TNE's labels in.
# The induced instances are therefore [those selected without it](../../book/induced.md), with a core role as in the paper. The heuristic ones are
# GUM's pronouns, hidden. In both, a slot counts only if its filler is not mentioned in its own sentence.

# %% tags=["remove-output"]
assert "--without linker" in induced_manifest(SHIPPED_WITHOUT_LINKER)["command"]
labeller, knowledge = Labeller(), Linker().knowledge
pool = read_tne("train", 2 * LARGE)
judged_on = read_tne("dev", DEV) + read_tne("test", 4 if trial else None)
pool_gaps, gaps = ([Gaps(*each) for each in own] for own in (pool, judged_on))
orders = [random.Random(seed).sample(range(len(pool)), LARGE) for seed in SEEDS]
extras = {
    "heuristic": heuristic_examples(labeller, 1 if trial else None),
    "induced": induced_examples(labeller, 8 if trial else None, SHIPPED_WITHOUT_LINKER),
}

# %%
true_links = pd.Series([len(each.prepositions) for each in gaps])
runs, amounts = [], {}


def add(linker, extra, size, seed, links):
    """Judge a system's links, choose its threshold, and keep each test text's counts."""
    links = pd.concat(gaps[n].judged(own) for n, own in links.groupby("text"))
    dev = links[links["text"] < DEV].sort_values("confidence", ascending=False)
    dev = dev.assign(right=dev["right"].cumsum(), predicted=range(1, len(dev) + 1))
    dev = dev.drop_duplicates("confidence", keep="last")
    f1 = dev["right"] / (dev["predicted"] + true_links[:DEV].sum())
    least = dev["confidence"].iloc[f1.argmax()]
    kept = links[links["confidence"] >= least].groupby("text")["right"]
    counts = pd.DataFrame({"gold": true_links})
    counts = counts.assign(predicted=kept.size(), right=kept.sum()).fillna(0)[DEV:]
    run = {"linker": linker, "extra": extra, "texts": size, "seed": seed}
    gold_links = sum(len(pool_gaps[n].prepositions) for n in orders[seed][:size])
    runs.append(
        counts.rename_axis("text").reset_index().assign(**run, links=gold_links)
    )


# %% [markdown]
# ## The paper's linker
#
# It opens the roles of each listed predicate. Its SVM learns from the gold sample which of them have a filler, and its naive Bayes, with the paper's four
# features, learns from the sample and the extra data which phrase that is. TNE has prepositions and no roles, so a gold link gets the
# role that the labeller gives its phrase when that is put back. The candidates are those of the two earlier sentences, and the threshold is on the SVM's margin.


# %%
def with_slots(text, annotation, own):
    fillers = from_tne(text, annotation).fillers if annotation else {}
    cases = [
        Case(slot, frozenset(fillers.get(slot.key, ())))
        for proposition in text.propositions
        if proposition.predicate.start in own.predicates
        for slot in unfilled(proposition, knowledge.roles)
    ]
    return Linked(text, cases, text.name)


def earlier_candidates(texts):
    table = constituent_table(texts, knowledge)
    pairs = zip(table["candidate"], table["slot"], strict=True)
    return table[[c.head.sentence < slot.predicate.sentence for c, slot in pairs]]


def only_gaps(texts):
    return [replace(each, cases=[*filter(is_gap, each.cases)]) for each in texts]


def described(slots):
    return [paper.slot_features(slot, knowledge.role(slot)) for slot in slots]


training = [with_slots(*each, own) for each, own in zip(pool, pool_gaps, strict=True)]
asked = [with_slots(t, None, own) for (t, _), own in zip(judged_on, gaps, strict=True)]
text_of = {case.slot: n for n, each in enumerate(asked) for case in each.cases}
candidates = earlier_candidates(asked)
gold_table = solvable(earlier_candidates(only_gaps(training)))
extra_tables = {"none": gold_table[:0]}
for name, texts in extras.items():
    extra_tables[name] = solvable(earlier_candidates(only_gaps(texts)))
for name, table in extra_tables.items():
    amounts[PAPER, name] = table["slot"].nunique()

for seed in SEEDS:
    for size in SIZES:
        sample = [training[n] for n in orders[seed][:size]]
        cases = [case for each in sample for case in each.cases]
        svm = paper.resolvability_svm()
        svm.fit(described(case.slot for case in cases), [*map(is_gap, cases)])
        margins = dict(
            zip(text_of, svm.decision_function(described(text_of)), strict=True)
        )
        own = gold_table[gold_table["text"].isin([each.group for each in sample])]
        for name, table in extra_tables.items():
            picks = bayes_picks(solvable(own, table), candidates, paper.FEATURES[:4])
            links = pd.DataFrame(
                (
                    text_of[s],
                    s.predicate.start,
                    c.span[0].start,
                    c.span[-1].end,
                    margins[s],
                )
                for s, c in picks.items()
            )
            links.columns = ["text", "predicate_start", "antecedent_start", "antecedent_end", "confidence"]  # fmt: skip
            add(PAPER, name, size, seed, links)

# %% [markdown]
# ## The neural head
#
# This is the [neural linker's](../neural_linker.ipynb) head on the same frozen encoder, but it starts from random weights and learns nothing except gaps: no
# coreference, and none of TNE's other links. With extra data it first learns to rank each slot's filler above the other phrases of its window. Then it learns from the gold sample.
#
# Any first training might help, simply by teaching the head to prefer nearby phrases. So a **control** has the induced texts and gaps, with each filler replaced by a random
# phrase at the same distance. We also try a quarter of the induced data.

# %% tags=["remove-output"]
encoder = Encoder(keep=True)
gold_windows, test_windows = (
    [[*gold_examples(t, own, encoder)] for (t, _), own in zip(*each, strict=True)]
    for each in [(pool, pool_gaps), (judged_on, gaps)]
)
windows = {"none": []}
for name, texts in extras.items():
    windows[name] = [each for text in texts for each in slot_examples(text, encoder)]
windows["a quarter of induced"] = windows["induced"][::4]
generator = np.random.default_rng(0)
windows["random fillers"] = [
    with_random_fillers(w, generator) for w in windows["induced"]
]
for name, own in windows.items():
    amounts[NEURAL, name] = sum(len(each.rows) for each in own)


def trained(name, extra, sizes, golds, test, seed):
    return name, sizes, seed, curve_links(extra, golds, test, seed)


tasks = []
for name, extra in windows.items():
    sizes = SIZES if name == "none" or name in extras else [SMALL]
    for seed, order in enumerate(orders):
        golds = [[w for n in order[:size] for w in gold_windows[n]] for size in sizes]
        tasks.append((name, extra, sizes, golds, test_windows, seed))
workers = 1 if trial else None
for name, sizes, seed, found in results(
    trained, tasks, len(tasks), "Training", workers
):
    for size, links in zip(sizes, found, strict=True):
        add(NEURAL, name, size, seed, links)

# %% [markdown]
# ## The results
#
# A system's counts are averaged over the seeds. An interval is 95%, from resampling the test texts, and so leaves out the luck of the seeds: `least` and `most` are
# the F1 of the worst seed and of the best. `instances` is how many of the extra data's slots the linker could learn from.

# %% tags=["recorded:curves"]
COUNTS, KEY = ["right", "predicted", "gold"], ["linker", "extra", "texts"]
systems = dict(list(pd.concat(runs).groupby(KEY)))


def counts_of(*key):
    return systems[key].groupby("text")[COUNTS].mean()


def f1_by_seed(*key):
    total = systems[key].groupby("seed")[COUNTS].sum()
    return 2 * total["right"] / (total["predicted"] + total["gold"])


curves = pd.DataFrame(
    {
        **dict(zip(KEY, key, strict=True)),
        "links": round(own["links"].mean()),
        "instances": amounts[key[:2]],
        **scores(counts_of(*key)),
        "least": f1_by_seed(*key).min(),
        "most": f1_by_seed(*key).max(),
    }
    for key, own in systems.items()
)
show(curves.pivot_table("f1", ["linker", "extra"], "links"), 3)

# %% tags=["recorded:linking_at_scale"]
SYSTEMS = {
    "gold alone": ("none", SMALL),
    "with heuristic": ("heuristic", SMALL),
    "with induced": ("induced", SMALL),
    "with more gold": ("none", LARGE),
    "with a quarter of induced": ("a quarter of induced", SMALL),
    "with random fillers": ("random fillers", SMALL),
}
named = pd.DataFrame(
    (prefix + system, linker, *key)
    for linker, prefix in {NEURAL: "", PAPER: f"{PAPER}, "}.items()
    for system, key in SYSTEMS.items()
)
summary = named.set_axis(["system", *KEY], axis=1).merge(curves)
show(with_intervals(summary.drop(columns=KEY)), 3)

# %% [markdown]
# Each lead gets a randomisation test over texts, and a count of the seeds that agree on its direction.

# %% tags=["recorded:tests"]
RIVALS = {
    "Induced data raises F1": "none",
    "Induced data beats heuristic data": "heuristic",
    "Induced data beats random fillers": "random fillers",
}
rows = []
for linker in (PAPER, NEURAL):
    for claim, rival in RIVALS.items():
        ours, theirs = (linker, "induced", SMALL), (linker, rival, SMALL)
        if theirs in systems:
            test = difference(counts_of(*ours), counts_of(*theirs))
            leads = f1_by_seed(*ours) - f1_by_seed(*theirs)
            agreeing = int((leads * test.difference > 0).sum())
            figures = test.difference, test.ci_low, test.ci_high, test.p
            rows.append((linker, claim, *figures, agreeing, len(SEEDS)))
columns = ["linker", "claim", "difference", "ci_low", "ci_high", "p"]
tests = pd.DataFrame(rows, columns=[*columns, "seeds_agreeing", "seeds"])
show(tests, 3)

# %% [markdown]
# ## What is an instance worth?
#
# We read off the neural head's gold curve how many links alone would give the F1 that it has with the extra data, interpolating in the logarithm of their number. The
# links saved, divided by the instances, are the **worth** of one. Beyond the ends of the curve there is nothing to read, and the cell is empty. The curve is nearly flat, so a small change in F1 moves the worth far.

# %% tags=["recorded:worth"]
head = curves.query("linker == @NEURAL")
alone = head.query("extra == 'none'").sort_values("links")
worth = head.query("extra != 'none'")[["extra", "links", "instances", "f1"]]
as_good = np.interp(
    worth["f1"], alone["f1"].cummax(), np.log(alone["links"]), np.nan, np.nan
)
worth = worth.assign(as_good_as=np.exp(as_good).round())
worth["worth"] = (worth["as_good_as"] - worth["links"]) / worth["instances"]
show(worth, 3)

# %% [markdown]
# ## The record

# %% tags=["remove-input"]
if trial:
    say("The tables above are from a trial, and mean nothing. This is the record:")
    kept = recorded("linking_at_scale", "linking_at_scale")
    show(with_intervals(kept.drop(columns=KEY)), 3)
    show(recorded("linking_at_scale", "tests"), 3)
    show(recorded("linking_at_scale", "worth"), 3)

# %%
tables = {
    "linking_at_scale": summary,
    "curves": curves,
    "tests": tests,
    "worth": worth,
}
loose = ["right", "predicted", "instances", "links", "p", "as_good_as", "worth"]
options = {"tolerance": 0.02, "unchecked": loose, "record": record, "out": out}
settings, in_full = {"trial": trial}, {"trial": False}
print(report("linking_at_scale", tables, settings, in_full=in_full, **options))
