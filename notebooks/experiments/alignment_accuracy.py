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
#     needs: [ecb-plus, parser, nltk_data]
#     result: scores
# ---

# %% [markdown]
# # Experiment: how good is the alignment?
#
# This is the run behind [the lesson on alignment](../alignment.ipynb). In ECB+ (Cybulska and Vossen
# 2014), people marked the events of news articles and said which are the same. We fit the weights of our
# graph on its topics 1 to 35, and test on topics 36 to 45.
#
# *Runs in two to four minutes, once ECB+ is downloaded.*

# %% tags=["parameters"]
threshold = 0.74  # the least weight of an edge that is kept
out = ""  # a folder that gets this run's tables as CSV files
record = False  # replace the recorded tables; only a run with the defaults can

# %%
from collections import Counter

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression

from helpers.implicit import edge_weights
from helpers.implicit.alignment import COEFFICIENTS, INTERCEPT, THRESHOLD, minimum_cuts
from helpers.implicit.similarity import similarities
from helpers.lessons import say, show
from helpers.results import report
from helpers.stats import share
from rolebook.datasets.ecb import ECB_TEST_TOPICS, read_ecb, same_story

tuning, test = same_story(read_ecb(range(1, 36))), same_story(read_ecb(ECB_TEST_TOPICS))
print(f"{len(tuning):,} pairs to tune on, and {len(test):,} to test on")

# %% [markdown]
# Those are the pairs of texts. A topic has two stories, such as two different earthquakes, and we pair
# each two articles on one story.
#
# ## What counts as right
#
# Our predicates are the labeller's, and the gold events are the annotators'. A pair of predicates can be
# judged if both are the heads of gold events, and is right if those corefer. **Recall** is over every
# pair of coreferent gold mentions, including those in which the labeller saw no predicate.


# %%
def events(text):
    found = (text.by_head.get(each.predicate) for each in text.discourse.propositions)
    return np.array(
        [mention.chain if mention and mention.is_event else "" for mention in found]
    )


def judged_and_right(a, b):
    ours, theirs = events(a), events(b)
    judged = np.outer(ours != "", theirs != "")
    return judged, judged & (ours[:, None] == theirs)


def true_pairs(a, b):
    return sum(x.is_event and x.chain == y.chain for x in a.gold for y in b.gold)


def one_to_one(a, b):
    ours, theirs = (Counter(m.chain for m in t.gold if m.is_event) for t in (a, b))
    return (ours & theirs).total()


# %% [markdown]
# ## Fitting the weights

# %%
rows, labels = [], []
for a, b in tuning:
    judged, right = judged_and_right(a, b)
    measures = similarities(a.discourse, b.discourse)
    rows.append(np.sqrt([measures[name][judged] for name in COEFFICIENTS]).T)
    labels.append(right[judged])
rows, labels = np.concatenate(rows), np.concatenate(labels)

model = LogisticRegression(max_iter=300).fit(rows, labels)
fitted = pd.DataFrame(
    {
        "fitted now": [*model.coef_[0], *model.intercept_],
        "in the package": [*COEFFICIENTS.values(), INTERCEPT],
    },
    [*COEFFICIENTS, "intercept"],
)
assert np.allclose(fitted["fitted now"], fitted["in the package"], atol=0.1)
show(fitted)

# %% [markdown]
# The first three measures overlap, since a word is like itself by all of them, so their coefficients
# should not be read one by one. The package's threshold is the lowest at which the tuning topics give the
# paper's precision, 86%.

# %%
probability = model.predict_proba(rows)[:, 1]
lowest = min(
    t for t in np.arange(50, 96) / 100 if labels[probability >= t].mean() >= 0.86
)
assert abs(lowest - THRESHOLD) < 0.015
print(f"The threshold is {lowest:.2f}.")

# %% [markdown]
# ## The test

# %%
graphs = [
    (a, b, edge_weights(a.discourse, b.discourse), *judged_and_right(a, b))
    for a, b in test
]
stories, possible = [a.story for a, _ in test], [true_pairs(a, b) for a, b in test]


def heavy_edges(a, b, weights, least):
    return weights >= least


def cuts(a, b, weights, least):
    kept = np.zeros(weights.shape, bool)
    for cell in minimum_cuts(np.where(weights >= least, weights, 0)):
        kept[cell] = True
    return kept


def same_lemma(a, b, weights, least):
    ours, theirs = (
        np.array([each.predicate.lemma.lower() for each in text.discourse.propositions])
        for text in (a, b)
    )
    return ours[:, None] == theirs


SYSTEMS = {"heavy edges": heavy_edges, "minimum cuts": cuts, "same lemma": same_lemma}

# %% [markdown]
# The labeller also finds predicates that the annotators did not take for events, such as *winner*. A
# **strict** precision counts a pair with one of those as wrong, wherever both sentences were annotated.
# Intervals come from resampling the 20 stories.


# %% tags=["recorded:scores"]
def in_annotated_sentence(text):
    annotated = {token.sentence for token in text.by_head}
    return [
        each.predicate.sentence in annotated for each in text.discourse.propositions
    ]


def score(system, least):
    counts = []
    for a, b, weights, judged, right in graphs:
        kept = SYSTEMS[system](a, b, weights, least)
        visible = np.outer(in_annotated_sentence(a), in_annotated_sentence(b)) > 0
        counts.append([(kept & cells).sum() for cells in (right, judged, visible)])
    counts = pd.DataFrame(counts, columns=["right", "judged", "visible"])
    total = counts.assign(possible=possible).groupby(stories).sum()
    row = {"system": system, "threshold": least}
    row["thousands_judged"] = total["judged"].sum() / 1000
    for name, whole in [
        ("precision", "judged"),
        ("recall", "possible"),
        ("strict", "visible"),
    ]:
        figures = 100 * np.array(share(total["right"], total[whole]))
        row |= dict(zip([name, f"{name}_low", f"{name}_high"], figures, strict=True))
    return row


scores = pd.DataFrame(score(system, threshold) for system in SYSTEMS)
show(scores.drop(columns="threshold").set_index("system").T, 1)

# %% [markdown]
# A single threshold can flatter one method, so we try many.

# %% tags=["recorded:curves"]
curves = pd.DataFrame(
    score(system, least)
    for system in ("heavy edges", "minimum cuts")
    for least in (0.4, 0.5, 0.6, 0.65, 0.7, 0.75, 0.8, 0.85, 0.9, 0.95)
)[["system", "threshold", "precision", "recall"]]
show(curves.pivot_table(["precision", "recall"], "threshold", "system"), 1)

# %% tags=["remove-input"]
ours, theirs = (part.sort_values("recall") for _, part in curves.groupby("system"))
same_recall = np.interp(theirs["recall"], ours["recall"], ours["precision"])
say(
    f"Read off its curve at 25% recall, keeping all heavy edges has a precision of "
    f"{np.interp(25, ours['recall'], ours['precision']):.1f}%. Minimum cuts reach "
    f"{theirs['recall'].max():.0f}% recall at most. At the same recall, they are the more precise at "
    f"{(theirs['precision'] > same_recall).sum()} of these {len(theirs)} thresholds. This measure of "
    "recall is hard on them: where an event has several mentions, even a perfect choice of one partner "
    f"each would find only {sum(one_to_one(a, b) for a, b in test) / sum(possible):.0%} of the pairs."
)

# %% [markdown]
# ## The record
#
# Another processor may parse a few sentences differently, so a percentage may differ from the record by
# one point.

# %%
tables = {"scores": scores, "curves": curves}
settings = {"threshold": threshold}
print(
    report("alignment_accuracy", tables, settings, tolerance=1, record=record, out=out)
)
