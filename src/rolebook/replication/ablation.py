"""The way from kClusters to `smoothed`, one idea at a time."""

from functools import partial

import numpy as np
import pandas as pd
from scipy.special import expit
from sklearn.preprocessing import normalize

from helpers.fit.items import find
from helpers.fit.regression.smoothed import CountFeatures, damped
from helpers.fit.regression.weights import IDEAS, contributions, read_weights
from helpers.fit.scoring import ThematicFit
from helpers.memory import Space
from rolebook.training.tuning import known_rows


def ablation(items: pd.DataFrame, space: Space) -> pd.DataFrame:
    """A column of scores for each step."""
    counts = CountFeatures(space)
    known = known_rows(items, partial(find, space))["item"]
    features = counts.of(known.tolist())
    plain, scaled = (ThematicFit(space, "kclusters", unit_length=each) for each in (False, True))
    steps = {
        "kClusters": plain.score_table(items)["score"],
        "unit-length vectors": scaled.score_table(items)["score"],
        "every filler, damped": _sparse_prototype(known, counts),
    }
    for idea in IDEAS:
        parts = contributions(read_weights(idea), features, known.tolist())
        steps[idea] = expit(parts.sum(axis=1)).set_axis(known.index)
    return pd.DataFrame(steps, items.index)


def _sparse_prototype(items: pd.Series, counts: CountFeatures) -> pd.Series:
    """The feature `prototype` as it would be without the SVD."""
    vectors = normalize(damped(counts.space.vectors(counts.space.words)))
    vectors.resize(len(counts.kinds), vectors.shape[1])
    scores = pd.Series(np.nan, items.index)
    for (verb, role), part in items.groupby([items.str[0], items.str[1]]):
        prototype = normalize(counts.fillers(role)[counts.rows([verb])] @ vectors).toarray()[0]
        scores[part.index] = vectors[counts.rows([item.noun for item in part])] @ prototype
    return scores
