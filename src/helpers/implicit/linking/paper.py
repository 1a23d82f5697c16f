"""Section 4.2, steps 2 and 3, by Silberer and Frank's (2012) linker: an SVM, then naive Bayes."""

import math
from collections.abc import Sequence, Set

import numpy as np
import pandas as pd
from sklearn.feature_extraction import DictVectorizer
from sklearn.naive_bayes import CategoricalNB
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import OrdinalEncoder
from sklearn.svm import SVC

from helpers.implicit.linking.candidates import RECENT, WINDOW, Candidate, Scene
from helpers.implicit.linking.features import function_of
from helpers.implicit.linking.open_roles import Role, Slot
from helpers.implicit.linking.preferences import Expectation, class_of_noun
from helpers.text import Token
from helpers.text.syntax import is_passive

# The first four are those that the paper's cross-validation picked.
FEATURES = (
    *("prominence", "selectional preference", "part of speech", "semantic types"),
    *("distance", "mentions", "grammatical function", "supersense", "co-argument", "same turn"),
)


def slot_features(slot: Slot, role: Role) -> dict[str, float | str]:
    """What the SVM of step 2 sees of `slot`, given what the lexicons say of its `role`."""
    has_agent = any(argument.role == "ARG0" for argument in slot.proposition.arguments)
    return {
        "semantic type": role.semantic_type or ("none" if role.frame else "not mapped"),
        # Most of these shares are small, and their roots are on the scale of the other features.
        "definite null": math.sqrt(role.rate("definite")),
        "indefinite null": math.sqrt(role.rate("indefinite")),
        "passive without a deep subject": float(is_passive(slot.predicate) and not has_agent),
    }


def resolvability_svm() -> Pipeline:
    """Step 2, untrained. Unless the classes weigh the same, it finds nothing resolvable."""
    return make_pipeline(DictVectorizer(sparse=False), SVC(class_weight="balanced"))


def candidate_features(
    scene: Scene,
    slot: Slot,
    role: Role,
    expectation: Expectation,
    candidate: Candidate,
    hidden: Set[Token] = frozenset(),
) -> dict[str, str]:
    """What naive Bayes may see of a candidate in step 3. Each value is a category.

    Args:
        scene: The text.
        slot: The open role.
        role: What the lexicons say of that role.
        expectation: The fillers that it has in a space.
        candidate: The phrase.
        hidden: Tokens to pass over, as if the text lacked them.

    Returns:
        A value for each of `FEATURES`.
    """
    predicate, head, entity = slot.predicate, candidate.head, candidate.entity
    said = [m.head for m in entity.up_to(predicate.sentence)[-RECENT:] if m.head not in hidden]
    recent = sum(predicate.sentence - token.sentence <= WINDOW for token in said)
    share = expectation.supersense(entity.noun) if said else None
    others = (a.head for a in slot.proposition.arguments if a.role != slot.role)
    is_later = head.start > predicate.start
    return {
        "prominence": str(min(recent, 4)),
        "selectional preference": str(round(math.log(share))) if share else "a clause",
        "part of speech": head.tag,
        "semantic types": f"{role.semantic_type or 'none'}, {entity.kind}",
        "distance": "later" if is_later else str(predicate.sentence - head.sentence),
        "mentions": str(min(len(said).bit_length(), 5)),
        "grammatical function": function_of(head) if said else head.dep,
        "supersense": class_of_noun(entity.noun) if said else "a clause",
        "co-argument": str(any(scene.entity.get(other) is entity for other in others)),
        "same turn": str(scene.turn[head] is scene.turn[predicate]),
    }


def evidence(training: pd.DataFrame, test: pd.DataFrame, features: Sequence[str]) -> pd.DataFrame:
    """What each feature adds to each test candidate's log odds of being `right`.

    Naive Bayes adds these up, so one fit serves for every subset of the features.

    Args:
        training: A row for each candidate, with its features and whether it is `right`.
        test: The candidates to score.
        features: The columns to use.

    Returns:
        A row for each test candidate, and a column for each feature.
    """
    columns = list(features)
    encoder = OrdinalEncoder(dtype=int).fit(pd.concat([training[columns], test[columns]]))
    bayes = CategoricalNB(min_categories=[len(values) for values in encoder.categories_])
    bayes.fit(encoder.transform(training[columns]), training["right"])
    pairs = zip(bayes.feature_log_prob_, encoder.transform(test[columns]).T, strict=True)
    odds = [(logs[1] - logs[0])[values] for logs, values in pairs]
    return pd.DataFrame(np.transpose(odds), test.index, columns)


def select_features(held_out: pd.DataFrame, candidates: pd.DataFrame) -> dict[str, float]:
    """Add the feature that helps most, until none adds a point. Each has the accuracy so far.

    `held_out` is each candidate's `evidence` from a model that has not seen its slot.
    """
    chosen: dict[str, float] = {}
    while rest := [feature for feature in held_out if feature not in chosen]:
        scores = (held_out[[*chosen, feature]].sum(axis=1) for feature in rest)
        accuracies = [picks(candidates, each)["right"].mean() for each in scores]
        if max(accuracies) < max(chosen.values(), default=0) + 0.01:
            break
        chosen[str(rest[np.argmax(accuracies)])] = float(max(accuracies))
    return chosen


def picks(candidates: pd.DataFrame, scores: pd.Series) -> pd.DataFrame:
    """The row of each slot's best candidate, and of equals the nearest."""
    order = np.lexsort((candidates["remoteness"], -scores.round(9)))
    return candidates.iloc[order].drop_duplicates("slot")
