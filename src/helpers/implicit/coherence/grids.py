"""The entity grid (Barzilay and Lapata 2005), and two extensions (Elsner and Charniak 2011)."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from sklearn.decomposition import LatentDirichletAllocation
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.preprocessing import normalize

from helpers.implicit.coherence.nouns import ROLES, Noun, Nouns, is_modified

Codes = NDArray[np.intp]
_R, _SALIENCES, _KINDS = len(ROLES), 4, 8
_BACK_OFF = 10  # the weight, in cells, of what is known without the extension
_TOPICS, _NEARNESS = 20, (0.2, 0.5, 0.8, 0.95)


def entity_grid(text: Nouns, *, heads_only: bool = True) -> tuple[dict[str, list[Noun]], Codes]:
    """Each entity's nouns, and its highest role in each sentence: a row a sentence.

    Args:
        text: What `nouns_of` gives.
        heads_only: Leave out nouns that only modify another.

    Returns:
        The nouns by their word, and the grid with a column for each word.
    """
    entities: dict[str, list[Noun]] = {}
    cells = []
    for row, sentence in enumerate(text):
        for noun in sentence:
            if not noun.is_pronoun and (noun.is_head or not heads_only):
                entities.setdefault(noun.word, []).append(noun)
                cells.append((noun.role, row, noun.word))
    column = {word: place for place, word in enumerate(entities)}
    grid = np.zeros((len(text), len(entities)), np.intp)
    for role, row, word in sorted(cells):
        grid[row, column[word]] = role
    return entities, grid


class EntityGrid:
    """Predicts each cell from the two above it, and from how many sentences its entity is in."""

    heads_only = True

    def __init__(self, texts: Sequence[Nouns]) -> None:
        counts = np.zeros((_R * _R * _SALIENCES, _KINDS, _R))
        for text in texts:
            np.add.at(counts, self._cells(text), 1)
        plain = counts.sum(axis=1, keepdims=True) + 1
        counts += _BACK_OFF * plain / plain.sum(axis=2, keepdims=True)
        self._logs = np.log(counts / counts.sum(axis=2, keepdims=True))

    def score(self, text: Nouns) -> float:
        """The log probability of the text's grid."""
        return float(self._logs[self._cells(text)].sum())

    def _cells(self, text: Nouns) -> tuple[Codes, Codes, Codes]:
        entities, grid = entity_grid(text, heads_only=self.heads_only)
        above = np.pad(grid, ((2, 0), (0, 0)))
        salience = np.minimum((grid > 0).sum(axis=0), _SALIENCES) - 1
        history = (above[:-2] * _R + above[1:-1]) * _SALIENCES + salience
        return history, np.broadcast_to(self._kinds(entities, grid), grid.shape), grid

    def _kinds(self, entities: dict[str, list[Noun]], grid: Codes) -> Codes:
        """What else is known of each cell, as a number below `_KINDS`."""
        return np.zeros_like(grid)


class EntitySpecificGrid(EntityGrid):
    """Also knows if an entity is ever a name, plural or modified, and counts modifying nouns."""

    heads_only = False

    def _kinds(self, entities: dict[str, list[Noun]], grid: Codes) -> Codes:
        fields = (
            [(n.is_name, n.is_plural, is_modified(n)) for n in own] for own in entities.values()
        )
        kinds = [np.any(each, axis=0) @ (4, 2, 1) for each in fields]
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
