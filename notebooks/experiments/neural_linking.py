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
#     needs: [recipes, parser, nltk_data, encoder]
#     result: summary
# ---

# %% [markdown]
# # Experiment: how good is the neural linker?
#
# **It finds the gaps of verbs in everyday text, but not those of SemEval.** On recipes that people labelled its F1 is
# {glue:text}`recipes:.2f`, where the best simple rule has {glue:text}`recipes_rule:.2f`. On our model-labelled passages of five genres it has
# {glue:text}`gaps:.2f`, and a second run of the labelling model {glue:text}`readers:.2f`. On Conan Doyle it has {glue:text}`semeval:.2f`, and the rule
# {glue:text}`semeval_rule:.2f`.
#
# [The lesson](../neural_linker.ipynb) explains the model, and the manual how to [retrain it](../../book/data.md#the-neural-linker) and to
# [score your own](../../book/commands.md#scoring-your-own-linker). By default this page checks the shipped model against a known answer on 15 recipes.

# %% tags=["parameters"]
full = False  # recompute every table: about an hour
data = ""  # recompute only some of these, with commas: recipes, semeval, x-amr, tne, gaps, learning, additions
out = ""  # a folder that gets this run's tables as CSV files
record = False  # put what this run computes in the record

# %%
import numpy as np
import pandas as pd

from helpers.charts import intervals
from helpers.lessons import one_of, show
from helpers.results import recorded_tables
from rolebook.records import report
from rolebook.replication.linking.evaluation import LINK_SETS
from rolebook.replication.measures import MEASURES, difference, scores, with_intervals

PARTS = (*LINK_SETS, "learning", "additions")
named = [one_of("part", name, PARTS) for name in data.split(",") if name]
parts = PARTS if full else named
fresh = {}  # what this run computes takes the place of its record
ENDS = {"ci_low": "95% interval from", "ci_high": "to"}


def as_it_stands():
    return recorded_tables("neural_linking") | fresh


# %% tags=["glue"]
from helpers.lessons import glue
from helpers.results import recorded

f1 = recorded("neural_linking", "neural_linking").pivot_table("f1", "data", "system")
heads = recorded("neural_linking", "settings").set_index("data")["head"]
bands = recorded("neural_linking", "calibration")
learnt = recorded("neural_linking", "learning").pivot_table(
    "f1", "passages", "predicates"
)
added = recorded("neural_linking", "additions").set_index("features")

ahead = (f1["neural"] > f1[["linear", "baseline"]].max(axis=1))[heads.index]
assert list(ahead.index[~ahead]) == ["semeval"]
assert list(heads.index[heads == "broad"]) == ["x-amr", "tne"]
assert (learnt.diff().dropna() > 0).all(axis=None)
assert added.iloc[-1]["ci_low"] < 0 < added.iloc[-1]["ci_high"]
glue(
    **f1["neural"][["recipes", "gaps", "semeval"]],
    **f1["baseline"][["recipes", "semeval"]].add_suffix("_rule"),
    readers=f1["second reader"]["gaps"], people=f1["second annotator"]["x-amr"],
    off=(bands["precision"] - bands["confidence"]).abs().max(),
)  # fmt: skip

# %% [markdown]
# ## Method
#
# Each system reads raw text. Its settings are chosen on up to 250 of a set's development texts, and then it is scored on the test texts.
#
# - **neural** has two heads, and the one with the better F1 answers, at its best threshold. That is the *broad* one (`link --broad`) for X-AMR and TNE, and elsewhere
#   the *gap head*. A row marked **default** is `rolebook link` with no option.
# - **linear** is [the linear linker](../linker.ipynb), at its best threshold.
# - **baseline** is the best of thirty rules: six ways to pick predicates, by five ways to pick their fillers.
#
# Intervals are 95%, from resampling texts, or in SemEval sentences.

# %% tags=["compute"]
from helpers.implicit import Linker, NeuralLinker
from helpers.implicit.neural.model import MIN_BROAD_CONFIDENCE, MIN_CONFIDENCE
from helpers.text import analyse
from helpers.text.encoder import Encoder
from rolebook.replication.linking.evaluation import judged, texts_to_link
from rolebook.replication.linking.rules import best_rule, by_rule

neural = NeuralLinker()
if parts:  # a long run keeps its vectors in the cache
    neural.network = neural.network._replace(encoder=Encoder(keep=True))
DEV_TEXTS, LEAST = 250, 0.05  # no best threshold is near so low a confidence


def links_of(linker, texts, least=LEAST, **options):
    return judged(texts, (linker.link(each.text, least, **options) for each in texts))


def best_f1(verdicts):
    return scores(verdicts.counts(verdicts.best_threshold()))["f1"]


first = links_of(neural, texts_to_link("recipes", "dev", 15)).counts(0.3)
fresh["first_texts"] = pd.DataFrame([scores(first)])[[*MEASURES]]
OPENING = "The prime minister landed in France on Monday. The visit lasted three days."
fresh["examples"] = neural.link(analyse(OPENING, OPENING))

# %% tags=["compute", "hide-input"]
from helpers.results import recorded


def row(system, data, least, verdicts, verdict="right"):
    counted = scores(verdicts.counts(least, verdict))
    return {"system": system, "data": data, "threshold": least, **counted}


def replace_rows(name, new):
    """Put one data set's rows in the place of its recorded ones, and leave the others be."""
    new, old = (
        pd.DataFrame(new),
        as_it_stands().get(name, pd.DataFrame(columns=["data"])),
    )
    old_sets, new_sets = (each["data"].str.split(",").str[0] for each in (old, new))
    blocks = dict(list(old.groupby(old_sets))) | {new_sets.iloc[0]: new}
    in_order = [blocks[each] for each in LINK_SETS if each in blocks]
    fresh[name] = pd.concat(in_order, ignore_index=True)


def systems_on(name):
    """Choose each system's settings on the development texts, and then score it on the test."""
    dev, test = texts_to_link(name, "dev", DEV_TEXTS), texts_to_link(name, "test")
    tried = {broad: links_of(neural, dev, broad=broad) for broad in (False, True)}
    broad = max(tried, key=lambda each: best_f1(tried[each]))
    least, ours = tried[broad].best_threshold(), links_of(neural, test, broad=broad)
    default = links_of(neural, test, MIN_CONFIDENCE) if broad else ours
    predicates, fillers = best_rule(dev)
    rows = [
        row("neural", name, least, ours),
        row("neural", f"{name}, default", MIN_CONFIDENCE, default),
        row("baseline", name, 0, by_rule(test, fillers)[predicates]),
    ]
    if broad:
        rows.insert(
            2,
            row("neural", f"{name}, default with --broad", MIN_BROAD_CONFIDENCE, ours),
        )
    if name == "semeval":  # there the linear linker is given the slots too
        earlier = (
            recorded("linking", "linking").set_index("system").drop(columns="strict_f1")
        )
        rows.append(
            {"system": "linear", "data": name, **earlier.to_dict("index")["best"]}
        )
    else:
        at = links_of(linear := Linker(), dev, 0).best_threshold()
        rows.append(row("linear", name, at, links_of(linear, test, 0)))
    chosen = {
        "head": "broad" if broad else "gaps",
        "baseline": f"{predicates}, to {fillers}",
    }
    replace_rows("settings", [{"data": name, **chosen}])
    replace_rows(
        "counts", ours.counts(least).reset_index(names="unit").assign(data=name)
    )
    return rows, ours, least


# %% tags=["compute", "hide-input"]
from helpers.stats import share
from rolebook.datasets.labelled_gaps import read_passages
from rolebook.datasets.tne import read_tne
from rolebook.datasets.x_amr import read_x_amr
from rolebook.replication.linking.evaluation import Judged
from rolebook.replication.linking.neural import pair_links


def more_on_x_amr(ours, least):
    yield row("neural", "x-amr, with role", least, ours, "exact")
    both = [(each.gaps([0]), each.gaps([1])) for each in read_x_amr("test")]
    agreed = [(len(one), len(other), len(one & other)) for one, other in both]
    agreed = pd.DataFrame(agreed, columns=["gold", "predicted", "right"])
    yield {"system": "second annotator", "data": "x-amr", **scores(agreed)}


def task_measure(texts):
    links = [
        pair_links(neural.network, *each).assign(unit=n) for n, each in enumerate(texts)
    ]
    gold = [{"unit": n, "weight": len(each.links)} for n, (_, each) in enumerate(texts)]
    links = pd.concat(links).query("confidence >= @LEAST").assign(weight=1)
    return Judged(links, pd.DataFrame(gold))


def more_on_tne(ours, least):
    yield row("neural", "tne, with preposition", least, ours, "exact")
    at = task_measure(read_tne("dev", DEV_TEXTS)).best_threshold("exact")
    yield row(
        "neural", "tne, the task's measure", at, task_measure(read_tne("test")), "exact"
    )


def as_links(reading):
    spans = [(gap.predicate[0], *gap.filler[0], gap.form, 1.0) for gap in reading]
    names = [
        "predicate_start",
        "antecedent_start",
        "antecedent_end",
        "form",
        "confidence",
    ]
    return pd.DataFrame(spans, columns=names)


def more_on_gaps(ours, least):
    genres = {genre: f"genre == '{genre}'" for genre in sorted(set(ours.gold["genre"]))}
    kinds = {"verbs": "is_verb", "nouns": "not is_verb"}
    for name, at in {"gaps": least, "gaps, default": MIN_CONFIDENCE}.items():
        yield row("neural", f"{name}, with form", at, ours, "exact")
        for part, query in (kinds | genres).items():
            yield row("neural", f"{name}, {part}", at, ours.where(query))
    passages, agreed = read_passages("test"), []
    for passage in passages:
        one, other = passage.readings
        right = passage._replace(readings=[one]).judged(as_links(other))["right"]
        agreed.append((len(one), len(right), right.sum()))
    agreed = pd.DataFrame(agreed, columns=["gold", "predicted", "right"])
    yield {"system": "second reader", "data": "gaps", **scores(agreed)}

    steps = [
        row("neural", "gaps", at, ours.where(query)) | {"predicates": part}
        for part, query in kinds.items()
        for at in np.arange(1, 19) / 20
    ]
    steps = pd.DataFrame(steps).query("predicted >= 20")
    fresh["curve"] = steps[["predicates", "threshold", *MEASURES]]
    fresh["calibration"] = pd.DataFrame(bands_of(ours.links))
    fresh["errors"] = errors_of(
        ours.links.query("confidence >= @MIN_CONFIDENCE"), passages
    )


def bands_of(links):
    bands = pd.cut(links["confidence"], [0.1, 0.2, 0.4, 0.6, 0.8, 1])
    for (is_verb, _), band in links.groupby(["is_verb", bands], observed=True):
        by_text = band.groupby("unit")["right"]
        yield {
            "predicates": "verbs" if is_verb else "nouns",
            "confidence": band["confidence"].mean(),
            "links": round(band["weight"].sum()),
            **dict(
                zip(
                    ["precision", *ENDS],
                    share(by_text.sum(), by_text.size()),
                    strict=True,
                )
            ),
        }


def errors_of(links, passages):
    """What the two readers made of each link."""
    gaps = {
        p.text.name: [g.predicate for each in p.readings for g in each]
        for p in passages
    }
    verdicts = []
    for (name, start, _), link in links.groupby(
        ["unit", "predicate_start", "antecedent_start"]
    ):
        if link["right"].any():
            verdicts.append(
                "both readers agree" if link["right"].all() else "one reader agrees"
            )
        else:
            has_gap = any(first <= start < last for first, last in gaps[name])
            verdicts.append("another filler" if has_gap else "no gap")
    return pd.Series(verdicts, name="verdict").value_counts().sort_index().reset_index()


MORE = {"x-amr": more_on_x_amr, "tne": more_on_tne, "gaps": more_on_gaps}
for name in (name for name in LINK_SETS if name in parts):
    rows, ours, least = systems_on(name)
    more = MORE[name](ours, least) if name in MORE else []
    replace_rows("neural_linking", [*rows, *more])

# %% tags=["hide-input"]
tables = as_it_stands()
summary = tables["neural_linking"]
TESTS = {
    "recipes": "verbs in recipes", "semeval": "Conan Doyle (SemEval)",
    "x-amr": "verbs in news (X-AMR)", "tne": "nouns in news (TNE)",
    "gaps": "five genres (model-labelled)",
}  # fmt: skip
dots = summary.query("data in @TESTS").replace(TESTS)
dots = dots.rename(columns={"f1_low": "ci_low", "f1_high": "ci_high"})
intervals(
    dots[["data", "system", "f1", "ci_low", "ci_high"]], "f1", "system", "data",
    "The neural linker leads the other systems everywhere but on SemEval",
    "F1 with its 95% interval. People labelled the first four sets.",
    "F1, from 0 to 1",
)  # fmt: skip


# %% tags=["hide-input"]
def results_on(name):
    rows = summary.query("data.str.startswith(@name)")
    scored = rows["data"].str.partition(", ")[2].replace("", "best threshold")
    rows = with_intervals(rows.assign(data=scored))
    rows = rows[["system", "data", "threshold", *MEASURES]]
    show(rows.rename(columns={"data": "scored by", "f1": "F1"}))


rules = tables["settings"].replace(TESTS)[["data", "baseline"]]
show(rules.rename(columns={"data": "set", "baseline": "the best rule links"}))

# %% [markdown]
# ## Recipes
#
# Jiang and others (2020) marked what each action of a recipe leaves out, mostly its object. Its fillers are the food and the tools that an earlier action
# handled, and any phrase whose head is in the annotator's note on it. They did not mark every goal or tool, so a link is judged only if it is an
# action's object, or if the action has a gap of its kind. Some of the recipes of their *training* split are among our model-labelled passages, without their labels.

# %% tags=["hide-input"]
results_on("recipes")

# %% [markdown]
# ## Conan Doyle
#
# This is [the test of the 2013 paper](linking.ipynb), whose row for the linear linker we repeat. The open roles are listed, and the surest link of each is
# judged: it is right if it holds the head of a mention of the filler. The neural linker is told only the listed predicates, and its link must get the listed role from the labeller.
# It has not learnt from the training story, which serves as its development text. Some of the gaps are those of adjectives, which it never links.

# %% tags=["hide-input"]
results_on("semeval")

# %% [markdown]
# ## Verbs in news
#
# In X-AMR (Ahmed and others 2024), two people gave the agent, the patient and the place of each event, from the whole text. A gap is a verb's filler that the text names and
# the verb's sentence does not. A link is right if it holds the last word of either annotator's filler; for the neural linker, the name that it gives a pronoun counts too. Links to times and to fillers that the sentence states are left out. *With role*, its role must be right too. The place of an event is no gap by
# [our guide](../../book/gaps.md#the-readers-guide), which is one reason why the default finds so few.
#
# One annotator's gaps have an F1 of {glue:text}`people:.2f` against the other's. A system has an easier test, since it is
# right where either of them is.

# %% tags=["hide-input"]
results_on("x-amr")

# %% [markdown]
# ## Nouns in news
#
# In TNE (Elazar and others 2022), people linked the noun phrases of short news texts by prepositions.
#
# - The **predicates** are the annotated phrases whose last word our linear labeller takes for a nominal predicate.
# - A **gap** is a predicate and an entity that people linked, where the predicate's sentence does not mention that entity. Many only give a setting, which the default does not look for.
# - A link names the entity of the first annotated phrase that ends inside its antecedent, and
#   is right if that makes a gap. A link to an entity of the predicate's own sentence is left out.
#
# *With preposition*, a link must have the right one too. The task's own measure is over every two annotated phrases, in one sentence or not, and needs the preposition.
# Wikinews repeats itself, so [training leaves out](../../book/data.md#overlap-with-the-test-texts) the texts that share wording with a test text.

# %% tags=["hide-input"]
results_on("tne")

# %% [markdown]
# ## Five genres
#
# These are the 500 test passages of [our model-labelled gaps](../../book/gaps.md). A link is right if its antecedent holds a mention of the gap's filler, and a second link to one gap is left
# out. *With form*, it must also be the reader's subject, object or preposition. Each link is judged against each of the two readers, and counts half each time.

# %% tags=["hide-input"]
results_on("gaps")

# %% [markdown]
# ### Is the confidence honest?
#
# Two logistic regressions, fitted on the development passages, turn the head's scores into a confidence. In each band of test links, the share that is right should equal the
# mean confidence. It is never further off than {glue:text}`off:.2f`.

# %% tags=["hide-input"]
headings = ENDS | {"confidence": "mean confidence", "precision": "share right"}
show(tables["calibration"].rename(columns=headings))

# %% [markdown]
# ### Would more labels help?
#
# Probably a little: F1 rises at every step, but the last gain for verbs is within its interval, and each size was trained once. We train a gap head on the first few training passages, and score it on the development ones, at its best threshold and without calibration. With none, the
# broad head answers. The first few hundred passages mix the genres evenly, and the later ones are mostly fiction and news.

# %% tags=["compute", "hide-input"]
from copy import copy

from helpers.implicit.neural.candidates import FEATURES
from helpers.implicit.neural.model import Calibration
from helpers.text import Labeller
from rolebook.training.gap_head import fit_gap_head
from rolebook.training.neural_linker import judged_candidates, labelled_windows

SIZES, SHIPPED_SIZE = (60, 250, 1000), 4000


def with_gap_head(head):
    """The linker with another gap head, whose own best score stands for a confidence."""
    linker, best_alone = (
        copy(neural),
        np.array([0, *(name == "best" for name in FEATURES)]),
    )
    linker.network = neural.network._replace(gap_head=head)
    linker.calibration = Calibration(*[best_alone] * 4)
    return linker


def learning_curve(dev):
    heads = {0: None}  # which leaves the broad head to answer
    for size in SIZES:
        windows = labelled_windows(neural.network, Labeller(), size)
        heads[size] = fit_gap_head(windows, neural.network.head)
    for size, head in (heads | {SHIPPED_SIZE: neural.network.gap_head}).items():
        verdicts = links_of(with_gap_head(head), dev, 0.1)
        for part, query in {"verbs": "is_verb", "nouns": "not is_verb"}.items():
            counted = verdicts.where(query).counts(verdicts.best_threshold())
            figures = {
                name: value for name, value in scores(counted).items() if "f1" in name
            }
            yield {"passages": size, "predicates": part, **figures}


if "learning" in parts:
    fresh["learning"] = pd.DataFrame(learning_curve(texts_to_link("gaps", "dev")))

# %% tags=["hide-input"]
learning = as_it_stands()["learning"].pivot_table("f1", "passages", "predicates")
show(learning.rename_axis(columns="F1 for"))

# %% [markdown]
# ### What coreference and thematic fit add
#
# Thematic fit adds nothing that we can measure. We add each kind of feature in turn to the head's score for an entity's best mention, in a regression that
# is cross-validated over the development passages. The head has seen the coreference already. Thematic fit is the kClusters score, in SDDM, of the entity's noun.

# %% tags=["compute", "hide-input"]
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold, cross_val_predict

from helpers.implicit.linking.candidates import Scene

STEPS = {
    "the best mention alone": ["best"],
    "with its coreferent mentions": ["best", "mean", "mentions"],
    "and the other features": [*FEATURES],
    "and with thematic fit": [*FEATURES, "fit", "has_fit"],
}


def with_fit(each, knowledge):
    links = judged_candidates(neural.network, [(each.text, each.judge)], broad=False)
    entity_of, fits = Scene(each.text).entity, np.full(len(links), np.nan)
    for link in links.query("roleset != ''").itertuples():
        start, end = link.antecedent_start, link.antecedent_end
        if nouns := [
            e.noun for head, e in entity_of.items() if start <= head.start < end
        ]:
            verb = knowledge.roles[link.roleset, link.role].verb
            fits[link.Index] = knowledge.preferences.of(verb, link.role).fit(nouns[:1])[
                0
            ]
    return links.assign(
        unit=each.text.name, has_fit=~np.isnan(fits), fit=np.nan_to_num(fits)
    )


def additions(texts):
    knowledge, before = Linker().knowledge, None
    links = pd.concat([with_fit(each, knowledge) for each in texts]).assign(weight=1)
    gold = pd.DataFrame([row for each in texts for row in each.gold])
    for name, columns in STEPS.items():
        links["confidence"] = cross_val_predict(
            LogisticRegression(max_iter=1000), links[columns], links["right"],
            groups=links["unit"], cv=GroupKFold(5), method="predict_proba",
        )[:, 1]  # fmt: skip
        verdicts = Judged(links, gold)
        counted = verdicts.counts(verdicts.best_threshold())
        step = {"features": name, "f1": scores(counted)["f1"]}
        if before is not None:
            gain = difference(counted, before)
            step |= {"gain": gain.difference} | {n: getattr(gain, n) for n in ENDS}
        before = counted
        yield step


if "additions" in parts:
    fresh["additions"] = pd.DataFrame(additions(texts_to_link("gaps", "dev")))

# %% tags=["hide-input"]
show(as_it_stands()["additions"].rename(columns=ENDS | {"f1": "F1"}), 3)

# %% tags=["compute", "remove-input"]
outcome = report(
    "neural_linking", as_it_stands() if record else fresh, {}, in_full={"full": True},
    tolerance=0.03, tighter={"f1": 0.01}, record=record, out=out,
    unchecked=["right", "predicted", "gold", "links", "count", "threshold"],
)  # fmt: skip
print(outcome)
