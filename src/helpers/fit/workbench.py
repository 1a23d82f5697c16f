"""Find nouns for a verb's role, and match them into the conditions of an experiment."""

import warnings
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from helpers.errors import RolebookError, unknown
from helpers.fit.context import given_pairs
from helpers.fit.items import Item, check_columns
from helpers.fit.norms import percentiles
from helpers.fit.regression.scorer import QuickRegression
from helpers.fit.vocabulary import CLASSES, shipped_vocabulary
from helpers.io.progress import tracked
from helpers.memory import Space, bare
from helpers.memory.space import checked_count

MOST_VERBS = 500  # far more than a study has, and about when a small class runs out of nouns
USUAL_FREQUENCY = 2.7  # Zipf: once in two million words, so that a participant knows the word
_HIGHEST_ZIPF = 8  # "the" has under 8, so a greater figure was meant on another scale

# These are rules of thumb. No ratings have tuned them.
_VOTERS = 10  # a verb's best nouns choose its class: enough that one odd noun cannot
# Rare nouns score low with any verb, so a noun is set against its nearest in frequency.
_PEERS = 200
_LOW_AMONG_PEERS = 0.25  # a low-fit noun is in the worst quarter of those
_LOW_AMONG_ALL = 0.8  # and never in its class's best fifth, where frequent peers may all be
_SPARE_HIGHS = 30  # high-fit nouns that a verb can choose from, if every other verb takes one
_ALTERNATIVES = 3  # enough to replace a noun that will not do, and few enough for one cell
# A choice costs its mismatch in Zipf units, and these say what else is worth one unit.
_ZIPF_PER_LETTER = 0.1  # a letter more matters less to a reader than a tenfold frequency
_LOW_SCORE_COST = 0.5  # of two close matches take the worse fit, but the match comes first
_TYPICALITY_GAIN = 0.125  # and then the plainer member of the class: "house", and not "ward"
_NO_NOUN_COST = 1e6  # above any real cost, so that a verb goes without only if it must

_ALSO = {"artifact": "artefact", "people": "person", "human": "person", "location": "place"}
_SHOWN = ["noun", "score", "percentile", "frequency", "length", "class"]

Range = tuple[float | None, float | None]
Usual = Mapping[str, tuple[str, ...]]  # the classes that a role takes, unless the user names one

# In a corpus, "the mixture bakes" gives "bake" a subject that is no agent.
ANIMATE: Usual = dict.fromkeys(("agent", "recipient"), ("person", "animal"))
_IN_DESIGN: Usual = {**ANIMATE, "instrument": ("artefact",), "location": ("place",)}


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
        A table of `noun`, `score`, `percentile`, `frequency`, `length` and `class`.

    >>> "baker" in suggest("bake", "agent", top=10)["noun"].tolist()
    True
    """
    top, allowed = checked_count(top, "top"), _allowed(frequency, length, compounds)
    quick = QuickRegression(space)
    slot = _slot(quick, verb, role, given)
    classes = _classes(noun_class, slot.role)
    nouns = _ranked(quick, slot, allowed, classes)
    return _shown(nouns[::-1].head(top) if worst else nouns.head(top))


def design(
    verbs: Iterable[str] | pd.DataFrame,
    role: str = "patient",
    *,
    noun_class: str | None = None,
    frequency: Range = (USUAL_FREQUENCY, None),
    length: Range = (None, None),
    compounds: bool = False,
    without: Iterable[str] = (),
    space: str | Path | Space = "typedm",
) -> pd.DataFrame:
    """Give each verb a high-fit and a low-fit noun, alike in class, frequency and length.

    No noun is used twice. The scores are by the method `quick`.

    Args:
        verbs: The verbs, or a table of `verb` and `role`.
        role: The role of them all, if they are no table.
        noun_class: One class for all. By default an instrument is an artefact and a location a
            place. Otherwise a verb gets the class of the best nouns that `suggest` lists.
        frequency: The least and the greatest Zipf frequency; None for no limit.
        length: The least and the greatest number of letters.
        compounds: Also use nouns of two words.
        without: Nouns that are not to be used.
        space: The space whose counts are used.

    Returns:
        Two rows for each `item`, with `verb`, `role`, `condition`, the columns of `suggest`, and
        `alternatives`, which no other row uses as its noun.
    """
    if not isinstance(verbs, pd.DataFrame):
        verbs = pd.DataFrame(
            {"verb": [verbs] if isinstance(verbs, str) else [*verbs], "role": role}
        )
    check_columns(verbs, "verb", "role")
    if not 0 < len(verbs) <= MOST_VERBS:
        raise RolebookError(f"Give from 1 to {MOST_VERBS} verbs, not {len(verbs):,}.")
    quick, pools = QuickRegression(space), []
    slots = [_slot(quick, verb, role) for verb, role in verbs[["verb", "role"]].to_numpy()]
    listed = [without] if isinstance(without, str) else without
    allowed = _allowed(frequency, length, compounds)
    allowed[shipped_vocabulary().rows(shipped_vocabulary().known(n, "n") for n in listed)] = False
    for slot in tracked(slots, "Finding nouns"):
        ranked = _ranked(quick, slot, allowed, _classes(noun_class, slot.role, _IN_DESIGN))
        pools.append(_pool(_of_one_class(ranked), len(slots) + _SPARE_HIGHS))

    high_costs = [pool.high_costs() for pool in tracked(pools, "Choosing high-fit nouns")]
    highs = _assigned(high_costs, slots)
    pairs = tracked(zip(pools, highs, strict=True), "Matching low-fit nouns", len(pools))
    low_costs = [pool.low_costs(high).drop(highs, errors="ignore") for pool, high in pairs]
    lows = _assigned(low_costs, slots)

    rows, used = [], pd.Index(highs + lows)
    for number, (slot, pool) in enumerate(zip(slots, pools, strict=True)):
        item = {"item": number + 1, "verb": bare(slot.verb), "role": slot.role}
        for condition, noun, costs in (
            ("high", pool.highs.loc[highs[number]], high_costs[number]),
            ("low", pool.lows.loc[lows[number]], low_costs[number]),
        ):
            spares = costs[used.get_indexer(costs.index) < 0].nsmallest(_ALTERNATIVES).index
            alternatives = ", ".join(map(bare, spares))
            norms = {"noun": bare(str(noun.name)), **noun[_SHOWN[1:]]}
            rows.append({**item, "condition": condition, **norms, "alternatives": alternatives})
    return pd.DataFrame(rows)


def balance(designed: pd.DataFrame) -> pd.DataFrame:
    """How alike the conditions of the table `designed` are, which `design` made.

    Returns:
        For each `measure`, its mean in `high` and in `low`, and the mean and the greatest distance
        between the two nouns of an item.
    """
    measures = ["score", "percentile", "frequency", "length"]
    check_columns(designed, "item", "condition", *measures)
    high, low = (
        designed[designed["condition"] == name].set_index("item")[measures].astype(float)
        for name in ("high", "low")
    )
    gaps = (high - low).abs()
    table = {"high": high.mean(), "low": low.mean(), "mean_gap": gaps.mean(), "max_gap": gaps.max()}
    return pd.DataFrame(table).reset_index(names="measure")


class _Pool(NamedTuple):
    """The nouns that could be a verb's high-fit one, and those that could be its low-fit one."""

    highs: pd.DataFrame
    lows: pd.DataFrame

    def high_costs(self) -> pd.Series:
        """A noun that fits a little worse is the better choice if it has a closer match."""
        closest = _mismatches(self.highs, self.lows).min(axis=1, initial=np.inf)
        return (closest - self.highs["score"])[np.isfinite(closest)].sort_index()

    def low_costs(self, high: str) -> pd.Series:
        """What each low-fit noun costs as the partner of a `high` one."""
        mismatch = _mismatches(self.highs.loc[[high]], self.lows)[0]
        merit = _TYPICALITY_GAIN * self.lows["typicality"] - _LOW_SCORE_COST * self.lows["score"]
        return (mismatch - merit)[np.isfinite(mismatch)].sort_index()


def _slot(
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


def _allowed(frequency: Range, length: Range, compounds: bool) -> np.ndarray:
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


def _classes(noun_class: str | None, role: str, usual: Usual = ANIMATE) -> tuple[str, ...]:
    if not noun_class:
        return usual.get(role, CLASSES)
    name = noun_class.strip().lower()
    if (name := _ALSO.get(name, name)) not in (*CLASSES, "any"):
        raise unknown("class", noun_class, [*CLASSES, "any"])
    return CLASSES if name == "any" else (name,)


def _ranked(
    quick: QuickRegression, slot: Item, allowed: np.ndarray, classes: Iterable[str]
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
    return vocabulary.nouns.iloc[rows].assign(score=scores[rows], percentile=percentile)


def _shown(nouns: pd.DataFrame) -> pd.DataFrame:
    shown = nouns.assign(noun=list(map(bare, nouns.index)))
    return shown[_SHOWN].reset_index(drop=True)


def _of_one_class(nouns: pd.DataFrame) -> pd.DataFrame:
    """The nouns of the class that most of the best have. *Other* is no kind, and comes last."""
    best = nouns["class"].head(_VOTERS)
    named = best[best != "other"]
    votes = (named if len(named) > 1 else best).value_counts(sort=False)
    return nouns[nouns["class"] == votes.idxmax()] if len(votes) else nouns


def _pool(ranked: pd.DataFrame, most_highs: int) -> _Pool:
    """The best of some `ranked` nouns, from their upper half, and those that fit badly."""
    by_frequency = np.argsort(ranked["frequency"].to_numpy(), kind="stable")
    scores = ranked["score"].reset_index(drop=True)
    peers = scores[by_frequency].rolling(_PEERS, center=True, min_periods=1)
    is_low = scores <= peers.quantile(_LOW_AMONG_PEERS).sort_index()
    is_low &= scores.rank(pct=True) <= _LOW_AMONG_ALL
    highs = np.flatnonzero(~is_low)[: min(most_highs, (len(ranked) + 1) // 2)]
    return _Pool(ranked.iloc[highs], ranked.iloc[np.flatnonzero(is_low)])


def _mismatches(highs: pd.DataFrame, lows: pd.DataFrame) -> np.ndarray:
    """How unlike each high noun is to each low one, in Zipf units; infinite if it is no better."""

    def leads(column: str) -> np.ndarray:
        return np.subtract.outer(highs[column].to_numpy(), lows[column].to_numpy())

    mismatches = abs(leads("frequency")) + _ZIPF_PER_LETTER * abs(leads("length"))
    return np.where(leads("score") > 0, mismatches, np.inf)


def _assigned(costs: list[pd.Series], slots: list[Item]) -> list[str]:
    """A different noun from each of `costs`, with the least total."""
    from scipy.optimize import linear_sum_assignment  # slow to import, and `suggest` must be quick

    table = pd.concat([each.nsmallest(len(costs)) for each in costs], axis=1).T
    # A verb that can have no noun takes one of the added columns, so that the error can name it.
    no_noun = np.full((len(costs), len(costs)), _NO_NOUN_COST)
    matrix = np.hstack([table.fillna(2 * _NO_NOUN_COST), no_noun])
    _, columns = linear_sum_assignment(matrix)
    for slot, column in zip(slots, columns, strict=True):
        if column >= table.shape[1]:
            raise RolebookError(
                f"Too few nouns are left for {bare(slot.verb)!r}. Widen the ranges of frequency "
                "and length, or choose another class."
            )
    return list(table.columns[columns])
