"""Cross fit with another argument, so that each noun is high in one context and low in another."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy.special import logit

from helpers.fit.context import GIVEN
from helpers.fit.items import Item
from helpers.fit.matching import too_few
from helpers.fit.regression.scorer import QuickRegression
from helpers.fit.workbench import ranked
from helpers.memory import bare

_CHOICES = 15  # of each argument: further down, a noun is no longer typical of the verb


def crossed(
    quick: QuickRegression, slot: Item, role: str, nouns: pd.Index, contexts: pd.Index
) -> Iterator[dict]:
    """Four rows, for the two `nouns` and the two `contexts` in a `role` that cross most clearly.

    Both come the best first. What counts is the lesser of the two nouns' gains from their own
    context, and neither noun may be the better in both contexts.
    """
    nouns = nouns[:_CHOICES]
    contexts = contexts[~contexts.isin(nouns)][:_CHOICES]
    if min(len(nouns), len(contexts)) < 2:
        raise too_few(slot)
    words = quick.features.vocabulary
    slots = [slot._replace(given=(*slot.given, (role, context))) for context in contexts]
    odds = logit([quick.scores(each, words.rows(nouns)) for each in slots])
    # The axes are the first context, the second, the first noun and the second.
    high_a, high_b = odds[:, None, :, None], odds[None, :, None, :]
    low_a, low_b = odds[None, :, :, None], odds[:, None, None, :]
    leads = np.minimum(high_a - low_a, high_b - low_b) * ((high_a > low_b) & (high_b > low_a))
    one, other, a, b = np.unravel_index(leads.argmax(), leads.shape)
    if leads.max() <= 0:
        raise too_few(slot)
    cells = {"high_a": (one, a), "low_a": (other, a), "high_b": (other, b), "low_b": (one, b)}
    for condition, (context, noun) in cells.items():
        figures = ranked(quick, slots[context], words.nouns.index == nouns[noun]).iloc[0]
        row = {"condition": condition, "fit": condition[:-2], GIVEN[role]: bare(contexts[context])}
        yield row | {"noun": bare(nouns[noun]), **figures}
