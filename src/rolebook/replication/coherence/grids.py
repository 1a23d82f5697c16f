"""Baselines that score an entity grid (Barzilay and Lapata 2005, Elsner and Charniak 2011)."""

from collections.abc import Sequence
from itertools import product

import numpy as np
from numpy.typing import NDArray
from sklearn.decomposition import LatentDirichletAllocation
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.preprocessing import normalize

from helpers.implicit.coherence.grid import MODIFIERS, ROLES, Noun, Nouns, entity_grid

Codes = NDArray[np.intp]
_SALIENCES = 4  # an entity is in one sentence, in two, in three, or in more
_KINDS = list(product([False, True], repeat=3))  # ever a name, ever plural, ever modified
_BACK_OFF = 10  # the weight, in cells, of what is known without the extension
_TOPICS = 20  # few, since they are learnt from some hundreds of texts
_NEARNESS = (0.2, 0.5, 0.8, 0.95)  # the cosines that divide its bands


class EntityGrid:
    """Predicts each cell from the two above it, and from how many sentences its entity is in."""

    heads_only = True

    def __init__(self, texts: Sequence[Nouns]) -> None:
        roles = len(ROLES)
        counts = np.zeros((roles, roles, _SALIENCES, len(_KINDS), roles))
        for text in texts:
            np.add.at(counts, self._cells(text), 1)
        of_any_kind = counts.sum(axis=-2, keepdims=True) + 1
        counts += _BACK_OFF * of_any_kind / of_any_kind.sum(axis=-1, keepdims=True)
        self._logs = np.log(counts / counts.sum(axis=-1, keepdims=True))

    def score(self, text: Nouns) -> float:
        """The log probability of the text's grid."""
        return float(self._logs[self._cells(text)].sum())

    def _cells(self, text: Nouns) -> tuple[Codes, ...]:
        """For each cell: the two roles above it, its salience, its kind, and its role."""
        entities, grid = entity_grid(text, heads_only=self.heads_only)
        above = np.pad(grid, ((2, 0), (0, 0)))
        salience = np.minimum((grid > 0).sum(axis=0), _SALIENCES) - 1
        return above[:-2], above[1:-1], salience, self._kinds(entities, grid), grid

    def _kinds(self, entities: dict[str, list[Noun]], grid: Codes) -> Codes:
        """What an extension also knows of each cell, or of each column, as a small number."""
        return np.zeros_like(grid)


class EntitySpecificGrid(EntityGrid):
    """Also knows if an entity is ever a name, plural or modified, and counts modifying nouns."""

    heads_only = False

    def _kinds(self, entities: dict[str, list[Noun]], grid: Codes) -> Codes:
        kinds = []
        for nouns in entities.values():
            is_name = any(noun.is_name for noun in nouns)
            is_plural = any(noun.is_plural for noun in nouns)
            is_modified = any(MODIFIERS.intersection(noun.form) for noun in nouns)
            kinds.append(_KINDS.index((is_name, is_plural, is_modified)))
        return np.array(kinds, np.intp)


class TopicalGrid(EntityGrid):
    """Also knows how near in topic an entity is to the other nouns of the sentence before."""

    def __init__(self, texts: Sequence[Nouns]) -> None:
        counter = CountVectorizer(analyzer=lambda text: [n.word for s in text for n in s], min_df=2)
        counts = counter.fit_transform(texts)
        topics = LatentDirichletAllocation(_TOPICS, random_state=0).fit(counts).components_
        self._row = counter.vocabulary_
        self._vectors = np.vstack([normalize(topics.T), np.zeros(_TOPICS)])  # the last is unknown
        super().__init__(texts)

    def _kinds(self, entities: dict[str, list[Noun]], grid: Codes) -> Codes:
        vectors = self._vectors[[self._row.get(word, -1) for word in entities]]
        cosines = vectors @ vectors.T
        np.fill_diagonal(cosines, 0)
        before = np.pad(grid, ((1, 0), (0, 0)))[:-1] > 0
        nearest = [cosines[present].max(axis=0, initial=0) for present in before]
        return np.digitize(nearest, _NEARNESS)
