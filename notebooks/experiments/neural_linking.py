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
#     needs: [tne, x-amr, semeval-links, allsides-news, litbank-novels, ewt-text, parser,
#       nltk_data, encoder]
#     result: summary
# ---

# %% [markdown]
# # Experiment: the neural linker
#
# We measure the shipped neural linker against people's labels, beside the linear one and a baseline.
# [The lesson](../neural_linker.ipynb) explains the model and discusses the results. Nothing is trained
# here but a few small regressions: [one command](../../book/data.md#the-neural-linker) retrains the model.
#
# *By default this is a trial on the first texts of each data set, which takes a minute or two. The record is of
# them all, and takes about 25 minutes:*
#
# ```bash
# rolebook run experiments/neural_linking -p texts 0 -p record true
# ```

# %% tags=["parameters"]
texts = 15  # how many texts of each data set, 15 or more; 0 for all
out = ""  # a folder that gets this run's tables as CSV files
record = False  # replace the recorded tables; only a run on all the texts can

# %%
import numpy as np
import pandas as pd
from IPython.display import display
from scipy.special import softmax
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GroupKFold, cross_val_predict

from helpers import RolebookError
from helpers.charts import marked_links
from helpers.implicit import Linker, NeuralLinker
from helpers.implicit.linking.candidates import Scene
from helpers.implicit.linking.model import MIN_CONFIDENCE as LINEAR_DEFAULT
from helpers.implicit.neural.candidates import FEATURES
from helpers.implicit.neural.model import MIN_CONFIDENCE
from helpers.lessons import say, show
from helpers.results import recorded, report
from helpers.stats import proportion, share
from helpers.text import analyse
from helpers.text.encoder import Encoder
from rolebook.datasets.judged import judged_neural_links
from rolebook.datasets.semeval import TEST, TRAINING, read_semeval
from rolebook.datasets.tne import read_tne
from rolebook.datasets.tne_gaps import Gaps
from rolebook.datasets.x_amr import read_x_amr
from rolebook.replication.linking.neural import pair_links, slot_scores
from rolebook.replication.linking.scorer import outcomes
from rolebook.replication.measures import MEASURES, difference, scores, with_intervals
from rolebook.training.linker import examples_of
from rolebook.training.neural_linker import judged_candidates, split_story

if not (isinstance(texts, int) and (texts == 0 or texts >= 15)):
    raise RolebookError(f"texts must be 0, or 15 or more, not {texts!r}.")
sample = texts or None
neural, linear = NeuralLinker(), Linker()
# Most texts are read twice, so their vectors are kept in the cache.
network = neural.network = neural.network._replace(encoder=Encoder(keep=True))

# %% [markdown]
# ## The measure on TNE
#
# In TNE (Elazar and others 2022), people linked the noun phrases of short news texts by prepositions, whether
# or not the text says the link. We ask only about what a sentence leaves out.
#
# - The **predicates** are the annotated phrases whose last word our linear labeller takes for a nominal
#   predicate. The list is the same for every system.
# - A **gap** is a predicate and an entity that people linked, where the predicate's sentence does not mention
#   that entity.
# - A system reads raw text. Its link names the entity of the first annotated phrase that ends inside its
#   antecedent, and is right if that makes a gap. A link that names no entity is wrong.
# - A predicate and an entity count once, and a link to an entity of the predicate's own sentence is left out.
#
# The baseline, **nearest**, links each predicate to the last subject before its sentence.

# %% tags=["remove-output"]
tne = {split: read_tne(split, sample) for split in ("dev", "test")}
gaps = {split: [Gaps(*each) for each in own] for split, own in tne.items()}


# %%
def nearest(text):
    rows = []
    for predicate in (each.predicate for each in text.propositions):
        earlier = (t for own in text.sentences[: predicate.sentence] for t in own)
        if subjects := [t for t in earlier if t.dep in ("nsubj", "nsubjpass")]:
            head = subjects[-1]
            rows.append(
                (predicate.start, predicate.sentence, head.start, head.end, head.text)
            )
    names = ["predicate_start", "sentence", "antecedent_start", "antecedent_end"]
    table = pd.DataFrame(rows, columns=[*names, "antecedent"])
    return table.assign(confidence=1.0, entity="", role="ARG0")


SYSTEMS = {
    "neural": lambda text: neural.link(text, 0.02),
    "linear": lambda text: linear.link(text, 0),
    "nearest": nearest,
}
DEFAULT = {"neural": MIN_CONFIDENCE, "linear": LINEAR_DEFAULT, "nearest": 0}


def numbered(tables):
    """One table of several, with the number of each row's text."""
    return pd.concat(
        [t.assign(text=n) for n, t in enumerate(tables)], ignore_index=True
    )


def counts(links, gold, least, right="right"):
    """For each text, its true links, those predicted with `least` confidence, and the right ones."""
    kept = links[links["confidence"] >= least].groupby("text")[right]
    table = pd.DataFrame({"gold": gold}).assign(predicted=kept.size(), right=kept.sum())
    return table.fillna(0).astype(int)


def best_threshold(links, gold, right="right"):
    def f1(least):
        kept = links.loc[links["confidence"] >= least, right]
        return 2 * kept.sum() / (len(kept) + sum(gold))

    return max(np.arange(100) / 100, key=f1)


gold = {split: [len(each.prepositions) for each in own] for split, own in gaps.items()}
judged = {
    (system, split): numbered(
        own.judged(link(text))
        for (text, _), own in zip(tne[split], gaps[split], strict=True)
    )
    for system, link in SYSTEMS.items()
    for split in tne
}

# %% [markdown]
# ## Nouns
#
# Each system is scored on the test split twice: at the threshold that gives it the best F1 on the development
# split, and at the default of `rolebook link`. Only the neural linker gives a preposition, so only it is
# also scored on that. The intervals are 95%, from resampling texts. Four of the 500 test texts share most of their wording with a training text.

# %%
rows = []


def add(system, data, least, table):
    rows.append({"system": system, "data": data, "threshold": least, **scores(table)})


for system in SYSTEMS:
    best = best_threshold(judged[system, "dev"], gold["dev"])
    for data, least in {"tne": best, "tne, default": DEFAULT[system]}.items():
        add(system, data, least, counts(judged[system, "test"], gold["test"], least))
        if system == "neural":
            exact = counts(judged[system, "test"], gold["test"], least, "exact")
            add(system, f"{data}, with preposition", least, exact)
show(with_intervals(pd.DataFrame(rows)))

# %% [markdown]
# The task's own measure is over every two annotated phrases, in one sentence or not, and needs the preposition.
# It gives a system the phrases. Ours still finds its own, and loses the links of any that it misses.

# %%
pairs = {s: numbered(pair_links(network, *each) for each in tne[s]) for s in tne}
linked = {s: [len(annotation.links) for _, annotation in tne[s]] for s in tne}
least = best_threshold(pairs["dev"], linked["dev"], "exact")
table = counts(pairs["test"], linked["test"], least, "exact")
add("neural", "tne, the task's measure", least, table)
show(with_intervals(pd.DataFrame(rows[-1:])))

# %% [markdown]
# For the lesson we record how precision trades against recall, and how the default links fare by their
# preposition.

# %% tags=["recorded:prepositions"]
curve = pd.DataFrame(
    (system, least, *(found[name] for name in MEASURES))
    for system in SYSTEMS
    for least in ([0] if system == "nearest" else np.arange(1, 20) / 20)
    for table in [counts(judged[system, "test"], gold["test"], least)]
    if table["predicted"].sum() >= 20
    for found in [scores(table)]
).set_axis(["system", "threshold", *MEASURES], axis=1)


def precision_by(links, column):
    groups = links.groupby(column, observed=True)
    by_text = {name: own.groupby("text")["right"] for name, own in groups}
    return pd.DataFrame(
        (name, own.size().sum(), *share(own.sum(), own.size()))
        for name, own in by_text.items()
    ).set_axis([column, "links", "precision", "ci_low", "ci_high"], axis=1)


default = judged["neural", "test"].query("confidence >= @MIN_CONFIDENCE")
prepositions = precision_by(default, "preposition").nlargest(8, "links")
show(prepositions)

# %% [markdown]
# ## Verbs
#
# TNE has no verbs. In X-AMR (Ahmed and others 2024), two annotators typed the agent, the patient and the place
# of events in news, from anywhere in the text. A gap is a verb and the last word of such a filler, where that
# word is in the text and not in the verb's sentence. A link is right if its antecedent, or the entity's name,
# has the word. Links of times are left out, and a link to anything else counts as wrong.
#
# The row `second annotator` scores one person's gaps against the other's. It shows how far people agree. A system has an
# easier test, since it is right where either of them is.

# %% tags=["remove-output"]
events = {split: read_x_amr(split, sample) for split in ("dev", "test")}

# %%
verbal = {split: [len(each.gaps()) for each in own] for split, own in events.items()}
start, of_verbs = len(rows), {}
for system, link in SYSTEMS.items():
    dev, test = (numbered(e.judged(link(e.text)) for e in events[s]) for s in events)
    best, of_verbs[system] = best_threshold(dev, verbal["dev"]), test
    for data, least in {"x-amr": best, "x-amr, default": DEFAULT[system]}.items():
        add(system, data, least, counts(test, verbal["test"], least))
    if system == "neural":
        add(
            system,
            "x-amr, with role",
            best,
            counts(test, verbal["test"], best, "exact"),
        )

both = [(each.gaps([0]), each.gaps([1])) for each in events["test"]]
agreed = [(len(first), len(second), len(first & second)) for first, second in both]
agreed = pd.DataFrame(agreed, columns=["gold", "predicted", "right"])
add("second annotator", "x-amr", np.nan, agreed)
show(with_intervals(pd.DataFrame(rows[start:])))

# %% [markdown]
# ## Is the confidence honest?
#
# Two logistic regressions turn the head's scores into a confidence, one fitted on TNE's development split and one on
# X-AMR's. Here the test links are sorted into bands, in which the share that is right should equal the mean confidence.
# A verb's link must have its role right too, here and in its regression.

# %% tags=["recorded:calibration"]
BANDS = [0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1]
parts = []
for kind, links in {
    "nouns": judged["neural", "test"],
    "verbs": of_verbs["neural"].assign(right=of_verbs["neural"]["exact"]),
}.items():
    banded = links.assign(band=pd.cut(links["confidence"], BANDS).cat.codes).query(
        "band >= 0"
    )
    means = banded.groupby("band")["confidence"].mean().to_numpy()
    parts.append(precision_by(banded, "band").assign(predicates=kind, confidence=means))
calibration = pd.concat(parts).query("links >= 10")
calibration = calibration[
    ["predicates", "confidence", "links", "precision", "ci_low", "ci_high"]
]
show(calibration.reset_index(drop=True))

# %% [markdown]
# ## What coreference and thematic fit add
#
# The confidence pools the scores of all the mentions that the head takes for one entity. It also weighs the distance, how
# sure the preposition is, and any rival for it. We add those to the best mention's score in turn, and then [thematic fit](../fit_and_linking.ipynb): the kClusters score, in SDDM,
# of the entity's noun in the role that the link would have. Each regression is cross-validated over the
# first 200 texts of the development split.


# %% tags=["recorded:additions"]
def fits(links, text):
    heads = Scene(text).entity
    for link in links.itertuples():
        inside = [
            h for h in heads if link.antecedent_start <= h.start < link.antecedent_end
        ]
        role = linear.knowledge.roles[link.roleset, link.role]
        expected = linear.knowledge.preferences.of(role.verb, link.role)
        yield expected.fit([heads[inside[0]].noun])[0] if inside else np.nan


tables = []
for (text, _), own in zip(tne["dev"][:200], gaps["dev"], strict=False):
    links = judged_candidates(network, [(text, own.judged)])
    tables.append(links.assign(fit=list(fits(links, text))))
candidates = numbered(tables)
with_fit = candidates.dropna(subset="fit")
candidates["has_fit"] = candidates["fit"].notna()
candidates["fit"] = candidates["fit"].fillna(0)

COLUMNS = {
    "the best mention alone": ["best"],
    "with its coreferent mentions": ["best", "mean", "mentions"],
    "and the other features": [*FEATURES],
    "and with thematic fit": [*FEATURES, "fit", "has_fit"],
}
steps, before = [], None
for name, columns in COLUMNS.items():
    probabilities = cross_val_predict(
        LogisticRegression(max_iter=1000),
        candidates[columns],
        candidates["right"],
        groups=candidates["text"],
        cv=GroupKFold(5),
        method="predict_proba",
    )
    links, own = candidates.assign(confidence=probabilities[:, 1]), gold["dev"][:200]
    table = counts(links, own, best_threshold(links, own))
    step = {"features": name, "f1": scores(table)["f1"]}
    if before is not None:
        gain = difference(table, before)
        step |= {
            "gain": gain.difference,
            "ci_low": gain.ci_low,
            "ci_high": gain.ci_high,
        }
    steps.append(step)
    before = table
additions = pd.DataFrame(steps)
show(additions, 3)

# %% [markdown]
# A gain of nothing could mean that the feature is broken. So we also measure it alone, by the probability that a
# right candidate scores above a wrong one (the AUC), among the candidates that have a fit.

# %% tags=["recorded:alone"]
alone = pd.DataFrame(
    (
        name,
        roc_auc_score(with_fit["right"], with_fit[column]),
        len(with_fit) / len(candidates),
    )
    for name, column in {"thematic fit": "fit", "the head": "mean"}.items()
).set_axis(["score", "auc", "share of candidates"], axis=1)
show(alone)

# %% [markdown]
# ## SemEval, with the slots given
#
# This is [the test of the 2013 paper](linking.ipynb): two chapters of Conan Doyle, whose open roles are listed. The
# head scores each phrase for each role, less the logarithm of its distance in sentences, and the linear linker's step 2 says
# how likely the role is to have a filler. In `neural + linear`, the head's scores are added to those of the linear
# linker's candidates, with a weight of 0.3.
#
# The head learnt from the first 60% of the training story. Those two recipes and their thresholds were chosen on the
# rest, which the linear linker has seen. The last two rows are from that experiment's record, and a trial has only those.


# %%
def alone_in(story, scored):
    for slot, own in scored.items():
        back = [slot.predicate.sentence - each.head.sentence for each in own]
        yield slot, list(own), np.array([*own.values()]) - np.log1p(back)


def with_linear(story, scored):
    for choice in (e.choice for e in examples_of({"": [story]}, linear.knowledge)):
        of_head = {p.head: s for p, s in scored.get(choice.slot, {}).items()}
        heads = pd.Series(
            [
                max(
                    (of_head[m.head] for m in c.entity.mentions if m.head in of_head),
                    default=None,
                )
                for c in choice.candidates
            ],
            dtype=float,
        )
        if choice.candidates:
            own = np.log(linear.weights.probabilities(choice))
            added = (heads - heads.mean()).fillna(0).to_numpy()
            yield choice.slot, choice.candidates, own + 0.3 * added


def slot_links(recipe, stories):
    return [
        (slot, fillers[logits.argmax()], softmax(logits).max() * resolvable)
        for story in stories
        for slot, fillers, logits in recipe(story, scored[story])
        for resolvable in [linear.weights.resolvable(linear.knowledge.role(slot))]
        if fillers
    ]


def above(links, least):
    return {slot: filler for slot, filler, sure in links if sure >= least}


start = len(rows)
if not sample:
    late, chapters = split_story(read_semeval(TRAINING))[1], [*map(read_semeval, TEST)]
    scored = {story: slot_scores(network, story) for story in (late, *chapters)}
    for system, recipe in {"neural": alone_in, "neural + linear": with_linear}.items():
        tuning = slot_links(recipe, [late])
        f1 = {
            n / 50: scores(outcomes(above(tuning, n / 50), [late]))["f1"]
            for n in range(15)
        }
        least = max(f1, key=f1.get)
        found = above(slot_links(recipe, chapters), least)
        add(system, "semeval", least, outcomes(found, chapters))
earlier = recorded("linking", "linking").set_index("system").drop(columns="strict_f1")
for system, name in {"linear": "best", "nearest": "nearest subject"}.items():
    rows.append({"system": system, "data": "semeval", **earlier.loc[name]})
summary = pd.DataFrame(rows).astype(dict.fromkeys(["right", "predicted", "gold"], int))
show(with_intervals(summary[start:]))

# %% [markdown]
# ## Other texts, judged by reading
#
# TNE is short news from one site. So we also drew default links at random from long news articles, novels,
# reviews and forum posts. A language model that had not seen the linker judged them, shuffled and without their
# confidences, by [written criteria](../../book/data.md#the-judged-links). The verdicts are **model-labelled**.

# %% tags=["recorded:genres", "recorded:errors"]
read, documents = judged_neural_links()
groups = [*read.groupby("genre"), *read.groupby("predicates")]
genres = pd.DataFrame(
    (name, len(own), own["right"].sum(), *proportion(own["right"].sum(), len(own)))
    for name, own in groups
).set_axis(["links", "judged", "right", "precision", "ci_low", "ci_high"], axis=1)
errors = read.loc[~read["right"], "error"].value_counts().reset_index()
show(genres)
show(errors)

# %% [markdown]
# Here are the surest right link and the surest wrong one from the novels.

# %% tags=["hide-input"]
novels = read.query("genre == 'fiction'").sort_values("confidence", ascending=False)
for place, row in novels.groupby("right").head(1).iterrows():
    title = "Right" if row["right"] else f"Wrong: {row['error']}"
    display(
        marked_links(documents[row["document"]], read.loc[[place]], title, whole=False)
    )

# %% [markdown]
# ## The record
#
# The record has the links of the book's opening example, so that its page needs no encoder. It also has the figures
# for the first 15 texts of the development split, and every run checks the shipped model against those.

# %% tags=["recorded:first_texts"]
OPENING = "The minister landed in France. The visit lasted three days."
examples = neural.link(analyse(OPENING, OPENING))

first = counts(judged["neural", "dev"], gold["dev"], 0.35)[:15]
first_texts = pd.DataFrame([scores(first)])[[*MEASURES]]
if not record:
    then = recorded("neural_linking", "first_texts")
    assert np.allclose(first_texts, then, atol=0.03), "the shipped model has changed"
show(first_texts)

# %% tags=["remove-input", "recorded:neural_linking"]
if sample:
    say(f"The tables above are from a trial on {sample} texts. This is the record:")
    show(with_intervals(recorded("neural_linking", "neural_linking")))

# %%
tables = {
    "neural_linking": summary,
    "curve": curve,
    "prepositions": prepositions,
    "calibration": calibration,
    "additions": additions,
    "alone": alone,
    "genres": genres,
    "errors": errors,
    "examples": examples,
    "first_texts": first_texts,
}
loose = ["right", "predicted", "gold", "links", "threshold"]
options = {"tolerance": 0.03, "unchecked": loose, "record": record, "out": out}
print(
    report("neural_linking", tables, {"texts": texts}, in_full={"texts": 0}, **options)
)
