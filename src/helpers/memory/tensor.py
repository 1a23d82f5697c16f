"""Unfold a tensor of triples, and its inverse, into a sparse matrix of words by contexts."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from helpers.memory.weighting import AXES

INVERSE = "-1"


class Slices(NamedTuple):
    """A row for each of `words`, and a column for each context `link * len(words) + word`."""

    words: NDArray[np.object_]
    links: NDArray[np.object_]
    contexts: NDArray[np.int64]
    matrix: sparse.csr_array


def slices(triples: pd.DataFrame) -> Slices:
    """Each word's slice of the triples. Words, links and contexts are sorted, whatever came in."""
    columns = [triples[axis].astype("category").cat for axis in AXES]
    dependents, given, heads = (column.categories.to_numpy(object).tolist() for column in columns)
    words = sorted(dict.fromkeys(dependents + heads))
    links = with_inverses(given)
    word_number, link_number = ({name: i for i, name in enumerate(n)} for n in (words, links))
    dependent, link, head = (
        np.array([number[name] for name in names], np.int32).take(column.codes)
        for column, names, number in zip(
            columns,
            (dependents, given, heads),
            (word_number, link_number, word_number),
            strict=True,
        )
    )
    inverse_link = np.roll(np.arange(len(links), dtype=np.int32), len(links) // 2).take(link)
    forward, forward_contexts = _contexts(link, head, len(words))
    inverse, inverse_contexts = _contexts(inverse_link, dependent, len(words))
    inverse += len(forward_contexts)

    rows, weights = np.concatenate([dependent, head]), np.tile(triples["weight"].to_numpy(float), 2)
    cells = np.concatenate([forward, inverse], dtype=np.int32)
    contexts = np.concatenate([forward_contexts, inverse_contexts])
    del dependent, link, head, inverse_link, forward, inverse
    if any(name.endswith(INVERSE) for name in given):
        # The two halves overlap, and an inverse that was given keeps its own weight.
        contexts, merged = np.unique(contexts, return_inverse=True)
        cells = merged[cells].astype(np.int32)
        _, first = np.unique(cells * np.int64(len(words)) + rows, return_index=True)
        rows, cells, weights = rows[first], cells[first], weights[first]
    matrix = sparse.csr_array((weights, (rows, cells)), (len(words), len(contexts)))
    matrix.eliminate_zeros()
    return Slices(np.array(words, object), np.array(links, object), contexts, matrix)


def with_inverses(links: Iterable[str]) -> list[str]:
    """The plain links in order, and then the inverse of each."""
    plain = sorted({link.removesuffix(INVERSE) for link in links})
    return plain + [link + INVERSE for link in plain]


def _contexts(
    link: NDArray[np.int32], word: NDArray[np.int32], words: int
) -> tuple[NDArray, NDArray]:
    """The number of each (link, word) pair among the distinct pairs, and those pairs in order."""
    keys = link * np.int64(words) + word
    if (keys[1:] >= keys[:-1]).all():  # as a built space stores them: no need to hash
        new = np.ones(len(keys), bool)
        new[1:] = keys[1:] != keys[:-1]
        return new.cumsum(dtype=np.int32) - 1, keys[new]
    numbers, distinct = pd.factorize(keys, sort=True, size_hint=len(keys) // 8)
    return numbers.astype(np.int32), distinct
