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
ours = False  # also list the claims of our own in the tables

# %% tags=["remove-input"]
import altair as alt
import numpy as np
import pandas as pd

from helpers.charts import BLUE, INK, ORANGE, intervals, titled
from helpers.checks import check
from helpers.fit import TEST_SETS
from helpers.lessons import NAMES, show
from helpers.results import published, recorded

claims = recorded("verdicts", "verdicts")
MAIN = [  # a claim's words on the chart, its unit, and its row among the verdicts
    ("Clustering helps with instruments", "gain in ρ", "name == 'kclusters-instruments'"),
    ("It helps oblique roles most", "extra gain in ρ", "name == 'roles'"),
    ("Induced arguments are right", "share, model-labelled", "name == 'recipe'"),
    ("They help the paper's linker", "gain in F1", "name == 'naive Bayes, SemEval'"),
    ("They help a neural linker", "gain in F1", "name == 'neural head, news'"),
    ("A model predicts what raters omit", "share; our raters are models", "name == 'model readers'"),
]  # fmt: skip
WHOSE = alt.Scale(domain=["the paper", "ours"], range=[ORANGE, BLUE])


def panel(words, unit, query):
    row = claims.query(query).iloc[0]
    table = pd.DataFrame(
        {"whose": WHOSE.domain, "figure": row[["reported", "difference"]]}
    )
    table = table.assign(low=[None, row["ci_low"]], high=[None, row["ci_high"]])
    heading = alt.Title(f"{words}: {row['verdict']}", fontSize=13, offset=2)
    base = alt.Chart(table, width=420, height=alt.Step(18)).encode(
        alt.Y("whose:N", title=None, sort=WHOSE.domain),
        tooltip=[
            "whose",
            *(alt.Tooltip(f"{c}:Q", format=".3f") for c in table.columns[1:]),
        ],
    )
    bars = base.mark_bar().encode(
        alt.X("figure:Q", title=unit).axis(tickCount=5),
        alt.Color("whose:N", scale=WHOSE, legend=None),
    )
    lines = base.mark_rule(color=INK, strokeWidth=1.5).encode(x="low:Q", x2="high:Q")
    return alt.layer(bars, lines, title=heading)


titled(
    alt.vconcat(*(panel(*each) for each in MAIN), spacing=14),
    "Of six main claims, two hold here and two cannot be tested",
    "Each paper's figure above ours, with our 95% interval. Each claim has its own scale, and its verdict allows for the number of tests.",
)

# %% tags=["glue"]
from helpers.lessons import glue
from helpers.results import recorded

named = recorded("verdicts", "verdicts").drop_duplicates("name").set_index("name")
overall, verdict = named.loc["kclusters-overall"], named["verdict"]
looked = recorded("neural_induction", "precision").set_index("model").loc["neural"]
worth = recorded("experiment1", "worth").set_index("linker").loc["neural head"]
fair = recorded("omission", "omission").set_index("system").loc["full"]

assert list(verdict[["roles", "neural head, news"]]) == ["holds"] * 2
assert (
    list(verdict[["naive Bayes, SemEval", "model readers"]]) == ["cannot be tested"] * 2
)
assert (
    verdict["kclusters-instruments"]
    == verdict["kclusters-overall"]
    == "too little data"
)
assert verdict["recipe"] == "smaller than reported" and 0.5 < fair["ci_low"] < 0.6
glue(
    overall=overall["difference"], low=overall["ci_low"], high=overall["ci_high"],
    recipe=named["difference"]["recipe"], looked=looked["precision"], **worth,
    pairs=fair["pairs"], fair=fair["f1"],
)  # fmt: skip

# %% [markdown]
# 1. **Clustering** a verb's fillers helps instruments and locations, the *oblique* roles, more than agents and patients. Over all roles it changes the correlation with people's ratings by only
#    {glue:text}`overall:+.3f` ({glue:text}`low:+.3f` to {glue:text}`high:+.3f`). Its gain on instruments has the reported size, but among so many tests that could be chance.
# 2. **Induction** by the paper's recipe is right in {glue:text}`recipe:.0%` of cases on our news, by a model's judgement and by criteria that may be stricter than the paper's. After a second look by neural models, {glue:text}`looked:.0f`% of the core roles are right.
# 3. **Induced data** helps a neural linker that has few labels, narrowly beyond chance, on model-labelled news. One induced gap is worth {glue:text}`worth_low:.1f` to {glue:text}`worth_high:.1f` labelled ones, but gaps with random fillers bring half of the gain. Our rebuild of the paper's linker improves with none of the extra data.
# 4. **Whether to leave an argument out** is hard to predict. No person has rated our {glue:text}`pairs:,.0f` pairs, but the paper's model finds their author's choice
#    {glue:text}`fair:.0%` of the time at best, where a coin has half. The distance to the last mention does as well.
#
# | verdict | means |
# | --- | --- |
# | holds | Our data supports the claim, by more than chance would explain among so many tests. |
# | on average only | The claim is about every space or method, and we can show it for their mean but not for each. |
# | in line | The paper gives a figure, and our interval reaches it. |
# | too little data | The difference could be chance. Nor can we rule out the reported size, where we know it. A narrow interval still shows that any effect is small. |
# | smaller than reported | There may be an effect or none, but our interval ends below the reported size. |
# | does not hold | Our data supports the opposite. |
# | cannot be tested | Our data is of the wrong kind, or our test also missed an effect that is surely real. Its figure decides nothing. |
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
    rows = claims.query("part == @part and (@ours or not is_ours)")
    table = rows[["claim", "verdict", "name", "difference"]].copy()
    table["95% interval"] = rows["ci_low"].combine(rows["ci_high"], INTERVAL.format)
    table[["the paper's", "corrected p"]] = rows[["reported", "p_corrected"]]
    table = table.rename(columns={"name": heading or "name", "difference": "ours"})
    show(table.drop(columns="name", errors="ignore").dropna(axis=1, how="all"), 3)


INTERVAL = "{:+z.3f} to {:+z.3f}"
show_verdicts("thematic fit", "its name")

# %% [markdown]
# ## Roth and Frank (2013)
#
# ### Induction
#
# Here the paper gives figures, and no comparisons, so we ask whether our 95% interval reaches each. All three use its aligner, whose threshold we set on other texts to give the paper's precision. The last is model-labelled.
# [The experiment](experiments/induced_data.ipynb) says where the recipe's precision is lost.

# %% tags=["remove-input"]
show_verdicts("induction")

# %% [markdown]
# ### Linking
#
# A null result counts only where the same test finds a real effect. So [the experiment](experiments/linking.ipynb) also adds labelled gaps, which ought to help any linker. Where they do not,
# the claim cannot be tested. That is so for the paper's naive Bayes, unless it starts from only ten links, and for each of the two small sets that people labelled.
# The paper's ranking against other systems cannot be tested either, since those ran on a version of the data that is not open.

# %% tags=["remove-input"]
show_verdicts("linking", "linker and test")

# %% [markdown]
# ### Coherence
#
# The paper's claims are about what people clearly prefer, and its 29 rated items were never released. So all but one cannot be tested until
# someone runs [the rating study](../book/study.md). Our figures are against three model readers, on [pairs whose two classes are drawn by one rule](coherence.ipynb). After the first row,
# each is a lead over the rival that the claim names, or over a half. The *majority class* is always the same answer, and the *simplified* model sees only which nearby
# sentences mention the entity. The other earlier models are grids with topics or with features of an entity, and models of first mentions (*discourse-new*) and of pronouns.

# %% tags=["remove-input"]
show_verdicts("coherence")

# %% tags=["glue"]
from helpers.results import recorded

against_authors = recorded("verdicts", "verdicts").query("name == 'authors'")
against_authors = against_authors.set_index("claim")["verdict"]
assert against_authors["The full model beats every earlier model"] == "holds"
assert against_authors["It beats the simplified model"] == "too little data"
assert against_authors["The full model beats distance alone"] == "too little data"

# %% [markdown]
# We can ask the same of what writers chose. There the paper's model does beat our rebuilds of the earlier ones. But we cannot show that it beats its own simplified form, or the distance to the
# last mention alone. [The full table](experiments/verdicts.ipynb) has those tests, as claims of our own.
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
rebuilt = [recorded(name, "correlations") for name in ("new_methods", "pooled_methods")]
rebuilt = pd.concat(rebuilt).query("role == 'all'")
rebuilt = rebuilt.pivot_table("rho", "method", "ratings", "first")
rebuilt = rebuilt.loc[["kclusters", "smoothed", "quick"]]
rebuilt = rebuilt.rename(index=lambda method: f"ours: {NAMES[method]}")
show(
    pd.concat([theirs, rebuilt])[list(TEST_SETS)]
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
# Is its lead real? We tuned on other parts of DTFit, but its ratings of recipients had no part in the design. There it has {glue:text}`recipients:.2f` for a verb alone, and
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
