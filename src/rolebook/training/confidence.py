"""Fit the confidence of an induced instance to the judged sample of the tuning events."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import LeaveOneGroupOut, cross_val_predict
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler

_PENALTY = 0.05  # scikit-learn's C, on standardised evidence; strong, since the sample is small
_FOLDS = 10


def fitted_weights(judged: pd.DataFrame, evidence: Sequence[str]) -> dict[str, float]:
    """The intercept, and a weight for each column of `evidence` on its own scale."""
    scaler, regression = _model().fit(judged[[*evidence]], judged["right"])
    weights = regression.coef_[0] / scaler.scale_
    intercept = regression.intercept_[0] - weights @ scaler.mean_
    return {"intercept": float(intercept), **dict(zip(evidence, weights.tolist(), strict=True))}


def cross_validated(judged: pd.DataFrame, evidence: Sequence[str]) -> NDArray[np.float64]:
    """Each instance's confidence, by a fit that has not seen its event."""
    folds = judged["event"] // 4 % _FOLDS  # every tuning event is a multiple of four
    return cross_val_predict(
        _model(),
        judged[[*evidence]],
        judged["right"],
        groups=folds,
        cv=LeaveOneGroupOut(),
        method="predict_proba",
    )[:, 1]


def _model() -> Pipeline:
    return make_pipeline(StandardScaler(), LogisticRegression(C=_PENALTY, max_iter=500))
