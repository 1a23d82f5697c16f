"""Score nouns in verbs' roles, and say how each score came about."""

import math
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

import numpy as np
import pandas as pd

from helpers.errors import RolebookError
from helpers.fit.prototypes import Prototypes, method_name
from helpers.memory import Space, bare, open_space
from helpers.memory.lexicon import suffixed
from helpers.memory.roles import role_name
from helpers.memory.space import checked_count

MOST_FILLERS = 1000  # clustering is quadratic in n, and the paper stops at 50
_CACHED_ROLES = 64


@dataclass(frozen=True)
class Fit:
    """One score and the reasons for it.

    `verb` and `noun` are words of the space, where it has them. `score` is NaN for an item
    that is not covered, and `note` says why, or which lemma stood in for an inflected word.
    `weights` goes with `fillers`, `cosines` with `clusters`, and `winner` is the cluster whose
    prototype gave the score. A cluster that was skipped has a cosine of NaN.
    """

    verb: str
    role: str
    noun: str
    score: float = math.nan
    note: str = ""
    fillers: tuple[str, ...] = ()
    weights: tuple[float, ...] = ()
    clusters: tuple[tuple[str, ...], ...] = ()
    cosines: tuple[float, ...] = ()
    winner: tuple[str, ...] = ()


class ThematicFit:
    """A noun's fit is its greatest cosine with a prototype of the role's `n` top fillers.

    `method` is `centroid`, `onebest`, `2clusters` or `kclusters` (Greenberg, Sayeed and Demberg
    2015). `unit_length` scales each filler to length 1 before the sum, which the paper does not.
    """

    def __init__(
        self,
        space: str | Path | Space = "typedm",
        method: str = "kclusters",
        n: int = 20,
        *,
        unit_length: bool = False,
    ) -> None:
        self._method, self._n, self._unit_length = method_name(method), checked_n(n), unit_length
        self._space = open_space(space)
        self._prototypes = lru_cache(_CACHED_ROLES)(self._make_prototypes)

    def __repr__(self) -> str:
        return f"ThematicFit({self._space.name!r}, {self._method!r}, n={self._n})"

    def score(self, verb: str, role: str, noun: str) -> float:
        """How well a noun fits a verb's role; NaN if the item is not covered."""
        return self.explain(verb, role, noun).score

    def explain(self, verb: str, role: str, noun: str) -> Fit:
        """The score with its fillers, its clusters and the cluster that won."""
        role = role_name(role)
        known_verb, verb_note = look_up(self._space, verb, "v")
        known_noun, noun_note = look_up(self._space, noun, "n")
        fit = Fit(known_verb or suffixed(verb, "v"), role, known_noun or suffixed(noun, "n"))
        notes = [verb_note, noun_note]
        if prototypes := known_verb and self._prototypes(known_verb, role):
            fillers, weights, clusters = prototypes.fillers, prototypes.weights, prototypes.clusters
            fit = replace(fit, fillers=fillers, weights=weights, clusters=clusters)
            if known_noun:
                cosines = prototypes.cosines(known_noun, self._space.vectors([known_noun]))
                fit = replace(fit, cosines=tuple(cosines.tolist()))
                if np.isnan(cosines).all():
                    notes.append(f"no prototype is left: {bare(known_noun)!r} is the only filler")
                else:
                    best = int(np.nanargmax(cosines))
                    fit = replace(fit, score=fit.cosines[best], winner=clusters[best])
        elif known_verb:
            notes.append(f"the verb {bare(known_verb)!r} has no {role} fillers in the space")
        return replace(fit, note="; ".join(filter(None, notes)))

    def score_table(self, items: pd.DataFrame) -> pd.DataFrame:
        """A copy of a table of `verb`, `role` and `noun`, with `score` and `note` added."""
        if missing := [column for column in ("verb", "role", "noun") if column not in items]:
            raise RolebookError(f"The table has no column {missing[0]!r}.")
        triples = list(zip(items["verb"], items["role"], items["noun"], strict=True))
        # Taken a verb at a time, each role's prototypes are made once however long the table.
        by_verb = sorted(set(triples), key=lambda triple: suffixed(triple[0], "v"))
        fits = {triple: self.explain(*triple) for triple in by_verb}
        return items.assign(
            score=np.array([fits[triple].score for triple in triples], float),
            note=[fits[triple].note for triple in triples],
        )

    def _make_prototypes(self, verb: str, role: str) -> Prototypes | None:
        fillers = self._space.fillers(verb, role, self._n)
        if fillers.empty:
            return None
        vectors = self._space.vectors(fillers.index.tolist())
        return Prototypes(fillers, vectors, self._method, self._unit_length)


def checked_n(n: object) -> int:
    """`n` as a number of fillers to build prototypes from."""
    if (count := checked_count(n)) > MOST_FILLERS:
        raise RolebookError(f"n can be {MOST_FILLERS} at most, not {n}.")
    return count


def look_up(space: Space, word: str, pos: str) -> tuple[str | None, str]:
    """A verb or noun of the space, and a note where it is missing or is not the word typed."""
    kind, typed = {"v": "verb", "n": "noun"}[pos], suffixed(word, pos)
    if typed[-1] != pos:
        return None, f"the suffix of {typed!r} is not that of a {kind}"
    known = space.lookup(typed)
    if known is None:
        return None, f"the {kind} {bare(typed)!r} is not in the space"
    return (
        known,
        "" if known == typed else f"the lemma {bare(known)!r} stands in for {bare(typed)!r}",
    )
