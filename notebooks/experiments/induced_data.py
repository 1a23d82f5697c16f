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
# Roth and Frank (2013) found 89% of their induced implicit arguments right. Are ours? **Not by their recipe.** With their minimum-cut
# aligner it is right in {glue:text}`cuts:.0f`% of cases on our news. No one step is to blame: it takes closer pairs of texts, people's alignments
# and coreference, and labels without a fault to reach {glue:text}`perfect:.0f`%. **With a second look by neural models, most are right.** It keeps
# {glue:text}`core:,` instances of core roles, of which {glue:text}`neural:.0f`% are right ({glue:text}`low:.0f` to {glue:text}`high:.0f`), and
# {glue:text}`modifiers:,` times and places. Every precision here is **model-labelled**, by [written criteria](../../book/induced.md#how-it-was-judged),
# in shuffled samples whose judges were not told which instance came from where. [The lesson](../induction.ipynb) explains the method.
#
# *Runs in half a minute, once the source is downloaded. With `full` it takes about half an hour, and also needs the source `ecb-plus`.*

# %% tags=["parameters"]
full = False  # also draw the ladder's samples again, and refit the regression on ECB+
out = ""  # a folder that gets this run's tables as CSV files
record = False  # replace the recorded tables

# %%
import pandas as pd

from helpers.charts import intervals
from helpers.lessons import say, show
from helpers.results import recorded_tables
from rolebook.records import report

linear, neural = recorded_tables("induced_data"), recorded_tables("neural_induction")

# %% tags=["glue"]
from helpers.lessons import glue
from helpers.results import recorded

rungs = recorded("induced_data", "ladder").set_index("rung")
by_model = recorded("neural_induction", "precision").set_index("model")
recalls = recorded("neural_induction", "same_event").query("threshold == 'tuned'")
recalls = recalls.set_index("model")
is_gain = rungs["gain_low"] > 0
gain, right = rungs["gain"], rungs["precision"]
by_labels = right["no wrong label at all"] - right["people's chains"]
assert rungs["ci_high"].iloc[:-1].max() < 75 < right.iloc[-1] < 89
assert not is_gain[["minimum cuts", "people's chains"]].any()
assert is_gain[["close pairs", "people's alignments"]].all()
assert by_labels > gain["people's alignments"] > gain["people's chains"]
surer, unlinked = (
    by_model.loc["neural, confidence 0.8 or more"],
    by_model.loc["neural, without the linker"],
)
assert surer["ci_high"] > 89 and surer["instances"] > 701
assert by_model.loc["neural", "ci_low"] < unlinked["ci_high"]
assert (
    by_model.loc["linear", "precision"]
    < unlinked["precision"]
    < by_model.loc["neural", "precision"]
)
assert recorded("neural_induction", "evidence")["auc"].is_monotonic_increasing
assert recalls.loc["neural", "precision"] >= recalls.loc["linear", "precision"]
glue(
    cuts=right["minimum cuts"], edges=right["heavy edges"], perfect=right["no wrong label at all"],
    by_pairs=gain["close pairs"], by_stories=right["its own pairs"] - right["minimum cuts"],
    by_alignments=gain["people's alignments"], by_chains=gain["people's chains"], by_labels=by_labels,
    by_labeller=gain["the neural labeller too"], left=89 - right["no wrong label at all"],
    one_event=rungs.loc["minimum cuts", "one_event"], one_entity=rungs.loc["minimum cuts", "one_entity"],
    earlier=recorded("induced_data", "precision").set_index(["recipe", "roles"]).loc[("without our guards", "all"), "precision"],
    aligner=recorded("alignment_accuracy", "scores").set_index("system").loc["minimum cuts", "precision"],
    core=by_model.loc["neural", "instances"], modifiers=by_model.loc["neural, times and places", "instances"],
    neural=by_model.loc["neural", "precision"], low=by_model.loc["neural", "ci_low"], high=by_model.loc["neural", "ci_high"],
    linear_recall=recalls.loc["linear", "recall"], neural_recall=recalls.loc["neural", "recall"],
)  # fmt: skip

# %% [markdown]
# ## A ladder from our recipe towards the paper's
#
# Each rung has the paper's three restrictions and no check of ours, and changes one thing in the rung before it.
#
# | texts | rung | what changes |
# | --- | --- | --- |
# | news | heavy edges | nothing: our aligner, on 200 random pairs of articles |
# | | minimum cuts | the paper's aligner. Its precision on ECB+ is [{glue:text}`aligner:.0f`%](alignment_accuracy.ipynb), and the paper's had 86% on its own test |
# | | close pairs | all the pairs whose cosine is at least 0.5, where we otherwise ask for 0.25 |
# | | the neural labeller | an instance stays only if that labeller agrees on the counterpart's role, and on the gap |
# | ECB+ | its own pairs | minimum cuts again, on every fourth pair of articles that people chose for telling one story |
# | | people's alignments | two predicates are aligned if the annotators made them one event |
# | | people's chains | their entities replace the sieves' |
# | | the neural labeller too | as on the news |
# | | no wrong label at all | an instance stays only if the judge finds no fault with its labels |

# %% tags=["compute", "hide-input"]
from functools import cache
from itertools import islice, product
from zlib import crc32

import numpy as np
from IPython.display import display
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

from helpers.charts import marked_instances
from helpers.implicit import edge_weights, induce, second_look
from helpers.implicit.alignment import THRESHOLD, Alignment, align
from helpers.implicit.confidence import WEIGHTS, WORTH_A_LOOK, confidence
from helpers.implicit.dataset import SHIPPED_WITHOUT_LINKER, load_induced, with_text
from helpers.implicit.gaps import RESTRICTIONS, gaps
from helpers.implicit.induction import uncopied
from helpers.stats import proportion, randomisation_test, share
from helpers.text import Chains
from helpers.text.discourse import analyse_document
from helpers.text.encoder import Encoder
from helpers.text.phrases import mentions
from rolebook.datasets import ecb, judged
from rolebook.datasets.news import read_news
from rolebook.texts.comparable import comparable_pairs
from rolebook.training.confidence import cross_validated

PLACE = ["document", "predicate_start", "role"]
articles = {article.document.name: article for article in read_news()}
analysed = cache(lambda name: analyse_document(articles[name].document))
look, ladder = second_look.SecondLook(), judged.load_ladder()


def lot(place):
    """One random order for every sample, so that two samples share what instances they can."""
    return crc32(" ".join(map(str, place)).encode())


# %% tags=["compute", "hide-input"]
class GoldChains:
    def __init__(self, *texts):
        gold = {head: m.chain for text in texts for head, m in text.by_head.items()}
        marked = [m for t in texts for m in mentions(t.discourse) if m.head in gold]
        self.at = {m.head: m for m in marked}.get
        self.of = lambda one: [m for m in marked if gold[m.head] == gold[one.head]]


def gold_alignments(a, b):
    def events(text):
        marked = [
            (p, text.by_head.get(p.predicate)) for p in text.discourse.propositions
        ]
        return [
            (p, mention.chain) for p, mention in marked if mention and mention.is_event
        ]

    both = product(events(a), events(b))
    return [Alignment(p, q, 1.0) for (p, ours), (q, theirs) in both if ours == theirs]


def by_the_recipe(a, b, alignments, chains):
    found = gaps(a, b, uncopied(a, b, alignments, near_copies=True), chains)
    return [g for g in found if g.mentions and all(f(g) for f in RESTRICTIONS.values())]


def of_news(pairs, method):
    for a, b in pairs[["first", "second"]].map(analysed).to_numpy():
        yield from by_the_recipe(a, b, align(a, b, method=method), Chains([a, b]))


def drawn(found, is_kept=bool):
    """The places of 200 gaps, each judged by its best aligned counterpart."""
    best = {}
    for gap in sorted(found, key=lambda gap: -gap.weight):
        best.setdefault((gap.text.name, gap.proposition.predicate.start, gap.role), gap)
    return set(islice((p for p in sorted(best, key=lot) if is_kept(best[p])), 200))


def is_confirmed(gap):
    evidence = second_look.rereading(look, gap)
    return evidence["role confirmed"] and not evidence["role filled"]


if full:
    pairs = comparable_pairs([*articles.values()])
    loose = pairs.sample(200, random_state=0)
    close = [*of_news(pairs.query("cosine >= 0.5"), "cuts")]
    by_cuts, by_events, by_people = [], [], []
    for x, y in ecb.same_story(ecb.read_ecb(range(1, 46)))[::4]:
        a, b, events = x.discourse, y.discourse, gold_alignments(x, y)
        by_cuts += by_the_recipe(a, b, align(a, b, method="cuts"), Chains([a, b]))
        by_events += by_the_recipe(a, b, events, Chains([a, b]))
        by_people += by_the_recipe(a, b, events, GoldChains(x, y))
    samples = [drawn(of_news(loose, "edges")), drawn(of_news(loose, "cuts"))]
    samples += [drawn(close), drawn(close, is_confirmed), drawn(by_cuts)]
    samples += [drawn(by_events), drawn(by_people), drawn(by_people, is_confirmed)]
    stored = ladder.groupby("rung", sort=False)
    for (rung, sample), again in zip(stored, samples, strict=True):
        # Another processor may parse a few sentences differently.
        both = again.intersection(sample[PLACE].itertuples(index=False))
        assert len(both) > 0.9 * len(sample), rung

# %% tags=["compute", "hide-input"]
TESTS = ["implicit", "label", "one_event", "one_entity", "reader"]
flawless = ladder.query("rung == 'the neural labeller too' and implicit and label")
climbed, rows = pd.concat([ladder, flawless.assign(rung="no wrong label at all")]), []
for texts, steps in climbed.groupby("texts", sort=False):
    below = None
    for rung, sample in steps.groupby("rung", sort=False):
        counts = sample.groupby("story")["right"].agg(["sum", "size"])
        counts = counts.reindex(steps["story"].unique(), fill_value=0).to_numpy().T
        is_core = ~sample["role"].str.startswith("ARGM")
        row = dict(zip(["precision", "ci_low", "ci_high"], share(*counts), strict=True))
        row["core"], row["modifiers"] = (
            sample["right"][x].mean() for x in (is_core, ~is_core)
        )
        if below is not None:
            gain = randomisation_test(counts, below)
            row |= {
                "gain": gain.difference,
                "gain_low": gain.ci_low,
                "gain_high": gain.ci_high,
            }
        figures = 100 * pd.concat([pd.Series(row), sample[TESTS].mean()])
        rows.append({"texts": texts, "rung": rung, "judged": len(sample), **figures})
        below = counts
fresh_linear = {"ladder": pd.DataFrame(rows)}

# %% tags=["hide-input"]
intervals(
    linear["ladder"][["texts", "rung", "judged", "precision", "ci_low", "ci_high"]],
    "precision", "rung", "texts",
    "The paper's aligner gains nothing, and no rung reaches its 89%",
    "Each rung keeps the changes above it. Model-labelled, with 95% intervals from resampling stories.",
    "instances that are right, %",
)  # fmt: skip

# %% tags=["hide-input"]
table = linear["ladder"].set_index(["texts", "rung"])
gains = table.dropna().apply(
    lambda row: "{gain:+.0f} ({gain_low:.0f} to {gain_high:.0f})".format(**row), axis=1
)
headings = {
    "judged": "Judged",
    "precision": "All right, %",
    "core": "Core roles right, %",
    "modifiers": "Modifiers right, %",
}
table = table[[*headings]].rename(columns=headings)
show(table.assign(**{"Gain of all, points": gains}).fillna("–"), 0)

# %% [markdown]
# The first rung has {glue:text}`edges:.0f`%, where an earlier judge of 50 instances found {glue:text}`earlier:.0f`%. From the second rung to 89%, the points go to:
#
# - **The aligner's method: none.** Its mistakes cost {glue:text}`by_alignments:.0f`. The recipe picks the pairs whose roles differ, and a wrong
#   pair's often do, so only {glue:text}`one_event:.0f`% of the second rung's alignments are right, however precise the aligner is on all pairs.
# - **The pairing of articles: {glue:text}`by_stories:.0f`** for ECB+'s pairs in place of ours. Our own closest pairs gain {glue:text}`by_pairs:.0f`.
# - **Coreference: {glue:text}`by_chains:.0f`,** which could be chance.
# - **The labeller: {glue:text}`by_labels:.0f`,** of which the neural one wins back {glue:text}`by_labeller:.0f`.
# - **Unexplained: {glue:text}`left:.0f`.** The paper's authors were their own judges, and say only that the antecedents were correct. If that means that
#   the antecedent and the counterpart are one entity, {glue:text}`one_entity:.0f`% of the second rung pass.
#
# The shares depend on the order of the rungs, since an instance can fail in several ways. Each rung also changes which instances there are: ECB+'s
# annotators marked only a story's central events, in shorter reports than ours, and our aligner was fitted to most of its topics. And the last rung is an
# upper bound, since the judge who selects its instances also scores them. We have neither the paper's texts nor its tools, so none of this refutes its figure.
#
# ## The shipped data sets
#
# The guards and the weights were made on one news event in four, the **tuning events**. Once they were frozen, we drew
# samples from the other events. Times and places are counted apart, since a linker of core roles cannot use them. The judges are the same kind of model whose
# verdicts fitted the confidence, so a blind spot that they share would flatter it.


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


IS_CORE = "not role.str.startswith('ARGM')"
SETS = {
    "linear": load_induced(model="linear").query(IS_CORE),
    "neural, without the linker": load_induced(SHIPPED_WITHOUT_LINKER).query(IS_CORE),
    "neural": load_induced().query(IS_CORE),
    "neural, confidence 0.8 or more": load_induced().query(
        f"{IS_CORE} and confidence >= 0.8"
    ),
    "neural, times and places": load_induced().query(f"not {IS_CORE}"),
}
verdicts, rows = judged.load_neural_judgements(), []
for model, instances in SETS.items():
    sample = verdicts[verdicts["model"] == model]
    places = judged.held_out(instances)[PLACE].itertuples(index=False)
    random_draw = sorted(places, key=lot)[: len(sample)]
    assert set(random_draw) == set(sample[PLACE].itertuples(index=False))
    rows.append(
        {"model": model, "instances": len(instances), **precision_of(sample["right"])}
    )
fresh_neural = {"precision": pd.DataFrame(rows), "errors": errors_of(verdicts, "model")}

# An earlier judge, who read whole articles, compared the linear model with and without its guards.
earlier, rows = judged.load_judgements(), []
for recipe, sample in earlier.groupby("recipe"):
    parts = {
        "all": sample,
        "core": sample.query(IS_CORE),
        "modifiers": sample.query(f"not {IS_CORE}"),
    }
    for roles, part in parts.items():
        rows.append({"recipe": recipe, "roles": roles, **precision_of(part["right"])})
fresh_linear |= {
    "precision": pd.DataFrame(rows),
    "errors": errors_of(earlier, "recipe"),
}

# The code must still give what is shipped, unless another processor tips a confidence.
for model, size in {"linear": 8, "neural, without the linker": 2, "neural": 3}.items():
    expected, found = SETS[model].head(size), set()
    options = {"second_look": look} if "neural" in model else {}
    for names in (
        expected[["document", "counterpart_document"]].drop_duplicates().to_numpy()
    ):
        again = induce(*map(analysed, names), "linker" * ("linker" in model), **options)
        found |= set(again[PLACE].itertuples(index=False))
    assert len(found.intersection(expected[PLACE].itertuples(index=False))) >= size - 1

# %% tags=["hide-input"]
sets = neural["precision"]
intervals(
    sets.assign(
        name=sets["model"] + sets["instances"].map(" ({:,})".format),
        roles=sets["model"].str.contains("times").map({False: "core roles", True: "modifiers"}),
    ),
    "precision", "name", "roles",
    "The second look keeps more instances than the guards, and more of them are right",
    "The number of instances is in brackets. Model-labelled samples of 100 or 200, with 95% intervals.",
    "instances that are right, %",
)  # fmt: skip

# %% [markdown]
# The second look's surer part comes close to the paper's figure, and has more instances than the paper's 701. Without the linker there are fewer
# instances, and fewer of the sample are right, though the intervals overlap. These are the errors in 100 instances of core roles, as in the paper's Table 2.

# %% tags=["hide-input"]
show(neural["errors"][["error", "linear", "neural"]].rename(columns=str.capitalize), 0)

# %% tags=["compute", "hide-input"]
say(
    "Here is the first of the neural sample that is right, and the first with each error."
)
examples = verdicts.query("model == 'neural'").groupby("error").head(1)
for place, error in examples["error"].sort_values().items():
    row, named = examples.loc[[place]].copy(), {}
    for column in ("document", "counterpart_document"):
        article = articles[row[column].item()]
        row[column] = title = f"{article.outlet}, {article.day}"
        named[title] = article.document.text
    say(f"**{(error or 'right').capitalize()}**")
    display(marked_instances(named, with_text(row, named), whole=False))

# %% [markdown]
# ## What the evidence is worth
#
# The confidence is a regression on model-labelled candidates of the tuning events. Among the core roles that are worth a second look, each kind of
# evidence raises the **AUC**, which is how often a right candidate is ranked above a wrong one. The figures are cross-validated by event, but we
# chose the evidence on this same sample, so they are a little too kind. We also tried some eighty more features of the parses,
# the linker's broad head, and a forest of trees in place of the regression, and none was clearly better.

# %% tags=["compute", "hide-input"]
core = judged.load_tuning().query(IS_CORE)
first, reread, _, whole = ([*weights][1:] for weights in WEIGHTS.values())
core = core.assign(first=cross_validated(core, first))
core["labeller"] = core["linker"] = cross_validated(core, reread)
linked = core.dropna(subset="link")
core.loc[linked.index, "linker"] = cross_validated(linked, whole)
worth = core[
    [confidence(row) >= WORTH_A_LOOK for row in core[first].to_dict("records")]
]
STEPS = {"first": "the first look", "labeller": "and the neural labeller"}
STEPS |= {"linker": "and the neural linker"}
fresh_neural["evidence"] = pd.DataFrame(
    {
        "evidence": name,
        "judged": len(worth),
        "auc": 100 * roc_auc_score(worth["right"], worth[step]),
        "best_third": 100 * worth.nlargest(len(worth) // 3, step)["right"].mean(),
    }
    for step, name in STEPS.items()
)

# %% tags=["hide-input"]
headings = {
    "evidence": "Evidence",
    "auc": "AUC, %",
    "best_third": "Right in the surest third, %",
}
show(neural["evidence"][[*headings]].rename(columns=headings), 0)

# %% [markdown]
# For times and places, and with `--without linker`, the encoder is asked instead whether the two predicates tell one event. That is a regression too, fitted
# to ECB+'s topics 1 to 35. On its test topics, with no loss of precision, it raises [the alignment's](alignment_accuracy.ipynb) recall from
# {glue:text}`linear_recall:.0f`% to {glue:text}`neural_recall:.0f`%.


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

    test = ecb.same_story(ecb.read_ecb(ecb.ECB_TEST_TOPICS))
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
    neural["same_event"] = pd.DataFrame(rows, columns=["model", "threshold", *columns])

# %% [markdown]
# ## The record
#
# Another processor may parse a few sentences differently, so a count or a percentage may differ from the record by three.
# Only a `full` run computes the table `same_event` afresh.

# %% tags=["compute"]
fresh_neural["same_event"] = neural["same_event"]
options = {"tolerance": 3, "record": record, "notebook": "induced_data"}
print(report("induced_data", fresh_linear, {}, out=out, **options))
options |= {"tighter": {"auc": 0.5}}
print(
    report("neural_induction", fresh_neural, {}, out=out and f"{out}/neural", **options)
)
