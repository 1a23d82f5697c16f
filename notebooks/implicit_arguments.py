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
#     needs: [parser]
#     result: roles
# ---

# %% [markdown]
# # What goes without saying
#
# **How do you know where the visit went?** Read this: *The prime minister landed in France. The visit
# lasted three days.* The second sentence says neither who visited nor what, and you did not notice that
# anything was missing. A role that a sentence leaves out, and that the reader fills from the text around
# it, is an **implicit argument**. The second half of the book is about finding them, after Roth and Frank (2013).
#
# *Assumes [semantic roles](semantic_roles.ipynb). About 15 minutes.*

# %% tags=["parameters"]
text = (
    "The prime minister landed in France on Monday. The visit lasted three days, "
    "and ended in talks with the unions. The agreement will cut prices."
)  # a short English text, of 400 words at most

# %%
import pandas as pd

from helpers import RolebookError
from helpers.charts import bars, parse_and_roles
from helpers.checks import check
from helpers.implicit import load_induced
from helpers.lessons import listing, say, short_text, show
from helpers.text import Labeller, analyse

story = analyse(short_text("text", text))
if not story.propositions:
    raise RolebookError("text needs a verb.")

# %% [markdown]
# ## A labeller stops at the full stop
#
# Give the labeller a sentence that says who visited what, and it finds both.

# %%
full = analyse("The minister's visit to France lasted three days.")
parse_and_roles(
    full.sentences[0], full.propositions, "Here the visit has both its roles"
)

# %%
bare = analyse("The minister landed in France. The visit lasted three days.")
second = [each for each in bare.propositions if each.predicate.sentence == 1]
parse_and_roles(bare.sentences[1], second, "Here it has none, and means the same")

# %% [markdown]
# The labeller is not wrong: those roles are not in the sentence. But a program that asks who visited
# France will get no answer from this text, and any reader could give one. We need three terms.
#
# | term | what it is | here |
# | --- | --- | --- |
# | the **gap** | a role of a predicate that its own sentence does not fill | the `ARG1` of *visit* |
# | the **antecedent** | an earlier phrase that names what fills it | *France* |
# | **linking** | finding the antecedent of a gap | |
#
# ## Most gaps have no antecedent
#
# Gaps are easy to list. PropBank gives each roleset its core roles, so we subtract those that the
# labeller found. Here are those of the parameter `text`. (Times and places go unsaid too. We shall count them as gaps later.)

# %%
labeller = Labeller()
rows = []
for each in story.propositions:
    filled = {argument.role: argument.head.text for argument in each.arguments}
    for role in labeller.core_roles(each.roleset):
        word = each.predicate
        rows.append((word.start, word.text, each.roleset, role, filled.get(role)))

roles = pd.DataFrame(rows, columns=["at", "predicate", "roleset", "role", "filler"])
grid = roles.fillna("gap").pivot_table(
    "filler", ["at", "predicate", "roleset"], "role", "first"
)
show(grid.droplevel("at").fillna("").rename_axis(columns=None))

# %% tags=["remove-input"]
gaps = roles.loc[roles["filler"].isna(), "predicate"]
such = f", such as those of {listing(gaps.unique()[:6])}" if len(gaps) else ""
say(f"Of the {len(roles)} core roles in this text, {len(gaps)} are unfilled{such}.")

# %% [markdown]
# Try to fill each gap from the text. Gaps come in three kinds.
#
# | kind | example | can it be linked? |
# | --- | --- | --- |
# | the text names the filler | *The bank made an offer. The owners accepted.* Accepted what? | yes: the offer |
# | there is a filler, but nobody cares which | *The children have eaten.* Eaten what? | no |
# | the role hardly applies | *The agreement will cut prices.* From what level? To what level? | no |
#
# Linguists call the first kind a *definite null* and the second an *indefinite null* (Fillmore 1986). So a **linker**, a program that links, has
# two decisions to make: whether a gap has an antecedent at all, and which phrase it is. To learn them
# it needs examples, and there are few, because an annotator must read whole texts and know PropBank. The standard test, a competition at SemEval-2010 (Ruppenhofer and others 2010),
# gave its entrants 245 to learn from (Roth and Frank 2013, section 2).
#
# ## Let another writer fill the gap
#
# Roth and Frank's idea is to use two reports of one event. What one writer leaves out, another may say.
#
# > **A.** The minister landed in France. The *visit* lasted three days.
# >
# > **B.** The minister's *visit* to France lasted three days.
#
# If we can tell that the two visits are one, then B shows that A's visit has a place. If we can also
# tell that B's *France* is A's, we have the antecedent, and no person had to mark it. The next three
# lessons take those steps in turn:
#
# 1. [Find two texts on one event, and align their predicates.](alignment.ipynb)
# 2. [Find which phrases name the same thing.](coreference.ipynb)
# 3. [Put the two together.](induction.ipynb)
#
# Making examples in this way is called **induction**, and each example is an *instance*. With them we then [train a linker](linker.ipynb), which needs no second text, and later
# [one that does far better](neural_linker.ipynb), from thousands of labelled texts. Here are the rolesets whose
# gaps the three steps filled most often in news.

# %%
induced = load_induced(model="linear")
commonest = induced["roleset"].value_counts().head(15)
bars(
    commonest,
    f"Fifteen rolesets make up {commonest.sum() / len(induced):.0%} of the implicit arguments that we found",
    "The list shows what our method is good at, as much as what writers leave out.",
    "instances",
)

# %% tags=["glue"]
from helpers.implicit import load_induced
from helpers.lessons import glue

shipped = load_induced(model="linear")
back = shipped["sentence"] - shipped["antecedent_sentence"]
medians = back.groupby(shipped["role"]).median()
assert (back <= 2).mean() < 0.5 and medians["ARG0"] < medians["ARGM-TMP"]
glue(instances=len(back), near=(back <= 2).mean(), far=(back > 10).mean())

# %% [markdown]
# A report introduces its event once, in full, and then calls it just the *hearing* or the *decision*. So the
# antecedent is often far away. In only {glue:text}`near:.0%` of the {glue:text}`instances:,` instances is it in one of
# the two sentences before the gap, and in {glue:text}`far:.0%` it is more than ten sentences back.

# %% [markdown]
# ## Take-aways
#
# - An implicit argument is a role that its sentence leaves out and an earlier phrase supplies.
# - Unfilled roles are everywhere, and only some of them have an antecedent.
# - A second text on the same event can show which, and so make examples without an annotator.
#
# ## Exercises

# %% [markdown] tags=["exercise"]
# **Think: out of the blue.** Which of these can begin a conversation, and which need an antecedent? *She is
# reading. She has won. She has arrived. She is baking. She refused.*

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# *Reading* and *baking* need none: their gap is indefinite. *Won*, *arrived* and *refused* make the
# hearer ask "what?" or "where?" unless that is known already. The difference lies in the verb.
#
# </details>

# %% [markdown] tags=["exercise"]
# **Pencil: what the other writer gives.** Text A says *The bank made an offer on Friday. The owners refused.* Text B
# says *The owners refused the offer in a letter.* Which gaps of A's *refused* does B reveal, and which of them has an
# antecedent in A?

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# Two: what was refused, and where or how. Only the first has an antecedent, *an offer*. A never mentions the letter,
# so its reader could not know of it, and it is no implicit argument.
#
# </details>

# %% [markdown] tags=["exercise"]
# **Code: how far back?** Is the antecedent of an `ARG0` nearer, as a rule, than that of a time? Write
# `typical_distance`, and give it the table `induced`. It needs the columns `role`, `sentence` and `antecedent_sentence`, and a median is the middle value. Why might the data exaggerate the answer?


# %% tags=["answer"]
def typical_distance(instances):
    """A dict from each role to the median number of sentences back to its antecedent."""
    back = instances["sentence"] - instances["antecedent_sentence"]
    return back.groupby(instances["role"]).median().to_dict()


# %% tags=["check"]
with check() as expect:
    few = {"role": ["ARG0"] * 3 + ["ARG1"], "sentence": [2, 5, 30, 9]}
    few = pd.DataFrame(few).assign(antecedent_sentence=[1, 3, 0, 4])
    expect(typical_distance(few), {"ARG0": 2, "ARG1": 5})
    expect(typical_distance(few.head(1)), {"ARG0": 1})

# %% tags=["hidden-check"]
with check() as expect:
    more = {"role": ["ARG2", "ARGM-TMP"] * 3, "sentence": [4, 20, 6, 9, 40, 12]}
    more = pd.DataFrame(more).assign(antecedent_sentence=[3, 0, 3, 1, 2, 0])
    expect(typical_distance(more), {"ARG2": 3, "ARGM-TMP": 12})

# %% tags=["solution"]
typical_distance(induced)

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# A date is given once and holds for a whole report, while people are named again and again. But our induction also drops many far antecedents of `ARG0`, which exaggerates the difference.
#
# </details>
