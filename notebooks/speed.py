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
#     needs: []
# ---

# %% [markdown]
# # Speed
#
# What each command costs, beside a baseline from the same run. The timings are from Linux virtual machines with two AMD EPYC
# cores. To measure them on yours, which needs Linux or macOS, 20 GB of disk and about two idle hours:
#
# ```bash
# rolebook run records/benchmarks --out benchmarks.html
# rolebook run records/benchmarks -p only everyday --out everyday.html
# ```
#
# The other parts are `limits`, `large` and `induction`.

# %% tags=["remove-input"]
from helpers.lessons import show
from helpers.results import recorded


def show_timings(record):
    timings = recorded(record, "timings").drop(columns="cores")
    for column in timings.columns.drop(["work", "seconds"]):
        timings[column] = timings[column].map("{:,.0f}".format, na_action="ignore")
    timings = timings.rename(columns={"peak_mb": "peak, MB"})
    show(timings.rename(columns=lambda name: name.replace("_", " ")).fillna("–"), 1)


# %% [markdown]
# ## Everyday work
#
# Each time is the median of three runs. A cold start is a new process. `fit` is timed with `--method kclusters`, and `suggest`
# uses `quick`. A method's time for a table includes opening the space, but not the one-off SVD or the loading of pretrained
# models. The roles are the linear labeller's. `link` reads 1,000 or 10,000 words of news from a cold start.
#
# The timings under the later headings are older than `quick`'s lists and the linker's gap head, which slow them somewhat.

# %% tags=["remove-input"]
show_timings("everyday")

# %% [markdown]
# ## At the limits
#
# `design` with the most verbs that it takes, and `score --method quick` on a table that seldom repeats a verb and role. Each is
# one run from a cold start.

# %% tags=["remove-input"]
show_timings("limits")

# %% [markdown]
# ## Large tasks
#
# The *ratio* is the work's time over the baseline's, and the *peak* is the memory of all its processes together. A target limits the ratio, and asks for
# a peak under 4 GB. The first table gives the sizes that the second calls *usual*.
#
# | task | usual size |
# | --- | --- |
# | building spaces | two million characters; *raw text to three spaces* and *two workers* are for twenty million |
# | `induce` and `link`, with the linear models | 20,000 characters; a *list* is one sentence of nouns, and has 10,000 |
# | `score`, `design`, `compare` | 200 rows, 20 verbs, 500 ratings |
# | importing | a generated file of the original TypeDM's shape |

# %% tags=["remove-input"]
large = recorded("benchmarks", "benchmarks").fillna({"target": "–", "met": "–"})
show(large.rename(columns={"beside": "baseline"}))

# %% [markdown]
# ## Inducing from the whole collection
#
# `rolebook induce --source allsides-news`, from an empty cache. A first run pays for finding pairs, for parsing, and for one of the two
# models. The last row repeats a finished run. The timed neural run asked an earlier linker than [the shipped data](../book/induced.md) did,
# about more of its candidates.

# %% tags=["remove-input"]
steps = recorded("induction_time", "timings").drop(columns="cores")
steps["instances"] = steps["instances"].map("{:,.0f}".format, na_action="ignore")
show(steps.fillna("–"), 1)

# %% tags=["glue"]
from helpers.lessons import glue
from helpers.results import recorded

facts = recorded("benchmarks", "facts").set_index("fact")["value"]
hours = 2e9 / facts["words a second"] / 3600
glue(
    rate=facts["words a second"],
    hours=hours,
    on_64=hours / 64,
    cache=2 * facts["bytes of cache a word"],
    triples=facts["million triples in two billion words"],
    found=facts["share of links found by the parser"],
)

# %% [markdown]
# ## Two billion words
#
# One core turns {glue:text}`rate:,.0f` words a second into three spaces. At that rate **two billion words take
# {glue:text}`hours:,.0f` core hours**, or {glue:text}`on_64:.1f` hours on 64 cores, and {glue:text}`cache:,.0f` GB of cache. The last step,
# counting, runs on one machine. If distinct triples keep growing as they do up to the shipped corpus, the largest space will have
# {glue:text}`triples:,.0f` million. These are projections: we have not run that size.
#
# [Text that is parsed already](../book/corpora.md) skips the parser, and its errors. Of the links that a treebank's trees give, our parse
# of the same words gives {glue:text}`found:.0%`.
