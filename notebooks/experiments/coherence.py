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
#     needs: [allsides-news, parser, nltk_data]
#     result: coherence
# ---

# %% [markdown]
# # Experiment: how induced pairs mislead
#
# This is Experiment 2 of Roth and Frank (2013) on pairs made from induced data. **These pairs cannot test the paper's claim.** Induction's checks select the implicit side alone, and the
# classifier learns them. We keep the run to show how that happens, and [the next experiment](omission.ipynb) is the fair test. [The lesson](../coherence.ipynb) discusses both.
#
# A pair's label is the version that its article's author wrote. If you have [run the rating study](../../book/study.md) on these pairs, give its file as `preferences`, and your raters'
# choices are the test.
#
# *Runs in five to ten minutes, once the source is downloaded.*

# %% tags=["parameters"]
preferences = ""  # a file from `rolebook preferences`; empty for the authors' choices
events = 0  # use only the first news events, at least 20; 0 for all
documents = 300  # articles that the baselines learn from
out = ""  # a folder that gets this run's tables as CSV files
record = False  # replace the recorded tables; only a run with the defaults can

# %%
import numpy as np
import pandas as pd

from helpers import RolebookError
from helpers.implicit.coherence.features import (
    GROUPS,
    OCCURRENCES,
    decision_features,
    token_at,
)
from helpers.implicit.coherence.grids import entity_grid
from helpers.implicit.coherence.nouns import ROLES, nouns_of
from helpers.implicit.coherence.versions import parsed, versions_of
from helpers.implicit.guards import is_definite
from helpers.lessons import say, show
from helpers.memory.space import checked_count
from helpers.results import report
from helpers.stats import proportion, share
from rolebook.replication.coherence import models
from rolebook.replication.coherence.dataset import articles, judged_pairs, load_pairs
from rolebook.replication.coherence.ratings import load_preferences
from rolebook.replication.measures import difference, scores, verdict

if (events and checked_count(events, "events") < 20) or checked_count(
    documents, "documents"
) < 10:
    raise RolebookError("It takes at least 20 events and 10 documents.")
table, pairs = load_pairs()
rated = load_preferences(preferences, table.index) if preferences else None
in_pairs = set(table["document"])

if events:
    kept = table["event"].isin(table["event"].unique()[:events])
    if preferences:
        kept |= table["event"].isin(table.loc[rated.index, "event"])
    table = table[kept]
pairs = sorted((p for p in pairs if p.name in table.index), key=lambda p: p.name)
labels = rated if preferences else table["chose"]

# %% [markdown]
# ## The minimal pairs
#
# An induced instance gives a **couple** of pairs. In the article with the gap we put the counterpart in, and
# from the other article we take it out. We keep an instance only if both can be done, with the same form of
# the predicate and its other arguments in the same order. So the authors chose each version equally often,
# and neither the predicate nor the role says anything about the label.

# %% tags=["recorded:sizes"]
sizes = table.groupby("kind").agg(pairs=("couple", "size"), events=("event", "nunique"))
sizes.loc["all"] = len(table), table["event"].nunique()
show(sizes)

# %% [markdown]
# Is the changed version still English? With the rules frozen, we drew 50 pairs from events that we had not
# read. A language model judged each by [written criteria](../../book/study.md#the-induced-pairs), so this
# figure is **model-labelled**.

# %% tags=["recorded:grammar"]
judged = judged_pairs()["grammatical"]
grammar = pd.DataFrame(
    [(len(judged), judged.sum(), *proportion(judged.sum(), len(judged)))],
    columns=["judged", "grammatical", "share", "ci_low", "ci_high"],
)
show(grammar)

# %% [markdown]
# ## The baselines
#
# Each baseline gives a whole text a score. It learns from articles that are in no pair, and never sees a
# label. [The appendix](../../book/departures.md#coherence) says how each is simpler than its original.

# %%
others = [text for name, text in articles().items() if name not in in_pairs]
drawn = np.random.default_rng(0).permutation(len(others))[: documents * 4 // 3]
texts = [nouns_of(parsed(others[place])) for place in drawn]
training, unseen = texts[:documents], texts[documents:]
baselines = {name: train(training) for name, train in models.BASELINES.items()}

# %% [markdown]
# Before we trust a poor result, each must pass the test that it was designed for: to tell an article from a
# copy whose sentences are shuffled. Chance is 0.5.

# %% tags=["recorded:shuffles"]
generator = np.random.default_rng(0)
copies = [[text[n] for n in generator.permutation(len(text))] for text in unseen]
rows = []
for name, model in baselines.items():
    won = sum(
        models.preferred(model, real=real, shuffled=copy) == "real"
        for real, copy in zip(unseen, copies, strict=True)
    )
    rows.append((name, *proportion(won, len(unseen))))
shuffles = pd.DataFrame(rows, columns=["system", "accuracy", "ci_low", "ci_high"])
assert documents < 300 or (shuffles["ci_low"] > 0.5).all()
show(shuffles)

# %% [markdown]
# For the lesson we record what follows each role in the grids of those articles.

# %% tags=["recorded:transitions"]
steps = np.zeros((len(ROLES), len(ROLES)))
for text in training:
    grid = entity_grid(text)[1]
    np.add.at(steps, (grid[:-1], grid[1:]), 1)
transitions = pd.DataFrame(steps / steps.sum(axis=1, keepdims=True), [*ROLES], [*ROLES])
show(transitions.rename_axis("after"), 3)

# %% [markdown]
# Now we parse both versions of each pair. A baseline answers with the version that it scores higher, and a
# tie gives no answer. The paper's model gets the features of the pair with the argument removed.


# %%
def bare_predicate(versions):
    """What induction's checks looked at: the predicate's other roles, and its phrase."""
    pair, text = versions.pair, versions.implicit
    word = token_at(text, pair.in_implicit(pair.predicate)[0])
    ((found,),) = text.labeller.label(
        [text.sentences[word.sentence]], {word: pair.roleset}
    )
    is_plain = is_definite(word) and not word.dependents("compound", "nmod", "relcl")
    roles = " ".join(sorted(argument.role for argument in found.arguments))
    return {"roles": roles, "passes": word.pos != "NOUN" or is_plain}


answers, features, checked = {}, {}, {}
for versions in versions_of(pairs):
    both = {
        name: nouns_of(getattr(versions, name)) for name in ("explicit", "implicit")
    }
    name = versions.pair.name
    answers[name] = {n: models.preferred(m, **both) for n, m in baselines.items()}
    features[name] = decision_features(versions)
    checked[name] = bare_predicate(versions)

answers = pd.DataFrame(answers).T.loc[table.index]
features = pd.DataFrame(features).T.loc[table.index]
checked = pd.DataFrame.from_dict(checked, "index").loc[table.index]

# %% [markdown]
# ## Four sets of pairs
#
# Induction finds a gap only if the entity was mentioned before, and not in the gap's own sentence. No such
# filter was put on the overt side. A classifier can learn the filter in place of the language, so we also
# take three subsets of the couples, and train and test within each:
#
# - **matched**: on both sides, the entity has another mention in its article;
# - **strict**: on both sides, it has an earlier mention, and none in the predicate's sentence;
# - **symmetric**: strict, and both sides pass the checks on the predicate too. With the argument removed, they have the same other roles, and a noun is definite and has no noun or relative clause to modify it.

# %% tags=["recorded:filters"]
has_previous = features["Coref: no previous mention"] == 0
conditions = {
    "all": pd.Series(True, table.index),
    "matched": has_previous | (features["Coref: no next mention"] == 0),
    "strict": has_previous & (features["Coref: mentioned here"] == 0),
}
same_roles = checked["roles"].groupby(table["couple"]).transform("nunique") == 1
conditions["symmetric"] = conditions["strict"] & checked["passes"] & same_roles
subsets = {
    name: table.index[holds.groupby(table["couple"]).transform("all")]
    for name, holds in conditions.items()
}
filters = (
    pd.DataFrame(conditions).groupby(table["chose"]).mean().T.rename_axis("subset")
)
filters = filters.rename_axis(columns=None).assign(
    pairs=list(map(len, subsets.values()))
)
show(filters)

# %% [markdown]
# The first two columns are the shares of each side that meet the condition.
#
# ## The result
#
# The **full** model is a linear SVM on all the paper's features, and the **simplified** one sees only
# whether the entity occurs in each of five sentences. They are cross-validated in ten folds, with each news
# event on one side only, and C is chosen within the training folds. They always learn from the authors'
# choices. **Majority** answers with the commonest label of the test, and with *explicit* on a tie.
#
# As in the paper, precision is over the pairs that a system answers, and recall over all. The intervals are
# 95%, from resampling events.


# %% tags=["recorded:coherence"]
def cross_validated(columns, subset):
    own = table.loc[subsets[subset]]
    return models.held_out_answers(
        features.loc[own.index, columns], own["chose"], own["event"]
    )


def tally(answer):
    return models.tally(answer, labels[labels.index.isin(answer.index)], table["event"])


given = {}
for subset, names in subsets.items():
    tested = labels[labels.index.isin(names)]
    if len(tested) and table.loc[names, "event"].nunique() >= 5:
        given[subset] = answers.loc[names].assign(
            majority=tested.mode()[0],
            simplified=cross_validated([*OCCURRENCES], subset),
            full=cross_validated(features.columns, subset),
        )

coherence = pd.DataFrame(
    {
        "system": system,
        "subset": subset,
        **{name: found[name] for name in ("precision", "recall", "f1")},
        "ci_low": found["f1_low"],
        "ci_high": found["f1_high"],
        "answered": found["predicted"] / found["gold"],
        "says_implicit": (answer == "implicit").sum() / max((answer != "").sum(), 1),
        "pairs": found["gold"],
    }
    for subset, own in given.items()
    for system, answer in own.items()
    for found in [scores(tally(answer))]
)
show(coherence)

# %% [markdown]
# A smaller set also gives less to learn from. To tell that from the loss of a cue, we run the full model on ten random sets of couples, each as large as the symmetric one.

# %% tags=["recorded:same_size"]
couples, size = table["couple"].unique(), max(len(subsets["symmetric"]) // 2, 20)
f1 = []
for seed in range(10):
    drawn = np.random.default_rng(seed).permutation(couples)[:size]
    own = table[table["couple"].isin(drawn)]
    answer = models.held_out_answers(
        features.loc[own.index], own["chose"], own["event"]
    )
    f1.append((answer == own["chose"]).mean())
same_size = pd.DataFrame(
    [{"pairs": len(own), "f1": np.mean(f1), "least": min(f1), "most": max(f1)}]
)
show(same_size)

# %% [markdown]
# ## What the model goes by
#
# We train again without each group of features, and with each alone. The difference is the full model's F1
# less the reduced one's, and *p* is from a randomisation test (Yeh 2000) that swaps answers event by event.


# %% tags=["recorded:ablation"]
def compared(first, second):
    found = difference(tally(first), tally(second))
    figures = {n: getattr(found, n) for n in ("difference", "ci_low", "ci_high", "p")}
    return figures | {"verdict": verdict(found)}


group_of = features.columns.str.split(":").str[0]
parts = {f"without {group}": features.columns[group_of != group] for group in GROUPS}
parts |= {f"{group} alone": features.columns[group_of == group] for group in GROUPS}
ablation = pd.DataFrame(
    {
        "subset": subset,
        "features": part,
        "f1": scores(tally(answer))["f1"],
        **compared(own["full"], answer),
    }
    for subset, own in given.items()
    for part, columns in parts.items()
    for answer in [cross_validated(columns, subset)]
).drop(columns="verdict")
show(ablation, 3)

# %% [markdown]
# These are the heaviest features of a model trained on all the pairs. Each is standardised, so the weights
# can be compared; above zero, a weight speaks for leaving the argument out.

# %% tags=["recorded:weights"]
svm = models.trained_svm(features, table["chose"], table["event"])
weights = models.weights_of(svm, features.columns)
heaviest = (
    weights["weight"].drop("constant").sort_values(key=abs, ascending=False).head(10)
)
show(heaviest.to_frame(), 3)

# %% [markdown]
# ## The paper's claims
#
# Most are that one system has a higher F1 than another. Such a claim **holds** or is **reversed** if *p* is
# under 0.05, and is otherwise **not decided**. "Every earlier model" is tested against the best of them.
# These verdicts are uncorrected, and describe these pairs only.


# %% tags=["recorded:verdicts"]
def claims_on(own):
    f1 = {name: scores(tally(own[name]))["f1"] for name in baselines}
    claims = models.claims(max(f1, key=f1.get))
    for claim, (first, second) in claims.items():
        yield {"claim": claim, **compared(own[first], own[second])}

    # This one is a share of the grid's answers, less a half. It needs no labels.
    by_event = own["entity-grid"].groupby(table["event"])
    counts = (
        by_event.agg(lambda a, v=v: a.isin(v).sum())
        for v in (["implicit"], ["implicit", "explicit"])
    )
    mean, low, high = np.subtract(share(*counts), 0.5)
    yield {
        "claim": "The grid prefers the implicit version",
        **{"difference": mean, "ci_low": low, "ci_high": high},
        "verdict": "holds" if low > 0 else "reversed" if high < 0 else "not decided",
    }


verdicts = pd.DataFrame(
    {"subset": subset, **row} for subset, own in given.items() for row in claims_on(own)
)
show(verdicts, 3)

# %% tags=["remove-input"]
present = [group for group in GROUPS if heaviest.index.str.startswith(group).any()]
say(
    "The paper also says that its heaviest features come from all three groups. Our ten heaviest come from "
    f"{', '.join(present)}, so that claim {'holds' if len(present) == 3 else 'does not hold'} here. "
    + (
        f"Of the {len(rated)} preferences in your file, {(rated == 'explicit').mean():.0%} are for the explicit "
        f"version (the paper: 69%), and {(rated == table.loc[rated.index, 'chose']).mean():.0%} for the author's."
        if preferences
        else "Its claims about raters, that most pairs make no difference to them and that they prefer the "
        "explicit version when one does, cannot be tested without ratings."
    )
)

# %% [markdown]
# ## The record

# %%
tables = {
    "coherence": coherence,
    "sizes": sizes.reset_index(),
    "grammar": grammar,
    "shuffles": shuffles,
    "transitions": transitions.rename_axis("after").reset_index(),
    "filters": filters.reset_index(),
    "same_size": same_size,
    "ablation": ablation,
    "weights": weights.reset_index(),
    "verdicts": verdicts,
}
settings = {"preferences": preferences, "events": events, "documents": documents}
loose = ["pairs", "p", "verdict", "weight"]
print(
    report(
        "coherence",
        tables,
        settings,
        tolerance=0.05,
        unchecked=loose,
        record=record,
        out=out,
    )
)
