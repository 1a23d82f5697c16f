"""The features of `smoothed`, which all come from one space's counts.

A truncated singular value decomposition gives each word a short, dense vector, so that two words
can be alike though they share no context.
"""

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from helpers.fit.context import companion_links
from helpers.fit.items import Item
from helpers.fit.regression.quick import SIMILAR_VERBS
from helpers.io import paths
from helpers.memory import ROLE_LINKS, Space
from helpers.memory.tensor import INVERSE

DIMENSIONS = 200  # the shipped weights were tuned with so many
_BASIS_WORDS, _BASIS_CONTEXTS = 15_000, 100_000  # more of either is slower and no better
_CACHE_FORMAT = 1
_LENDERS = 3000  # the verbs with most contexts; a rare verb has little to lend
_FEW_CONTEXTS = 100  # below this, words count as about equally rare
_AT_ONCE = 2000  # items, whose verbs' cosines with the lenders then take 24 MB

Dense = NDArray[np.float32]
Places = NDArray[np.intp]


class CountFeatures:
    """What `space` says of items. A word that it lacks has an empty last row in every matrix."""

    def __init__(self, space: Space) -> None:
        self.space = space
        self._row = {word: row for row, word in enumerate(space.words)}
        self.kinds = np.array([word[-1] for word in space.words] + ["n"])
        self.vectors = np.pad(embedding(space), ((0, 1), (0, 0)))
        self._sizes = np.concatenate([space.sizes, [0]])
        common = commonest(self._sizes[:-1], self.kinds[:-1])
        self._lenders = common[self.kinds[common] == "v"][:_LENDERS]
        self._linked = cache(self._nouns_linked)
        self._companion_links = cache(lambda given, role: companion_links(space, given, role))

    def rows(self, words: Sequence[str]) -> Places:
        """The row of each word."""
        return np.array([self._row.get(word, len(self._row)) for word in words], np.intp)

    def fillers(self, role: str) -> sparse.csr_array:
        """In each verb's row, the damped weights of the nouns in its role."""
        return self._linked(tuple(link + INVERSE for link in ROLE_LINKS[role]))

    def has_fillers(self, verb: str, role: str) -> bool:
        """Whether any noun was seen in a verb's role."""
        ends, row = self.fillers(role).indptr, self._row[verb]
        return bool(ends[row + 1] > ends[row])

    def companions(self, given: str, role: str) -> sparse.csr_array:
        """In each noun's row, the damped weights of the nouns that it shares events with."""
        return self._linked(self._companion_links(given, role))

    def similar_verbs(self, verbs: Places) -> tuple[Places, Dense]:
        """For each verb, the rows of the others that are most like it, and their cosines."""
        distinct, place = np.unique(verbs, return_inverse=True)
        cosines = self.vectors[distinct] @ self.vectors[self._lenders].T
        cosines[distinct[:, None] == self._lenders] = 0
        count = min(SIMILAR_VERBS, len(self._lenders))
        nearest = np.argpartition(-cosines, count - 1, axis=1)[:, :count]
        return self._lenders[nearest][place], np.take_along_axis(cosines, nearest, 1).clip(0)[place]

    def of(self, items: Sequence[Item]) -> pd.DataFrame:
        """A row of features for each item. Those of its context are 0 where it has none."""
        verbs, nouns = self.rows([i.verb for i in items]), self.rows([i.noun for i in items])
        names = ("prototype", "association", "borrowed", "seen together", "companions")
        features = {name: np.zeros(len(items)) for name in names}
        for role, at in by_role(items):
            fillers, verb, noun = self.fillers(role), verbs[at], nouns[at]
            features["prototype"][at] = likeness(fillers, verb, self.vectors, self.vectors[noun])
            features["association"][at] = fillers[verb, noun]
            features["borrowed"][at] = self._borrowed(fillers, verb, noun)
        for given, role, at, words, share in by_context(items):
            companions, other, noun = self.companions(given, role), self.rows(words), nouns[at]
            features["seen together"][at] += share * companions[other, noun]
            like = likeness(companions, other, self.vectors, self.vectors[noun])
            features["companions"][at] += share * like
        for name, rows in (("noun frequency", nouns), ("verb frequency", verbs)):
            # Its number of contexts stands for a word's frequency, which not every space records.
            features[name] = np.log(_FEW_CONTEXTS + self._sizes[rows])
        return pd.DataFrame(features)

    def _borrowed(self, fillers: sparse.csr_array, verbs: Places, nouns: Places) -> Dense:
        lenders, cosines = self.similar_verbs(verbs)
        lent = fillers[lenders.ravel(), nouns.repeat(lenders.shape[1])].reshape(lenders.shape)
        # A verb with many fillers says less by having this one.
        lengths = np.sqrt((fillers * fillers).sum(axis=1)).clip(1e-9)
        return np.log1p(SIMILAR_VERBS * (cosines * lent / lengths[lenders]).sum(axis=1))

    def _nouns_linked(self, links: tuple[str, ...]) -> sparse.csr_array:
        matrix = damped(self.space.linked(links))
        matrix.resize(len(self.kinds), len(self.kinds))
        matrix.data *= self.kinds[matrix.indices] == "n"
        matrix.eliminate_zeros()
        matrix.sort_indices()
        return matrix


def likeness(weights: sparse.csr_array, rows: Places, vectors: Dense, nouns: Dense) -> Dense:
    """The cosine of each of `nouns` with the sum of `vectors` that its row of `weights` makes."""
    distinct, place = np.unique(rows, return_inverse=True)
    return (normalize(weights[distinct] @ vectors)[place] * nouns).sum(axis=1)


def by_role(items: Sequence[Item]) -> Iterator[tuple[str, Places]]:
    """The places of the items of each role, in portions that bound the memory."""
    roles = np.array([item.role for item in items])
    for role in np.unique(roles):
        places = np.flatnonzero(roles == role)
        for start in range(0, len(places), _AT_ONCE):
            yield str(role), places[start : start + _AT_ONCE]


def by_context(items: Sequence[Item]) -> Iterator[tuple[str, str, Places, list[str], NDArray]]:
    """A given role, a scored role, the items with both, their given nouns, and each one's share.

    Several given nouns share one weight, so that a longer context does not drown the verb.
    """
    for role, places in by_role(items):
        for given in ROLE_LINKS:
            if at := [i for i in places if given in dict(items[i].given)]:
                nouns = [dict(items[i].given)[given] for i in at]
                shares = [1 / len(items[i].given) for i in at]
                yield given, role, np.array(at), nouns, np.array(shares)


def damped(weights: sparse.csr_array) -> sparse.csr_array:
    """log(1 + weight), so that a few heavy triples do not drown the rest."""
    result = weights.astype(np.float32)
    result.data = np.log1p(result.data.clip(0))
    return result


def embedding(space: Space) -> Dense:
    """A vector of length 1 for each of `space.words`. Those of a large space are cached."""
    matrix = damped(space.vectors(space.words))
    kinds = np.array([word[-1] for word in space.words])
    if len(kinds) < _BASIS_WORDS:
        return _reduced(matrix, kinds)
    digest = hashlib.sha256()
    for part in (matrix.indptr, matrix.indices, matrix.data, kinds):
        digest.update(part.tobytes())
    file = paths.cache() / "vectors" / f"v{_CACHE_FORMAT}-{digest.hexdigest()[:24]}.npy"
    with suppress(OSError, ValueError, EOFError):
        return np.load(file)
    vectors = _reduced(matrix, kinds)
    with suppress(OSError), paths.staged(file) as draft:  # a full cache only costs time
        np.save(draft, vectors)
    return vectors


def centred(vectors: Dense, kinds: NDArray[np.str_], common: NDArray[np.intp]) -> Dense:
    """Unit vectors, less what the `common` words of their part of speech all share."""
    vectors = normalize(vectors)
    present = vectors.any(axis=1)
    for kind in np.unique(kinds[common]):
        vectors[(kinds == kind) & present] -= vectors[common[kinds[common] == kind]].mean(axis=0)
    return normalize(vectors)


def commonest(sizes: NDArray[np.integer], kinds: NDArray[np.str_]) -> NDArray[np.intp]:
    """The rows of the nouns and verbs that have most contexts."""
    return np.argsort(-sizes * (kinds != "j"), kind="stable")[:_BASIS_WORDS]


def _reduced(matrix: sparse.csr_array, kinds: NDArray[np.str_]) -> Dense:
    basis = commonest(np.diff(matrix.indptr), kinds)
    sharing = np.bincount(matrix[basis].indices, minlength=matrix.shape[1])
    matrix = normalize(matrix[:, np.sort(np.argsort(-sharing, kind="stable")[:_BASIS_CONTEXTS])])
    # With nearly as many dimensions as words, nothing would be smoothed.
    dimensions = min(DIMENSIONS, max(2, len(basis) // 4))
    _, values, axes = randomized_svd(matrix[basis], dimensions, n_iter=1, random_state=0)
    # Each axis counts alike: the first few would otherwise decide every cosine.
    real = values > 1e-4 * values[0]
    return centred(matrix @ (axes[real].T / values[real]), kinds, basis)
