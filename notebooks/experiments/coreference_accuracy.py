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
#     needs: [gum, ecb-plus, parser, nltk_data]
#     result: sieves
# ---

# %% [markdown]
# # Experiment: what does each sieve add?
#
# This is the run behind [the lesson on coreference](../coreference.ipynb). It checks links within a text
# against GUM's news, biographies and fiction (Zeldes 2017), and links across two texts against ECB+
# (Cybulska and Vossen 2014). The sieves were adjusted on GUM's train and dev splits and on ECB+'s topics 1
# to 35.
#
# *Runs in about a minute, once both are downloaded.*

# %% tags=["parameters"]
split = "test"  # or dev, which is the one to look at while changing the sieves
out = ""  # a folder that gets this run's table as a CSV file
record = False  # replace the recorded table; only a run with the defaults can

# %%
from itertools import combinations

import pandas as pd

from helpers.lessons import one_of, say, show
from helpers.results import report
from helpers.stats import share
from helpers.text import SIEVES, Chains
from rolebook.datasets.ecb import ECB_TEST_TOPICS, read_ecb, same_story
from rolebook.datasets.gum import read_gum

split = one_of("split", split, ["dev", "test"])
corpora = {
    "GUM, within a text": [(text,) for text in read_gum(split)],
    "ECB+, across texts": same_story(
        read_ecb(ECB_TEST_TOPICS if split == "test" else range(26, 36))
    ),
}
print(
    ", ".join(
        f"{name}: {len(groups):,} groups of texts" for name, groups in corpora.items()
    )
)

# %% [markdown]
# ## What counts as right
#
# We match our mentions to the gold ones by their heads, and judge a pair of mentions if both have a
# match. In ECB+ only pairs with a mention in each text count, and only entities, not events. **Recall**
# is over all the gold pairs, including those whose mentions we never found.


# %%
def counts_for(group):
    gold = {
        head: (text, mention.chain)
        for text in group
        for head, mention in text.by_head.items()
        if not mention.is_event
    }

    def verdicts(pairs):
        known = ((gold[a], gold[b]) for a, b in pairs if a in gold and b in gold)
        return [x[1] == y[1] for x, y in known if len(group) == 1 or x[0] is not y[0]]

    possible = sum(verdicts(combinations(gold, 2)))
    links = Chains([text.discourse for text in group]).links
    # Replaying the links in order gives the chains as they stood after each sieve.
    chain_of = {}
    for sieve in SIEVES:
        own = [(x.mention.head, x.antecedent.head) for x in links if x.sieve == sieve]
        for pair in own:
            joined = frozenset().union(*(chain_of.get(head, [head]) for head in pair))
            chain_of |= dict.fromkeys(joined, joined)
        pairs = verdicts(
            p for chain in set(chain_of.values()) for p in combinations(chain, 2)
        )
        yield {
            "sieve": sieve,
            "unit": group[0].story or group[0].discourse.name,
            "links": len(verdicts(own)),
            "right_links": sum(verdicts(own)),
            "pairs": len(pairs),
            "right_pairs": sum(pairs),
            "possible": possible,
        }


# %% [markdown]
# Each sieve gets two kinds of figure. One is the precision of its own links. The other is the precision
# and recall of all the pairs that share a chain once it has run. Links within a story are not
# independent, so the intervals come from resampling ECB+'s stories or GUM's texts. GUM's split has only a
# handful of texts, which makes its intervals rough. Where a sieve has few links, its interval means little.


# %% tags=["recorded:sieves"]
def scores_of(counts):
    units = counts.drop(columns="sieve").groupby("unit").sum()
    links = units["links"].sum()
    own = share(units["right_links"], units["links"]) if links else [None] * 3
    precision, low, high = share(units["right_pairs"], units["pairs"])
    shares = {
        **dict(zip(["link_precision", "ci_low", "ci_high"], own, strict=True)),
        "precision": precision,
        "precision_low": low,
        "precision_high": high,
        "recall": units["right_pairs"].sum() / units["possible"].sum(),
    }
    return {"links": links, **(100 * pd.Series(shares, dtype=float))}


sieves = pd.DataFrame(
    {"corpus": name, "sieve": sieve, **scores_of(counts)}
    for name, groups in corpora.items()
    for sieve, counts in pd.DataFrame(
        row for group in groups for row in counts_for(group)
    ).groupby("sieve", sort=False)
)
for name in corpora:
    say(f"**{name}**")
    show(sieves[sieves["corpus"] == name].drop(columns="corpus"), 1)

# %% [markdown]
# The row of `proper head match` is the precise sieves together. In ECB+ a sieve with no link across the
# texts can still change the figures, by adding mentions to a chain that crosses already. Some of the
# errors there are the annotation's: it gives a day or a place a different chain for each event.
#
# ## The record

# %%
tables = {"sieves": sieves}
print(
    report(
        "coreference_accuracy",
        tables,
        {"split": split},
        tolerance=3,
        record=record,
        out=out,
    )
)
