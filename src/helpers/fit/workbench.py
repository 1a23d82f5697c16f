"""Find the nouns that suit a verb's role, within limits of class, frequency and length."""

import warnings
from collections.abc import Iterable, Mapping
from pathlib import Path

import numpy as np
import pandas as pd

from helpers.errors import RolebookError, unknown
from helpers.fit.context import given_pairs
from helpers.fit.items import Item
from helpers.fit.norms import percentiles, predicted_ratings
from helpers.fit.regression.scorer import QuickRegression
from helpers.fit.vocabulary import CLASSES, shipped_vocabulary
from helpers.memory import Space, bare
from helpers.memory.space import checked_count

_HIGHEST_ZIPF = 8  # "the" has under 8, so a greater figure was meant on another scale

_ALSO = {"artifact": "artefact", "people": "person", "human": "person", "location": "place"}
SHOWN = ["noun", "score", "percentile", "frequency", "length", "class", "predicted_rating"]

Range = tuple[float | None, float | None]
Usual = Mapping[str, tuple[str, ...]]  # the classes that a role takes, unless the user names one

# In a corpus, "the mixture bakes" gives "bake" a subject that is no agent.
ANIMATE: Usual = dict.fromkeys(("agent", "recipient"), ("person", "animal"))


def suggest(
    verb: str,
    role: str,
    top: int = 20,
    *,
    worst: bool = False,
    noun_class: str | None = None,
    frequency: Range = (None, None),
    length: Range = (None, None),
    compounds: bool = False,
    given: Mapping[str, str] | None = None,
    space: str | Path | Space = "typedm",
) -> pd.DataFrame:
    """The nouns that fit a verb's role best, by the method `quick`.

    Args:
        verb: A verb, with its particle if it has one.
        role: `agent`, `patient`, `instrument`, `location` or `recipient`.
        top: How many.
        worst: Start from the worst instead.
        noun_class: `person`, `animal`, `artefact`, `place`, `food`, `other` or `any`. By default an
            agent or a recipient is a person or an animal, and the other roles take any noun.
        frequency: The least and the greatest Zipf frequency; None for no limit.
        length: The least and the greatest number of letters.
        compounds: Also list nouns of two words.
        given: The event's other arguments by their roles.
        space: The space whose counts are used.

    Returns:
        A table of `noun`, `score`, `percentile`, `frequency`, `length`, `class` and
        `predicted_rating`.

    >>> "baker" in suggest("bake", "agent", top=10)["noun"].tolist()
    True
    """
    top, allowed = checked_count(top, "top"), within_limits(frequency, length, compounds)
    quick = QuickRegression(space)
    slot = slot_of(quick, verb, role, given)
    classes = classes_of(noun_class, slot.role)
    nouns = ranked(quick, slot, allowed, classes)
    nouns = nouns[::-1].head(top) if worst else nouns.head(top)
    return nouns.assign(noun=list(map(bare, nouns.index)))[SHOWN].reset_index(drop=True)


def slot_of(
    quick: QuickRegression, verb: str, role: str, given: Mapping[str, str] | None = None
) -> Item:
    """An item whose noun is still to be chosen."""
    typed = Item(verb, role, "thing", given_pairs((given or {}).items()))
    vocabulary = shipped_vocabulary()
    for word, pos in [(verb, "v"), *((noun, "n") for _, noun in typed.given)]:
        vocabulary.known(word, pos)
    slot, _, notes = quick.find(typed)
    for note in notes:
        warnings.warn(f"{note[0].upper()}{note[1:]}.", stacklevel=3)
    return slot


def within_limits(frequency: Range, length: Range, compounds: bool) -> np.ndarray:
    """For each noun of the vocabulary, whether it is within the limits."""
    nouns = shipped_vocabulary().nouns
    allowed = compounds | ~np.asarray(nouns.index.str.contains(" "))
    for column, (least, most) in {"frequency": frequency, "length": length}.items():
        least, most = -np.inf if least is None else least, np.inf if most is None else most
        if not least <= most:
            raise RolebookError(f"The least {column}, {least}, is not below the greatest, {most}.")
        if column == "frequency" and least > _HIGHEST_ZIPF:
            raise RolebookError(f"Frequency is on the Zipf scale, from about 2 to 6, not {least}.")
        allowed &= nouns[column].between(least, most).to_numpy()
    return allowed


def classes_of(noun_class: str | None, role: str, usual: Usual = ANIMATE) -> tuple[str, ...]:
    """The class that a user named, or else those that are `usual` for the role."""
    if not noun_class:
        return usual.get(role, CLASSES)
    name = noun_class.strip().lower()
    if (name := _ALSO.get(name, name)) not in (*CLASSES, "any"):
        raise unknown("class", noun_class, [*CLASSES, "any"])
    return CLASSES if name == "any" else (name,)


def ranked(
    quick: QuickRegression, slot: Item, allowed: np.ndarray, classes: Iterable[str] = CLASSES
) -> pd.DataFrame:
    """The nouns that may be suggested, the best first."""
    vocabulary = shipped_vocabulary()
    scores = quick.scores(slot, slice(None))
    is_wanted = allowed & vocabulary.nouns["class"].isin(classes).to_numpy()
    # A "cut" or a "cutting" is like the verb "cut" because it is the event, and not a part of it.
    verb = bare(slot.verb).split()[0]
    stems = verb, verb.removesuffix("e"), verb + verb[-1]
    echoes = [f"{verb}-n", *(f"{stem}ing-n" for stem in stems), *dict(slot.given).values()]
    is_wanted[vocabulary.rows(noun for noun in echoes if noun in vocabulary.row)] = False
    rows = np.flatnonzero(is_wanted)
    rows = rows[np.argsort(-scores[rows], kind="stable")]
    percentile = percentiles(scores[rows], scores[vocabulary.rival_rows])
    nouns = vocabulary.nouns.iloc[rows].assign(score=scores[rows], percentile=percentile)
    return nouns.assign(predicted_rating=predicted_ratings(scores[rows], [slot.role]))
