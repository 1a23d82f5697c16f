"""The paper's classifier and its baselines, as answers to minimal pairs (sections 5.4, 5.5)."""

from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd
from sklearn.model_selection import GridSearchCV, GroupKFold
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC

from helpers.implicit.coherence.grid import Nouns
from helpers.stats import proportion
from rolebook.replication.coherence.grids import EntityGrid, EntitySpecificGrid, TopicalGrid
from rolebook.replication.coherence.reference import DiscourseNew, PronounModel

FOLDS = 10

# Each gives a whole text a score: the higher, the more coherent.
Baseline = EntityGrid | DiscourseNew | PronounModel
BASELINES: dict[str, Callable[[Sequence[Nouns]], Baseline]] = {
    "entity-grid": EntityGrid,
    "topical-grid": TopicalGrid,
    "entity-specific-grid": EntitySpecificGrid,
    "discourse-new": DiscourseNew,
    "pronoun": PronounModel,
}


def preferred(model: Baseline, **versions: Nouns) -> str:
    """The name of the one of two versions that scores higher. A tie gives no answer."""
    (low, _), (high, best) = sorted((model.score(text), name) for name, text in versions.items())
    return best if high - low > 1e-9 else ""


def shuffle_test(model: Baseline, texts: Sequence[Nouns]) -> tuple[float, float, float]:
    """How often a baseline that answers prefers a text to a shuffled copy, with its interval."""
    generator = np.random.default_rng(0)
    answers = []
    for text in texts:
        copy = [text[place] for place in generator.permutation(len(text))]
        answers.append(preferred(model, real=text, shuffled=copy))
    return proportion(answers.count("real"), len(answers) - answers.count(""))


def trained_svm(features: pd.DataFrame, chose: pd.Series, events: pd.Series) -> Pipeline:
    """A linear SVM on standardised features, with its C chosen on held-out events of these."""
    search = GridSearchCV(
        make_pipeline(StandardScaler(), LinearSVC(dual=False)),
        {"linearsvc__C": [0.001, 0.01, 0.1, 1]},
        cv=GroupKFold(min(3, events.nunique())),
    )
    return search.fit(features, chose, groups=events).best_estimator_


def weights_of(svm: Pipeline, features: pd.Index) -> pd.DataFrame:
    """Each feature's `weight`, `mean` and `scale`, and those of a `constant`."""
    weights = pd.DataFrame(
        {"weight": svm[-1].coef_[0], "mean": svm[0].mean_, "scale": svm[0].scale_},
        features.rename("feature"),
    )
    weights.loc["constant"] = svm[-1].intercept_[0], -1, 1  # standardised, it is 1
    return weights


def claims(best: str) -> dict[str, tuple[str, str]]:
    """The paper's claims that one system beats another, given the `best` of the baselines."""
    return {
        "The full model beats every earlier model": ("full", best),
        "It beats the majority class": ("full", "majority"),
        "It beats the simplified model": ("full", "simplified"),
        "The simplified model beats the entity grid": ("simplified", "entity-grid"),
        "Topics improve the grid": ("topical-grid", "entity-grid"),
        "Entity features improve the grid": ("entity-specific-grid", "entity-grid"),
        "The discourse-new model beats the grid": ("discourse-new", "entity-grid"),
        "The pronoun model beats the grid": ("pronoun", "entity-grid"),
    }


def held_out_answers(
    features: pd.DataFrame, chose: pd.Series, events: pd.Series, couples: pd.Series | None = None
) -> pd.Series:
    """Each pair's answer from an SVM that has seen nothing of its event, nor of its couple.

    Half of a matched couple would teach the opposite of the other half's label.
    """
    answers = np.empty(len(chose), object)
    for train, test in GroupKFold(min(FOLDS, events.nunique())).split(features, groups=events):
        if couples is not None:
            train = train[~couples.iloc[train].isin(couples.iloc[test])]
        svm = trained_svm(features.iloc[train], chose.iloc[train], events.iloc[train])
        answers[test] = svm.predict(features.iloc[test])
    return pd.Series(answers, chose.index)


def tally(answers: pd.Series, labels: pd.Series, events: pd.Series) -> pd.DataFrame:
    """For each event, its `gold` pairs, those with an answer `predicted`, and those `right`."""
    answers = answers[labels.index]
    counts = pd.DataFrame({"gold": 1, "predicted": answers != "", "right": answers == labels})
    return counts.groupby(events[labels.index]).sum()
