"""The measure, the learners and the data of the linking experiment."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.special import logit
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import CategoricalNB

from helpers.implicit import Linker, load_induced
from helpers.implicit.linking import paper
from helpers.implicit.linking.candidates import WINDOW, Scene
from helpers.implicit.linking.open_roles import Slot
from helpers.text import Labeller, analyse
from rolebook.datasets.annotated import Case, Linked
from rolebook.datasets.semeval import TRAINING, read_semeval
from rolebook.replication.linking import conditions
from rolebook.replication.linking.scorer import outcomes
from rolebook.replication.measures import scores
from rolebook.training.examples import induced_examples
from rolebook.training.linker import (
    FOLDS,
    LinkerTrainer,
    examples_of,
    fit_ranker,
    folded,
    softmax_by_slot,
)


@pytest.fixture(scope="module")
def knowledge():
    return Linker().knowledge


def word(story, text):
    return next(token for sentence in story.sentences for token in sentence if token.text == text)


def slot(story, text, role):
    return Slot(next(each for each in story.propositions if each.predicate.text == text), role)


def candidates(story, text, role):
    return {each.head.text: each for each in Scene(story).entities(slot(story, text, role))}


def test_no_event_of_the_induced_data_is_in_two_folds(needs):
    needs("allsides-news", "tne", "x-amr", "ecb-plus", "gum", "semeval-links", "ewt-propbank")
    instances = load_induced(model="linear").query("role.str.match('ARG[0-5]')")
    event_of = instances.groupby("document")["event"].first()[:25]
    assert event_of.duplicated().any()
    dealt = pd.DataFrame(
        (event_of[scene.discourse.name], fold)
        for scene, _, fold in folded(induced_examples(Labeller(), len(event_of)))
    )
    assert dealt.groupby(0)[1].nunique().max() == 1 and dealt[1].nunique() == FOLDS


def test_a_clause_that_holds_the_filler_is_right_but_not_strictly():
    story = analyse("The minister landed in France. The visit was short. The talks failed.")
    who, where, talks = (slot(story, *each) for each in [("visit", "ARG0"), ("visit", "ARG1"), ("talks", "ARG0")])  # fmt: skip
    cases = [
        Case(who, frozenset([word(story, "minister")]), kind="nominal"),
        Case(where, frozenset([word(story, "France")]), kind="nominal"),
        Case(talks, kind="verbal"),
    ]
    found, texts = candidates(story, "visit", "ARG0"), [Linked(story, cases)]
    links = {who: found["minister"], where: found["landed"], talks: found["minister"]}
    lenient, strict = (scores(outcomes(links, texts, strict=each)) for each in (False, True))
    assert [lenient[m] for m in ("precision", "recall", "f1")] == pytest.approx([2 / 3, 1, 0.8])
    assert [strict[m] for m in ("precision", "recall", "f1")] == pytest.approx([1 / 3, 0.5, 0.4])
    assert outcomes(links, texts).to_numpy().tolist() == [[0, 0, 0], [2, 2, 2], [0, 1, 0]]


def test_our_candidates_reach_past_the_window_and_leave_out_a_co_argument():
    story = analyse(f"The queen landed in France. {'Rain fell. ' * 4}The queen's visit was short.")
    theirs = Scene(story).constituents(slot(story, "visit", "ARG1"))
    assert min(each.head.sentence for each in theirs) == 5 - WINDOW
    assert "queen" in [each.head.text for each in theirs]
    ours = candidates(story, "visit", "ARG1")
    assert "France" in ours and "queen" not in ours


def test_the_baseline_takes_the_last_subject_that_is_not_the_predicates_own(knowledge):
    story = analyse("The clerk slept. A woman knocked on the door. The doctor answered.")
    texts = [Linked(story, [Case(slot(story, "answered", "ARG1"))])]
    (picked,) = conditions.nearest_subjects(conditions.constituent_table(texts, knowledge)).values()
    assert picked.head.text == "woman"


def test_between_two_candidates_the_ranker_is_logistic_regression_on_their_difference():
    generator = np.random.default_rng(0)
    pairs, counts = generator.normal(size=(60, 2, 3)), generator.uniform(0.1, 1, 60)
    first_wins = (pairs[:, 0] - pairs[:, 1]) @ [2, -1, 0] + generator.normal(size=60) > 0
    is_right = np.stack([first_wins, ~first_wins], axis=1).ravel()
    ours = fit_ranker(sparse.csr_array(pairs.reshape(-1, 3)), is_right, np.full(60, 2), counts, 2)
    theirs = LogisticRegression(C=0.5, fit_intercept=False, tol=1e-8)
    theirs.fit(pairs[:, 0] - pairs[:, 1], first_wins, counts)
    assert ours == pytest.approx(theirs.coef_[0], abs=1e-3)


def test_each_slot_shares_out_one_unit_even_of_huge_scores():
    found = softmax_by_slot(np.array([1000, 1000, 5, 0, np.log(3)]), [2, 1, 2])
    assert found == pytest.approx([0.5, 0.5, 1, 0.25, 0.75])


def test_the_evidence_adds_up_to_the_odds_of_naive_bayes():
    generator = np.random.default_rng(0)
    table = pd.DataFrame(generator.integers(3, size=(200, 2)), columns=["a", "b"])
    table["right"] = generator.random(200) < (table["a"] + 1) / 5
    odds = paper.evidence(table, table, ["a", "b"]).sum(axis=1) + logit(table["right"].mean())
    theirs = CategoricalNB().fit(table[["a", "b"]], table["right"]).predict_proba(table[["a", "b"]])
    assert odds.to_numpy() == pytest.approx(logit(theirs[:, 1]))


def test_selection_takes_the_feature_that_helps_and_stops():
    table = pd.DataFrame({"slot": [0, 0, 1, 1], "right": [False, True] * 2, "remoteness": [1, 2] * 2})  # fmt: skip
    evidence = pd.DataFrame({"noise": [1, 0, 0, 1], "sign": [0, 1, 0, 1], "flat": 0})
    assert paper.select_features(evidence, table) == {"sign": 1}


def test_no_step_2_learns_from_the_nominal_slots(needs, knowledge):
    needs("semeval-links")
    tiger = read_semeval(TRAINING)
    assert (len(tiger.cases), sum(bool(case.heads) for case in tiger.cases)) == (728, 149)
    # If the nouns' answers reached step 2, taking their antecedents away would change it.
    cases = [Case(c.slot, kind=c.kind) if c.kind == "nominal" else c for c in tiger.cases]
    assert cases != tiger.cases
    found = []
    for text in (tiger, Linked(tiger.discourse, cases)):
        ours = LinkerTrainer(examples_of({"SemEval": [text]}, knowledge)).fit().of_role
        svm = conditions.trained_svm(text.cases, knowledge)
        found.append((ours, conditions.svm_margins(svm, [c.slot for c in cases], knowledge)))
    assert found[0] == found[1]


def test_roles_are_mapped_to_framenet(knowledge):
    goal, mover = knowledge.roles["arrive.01", "ARG4"], knowledge.roles["arrive.01", "ARG1"]
    assert (goal.frame, goal.element, mover.element) == ("Arriving", "Goal", "Theme")
    assert goal.rate("definite") > 0.1 > mover.rate("definite")
    eaten = knowledge.roles["eat.01", "ARG1"]
    assert eaten.rate("indefinite") > eaten.rate("definite")
