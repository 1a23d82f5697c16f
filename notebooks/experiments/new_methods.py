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
#     needs: [saarland-ratings, sp-10k, dtfit, bicknell, nltk_data, blend]
#     result: correlations
# ---

# %% [markdown]
# # Experiment: past the paper
#
# This run takes four new methods to the test sets: two kinds of [soft clustering](../soft_clusters.ipynb),
# and [`smoothed` and `blend`](../smoothing.ipynb). Their settings were fixed on other data before they
# first came here. It also shows real items: the ones that `blend` gets most wrong.
#
# *Runs in three to six minutes, once the ratings and the model are downloaded.*

# %% tags=["parameters"]
space = "typedm"  # a space's name or its path
# For blend: a folder, or a name on the hub; empty for the usual one.
language_model = ""
out = ""  # a folder that gets this run's tables as CSV files
record = False  # replace the recorded tables; only a run with the defaults can

# %%
from dataclasses import asdict

import numpy as np
import pandas as pd

from helpers.fit import (
    TEST_SETS,
    TUNING_SETS,
    ThematicFit,
    evaluate,
    lmi_baseline,
    load_ratings,
)
from helpers.fit.ratings import bicknell_pairs, greenberg_design
from helpers.fit.smoothing.regression import MethodFeatures
from helpers.fit.smoothing.weights import LAST_IDEA
from helpers.lessons import NAMES, say, show
from helpers.memory import SPACES, open_space
from helpers.results import report
from helpers.stats import contrast, mean_test, paired_test, share, slopes, spearman
from helpers.text.lexicons import corpus
from rolebook.replication.ablation import ablation, feature_table, parts_of

memory = open_space(space)
rated = pd.concat({name: load_ratings(name) for name in TEST_SETS}, names=["ratings"])
rated = rated.reset_index(0).reset_index(drop=True)
sets = dict(list(rated.groupby("ratings", sort=False)))

# %% tags=["remove-input"]
tuning = pd.concat(map(load_ratings, TUNING_SETS))[["verb", "role", "noun"]]
say(
    f"Of the {len(rated):,} test items, {len(rated.merge(tuning.drop_duplicates()))} are also in a tuning set, where "
    "other people rated them. We left them in: a few dozen weights cannot memorise items."
)

# %% [markdown]
# ## Scores
#
# The language model is the slow part, so we ask for every feature once. Each step of the ablation is
# then a different weighting of the same table, and two of the steps are the methods themselves.

# %%
features = MethodFeatures(memory, "blend", language_model)
table = feature_table(rated, features)
steps = ablation(rated, table, features.counts)

models = {m: ThematicFit(memory, m) for m in ("kclusters", "em", "nmf", "smoothed")}
scores = pd.DataFrame(
    {m: model.score_table(rated)["score"] for m, model in models.items()}
)
scores["blend"] = steps[LAST_IDEA["blend"]]
scores["lmi"] = lmi_baseline(rated, memory)["score"]

models["blend"] = ThematicFit(memory, "blend", language_model=language_model)
some = models["blend"].score_table(rated[::100])["score"]
assert np.allclose(some, scores["blend"][::100], atol=1e-4, equal_nan=True)

# %% [markdown]
# `smoothed` was tuned on TypeDM, but it can read any space. We try it on each of the shipped ones, and
# on the mean of the three scores.

# %%
by_space = {
    name: ThematicFit(name, "smoothed").score_table(rated)["score"] for name in SPACES
}
scores["smoothed, SDDM"], scores["smoothed, SDDMX"] = (
    by_space["sddm"],
    by_space["sddmx"],
)
scores["smoothed, three spaces"] = pd.DataFrame(by_space).mean(axis=1)

# %% tags=["recorded:correlations"]
correlations = pd.concat(
    evaluate(items.assign(score=scores[method])).assign(ratings=name, method=method)
    for method in scores
    for name, items in sets.items()
)
overall = correlations.query("role == 'all'").replace(NAMES)
show(overall.pivot_table("rho", "method", "ratings", sort=False))

# %% [markdown]
# ## Paired tests
#
# Each comparison is on the items that both methods cover. `mean` is the mean of the five sets'
# differences, with one interval from resampling the verbs of all five.


# %% tags=["recorded:comparisons"]
def mean_rho(*terms):
    parts = [
        (sign / len(sets), values.where(rated["ratings"] == name))
        for sign, values in terms
        for name in sets
    ]
    return asdict(contrast(parts, rated["rating"], rated["verb"]))


def compare(first, second):
    both = scores[[first, second]].dropna().reindex(rated.index)
    for name, items in sets.items():
        pair = both.loc[items.index]
        test = paired_test(pair[first], pair[second], items["rating"], items["verb"])
        yield {"ratings": name, **asdict(test)}
    yield {"ratings": "mean", **mean_rho((1, both[first]), (-1, both[second]))}


pairs = [(method, "kclusters") for method in ("em", "nmf", "smoothed", "blend")]
pairs += [
    ("smoothed", "lmi"),
    ("blend", "smoothed"),
    ("smoothed, three spaces", "smoothed"),
]
comparisons = pd.DataFrame(
    {"first": a, "second": b, **row} for a, b in pairs for row in compare(a, b)
)
show(comparisons.query("ratings == 'mean'"), 3)

# %% [markdown]
# ## One idea at a time
#
# Every step is measured on the items that kClusters covers. Its `gain` is over the step before.

# %% tags=["recorded:ideas"]
common = steps.dropna().reindex(rated.index)
rows, before = [], None
for step, values in common.items():
    rho = {name: spearman(values[i.index], i["rating"]) for name, i in sets.items()}
    gain = {} if before is None else mean_rho((1, values), (-1, before))
    rows.append({"step": step, **rho, "mean": np.mean([*rho.values()]), **gain})
    before = values
ideas = (
    pd.DataFrame(rows)
    .drop(columns=["covered", "p"])
    .rename(columns={"difference": "gain"})
)
show(ideas.rename(columns=NAMES))

# %% [markdown]
# And each feature by itself, role by role. The language model's two are shown less their corrections. All five
# sets are rated from 1 to 7, so we pool them.

# %% tags=["recorded:signals"]
alone = table[
    ["prototype", "association", "borrowed", "pretrained prototype", "related to verb"]
]
alone = alone.assign(
    **{
        "noun after verb": table["noun after verb"] - table["noun alone"],
        "verb after noun": table["verb after noun"] - table["verb alone"],
    }
).reindex(rated.index)
single = pd.DataFrame(
    {
        "signal": name,
        "role": role,
        "rho": spearman(values[items.index], items["rating"]),
    }
    for name, values in alone.items()
    for role, items in rated.groupby("role")
)
show(single.pivot_table("rho", "signal", "role", sort=False))

# %% [markdown]
# ## Frequency and senses
#
# Greenberg, Demberg and Sayeed (2015) chose their verbs to differ in their number of senses, and their
# nouns in frequency. We leave out their filler items, and count each word in our own corpus and each
# verb's senses in WordNet. Ratings and scores become percentiles, so that they share a scale. The *error* is
# the score's percentile less the rating's.
#
# One regression for each outcome takes all three causes at once, as logarithms to base 2. So a slope is
# what one doubling does when the other two are held fixed.

# %% tags=["recorded:effects"]
design, counted = greenberg_design(), open_space("typedm")
design = design.set_axis(design.index + sets["greenberg"].index[0])
assert design.equals(rated.loc[design.index, list(design)])


def frequency(word, pos):
    return counted.frequencies.get(counted.lookup(word, pos))


causes = pd.DataFrame(
    {
        "verb frequency": [frequency(verb, "v") for verb in design["verb"]],
        "noun frequency": [frequency(noun, "n") for noun in design["noun"]],
        "verb senses": [
            len(corpus("wordnet").synsets(v, "v")) or None for v in design["verb"]
        ],
    },
    design.index,
    dtype=float,
)
STUDIED = ["kclusters", "smoothed", "blend"]
whole = causes.join(scores[STUDIED]).join(design[["rating", "verb"]]).dropna()
percentile = 100 * whole[["rating", *STUDIED]].rank(pct=True)

outcomes = {("people", "score"): percentile["rating"]}
outcomes |= {(m, "score"): percentile[m] for m in STUDIED}
outcomes |= {(m, "error"): percentile[m] - percentile["rating"] for m in STUDIED}
outcomes |= {(m, "size of error"): outcomes[m, "error"].abs() for m in STUDIED}
effects = pd.DataFrame(
    {"method": method, "outcome": outcome, "cause": cause, **asdict(slope)}
    for (method, outcome), values in outcomes.items()
    for cause, slope in zip(
        causes, slopes(np.log2(whole[list(causes)]), values, whole["verb"]), strict=True
    )
).rename(columns={"difference": "slope"})
show(effects.pivot_table("slope", ["outcome", "method"], "cause", sort=False), 1)

# %% [markdown]
# Clustering was meant for verbs of many senses, so we also split the verbs by their number.

# %% tags=["recorded:senses"]
band = pd.cut(
    whole["verb senses"], [0, 2, 7, np.inf], labels=["1 or 2", "3 to 7", "8 or more"]
)
centroid = ThematicFit(memory, "centroid").score_table(design)["score"]
rivals = scores[["kclusters", "em", "nmf"]]
senses = pd.DataFrame(
    {"senses": name, "verbs": items["verb"].nunique(), "method": method}
    | asdict(
        paired_test(
            values[items.index], centroid[items.index], items["rating"], items["verb"]
        )
    )
    for name, items in whole.groupby(band, observed=True)
    for method, values in rivals.items()
)
show(senses, 3)

# %% [markdown]
# ## Context
#
# Each of the 64 rows of Bicknell and others (2010) has an agent, a verb, a patient that suits the two,
# and a rival. A method is right if it gives the first the higher score. A tie, or a word that it lacks,
# counts as half right, as a guess would.

# %% tags=["recorded:bicknell"]
events = bicknell_pairs()


def wins(method, items):
    good, bad = (
        models[method].score_table(items.assign(noun=items[column]))["score"]
        for column in ("noun", "rival")
    )
    return (np.sign(good - bad) + 1) / 2


rows = []
for method in STUDIED:
    won = {
        "without": wins(method, events.drop(columns="given_agent")),
        "with": wins(method, events),
    }
    gain = mean_test(
        won["with"].fillna(0.5) - won["without"].fillna(0.5), events["verb"]
    )
    for context, outcome in won.items():
        by_verb = outcome.fillna(0.5).groupby(events["verb"])
        figures = zip(
            ("accuracy", "ci_low", "ci_high"),
            share(by_verb.sum(), by_verb.size()),
            strict=True,
        )
        counts = {"pairs": len(events), "covered": outcome.count()}
        p = gain.p if context == "with" else np.nan
        rows.append(
            {"method": method, "context": context, **counts, **dict(figures), "p": p}
        )
bicknell = pd.DataFrame(rows)
show(bicknell)

# %% [markdown]
# ## The worst errors
#
# Within each set, we compare the percentile of `blend`'s score with that of the rating. *Pushed by* is
# the feature that moved the score furthest the wrong way, with each of the language model's corrections
# added to the feature that it corrects.

# %%
ranks = (
    rated.assign(score=scores["blend"]).dropna().groupby("ratings")[["score", "rating"]]
)
error = 100 * ranks.rank(pct=True).eval("score - rating")
parts = parts_of(table, LAST_IDEA["blend"]).drop(columns="constant")
parts["noun after verb"] += parts.pop("noun alone")
parts["verb after noun"] += parts.pop("verb alone")
judged = rated.assign(
    error=error,
    seen=table["association"] > 0,
    **{"pushed by": parts.mul(np.sign(error), axis=0).idxmax(axis=1)},
).dropna()
judged = judged.drop_duplicates(["verb", "role", "noun"])
COLUMNS = ["verb", "role", "noun", "rating", "error", "seen", "pushed by"]

# %% [markdown]
# First the items that it likes and people do not:

# %%
show(judged.nlargest(15, "error")[COLUMNS], 1)

# %% [markdown]
# And those that people like and it does not:

# %%
show(judged.nsmallest(15, "error")[COLUMNS], 1)

# %% [markdown]
# We read these lists for the default parameters. (Our reading is a language model's.) Four kinds stand out.
#
# - **The right event, the wrong role.** Most of the first list are nouns that belong to the scene but play
#   another part in it, like a *waiter* as the patient of *serve*. Most features measure how related two words
#   are, and they all vote for such a noun.
# - **The right kind, the wrong size.** Some of the places are near to a good one in every space, and ruled out by a
#   plain physical fact that no text bothers to state.
# - **A rare noun.** Most of the second list were never seen with their verb. A rater knows at once what such a
#   person or animal does, but its vector is poor and the language model has seldom met it.
# - **Another sense.** A noun or a verb may be rated in a sense that our text hardly uses.
#
# Is that just these thirty? Call a score *far* off if it is more than 50 percentiles from its rating.

# %% tags=["recorded:errors"]
judged["kind"] = pd.cut(
    judged["error"],
    [-100, -50, 50, 100],
    labels=["far too low", "near", "far too high"],
)
judged["noun frequency"] = [frequency(noun, "n") or 0 for noun in judged["noun"]]
errors = judged.groupby("kind", observed=True).agg(
    share=("error", lambda part: len(part) / len(judged)),
    seen=("seen", "mean"),
    agents=("role", lambda roles: (roles == "agent").mean()),
    median_frequency=("noun frequency", "median"),
)
show(errors)

# %% [markdown]
# ## The record

# %%
tables = {
    "correlations": correlations,
    "comparisons": comparisons,
    "ideas": ideas,
    "signals": single,
    "effects": effects,
    "senses": senses,
    "bicknell": bicknell,
    "errors": errors.reset_index(),
}
settings = {"space": space, "language_model": language_model}
print(
    report(
        "new_methods",
        tables,
        settings,
        tolerance=0.04,
        unchecked=["p", "median_frequency"],
        record=record,
        out=out,
    )
)
