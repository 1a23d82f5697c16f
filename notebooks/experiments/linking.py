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
#     needs: [semeval-links, semeval-scored, semlink, propbank-frames, ewt-propbank,
#       ewt-text, gum, allsides-news, parser, nltk_data, framenet]
#     result: linking
# ---

# %% [markdown]
# # Experiment: linking implicit arguments
#
# This is Experiment 1 of Roth and Frank (2013), and then our own linker. The lessons on
# [linking](../linker.ipynb) and on [thematic fit in linking](../fit_and_linking.ipynb) discuss what comes
# out. Everything is trained afresh here, and every choice is made on the training data.
#
# *Runs in four to eight minutes, once the sources are downloaded.*

# %% tags=["parameters"]
documents = 0  # train on only the first documents of GUM and of the news; 0 for all
draws = 10  # random samples of the induced data for each point of the curve
out = ""  # a folder that gets this run's tables as CSV files
record = False  # replace the recorded tables; only a run with the defaults can

# %%
from dataclasses import replace

import numpy as np
import pandas as pd
from IPython.display import display
from sklearn.metrics import roc_auc_score

from helpers.charts import marked_links
from helpers.implicit import Linker
from helpers.implicit.linking import paper
from helpers.implicit.linking.candidates import WINDOW
from helpers.implicit.linking.features import GROUPS
from helpers.implicit.linking.open_roles import open_slots, unfilled
from helpers.lessons import say, show
from helpers.memory.space import checked_count
from helpers.results import report
from helpers.sources import fetch
from helpers.stats import proportion, share
from rolebook.datasets.annotated import Case
from rolebook.datasets.judged import judged_links
from rolebook.datasets.semeval import TEST, read_semeval
from rolebook.datasets.semeval_columns import Columns
from rolebook.replication.linking import conditions
from rolebook.replication.linking.scorer import official_outcomes, outcomes
from rolebook.replication.measures import (
    difference,
    scores,
    verdict,
    with_intervals,
)
from rolebook.training import linker as training
from rolebook.training.role_mapping import role_table

draws = checked_count(draws, "draws")
sample = checked_count(documents, "documents") if documents else None
shipped = Linker()
knowledge = shipped.knowledge

# %% [markdown]
# ## The measure
#
# A link is right if its phrase contains the head of any mention of the true filler. Precision is over the
# links that a system makes, and recall over the true ones. We check the function that fills our tables against the task's own
# scorer, on a system's output for which its log survives.

# %%
folder = fetch("semeval-scored")
truth, answer = (Columns(folder / name) for name in ("gold.txt", "predicted.txt"))
gold, predicted, right = official_outcomes(answer, truth).sum()
ours = (right, predicted - right, gold - right)
log = (folder / "scorer.out").read_text().splitlines()
official = [int(line.split()[-1]) for line in log if line.startswith(("True", "False"))]

# The official count moves by one link with the order in which it reads the chains.
right, wrong, missed = official
assert ours in [(right, wrong, missed), (right + 1, wrong - 1, missed - 1)]
show(pd.DataFrame([ours, official], ["ours", "official"], ["right", "wrong", "missed"]))

# %% [markdown]
# The measure is kind to long phrases, since a whole clause contains many heads. So beside it we give a
# **strict** F1, for which the phrase's own head must be right. Every system is trained for the strict one.
#
# ## The data
#
# The texts are Conan Doyle's, as annotated for SemEval-2010 Task 10 (Ruppenhofer and others 2010): *The Tiger
# of San Pedro* for training, and chapters 13 and 14 of *The Hound of the Baskervilles* for the test. We
# parse and label them ourselves. Two more kinds of training data have only resolvable slots:
#
# - **induced**: the core roles of [our data set](../../book/induced.md);
# - **heuristic**: as Silberer and Frank (2012) did, we hide a pronoun that fills a core role, and take
#   its annotated chain for the antecedent. Ours are from GUM's training and development texts.

# %% tags=["remove-output"]
texts = training.read_training(sample)
test = [read_semeval(name) for name in TEST]

# %% tags=["recorded:sizes"]
slots = pd.DataFrame(
    {
        "data": name,
        "kind": case.kind,
        "resolvable": bool(case.heads),
        "in the window": any(
            0 <= case.slot.predicate.sentence - h.sentence <= WINDOW for h in case.heads
        ),
        "route": knowledge.role(case.slot).route,
    }
    for name, own in {**texts, "test": test}.items()
    for text in own
    for case in text.cases
)
by_data = slots.groupby("data", sort=False)
sizes = by_data[["resolvable", "in the window"]].sum()
sizes.insert(0, "slots", by_data.size())
show(sizes)

# %% [markdown]
# ### A leak, and how we keep clear of it
#
# The source lists the slots, and says which have an antecedent. Those without one seem to have been added
# by a program, and almost only for verbs.

# %% tags=["recorded:leak"]
listed = slots[slots["kind"] != ""].groupby(["data", "kind"])["resolvable"]
leak = listed.agg(slots="size", resolvable="sum", share="mean").reset_index()
show(leak)

# %% [markdown]
# So "not a verb" all but means "resolvable", which is a fact about this file and not about English.
# Step 2 must not learn it, even through a feature that goes with nouns. We therefore **train step 2 on
# the verbal slots alone**, for every system. What the source calls nominal includes some adjectives.
#
# ## From PropBank to FrameNet
#
# Steps 1 and 2 need FrameNet's knowledge of a role: whether it is core, what it competes with, its semantic
# type, and how often it is a definite or an indefinite null. FrameNet's Conan Doyle documents are left out
# of those counts. A role is mapped by PropBank's own frame files if they have a link, else through SemLink.
# Where neither has one we match by **usage**: two roles of one word are alike if they take the same
# prepositions.

# %% tags=["recorded:mapping"]
roles = role_table()
pd.testing.assert_frame_equal(roles, knowledge.roles.table)

routes = pd.concat(
    [roles[["route"]].assign(data="all of PropBank"), slots], ignore_index=True
)
mapping = pd.crosstab(
    routes["data"], routes["route"].replace("", "not mapped"), normalize="index"
)
mapping = mapping[["frame files", "SemLink", "usage", "not mapped"]]
mapping = mapping.rename_axis(columns=None).reset_index()
show(mapping)

# %% tags=["remove-input"]
both = roles[roles["route"].isin(["frame files", "SemLink"]) & (roles["guess"] != "")]
say(
    "The figures are shares of the roles, or of the slots. Matching by usage is a guess, but it can be "
    f"checked: of {len(both):,} roles that a resource maps too, it finds the same element for "
    f"{(both['guess'] == both['element']).mean():.0%}. That flatters it somewhat, since there the resource "
    "has told it the frame. A slot that is not mapped is kept, and has no features from FrameNet."
)

# %% [markdown]
# ## The paper's system
#
# **Step 2** is an SVM. The extra data has no slot without an antecedent, so all the conditions share one
# SVM, and differ in step 3 alone. The baseline uses it too.

# %%
(tiger,) = texts["SemEval"]
cases = [case for text in test for case in text.cases]
svm = conditions.trained_svm(tiger, knowledge)


def passing_step_2(links):
    margins = conditions.svm_margins(svm, list(links), knowledge) if links else {}
    return {slot: links[slot] for slot, margin in margins.items() if margin > 0}


# %% [markdown]
# **Step 3** is naive Bayes over the noun phrases and clauses of three sentences. In every condition it has **the paper's
# four features**: prominence, selectional preference, part of speech and semantic types.
#
# The paper found those by cross-validation, so we also try that ourselves. For each condition,
# ten folds of its training data add the most useful of ten features, until none adds a point
# of accuracy. The accuracy is among the slots whose antecedent is a candidate at all.

# %% tags=["recorded:facts"]
tables = {
    name: conditions.constituent_table(own, knowledge) for name, own in texts.items()
}
candidates = conditions.constituent_table(test, knowledge)
data = {
    "SemEval alone": conditions.solvable(tables["SemEval"]),
    "with heuristic": conditions.solvable(tables["SemEval"], tables["heuristic"]),
    "with induced": conditions.solvable(tables["SemEval"], tables["induced"]),
}
selected = {name: conditions.selected_features(table) for name, table in data.items()}
features = pd.DataFrame(
    (name, data[name]["slot"].nunique(), ", ".join(chosen), max(chosen.values()))
    for name, chosen in selected.items()
).set_axis(["system", "slots", "facts", "accuracy"], axis=1)
show(features)

# %% [markdown]
# For the lesson we record what naive Bayes learns of three plain features: the share of the right candidates,
# and of the wrong ones, that have each value.

# %% tags=["recorded:shares"]
PLAIN = ["prominence", "distance", "grammatical function"]
values = data["with induced"].melt("right", PLAIN, "fact")
shares = pd.crosstab([values["fact"], values["value"]], values["right"])
shares = (shares + 1) / (shares + 1).groupby("fact").transform("sum")
shares = shares.set_axis(["of_wrong", "of_right"], axis=1).reset_index()


# %%
FOUR = paper.FEATURES[:4]


def step_3(candidates):
    picks = {"nearest subject": conditions.nearest_subjects(candidates)}
    for name, table in data.items():
        picks[name] = conditions.bayes_picks(table, candidates, FOUR)
    return picks


picks = step_3(candidates)
links = {name: passing_step_2(each) for name, each in picks.items()}

# %% [markdown]
# ## Our linker
#
# Its step 2 is a logistic regression that sees only the role, never the sentence. Its step 3 is a
# conditional logit over entities, some from beyond the window. A link's confidence is the product of the
# two probabilities. We compare some mixes of the training data by ten-fold cross-validation, on how often
# step 3 is strictly right in Conan Doyle's training text and in the news.

# %% tags=["recorded:contenders"]
examples = training.examples_of(texts, knowledge)
trainer = training.Trainer(examples)


def is_right(links, source):
    heads = {link.slot: link.antecedent.head for link in links}
    # Links go together within a sentence of the story, and within an event of the news.
    rows = [
        (
            case.slot.predicate.sentence if text is tiger else text.group,
            heads.get(case.slot) in case.heads,
        )
        for text in texts[source]
        for case in text.cases
        if case.heads
    ]
    return pd.DataFrame(rows).set_index(0)[1].astype(int)


mixes = {
    "SemEval alone": {"SemEval": 1},
    "with heuristic": {"SemEval": 1, "heuristic": 0.1},
    "with induced": {"SemEval": 1, "induced": 0.1},
    "with both, at a tenth": training.MIX,
    "with both, in full": dict.fromkeys(training.MIX, 1),
}
held_out = {name: trainer.held_out_links(mix) for name, mix in mixes.items()}
contenders = pd.DataFrame(
    (name, is_right(each, "SemEval").mean(), is_right(each, "induced").mean())
    for name, each in held_out.items()
).set_axis(["mix", "fiction", "news"], axis=1)
show(contenders, 3)

# %% [markdown]
# The differences on fiction are a few links. The linker is meant for news as well, so we take both kinds of
# extra data, with each of their slots counting a tenth. Its features were worked out on these same folds, so
# these figures flatter it. The least confidence is the one with the best F1 in those folds.


# %%
def our_links(weights, choices, least=0):
    found = weights.links(choices)
    return {link.slot: link.antecedent for link in found if link.confidence >= least}


weights, least = trainer.fit(), trainer.threshold(held_out["with both, at a tenth"])
choices = [e.choice for e in training.examples_of({"test": test}, knowledge)]
picks["best"], links["best"] = (
    our_links(weights, choices),
    our_links(weights, choices, least),
)

# The shipped weights are these, but for a sentence or two that another processor parses differently.
same = our_links(shipped.weights, choices).items() & picks["best"].items()
assert sample or len(same) >= 0.9 * len(picks["best"])
print(f"The least confidence is {least}.")

# %% [markdown]
# ## The result
#
# The slots are given, and each system does steps 2 and 3. The intervals are 95%, from resampling the
# sentences of the test chapters.


# %% tags=["recorded:linking"]
def table_of(links):
    return pd.DataFrame(
        {
            "system": name,
            **scores(outcomes(each, test)),
            "strict_f1": scores(outcomes(each, test, strict=True))["f1"],
        }
        for name, each in links.items()
    )


linking = table_of(links)
show(with_intervals(linking))

# %% [markdown]
# ### With our own selection
#
# Here each condition has the features that our cross-validation picked for it. The last column counts the slots for which
# it answers differently from `with induced`.

# %% tags=["recorded:selection"]
chosen = {
    name: passing_step_2(conditions.bayes_picks(table, candidates, selected[name]))
    for name, table in data.items()
}
selection = pd.DataFrame(
    {
        "features": label,
        "system": name,
        "F1": scores(outcomes(own[name], test))["f1"],
        "differing": len(own[name].items() - own["with induced"].items()),
    }
    for label, own in {"the paper's": links, "ours": chosen}.items()
    for name in data
)
show(selection, 3)

# %% [markdown]
# ### With our own step 1
#
# Now nothing is given. Our labeller finds the predicates, and their slots are the unfilled core roles that
# compete with no filled one. Our linker also drops those where the labeller has probably missed an
# argument, as `rolebook link` does. A link counts whichever sense the labeller chose.


# %% tags=["recorded:own_slots"]
def with_own_slots(step_1):
    def own_cases(text):
        found = (step_1(each, knowledge.roles) for each in text.discourse.propositions)
        return [Case(slot) for each in found for slot in each]

    return [replace(text, cases=own_cases(text)) for text in test]


theirs, ours = with_own_slots(unfilled), with_own_slots(open_slots)
own = step_3(conditions.constituent_table(theirs, knowledge))
own = {name: passing_step_2(each) for name, each in own.items()}
for name, found in {"best, with the paper's step 1": theirs, "best": ours}.items():
    described = training.examples_of({"test": found}, knowledge)
    own[name] = our_links(weights, [e.choice for e in described], least)
own_slots = table_of(own)
show(with_intervals(own_slots))

# %% tags=["remove-input"]
true = {case.slot.key for case in cases if case.heads}
found = [
    {case.slot.key for text in each for case in text.cases} for each in (theirs, ours)
]
say(
    f"The paper's step 1 opens {len(found[0]):,} slots, among them {len(found[0] & true)} of the "
    f"{len(true)} that have a link. Ours opens {len(found[1]):,}, with {len(found[1] & true)}. A link for a "
    "slot that the source does not list counts as wrong, however sensible it is."
)

# %% [markdown]
# ### Verbal and nominal predicates
#
# A nominal slot is nearly always resolvable, so a link made for one is seldom wasted. Precision there is
# raised by the leak even though no system knows of it. The verbal rows are the honest picture of steps 2
# and 3 together.

# %% tags=["recorded:kinds"]
kinds = pd.DataFrame(
    {"kind": kind, "system": name, **scores(outcomes(each, test, [kind]))}
    for kind in ("verbal", "nominal")
    for name, each in links.items()
)
show(with_intervals(kinds))

# %% [markdown]
# ### Each step alone
#
# Step 2 is measured by the probability that it scores a resolvable verbal slot above an unresolvable one (the
# AUC). The last column checks for the leak. It is the probability that a resolvable nominal slot scores above a
# resolvable verbal one, which would be near 1 for a model that had learnt the part of speech.

# %% tags=["recorded:step_2"]
is_verbal = np.array([case.kind == "verbal" for case in cases])
is_resolvable = np.array([bool(case.heads) for case in cases])
margins = conditions.svm_margins(svm, [case.slot for case in cases], knowledge)
scored = {
    "the paper's SVM": np.array(list(margins.values())),
    "ours": np.array([weights.resolvable(knowledge.role(case.slot)) for case in cases]),
}
step_2 = pd.DataFrame(
    {
        "system": name,
        "auc": roc_auc_score(is_resolvable[is_verbal], each[is_verbal]),
        "nominal above verbal": roc_auc_score(
            ~is_verbal[is_resolvable], each[is_resolvable]
        ),
    }
    for name, each in scored.items()
)
show(step_2)

# %% [markdown]
# Step 3 is measured on every slot that has a link, whatever step 2 said. The *oracles* pick a right
# candidate wherever there is one, and so show how much the choice of candidates loses.


# %% tags=["recorded:step_3"]
def oracle(options):
    heads = {case.slot: case.heads for case in cases}
    return {slot: each for slot, each in options if each.head in heads[slot]}


def accuracy(picks, strict=False):
    found = scores(outcomes(picks, test, strict=strict))
    return found["recall"], found["recall_low"], found["recall_high"]


oracles = {
    "oracle in the window": oracle(candidates[["slot", "candidate"]].to_numpy()),
    "oracle among ours": oracle(
        (c.slot, each) for c in choices for each in c.candidates
    ),
}
antecedents = pd.DataFrame(
    (name, *accuracy(each), accuracy(each, strict=True)[0])
    for name, each in (picks | oracles).items()
).set_axis(["system", "accuracy", "ci_low", "ci_high", "strict"], axis=1)
show(antecedents)

# %% [markdown]
# ## The paper's claims
#
# The paper does not say whether its step 3 may decline to link. Above it may not, so precision and recall
# can only move together. In the paper precision tripled while recall stood still, which means fewer links.
# So we try a second reading too: a link only where naive
# Bayes finds the candidate likelier right than wrong.

# %% tags=["recorded:abstaining"]
cautious = {
    name: passing_step_2(
        conditions.bayes_picks(table, candidates, FOUR, may_abstain=True)
    )
    for name, table in data.items()
}
abstaining = table_of(cautious)
show(with_intervals(abstaining))

# %% [markdown]
# Each claim is a difference between two conditions. Its *p* is from a randomisation test (Yeh 2000): how
# often is the difference as large if a coin decides, sentence by sentence, whether the two systems swap
# their answers? A claim **holds** or is **reversed** if *p* is under 0.05, and otherwise it is **not
# decided**. The claim that recall hardly suffers holds if the whole interval is above a loss of five points.


# %% tags=["recorded:verdicts"]
def compared(first, second, measure="f1", margin=0):
    found = difference(outcomes(first, test), outcomes(second, test), measure)
    figures = {n: getattr(found, n) for n in ("difference", "ci_low", "ci_high", "p")}
    return figures | {"verdict": verdict(found, margin)}


CLAIMS = [
    ("Induced data raises precision", "SemEval alone", "precision", 0),
    ("Induced data raises F1", "SemEval alone", "f1", 0),
    ("It costs little recall", "SemEval alone", "recall", 0.05),
    ("It beats more heuristic data in F1", "with heuristic", "f1", 0),
]
verdicts = pd.DataFrame(
    {"reading": reading, "claim": claim, **found}
    for reading, each in {"always links": links, "may abstain": cautious}.items()
    for claim, rival, measure, margin in CLAIMS
    for found in [compared(each["with induced"], each[rival], measure, margin)]
)
show(verdicts.rename(columns={"verdict": "taken alone"}), 3)

# %% tags=["remove-input"]
shared = [feature for feature in FOUR if feature in selected["with induced"]]
say(
    "The paper also says which features its cross-validation picked on the SemEval and the induced data "
    f"together: {', '.join(FOUR)}. Ours picked {len(shared)} of the four ({', '.join(shared) or 'none'}), so "
    f"that claim {'holds' if set(FOUR) == set(selected['with induced']) else 'does not hold'} here. Its "
    "comparisons with other people's systems cannot be tested, since those ran on another version of the data."
)

# %% [markdown]
# The same test tells whether our linker is ahead of the others.

# %% tags=["recorded:leads"]
leads = pd.DataFrame(
    {"rival": name, **compared(links["best"], links[name])}
    for name in links
    if name != "best"
)
show(leads, 3)

# %% [markdown]
# ## How much induced data?
#
# We add a random share of the induced articles to SemEval's text, several times over.
# The table has the mean F1, and the least and the greatest of the draws.

# %% tags=["recorded:curve"]
generator, articles, points = np.random.default_rng(0), tables["induced"]["text"], []
for part in (0, 1 / 16, 1 / 8, 1 / 4, 1 / 2, 1):
    for _ in range(draws if 0 < part < 1 else 1):
        drawn = generator.permutation(articles.unique())[
            : round(part * articles.nunique())
        ]
        extra = tables["induced"][articles.isin(drawn)]
        table = conditions.solvable(tables["SemEval"], extra)
        for reading in ("always links", "may abstain"):
            found = conditions.bayes_picks(
                table, candidates, FOUR, may_abstain=reading == "may abstain"
            )
            counts = outcomes(passing_step_2(found), test).sum()
            f1 = 2 * counts["right"] / (counts["gold"] + counts["predicted"])
            points.append((reading, part, extra["slot"].nunique(), f1))

by_part = pd.DataFrame(points, columns=["reading", "share", "slots", "f1"]).groupby(
    ["reading", "share"]
)
curve = by_part.agg(
    slots=("slots", "mean"), f1=("f1", "mean"), least=("f1", "min"), most=("f1", "max")
)
curve = curve.reset_index()
show(curve, 3)

# %% [markdown]
# ## What each part of our linker adds
#
# We take one part away, train again, and give the loss: in F1 on the test chapters, and in step 3's
# cross-validated accuracy on the training text and on the news. A positive figure means that the part helps.


# %% tags=["recorded:ablation"]
def in_window(choice):
    return choice.between(0, WINDOW)


def without(groups, narrowed=lambda choice: choice):
    reduced = training.Trainer(
        [e._replace(choice=narrowed(e.choice)) for e in examples], groups
    )
    folds = reduced.held_out_links()
    found = our_links(reduced.fit(), map(narrowed, choices), reduced.threshold(folds))
    yield {"measure": "test F1", **compared(links["best"], found)}
    for measure, source in {
        "training accuracy": "SemEval",
        "news accuracy": "induced",
    }.items():
        lost = is_right(held_out["with both, at a tenth"], source) - is_right(
            folds, source
        )
        mean, low, high = share(
            lost.groupby(level=0).sum(), lost.groupby(level=0).size()
        )
        yield {"measure": measure, "difference": mean, "ci_low": low, "ci_high": high}


parts = {group: without([group]) for group in GROUPS}
parts["all that the space gives"] = without(["thematic fit", "supersense"])
parts["chains beyond the window"] = without([], in_window)
ablation = pd.DataFrame(
    {"part": part, **row} for part, rows in parts.items() for row in rows
).drop(columns="verdict")
show(
    ablation.pivot_table("difference", "part", "measure", sort=False).rename_axis(
        columns=None
    ),
    3,
)

# %% [markdown]
# ## On ordinary news
#
# The test chapters cannot say how `rolebook link` does on other text. So we ran the shipped linker on
# articles that gave it no training instance, though their words are counted in its space, and drew links at random from three bands of confidence. A language model
# judged them, shuffled and without their confidences, by
# [written criteria](../../book/data.md#the-judged-links). The verdicts are **model-labelled**.

# %% tags=["recorded:news"]
judged, articles = judged_links()
news = pd.DataFrame(
    (band, len(right), right.sum(), *proportion(right.sum(), len(right)))
    for band, right in judged.groupby("band")["right"]
).set_axis(["confidence", "judged", "right", "precision", "ci_low", "ci_high"], axis=1)
show(news)

# %% [markdown]
# Here are the two surest links that were judged right, and the two surest that were not.

# %% tags=["hide-input"]
surest = judged.sort_values("confidence", ascending=False).groupby("right").head(2)
for place, row in surest.sort_values(
    "right", ascending=False, kind="stable"
).iterrows():
    title = f"{'Right' if row['right'] else 'Wrong'}, with confidence {row['confidence']:.2f}"
    display(
        marked_links(articles[row["document"]], judged.loc[[place]], title, whole=False)
    )

# %% [markdown]
# ## The record
#
# Another processor may parse a sentence differently. So F1 and recall may differ from the record by what two links are worth, 0.014. A figure
# that rests on fewer links, such as a precision or the end of an interval, may differ by 0.04.

# %%
tables = {
    "linking": linking,
    "selection": selection,
    "own_slots": own_slots,
    "abstaining": abstaining,
    "kinds": kinds,
    "leak": leak,
    "sizes": sizes.reset_index(),
    "mapping": mapping,
    "facts": features,
    "shares": shares,
    "contenders": contenders,
    "step_2": step_2,
    "step_3": antecedents,
    "verdicts": verdicts,
    "leads": leads,
    "curve": curve,
    "ablation": ablation,
    "news": news,
}
loose = [
    "right",
    "predicted",
    "slots",
    "resolvable",
    "in the window",
    "p",
    "verdict",
    "facts",
    "differing",
]
settings = {"documents": documents, "draws": draws}
print(
    report(
        "linking",
        tables,
        settings,
        tolerance=0.04,
        tighter=dict.fromkeys(["f1", "strict_f1", "recall"], 0.014),
        unchecked=loose,
        record=record,
        out=out,
    )
)
