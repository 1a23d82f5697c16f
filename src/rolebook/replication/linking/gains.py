"""What extra training data gains a linker, with intervals that resample both seeds and texts."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from helpers.implicit.linking.open_roles import Slot
from helpers.stats import draws_of
from helpers.text import Token
from rolebook.datasets.annotated import Linked

Picks = Mapping[Slot, tuple[Token, float]]  # each slot's filler, and how sure that is


def break_even(picks: Picks, texts: Sequence[Linked], by_sentence: bool = False) -> pd.DataFrame:
    """For each text or sentence: its `gold` links, and the `predicted` and `right` ones.

    A linker makes its surest links, as many as there are gold ones. Its precision, recall and F1
    are then one figure, and no threshold adds its own luck. A text may come once for each reader.
    """
    rows = []
    for text in texts:
        for case in text.cases:
            filler, confidence = picks.get(case.slot, (None, -np.inf))
            unit = f"{text.group} {case.slot.predicate.sentence}" if by_sentence else text.group
            rows.append((unit, bool(case.heads), filler in case.heads, confidence))
    slots = pd.DataFrame(rows, columns=["unit", "gold", "picked", "confidence"])
    rank = slots["confidence"].rank(method="first", ascending=False)
    slots["predicted"] = (rank <= slots["gold"].sum()) & np.isfinite(slots["confidence"])
    slots["right"] = slots["predicted"] & slots["picked"]
    return slots.groupby("unit")[["gold", "predicted", "right", "picked"]].sum()


def resampled_f1(counts: pd.DataFrame) -> pd.DataFrame:
    """A column of mean F1 for each `condition`: first as measured, and then in each resample.

    `counts` has `break_even`'s for each condition and `seed`. A resample draws seeds and units,
    and is the same for all conditions, so that their differences are paired.
    """
    table = counts.pivot_table(["gold", "predicted", "right"], "unit", ["condition", "seed"])
    generator = np.random.default_rng(0)
    units, seeds = draws_of(len(table), generator), draws_of(counts["seed"].nunique(), generator)
    found = {}
    for condition in counts["condition"].unique():
        gold, predicted, right = (
            units @ table[name, condition].to_numpy() for name in ("gold", "predicted", "right")
        )
        f1 = 2 * right / np.maximum(gold + predicted, 1)
        found[condition] = (f1 * seeds).sum(axis=1) / seeds.sum(axis=1)
    return pd.DataFrame(found)
