"""A linear classifier over hashed features, applied from plain arrays."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

Keys = NDArray[np.uint32]
STEP = 0.01  # weights are stored as whole multiples of this, which makes most of them zero


def one_hot(keys: Keys, vocabulary: pd.Index) -> sparse.csr_array:
    """A row for each candidate, with a 1 for each of its features that the vocabulary has."""
    columns = np.empty(keys.shape[::-1], np.int32)
    for feature, row in enumerate(keys):
        columns[:, feature] = vocabulary.get_indexer(row)
    known = columns >= 0
    ends = np.concatenate([[0], known.sum(axis=1).cumsum()]).astype(np.int32)
    entries = (np.ones(ends[-1], np.float32), columns[known], ends)
    return sparse.csr_array(entries, (len(columns), len(vocabulary)))


def classifier_arrays(name: str, vocabulary: Keys, weights: NDArray) -> dict[str, NDArray]:
    """What a `Classifier` is stored as, from a row of weights for each key of a sorted list."""
    steps = np.round(weights / STEP).astype(np.int16)
    used = steps.any(axis=1)
    return {
        f"{name}_key_gaps": np.diff(vocabulary[used], prepend=np.uint32(0)),  # gaps pack tighter
        f"{name}_weights": steps[used],
    }


class Classifier:
    """A class's score is the sum of its weights for the features that a candidate has."""

    def __init__(self, name: str, arrays: Mapping[str, NDArray]) -> None:
        self._vocabulary = pd.Index(arrays[f"{name}_key_gaps"].cumsum(dtype=np.uint32))
        # An unknown feature is looked up as -1, and finds this last row of zeros.
        self._steps = np.pad(arrays[f"{name}_weights"], ((0, 1), (0, 0)))

    def scores(self, keys: Keys) -> NDArray[np.float32]:
        """A row for each candidate and a column for each class."""
        # Sums of whole numbers are exact, so every machine breaks a near tie the same way.
        # Sixteen bits hold scores up to 327, and an SVM's stay within a few units of zero.
        total = np.zeros((keys.shape[1], self._steps.shape[1]), np.int16)
        for row in keys:
            total += self._steps.take(self._vocabulary.get_indexer(row), axis=0)
        return total * np.float32(STEP)
