"""The pairs from TNE: one rule for both classes, and the surprisal of an argument."""

import math

import numpy as np
import pandas as pd
import pytest

from helpers.implicit.coherence.features import decision_features
from helpers.implicit.coherence.pairs import versions_of
from helpers.results import recorded
from helpers.text import analyse
from rolebook.datasets.tne import Annotation
from rolebook.replication.coherence import models
from rolebook.replication.coherence.omissions import MATCHED, matched, omissions
from rolebook.replication.coherence.sets import FAIR
from rolebook.replication.coherence.surprisal import predictor, surprisals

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
    found = omissions(analyse(text, "A"), Annotation(spans, entities, links))
    return [each.applied({"A": text}) for each in found]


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
    (pair,) = omissions(analyse(OPENING + "The visit ended."), Annotation([(34, 40), (53, 62)], [0, 1], {(1, 0): {"to"}}))  # fmt: skip
    random = np.random.default_rng(0)
    words = random.choice(["visit", "trip"], 600)
    is_spoken = random.random(600) < np.where(words == "visit", 0.8, 0.2)
    found = pd.DataFrame([pair] * 600).assign(
        document=np.arange(600), word=words, chose=np.where(is_spoken, "explicit", "implicit")
    )

    def accuracy(table, couples=None):
        seen = pd.get_dummies(table[MATCHED]).astype(float)
        answers = models.held_out_answers(seen, table["chose"], table["document"], couples)
        return (answers == table["chose"]).mean()

    fair = matched(found, lambda link: link.document % 3 == 0)
    assert ((fair["document"] % 3 == 0).groupby(fair["couple"]).nunique() == 1).all()
    assert accuracy(found) > 0.75
    assert accuracy(fair, fair["couple"]) == pytest.approx(0.5, abs=0.07)


def test_the_shipped_couples_are_matched_and_differ_only_in_the_argument(needs):
    needs("tne")
    table = FAIR.offsets()
    couples = table.groupby("couple")
    assert table.index.is_unique and (couples["chose"].nunique() == 2).all()
    assert (couples[[*MATCHED, "is_predicate"]].nunique() == 1).all(axis=None)
    for pair in FAIR.pairs(table):
        start, end = pair.argument
        assert pair.explicit[: start - 1] + pair.explicit[end:] == pair.implicit
    assert set(FAIR.judged().index) <= set(table.index[table["is_predicate"]])


def test_surprisal_is_the_models_own_and_prefers_the_entity_that_the_text_has_named():
    (pair,), model = drawn("The visit lasted three days."), predictor()
    ((bits,),) = model.surprisals("She ate soup with a", [[" spoon"]])
    (log,) = model.log_probabilities([("<|endoftext|>She ate soup with a", "spoon")]).values()
    assert bits == pytest.approx(-log / math.log(2), abs=1e-3)
    stranger = type(pair)(**vars(pair) | {"name": "B", "explicit": pair.explicit.replace("to France", "to Malawi")})  # fmt: skip
    found = surprisals([pair, stranger], model)["argument"]
    assert found[pair.name] + 5 < found["B"]


def test_the_recorded_controls_are_at_chance():
    table = pd.concat(recorded("omission", name) for name in ("omission", "other_nouns"))
    controls = table[table["system"].isin(["selection-only", "traces-only"])]
    assert len(controls) == 4
    assert (controls["ci_low"] < 0.5).all() and (controls["ci_high"] > 0.5).all()
