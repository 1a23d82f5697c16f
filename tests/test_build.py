import json
import shlex
from math import log
from pathlib import Path

import pandas as pd
import pytest

from helpers import RolebookError
from helpers.memory import SPACES, lmi, open_space, space_counts, space_manifest
from helpers.sources import catalogue
from helpers.text.corpus import CORPORA, read_corpus
from helpers.text.labeller.model import shipped_labeller
from helpers.text.parser import parser_name
from rolebook.corpora.build import SpacePlan, build_spaces
from rolebook.corpora.shards import SHARD_CHARACTERS, batches

TEXT = (
    "He kicked the bucket. " * 6
    + "He kicked the ball. She kicks a ball. They were kicking balls. "
    + "The farmer sharpened the knives. The farmer sharpened a knife. The old farmer sold the red ball."
)


def build_typedm(out, paths=(), **settings):
    return build_spaces(SpacePlan(paths, kinds=("typedm",), **settings), out, workers=1)[0]


@pytest.fixture
def text(tmp_path, cache):
    (tmp_path / "texts").mkdir()
    (tmp_path / "texts/a.txt").write_text(TEXT)
    (tmp_path / "texts/b.TXT").write_text("He kicked the bucket.")
    return tmp_path / "texts"


@pytest.fixture
def built(text, tmp_path):
    return build_typedm(tmp_path / "out", (text,))


def test_realisations_are_counted_not_occurrences(built):
    counts = space_counts(built)
    kicked = counts.query("link == 'obj' and head == 'kick-v'")
    assert dict(zip(kicked["dependent"], kicked["count"], strict=True)) == {
        "ball-n": 3,
        "bucket-n": 1,
    }
    pd.testing.assert_frame_equal(lmi(counts), lmi(counts.drop(columns="expected")))


def test_a_built_space_opens_with_its_frequencies_and_forms(built):
    space = open_space(built)
    # Of 13 counted triples, knife is the dependent of 2, obj the link of 7, sharpen the head of 3.
    assert space_counts(built)["count"].sum() == 13
    assert space.fillers("sharpen", "patient").to_dict() == {
        "knife-n": pytest.approx(2 * log(2 / (2 * 7 * 3 / 13**2)))
    }
    assert (space.frequencies["bucket-n"], space.lookup("knives")) == (7, "knife-n")


def counted(folder, query):
    rows = space_counts(folder).query(query)
    return {tuple(row[:3]): row[3] for row in rows.itertuples(index=False)}


def test_one_command_builds_all_three_and_role_spaces_count_occurrences(text, tmp_path, rolebook):
    status, printed, _ = rolebook("space", text, "--out", tmp_path / "out", "--workers", 1)
    _, sddm, sddmx = folders = [tmp_path / "out" / kind for kind in SPACES]
    assert (status, printed.split()) == (0, list(map(str, folders)))
    assert counted(sddm, "head == 'kick-v'") == {
        ("ball-n", "ARG1", "kick-v"): 3,
        ("bucket-n", "ARG1", "kick-v"): 7,
    }
    assert counted(sddmx, "count > 0") == counted(sddm, "count > 0") | {
        ("farmer-n", "sharpen-v", "knife-n"): 2,
        ("farmer-n", "sell-v", "ball-n"): 1,
    }
    assert open_space(sddm).fillers("sharpen", "agent").index.tolist() == ["farmer-n"]


def test_sddmx_names_only_the_most_frequent_verbs(tmp_path, cache, monkeypatch):
    monkeypatch.setattr("rolebook.corpora.counting.NAMED_VERBS", 1)
    (tmp_path / "a.txt").write_text("The dog ate the bone. " * 2 + "The cat chased the mouse.")
    (built,) = build_spaces(SpacePlan((tmp_path / "a.txt",), kinds=("sddmx",)), tmp_path, workers=1)
    assert counted(built, "head.str.endswith('-n')") == {
        ("dog-n", "eat-v", "bone-n"): 2,
        ("cat-n", "vb", "mouse-n"): 1,
    }


def test_if_one_kind_cannot_be_built_none_is_written(tmp_path, cache, rolebook):
    (tmp_path / "a.txt").write_text("The red ball. A sharp knife. The old farmer.")
    status, _, error = rolebook("space", tmp_path / "a.txt", "--out", tmp_path / "out")
    assert status == 2 and "too short for sddm" in error
    assert not list(tmp_path.glob("out/*"))
    assert rolebook("space", tmp_path / "a.txt", "--kind", "TypeDM", "--out", tmp_path)[0] == 0


def test_rare_words_can_be_left_out(text, tmp_path):
    space = open_space(build_typedm(tmp_path, (text,), min_frequency=3))
    assert "ball-n" in space and "knife-n" not in space


def test_the_manifests_command_rebuilds_the_same_bytes(built, rolebook):
    before = {file.name: file.read_bytes() for file in built.iterdir()}
    assert rolebook(*shlex.split(space_manifest(built)["command"])[1:])[0] == 0
    assert {file.name: file.read_bytes() for file in built.iterdir()} == before


def test_a_folder_that_is_no_space_is_never_replaced(text, tmp_path, rolebook):
    (tmp_path / "typedm").mkdir()
    (tmp_path / "typedm/thesis.tex").write_text("mine")
    assert rolebook("space", text, "--out", tmp_path)[0] == 2
    assert (tmp_path / "typedm/thesis.tex").read_text() == "mine"


@pytest.mark.parametrize(
    ("content", "message"), [(b" ", "no text"), (b"Hello!", "too short"), (b"caf\x81", "not UTF-8")]
)
def test_a_failed_build_leaves_the_last_space_whole(built, tmp_path, content, message):
    (tmp_path / "bad.txt").write_bytes(content)
    with pytest.raises(RolebookError, match=message):
        build_spaces(SpacePlan((tmp_path / "bad.txt",)), built.parent, workers=1)
    assert list(built.parent.iterdir()) == [built]
    assert "ball-n" in open_space(built)


def test_a_damaged_or_newer_space_is_refused(built):
    triples = bytearray((built / "triples.parquet").read_bytes())
    (built / "triples.parquet").write_bytes(triples[:-20])
    with pytest.raises(RolebookError, match="damaged"):
        open_space(built)
    (built / "manifest.json").write_text(json.dumps(space_manifest(built) | {"format_version": 99}))
    with pytest.raises(RolebookError, match="Upgrade"):
        open_space(built)


def test_a_space_stored_in_format_1_opens_whole():
    # Built once from TEXT, and never to be rebuilt: it stands for users' stored spaces.
    space = open_space(Path(__file__).with_name("stored") / "space-v1")
    assert list(space.fillers("kick", "patient").index) == ["ball-n", "bucket-n"]
    assert space.fillers("sharpen", "patient").item() == pytest.approx(
        2 * log(2 / (2 * 7 * 3 / 13**2))
    )
    assert (space.frequencies["bucket-n"], space.lookup("knives")) == (6, "knife-n")


def test_a_sample_of_the_real_corpus_builds_and_pruning_keeps_fillers(needs, tmp_path):
    needs(*CORPORA)
    assert len(next(read_corpus("litbank-novels")).text) > 1e6  # too long to parse here
    short = tuple(source for source in CORPORA if source != "litbank-novels")
    whole, *others = build_spaces(SpacePlan(sources=short, sample=3), tmp_path / "whole", workers=1)
    assert all(len(open_space(other).fillers("take", "patient")) > 2 for other in others)
    pruned = build_typedm(tmp_path / "pruned", sources=short, sample=3, max_contexts=3)
    assert tuple(part["source"] for part in space_manifest(whole)["corpus"]) == short
    assert len(space_counts(pruned)) < 0.9 * len(space_counts(whole))
    a, b = open_space(whole), open_space(pruned)
    assert a.words == b.words
    pd.testing.assert_series_equal(
        a.fillers("take", "patient", None), b.fillers("take", "patient", None)
    )
    pd.testing.assert_frame_equal(a.contexts("year").head(3), b.contexts("year").head(3))


def test_every_keeps_whole_shards_so_that_their_parse_is_reused(tmp_path):
    for number in range(9):
        (tmp_path / f"{number}.txt").write_text("Go on. " * (SHARD_CHARACTERS // 13))
    whole, thin = (list(batches(SpacePlan((tmp_path,), every=n).documents())) for n in (None, 2))
    assert len(whole) > 3 and thin == whole[::2]
    assert "--every 2" in SpacePlan((tmp_path,), every=2).command("typedm", tmp_path)


@pytest.mark.parametrize("kind", SPACES)
def test_a_shipped_space_has_read_every_source(kind):
    assert [part["source"] for part in space_manifest(kind)["corpus"]] == list(CORPORA)


@pytest.mark.parametrize("kind", SPACES)
def test_a_shipped_space_is_of_the_pinned_sources_and_these_models(kind):
    manifest = space_manifest(kind)
    assert manifest.get("labeller") == (None if kind == "typedm" else shipped_labeller().digest)
    assert {p["digest"] == catalogue()[p["source"]].digest for p in manifest["corpus"]} == {True}
    assert (manifest["parser"], manifest["settings"]["sample"]) == (parser_name(), None)
    assert manifest["triples_kept"] == len(space_counts(kind))


def test_a_rebuild_keeps_what_else_is_in_the_folder(built, text):
    (built / "results").mkdir()
    own = [built / "notes.txt", built / "results/manifest.json"]
    for file in own:
        file.write_text("mine")
    assert "sharpen-v" in open_space(built)
    build_typedm(built.parent, (text,), min_frequency=3)
    assert "sharpen-v" not in open_space(built)
    assert [file.read_text() for file in own] == ["mine", "mine"]


def test_a_refusal_names_the_option_at_fault(text, tmp_path):
    with pytest.raises(RolebookError, match="lower --min-frequency"):
        build_typedm(tmp_path / "out", (text,), min_frequency=1000)
    with pytest.raises(RolebookError, match="is a file"):
        build_typedm(text / "a.txt", (text / "b.TXT",))
