"""The training data and the control of Experiment 1 on TNE."""

import numpy as np
import pytest

from helpers.implicit.linking.open_roles import Slot
from helpers.text import analyse
from rolebook.datasets.annotated import Case, Linked
from rolebook.replication.linking.gap_examples import slot_examples, with_random_fillers

TEXT = "The minister and the mayor flew from Spain to France. Rain fell. Her visit upset farmers."


class Recorder:
    """Stands in for the encoder, and keeps what it was asked to read."""

    def lengths(self, passages):
        return [len(each.split()) for each in passages]

    def encode(self, passage, tokens):
        self.passage = passage
        return np.random.default_rng(0).normal(size=(len(tokens), 4))


def examples(filler, hidden=(), encoder=None):
    text = analyse(TEXT)
    word = {token.text: token for sentence in text.sentences for token in sentence}
    visit = next(each for each in text.propositions if each.predicate.text == "visit")
    case = Case(Slot(visit, "ARG0"), frozenset([word[filler]]), frozenset(map(word.get, hidden)))
    return list(slot_examples(Linked(text, [case]), encoder or Recorder()))


def fillers(example):
    return [TEXT[start:end] for _, start, end in example.offsets[example.is_linked[0]]]


def test_a_hidden_pronoun_is_not_read_and_a_filler_in_the_sentence_makes_no_gap():
    encoder = Recorder()
    (example,) = examples("minister", ["Her"], encoder)
    assert fillers(example) == ["The minister"]
    assert "Her" not in encoder.passage and "visit upset" in encoder.passage
    assert examples("farmers") == []


def test_the_control_keeps_the_distance_and_forgets_the_filler():
    (example,), generator = examples("France"), np.random.default_rng(0)
    drawn = {(*fillers(with_random_fillers(example, generator)),) for _ in range(40)}
    assert drawn == {("The minister",), ("the mayor",), ("Spain",), ("France",)}


@pytest.mark.parametrize("filler", ["France", "mayor"])
def test_the_head_learns_the_filler_that_it_is_taught(filler):
    pytest.importorskip("torch")
    from rolebook.replication.linking.gap_head import head_links

    taught = examples(filler)
    links = head_links(taught * 20, taught, [taught], seed=0)
    assert TEXT[: links["antecedent_end"][0]].endswith(filler)
