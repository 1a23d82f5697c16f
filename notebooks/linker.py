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
#     needs: [parser, nltk_data]
#     result: ranked
# ---

# %% [markdown]
# # Linking
#
# **Can a program fill a gap from one text alone?** Induction needed a second report of the same event. A reader has
# no such help, and nor has a **linker**. We build the one that Roth and Frank borrowed from Silberer and Frank (2012),
# and then our own, which also uses Part I's thematic fit. Then comes the paper's first experiment: does induced data
# make a linker better?
#
# *Assumes [induction](induction.ipynb) and [clustering](clustering.ipynb). About 30 minutes.*

# %% tags=["parameters"]
text = (
    "Holmes and I drove to the old house. It was dark when we arrived, and we had "
    "not eaten. A servant opened the door, and we went into the hall. He cut some "
    "bread."
)  # a short English text, of 400 words at most
gap = 1  # the gap to follow: 1 is the one that our linker is surest of, 2 the next

# %%
import numpy as np
import pandas as pd

from helpers.charts import candidate_scores, intervals, marked_links
from helpers.checks import check
from helpers.implicit import Linker
from helpers.lessons import em, listing, say, show
from helpers.lessons.implicit import GROUPS, Scene, follow_gap, unfilled
from helpers.lessons.papers import candidate_features, evidence
from helpers.results import recorded

linker = Linker()
roles = linker.knowledge.roles
story, choice = follow_gap(linker, text, gap)
slot, role = choice.slot, choice.role

# %% [markdown]
# ## Step 1: which roles are open?
#
# PropBank lists a predicate's roles, but not which ones are missed when they are absent. **FrameNet** (Baker, Fillmore
# and Lowe 1998) sorts predicates into *frames*, such as Arriving, and calls a role **core** if the event cannot be
# imagined without it. It also lists roles of which one is enough: *she walked home* has a goal, and needs no source.
# We call those **rivals**.
#
# A role is open if it is core, and neither it nor a rival is filled. A PropBank role that we could not map to a frame
# counts as core, which lets in odd ones, such as the *extent* of *arrive*.

# %%
rows = []
for proposition in story.propositions:
    filled = {argument.role for argument in proposition.arguments}
    for each in roles.of(proposition.roleset):
        is_core = each.is_core or not each.frame
        if is_core and filled.isdisjoint([each.name, *each.rivals.split()]):
            rows.append((proposition.predicate.text, each.name, each.meaning))

open_roles = pd.DataFrame(rows, columns=["predicate", "role", "meaning"])
slots = [each for p in story.propositions for each in unfilled(p, roles)]
assert open_roles["role"].tolist() == [each.role for each in slots]
show(open_roles.head(12))

# %% [markdown]
# ## Step 2: is there anything to find?
#
# *We arrived* needs a place that the reader already knows, but *we had not eaten* needs no particular food. The
# difference lies mostly in the word, so it can be looked up. FrameNet's annotators marked each missing core role as a
# **definite** or an **indefinite** null. Here is how often each happens, as a share of the verb's uses.

# %%
goal, food = roles["arrive.01", "ARG4"], roles["eat.01", "ARG1"]
rates = {way: [goal.rate(way), food.rate(way)] for way in ("definite", "indefinite")}
assert np.array(list(rates.values())).argmax(axis=0).tolist() == [0, 1]
show(pd.DataFrame(rates, ["the goal of arrive", "the food of eat"]))

# %% [markdown]
# A definite null is worth a search. The paper trains a classifier on these two shares, on the kind of filler that
# FrameNet expects, and on whether the clause is a passive without its agent.
#
# ## Step 3: which phrase?
#
# The **candidates** are the noun phrases and clauses of this sentence and the two before it. Each is described by a
# few features, and **naive Bayes** weighs them. A value of a feature is evidence if it is commoner among the right
# candidates than among the wrong. Its weight is
#
# $$\log \frac{P(\text{value} \mid \text{right})}{P(\text{value} \mid \text{wrong})}$$
#
# Read *P* as *the share with*, and the bar as *among*. Take a toy training set of nine candidates, three of them right. We add one to every count, so that a value that was
# never seen does not rule a candidate out.

# %%
toy = pd.DataFrame({"right": [True] * 3 + [False] * 6})
toy["subject"] = ["yes", "yes", "no", "yes", "no", "no", "no", "no", "no"]

counts = pd.crosstab(toy["subject"], toy["right"]) + 1
shares = counts / counts.sum()
toy_weights = np.log(shares[True] / shares[False])
by_hand = toy[["subject"]].map(toy_weights.get)
assert np.allclose(by_hand, evidence(toy, toy, ["subject"]))
toy_weights.round(2).to_dict()

# %% [markdown]
# Subjects are 3/5 of the right and 2/8 of the wrong, and ln(0.6 / 0.25) is 0.88, so being one speaks for a candidate. With several features, naive Bayes adds up their weights. It is *naive*
# because that takes them to be independent, which they seldom are.
#
# [The experiment](experiments/linking.ipynb) recorded real shares for three features: the distance in sentences (*later*
# if the candidate follows the predicate), the grammatical function, and the **prominence**, which is how often the three sentences mention the entity, up to 4.

# %%
shares = recorded("linking", "shares").set_index(["feature", "value"])
weight = np.log(shares["of_right"] / shares["of_wrong"])
THREE = ["distance", "grammatical function", "prominence"]

scene, rows = Scene(story), []
expected = linker.knowledge.preferences.of(role.verb, role.name)
for each in scene.constituents(slot):
    features = candidate_features(scene, slot, role, expected, each)
    score = sum(weight.get((name, features[name]), 0) for name in THREE)
    rows.append({"candidate": story.quote(each.span), **features, "score": score})

ranked = pd.DataFrame(rows, columns=["candidate", *THREE, "score"])
show(ranked.sort_values("score", ascending=False, ignore_index=True).head(6))

# %% tags=["remove-input"]
fillers = listing(expected.fillers.index[:5]) if len(expected.fillers) else "none"
say(
    f"Those are the best candidates for the `{slot.role}` of {em(slot.predicate.text)}. "
    f"That role's typical fillers in our corpus: {fillers}."
)

# %% [markdown]
# Is the winner right, or just prominent? With the defaults it is wrong: nobody arrives at *we*. None of the three
# features knows which role we are filling, so every gap of a predicate gets the same answer.
#
# ## Thematic fit joins in
#
# Part I knows what fills a role. [SDDM's](semantic_roles.ipynb) links are PropBank's roles, so it can give any
# candidate a kClusters score for any gap. It has no names or pronouns, so a common noun stands in for each: *country*
# for *France*, *woman* for *she*.
#
# Naive Bayes judged each candidate alone. In our linker, a **conditional logit**, they compete. Each gets a score $s$,
# the weighted sum of its features. The *softmax* then shares out one unit of probability, in proportion to $e^s$. Here
# are three candidates for what was *visited*, with invented weights.


# %%
def softmax(scores):
    return np.exp(scores) / np.exp(scores).sum()


visited = pd.DataFrame({"is a subject": [1, 0, 0], "fit": [0.2, 0.7, 0.1]})
visited.index = ["the minister", "France", "Monday"]
visited["score"] = visited @ [1, 4]
show(visited.assign(probability=softmax(visited["score"])))

# %% [markdown]
# Training looks for the weights that give the right candidates most probability. The real linker, which we call
# *linear*, drops a candidate that has another core role of the predicate, as *we* does. It has six groups of features.
#
# | group | asks |
# | --- | --- |
# | salience | How near is it, and how often mentioned? Is it a subject, the speaker, or the place where the story is? |
# | grammar | Does the parse tie it to the predicate? |
# | kind | Is it a person, a place or a clause, as this role's fillers usually are? |
# | supersense | Is it of the same broad WordNet class as the role's fillers in SDDM? |
# | thematic fit | Is it nearer to a prototype than the other candidates are? Was this very noun seen in the role? |
# | earlier mentions | Did it have this role when the text last used this predicate? |

# %%
features = pd.DataFrame(choice.features).fillna(0)
weights = pd.Series(linker.weights.of_candidate).reindex(features.columns, fill_value=0)

every = linker.explain(story)
ours = every.query("predicate_start == @slot.predicate.start and role == @slot.role")
assert np.allclose(softmax(features @ weights), ours["probability"])

# %% tags=["hide-input"]
top = ours.loc[ours["probability"].idxmax()]
candidate_scores(
    ours.nlargest(6, "probability"),
    GROUPS,
    f"For the {top.role} of “{top.predicate}”, “{top.antecedent[:40]}” has a probability of {top.probability:.0%}",
    "The likeliest candidates, and what each group of features adds to their scores or takes away.",
)

# %% [markdown]
# Read along a row to see why a candidate stands where it does. Some candidate must win even where none is right, so a
# link's **confidence** is this probability times step 2's probability that there is an antecedent at all.

# %%
marked_links(story.text, linker.link(story))

# %% tags=["glue"]
from helpers.lessons import glue
from helpers.results import recorded

sizes = recorded("experiment1", "sizes").set_index("data")
leak = recorded("linking", "leak").set_index("kind")
f1 = recorded("linking", "linking").set_index("system")["f1"]
unaided = recorded("linking", "own_slots").set_index("system")["f1"]
verdicts = recorded("verdicts", "verdicts").query("part == 'linking'")
verdict = verdicts.set_index(["claim", "name"])["verdict"]
raises = verdict["Induced data raises F1"]
worth = recorded("experiment1", "worth").set_index("linker").loc["neural head"]

assert list(f1.nlargest(2).index) == ["best", "nearest subject"]
assert unaided["best"] < unaided["nearest subject"]
assert (
    verdict["Our linear linker beats the nearest subject"].item() == "too little data"
)
assert (
    raises["naive Bayes, news"] == "cannot be tested"
    and raises["neural head, news"] == "holds"
)
assert set(verdict.xs("neural head, news", level="name")[1:]) == {"too little data"}
assert leak["share"]["nominal"] > 4 * leak["share"]["verbal"]
glue(
    **leak["share"], story=int(leak["resolvable"].sum()), near=sizes["near"]["induced"],
    test=sizes["gaps"]["SemEval"], reachable=sizes["near"]["SemEval"], unaided=unaided["best"], **worth,
)  # fmt: skip

# %% [markdown]
# ## The test
#
# SemEval-2010 Task 10 has a Sherlock Holmes story for training, and two chapters of another for the test. Only its
# PropBank version is open, which has fewer links than the FrameNet version that the paper used. The open
# roles are listed, so a system does steps 2 and 3. A link is right if its phrase contains the head of any mention of
# the true filler. **Precision** is the share of a system's links that are right, **recall** is the share of the true
# links that it finds, and **F1** is their harmonic mean, which is high only if both are.
#
# We train the paper's linker, with its authors' four features, on three sets of data. Ours and a baseline stand beside it.
#
# | system | learns from |
# | --- | --- |
# | SemEval alone | the {glue:text}`story` links of the training story |
# | with heuristic | those, and artificial gaps, each made by hiding a pronoun whose antecedent is known |
# | with induced | those, and the {glue:text}`near` induced core roles whose antecedent is near enough to be a candidate |
# | our linear linker | all three kinds |
# | nearest subject | nothing for step 3: this baseline always takes the nearest subject |

# %% tags=["hide-input"]
results = recorded("linking", "linking").replace({"best": "our linear linker"})
results = results.rename(columns={"f1_low": "ci_low", "f1_high": "ci_high"})
results = results[["system", "f1", "ci_low", "ci_high", "precision", "recall"]]
intervals(
    results.assign(data="SemEval's test chapters"), "f1", "system", "data",
    "With any of the three sets of data, the paper's linker trails the baseline",
    "F1, with its 95% interval from resampling sentences.",
    "F1, from 0 to 1",
)  # fmt: skip

# %% [markdown]
# Ours is ahead, but the test too has only {glue:text}`test` links, and our lead over the baseline could be chance. All the
# figures are low. Only {glue:text}`reachable` of the fillers are mentioned in the three sentences at all. And if our
# linker must also find the open roles itself, as in your text, its F1 falls to {glue:text}`unaided:.2f`, which is
# below the baseline's.
#
# The data also has a **leak**. In the training story, {glue:text}`nominal:.0%` of the listed roles of nouns and
# adjectives have an antecedent, and only {glue:text}`verbal:.0%` of those of verbs. English is not like that: the roles
# without one seem to have been added by a program, almost only for verbs. A system that knew the part of speech would
# score well and have learnt nothing, so all of ours learn step 2 from the verbs alone.
#
# ## Does induced data help?
#
# Roth and Frank (2013, section 4.3) found that it did: precision rose from 6% to 21%, and F1 from 7% to 12%. With so
# few links, could a difference like that be luck? A **randomisation test** asks just that. If two systems are equally
# good, it should not matter whose answer is whose. So we swap their answers at random, and see how often the difference
# is as large as the real one. Say that they disagree on eleven gaps, and the first is right on eight.

# %%
leads = np.array([+1] * 8 + [-1] * 3)
swaps = np.random.default_rng(0).choice([+1, -1], size=(10_000, len(leads)))
print(f"p = {np.mean(abs(swaps @ leads) >= leads.sum()):.2f}")

# %% [markdown]
# So even eight to three would come up by chance about one time in four. Our rebuild gains nothing from induced data. Does that show that the data is useless?
#
# Not yet: a test that can see nothing also sees no gain. So we add a **positive control**, something that surely ought to help. Here that is 500 gaps that a model labelled by reading.
# [The experiment](experiments/linking.ipynb) gives a linker 150 links of news, and then 500 more of one kind. *Random* ones are the induced gaps with random fillers.

# %% tags=["hide-input"]
gains = recorded("experiment1", "experiment1").query("data == 'news'")
gains = gains.query("linker in ('naive Bayes', 'neural head')")[::-1]
gains = gains.rename(columns={"gain_low": "ci_low", "gain_high": "ci_high"})
intervals(
    gains[["linker", "extra", "gain", "ci_low", "ci_high"]], "gain", "extra", "linker",
    "Induced data helps the linker that can learn from more data",
    "The mean of ten runs on model-labelled news, with its 95% interval.",
    "gain in F1 over no extra data",
)  # fmt: skip

# %% [markdown]
# Naive Bayes fails the control: four features are soon learnt, so it cannot test the claim. A small copy of the next lesson's linker, the *neural head*, passes. There induced data helps, and one induced
# gap is worth {glue:text}`worth_low:.1f` to {glue:text}`worth_high:.1f` labelled ones. But we have too little data to say that it beats hidden pronouns, or even random fillers.

# %% tags=["glue"]
from helpers.lessons import glue
from helpers.results import recorded

loss = recorded("linking", "ablation").set_index(["part", "measure"])
of_fit = loss.loc["thematic fit"]
news = recorded("linking", "news")["precision"]

assert (of_fit["ci_low"] < 0).all() and of_fit["difference"]["test F1"] > 0
assert loss["difference"].xs("test F1", level="measure").idxmax() == "salience"
assert recorded("neural_linking", "additions")["ci_low"].iloc[-1] < 0
assert news.max() < 0.5
glue(
    fit=of_fit["difference"]["test F1"], salience=loss["difference"]["salience", "test F1"],
    surest=news.iloc[-1],
)  # fmt: skip

# %% [markdown]
# ## Does thematic fit help?
#
# In an **ablation** we take a part away, train again, and see what is lost. Without thematic fit, our linker's F1 on
# the test chapters is {glue:text}`fit:.3f` lower, which could be luck. Nor can we measure a gain from fit on the training story or on induced news, and it adds nothing to the next
# lesson's linker. Salience matters most: without it, F1 is {glue:text}`salience:.3f` lower.
#
# An ablation shows only what a part adds *to the rest*, and *kind* and *supersense* know much of what fit knows. Fit
# also has a limit that no corpus can lift. In a story most candidates for an agent are people, who all fit equally
# well, and only salience can tell Holmes from Watson.
#
# This linker can explain itself, but in news only {glue:text}`surest:.0%` of its surest links are right
# (model-labelled). So `rolebook link` runs [a neural one](neural_linker.ipynb), and this one only with `--model linear`.
#
# ## Take-aways
#
# - A linker opens the unfilled core roles, asks which have an antecedent, and picks one.
# - Whether a role needs an antecedent depends mostly on the word. Which phrase fills it depends on the text, and is
#   the harder question.
# - Thematic fit says what *kind* of thing is missing, and salience says which one.
# - Ask for the interval before you believe a gain, and for a positive control before you believe that there is none.
#
# ## Exercises

# %% [markdown] tags=["exercise"]
# **Pencil: the tipping point.** In the toy on *visited*, being a subject has a weight of 1 and fit a weight of 4. How
# low must the weight of fit fall before *the minister* beats *France*?

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# With a weight *w*, they score 1 + 0.2*w* and 0.7*w*. Those are equal at *w* = 2.
#
# </details>

# %% [markdown] tags=["exercise"]
# **Code: how large a lead?** Two systems disagree on twenty gaps. On how many must the first be right for *p* to fall
# below 0.05?


# %% tags=["answer"]
def p_value(wins, losses):
    """How often random swaps give either system a lead as large as the real one."""
    swaps = np.random.default_rng(0).choice([+1, -1], size=(10_000, wins + losses))
    return np.mean(abs(swaps.sum(axis=1)) >= abs(wins - losses))


# %% tags=["check"]
with check() as expect:
    expect(
        [p_value(5, 5), p_value(4, 0), p_value(3, 8)], [1, 0.125, 0.227], within=0.02
    )

# %% tags=["hidden-check"]
with check() as expect:
    expect(
        [p_value(2, 0), p_value(1, 5), p_value(14, 6)], [0.5, 0.219, 0.115], within=0.03
    )

# %% tags=["solution"]
print({wins: round(float(p_value(wins, 20 - wins)), 3) for wins in range(12, 18)})

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# On fifteen: it takes three wins for each loss.
#
# </details>

# %% [markdown] tags=["exercise"]
# **Think: learning the filter.** Induction drops a gap if its filler is mentioned in the gap's own sentence. What false
# lesson will naive Bayes draw from the induced data?

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# That a candidate at distance 0 is never right. In real text it often is. Data that was filtered for
# precision teaches the filter along with the language. Our linkers therefore ignore the candidates of
# the gap's sentence when they learn from an induced instance.
#
# </details>
