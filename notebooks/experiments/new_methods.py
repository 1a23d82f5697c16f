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
# {glue:text}`no_lists:.2f` without the lists.
#
# *A default run recomputes `smoothed` and `quick` on the test sets, and three methods on Bicknell's pairs, in about a minute.*

# %% tags=["parameters"]
full = False  # every table, in about ten minutes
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
from helpers.fit.context import context_of
from helpers.fit.items import Item
from helpers.fit.ratings import (
    bicknell_pairs,
    dtfit_events,
    greenberg_design,
    reversals,
)
from helpers.fit.regression.consensus import Judge
from helpers.fit.regression.scorer import QuickRegression
from helpers.lessons import NAMES, say, show
from helpers.memory import SPACES, open_space
from helpers.results import recorded_tables
from helpers.stats import contrast, mean_test, paired_test, share, slopes, spearman
from rolebook.records import check_rows, report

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
# A full run also needs `dtfit`, `dtfit-recipients`, `events-adapt`, WordNet and the parser. To replace the record:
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
