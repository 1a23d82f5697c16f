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
#     needs: [tne, parser, nltk_data, gpt2]
#     result: omission
# ---

# %% [markdown]
# # Experiment: when is an argument left out?
#
# This is Experiment 2 of Roth and Frank (2013), on pairs whose two classes are drawn by one rule. A pair's label is what its text's author did. If
# you have [run the rating study](../../book/study.md) on these pairs, give its file as `preferences`, and your raters' choices are the test.
# [The lesson](../coherence.ipynb) discusses what comes out.
#
# *By default this is a trial on a few pairs, which takes a minute or two. The record takes about half an hour on one core:*
#
# ```bash
# rolebook run experiments/omission -p trial false -p record true
# ```

# %% tags=["parameters"]
trial = True  # only 25 couples of each set; a run with preferences uses them all
preferences = ""  # a file from `rolebook preferences`; empty for the authors' choices
out = ""  # a folder that gets this run's tables as CSV files
record = False  # replace the recorded tables; a trial cannot

# %%
import re

import numpy as np
import pandas as pd
from scipy.stats import false_discovery_control

from helpers.implicit.coherence.features import (
    GROUPS,
    OCCURRENCES,
    decision_features,
)
from helpers.implicit.coherence.nouns import nouns_of
from helpers.implicit.coherence.versions import parsed, versions_of
from helpers.lessons import say, show
from helpers.results import recorded, report
from helpers.stats import mean_test, proportion, slopes
from rolebook.datasets.tne import tne_texts
from rolebook.replication.coherence import models
from rolebook.replication.coherence.fair_pairs import judged_fair_pairs, load_fair_pairs
from rolebook.replication.coherence.omissions import MATCHED
from rolebook.replication.coherence.ratings import load_preferences
from rolebook.replication.coherence.surprisal import predictor, surprisals
from rolebook.replication.measures import scores

table, pairs = load_fair_pairs()
table["set"] = np.where(table["is_predicate"], "predicates", "other nouns")
rated = load_preferences(preferences, table.index) if preferences else None
is_short = trial and not preferences

# %% [markdown]
# ## The pairs
#
# TNE's annotators linked nouns to entities by prepositions, whether or not the text says the link. [One rule](../../book/study.md#the-pairs-from-tne) takes any spoken argument out, and then
# asks the same of what is left. Both versions are written from what is left, too: the explicit one gets an earlier mention of the entity, even where the author used other words. Each spoken link is then
# matched with an unspoken one that has the same noun and preposition, and like it is followed by a word or by a mark. An argument that no writer chose upsets the parser more often, so the two must also agree in whether it changes the parse of the rest. The main set is of nouns that are predicates.

# %% tags=["recorded:sizes"]
sizes = table.groupby("set").agg(
    pairs=("couple", "size"), texts=("document", "nunique"), nouns=("word", "nunique")
)
show(sizes)

# %% [markdown]
# Are they English? We mended the rule after one judged sample, froze it, and drew 100 more pairs of the main set from texts that we had not read. Two language models, which had not seen the rule, each judged one
# version of every pair, so these figures are **model-labelled**. A fault of the writer's own can fail a version too.

# %% tags=["recorded:grammar"]
judged = judged_fair_pairs()
judged["both"] = judged["explicit"] & judged["implicit"]
grammar = pd.DataFrame(
    (version, len(own), own.sum(), *proportion(own.sum(), len(own)))
    for version, own in judged.items()
).set_axis(["version", "judged", "grammatical", "share", "ci_low", "ci_high"], axis=1)
show(grammar)

# %% [markdown]
# ## The baselines
#
# Each gives a whole text a score. It learns from texts of TNE that are in no pair, and must first tell others from copies whose sentences are shuffled. Chance is 0.5.
# We hide the date line from them, since it breaks every transition from the headline to the story. These texts have only a few sentences, so the test is harder than on whole articles.


# %% tags=["recorded:shuffles"]
def undated(text):
    lines = (text.text[each[0].start : each[-1].end] for each in text.sentences)
    both = zip(nouns_of(text), lines, strict=True)
    return [own for own, line in both if not re.match(r"\w+ \d+, \d{4}", line)]


in_pairs = set(table["document"])
others = [text for name, text in tne_texts().items() if name not in in_pairs]
texts = [undated(parsed(text)) for text in others[: 80 if is_short else None]]
training, unseen = texts[len(texts) // 4 :], texts[: len(texts) // 4]
baselines = {name: train(training) for name, train in models.BASELINES.items()}

generator = np.random.default_rng(0)
copies = [[text[n] for n in generator.permutation(len(text))] for text in unseen]
rows = []
for name, model in baselines.items():
    both = zip(unseen, copies, strict=True)
    said = [models.preferred(model, real=a, shuffled=b) for a, b in both]
    rows.append((name, *proportion(said.count("real"), len(said) - said.count(""))))
shuffles = pd.DataFrame(rows, columns=["system", "accuracy", "ci_low", "ci_high"])
assert is_short or (shuffles["ci_low"] > 0.5).all()
show(shuffles)

# %% [markdown]
# ## What each system sees
#
# | system | sees |
# | --- | --- |
# | full, simplified | the paper's features; or only whether the entity is in each of five sentences |
# | selection-only | what the rule looked at: the noun, the preposition, what follows, and whether our own coreference finds the entity earlier and in this sentence |
# | traces-only | what cutting words out might disturb: the spacing at the place, and whether the two versions' parses differ elsewhere |
# | length-only | the number of words in the sentence, without the argument |
# | distance-only | how many characters back the entity was mentioned |
# | surprisal | how unexpected DistilGPT2 finds the argument, once it has read the text and the preposition |
# | later words | how much the argument helps it to predict the next 15 words, which are the same in both versions, so that neither gains by being shorter |
#
# The first two controls must be at chance, or the pairs are not fair. The next two are rival explanations of the full model's score. *Later words* were written after the author's own version, so that system may only be detecting our edit.

# %% tags=["remove-output"]
if is_short:
    table = table[table.groupby("set")["couple"].rank(method="dense") <= 25]
pairs = [pair for pair in pairs if pair.name in table.index]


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


answers, features, traces = {}, {}, {}
for versions in versions_of(pairs):
    name = versions.pair.name
    both = {n: undated(getattr(versions, n)) for n in ("explicit", "implicit")}
    answers[name] = {n: models.preferred(m, **both) for n, m in baselines.items()}
    features[name], traces[name] = decision_features(versions), traces_of(versions)
answers, features, traces = (pd.DataFrame(d).T for d in (answers, features, traces))
bits = surprisals(pairs, predictor())

# %% [markdown]
# ## The result
#
# Every system that learns is a linear SVM, cross-validated in ten folds with each text on one side only. A test pair's partner is kept out of training as well. The intervals are 95%, from resampling texts.

# %% tags=["recorded:omission"]
labels = rated if preferences else table["chose"]
group_of = features.columns.str.split(":").str[0]
FILTERS = ["Coref: no previous mention", "Coref: mentioned here"]
SEES = {
    "selection-only": pd.get_dummies(table[MATCHED]).join(features[FILTERS]),
    "traces-only": traces,
    "length-only": features[["Parg: words in the sentence"]],
    "distance-only": np.log(table["noun_start"] - table["words_end"]).to_frame(
        "distance"
    ),
    "simplified": features[[*OCCURRENCES]],
    "full": features,
    "surprisal": bits[["argument"]],
    "later words": bits[["later"]],
    "full with surprisal": features.join(bits["argument"]),
}
PARTS = {f"without {g}": features.loc[:, group_of != g] for g in GROUPS}
PARTS |= {f"{g} alone": features.loc[:, group_of == g] for g in GROUPS}
PARTS["without later text"] = features.loc[
    :, ~features.columns.str.contains("next| on$|chains")
]


def cross_validated(seen, own):
    known = own["chose"], own["document"], own["couple"]
    return models.held_out_answers(seen.loc[own.index].astype(float), *known)


def tally(answer):
    tested = labels[labels.index.isin(answer.index)]
    return models.tally(answer, tested, table["document"])


given = {}
for name in ("predicates", "other nouns"):
    own = table[table["set"] == name]
    if len(tested := labels[labels.index.isin(own.index)]):
        learnt = {n: cross_validated(seen, own) for n, seen in (SEES | PARTS).items()}
        given[name] = answers.loc[own.index].assign(majority=tested.mode()[0], **learnt)

results = pd.DataFrame(
    {
        "system": system,
        "set": name,
        **{measure: found[measure] for measure in ("precision", "recall", "f1")},
        "ci_low": found["f1_low"],
        "ci_high": found["f1_high"],
        "says_implicit": (answer == "implicit").sum() / max((answer != "").sum(), 1),
        "pairs": found["gold"],
    }
    for name, own in given.items()
    for system, answer in own.items()
    for found in [scores(tally(answer))]
)
systems = results[~results["system"].isin(PARTS)]
omission, other_nouns = (systems[systems["set"] == name] for name in sizes.index[::-1])
show(systems)

# %% [markdown]
# Which of those that learn beat chance? `gain` is the share of right answers less a half, and *p* is corrected over the whole table (Benjamini–Hochberg).

# %% tags=["recorded:above_chance"]
rows = []
for name, own in given.items():
    tested = labels[labels.index.isin(own.index)]
    for system in [*SEES, *PARTS]:
        is_right = own.loc[tested.index, system] == tested
        found = mean_test(is_right - 0.5, table.loc[tested.index, "document"])
        rows.append(
            (name, system, found.difference, found.ci_low, found.ci_high, found.p)
        )
columns = ["set", "system", "gain", "ci_low", "ci_high", "p"]
above_chance = pd.DataFrame(rows, columns=columns)
above_chance["p_corrected"] = false_discovery_control(above_chance["p"].fillna(1))
show(above_chance, 3)

# %% [markdown]
# ## Do writers leave out what the reader can predict?
#
# Within each couple we take the spoken argument's surprisal less the unspoken one's. A longer phrase costs more bits, so we also ask whether surprisal still tells, with the phrase's length and the distance to the last mention held fixed. That figure is
# the change in the probability of being spoken, for ten bits more.
#
# The earlier mention that we put back is often the author's very words, and a model may simply know those for natural. So we also take only the couples in which the author's words were others.

# %% tags=["recorded:predictability"]
put_in = pd.Series({p.name: p.explicit[slice(*p.argument)] for p in pairs})
cuts = table[["document", "noun_end", "cut_end"]].itertuples(index=False)
taken_out = pd.Series(
    [tne_texts()[name][a:b].strip() for name, a, b in cuts], table.index
)
is_reworded = (
    (taken_out != put_in[table.index]).groupby(table["couple"]).transform("all")
)
lengths = put_in.str.split().str.len()
distance = features["Coref: sentences to the previous mention"]
rows = []
for couples, chosen in {"all": table, "reworded": table[is_reworded]}.items():
    for name, own in chosen.join(bits).groupby("set"):
        sides = own.pivot_table("argument", "couple", "chose")
        gap = mean_test(sides["explicit"] - sides["implicit"], sides.index)
        causes = np.column_stack(
            [own["argument"] / 10, lengths[own.index], distance[own.index]]
        )
        slope = slopes(causes, own["chose"] == "explicit", own["document"])[0]
        for measure, found in {"bits": gap, "slope": slope}.items():
            rows.append(
                {"set": name, "couples": couples, "measure": measure, **vars(found)}
            )
predictability = pd.DataFrame(rows)
show(predictability, 3)

# %% [markdown]
# These are the heaviest features of the full model, trained on the main set. Above zero, a weight speaks for leaving the argument out.

# %% tags=["recorded:weights"]
main = table[table["set"] == "predicates"]
svm = models.trained_svm(features.loc[main.index], main["chose"], main["document"])
weights = models.weights_of(svm, features.columns)
show(
    weights.drop("constant").sort_values("weight", key=abs, ascending=False).head(10), 3
)

# %% [markdown]
# ## The paper's claims
#
# Most are that one system is right more often than another. F1 would punish the pronoun model for its many ties, so here no answer counts as half right, as a guess would. Intervals and *p* are from resampling texts.
# "Every earlier model" is tested against the best of them. The last two rows are our own. [The verdicts](verdicts.ipynb) correct them all for their number.


# %% tags=["recorded:tests"]
def tests_on(own):
    tested = labels[labels.index.isin(own.index)]
    answers = own.loc[tested.index]
    credit = answers.eq(tested, axis=0) + answers.eq("") / 2
    best = credit[[*baselines]].mean().idxmax()
    claims = models.claims(best)
    ours = {
        "The full model beats the sentence's length alone": ("full", "length-only"),
        "The full model beats distance alone": ("full", "distance-only"),
    }
    leads = {claim: credit[a] - credit[b] for claim, (a, b) in (claims | ours).items()}
    # This one is a share of the grid's answers, less a half.
    said = own["entity-grid"][own["entity-grid"] != ""]
    leads = {
        "The grid prefers the implicit version": (said == "implicit") - 0.5
    } | leads
    for claim, lead in leads.items():
        found = mean_test(lead, table.loc[lead.index, "document"])
        yield (
            claim,
            claim in ours,
            found.difference,
            found.ci_low,
            found.ci_high,
            found.p,
        )


tests = pd.DataFrame(
    [(name, *row) for name, own in given.items() for row in tests_on(own)],
    columns=["set", "claim", "is_ours", "difference", "ci_low", "ci_high", "p"],
)
show(tests, 3)

# %% [markdown]
# ## The record

# %% tags=["remove-input"]
if is_short:
    say("The scores above are from a trial, and mean nothing. This is the record:")
    show(pd.concat(recorded("omission", name) for name in ("omission", "other_nouns")))

# %%
tables = {
    "omission": omission,
    "other_nouns": other_nouns,
    "above_chance": above_chance,
}
tables |= {"sizes": sizes.reset_index(), "grammar": grammar, "shuffles": shuffles}
tables |= {"predictability": predictability, "weights": weights.reset_index()}
options = {
    "tolerance": 0.03,
    "unchecked": ["p", "p_corrected", "weight"],
    "record": record,
    "out": out,
}
settings, in_full = {"trial": trial, "preferences": preferences}, {"trial": False}
print(
    report("omission", tables | {"tests": tests}, settings, in_full=in_full, **options)
)
