"""An item to score, how its words are looked up, and what a method gives back for it."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NamedTuple, Protocol

import pandas as pd

from helpers.errors import RolebookError
from helpers.fit.vocabulary import NounFit, Vocabulary, variants
from helpers.memory import ROLES, Space, bare
from helpers.memory.lexicon import (
    ALSO_FORM_OF,
    PARTS_OF_SPEECH,
    Reading,
    fault_of,
    possible_lemmas,
    suffixed,
)
from helpers.memory.roles import any_role

_POOLED = "the methods quick and consensus"


class Item(NamedTuple):
    """Words with their suffixes. `given` has the role and the noun of each other argument."""

    verb: str
    role: str
    noun: str
    given: tuple[tuple[str, str], ...] = ()


@dataclass(frozen=True)
class Fit:
    """One score and the reasons for it.

    `verb` and `noun` are words of the space, where it has them. `score` is NaN for an item
    that is not covered, and `note` says why, or how an inflected word was read.
    `weights` goes with `fillers`, `cosines` with `clusters`, and `winner` is the cluster whose
    prototype gave the score. A cluster that was skipped has a cosine of NaN.

    The methods that are ours have no clusters, but `features`: the name of each that counts, and
    what it adds to the sum whose logistic function is the score.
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
    features: tuple[tuple[str, float], ...] = ()


class Settings(NamedTuple):
    """What `ThematicFit` was given. A method reads those that it uses."""

    method: str
    space: Space
    n: int
    unit_length: bool
    language_model: str | Path | None


class Scorer(Protocol):
    """A method of thematic fit, ready to score."""

    def fits(self, typed: Sequence[Item]) -> list[Fit]:
        """The result for each item, whose words are as the user typed them."""


def check_columns(table: pd.DataFrame, *columns: str) -> None:
    """Refuse anything but a table with these columns."""
    if not isinstance(table, pd.DataFrame):
        raise RolebookError(f"Give a pandas table, not a {type(table).__name__}.")
    for column in columns:
        if column not in table:
            raise RolebookError(f"The table has no column {column!r}.")


def reasons(fits: list[Fit]) -> pd.DataFrame:
    """A row for each result: what each feature adds, or else the `cluster` that won."""
    if any(fit.features for fit in fits):
        return pd.DataFrame([dict(fit.features) for fit in fits])
    return pd.DataFrame({"cluster": [" ".join(map(bare, fit.winner)) or None for fit in fits]})


class Found(NamedTuple):
    """An item, whether all its words are known, and a note for each that is not as typed."""

    item: Item
    known: bool
    notes: tuple[str, ...]

    def unscored(self, *notes: str) -> Fit:
        """The item's result so far, with any more `notes`."""
        return Fit(*self.item[:3], note="; ".join(self.notes + notes))


def find(
    words: Space | Vocabulary,
    typed: Item,
    score: Callable[[str, str, str], float] | None = None,
    any_given: bool = False,
) -> Found:
    """Look up an item among some `words`.

    The `score` of a verb, a role and a noun chooses between a plural's two lemmas. With
    `any_given`, a given noun need not be among the words, since a language model will read it.
    """
    role, given = any_role(typed.role), dict(typed.given)
    if role in given:
        name = bare(str(typed.verb))
        raise RolebookError(f"The {role} of {name!r} is scored, so it cannot also be given.")
    known, notes = True, []
    if isinstance(words, Space) and not {role, *given} <= set(ROLES):
        known, notes = role in ROLES, [f"only {_POOLED} have the role recipient"]
        given = {other: noun for other, noun in given.items() if other in ROLES}

    verb, note, _ = look_up(words, typed.verb, "v")
    known, names = known and verb is not None, [verb or suffixed(typed.verb, "v")]
    notes.append(note)
    for its_role, text in [(role, typed.noun), *given.items()]:
        fit = partial(score, verb, its_role) if score and verb else None
        noun, note, _ = look_up(words, text, "n", fit)
        if not noun and any_given and its_role != role and not fault_of(text, "n"):
            noun, note = suffixed(text, "n"), f"{note}, so only the language model reads it"
        known = known and noun is not None
        names.append(noun or suffixed(text, "n"))
        notes.append(note)
    if isinstance(words, Space):
        notes += map(_pooled_better, names[:2])
    item = Item(names[0], role, names[1], tuple(zip(given, names[2:], strict=True)))
    return Found(item, known, tuple(filter(None, dict.fromkeys(notes))))


def look_up(words: Space | Vocabulary, word: str, pos: str, fit: NounFit | None = None) -> Reading:
    """The verb or noun that a typed `word` is read as. Only a vocabulary has a use for `fit`."""
    if isinstance(words, Vocabulary):
        return words.look_up(word, pos, fit)
    if fault := fault_of(word, pos):
        return Reading(None, fault)
    typed = suffixed(word, pos)
    known = words.lookup(typed)
    if known is None:
        return Reading(None, f"the {PARTS_OF_SPEECH[pos]} {bare(typed)!r} is not in the space")
    if known != typed:
        return Reading(known, f"the lemma {bare(known)!r} stands in for {bare(typed)!r}")
    if lemma := _rival_lemma(words, known):
        note = f"{bare(known)!r} is read as a word of its own, and not as {bare(lemma)!r}"
        return Reading(known, note)
    return Reading(known)


def _pooled_better(word: str) -> str:
    """A space holds single words, and each spelling apart, so it may know little of this one."""
    if other := variants("spelling").get(word):
        return f"the spelling {bare(other)!r} is commoner, and {_POOLED} pool the two"
    return f"{_POOLED} read phrases" if " " in word else ""


def _rival_lemma(space: Space, word: str) -> str | None:
    """Another word of the space that may have been meant: *see* for *saw*, *web* for *webs*."""
    if ALSO_FORM_OF.get(word) in space:
        return ALSO_FORM_OF[word]
    counts = space.frequencies
    commoner = (w for w in possible_lemmas(word, {}) if counts.get(w, 0) > counts.get(word, 0))
    return next(filter(space.__contains__, commoner), None)
