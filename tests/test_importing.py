"""TypeDM's text format, out and in."""

import gzip
import json
import shutil
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from helpers import RolebookError
from helpers.fit import ThematicFit
from helpers.memory import open_space, triple_file
from rolebook.corpora import importing
from rolebook.corpora.importing import import_triples

STORED = Path(__file__).with_name("stored")
# As in the original, each triple is there both ways, and a verb's link has no suffix.
ORIGINAL = """\
fork-n with eat-v 9
spoon-n with eat-v 4
fork-n obj polish-v 2
knife-n obj polish-v 3
child-n sbj_tr eat-v 5
child-n subj_intr eat-v 1
cake-n obj eat-v 6
kitchen-n in eat-v 2
child-n eat cake-n 3
"""


def assert_same(first, second):
    assert first.words == second.words and first.links == second.links
    for word in first.words:
        pd.testing.assert_frame_equal(first.contexts(word), second.contexts(word), check_exact=True)


WORDS = st.sampled_from(["a-n", "b-n", "c-n", "d-v", "e-v"])
KEYS = st.tuples(WORDS, st.sampled_from(["obj", "obj-1", "with", "a+b-1"]), WORDS)


@given(st.dictionaries(KEYS, st.sampled_from([0, 0.1, 2, -3]), min_size=1))
def test_a_stream_in_tiny_batches_gives_the_space_that_is_read_whole(tmp_path_factory, triples):
    folder = tmp_path_factory.mktemp("import")
    lines = ["\t".join((*key, f"{weight}\n")) for key, weight in triples.items()]
    (folder / "a.txt").write_text("".join(["z-n\tin\td-v\t1\n", *lines, lines[0]]))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(importing, "_CELLS_AT_ONCE", 2)
        patch.setattr(triple_file, "_AT_ONCE", 3)
        import_triples(folder / "a.txt", folder / "out")
    assert_same(open_space(folder / "out"), open_space(folder / "a.txt"))


@pytest.mark.parametrize("name", ["a.txt", "a.txt.gz"])
def test_a_space_survives_export_and_import(name, tmp_path, rolebook):
    assert rolebook("export", STORED / "space-v1", "--out", tmp_path / name)[0] == 0
    assert rolebook("import", tmp_path / name, "--out", tmp_path / "back")[0] == 0
    ours, back = open_space(STORED / "space-v1"), open_space(tmp_path / "back")
    assert_same(ours, back)
    with (gzip.open if name.endswith(".gz") else open)(tmp_path / name, "rt") as file:
        lines = [line.split("\t")[:3] for line in file]
    assert ["ball-n", "obj", "kick-v"] in lines and ["kick-v", "obj-1", "ball-n"] in lines


def test_the_originals_links_are_mapped_to_roles(tmp_path, rolebook):
    rows = [line.split() for line in ORIGINAL.splitlines()]
    rows += [(head, f"{link}-1", dependent, weight) for dependent, link, head, weight in rows]
    (tmp_path / "typedm.txt").write_text(
        "".join("\t".join(row) + "\n" for row in sorted(map(list, rows)))
    )
    _, _, err = rolebook("import", tmp_path / "typedm.txt", "--out", tmp_path / "theirs")
    assert "agent: sbj_tr, sbj_intr" in err and "location: in\n" in err
    space = open_space(tmp_path / "theirs")
    assert space.fillers("eats", "agent").to_dict() == {"child-n": 6}
    # The prototype is (13, 2), and the knife (0, 3).
    centroid = ThematicFit(space, "centroid")
    assert centroid.score("eat", "instrument", "knife") == pytest.approx(2 / 173**0.5)
    assert centroid.score("eat", "patient", "cake", {"agent": "child"}) != centroid.score(
        "eat", "patient", "knife"
    )
    assert 0 < ThematicFit(space, "smoothed").score("eat", "instrument", "knife") < 1


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("bread-n\tobj\tcut-v\t9", "line 16: an earlier line"),
        ("bread-n\tobj\tcut-v", "line 16: expected four"),
        ("bread-n\tobj\teat-v\tnan", "line 16: the weight 'nan'"),
    ],
)
def test_a_bad_line_is_named_and_the_last_import_is_kept(line, message, toy_file, toy, tmp_path):
    import_triples(toy_file, tmp_path / "out")
    toy_file.write_text(toy_file.read_text() + line)
    with pytest.raises(RolebookError, match=message):
        import_triples(toy_file, tmp_path / "out")
    assert_same(open_space(tmp_path / "out"), toy)
    assert not list(tmp_path.glob(".partial*"))


def test_neither_command_writes_over_its_input(toy_file, tmp_path, rolebook):
    assert rolebook("export", toy_file, "--out", toy_file)[0] == 2
    assert rolebook("import", toy_file, "--out", tmp_path)[0] == 2
    assert toy_file.read_text().startswith("bread-n\tobj\tcut-v\t4\n")


def test_an_import_stored_in_format_1_opens_whole(toy):
    assert_same(open_space(STORED / "imported-space-v1"), toy)


@pytest.mark.parametrize("name", ["columns.bin", "weights.bin", "names.json", "manifest.json"])
def test_a_damaged_or_newer_import_is_refused(name, tmp_path):
    file = shutil.copytree(STORED / "imported-space-v1", tmp_path / "a") / name
    if name == "manifest.json":
        file.write_text(json.dumps(json.loads(file.read_text()) | {"format_version": 2}))
    else:
        file.write_bytes(b"\x7f" + file.read_bytes()[1:])
    with pytest.raises(RolebookError, match="Upgrade" if name == "manifest.json" else "damaged"):
        open_space(tmp_path / "a")


def test_words_with_another_suffix_or_none_keep_their_own_vectors(tmp_path, rolebook):
    more = "slowly-r mod eat-v 7\ncake obj polish-v 8\n"
    (tmp_path / "a.txt").write_text((ORIGINAL + more).replace(" ", "\t"))
    assert rolebook("export", tmp_path / "a.txt", "--out", tmp_path / "b.txt")[0] == 0
    lines = (tmp_path / "b.txt").read_text().splitlines()
    assert [line for line in lines if line.startswith(("cake\t", "slowly"))] == [
        "cake\tobj\tpolish-v\t8.0",
        "slowly-r\tmod\teat-v\t7.0",
    ]
    assert 0 < ThematicFit(tmp_path / "a.txt", "smoothed").score("eat", "instrument", "fork") < 1


def test_a_second_import_keeps_what_else_is_in_the_folder(toy_file, toy, tmp_path):
    import_triples(toy_file, tmp_path / "out")
    (tmp_path / "out/notes.txt").write_text("mine")
    import_triples(toy_file, tmp_path / "out")
    assert (tmp_path / "out/notes.txt").read_text() == "mine"
    assert open_space(tmp_path / "out").words == toy.words
