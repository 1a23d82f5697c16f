"""Choose the features' weights on SP-10K, DTFit and held-out text. No test set is read here."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit

from helpers.fit.context import GIVEN, context_of
from helpers.fit.items import Item, find
from helpers.fit.ratings import dtfit_events, load_ratings
from helpers.fit.smoothing.language_model import open_model
from helpers.fit.smoothing.regression import MethodFeatures
from helpers.fit.smoothing.weights import (
    CONSTANT,
    CONTEXT,
    IDEAS,
    LAST_IDEA,
    WEIGHTS_FORMAT,
    Weights,
)
from helpers.io.manifests import check_replaceable, write_manifest
from helpers.io.paths import staged_folder
from helpers.memory import ROLES, Space, open_space
from helpers.stats import spearman
from rolebook.training.held_out import held_out_events

PAIRS = 500  # held-out events for each role, and for the context
FOLDS = 5
PENALTY = 1.0  # on the weights that all roles share
ROLE_PENALTY = 30.0  # on a role's departures from them
PAIR_WEIGHT = 0.3  # how much a pair counts beside a rating
_OF_FREQUENCY = ("noun frequency", "noun alone")
SOURCES = ["sp-10k", "dtfit", "ewt-text", "ewt-propbank"]


def train(out: Path, sample: int | None = None) -> Path:
    """Tune the weights of every step of `IDEAS`, and write them with their figures."""
    check_replaceable(out, "weights", WEIGHTS_FORMAT)
    model, space = open_model(), open_space("typedm")
    cases = measured(tuning_cases(space, sample), MethodFeatures(space, "blend"))
    write_weights(out, cases, {"sample": sample, "language_model": model.name})
    return out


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
    typed = map(Item, cases["verb"], cases["role"], cases["noun"], context_of(cases))
    found = [find(space, item) for item in typed]
    cases = cases.assign(item=[each.item for each in found])[[each.known for each in found]]
    return cases[["data", "in_context", "verb", "role", "item", "rival", "target"]]


def measured(cases: pd.DataFrame, features: MethodFeatures) -> pd.DataFrame:
    """The cases with their features. A pair has the true filler's less its rival's."""
    cases = cases.reset_index(drop=True)
    pairs = cases[cases["data"] != "ratings"]
    rivals = [i._replace(noun=f"{n}-n") for i, n in zip(pairs["item"], pairs["rival"], strict=True)]
    values = features.of([*cases["item"], *rivals])
    of_rivals = values[len(cases) :].set_axis(pairs.index)
    return cases.join(values[: len(cases)].sub(of_rivals, fill_value=0))


def write_weights(out: Path, cases: pd.DataFrame, settings: dict[str, object]) -> None:
    """Write the folder of weights for `measured` cases."""
    tables, figures = [], []
    features: list[str] = []
    for idea, added in IDEAS.items():
        features += added
        method = next((name for name, last in LAST_IDEA.items() if last == idea), "")
        context = list(CONTEXT.get(method, ()))
        tables.append(fit_weights(cases, features, context).table.assign(idea=idea))
        figures += [{"idea": idea, **row} for row in cross_validate(cases, features, context)]
    with staged_folder(out) as draft:
        for name, table in {"weights": pd.concat(tables), "tuning": pd.DataFrame(figures)}.items():
            table.round(5).to_csv(draft / f"{name}.csv", index=False, lineterminator="\n")
        chosen = {"pairs": PAIRS, "pair_weight": PAIR_WEIGHT, "penalties": [PENALTY, ROLE_PENALTY]}
        write_manifest(
            draft,
            "weights",
            WEIGHTS_FORMAT,
            sources=SOURCES,
            settings={"space": "typedm", **settings, **chosen},
            command="rolebook train --model fit --out data/models/fit",
        )


def fit_weights(cases: pd.DataFrame, features: list[str], context: list[str]) -> Weights:
    """A logistic regression whose roles share their weights, unless their data insists."""
    plain, full = cases[~cases["in_context"]], cases[cases["in_context"]]
    values, mean, spread = _standardised(plain, features)
    of_role = plain["role"].to_numpy()[:, None] == np.array(ROLES)
    # In a pair the constant cancels, so only the ratings set each role's level.
    levels = of_role * (plain["data"] == "ratings").to_numpy()[:, None]
    # Rivals are as frequent as true fillers by design, so pairs cannot say what frequency is worth
    # to a rater. They get slopes of their own for it, which are thrown away.
    spare = values[:, np.isin(features, _OF_FREQUENCY)] * ~levels.any(axis=1, keepdims=True)
    design = np.hstack([levels, values, *(values * role[:, None] for role in of_role.T), spare])
    sizes = [len(ROLES), len(features), len(ROLES) * len(features), spare.shape[1]]
    found = _regression(plain, design, np.repeat([0.01, PENALTY, ROLE_PENALTY, 0.01], sizes))
    constants, shared, own, _ = np.split(found, np.cumsum(sizes)[:-1])
    rows = []
    for role, constant, departure in zip(
        ROLES, constants, own.reshape(len(ROLES), -1), strict=True
    ):
        rows.append((role, CONSTANT, constant, 0.0, 1.0))
        weights = (shared + departure) / spread
        rows += [(role, *row) for row in zip(features, weights, mean, spread, strict=True)]
    columns = ["role", "signal", "weight", "mean", "spread"]
    if context:
        # The verb's part stays as it is, and the context is fitted to what it leaves over.
        values, mean, spread = _standardised(full, context)
        without = _sums(Weights(pd.DataFrame(rows, columns=columns)), full, False)
        found = _regression(full, values, np.full(len(context), ROLE_PENALTY), without)
        weights = found / spread
        rows += [("context", *row) for row in zip(context, weights, mean, spread, strict=True)]
    return Weights(pd.DataFrame(rows, columns=columns))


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
        uses = {"none": False} if not in_context else {"ignored": False, "used": True}
        for use, given in uses.items() if context or not in_context else ():
            own = sums[given][part.index]
            won = (np.sign(own).mean() + 1) / 2
            figure = spearman(own, part["target"]) if data == "ratings" else won
            yield {"context": use, "data": data, "role": role, "cases": len(part), "figure": figure}


def _sums(weights: Weights, cases: pd.DataFrame, given: bool) -> NDArray:
    def total(features: pd.DataFrame) -> NDArray:
        parts = weights.contributions(features, cases["role"].tolist())
        context = weights.of_context(features, np.full(len(cases), given))
        return np.hstack([parts, context]).sum(axis=1)

    features = cases.select_dtypes("float")
    # A pair's features are differences already, so the means and the constant must drop out.
    return total(features) - total(features * 0) * (cases["data"] != "ratings").to_numpy()


def _standardised(cases: pd.DataFrame, features: list[str]) -> tuple[NDArray, NDArray, NDArray]:
    values, rated = cases[features].to_numpy(), (cases["data"] == "ratings").to_numpy()
    mean, spread = values[rated].mean(axis=0), values[rated].std(axis=0).clip(1e-6)
    return (values - mean * rated[:, None]) / spread, mean, spread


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
        value = (
            sample_weights @ (np.logaddexp(0, sums) - target * sums) + penalties @ weights**2 / 2
        )
        return value, design.T @ (sample_weights * (expit(sums) - target)) + penalties * weights

    return minimize(loss, np.zeros(design.shape[1]), jac=True, method="L-BFGS-B").x
