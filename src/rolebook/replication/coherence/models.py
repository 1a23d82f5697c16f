"""The paper's classifier and its baselines, as answers to minimal pairs (sections 5.4, 5.5)."""

from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd
from sklearn.model_selection import GridSearchCV, GroupKFold
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC

from helpers.implicit.coherence.grid import Nouns
from helpers.stats import Difference, mean_test, proportion
from rolebook.replication.coherence.grids import EntityGrid, EntitySpecificGrid, TopicalGrid
from rolebook.replication.coherence.reference import DiscourseNew, PronounModel

FOLDS = 10
NEITHER = "neither"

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
    """The name of the one of two versions that scores higher. A tie gives `NEITHER`."""
    (low, _), (high, best) = sorted((model.score(text), name) for name, text in versions.items())
    return best if high - low > 1e-9 else NEITHER


def shuffle_test(model: Baseline, texts: Sequence[Nouns]) -> tuple[float, float, float]:
    """How often a baseline that answers prefers a text to a shuffled copy, with its interval."""
    generator = np.random.default_rng(0)
    answers = []
    for text in texts:
        copy = [text[place] for place in generator.permutation(len(text))]
        answers.append(preferred(model, real=text, shuffled=copy))
    return proportion(answers.count("real"), len(answers) - answers.count(NEITHER))


def trained_svm(features: pd.DataFrame, labels: pd.Series, groups: pd.Series) -> Pipeline:
    """A linear SVM on standardised features, with its C chosen on held-out groups of these."""
    search = GridSearchCV(
        make_pipeline(StandardScaler(), LinearSVC(dual=False, class_weight="balanced")),
        {"linearsvc__C": [0.001, 0.01, 0.1, 1]},
        scoring="balanced_accuracy",
        cv=GroupKFold(min(3, groups.nunique())),
    )
    return search.fit(features, labels, groups=groups).best_estimator_


def weights_of(svm: Pipeline, features: pd.Index) -> pd.DataFrame:
    """Each feature's `weight`, `mean` and `scale`, and those of a `constant`."""
    weights = pd.DataFrame(
        {"weight": svm[-1].coef_[0], "mean": svm[0].mean_, "scale": svm[0].scale_},
        features.rename("feature"),
    )
    weights.loc["constant"] = svm[-1].intercept_[0], -1, 1  # standardised, it is 1
    return weights


def held_out_answers(
    features: pd.DataFrame, labels: pd.Series, groups: pd.Series, couples: pd.Series
) -> pd.Series:
    """Each pair's answer from an SVM that has seen nothing of its group, nor of its couple.

    It learns from the pairs that have `labels`. Half of a matched couple would teach the opposite
    of the other half's label.
    """
    answers, names = pd.Series("", features.index), features.index
    for train, test in GroupKFold(min(FOLDS, groups.nunique())).split(names, groups=groups[names]):
        known = names[train].intersection(labels.index)
        known = known[~couples[known].isin(couples.reindex(names[test]))]
        svm = trained_svm(features.loc[known], labels[known], groups[known])
        answers.iloc[test] = svm.predict(features.iloc[test])
    return answers


def tally(answers: pd.Series, labels: pd.Series, groups: pd.Series) -> pd.DataFrame:
    """For each group, its `gold` pairs, those with an answer `predicted`, and those `right`."""
    answers = answers[labels.index]
    counts = pd.DataFrame({"gold": 1, "predicted": answers != NEITHER, "right": answers == labels})
    return counts.groupby(groups[labels.index]).sum()


def balanced_mean(values: pd.Series, labels: pd.Series, groups: pd.Series) -> Difference:
    """The mean of the classes' means, so that always giving the commoner answer earns nothing."""
    values = values[labels.index]
    classes = values.groupby(labels)
    weights = len(values) / classes.ngroups / classes.transform("size")
    # Only a pair's distance from its class's mean is resampled: a class's size is no error.
    errors = weights * (values - classes.transform("mean"))
    return mean_test(classes.mean().mean() + errors, groups[labels.index])
