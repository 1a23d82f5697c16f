"""A second opinion on an edge of the alignment, from the encoder's reading of its two sentences."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, logit

from helpers.text import Discourse, Token
from helpers.text.encoder import Encoder

# A logistic regression on ECB+'s topics 1 to 35. The experiment on neural induction fits it again.
COEFFICIENTS = {
    "edge": 0.30,
    "cosine": 3.69,
    "closer word": -6.89,
    "place": -0.34,
    "nouns": 0.34,
}
INTERCEPT = -1.35
THRESHOLD = 0.79  # the lowest that gives 86% precision on those topics
_SENTENCES_KEPT = 500


class SameEvent:
    """Measures of whether two predicates tell one event. Only their sentences are encoded."""

    def __init__(self, encoder: Encoder) -> None:
        self._encoder = encoder
        self._words = lru_cache(_SENTENCES_KEPT)(self._unit_vectors)

    def measures(
        self, first: Discourse, ours: Token, second: Discourse, theirs: Token, weight: float
    ) -> dict[str, float]:
        """The measures of `COEFFICIENTS`, for two predicates whose edge has some `weight`."""
        cosines = self._words(first, ours.sentence) @ self._words(second, theirs.sentence).T
        cosine = float(cosines[ours.index, theirs.index])
        closest = float(max(cosines[ours.index].max(), cosines[:, theirs.index].max()))
        return {
            "edge": float(logit(weight)),
            "cosine": cosine,
            "closer word": closest - cosine,
            "place": float(np.log1p(min(ours.sentence, theirs.sentence))),
            "nouns": (ours.pos, theirs.pos).count("NOUN"),
        }

    def _unit_vectors(self, text: Discourse, sentence: int) -> NDArray[np.float32]:
        tokens = text.sentences[sentence]
        passage = " ".join(text.as_read(tokens[0].start, tokens[-1].end).split())
        # A few of RoBERTa's dimensions are huge, and would decide every cosine.
        vectors = self._encoder.encode(passage, tokens).clip(-1, 1)
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def same_event(measures: Mapping[str, Any]) -> Any:
    """The probability of one event, from their measures or a table of them."""
    return expit(INTERCEPT + sum(c * measures[name] for name, c in COEFFICIENTS.items()))
