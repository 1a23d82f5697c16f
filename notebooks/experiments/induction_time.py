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
#     needs: [allsides-news, parser, nltk_data, encoder]
#     result: timings
# ---

# %% [markdown]
# # Benchmark: inducing from the whole collection
#
# What does the second look cost? This times both models of `rolebook induce` on the same news, from an
# empty cache, with a worker for each core. Then it repeats the neural run, as you would after stopping it.
#
# *Runs in about a minute. The recorded run has `events = 0`, and takes about an hour on two cores.*

# %% tags=["parameters"]
events = 2  # how many events to induce from; 0 for all
cache = ""  # a new folder in which to keep the work; by default it is thrown away
out = ""  # a folder that gets this run's table as a CSV file
record = False  # replace the recorded table; only a run on all events can

# %% tags=["remove-output"]
import os
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
from dask.system import cpu_count

from helpers.implicit import SecondLook
from helpers.implicit.comparable import comparable_pairs
from helpers.implicit.recipe import recipe_of
from helpers.lessons import show
from helpers.results import recorded, report
from rolebook.corpora.shards import parse_corpus
from rolebook.datasets.news import read_news
from rolebook.texts.collection import induce_by_recipe

articles, recipes = read_news(), {"linear": recipe_of()}
recipes["neural"] = recipes["neural, repeated"] = recipe_of(second_look=SecondLook())
rows = []


def timed(step, work, *arguments):
    start = time.perf_counter()
    result = work(*arguments)
    rows.append({"step": step, "minutes": (time.perf_counter() - start) / 60})
    return result


with TemporaryDirectory() as scratch:
    if cache:
        Path(cache).mkdir(parents=True)  # a used one would flatter the figures
    os.environ["ROLEBOOK_CACHE"] = cache or scratch
    pairs = timed("finding pairs", comparable_pairs, articles)
    documents = [article.document for article in articles]
    if events:
        pairs = pairs[pairs["event"] < events]
        names = {*pairs["first"], *pairs["second"]}
        documents = [each for each in documents if each.name in names]
    timed("parsing", parse_corpus, lambda: documents)
    for name, recipe in recipes.items():
        table, _ = timed(name, induce_by_recipe, documents, pairs, recipe)
        rows[-1]["instances"] = len(table)

# %% [markdown]
# ## This run

# %%
timings = pd.DataFrame(rows).assign(cores=cpu_count())
show(timings, 1)

# %%
options = {"tolerance": None, "record": record, "out": out, "in_full": {"events": 0}}
print(report("induction_time", {"timings": timings}, {"events": events}, **options))

# %% [markdown]
# ## The whole collection
#
# A first run pays for finding pairs, for parsing, and for one of the two models. The timed run was stricter about confidence than
# [the shipped data](../../book/induced.md), and kept fewer instances. That cut is made last, and takes no time.

# %% tags=["hide-input"]
show(recorded("induction_time", "timings"), 1)
