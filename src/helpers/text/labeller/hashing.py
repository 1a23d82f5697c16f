"""Feature hashing: a string, or a conjunction of attributes, becomes one number.

A stored labeller keeps its weights under these numbers, so the arithmetic is part of its format.
"""

from collections.abc import Iterable, Mapping, Sequence
from zlib import crc32

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Codes = NDArray[np.uint64]
Keys = NDArray[np.uint32]

# Knuth's multiplicative hash, by 2⁶⁴ over the golden ratio. A product mixes only towards its high
# bits, so those are then folded back into the low ones.
_MULTIPLIER, _FOLD = np.uint64(0x9E3779B97F4A7C15), np.uint64(29)


def codes(names: Iterable[str]) -> Codes:
    """A number for each string. Unlike Python's `hash`, it is the same in every process."""
    places, distinct = pd.factorize(np.array([*names], object))
    return np.array([crc32(name.encode()) for name in distinct], np.uint64)[places]


def combined(*columns: NDArray) -> Codes:
    """One code for each row of some columns, which depends on their values and on their order."""
    code = np.zeros(len(columns[0]), np.uint64)
    for column in columns:
        code += column.astype(np.uint64, copy=False)
        code *= _MULTIPLIER  # modulo 2⁶⁴
        code ^= code >> _FOLD
    return code


def upwards(labels: Codes) -> Codes:
    """Other codes for the same labels, to tell a step up the tree from a step down."""
    return np.invert(labels)


def keys(attributes: Mapping[str, NDArray], features: Sequence[str]) -> Keys:
    """A row for each feature, such as `p.lemma+a.dep`, and a column for each candidate."""
    size = len(next(iter(attributes.values())))
    hashed = np.empty((len(features), size), np.uint32)
    for row, feature, name_code in zip(hashed, features, codes(features), strict=True):
        first, *rest = (attributes[name] for name in feature.split("+"))
        # With its feature's name mixed in, one value has different keys in different features.
        named = np.bitwise_xor(first.astype(np.uint64, copy=False), name_code)
        row[:] = combined(named, *rest) // np.uint64(2**32)  # the high half is the better mixed
    return hashed
