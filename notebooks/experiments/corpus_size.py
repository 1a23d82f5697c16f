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
#     needs: [saarland-ratings]
#     result: curve
# ---

# %% [markdown]
# # Experiment: how much text?
#
# The 2015 paper had over two billion words, and we have {glue:text}`millions:.0f` million. Would more help? **The methods
# are still climbing.** The last step, from a quarter of our corpus to the whole, adds
# {glue:text}`kclusters:.2f` to kClusters' mean ρ, and {glue:text}`smoothed:.2f` to that of [`smoothed`](../smoothing.ipynb). With a quarter of the
# text, `smoothed` already passes what kClusters does with all of it.
#
# *A default run recomputes the last point of the three methods (kClusters, the triple's LMI and `smoothed`), in under a minute.*

# %% tags=["parameters"]
full = False  # also parse the fractions, in about half an hour
every = "64,16,4"  # the fractions of a full run; 4 is a quarter of the corpus
methods = "kclusters,lmi,smoothed"  # lmi is the baseline
out = ""  # a folder that gets this run's table as a CSV file
record = False  # replace the recorded table; only a full run can

# %% tags=["hide-input"]
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

from helpers import RolebookError
from helpers.charts import growth
from helpers.fit import METHODS, TEST_SETS, ThematicFit, lmi_baseline, load_ratings
from helpers.lessons import NAMES, corpus_words, one_of, show
from helpers.memory import open_space, space_manifest
from helpers.results import recorded_tables
from helpers.stats import contrast
from rolebook.records import check_rows, report

tables = recorded_tables("corpus_size")

# %% tags=["glue"]
from helpers.lessons import glue
from helpers.results import recorded

at = recorded("corpus_size", "curve").query("ratings == 'mean'")
at = at.pivot_table("rho", "words", "method")[["kclusters", "lmi", "smoothed"]]
last = at.diff().iloc[-1]
assert last.min() > 0.03
assert at["smoothed"].iloc[-2] > at["kclusters"].iloc[-1]
glue(millions=at.index[-1] / 1e6, **last[["kclusters", "smoothed"]])

# %% [markdown]
# ## Method
#
# We cut the corpus into parts of about a million characters and take every *n*th, so each fraction has about the same mix
# of sources as the whole. From each fraction we build TypeDM, pruned as the shipped one was. The weights of `smoothed` stay
# as they were tuned on the whole corpus, as they would for a space of your own.
#
# A small corpus lacks many words. If we dropped their items, each point would rest on different items, and the smallest
# corpus on the easiest. So an item without a score gets the median score of its set: the method has no opinion of it.

# %% tags=["compute"]
chosen = [one_of("method", name, [*METHODS, "lmi"]) for name in methods.split(",")]
fractions = str(every).replace(",", " ").split()
if not all(part.isdecimal() and int(part) for part in fractions):
    raise RolebookError(f"The parameter every must be whole numbers, not {every!r}.")

rated = pd.concat(
    [load_ratings(name).assign(ratings=name) for name in TEST_SETS], ignore_index=True
)


def measure(space):
    memory = open_space(space)
    for method in chosen:
        if method == "lmi":
            scores = lmi_baseline(rated, memory)["score"]
        else:
            scores = ThematicFit(memory, method).score_table(rated)["score"]
        filled = scores.fillna(scores.groupby(rated["ratings"]).transform("median"))
        for name, sets in ({s: [s] for s in TEST_SETS} | {"mean": TEST_SETS}).items():
            terms = [(1 / len(sets), filled.where(rated["ratings"] == s)) for s in sets]
            rho = contrast(terms, rated["rating"], rated["verb"])
            yield {
                "words": corpus_words(space),
                "method": method,
                "ratings": name,
                "coverage": scores[rated["ratings"].isin(sets)].notna().mean(),
                "rho": rho.difference,
                "ci_low": rho.ci_low,
                "ci_high": rho.ci_high,
            }


# %% tags=["compute", "remove-output"]
rows = []
if full:
    from rolebook.corpora.build import SpacePlan, build_spaces

    pruning = space_manifest("typedm")["settings"]
    for part in fractions:
        recipe = SpacePlan(
            sources=("all",), kinds=("typedm",), **pruning, every=int(part)
        )
        with TemporaryDirectory() as folder:
            rows += measure(*build_spaces(recipe, Path(folder)))
fresh = {"curve": pd.DataFrame([*rows, *measure("typedm")])}
if full:
    tables = fresh

# %% [markdown]
# ## The curve

# %% tags=["hide-input"]
curve = tables["curve"]
curve = curve[curve["method"].isin([*METHODS, "lmi"])]
means = curve.query("ratings == 'mean'").drop(columns="ratings").replace(NAMES)
growth(
    means,
    "Every method still gains from more text",
    "Spearman's ρ in the mean of the five test sets, with 95% intervals.",
)

# %% [markdown]
# Part of the climb is coverage, the share of items that get a score.

# %% tags=["hide-input"]
means["words of text"] = means["words"].map("{:,}".format)
covered = means.pivot_table("coverage", "words of text", "method", sort=False)
show(covered.rename_axis(columns="coverage of"))

# %% [markdown]
# ## The record
#
# The record also has rows for `blend`, a method of release 0.2.0, which no run computes any more. A full run needs the corpus and the parser. To replace the record:
#
# ```bash
# rolebook run experiments/corpus_size -p full true -p record true
# ```

# %% tags=["compute"]
settings = {"full": full, "every": every, "methods": methods}
options = {"tolerance": 0.005, "in_full": {"full": True}, "record": record, "out": out}
outcome = report("corpus_size", fresh, settings, **options)
if not (full or record) and set(chosen) <= set(tables["curve"]["method"]):
    outcome = check_rows("corpus_size", fresh, options["tolerance"])
print(outcome)
