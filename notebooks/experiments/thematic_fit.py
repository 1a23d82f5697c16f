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
#     needs: [saarland-ratings, sp-10k, dtfit]
# ---

# %% [markdown]
# # Experiment: four methods against human ratings
#
# This is the run behind [the results](../results.ipynb). It fetches the published ratings, scores
# every item by each method and baseline, and checks its tables against the recorded ones that the
# lessons read. It is also the place to see real rated items, which the project does not store.
#
# *Runs in under a minute, once the ratings are downloaded.*

# %% tags=["parameters"]
space = "typedm"
n = 20  # how many fillers make the prototypes
out = ""  # a folder that gets this run's tables as CSV files
record = (
    False  # replace the recorded tables; only a run with the default space and n can
)

# %%
from dataclasses import asdict

import altair as alt
import pandas as pd

from helpers.charts import titled
from helpers.fit import (
    PAPER_METHODS,
    TEST_SETS,
    TUNING_SETS,
    ThematicFit,
    evaluate,
    frequency_baseline,
    lmi_baseline,
    load_ratings,
)
from helpers.lessons import NAMES, listing, say, show
from helpers.memory import open_space
from helpers.results import report
from helpers.stats import paired_test

memory = open_space(space)
models = {method: ThematicFit(memory, method, n) for method in PAPER_METHODS}
memory

# %% [markdown]
# ## The ratings
#
# We keep every row of each file, repeats included, so that our counts match the published ones. The
# two tuning sets come along for comparison. DTFit's raters saw a whole event (who did what to what),
# of which we use only the verb and the instrument or location.

# %%
rated = {name: load_ratings(name) for name in TEST_SETS + TUNING_SETS}
sets = pd.DataFrame(
    {
        "ratings": name,
        "use": "test" if name in TEST_SETS else "tuning",
        "items": len(items),
        "verbs": items["verb"].nunique(),
        "nouns": items["noun"].nunique(),
    }
    for name, items in rated.items()
)
show(sets)

# %% [markdown]
# ## Scores
#
# Beside the four methods stand two baselines: the noun's frequency, which ignores the verb, and the
# LMI of the triple itself, which ignores similarity. A space read from a file of triples has no
# frequencies, and goes without the first.

# %%
scorers = {method: model.score_table for method, model in models.items()}
if memory.frequencies:
    scorers["frequency"] = lambda items: frequency_baseline(items, memory)
scorers["lmi"] = lambda items: lmi_baseline(items, memory)

scored = {
    (name, method): scorer(items)
    for name, items in rated.items()
    for method, scorer in scorers.items()
}

# %% [markdown]
# Here are the items of one verb from Ferretti, McRae and Hatherell (2001), with kClusters' scores.

# %%
instruments = scored["ferretti-instruments", "kclusters"]
show(instruments.query("verb == 'eat'").sort_values("rating", ascending=False))

# %% tags=["hide-input"]
cloud = (
    alt.Chart(instruments.dropna(subset="score"))
    .mark_circle(size=45, opacity=0.6)
    .encode(
        alt.X("rating", title="mean human rating").scale(domain=[1, 7]),
        alt.Y("score", title="kClusters score"),
        tooltip=["verb", "noun", "rating", alt.Tooltip("score", format=".3f")],
    )
)
titled(
    cloud,
    "Scores and ratings agree only loosely",
    "Every covered instrument item. Point at a dot to see its words.",
)

# %% [markdown]
# ## Correlations


# %%
def stacked(tables, *keys):
    return pd.concat(tables, names=keys).reset_index(list(keys)).reset_index(drop=True)


correlations = stacked(
    {key: evaluate(table) for key, table in scored.items()}, "ratings", "method"
)
overall = correlations.query("role == 'all'").pivot(
    index="method", columns="ratings", values="rho"
)
show(overall.loc[list(scorers), list(rated)].rename(index=NAMES, columns=NAMES))

# %% [markdown]
# ## Paired tests
#
# On each test set we compare each of the newer methods with Centroid, and kClusters with OneBest and
# with the baselines, on the items that both cover.


# %%
def compare(name, first, second):
    scores = [scored[name, method]["score"] for method in (first, second)]
    test = paired_test(*scores, rated[name]["rating"], groups=rated[name]["verb"])
    return {"ratings": name, "first": first, "second": second, **asdict(test)}


pairs = [(method, "centroid") for method in PAPER_METHODS[1:]]
pairs += [
    ("kclusters", rival)
    for rival in ("onebest", "frequency", "lmi")
    if rival in scorers
]
comparisons = pd.DataFrame(compare(name, *pair) for name in TEST_SETS for pair in pairs)
show(comparisons.query("first == 'kclusters' and second == 'centroid'"), 3)

# %% [markdown]
# ## What was not covered


# %%
def coverage_of(name):
    items = scored[name, "kclusters"]
    missed = items[items["score"].isna()]
    no_verb = missed["verb"].map(lambda verb: memory.lookup(verb, "v")).isna()
    no_noun = missed["noun"].map(memory.lookup).isna() & ~no_verb
    never_met = scored[name, "lmi"]["score"].eq(0) & items["score"].notna()
    return {
        "ratings": name,
        "items": len(items),
        "unknown_verb": no_verb.sum(),
        "unknown_noun": no_noun.sum(),
        "no_prototype": len(missed) - no_verb.sum() - no_noun.sum(),
        "unattested": never_met.sum(),
    }


coverage = pd.DataFrame(map(coverage_of, TEST_SETS))
show(coverage)

# %% tags=["remove-input"]
nouns = pd.concat([rated[name]["noun"] for name in TEST_SETS]).drop_duplicates()
unknown = [noun for noun in nouns if not memory.lookup(noun)]
say(
    "*Unattested* items are covered, although the space has no triple for them. "
    + (
        f"Among the {len(unknown)} nouns that it lacks altogether are {listing(unknown[:10])}."
        if unknown
        else ""
    )
)

# %% [markdown]
# ## Scores by rating
#
# The lessons cannot show single items, so we record for each whole-number rating how many items have
# it and how kClusters' scores are spread.


# %%
def bands_of(items):
    scores = items.groupby(items["rating"].round().astype(int))["score"]
    quartiles = {
        name: scores.quantile(q)
        for name, q in [("lower", 0.25), ("median", 0.5), ("upper", 0.75)]
    }
    return pd.DataFrame({"items": scores.size(), **quartiles}).reset_index()


bands = stacked(
    {name: bands_of(scored[name, "kclusters"]) for name in TEST_SETS}, "ratings"
)

# %% [markdown]
# ## The record

# %%
tables = {
    "sets": sets,
    "correlations": correlations,
    "comparisons": comparisons,
    "coverage": coverage,
    "bands": bands,
}
print(
    report(
        "thematic_fit",
        tables,
        {"space": space, "n": n},
        tolerance=0.005,
        record=record,
        out=out,
    )
)
