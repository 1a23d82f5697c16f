"""Model-written lists of each verb's typical fillers, which text seldom bothers to name."""

from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from helpers.fit.items import Item
from helpers.fit.vocabulary import Vocabulary
from helpers.io.manifests import read_manifest
from helpers.io.paths import DATA

LISTS_FORMAT = 1
SHIPPED = DATA / "lists" / "typical"

# These were chosen on SP-10K and DTFit.
LENDERS = 20  # the similar verbs whose lists a verb borrows
LENDER_POWER = 4  # of a lender's cosine, so that the nearest few lend most
MOST_NOUNS = 50  # in a list with what it has borrowed
SHARPNESS = 10  # near 0, likeness is the mean cosine with a list; if large, the greatest


def read_lists(folder: Path = SHIPPED) -> pd.DataFrame:
    """The `nouns` that each `reader` gave for a `verb` and `role`, the most typical first."""
    read_manifest(folder, "lists", LISTS_FORMAT)
    table = pd.read_csv(folder / "lists.csv", keep_default_na=False)
    return table.assign(nouns=[text.split(", ") if text else [] for text in table["nouns"]])


class TypicalFillers:
    """Each verb's first lists. Verbs and nouns are rows of the `vocabulary`."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._words = vocabulary
        table = read_lists().drop_duplicates(["verb", "role"])
        self._table = table.assign(verb=(table["verb"] + "-v").map(vocabulary.row)).dropna()
        self._verbs = np.unique(self._table["verb"].to_numpy(np.intp))
        self._vectors = vocabulary.vectors["v"][self._verbs]
        self.ranked, self._weights = cache(self._ranked), cache(self._weights_of)

    def typical(self, verb: int, role: str) -> tuple[NDArray[np.intp], NDArray]:
        """The nouns of a verb's own list and of the similar verbs' lists, and each one's weight.

        The lenders together count as much as the verb's own list, which it may lack.
        """
        cosines = (self._vectors @ self._words.vectors["v"][verb]) * (self._verbs != verb)
        nearest = np.argsort(-cosines)[:LENDERS]
        shares = cosines[nearest].clip(1e-6) ** LENDER_POWER
        lists = self._weights(role)[[verb, *self._verbs[nearest]]]
        weights = np.concatenate([[1.0], shares / shares.sum()]) @ lists
        nouns = np.flatnonzero(weights)
        nouns = nouns[np.argsort(-weights[nouns], kind="stable")[:MOST_NOUNS]]
        return nouns, weights[nouns]

    def of_nouns(self, slot: Item, nouns: NDArray[np.intp] | slice) -> dict[str, NDArray]:
        """Each feature of the lists, for some nouns as the slot's noun."""
        vectors = self._words.vectors["n"]
        typical, weights = self.typical(self._words.row[slot.verb], slot.role)
        listed = np.zeros(len(vectors))
        listed[typical] = weights
        closeness = np.exp(SHARPNESS * (vectors[nouns] @ vectors[typical].T))
        mean = closeness @ (weights / weights.sum()) if len(typical) else np.ones(len(closeness))
        return {"listed": listed[nouns], "like the list": np.log(mean) / SHARPNESS}

    def shared_events(self, given: int, its_role: str, role: str) -> NDArray:
        """For every noun, how far it is listed in `role` by the verbs that list a `given` noun.

        That is the root of a cosine: *mechanic* is an agent where *brake* is a patient.
        """
        verbs, lists = self._weights(its_role)[:, [given]].toarray()[:, 0], self._weights(role)
        lengths = np.linalg.norm(verbs) * np.sqrt((lists * lists).sum(axis=0))
        return np.sqrt(verbs @ lists / lengths.clip(1e-9))

    def _ranked(self, role: str) -> dict[int, list[int]]:
        """Each listed verb's own nouns, in their order."""
        lists = self._table[self._table["role"] == role]
        readings = {noun: self._words.look_up(noun, "n") for noun in set().union(*lists["nouns"])}
        # A "food court" is no court, so a phrase without a vector of its own is left out.
        rows = {n: self._words.row[r.word] for n, r in readings.items() if r.word and not r.is_head}
        ranked: dict[int, list[int]] = {verb: [] for verb in self._verbs.tolist()}
        for verb, nouns in zip(lists["verb"], lists["nouns"], strict=True):
            ranked[int(verb)] += dict.fromkeys(rows[noun] for noun in nouns if noun in rows)
        return ranked

    def _weights_of(self, role: str) -> sparse.csr_array:
        """For each verb and noun, 1 / log₂(1 + rank): the first has 1, and the fifteenth 0.25."""
        lists = self.ranked(role).items()
        cells = [(verb, noun, rank) for verb, own in lists for rank, noun in enumerate(own, 1)]
        verbs, nouns, ranks = np.array(cells, np.intp).reshape(-1, 3).T
        shape = len(self._words.verbs), len(self._words.nouns)
        return sparse.csr_array((1 / np.log2(1 + ranks), (verbs, nouns)), shape)
