"""The readers of other people's data, and the measures that they define."""

import pandas as pd

from helpers.text import analyse
from rolebook.datasets.x_amr import Events

RAID = "Ann Lee led the police to Bergen in Norway. In Bergen the two leaders were arrested."


def arrest(first, second):
    text = analyse(RAID)
    verb = RAID.index("arrested")
    return Events(text, {verb: [first, second]}), verb


def verdicts(events, verb, *links):
    """The verdicts on some antecedents with their roles, the surest first."""
    table = pd.DataFrame(links, columns=["antecedent", "role"])
    table = table.assign(confidence=-table.index, predicate_start=verb, entity="")
    return events.judged(table)[["antecedent", "right", "exact"]].to_numpy().tolist()


def test_a_filler_is_one_gap_and_none_if_its_sentence_states_any_of_it():
    # By words there would be four gaps: lee, police, ann and norway.
    first = {"ARG0": {"lee", "police"}, "ARG1": {"ann"}, "ARGM-LOC": {"bergen", "norway"}}
    second = {"ARG0": {"police"}, "ARG1": {"leaders"}}
    events, verb = arrest(first, second)
    assert events.gaps() == events.gaps([0]) == events.gaps([1]) == {(verb, "police")}
    links = [("Norway", "ARGM-LOC"), ("Lee", "ARG1"), ("the police", "ARG0"), ("Ann", "ARG1")]
    assert verdicts(events, verb, *links, ("Monday", "ARGM-TMP"), ("Oslo", "ARGM-LOC")) == [
        ["Lee", True, False],
        ["Oslo", False, False],
    ]


def test_a_filler_with_two_roles_is_one_gap_and_one_that_the_text_lacks_is_none():
    events, verb = arrest({"ARG0": {"lee"}, "ARGM-LOC": {"europe"}}, {"ARG1": {"lee"}})
    assert events.gaps() == {(verb, "lee")}
    links = [("Lee", "ARG1"), ("Ann Lee", "ARG0")]
    assert verdicts(events, verb, *links) == [["Lee", True, True]]


def test_a_link_finds_one_gap_and_annotators_agree_only_by_a_word():
    events, verb = arrest({"ARG0": {"police"}, "ARGM-LOC": {"norway"}}, {"ARG0": {"lee"}})
    assert len(events.gaps()) == 2 and not events.gaps([0]) & events.gaps([1])
    links = [("the police of Norway", "ARGM-LOC"), ("Norway", "ARGM-LOC"), ("Lee", "ARG0")]
    assert verdicts(events, verb, *links) == [
        ["the police of Norway", True, True],
        ["Lee", True, True],
    ]
    assert verdicts(events, verb) == []
