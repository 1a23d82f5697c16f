"""The items of an experiment, from its verbs: in two conditions, or crossed with a context."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from helpers.errors import RolebookError
from helpers.fit.context import GIVEN, context_of
from helpers.fit.crossing import crossed
from helpers.fit.items import Item, check_columns
from helpers.fit.kinds import LIVING, read_kinds
from helpers.fit.matching import as_highs, as_lows, matched
from helpers.fit.regression.scorer import QuickRegression
from helpers.fit.vocabulary import shipped_vocabulary
from helpers.fit.workbench import (
    ANIMATE,
    SHOWN,
    Range,
    Usual,
    classes_of,
    ranked,
    slot_of,
    within_limits,
)
from helpers.io.progress import tracked
from helpers.memory import Space, bare
from helpers.memory.roles import any_role

MOST_VERBS = 500  # far more than a study has, and about when a small class runs out of nouns
USUAL_FREQUENCY = 2.7  # Zipf: once in two million words, so that a participant knows the word
_VOTERS = 10  # a verb's best nouns choose its class: enough that one odd noun cannot
_HIGHS, _LOWS = 30, 300  # that a verb can choose from, whatever the other verbs take
_IN_DESIGN: Usual = {**ANIMATE, "instrument": ("artefact",), "location": ("place",)}
# Participants will read these items, so none may put a child in a sexual event.
_SEXUAL = """arouse bed caress copulate court date debauch defile flirt fondle fuck grope hump
impregnate leer lust marry masturbate mate molest ogle penetrate pimp prostitute rape ravish screw
seduce shag strip titillate undress violate wed woo""".split()  # noqa: SIM905
_CHILDREN = """adolescent babe baby boy brat child choirboy daughter girl granddaughter grandson
infant juvenile kid lad lass minor nephew newborn niece orphan preschooler pupil scout son
stepdaughter stepson student teen teenager toddler tot urchin youngster youth""".split()  # noqa: SIM905


def design(
    verbs: Iterable[str] | pd.DataFrame,
    role: str = "patient",
    *,
    cross: str | None = None,
    anomalous: bool = False,
    noun_class: str | None = None,
    frequency: Range = (USUAL_FREQUENCY, None),
    length: Range = (None, None),
    compounds: bool = False,
    without: Iterable[str] = (),
    space: str | Path | Space = "typedm",
) -> pd.DataFrame:
    """Give each verb a typical noun and an untypical one, alike in class, frequency and length.

    No noun is in two items, or shares its verb's stem. The scores are by the method `quick`.

    Args:
        verbs: The verbs, or a table of `verb`, `role` and any columns such as `given_agent`.
        role: The role of them all, if they are no table.
        cross: Another role. Each verb then gets two nouns in it and two in its own role, and each
            of those is high with one of these and low with the other.
        anomalous: The low-fit noun is to be impossible, and may be of another class.
        noun_class: One class for all. By default an instrument is an artefact and a location a
            place. Otherwise a verb gets the class of the best nouns that `suggest` lists.
        frequency: The least and the greatest Zipf frequency; None for no limit.
        length: The least and the greatest number of letters.
        compounds: Also use nouns of two words.
        without: Nouns that are not to be used.
        space: The space whose counts are used.

    Returns:
        Two rows for each `item`, with `verb`, `role`, `condition`, the columns of `suggest`, and
        `alternatives`, which no other row uses as its noun. A crossed item has four rows, from
        `high_a` to `low_b`, with their `fit` and their context, and no alternatives.
    """
    if not isinstance(verbs, pd.DataFrame):
        verbs = pd.DataFrame(
            {"verb": [verbs] if isinstance(verbs, str) else [*verbs], "role": role}
        )
    check_columns(verbs, "verb", "role")
    if not 0 < len(verbs) <= MOST_VERBS:
        raise RolebookError(f"Give from 1 to {MOST_VERBS} verbs, not {len(verbs):,}.")
    if cross and anomalous:
        raise RolebookError("A crossed design has no anomalies: each noun is typical of its verb.")
    quick, words = QuickRegression(space), shipped_vocabulary()
    typed = zip(verbs["verb"], verbs["role"], map(dict, context_of(verbs)), strict=True)
    slots = [slot_of(quick, *each) for each in typed]
    listed = [without] if isinstance(without, str) else without
    allowed = within_limits(frequency, length, compounds)
    allowed[words.rows(words.known(noun, "n") for noun in listed)] = False

    if cross:
        rows = list(_crossed(quick, slots, any_role(cross), allowed, noun_class))
    else:
        pools = []
        for slot in tracked(slots, "Finding nouns"):
            nouns = _of_one_class(_usable(quick, slot, allowed, noun_class))
            lows = _usable(quick, slot, allowed, "any") if anomalous else nouns
            kind = "anomalous" if anomalous else "possible"
            highs, lows = as_highs(quick, slot, nouns), as_lows(quick, slot, lows, kind)
            pools.append((highs.head(_HIGHS + len(slots)), lows.head(_LOWS + 2 * len(slots))))
        rows = list(matched(slots, pools))
    for row in rows:
        slot = slots[row["item"] - 1]
        row |= {"verb": bare(slot.verb), "role": slot.role}
        row |= {GIVEN[other]: bare(noun) for other, noun in slot.given}
    first = ["item", "verb", "role", "condition", "fit", *GIVEN.values()]
    return pd.DataFrame(rows).filter([*first, *SHOWN, "alternatives"])


def balance(designed: pd.DataFrame) -> pd.DataFrame:
    """How alike the conditions of the table `designed` are, which `design` made.

    Returns:
        For each `measure`, its mean in `high` and in `low`, and the mean and the greatest distance
        between the two rows of a pair.
    """
    measures = ["score", "percentile", "frequency", "length"]
    check_columns(designed, "item", "condition", *measures)
    pair = designed["condition"].str.replace("^(high|low)", "", regex=True)
    rows = designed.set_index(["item", pair])[measures].astype(float)
    high, low = (rows[designed["condition"].str.match(c).to_numpy()] for c in ("high", "low"))
    gaps = (high - low).abs()
    table = {"high": high.mean(), "low": low.mean(), "mean_gap": gaps.mean(), "max_gap": gaps.max()}
    return pd.DataFrame(table).reset_index(names="measure")


def _crossed(
    quick: QuickRegression,
    slots: list[Item],
    role: str,
    allowed: np.ndarray,
    noun_class: str | None,
) -> Iterator[dict]:
    """The verbs choose in turn, from the nouns that are still free."""
    words, free = shipped_vocabulary(), allowed.copy()
    for number, slot in enumerate(tracked(slots, "Crossing nouns"), 1):
        if role in (slot.role, *dict(slot.given)):
            raise RolebookError(
                f"The {role} of {bare(slot.verb)!r} is scored or given already. Cross another role."
            )
        other = slot._replace(role=role)
        nouns = as_highs(quick, slot, _of_one_class(_usable(quick, slot, free, noun_class)))
        contexts = as_highs(quick, other, _usable(quick, other, free, ""))
        for row in crossed(quick, slot, role, nouns.index, contexts.index):
            free[words.rows([f"{row['noun']}-n", f"{row[GIVEN[role]]}-n"])] = False
            yield row | {"item": number}


def _usable(
    quick: QuickRegression, slot: Item, allowed: np.ndarray, noun_class: str | None
) -> pd.DataFrame:
    """The ranked nouns that lack the verb's stem, and whether each `is_unclear` to a reader."""
    nouns = ranked(quick, slot, allowed, classes_of(noun_class, slot.role, _IN_DESIGN))
    verb = bare(slot.verb).split()[0]
    # "Baker" and "decision" begin as their verbs do, and "dishwasher" has its verb inside.
    stem = verb[: max(4, len(verb) - 2)].removesuffix("e")
    nouns = nouns[~nouns.index.str.contains(f"^{stem}|{verb}" if len(verb) > 3 else f"^{stem}")]
    if verb in _SEXUAL:
        is_child = nouns.index.str.contains(rf"\b(?:{'|'.join(_CHILDREN)})\b|(?:boy|girl|child)-n")
        nouns = nouns[~is_child]
    kinds = read_kinds().reindex(nouns.index).fillna("unclear")
    # WordNet files a wing and an egg under animals, but neither can act.
    may_act = kinds.isin([*LIVING, "unclear"]) | ~nouns["class"].isin(["person", "animal"])
    return nouns.assign(is_unclear=kinds == "unclear")[may_act | (slot.role not in ANIMATE)]


def _of_one_class(nouns: pd.DataFrame) -> pd.DataFrame:
    """The nouns of the class that most of the best have. *Other* is no kind, and comes last."""
    best = nouns["class"].head(_VOTERS)
    named = best[best != "other"]
    votes = (named if len(named) > 1 else best).value_counts(sort=False)
    return nouns[nouns["class"] == votes.idxmax()] if len(votes) else nouns
