"""Run the paper's linker, and the baseline, on texts whose slots are listed."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np
import pandas as pd
from scipy.special import logit
from sklearn.pipeline import Pipeline

from helpers.implicit.linking import paper
from helpers.implicit.linking.candidates import Candidate
from helpers.implicit.linking.model import Knowledge
from helpers.implicit.linking.open_roles import Slot
from rolebook.datasets.annotated import Linked
from rolebook.training.linker import folded


def constituent_table(texts: Sequence[Linked], knowledge: Knowledge) -> pd.DataFrame:
    """A row for each constituent in the window of each slot, with the paper's `FEATURES`."""
    rows = []
    for scene, case, fold in folded(texts):
        slot, role = case.slot, knowledge.role(case.slot)
        expectation = knowledge.preferences.of(role.verb, role.name)
        for each in scene.constituents(slot, case.hidden):
            rows.append(
                {
                    "slot": slot,
                    "candidate": each,
                    "text": scene.discourse.name,
                    "fold": fold,
                    "remoteness": abs(each.head.start - slot.predicate.start),
                    "right": each.head in case.heads,
                    **paper.candidate_features(scene, slot, role, expectation, each, case.hidden),
                }
            )
    return pd.DataFrame(rows)


def solvable(*tables: pd.DataFrame) -> pd.DataFrame:
    """The rows that step 3 learns from: those of the slots with a right candidate."""
    table = pd.concat(tables, ignore_index=True)
    return table[table["slot"].isin(table.loc[table["right"], "slot"])]


def selected_features(training: pd.DataFrame) -> dict[str, float]:
    """The features that cross-validation picks, in order, each with the accuracy so far."""
    folds = (rows for _, rows in training.groupby("fold"))
    held_out = (paper.evidence(training.drop(rows.index), rows, paper.FEATURES) for rows in folds)
    return paper.select_features(pd.concat(held_out).loc[training.index], training)


def bayes_picks(
    training: pd.DataFrame,
    test: pd.DataFrame,
    features: Iterable[str],
    *,
    may_abstain: bool = False,
) -> dict[Slot, Candidate]:
    """Step 3: naive Bayes's antecedent for each slot of `test`.

    If it `may_abstain`, it picks only a candidate that is likelier to be right than wrong.
    """
    odds = paper.evidence(training, test, [*features]).sum(axis=1) + logit(training["right"].mean())
    is_allowed = odds > (0 if may_abstain else -np.inf)
    return _as_links(paper.picks(test[is_allowed], odds[is_allowed]))


def nearest_subjects(test: pd.DataFrame) -> dict[Slot, Candidate]:
    """The baseline's step 3: the last subject before the predicate that is not its own."""
    pairs = zip(test["candidate"], test["slot"], strict=True)
    is_before = np.array([each.head.start < slot.predicate.start for each, slot in pairs])
    is_subject = (test["grammatical function"] == "subject") & (test["co-argument"] == "False")
    subjects = test[is_subject & is_before]
    return _as_links(paper.picks(subjects, -subjects["remoteness"]))


def trained_svm(text: Linked, knowledge: Knowledge) -> Pipeline:
    """Step 2, trained on the verbal slots alone, so that it cannot learn the part of speech."""
    verbal = [case for case in text.cases if case.kind == "verbal"]
    features = [paper.slot_features(case.slot, knowledge.role(case.slot)) for case in verbal]
    return paper.resolvability_svm().fit(features, [bool(case.heads) for case in verbal])


def svm_margins(svm: Pipeline, slots: Sequence[Slot], knowledge: Knowledge) -> Mapping[Slot, float]:
    """Above zero, the SVM takes a slot for resolvable."""
    features = [paper.slot_features(slot, knowledge.role(slot)) for slot in slots]
    return dict(zip(slots, svm.decision_function(features), strict=True))


def _as_links(picked: pd.DataFrame) -> dict[Slot, Candidate]:
    return dict(zip(picked["slot"], picked["candidate"], strict=True))
