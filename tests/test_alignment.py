from datetime import date

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from helpers import RolebookError
from helpers.implicit import align, edge_weights
from helpers.implicit.alignment import minimum_cuts
from helpers.implicit.similarity import similarities
from helpers.text import analyse
from helpers.text.corpus import Document
from rolebook.texts.comparable import Article, comparable_pairs, dated

FLOOD = "The river burst its banks at Millbrook and flooded the old town. Rescuers evacuated the hospital by boat."
FLOOD_2 = "Boats evacuated Millbrook hospital after the river flooded the town, rescuers said."
FLOOD_3 = "Millbrook's hospital stands empty: the town is flooded and rescuers have evacuated it."
MATCH = "A late penalty won the cup final for the visitors, whose goalkeeper saved twice."
MATCH_2 = "The visitors' goalkeeper was the hero of a cup final that a penalty decided."


def aligned(first, second, **options):
    found = align(analyse(first), analyse(second), **options)
    return [(a.first.predicate.text, a.second.predicate.text) for a in found]


def test_a_noun_is_aligned_with_its_verb_and_an_unrelated_verb_with_nothing():
    assert aligned(
        "Police arrested the banker. Snow fell.", "The arrest of the banker made news."
    ) == [("arrested", "arrest")]


def test_shared_arguments_add_weight_and_clashing_ones_take_it_away():
    ours = analyse("The farmer sold the cow.")
    same, bare, other = (
        edge_weights(ours, analyse(text)).item()
        for text in ("The cow was sold by the farmer.", "It was sold.", "The bank sold the house.")
    )
    assert same > bare > other


def test_words_shared_in_one_role_do_not_hide_a_clash_in_another():
    texts = (analyse(f"The {who} sold the old brown dairy cow.") for who in ("farmer", "bank"))
    assert similarities(*texts)["clashing roles"].tolist() == [[0.5]]


def test_weights_do_not_depend_on_which_text_comes_first():
    a, b = analyse(FLOOD), analyse(FLOOD_2)
    assert np.allclose(edge_weights(a, b), edge_weights(b, a).T)


def test_cuts_leave_one_partner_where_edges_leave_several():
    texts = (
        "The minister's visit to France began. The visit went well.",
        "The visit to France was short.",
    )
    assert (len(aligned(*texts)), len(aligned(*texts, method="cuts"))) == (2, 1)
    with pytest.raises(RolebookError, match="cuts"):
        aligned(*texts, method="cut")


def test_a_text_without_predicates_aligns_with_nothing():
    assert aligned("Hello!", FLOOD) == aligned(FLOOD, "?") == []


def test_minimum_cuts_sever_the_weak_bridge():
    assert minimum_cuts(np.array([[0.9, 0.3, 0], [0, 0.8, 0], [0, 0, 0]])) == [(0, 0), (1, 1)]


@given(arrays(float, (4, 5), elements=st.integers(0, 3).map(float)))
def test_cuts_pair_each_predicate_once_at_most_and_along_an_edge(weights):
    found = minimum_cuts(weights)
    assert all(weights[pair] for pair in found)
    assert len({row for row, _ in found}) == len({column for _, column in found}) == len(found)


def test_ties_are_broken_as_in_the_recorded_alignments():
    assert minimum_cuts(np.ones((3, 1))) == [(0, 0)]
    assert minimum_cuts(np.array([[1.0, 1, 0], [0, 1, 1], [1, 1, 1]])) == [(0, 0)]


def pairs(*articles):
    found = comparable_pairs(
        [Article(Document("", str(i), text), *facts) for i, (text, *facts) in enumerate(articles)]
    )
    return [(event, first + second) for event, first, second, _ in found.to_numpy()]


def test_pairs_are_grouped_by_event():
    found = pairs([FLOOD], [MATCH], [FLOOD_2], [MATCH_2], [FLOOD_3])
    assert found == [(0, "02"), (0, "04"), (0, "24"), (1, "13")]


def test_a_pair_is_of_two_outlets_and_a_day_apart_at_most():
    first = FLOOD, date(2020, 3, 1), "Post"
    assert pairs(first, (FLOOD_2, date(2020, 3, 2), "Star")) == [(0, "01")]
    assert pairs(first, (FLOOD_2, date(2020, 3, 3), "Star")) == []
    assert pairs(first, (FLOOD_2, date(2020, 3, 1), "Post")) == []


def test_of_two_near_copies_only_the_longer_is_used():
    assert pairs([FLOOD], [f"{FLOOD} More follows."], [FLOOD_2]) == [(0, "12")]
    assert pairs([FLOOD], [FLOOD]) == pairs(["The."], ["Of it."]) == []


@pytest.mark.parametrize(
    ("name", "day"),
    [
        ("news/2020-03-01-flood.txt", date(2020, 3, 1)),
        ("flood_20200301.txt", date(2020, 3, 1)),
        ("2020-03-01/flood.txt", None),
        ("12345678.txt", None),
    ],
)
def test_a_file_is_dated_by_its_name(name, day):
    assert dated(Document("", name, "")).day == day


@pytest.mark.parametrize("threshold", [0.1, 0.74])
def test_the_short_cuts_for_long_texts_lose_no_edge(threshold):
    first = analyse(
        "The minister said that she landed in France. Farmers said that the visit ended."
    )
    second = analyse(
        "The minister arrived in France. Her visit ended, and farmers said so. It rained."
    )
    weights = edge_weights(first, second)
    found = [edge.weight for edge in align(first, second, threshold)]
    assert found == pytest.approx(weights[weights >= threshold].tolist()) and found
    assert align(first, second, 0.999999) == align(first, analyse("Hello!")) == []
