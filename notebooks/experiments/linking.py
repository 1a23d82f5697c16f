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
#     needs: [semeval-links, gum, allsides-news, tne, x-amr, ecb-plus, ewt-propbank,
#       ewt-text, parser, nltk_data]
#     result: linking
# ---

# %% [markdown]
# # Experiment: does induced data help a linker?
#
# Roth and Frank (2013) found that it does: in their Experiment 1, induced training data raised F1 from 0.07 to 0.12.
# **It helps a neural linker that has few labels, but we cannot show that it beats cheaper data.** On model-labelled news,
# 500 induced gaps raise that linker's F1 by {glue:text}`induced:.3f` (95% interval {glue:text}`induced_low:.3f` to
# {glue:text}`induced_high:.3f`), from {glue:text}`alone:.3f`. One is worth {glue:text}`worth:.1f` of a labelled gap
# ({glue:text}`worth_low:.1f` to {glue:text}`worth_high:.1f`). But gaps with random fillers bring half of that gain, and gaps made by hiding pronouns do about as well. Our rebuild of the
# paper's own linker gains nothing from induced data, but nor does it gain from labelled data, so it cannot test the claim.
#
# *[The lesson](../linker.ipynb) explains the linkers. By default this page retrains the paper's and checks the first table, in two minutes.*

# %% tags=["parameters"]
full = False  # also recompute the other tables on SemEval: some minutes
at_scale = False  # also run the ten seeds: half an hour, with the encoder
out = ""  # a folder that gets this run's tables as CSV files
record = False  # replace the recorded tables of full, of at_scale, or of both

# %%
from collections import ChainMap

import pandas as pd

from helpers import RolebookError
from helpers.charts import intervals
from helpers.lessons import show
from helpers.results import recorded_tables
from rolebook.records import report
from rolebook.replication.measures import difference, scores, with_intervals

if record and not (full or at_scale):
    raise RolebookError("To record, set full or at_scale too.")
# What this run computes takes the place of its record.
fresh, fresh_at_scale = {}, {}
tables = ChainMap(fresh, recorded_tables("linking"))
seeded = ChainMap(fresh_at_scale, recorded_tables("experiment1"))

# %% tags=["glue"]
from helpers.lessons import glue
from helpers.results import recorded

every = recorded("experiment1", "experiment1")
passed = every.query("extra == 'labelled' and gain_low > 0")
every = every.set_index(["linker", "data", "extra"]).sort_index()
news_of, people = (
    every.loc["neural head", "news"],
    every.loc["neural head", "SemEval and X-AMR"],
)
untaught = every.loc["naive Bayes from 10 links", "news"]
leads = recorded("experiment1", "leads").query(
    "linker == 'neural head' and data == 'news'"
)
leads = leads.set_index("rival")
worth = recorded("experiment1", "worth").set_index("linker").loc["neural head"]
sizes = recorded("experiment1", "sizes").set_index("data")
f1 = recorded("linking", "linking").set_index("system")["f1"]
unlisted = recorded("linking", "own_slots").set_index("system")["f1"]
leak = recorded("linking", "leak").set_index("kind")["share"]
cautious = recorded("linking", "abstaining").set_index("measure")
loss = recorded("linking", "ablation").set_index(["part", "measure"])
of_fit, news = loss.loc["thematic fit"], recorded("linking", "news")["precision"]

assert sorted(passed["linker"] + ": " + passed["data"]) == [
    "naive Bayes from 10 links: news", "neural head: SemEval and X-AMR", "neural head: news",
]  # fmt: skip
assert (
    list(leads["ci_low"] > 0) == [True, False, False]
    and untaught["gain_low"]["induced"] < 0
)
assert list(news_of.query("accuracy_gain_low > 0").index) == ["heuristic", "labelled"]
assert round(news_of["gain"]["random"] / news_of["gain"]["induced"], 1) == 0.5
assert every["gain_low"]["neural head", "X-AMR", "heuristic"] > 0
assert list(f1.nlargest(2).index) == ["best", "nearest subject"]
assert (
    f1["with induced"] < f1["SemEval alone"] and cautious["ci_high"]["precision"] < 0.15
)
assert leak["nominal"] > 4 * leak["verbal"] and news.max() < 0.5
assert (of_fit["ci_low"] < 0).all() and of_fit["difference"]["test F1"] > 0
assert loss["difference"].xs("test F1", level="measure").idxmax() == "salience"
glue(
    **news_of["gain"], alone=news_of["alone"]["induced"], **worth, **leak,
    induced_low=news_of["gain_low"]["induced"], induced_high=news_of["gain_high"]["induced"],
    over_random=leads["difference"]["random"], random_low=leads["ci_low"]["random"],
    random_high=leads["ci_high"]["random"], people=people["gain"]["induced"],
    people_low=people["gain_low"]["induced"], people_high=people["gain_high"]["induced"],
    untaught_control=untaught["gain"]["labelled"], untaught=untaught["gain"]["induced"],
    news_gaps=sizes["gaps"]["news"], semeval_gaps=sizes["gaps"]["SemEval"],
    x_amr_gaps=sizes["gaps"]["X-AMR"], x_amr_near=sizes["near"]["X-AMR"], pool=sizes["gaps"]["induced"],
    sound=recorded("neural_induction", "precision").set_index("model")["precision"]["neural, without the linker"],
    precision_change=cautious["difference"]["precision"], best=f1["best"],
    picked=", ".join(recorded("linking", "features")["feature"]),
    unaided=unlisted["best"], by_paper=unlisted["best, with the paper's step 1"],
    fit=of_fit["difference"]["test F1"], least_sure=news.iloc[0], surest=news.iloc[-1],
)  # fmt: skip

# %% [markdown]
# ## As the paper did it
#
# SemEval-2010 Task 10 (Ruppenhofer and others 2010) has a story by Conan Doyle for training, and two chapters of another
# for the test. Their open roles, or **slots**, are listed. In the paper's linker an SVM says whether a slot has a filler, and naive Bayes picks it
# from three sentences by four features. Naive Bayes also learns from one of two kinds of extra data:
#
# - **induced**: the core roles of [`news-without-linker`](../../book/induced.md). It is our best set that no linker helped to
#   select, so it owes nothing to any labelled gap. By a model-labelled sample, {glue:text}`sound:.0f`% of it is right;
# - **heuristic**: as Silberer and Frank (2012) did, we hide a pronoun that fills a core role, and take its annotated
#   chain for the filler. The texts are GUM's.
#
# The story has a **leak**: {glue:text}`nominal:.0%` of its nouns' slots have a filler, and
# {glue:text}`verbal:.0%` of its verbs'. That is a fact about the file, not about English, so every system learns
# *whether* a slot has a filler from the verbs alone. A link is right if its phrase contains the head of any mention of the true filler; a test
# holds our scorer to the official one. The brackets are 95% intervals.

# %% tags=["compute", "hide-input"]
from helpers.implicit import Linker
from helpers.implicit.dataset import SHIPPED_WITHOUT_LINKER
from helpers.text import Labeller
from rolebook.datasets.semeval import TEST, TRAINING, read_semeval
from rolebook.replication.linking import conditions
from rolebook.replication.linking.scorer import outcomes
from rolebook.training import linker as training
from rolebook.training.examples import heuristic_examples, induced_examples

labeller, shipped = Labeller(), Linker()
knowledge = shipped.knowledge
story = read_semeval(TRAINING, labeller)
test = [read_semeval(name, labeller) for name in TEST]
extras = {
    "heuristic": heuristic_examples(labeller),
    "induced": induced_examples(labeller, folder=SHIPPED_WITHOUT_LINKER),
}
kinds = pd.DataFrame((case.kind, bool(case.heads)) for case in story.cases)
by_kind = kinds.set_axis(["kind", "resolvable"], axis=1).groupby("kind")["resolvable"]
fresh["leak"] = by_kind.agg(slots="size", resolvable="sum", share="mean").reset_index()

svm = conditions.trained_svm(story.cases, knowledge)
rows = {n: conditions.constituent_table(t, knowledge) for n, t in extras.items()}
of_story = conditions.constituent_table([story], knowledge)
learnt_from = {
    "SemEval alone": conditions.solvable(of_story),
    "with heuristic": conditions.solvable(of_story, rows["heuristic"]),
    "with induced": conditions.solvable(of_story, rows["induced"]),
}


def papers_links(chapters, may_abstain=False):
    candidates = conditions.constituent_table(chapters, knowledge)
    found = {"nearest subject": conditions.nearest_subjects(candidates)}
    for name, table in learnt_from.items():
        found[name] = conditions.bayes_picks(
            table, candidates, conditions.FOUR, may_abstain=may_abstain
        )
    margins = conditions.svm_margins(svm, candidates["slot"].unique(), knowledge)
    return {
        name: {slot: pick for slot, pick in picks.items() if margins[slot] > 0}
        for name, picks in found.items()
    }


THRESHOLD = (
    0.08  # our linker's, which has the best F1 in ten folds of its training data
)


def choices_in(chapters):
    return [e.choice for e in training.examples_of({"test": chapters}, knowledge)]


def our_links(choices, weights=shipped.weights, least=THRESHOLD):
    found = weights.links(choices)
    return {link.slot: link.antecedent for link in found if link.confidence >= least}


def table_of(links):
    return pd.DataFrame(
        {
            "system": name,
            **scores(outcomes(found, test)),
            "strict_f1": scores(outcomes(found, test, strict=True))["f1"],
        }
        for name, found in links.items()
    )


choices = choices_in(test)
links = papers_links(test) | {"best": our_links(choices)}
fresh["linking"] = table_of(links)

# %% tags=["hide-input"]
results = tables["linking"].replace({"best": "our linear linker"})
headings = {"f1": "F1", "predicted": "links made"}
results = with_intervals(results).drop(columns=["gold", "strict_f1"])
show(results.rename(columns=headings))

# %% [markdown]
# Neither kind of data helps, and a baseline that takes the nearest subject does better. In the paper precision tripled, so its linker made fewer links.
# If ours too may abstain, and links only what it finds likelier right than wrong, induced data changes its precision by
# {glue:text}`precision_change:+.2f`. Cross-validation picks other features than the paper's: {glue:text}`picked`.
#
# But this null result says little. The test is small, and this linker may be unable to learn more from *any* data.


# %% tags=["compute", "hide-input"]
def figures_of(lead):
    return {n: getattr(lead, n) for n in ("difference", "ci_low", "ci_high", "p")}


def compared(first, second, measure="f1"):
    counts = outcomes(first, test), outcomes(second, test)
    return figures_of(difference(*counts, measure))


if full:
    cautious = papers_links(test, may_abstain=True)
    alone, helped = cautious["SemEval alone"], cautious["with induced"]
    fresh["abstaining"] = pd.DataFrame(
        {"measure": measure, "alone": scores(outcomes(alone, test))[measure]}
        | compared(helped, alone, measure)
        for measure in ("precision", "recall", "f1")
    )
    lead = compared(links["best"], links["nearest subject"])
    fresh["leads"] = pd.DataFrame([{"rival": "nearest subject", **lead}])
    picked = conditions.selected_features(learnt_from["with induced"])
    fresh["features"] = pd.DataFrame(picked.items(), columns=["feature", "accuracy"])

    # For the lesson: what naive Bayes learns of three plain features.
    plain = ["prominence", "distance", "grammatical function"]
    values = learnt_from["SemEval alone"].melt("right", plain, "feature")
    counts = pd.crosstab([values["feature"], values["value"]], values["right"]) + 1
    shares = counts / counts.groupby("feature").transform("sum")
    fresh["shares"] = shares.set_axis(["of_wrong", "of_right"], axis=1).reset_index()

# %% [markdown]
# ## A test that can see a gain
#
# Each linker starts from about 150 gold links, as many as the story has. We add 500 gaps of one kind, all of core roles and with a filler within three sentences:
#
# | extra data | is | asks |
# | --- | --- | --- |
# | heuristic | as above | Would cheap data do? |
# | induced | as above; {glue:text}`pool` are near enough | the paper's question |
# | random | the same induced gaps, each filled at random from its true filler's sentence | Do the fillers matter? |
# | labelled | [our model-labelled gaps](../../book/gaps.md) of news | Can this test see a gain at all? |
#
# The last is the **positive control**. Where it shows no gain, we read nothing into the others.
#
# | test | labelled by | gaps | the gold links come from |
# | --- | --- | --- | --- |
# | news: the test passages | two model readers | {glue:text}`news_gaps` | other passages of news |
# | SemEval: the two chapters | people | {glue:text}`semeval_gaps` | the story |
# | X-AMR: verbs' agents and patients, in both splits | people | {glue:text}`x_amr_gaps` | the same passages of news |
#
# The **neural head** is a small copy of [our linker's gap head](../neural_linker.ipynb) on the same encoder. It starts from random
# weights, and learns first from the extra data and then from the gold. It also learns *which* roles have a filler from the extra data, by taking a gap's neighbours for empty. We chose its
# settings on passages that take no part here, without running any induced data. On those, the paper's **naive Bayes** failed the control, so we also start it from only ten links.
#
# Every linker makes its surest links, as many as the test has gaps. Precision, recall and F1 are then one figure, and no threshold adds its luck. A link's own head must be right. Each of
# ten **seeds** draws the gold passages, the extra gaps and the starting weights, and is shared by all the conditions. The intervals resample both the seeds and the texts.

# %% tags=["compute", "hide-input"]
import random
from dataclasses import replace

import numpy as np

from helpers.stats import difference_of
from helpers.text import Chains
from rolebook.datasets.labelled_gaps import read_passages
from rolebook.datasets.overlap import overlaps, runs_of
from rolebook.datasets.x_amr import read_x_amr
from rolebook.replication.linking.gains import break_even, resampled_f1
from rolebook.replication.linking.slots import (
    is_near,
    labelled_slots,
    with_random_filler,
    x_amr_slots,
)

GOLD, EXTRA, FEWER, POOL, SEEDS = 150, 500, 125, 700, 10
HEAD, BAYES, UNTAUGHT = "neural head", "naive Bayes", "naive Bayes from 10 links"


def news_slots(split, sample=None):
    passages = read_passages(split, sample, labeller, "news")
    return [list(labelled_slots(passage, knowledge.roles)) for passage in passages]


def cases_in(texts):
    return [case for text in texts for case in text.cases]


def near_gaps(texts):
    """Some texts with a fixed sample of their gaps, all within reach of both linkers."""
    near = [case for case in cases_in(texts) if is_near(case)]
    kept = set(random.Random(0).sample(near, min(POOL, len(near))))
    fewer = [replace(t, cases=[c for c in t.cases if c in kept]) for t in texts]
    return [text for text in fewer if text.cases]


def gold_news(seed):
    """Whole passages, with their empty slots too, until they have enough links."""
    cases = []
    for passage in random.Random(seed).sample(gold_pool, len(gold_pool)):
        if sum(bool(case.heads) for case in cases) < GOLD:
            cases += passage.cases
    return cases


def extra_data(seed):
    generator = random.Random(seed)
    drawn = {n: generator.sample(cases_in(pool), EXTRA) for n, pool in pools.items()}
    shuffled = [with_random_filler(c, chains[c], generator) for c in drawn["induced"]]
    fewer = drawn["labelled"][:FEWER]
    return {"none": [], **drawn, "random": shuffled, "fewer labelled": fewer}


def runs(name, linker, seed):
    starts = {
        "story": (story.cases, ["SemEval"]),
        "news": (gold_news(seed), ["news", "X-AMR"]),
    }
    for condition, extra in extra_data(seed).items():
        primed = linker.primed(extra, seed)
        for gold, tested_on in starts.values():
            slots = [case.slot for data in tested_on for case in cases_in(tests[data])]
            picks = linker.picks(primed, gold, slots, seed)
            for data in tested_on:
                found = break_even(picks, tests[data], by_sentence=data == "SemEval")
                about = {"linker": name, "data": data, "condition": condition}
                yield found.reset_index().assign(**about, seed=seed)


if at_scale:
    from helpers.text.encoder import Encoder
    from rolebook.replication.linking.small_head import SmallHead

    events = read_x_amr("dev", None, labeller) + read_x_amr("test", None, labeller)
    tests = {
        "news": [reading for readings in news_slots("test") for reading in readings],
        "SemEval": test,
        "X-AMR": [x_amr_slots(each, knowledge.roles) for each in events],
    }
    # The head's settings were chosen on the first 120, which take no part.
    training_news = [readings[0] for readings in news_slots("train", 600)[120:]]
    gold_pool = training_news[:200]
    tested = set().union(*(runs_of(text.discourse.text) for text in tests["news"]))
    unseen = [t for t in extras["induced"] if not overlaps(t.discourse.text, tested)]
    pools = {
        "heuristic": near_gaps(extras["heuristic"]),
        "induced": near_gaps(unseen),
        "labelled": near_gaps(training_news[200:]),
    }
    chains = {}
    for text in pools["induced"]:
        chains |= dict.fromkeys(text.cases, Chains([text.discourse]))

    # A test passage comes once for each reader, but its slots are the same.
    listed = [*gold_pool, story, *tests["news"][::2], *test, *tests["X-AMR"]]
    pooled = [text for pool in pools.values() for text in pool]
    candidates = conditions.constituent_table(listed + pooled, knowledge)
    linkers = {
        HEAD: SmallHead(Encoder(keep=True), listed, pooled, knowledge.roles),
        BAYES: conditions.PapersLinker(knowledge, candidates),
        UNTAUGHT: conditions.PapersLinker(knowledge, candidates, most=10),
    }
    counts = pd.concat(
        found
        for seed in range(SEEDS)
        for name, linker in linkers.items()
        for found in runs(name, linker, seed)
    )

# %% tags=["compute", "hide-input"]
EXTRAS = ["heuristic", "induced", "random", "labelled"]


def interval(draws, name):
    found = difference_of(len(draws), draws.to_numpy())
    ends = {f"{name}_low": found.ci_low, f"{name}_high": found.ci_high}
    return {name: found.difference, **ends}


def worth_of(f1):
    """A gain grows with the logarithm of the links. How many labelled ones gain as the induced do?"""
    gains = f1.sub(f1["none"], axis=0)
    growth = np.log1p(np.array([FEWER, EXTRA]) / GOLD)
    slope = gains[["fewer labelled", "labelled"]] @ growth / (growth @ growth)
    # Where the labelled gaps gain nothing, no number of them would be enough.
    steps = (gains["induced"] / slope.clip(lower=1e-9)).clip(upper=20)
    return GOLD * np.expm1(steps) / EXTRA


if at_scale:
    gains, leads, worths = [], [], []
    by_people = counts[counts["data"] != "news"].assign(data="SemEval and X-AMR")
    every = pd.concat([counts, by_people])
    for (name, data), part in every.groupby(["linker", "data"], sort=False):
        about = {"linker": name, "data": data}
        given = part.assign(predicted=part["gold"], right=part["picked"])
        f1, accuracy = resampled_f1(part), resampled_f1(given)
        for extra in EXTRAS:
            gains.append(
                about
                | {"extra": extra, "instances": EXTRA, "seeds": SEEDS}
                | {"alone": f1.loc[0, "none"], "f1": f1.loc[0, extra]}
                | interval(f1[extra] - f1["none"], "gain")
                | {"accuracy_alone": accuracy.loc[0, "none"]}
                | interval(accuracy[extra] - accuracy["none"], "accuracy_gain")
            )
        for rival in ("none", "heuristic", "random"):
            lead = difference_of(len(part), (f1["induced"] - f1[rival]).to_numpy())
            leads.append(about | {"rival": rival} | figures_of(lead))
        if data == "news" and gains[-1]["gain_low"] > 0:  # the positive control
            worths.append(about | interval(worth_of(f1), "worth"))
    sizes = [
        (name, len(cases), sum(bool(c.heads) for c in cases), sum(map(is_near, cases)))
        for name, texts in (tests | pools).items()
        for cases in [cases_in(texts[::2] if name == "news" else texts)]
    ]
    fresh_at_scale |= {
        "experiment1": pd.DataFrame(gains),
        "leads": pd.DataFrame(leads),
        "worth": pd.DataFrame(worths),
        "sizes": pd.DataFrame(sizes, columns=["data", "slots", "gaps", "near"]),
    }


# %% tags=["hide-input"]
def gains_of(chosen, title):
    ends = {"gain_low": "ci_low", "gain_high": "ci_high"}
    dots = seeded["experiment1"].query(chosen).rename(columns=ends)
    dots = dots.assign(
        test=dots["linker"] + ", on " + dots["data"],
        kind=dots["extra"]
        .eq("labelled")
        .map({False: "tested", True: "positive control"}),
    )
    return intervals(
        dots[["test", "extra", "kind", "alone", "gain", "ci_low", "ci_high"]],
        "gain", "extra", "test", title,
        "The mean of ten seeds, with its 95% interval.", "gain in F1 over no extra data",
    )  # fmt: skip


gains_of(
    "linker == 'neural head'",
    "On news, labelled and induced gaps both help the neural head",
)

# %% [markdown]
# On news the control gains {glue:text}`labelled:.3f`, so the test works. Induced gaps gain {glue:text}`induced:.3f`, and heuristic ones
# {glue:text}`heuristic:.3f`, which we cannot tell apart. Random fillers, with as many steps of training, gain {glue:text}`random:.3f`, so
# that much may come from learning which roles have a filler, or just from training longer. What the true fillers add to it is
# {glue:text}`over_random:.3f` ({glue:text}`random_low:+.3f` to {glue:text}`random_high:+.3f`), and could be luck. Asked only to pick the filler of a known gap,
# the head clearly gains from labelled and heuristic data, and not clearly from induced data.
#
# The control fails on each of the two sets that people labelled. They are small, and our labelled news may suit them badly: on X-AMR heuristic data does show a gain, and induced data leads
# random fillers, but by our rule we build nothing on that. Having seen the control fail, we pooled the two. The control then
# just passes, and induced data gains {glue:text}`people:.3f` ({glue:text}`people_low:.3f` to {glue:text}`people_high:.3f`), which is at the edge of chance.
#
# To say what an induced gap is **worth**, we also run 125 labelled ones, let the gain grow with the logarithm of the number of links, and ask how many labelled gaps would
# gain as much as 500 induced. That gives the figure in the first paragraph. It favours the labelled gaps, which share the test's reader and guide, and it holds only for so small a start.

# %% tags=["hide-input"]
gains_of(
    "linker != 'neural head' and data in ('news', 'SemEval')",
    "With 150 links, the paper's linker gains from nothing",
)

# %% [markdown]
# Four coarse features are soon learnt. From ten links the control does show on news, at {glue:text}`untaught_control:.3f`, and induced data gains
# {glue:text}`untaught:.3f`, which could be luck. X-AMR is not drawn: most of its fillers follow their verb, and this linker can reach only {glue:text}`x_amr_near`.
#
# **Limits.** Every F1 here is low, since the linkers have so few labels; [ours](neural_linking.ipynb) learns from thousands of passages. Each seed has nearly the same induced gaps, so the intervals
# are for this data set, and not for induction in general. Our SemEval is the PropBank version and our linker a rebuild, so nothing here shows that the paper mismeasured.
# [The verdicts](verdicts.ipynb) correct these tests for their number, which the gain on news only narrowly survives, and `data/results/experiment1.csv` has every figure.

# %% [markdown]
# ## What our linear linker's lead rests on
#
# It has the best F1 in the first table, but there is too little data to say that it beats the nearest subject, and [a rule that is chosen on the story](neural_linking.ipynb) draws level. It learnt from the story, the heuristic gaps and the smaller induced set `news`. We take away one of [its parts](../linker.ipynb), train again, and measure the loss. Salience matters most. Thematic fit is worth
# {glue:text}`fit:.3f` on the test chapters, but zero is inside that interval, as it is in the folds of the story and of the news.
#
# If the slots are not listed, its F1 falls from {glue:text}`best:.2f` to {glue:text}`by_paper:.2f` with the paper's rule for opening them, and to
# {glue:text}`unaided:.2f` with our stricter one. On ordinary news, {glue:text}`least_sure:.0%` of its least sure links
# and {glue:text}`surest:.0%` of its surest are right, by [model-labelled verdicts](../../book/data.md#the-judged-links).

# %% tags=["compute", "hide-input"]
from helpers.implicit.linking.candidates import WINDOW
from helpers.implicit.linking.features import GROUPS
from helpers.implicit.linking.open_roles import open_slots, unfilled
from helpers.stats import proportion, share
from rolebook.datasets.annotated import Case
from rolebook.datasets.judged import judged_links


def is_right(links, source):
    """Each gap's outcome, under what is resampled: the story's sentence, or the news's event."""
    heads = {link.slot: link.antecedent.head for link in links}
    gaps = [(text, case) for text in texts[source] for case in text.cases if case.heads]
    is_story = source == "SemEval"
    units = [c.slot.predicate.sentence if is_story else text.group for text, c in gaps]
    return pd.Series([int(heads.get(c.slot) in c.heads) for _, c in gaps], units)


def losses(groups, narrowed=lambda choice: choice):
    fewer = [e._replace(choice=narrowed(e.choice)) for e in examples]
    reduced = training.LinkerTrainer(fewer, without=groups)
    folds = reduced.held_out_links()
    found = our_links(map(narrowed, choices), reduced.fit(), reduced.threshold(folds))
    yield {"measure": "test F1", **compared(retrained, found)}
    for name, source in {"training": "SemEval", "news": "induced"}.items():
        lost = (is_right(held_out, source) - is_right(folds, source)).groupby(level=0)
        mean, low, high = share(lost.sum(), lost.size())
        figures = {"difference": mean, "ci_low": low, "ci_high": high}
        yield {"measure": f"{name} accuracy", **figures}


def with_slots_of(step_1, text):
    found = (step_1(each, knowledge.roles) for each in text.discourse.propositions)
    return replace(text, cases=[Case(slot) for opened in found for slot in opened])


if full:
    texts = training.read_training(labeller)
    examples = training.examples_of(texts, knowledge)
    trainer = training.LinkerTrainer(examples)
    held_out = trainer.held_out_links()
    retrained = our_links(choices, trainer.fit(), trainer.threshold(held_out))
    assert trainer.threshold(held_out) == THRESHOLD
    parts = {group: losses([group]) for group in GROUPS}
    parts["all that the space gives"] = losses(["thematic fit", "supersense"])
    parts["chains beyond the window"] = losses([], lambda c: c.between(0, WINDOW))
    fresh["ablation"] = pd.DataFrame(
        {"part": part, **row} for part in parts for row in parts[part]
    )

    theirs = [with_slots_of(unfilled, text) for text in test]
    ours = [with_slots_of(open_slots, text) for text in test]
    unaided = papers_links(theirs)
    unaided["best, with the paper's step 1"] = our_links(choices_in(theirs))
    fresh["own_slots"] = table_of(unaided | {"best": our_links(choices_in(ours))})

    fresh["news"] = pd.DataFrame(
        (band, len(right), right.sum(), *proportion(right.sum(), len(right)))
        for band, right in judged_links()[0].groupby("band")["right"]
    ).set_axis(
        ["confidence", "judged", "right", "precision", "ci_low", "ci_high"], axis=1
    )

# %% tags=["hide-input"]
on_test = tables["ablation"].query("measure == 'test F1'")
intervals(
    on_test, "difference", "part", "measure",
    "Our linker loses most without salience",
    "The loss in F1 on the test chapters without each part, with its 95% interval.",
    "loss in F1",
)  # fmt: skip

# %% [markdown]
# ## The record
#
# Another processor may parse a sentence differently. So an F1 on SemEval may differ from the record by what one link is
# worth, 0.007, which is far less than the paper's gain.

# %% tags=["compute", "hide-input"]
unchecked = ["right", "predicted", "slots", "resolvable", "gaps", "near", "p"]
options = {"unchecked": unchecked, "notebook": "linking"}
outcome = report(
    "linking", fresh, {}, in_full={"full": True}, record=record and full, out=out,
    tolerance=0.02, tighter={"f1": 0.007, "strict_f1": 0.007, "recall": 0.007}, **options,
)  # fmt: skip
print(outcome)
if at_scale:
    outcome = report(
        "experiment1", fresh_at_scale, {}, in_full={"at_scale": True}, record=record,
        out=out and f"{out}/experiment1",
        tolerance=0.02, tighter={"worth": 0.3, "worth_low": 0.3, "worth_high": 1}, **options,
    )  # fmt: skip
    print(outcome)
