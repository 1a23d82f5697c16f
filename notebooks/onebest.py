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
#     result: both
# ---

# %% [markdown]
# # OneBest
#
# **If one prototype blurs a verb's senses, why have a prototype at all?** OneBest keeps every filler apart and
# scores a noun by the single filler that it most resembles.
#
# *Assumes [Centroid](centroid.ipynb). About 15 minutes.*

# %% tags=["parameters"]
verb = "cut"  # any verb that the space knows
role = "patient"  # agent, patient, instrument or location
space = "typedm"  # or sddm, sddmx, or the path of your own
n = 20  # how many fillers to compare with
nouns = "budget, wage, beard, string, cake, opinion, cloud"  # the candidates to score

# %%
import numpy as np
import pandas as pd
from sklearn.metrics.pairwise import cosine_similarity

from helpers.charts import dots, heatmap
from helpers.checks import check
from helpers.fit import ThematicFit
from helpers.lessons import choose, em, known_nouns, listing, say, show
from helpers.memory import bare

memory, verb, role = choose(space, verb, role, n)
candidates = known_nouns(memory, nouns)

# %% [markdown]
# ## The toy again
#
# In the last lesson's toy, Centroid preferred to cut *sauce*. This time we compare each candidate
# (a row) with each filler (a column), and keep the best in each row.

# %%
toy_fillers = {"bread": [8, 2], "cake": [6, 0], "cost": [2, 8], "tax": [0, 6]}
toy_candidates = {"pie": [5, 0.6], "sauce": [4, 4], "price": [0.6, 5]}

toy = cosine_similarity([*toy_candidates.values()], [*toy_fillers.values()])
toy = pd.DataFrame(toy, index=toy_candidates, columns=toy_fillers)
show(toy.assign(best=toy.max(axis=1)))

# %% [markdown]
# Now *pie* and *price* both beat *sauce*. Each has found a filler of its own sense.
#
# ## The real thing

# %%
fillers = memory.fillers(verb, role, n).index
cosines = cosine_similarity(memory.vectors(candidates), memory.vectors(fillers))
cosines = pd.DataFrame(
    cosines, index=pd.Index(candidates, name="candidate"), columns=fillers
)

# %% tags=["remove-input"]
say(f"The top {role} fillers of {em(verb)} are {listing(fillers)}.")

# %% [markdown]
# A candidate that is itself a filler would score a perfect 1, its cosine with itself. So the 2015 paper forbids that
# comparison, and the chart leaves it blank: a noun must resemble *another* filler.

# %%
cosines = cosines.mask(np.equal.outer(np.array(candidates), np.array(fillers)))

onebest = ThematicFit(memory, "onebest", n)
scores = [onebest.score(verb, role, noun) for noun in candidates]
assert np.allclose(scores, cosines.max(axis=1), equal_nan=True)

# %%
heatmap(
    cosines,
    "A candidate's score is the bluest cell in its row",
    f"Cosines with the {role} fillers of “{verb}”, which run from the heaviest to the lightest.",
    "cosine",
)

# %% [markdown]
# Here is each candidate's nearest filler. With the defaults, *cake* and *string* wrongly lose to *opinion* and
# *cloud*: no top filler is much like them.

# %%
fits = [onebest.explain(verb, role, noun) for noun in candidates]
show(
    pd.DataFrame(
        [(bare(f.noun), f.score, " ".join(map(bare, f.winner))) for f in fits],
        columns=["noun", "score", "nearest filler"],
    )
)

# %% [markdown]
# Now set these scores beside Centroid's.

# %%
centroid = ThematicFit(memory, "centroid", n)
both = pd.DataFrame(
    {
        "Centroid": [centroid.score(verb, role, noun) for noun in candidates],
        "OneBest": scores,
    },
    cosines.index,
)
dots(
    both,
    "One close filler is enough for OneBest",
    f"Scores as the {role} of “{verb}”. Click the legend to pick out one method.",
    "score",
)

# %% [markdown]
# With the defaults, only *wage* and *beard* score higher than by Centroid, since each has one close filler. Look it up in
# the table above. Do they deserve the gain? OneBest
# cannot tell a second sense of the verb from a parser's mistake. Nor can it help a noun whose sense has no
# filler in the list.
#
# ## One filler is enough, even a wrong one
#
# A maximum can only rise. Each filler that we add is one more chance for *any* noun to find a
# look-alike, and the further down the list we go, the less typical the fillers are.

# %%
by_size = pd.DataFrame(index=cosines.index)
for size in (5, 20, 50):
    model = ThematicFit(memory, "onebest", size)
    by_size[f"{size} fillers"] = [model.score(verb, role, noun) for noun in candidates]
dots(
    by_size,
    "More fillers never lower a score",
    "Where marks coincide, the added fillers were no nearer.",
    "OneBest's score",
)

# %% [markdown]
# With the defaults, later fillers rescue *cake*. But they also lift *opinion* and *cloud*, and nothing brings
# those down again. Centroid merges all the fillers and OneBest none, which suggests
# [something in between](clustering.ipynb).
#
# ## Take-aways
#
# - OneBest scores a noun by its nearest filler, so a verb's senses no longer interfere.
# - A noun may not be compared with itself.
# - A single stray filler can lift a bad candidate, and more fillers mean more strays.
#
# ## Exercises

# %% [markdown] tags=["exercise"]
# **Pencil: a stray.** A role has two fillers, (1, 0) and (3, 4). What does OneBest give the noun (0, 1)? And once a
# parser's mistake adds the filler (0, 2)?

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# The cosines are 0 and 4 / 5, so it scores 0.8. The stray points the same way as the noun, which then scores 1.
#
# </details>

# %% [markdown] tags=["exercise"]
# **Think: a lone filler.** A role has just one filler, *tea*. What does OneBest give *tea* itself?

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# No score. Its one comparison is forbidden, so no prototype is left and the item is not covered. A
# zero would wrongly say that the only filler ever seen fits badly.
#
# </details>

# %% [markdown] tags=["exercise"]
# **Code: ThreeBest.** One stray filler can fool OneBest, but three strays seldom agree. Write `k_best`, and try
# it on the table `cosines`. Which candidate loses most?


# %% tags=["answer"]
def k_best(cosines, k):
    """For each row of a DataFrame, the mean of its k greatest numbers. Pass over NaN."""
    return cosines.apply(lambda row: row.nlargest(k).mean(), axis=1)


# %% tags=["check"]
with check() as expect:
    small = pd.DataFrame([[0.1, 0.9, 0.2], [0.6, np.nan, 0.4]])
    expect(k_best(small, 1), [0.9, 0.6])
    expect(k_best(small, 2), [0.55, 0.5])

# %% tags=["hidden-check"]
with check() as expect:
    wide = pd.DataFrame([[0.3, 0.8, np.nan, 0.1], [0.5, 0.2, 0.7, 0.6], [0, 0, 0.9, 0]])
    expect(k_best(wide, 3), [0.4, 0.6, 0.3])
    expect(k_best(wide, 4), [0.4, 0.5, 0.225])

# %% tags=["solution"]
best = pd.DataFrame({f"best {k}": k_best(cosines, k) for k in (1, 3)})
show(best.assign(loss=best["best 1"] - best["best 3"]).sort_values("loss"))

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# The noun whose nearest filler is furthest ahead of the next two. With the defaults that is *wage*, so good
# candidates suffer too.
#
# </details>
