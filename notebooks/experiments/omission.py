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
#     needs: [tne, object-drop, parser, nltk_data]
#     result: omission
# ---

# %% [markdown]
# # Experiment: when is an argument left out?
#
# Can a model tell whether an argument should be said or left out? **Roth and Frank's (2013) can, but only just.** A pair is a text with
# the argument and without it. Retrained on {glue:text}`size:,` pairs that are drawn fairly, their model finds the author's version {glue:text}`full:.0%` of the time
# ({glue:text}`low:.0%` to {glue:text}`high:.0%`), where a coin has half. That is with a model for each of our two corpora; one for both has {glue:text}`pooled:.0%`.
# And the distance to the entity's last mention does as well alone, so we have not shown that it learns anything about coherence. Trained on induced data, as in the paper, it is at chance.
#
# It is not that the pairs have no answer: blind model readers score {glue:text}`readers:.0%` on them, where no preference counts as half. Where three readers agree, the
# paper's model sides with them {glue:text}`agreeing:.0%` of the time. The paper reports 90%, on 29 pairs on which two people agreed.
# Our readers' choices are **model-labelled**, and cannot say what people prefer. If you have
# [run the rating study](../../book/study.md), give its file as `preferences`.
#
# *[The lesson](../coherence.ipynb) explains the models. By default this scores their recorded answers, in about a minute. With `full` it parses
# and trains again, in about ten, and also needs the sources of [the labelled gaps](../../book/gaps.md).*

# %% tags=["parameters"]
full = False  # parse every pair and train the models, in place of using their recorded answers
preferences = ""  # a file from `rolebook preferences`; empty for the model readers
out = ""  # a folder that gets this run's tables as CSV files
record = False  # replace the recorded tables; only a full run can

# %%
import pandas as pd

from helpers.charts import intervals
from helpers.lessons import say, show
from helpers.results import recorded_tables
from rolebook.records import report

shown = recorded_tables("omission")
objects = recorded_tables("object_drop_ratings")
FROM_INDUCED = "full, from induced pairs"

# %% tags=["glue"]
from helpers.lessons import glue
from helpers.results import recorded
from rolebook.replication.coherence.sets import GAPS, TNE

main = recorded("omission", "omission").set_index("system")
parts = recorded("omission", "parts").set_index(["set", "system"])
against = recorded("omission", "accuracy").set_index(["set", "system"])
tested = recorded("omission", "tests").set_index("claim")
checked = recorded("omission", "checks").set_index("subset")
fate = recorded("omission", "outcomes").set_index("outcome")
choosy = recorded("object_drop_ratings", "predictors").set_index("predictor")
clear = fate.loc[["explicit", "implicit"]].sum(axis=1)
share, f1 = checked["share"], parts["f1"]
assert 0.5 < main.loc["full", "ci_low"] < main.loc["full", "ci_high"] < 0.6
for table in (main, parts.droplevel("set")):
    controls = table[table.index.isin(["selection-only", "traces-only"])]
    assert controls["ci_low"].max() < 0.5 < controls["ci_high"].min()
assert (recorded("omission", "shuffles")["ci_low"] > 0.5).all()
assert (tested.filter(regex="every|majority|lead-in", axis=0)["ci_low"] > 0).all()
assert (tested.filter(regex="distance|beats the simp", axis=0)["ci_low"] < 0).all()
assert main["says_implicit"].filter(regex="grid|discourse").min() > 0.95
assert checked["ci_low"].min() > main.loc["full", "ci_high"]
assert abs(share["no reader marks a fault"] - share["all the pairs"]) < 0.01
assert abs(share["classic novels"] - share["fairy tales"]) < 0.03
assert checked["ci_low"]["fairy tales"] > checked["ci_high"].filter(like="mail").item()
for corpus, nearer in ((TNE, "explicit"), (GAPS, "implicit")):
    placed = corpus.offsets().eval("back = cut_start - words_end")
    assert placed.groupby("chose")["back"].median().idxmin() == nearer
transfer = against.xs("full, from induced pairs", level="system")
assert (transfer["balanced_low"] < 0.5).all()
assert (choosy.drop("the other raters")["ci_low"] < 0).all()
glue(
    size=main["pairs"]["full"], full=main["f1"]["full"],
    low=main["ci_low"]["full"], high=main["ci_high"]["full"],
    tne=parts["pairs"]["TNE", "full"], passages=parts["pairs"]["passages", "full"],
    verbs=parts["pairs"]["verbs", "full"], read=fate.to_numpy().sum(),
    **fate.loc["faulty"].add_prefix("faulty_"), single=fate.loc["no partner left"].sum(),
    kappa=recorded("omission", "agreement")["kappa"].item(),
    found_implicit=2 * fate["implicit"]["implicit"] / main["pairs"]["full"],
    found_explicit=2 * fate["explicit"]["explicit"] / main["pairs"]["full"],
    **recorded("omission", "shuffles")["accuracy"].agg(["min", "max"]).add_prefix("shuffle_"),
    clear=clear.sum(), silent=clear["implicit"] / clear.sum(),
    readers=share["all the pairs"], reworded=share["the phrase is not the author's"],
    with_it=share["a sample, with its lead-in"], without_it=share["the same, without it"],
    agreeing=against["f1"]["against the readers", "full"],
    balanced=against["balanced"]["against the readers", "full"],
    taught=against["balanced"]["taught by the readers", "full"],
    on_tne=f1["TNE", "full"], on_verbs=f1["verbs", "full"],
    on_predicates=f1["predicates", "full"], pooled=f1["one model for both", "full"],
    induced=f1["induced", "full"], by_checks=f1["induced", "induction's checks"],
    transferred=transfer["balanced"]["against the authors"],
    transferred_readers=transfer["balanced"]["against the readers"],
    checks_on_fair=main["f1"]["induction's checks"],
)  # fmt: skip

# %% [markdown]
# ## Method
#
# **Pairs.** [One rule](../../book/study.md#the-fair-pairs) takes any overt argument out, and writes both versions from what is left. Each
# overt argument is matched with an implicit one of the same word and preposition, and the two are a **couple**. Of the pairs,
# {glue:text}`tne:,` are from TNE, where people linked the nouns. The other {glue:text}`passages:,` are from our model-labelled passages, and
# {glue:text}`verbs:,` of those are of verbs.
#
# **Readers.** Three [model readers](../../book/study.md#the-model-readers) saw each of {glue:text}`read:,` pairs after a short lead-in, with the versions in random
# order. They chose one or neither, and marked any that was ungrammatical or false. We drop a pair if two mark the same version: {glue:text}`faulty_implicit` whose author
# left the argument out, and {glue:text}`faulty_explicit` whose author said it. Another {glue:text}`single` then have no partner, and go too, so the classes stay equal.

# %% tags=["compute", "hide-input"]
import re

import numpy as np
from nltk.metrics.agreement import AnnotationTask

from helpers.implicit.coherence.features import OCCURRENCES, decision_features
from helpers.implicit.coherence.grid import ROLES, entity_grid, nouns_of
from helpers.implicit.coherence.pairs import parsed, versions_of
from helpers.sources import fetch
from helpers.stats import correlation, mean_test
from rolebook.datasets.labelled_gaps import read_gaps
from rolebook.records import check_rows
from rolebook.replication.coherence import models, ratings, readers
from rolebook.replication.coherence.omissions import MATCHED
from rolebook.replication.coherence.sets import GAPS, INDUCED, TNE
from rolebook.replication.measures import scores

verdicts = pd.concat(map(readers.judged, (TNE, GAPS)))
votes = readers.votes(verdicts)
read = pd.concat(each.offsets().assign(source=each.source) for each in (TNE, GAPS))
read, induced = read[read.index.isin(votes.index)], INDUCED.offsets()
fair = pd.concat(readers.sound(part, verdicts) for _, part in read.groupby("source"))
couples = fair["source"] + fair["couple"].astype(str)
authors = pd.concat([read["chose"], induced["chose"]])
outcomes = ratings.outcomes(votes.loc[fair.index], least=1)
agreed = outcomes[outcomes.isin(ratings.VERSIONS)]

# Passages of one book are held out and resampled together, and so are articles on one event.
passages = read_gaps().passages
work_of = passages["source"] + " " + passages["document"]
works = read["document"].map(work_of).fillna(read["document"])
groups = pd.concat([works, induced["event"].astype(str)])

# %% [markdown]
# **Models.** Five earlier models score a whole text, and answer with the version that scores higher: three entity grids, one of how
# first mentions look (*discourse-new*), and one of pronouns. They learn from texts that are in no pair, and each tells unseen texts from
# shuffled copies better than chance, but only {glue:text}`shuffle_min:.0%` to {glue:text}`shuffle_max:.0%` of the time, so they are weak rivals. The rest are linear SVMs, cross-validated in ten folds within each corpus. A book or article, and a couple, is on one side only.
#
# | system | sees |
# | --- | --- |
# | full, simplified | the paper's features; or only whether the entity is in each of five sentences |
# | full, from induced pairs | the same features; but as in the paper it learns from induced pairs, and from no fair one |
# | length-only, distance-only | the length of the sentence without the argument; or how far back the mention is that we put in |
# | selection-only | what the rule looked at: the word, the preposition, what follows, and whether the entity is mentioned earlier and in this sentence |
# | traces-only | what cutting words out might disturb: the spacing, and the parse of the rest |
#
# The last two are controls, which must not find the author's version. Every interval is 95%, from resampling books and articles.


# %% tags=["compute", "hide-input"]
def undated(text):
    """A date line would break every transition from a headline to its story."""
    lines = (text.text[each[0].start : each[-1].end] for each in text.sentences)
    both = zip(nouns_of(text), lines, strict=True)
    return [nouns for nouns, line in both if not re.match(r"\w+ \d+, \d{4}", line)]


def traces_of(versions):
    pair, (start, _) = versions.pair, versions.pair.argument
    counts = [len(text.sentences) for text in (versions.explicit, versions.implicit)]
    return {
        "a space follows": pair.implicit[start - 1] == " ",
        "two spaces follow": pair.implicit[start - 1 : start + 1].isspace(),
        "a space before a mark": pair.implicit[start - 1 : start + 1] in (" .", " ,"),
        "the parses differ": versions.parses_differ(),
        "the sentences differ": counts[0] != counts[1],
    }


def examine(pairs, baselines):
    """Three tables of the pairs: the baselines' answers, the features, and the edit's traces."""
    answers, features, traces = [], [], []
    for versions in versions_of(pairs):
        both = {name: undated(getattr(versions, name)) for name in ratings.VERSIONS}
        answers.append({n: models.preferred(m, **both) for n, m in baselines.items()})
        features.append(decision_features(versions))
        traces.append(traces_of(versions))
    names = pd.Index([pair.name for pair in pairs], name="pair")
    return [pd.DataFrame(rows, names) for rows in (answers, features, traces)]


def scored(answers, labels, name):
    """A row for each system. Precision is over the pairs that it answers, and recall over all."""
    rows = []
    for system, answer in answers.loc[labels.index].items():
        found = scores(models.tally(answer, labels, groups))
        said = answer[answer != models.NEITHER]
        rows.append(
            {"system": system, "set": name}
            | {measure: found[measure] for measure in ("precision", "recall", "f1")}
            | {"ci_low": found["f1_low"], "ci_high": found["f1_high"]}
            | {"says_implicit": (said == "implicit").mean(), "pairs": found["gold"]}
        )
    return pd.DataFrame(rows)


# Even a short run checks that the code still gives the features that the record came from.
sample = TNE.pairs(TNE.offsets().sample(200, random_state=0))
means = examine(sample, {})[1].mean().rename_axis("feature").reset_index(name="mean")
fresh = {}
if not full:
    print(check_rows("omission", {"features": means}, tolerance=0.05))

# %% tags=["compute", "hide-input"]
if full:
    texts, unused = TNE.texts() | GAPS.texts(), []
    for each in (TNE, GAPS):
        names = pd.Series([*each.texts()])
        names = names[~names.map(work_of).fillna(names).isin(works)]
        unused += [undated(parsed(texts[n])) for n in names.sample(800, random_state=0)]
    unseen, training = unused[::4], [text for n, text in enumerate(unused) if n % 4]
    baselines = {name: train(training) for name, train in models.BASELINES.items()}
    shuffles = pd.DataFrame(
        [(name, *models.shuffle_test(m, unseen)) for name, m in baselines.items()],
        columns=["system", "accuracy", "ci_low", "ci_high"],
    )

    pairs = [p for s in (TNE, GAPS) for p in s.pairs(read[read["source"] == s.source])]
    answers, features, traces = examine(pairs + INDUCED.pairs(induced), baselines)
    filters = features[["Coref: no previous mention", "Coref: mentioned here"]]
    sees = {
        "selection-only": pd.get_dummies(read[MATCHED]).join(filters),
        "traces-only": traces,
        "length-only": features[["Parg: words in the sentence"]],
        "distance-only": np.log(read["cut_start"] - read["words_end"]).to_frame("far"),
        "induction's checks": filters.join(features["Parg: arguments"]),
        "simplified": features[[*OCCURRENCES]],
        "full": features,
    }

    def learnt(systems, labels, asked, couples=couples):
        """The systems' held-out answers to the pairs that are `asked`."""
        known = labels, groups[asked], couples
        seen = {system: sees[system].loc[asked].astype(float) for system in systems}
        return pd.DataFrame({s: models.held_out_answers(seen[s], *known) for s in seen})

    def in_each_corpus(labels, asked):
        corpora = asked.groupby(read["source"][asked]).values()
        return pd.concat(learnt(sees, labels, names) for names in corpora)

    few = ["induction's checks", "simplified", "full"]
    on_induced = learnt(few, induced["chose"], induced.index, induced["couple"])
    on_fair = in_each_corpus(fair["chose"], read.index)
    answers = answers.join(pd.concat([on_fair, on_induced]))
    as_paper = models.trained_svm(
        features.loc[induced.index], induced["chose"], groups[induced.index]
    )
    answers.loc[read.index, FROM_INDUCED] = as_paper.predict(features.loc[read.index])

    pooled = learnt(["full"], fair["chose"], fair.index)
    parts = [
        scored(on_induced, induced["chose"], "induced"),
        scored(pooled, fair["chose"], "one model for both"),
    ]
    PARTS = {
        "TNE": "source == 'tne'",
        "passages": "source == 'gaps'",
        "verbs": "pos == 'VERB'",
        "predicates": "is_predicate",
    }
    for name, query in PARTS.items():
        parts.append(scored(on_fair, fair.query(query)["chose"], name))

    cuts = read[["document", "cut_start", "cut_end"]].itertuples(index=False)
    is_verbatim = [
        texts[name][start:end].split() == pair.explicit[slice(*pair.argument)].split()
        for pair, (name, start, end) in zip(pairs, cuts, strict=True)
    ]

    # The lesson is on news. It works with TNE's weights, and with the grids of whole articles.
    news = fair[fair["source"] == "tne"]
    svm = models.trained_svm(features.loc[news.index], news["chose"], news["document"])
    others = pd.Series(INDUCED.texts()).drop(induced["document"])
    steps = np.zeros((len(ROLES), len(ROLES)))
    for text in others.iloc[np.random.default_rng(0).permutation(len(others))[:300]]:
        _, grid = entity_grid(nouns_of(parsed(text)))
        np.add.at(steps, (grid[:-1], grid[1:]), 1)
    steps = pd.DataFrame(steps / steps.sum(axis=1, keepdims=True), [*ROLES], [*ROLES])

    fresh = {
        "answers": answers.reset_index(),
        "taught": in_each_corpus(agreed, agreed.index).reset_index(),
        "verbatim": read.index[is_verbatim].to_frame(index=False),
        "parts": pd.concat(parts),
        "shuffles": shuffles,
        "features": means,
        "weights": models.weights_of(svm, features.columns).reset_index(),
        "transitions": steps.reset_index(names="after"),
    }
    shown |= fresh

# %% [markdown]
# ## The pairs have an answer
#
# The readers agree well, with a Fleiss's κ of {glue:text}`kappa:.2f`; but they are runs of one model, and share its habits. All three prefer one version
# in {glue:text}`clear:,` pairs. In {glue:text}`silent:.0%` of those it is the implicit one, where the paper's raters chose that in 31%. So from here on a score
# is **balanced**: the mean of its shares of right answers in the two classes, with no answer as half right. Always giving one answer earns 0.5.


# %% tags=["compute", "hide-input"]
def for_author(votes):
    """Each pair's share of votes for the author's version. No preference counts as half."""
    side = authors[votes.index].map({"explicit": 1, "implicit": -1})
    return (1 + side * votes.mean(axis=1)) / 2


def without(names):
    """The fair pairs whose couples have none of `names`."""
    return fair.index[~couples.isin(couples.reindex(names))]


in_context, alone = for_author(votes), for_author(readers.votes(verdicts, False))
reread = fair.index.intersection(alone.index)
faults = readers.faults(verdicts)
corpus = fair["document"].map(passages["source"])
SUBSETS = {
    "all the pairs": fair.index,
    "all three agree": agreed.index,
    "no reader marks a fault": without(faults.index[faults > 0]),
    "the phrase is not the author's": without(shown["verbatim"]["pair"]),
    "classic novels": fair.index[corpus == "litbank-novels"],
    "fairy tales": fair.index[corpus == "fairytales"],
    "e-mail, reviews and forums": fair.index[corpus == "ewt-text"],
    "a sample, with its lead-in": reread,
}
credits = {name: in_context[names] for name, names in SUBSETS.items()}
credits["the same, without it"] = alone[reread]
checks = pd.DataFrame(
    {
        "subset": name,
        **vars(models.balanced_mean(credit, authors[credit.index], groups)),
    }
    for name, credit in credits.items()
)
checks = checks.rename(columns={"covered": "pairs", "difference": "share"})

each_vote = votes.loc[fair.index].stack().items()
task = AnnotationTask([(reader, pair, vote) for (pair, reader), vote in each_vote])
sides = verdicts[verdicts["lead_in"] & (verdicts["prefers"] != models.NEITHER)]
agreement = {
    "kappa": task.pi(),  # for more than two readers, this is Fleiss's
    "two_agree": task.avg_Ao(),
    "for_the_first": (sides["prefers"] == sides["first"]).mean(),
}
fates = outcomes.reindex(read.index, fill_value="no partner left")
fates = fates.mask(faults > 0.5, "faulty").rename("outcome")
fresh |= {
    "checks": checks.drop(columns="p"),
    "agreement": pd.DataFrame([agreement]),
    "outcomes": pd.crosstab(fates, read["chose"]).reset_index(),
}
shown |= fresh

# %% tags=["hide-input"]
AXIS = "balanced accuracy, less the 0.5 of chance"
drawn = shown["checks"].set_index(["subset", "pairs"]) - 0.5
intervals(
    drawn.reset_index().assign(judges="model readers"), "share", "subset", "judges",
    "Readers find the author's version, even without the lead-in",
    "The share of their votes that go to the author's version, in some subsets of the pairs.", AXIS,
)  # fmt: skip

# %% [markdown]
# Could they be finding our edit, or remembering the text?
#
# - **The edit.** Leaving out every couple that any reader faulted changes nothing. In the couples where the phrase that we put back is not the author's own, so that the explicit
#   version is never the original, they still score {glue:text}`reworded:.0%`. They lean to leaving out, and agree on {glue:text}`found_implicit:.0%` of the authors' omissions but only
#   {glue:text}`found_explicit:.0%` of their overt arguments. And in every pair one version has a choice that no writer made, and mild oddness is part of what they judge.
# - **Memory.** They do better on old fiction than on e-mail and reviews, though much the same on classic novels as on folk tales. That could be genre or memory.
#   All these texts are public, and we cannot rule memory out.
# - **The sentence alone.** Other readers saw a sample with no lead-in, and scored {glue:text}`without_it:.0%`, against {glue:text}`with_it:.0%` with it. The context helps, but most of
#   the answer lies within the sentence, where a model of coherence hardly looks.
#
# ## The paper's model finds little of it

# %% tags=["compute", "hide-input"]
answers, taught = (shown[name].set_index("pair") for name in ("answers", "taught"))
preferred, judges = agreed, "readers"
if preferences:
    preferred, judges = ratings.load_preferences(preferences, answers.index), "raters"
    say(
        f"Of your {len(preferred)} preferences, {(preferred == 'explicit').mean():.0%} are for the explicit version (the paper: 69%), "
        f"and {(preferred == authors[preferred.index]).mean():.0%} for the author's. In the next chart and table your raters take the "
        "place of the model readers. The prose is still of the readers."
    )


def answers_to(labels, answers=answers):
    """Some systems of ours are not run on the induced pairs, and are left out if any is rated."""
    return answers.loc[labels.index].dropna(axis=1).assign(majority=labels.mode()[0])


def credit_of(answers, labels):
    """No answer counts as half right, as a guess would."""
    return answers.eq(labels, axis=0) + answers.eq(models.NEITHER) / 2


def accuracy(answers, labels, name):
    credit, rows = credit_of(answers, labels), []
    for system in credit:
        found = models.balanced_mean(credit[system], labels, groups)
        rows.append((found.difference, found.ci_low, found.ci_high))
    balanced = pd.DataFrame(rows, columns=["balanced", "balanced_low", "balanced_high"])
    return scored(answers, labels, name).join(balanced)


def row(claim, against, found, is_ours=False):
    return {"claim": claim, "is_ours": is_ours, "against": against, **vars(found)}


def tests_on(labels, against):
    given = answers_to(labels)
    credit = credit_of(given, labels)
    best = credit[[*models.BASELINES]].groupby(labels).mean().mean().idxmax()
    theirs = {
        "The full model beats every earlier model": ("full", best),
        "It beats the majority class": ("full", "majority"),
        "It beats the simplified model": ("full", "simplified"),
        "The simplified model beats the entity grid": ("simplified", "entity-grid"),
        "Topics improve the grid": ("topical-grid", "entity-grid"),
        "Entity features improve the grid": ("entity-specific-grid", "entity-grid"),
        "The discourse-new model beats the grid": ("discourse-new", "entity-grid"),
        "The pronoun model beats the grid": ("pronoun", "entity-grid"),
    }
    ours = {
        "The full model beats the sentence's length alone": ("full", "length-only"),
        "The full model beats distance alone": ("full", "distance-only"),
    }
    silence = credit_of(given["entity-grid"], "implicit") - 0.5
    found = mean_test(silence, groups[labels.index])
    yield row("The grid prefers the implicit version", against, found)
    for claim, (first, second) in (theirs | ours).items():
        if second in credit:
            found = models.balanced_mean(credit[first] - credit[second], labels, groups)
            yield row(claim, against, found, is_ours=claim in ours)


def tests_of_readers():
    shares = {
        "Most pairs have no clear preference": outcomes == "no clear preference",
        "Most clear preferences are for the explicit version": agreed == "explicit",
    }
    for claim, is_so in shares.items():
        yield row(claim, "readers", mean_test(is_so - 0.5, groups[is_so.index]))
    found = models.balanced_mean(
        credit_of(taught["full"], agreed) - 0.5, agreed, groups
    )
    yield row("Taught by readers, the full model beats chance", "readers", found, True)
    leads = {
        "Readers prefer the author's version": in_context[fair.index] - 0.5,
        "The lead-in helps readers to find it": (in_context - alone)[reread],
    }
    for claim, lead in leads.items():
        found = models.balanced_mean(lead, authors[lead.index], groups)
        yield row(claim, "author", found, is_ours=True)


written = fair["chose"]
scorings = [
    (answers_to(written), written, "against the authors"),
    (answers_to(preferred), preferred, f"against the {judges}"),
]
tests = [*tests_on(written, "author"), *tests_on(preferred, judges)]
if not preferences:
    scorings.append((answers_to(agreed, taught), agreed, "taught by the readers"))
    tests += tests_of_readers()
fresh |= {
    "omission": scored(answers_to(written), written, "fair pairs"),
    "accuracy": pd.concat(accuracy(*each) for each in scorings),
    "tests": pd.DataFrame(tests).drop(columns="covered"),
}
shown |= fresh

# %% tags=["hide-input"]
KINDS = {
    "learns from the pairs": ["full", FROM_INDUCED, "simplified", "distance-only", "length-only"],
    "control": ["selection-only", "traces-only"],
    "earlier model": ["entity-grid", "topical-grid", "entity-specific-grid", "discourse-new", "pronoun"],
}  # fmt: skip
kinds = [(system, kind) for kind, systems in KINDS.items() for system in systems]
drawn = pd.DataFrame(kinds, columns=["system", "kind"]).merge(shown["accuracy"])
drawn = drawn.set_index(["system", "kind", "set", "pairs"]).filter(like="balanced")
drawn = drawn.set_axis(["accuracy", "ci_low", "ci_high"], axis=1) - 0.5
# The earlier models learn from no pair, and the controls are of the authors' choices.
drawn = drawn.query("set == 'against the authors' or kind != 'control'").reset_index()
intervals(
    drawn, "accuracy", "system", "set",
    "The paper's full model, beside simpler and earlier ones",
    "As in the paper, models learn from authors' choices, unless they are taught by the readers.", AXIS,
)  # fmt: skip

# %% tags=["hide-input"]
cell = "{difference:+.3f} ({ci_low:+.3f} to {ci_high:+.3f})"
leads = shown["tests"].assign(
    lead=[cell.format(**each) for each in shown["tests"].to_dict("records")]
)
leads = leads.pivot_table("lead", "claim", "against", "first", sort=False)
show(leads.add_prefix("against the ").rename_axis(columns=None).reset_index())

# %% [markdown]
# Each figure is a lead over the rival that the claim names, or over a half. [The verdicts](verdicts.ipynb) correct them for their number.
#
# The controls are at chance, on the whole set and in each corpus. The grids and the discourse-new model nearly always answer *implicit*. The paper's model beats every
# earlier one, as it claimed, but is not clearly ahead of its simplified form, or of distance alone. Against the readers it scores {glue:text}`balanced:.0%`, and
# {glue:text}`taught:.0%` if it learns from their choices. Unbalanced, as the paper scored it, it loses to always answering *implicit*.
#
# ## Why not induced pairs?
#
# The paper trains on induced data, and on pairs made from ours its model scores {glue:text}`induced:.0%`. But induction checks only the predicate with the gap: that its entity was
# mentioned before, in another sentence, and that it lacks an argument. An SVM that sees just those three things scores {glue:text}`by_checks:.0%` there, and
# {glue:text}`checks_on_fair:.0%` on the fair pairs. Such pairs reward learning the filter: trained on them, the full model scores {glue:text}`transferred:.0%` on the fair pairs, and
# {glue:text}`transferred_readers:.0%` against the readers. Neither is beyond chance.
#
# ## Limits
#
# - **No person has rated a pair,** so the paper's 90%, and its claims about what raters prefer, are untested. Our readers saw less of the text than its raters, and
#   our explicit version repeats a noun phrase where a writer might use a pronoun. Both may sway them.
# - **In the passages, the two classes have two sources:** a model labelled the gaps, and the parser found the overt arguments. Genres are not matched.
#   TNE has neither weakness, and gives {glue:text}`on_tne:.0%`.
# - **Not every noun is a predicate.** The verbs and the nouns that are predicates give {glue:text}`on_predicates:.0%`, and the verbs alone {glue:text}`on_verbs:.0%`.
# - **The corpora disagree.** The earlier mention is nearer to an overt argument in TNE, and to an implicit one in the passages, so the little that models learn
#   may be how each was labelled. We first trained one model for both, which scores {glue:text}`pooled:.0%`. We report one for each, the better case for the paper.
# - **Our features and earlier models are rebuilt,** on a small parser and [simpler than the originals](../../book/departures.md#coherence). Better coreference might raise the scores.
#
# ## People's ratings of left-out objects
#
# Cappelli (2022) had 30 people rate, from 1 to 7, four sentences in which each of 30 verbs lacks its object. Does a verb that
# is choosy about its object drop it more easily? The interval of each of her three measures of choosiness includes zero.
# The last row is a ceiling: one half of the raters against the other.

# %% tags=["compute", "hide-input"]
folder = fetch("object-drop")
sentences = pd.read_csv(folder / "main_experiment/judgments/judgs_eng.csv")
by_rater = sentences.filter(regex=r"^part\d+$")
objects["ratings"] = pd.DataFrame(
    {
        "verb": sentences["verb"],
        "telic": sentences["telicity"] == "telic",
        "perfective": sentences["perfectivity"] == "perf",
        "again": sentences["iterativity"] == "iter",
        "rating": by_rater.mean(axis=1),
    }
)
FILES = {
    "Resnik's strength": "resnikSPS",
    "similarity by vectors": "computationalPISA",
    "similarity by people": "behavioralPISA",
}
of_verb, compared = by_rater.groupby(sentences["verb"]).mean(), {}
for name, file in FILES.items():
    path = folder / f"predictors/semantic_selectivity/eng_{file}.csv"
    values = pd.read_csv(path, index_col="verb")["value"]
    compared[name] = values[of_verb.index], of_verb.mean(axis=1)
compared["the other raters"] = [of_verb.iloc[:, n::2].mean(axis=1) for n in (0, 1)]
objects["predictors"] = pd.DataFrame(
    {"predictor": name, **vars(correlation(*both, of_verb.index))}
    for name, both in compared.items()
)

# %% tags=["hide-input"]
headings = {"predictor": "Predictor", "rho": "ρ", "ci_low": "From", "ci_high": "To"}
show(objects["predictors"][[*headings]].rename(columns=headings))

# %% [markdown]
# ## The record
#
# Another processor may parse a few sentences differently, so a score may differ from the record by 0.015.

# %% tags=["compute"]
for name, tables in {"omission": fresh, "object_drop_ratings": objects}.items():
    outcome = report(
        name,
        tables,
        {"full": full, "preferences": preferences},
        tolerance=0.015 if name == "omission" else 0.001,
        unchecked=["p", *models.BASELINES, *sees, FROM_INDUCED] if full else ["p"],
        record=record,
        out=out and (out if name == "omission" else f"{out}/{name}"),
        in_full={"full": True} if full or record else None,
        notebook="omission",
    )
    print(f"{name}: {outcome}")
