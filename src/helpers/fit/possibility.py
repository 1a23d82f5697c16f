"""Whether a noun is typical in a verb's role, possible but untypical, or anomalous.

A low score does not tell *stir with the pencil* from *stir with the sofa*. The kinds of the verb's
typical fillers help: a noun of their kind is usually possible, and so is any if they are of many.
"""

import numpy as np
import pandas as pd
from scipy.special import logit, softmax

from helpers.fit.items import Item
from helpers.fit.kinds import ABSTRACT, read_kinds
from helpers.fit.regression.scorer import QuickRegression

# What each feature adds to the log odds of "typical" and of "anomalous" against "possible".
# They are a regression on the model-labelled tuning nouns of data/judged/designs.
WEIGHTS = pd.DataFrame.from_dict(
    {
        "constant": (-5.10, 0.46),
        "log odds": (1.34, -1.89),
        "association": (0.50, -0.35),
        "related to verb": (2.01, 1.40),
        "nearest filler": (3.97, -3.21),
        "share of its kind": (1.50, -1.81),
        "share of its class": (-0.02, -1.08),
        "variety of kinds": (2.62, -2.20),
        "abstract": (-0.05, 1.27),
        "worker": (-0.71, -3.36),
        "instrument": (-0.50, 1.97),
        "patient": (0.22, 0.57),
    },
    orient="index",
    columns=["typical", "anomalous"],
)


def features(quick: QuickRegression, slot: Item, nouns: pd.DataFrame) -> pd.DataFrame:
    """What the `WEIGHTS` weigh, for some of the vocabulary's `nouns` in a slot with no context."""
    words, lists = quick.features.vocabulary, quick.features.lists
    verb, rows = words.row[slot.verb], words.rows(nouns.index)
    own = lists.ranked(slot.role).get(verb) or lists.typical(verb, slot.role)[0]
    typical, vectors = words.nouns.iloc[own], words.vectors["n"]
    kinds = read_kinds().reindex(nouns.index)
    shares = read_kinds().reindex(typical.index).value_counts(normalize=True)
    of_quick = quick.features.of_nouns(slot, rows)
    return pd.DataFrame(
        {
            "constant": 1.0,
            "log odds": logit(quick.scores(slot, rows)),
            "association": of_quick["association"],
            "related to verb": of_quick["related to verb"],
            "nearest filler": (vectors[rows] @ vectors[own].T).max(axis=1, initial=0),
            "share of its kind": np.sqrt(kinds.map(shares).fillna(0)),
            "share of its class": nouns["class"].map(typical["class"].value_counts(normalize=True)),
            "variety of kinds": 1 - (shares**2).sum(),
            "abstract": kinds.isin(ABSTRACT),
            "worker": kinds == "worker",
            "instrument": slot.role == "instrument",
            "patient": slot.role == "patient",
        },
        dtype=float,
    ).fillna(0)


def probabilities(quick: QuickRegression, slot: Item, nouns: pd.DataFrame) -> pd.DataFrame:
    """How likely a reader is to call each of the `nouns` `typical`, `anomalous` or `possible`."""
    sums = (features(quick, slot._replace(given=()), nouns) @ WEIGHTS).assign(possible=0.0)
    return pd.DataFrame(softmax(sums, axis=1), sums.index, sums.columns)
