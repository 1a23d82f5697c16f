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
#     needs: [saarland-ratings, bicknell, consensus]
#     result: correlations
# ---

# %% [markdown]
# # Experiment: past the paper
#
# Can we do better than kClusters with the same text? **Yes, but hardly by better clustering.** In the mean of
# five test sets, soft clusters gain {glue:text}`nmf:.2f` in ρ at most. `smoothed`, which weighs several features of
# the same counts, gains {glue:text}`smoothed:.2f` (95% interval {glue:text}`smoothed_low:.2f` to
# {glue:text}`smoothed_high:.2f`), though that only brings it level with looking up the triple's LMI. The default method,
# `quick`, gains another {glue:text}`quick:.2f`, and {glue:text}`lists:.2f` of that is from model-written lists of typical fillers. But these sets
# informed its design, and the lists' writer may have met them. On recipients, which had no part in its design, it has {glue:text}`recipients:.2f`, and
# {glue:text}`no_lists:.2f` without the lists. On sentences from novels, its fit predicts neither reading times nor the N400 beyond surprisal.
#
# *A default run recomputes `smoothed` and `quick` on the test sets, and three methods on Bicknell's pairs, in about a minute.*

# %% tags=["parameters"]
full = False  # every table, in about a quarter of an hour
out = ""  # a folder that gets this run's tables as CSV files
record = False  # replace the recorded tables; only a full run can

# %% tags=["hide-input"]
from dataclasses import asdict
from functools import cache
from itertools import product

import numpy as np
import pandas as pd
from scipy.stats import false_discovery_control

from helpers.charts import intervals
from helpers.fit import TEST_SETS, ThematicFit, evaluate, lmi_baseline, load_ratings
from helpers.fit.clauses import read_arguments
from helpers.fit.context import context_of
from helpers.fit.items import Item
from helpers.fit.norms import predicted_ratings
from helpers.fit.ratings import (
    bicknell_pairs,
    dtfit_events,
    greenberg_design,
    reversals,
)
from helpers.fit.regions import plain_sentence
from helpers.fit.regression.consensus import Judge
from helpers.fit.regression.scorer import QuickRegression
from helpers.lessons import NAMES, say, show
from helpers.memory import SPACES, open_space
from helpers.results import recorded_tables
from helpers.sources import fetch
from helpers.stats import contrast, mean_test, paired_test, share, slopes, spearman
from helpers.text.language_model import LanguageModel
from rolebook.records import check_rows, report
from rolebook.texts.word_table import word_table

RECORDS = "new_methods", "pooled_methods"
tables, pooled = ({} if full else recorded_tables(name) for name in RECORDS)

# %% tags=["glue"]
from helpers.lessons import glue
from helpers.results import recorded

KEYS = ["first", "second", "ratings"]
tests = recorded("new_methods", "comparisons").set_index(KEYS).sort_index()
means = tests.xs("mean", level="ratings")
over = means.xs("kclusters", level="second")
rho = recorded("pooled_methods", "correlations").query("role == 'all'")
rho = rho.query("ratings == 'DTFit recipients'").set_index("method")["rho"]
assert over.ci_low["smoothed"] > over.ci_high[["em", "nmf"]].max()
assert means.ci_low["smoothed", "lmi"] < 0 < means.ci_high["smoothed", "lmi"]
assert (means.ci_low["quick"] > 0).all()
glue(
    nmf=over.difference[["em", "nmf"]].max(),
    smoothed=over.difference["smoothed"],
    smoothed_low=over.ci_low["smoothed"],
    smoothed_high=over.ci_high["smoothed"],
    quick=means.difference["quick", "smoothed"],
    lists=means.difference["quick", "quick, no lists"],
    recipients=rho["quick"],
    no_lists=rho["quick, no lists"],
)

# %% [markdown]
# ## Method
#
# [EM and NMF](../clustering.ipynb) make soft clusters. [`smoothed`](../smoothing.ipynb) was tuned on [two other sets of ratings](../ratings.ipynb), SP-10K and DTFit, and on
# held-out text, and frozen before it met a test set. All the methods read TypeDM, and we also try `smoothed` in the other spaces.
#
# **The five test sets flatter [`quick` and `consensus`](../design.ipynb).** Two early versions were scored on them: one with the vectors, and one with
# a trial of [the model-written lists](../../book/lists.md). Their features and equal weights were kept. The other settings were chosen on SP-10K, DTFit's instruments
# and locations, and held-out text, and then frozen. The model that wrote the lists saw no rated noun, but **it may have met the published ratings** in its own training, those of DTFit's recipients too.
#
# DTFit's raters saw whole events, so we score it with and without the other arguments. Without them `consensus` is `quick`. We also score the two parts of `quick`'s sum apart: the lists, and the rest.

# %% tags=["compute"]
memory = open_space("typedm")
sets = {name: load_ratings(name) for name in TEST_SETS}
if full:
    dtfit = pd.concat(map(dtfit_events, ["dtfit", "dtfit-recipients"]))
    for role, events in dtfit.groupby("role"):
        sets[f"DTFit {role}s"] = events[["verb", "role", "noun", "rating"]]
        sets[f"DTFit {role}s, in context"] = events
items = pd.concat(sets, names=["ratings"]).reset_index(0).reset_index(drop=True)
sets = dict(list(items.groupby("ratings", sort=False)))
rated = items[items["ratings"].isin(TEST_SETS)]


@cache
def model(method, space="typedm"):
    return ThematicFit(memory if space == "typedm" else space, method)


@cache
def parts_of_quick():
    """What each feature adds to each item's sum."""
    typed = map(Item, items["verb"], items["role"], items["noun"], context_of(items))
    fits = QuickRegression(memory).fits(list(typed))
    return pd.DataFrame([dict(fit.features) for fit in fits])


@cache
def scores(method):
    if method == "quick, lists alone":
        return parts_of_quick().filter(like="list").sum(axis=1, min_count=1)
    if method == "quick, no lists":
        return parts_of_quick().filter(regex="^(?!.*list)").sum(axis=1, min_count=1)
    if method == "lmi":
        return lmi_baseline(items, memory)["score"]
    if method == "smoothed, three spaces":
        three = ["smoothed", "smoothed, SDDM", "smoothed, SDDMX"]
        return pd.concat(map(scores, three), axis=1).mean(axis=1)
    return model(*method.lower().split(", ")).score_table(items)["score"]


@cache
def rho_by_role(method, name):
    by_role = evaluate(sets[name].assign(score=scores(method)))
    return by_role.assign(ratings=name, method=method)


# %% [markdown]
# ## Ratings
#
# Spearman's ρ, over the items that each method covers.

# %% tags=["compute"]
POOLED = ["smoothed", "quick", "consensus"]
HALVES = ["quick, no lists", "quick, lists alone"]
methods = [*POOLED, *HALVES, "lmi"] if full else ["smoothed", "quick"]
fresh = {
    "correlations": pd.concat(rho_by_role(m, s) for s, m in product(sets, methods))
}
if full:
    methods = ["kclusters", "em", "nmf", "smoothed", "lmi"]
    methods += [f"smoothed, {NAMES[space]}" for space in SPACES[1:]]
    cases = product([*methods, "smoothed, three spaces"], TEST_SETS)
    tables["correlations"] = pd.concat(rho_by_role(*case) for case in cases)
    pooled |= fresh

# %% tags=["hide-input"]
correlations = pd.concat([tables["correlations"], pooled["correlations"]])
correlations = correlations.drop_duplicates(["method", "ratings", "role"])
overall = correlations.query("role == 'all'").replace(NAMES)
overall = overall.pivot_table("rho", "method", "ratings", sort=False)
overall = overall.rename_axis(columns="ρ on")
show(overall[[NAMES[name] for name in TEST_SETS]])
show(overall.filter(like="DTFit").dropna())

# %% [markdown]
# Each paired test is on the items that both methods cover, and resamples verbs. A mean of the five sets has one
# interval, from resampling the verbs of all five.


# %% tags=["compute", "hide-input"]
def paired(first, second, part):
    both = [scores(method)[part.index] for method in (first, second)]
    return asdict(paired_test(*both, part["rating"], part["verb"]))


def mean_lead(first, second):
    """The mean over the test sets of one column's ρ less another's."""
    both = first.notna() & second.notna()
    terms = [
        (sign / len(TEST_SETS), values.where(both & (items["ratings"] == name)))
        for sign, values in [(1, first), (-1, second)]
        for name in TEST_SETS
    ]
    return asdict(contrast(terms, items["rating"], items["verb"]))


def compared(rivals, names, with_mean):
    for first, second in rivals:
        labels = {"first": first, "second": second}
        for name in names:
            yield labels | {"ratings": name} | paired(first, second, sets[name])
        if with_mean:
            yield (
                labels | {"ratings": "mean"} | mean_lead(scores(first), scores(second))
            )


if full:
    rivals = [(method, "kclusters") for method in ("em", "nmf", "smoothed")]
    rivals += [("smoothed", "lmi"), ("smoothed, three spaces", "smoothed")]
    rivals += [("quick", "smoothed"), ("quick", "quick, no lists")]
    tables["comparisons"] = pd.DataFrame(compared(rivals, TEST_SETS, with_mean=True))

    rivals = [("quick", rival) for rival in ("smoothed", "lmi", "quick, no lists")]
    in_context = [name for name in sets if name.endswith("in context")]
    rows = [*compared(rivals, sets, with_mean=False)]
    rows += compared([("consensus", "quick")], in_context, with_mean=False)
    found = pd.DataFrame(rows)
    corrected = false_discovery_control(found["p"].fillna(1))
    pooled["comparisons"] = found.assign(p_corrected=corrected)

# %% tags=["hide-input"]
leads = pooled["comparisons"].query("second == 'quick, no lists'").replace(NAMES)
intervals(
    leads.assign(methods="quick, less the same without lists"),
    "difference",
    "ratings",
    "methods",
    "The lists help where a verb stands alone",
    "Paired differences with 95% intervals. They add nothing clear on Padó, or in context.",
    "difference in ρ",
)

# %% tags=["glue"]
from helpers.lessons import glue
from helpers.results import recorded

gain = recorded("pooled_methods", "comparisons").query("second == 'quick, no lists'")
unclear = gain["ratings"].str.contains("pado|in context")
assert ((gain["ci_low"] <= 0) == unclear).all()

right = recorded("pooled_methods", "pairs").set_index(["data", "method"])["accuracy"]
added = recorded("pooled_methods", "gains").set_index("data")
assert 0 < right["Bicknell", "consensus"] - right["Bicknell", "quick"] < 0.05
assert right["Bicknell"].idxmin() == "smoothed" and (added["ci_low"] > 0).all()
assert right["unlikely"].nlargest(2).index.tolist() == ["people", "consensus"]

gained = recorded("new_methods", "ideas").set_index("step")
assert gained["gain"].nlargest(2).index.tolist() == [
    "a truncated SVD",
    "the triple's association",
]
assert gained.query("ci_high < 0").index.tolist() == ["every filler, damped"]

slope = recorded("new_methods", "effects").query("outcome == 'score'")
slope = slope.query("cause == 'noun frequency'").set_index("method")
assert slope.ci_low["people"] < 0 < slope.ci_high["people"]
assert (slope.ci_low.drop("people") > 0).all()
far = recorded("new_methods", "errors").set_index("kind")
glue(
    impossible=added.difference["impossible"],
    unlikely=added.difference["unlikely"],
    slope_kclusters=slope.slope["kclusters"],
    slope_quick=slope.slope["quick"],
    far=1 - far.share["near"],
    seen_high=far.seen["far too high"],
    seen_low=far.seen["far too low"],
)

# %% [markdown]
# ## Ratings from 1 to 7
#
# The `predicted_rating` is a rising curve of `quick`'s score, with two numbers for each role, fitted on SP-10K and DTFit. Here is its mean error on the test sets, beside that of always
# saying 4. The *bias* is how far it lies above the ratings on average.


# %% tags=["compute", "hide-input"]
def rating_errors(name):
    part = sets[name].assign(score=scores("quick")).dropna(subset="score")
    errors = predicted_ratings(part["score"], part["role"]) - part["rating"]
    size = mean_test(errors.abs(), part["verb"])
    row = {"ratings": name, "covered": len(part), "error": size.difference}
    row |= {"ci_low": size.ci_low, "ci_high": size.ci_high, "bias": errors.mean()}
    return row | {"always 4": (part["rating"] - 4).abs().mean()}


if full:
    names = [*TEST_SETS, "DTFit recipients, in context"]
    tables["calibration"] = pd.DataFrame(map(rating_errors, names))

# %% tags=["hide-input"]
HEADINGS = {"error": "mean error", "ci_low": "interval from", "ci_high": "to"}
show(tables["calibration"].replace(NAMES).rename(columns=HEADINGS))

# %% [markdown]
# ## Pairs
#
# In each row of Bicknell and others (2010), one patient suits the agent and the verb better than its rival. In `events-adapt` (Kauf and
# others 2023), a sentence stands against the same words with its two nouns swapped. The swap is either *impossible*, since it makes a
# thing act on a person, or only *unlikely*. A tie, or a missing score, counts as half right. `consensus` consults a language model, SmolLM2. We also ask that
# alone, to see what the roles add.


# %% tags=["compute", "hide-input"]
def wins(good, bad):
    return pd.Series((np.sign(np.asarray(good) - np.asarray(bad)) + 1) / 2)


def accuracy(data, method, won, groups):
    test = mean_test(won.fillna(0.5), groups)
    row = {"data": data, "method": method, "pairs": len(won), "covered": won.count()}
    interval = {"ci_low": test.ci_low, "ci_high": test.ci_high}
    return row | {"accuracy": test.difference} | interval


def patient_wins(method, rows):
    sides = [rows, rows.assign(noun=rows["rival"])]
    return wins(*(model(method).score_table(side)["score"] for side in sides))


def sentence_wins(swapped):
    sides = [swapped["sentence"].tolist(), swapped["reversal"].tolist()]
    won = {
        method: wins(*(model(method).score_sentences(side)["score"] for side in sides))
        for method in POOLED
    }
    good, bad = map(Judge().surprisals, sides)
    won["SmolLM2 alone"] = wins(bad, good)
    won["people"] = wins(swapped["rating"], swapped["reversal_rating"])
    return pd.DataFrame(won)


patients = bicknell_pairs()
rows = [
    accuracy("Bicknell", m, patient_wins(m, patients), patients["verb"]) for m in POOLED
]
if full:
    swapped, gains = reversals(), []
    # The active and the passive version of an event are resampled together.
    event = (swapped["item"] + 1) // 2
    for kind, won in sentence_wins(swapped).groupby(swapped["kind"]):
        rows += [accuracy(kind, m, won[m], event[won.index]) for m in won]
        lead = won["consensus"].fillna(0.5) - won["SmolLM2 alone"]
        gains.append({"data": kind, **asdict(mean_test(lead, event[won.index]))})
    pooled |= {"pairs": pd.DataFrame(rows), "gains": pd.DataFrame(gains)}
fresh["pairs"] = pd.DataFrame(rows)

# %% tags=["hide-input"]
chosen = pooled["pairs"].pivot_table("accuracy", "method", "data", sort=False)
show(chosen.rename_axis(columns="share right in"))

# %% [markdown]
# In Bicknell's rows `quick` makes far better use of the agent than `smoothed` does, and the language model adds little. On whole sentences `consensus` is ahead of
# SmolLM2 alone, by {glue:text}`impossible:.2f` on impossible swaps and {glue:text}`unlikely:.2f` on unlikely ones, and both intervals
# leave out zero. People are still well ahead on the unlikely ones.
#
# In `role-88` (Chow and others 2016; Ettinger 2020) the swap is inside an embedded question, before its verb, as in *which pupil the tutor had coached*. The right order is the one after which more people gave
# that verb. A pair is *covered* if its two sentences get different scores. We made the reader of sentences on examples of our own.


# %% tags=["compute", "hide-input"]
def embedded_pairs():
    """The sentences whose verb people expected more, and their reversals."""
    (file,) = fetch("role-88").rglob("*.tsv")
    rows = pd.read_csv(file, sep="\t").sort_values("tgt_cloze", ascending=False)
    rows["sentence"] = rows["context"].str.strip() + " " + rows["target"].str.strip()
    by_pair = rows.groupby(rows["item"].str.split("-").str[0])
    is_clear = by_pair["tgt_cloze"].nunique() == 2
    return [by_pair["sentence"].agg(end)[is_clear] + "." for end in ("first", "last")]


if full:
    sides = embedded_pairs()
    won = {
        m: wins(*(model(m).score_sentences(s)["score"] for s in sides)) for m in POOLED
    }
    won["SmolLM2 alone"] = wins(*map(Judge().surprisals, sides[::-1]))
    rows = [accuracy("role-88", m, w.mask(w == 0.5), w.index) for m, w in won.items()]
    tables["embedded"] = pd.DataFrame(rows)

# %% tags=["hide-input"]
show(tables["embedded"].drop(columns="data").rename(columns=HEADINGS))

# %% [markdown]
# ## Reading times and the N400
#
# `reading-measures` (de Varda and others 2023) has each word's mean reading times and brain waves, for sentences from novels (Frank and others 2013, 2015). We give its sentences to `score --words`.
# First we check our surprisal and frequency against its own columns. With GPT-2 as our language model the surprisals still differ, since we show it the mark that starts a text, and they do not. That lets us score the first word too. Without the mark, the two agree on words of one token.


# %% tags=["compute", "hide-input"]
def unmarked(texts):
    """GPT-2's surprisal of each word after the first, with nothing before the sentence."""
    gpt2, found = LanguageModel("openai-community/gpt2"), {}
    gpt2.opening = []
    for number, (first, *rest) in enumerate(map(str.split, texts)):
        (bits,) = gpt2.surprisals(first, [[f" {word}" for word in rest]])
        found |= {(number, position): each for position, each in enumerate(bits, 2)}
    return pd.Series(found)


if full:
    (file,) = fetch("reading-measures").rglob("all_measures.csv")
    theirs = pd.read_csv(file).drop(columns=["word", "length"])
    number, texts = pd.factorize(theirs["sentence"])
    theirs.index = pd.MultiIndex.from_arrays([number, theirs["context_length"] + 1])

    def words_by(judge):
        table = word_table(texts, model("quick"), judge)
        return table.set_index("position", append=True).sort_index()

    ours, gpt2 = words_by(Judge()), words_by(Judge("openai-community/gpt2"))
    words = theirs.join(ours.rename_axis([None, None]).reindex(theirs.index))
    inner = words.query("is_start_end == 0")
    single = inner.query("is_multitoken_GPT2 == 0")["s_GPT2"]
    checks = {
        "surprisal by GPT-2, no mark": (unmarked(texts)[single.index], single),
        "surprisal by GPT-2": (gpt2["surprisal"].reindex(inner.index), inner["s_GPT2"]),
        "surprisal by SmolLM2": (inner["surprisal"], inner["s_GPT2"]),
        "frequency": (inner["frequency"], inner["Subtlex_log10"]),
    }
    rows = [(name, b.name, b.count(), a.corr(b)) for name, (a, b) in checks.items()]
    tables["checks"] = pd.DataFrame(rows, columns=["ours", "theirs", "words", "r"])
    counts = {
        "sentences": words["score"].groupby(level=0).max(),
        "words": words["score"],
    }
    rows = [(name, len(values), values.count()) for name, values in counts.items()]
    tables["coverage"] = pd.DataFrame(rows, columns=["unit", "all", "scored"])

# %% tags=["hide-input"]
show(tables["checks"], 3)
show(tables["coverage"])

# %% [markdown]
# Then we regress each measure on fit, for the words that have one. Beside fit stand the word's surprisal by SmolLM2, its frequency, length and position, whether it is the verb, and whether it ends the sentence. A slowdown
# may come late, so one measure is the time on the next word, with that word's surprisal, frequency and length too. All are standardised, so a slope of 0.1 is a tenth of a standard deviation for each one of fit. Intervals resample sentences.


# %% tags=["compute", "hide-input"]
def regression(measure):
    """The standardised causes of a measure, with fit and surprisal first; and the measure."""
    causes = ["score", "surprisal", "frequency", "length", "context_length", "is verb"]
    ending = ["is_start_end"]
    if "next" in measure:
        ending = [
            f"next {name}" for name in ("surprisal", "frequency", "length", *ending)
        ]
    causes += ending
    values = words[[*causes, MEASURES[measure]]].astype(float).dropna()
    values = (values - values.mean()) / values.std()
    return values[causes], values[MEASURES[measure]]


def reading_slopes(measure):
    causes, effect = regression(measure)
    found = slopes(causes, effect, causes.index.get_level_values(0))
    for cause, test in zip(["fit", "surprisal"], found, strict=False):
        yield {"measure": measure, "cause": cause, **asdict(test)}


def found_when_planted(measure, slope, runs=50):
    """How often the test finds a slope that we put there, in noise like the measure's own."""
    causes, effect = regression(measure)
    noise = effect - causes @ np.linalg.lstsq(causes, effect)[0]
    sentence, random = causes.index.get_level_values(0), np.random.default_rng(0)
    found = 0
    for _ in range(runs):
        signs = random.choice([-1, 1], len(texts))[sentence]
        test = slopes(causes, slope * causes["score"] + signs * noise, sentence)[0]
        found += test.ci_low > 0 or test.ci_high < 0
    return {"measure": measure, "planted": slope, "runs": runs, "found": found / runs}


if full:
    MEASURES = {
        "cloze surprisal": "cloze_s",
        "N400": "N400",
        "first-pass time": "RTfirstpass",
        "self-paced time": "self_paced_reading_time",
        "self-paced time, next word": "next self_paced_reading_time",
    }
    after = words.reindex([(number, position + 1) for number, position in words.index])
    words = words.join(after.set_axis(words.index).add_prefix("next ")).copy()
    read = read_arguments(list(map(plain_sentence, texts))).query("verb_at > noun_at")
    verbs = [
        (n, texts[n].count(" ", 0, at) + 1)
        for n, at in read[["sentence", "verb_at"]].values
    ]
    words["is verb"] = words.index.isin(verbs)
    found = pd.DataFrame(row for measure in MEASURES for row in reading_slopes(measure))
    found["p_corrected"] = found.groupby("cause")["p"].transform(
        false_discovery_control
    )
    tables["reading"] = found.rename(columns={"difference": "slope"})
    cases = product(["N400", "self-paced time"], [0.0, 0.2])
    tables["power"] = pd.DataFrame(found_when_planted(*case) for case in cases)

# %% tags=["hide-input"]
show(tables["reading"].drop(columns="p").rename(columns=HEADINGS), 3)
show(
    tables["power"].rename(columns={"planted": "planted slope", "found": "share found"})
)

# %% [markdown]
# **We find nothing that fit adds to surprisal.** The N400 is a voltage, so a larger one is more negative. Surprisal's slope on it is {glue:text}`n400_surprisal:.2f`, and fit's is {glue:text}`n400_fit:.2f`. Fit leans the right way for cloze, but not once the five tests are corrected together.
#
# The test can find an effect. It finds surprisal's known ones on the N400 and on first-pass time, and a slope of 0.2 that we plant in at least {glue:text}`power:.0%` of runs. But it does not find surprisal's on self-paced time, so those two rows say little.
# And we score only {glue:text}`scored:.0f` of the words: these sentences are full of names and pronouns.

# %% tags=["glue"]
from helpers.lessons import glue
from helpers.results import recorded

slope = recorded("new_methods", "reading").set_index(["cause", "measure"])
clear = slope.index[slope["p_corrected"] < 0.05].tolist()
assert clear == [
    ("surprisal", m) for m in ("cloze surprisal", "N400", "first-pass time")
]
assert slope["ci_high"]["fit", "cloze surprisal"] < 0
assert recorded("new_methods", "checks")["r"][0] > 0.999
glue(
    n400_surprisal=slope["slope"]["surprisal", "N400"],
    n400_fit=slope["slope"]["fit", "N400"],
    power=recorded("new_methods", "power").query("planted > 0")["found"].min(),
    scored=slope["covered"].max(),
)

# %% [markdown]
# ## From kClusters to `smoothed`, one idea at a time
#
# Each step adds one idea to those above it, and is measured on the items that every step covers.
# [The lesson on smoothing](../smoothing.ipynb) explains the ideas.

# %% tags=["compute", "hide-input"]
if full:
    from rolebook.replication.ablation import ablation

    steps = ablation(rated, memory)
    last = steps.iloc[:, -1]
    assert np.allclose(last, scores("smoothed")[rated.index], atol=1e-4, equal_nan=True)
    rows, before = [], None
    for step, values in steps.dropna().reindex(items.index).items():
        rho = {s: spearman(values[sets[s].index], sets[s]["rating"]) for s in TEST_SETS}
        gain = {} if before is None else mean_lead(values, before)
        rows.append({"step": step, **rho, "mean": np.mean([*rho.values()]), **gain})
        before = values
    ideas = pd.DataFrame(rows).drop(columns=["covered", "p"])
    tables["ideas"] = ideas.rename(columns={"difference": "gain"})

# %% tags=["hide-input"]
ideas = tables["ideas"][["step", "mean", "gain", "ci_low", "ci_high"]].dropna()
intervals(
    ideas.rename(columns={"mean": "mean ρ"}).assign(sets="The five test sets"),
    "gain",
    "step",
    "sets",
    "The SVD and the triple's own association gain the most",
    "With 95% intervals. Taking every filler lets in noise, and part of the SVD's gain is in clearing that up.",
    "gain in mean ρ over the step before",
)

# %% [markdown]
# ## Where the methods go wrong
#
# Greenberg, Demberg and Sayeed (2015) chose their verbs to differ in their number of senses, and their nouns in frequency. We turn
# ratings and scores into percentiles, and regress each on the logarithms of the verb's frequency, the noun's, and the verb's senses in
# WordNet. **The methods like frequent nouns, and people do not.** A doubling of the noun's frequency has no clear effect on a rating, but
# adds {glue:text}`slope_kclusters:.1f` percentiles to kClusters' score and {glue:text}`slope_quick:.1f` to `quick`'s.
#
# Over all five sets, {glue:text}`far:.0%` of `quick`'s scores are more than 50 percentiles from their rating. The corpus has the very
# triple for {glue:text}`seen_high:.0%` of those that are far too high, and for {glue:text}`seen_low:.0%` of those far too low.


# %% tags=["compute", "hide-input"]
def frequency(word, pos):
    return memory.frequencies.get(memory.lookup(word, pos))


def designed_items():
    """Greenberg's items without the fillers, and with what might sway their scores."""
    from helpers.text.lexicons import corpus

    design = sets["greenberg"].iloc[greenberg_design().index]
    synsets = corpus("wordnet").synsets
    causes = {
        "verb frequency": [frequency(verb, "v") for verb in design["verb"]],
        "noun frequency": [frequency(noun, "n") for noun in design["noun"]],
        "verb senses": [len(synsets(verb, "v")) or None for verb in design["verb"]],
    }
    columns = pd.DataFrame(causes, design.index, dtype=float)
    scored = columns.assign(**{method: scores(method) for method in STUDIED})
    return scored.join(design[["rating", "verb"]]).dropna(), list(causes)


def effects(design, causes):
    """What a doubling of each cause does, with the other two held fixed."""
    percentile = 100 * design[["rating", *STUDIED]].rank(pct=True)
    outcomes = {("people", "score"): percentile["rating"]}
    outcomes |= {(m, "score"): percentile[m] for m in STUDIED}
    outcomes |= {(m, "error"): percentile[m] - percentile["rating"] for m in STUDIED}
    outcomes |= {(m, "size of error"): outcomes[m, "error"].abs() for m in STUDIED}
    for (method, outcome), values in outcomes.items():
        found = slopes(np.log2(design[causes]), values, design["verb"])
        for cause, test in zip(causes, found, strict=True):
            yield {"method": method, "outcome": outcome, "cause": cause, **asdict(test)}


def by_senses(design):
    """Clustering was meant for verbs of many senses. This is its lead over Centroid."""
    BANDS = ["1 or 2", "3 to 7", "8 or more"]
    band = pd.cut(design["verb senses"], [0, 2, 7, np.inf], labels=BANDS)
    for name, part in design.groupby(band, observed=True):
        for method in ("kclusters", "em", "nmf"):
            labels = {"senses": name, "verbs": part["verb"].nunique(), "method": method}
            yield labels | paired(method, "centroid", part)


def by_context(method):
    """Bicknell's rows, without their agent and with it."""
    without = patient_wins(method, patients.drop(columns="given_agent"))
    given = patient_wins(method, patients)
    gain = mean_test(given.fillna(0.5) - without.fillna(0.5), patients["verb"])
    for context, won, p in [("without", without, np.nan), ("with", given, gain.p)]:
        by_verb = won.fillna(0.5).groupby(patients["verb"])
        right, low, high = share(by_verb.sum(), by_verb.size())
        row = {
            "method": method,
            "context": context,
            "pairs": len(won),
            "covered": won.count(),
        }
        yield row | {"accuracy": right, "ci_low": low, "ci_high": high, "p": p}


if full:
    STUDIED = ["kclusters", "smoothed", "quick"]
    design, causes = designed_items()
    found = pd.DataFrame(effects(design, causes))
    tables["effects"] = found.rename(columns={"difference": "slope"})
    tables["senses"] = pd.DataFrame(by_senses(design))
    rows = [row for method in [*STUDIED, "consensus"] for row in by_context(method)]
    tables["bicknell"] = pd.DataFrame(rows)

    judged = rated.assign(score=scores("quick")).dropna(subset="score")
    ranks = 100 * judged.groupby("ratings")[["score", "rating"]].rank(pct=True)
    judged["error"] = ranks["score"] - ranks["rating"]
    judged["seen"] = scores("lmi") > 0
    judged["frequency"] = [frequency(noun, "n") or 0 for noun in judged["noun"]]
    judged = judged.drop_duplicates(["verb", "role", "noun"])
    KINDS = ["far too low", "near", "far too high"]
    judged["kind"] = pd.cut(judged["error"], [-100, -50, 50, 100], labels=KINDS)
    errors = judged.groupby("kind", observed=True).agg(
        share=("error", lambda part: len(part) / len(judged)),
        seen=("seen", "mean"),
        agents=("role", lambda roles: (roles == "agent").mean()),
        median_frequency=("frequency", "median"),
    )
    tables["errors"] = errors.reset_index()

    say("These are the worst errors of `quick` each way, in percentiles.")
    worst = pd.concat([judged.nlargest(10, "error"), judged.nsmallest(10, "error")])
    show(worst[["verb", "role", "noun", "rating", "error"]], 1)

# %% [markdown]
# ## The record
#
# A full run also needs `dtfit`, `dtfit-recipients`, `events-adapt`, `role-88`, `reading-measures`, GPT-2, WordNet and the parser. To replace the record:
#
# ```bash
# rolebook run experiments/new_methods -p full true -p record true
# ```

# %% tags=["compute"]
options = {"in_full": {"full": True}, "notebook": "new_methods", "record": record}
options |= {"unchecked": ["p", "p_corrected", "median_frequency"]}
# The looser tolerance is for slopes, which are in percentiles, and shares of few items.
options |= {"tighter": dict.fromkeys(["rho", "difference", "gain"], 0.005)}
if full:
    print(
        report(
            "new_methods", tables, {"full": full}, tolerance=0.04, out=out, **options
        )
    )
    options["out"] = out and f"{out}/pooled_methods"
    print(report("pooled_methods", pooled, {"full": full}, tolerance=0.02, **options))
else:
    options |= {"tolerance": 0.005, "out": out}
    outcome = report("pooled_methods", fresh, {"full": full}, **options)
    print(outcome if record else check_rows("pooled_methods", fresh, 0.005))
