"""A conditional logit: the candidates of one slot share one unit of probability."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy import optimize, sparse

from helpers.implicit.linking.choices import Floats


def softmax(scores: Floats, sizes: Sequence[int] | NDArray) -> Floats:
    """Turn each run of `sizes` scores into probabilities. No run may be empty."""
    starts = np.cumsum(sizes, dtype=np.intp) - np.asarray(sizes, np.intp)
    odds = np.exp(scores - np.repeat(np.maximum.reduceat(scores, starts), sizes))
    return odds / np.repeat(np.add.reduceat(odds, starts), sizes)


def fit_ranker(
    features: sparse.csr_array,
    is_right: NDArray,
    sizes: NDArray,
    sample_weights: Floats,
    penalty: float,
) -> Floats:
    """The weights that give most probability to each slot's right candidates together.

    Every slot must have a right candidate. `sample_weights` say how much each slot counts.
    """
    starts, transposed = np.cumsum(sizes) - sizes, features.T.tocsr()

    def loss(weights: Floats) -> tuple[float, Floats]:
        probabilities = softmax(features @ weights, sizes)
        right = np.add.reduceat(probabilities * is_right, starts) + 1e-300
        errors = (
            probabilities
            * (1 - is_right / np.repeat(right, sizes))
            * np.repeat(sample_weights, sizes)
        )
        value = penalty * weights @ weights / 2 - sample_weights @ np.log(right)
        return float(value), transposed @ errors + penalty * weights

    start = np.zeros(features.shape[1])
    return np.asarray(optimize.minimize(loss, start, jac=True, method="L-BFGS-B").x)
