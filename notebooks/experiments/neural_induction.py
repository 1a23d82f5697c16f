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
#     needs: [allsides-news, ecb-plus, x-amr, parser, nltk_data, encoder]
#     result: precision
# ---

# %% [markdown]
# # Experiment: induction with a second look
#
# This measures the neural model of `rolebook induce`, which [the lesson](../induction.ipynb) explains: what each kind of evidence adds, how precise
# [its data set](../../book/induced.md) is, and how it fares against people's labels. The linear model has [its own experiment](induced_data.ipynb).
#
# *By default the parts that need the encoder are a trial on a few texts, and it all takes two or three minutes. The record takes about 15:*
#
# ```bash
# rolebook run experiments/neural_induction -p trial false -p record true
# ```

# %% tags=["parameters"]
trial = True  # only a few texts of ECB+ and X-AMR
out = ""  # a folder that gets this run's tables as CSV files
record = False  # replace the recorded tables; a trial cannot

# %%
from itertools import combinations

import numpy as np
import pandas as pd
from IPython.display import display
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss, roc_auc_score

from helpers.charts import marked_instances
from helpers.implicit import (
    GUARDS,
    SecondLook,
    edge_weights,
    induce,
    induced_manifest,
    load_induced,
    same_event,
)
from helpers.implicit.alignment import THRESHOLD as LINEAR_THRESHOLD
from helpers.implicit.comparable import comparable_pairs
from helpers.implicit.confidence.model import WEIGHTS
from helpers.implicit.dataset import with_text
from helpers.implicit.recipe import recipe_of
from helpers.lessons import say, show
from helpers.results import recorded, report
from helpers.stats import proportion, share
from helpers.text import analyse
from helpers.text.corpus import Document
from helpers.text.encoder import Encoder
from rolebook.datasets.ecb import ECB_TEST_TOPICS, read_ecb, same_story
from rolebook.datasets.judged import held_out, load_neural_judgements, load_tuning
from rolebook.datasets.news import read_news
from rolebook.datasets.x_amr import read_x_amr
from rolebook.texts.collection import induce_by_recipe
from rolebook.training.confidence import cross_validated

second_look = SecondLook()
RECIPES = {
    "the paper's recipe": recipe_of("guards"),
    "linear": recipe_of(),
    "neural": recipe_of(second_look=second_look),
}

# %% [markdown]
# ## What the evidence is worth
#
# The confidence is fitted to [judged candidates](../../book/induced.md#how-it-was-judged) from one event in four, the **tuning events**. The verdicts are model-labelled. Each figure here is
# cross-validated by event. The **AUC** is how often a right candidate is ranked above a wrong one. We chose the evidence on this same sample, so the figures are a little too kind.

# %% tags=["recorded:evidence"]
tuning = load_tuning()
first, second, full = ([*weights][1:] for weights in WEIGHTS.values())
STEPS = {
    "the nine guards": GUARDS,
    "the first look": first,
    "and the neural labeller": [name for name in second if name != "same event"],
    "and the same event": second,
    "and the neural linker": full,
}
rows = []
for step, names in STEPS.items():
    confidence = cross_validated(tuning, names)
    best = tuning["right"].iloc[np.argsort(-confidence)[: len(tuning) // 5]]
    auc = roc_auc_score(tuning["right"], confidence)
    rows.append((step, len(tuning), 100 * auc, 100 * best.mean()))
evidence = pd.DataFrame(rows, columns=["evidence", "judged", "auc", "best_fifth"])
show(evidence, 1)

# %% [markdown]
# `best_fifth` is the precision of the fifth of the sample that is ranked highest. Next, which guards still **pay**? One does if the whole model's log loss is lower with its verdict than without.


# %% tags=["recorded:guards"]
def loss(names):
    return log_loss(tuning["right"], cross_validated(tuning, names))


rows = []
for guard in GUARDS:
    others = [name for name in full if name != guard]
    saved = 100 * (1 - loss([*others, guard]) / loss(others))
    rows.append((guard, saved, guard in full))
guards = pd.DataFrame(rows, columns=["guard", "percent_of_loss_saved", "kept"])
assert guards["kept"].equals(guards["percent_of_loss_saved"] > 0)
show(guards)

# %% [markdown]
# For the lesson we also record what each look makes of three toy pairs, of which only the first has a true gap.

# %% tags=["recorded:toys"]
TOYS = {
    "a true gap": ("The minister landed in France. The visit lasted three days.", "The visit to France lasted three days."),
    "already explicit": ("Tanks entered Poland. The Polish invasion was quick.", "The invasion of Poland in September was quick."),
    "different events": ("The Senate met on Monday. The House met on Tuesday, and the vote was close.", "The Senate's vote was close. The House's vote was easy."),
}  # fmt: skip
rows = []
for kind, pair in TOYS.items():
    a, b = map(analyse, pair, "AB")
    closely = {"second_look": second_look, "min_confidence": 0}
    looks = {
        "first": induce(a, b, "guards"),
        "second": induce(a, b, "linker", **closely),
        "with the linker": induce(a, b, **closely),
    }
    gap = looks["with the linker"].loc[0, ["predicate", "role", "antecedent"]]
    rows.append({"kind": kind, "A": pair[0], "B": pair[1], **gap})
    rows[-1] |= {look: table.loc[0, "confidence"] for look, table in looks.items()}
toys = pd.DataFrame(rows)
show(toys)

# %% [markdown]
# ## The data set
#
# First, the code must still give what is shipped.

# %% tags=["remove-output"]
articles = {article.document.name: article for article in read_news()}
pairs = comparable_pairs(list(articles.values()))
pairs = pairs[pairs["event"] < (4 if trial else 12)]
names = {*pairs["first"], *pairs["second"]}
documents = [each.document for name, each in articles.items() if name in names]
fresh, _ = induce_by_recipe(documents, pairs, RECIPES["neural"])

# %%
KEY = ["document", "predicate_start", "role", "antecedent_start"]
shipped = load_induced(model="neural")
expected = shipped[shipped["event"].isin(pairs["event"])]
both = len(fresh[KEY].merge(expected[KEY]))
# Another processor may parse a sentence differently, or tip a confidence over the threshold.
assert both >= 0.8 * max(len(fresh), len(expected)) > 0
print(f"{len(fresh)} instances now, {len(expected)} shipped, {both} in both")

# %% tags=["hide-input"]
show(pd.Series(induced_manifest(model="neural")["funnel"], name="left").to_frame())

# %% [markdown]
# With the weights and the threshold frozen, we drew 100 of its instances from the events that tuning had not touched. They were shuffled with the linear data set's 100, which had been judged before, and a
# language model judged them all without being told which was which. So the verdicts are **model-labelled**, and the two data sets have the same judge.

# %% tags=["recorded:precision"]
judged = load_neural_judgements()
drawn = held_out(shipped).sample(100, random_state=0)
assert len(drawn[KEY].merge(judged.query("model == 'neural'"))) == 100


def precision_of(right):
    mean, low, high = (100 * figure for figure in proportion(right.sum(), len(right)))
    figures = {"precision": mean, "ci_low": low, "ci_high": high}
    return {"judged": len(right), "right": right.sum(), **figures}


precision = pd.DataFrame(
    {"model": model, "instances": len(load_induced(model=model))}
    | precision_of(own["right"])
    for model, own in judged.groupby("model")
)
show(precision, 1)

# %% tags=["recorded:errors"]
wrong = judged.query("not right")
errors = pd.crosstab(wrong["error"], wrong["model"]).rename_axis(columns=None)
errors = errors.sort_values("linear", ascending=False).reset_index()
show(errors)

# %% [markdown]
# Does the confidence mean what it says? We cut the neural sample in two at its median.

# %% tags=["recorded:halves"]
ours = judged.query("model == 'neural'")[[*KEY, "right"]].merge(drawn, on=KEY)
halves = pd.DataFrame(
    {"half": half, "mean_confidence": 100 * own["confidence"].mean()}
    | precision_of(own["right"])
    for half, own in ours.groupby(
        pd.qcut(ours["confidence"], 2, ["less sure", "surer"])
    )
)
show(halves, 1)

# %% [markdown]
# Here are the first two of the sample that were judged right, and the first two that were not.

# %% tags=["hide-input"]
texts = {name: article.document.text for name, article in articles.items()}
sample = with_text(judged.query("model == 'neural'"), texts)
for place in sample.groupby("right").head(2).sort_values("error").index:
    row, named = sample.loc[[place]].copy(), {}
    for column in ("document", "counterpart_document"):
        article = articles[row[column].item()]
        row[column] = title = f"{article.outlet}, {article.day}"
        named[title] = article.document.text
    say(f"**{(row['error'].item() or 'right').capitalize()}**")
    display(marked_instances(named, row, whole=False))

# %% [markdown]
# ## The same event, on ECB+
#
# The measure is that of [the alignment's experiment](alignment_accuracy.ipynb). Each edge that weighs 0.1 or more gets a second opinion: a regression on its weight, the cosine of the two predicates' vectors, how much closer another word
# of the sentence is, the earlier sentence's place in its text, and how many of the two are nouns. It is fitted on topics 1 to 35, each of which counts alike.

# %% tags=["remove-output"]
reader = same_event.SameEvent(Encoder(keep=True))


def edges_of(topics):
    """The edges between annotated events, and each story's number of true pairs."""
    rows, possible = [], {}
    for a, b in same_story(read_ecb(topics))[: 10 if trial else None]:
        true_pairs = sum(
            x.is_event and x.chain == y.chain for x in a.gold for y in b.gold
        )
        possible[a.story] = possible.get(a.story, 0) + true_pairs
        weights = edge_weights(a.discourse, b.discourse)
        for i, j in zip(*np.nonzero(weights >= 0.1), strict=True):
            p = a.discourse.propositions[i].predicate
            q = b.discourse.propositions[j].predicate
            x, y = a.by_head.get(p), b.by_head.get(q)
            if x and y and x.is_event and y.is_event:
                row = reader.measures(a.discourse, p, b.discourse, q, weights[i, j])
                row |= {"story": a.story, "topic": a.discourse.name.partition("_")[0]}
                rows.append(
                    row | {"linear": weights[i, j], "right": x.chain == y.chain}
                )
    table = pd.DataFrame(rows)
    return table.assign(neural=same_event.same_event(table)), pd.Series(possible)


early, _ = edges_of([2] if trial else range(1, 36))
late, possible = edges_of([3] if trial else ECB_TEST_TOPICS)

# %%
each_alike = 1 / early.groupby("topic")["right"].transform("size")
model = LogisticRegression(C=1e4, max_iter=2000)
model.fit(
    early[[*same_event.COEFFICIENTS]], early["right"], each_alike / each_alike.mean()
)
fitted = pd.DataFrame(
    {
        "fitted now": [*model.coef_[0], *model.intercept_],
        "in the package": [*same_event.COEFFICIENTS.values(), same_event.INTERCEPT],
    },
    [*same_event.COEFFICIENTS, "intercept"],
)
at_threshold = early.loc[early["neural"] >= same_event.THRESHOLD, "right"].mean()
assert trial or np.allclose(fitted["fitted now"], fitted["in the package"], atol=0.2)
assert trial or abs(at_threshold - 0.86) < 0.01
show(fitted)

# %% [markdown]
# Both models are scored at the threshold that gave 86% precision on those topics, and at whichever one gives 35% recall on the test.

# %% tags=["recorded:same_event"]
rows = []
for name, tuned in {"linear": LINEAR_THRESHOLD, "neural": same_event.THRESHOLD}.items():
    found = late.loc[late["right"], name].nlargest(round(0.35 * possible.sum()))
    for setting, least in {"tuned": tuned, "35% recall": found.min()}.items():
        kept = late[late[name] >= least].groupby("story")["right"]
        right, made = (
            c.reindex(possible.index, fill_value=0) for c in (kept.sum(), kept.size())
        )
        figures = 100 * np.array([*share(right, made), *share(right, possible)])
        rows.append((name, setting, *figures))
columns = [
    f"{m}{end}" for m in ("precision", "recall") for end in ("", "_low", "_high")
]
events = pd.DataFrame(rows, columns=["model", "threshold", *columns])
show(events, 1)

# %% [markdown]
# ## People's labels: X-AMR
#
# For some events of ECB+, two annotators wrote down who did it, to what and where, using the whole text (Ahmed and others 2024). We induce from each two articles on one story, and take the instances whose predicate is one of the
# annotated verbs and whose role is one of those three. One is right if its antecedent holds the head of a filler that either annotator gave. It is `exact` if the role agrees too. No verdict of ours enters, and the confidence was not tuned on X-AMR. Its development texts are from ECB+'s early
# topics, though, so the alignment has seen their events.

# %% tags=["remove-output"]
annotated = read_x_amr("dev", 8) if trial else read_x_amr("dev") + read_x_amr("test")
by_name = {each.text.name: each for each in annotated}
# A text is called 36_4ecbplus: its topic, its number, and which of the topic's two stories it tells.
story = {name: (int(name.split("_")[0]), "plus" in name) for name in by_name}
pairs = pd.DataFrame(
    [
        (a, b, 2 * story[a][0] + story[a][1])
        for a, b in combinations(story, 2)
        if story[a] == story[b]
    ],
    columns=["first", "second", "event"],
).sort_values("event", kind="stable")
documents = [Document("x-amr", name, each.text.text) for name, each in by_name.items()]
induced = {
    name: induce_by_recipe(documents, pairs, r)[0] for name, r in RECIPES.items()
}
unselected = RECIPES["neural"]._replace(min_confidence=0)
everything, _ = induce_by_recipe(documents, pairs, unselected)

# %% [markdown]
# The annotated verbs are in an article's central sentences, where few gaps are, and both models prefer nouns. So hardly any instance that they keep can be checked. We therefore also take all the candidates
# that can be, and cut them in two by the neural model's confidence.


# %% tags=["recorded:x_amr"]
def checked(table):
    asked = table[table["role"].isin(["ARG0", "ARG1", "ARGM-LOC"])].assign(entity="")
    found = [by_name[text].judged(own) for text, own in asked.groupby("document")]
    return pd.concat([asked[:0].assign(right=True, exact=True), *found])


parts = {name: checked(induced[name]) for name in RECIPES}
ranked = checked(everything).sort_values("confidence", ascending=False)
parts["surer half"] = ranked[: len(ranked) // 2]
parts["less sure half"] = ranked[len(ranked) // 2 :]
x_amr = pd.DataFrame(
    {"model": name, **precision_of(own["right"]), "exact": own["exact"].sum()}
    for name, own in parts.items()
    if len(own)
)
show(x_amr, 1)

# %% [markdown]
# ## The record

# %% tags=["remove-input"]
if trial:
    say("The tables for ECB+ and X-AMR above are from a trial. This is their record:")
    for name in ("same_event", "x_amr"):
        show(recorded("neural_induction", name), 1)

# %%
tables = {"evidence": evidence, "guards": guards, "precision": precision}
tables |= {"errors": errors, "halves": halves, "toys": toys}
if trial:  # it has these tables whole
    for name, table in tables.items():
        then = recorded("neural_induction", name)
        near = 1 if name == "evidence" else 0.05  # there, one candidate is 0.4
        now, then = (each.select_dtypes("number") for each in (table, then))
        assert np.allclose(now, then, atol=near), name
tables |= {"same_event": events, "x_amr": x_amr}
options = {"tolerance": 3, "record": record, "out": out}
settings, in_full = {"trial": trial}, {"trial": False}
print(report("neural_induction", tables, settings, in_full=in_full, **options))
