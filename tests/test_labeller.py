import json
import shutil
from itertools import combinations
from pathlib import Path
from zlib import crc32

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from helpers import RolebookError
from helpers.memory.role_links import co_argument_links, sddm_links
from helpers.sources import catalogue
from helpers.text import Labeller, argument_table, parse
from helpers.text.labeller import model
from helpers.text.labeller.candidates import candidates
from helpers.text.labeller.forest import Forest
from helpers.text.labeller.hashing import codes, keys
from helpers.text.lexicons import meaning_of, read_meanings
from helpers.text.parser import parser_name
from helpers.text.syntax import with_descendants
from rolebook.datasets.propbank import SOURCES, Labelled, Roleset, read_treebank
from rolebook.replication.measures import agreement
from rolebook.training.labeller import train, unseen_examples
from rolebook.training.meanings import short_name

STORED = Path(__file__).with_name("stored")
STORY = (
    "After the storm, the farmer who owned the field tried to sell his horses and cows at the "
    "market. The loss of the harvest had been feared by everyone, and his visit to the bank "
    "ended badly. He sat down, wrote a letter with a pencil and sent it to his sister."
)


@pytest.fixture(scope="module")
def labeller():
    return Labeller()


def roles(labeller, text, predicate):
    (found,) = (p for p in labeller.label(parse(text))[0] if p.predicate.text == predicate)
    return {argument.role: argument.head.text for argument in found.arguments}


@pytest.mark.parametrize(
    ("text", "predicate"),
    [
        ("The farmer sold the cow.", "sold"),
        ("The cow was sold by the farmer.", "sold"),
        ("The farmer wanted to sell the cow.", "sell"),
        ("She persuaded the farmer to sell the cow.", "sell"),
        ("We met the farmer who sold the cow.", "sold"),
        ("The cow which the farmer sold died.", "sold"),
        ("The farmer went home and sold the cow.", "sold"),
        ("The farmer's sale of the cow surprised us.", "sale"),
    ],
)
def test_every_wording_gives_the_same_seller_and_goods(labeller, text, predicate):
    assert roles(labeller, text, predicate) == {"ARG0": "farmer", "ARG1": "cow"}


def test_an_argument_has_a_span_and_a_prepositional_one_is_headed_by_its_noun(labeller):
    table = argument_table(labeller.label(parse("The old man ate a pie in the kitchen.")))
    assert table[["roleset", "role", "head", "text", "start", "end"]].to_numpy().tolist() == [
        ["eat.01", "ARG0", "man", "The old man", 0, 3],
        ["eat.01", "ARG1", "pie", "a pie", 4, 6],
        ["eat.01", "ARGM-LOC", "kitchen", "in the kitchen", 6, 9],
    ]


def test_the_subject_of_a_verb_like_break_can_be_its_patient(labeller):
    assert roles(labeller, "The window broke.", "broke") == {"ARG1": "window"}


@pytest.mark.parametrize(
    ("text", "roleset"),
    [
        ("She left for Paris.", "leave.11"),
        ("She left the money to her son.", "leave.12"),
        ("He gave up the fight.", "give_up.07"),
    ],
)
def test_the_roleset_is_picked_from_the_context(labeller, text, roleset):
    assert labeller.label(parse(text))[0][0].roleset == roleset


def test_only_the_given_predicates_are_labelled_and_a_given_roleset_is_kept(labeller):
    (sentence,) = parse("She wanted to leave the money.")
    ((found,),) = labeller.label([sentence], {sentence[3]: "leave.02"})
    assert (found.predicate, found.roleset) == (sentence[3], "leave.02")
    assert labeller.label([sentence], {}) == [[]]


def test_the_scores_shown_are_those_that_chose_the_roles(labeller):
    (sentence,) = parse("The farmer sold the cow.")
    scores = labeller.role_scores(sentence, sentence[2])
    assert scores[["ARG0", "ARG1"]].idxmax().tolist() == ["The farmer", "the cow"]
    assert "ARG5" not in scores
    with pytest.raises(RolebookError, match="not one of this sentence"):
        labeller.role_scores(sentence, parse("Go.")[0][0])


@pytest.mark.parametrize("text", ["", "  ", "!", "Hello", "The red ball."])
def test_a_text_without_events_has_no_arguments(labeller, text):
    assert argument_table(labeller.label(parse(text))).empty


def test_a_sentence_is_labelled_alike_alone_and_among_others(labeller, monkeypatch):
    story = parse(STORY)
    together = labeller.label(story)
    assert together == [labeller.label([sentence])[0] for sentence in story]
    monkeypatch.setattr(model.Labeller, "_SENTENCES_AT_ONCE", 2)
    assert labeller.label(story) == together


@given(st.lists(st.sampled_from(STORY.split()), max_size=25))
def test_no_core_role_and_no_token_is_used_twice(labeller, words):
    for found in labeller.label(parse(" ".join(words))):
        for proposition in found:
            for argument in proposition.arguments:
                assert argument.head in argument.span
                assert proposition.predicate not in argument.span
            for a, b in combinations(proposition.arguments, 2):
                assert a.span[-1].index < b.span[0].index
                assert a.role != b.role or a.role.startswith("ARGM")


def plain_key(feature, values):
    first, *rest = (crc32(value.encode()) for value in values)
    code = 0
    for part in (first ^ crc32(feature.encode()), *rest):
        code = (code + part) * 0x9E3779B97F4A7C15 % 2**64
        code ^= code // 2**29
    return code // 2**32


@given(st.sampled_from(STORY.split()), st.sampled_from(["nsubj", "dobj", ""]))
def test_a_key_is_what_whole_numbers_give(lemma, dep):
    attributes = {"p.lemma": codes([lemma]), "a.dep": codes([dep])}
    assert keys(attributes, ["p.lemma+a.dep", "a.dep"]).tolist() == [
        [plain_key("p.lemma+a.dep", [lemma, dep])],
        [plain_key("a.dep", [dep])],
    ]


def attached(token):
    return [child for child in token.children if child.dep != "punct" or child.children]


def plain_candidates(predicate):
    """Each candidate, with its steps up and down."""
    top, came_by = predicate, None
    for ups in range(7):
        if ups:
            yield top, ups, 0
        for child in attached(top):
            if child is not came_by:
                yield child, ups, 1
                yield from ((grandchild, ups, 2) for grandchild in attached(child))
        if top.head is top:
            return
        top, came_by = top.head, top


def plain_span(sentence, root, predicate):
    def extent(head):
        places = [head.index, *(t.index for h in with_descendants([head]) for t in attached(h))]
        return min(places), max(places)

    first, last = extent(root)
    for branch in root.children:
        if predicate in with_descendants([branch]):
            if branch.index < root.index:
                first = min(extent(branch)[1] + 1, root.index)
            else:
                last = max(extent(branch)[0] - 1, root.index)
    if sentence[first].dep == "punct" and first < root.index:
        first += 1
    if sentence[last].dep == "punct" and last > root.index:
        last -= 1
    return first, last


@given(st.lists(st.sampled_from(STORY.split()), max_size=15))
def test_the_arrays_find_what_a_walk_over_tokens_does(words):
    story = parse(f"{' '.join(words)} {STORY}")
    forest = Forest(story)
    verbs = np.flatnonzero(forest.is_verb & ~forest.is_punct)
    found = candidates(forest, verbs)
    predicates = verbs[found.predicate]
    spans = (
        np.array(forest.span(found.root, predicates)) - forest.starts[forest.sentence[predicates]]
    )
    rows = zip(predicates, found.root, found.ups, found.downs, *spans, strict=True)
    assert {(forest.tokens[p], forest.tokens[r], *rest) for p, r, *rest in rows} == {
        (verb, root, ups, downs, *plain_span(story[verb.sentence], root, verb))
        for verb in (forest.tokens[row] for row in verbs)
        for root, ups, downs in plain_candidates(verb)
    }


def links(labeller, rule, text):
    return sorted(rule(labeller.label(parse(text))[0]))


def test_sddm_links_each_head_noun_to_its_verb(labeller):
    text = "The children ate bread and cake in the garden."
    assert links(labeller, sddm_links, text) == [
        ("bread-n", "ARG1", "eat-v"),
        ("cake-n", "ARG1", "eat-v"),
        ("child-n", "ARG0", "eat-v"),
        ("garden-n", "ARGM-LOC", "eat-v"),
    ]
    assert links(labeller, sddm_links, "She liked the farmer's sale of the cow.") == [
        ("sale-n", "ARG1", "like-v")
    ]


@pytest.mark.parametrize("text", ["The man ate a pie.", "A pie was eaten by the man."])
def test_sddmx_links_the_nouns_of_one_event_whatever_their_order(labeller, text):
    assert links(labeller, co_argument_links, text) == [("man-n", "eat-v", "pie-n")]


def test_the_command_prints_a_row_for_each_argument(json_of):
    first, *_ = json_of("roles", "The cow was sold.", "It rained.", "--model", "linear")
    assert (first["roleset"], first["role"], first["text"]) == ("sell.01", "ARG1", "The cow")
    assert json_of("roles", "Hello", "--model", "linear") == []


def test_meanings():
    assert short_name("causer (agent), doer") == "causer"
    assert short_name('end "point" -- if separate') == "end point"
    assert meaning_of("break.01", "ARG2") == "instrument"
    assert meaning_of("break.01", "ARGM-LOC") == "place"
    assert [meaning_of("blick.01", role) for role in ("ARG0", "ARG2")] == ["agent", ""]


def test_meanings_stored_in_format_1_open():
    assert read_meanings(STORED / "meanings-v1") == {
        ("blick.01", "ARG0"): "blicker",
        ("blick.01", "ARG1"): "thing blicked",
    }


def test_a_damaged_newer_or_missing_labeller_is_refused(tmp_path):
    folder = shutil.copytree(model.SHIPPED, tmp_path / "labeller")
    arrays = folder / model.ARRAYS
    arrays.write_bytes(arrays.read_bytes()[:-1000])
    with pytest.raises(RolebookError, match="damaged"):
        Labeller(folder)
    (folder / "manifest.json").write_text(json.dumps(Labeller().manifest | {"format_version": 9}))
    with pytest.raises(RolebookError, match="Upgrade"):
        Labeller(folder)
    with pytest.raises(RolebookError, match="manifest"):
        Labeller(tmp_path / "nowhere")


def test_a_labeller_stored_in_format_1_still_labels():
    # Trained once on a small sample, and never to be retrained: it stands for users' own.
    stored = Labeller(STORED / "labeller-v1")
    assert roles(stored, "The army killed the man.", "killed") == {"ARG0": "army", "ARG1": "man"}
    (sentence,) = parse("The army killed the man.")
    assert stored.role_scores(sentence, sentence[2])["ARG0"].max() == pytest.approx(0.88)


def test_the_shipped_labeller_is_of_the_whole_pinned_treebank_and_this_parser(labeller):
    assert labeller.manifest["sources"] == {name: catalogue()[name].digest for name in SOURCES}
    assert labeller.manifest["parser"] == parser_name()
    assert labeller.manifest["settings"]["sample"] is None


def test_agreement_on_a_case_worked_by_hand():
    gold = pd.DataFrame({"sentence": [0, 0, 1, 1], "role": ["A", "B", "A", "B"]})
    found = pd.DataFrame({"sentence": [0, 0, 1], "role": ["A", "C", "A"]})
    scores = agreement(gold, found, ["sentence", "role"])
    assert [scores[name] for name in ("precision", "recall", "f1")] == pytest.approx(
        [200 / 3, 50, 400 / 7]
    )
    # Drawing the first sentence twice gives 50, and the second twice 67.
    assert [scores["ci_low"], scores["ci_high"]] == pytest.approx([50, 200 / 3])


def test_the_treebanks_labels_line_up_with_its_words(needs):
    needs(*SOURCES)
    sentences, lost = read_treebank("dev")
    assert lost < 0.02 * len(sentences)
    said = [
        s.words[g.position].lower()
        for s in sentences
        for g in s.predicates
        if g.roleset == "say.01"
    ]
    assert len(said) > 50 and set(said) <= {"say", "says", "said", "saying"}
    spans = [(s, a) for s in sentences for g in s.predicates for a in g.arguments]
    assert all(0 <= a.start < a.end <= len(s.words) for s, a in spans)
    negations = {
        " ".join(s.words[a.start : a.end]).lower() for s, a in spans if a.role == "ARGM-NEG"
    }
    assert {"not", "n't", "never"} <= negations


def test_an_example_that_quotes_the_test_split_is_not_trained_on(needs):
    needs(*SOURCES)
    fresh = Labelled(("The", "aardvark", "ate", "nine", "quinces"), ())
    quoted = next(s for s in read_treebank("test")[0] if len(s.words) > 12)
    assert unseen_examples([Roleset("eat.01", (), {}, {}, (fresh, quoted))]) == [fresh]


def test_training_on_a_sample_gives_a_working_labeller(needs, tmp_path, rolebook, monkeypatch):
    needs(*SOURCES)
    monkeypatch.setattr("rolebook.training.labeller.word_classes", lambda space: {})
    out = train(tmp_path / "small", sample=300)
    assert roles(Labeller(out), "The army killed the man.", "killed") == {
        "ARG0": "army",
        "ARG1": "man",
    }
    (tmp_path / "notes.txt").write_text("mine")
    assert rolebook("train", "--out", tmp_path)[0] == 2
    assert (tmp_path / "notes.txt").read_text() == "mine"
