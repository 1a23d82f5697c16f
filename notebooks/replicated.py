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
#     needs: []
#     result: claims
# ---

# %% [markdown]
# # What replicated
#
# **Which of the two papers' claims survive a rebuild, and can a laptop now do better?** This page gives the verdict
# on each claim, by [one rule](experiments/verdicts.ipynb) that reads what the experiments recorded. Then it sets our
# own methods of thematic fit beside the published figures.
#
# *Assumes [the results](results.ipynb) and [smoothing](smoothing.ipynb), and for the second paper
# [linking](linker.ipynb) and [coherence](coherence.ipynb). About 25 minutes, if you only skim the tables of claims.*

# %% tags=["parameters", "remove-cell"]
subset = "all"  # which induced pairs to show: all, matched, strict or symmetric

# %% tags=["remove-input"]
import numpy as np
import pandas as pd

from helpers.charts import bars, intervals
from helpers.checks import check
from helpers.fit import TEST_SETS
from helpers.lessons import NAMES, one_of, say, show
from helpers.results import published, recorded

on_induced = recorded("coherence", "coherence").query("system == 'full'")
subset = one_of("subset", subset, list(on_induced["subset"]))
claims = recorded("verdicts", "verdicts")
counts = claims.query("not is_ours")["verdict"].value_counts()
bars(
    counts,
    f"Of {counts.sum()} tests of the papers' claims, {counts['holds']} hold, and {counts['smaller than reported']} find less than was reported",
    "The verdicts, corrected for the number of tests.",
    "tests",
)

# %% tags=["glue"]
from helpers.implicit import induced_manifest
from helpers.lessons import glue
from helpers.results import recorded

tested = recorded("verdicts", "verdicts")
named = tested.drop_duplicates("name").set_index("name")
overall, tools = named.loc["kclusters-overall"], named.loc["kclusters-instruments"]
raised = tested.query("claim == 'Induced data raises F1'").set_index("name")
aligners = recorded("alignment_accuracy", "scores").set_index("system")
cuts, edges = aligners.loc["minimum cuts"], aligners.loc["heavy edges"]
judged = recorded("induced_data", "precision").query("roles == 'all'")
judged = judged.set_index("recipe")
looked = recorded("neural_induction", "precision").set_index("model").loc["neural"]
fair = recorded("omission", "omission").set_index("system").loc["full"]
funnel = induced_manifest(model="linear")["funnel"]

assert overall["ci_low"] < 0 and tools["verdict"] == "too little data"
assert all(a["precision_low"] < 86.2 < a["precision_high"] for a in (cuts, edges))
assert cuts["recall_high"] < 29.1 and max(*judged["ci_high"], looked["ci_high"]) < 89
assert (raised["verdict"] == "smaller than reported").all() and fair["ci_high"] < 0.6
glue(
    overall=overall["difference"], low=overall["ci_low"], high=overall["ci_high"],
    tools=tools["difference"], on_semeval=raised.loc["always links", "difference"],
    cuts=cuts["precision"], cuts_recall=cuts["recall"], edges=edges["precision"],
    recipe=judged.loc["without our guards", "precision"],
    guarded=judged.loc["with our guards", "precision"], looked=looked["precision"],
    same_roles=1 - funnel["with different roles"] / funnel["aligned pairs"],
    restricted=funnel["other-sentence"], pairs=fair["pairs"], fair=fair["f1"],
)  # fmt: skip

# %% [markdown]
# Five findings stand out, and the table below them says what each verdict means.
#
# 1. Against one prototype, clustering a verb's fillers changes the correlation with people's ratings by
#    {glue:text}`overall:+.3f` overall, with a 95% interval from {glue:text}`low:+.3f` to {glue:text}`high:+.3f`.
# 2. For instruments its gain is {glue:text}`tools:+.2f`, but among so many tests that could be chance.
# 3. Roth and Frank's recipe for inducing implicit arguments is right {glue:text}`recipe:.0f`% of the time on our news
#    (model-labelled), where they report 89%.
# 4. Induced data changes their linker's F1 by {glue:text}`on_semeval:+.2f` on SemEval, where they report +0.05.
# 5. On {glue:text}`pairs:,.0f` fair pairs, their model predicts whether a writer left an argument out with an F1 of
#    {glue:text}`fair:.2f`, where chance is 0.50. They report 0.90, on 29 items that raters had agreed on.
#
# | verdict | means |
# | --- | --- |
# | holds | Our data supports the claim, by more than chance would explain among so many tests. |
# | on average only | The claim is about every space, method or seed, and we can show it for their mean but not for each. |
# | too little data | The difference could be chance. Nor can we rule out the reported size, where we know it. |
# | smaller than reported | There may be an effect or none, but our interval ends below the reported size. |
# | reversed | Our data supports the opposite. |
# | cannot be tested | Our data is of the wrong kind, whatever figure it gives. |
#
# We have other corpora, parsers and labellers than the authors had, and for Part II other test sets. So a failure
# shows that a finding does not carry over, and not that its authors mismeasured. The next page gives
# [each departure, with its reason](../book/departures.md).
#
# ## Greenberg, Sayeed and Demberg (2015)
#
# A claim comes down to one or more comparisons, and the difference is their mean. It is in ρ, except in the last
# three rows, where it is a share. Table 3 is the paper's, and *n* is the number of fillers.
# [The lesson on the results](results.ipynb) charts any claim that you name.


# %% tags=["remove-input"]
def show_verdicts(part, heading=None):
    rows = claims.query("part == @part and not is_ours")
    table = rows[["claim", "verdict", "name", "difference"]].copy()
    table["95% interval"] = rows["ci_low"].combine(rows["ci_high"], INTERVAL.format)
    table[["reported", "p", "corrected p"]] = rows[["reported", "p", "p_corrected"]]
    table = table.rename(columns={"name": heading}) if heading else table
    show(table.drop(columns="name", errors="ignore"), 3)


INTERVAL = "{:+z.3f} to {:+z.3f}"
show_verdicts("thematic fit", "its name")

# %% [markdown]
# ## Roth and Frank (2013)
#
# ### Induction
#
# Here the paper gives figures, and no comparisons. We ask whether its figure lies in our 95% interval. Our precisions
# of induction are model-labelled, the last by another judge.
#
# | what | verdict | the paper | ours |
# | --- | --- | --- | --- |
# | Precision of alignment by minimum cuts, from their 2012 paper | in line | 86.2% | {glue:text}`cuts:.0f`% |
# | Its recall | ours is lower | 29.1% | {glue:text}`cuts_recall:.0f`% |
# | Precision of the aligner that we use instead | in line | 86.2% | {glue:text}`edges:.0f`% |
# | Precision of induction with the three restrictions | ours is lower | 89% | {glue:text}`recipe:.0f`% |
# | The same, with our guards added | ours is lower | 89% | {glue:text}`guarded:.0f`% |
# | The same, with our second look instead | ours is lower | 89% | {glue:text}`looked:.0f`% |
#
# The paper also finds that 84.5% of aligned predicates have the same roles, and that its restrictions leave 701
# instances. With our looser alignments those are {glue:text}`same_roles:.1%` and {glue:text}`restricted:,`.
#
# ### Linking
#
# The paper does not say whether its last step may decline to link, so each claim is tested both ways. The difference
# is in the measure that the claim names, and *little* recall is a quarter of what the linker had without induced data.

# %% tags=["remove-input"]
show_verdicts("linking on SemEval", "step 3")

# %% [markdown]
# The paper also names four features that its cross-validation picked, and ours picks others. Its ranking against other
# people's systems cannot be tested, since those ran on a version of the data that is not open. On TNE's thousands of
# gaps we ask the main questions again, of the paper's linker and of a neural one.

# %% tags=["remove-input"]
show_verdicts("linking on TNE", "linker")

# %% tags=["glue"]
from helpers.lessons import glue
from helpers.results import recorded

at_scale = recorded("linking_at_scale", "linking_at_scale").set_index("system")
bayes = at_scale["f1"].filter(regex="paper's linker, (gold|with [hi])")
alone, more = at_scale.loc["gold alone"], at_scale.loc["with induced"]
controls = recorded("verdicts", "verdicts").query("part == 'coherence' and is_ours")

assert (recorded("linking", "facts")["facts"].str.split(", ").map(len) < 4).all()
assert bayes.idxmax() == "paper's linker, gold alone"
assert more["f1"] - alone["f1"] < alone["most"] - alone["least"]
assert (controls["verdict"] == "too little data").all()
glue(head_gain=more["f1"] - alone["f1"])

# %% [markdown]
# Where induced data beats heuristic data, it does so by harming less: the paper's linker is best with neither. The
# neural head gains {glue:text}`head_gain:.3f`, which is less than its runs differ by from one random seed to another. Its
# interval leaves that luck out. [The experiment](experiments/linking.ipynb) has more.
#
# ### Coherence
#
# The paper's main claim is that its classifier can tell when to leave an argument out, and does so better than earlier
# models of coherence. We test it on [pairs whose two classes are drawn by one rule](coherence.ipynb). A difference is
# in the share of right answers, with no answer counted as half right. In the first row it is the share of implicit
# answers, less a half. The *majority class* is always the same answer, and the *simplified* model sees only which nearby
# sentences mention the entity. The last four rows are [other earlier models](../book/departures.md#coherence).

# %% tags=["remove-input"]
show_verdicts("coherence")
f1 = on_induced.set_index("subset").loc[subset, "f1"]
say(f"On induced pairs (the set *{subset}*) the full model's F1 is {f1:.2f}.")

# %% [markdown]
# But the way that induced pairs are selected can give their label away. On the fair pairs, we cannot show that the
# model beats the sentence's length alone, or the distance to the last mention alone.
#
# Our labels are writers' choices, toss-ups included, where the paper kept only the cases that its raters found clear.
# So *smaller* is no proof that its figure was wrong. Its claims about what raters prefer cannot be tested until
# someone runs [the rating study](../book/study.md).
#
# ## Past the published results
#
# Our own methods need as hard a test. Try many variants on a small test set, and the best will look good by luck
# alone. Here are fifty "methods" that are pure noise, on a set as small as our smallest.

# %%
random = np.random.default_rng(0)
people = pd.Series(random.normal(size=248))
noise = pd.DataFrame(random.normal(size=(248, 50)))
round(float(noise.corrwith(people, method="spearman").max()), 2)

# %% [markdown]
# The luckiest one's ρ is larger than the gains that the 2015 paper reports. So we chose every setting of `smoothed`
# on other data, fixed it, and only then [ran the test sets](experiments/new_methods.ipynb). `quick` and
# `consensus` are the exception: **the test sets informed their design**. Here is Spearman's ρ for `quick`, `smoothed` and our kClusters, below the
# published figures as Hong, Sayeed and Demberg (2018, Table 3) list them. SDDM-mo is a version of SDDM.

# %% tags=["hide-input"]
theirs = published().query("measure == 'rho'")
theirs = theirs.pivot_table("value", "system", "ratings", sort=False)
ours = [recorded(name, "correlations") for name in ("new_methods", "pooled_methods")]
ours = pd.concat(ours).query("role == 'all'")
ours = ours.pivot_table("rho", "method", "ratings", "first")
ours = ours.loc[["kclusters", "smoothed", "quick"]]
ours = ours.rename(index=lambda method: f"ours: {NAMES[method]}")
show(
    pd.concat([theirs, ours])[list(TEST_SETS)]
    .rename_axis(columns=None)
    .rename(columns=NAMES)
)

# %% tags=["glue"]
from helpers.lessons import corpus_words, glue
from helpers.results import published, recorded

best = published().query("measure == 'rho'").groupby("ratings")["value"].max()
quick = recorded("pooled_methods", "correlations").query("role == 'all'")
quick = quick.query("method == 'quick'").set_index("ratings")
tested = quick.loc[best.index]
gains = recorded("new_methods", "comparisons").query("ratings == 'mean'")
gains = gains.query("first == 'smoothed'").set_index("second")
lists = recorded("pooled_methods", "comparisons").query("second == 'quick, no lists'")
lists = lists.set_index("ratings")
step = recorded("new_methods", "ideas").set_index("step")["gain"]

assert gains["ci_low"]["kclusters"] > 0 > gains["ci_low"]["lmi"]
assert (
    lists["ci_low"]["DTFit recipients"]
    > 0
    > lists["ci_low"]["DTFit recipients, in context"]
)
assert step.idxmin() == "every filler, damped" and step.idxmax() == "a truncated SVD"
glue(
    millions=corpus_words("typedm") / 1e6, smoothed_gain=gains["difference"]["kclusters"],
    passed=(tested["rho"].round(2) > best.round(2)).sum(), clearly=(tested["ci_low"] > best).sum(),
    recipients=quick["rho"]["DTFit recipients"], from_lists=lists["difference"]["DTFit recipients"],
)  # fmt: skip

# %% [markdown]
# The published systems read about two billion words, and our counts come from {glue:text}`millions:.0f` million. From
# those alone, `smoothed` gains {glue:text}`smoothed_gain:.2f` over our kClusters, as a mean of the five sets. Yet on
# average it only draws level with a plain lookup of the triple's LMI.
#
# `quick` passes the best published figure on {glue:text}`passed` of the five sets, and its whole interval does so on
# {glue:text}`clearly`. But it uses pretrained vectors and [model-written lists](../book/lists.md), from models that have read
# far more than any rival, perhaps including these very ratings. It shows what a laptop can do today, and not that
# counting has beaten neural networks. Larger language models are not in the table.
#
# Is its lead real? DTFit's recipients had no part in its design. There it has {glue:text}`recipients:.2f` for a verb alone, and
# the lists give {glue:text}`from_lists:.2f` of that; once the event's other arguments are given, they add nothing clear. But those ratings
# are published too. Only new ones can settle it.
#
# ### One idea at a time
#
# An **ablation** shows what each part is worth. We start from kClusters and add the ideas of `smoothed`,
# with the weights tuned afresh at each step.

# %% tags=["hide-input"]
ideas = recorded("new_methods", "ideas").dropna()[["step", "gain", "ci_low", "ci_high"]]
ideas["method"] = "from kClusters to smoothed"
intervals(
    ideas, "gain", "step", "method",
    f"{(ideas['ci_low'] > 0).sum()} of the {len(ideas)} ideas clearly help",
    "What each adds to all those above it, with its 95% interval.",
    "gain in the mean ρ of the five sets",
)  # fmt: skip

# %% [markdown]
# Order matters. Taking every filler lets in noise, and the largest gain, the SVD's, is partly in clearing that up. We
# keep even the ideas that show no gain, because to drop one now would be to tune on the test sets.
# ### Which to use
#
# | you want | the method |
# | --- | --- |
# | our best guess at people's ratings | `quick`, the default, [at once](speed.ipynb); `consensus` adds a language model for whole events |
# | scores that rest on one known corpus | `smoothed`, which you get by naming a space |
# | to compare with earlier work | `kclusters` or `centroid` |
#
# Use them to [draft](design.ipynb) and [screen](stimuli.ipynb) stimuli, and then ask people.
#
# ## Take-aways
#
# - The broad findings carry over. Typical fillers predict people's ratings, two reports can fill each other's gaps,
#   and an entity grid nearly always prefers to leave an argument out.
# - Roth and Frank's large figures do not, and clustering's gain is near zero overall. What helps most came later:
#   pretrained models, and [thousands of labelled texts](neural_linker.ipynb).
# - The best of many tries on a test set is partly luck. Fix the settings first, and say what each system has read.
# - Most smaller effects stay open, because the field's test sets are small. Ratings for a few hundred more verbs would
#   settle more than a new method would.
#
# ## Exercises

# %% [markdown] tags=["exercise"]
# **Pencil: give the verdict.** A paper reports a gain of 0.05. One rebuild finds 0.01, with an interval from −0.01 to
# 0.03. Another finds 0.01 too, from −0.06 to 0.08. What is each one's verdict? Does either show that there is no gain?

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# The first is *smaller than reported*, since its interval ends below 0.05. The second is *too little data*, since it
# holds both 0 and 0.05. Neither rules out a gain of 0.02.
#
# </details>

# %% [markdown] tags=["exercise"]
# **Code: the price of trying.** How lucky is the best of 5 noise methods, and of 500? What if the test set has
# 1,444 items, as our largest does?


# %% tags=["answer"]
def luck(methods, items):
    """The ρ of the best of so many noise methods, averaged over 20 made-up test sets."""
    best = []
    for _ in range(20):
        # The first ranking is the people's, and each other one is a method's.
        rankings = [random.permutation(items) for _ in range(1 + methods)]
        best.append(np.corrcoef(rankings)[0, 1:].max())
    return np.mean(best)


# %% tags=["check"]
with check() as expect:
    expect(luck(1, 248), 0, within=0.06)
    expect(luck(50, 248), 0.143, within=0.03)
    expect(luck(50, 1444), 0.059, within=0.015)

# %% tags=["hidden-check"]
with check() as expect:
    expect(luck(200, 101), 0.271, within=0.035)
    expect(luck(100, 626), 0.1, within=0.015)

# %% tags=["solution"]
for items in (248, 1444):
    print(f"{items} items: {luck(5, items):.2f} and {luck(500, items):.2f}")

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# Luck grows slowly with the number of tries, and shrinks with the square root of the number of items.
#
# </details>

# %% [markdown] tags=["exercise"]
# **Think: has it read the test?** The model that wrote the lists of `quick` may have read the papers that print our test
# items. How could you find out whether that is why it does well?

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# Collect ratings for new items, which no model can have read, and see whether its lead over `smoothed` lasts.
# [Score your own stimuli](stimuli.ipynb) makes that comparison for any file of ratings.
#
# </details>
