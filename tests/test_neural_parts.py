"""The neural linker's parts, on cases worked by hand. None of these needs the encoder."""

from types import SimpleNamespace

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from helpers.implicit.neural import windows
from helpers.implicit.neural.candidates import (
    PairScores,
    candidates_of,
    entities_of,
    possible_forms,
)
from helpers.implicit.neural.grammar import FORMS, PATHS, STEPS, arguments_of, paths_of
from helpers.implicit.neural.network import LinkNetwork
from helpers.implicit.neural.restoring import Restoration, may_be_taken, roles_of
from helpers.text import analyse
from helpers.text.coreference.agreement import Agreement
from helpers.text.phrases import in_full, phrases_of
from rolebook.datasets.labelled_gaps import Passage
from rolebook.datasets.marking import gaps_in
from rolebook.datasets.tne import Annotation
from rolebook.training import gap_head, neural_head
from rolebook.training.epochs import Schedule
from rolebook.training.neural_examples import from_tne

VISIT = "The minister landed in France. The visit to Paris pleased him."
# A piece for each word, and a vector that depends on the word alone.
WORDS = SimpleNamespace(
    lengths=lambda passages: [len(each.split()) for each in passages],
    encode=lambda _, tokens: np.array(
        [np.random.default_rng(list(t.text.encode())).normal(size=8) for t in tokens]
    ),
)


def token(text, word):
    return [t for sentence in text.sentences for t in sentence if t.text == word][-1]


def span(text, words):
    return text.index(words), text.index(words) + len(words)


@pytest.fixture(scope="module")
def annotated():
    """The visit is by the minister, to France and to Paris. Only France is in no part of its sentence."""
    spans = [span(VISIT, w) for w in ("The minister", "France", "The visit", "Paris", "him")]
    links = {(2, 0): {"by"}, (2, 4): {"by"}, (2, 1): {"to", "in"}, (2, 3): {"to"}, (3, 1): {"in"}}
    return analyse(VISIT), Annotation(spans, [0, 1, 2, 3, 0], links)


def test_a_phrase_is_a_noun_with_what_stands_before_it():
    text = analyse("The old capital of Peru was hit on March 3, and she left.")
    found = phrases_of(text)
    expected = ["The old capital", "Peru", "was", "hit", "March 3", "she", "left"]
    assert [text.quote(p.span) for p in found if p.head.text != "was"] == [
        each for each in expected if each != "was"
    ]
    assert text.quote(in_full(text.sentences[0], found[0])) == "The old capital of Peru"


@given(st.lists(st.integers(1, 200), min_size=1, max_size=25), st.booleans())
def test_each_token_belongs_to_one_window_that_the_encoder_can_read(lengths, overlap):
    from helpers.text import Discourse, Token

    sentences, at = [], 0
    for number, length in enumerate(lengths):
        sentence = [Token(n, "a", "a", "X", "X", "dep") for n in range(length)]
        for each in sentence:
            each.start, each.sentence, each.head, at = at, number, each, at + 2
        sentences.append(sentence)
    text = Discourse("", "a " * sum(lengths), sentences, [])
    found = list(windows.windows_of(text, WORDS, overlap))
    owned = sorted((t for window in found for t in window.focus), key=lambda t: t.start)
    assert owned == [t for sentence in sentences for t in sentence]
    assert all(w.focus <= set(w.tokens) and len(w.tokens) <= windows.WINDOW for w in found)


@pytest.mark.parametrize(
    ("text", "pronoun", "noun", "is_ruled_out"),
    [
        ("Hillary Clinton spoke. A man shouted. He was armed.", "He", "Clinton", True),
        ("Clinton said that she would stay. Clinton left. He was armed.", "He", "Clinton", True),
        ("Hillary Clinton spoke. He was armed.", "He", "Clinton", True),
        ("Hillary Clinton said she won. Clinton said she was glad.", "she", "Clinton", False),
        ("Mrs Grey came. He left.", "He", "Grey", True),
        ("Mary Smith came. She left.", "She", "Smith", False),
        ("John Smith came. They left.", "They", "Smith", True),
        ("The soldiers came. He left.", "He", "soldiers", True),
        ("The bridge fell. He left.", "He", "bridge", True),
        ("The driver came. She left.", "She", "driver", False),
        ("The company came. They left.", "They", "company", False),
    ],
)
def test_gender_and_number_rule_a_name_out(text, pronoun, noun, is_ruled_out):
    story = analyse(text)
    assert Agreement(story).rules_out(token(story, pronoun), token(story, noun)) == is_ruled_out


def test_no_score_can_join_a_pronoun_to_a_name_that_is_ruled_out():
    text = analyse("Hillary Clinton met the attacker. He ran.")
    phrases = phrases_of(text)
    sure_of_all = np.full((len(phrases), len(phrases)), 20, np.float32)
    entities = entities_of(phrases, sure_of_all, Agreement(text))
    named = [{phrases[place].head.text for place in entity} for entity in entities]
    assert len(named) == 2 and not any({"Clinton", "He"} <= words for words in named)


def test_one_of_two_people_is_not_given_the_others_name():
    text = analyse("Smith and Jones left. The sale failed.")
    (window,) = windows.windows_of(text, WORDS)
    words = [phrase.head.text for phrase in window.phrases]
    link, coreference = np.full((2, len(words), len(words)), -20, np.float32)
    coreference[:2, :2], link[words.index("sale"), words.index("Jones")] = 20, 5
    scores = PairScores(link, coreference, np.zeros((*link.shape, len(FORMS))), link, link[0] > 0)
    (found,) = candidates_of(window, scores, range(len(words)), Agreement(text), broad=False)
    assert (found.name.head.text, found.features[2]) == ("Jones", pytest.approx(np.log(2)))


@pytest.mark.parametrize(
    ("sentence", "preposition", "role"),
    [
        ("The visit ended.", "by", "ARG0"),
        ("The visit ended.", "to", "ARG1"),
        ("The queen's visit ended.", "by", "ARGM"),
        ("To visit was hard.", "subject", "ARG0"),
        ("Please visit soon.", "object", "ARG1"),
    ],
)
def test_a_role_is_the_labellers_and_is_never_one_that_is_overt(sentence, preposition, role):
    text = analyse(f"We like the company. {sentence}")
    (visit,) = (each for each in text.propositions if each.predicate.text == "visit")
    (phrase,) = (each for each in phrases_of(text) if each.head.text == "company")
    assert roles_of(text, [Restoration(visit, preposition, phrase)]) == [role]
    assert [t.index for t in text.sentences[1]] == list(range(len(text.sentences[1])))


@pytest.mark.parametrize(
    ("sentence", "preposition", "is_taken"),
    [
        ("The visit ended.", "of", False),
        ("Her visit ended.", "of", True),
        ("Her visit ended.", "to", False),
        ("The visit to Peru ended.", "to", True),
        ("The visit to Peru ended.", "in", False),
    ],
)
def test_a_slot_may_be_taken_by_the_predicates_own_phrases(sentence, preposition, is_taken):
    (visit,) = (each for each in analyse(sentence).propositions if each.predicate.text == "visit")
    assert may_be_taken(visit, preposition) == is_taken


def test_the_head_learns_its_examples_and_a_stopped_run_ends_the_same(
    annotated, tmp_path, monkeypatch
):
    known = from_tne(*annotated)
    examples = [*neural_head.examples_of(known, WORDS)] * 8
    shape = {"epochs": 60, "width": 32, "pair_width": 32, "layers": 1}
    monkeypatch.setattr(neural_head, "_RATE", 0.01)
    whole = neural_head.fit_head(examples, **shape)
    scores = whole(examples[0].inputs)
    words = [phrase.head.text for phrase in phrases_of(known.text)]
    row = scores.link[words.index("visit")].tolist()
    linked = {word for word, score in zip(words, row, strict=True) if score > 0}
    assert linked - {"visit", "landed", "pleased"} == {"minister", "France", "Paris", "him"}

    calls, loss_of = iter(range(10_000)), neural_head.loss_of

    def stopping(*arguments):
        if next(calls) == 8 * 50 + 3:
            raise KeyboardInterrupt
        return loss_of(*arguments)

    monkeypatch.setattr(neural_head, "loss_of", stopping)
    with pytest.raises(KeyboardInterrupt):
        neural_head.fit_head(examples, tmp_path / "head.pt", **shape)
    resumed = neural_head.fit_head(examples, tmp_path / "head.pt", **shape)
    assert next(calls) == 8 * 60 + 4
    assert torch.equal(resumed(examples[0].inputs).link, scores.link)


def test_the_grammar_joins_two_phrases_of_a_sentence_and_knows_what_is_said():
    text = analyse("Ann tried to sell the farm. Tom left.")
    heads = [token(text, word) for word in ("Ann", "sell", "farm", "Tom")]
    assert paths_of(heads)[1].tolist() == [1 * STEPS + 1, 0, 1, PATHS - 1]
    assert arguments_of(heads, text.proposition_of)[1].tolist() == [True, False, True, False]


@pytest.mark.parametrize(
    ("sentence", "word", "ruled_out"),
    [
        ("We talked about the war.", "talked", {"subject", "about"}),
        ("He was fined by the court.", "fined", {"subject", "by"}),
        ("The owner of the mill came.", "owner", {"subject", "object", "of"}),
        ("Then stir gently.", "stir", set()),
    ],
)
def test_a_predicate_gets_no_form_that_it_has(sentence, word, ruled_out):
    possible = possible_forms(token(analyse(sentence), word))
    assert {form for form, may in zip(FORMS, possible, strict=True) if not may} == ruled_out


def test_the_gap_head_learns_a_passages_gaps_with_their_forms(monkeypatch):
    words = "Ida rinsed the pot and tipped the beans in. It was full. Then she stirred."
    lines = ["v tipped_4 into pot_3", "v stirred_9 object beans_5", "= pot_3 It_6"]
    passage = Passage(analyse(words), "instructions", [[*gaps_in(words, lines)]])
    (window,) = windows.windows_of(passage.text, WORDS)
    shape = {"width": 32, "layers": 1, "pair_width": 32}
    broad = neural_head.new_head([windows.inputs_of(passage.text, window, WORDS)], **shape).eval()
    monkeypatch.setattr(gap_head, "GAP_SHAPE", shape)
    examples = [*gap_head.windows_in(passage, LinkNetwork(WORDS, broad))] * 2
    monkeypatch.setattr(gap_head, "GAP_SCHEDULE", Schedule(80, 0.01, 0))
    head = gap_head.fit_gap_head(examples, broad)
    found = LinkNetwork(WORDS, broad, head).candidates(passage.text, broad=False)
    sure = {(c.predicate.text, c.form, c.name.head.text) for c in found if c.features[1] > 0}
    assert sure == {("tipped", "into", "pot"), ("stirred", "object", "beans")}
