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
# ---

# %% [markdown]
# # Coreference, sieve by sieve
#
# **Is this island that island?** Two phrases **corefer** if they name the same thing. To carry an
# argument from one text to the other we must know which phrases do, and a wrong link is worse than
# none. Roth and Frank join the two texts end to end and use the most precise of the **sieves** of Lee
# and others (2013): simple rules, applied one after another from the surest down.
#
# *Assumes [implicit arguments](implicit_arguments.ipynb). About 20 minutes.*

# %% tags=["parameters"]
first = (
    "The International Monetary Fund sent a small team to the island on Monday. The "
    "team met the governor of the central bank. She thanked its members. The "
    "island, which has large debts, needs a loan."
)  # a report of an event, of 400 words at most
second = (
    "Experts from the IMF reached the island on Monday. The governor said that she "
    "expected a loan. The bank has little money left."
)  # another report of the same event

# %%
from helpers.charts import intervals, marked_chains
from helpers.checks import check
from helpers.lessons import listing, say, short_text, show
from helpers.results import recorded
from helpers.text import Chains, analyse

texts = [
    analyse(short_text("first", first), "Text A"),
    analyse(short_text("second", second), "Text B"),
]

# %% [markdown]
# ## Mentions and chains
#
# A **mention** is a noun phrase or a pronoun, and a **chain** is all the mentions of one thing. Before
# any sieve has run, each mention is a chain to itself. We begin with a toy.

# %%
toy = analyse(
    "A red ferry left the port. The ferry met a storm. "
    "The old ferry stayed in the port. The storm damaged the red ferry."
)
mentions = Chains([toy], sieves=[]).mentions
[mention.text for mention in mentions]

# %% [markdown]
# ## The first sieve: the same words
#
# A sieve goes through the mentions in order, and looks back from each for the nearest that passes its
# test. The first test is for identical words.


# %%
def sift(mentions, test):
    for place, mention in enumerate(mentions):
        for other in reversed(mentions[:place]):
            if test(mention, other):
                yield mention.text, other.text
                break


def same_string(mention, other):
    return mention.text.lower() == other.text.lower()


def links(sieve):
    return [(x.mention.text, x.antecedent.text) for x in Chains([toy], [sieve]).links]


assert list(sift(mentions, same_string)) == links("string match")
links("string match")

# %% [markdown]
# ## The same head, with care
#
# That misses the ferries and the storm. So try linking mentions with the same head noun.


# %%
def same_head(mention, other):
    return mention.head.lemma == other.head.lemma


list(sift(mentions, same_head))

# %% [markdown]
# Now *the old ferry* is taken for the red one. A later mention of a thing usually says *less* than the
# first, so a new word is a sign of a new thing. **Strict head match** asks that the mention be definite
# (*the* ferry, not *a* ferry) and bring no word that its antecedent lacks.


# %%
def strict_head(mention, other):
    return (
        same_head(mention, other)
        and mention.is_definite
        and mention.words <= other.words
    )


assert list(sift(mentions, strict_head)) == links("strict head match A")
links("strict head match A")

# %% [markdown]
# Now the red ferry is right, and the old one stays apart. The helper compares a mention with its antecedent's whole chain, so each sieve builds on earlier links, and the surest go first.
#
# ## All the sieves
#
# | sieve | links | for example |
# | --- | --- | --- |
# | string match | the same words | *the port*, *the port* |
# | relaxed string match | the same words, apart from a clause after the head | *the port, which is closed*; *the port* |
# | precise constructs | apposition, *is*, a relative pronoun, an acronym | *Lyon, a French city*; *United Nations*, *UN* |
# | strict head match A | the same head, no word that the antecedent's chain lacks, and no modifier that the antecedent itself lacks | *a red ferry*, *the ferry* |
# | strict head match B | as A, but a modifier may come from elsewhere in the chain | *the old ferry*, once the chain has *old* |
# | strict head match C | as A, but a new word is allowed if it is a verb or a participle | *a ferry*, *the damaged ferry* |
# | proper head match | two names with one head, unless something tells them apart | *Marie Curie*, *Professor Curie* |
# | pronouns | the most prominent recent mention that agrees, in the same text | *the governor*, *she* |
#
# Here are their links in our two texts.

# %%
chains = Chains(texts)
show(chains.table().rename(columns={"across": "across the texts"}))

# %%
marked_chains(texts, chains)

# %% tags=["remove-input"]
both = [c[0].head.text for c in chains if len({each.discourse for each in c}) > 1]
say(
    f"The chains that run through both texts are those of {listing(both[:8])}."
    if both
    else "No chain runs through both texts."
)

# %% [markdown]
# Mentions with the same numeral are in one chain, and only a chain that runs through both texts can carry an argument
# across. Now look at what is unmarked in text B. In the default texts, its *experts* are A's *team*. But unless the
# grammar or an acronym says so, no sieve knows that two different nouns can name one thing. That is the price of
# precision.

# %% [markdown]
# ## What each sieve adds
#
# [An experiment](experiments/alignment_accuracy.ipynb) checks the sieves against two corpora in which people marked the chains:
# GUM (Zeldes 2017) for links within a text, and ECB+ for links across two.

# %% tags=["hide-input"]
scores = recorded("coreference_accuracy", "sieves")
made = scores.query("links >= 30")
made = made.assign(label=made["sieve"] + " (" + made["links"].astype(str) + ")")
intervals(
    made[["corpus", "label", "link_precision", "ci_low", "ci_high"]], "link_precision", "label", "corpus",
    "The busiest sieves are mostly right",
    "The share of each sieve's own links that are right, with its 95% interval. In brackets, how many were judged; at least 30.",
    "precision (%)",
)  # fmt: skip

# %% tags=["glue"]
from helpers.lessons import glue
from helpers.results import recorded

running = recorded("coreference_accuracy", "sieves").set_index(["corpus", "sieve"])
gum, ecb = running.loc["GUM, within a text"], running.loc["ECB+, across texts"]
within, across = gum.loc["proper head match"], ecb.loc["proper head match"]
errors = gum["links"] * (100 - gum["link_precision"])
assert running.query("links >= 30")["link_precision"].min() > 75
assert gum["recall"].diff().idxmax() == errors.idxmax() == "pronouns"
glue(
    within=within["precision"], within_recall=within["recall"],
    across=across["precision"], across_recall=across["recall"],
    pronouns=gum["precision"]["pronouns"], pronouns_recall=gum["recall"]["pronouns"],
)  # fmt: skip

# %% [markdown]
# One wrong link joins two whole chains. Join the two mentions of one ferry to the two of another, and four pairs of mentions
# wrongly corefer. So we also score pairs. If the sieves make the chain {1, 2, 3}, they claim the pairs 1–2, 1–3 and 2–3. If the true chains are
# {1, 2} and {3}, one of those three is right, so precision is 1/3. The one true pair was found, so recall is 1.
#
# | sieves | links | precision | recall |
# | --- | --- | --- | --- |
# | all but the pronouns | across two texts | {glue:text}`across:.0f`% | {glue:text}`across_recall:.0f`% |
# | all but the pronouns | within a text | {glue:text}`within:.0f`% | {glue:text}`within_recall:.0f`% |
# | all | within a text | {glue:text}`pronouns:.0f`% | {glue:text}`pronouns_recall:.0f`% |
#
# Within a text, pronouns add the most recall, and the most mistakes too. [The next lesson](induction.ipynb) shows the paper refusing them as
# antecedents for that reason.

# %% [markdown]
# ## Take-aways
#
# - Sieves are simple rules in order of precision, and each builds on the chains of those before it.
# - Two texts are resolved by joining them. Only chains that cross the join matter for induction.
# - Most of the sieves need a shared head word, so they miss most coreference, and are seldom wrong.
#
# ## Exercises

# %% [markdown] tags=["exercise"]
# **Think: pronouns stay at home.** Why must the sieve for pronouns stay within one text, when the others need not?

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# A pronoun points to what its own writer has just put in focus. The end of text A comes just before the
# start of text B only because we joined them so.
#
# </details>

# %% [markdown] tags=["exercise"]
# **Think: two ferries.** *A red ferry sank. A blue ferry brought help. The ferry lies in deep water.* What will the
# sieves do? Give the text as the parameter `first` to see. What would they need in order to get it right?

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# Both ferries pass strict head match, and the nearest, the blue one, wrongly wins. Only knowledge of sinking could tell them apart.
#
# </details>

# %% [markdown] tags=["exercise"]
# **Code: the cost of one link.** Write the last table's measure, *pairwise* precision and recall. In the second check, a single wrong link has joined two right chains. What does it do to precision?


# %% tags=["answer"]
def pair_scores(found, true):
    """The pair (precision, recall). Each argument is a list of sets of mentions."""
    ours, theirs = (
        {(a, b) for chain in chains for a in chain for b in chain if a < b}
        for chains in (found, true)
    )
    return len(ours & theirs) / len(ours), len(ours & theirs) / len(theirs)


# %% tags=["check"]
with check() as expect:
    true = [{1, 2, 3}, {4, 5, 6}]
    expect(pair_scores([{1, 2}, {3}, {4, 5, 6}], true), (1, 0.667))
    expect(pair_scores([{1, 2, 3, 4, 5, 6}], true), (0.4, 1))

# %% tags=["hidden-check"]
with check() as expect:
    expect(pair_scores([{1, 2, 3}, {4, 5}], [{1, 2}, {3, 4, 5}]), (0.5, 0.5))
    expect(pair_scores([{1, 2, 5}, {3}, {4}], [{1, 2, 3, 4}, {5}]), (0.333, 0.167))

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# Four of the five links are right, but only 6 of the 15 pairs. That is why the sieves would rather miss a link
# than risk one.
#
# </details>
