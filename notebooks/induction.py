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
#     result: instances
# ---

# %% [markdown]
# # Induction
#
# **Can two texts annotate each other?** We can tell which predicates are one event, and which phrases are
# one thing. This lesson puts the two together to **induce** implicit arguments, and then asks how often
# the result is right.
#
# *Assumes [alignment](alignment.ipynb) and [coreference](coreference.ipynb). About 25 minutes.*

# %% tags=["parameters"]
first = (
    "The prime minister landed in France on Monday. Farmers protested against her "
    "plans. The visit lasted three days, and ended in talks with the unions. The "
    "agreement will cut prices."
)  # a report of an event, of 400 words at most
second = (
    "The prime minister's visit to France lasted three days. She arrived on Monday, "
    "as farmers demonstrated in Paris. An agreement with the unions will cut the "
    "price of bread."
)  # another report of the same event
without = ""  # restrictions or guards to switch off, such as "guards, no-pronoun"

# %%
import numpy as np
import pandas as pd

from helpers.charts import intervals, marked_instances
from helpers.checks import check
from helpers.implicit import GUARDS, align, induce
from helpers.lessons import say, short_text, show
from helpers.lessons.implicit import CHECKS, WEIGHTS, first_evidence
from helpers.text import Chains, analyse

a = analyse(short_text("first", first), "Text A")
b = analyse(short_text("second", second), "Text B")
instances = induce(a, b, without)

# %% [markdown]
# ## The recipe
#
# Take two aligned predicates. If one has a role that the other lacks, the other has a gap, and the
# explicit argument is the gap's **counterpart**.

# %%
gaps = []
for p, q, _ in align(a, b):
    for text, ours, theirs in [(a, p, q), (b, q, p)]:
        filled = {argument.role for argument in ours.arguments}
        gaps += [(text, ours, x) for x in theirs.arguments if x.role not in filled]

[(ours.predicate.text, x.role, x.text) for _, ours, x in gaps]

# %% [markdown]
# Now follow the counterpart's chain back into the text with the gap. If that text has named the same
# thing by then, we have an antecedent.

# %%
chains = Chains([a, b])
by_hand = set()
for text, ours, counterpart in gaps:
    mention = chains.at(counterpart.head)
    for other in chains.of(mention) if mention else []:
        if other.discourse is text and other.head.sentence <= ours.predicate.sentence:
            by_hand.add((text.name, ours.predicate.start, counterpart.role))

plain = induce(a, b, without="restrictions, guards")
found = set(
    zip(plain["document"], plain["predicate_start"], plain["role"], strict=True)
)
# The helper also skips a sentence that both texts have word for word.
assert found == by_hand or set(a.wordings) & set(b.wordings)

# %% [markdown]
# That is the whole method. The helper `induce` adds some checks, and takes the nearest mention as the antecedent.
# The words in brackets are what it puts in each gap.

# %%
marked_instances([a, b], instances)

# %% tags=["remove-input"]
distinct = {(ours.predicate, x.role) for _, ours, x in gaps}
say(
    f"Of the gaps ({len(distinct)}), the recipe fills {len(plain)}, and the checks keep {len(instances)}."
    + (
        ""
        if len(plain)
        else " Try texts that share a predicate, with a role named earlier in one of them."
    )
)

# %% [markdown]
# ## The paper's three restrictions
#
# The recipe trusts the labeller and the sieves, and both make mistakes. Roth and Frank add three
# restrictions. We switch each off in turn, on a pair that it is meant for.


# %%
def what_it_prevents(check, first, second, also_off="guards"):
    texts = analyse(first, "Text A"), analyse(second, "Text B")
    assert induce(*texts, without=also_off).empty
    return marked_instances(texts, induce(*texts, without=[also_off, check]))


# %% [markdown]
# **The two predicates must differ in their number of arguments.** If they have equally many under
# different labels, the likeliest cause is a wrong label.

# %%
what_it_prevents(
    "different-number",
    "Tanks entered Poland at dawn. The Polish invasion shocked the world.",
    "The invasion of Poland shocked the world.",
)

# %% [markdown]
# Nothing is implicit here: *Polish* says what was invaded, and the labeller took it for a mere modifier.
#
# **The antecedent must not be in the gap's own sentence.** If it is, the argument is probably there, and
# the labeller missed it.

# %%
what_it_prevents(
    "other-sentence",
    "The chef sliced the bread with a knife in the kitchen.",
    "In the kitchen the chef sliced the bread with a knife.",
)

# %% [markdown]
# Here the labeller gave *in the kitchen* no role of *sliced* in A.
#
# **The link must not rest on a pronoun,** since the sieves often resolve pronouns wrongly.

# %%
what_it_prevents(
    "no-pronoun",
    "The president fired the minister. The resignation was announced at noon.",
    "The president lost patience with the minister. His resignation was announced at noon.",
)

# %% [markdown]
# It was the minister who resigned, but the sieve gave *his* to the subject. The restriction refuses a
# pronoun as the counterpart, and passes over one as the antecedent.
#
# ## Our guards
#
# On long news reports those three are not enough. We sampled the output, added a check against the commonest error, and repeated. We call those checks **guards**. Nearly every error was one of three kinds: the
# two predicates told *different events*, the argument *was there* all along, or the counterpart had the
# *wrong label*. Here is the first kind.

# %%
what_it_prevents(
    "guards",
    "The Senate met on Monday. The House met on Tuesday, and the vote was close.",
    "The Senate's vote was close. The House's vote was easy.",
    also_off="",
)

# %% [markdown]
# That is wrong: A means the House's vote. The guard `one-filler` notices that B has two votes, and refuses it.
#
# Here are all the guards. `without="guards"` switches them off.

# %% tags=["remove-input"]
rules = {name: CHECKS[name].__doc__.replace("*", "") for name in GUARDS}
show(pd.DataFrame(rules.items(), columns=["guard", "keeps an instance only if"]))

# %% tags=["glue"]
from helpers.implicit import induced_manifest
from helpers.lessons import glue
from helpers.results import recorded

funnel = induced_manifest(model="linear")["funnel"]
judged = recorded("induced_data", "precision").query("roles == 'all'")
judged = judged.set_index("recipe")["precision"]
errors = recorded("induced_data", "errors").set_index("error")["with our guards"]
assert judged["without our guards"] < judged["with our guards"] < 89
assert errors.idxmax() == "different events"
rungs = recorded("induced_data", "ladder").set_index("rung")
assert rungs.loc["minimum cuts", "gain_low"] < 0
glue(
    gaps=funnel["gaps"], linked=funnel["with an antecedent"],
    restricted=funnel["other-sentence"], guarded=funnel["instances"],
    theirs=judged["without our guards"], ours=judged["with our guards"],
    cuts=rungs["precision"]["minimum cuts"], ceiling=rungs["precision"].iloc[-1],
)  # fmt: skip

# %% [markdown]
# ## On thousands of articles
#
# [An experiment](experiments/induced_data.ipynb) runs all this on a collection of news, and shows real instances. Most
# gaps have no antecedent that the sieves can find, and the checks refuse nearly all the rest.
#
# | after this step | gaps left | judged right |
# | --- | --- | --- |
# | alignment | {glue:text}`gaps:,` | |
# | finding an antecedent | {glue:text}`linked:,` | |
# | the paper's restrictions | {glue:text}`restricted:,` | {glue:text}`theirs:.0f`% |
# | our guards, and dropping repeats | {glue:text}`guarded:,` | {glue:text}`ours:.0f`% |
#
# With the rules frozen, we drew random samples from events that had played no part in making them. A language model
# judged each instance in its context, by [written criteria](../book/induced.md). So the last column is
# **model-labelled**: no person has checked it, and a model of the same kind wrote the guards. With the paper's own aligner, a larger
# sample gives its restrictions {glue:text}`cuts:.0f`%, which is the figure that other pages quote.
#
# The paper reports 89% with its three restrictions alone, by its authors' judgement. Its aligner gave each predicate one
# partner, but doing so here gains nothing. The errors come from every step: with closer texts, people's alignments and chains,
# and no wrong label, the recipe reaches {glue:text}`ceiling:.0f`%. Even with the guards, the
# commonest error is that the two predicates tell different events.
#
# ## Weighing instead of vetoing
#
# A guard is a veto. Failing one can throw a good instance away, while barely passing them all keeps a doubtful one. It is
# better to add up the evidence. So a language model judged a sample of candidates, and we fitted a logistic regression
# to its verdicts, as we did for [the edges of an alignment](alignment.ipynb). Its output is the **confidence**.
#
# The **first look** uses only features from the parser and the labeller. Here are its six largest weights.

# %%
weights = pd.Series(WEIGHTS["first"])
evidence = first_evidence(a, b).assign(intercept=1)

confidence = 1 / (1 + np.exp(-(evidence @ weights).astype(float)))
unguarded = induce(a, b, without="guards")
assert np.allclose(confidence, unguarded["confidence"].astype(float))

largest = weights.drop("intercept").abs().nlargest(6).index
show(weights[largest].to_frame("weight"))

# %% tags=["glue"]
from helpers.lessons import glue
from helpers.results import recorded

evidence_by_step = recorded("neural_induction", "evidence")["auc"]
samples = recorded("neural_induction", "precision").set_index("model")
assert evidence_by_step.is_monotonic_increasing
assert samples["precision"]["neural"] > samples["precision"]["linear"]
glue(
    kept=samples["instances"]["neural"],
    settings=samples["instances"]["neural, times and places"],
)

# %% [markdown]
# An instance is likelier to be right if its role is plain (a core role, a time or a place), if the predicates share a
# roleset, and if the predicate is a definite noun, like *the visit*, or a passive verb. `unsaid` is the guard of that
# name. *Other modifier* gives a manner or a purpose back part of what it loses by not being plain.
#
# ## A second look
#
# The first look cannot see the errors of the steps that it relies on. So three other models check each promising
# candidate. All use a pretrained encoder, which [a later lesson](neural_linker.ipynb) explains.
#
# | model | reads | catches |
# | --- | --- | --- |
# | the [neural labeller](semantic_roles.ipynb) | the two sentences, again | a wrong label, or an argument that is there already |
# | the [neural linker](neural_linker.ipynb) | the gap's text, without the other | a filler that no reader of that text would supply, or not in that role |
# | for a time or a place, which the linker never learnt, the encoder itself | the two sentences | different events, by comparing the predicates' vectors |
#
# Their scores join the regression, and a candidate that has become hopeless goes no further. This is what `rolebook induce`
# runs. In our news it keeps {glue:text}`kept:,` instances of core roles, and {glue:text}`settings:,` times and places. We chose
# its evidence by looking at the judged sample, so the test is a fresh one, from other events.

# %% tags=["hide-input"]
from helpers.results import recorded

fresh = recorded("neural_induction", "precision").set_index("model")
fresh = fresh.loc[["linear", "neural"]]
more = fresh.loc["neural", "instances"] / fresh.loc["linear", "instances"]
fresh["method"] = pd.Series({"linear": "the guards", "neural": "the second look"})
intervals(
    fresh.assign(sample="core roles"), "precision", "method", "sample",
    f"The second look keeps {more:.1f} times as many core roles, and {fresh.loc['neural', 'precision']:.0f}% are right",
    "The share judged right, model-labelled, with its 95% interval. The two random samples were judged shuffled together.",
    "precision (%)",
)  # fmt: skip

# %% [markdown]
# The guards' {glue:text}`ours:.0f`% above came from another judge, and covered all roles. A figure depends on its judge
# too, and people's labels would be better.

# %% [markdown]
# ## Take-aways
#
# - A role that only one of two aligned predicates has is a gap, and its counterpart's chain leads to the antecedent.
# - The errors of three imperfect steps add up, so most of the work is in refusing doubtful cases.
# - Guards buy precision by throwing instances away. Weighing the evidence, with a second look at each step, keeps more and better ones.
# - What is left is still noisy, and it is no fair sample of what
#   writers leave out.
#
# ## Exercises

# %% [markdown] tags=["exercise"]
# **Pencil: errors multiply.** Suppose that an alignment is right 85% of the time, a chain 95%, and each of the two
# predicates' labels 80%. If the errors were independent, how often would an instance be right? Why is the measured precision without guards lower still?

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# 0.85 · 0.95 · 0.8 · 0.8 ≈ 52%. But we do not take aligned pairs at random. We pick those whose roles
# *differ*, and a wrong alignment or a missed argument is just what makes them differ.
#
# </details>

# %% [markdown] tags=["exercise"]
# **Code: a good instance lost.** The restrictions lose good instances too. Write two short reports with a true
# implicit argument that `different-number` refuses: the day of an event. Why is it refused?


# %% tags=["answer"]
def unlucky_reports(day):
    """Two strings. The implicit argument that is lost must be the weekday `day`."""
    return (
        f"Rebels reached Kabul on {day}. Twelve people died in the capital.",
        f"Twelve people died on {day}.",
    )


# %% tags=["check"]
with check() as expect:
    for day in ("Friday", "Monday"):
        reports = list(map(analyse, unlucky_reports(day), "AB"))
        expect(len(induce(*reports)), 0)
        lost = induce(*reports, without="different-number")
        expect(any(day in phrase for phrase in lost["antecedent"]), True)

# %% tags=["hidden-check"]
with check() as expect:
    others = list(map(analyse, unlucky_reports("Thursday"), "AB"))
    expect(len(induce(*others)), 0)
    lost = induce(*others, without="different-number")
    expect(any("Thursday" in phrase for phrase in lost["antecedent"]), True)

# %% tags=["solution"]
marked_instances(reports, induce(*reports, without="different-number"))

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# Each report gives *died* a role that the other lacks, so both have the same number of arguments.
#
# </details>

# %% [markdown] tags=["exercise"]
# **Project: be the judge.** Save two reports of one of today's events, and run `rolebook induce A.txt B.txt
# --without guards`. Judge ten instances by [our criteria](../book/induced.md), and sort the wrong ones into the three
# kinds of error. Have a classmate judge the same ten. Where do you disagree?

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# Two reports may give only a few instances, so pool those of a class. Expect most disagreement on whether two
# predicates are one event, as with a *meeting* and the *talks* at it. With ten instances, a precision of 60% has
# an interval from about 30% to 85%, so do not rank yourself against our figure.
#
# </details>
