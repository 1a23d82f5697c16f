"""The weights of `quick` and `consensus`. No test set is read here."""

from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import expit, logit
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.model_selection import GroupKFold

from helpers.fit.clauses import read_arguments
from helpers.fit.events import role_scores
from helpers.fit.items import find
from helpers.fit.ratings import dtfit_events, load_ratings
from helpers.fit.regression.consensus import Judge
from helpers.fit.regression.quick import QuickFeatures
from helpers.fit.regression.weights import WEIGHTS_FORMAT, Weights, contributions
from helpers.io.manifests import check_replaceable
from helpers.memory import open_space
from helpers.stats import spearman
from rolebook.training.held_out import held_out_swaps
from rolebook.training.tuning import FOLDS, known_rows, weight_table, write_weights

_EQUAL = ["association", "related to verb", "like the phrase"]
OF_TEXT = [*_EQUAL, "prototype", "borrowed", "noun frequency"]
OF_LISTS = ["listed", "like the list"]
_OF_CONTEXT = ["related to context", "listed with context"]
CONTEXT = {"quick": _OF_CONTEXT, "consensus": [*_OF_CONTEXT, "noun in context"]}


def train(out: Path, sample: int | None = None) -> Path:
    """Tune the weights, and write them with their figures in cross-validation."""
    check_replaceable(out, "weights", WEIGHTS_FORMAT)
    judge, quick = Judge(), QuickFeatures(open_space("typedm"))

    def measured(table: pd.DataFrame) -> pd.DataFrame:
        known = known_rows(table, partial(find, quick.vocabulary))
        items = known["item"].tolist()
        return known.join(quick.of(items).assign(**judge.of(items)).set_axis(known.index))

    rated = measured(load_ratings("sp-10k").groupby("role").head(sample or 2000))
    events = measured(dtfit_events().groupby("role").head(sample or 300))
    of_roles = role_weights(rated, events)
    weights = {
        method: pd.concat([of_roles, _context_weights(Weights(of_roles), events, names)])
        for method, names in CONTEXT.items()
    }
    figures = _cross_validated(rated)

    def score_table(table: pd.DataFrame) -> pd.DataFrame:
        known = measured(table)
        parts = contributions(Weights(weights["consensus"]), known, known["item"].tolist())
        return known.assign(score=expit(parts.to_numpy().sum(axis=1)))

    swaps = held_out_swaps(sample)
    texts = [*swaps["sentence"], *swaps["reversal"]]
    roles = role_scores(read_arguments(texts), score_table).groupby("sentence")["score"].mean()
    features = pd.DataFrame({"surprisal": judge.surprisals(texts)}).assign(roles=logit(roles))
    of_events, won = _event_weights(features, swaps)
    weights["consensus"] = pd.concat([weights["consensus"], of_events])

    tables = {"weights": pd.concat(table.assign(idea=name) for name, table in weights.items())}
    tables["tuning"] = pd.DataFrame(figures + won, columns=["idea", "role", "cases", "figure"])
    tables["calibration"] = calibration(Weights(weights["quick"]), rated, events)
    settings = {"space": "typedm", "sample": sample, "language_model": judge.model.name}
    sources = ["sp-10k", "dtfit", "tne"]
    return write_weights(out, "pooled", tables, sources=sources, settings=settings)


def role_weights(rated: pd.DataFrame, events: pd.DataFrame) -> pd.DataFrame:
    """A row for each feature of each role: from SP-10K's `rated` items, and DTFit's `events`."""
    tables = [_tuned(role, part) for role, part in rated.groupby("role")]
    # DTFit is too small to weigh each feature, so it only says what share the lists get.
    equal = pd.Series(1 / len(_EQUAL), _EQUAL).reindex(OF_TEXT, fill_value=0)
    standard = events.groupby("role")[OF_TEXT + OF_LISTS].transform(_standardised)
    halves = pd.DataFrame(
        {"text": standard[OF_TEXT] @ equal, "lists": standard[OF_LISTS].sum(axis=1)}
    )
    model = LinearRegression(positive=True).fit(_standardised(halves), events["rating"])
    share = model.coef_[1] / model.coef_.sum()
    for role, part in [*events.groupby("role"), ("recipient", events)]:
        tables.append(_with_lists(role, part, equal, share, 0.0))
    return pd.concat(tables, ignore_index=True)


def calibration(weights: Weights, rated: pd.DataFrame, events: pd.DataFrame) -> pd.DataFrame:
    """For each role, the line from the log odds of a score to those of its share of the scale."""
    # A user may score an event's noun with its context or without, so each is there both ways.
    alone = events.assign(item=[item._replace(given=()) for item in events["item"]])
    both = pd.concat([events, alone]).eval("share = (rating - 1) / 6")
    parts = [*rated.eval("share = rating / 10").groupby("role"), *both.groupby("role")]
    rows = []
    for role, part in [*parts, ("recipient", both)]:
        sums = contributions(weights, part.reset_index(), part["item"].tolist()).sum(axis=1)
        model = _logistic(sums.to_frame(), part["share"], np.inf)
        rows.append((role, model.coef_.item(), model.intercept_.item()))
    return pd.DataFrame(rows, columns=["role", "slope", "intercept"])


def _logistic(values: pd.DataFrame, shares: pd.Series, c: float) -> LogisticRegression:
    """A rating of 7 in 10 counts as 0.7 of a yes and 0.3 of a no."""
    answers = np.repeat([1, 0], len(shares))
    return LogisticRegression(C=c).fit(np.vstack([values] * 2), answers, np.r_[shares, 1 - shares])


def _tuned(role: str, rated: pd.DataFrame) -> pd.DataFrame:
    model = _logistic(_standardised(rated[OF_TEXT]), rated["rating"] / 10, 0.1)
    # SP-10K took its nouns from a corpus, which flatters counts. So the lists get an equal share.
    return _with_lists(role, rated, pd.Series(model.coef_[0], OF_TEXT), 0.5, model.intercept_[0])


def _with_lists(
    role: str, items: pd.DataFrame, of_text: pd.Series, share: float, constant: float
) -> pd.DataFrame:
    """The weights `of_text`, with a `share` given up to the lists' features, which count alike."""
    values = items[OF_TEXT + OF_LISTS]
    standard = _standardised(values)
    scale = (standard[OF_TEXT] @ of_text).std() / standard[OF_LISTS].sum(axis=1).std()
    weights = pd.concat([(1 - share) * of_text, pd.Series(share * scale, OF_LISTS)])
    return weight_table(role, weights, values.mean(), values.std(), constant)


def _context_weights(of_roles: Weights, events: pd.DataFrame, names: list[str]) -> pd.DataFrame:
    """The verb's part stays as it is, and the context is fitted to what it leaves over."""
    of_verb = of_roles.contributions(events, events["role"].tolist()).to_numpy().sum(axis=1)
    left = logit((events["rating"] - 0.5) / 7) - of_verb  # a 1 or a 7 must have finite log odds
    model = LinearRegression().fit(_standardised(events[names]), left)
    return weight_table("context", model.coef_, events[names].mean(), events[names].std())


def _standardised(values: pd.DataFrame) -> pd.DataFrame:
    return ((values - values.mean()) / values.std()).fillna(0)


def _cross_validated(rated: pd.DataFrame) -> list[tuple]:
    """ρ with the ratings, for verbs that the weights have not seen."""
    rows = []
    for role, part in rated.groupby("role"):
        sums = np.empty(len(part))
        for seen, unseen in GroupKFold(FOLDS).split(part, groups=part["verb"]):
            weights = Weights(_tuned(role, part.iloc[seen]))
            parts = weights.contributions(part.iloc[unseen], [role] * len(unseen))
            sums[unseen] = parts.sum(axis=1)
        rows.append(("quick", role, len(part), spearman(sums, part["rating"])))
    return rows


def _event_weights(features: pd.DataFrame, swaps: pd.DataFrame) -> tuple[pd.DataFrame, list[tuple]]:
    """Weights that put a sentence above its reversal, and how often each feature alone does."""
    mean, spread = features.mean(), features.std()
    values = _standardised(features).to_numpy()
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
