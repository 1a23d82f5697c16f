"""The features of `quick`: what a space's counts, the vectors and the lists say of an item."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from helpers.fit.items import Item
from helpers.fit.lists import TypicalFillers
from helpers.fit.vocabulary import shipped_vocabulary
from helpers.io.progress import tracked
from helpers.memory import Space
from helpers.memory.roles import ALL_LINKS
from helpers.memory.tensor import INVERSE

SIMILAR_VERBS = 20  # that lend their fillers; the shipped weights were tuned with so many


class QuickFeatures:
    """Features for words of the vocabulary, whether or not `space` has them."""

    def __init__(self, space: Space) -> None:
        self.space, self.vocabulary = space, shipped_vocabulary()
        self.lists = TypicalFillers(self.vocabulary)
        row, nouns = self.vocabulary.row, self.vocabulary.nouns
        # A phrase has its head's counts, since a space holds single words.
        self._counted = {
            pos: np.array([row.get(head, n) for n, head in enumerate(words["head"].tolist())])
            for pos, words in {"n": nouns, "v": self.vocabulary.verbs}.items()
        }
        self._frequencies = nouns["frequency"].to_numpy()
        self._is_thing = nouns["class"].isin(["food", "artefact"]).to_numpy()
        # A compound gets its head's counts only as far as the two are alike.
        vectors = self.vocabulary.vectors["n"]
        self._likeness = (vectors * vectors[self._counted["n"]]).sum(axis=1).clip(0)
        self.fillers, self._lengths = cache(self._fillers), cache(self._lengths_of)

    def of(self, items: Sequence[Item]) -> pd.DataFrame:
        """A row of features for each item. Those of its context are 0 where it has none."""
        places = defaultdict(list)
        for place, item in enumerate(items):
            places[item._replace(noun="")].append(place)
        columns: dict[str, NDArray] = defaultdict(lambda: np.empty(len(items)))
        for slot, at in tracked(places.items(), "Scoring"):
            nouns = self.vocabulary.rows([items[place].noun for place in at])
            for name, values in self.of_nouns(slot, nouns).items():
                columns[name][at] = values
        return pd.DataFrame(columns)

    def of_nouns(self, slot: Item, nouns: NDArray[np.intp] | slice) -> dict[str, NDArray]:
        """Each feature, for some rows of the vocabulary as the slot's noun."""
        words = self.vocabulary
        verb, vectors = words.row[slot.verb], words.vectors["n"][nouns]
        fillers = self.fillers(slot.role)[[self._counted["v"][verb]]]
        prototype = (fillers @ words.vectors["n"])[0]
        heads, likeness = self._counted["n"][nouns], self._likeness[nouns]
        return {
            "association": fillers.toarray()[0, heads] * likeness,
            "related to verb": vectors @ words.vectors["v"][verb],
            "like the phrase": vectors @ words.phrases[slot.role][verb],
            "prototype": vectors @ prototype / max(np.linalg.norm(prototype), 1e-9),
            "borrowed": self._borrowed(verb, slot.role, heads) * likeness,
            "noun frequency": self._frequencies[nouns],
            **self.lists.of_nouns(slot, nouns),
            **self._of_context(slot, nouns),
        }

    def has_fillers(self, verb: str, role: str) -> bool:
        """Whether any noun of the vocabulary was seen in a verb's role, or is listed for it."""
        row = self.vocabulary.row[verb]
        is_seen = self._lengths(role)[self._counted["v"][row]] > 0
        return bool(is_seen or self.lists.ranked(role).get(row))

    def _of_context(self, slot: Item, nouns: NDArray[np.intp] | slice) -> dict[str, NDArray]:
        """Each feature is a mean over the given nouns that the vocabulary has."""
        row, vectors = self.vocabulary.row, self.vocabulary.vectors["n"]
        given = {role: row[noun] for role, noun in slot.given if noun in row}
        related, shared = np.zeros((2, len(self._frequencies[nouns])))
        for role, noun in given.items():
            related += vectors[nouns] @ vectors[noun] / len(given)
            shared += self.lists.shared_events(noun, role, slot.role)[nouns] / len(given)
        return {"related to context": related, "listed with context": shared}

    def _borrowed(self, verb: int, role: str, nouns: NDArray[np.intp]) -> NDArray:
        """Each noun's weight with the most similar other verbs, as in `smoothed`."""
        vectors, lengths = self.vocabulary.vectors["v"], self._lengths(role)
        cosines = (vectors @ vectors[verb]) * (lengths > 0)
        cosines[self._counted["v"][verb]] = 0
        lenders = np.argpartition(-cosines, SIMILAR_VERBS)[:SIMILAR_VERBS]
        shares = SIMILAR_VERBS * (cosines[lenders].clip(0) / lengths[lenders].clip(1e-9))
        return np.log1p((shares @ self.fillers(role)[lenders])[nouns])

    def _lengths_of(self, role: str) -> NDArray:
        """The length of each verb's row of `fillers`."""
        return np.sqrt((self.fillers(role) * self.fillers(role)).sum(axis=1))

    def _fillers(self, role: str) -> sparse.csr_array:
        """log(1 + weight) for each verb and noun, with a word's two spellings summed."""
        linked = self.space.linked([link + INVERSE for link in ALL_LINKS[role]])
        weights = self._from_space("v") @ linked @ self._from_space("n").T
        weights.data = np.log1p(weights.data.clip(0))
        if role == "agent":
            # In "the bread bakes", the subject is the verb's patient.
            is_patient = (self.fillers("patient") > weights).multiply(self._is_thing)
            weights = weights - weights.multiply(is_patient)
        return sparse.csr_array(weights, dtype=np.float32)

    def _from_space(self, pos: str) -> sparse.csr_array:
        words, names = self.vocabulary, self.space.words
        spelt = (words.spellings.get(name, name) for name in names)
        rows = np.array([words.row.get(name, -1) if name[-1] == pos else -1 for name in spelt])
        known = np.flatnonzero(rows >= 0)
        shape = len(words.vectors[pos]), len(names)
        return sparse.csr_array((np.ones(len(known)), (rows[known], known)), shape)
