"""Choose the features' weights on SP-10K, DTFit and held-out text. No test set is read here."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit

from helpers.fit.context import GIVEN
from helpers.fit.items import find
from helpers.fit.ratings import dtfit_events, load_ratings
from helpers.fit.regression.smoothed import CountFeatures
from helpers.fit.regression.weights import IDEAS, LAST_IDEA, WEIGHTS_FORMAT, Weights
from helpers.io.manifests import check_replaceable
from helpers.memory import ROLES, Space, open_space
from helpers.stats import spearman
from rolebook.training.held_out import held_out_events
from rolebook.training.tuning import FOLDS, known_rows, weight_table, write_weights

PAIRS = 500  # held-out events for each role, and for the context
PENALTY = 1.0  # on the weights that all roles share
ROLE_PENALTY = 30.0  # on a role's departures from them
_FREE = 0.01  # the penalty on constants and spare slopes: just enough to keep them finite
PAIR_WEIGHT = 0.3  # how much a pair counts beside a rating
CONTEXT = ["seen together", "companions"]
SOURCES = ["sp-10k", "dtfit", "ewt-text", "ewt-propbank"]


def train(out: Path, sample: int | None = None) -> Path:
    """Tune the weights of every step of `IDEAS`, and write them with their figures."""
    check_replaceable(out, "weights", WEIGHTS_FORMAT)
    space = open_space("typedm")
    cases = measured(tuning_cases(space, sample), CountFeatures(space))
    weights, figures, features = [], [], list[str]()
    for idea, added in IDEAS.items():
        features += added
        context = CONTEXT if idea == LAST_IDEA else []
        weights.append(fit_weights(cases, features, context).table.assign(idea=idea))
        figures += [{"idea": idea, **row} for row in cross_validate(cases, features, context)]
    tables = {"weights": pd.concat(weights), "tuning": pd.DataFrame(figures)}
    settings: dict[str, object] = {"space": "typedm", "sample": sample, "pairs": PAIRS}
    settings |= {"pair_weight": PAIR_WEIGHT, "penalties": [PENALTY, ROLE_PENALTY]}
    return write_weights(out, "fit", tables, sources=SOURCES, settings=settings)


def tuning_cases(space: Space, sample: int | None = None) -> pd.DataFrame:
    """Rated items with a `target` from 0 to 1, and held-out events with a `rival` to beat.

    `in_context` marks those that give other arguments.
    """
    common, events = load_ratings("sp-10k"), dtfit_events()
    common["target"], events["target"] = common["rating"] / 10, (events["rating"] - 1) / 6
    held = held_out_events(space).sample(frac=1, random_state=0).assign(target=1.0)
    held = held.rename(columns={"agent": GIVEN["agent"]})
    plain = pd.concat([common, events, held.groupby("role").head(PAIRS)])
    plain = plain.drop(columns=[GIVEN["agent"], GIVEN["patient"]]).assign(in_context=False)
    full = pd.concat([events, held[held[GIVEN["agent"]] != ""].head(PAIRS)]).assign(in_context=True)
    cases = pd.concat([plain, full], ignore_index=True)
    cases["data"] = np.where(cases["rival"].isna(), "ratings", "held-out text")
    if sample:
        cases = cases.groupby(["in_context", "data", "role"]).head(sample)
    cases = known_rows(cases, partial(find, space))
    return cases[["data", "in_context", "verb", "role", "item", "rival", "target"]]


def measured(cases: pd.DataFrame, features: CountFeatures) -> pd.DataFrame:
    """The cases with their features. A pair has the true filler's less its rival's."""
    cases = cases.reset_index(drop=True)
    pairs = cases[cases["data"] != "ratings"]
    rivals = [i._replace(noun=f"{n}-n") for i, n in zip(pairs["item"], pairs["rival"], strict=True)]
    values = features.of([*cases["item"], *rivals])
    of_rivals = values[len(cases) :].set_axis(pairs.index)
    return cases.join(values[: len(cases)].sub(of_rivals, fill_value=0))


def fit_weights(cases: pd.DataFrame, features: list[str], context: list[str]) -> Weights:
    """A logistic regression whose roles share their weights, unless their data insists."""
    plain, full = cases[~cases["in_context"]], cases[cases["in_context"]]
    values, mean, spread = _standardised(plain, features)
    of_role = plain["role"].to_numpy()[:, None] == np.array(ROLES)
    # In a pair the constant cancels, so only the ratings set each role's level.
    levels = of_role * (plain["data"] == "ratings").to_numpy()[:, None]
    # Rivals are as frequent as true fillers by design, so pairs cannot say what frequency is worth
    # to a rater. They get slopes of their own for it, which are thrown away.
    spare = values[:, np.isin(features, "noun frequency")] * ~levels.any(axis=1, keepdims=True)
    design = np.hstack([levels, values, *(values * role[:, None] for role in of_role.T), spare])
    sizes = [len(ROLES), len(features), len(ROLES) * len(features), spare.shape[1]]
    found = _regression(plain, design, np.repeat([_FREE, PENALTY, ROLE_PENALTY, _FREE], sizes))
    constants, shared, departures, _ = np.split(found, np.cumsum(sizes)[:-1])
    by_role = zip(ROLES, shared + departures.reshape(len(ROLES), -1), constants, strict=True)
    table = pd.concat(weight_table(role, w, mean, spread, level) for role, w, level in by_role)
    if context:
        # The verb's part stays as it is, and the context is fitted to what it leaves over.
        values, mean, spread = _standardised(full, context)
        without = _sums(Weights(table), full, False)
        found = _regression(full, values, np.full(len(context), ROLE_PENALTY), without)
        table = pd.concat([table, weight_table("context", found, mean, spread)])
    return Weights(table.reset_index(drop=True))


def cross_validate(
    cases: pd.DataFrame, features: list[str], context: list[str]
) -> Iterator[dict[str, object]]:
    """ρ with the ratings, and the share of pairs won, for verbs that the weights have not seen."""
    fold = pd.factorize(cases["verb"], sort=True)[0] % FOLDS
    sums = {given: pd.Series(np.nan, cases.index) for given in (False, True)}
    for held in (fold == each for each in range(FOLDS)):
        weights = fit_weights(cases[~held], features, context)
        for given in {False, bool(context)}:
            sums[given][held] = _sums(weights, cases[held], given)
    for (in_context, data, role), part in cases.groupby(["in_context", "data", "role"]):
        if in_context and not context:
            continue
        uses = {"ignored": False, "used": True} if in_context else {"none": False}
        for use, given in uses.items():
            scores = sums[given][part.index]
            won = (np.sign(scores).mean() + 1) / 2
            figure = spearman(scores, part["target"]) if data == "ratings" else won
            yield {"context": use, "data": data, "role": role, "cases": len(part), "figure": figure}


def _sums(weights: Weights, cases: pd.DataFrame, given: bool) -> NDArray:
    def total(features: pd.DataFrame) -> NDArray:
        parts = weights.contributions(features, cases["role"].tolist())
        context = weights.of_context(features, np.full(len(cases), given))
        return np.hstack([parts, context]).sum(axis=1)

    features = cases.select_dtypes("float")
    # A pair's features are differences already, so the means and the constant must drop out.
    return total(features) - total(features * 0) * (cases["data"] != "ratings").to_numpy()


def _standardised(cases: pd.DataFrame, names: list[str]) -> tuple[NDArray, pd.Series, pd.Series]:
    values, rated = cases[names].to_numpy(), (cases["data"] == "ratings").to_numpy()
    mean, spread = values[rated].mean(axis=0), values[rated].std(axis=0).clip(1e-6)
    standard = (values - mean * rated[:, None]) / spread
    return standard, pd.Series(mean, names), pd.Series(spread, names)


def _regression(
    cases: pd.DataFrame, design: NDArray, penalties: NDArray, offset: NDArray | float = 0
) -> NDArray:
    """scikit-learn's has no offset, no target between 0 and 1, and one penalty for all."""
    target = cases["target"].to_numpy()
    # SP-10K is ten times the size of DTFit, and should not count ten times as much.
    sample_weights = cases.groupby(["data", "role"])["target"].transform("size").to_numpy() ** -0.5
    sample_weights = sample_weights * np.where(cases["data"] == "ratings", 1, PAIR_WEIGHT)
    sample_weights /= sample_weights.mean()

    def loss(weights: NDArray) -> tuple[float, NDArray]:
        sums = design @ weights + offset
        errors = np.logaddexp(0, sums) - target * sums
        value = sample_weights @ errors + penalties @ weights**2 / 2
        return value, design.T @ (sample_weights * (expit(sums) - target)) + penalties * weights

    return minimize(loss, np.zeros(design.shape[1]), jac=True, method="L-BFGS-B").x
