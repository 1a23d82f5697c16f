"""What a score needs beside it: its percentile and rating, and its noun's frequency and length."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache, partial
from operator import eq

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import expit, logit

from helpers.fit.items import Fit, Item, Scorer
from helpers.fit.regression.scorer import QuickRegression
from helpers.fit.regression.weights import POOLED
from helpers.fit.vocabulary import shipped_vocabulary
from helpers.io.progress import tracked
from helpers.memory.lexicon import bare, suffixed

_ROUNDING = 1e-6  # a noun that is scored alone and among others may differ by so much


def with_norms(
    scored: pd.DataFrame, items: list[Item], fits: list[Fit], scorer: Scorer, sample: int | None
) -> pd.DataFrame:
    """The `scored` table of `items` and `fits`, with `percentile`, `frequency` and `length`.

    The percentile is among the vocabulary's `rivals`, in the same role of the same event. A slow
    method scores only a `sample` of them, evenly spread over their frequencies. `quick` and
    `consensus` also get a `predicted_rating`.
    """
    vocabulary, scores = shipped_vocabulary(), scored["score"].to_numpy()
    nouns = vocabulary.rivals().tolist()
    nouns = [nouns[n] for n in np.linspace(0, len(nouns) - 1, sample or len(nouns)).astype(int)]
    places = defaultdict(list)
    for place in np.flatnonzero(~np.isnan(scores)):
        places[items[place]._replace(noun="")].append(place)
    percentile = np.full(len(items), np.nan)
    for slot, at in tracked(places.items(), "Ranking among common nouns"):
        if isinstance(scorer, QuickRegression) and not (scorer.judge and slot.given):
            rivals = scorer.scores(scorer.find(slot).item, vocabulary.rival_rows)
        else:
            others = scorer.fits([slot._replace(noun=noun) for noun in nouns])
            rivals = np.array([fit.score for fit in others if not np.isnan(fit.score)])
        percentile[at] = percentiles(scores[at], rivals)

    # Of a plural's two lemmas, the one that was scored is preferred.
    readings = [
        vocabulary.look_up(item.noun, "n", partial(eq, fit.noun))
        for item, fit in zip(items, fits, strict=True)
    ]
    # A phrase is far rarer than the head that stands in for it.
    words = [None if each.is_head else each.word for each in readings]
    frequency = vocabulary.nouns["frequency"].reindex(words).to_numpy()
    typed = ["" if pd.isna(item.noun) else bare(suffixed(item.noun, "n")) for item in items]
    # A missing noun has no length. A 0 would lower its condition's mean.
    length = pd.array([sum(map(str.isalpha, noun)) or None for noun in typed], dtype="Int64")
    normed = scored.assign(percentile=percentile, frequency=frequency, length=length)
    if isinstance(scorer, QuickRegression):
        normed["predicted_rating"] = predicted_ratings(scores, [fit.role for fit in fits])
    return normed


@cache
def calibration() -> pd.DataFrame:
    """Each role's `slope` and `intercept`, from the log odds of a score to those of a rating."""
    return pd.read_csv(POOLED / "calibration.csv", index_col="role")


def predicted_ratings(scores: ArrayLike, roles: Sequence[str]) -> np.ndarray:
    """The mean rating, from 1 to 7, that the tuning sets give to such scores of `quick`."""
    slope, intercept = calibration().reindex(roles)[["slope", "intercept"]].to_numpy().T
    return 1 + 6 * expit(slope * logit(np.asarray(scores, float)) + intercept)


def percentiles(scores: ArrayLike, rivals: np.ndarray) -> np.ndarray:
    """How many in a hundred of the rivals' scores are no higher than each score."""
    below = np.searchsorted(np.sort(rivals), np.add(scores, _ROUNDING))
    return 100 * below / (len(rivals) or np.nan)
