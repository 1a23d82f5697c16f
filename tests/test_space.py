import gzip
from math import log

import pandas as pd
import pytest

from helpers import RolebookError
from helpers.memory import lmi, open_space


def test_lmi_by_hand():
    counts = pd.DataFrame(
        [
            ("tea", "obj", "drink", 4),
            ("tea", "obj", "see", 1),
            ("dog", "obj", "see", 3),
            ("dog", "sbj", "see", 2),
        ],
        columns=["dependent", "link", "head", "count"],
    )
    # N = 10. Tea is seen once where 10 · 0.5 · 0.8 · 0.6 = 2.4 times were expected: dropped.
    weighted = lmi(counts)
    assert weighted["count"].tolist() == [4, 3, 2]
    assert weighted["weight"].tolist() == pytest.approx(
        [4 * log(4 / 1.6), 3 * log(3 / 2.4), 2 * log(2 / 0.6)]
    )


def test_a_triple_at_chance_is_dropped():
    rows = [(d, "obj", h, 7) for d in "abc" for h in "xyz"]
    assert lmi(pd.DataFrame(rows, columns=["dependent", "link", "head", "count"])).empty


def test_a_vector_is_a_slice_and_each_triple_has_its_inverse(toy):
    assert toy.contexts("cake").to_numpy().tolist() == [["obj", "eat-v", 4], ["obj", "cut-v", 3]]
    assert toy.contexts("cut-v").to_numpy().tolist()[:2] == [
        ["with-1", "knife-n", 7],
        ["obj-1", "bread-n", 4],
    ]


def test_one_vector_alone_is_its_row_among_several(toy):
    alone = [toy.vectors([word]).toarray()[0].tolist() for word in toy.words]
    assert alone == toy.vectors(toy.words).toarray().tolist()


def test_given_inverses_keep_their_weights_and_missing_ones_are_added(space_of):
    space = space_of(
        [
            ("cake-n", "obj", "eat-v", 2),
            ("eat-v", "obj-1", "cake-n", 5),
            ("eat-v", "obj-1", "pie-n", 3),
        ]
    )
    assert space.fillers("eat", "patient").to_dict() == {"cake-n": 5, "pie-n": 3}
    assert [space.vectors([noun]).sum() for noun in ("cake", "pie")] == [2, 3]


def test_fillers_sum_over_links_and_tie_alphabetically(toy):
    assert list(toy.fillers("eat", "location").items()) == [("kitchen-n", 3), ("table-n", 2.5)]
    assert list(toy.fillers("cut", "ARG1", 3).index) == ["bread-n", "cake-n", "cost-n"]
    assert toy.fillers("cut", "agent").empty


def test_only_nouns_are_fillers_and_propbank_links_serve(space_of):
    space = space_of(
        [
            ("fast-j", "ARG2", "eat-v", 9),
            ("fork-n", "ARG2", "eat-v", 1),
            ("fork-n", "ARGM-MNR", "eat-v", 2),
        ]
    )
    assert space.fillers("eat", "instrument").to_dict() == {"fork-n": 3}


def test_neighbours(toy):
    assert toy.neighbours("cake", 2).to_dict() == pytest.approx(
        {"bread-n": 24 / 25, "pie-n": 4 / 5}
    )
    assert list(toy.neighbours("eat-v").index) == ["cut-v"]


def test_a_word_with_only_zero_weights_has_no_vector(space_of):
    space = space_of([("cake-n", "obj", "eat-v", 1), ("rock-n", "obj", "eat-v", 0)])
    assert space.words == ("cake-n", "eat-v")
    assert space.lookup("rock") is None


def test_an_unknown_word_gets_a_suggestion(toy):
    with pytest.raises(RolebookError, match=r"no verb 'reduse'\. Did you mean 'reduce'"):
        toy.fillers("reduse", "patient")


@pytest.mark.parametrize(
    "resave",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n\r\n"),
        lambda text: "My space\n\nword\tlink\tword\tweight\n" + text,
        lambda text: text.replace("\t", ";").replace(".", ","),
        lambda text: text.replace("\t", "  "),
        lambda text: text.upper(),
        lambda text: text + text,
    ],
)
def test_a_file_saved_another_way_is_the_same_space(toy, toy_file, resave):
    other = toy_file.with_name("other.tsv.gz")
    other.write_bytes(gzip.compress(resave(toy_file.read_text()).encode()))
    space = open_space(other)
    assert space.words == toy.words
    assert all(space.contexts(word).equals(toy.contexts(word)) for word in toy.words)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("just some prose\n", "line 1: expected four"),
        ("a-n\tobj\tb-v\t1\n\nc-n\tobj\tb-v\n", "line 3: expected four"),
        ("c-n\tobj\tb-v\na-n\tobj\tb-v\t1\n", "line 1: expected four"),
        ("a-n\tobj\tb-v\theavy\n", "line 1: the weight 'heavy'"),
        ("a-n\tobj\tb-v\t1\nc-n\tobj\tb-v\tnan\n", "line 2: the weight 'nan'"),
        ("a-n\tobj\tb-v\t1\na-n\tobj\tb-v\t2\n", "line 2: an earlier line"),
        ("cake\tobj\teat\t1\n", "suffixes"),
    ],
)
def test_a_broken_file_is_named_with_its_line(tmp_path, content, message):
    (tmp_path / "bad.tsv").write_text(content)
    with pytest.raises(RolebookError, match=rf"bad\.tsv.*{message}"):
        open_space(tmp_path / "bad.tsv")


@pytest.mark.parametrize(
    ("typed", "pos", "word"),
    [
        ("Knives", "n", "knife-n"),
        ("children", "n", "child-n"),
        ("came", "v", "come-v"),
        ("ate", "v", "eat-v"),
        ("saw", "v", "saw-v"),
        ("cutting", "v", "cut-v"),
        ("glass", "n", "glass-n"),
        ("", "n", None),
    ],
)
def test_the_shipped_space_knows_inflections(typedm, typed, pos, word):
    assert typedm.lookup(typed, pos) == word


def test_an_accent_finds_its_word_however_it_is_typed():
    assert open_space().lookup("Cafe\u0301") == "café-n"
