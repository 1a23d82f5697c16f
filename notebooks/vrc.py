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
#     result: choices
# ---

# %% [markdown]
# # The VRC stopping rule
#
# **Where should we cut the tree?** One verb has two senses and another six, so no fixed number of
# clusters suits them all. The method kClusters lets the fillers decide, with the Variance Ratio
# Criterion (VRC) of Caliński and Harabasz (1974).
#
# *Assumes [clustering](clustering.ipynb). About 20 minutes.*

# %% tags=["parameters"]
verb = "serve"  # any verb that the space knows
role = "instrument"  # agent, patient, instrument or location
space = "typedm"  # or sddm, sddmx, or the path of your own
n = 20  # how many fillers to cluster

# %%
import altair as alt
import numpy as np
import pandas as pd

from helpers.charts import plane, titled, tree, vrc_curves
from helpers.checks import check
from helpers.fit import Dendrogram, choose_k, vrc_curve
from helpers.lessons import choose, em, listing, say, show

memory, verb, role = choose(space, verb, role, n)

# %% [markdown]
# ## A toy where we know the answer
#
# We plant four senses: twelve fillers in four groups of three, each group pointing along its own axis,
# with a little noise. A good rule should find four clusters.

# %%
noise = np.random.default_rng(0).uniform(0, 0.3, (12, 4))
toy = np.repeat(np.eye(4), 3, axis=0) + noise
toy_tree = Dendrogram(toy)
names = [f"{sense}{i}" for sense in "ABCD" for i in (1, 2, 3)]
tree(names, toy_tree, 4, "Four planted senses")

# %% [markdown]
# ## Far apart, and tight
#
# Good clusters are far from each other and tight inside. Here are two such clusters of things to cut, with the centroid
# (the mean) of each, and the centroid of all four fillers.

# %% tags=["hide-input"]
things = {"bread": [8, 3], "cake": [7, 0], "cost": [3, 8], "tax": [0, 7]}
things = pd.DataFrame(things, ["as object of eat", "as object of reduce"]).T
means = things.groupby(np.array(["food", "food", "money", "money"])).mean()
means.loc["all"] = things.mean()
plane(
    {"filler": things, "centroid": means},
    "Small angles within a cluster, and large ones between",
)

# %% [markdown]
# The 2015 paper turns an angle into a number as 1 − cosine², which is 0 for the same direction and 1 for a right angle. Each
# filler gives two such numbers. Take *cake*:
#
# - **Within:** it lies close to *food*, its cluster's centroid. Their cosine is 0.98, and 1 − 0.98² = 0.04.
# - **Between:** *food* lies far from *all*. Their cosine is 0.83, and 1 − 0.83² = 0.31.
#
# Add up each kind over the fillers, and you have two *sums of squares*. If $c_f$ is the centroid of the cluster
# that holds the filler $f$, and $c$ that of all the fillers, they are
#
# $$SS_W = \sum_f \bigl(1 - \cos^2(f, c_f)\bigr)$$
#
# $$SS_B = \sum_f \bigl(1 - \cos^2(c_f, c)\bigr)$$
#
# We want a small $SS_W$ and a large $SS_B$. Here they are for the twelve planted fillers, cut into $k$ clusters.


# %%
def dissimilarity(a, b):
    return 1 - (a @ b) ** 2 / ((a @ a) * (b @ b))


def spread(vectors, labels):
    centroids = [vectors[labels == label].sum(axis=0) for label in labels]  # each c_f
    between = sum(dissimilarity(c_f, vectors.sum(axis=0)) for c_f in centroids)
    within = sum(
        dissimilarity(f, c_f) for f, c_f in zip(vectors, centroids, strict=True)
    )
    return between, within


curve = pd.DataFrame(
    [spread(toy, toy_tree.cut(k)) for k in range(2, 12)],
    pd.RangeIndex(2, 12, name="k"),
    ["between", "within"],
)
show(curve.loc[2:6])

# %% [markdown]
# Both keep improving after four, because more clusters are always tighter: with a cluster for each filler, $SS_W$ is zero.
# So every extra cluster must pay a price. With $m$ fillers, we divide $SS_B$ by $k - 1$, since a first cluster has
# no other to differ from. We divide $SS_W$ by $m - k$, since each cluster's first filler has none either. Such an average spread is a *variance*.
# At $k = 3$ that gives 4.95 / 2 and 2.08 / 9, and the first is about 11 times the second. That ratio is the VRC:
#
# $$\mathrm{VRC}_k = \frac{SS_B / (k - 1)}{SS_W / (m - k)}$$

# %%
k, m = curve.index, len(toy)
curve["vrc"] = (curve["between"] / (k - 1)) / (curve["within"] / (m - k))
assert curve.loc[3:5, "vrc"].round().tolist() == [11, 103, 90]
vrc_curves(toy_tree, "On the toy, VRC bends sharply at four")

# %% [markdown]
# ## Look for the bend
#
# In the upper chart, VRC climbs from 11 to 103 at $k = 4$, a step of +92. The next step, to 90, is −13. The step after,
# less the step before, is −13 − 92 = −105. This measure of a bend is called $\omega$ (omega), and the lower chart shows it.
#
# $$\text{step}_k = \mathrm{VRC}_k - \mathrm{VRC}_{k-1}$$
#
# $$\omega_k = \text{step}_{k+1} - \text{step}_k$$
#
# The rule takes the $k$ whose $\omega$ is most negative. There the curve bends down most sharply, and one more cluster stops paying.

# %%
step = curve["vrc"].diff()  # from k - 1 to k
curve["omega"] = step.shift(-1) - step

assert np.allclose(curve, vrc_curve(toy_tree), equal_nan=True)
assert curve["omega"].idxmin() == choose_k(toy_tree) == 4
show(curve)

# %% [markdown]
# The rule finds our four senses. In the table $\omega_2$ is missing: it would need $\mathrm{VRC}_1$, which divides by zero. So **the rule can never choose fewer than three
# clusters**, which is why the paper tests 2Clusters separately. The rule's upper limit is ten.
#
# ## A real verb

# %%
fillers = memory.fillers(verb, role, n).index
dendrogram = Dendrogram(memory.vectors(fillers))
vrc_curves(dendrogram, f"The {role} fillers of “{verb}”: k = {choose_k(dendrogram)}")

# %% tags=["remove-input"]
say(f"The fillers of {em(verb)} are {listing(fillers)}.")

# %% [markdown]
# Compare the scale of ω with the toy's. Real fillers seldom fall into clean groups, so their sharpest bend is a
# slight one. With fewer than five fillers there is no bend to find, and we make three clusters at most.
#
# ## How firm is the choice?
#
# The rule always answers, even if the fillers have no real groups. Does its answer hold when we change the number of fillers?

# %%
most = memory.fillers(verb, role, 40).index
sizes = range(min(10, len(most)), len(most) + 1)
choices = pd.DataFrame(
    {
        "n": sizes,
        "k": [choose_k(Dendrogram(memory.vectors(most[:size]))) for size in sizes],
    }
)

# %% tags=["hide-input"]
wander = alt.Chart(choices, height=200).mark_line(point=True, interpolate="step")
wander = wander.encode(
    alt.X("n", title="number of fillers, n").scale(zero=False).axis(format="d"),
    alt.Y("k", title="chosen k").scale(domain=[1, 10]).axis(format="d"),
    tooltip=["n", "k"],
)
low, high = choices["k"].min(), choices["k"].max()
point = f"moves between {low} and {high} clusters" if low < high else f"stays at {low}"
titled(wander, f"The choice {point}", f"The {role} of “{verb}”, as fillers are added.")

# %% [markdown]
# With the defaults, one more filler often changes $k$. On a flat VRC curve, any small wobble can be the sharpest bend. Do not
# read $k$ as the number of a verb's senses. It only has to give useful prototypes, and
# [the results](results.ipynb) tell whether it does.
#
# ## Take-aways
#
# - VRC compares the spread between clusters with the spread within them, at a price for each cluster.
# - kClusters cuts where VRC bends down most sharply, between 3 and 10 clusters.
# - The rule is decisive on well-separated groups, and much less so on a flat curve.
#
# ## Exercises

# %% [markdown] tags=["exercise"]
# **Pencil: the price of a cluster.** Twelve fillers have SS<sub>B</sub> = 6 and SS<sub>W</sub> = 3 in three clusters. A
# fourth cluster brings those to 6.3 and 2.8. Does VRC rise?

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# No. VRC₃ = (6 / 2) / (3 / 9) = 9, and VRC₄ = (6.3 / 3) / (2.8 / 8) = 6. The clusters are better, but not by enough.
#
# </details>

# %% [markdown] tags=["exercise"]
# **Pencil: bend or peak?** For k = 2 to 6, VRC is 4, 9, 11, 10 and 10. Which k does the rule choose? Which k
# has the greatest VRC?

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# The steps are +5, +2, −1 and 0, so ω₃ = −3, ω₄ = −3 and ω₅ = +1. On a tie we take the smaller k, 3.
# The greatest VRC is at 4: the rule looks for the sharpest bend, which need not be the peak.
#
# </details>

# %% [markdown] tags=["exercise"]
# **Code: plant your own senses.** Write `planted`, after the toy. Then plant only *two* senses. What does the
# rule choose, and where is VRC greatest?


# %% tags=["answer"]
def planted(senses):
    """Twelve vectors of 8 dimensions, in so many equal groups, with noise up to 0.1."""
    noise = np.random.default_rng(0).uniform(0, 0.1, (12, 8))
    return np.repeat(np.eye(senses, 8), 12 // senses, axis=0) + noise


# %% tags=["check"]
with check() as expect:
    expect(planted(3).shape, (12, 8))
    expect([choose_k(Dendrogram(planted(senses))) for senses in (3, 4)], [3, 4])

# %% tags=["hidden-check"]
with check() as expect:
    for senses in (2, 6):
        vectors = planted(senses)
        sizes = np.bincount(vectors.argmax(axis=1))
        expect(vectors.shape, (12, 8))
        expect(sizes[sizes > 0], [12 // senses] * senses)
    expect(choose_k(Dendrogram(vectors)), 6)

# %% tags=["solution"]
two = Dendrogram(planted(2))
print("chosen:", choose_k(two), "  greatest VRC at:", vrc_curve(two)["vrc"].idxmax())

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# VRC peaks at two, but the rule cannot choose two, so it splits senses that are whole.
#
# </details>
