"""What the labeller knows of words: their possible rolesets, and classes of similar words."""

from collections import defaultdict
from collections.abc import Mapping
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from helpers.text.labeller.forest import Forest, Rows, ranges, value
from helpers.text.labeller.hashing import Codes, codes, combined

UNLISTED = "?.01"  # the first roleset, for a verb that PropBank lacks
PARTS_OF_SPEECH = {"v": 1, "n": 2, "j": 4}  # a set of them is stored as their sum


def listed_as(sets: NDArray, pos: str) -> NDArray:
    """For each stored set of parts of speech: the number of `pos` if it has that, or else 0."""
    return np.bitwise_and(sets, PARTS_OF_SPEECH[pos])


class Lexicon:
    """Tables, each a few arrays of equal length.

    `rolesets` has a row of `functions` and of `themes` for each, with a column for each core
    role, empty where it has no such role. `alias_lemma`, sorted, can have `alias_roleset` as the
    parts of speech in the set `alias_pos`, if followed by `alias_particle`. `words` have
    `word_classes`, a coarse and a fine one.
    """

    def __init__(self, arrays: Mapping[str, NDArray]) -> None:
        self._arrays = arrays
        self.rolesets = arrays["rolesets"].astype(object)
        self.number = {name: number for number, name in enumerate(self.rolesets)}
        self.has_role = arrays["functions"] != ""
        words = arrays["words"].tolist()
        self._words = pd.Index(combined(codes(w[:-2] for w in words), codes(w[-1] for w in words)))
        self.known: dict[str, int] = defaultdict(int)
        for lemma, pos in zip(
            arrays["alias_lemma"].tolist(), arrays["alias_pos"].tolist(), strict=True
        ):
            self.known[lemma] |= pos
        _, self._starts, self._sizes = np.unique(
            arrays["alias_lemma"], return_index=True, return_counts=True
        )
        self._entry = {lemma: number for number, lemma in enumerate(self.known)}
        self._particles = codes(arrays["alias_particle"].tolist())

    @cached_property
    def attributes(self) -> dict[str, Codes]:
        """Attributes of each roleset, through which a rare one learns from those like it."""
        names = self.rolesets.tolist()
        attributes = {
            f"{letter}{n}": codes(self._arrays[table][:, n].tolist())
            for letter, table in (("f", "functions"), ("t", "themes"))
            for n in range(5)
        }
        return attributes | {
            "roleset": codes(names),
            "functions": combined(*(attributes[f"f{n}"] for n in range(5))),
            "number": codes(name.rpartition(".")[2] for name in names),
            "light": np.array([name.endswith(".LV") for name in names], np.uint64),
        }

    def possible_predicates(self, forest: Forest) -> Rows:
        """Every verb, and each listed word that is tagged as a noun or an adjective."""
        listed = (forest.look_up(self.known) > 0) & forest.is_("pos", "NOUN", "PROPN", "ADJ")
        return np.flatnonzero(forest.is_verb | listed)

    def classes(self, forest: Forest) -> tuple[Codes, Codes]:
        """Each token's coarse and fine class. Its tag stands in where it has none."""
        kinds = [
            forest.is_("pos", "NOUN", "PROPN"),
            forest.is_("pos", "VERB"),
            forest.is_("pos", "ADJ"),
        ]
        rows = self._words.get_indexer(combined(forest.lemma, np.select(kinds, codes("nvj"))))
        coarse, fine = (
            np.where(rows < 0, forest.tag, combined(forest.pos, np.r_[column, [0]][rows]))
            for column in self._arrays["word_classes"].T
        )
        return coarse, fine

    def senses(self, forest: Forest, rows: Rows) -> tuple[Rows, Rows, Rows]:
        """Each roleset that a token at `rows` might have: which token, the roleset, and the match.

        The match says whether the part of speech is right, and whether the particle is there.
        """
        numbers = np.array([self._entry.get(lemma, -1) for lemma in forest.lemmas[rows]], int)
        aliases, owner = ranges(
            self._starts[numbers], np.where(numbers < 0, 1, self._sizes[numbers])
        )
        token, listed = rows[owner], numbers[owner] >= 0
        parts = self._arrays["alias_pos"][aliases]
        fits = np.where(forest.is_verb[token], listed_as(parts, "v"), listed_as(parts, "n")) > 0
        particle = self._particles[aliases]
        follows = value(forest.word, forest.near(token, 1)) == particle
        follows |= value(forest.word, forest.child("prt")[token]) == particle
        # 0 if it needs no particle, 2 if that is missing and 4 if it is there; 1 more if it fits.
        match = np.select([particle == 0, follows], [0, 4], 2) + fits
        rolesets = self._arrays["alias_roleset"][aliases]
        return owner, np.where(listed, rolesets, 0), np.where(listed, match, 0)
