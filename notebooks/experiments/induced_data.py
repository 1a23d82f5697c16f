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
#     result: precision
# ---

# %% [markdown]
# # Experiment: inducing a data set from the news
#
# How many induced implicit arguments are right? **Most, but only with checks of our own.** With the three restrictions of Roth and Frank (2013) alone,
# {glue:text}`paper:.0f`% of ours are, where the paper reports 89%. The linear model adds our guards, which raise that to {glue:text}`guarded:.0f`% and leave
# {glue:text}`linear_size:,` instances. The neural model's second look gives {glue:text}`neural_size:,` instances, of which
# {glue:text}`neural:.0f`% are right ({glue:text}`low:.0f` to {glue:text}`high:.0f`). Our percentages are from **model-labelled** samples; people's
# labels cover too few instances to confirm them.
#
# [The lesson](../induction.ipynb) explains the method, and [the manual](../../book/induced.md) the data sets.
#
# *Runs in half a minute, once the source is downloaded. The checks against people's labels run with `full`, which takes
# about 20 minutes, and also needs the sources `ecb-plus` and `x-amr`.*

# %% tags=["parameters"]
full = False  # also the checks against ECB+ and X-AMR
only_x_amr = False  # of those, the one against X-AMR; it records that table alone
out = ""  # a folder that gets this run's tables as CSV files
record = False  # replace the recorded tables; a default run cannot

# %%
import pandas as pd

from helpers.charts import intervals
from helpers.lessons import say, show
from helpers.results import recorded_tables
from rolebook.records import report

linear, neural = recorded_tables("induced_data"), recorded_tables("neural_induction")


def readable(table, digits=0, **headings):
    show(table[[*headings]].rename(columns=headings), digits)


# %% tags=["glue"]
from helpers.lessons import glue
from helpers.results import recorded

by_recipe = recorded("induced_data", "precision").query("roles == 'all'")
by_recipe = by_recipe.set_index("recipe")["precision"]
by_model = recorded("neural_induction", "precision").set_index("model")
mistakes = recorded("neural_induction", "errors").set_index("error")
by_people = recorded("neural_induction", "x_amr").set_index("model")
recalls = recorded("neural_induction", "same_event").query("threshold == 'tuned'")
recalls = recalls.set_index("model")
assert (mistakes["linear"] - mistakes["neural"]).idxmax() == "different events"
assert recorded("neural_induction", "evidence")["auc"].is_monotonic_increasing
assert by_recipe["with our guards"] > 2 * by_recipe["without our guards"]
assert by_model["precision"].idxmax() == "neural"
assert by_people.loc["neural", "judged"] < 10
assert (
    by_people.loc["surer half", "ci_low"] < by_people.loc["less sure half", "ci_high"]
)
assert recalls.loc["neural", "precision"] >= recalls.loc["linear", "precision"]
glue(
    paper=by_recipe["without our guards"],
    guarded=by_recipe["with our guards"],
    linear_size=by_model.loc["linear", "instances"],
    neural_size=by_model.loc["neural", "instances"],
    neural=by_model.loc["neural", "precision"],
    low=by_model.loc["neural", "ci_low"],
    high=by_model.loc["neural", "ci_high"],
    paying=int(recorded("neural_induction", "guards")["kept"].sum()),
    linear_recall=recalls.loc["linear", "recall"],
    neural_recall=recalls.loc["neural", "recall"],
)

# %% [markdown]
# ## The data sets
#
# The linear model's and the neural model's both come from the pairs of comparable articles in `allsides-news`. The code must still give what is shipped, so we induce
# again from the pairs behind each one's first instances.

# %% tags=["compute", "hide-input"]
from collections import defaultdict
from itertools import combinations

import numpy as np
from IPython.display import display
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss, roc_auc_score

from helpers.charts import marked_instances
from helpers.implicit import GUARDS, edge_weights, induce, load_induced, second_look
from helpers.implicit.alignment import THRESHOLD
from helpers.implicit.confidence import WEIGHTS
from helpers.implicit.dataset import with_text
from helpers.implicit.induction import candidates, examined
from helpers.implicit.recipe import recipe_of
from helpers.stats import proportion, share
from helpers.text import analyse
from helpers.text.corpus import Document
from helpers.text.discourse import analyse_document
from helpers.text.encoder import Encoder
from rolebook.datasets import ecb, judged
from rolebook.datasets.news import read_news
from rolebook.datasets.x_amr import read_x_amr
from rolebook.texts.collection import induce_by_recipe
from rolebook.training.confidence import cross_validated

KEY = ["document", "predicate_start", "role", "antecedent_start"]
look = second_look.SecondLook()
RECIPES = {
    "the paper's recipe": recipe_of("guards"),
    "linear": recipe_of(),
    "neural": recipe_of(second_look=look),
}
articles = {article.document.name: article for article in read_news()}
for model, size in {"linear": 10, "neural": 3}.items():
    expected = load_induced(model=model).head(size)
    found = set()
    for names in (
        expected[["document", "counterpart_document"]].drop_duplicates().to_numpy()
    ):
        first, second = (analyse_document(articles[name].document) for name in names)
        again = induce(first, second, second_look=RECIPES[model].second_look)
        found |= set(again[KEY].itertuples(index=False))
    both = len(found.intersection(expected[KEY].itertuples(index=False)))
    # Another processor may parse a sentence differently, or tip a confidence over the threshold.
    assert both >= size - 1
    print(f"{model}: {both} of {size} shipped instances were induced again")

# %% [markdown]
# ## Precision
#
# The guards and the weights were made on one news event in four, the **tuning events**. Once they were frozen, we drew
# samples from the other events. A language model judged them by [written criteria](../../book/induced.md#how-it-was-judged),
# shuffled, and without being told which was which. A second judge, also a model, had the linear model's sample again, beside the neural one's.


# %% tags=["compute", "hide-input"]
def precision_of(right):
    mean, low, high = (100 * figure for figure in proportion(right.sum(), len(right)))
    figures = {"precision": mean, "ci_low": low, "ci_high": high}
    return {"judged": len(right), "right": right.sum(), **figures}


def errors_of(sample, by):
    """The kinds of error, per 100 instances judged."""
    wrong = sample.query("not right")
    errors = 100 * pd.crosstab(wrong["error"], wrong[by]) / sample[by].value_counts()
    errors = errors.sort_values(errors.columns[0], ascending=False, kind="stable")
    return errors.rename_axis(columns=None).reset_index()


earlier, later = judged.load_judgements(), judged.load_neural_judgements()
for model, sample in later.groupby(
    "model"
):  # each is the random draw that it claims to be
    drawn = judged.held_out(load_induced(model=model)).sample(100, random_state=0)
    assert len(drawn[KEY].merge(sample)) == 100

rows = []
for recipe, sample in earlier.groupby("recipe"):
    right, is_modifier = sample["right"], sample["role"].str.startswith("ARGM")
    parts = {"all": right, "core": right[~is_modifier], "modifiers": right[is_modifier]}
    for roles, part in parts.items():
        rows.append({"recipe": recipe, "roles": roles, **precision_of(part)})
fresh_linear = {"precision": pd.DataFrame(rows), "errors": errors_of(earlier, "recipe")}
fresh_neural = {
    "precision": pd.DataFrame(
        {"model": model, "instances": len(load_induced(model=model))}
        | precision_of(sample["right"])
        for model, sample in later.groupby("model")
    ),
    "errors": errors_of(later, "model").astype({"linear": int, "neural": int}),
}

# %% tags=["hide-input"]
NAMES = {"without our guards": "the paper's recipe", "with our guards": "linear"}
first_judge = linear["precision"].query("roles == 'all'")[::-1]
first_judge = first_judge.assign(model=first_judge["recipe"].map(NAMES))
precision = pd.concat(
    [
        first_judge.assign(judge="first judge"),
        neural["precision"].assign(judge="second judge"),
    ]
)[["judge", "model", "judged", "precision", "ci_low", "ci_high"]]
intervals(
    precision, "precision", "model", "judge",
    "The guards more than double the precision, and a second look raises it again",
    "Model-labelled samples of 50 to 100 instances, with 95% intervals.",
    "instances that are right, %",
)  # fmt: skip

# %% [markdown]
# These are the errors that the second judge found in 100 instances of each, as in the paper's Table 2. The second look gains most by
# telling two events apart.

# %% tags=["hide-input"]
readable(neural["errors"], error="Error", linear="Linear", neural="Neural")

# %% tags=["compute", "hide-input"]
say(
    "Here is the first of the neural sample that is right, and the first with each error."
)
examples = (
    later.query("model == 'neural'").groupby("error").head(1).sort_values("error")
)
for place, error in examples["error"].items():
    row, named = examples.loc[[place]].copy(), {}
    for column in ("document", "counterpart_document"):
        article = articles[row[column].item()]
        row[column] = title = f"{article.outlet}, {article.day}"
        named[title] = article.document.text
    row = with_text(row, named)
    say(f"**{(error or 'right').capitalize()}**")
    display(marked_instances(named, row, whole=False))

# %% [markdown]
# ## What the evidence is worth
#
# The neural model's confidence is a regression on model-labelled candidates of the tuning events. Each kind of evidence raises the
# **AUC**, which is how often a right candidate is ranked above a wrong one. The figures are cross-validated by event, but we
# chose the evidence on this same sample, so they are a little too kind. With all the evidence in, only {glue:text}`paying` of the guards still
# lower the regression's error (its log loss), and only those are kept.

# %% tags=["compute", "hide-input"]
tuning = judged.load_tuning()
first, second, whole = (
    [n for n in each if n != "intercept"] for each in WEIGHTS.values()
)
STEPS = {
    "the nine guards": GUARDS,
    "the first look": first,
    "and the neural labeller": [name for name in second if name != "same event"],
    "and the same event": second,
    "and the neural linker": whole,
}
rows = []
for step, names in STEPS.items():
    confidence = cross_validated(tuning, names)
    best = tuning["right"].iloc[np.argsort(-confidence)[: len(tuning) // 5]]
    auc = roc_auc_score(tuning["right"], confidence)
    rows.append((step, len(tuning), 100 * auc, 100 * best.mean()))
columns = ["evidence", "judged", "auc", "best_fifth"]
fresh_neural["evidence"] = pd.DataFrame(rows, columns=columns)


def loss(names):
    return log_loss(tuning["right"], cross_validated(tuning, names))


rows = []
for guard in GUARDS:
    others = [name for name in whole if name != guard]
    saved = 100 * (1 - loss([*others, guard]) / loss(others))
    assert (saved > 0) == (guard in whole), guard
    rows.append((guard, saved, guard in whole))
columns = ["guard", "percent_of_loss_saved", "kept"]
fresh_neural["guards"] = pd.DataFrame(rows, columns=columns)

# The lesson shows what each look makes of three toy pairs, of which the first has a true gap.
TOYS = {
    "a true gap": ("The minister landed in France. The visit lasted three days.", "The visit to France lasted three days."),
    "already explicit": ("Tanks entered Poland. The Polish invasion was quick.", "The invasion of Poland in September was quick."),
    "different events": ("The Senate met on Monday. The House met on Tuesday, and the vote was close.", "The Senate's vote was close. The House's vote was easy."),
}  # fmt: skip
rows = []
for kind, pair in TOYS.items():
    a, b = map(analyse, pair, "AB")
    looks = {
        "first": induce(a, b, "guards"),
        "second": induce(a, b, "linker", second_look=look, min_confidence=0),
        "with the linker": induce(a, b, second_look=look, min_confidence=0),
    }
    gap = looks["with the linker"].loc[0, ["predicate", "role", "antecedent"]]
    confidences = {name: table.loc[0, "confidence"] for name, table in looks.items()}
    rows.append({"kind": kind, "A": pair[0], "B": pair[1], **gap, **confidences})
fresh_neural["toys"] = pd.DataFrame(rows)

# %% tags=["hide-input"]
readable(
    neural["evidence"],
    evidence="Evidence",
    auc="AUC, %",
    best_fifth="Right in the surest fifth, %",
)

# %% [markdown]
# ## People's labels
#
# **ECB+.** We induce from each two articles on one story in its test topics. Where its annotators marked both predicates,
# they say whether those are one event. Where they marked the antecedent and the counterpart, they say whether those are one
# entity. They marked only an article's central sentences, and gaps lie further on, so few instances can be checked.


# %% tags=["compute", "hide-input"]
def gold_checks(a, b, recipe):
    named = {text.discourse.name: text for text in (a, b)}
    ends = {
        "events": ("predicate", "counterpart_predicate"),
        "entities": ("antecedent", "counterpart"),
    }
    both = a.discourse, b.discourse
    for gap in candidates(*both, recipe.checks, defaultdict(set), near_copies=True):
        (row,) = examined([gap], recipe)
        texts = named[row["document"]], named[row["counterpart_document"]]
        for what, parts in ends.items():
            x, y = (
                text.by_head.get(text.head(row[f"{part}_start"], row[f"{part}_end"]))
                for text, part in zip(texts, parts, strict=True)
            )
            known = x and y and (what == "entities" or (x.is_event and y.is_event))
            right = x.chain == y.chain if known else None
            place = row["document"], row["predicate_start"], row["role"]
            yield a.story, place, row["weight"], what, right


if full:
    test, rows = ecb.same_story(ecb.read_ecb(ecb.ECB_TEST_TOPICS)), []
    for name, model in NAMES.items():
        found = [check for a, b in test for check in gold_checks(a, b, RECIPES[model])]
        found = pd.DataFrame(found, columns=["story", "gap", "weight", "what", "right"])
        # As in the data set, a gap counts once, with its best aligned counterpart.
        found = found.sort_values("weight", kind="stable")
        found = found.drop_duplicates(["gap", "what"], keep="last")
        for what, part in found.groupby("what"):
            right = part.dropna().astype({"right": int}).groupby("story")["right"]
            figures = [100 * figure for figure in share(right.sum(), right.size())]
            counts = len(part), right.size().sum(), right.sum().sum()
            rows.append((name, what, *counts, *figures))
    columns = ["recipe", "what", "instances", "annotated", "right", "precision"]
    gold = pd.DataFrame(rows, columns=[*columns, "ci_low", "ci_high"])
    fresh_linear["gold"] = linear["gold"] = gold

# %% tags=["hide-input"]
readable(
    linear["gold"],
    recipe="Recipe",
    what="The same",
    instances="Instances",
    annotated="Can be checked",
    right="Right",
)

# %% [markdown]
# ECB+ also tests the second look's opinion on whether two predicates tell one event, by the measure of
# [the experiment on alignment](alignment_accuracy.ipynb). It is a regression, fitted on topics 1 to 35 with each topic
# counting alike. With no loss of precision, it raises the alignment's recall from {glue:text}`linear_recall:.0f`% to
# {glue:text}`neural_recall:.0f`%.


# %% tags=["compute", "hide-input"]
def edges_of(pairs, reader):
    """The edges between annotated events that weigh 0.1 or more, with both opinions."""
    rows = []
    for a, b in pairs:
        weights = edge_weights(a.discourse, b.discourse)
        for i, j in np.argwhere(weights >= 0.1):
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
    return table.assign(neural=second_look.same_event(table))


if full:
    reader = second_look.SameEvent(Encoder(keep=True))
    early = edges_of(ecb.same_story(ecb.read_ecb(range(1, 36))), reader)
    each_alike = 1 / early.groupby("topic")["right"].transform("size")
    measures = early[[*second_look.EVENT_WEIGHTS]]
    model = LogisticRegression(C=1e4, max_iter=2000)
    model.fit(measures, early["right"], each_alike / each_alike.mean())
    fitted = [*model.coef_[0], *model.intercept_]
    shipped = [*second_look.EVENT_WEIGHTS.values(), second_look.EVENT_INTERCEPT]
    assert np.allclose(fitted, shipped, atol=0.2), fitted
    is_kept = early["neural"] >= second_look.EVENT_THRESHOLD
    assert abs(early.loc[is_kept, "right"].mean() - 0.86) < 0.01

    late, rows = edges_of(test, reader), []
    possible = pd.Series([ecb.coreferent_events(a, b) for a, b in test])
    possible = possible.groupby([a.story for a, _ in test], sort=False).sum()
    for name, tuned in {
        "linear": THRESHOLD,
        "neural": second_look.EVENT_THRESHOLD,
    }.items():
        found = late.loc[late["right"], name].nlargest(round(0.35 * possible.sum()))
        for setting, least in {"tuned": tuned, "35% recall": found.min()}.items():
            kept = late[late[name] >= least].groupby("story")["right"]
            counts = kept.agg(["sum", "size"]).reindex(possible.index, fill_value=0)
            shares = [share(counts["sum"], of) for of in (counts["size"], possible)]
            rows.append((name, setting, *(100 * np.ravel(shares))))
    ends = ("", "_low", "_high")
    columns = [measure + end for measure in ("precision", "recall") for end in ends]
    fresh_neural["same_event"] = pd.DataFrame(
        rows, columns=["model", "threshold", *columns]
    )

# %% [markdown]
# **X-AMR.** For some verbs of ECB+, two annotators wrote down who did it, to what and where, using the whole text (Ahmed and
# others 2024). An instance is right if its antecedent names a filler that either gave, and **exact** if the role agrees too.
# The confidence was not tuned on these, though the alignment has seen the events of the early topics.
#
# Both models prefer nouns, so hardly any instance that they keep can be checked. We therefore also take all the candidates
# that can be, and cut them in two by the neural model's confidence. The surer half is right more often, but with so few that could be chance.


# %% tags=["compute", "hide-input"]
def story_of(name):
    """A text is called 36_4ecbplus: its topic, its number, and which of the two stories it tells."""
    return 2 * int(name.split("_")[0]) + ("plus" in name)


def checked(recipe):
    table, _ = induce_by_recipe(documents, pairs, recipe)
    asked = table[table["role"].isin(["ARG0", "ARG1", "ARGM-LOC"])].assign(entity="")
    found = [annotated[name].judged(part) for name, part in asked.groupby("document")]
    return pd.concat([asked[:0].assign(right=True, exact=True), *found])


if full or only_x_amr:
    annotated = {t.text.name: t for t in read_x_amr("dev") + read_x_amr("test")}
    documents = [Document("x-amr", name, t.text.text) for name, t in annotated.items()]
    pairs = pd.DataFrame(combinations(annotated, 2), columns=["first", "second"])
    pairs["event"] = pairs["first"].map(story_of)
    pairs = pairs[pairs["event"] == pairs["second"].map(story_of)]
    pairs = pairs.reset_index(drop=True).sort_values("event", kind="stable")
    parts = {name: checked(recipe) for name, recipe in RECIPES.items()}
    ranked = checked(RECIPES["neural"]._replace(min_confidence=0))
    ranked = ranked.sort_values("confidence", ascending=False)
    parts["surer half"] = ranked[: len(ranked) // 2]
    parts["less sure half"] = ranked[len(ranked) // 2 :]
    fresh_neural["x_amr"] = neural["x_amr"] = pd.DataFrame(
        {"model": name, **precision_of(part["right"]), "exact": part["exact"].sum()}
        for name, part in parts.items()
        if len(part)
    )

# %% tags=["hide-input"]
readable(
    neural["x_amr"],
    model="Instances of",
    judged="Can be checked",
    right="Right",
    exact="Exact",
)

# %% [markdown]
# ## The record
#
# Another processor may parse a few sentences differently, so a count or a percentage may differ from the record by three,
# and a confidence by 0.05.


# %% tags=["compute"]
def compare(name, tables, is_whole, out):
    return report(
        name,
        tables,
        {"full": is_whole},
        tolerance=3,
        tighter=dict.fromkeys([*looks, "percent_of_loss_saved"], 0.05) | {"auc": 0.5},
        record=record,
        out=out,
        in_full={"full": True} if is_whole or record else None,
        notebook="induced_data",
    )


print(compare("induced_data", fresh_linear, full, out))
is_mending = only_x_amr and record and not full  # the other tables stay as recorded
tables = neural if is_mending else fresh_neural
print(compare("neural_induction", tables, full or is_mending, out and f"{out}/neural"))
