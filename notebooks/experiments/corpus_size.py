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
#     needs: [saarland-ratings, allsides-news, oanc-slate, litbank-novels, english-wikipedia, simple-wikipedia, parser]
#     result: curve
# ---

# %% [markdown]
# # Experiment: how much text?
#
# We build TypeDM again from fractions of the corpus, and score the test sets in each. The corpus is cut
# into parts of about a million characters and we take every *n*th, so each fraction has about the same mix
# of sources as the whole.
#
# The full run parses a quarter of the corpus, so this page shows a **trial** on a far smaller fraction.
# [The lesson](../beyond.ipynb) charts the full run, which this command repeats:
#
# ```bash
# rolebook run corpus_size -p every 64,16,4 -p methods kclusters,lmi,smoothed,blend -p record true
# ```
#
# *The trial runs in two or three minutes, and the full run in about half an hour on two cores.*

# %% tags=["parameters"]
every = "200"  # 4 is a quarter of the corpus; several may be given, with commas
methods = "kclusters,lmi,smoothed"  # lmi is the baseline; blend needs its extra
out = ""  # a folder that gets this run's table as a CSV file
record = False  # replace the recorded table; only the full run can

# %%
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

from helpers import RolebookError
from helpers.fit import METHODS, TEST_SETS, ThematicFit, lmi_baseline, load_ratings
from helpers.lessons import NAMES, corpus_words, one_of, show
from helpers.memory import open_space, space_manifest
from helpers.results import report
from helpers.stats import contrast
from rolebook.corpora.build import Recipe, build_spaces

chosen = [one_of("method", name, [*METHODS, "lmi"]) for name in methods.split(",")]
fractions = str(every).replace(",", " ").split()
if not all(part.isdecimal() and int(part) for part in fractions):
    raise RolebookError(f"The parameter every must be whole numbers, not {every!r}.")

rated = pd.concat({name: load_ratings(name) for name in TEST_SETS}, names=["ratings"])
rated = rated.reset_index(0).reset_index(drop=True)

# %% [markdown]
# A small corpus lacks many words. If we dropped their items, each point would rest on different items,
# and the smallest corpus on the easiest. So an item without a score gets the median score of its set:
# the method has no opinion of it. We record the coverage beside each ρ.


# %%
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


# %% [markdown]
# Each small space is pruned as the shipped one was. The weights of `smoothed` and `blend` stay as they
# were tuned on the whole corpus, as they would for a space of your own.

# %% tags=["remove-output", "recorded:curve"]
pruning = space_manifest("typedm")["settings"]
rows = []
for part in fractions:
    recipe = Recipe(sources=("all",), kinds=("typedm",), **pruning, every=int(part))
    with TemporaryDirectory() as folder:
        rows += measure(*build_spaces(recipe, Path(folder)))
curve = pd.DataFrame([*rows, *measure("typedm")])

# %%
means = curve.query("ratings == 'mean'").replace(NAMES)
show(means.pivot_table(["rho", "coverage"], "words", "method", sort=False))

# %%
settings = {"every": every, "methods": methods}
in_full = {"every": "64,16,4", "methods": "kclusters,lmi,smoothed,blend"}
print(
    report(
        "corpus_size",
        {"curve": curve},
        settings,
        tolerance=0.01,
        record=record,
        out=out,
        in_full=in_full,
    )
)
