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
#     needs: [tne, parser, nltk_data, encoder]
#     result: summary
# ---

# %% [markdown]
# # Experiment: how good is the neural linker?
#
# **It is good on what it learnt from, and weak elsewhere.** Against people's labels, at its best threshold, its F1 is {glue:text}`nouns:.2f` for
# nouns in short news, where the linear linker has {glue:text}`linear_nouns:.2f`. For verbs in news it has
# {glue:text}`verbs:.2f`. On Conan Doyle it has {glue:text}`doyle:.2f`, less than the linear linker's
# {glue:text}`linear_doyle:.2f`.
#
# [The lesson](../neural_linker.ipynb) explains the model, and [the manual](../../book/data.md#the-neural-linker) how to
# retrain it. By default this page checks the shipped model against a known answer on 15 texts.

# %% tags=["parameters"]
full = False  # recompute every table: about half an hour
data = ""  # recompute only some of these, with commas: tne, overlap, x-amr, semeval, judged
out = ""  # a folder that gets this run's tables as CSV files
record = False  # put what this run computes in the record

# %%
from collections import ChainMap

import numpy as np
import pandas as pd

from helpers.charts import intervals
from helpers.lessons import one_of, show
from helpers.results import recorded_tables
from rolebook.records import report
from rolebook.replication.measures import MEASURES, difference, scores, with_intervals

PARTS = ("tne", "overlap", "x-amr", "semeval", "judged")
named = [one_of("data set", name, PARTS) for name in data.split(",") if name]
parts = PARTS if full else named
fresh = {}  # what this run computes takes the place of its record
tables = ChainMap(fresh, recorded_tables("neural_linking"))
ENDS = {"ci_low": "95% interval from", "ci_high": "to"}

# %% tags=["glue"]
from helpers.lessons import glue
from helpers.results import recorded

found = recorded("neural_linking", "neural_linking").set_index(["data", "system"])
f1, people = found["f1"], found.loc["x-amr", "second annotator"]
bands = recorded("neural_linking", "calibration").set_index("predicates")
added = recorded("neural_linking", "additions")[1:]
genres = recorded("neural_linking", "genres").set_index("links")["precision"]
genres = genres.drop(["nouns", "verbs"])
seen = recorded("neural_linking", "overlap").iloc[0]

assert f1["tne", "neural"] > f1["x-amr", "neural"] > f1["semeval", "neural"]
assert f1["semeval", "linear"] > f1["semeval", "neural"]
assert (bands["precision"] > bands["confidence"])["nouns"].all()
assert (bands["precision"] < bands["confidence"])["verbs"].all()
assert (added["ci_low"] < 0).all() and (added["ci_high"] > 0).all()
assert genres.idxmin() == "fiction"
assert genres.max() < found["precision"]["tne, default", "neural"]
glue(
    nouns=f1["tne", "neural"], linear_nouns=f1["tne", "linear"], verbs=f1["x-amr", "neural"],
    doyle=f1["semeval", "neural"], linear_doyle=f1["semeval", "linear"],
    verbal_gaps=found["gold"]["x-amr", "neural"], people=people["f1"],
    seen=int(seen["texts"]), on_seen=seen["f1"], on_rest=seen["f1_of_rest"],
    at_worst=seen["f1_at_worst"], fiction=genres["fiction"],
)  # fmt: skip

# %% [markdown]
# ## Nouns
#
# In TNE (Elazar and others 2022), people linked the noun phrases of short news texts by prepositions.
#
# - The **predicates** are the annotated phrases whose last word our linear labeller takes for a nominal predicate.
# - A **gap** is a predicate and an entity that people linked, where the predicate's sentence does not mention that entity.
# - A system reads raw text. Its link names the entity of the first annotated phrase that ends inside its antecedent, and
#   is right if that makes a gap. A link to an entity of the predicate's own sentence is left out.
#
# The baseline, **nearest**, links each predicate to the last subject before its sentence. Each system is scored on the
# test split twice: at the threshold with its best F1 on the development split, and at its **default**.

# %% tags=["compute"]
from helpers.implicit import Linker, NeuralLinker
from helpers.implicit.linking.model import MIN_CONFIDENCE as LINEAR_DEFAULT
from helpers.implicit.neural.model import MIN_CONFIDENCE
from helpers.stats import proportion, share
from helpers.text import analyse
from helpers.text.encoder import Encoder
from rolebook.datasets.tne import Gaps, read_tne

neural, linear = NeuralLinker(), Linker() if parts else None
if parts:  # a long run keeps its vectors in the cache
    neural.network = neural.network._replace(encoder=Encoder(keep=True))


def nearest(text):
    rows = []
    for predicate in (each.predicate for each in text.propositions):
        earlier = (t for s in text.sentences[: predicate.sentence] for t in s)
        if subjects := [t for t in earlier if t.dep in ("nsubj", "nsubjpass")]:
            last = subjects[-1]
            rows.append((predicate.start, last.start, last.end, last.text))
    names = ["predicate_start", "antecedent_start", "antecedent_end", "antecedent"]
    table = pd.DataFrame(rows, columns=names)
    return table.assign(confidence=1.0, entity="", role="ARG0")


SYSTEMS = {
    "neural": lambda text: neural.link(text, 0.02),
    "linear": lambda text: linear.link(text, 0),
    "nearest": nearest,
}
DEFAULT = {"neural": MIN_CONFIDENCE, "linear": LINEAR_DEFAULT, "nearest": 0}


def numbered(links, gold):
    """The links of all the texts in one table, and each text's number of true links."""
    links = [table.assign(text=n) for n, table in enumerate(links)]
    return pd.concat(links, ignore_index=True), list(gold)


def judged_on_tne(system, texts):
    gaps = [(text, Gaps(text, annotation)) for text, annotation in texts]
    links = (each.judged(SYSTEMS[system](text)) for text, each in gaps)
    return numbered(links, (len(each.prepositions) for _, each in gaps))


def counts(links, gold, least, right="right"):
    """For each text, its true links, those made with `least` confidence, and the right ones."""
    kept = links[links["confidence"] >= least].groupby("text")[right]
    table = pd.DataFrame({"gold": gold}).assign(predicted=kept.size(), right=kept.sum())
    return table.fillna(0).astype(int)


def best_threshold(links, gold, right="right"):
    def f1(least):
        kept = links.loc[links["confidence"] >= least, right]
        return 2 * kept.sum() / (len(kept) + sum(gold))

    return max(np.arange(100) / 100, key=f1)


first = counts(*judged_on_tne("neural", read_tne("dev", 15)), 0.35)
fresh["first_texts"] = pd.DataFrame([scores(first)])[[*MEASURES]]
OPENING = "The minister landed in France. The visit lasted three days."
fresh["examples"] = neural.link(analyse(OPENING, OPENING))

# %% tags=["compute", "hide-input"]
from rolebook.replication.linking.neural import pair_links


def row(system, data, least, counted):
    return {"system": system, "data": data, "threshold": least, **scores(counted)}


def replace_rows(name, column, rows):
    """Put one data set's rows in the place of its recorded ones, and leave the others be."""
    old, new = tables[name], pd.DataFrame(rows)
    old_sets, new_sets = (t[column].str.split(",").str[0] for t in (old, new))
    blocks = dict(list(old.groupby(old_sets, sort=False))) | {new_sets.iloc[0]: new}
    fresh[name] = pd.concat(blocks.values(), ignore_index=True)


def calibration(predicates, links, right):
    bands = pd.cut(links["confidence"], np.arange(1, 11) / 10)
    for _, band in links.groupby(bands, observed=True):
        if len(band) >= 10:
            by_text = band.groupby("text")[right]
            figures = share(by_text.sum(), by_text.size())
            yield {
                "predicates": predicates,
                "confidence": band["confidence"].mean(),
                "links": len(band),
                **dict(zip(["precision", *ENDS], figures, strict=True)),
            }


def task_measure(texts):
    links = (pair_links(neural.network, *each) for each in texts)
    return numbered(links, (len(annotation.links) for _, annotation in texts))


if "tne" in parts:
    tne, rows, points = {split: read_tne(split) for split in ("dev", "test")}, [], []
    for system in SYSTEMS:
        dev, test = (judged_on_tne(system, tne[split]) for split in tne)
        thresholds = {"tne": best_threshold(*dev), "tne, default": DEFAULT[system]}
        for name, least in thresholds.items():
            rows.append(row(system, name, least, counts(*test, least)))
            if system == "neural":
                exact = counts(*test, least, "exact")
                rows.append(row(system, f"{name}, with preposition", least, exact))
        for least in [0] if system == "nearest" else np.arange(1, 20) / 20:
            points.append(row(system, "tne", least, counts(*test, least)))
        if system == "neural":
            bands = calibration("nouns", test[0], "right")
            replace_rows("calibration", "predicates", bands)
    least = best_threshold(*task_measure(tne["dev"]), "exact")
    exact = counts(*task_measure(tne["test"]), least, "exact")
    rows.append(row("neural", "tne, the task's measure", least, exact))
    replace_rows("neural_linking", "data", rows)
    curve = pd.DataFrame(points).query("predicted >= 20")
    fresh["curve"] = curve[["system", "threshold", *MEASURES]]


# %% tags=["hide-input"]
def results_on(name):
    rows = tables["neural_linking"].query("data.str.startswith(@name)")
    scored = rows["data"].str.partition(", ")[2].replace("", "best threshold")
    rows = with_intervals(rows.assign(data=scored))
    rows = rows[["system", "data", "threshold", *MEASURES]]
    show(rows.rename(columns={"data": "scored by", "f1": "F1"}))


results_on("tne")

# %% [markdown]
# The intervals are 95%, from resampling texts. *With preposition*, a link must have the right one too. The task's own measure is over every two annotated phrases, in one
# sentence or not, and needs the preposition.
#
# TNE's texts are from Wikinews, which repeats itself, and GUM, another source of training texts, took an article from it too. `rolebook train` leaves such copies out, but the shipped
# model learnt from a sentence or more of {glue:text}`seen` of the 500 test texts. Its F1 is {glue:text}`on_seen:.3f` on those and
# {glue:text}`on_rest:.3f` on the rest. Had it been wrong in every link of those, it would have
# {glue:text}`at_worst:.3f` in all.

# %% tags=["compute", "hide-input"]
from rolebook.datasets.gum import gum_texts
from rolebook.datasets.overlap import overlaps, runs_of
from rolebook.datasets.tne import tne_texts

if "overlap" in parts:
    learnt = tne_texts(("train",)) | gum_texts("dev") | gum_texts("train")
    runs = {run for text in learnt.values() for run in runs_of(text)}
    seen = [each for each in read_tne("test") if overlaps(each[0].text, runs)]
    whole = tables["neural_linking"].set_index(["system", "data"]).loc["neural", "tne"]
    part = counts(*judged_on_tne("neural", seen), whole["threshold"]).sum()
    rest = whole[part.index] - part
    overlap = {
        "texts": len(seen),
        **part,
        "f1": 2 * part["right"] / (part["gold"] + part["predicted"]),
        "f1_of_rest": 2 * rest["right"] / (rest["gold"] + rest["predicted"]),
        "f1_at_worst": 2 * rest["right"] / (whole["gold"] + whole["predicted"]),
    }
    fresh["overlap"] = pd.DataFrame([overlap])

# %% [markdown]
# ## Verbs
#
# In X-AMR (Ahmed and others 2024), two annotators typed the agent, the patient and the place of events in news, from
# anywhere in the text. A **gap** is a verb's filler that the text names and the verb's sentence does not. It counts once,
# however many words the annotators have for it, and not at all if the sentence has any of them. The test has
# {glue:text}`verbal_gaps` gaps. A link is right if its antecedent, or the entity's name, has the last word of such a filler.
# Links to times and to stated fillers are left out, and any other is wrong. *With role*, the link's role must be right too.
#
# One annotator's gaps have an F1 of {glue:text}`people:.2f` against the other's. A system has an easier test, since it is
# right where either of them is.

# %% tags=["compute", "hide-input"]
from rolebook.datasets.x_amr import read_x_amr


def judged_on_x_amr(system, texts):
    links = (each.judged(SYSTEMS[system](each.text)) for each in texts)
    return numbered(links, (len(each.gaps()) for each in texts))


if "x-amr" in parts:
    events, rows = {split: read_x_amr(split) for split in ("dev", "test")}, []
    for system in SYSTEMS:
        dev, test = (judged_on_x_amr(system, events[split]) for split in events)
        best = best_threshold(*dev)
        for name, least in {"x-amr": best, "x-amr, default": DEFAULT[system]}.items():
            rows.append(row(system, name, least, counts(*test, least)))
        if system == "neural":
            exact = counts(*test, best, "exact")
            rows.append(row(system, "x-amr, with role", best, exact))
            bands = calibration("verbs", test[0], "exact")
            replace_rows("calibration", "predicates", bands)
    both = [(each.gaps([0]), each.gaps([1])) for each in events["test"]]
    agreed = [(len(one), len(other), len(one & other)) for one, other in both]
    agreed = pd.DataFrame(agreed, columns=["gold", "predicted", "right"])
    rows.append(row("second annotator", "x-amr", np.nan, agreed))
    replace_rows("neural_linking", "data", rows)

# %% tags=["hide-input"]
results_on("x-amr")

# %% [markdown]
# ## Fiction, with the slots given
#
# This is [the test of the 2013 paper](linking.ipynb), whose rows for the linear linker and the baseline we repeat. The
# neural linker's **head**, the small network on top of its encoder, scores each phrase for each listed role, less the logarithm of its distance, and the linear linker says how likely
# the role is to have a filler. In **neural + linear**, 0.3 of the head's scores is added to the linear linker's. The
# recipes and their thresholds were chosen on the last 40% of the training story, which only the linear linker has seen.

# %% tags=["compute", "hide-input"]
from scipy.special import softmax

from helpers.results import recorded
from rolebook.datasets.semeval import TEST, TRAINING, read_semeval
from rolebook.replication.linking.neural import slot_scores
from rolebook.replication.linking.scorer import outcomes
from rolebook.training.linker import examples_of
from rolebook.training.neural_linker import judged_candidates, split_story


def head_alone(story, scored):
    for slot, phrases in scored.items():
        back = [slot.predicate.sentence - each.head.sentence for each in phrases]
        yield slot, list(phrases), np.array([*phrases.values()]) - np.log1p(back)


def with_linear(story, scored):
    for choice in (e.choice for e in examples_of({"": [story]}, linear.knowledge)):
        if choice.candidates:
            of_head = {p.head: s for p, s in scored.get(choice.slot, {}).items()}
            mentions = (each.entity.mentions for each in choice.candidates)
            found = (
                [of_head[m.head] for m in e if m.head in of_head] for e in mentions
            )
            best = pd.Series([max(each, default=np.nan) for each in found])
            added = (best - best.mean()).fillna(0).to_numpy()
            logits = np.log(linear.weights.probabilities(choice)) + 0.3 * added
            yield choice.slot, choice.candidates, logits


def slot_links(recipe, stories):
    return [
        (slot, fillers[logits.argmax()], softmax(logits).max() * resolvable)
        for story in stories
        for slot, fillers, logits in recipe(story, scored[story])
        for resolvable in [linear.weights.resolvable(linear.knowledge.role(slot))]
        if fillers
    ]


def slot_counts(links, stories, least):
    return outcomes({slot: to for slot, to, sure in links if sure >= least}, stories)


if "semeval" in parts:
    late, chapters = split_story(read_semeval(TRAINING))[1], [*map(read_semeval, TEST)]
    scored = {story: slot_scores(neural.network, story) for story in (late, *chapters)}
    rows = []
    for system, recipe in {
        "neural": head_alone,
        "neural + linear": with_linear,
    }.items():
        dev, test = slot_links(recipe, [late]), slot_links(recipe, chapters)
        steps = np.arange(15) / 50
        least = max(steps, key=lambda at: scores(slot_counts(dev, [late], at))["f1"])
        rows.append(row(system, "semeval", least, slot_counts(test, chapters, least)))
    earlier = recorded("linking", "linking").set_index("system")
    for system, name in {"linear": "best", "nearest": "nearest subject"}.items():
        figures = earlier.drop(columns="strict_f1").to_dict("index")[name]
        rows.append({"system": system, "data": "semeval", **figures})
    replace_rows("neural_linking", "data", rows)

# %% tags=["hide-input"]
summary = tables["neural_linking"]
TESTS = {"tne": "nouns in news (TNE)", "x-amr": "verbs in news (X-AMR)"}
TESTS["semeval"] = "Conan Doyle (SemEval)"
dots = summary.query("data in @TESTS").replace(TESTS)
dots = dots.rename(columns={"f1_low": "ci_low", "f1_high": "ci_high"})
intervals(
    dots[["data", "system", "f1", "ci_low", "ci_high"]], "f1", "system", "data",
    "The neural linker leads in news, and not in fiction",
    "F1 against people's labels, with its 95% interval.",
    "F1, from 0 to 1",
)  # fmt: skip

# %% [markdown]
# ## Is the confidence honest?
#
# Two logistic regressions turn the head's scores into a confidence, one fitted on TNE's development split and one on
# X-AMR's. In each band of test links, the share that is right should equal the mean confidence. For nouns it is higher,
# since their regression counts as wrong the links that the measure leaves out. For verbs, whose role must be right too,
# it is lower: their regression was fitted with links to partly stated fillers counted as right.

# %% tags=["hide-input"]
headings = ENDS | {"confidence": "mean confidence", "precision": "share right"}
show(tables["calibration"].rename(columns=headings))

# %% [markdown]
# ## What coreference and thematic fit add
#
# Nothing that we can measure. We add each in turn to the head's score for an entity's best mention, in a regression that
# is cross-validated over 200 development texts of TNE. Thematic fit is the kClusters score, in SDDM, of the entity's noun.

# %% tags=["compute", "hide-input"]
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold, cross_val_predict

from helpers.implicit.linking.candidates import Scene
from helpers.implicit.neural.candidates import FEATURES

STEPS = {
    "the best mention alone": ["best"],
    "with its coreferent mentions": ["best", "mean", "mentions"],
    "and the other features": [*FEATURES],
    "and with thematic fit": [*FEATURES, "fit", "has_fit"],
}


def with_fit(text, gaps):
    links = judged_candidates(neural.network, [(text, gaps.judged)])
    entity_of, fits = Scene(text).entity, []
    for link in links.itertuples():
        start, end = link.antecedent_start, link.antecedent_end
        nouns = [e.noun for head, e in entity_of.items() if start <= head.start < end]
        verb = linear.knowledge.roles[link.roleset, link.role].verb
        expected = linear.knowledge.preferences.of(verb, link.role)
        fits.append(expected.fit(nouns[:1])[0] if nouns else np.nan)
    return links.assign(has_fit=~np.isnan(fits), fit=np.nan_to_num(fits))


def additions(texts):
    gaps = [(text, Gaps(text, annotation)) for text, annotation in texts]
    gold = (len(each.prepositions) for _, each in gaps)
    links, gold = numbered((with_fit(*each) for each in gaps), gold)
    before = None
    for name, columns in STEPS.items():
        links["confidence"] = cross_val_predict(
            LogisticRegression(max_iter=1000), links[columns], links["right"],
            groups=links["text"], cv=GroupKFold(5), method="predict_proba",
        )[:, 1]  # fmt: skip
        counted = counts(links, gold, best_threshold(links, gold))
        step = {"features": name, "f1": scores(counted)["f1"]}
        if before is not None:
            gain = difference(counted, before)
            step |= {"gain": gain.difference} | {n: getattr(gain, n) for n in ENDS}
        before = counted
        yield step


if "tne" in parts:
    fresh["additions"] = pd.DataFrame(additions(tne["dev"][:200]))

# %% tags=["hide-input"]
show(tables["additions"].rename(columns=ENDS | {"f1": "F1"}), 3)

# %% [markdown]
# ## Other texts, judged by a model
#
# We also drew default links at random from long news articles, novels, reviews and forum posts. The verdicts are
# **model-labelled**, by [written criteria](../../book/data.md#the-judged-links). In every genre, precision is below that of the default links on TNE,
# and in fiction it is only {glue:text}`fiction:.2f`. The last two rows divide the same links by their predicate.

# %% tags=["compute", "hide-input"]
from rolebook.datasets.judged import judged_neural_links

if "judged" in parts:
    read, _ = judged_neural_links()
    groups = [*read.groupby("genre")["right"], *read.groupby("predicates")["right"]]
    fresh["genres"] = pd.DataFrame(
        (name, len(right), right.sum(), *proportion(right.sum(), len(right)))
        for name, right in groups
    ).set_axis(["links", "judged", "right", "precision", *ENDS], axis=1)
    fresh["errors"] = read.loc[~read["right"], "error"].value_counts().reset_index()

# %% tags=["hide-input"]
show(tables["genres"].rename(columns=ENDS | {"links": "links of"}))

# %% tags=["compute", "remove-input"]
outcome = report(
    "neural_linking", tables if record else fresh, {}, in_full={"full": True},
    tolerance=0.03, tighter={"f1": 0.01}, record=record, out=out,
    unchecked=["right", "predicted", "gold", "links", "threshold"],
)  # fmt: skip
print(outcome)
