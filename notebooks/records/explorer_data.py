# ---
# jupyter:
#   jupytext:
#     cell_metadata_filter: tags,-all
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
# ---

# %% [markdown]
# # The explorer's data
#
# The explorer works without Python, so all that it can show is computed here, in about three minutes:
#
# ```bash
# rolebook run records/explorer_data -p record true
# ```

# %% tags=["parameters"]
verbs = 200  # how many verbs to take
out = ""  # a folder that gets this run's tables as CSV files
record = False  # replace the recorded tables; only a run with the defaults can

# %%
from itertools import product

import pandas as pd

from helpers.fit import PAPER_METHODS, ThematicFit
from helpers.memory import ROLES, SPACES, bare, open_space
from rolebook.records import report

METHODS = [*PAPER_METHODS, "em", "nmf", "smoothed", "quick"]
EVERYDAY = """eat cut serve drink break check write read drive cook bake paint wash clean
open close build buy sell teach arrest kill shoot stab attack hunt catch throw kick play
sing dance swim sleep pray study draw dig plant feed ride fly wear repair measure stir
steal pay cure hire frighten entertain interview convict rescue burn pour carry hit"""
PROBES = {
    "agent": "child doctor farmer police company dog storm idea",
    "patient": "cake water book house money prisoner tree idea",
    "instrument": "knife spoon pen gun computer hand friend idea",
    "location": "kitchen school forest court street river morning idea",
}
spaces = {name: open_space(name) for name in SPACES}
typedm = spaces["typedm"]


# %%
def transitivity(verb):
    return typedm.fillers(verb, "patient", None).sum() / typedm.frequencies[verb]


def candidates(verb, role):
    """Two fillers that help to make the prototypes, two from further down, and the probes."""
    fillers = typedm.fillers(verb, role, 40).index.map(bare)
    attested = [fillers[place] for place in (0, 5, 22, 35) if place < len(fillers)]
    return dict.fromkeys([*attested, *PROBES[role].split()])


# The 30 commonest verbs, such as "have" and "make", select for very little.
common = pd.Series(typedm.frequencies).filter(regex="^[a-z]+-v$").nlargest(400)[30:]
shares = common.index.to_series().map(transitivity)
transitive = shares.index[shares > shares.median()].map(bare)
chosen = list(dict.fromkeys([*EVERYDAY.split(), *transitive]))[:verbs]
items = pd.DataFrame(
    [(*slot, noun) for slot in product(chosen, ROLES) for noun in candidates(*slot)],
    columns=["verb", "role", "noun"],
)

# %%
fillers, scores = [], []
for name, space in spaces.items():
    kclusters = ThematicFit(space, "kclusters")
    fits = [kclusters.explain(*item) for item in items.itertuples(index=False)]
    for (verb, role), fit in {(bare(f.verb), f.role): f for f in fits}.items():
        cluster = {word: i for i, words in enumerate(fit.clusters) for word in words}
        for word, weight in zip(fit.fillers, fit.weights, strict=True):
            fillers.append((name, verb, role, bare(word), weight, cluster[word]))
    table = items.assign(space=name)
    table["winner"] = [f.clusters.index(f.winner) if f.winner else -1 for f in fits]
    for method in METHODS:
        table[method] = ThematicFit(space, method).score_table(items)["score"]
    scores.append(table)

COLUMNS = ["space", "verb", "role", "filler", "weight", "cluster"]
tables = {
    "fillers": pd.DataFrame(fillers, columns=COLUMNS).round(1),
    "scores": pd.concat(scores, ignore_index=True).round(2),
}
options = {"notebook": "records/explorer_data", "record": record, "out": out}
print(report("explorer_data", tables, {"verbs": verbs}, tolerance=0.03, **options))
