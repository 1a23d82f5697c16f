"""Minimal pairs, the features of a realisation decision, and the baselines."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import balanced_accuracy_score

from helpers import RolebookError
from helpers.implicit.coherence.features import OCCURRENCES, decision_features
from helpers.implicit.coherence.grid import ROLES, Noun, entity_grid, nouns_of
from helpers.implicit.coherence.pairs import bracketed, parsed, versions_of
from rolebook.replication.coherence import models
from rolebook.replication.coherence.grids import EntityGrid, EntitySpecificGrid
from rolebook.replication.coherence.reference import DiscourseNew, PronounModel
from rolebook.replication.coherence.sets import INDUCED
from rolebook.replication.measures import scores

OPENING = "The minister landed in France on Monday.\n\n"
ENDING = "\n\nFrance was pleased. The minister flew home."


def test_the_features_are_those_worked_by_hand():
    (versions,) = versions_of([bracketed(f"{OPENING}The visit [to France] was short.{ENDING}")])
    found = decision_features(versions)
    assert [found[name] for name in OCCURRENCES] == [0, 1, 0, 1, 0]
    assert (found["Parg: arguments"], found["Disc: mentioned in the first sentence"]) == (0, 1)
    # France | on Monday . The visit | was short . France
    counts = ["Coref: words to the previous mention", "Coref: words to the next mention"]
    counts += ["Parg: words in the sentence", "Disc: chains in the text"]
    assert np.expm1([found[name] for name in counts]) == pytest.approx([5, 4, 5, 2])


@pytest.mark.parametrize(
    ("text", "implicit"),
    [
        ("[The minister's] visit was short.", "The visit was short."),
        ("Farmers cheered [her] visit.", "Farmers cheered the visit."),
        ("The team won [the cup].", "The team won."),
    ],
)
def test_a_bracketed_argument_is_left_out(text, implicit):
    assert bracketed(text).implicit == implicit


@pytest.mark.parametrize(
    ("text", "message"),
    [("The visit was short.", "Put one"), ("[A] [b]", "Put one"), ("The visit [was] short.", "'was'")],
)  # fmt: skip
def test_brackets_must_hold_one_argument(text, message):
    with pytest.raises(RolebookError, match=message):
        bracketed(text)


def test_a_grid_has_each_entitys_highest_role():
    text = "The dog chased a cat in the garden. The cat bit the tail of the cat. Rain fell."
    entities, grid = entity_grid(nouns_of(parsed(text)))
    columns = dict(zip(entities, ("".join(ROLES[n] for n in c) for c in grid.T), strict=True))
    assert columns == {"dog": "S--", "cat": "OS-", "garden": "X--", "tail": "-O-", "rain": "--S"}


def runs(generator):
    """Each entity is the subject of three sentences in a row."""
    return [[Noun(f"thing {word}", 3)] for word in generator.permutation(20)[:6] for _ in range(3)]


@pytest.mark.parametrize("name", [name for name in models.BASELINES if "grid" in name])
def test_a_grid_tells_a_text_from_its_shuffled_copy(name):
    generator = np.random.default_rng(0)
    model, text = models.BASELINES[name]([runs(generator) for _ in range(20)]), runs(generator)
    copy = [text[place] for place in generator.permutation(len(text))]
    assert models.preferred(model, real=text, copy=copy) == "real"
    assert models.preferred(model, real=text, same=[*text]) == "neither"
    assert models.shuffle_test(model, [text] * 5 + [text[:1]])[0] == 1  # a tie is left out


def test_the_grids_probability_is_that_of_its_counts():
    model = EntityGrid([[[Noun("a", 3)]]] * 6)
    # Six subjects in this context, backed off by ten cells to the add-one estimate of 7/10.
    assert np.exp(model.score([[Noun("b", 3)]])) == pytest.approx((6 + 10 * 0.7) / 16)


def test_the_entity_specific_grid_learns_that_names_are_subjects():
    def text(name, other):
        return [[Noun("a", ROLES.index(name), is_name=True), Noun("b", ROLES.index(other))]]

    model = EntitySpecificGrid([text("S", "O")] * 9)
    assert models.preferred(model, usual=text("S", "O"), swapped=text("O", "S")) == "usual"


def test_a_first_mention_should_be_the_indefinite_one():
    text = [[Noun("dog", 3, form=("a",))], [Noun("dog", 3, form=("the",))]]
    assert models.preferred(DiscourseNew([text] * 20), real=text, copy=text[::-1]) == "real"


def test_the_pronoun_model_learns_gender():
    def story(noun, pronoun):
        return [[Noun(noun, 3)], [Noun(pronoun, 3, is_pronoun=True)]]

    model = PronounModel([story("queen", "she"), story("king", "he")] * 10)
    assert models.preferred(model, a=story("queen", "she"), b=story("king", "she")) == "a"


def test_no_answer_costs_recall_and_not_precision():
    labels = pd.Series(["explicit", "implicit", "explicit", "implicit"])
    answers = pd.Series(["explicit", "explicit", "neither", "neither"])
    found = scores(models.tally(answers, labels, pd.Series([0, 0, 1, 1])))
    assert [found[m] for m in ("precision", "recall", "f1")] == pytest.approx([1 / 2, 1 / 4, 1 / 3])


def test_cross_validation_cannot_remember_an_event():
    events = pd.Series(np.repeat(np.arange(12), 6))
    chose = events.map(lambda event: ["explicit", "implicit"][event % 2])
    # These features give the label away, but only to a model that has seen the event.
    seen = pd.get_dummies(events).astype(float)
    assert (models.held_out_answers(seen, chose, events, events) == chose).mean() <= 0.5


def test_a_pair_with_no_label_is_answered_too_and_a_rare_class_is_learnt():
    names = pd.Series(np.arange(120))
    chose = pd.Series(np.where(names % 7, "implicit", "explicit"))
    seen = (chose == "explicit").to_frame("cue").astype(float)
    assert models.held_out_answers(seen, chose[:80], names, names).tolist() == chose.tolist()


def test_a_balanced_mean_is_balanced_accuracy_and_a_constant_answer_has_exactly_a_half():
    random = np.random.default_rng(0)
    labels = pd.Series(random.random(1000) < 0.2)
    groups, answers = pd.Series(labels.index), labels ^ (random.random(1000) < 0.3)
    right = (answers == labels).astype(float)
    found = models.balanced_mean(right, labels, groups)
    assert found.difference == pytest.approx(balanced_accuracy_score(labels, answers))
    error = np.sqrt((right.groupby(labels).sem() ** 2).sum()) / 2
    assert found.ci_high - found.ci_low == pytest.approx(2 * 1.96 * error, rel=0.1)
    always = models.balanced_mean(labels.astype(float), labels, groups)
    assert (always.ci_low, always.ci_high) == pytest.approx((0.5, 0.5))


def test_the_shipped_pairs_differ_in_their_argument_alone(needs):
    needs("allsides-news")
    table = INDUCED.offsets()
    pairs = INDUCED.pairs(table)
    assert len(pairs) >= 300 and table.index.is_unique
    assert set(table.groupby("couple")["chose"].agg(tuple)) == {("implicit", "explicit")}
    for pair in pairs:
        before, after = pair.explicit[: pair.argument[0]], pair.explicit[pair.argument[1] :]
        assert pair.implicit in (
            before.rstrip() + after,
            f"{before}the{after}",
            f"{before}The{after}",
        )
        assert pair.argument[0] <= pair.head < pair.argument[1]
