"""The way from kClusters to `blend`, one idea at a time."""

import numpy as np
import pandas as pd
from scipy.special import expit
from sklearn.preprocessing import normalize

from helpers.fit.items import Item, find
from helpers.fit.scoring import ThematicFit
from helpers.fit.smoothing.count_features import CountFeatures
from helpers.fit.smoothing.embedding import damped
from helpers.fit.smoothing.regression import MethodFeatures
from helpers.fit.smoothing.weights import IDEAS, contributions, read_weights


def feature_table(items: pd.DataFrame, features: MethodFeatures) -> pd.DataFrame:
    """The `item` and the features of each row whose words are known, without any context."""
    elsewhere = features.pretrained.knows if features.pretrained else None
    typed = map(Item, items["verb"], items["role"], items["noun"])
    found = [find(features.counts.space, item, elsewhere) for item in typed]
    known = [each.item for each in found if each.known]
    table = features.of(known).assign(item=known)
    return table.set_axis(items.index[[each.known for each in found]])


def parts_of(table: pd.DataFrame, idea: str) -> pd.DataFrame:
    """What each feature of a `feature_table` adds, with the weights of `IDEAS` up to this one."""
    return contributions(read_weights(idea), table, list(table["item"])).set_axis(table.index)


def ablation(items: pd.DataFrame, table: pd.DataFrame, counts: CountFeatures) -> pd.DataFrame:
    """A column of scores for each step. `table` is the items' `feature_table`, for `blend`."""
    plain, scaled = (ThematicFit(counts.space, unit_length=each) for each in (False, True))
    steps = {
        "kClusters": plain.score_table(items)["score"],
        "unit-length vectors": scaled.score_table(items)["score"],
        "every filler, damped": _sparse_prototype(table["item"], counts),
    }
    steps |= {idea: expit(parts_of(table, idea).sum(axis=1)) for idea in IDEAS}
    return pd.DataFrame(steps, items.index)


def _sparse_prototype(items: pd.Series, counts: CountFeatures) -> pd.Series:
    """The feature `prototype` as it would be without the SVD."""
    vectors = normalize(damped(counts.space.vectors(counts.space.words)))
    vectors.resize(len(counts.kinds), vectors.shape[1])
    scores = pd.Series(np.nan, items.index)
    for (verb, role), own in items.groupby([items.str[0], items.str[1]]):
        prototype = normalize(counts.fillers(role)[counts.rows([verb])] @ vectors).toarray()[0]
        scores[own.index] = vectors[counts.rows([item.noun for item in own])] @ prototype
    return scores
