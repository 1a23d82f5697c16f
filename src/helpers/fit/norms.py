"""What a score needs beside it: its percentile, and its noun's frequency and length."""

import numpy as np
import pandas as pd

from helpers.fit.context import context_of
from helpers.fit.items import Item, Scorer
from helpers.fit.pooled.scorer import Pooled, find
from helpers.fit.pooled.vocabulary import shipped_vocabulary
from helpers.memory.lexicon import bare, suffixed
from helpers.memory.roles import ROLES


def with_norms(scored: pd.DataFrame, scorer: Scorer, sample: int | None) -> pd.DataFrame:
    """A scored table with `percentile`, `frequency` and `length`.

    The percentile is among the vocabulary's `rivals`, in the same role of the same event. A slow
    method scores only a `sample` of them, evenly spread over their frequencies.
    """
    vocabulary = shipped_vocabulary()
    nouns = vocabulary.rivals()
    slots = map(Item, scored["verb"], scored["role"], ["thing"] * len(scored), context_of(scored))
    rows = pd.DataFrame({"slot": pd.Series(list(slots), dtype=object)})
    rows["score"] = scored["score"].to_numpy()
    percentile = np.full(len(scored), np.nan)
    for slot, own in rows.dropna().groupby("slot", sort=False):
        percentile[own.index] = percentiles(
            own["score"], _of_rivals(scorer, Item(*slot), nouns, sample)
        )

    found = [vocabulary.look_up(noun, "n") for noun in scored["noun"]]
    # A phrase is far rarer than the head that stands in for it.
    own_words = [None if "its head" in note else word for word, note in found]
    letters = [sum(map(str.isalpha, bare(suffixed(noun, "n")))) for noun in scored["noun"]]
    frequency = vocabulary.nouns["frequency"].reindex(own_words).to_numpy()
    # A missing noun has no length. A 0 would lower its condition's mean.
    length = pd.array([count or None for count in letters], dtype="Int64")
    return scored.assign(percentile=percentile, frequency=frequency, length=length)


def percentiles(scores: pd.Series, rivals: np.ndarray) -> np.ndarray:
    """How many in a hundred of the rivals' scores are no higher than each score."""
    # A noun scored alone and among others may differ in the last digits.
    below = np.searchsorted(np.sort(rivals), scores + 1e-6)
    return 100 * below / (len(rivals) or np.nan)


def _of_rivals(scorer: Scorer, slot: Item, nouns: pd.Index, sample: int | None) -> np.ndarray:
    if isinstance(scorer, Pooled) and not sample:
        return scorer.of_every_noun(find(shipped_vocabulary(), slot).item)[nouns].to_numpy()
    if not isinstance(scorer, Pooled):
        slot = slot._replace(given=tuple(pair for pair in slot.given if pair[0] in ROLES))
    chosen = nouns[np.linspace(0, len(nouns) - 1, sample or len(nouns)).astype(int)]
    scores = np.array([fit.score for fit in scorer.fits([slot._replace(noun=n) for n in chosen])])
    return scores[~np.isnan(scores)]
