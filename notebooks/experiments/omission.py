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
# Can a model tell whether a writer said an argument or left it out? **Only a little better than chance.** A pair is a text with
# the argument and without it. On {glue:text}`size:,` fair pairs, made by one rule whichever the writer chose, the model of Roth and Frank's (2013) Experiment 2 finds the
# author's choice with an F1 of {glue:text}`fair_f1:.2f` ({glue:text}`low:.2f` to {glue:text}`high:.2f`), where a coin has 0.5.
# On pairs made from induced data, as the paper's were, it has {glue:text}`induced_f1:.2f`, but most of that lead comes from
# how those pairs were picked. The paper's 0.90 is agreement with raters on 29 clear cases, which is another question.
#
# [The lesson](../coherence.ipynb) explains the paper's model and the entity grid. If you have [run the rating study](../../book/study.md), give its
# file as `preferences`, and your raters' choices are the test.
#
# *By default this recomputes the paper's model and the controls on the main set, in about two minutes. With `full` it does
# everything, in about half an hour, and also needs DistilGPT2 and the source `allsides-news`.*

# %% tags=["parameters"]
full = False  # also the baselines, surprisal, the other nouns and the induced pairs
preferences = ""  # a file from `rolebook preferences`; empty for the authors' choices
out = ""  # a folder that gets this run's tables as CSV files
record = False  # replace the recorded tables; only a full run can

# %%
import pandas as pd

from helpers.charts import intervals
from helpers.lessons import say, show
from helpers.results import recorded_tables
from rolebook.records import report

RECORDS = ("omission", "coherence", "object_drop_ratings")
tables = {name: recorded_tables(name) for name in RECORDS}

# %% tags=["glue"]
from helpers.lessons import glue
from helpers.results import recorded

main = recorded("omission", "omission").set_index("system")
second = recorded("omission", "other_nouns").set_index("system")
picked = recorded("coherence", "coherence").query("system == 'full'")
picked = picked.set_index("subset")["f1"]
small = recorded("coherence", "same_size").loc[0, "f1"]
leads = recorded("omission", "tests").query("set == 'predicates' and is_ours")
gaps = recorded("omission", "predictability").query("set == 'predicates'")
gaps = gaps.query("measure == 'bits'").set_index("couples")
choosy = recorded("object_drop_ratings", "predictors").set_index("predictor")
assert 0.5 < main.loc["full", "ci_low"] < main.loc["full", "ci_high"] < 0.6
assert (main.loc[["selection-only", "traces-only"], "ci_low"] < 0.5).all()
assert (leads["ci_low"] < 0).all() and (gaps["ci_high"] < 0).all()
assert picked["symmetric"] - 0.5 < (min(picked["all"], small) - 0.5) / 2
assert (choosy.drop("the other raters")["ci_low"] < 0).all()
glue(
    size=main.loc["full", "pairs"],
    fair_f1=main.loc["full", "f1"],
    low=main.loc["full", "ci_low"],
    high=main.loc["full", "ci_high"],
    second_size=second.loc["full", "pairs"],
    second_f1=second.loc["full", "f1"],
    grammatical=recorded("omission", "grammar").set_index("version")["share"]["both"],
    bits=-gaps.loc["all", "difference"],
    reworded_bits=-gaps.loc["reworded", "difference"],
    induced_f1=picked["all"],
    symmetric_f1=picked["symmetric"],
    small_f1=small,
)

# %% [markdown]
# ## Fair pairs
#
# TNE's annotators linked nouns to entities by prepositions, whether or not the text says the link.
# [One rule](../../book/study.md#the-pairs-from-tne) takes any overt argument out, and writes both versions from what is left.
# Each overt link is matched with an implicit one of the same noun and preposition, and the two are a **couple**. The main
# set has the nouns that are predicates. In a model-labelled sample of it, both versions are grammatical in
# {glue:text}`grammatical:.0%` of the pairs.
#
# Five **baselines** score a whole text, and answer with the version that scores higher. They are the entity grid, two grids that
# also know an entity's topic or its features, a model of how first mentions look (*discourse-new*), and one of pronouns. They learn from texts that are in
# no pair, and must first tell unseen texts from shuffled copies. We hide the date line from them, since it breaks every
# transition from the headline to the story.

# %% tags=["compute", "hide-input"]
import re

import numpy as np

from helpers.implicit.coherence.features import OCCURRENCES, decision_features, token_at
from helpers.implicit.coherence.grid import ROLES, entity_grid, nouns_of
from helpers.implicit.coherence.pairs import parsed, versions_of
from helpers.implicit.guards import is_definite
from helpers.sources import fetch
from helpers.stats import correlation, mean_test, proportion, share, slopes
from rolebook.records import check_rows
from rolebook.replication.coherence import models
from rolebook.replication.coherence.omissions import MATCHED
from rolebook.replication.coherence.ratings import load_preferences
from rolebook.replication.coherence.sets import FAIR, INDUCED
from rolebook.replication.coherence.surprisal import predictor, surprisals
from rolebook.replication.measures import difference, scores, verdict

FIGURES = ["difference", "ci_low", "ci_high", "p"]
fresh = {name: {} for name in RECORDS}
fair, induced = FAIR.offsets(), INDUCED.offsets()
fair["set"] = np.where(fair["is_predicate"], "predicates", "other nouns")
labels = pd.concat([fair["chose"], induced["chose"]])
is_whole = full or bool(preferences)
if preferences:
    # A pair's name tells which set it is of, and only the sets that were rated are run.
    rated = load_preferences(preferences, labels.index)
    as_written = (rated == labels[rated.index]).mean()
    say(
        f"Of your {len(rated)} preferences, {(rated == 'explicit').mean():.0%} are for the explicit version (the paper: 69%), "
        f"and {as_written:.0%} for the author's. The charts of the sets that were rated are against them; the prose is of the authors' choices."
    )
    labels = rated
elif not full:
    labels = fair.loc[fair["is_predicate"], "chose"]
in_pairs = set(fair["document"])
fair = fair[fair["set"].isin(fair.loc[fair.index.isin(labels.index), "set"])]


def undated(text):
    lines = (text.text[each[0].start : each[-1].end] for each in text.sentences)
    both = zip(nouns_of(text), lines, strict=True)
    return [nouns for nouns, line in both if not re.match(r"\w+ \d+, \d{4}", line)]


baselines = {}
if is_whole and len(fair):
    texts = [undated(parsed(t)) for n, t in FAIR.texts().items() if n not in in_pairs]
    unseen, training = texts[: len(texts) // 4], texts[len(texts) // 4 :]
    baselines = {name: train(training) for name, train in models.BASELINES.items()}
    shuffles = pd.DataFrame(
        [(name, *models.shuffle_test(m, unseen)) for name, m in baselines.items()],
        columns=["system", "accuracy", "ci_low", "ci_high"],
    )
    assert (shuffles["ci_low"] > 0.5).all()
    fresh["omission"]["shuffles"] = shuffles

# %% [markdown]
# Every other system is a linear SVM, cross-validated in ten folds with each text, and each couple, on one side only.
#
# | system | sees |
# | --- | --- |
# | full, simplified | the paper's features; or only whether the entity is in each of five sentences |
# | selection-only | what the rule looked at: the noun, the preposition, what follows, and whether the entity is mentioned earlier and in this sentence |
# | traces-only | what cutting words out might disturb: the spacing, and the parse of the rest |
# | length-only, distance-only | the length of the sentence without the argument; or how far back the entity was mentioned |
# | surprisal | how unexpected DistilGPT2 finds the argument, once it has read the text and the preposition |
# | later words | how much the argument helps it to predict the next 15 words; those followed the author's version, so this may only detect our edit |


# %% tags=["compute", "hide-input"]
def examine(pairs, baselines, nouns, describe):
    """Three tables of the pairs: the baselines' answers, the features, and a description."""
    answers, features, described = [], [], []
    for versions in versions_of(pairs):
        both = {n: nouns(getattr(versions, n)) for n in ("explicit", "implicit")}
        answers.append({n: models.preferred(m, **both) for n, m in baselines.items()})
        features.append(decision_features(versions))
        described.append(describe(versions))
    names = [pair.name for pair in pairs]
    return (pd.DataFrame(rows, names) for rows in (answers, features, described))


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


def tested(table):
    return labels[labels.index.isin(table.index)]


def scored(answer, groups):
    """Precision is over the pairs that a system answers, and recall over all."""
    found = scores(models.tally(answer, tested(answer), groups))
    return {
        **{measure: found[measure] for measure in ("precision", "recall", "f1")},
        "ci_low": found["f1_low"],
        "ci_high": found["f1_high"],
        "answered": found["predicted"] / found["gold"],
        "says_implicit": (answer == "implicit").sum() / max((answer != "").sum(), 1),
        "pairs": found["gold"],
    }


given, results = {}, {}
if len(fair):
    pairs = FAIR.pairs(fair)
    answers, features, traces = examine(pairs, baselines, undated, traces_of)
    filters = features[["Coref: no previous mention", "Coref: mentioned here"]]
    sees = {
        "selection-only": pd.get_dummies(fair[MATCHED]).join(filters),
        "traces-only": traces,
        "length-only": features[["Parg: words in the sentence"]],
        "distance-only": np.log(fair["noun_start"] - fair["words_end"]).to_frame("far"),
        "simplified": features[[*OCCURRENCES]],
        "full": features,
    }
    if is_whole:
        surprisal = surprisals(pairs, predictor())
        sees["surprisal"] = surprisal[["argument"]]
        sees["later words"] = surprisal[["later"]]
        sees["full with surprisal"] = features.join(surprisal["argument"])

for name, part in reversed(list(fair.groupby("set"))):
    known = part["chose"], part["document"], part["couple"]
    learnt = {
        system: models.held_out_answers(seen.loc[part.index].astype(float), *known)
        for system, seen in sees.items()
    }
    majority = tested(part).mode()[0]
    given[name] = answers.loc[part.index].assign(majority=majority, **learnt)
    results["omission" if name == "predicates" else "other_nouns"] = pd.DataFrame(
        {"system": system, "set": name, **scored(answer, part["document"])}
        for system, answer in given[name].items()
    ).drop(columns="answered")
    if name == "predicates":  # the lesson works with this model's weights
        svm = models.trained_svm(features.loc[part.index], *known[:2])
        weights = models.weights_of(svm, features.columns)
        fresh["omission"]["weights"] = weights.reset_index()
if is_whole:
    tables["omission"] |= results
    fresh["omission"] |= results
else:
    print(check_rows("omission", results, tolerance=0.015))

# %% tags=["hide-input"]
KINDS = {
    "learns from the pairs": ["full with surprisal", "surprisal", "later words", "full", "simplified"],
    "control": ["length-only", "distance-only", "traces-only", "selection-only"],
    "baseline": ["discourse-new", "entity-specific-grid", "topical-grid", "entity-grid"],
}  # fmt: skip


def above_chance(table, *labels):
    return table[[*labels]].join(table[["f1", "ci_low", "ci_high"]] - 0.5)


omission = tables["omission"]["omission"]
systems = omission.set_index("system")
drawn = pd.concat(systems.loc[names].assign(kind=k) for k, names in KINDS.items())
intervals(
    above_chance(drawn.reset_index(), "system", "set", "kind"), "f1", "system", "set",
    f"On fair pairs, the paper's full model scores {systems.loc['full', 'f1']:.2f}",
    f"{systems.loc['full', 'pairs']:,} pairs, with 95% intervals from resampling texts. The pronoun baseline, which often has no answer, is not drawn.",
    "F1, less the 0.5 of chance",
)  # fmt: skip

# %% [markdown]
# The controls for selection and for traces are at chance, as they must be if the pairs are fair. The full model clearly beats
# neither length alone nor distance alone. On {glue:text}`second_size:,` more pairs, whose nouns are not predicates, it has
# {glue:text}`second_f1:.2f`.
#
# Surprisal helps, but not as a theory of efficient writing expects. Within a couple, the argument that was said is the
# *more* predictable, by {glue:text}`bits:.1f` bits. The mention that we put back is often the author's very words; where it
# is not, the gap is {glue:text}`reworded_bits:.1f` bits.
#
# Last, we test the paper's claims, and two of our own, for [the verdicts](verdicts.ipynb). A lead is a difference in the share of right
# answers, with its 95% interval; in the first row it is the share of the grid's answers that are implicit, less a half. A missing answer counts as half right, as a guess would.


# %% tags=["compute", "hide-input"]
def tests_on(answers):
    truth = tested(answers)
    judged = answers.loc[truth.index]
    credit = judged.eq(truth, axis=0) + judged.eq("") / 2
    ours = {
        "The full model beats the sentence's length alone": ("full", "length-only"),
        "The full model beats distance alone": ("full", "distance-only"),
    }
    claims = models.claims(best=credit[[*baselines]].mean().idxmax()) | ours
    said = answers["entity-grid"][answers["entity-grid"] != ""]
    leads = {"The grid prefers the implicit version": (said == "implicit") - 0.5}
    leads |= {claim: credit[a] - credit[b] for claim, (a, b) in claims.items()}
    for claim, lead in leads.items():
        found = vars(mean_test(lead, fair.loc[lead.index, "document"]))
        yield {"claim": claim, "is_ours": claim in ours} | {
            n: found[n] for n in FIGURES
        }


def predictability():
    """The overt argument's surprisal less the implicit one's; and its slope, with length and distance held fixed."""
    put_in = pd.Series({p.name: p.explicit[slice(*p.argument)] for p in pairs})
    cuts = fair[["document", "noun_end", "cut_end"]].itertuples(index=False)
    taken_out = [FAIR.texts()[name][start:end].strip() for name, start, end in cuts]
    is_reworded = (put_in != taken_out).groupby(fair["couple"]).transform("all")
    table = fair.join(surprisal).assign(
        tens_of_bits=surprisal["argument"] / 10,
        length=put_in.str.split().str.len(),
        distance=features["Coref: sentences to the previous mention"],
    )
    for couples, chosen in {"all": table, "reworded": table[is_reworded]}.items():
        for name, part in chosen.groupby("set"):
            sides = part.pivot_table("argument", "couple", "chose")
            gap = mean_test(sides["explicit"] - sides["implicit"], sides.index)
            causes = part[["tens_of_bits", "length", "distance"]]
            slope = slopes(causes, part["chose"] == "explicit", part["document"])[0]
            for measure, found in {"bits": gap, "slope": slope}.items():
                yield {
                    "set": name,
                    "couples": couples,
                    "measure": measure,
                    **vars(found),
                }


def grammar(passed):
    ends = proportion(passed.sum(), len(passed))
    figures = dict(zip(["share", "ci_low", "ci_high"], ends, strict=True))
    return {"judged": len(passed), "grammatical": passed.sum(), **figures}


judged = FAIR.judged().eval("both = explicit & implicit")
fresh["omission"]["grammar"] = pd.DataFrame(
    {"version": version, **grammar(passed)} for version, passed in judged.items()
)
fresh["coherence"]["grammar"] = pd.DataFrame([grammar(INDUCED.judged()["grammatical"])])
if is_whole and given:
    fresh["omission"]["predictability"] = pd.DataFrame(predictability())
    fresh["omission"]["tests"] = tables["omission"]["tests"] = pd.DataFrame(
        {"set": name, **row} for name in given for row in tests_on(given[name])
    )

# %% tags=["hide-input"]
tests = tables["omission"]["tests"]
tests = tests[tests["set"] == tests["set"].iloc[0]]
headings = {"claim": "Claim", "difference": "Lead", "ci_low": "From", "ci_high": "To"}
show(tests[[*headings]].rename(columns=headings), 3)

# %% [markdown]
# ## How induced pairs mislead
#
# An induced instance gives a couple too: we fill the gap in one article, and drop the counterpart from the other. But
# induction's checks were put on the implicit side alone, and a classifier can learn them in place of the language. So we
# also train and test within three subsets of the couples, whose overt side would pass more and more of the checks:
#
# - **matched**: on both sides, the entity has another mention;
# - **strict**: on both sides, it has an earlier mention, and none in the predicate's sentence;
# - **symmetric**: both sides also have the same other roles, and a noun is definite and has no noun or clause to modify it.


# %% tags=["compute", "hide-input"]
def checks_on(versions):
    """What induction looked at: the predicate's other roles, and its phrase."""
    pair, text = versions.pair, versions.implicit
    word = token_at(text, pair.in_implicit(pair.predicate)[0])
    sentence = text.sentences[word.sentence]
    ((found,),) = text.labeller.label([sentence], {word: pair.roleset})
    is_plain = is_definite(word) and not word.dependents("compound", "nmod", "relcl")
    roles = " ".join(sorted(argument.role for argument in found.arguments))
    return {"roles": roles, "passes": word.pos != "NOUN" or is_plain}


def subsets_of(features, checked):
    has_previous = features["Coref: no previous mention"] == 0
    is_strict = has_previous & (features["Coref: mentioned here"] == 0)
    same_roles = checked["roles"].groupby(induced["couple"]).transform("nunique") == 1
    conditions = {
        "matched": has_previous | (features["Coref: no next mention"] == 0),
        "strict": is_strict,
        "symmetric": is_strict & checked["passes"] & same_roles,
    }
    return {"all": induced} | {
        name: induced[holds.groupby(induced["couple"]).transform("all")]
        for name, holds in conditions.items()
    }


def held_out(seen, part):
    return models.held_out_answers(seen.loc[part.index], part["chose"], part["event"])


def verdicts_on(answers):
    """The paper's claims on these pairs, uncorrected."""
    events = induced["event"]
    counts = {n: models.tally(a, tested(a), events) for n, a in answers.items()}
    best = max(models.BASELINES, key=lambda name: scores(counts[name])["f1"])
    for claim, (first, second) in models.claims(best).items():
        found = difference(counts[first], counts[second])
        yield claim, *(getattr(found, name) for name in FIGURES), verdict(found)
    grid = answers["entity-grid"]
    said = (is_so.groupby(events).sum() for is_so in (grid == "implicit", grid != ""))
    mean, low, high = np.subtract(share(*said), 0.5)
    outcome = "holds" if low > 0 else "reversed" if high < 0 else "not decided"
    yield "The grid prefers the implicit version", mean, low, high, np.nan, outcome


if len(tested(induced)):
    in_pairs = set(induced["document"])
    others = [text for name, text in INDUCED.texts().items() if name not in in_pairs]
    sample = np.random.default_rng(0).permutation(len(others))[:300]
    training = [nouns_of(parsed(others[place])) for place in sample]
    trained = {name: train(training) for name, train in models.BASELINES.items()}
    answers, seen, checked = examine(
        INDUCED.pairs(induced), trained, nouns_of, checks_on
    )
    subsets = subsets_of(seen, checked)
    answered = {
        name: answers.loc[part.index].assign(
            majority=tested(part).mode()[0],
            simplified=held_out(seen[[*OCCURRENCES]], part),
            full=held_out(seen, part),
        )
        for name, part in subsets.items()
        if len(tested(part))
    }
    fresh["coherence"]["coherence"] = tables["coherence"]["coherence"] = pd.DataFrame(
        {"system": system, "subset": name, **scored(answer, induced["event"])}
        for name in answered
        for system, answer in answered[name].items()
    )
    fresh["coherence"]["verdicts"] = pd.DataFrame(
        [(name, *row) for name in answered for row in verdicts_on(answered[name])],
        columns=["subset", "claim", *FIGURES, "verdict"],
    )

    # A smaller set also gives less to learn from, so we try random ones as small.
    size, f1 = len(subsets["symmetric"]), []
    for seed in range(10):
        couples = np.random.default_rng(seed).permutation(induced["couple"].unique())
        part = induced[induced["couple"].isin(couples[: size // 2])]
        f1.append((held_out(seen, part) == part["chose"]).mean())
    fresh["coherence"]["same_size"] = pd.DataFrame(
        [{"pairs": size, "f1": np.mean(f1), "least": min(f1), "most": max(f1)}]
    )

    # The lesson works with what follows each role in these articles' grids.
    steps = np.zeros((len(ROLES), len(ROLES)))
    for _, grid in map(entity_grid, training):
        np.add.at(steps, (grid[:-1], grid[1:]), 1)
    steps = pd.DataFrame(steps / steps.sum(axis=1, keepdims=True), [*ROLES], [*ROLES])
    fresh["coherence"]["transitions"] = steps.reset_index(names="after")

# %% tags=["hide-input"]
drawn = tables["coherence"]["coherence"].query("system == 'full'")
drawn = drawn.assign(
    subset=drawn["subset"] + drawn["pairs"].map(" ({} pairs)".format),
    data="induced pairs",
)
intervals(
    above_chance(drawn, "subset", "data"), "f1", "subset", "data",
    f"As the two sides are made alike, {drawn['f1'].iloc[0]:.2f} becomes {drawn['f1'].iloc[-1]:.2f}",
    "The paper's full model, with 95% intervals from resampling news events.",
    "F1, less the 0.5 of chance",
)  # fmt: skip

# %% [markdown]
# The fall to {glue:text}`symmetric_f1:.2f` is not for want of data: on random sets as small as the symmetric one, the model
# still has {glue:text}`small_f1:.2f`.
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
fresh["object_drop_ratings"]["ratings"] = pd.DataFrame(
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
fresh["object_drop_ratings"]["predictors"] = pd.DataFrame(
    {"predictor": name, **vars(correlation(*both, of_verb.index))}
    for name, both in compared.items()
)

# %% tags=["hide-input"]
headings = {"predictor": "Predictor", "rho": "ρ", "ci_low": "From", "ci_high": "To"}
show(tables["object_drop_ratings"]["predictors"][[*headings]].rename(columns=headings))

# %% [markdown]
# ## The record
#
# Another processor may parse a few sentences differently, so a score may differ from the record by 0.015.

# %% tags=["compute"]
for name in RECORDS:
    outcome = report(
        name,
        fresh[name],
        {"full": full, "preferences": preferences},
        tolerance=0.001 if name == "object_drop_ratings" else 0.015,
        unchecked=["p", "verdict"],
        record=record,
        out=out and (out if name == "omission" else f"{out}/{name}"),
        in_full={"full": True} if full or record else None,
        notebook="omission",
    )
    print(f"{name}: {outcome}")
