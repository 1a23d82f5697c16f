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
#     result: fillers
# ---

# %% [markdown]
# # TypeDM
#
# **What does it take to build a memory from real text?** Real sentences hide their subjects and
# objects in passives and relative clauses, and real corpora repeat themselves. TypeDM (Baroni and
# Lenci 2010) answers the first with rules that see through the grammar, and the second with an unusual
# way of counting.
#
# *Assumes [the last lesson](distributional_memory.ipynb). About 20 minutes.*

# %% tags=["parameters"]
sentence = "The bread that the baker sold was cut with a sharp knife."  # any sentence
verb = "eat"  # any verb that the space knows
role = "patient"  # agent, patient, instrument or location
space = "typedm"  # or sddm, sddmx, or the path of your own
n = 15  # how many fillers to show

# %%
import numpy as np
import pandas as pd

from helpers.charts import bars
from helpers.checks import check
from helpers.lessons import choose, em, listing, say, short_text, show
from helpers.memory import ROLE_LINKS, ROLES, bare
from helpers.memory.links import typedm_links
from helpers.text import parse

memory, verb, role = choose(space, verb, role, n)
sentence = short_text("sentence", sentence, command="")

# %% [markdown]
# ## Links that see through the grammar
#
# These four sentences all say that a cake gets eaten. Our rule from the last lesson, "take the direct
# object", finds that in only one of them.

# %%
wordings = [
    "The child ate the cake.",
    "The cake was eaten by the child.",
    "She baked the cake that the child ate.",
    "The child ate the bread and the cake.",
]
trees = [parse(wording)[0] for wording in wordings]
[[t.text for t in tree if t.dep == "dobj" and t.head.lemma == "eat"] for tree in trees]

# %% [markdown]
# Three more rules repair it. A passive's subject, which the parser labels `nsubjpass`, is really an object. The relative pronoun *that* stands for
# *cake*. And in *the bread and the cake*, the second conjunct (`conj`) shares the first one's role.


# %%
def eaten(tree):
    found = [
        t for t in tree if t.dep in ("dobj", "nsubjpass") and t.head.lemma == "eat"
    ]
    found = [t.head.head if t.lemma == "that" else t for t in found]
    found += [conjunct for t in found for conjunct in t.dependents("conj")]
    return {f"{t.lemma}-n" for t in found}


for tree in trees:
    links = typedm_links(tree)
    assert eaten(tree) == {
        x.dependent for x in links if (x.link, x.head) == ("obj", "eat-v")
    }
    print(sorted(eaten(tree)))

# %% [markdown]
# The helper `typedm_links` has rules of this kind for each link below.
#
# | link | from | triple |
# | --- | --- | --- |
# | `sbj_tr` | *the child ate the cake*; *eaten by the child* | child, `sbj_tr`, eat |
# | `sbj_intr` | *the child slept* | child, `sbj_intr`, sleep |
# | `obj` | *ate the cake*; *the cake was eaten* | cake, `obj`, eat |
# | `iobj` | *gave the child a cake* | child, `iobj`, give |
# | `prd` | *became a baker*; *the cake is sweet* | baker, `prd`, become; sweet, `prd`, cake |
# | `nmod`, `poss` | *a sweet cake*; *the baker's cake* | sweet, `nmod`, cake; baker, `poss`, cake |
# | `coord` | *bread and cake* | bread, `coord`, cake, and the reverse |
# | each preposition | *ate with a fork* | fork, `with`, eat |
# | each verb | *the child ate the cake* | child, `eat-v`, cake |
# | patterns | *foods such as cake*; *used a knife to cut* | cake, `such_as`, food; knife, `use_to`, cut |
#
# Here is what they make of the parameter `sentence`. The memory inherits any mistake of the parser's, such as a
# misattached preposition.


# %%
def links_of(text):
    links = [link for tree in parse(text) for link in typedm_links(tree)]
    return pd.DataFrame(links, columns=["dependent", "link", "head", "realisation"])


print(sentence)
show(links_of(sentence))

# %% [markdown]
# ## Count types, not tokens
#
# The last column is the triple's **realisation**: the surface form that it took. For a noun that is its
# determiner, its modifiers and its number (`NN` is singular, `NNS` plural); for a verb, its auxiliaries, its tense (`VBD` is
# past, `VBN` a past participle) and its voice. `JJ` and `-j` mark an adjective. So *kicked the balls* is
# `the NNS | VBD`. This toy corpus shows why we keep the realisation.

# %%
gossip = "He kicked the bucket. " * 6
sport = "He kicked the ball. She kicks a ball. They were kicking balls. The red ball was kicked."
kicked = links_of(gossip + sport).query("link == 'obj'")
show(
    kicked.groupby("dependent")["realisation"].agg(
        occurrences="size", realisations="nunique"
    )
)

# %% [markdown]
# By occurrences, the typical thing to kick is a bucket. But an idiom is frozen: it comes in the same
# form each time, and so does a sentence that a hundred articles have copied. Something that really is
# kicked turns up in *many* forms. So TypeDM's count $O$ is the number of distinct realisations (the
# *types* in its name), and LMI is computed from that.

# %% tags=["glue"]
from helpers.lessons import corpus_words, glue
from helpers.memory import space_manifest

parts = space_manifest("typedm")["corpus"]
wikipedia = sum(part["words"] for part in parts if "wikipedia" in part["source"])
glue(words=corpus_words("typedm") / 1e6, wikipedia=wikipedia / corpus_words("typedm"))

# %% [markdown]
# ## The corpus
#
# Our TypeDM comes from {glue:text}`words:.0f` million words of open text. Of those, {glue:text}`wikipedia:.0%` are
# Wikipedia, and the rest are novels, news and magazine articles. The original had more than two billion
# (Greenberg, Sayeed and Demberg 2015), so the method is the same but the evidence is far thinner. It is also
# different text, with few recipes or shopping lists in it, and you will see that in the nouns below.
#
# ## From links to roles
#
# A **thematic role** is the part that something plays in an event. TypeDM knows only grammar, so the
# 2015 paper lets links stand in for roles:
#
# | role | who or what | links |
# | --- | --- | --- |
# | agent | does it | `sbj_tr`, `sbj_intr` |
# | patient | it is done to | `obj` |
# | instrument | it is done with | `with` |
# | location | it is done in | `in`, `at`, `on` |
#
# The **fillers** of a verb's role are the nouns on those links. We find them in the verb's vector, on inverse
# links such as `obj-1`. Where a role has several links, we add a noun's weights. The *heaviest* fillers are those with the greatest weight.

# %%
inverses = [f"{link}-1" for link in ROLE_LINKS[role]]  # from the table above
on_links = memory.contexts(f"{verb}-v").query(
    "link in @inverses and word.str.endswith('-n')"
)
by_hand = (
    on_links.groupby("word")["weight"].sum().sort_values(ascending=False, kind="stable")
)

fillers = memory.fillers(verb, role, n)
assert np.allclose(fillers, by_hand.head(n))
bars(fillers, f"The typical {role}s of “{verb}”", "The role's heaviest fillers.", "LMI")

# %% [markdown]
# Here is what the memory has for all four roles of the verb.

# %%
top = {
    each: pd.Series([bare(f) for f in memory.fillers(verb, each, 8).index])
    for each in ROLES
}
show(pd.DataFrame(top))

# %% tags=["remove-input"]
say(f"As the {role} of {em(verb)}, it offers {listing(fillers.index[:3])} first.")

# %% [markdown]
# Now look down the last two columns for nouns that are no instrument and no place. A preposition is a rough
# guide to a role: we do things *with* friends and *with* pleasure, *in* the morning and *on* purpose. The
# methods of the next lessons all have to live with that noise.
#
# ## Take-aways
#
# - TypeDM's rules give different wordings of one event the same triple.
# - It counts distinct surface forms, so idioms and copied text count for little.
# - Links stand in for roles: well for patients, loosely for instruments and locations.
#
# ## Exercises

# %% [markdown] tags=["exercise"]
# **Pencil: a hidden subject.** Which triples should *The farmer persuaded the boy to sell the cow* give for
# *sell*? Decide, then check with `links_of`.

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# (boy, `sbj_tr`, sell) and (cow, `obj`, sell). The boy sells, though the sentence never makes him the
# subject. Linguists call this control.
#
# </details>

# %% [markdown] tags=["exercise"]
# **Think: a subject that does nothing.** In *The window broke*, what link does *window* get, what role will
# it be taken for, and what role does it really have?

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# It gets `sbj_intr`, so it is taken for an agent of *break*. But the window is the patient, just as in *The
# ball broke the window*. Grammar alone cannot tell; [a semantic role labeller](semantic_roles.ipynb) often can.
#
# </details>

# %% [markdown] tags=["exercise"]
# **Code: who eats?** Write a function like `eaten`, for subjects. An active subject has the label `nsubj`.
# In a passive, *by* hangs from the verb with the label `agent`, and its noun hangs from *by* as `pobj`.


# %% tags=["answer"]
def eaters(tree):
    """The set of the lemmas of those who eat."""
    verbs = [token for token in tree if token.lemma == "eat"]
    found = [noun for verb in verbs for noun in verb.dependents("nsubj")]
    for by in [by for verb in verbs for by in verb.dependents("agent")]:
        found += by.dependents("pobj")
    found += [conjunct for noun in found for conjunct in noun.dependents("conj")]
    return {noun.lemma for noun in found}


# %% tags=["check"]
with check() as expect:
    for tree in trees:
        expect(eaters(tree), {"child"})
    expect(eaters(parse("The cake was eaten.")[0]), set())
    expect(eaters(parse("The cook and the child ate a cake.")[0]), {"cook", "child"})

# %% tags=["hidden-check"]
with check() as expect:
    expect(
        eaters(parse("The grass was eaten by the goats and the cows.")[0]),
        {"goat", "cow"},
    )
    expect(eaters(parse("The farmer said that the horse ate an apple.")[0]), {"horse"})
