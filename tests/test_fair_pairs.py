"""The fair pairs: one rule for both classes, and one for dropping those that readers fault."""

import re

import numpy as np
import pandas as pd
import pytest

from helpers.implicit.coherence.features import decision_features
from helpers.implicit.coherence.pairs import versions_of
from helpers.results import recorded
from helpers.text import analyse
from rolebook.datasets.labelled_gaps import Passage
from rolebook.datasets.marking import LabelledGap
from rolebook.datasets.tne import Annotation, read_tne
from rolebook.replication.coherence import models, readers
from rolebook.replication.coherence.links import passage_links, tne_links
from rolebook.replication.coherence.omissions import MATCHED, matched, omissions
from rolebook.replication.coherence.sets import GAPS, TNE

OPENING = "Talks end\n\nThe minister landed in France on Monday.\n\n"


def drawn(sentence, anchor="The visit", preposition="to", entity="France", opening=OPENING):
    """The pairs of a text in which people linked `anchor` to every mention of `entity`."""
    text = opening + sentence
    starts = [at for at in range(len(text)) if text.startswith(entity, at)]
    noun = text.rindex(anchor), text.rindex(anchor) + len(anchor)
    spans = sorted([noun, *((at, at + len(entity)) for at in starts)])
    place = spans.index(noun)
    entities = [int(n == place) for n in range(len(spans))]
    links = {(place, n): {preposition} for n in range(len(spans)) if n != place}
    story = analyse(text, "A")
    found = omissions(story, tne_links(story, Annotation(spans, entities, links)))
    return [each.applied({"A": text}) for each in found]


def in_passage(sentence, predicate, form, is_gap):
    """The pairs of a predicate in a passage, whose reader may have labelled a gap for the farmer."""
    text = f"It was late. The farmer stood in the yard. {sentence}"
    farmer = tuple(found.span() for found in re.finditer("farmer", text))
    gap = LabelledGap("verb", re.search(predicate, text).span(), form, farmer[:1], farmer)
    passage = Passage(analyse(text, "A"), "fiction", [[gap] if is_gap else []])
    found = omissions(passage.text, passage_links(passage))
    return [each.applied({"A": text}) for each in found if each.predicate_start == gap.predicate[0]]


@pytest.mark.parametrize(
    ("sentence", "predicate", "form"),
    [
        ("A boy waved{}.", "waved", "to"),
        ("A boy gave a letter{}.", "gave", "to"),
        ("A dog followed{}.", "followed", "object"),
        ("A letter{} arrived.", "letter", "from"),
    ],
)
def test_a_gap_and_an_overt_argument_give_the_same_two_texts(sentence, predicate, form):
    argument = " the farmer" if form == "object" else f" {form} the farmer"
    (gap,) = in_passage(sentence.format(""), predicate, form, is_gap=True)
    (overt,) = in_passage(sentence.format(argument), predicate, form, is_gap=False)
    assert (gap.chose, overt.chose) == ("implicit", "explicit")
    assert (gap.implicit, gap.explicit) == (overt.implicit, overt.explicit)
    assert gap.explicit.endswith(sentence.format(argument))
    first, second = map(decision_features, versions_of([gap, overt]))
    assert first == second


@pytest.mark.parametrize(
    ("sentence", "predicate", "form", "is_gap"),
    [
        ("A dog followed a boy.", "followed", "object", True),  # it has an object
        ("A dog was followed.", "followed", "object", True),
        ("A dog followed.", "followed", "subject", True),
        ("A boy waved to a farmer.", "waved", "to", False),  # another farmer
        ("A boy waved slowly to the farmer.", "waved", "to", False),  # not where we would put it
    ],
)
def test_a_link_that_does_not_fit_its_place_gives_no_pair(sentence, predicate, form, is_gap):
    assert in_passage(sentence, predicate, form, is_gap) == []


def test_both_choices_give_the_same_two_texts_and_the_same_features():
    short, long = "The visit lasted three days.", "The visit to France lasted three days."
    pairs = drawn(short) + drawn(long)
    assert [(p.chose, p.implicit, p.explicit) for p in pairs] == [
        (chose, OPENING + short, OPENING + long) for chose in ("implicit", "explicit")
    ]
    assert pairs[0].explicit[slice(*pairs[0].argument)] == "to France"
    first, second = map(decision_features, versions_of(pairs))
    assert first == second


@pytest.mark.parametrize("spoken", ["", " to France"])
@pytest.mark.parametrize(
    ("sentence", "changes"),
    [
        ("The visit{} pleased France.", {}),  # the entity is in the sentence
        ("The visit{} lasted three days.", {"opening": "Talks end\n\nIt rained.\n\n"}),
        ("The visit{} (in May) lasted three days.", {}),  # an aside might be the argument's
    ],
)
def test_the_rule_refuses_both_choices_alike(sentence, changes, spoken):
    assert drawn(sentence.format(spoken), **changes) == []


def test_a_relational_word_is_dropped():
    assert drawn("The rest of France was calm.", "The rest", "of") == []
    assert drawn("The economy of France was calm.", "The economy", "of") != []


def test_a_mention_that_lacks_its_article_is_not_said_again():
    opening = "Court lifts ban\n\nThe judges met on Monday.\n\n"
    assert drawn("The appeal failed.", "The appeal", "against", "ban", opening) == []
    opening = "Court rules\n\nThe judges lifted a ban on Monday.\n\n"
    (pair,) = drawn("The appeal failed.", "The appeal", "against", "a ban", opening)
    assert pair.explicit.endswith("The appeal against the ban failed.")


def test_matching_takes_away_what_the_word_says_about_the_label():
    text = analyse(OPENING + "The visit ended.")
    annotation = Annotation([(34, 40), (53, 62)], [0, 1], {(1, 0): {"to"}})
    (pair,) = omissions(text, tne_links(text, annotation))
    random = np.random.default_rng(0)
    words = random.choice(["visit", "trip"], 600)
    is_spoken = random.random(600) < np.where(words == "visit", 0.8, 0.2)
    found = pd.DataFrame([pair] * 600).assign(
        document=np.arange(600), word=words, chose=np.where(is_spoken, "explicit", "implicit")
    )

    def accuracy(table, couples):
        seen = pd.get_dummies(table[MATCHED]).astype(float)
        answers = models.held_out_answers(seen, table["chose"], table["document"], couples)
        return (answers == table["chose"]).mean()

    fair = matched(found, lambda link: link.document % 3 == 0)
    assert ((fair["document"] % 3 == 0).groupby(fair["couple"]).nunique() == 1).all()
    assert accuracy(found, found["document"]) > 0.75
    assert accuracy(fair, fair["couple"]) == pytest.approx(0.5, abs=0.07)


def test_a_pair_is_dropped_if_most_readers_fault_one_version_and_the_classes_stay_matched():
    # For each pair, what its three readers fault: the explicit version, the implicit, or neither.
    marks = {"a": "ei-", "A": "e--", "b": "ee-", "B": "---", "c": "---", "C": "iii"}
    marks |= {"d": "---", "D": "-ii", "f": "---", "F": "---"}
    offsets = pd.DataFrame(
        {
            "couple": name.lower(),
            "chose": "explicit" if name.isupper() else "implicit",
            **dict.fromkeys(MATCHED, "other" if name in "dD" else "same"),
        }
        for name in marks
    ).set_axis(pd.Index([*marks], name="pair"))
    verdicts = pd.DataFrame(
        [(name, True, m == "e", m == "i") for name in "aAbBcCdD" for m in marks[name]]
        + [("a", False, True, True)] * 9,  # marks made without the lead-in do not count
        columns=["pair", "lead_in", "explicit_faulty", "implicit_faulty"],
    ).set_index("pair")
    kept = readers.sound(offsets, verdicts)
    assert sorted(map("".join, kept.groupby("couple").groups.values())) == ["Bc", "aA"]


@pytest.mark.parametrize("pairs", [TNE, GAPS], ids=lambda each: each.source)
def test_the_shipped_couples_are_matched_before_and_after_three_readers(pairs):
    offsets, verdicts = pairs.offsets(), readers.judged(pairs)
    assert offsets.index.is_unique and verdicts.index.isin(offsets.index).all()
    assert (verdicts.groupby(["pair", "lead_in"]).size() == 3).all()
    assert readers.votes(verdicts).notna().all(axis=None)
    for table in (offsets, readers.sound(offsets, verdicts)):
        couples = table.groupby("couple")
        assert set(couples["chose"].agg(lambda both: tuple(sorted(both)))) == {("explicit", "implicit")}  # fmt: skip
        assert (couples[[*MATCHED, "is_predicate"]].nunique() == 1).all(axis=None)


def test_the_shipped_pairs_of_some_texts_are_among_those_that_the_rule_finds(needs):
    needs("tne")
    texts = {text.name: (text, annotation) for text, annotation in read_tne("dev", 60)}
    found = [each for text, a in texts.values() for each in omissions(text, tne_links(text, a))]
    shipped = TNE.pairs(TNE.offsets().query("document in @texts"))
    assert len(shipped) > 10
    assert set(shipped) <= {each.applied(TNE.texts()) for each in found}


def test_the_recorded_controls_are_at_chance_on_the_whole_set_and_on_each_part():
    table = pd.concat(recorded("omission", name) for name in ("omission", "parts"))
    controls = table[table["system"].isin(["selection-only", "traces-only"])]
    assert len(controls) == 10 and controls["pairs"].max() >= 2000
    assert (controls["ci_low"] < 0.5).all() and (controls["ci_high"] > 0.5).all()
