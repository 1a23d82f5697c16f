"""Experiment 1: its data, its control, its two linkers and its statistics."""

import random

import numpy as np
import pandas as pd
import pytest

from helpers.implicit import Linker
from helpers.implicit.linking.open_roles import Slot
from helpers.text import Chains, analyse
from rolebook.datasets.annotated import Case, Linked
from rolebook.datasets.labelled_gaps import Passage
from rolebook.datasets.marking import LabelledGap
from rolebook.datasets.x_amr import Events
from rolebook.replication.linking import conditions
from rolebook.replication.linking.gains import break_even, resampled_f1
from rolebook.replication.linking.slots import labelled_slots, with_random_filler, x_amr_slots

TEXT = "The minister and the mayor flew from Spain to France. Rain fell. Her visit upset farmers."


@pytest.fixture(scope="module")
def knowledge():
    return Linker().knowledge


class Recorder:
    """Stands in for the encoder, and keeps what it was asked to read."""

    def lengths(self, passages):
        return [len(each.split()) for each in passages]

    def encode(self, passage, tokens):
        self.passage = passage
        return np.array([np.random.default_rng(t.start).normal(size=100) for t in tokens])


def visit(filler, hidden=(), **about):
    text = analyse(TEXT)
    word = {token.text: token for sentence in text.sentences for token in sentence}
    slot = Slot(text.proposition_of[word["visit"]], "ARG1")
    case = Case(slot, frozenset([word[filler]]), frozenset(map(word.get, hidden)), **about)
    return Linked(text, [case], "visit")


def filled(linked):
    return {
        (case.slot.predicate.text, case.slot.role): sorted(head.text for head in case.heads)
        for case in linked.cases
        if case.heads
    }


def test_a_labelled_gap_fills_the_role_that_its_form_gives(knowledge):
    story = "The police stopped a van. The driver was arrested."
    police, verb = ((story.index(w), story.index(w) + len(w)) for w in ("police", "arrested"))
    gap = LabelledGap("verb", verb, "by", (police,), (police,))
    first, second = labelled_slots(Passage(analyse(story), "news", [[gap], []]), knowledge.roles)
    assert (filled(first), filled(second)) == ({("arrested", "ARG0"): ["police"]}, {})
    assert [case.slot for case in first.cases] == [case.slot for case in second.cases]


@pytest.mark.parametrize(("typed", "heads"), [("police", [["They", "police"]]), ("monday", [])])
def test_x_amr_asks_only_for_what_the_sentence_does_not_state(knowledge, typed, heads):
    story = "A man was arrested on Monday. The police came. They took him away."
    events = Events(analyse(story), {story.index("arrested"): [{"ARG0": {typed}}, {}]})
    cases = x_amr_slots(events, knowledge.roles).cases
    assert [sorted(head.text for head in case.heads) for case in cases] == heads


def test_the_control_keeps_the_distance_and_forgets_the_filler():
    linked, generator = visit("France"), random.Random(0)
    chains = Chains([linked.discourse])
    drawn = [with_random_filler(linked.cases[0], chains, generator) for _ in range(40)]
    firsts = {min(case.heads, key=lambda head: head.start).text for case in drawn}
    assert firsts == {"minister", "mayor", "Spain", "France"}


@pytest.mark.parametrize(("filler", "tag"), [("France", "NNP"), ("mayor", "NN")])
def test_naive_bayes_learns_from_the_extra_gaps(knowledge, filler, tag):
    gold, extra = visit("farmers"), [visit(filler) for _ in range(20)]
    table = conditions.constituent_table([gold, *extra], knowledge)
    linker = conditions.PapersLinker(knowledge, table, most=0)
    (case,) = gold.cases
    primed = linker.primed([each.cases[0] for each in extra], 0)
    picks = linker.picks(primed, [case, Case(Slot(case.slot.proposition, "ARG2"))], [case.slot], 0)
    assert picks[case.slot][0].tag == tag


def test_an_induced_gap_has_no_rival_in_its_own_sentence(knowledge):
    tables = [
        conditions.constituent_table([visit("France", is_elsewhere=is_so)], knowledge)
        for is_so in (False, True)
    ]
    assert [max(each.head.sentence for each in table["candidate"]) for table in tables] == [2, 1]


@pytest.mark.parametrize("filler", ["France", "mayor"])
def test_the_head_learns_from_extra_gaps_and_never_reads_a_hidden_word(knowledge, filler):
    pytest.importorskip("torch")
    from rolebook.replication.linking.small_head import SmallHead

    encoder, extra = Recorder(), [visit(filler, ["Her"]) for _ in range(20)]
    listed = [visit("Rain") for _ in range(30)]
    linker = SmallHead(encoder, listed, extra, knowledge.roles)
    assert "Her" not in encoder.passage and "visit upset" in encoder.passage
    primed, slot = linker.primed([each.cases[0] for each in extra], 0), listed[0].cases[0].slot
    assert linker.picks(primed, [], [slot], 0)[slot][0].text == filler


def test_a_linker_makes_as_many_links_as_there_are_gaps():
    texts = [visit("France") for _ in range(3)]
    texts[2].cases[0] = Case(texts[2].cases[0].slot)
    (first,), (second,), (third,) = (text.cases for text in texts)
    (right,), (also_right,) = first.heads, second.heads
    picks = {first.slot: (right, 0.9), second.slot: (also_right, 0.1), third.slot: (right, 0.5)}
    counts = break_even(picks, texts).loc["visit"].to_dict()
    assert counts == {"gold": 2, "predicted": 2, "right": 1, "picked": 2}


def counts_with(gain):
    rows = [
        (condition, seed, unit, 10, 10, unit % 5 + (gain(seed, unit) if condition == "more" else 0))
        for condition in ("none", "more")
        for seed in range(10)
        for unit in range(50)
    ]
    return pd.DataFrame(rows, columns=["condition", "seed", "unit", "gold", "predicted", "right"])


@pytest.mark.parametrize(
    ("gain", "spread"),
    [
        (lambda seed, unit: 1, 0),
        (lambda seed, unit: 2 * (seed % 2), 0.1 / 10**0.5),
        (lambda seed, unit: 2 * (unit % 2), 0.1 / 50**0.5),
    ],
)
def test_a_gain_is_paired_and_varies_with_both_seeds_and_texts(gain, spread):
    f1 = resampled_f1(counts_with(gain))
    gains = f1["more"] - f1["none"]
    assert (f1.loc[0, "none"], gains[0]) == pytest.approx((0.2, 0.1))
    assert gains.std() == pytest.approx(spread, abs=0.002)
