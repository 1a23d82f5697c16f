"""Centroid, the baseline of Greenberg, Sayeed and Demberg (2015, section 2.2.3).

The vectors of a role's top fillers are added up, and the sum is the role's one prototype. A noun's
thematic fit is the cosine of its own vector with that prototype.
"""

from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

Vector: TypeAlias = NDArray[np.float64]
Rows: TypeAlias = NDArray[np.float64] | sparse.csr_array  # a vector in each row


class Senses(NamedTuple):
    """What each method makes of the fillers: their `prototypes`, and each filler's cluster."""

    prototypes: Rows
    labels: NDArray[np.int64]


def centroid(fillers: Rows) -> Vector:
    """The sum of some vectors. It points where their mean does, which is all that a cosine sees.

    >>> centroid(np.array([[4, 3], [0, 5]])).tolist()
    [4, 8]
    """
    return fillers.sum(axis=0)


def cosine(a: NDArray, b: NDArray) -> NDArray[np.float64]:
    """The cosine of the angle between two vectors: 1 if they point alike, 0 if they share nothing.

    Either may be several rows, and each row then gets a cosine.

    >>> float(cosine(np.array([4, 3]), np.array([0, 5])))
    0.6
    """
    return (a * b).sum(axis=-1) / (length(a) * length(b))


def length(vectors: Rows) -> NDArray[np.float64]:
    """The length of a vector, or of each row."""
    return np.sqrt((vectors * vectors).sum(axis=-1))


def one_centroid(fillers: Rows) -> Senses:
    """The method Centroid: all the fillers are one cluster."""
    return Senses(np.array([centroid(fillers)]), np.zeros(fillers.shape[0], int))
