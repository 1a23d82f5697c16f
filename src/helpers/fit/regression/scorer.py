"""The scorer of all our methods: a weighted sum of features, squeezed between 0 and 1."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Protocol

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import expit

from helpers.fit.items import Fit, Found, Item, Settings, find
from helpers.fit.regression.consensus import Judge
from helpers.fit.regression.quick import QuickFeatures
from helpers.fit.regression.weights import LAST_IDEA, POOLED, Weights, contributions, read_weights
from helpers.fit.vocabulary import Vocabulary
from helpers.memory import Space, bare, open_space


class FitFeatures(Protocol):
    """What a method knows of items."""

    def of(self, items: Sequence[Item]) -> pd.DataFrame:
        """A row for each item that was found, and a column for each feature."""

    def has_fillers(self, verb: str, role: str) -> bool:
        """Whether any filler of a verb's role is known."""


def scorer(settings: Settings) -> "Regression":
    """The method that `settings` names."""
    if settings.method == "smoothed":
        from helpers.fit.regression.smoothed import CountFeatures  # scikit-learn loads slowly

        return Regression(settings.space, CountFeatures(settings.space), read_weights(LAST_IDEA))
    judge = Judge(settings.language_model) if settings.method == "consensus" else None
    return QuickRegression(settings.space, judge)


@dataclass
class Regression:
    """Scores items by a method's `features`, with those of its `judge` if it has one."""

    words: Space | Vocabulary
    features: FitFeatures
    weights: Weights
    judge: Judge | None = None

    def find(self, typed: Item) -> Found:
        """An item in the method's `words`."""
        return find(self.words, typed)

    def fits(self, typed: Sequence[Item]) -> list[Fit]:
        """The result for each item."""
        found = [self.find(item) for item in typed]
        items = [each.item for each in found if each.known]
        if not items:
            return [each.unscored() for each in found]
        values = self.features.of(items)
        if self.judge:
            values = values.assign(**self.judge.of(items))
        parts = contributions(self.weights, values, items)
        parts_of = dict(zip(items, parts.to_dict("records"), strict=True))
        return [self._fit(f, parts_of[f.item]) if f.known else f.unscored() for f in found]

    def _fit(self, found: Found, parts: dict) -> Fit:
        verb, role, *_ = found.item
        fit = found.unscored()
        if not self.features.has_fillers(verb, role):
            fit = found.unscored(f"the verb {bare(verb)!r} has no {role} fillers of its own")
        used = tuple((name, part) for name, part in parts.items() if part)
        return replace(fit, score=float(expit(sum(parts.values()))), features=used)


class QuickRegression(Regression):
    """`quick`, which must also rank thousands of nouns at once; with a `judge`, `consensus`."""

    features: QuickFeatures

    def __init__(self, space: str | Path | Space, judge: Judge | None = None) -> None:
        features = QuickFeatures(open_space(space))
        weights = read_weights("consensus" if judge else "quick", POOLED)
        super().__init__(features.vocabulary, features, weights, judge)

    def find(self, typed: Item) -> Found:
        """An item in the vocabulary's words. A plural with two lemmas gets the one that fits."""
        return find(self.words, typed, self._score, any_given=self.judge is not None)

    def scores(self, slot: Item, nouns: NDArray[np.intp] | slice) -> NDArray[np.float64]:
        """What `fits` would score some rows of the vocabulary, in a slot that needs no judge."""
        return expit(self.weights.sums(self.features.of_nouns(slot, nouns), slot))

    def _score(self, verb: str, role: str, noun: str) -> float:
        return self.scores(Item(verb, role, ""), self.features.vocabulary.rows([noun])).item()
