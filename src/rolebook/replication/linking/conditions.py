"""Run the paper's linker, and the baseline, on texts whose slots are listed."""

import random
from collections.abc import Iterable, Mapping, Sequence

import numpy as np
import pandas as pd
from scipy.special import logit
from sklearn.pipeline import Pipeline

from helpers.implicit.linking import paper
from helpers.implicit.linking.candidates import Candidate
from helpers.implicit.linking.model import Knowledge
from helpers.implicit.linking.open_roles import Slot
from helpers.text import Token
from rolebook.datasets.annotated import Case, Linked
from rolebook.replication.linking.slots import is_near
from rolebook.training.linker import folded

FOUR = paper.FEATURES[:4]  # those that the paper's cross-validation picked
_REFUSED = 100.0  # more than any log odds


def constituent_table(texts: Sequence[Linked], knowledge: Knowledge) -> pd.DataFrame:
    """A row for each constituent in the window of each slot, with the paper's `FEATURES`."""
    rows = []
    for scene, case, fold in folded(texts):
        slot, role = case.slot, knowledge.role(case.slot)
        expectation = knowledge.preferences.of(role.verb, role.name)
        for each in scene.constituents(slot, case.hidden):
            if case.is_elsewhere and each.head.sentence == slot.predicate.sentence:
                continue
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


def trained_svm(cases: Sequence[Case], knowledge: Knowledge) -> Pipeline:
    """Step 2. It is not shown SemEval's nominal slots, since nearly all of those have a filler."""
    fair = [case for case in cases if case.kind != "nominal"]
    features = [paper.slot_features(case.slot, knowledge.role(case.slot)) for case in fair]
    return paper.resolvability_svm().fit(features, [bool(case.heads) for case in fair])


def svm_margins(svm: Pipeline, slots: Sequence[Slot], knowledge: Knowledge) -> Mapping[Slot, float]:
    """Above zero, the SVM takes a slot for resolvable."""
    features = [paper.slot_features(slot, knowledge.role(slot)) for slot in slots]
    return dict(zip(slots, svm.decision_function(features), strict=True))


def _as_links(picked: pd.DataFrame) -> dict[Slot, Candidate]:
    return dict(zip(picked["slot"], picked["candidate"], strict=True))


class PapersLinker:
    """Both steps of the paper's linker, for many runs over the slots of a `constituent_table`.

    Step 3 learns from the first `most` gold links, or from all.
    """

    def __init__(self, knowledge: Knowledge, table: pd.DataFrame, most: int | None = None) -> None:
        self._knowledge, self._table, self._most = knowledge, table, most

    def primed(self, extra: Sequence[Case], seed: int) -> Sequence[Case]:
        """Naive Bayes only counts, so it can wait for the gold data."""
        return extra

    def picks(
        self, primed: Sequence[Case], gold: Sequence[Case], slots: Sequence[Slot], seed: int
    ) -> dict[Slot, tuple[Token, float]]:
        """Each slot's likeliest filler and its log odds. Those that the SVM refuses come last."""
        gaps = [case for case in gold if is_near(case)]
        random.Random(seed).shuffle(gaps)
        heads = {case.slot: case.heads for case in (*primed, *gaps[: self._most])}
        training = self._table[self._table["slot"].isin(heads)]
        pairs = zip(training["candidate"], training["slot"], strict=True)
        training = solvable(training.assign(right=[c.head in heads[slot] for c, slot in pairs]))
        test = self._table[self._table["slot"].isin(slots)]
        odds = paper.evidence(training, test, FOUR).sum(axis=1)
        best = paper.picks(test, odds)
        svm = trained_svm(gold, self._knowledge)
        margins = svm_margins(svm, best["slot"].tolist(), self._knowledge)
        rows = zip(best["slot"], best["candidate"], odds[best.index], strict=True)
        return {slot: (c.head, odd - _REFUSED * (margins[slot] <= 0)) for slot, c, odd in rows}
