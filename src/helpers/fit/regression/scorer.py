"""The scorer of all our methods: a weighted sum of features, squeezed between 0 and 1."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Protocol

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import expit

from helpers.fit.items import Fit, Found, Item, Settings
from helpers.fit.regression.consensus import Judges
from helpers.fit.regression.quick import QuickFeatures
from helpers.fit.regression.weights import LAST_IDEA, POOLED, contributions, read_weights
from helpers.memory import Space, bare, open_space


class FitFeatures(Protocol):
    """What a method knows of items."""

    def find(self, typed: Item) -> Found:
        """An item in the words that the method has."""

    def of(self, items: Sequence[Item]) -> pd.DataFrame:
        """A row for each item that was found, and a column for each feature."""

    def has_fillers(self, verb: str, role: str) -> bool:
        """Whether any noun was seen in a verb's role."""


def scorer(settings: Settings) -> "Regression":
    """The method that `settings` names."""
    kind = QuickRegression if settings.method == "quick" else Regression
    return kind(settings.space, settings.method, settings.language_model)


class Regression:
    """Scores items by a method's `features` and its shipped `weights`."""

    features: FitFeatures

    def __init__(
        self, space: str | Path | Space, method: str, language_model: str | Path | None = None
    ) -> None:
        # The judges come first, since they are the likeliest thing to be missing.
        self.judges = Judges(language_model) if method == "consensus" else None
        if method in ("quick", "consensus"):
            self.features = QuickFeatures(open_space(space))
            self.weights = read_weights(method, POOLED)
        else:
            from helpers.fit.regression.blend import MethodFeatures  # scikit-learn loads slowly

            self.features = MethodFeatures(space, method, language_model)
            self.weights = read_weights(LAST_IDEA[method])

    def fits(self, typed: Sequence[Item]) -> list[Fit]:
        """The result for each item."""
        found = [self.features.find(item) for item in typed]
        items = [each.item for each in found if each.known]
        if not items:
            return [each.unscored() for each in found]
        values = self.features.of(items)
        if self.judges:
            values = values.join(self.judges.of(items))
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
    """`quick`, which must also rank thousands of nouns at once, for percentiles and suggestions."""

    features: QuickFeatures

    def scores(self, slot: Item, nouns: NDArray[np.intp] | slice) -> NDArray[np.float64]:
        """What `fits` would score some rows of the vocabulary as the noun of a found item."""
        return expit(self.weights.sums(self.features.of_nouns(slot, nouns), slot))
