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
#     needs: [semeval-links, gum, allsides-news, tne, x-amr, ecb-plus, ewt-propbank,
#       ewt-text, parser, nltk_data]
#     result: linking
# ---

# %% [markdown]
# # Experiment: does induced data help a linker?
#
# Roth and Frank (2013) found that it does: in their Experiment 1, induced training data raised F1 from 0.07 to 0.12.
# **We do not find that gain.** With their linker it changes F1 on SemEval's test chapters by {glue:text}`gain:+.3f`
# (95% interval {glue:text}`low:+.3f` to {glue:text}`high:+.3f`), and on thousands of gaps in news by
# {glue:text}`paper_gain:+.3f`. A small neural linker gains {glue:text}`head_gain:.3f` there, less than its random seeds
# differ by. This is weak evidence against the paper, since more of people's labels help these linkers little too.
#
# [The lesson](../linker.ipynb) explains the linkers. By default this page retrains the paper's and checks the main table.

# %% tags=["parameters"]
full = False  # also recompute the other tables on SemEval: some minutes
at_scale = False  # also recompute the tables on TNE: half an hour, with the encoder
out = ""  # a folder that gets this run's tables as CSV files
record = False  # replace the recorded tables of full, of at_scale, or of both

# %%
from collections import ChainMap

import pandas as pd

from helpers import RolebookError
from helpers.charts import intervals
from helpers.lessons import show
from helpers.results import recorded_tables
from rolebook.records import report
from rolebook.replication.measures import difference, scores, verdict, with_intervals

if record and not (full or at_scale):
    raise RolebookError("To record, set full or at_scale too.")
# What this run computes takes the place of its record.
fresh, fresh_at_scale = {}, {}
tables = ChainMap(fresh, recorded_tables("linking"))
on_tne = ChainMap(fresh_at_scale, recorded_tables("linking_at_scale"))
OURS = {"best": "our linear linker"}
F1_ENDS = {"f1_low": "ci_low", "f1_high": "ci_high"}
ENDS = {"ci_low": "95% interval from", "ci_high": "to"}

# %% tags=["glue"]
from helpers.lessons import glue
from helpers.results import recorded

RAISES = "Induced data raises F1"
gains = recorded("linking", "verdicts").query("claim == @RAISES").set_index("reading")
gain = gains.loc["always links"]
f1 = recorded("linking", "linking").set_index("system")["f1"]
leak = recorded("linking", "leak").query("data == 'SemEval'").set_index("kind")["share"]
picked = recorded("linking", "facts").set_index("system")["facts"]["with induced"]
loss = recorded("linking", "ablation").set_index(["part", "measure"])
of_fit, of_salience = loss.loc["thematic fit"], loss.loc["salience"]
news = recorded("linking", "news")["precision"]
scale = recorded("linking_at_scale", "linking_at_scale").set_index("system")
alone, more = scale.loc["gold alone"], scale.loc["with more gold"]
tne = recorded("linking_at_scale", "tests").query("claim == @RAISES")
paper_gain, head_gain = tne["difference"]

assert (gains["ci_high"] < 0.05).all() and (gains["p"] > 0.05).all()
assert list(f1.nlargest(2).index) == ["best", "nearest subject"]
assert "prominence" not in picked and leak["nominal"] > 4 * leak["verbal"]
assert (of_fit["ci_low"] < 0).all() and of_fit["difference"]["test F1"] > 0
assert loss["difference"].xs("test F1", level="measure").idxmax() == "salience"
assert paper_gain < 0 < head_gain < alone["most"] - alone["least"]
assert more["f1"] - alone["f1"] < 0.05 and news.max() < 0.5
glue(
    gain=gain["difference"], low=gain["ci_low"], high=gain["ci_high"], **leak,
    paper_gain=paper_gain, head_gain=head_gain, picked=picked, best=f1["best"],
    unaided=recorded("linking", "own_slots").set_index("system")["f1"]["best"],
    fit=of_fit["difference"]["test F1"], least_sure=news.iloc[0], surest=news.iloc[-1],
    gaps=alone["gold"], small=alone["links"], large=more["links"],
    more_gain=more["f1"] - alone["f1"], worst=alone["least"], luckiest=alone["most"],
)  # fmt: skip

# %% [markdown]
# ## The data
#
# SemEval-2010 Task 10 (Ruppenhofer and others 2010) has a story by Conan Doyle for training, and two chapters of another
# for the test. Their open roles, or **slots**, are listed. We add two kinds of training data:
#
# - **induced**: the core roles of [our data set](../../book/induced.md);
# - **heuristic**: as Silberer and Frank (2012) did, we hide a pronoun that fills a core role, and take its annotated
#   chain for the antecedent. The texts are GUM's. A run leaves out one that is a test text of TNE too, though
#   the shipped linker learnt from it.
#
# The story has a **leak**: {glue:text}`nominal:.0%` of its nouns' slots have an antecedent, and
# {glue:text}`verbal:.0%` of its verbs'. That is a fact about the file, not about English, so every system learns
# *whether* a slot has an antecedent from the verbs alone.

# %% tags=["compute"]
from helpers.implicit import Linker
from helpers.implicit.linking import paper
from helpers.implicit.linking.candidates import WINDOW
from helpers.text import Labeller
from rolebook.datasets.semeval import TEST, read_semeval
from rolebook.replication.linking import conditions
from rolebook.replication.linking.scorer import outcomes
from rolebook.training import linker as training

labeller, shipped = Labeller(), Linker()
knowledge = shipped.knowledge
texts = training.read_training(labeller)
test = [read_semeval(name, labeller) for name in TEST]


def is_near(case):
    backs = (case.slot.predicate.sentence - head.sentence for head in case.heads)
    return any(0 <= back <= WINDOW for back in backs)


slots = pd.DataFrame(
    (name, case.kind, 1, bool(case.heads), is_near(case))
    for name, source in {**texts, "test": test}.items()
    for text in source
    for case in text.cases
).set_axis(["data", "kind", "slots", "resolvable", "in the window"], axis=1)
by_data = slots.drop(columns="kind").groupby("data", sort=False)
fresh["sizes"] = by_data.sum().reset_index()
by_kind = slots.query("kind != ''").groupby(["data", "kind"])["resolvable"]
fresh["leak"] = by_kind.agg(slots="size", resolvable="sum", share="mean").reset_index()

# %% tags=["hide-input"]
headings = ["data", "slots", "with an antecedent", "within three sentences"]
show(tables["sizes"].set_axis(headings, axis=1))

# %% [markdown]
# ## The systems
#
# In **the paper's linker**, an SVM says whether a slot has an antecedent, and naive Bayes picks it from three sentences
# by the paper's four features. The extra data has no slot without an antecedent, so only naive Bayes learns from it. The
# baseline has the same SVM, and picks the **nearest subject**.

# %% tags=["compute"]
FOUR = paper.FEATURES[:4]
svm = conditions.trained_svm(texts["SemEval"][0], knowledge)
rows = {name: conditions.constituent_table(texts[name], knowledge) for name in texts}
data = {
    "SemEval alone": conditions.solvable(rows["SemEval"]),
    "with heuristic": conditions.solvable(rows["SemEval"], rows["heuristic"]),
    "with induced": conditions.solvable(rows["SemEval"], rows["induced"]),
}


def papers_links(chapters, may_abstain=False):
    candidates = conditions.constituent_table(chapters, knowledge)
    found = {"nearest subject": conditions.nearest_subjects(candidates)}
    for name, table in data.items():
        found[name] = conditions.bayes_picks(
            table, candidates, FOUR, may_abstain=may_abstain
        )
    margins = conditions.svm_margins(svm, candidates["slot"].unique(), knowledge)
    return {
        name: {slot: pick for slot, pick in picks.items() if margins[slot] > 0}
        for name, picks in found.items()
    }


links = papers_links(test)

# %% [markdown]
# **Our linear linker** is the shipped one. It ranks entities, some from further back, and learnt from all three kinds of
# data. Its features were worked out on ten folds of that data, and its threshold has the best F1 in those folds.

# %% tags=["compute"]
THRESHOLD = 0.08


def choices_in(chapters):
    return [e.choice for e in training.examples_of({"test": chapters}, knowledge)]


def our_links(choices, weights=shipped.weights, least=THRESHOLD):
    found = weights.links(choices)
    return {link.slot: link.antecedent for link in found if link.confidence >= least}


def table_of(links):
    return pd.DataFrame(
        {
            "system": name,
            **scores(outcomes(found, test)),
            "strict_f1": scores(outcomes(found, test, strict=True))["f1"],
        }
        for name, found in links.items()
    )


choices = choices_in(test)
links["best"] = our_links(choices)
fresh["linking"] = table_of(links)

# %% [markdown]
# ## The result
#
# A link is right if its phrase contains the head of any mention of the true filler. That is SemEval's measure, and a test
# holds our scorer to the official one. For the **strict** F1, the phrase's own head must be right.

# %% tags=["hide-input"]
linking = tables["linking"]
results = linking.replace(OURS)
dots = results.rename(columns=F1_ENDS)[["system", "f1", "ci_low", "ci_high"]]
intervals(
    dots.assign(data="SemEval's test chapters"), "f1", "system", "data",
    "Neither kind of extra data lifts the paper's linker to the baseline",
    "F1, with its 95% interval from resampling sentences. The three middle rows are the paper's linker.",
    "F1, from 0 to 1",
)  # fmt: skip

# %% tags=["hide-input"]
headings = {"f1": "F1", "strict_f1": "strict F1", "predicted": "links made"}
show(with_intervals(results).drop(columns="gold").rename(columns=headings))

# %% [markdown]
# ## The paper's claims
#
# In the paper precision tripled while recall stood still, which means that its linker made fewer links. Our copy of it always links
# once the SVM agrees, so we also try one that **may abstain**, and links only where naive Bayes finds a candidate likelier
# right than wrong. Neither gains from induced data. Each *p* below is from a randomisation test (Yeh 2000), and
# [the verdicts](verdicts.ipynb) correct it for the number of claims.
#
# The paper found its four features by cross-validation. On the story and the induced data, ours picks a different set:
# {glue:text}`picked`.

# %% tags=["compute", "hide-input"]
CLAIMS = [  # each with its rival, its measure, and the loss that it allows
    ("Induced data raises precision", "SemEval alone", "precision", 0),
    ("Induced data raises F1", "SemEval alone", "f1", 0),
    ("It costs little recall", "SemEval alone", "recall", 0.05),
    ("It beats more heuristic data in F1", "with heuristic", "f1", 0),
]


def figures_of(lead):
    return {n: getattr(lead, n) for n in ("difference", "ci_low", "ci_high", "p")}


def compared(first, second, measure="f1", margin=0):
    lead = difference(outcomes(first, test), outcomes(second, test), measure)
    return figures_of(lead) | {"verdict": verdict(lead, margin)}


if full:
    cautious = papers_links(test, may_abstain=True)
    fresh["abstaining"] = table_of({name: cautious[name] for name in data})
    fresh["verdicts"] = pd.DataFrame(
        {"reading": reading, "claim": claim}
        | compared(found["with induced"], found[rival], measure, margin)
        for reading, found in {"always links": links, "may abstain": cautious}.items()
        for claim, rival, measure, margin in CLAIMS
    )
    fresh["leads"] = pd.DataFrame(
        {"rival": name, **compared(links["best"], links[name])}
        for name in ("nearest subject", *data)
    )
    fresh["facts"] = pd.DataFrame(
        (name, table["slot"].nunique(), ", ".join(chosen), max(chosen.values()))
        for name, table in data.items()
        for chosen in [conditions.selected_features(table)]
    ).set_axis(["system", "slots", "facts", "accuracy"], axis=1)

    # For the lesson: what naive Bayes learns of three plain features.
    plain = ["prominence", "distance", "grammatical function"]
    values = data["with induced"].melt("right", plain, "fact")
    counts = pd.crosstab([values["fact"], values["value"]], values["right"]) + 1
    shares = counts / counts.groupby("fact").transform("sum")
    fresh["shares"] = shares.set_axis(["of_wrong", "of_right"], axis=1).reset_index()

# %% tags=["hide-input"]
show(tables["verdicts"].drop(columns="verdict").rename(columns=ENDS), 3)

# %% [markdown]
# ## What our linker's lead rests on
#
# We take away one of [its parts](../linker.ipynb), train again, and measure the loss. Salience matters most. Thematic fit is worth
# {glue:text}`fit:.3f` on the test chapters, but zero is inside that interval, as it is in the folds of the story and of the news.
#
# The lead also rests on the slots being listed. When our linker must find them itself, its F1 falls from
# {glue:text}`best:.2f` to {glue:text}`unaided:.2f`. On ordinary news, {glue:text}`least_sure:.0%` of its least sure links
# and {glue:text}`surest:.0%` of its surest are right, by [model-labelled verdicts](../../book/data.md#the-judged-links).

# %% tags=["compute", "hide-input"]
from dataclasses import replace

from helpers.implicit.linking.features import GROUPS
from helpers.implicit.linking.open_roles import open_slots, unfilled
from helpers.stats import proportion, share
from rolebook.datasets.annotated import Case, Linked
from rolebook.datasets.judged import judged_links


def is_right(links, source):
    """Each gap's outcome, under what is resampled: the story's sentence, or the news's event."""
    heads = {link.slot: link.antecedent.head for link in links}
    gaps = [(text, case) for text in texts[source] for case in text.cases if case.heads]
    is_story = source == "SemEval"
    units = [c.slot.predicate.sentence if is_story else text.group for text, c in gaps]
    return pd.Series([int(heads.get(c.slot) in c.heads) for _, c in gaps], units)


def losses(groups, narrowed=lambda choice: choice):
    fewer = [e._replace(choice=narrowed(e.choice)) for e in examples]
    reduced = training.LinkerTrainer(fewer, without=groups)
    folds = reduced.held_out_links()
    found = our_links(map(narrowed, choices), reduced.fit(), reduced.threshold(folds))
    yield {"measure": "test F1", **compared(retrained, found)}
    for name, source in {"training": "SemEval", "news": "induced"}.items():
        lost = (is_right(held_out, source) - is_right(folds, source)).groupby(level=0)
        mean, low, high = share(lost.sum(), lost.size())
        figures = {"difference": mean, "ci_low": low, "ci_high": high}
        yield {"measure": f"{name} accuracy", **figures}


def with_slots_of(step_1, text):
    found = (step_1(each, knowledge.roles) for each in text.discourse.propositions)
    return replace(text, cases=[Case(slot) for opened in found for slot in opened])


if full:
    examples = training.examples_of(texts, knowledge)
    trainer = training.LinkerTrainer(examples)
    held_out = trainer.held_out_links()
    retrained = our_links(choices, trainer.fit(), trainer.threshold(held_out))
    assert trainer.threshold(held_out) == THRESHOLD
    parts = {group: losses([group]) for group in GROUPS}
    parts["all that the space gives"] = losses(["thematic fit", "supersense"])
    parts["chains beyond the window"] = losses([], lambda c: c.between(0, WINDOW))
    fresh["ablation"] = pd.DataFrame(
        {"part": part, **row} for part in parts for row in parts[part]
    ).drop(columns="verdict")

    theirs = [with_slots_of(unfilled, text) for text in test]
    ours = [with_slots_of(open_slots, text) for text in test]
    unaided = papers_links(theirs)
    unaided["best, with the paper's step 1"] = our_links(choices_in(theirs))
    fresh["own_slots"] = table_of(unaided | {"best": our_links(choices_in(ours))})

    fresh["news"] = pd.DataFrame(
        (band, len(right), right.sum(), *proportion(right.sum(), len(right)))
        for band, right in judged_links()[0].groupby("band")["right"]
    ).set_axis(["confidence", "judged", "right", "precision", *ENDS], axis=1)

# %% tags=["hide-input"]
on_test = tables["ablation"].query("measure == 'test F1'")
intervals(
    on_test, "difference", "part", "measure",
    "Our linker loses most without salience",
    "The loss in F1 on the test chapters without each part, with its 95% interval.",
    "loss in F1",
)  # fmt: skip

# %% [markdown]
# ## Again, on thousands of gaps
#
# Two chapters are a narrow test. TNE's test split has {glue:text}`gaps:,` gaps of nouns in news, measured as in
# [the neural linker's experiment](neural_linking.ipynb). Each of three seeds draws 15 training texts, whose
# {glue:text}`small` or so links by people, the **gold** data, are about as many as the story's. Every threshold is chosen on 100 development texts. The
# induced instances are those selected without the neural linker, which could have smuggled TNE's labels in.
#
# Beside the paper's linker we train the neural linker's broad **head**, a small network on top of its encoder, from random weights, first on the extra data and then on
# people's links. Any first training might help, so a control has the induced gaps with **random fillers** at the same distances.
#
# In this section's record, the heuristic data still has GUM's copy of one of the 500 test texts.

# %% tags=["compute", "hide-input"]
import random

import numpy as np

from helpers.implicit.dataset import SHIPPED_WITHOUT_LINKER
from rolebook.datasets.overlap import overlaps_a_test
from rolebook.datasets.tne import Gaps, read_tne
from rolebook.replication.linking import gap_examples
from rolebook.training.examples import induced_examples
from rolebook.training.neural_examples import from_tne

SMALL, LARGE, DEV, SEEDS = 15, 150, 100, range(3)
PAPER, HEAD = "paper's linker", "neural head"
SYSTEMS = {  # each one's extra data, and its number of texts with people's links
    "gold alone": ("none", SMALL),
    "with heuristic": ("heuristic", SMALL),
    "with induced": ("induced", SMALL),
    "with more gold": ("none", LARGE),
    "with a quarter of induced": ("a quarter of induced", SMALL),
    "with random fillers": ("random fillers", SMALL),
}
runs, instances = {}, {}


def counted(links):
    """Each test text's counts, at the threshold that is best on the development texts."""
    links = pd.concat(gaps[n].judged(found) for n, found in links.groupby("text"))
    counts = pd.DataFrame({"gold": [len(each.prepositions) for each in gaps]})
    dev = links[links["text"] < DEV].groupby("confidence")["right"].agg(["sum", "size"])
    dev = dev[::-1].cumsum()
    least = (dev["sum"] / (dev["size"] + counts["gold"][:DEV].sum())).idxmax()
    kept = links[links["confidence"] >= least].groupby("text")["right"]
    return counts.assign(predicted=kept.size(), right=kept.sum()).fillna(0)[DEV:]


def with_slots(text, listed, fillers):
    cases = [
        Case(slot, frozenset(fillers.get(slot.key, ())))
        for proposition in text.propositions
        if proposition.predicate.start in listed.predicates
        for slot in unfilled(proposition, knowledge.roles)
    ]
    return Linked(text, cases, text.name)


def earlier_candidates(texts):
    table = conditions.constituent_table(texts, knowledge)
    pairs = zip(table["candidate"], table["slot"], strict=True)
    return table[[c.head.sentence < slot.predicate.sentence for c, slot in pairs]]


def gap_rows(texts):
    only = [replace(t, cases=[*filter(gap_examples.is_gap, t.cases)]) for t in texts]
    return conditions.solvable(earlier_candidates(only))


def run_papers_linker():
    gold = [with_slots(t, Gaps(t, a), from_tne(t, a).fillers) for t, a in pool]
    asked = [with_slots(t, Gaps(t, a), {}) for t, a in judged_on]
    text_of = {case.slot: n for n, text in enumerate(asked) for case in text.cases}
    candidates, gold_rows = earlier_candidates(asked), gap_rows(gold)
    extra_rows = {"none": gold_rows[:0]} | {n: gap_rows(t) for n, t in extras.items()}
    for extra, size in (each for each in SYSTEMS.values() if each[0] in extra_rows):
        instances[PAPER, extra] = extra_rows[extra]["slot"].nunique()
        for order in orders:
            sample = [gold[n] for n in order[:size]]
            cases = [case for text in sample for case in text.cases]
            seen = [paper.slot_features(c.slot, knowledge.role(c.slot)) for c in cases]
            svm = paper.resolvability_svm().fit(
                seen, [*map(gap_examples.is_gap, cases)]
            )
            margins = conditions.svm_margins(svm, [*text_of], knowledge)
            drawn = gold_rows[gold_rows["text"].isin([text.group for text in sample])]
            table = conditions.solvable(drawn, extra_rows[extra])
            links = pd.DataFrame(
                {
                    "text": text_of[slot],
                    "predicate_start": slot.predicate.start,
                    "antecedent_start": pick.span[0].start,
                    "antecedent_end": pick.span[-1].end,
                    "confidence": margins[slot],
                }
                for slot, pick in conditions.bayes_picks(
                    table, candidates, FOUR
                ).items()
            )
            runs.setdefault((PAPER, extra, size), []).append(counted(links))


def run_head():
    from helpers.text.encoder import Encoder
    from rolebook.replication.linking.gap_head import head_links

    encoder, generator = Encoder(keep=True), np.random.default_rng(0)
    gold, asked = (
        [[*gap_examples.gold_examples(t, Gaps(t, a), encoder)] for t, a in annotated]
        for annotated in (pool, judged_on)
    )
    windows = {"none": []}
    for name, texts in extras.items():
        windows[name] = [
            w for t in texts for w in gap_examples.slot_examples(t, encoder)
        ]
    windows["a quarter of induced"] = windows["induced"][::4]
    windows["random fillers"] = [
        gap_examples.with_random_fillers(w, generator) for w in windows["induced"]
    ]
    for extra, size in SYSTEMS.values():
        instances[HEAD, extra] = sum(len(window.rows) for window in windows[extra])
        for seed, order in enumerate(orders):
            sample = [window for n in order[:size] for window in gold[n]]
            links = head_links(windows[extra], sample, asked, seed)
            runs.setdefault((HEAD, extra, size), []).append(counted(links))


def mean_counts(key):
    return sum(runs[key]) / len(SEEDS)


def f1_by_seed(key):
    totals = pd.DataFrame(counts.sum() for counts in runs[key])
    return 2 * totals["right"] / (totals["predicted"] + totals["gold"])


def summary_rows():
    sizes = np.array([len(Gaps(*each).prepositions) for each in pool])
    for linker, prefix in {HEAD: "", PAPER: f"{PAPER}, "}.items():
        for system, (extra, size) in SYSTEMS.items():
            if (key := (linker, extra, size)) in runs:
                yield {
                    "system": prefix + system,
                    **dict(zip(["linker", "extra", "texts"], key, strict=True)),
                    "links": round(np.mean([sizes[o[:size]].sum() for o in orders])),
                    "instances": instances[linker, extra],
                    **scores(mean_counts(key)),
                    "least": f1_by_seed(key).min(),
                    "most": f1_by_seed(key).max(),
                }


def claim_rows():
    claims = {
        "none": "Induced data raises F1",
        "heuristic": "Induced data beats heuristic data",
        "random fillers": "Induced data beats random fillers",
    }
    for linker, rival, size in runs:
        if rival in claims and size == SMALL:
            ours, theirs = (linker, "induced", size), (linker, rival, size)
            lead = difference(mean_counts(ours), mean_counts(theirs))
            agrees = (f1_by_seed(ours) - f1_by_seed(theirs)) * lead.difference > 0
            seeds = {"seeds_agreeing": agrees.sum(), "seeds": len(SEEDS)}
            yield {
                "linker": linker,
                "claim": claims[rival],
                **figures_of(lead),
                **seeds,
            }


if at_scale:
    pool = read_tne("train", 2 * LARGE, labeller)
    pool = [each for each in pool if not overlaps_a_test(each[0].text)]
    orders = [random.Random(seed).sample(range(len(pool)), LARGE) for seed in SEEDS]
    judged_on = read_tne("dev", DEV, labeller) + read_tne("test", None, labeller)
    gaps = [Gaps(*each) for each in judged_on]
    induced = induced_examples(labeller, None, SHIPPED_WITHOUT_LINKER)
    extras = {"heuristic": texts["heuristic"], "induced": induced}
    run_papers_linker()
    run_head()
    fresh_at_scale["linking_at_scale"] = pd.DataFrame(summary_rows())
    fresh_at_scale["tests"] = pd.DataFrame(claim_rows())

# %% tags=["hide-input"]
dots = on_tne["linking_at_scale"].rename(columns=F1_ENDS)
dots["system"] = dots["system"].str.removeprefix("paper's linker, ")
intervals(
    dots[["linker", "system", "f1", "ci_low", "ci_high"]], "f1", "system", "linker",
    "The choice of linker matters far more than any extra data",
    "F1 on TNE, the mean of three seeds, with its 95% interval from resampling texts.",
    "F1, from 0 to 1",
)  # fmt: skip

# %% [markdown]
# The intervals leave out the luck of the seeds, which is large: with no extra data the head's F1 runs from
# {glue:text}`worst:.2f` to {glue:text}`luckiest:.2f`. And {glue:text}`large:,` of people's links in place of
# {glue:text}`small` add only {glue:text}`more_gain:.3f`, so this test could hardly have shown a gain of the paper's size.
# With the paper's linker, induced data does beat heuristic data, but only because the heuristic data does harm.

# %% tags=["hide-input"]
headings = ENDS | {"seeds_agreeing": "seeds that agree, of three"}
show(on_tne["tests"].drop(columns="seeds").rename(columns=headings), 3)

# %% [markdown]
# ## The record
#
# Another processor may parse a sentence differently. So an F1 on SemEval may differ from the record by what one link is
# worth, 0.007, which is far less than the paper's gain.

# %% tags=["compute", "hide-input"]
counts = ["right", "predicted", "slots", "resolvable", "in the window", "instances"]
options = {"unchecked": [*counts, "links", "p"], "notebook": "linking"}
outcome = report(
    "linking", fresh, {}, in_full={"full": True}, record=record and full, out=out,
    tolerance=0.02, tighter={"f1": 0.007, "strict_f1": 0.007, "recall": 0.007}, **options,
)  # fmt: skip
print(outcome)
if at_scale:
    outcome = report(
        "linking_at_scale", fresh_at_scale, {}, in_full={"at_scale": True},
        record=record, out=out, tolerance=0.01, **options,
    )  # fmt: skip
    print(outcome)
