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
#     needs: [allsides-news, ecb-plus, parser, nltk_data]
#     result: precision
# ---

# %% [markdown]
# # Experiment: inducing a data set from the news
#
# This is the run of the linear model, with its guards, behind [the lesson on induction](../induction.ipynb). It shows real
# instances. It finds the comparable pairs among all the articles, and induces from the first few events
# to check the [shipped data set](../../book/induced.md), which came from them all.
#
# *Runs in two to five minutes, once the sources are downloaded. With `events = 0` it does the whole
# collection, in about twenty minutes.*

# %% tags=["parameters"]
events = 24  # how many events to induce from; 0 for all
without = ""  # restrictions or guards to switch off, such as "guards"
out = ""  # a folder that gets this run's tables as CSV files
record = False  # replace the recorded tables; only a run with the defaults can

# %%
from collections import defaultdict

import pandas as pd
from IPython.display import display

from helpers.charts import marked_instances
from helpers.implicit import (
    GUARDS,
    RESTRICTIONS,
    induced_manifest,
    load_induced,
)
from helpers.implicit.comparable import comparable_pairs
from helpers.implicit.dataset import with_text
from helpers.implicit.induction import checks_without, instances
from helpers.lessons import say, show
from helpers.results import report
from helpers.stats import proportion, share
from rolebook.datasets.ecb import ECB_TEST_TOPICS, read_ecb, same_story
from rolebook.datasets.judged import held_out, load_judgements
from rolebook.datasets.news import read_news
from rolebook.texts.collection import induce_collection

articles = {article.document.name: article for article in read_news()}
pairs = comparable_pairs(list(articles.values()))
shipped, manifest = load_induced(), induced_manifest()
assert len(pairs) == manifest["funnel"]["pairs of texts"]

# %% [markdown]
# ## The run

# %% tags=["remove-output"]
chosen = pairs[pairs["event"] < events] if events else pairs
names = {*chosen["first"], *chosen["second"]}
documents = [article.document for name, article in articles.items() if name in names]
fresh, counts = induce_collection(documents, chosen, without)

# %%
KEY = ["document", "predicate_start", "role", "antecedent_start"]
expected = shipped[shipped["event"].isin(chosen["event"])]
both = len(fresh[KEY].merge(expected[KEY]))
# Another processor may parse a sentence or two differently.
assert without or both >= 0.95 * max(len(fresh), len(expected))
print(f"{len(fresh):,} instances now, {len(expected):,} shipped, {both:,} in both")

# %% [markdown]
# ## The funnel
#
# The first rows count pairs. From *gaps* on they count roles of predicates, each once however many
# counterparts it has.

# %% tags=["hide-input"]
funnel = pd.DataFrame({"this run": counts, "the whole collection": manifest["funnel"]})
show(funnel.loc[list(manifest["funnel"])].astype(float), 0)

# %% tags=["remove-input"]
whole = manifest["funnel"]
identical = 1 - whole["with different roles"] / whole["aligned pairs"]
is_core = ~shipped["role"].str.startswith("ARGM")
say(
    f"""| | Roth and Frank (2013) | ours |
| --- | --- | --- |
| aligned pairs of predicates | 283,588 | {whole["aligned pairs"]:,} |
| with identical roles | 84.5% | {identical:.1%} |
| instances after the three restrictions | 701 | {whole[RESTRICTIONS[-1]]:,} |
| instances after our {len(GUARDS)} guards | | {len(shipped):,} |
| of those, with a core role | | {is_core.sum():,} |
| different predicates | 535 | {shipped["roleset"].nunique():,} rolesets |

The two funnels have different shapes. Few of the paper's pairs differ in a role, and most of ours do. One
likely cause is that it paired predicates one to one, whereas we keep every heavy edge, and so join an
event's full first mention to its bare later ones. Without its alignments we cannot check. Our instances also repeat themselves more, since a few political stories fill the source."""
)

# %% [markdown]
# ## Precision
#
# The guards were made by reading instances from one event in four. Once they were frozen, we drew from
# the other events 100 instances of the data set, and 50 that had passed only the paper's three
# restrictions. A language model judged them, shuffled together and without being told which was which, by
# [written criteria](../../book/induced.md#how-it-was-judged). The verdicts are **model-labelled**.

# %% tags=["recorded:precision"]
judged = load_judgements()
drawn = held_out(shipped).sample(100, random_state=0)
assert len(drawn[KEY].merge(judged.query("recipe == 'with our guards'"))) == 100


def precision_of(rows):
    right = int(rows["right"].sum())
    mean, low, high = (100 * figure for figure in proportion(right, len(rows)))
    figures = {"precision": mean, "ci_low": low, "ci_high": high}
    return {"judged": len(rows), "right": right, **figures}


precision = pd.DataFrame(
    {"recipe": recipe, "roles": roles, **precision_of(part)}
    for recipe, rows in judged.groupby("recipe")
    for modifier in [rows["role"].str.startswith("ARGM")]
    for roles, part in {
        "all": rows,
        "core": rows[~modifier],
        "modifiers": rows[modifier],
    }.items()
)
show(precision, 1)

# %% [markdown]
# ## Real instances
#
# As in the paper's Table 1, here are three that were judged right: the first in the sample for each of
# three roles. Each shows the antecedent's sentence and the gap's, beside the counterpart's.

# %% tags=["hide-input"]
texts = {name: article.document.text for name, article in articles.items()}
judged = with_text(judged, texts)


def quote(row):
    row, named = row.copy(), {}
    for column in ("document", "counterpart_document"):
        article = articles[row[column].item()]
        row[column] = title = f"{article.outlet}, {article.day}"
        named[title] = article.document.text
    display(marked_instances(named, row, whole=False))


right = judged.query("right and recipe == 'with our guards'")
for role in ("ARG0", "ARG1", "ARGM-LOC"):
    quote(right[right["role"] == role].head(1))

# %% [markdown]
# ## Kinds of error
#
# As in the paper's Table 2, with an example of each from the data set. The two samples differ in size, so the
# figures are errors per 100 instances judged.

# %% tags=["recorded:errors"]
wrong = judged.query("not right")
errors = pd.crosstab(wrong["error"], wrong["recipe"])
errors = (100 * errors / judged["recipe"].value_counts()).rename_axis(columns=None)
errors = errors.sort_values(list(errors), ascending=False).reset_index()
show(errors, 0)

# %% tags=["hide-input"]
for error in errors["error"]:
    say(f"**{error.capitalize()}**")
    quote(wrong[wrong["error"] == error].sort_values("recipe", kind="stable").head(1))

# %% [markdown]
# ## A check that needs no judge
#
# We induce from each two articles on one story in ECB+'s test topics, which played no part in any of the
# work. Where its annotators marked both predicates, they say whether those are one event. Where they
# marked both the antecedent and the counterpart, they say whether those are one entity. Copied
# sentences are dropped as in the news, and the intervals come from resampling the stories.


# %% tags=["recorded:gold"]
def checks(a, b, without):
    named = {text.discourse.name: text for text in (a, b)}
    on, funnel = checks_without(without), defaultdict(set)
    for row in instances(a.discourse, b.discourse, on, funnel, near_copies=True):
        ours, theirs = named[row["document"]], named[row["counterpart_document"]]
        for what, parts in {
            "events": ("predicate", "counterpart_predicate"),
            "entities": ("antecedent", "counterpart"),
        }.items():
            x, y = (
                text.by_head.get(text.head(row[f"{part}_start"], row[f"{part}_end"]))
                for text, part in zip((ours, theirs), parts, strict=True)
            )
            known = x and y and (what == "entities" or (x.is_event and y.is_event))
            gap = row["document"], row["predicate_start"], row["role"]
            yield (
                a.story,
                gap,
                row["weight"],
                what,
                x.chain == y.chain if known else None,
            )


test, rows = same_story(read_ecb(ECB_TEST_TOPICS)), []
for recipe, off in {"without our guards": "guards", "with our guards": ""}.items():
    found = [check for a, b in test for check in checks(a, b, off)]
    found = pd.DataFrame(found, columns=["story", "gap", "weight", "what", "right"])
    # As in the data set, a gap counts once, with its best aligned counterpart.
    found = found.sort_values("weight", kind="stable").drop_duplicates(
        ["gap", "what"], keep="last"
    )
    for what, part in found.groupby("what"):
        right = part.dropna().astype({"right": int}).groupby("story")["right"]
        figures = [100 * figure for figure in share(right.sum(), right.size())]
        counts = len(part), right.size().sum(), right.sum().sum()
        rows.append((recipe, what, *counts, *figures))
columns = ["recipe", "what", "instances", "annotated", "right", "precision"]
gold = pd.DataFrame(rows, columns=[*columns, "ci_low", "ci_high"])
show(gold, 1)

# %% [markdown]
# ECB+ annotates only the central sentences of an article, where an event is told in full. Gaps lie
# further on, so few instances can be checked, and where all of those are right the interval means nothing.

# %% [markdown]
# ## The record

# %%
tables = {"precision": precision, "errors": errors, "gold": gold}
settings = {"events": events, "without": without}
print(report("induced_data", tables, settings, tolerance=3, record=record, out=out))
