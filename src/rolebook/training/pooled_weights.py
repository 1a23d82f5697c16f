"""The weights of `quick` and `consensus`. No test set is read here, nor DTFit's ratings."""

from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import expit, logit
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold

from helpers.fit.events import read_events, role_scores
from helpers.fit.ratings import dtfit_events, load_ratings
from helpers.fit.regression.consensus import Judges
from helpers.fit.regression.quick import QuickFeatures
from helpers.fit.regression.weights import WEIGHTS_FORMAT, Weights, contributions
from helpers.io.manifests import check_replaceable
from helpers.memory import open_space
from helpers.stats import spearman
from rolebook.training.held_out import held_out_swaps
from rolebook.training.tuning import FOLDS, known_rows, weight_table, write_weights

_JUDGED = ["yes or no", "noun after verb", "verb after noun"]
_EQUAL = ["association", "related to verb", "like the phrase"]
_TUNED = [*_EQUAL, "prototype", "borrowed", "noun frequency"]
# For the roles that SP-10K rates; and for the others, whose features count alike.
TUNED = {"quick": _TUNED, "consensus": _TUNED + _JUDGED}
SHARES = {
    "quick": dict.fromkeys(_EQUAL, 1.0),
    # The left-to-right model is one judge, with two features.
    "consensus": dict.fromkeys(_EQUAL, 1.0) | dict(zip(_JUDGED, (1, 0.5, 0.5), strict=True)),
}
CONTEXT = {"quick": ["related to context"], "consensus": ["related to context", "noun in context"]}
CONTEXT_WEIGHT = 0.5  # for one standard deviation, shared by the context's features


def train(out: Path, sample: int | None = None) -> Path:
    """Tune the weights, and write them with their figures in cross-validation."""
    check_replaceable(out, "weights", WEIGHTS_FORMAT)
    judges, quick = Judges(), QuickFeatures(open_space("typedm"))

    def measured(table: pd.DataFrame) -> pd.DataFrame:
        known = known_rows(table, quick.find)
        items = known["item"].tolist()
        return known.join(quick.of(items).join(judges.of(items)).set_axis(known.index))

    rated = measured(load_ratings("sp-10k").groupby("role").head(sample or 2000))
    # DTFit's words give the other features their scale, as stimuli that people wrote.
    events = dtfit_events().drop(columns="rating").groupby("role").head(sample or 300)
    plain, in_context = measured(events[["verb", "role", "noun"]]), measured(events)
    weights = {name: fit_weights(name, rated, plain, in_context) for name in TUNED}
    figures = [row for name in TUNED for row in _cross_validated(name, rated)]

    def score_table(table: pd.DataFrame) -> pd.DataFrame:
        known = measured(table)
        parts = contributions(Weights(weights["consensus"]), known, known["item"].tolist())
        return known.assign(score=expit(parts.to_numpy().sum(axis=1)))

    swaps = held_out_swaps(sample)
    texts = [*swaps["sentence"], *swaps["reversal"]]
    roles = role_scores(read_events(texts), score_table).groupby("event")["score"].mean()
    of_events, won = _event_weights(judges.of_sentences(texts).assign(roles=logit(roles)), swaps)
    weights["consensus"] = pd.concat([weights["consensus"], of_events])

    tables = {"weights": pd.concat(table.assign(idea=name) for name, table in weights.items())}
    tables["tuning"] = pd.DataFrame(figures + won, columns=["idea", "role", "cases", "figure"])
    settings = {"space": "typedm", "sample": sample, "language_model": judges.model.name}
    sources = ["sp-10k", "dtfit", "tne"]
    return write_weights(out, "pooled", tables, sources=sources, settings=settings)


def fit_weights(
    method: str, rated: pd.DataFrame, plain: pd.DataFrame, in_context: pd.DataFrame
) -> pd.DataFrame:
    """A row for each feature of each role, and of the context."""
    names, context = TUNED[method], in_context[CONTEXT[method]]
    tables = [_tuned(role, part, names) for role, part in rated.groupby("role")]
    shares = pd.Series(SHARES[method]).reindex(names, fill_value=0)
    shares /= shares.sum()
    for role, part in [*plain.groupby("role"), ("recipient", plain)]:
        tables.append(weight_table(role, shares, part[names].mean(), part[names].std(), 0.0))
    share = CONTEXT_WEIGHT / len(context.columns)
    tables.append(weight_table("context", share, context.mean(), context.std()))
    return pd.concat(tables, ignore_index=True)


def _tuned(role: str, rated: pd.DataFrame, names: list[str]) -> pd.DataFrame:
    """A logistic regression. A rating of 7 in 10 counts as 0.7 of a yes and 0.3 of a no."""
    mean, spread = rated[names].mean(), rated[names].std()
    values, target = ((rated[names] - mean) / spread).to_numpy(), rated["rating"].to_numpy() / 10
    model = LogisticRegression(C=0.1).fit(
        np.vstack([values, values]), np.repeat([1, 0], len(target)), np.r_[target, 1 - target]
    )
    return weight_table(role, model.coef_[0], mean, spread, model.intercept_[0])


def _cross_validated(method: str, rated: pd.DataFrame) -> list[tuple]:
    """ρ with the ratings, for verbs that the weights have not seen."""
    rows = []
    for role, part in rated.groupby("role"):
        sums = np.empty(len(part))
        for seen, unseen in GroupKFold(FOLDS).split(part, groups=part["verb"]):
            weights = Weights(_tuned(role, part.iloc[seen], TUNED[method]))
            sums[unseen] = weights.contributions(part.iloc[unseen], [role] * len(unseen)).sum(
                axis=1
            )
        rows.append((method, role, len(part), spearman(sums, part["rating"])))
    return rows


def _event_weights(features: pd.DataFrame, swaps: pd.DataFrame) -> tuple[pd.DataFrame, list[tuple]]:
    """Weights that put a sentence above its reversal, and how often each feature alone does."""
    mean, spread = features.mean(), features.std()
    values = ((features - mean) / spread).fillna(0).to_numpy()
    leads = values[: len(swaps)] - values[len(swaps) :]
    model = LogisticRegression(C=0.1, fit_intercept=False)
    model.fit(np.vstack([leads, -leads]), np.repeat([1, 0], len(leads)))
    # Pairs settle only the ratios. The sum gets the scale of one feature.
    weights = model.coef_[0] / abs(model.coef_[0]).sum()
    margins = pd.DataFrame(leads * np.sign(weights), columns=mean.index).assign(all=leads @ weights)
    figures = [
        (name, f"event with a second {kind}", len(won), won[name].mean())
        for kind, won in (margins > 0).groupby(swaps["kind"])
        for name in won
    ]
    return weight_table("event", weights, mean, spread), figures
