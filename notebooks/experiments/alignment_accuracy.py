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
#     needs: [ecb-plus, gum, parser, nltk_data]
#     result: scores
# ---

# %% [markdown]
# # Experiment: how good are alignment and coreference?
#
# Induction must know which predicates tell one event, and which phrases name one entity. How often is it right?
# **Both steps are mostly right in what they find, and miss most of what there is.** Against
# people's labels, our alignment has a precision of {glue:text}`precision:.0f`% at a recall of {glue:text}`recall:.0f`%; pairing
# predicates by their lemma has {glue:text}`lemma_precision:.0f`% at {glue:text}`lemma_recall:.0f`%. Across two texts, the
# precise sieves of coreference have {glue:text}`sieve_precision:.0f`% at {glue:text}`sieve_recall:.0f`%.
#
# The lessons on [alignment](../alignment.ipynb) and [coreference](../coreference.ipynb) explain the methods.
#
# *Runs in under a minute, once the sources are downloaded. With `full` it takes about five.*

# %% tags=["parameters"]
threshold = 0.74  # the least weight of an edge that is kept
split = "test"  # or dev, which is the one to look at while changing the methods
full = False  # also fit the weights again, try many thresholds, and link across texts
out = ""  # a folder that gets this run's tables as CSV files
record = False  # replace the recorded tables; only a full run with the defaults can

# %%
import altair as alt
import pandas as pd

from helpers.charts import titled
from helpers.lessons import one_of, show
from helpers.results import recorded_tables
from rolebook.records import report

split = one_of("split", split, ["dev", "test"])
tables = recorded_tables("alignment_accuracy") | recorded_tables("coreference_accuracy")

# %% tags=["glue"]
from helpers.lessons import glue
from helpers.results import recorded

aligned = recorded("alignment_accuracy", "scores").set_index("system")
reach = recorded("alignment_accuracy", "curves").groupby("system")["recall"].max()
sifted = recorded("coreference_accuracy", "sieves").set_index(["corpus", "sieve"])
precise = sifted.loc["ECB+, across texts", "proper head match"]
within = sifted.query("corpus == 'GUM, within a text'").droplevel("corpus")
assert max(aligned.loc["heavy edges", "recall"], precise["recall"]) < 50
assert reach["minimum cuts"] < aligned.loc["heavy edges", "recall"]
assert within["recall"].diff().idxmax() == "pronouns"
glue(
    precision=aligned.loc["heavy edges", "precision"],
    recall=aligned.loc["heavy edges", "recall"],
    lemma_precision=aligned.loc["same lemma", "precision"],
    lemma_recall=aligned.loc["same lemma", "recall"],
    most_by_cuts=reach["minimum cuts"],
    sieve_precision=precise["precision"],
    sieve_recall=precise["recall"],
    pronouns=within.loc["pronouns", "link_precision"],
)

# %% [markdown]
# ## Alignment
#
# In ECB+ (Cybulska and Vossen 2014), people marked the events and entities of news articles, and said which are the same.
# We pair each two articles on one story. An edge between two of their predicates is weighted by how alike they are, and our
# alignment keeps the **heavy edges**, those that reach a threshold. The weights were fitted on topics 1 to 35, and the threshold is the
# lowest that gives Roth and Frank's precision of 86% there. The test is topics 36 to 45.
#
# A pair of our predicates can be judged if both are the heads of gold events, and is right if those corefer. **Recall** is
# over every pair of coreferent gold mentions, including those in which the labeller saw no predicate. A **strict** precision
# also counts a pair as wrong if the annotators read both sentences and did not take both words for events. Intervals come
# from resampling the 20 stories.

# %% tags=["compute", "hide-input"]
from itertools import combinations

import numpy as np
from sklearn.linear_model import LogisticRegression

from helpers.implicit import edge_weights
from helpers.implicit.alignment import COEFFICIENTS, INTERCEPT, THRESHOLD, minimum_cuts
from helpers.implicit.similarity import similarities
from helpers.stats import share
from helpers.text import SIEVES, Chains
from rolebook.datasets import ecb
from rolebook.datasets.gum import read_gum
from rolebook.records import check_rows


def events(text):
    found = (text.by_head.get(each.predicate) for each in text.discourse.propositions)
    return np.array([m.chain if m and m.is_event else "" for m in found])


def judged_and_right(a, b):
    ours, theirs = events(a), events(b)
    judged = np.outer(ours != "", theirs != "")
    return judged, judged & (ours[:, None] == theirs)


def was_read(text):
    read = {token.sentence for token in text.by_head}
    return [each.predicate.sentence in read for each in text.discourse.propositions]


def lemmas(text):
    return np.array([p.predicate.lemma.lower() for p in text.discourse.propositions])


def kept_by(system, least, a, b, weights):
    if system == "same lemma":
        return lemmas(a)[:, None] == lemmas(b)
    if system == "heavy edges":
        return weights >= least
    kept = np.zeros(weights.shape, bool)
    for cell in minimum_cuts(np.where(weights >= least, weights, 0)):
        kept[cell] = True
    return kept


def score(system, least):
    counts = []
    for (a, b), weights in zip(test, graphs, strict=True):
        kept = kept_by(system, least, a, b, weights)
        judged, right = judged_and_right(a, b)
        read = np.outer(was_read(a), was_read(b)) > 0
        counts.append([(kept & cells).sum() for cells in (right, judged, read)])
    counts = pd.DataFrame(counts, columns=["right", "judged", "read"])
    total = counts.assign(gold=gold).groupby([a.story for a, _ in test]).sum()
    row = {"system": system, "threshold": least}
    row["thousands_judged"] = total["judged"].sum() / 1000
    for name, whole in {
        "precision": "judged",
        "recall": "gold",
        "strict": "read",
    }.items():
        figures = 100 * np.array(share(total["right"], total[whole]))
        row |= dict(zip([name, f"{name}_low", f"{name}_high"], figures, strict=True))
    return row


topics = ecb.ECB_TEST_TOPICS if split == "test" else range(26, 36)
test = ecb.same_story(ecb.read_ecb(topics))
graphs = [edge_weights(a.discourse, b.discourse) for a, b in test]
gold = [ecb.coreferent_events(a, b) for a, b in test]
SYSTEMS = ["heavy edges", "minimum cuts", "same lemma"]
fresh = {"scores": pd.DataFrame(score(system, threshold) for system in SYSTEMS)}

if full:
    fresh["curves"] = pd.DataFrame(
        score(system, least)
        for system in SYSTEMS[:2]
        for least in (0.4, 0.5, 0.6, 0.65, 0.7, 0.75, 0.8, 0.85, 0.9, 0.95)
    )[["system", "threshold", "precision", "recall"]]

    # The early topics must still give the package's weights and threshold.
    rows, labels = [], []
    for a, b in ecb.same_story(ecb.read_ecb(range(1, 36))):
        judged, right = judged_and_right(a, b)
        measures = similarities(a.discourse, b.discourse)
        rows.append(np.sqrt([measures[name][judged] for name in COEFFICIENTS]).T)
        labels.append(right[judged])
    rows, labels = np.concatenate(rows), np.concatenate(labels)
    model = LogisticRegression(max_iter=300).fit(rows, labels)
    fitted = [*model.coef_[0], *model.intercept_]
    assert np.allclose(fitted, [*COEFFICIENTS.values(), INTERCEPT], atol=0.1), fitted
    probability = model.predict_proba(rows)[:, 1]
    tried = np.arange(50, 96) / 100
    lowest = min(t for t in tried if labels[probability >= t].mean() >= 0.86)
    assert abs(lowest - THRESHOLD) < 0.015, lowest
tables |= fresh

# %% tags=["hide-input"]
scores = tables["scores"]
headings = {"precision": "Precision", "recall": "Recall", "strict": "Strict precision"}
cells = {
    f"{heading}, %": [
        f"{figure:.0f} ({low:.0f} to {high:.0f})"
        for figure, low, high in scores[
            [name, f"{name}_low", f"{name}_high"]
        ].to_numpy()
    ]
    for name, heading in headings.items()
}
show(pd.DataFrame({"Pairs kept": scores["system"], **cells}))

# %% [markdown]
# A single threshold can flatter one method, so we try many. Roth and Frank's minimum cuts give each predicate one partner at
# most. An event often has several mentions, so by this measure they never pass a recall of {glue:text}`most_by_cuts:.0f`%.

# %% tags=["hide-input"]
methods = alt.Scale(domain=["heavy edges", "minimum cuts"])
curves = alt.Chart(tables["curves"]).encode(
    alt.X("recall:Q", title="recall, %"),
    alt.Y("precision:Q", title="precision, %").scale(zero=False),
    alt.Color("system:N", title=None, scale=methods),
    order="threshold:Q",
    tooltip=["system", "threshold", "precision", "recall"],
)
points = curves.mark_point(filled=True, size=60, opacity=1)
titled(
    curves.mark_line()
    + points.encode(alt.Shape("system:N", title=None, scale=methods)),
    "Keeping every heavy edge reaches a recall that minimum cuts cannot",
    "Each point is a threshold, from 0.95 on the left to 0.4 on the right.",
)

# %% [markdown]
# ## Coreference
#
# We check links within a text against GUM's news, biographies and fiction (Zeldes 2017), and links between entities across
# two texts against ECB+. The sieves were adjusted on neither test set. A pair of our mentions is judged if both have the head
# of a gold one, and recall is over all the gold pairs. Each sieve has the precision of the links that it makes, and the
# precision and recall of all the pairs that share a chain once it has run.


# %% tags=["compute", "hide-input"]
def counts_for(group):
    entities = {
        head: (text, mention.chain)
        for text in group
        for head, mention in text.by_head.items()
        if not mention.is_event
    }

    def verdicts(pairs):
        known = (
            (entities[a], entities[b]) for a, b in pairs if {a, b} <= entities.keys()
        )
        return [x[1] == y[1] for x, y in known if len(group) == 1 or x[0] is not y[0]]

    possible = sum(verdicts(combinations(entities, 2)))
    links = Chains([text.discourse for text in group]).links
    # Replaying the links in order gives the chains as they stood after each sieve.
    chain_of = {}
    for sieve in SIEVES:
        made = [(x.mention.head, x.antecedent.head) for x in links if x.sieve == sieve]
        for pair in made:
            joined = frozenset().union(*(chain_of.get(head, [head]) for head in pair))
            chain_of |= dict.fromkeys(joined, joined)
        chains = set(chain_of.values())
        pairs = verdicts(pair for chain in chains for pair in combinations(chain, 2))
        yield {
            "sieve": sieve,
            "unit": group[0].story or group[0].discourse.name,
            "links": len(verdicts(made)),
            "right_links": sum(verdicts(made)),
            "pairs": len(pairs),
            "right_pairs": sum(pairs),
            "possible": possible,
        }


def scores_of(counts):
    """With intervals from resampling ECB+'s stories, or GUM's few texts."""
    units = counts.drop(columns="sieve").groupby("unit").sum()
    shares = [
        *share(units["right_links"], units["links"]),
        *share(units["right_pairs"], units["pairs"]),
        units["right_pairs"].sum() / units["possible"].sum(),
    ]
    names = ["link_precision", "ci_low", "ci_high"]
    names += ["precision", "precision_low", "precision_high", "recall"]
    return {"links": float(units["links"].sum()), **(100 * pd.Series(shares, names))}


corpora = {"GUM, within a text": [(text,) for text in read_gum(split)]}
if full:
    corpora["ECB+, across texts"] = test
rows = []
for name, groups in corpora.items():
    counted = pd.DataFrame(row for group in groups for row in counts_for(group))
    for sieve, counts in counted.groupby("sieve", sort=False):
        rows.append({"corpus": name, "sieve": sieve, **scores_of(counts)})
sieves = pd.DataFrame(rows)
if full or split != "test":
    tables["sieves"] = sieves

# %% tags=["hide-input"]
headings = {
    "corpus": "Corpus",
    "sieve": "Sieve",
    "links": "Links judged",
    "link_precision": "Of those right, %",
    "precision": "Precision so far, %",
    "recall": "Recall so far, %",
}
readable = tables["sieves"][[*headings]].rename(columns=headings)
show(readable.set_index(["Corpus", "Sieve"]), 0)

# %% [markdown]
# The precise sieves are all but *pronouns*, so their joint figures are the last two in the row of *proper head match*. Within a text, pronouns add the most recall, and
# {glue:text}`pronouns:.0f`% of their links are right. Across texts, a sieve with no link of its own can still change the
# figures, by adding mentions to a chain that crosses already.
#
# ## The record
#
# Another processor may parse a few sentences differently, so a percentage may differ from the record by one point for
# alignment, and by three for coreference.

# %% tags=["compute"]
settings = {"threshold": threshold, "split": split, "full": full}
options = {
    "record": record,
    "out": out,
    "in_full": {"full": True} if full or record else None,
    "notebook": "alignment_accuracy",
}
print(report("alignment_accuracy", fresh, settings, tolerance=1, **options))
if full:
    fresh = {"sieves": sieves}
    print(report("coreference_accuracy", fresh, settings, tolerance=3, **options))
elif split == "test":
    print(check_rows("coreference_accuracy", {"sieves": sieves}, tolerance=3))
