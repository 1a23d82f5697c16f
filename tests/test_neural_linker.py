"""The shipped neural linker and `rolebook link`, as a user meets them."""

import json
import shutil
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from helpers import RolebookError, __version__
from helpers.implicit import Linker, NeuralLinker
from helpers.implicit.neural.model import SHIPPED
from helpers.io import hub, progress
from helpers.io.arrays import ARRAYS
from helpers.results import recorded
from helpers.text import analyse, encoder
from helpers.text.labeller.model import shipped_labeller
from helpers.text.parser import parser_name
from helpers.text.propositions import CORE
from rolebook.datasets.tne import Gaps, read_tne
from rolebook.texts import files
from rolebook.texts.models import ModelChoice
from rolebook.workers import NEURAL_WORKER

VISIT = "The prime minister landed in France on Monday. The visit lasted three days."
FIRE = (
    "A fire broke out at a paper mill near Bergen on Friday. The cause is not known, but the "
    "damage is severe. An investigation has begun. The owners hope that production can resume."
)
BEANS = "Put the beans in a pot and cover with water. Simmer for an hour, then drain."
STORED = Path(__file__).parent / "stored"


@pytest.fixture(scope="module")
def linker():
    return files.open_linker(ModelChoice("neural", None, None, "cpu"))


@pytest.fixture
def story(tmp_path):
    (tmp_path / "story.txt").write_text(VISIT)
    return tmp_path / "story.txt"


@pytest.fixture
def rows(json_of):
    return partial(json_of, "link")


@pytest.mark.parametrize(
    ("text", "phrase", "role"),
    [
        (VISIT, "The visit to France", "ARG1"),
        (VISIT, "The visit by the prime minister", "ARG0"),
        (FIRE, "An investigation of a fire", "ARG1"),
        (FIRE, "The owners of a paper mill", "ARGM"),
        (BEANS, "Simmer the beans", "ARG1"),
        (BEANS, "drain the beans", "ARG1"),
    ],
)
def test_plain_cases_are_linked(linker, text, phrase, role):
    assert [phrase, role] in linker.link(analyse(text))[["phrase", "role"]].to_numpy().tolist()


@pytest.mark.parametrize(
    "text", ["", "Hello!", "The cat ate the fish.", "12 34 56", "\u200b", "😀 " * 900, "x" * 9000],
    ids=range(7),
)  # fmt: skip
def test_a_text_with_nothing_to_find_gives_the_linear_linkers_empty_table(linker, text):
    table = linker.link(analyse(text))
    assert table.empty and list(table) == list(Linker().link(analyse("Hello!")))


def test_a_higher_confidence_only_takes_rows_away_and_a_core_role_has_one_filler(linker):
    text = analyse(FIRE)
    every = linker.link(text, 0)
    core = every[every["role"].isin(CORE)]
    assert len(core) > 3 and not core.duplicated(["predicate_start", "role"]).any()
    assert not every.duplicated(["predicate_start", "form"]).any()
    for least in np.quantile(every["confidence"], [0.5, 1]):
        kept = every[every["confidence"] >= least].reset_index(drop=True)
        assert linker.link(text, least).equals(kept)


def test_a_filler_may_be_in_the_gaps_own_sentence_unless_the_link_is_broad(linker):
    text = analyse("We ate at a small restaurant, and the staff were kind.")
    (link,) = linker.link(text).query("predicate == 'staff'").itertuples()
    assert (link.filler, link.roleset) == ("of a small restaurant", "")
    assert linker.link(text, 0, broad=True).empty


def test_broad_links_are_more_and_go_with_the_neural_linker(rolebook, rows, story):
    story.write_text(FIRE)
    assert len(rows(story, "--broad", "--min-confidence", 0.2)) > len(
        rows(story, "--min-confidence", 0.2)
    )
    assert "goes with the neural" in rolebook("link", story, "--broad", "--model", "linear")[2]


def test_an_empty_result_says_what_to_try_on_the_page_too(linker, rolebook, story):
    story.write_text("The cat ate the fish.")
    status, _, err = rolebook("link", story, "--out", story.with_suffix(".html"))
    page = story.with_suffix(".html").read_text("utf-8")
    assert status == 0 and "--min-confidence" in err and "--min-confidence" in page


@pytest.mark.parametrize("broad", [False, True])
def test_a_noun_with_a_possessor_gets_no_second_one(linker, broad):
    text = analyse("The director spoke to the Senate on Monday. He then answered his critics.")
    assert "of" not in set(linker.link(text, broad=broad).query("predicate == 'critics'")["form"])


def test_a_gap_is_found_far_into_a_long_text_and_once(linker):
    filler = "Bread is made of flour, water and salt, and most kinds need yeast too. " * 40
    table = linker.link(analyse(f"{filler}\n\n{FIRE}\n\n{filler}"), 0.3)
    assert table["phrase"].tolist().count("The owners of a paper mill") == 1


@pytest.mark.parametrize("model", ["neural", "linear"])
def test_he_is_never_named_as_a_woman(linker, model):
    text = analyse(
        "Hillary Clinton spoke at a rally in Ohio. Clinton thanked the crowd. Then he ran at the "
        "stage, and he threw a chair. The attack lasted a minute."
    )
    table = (linker if model == "neural" else Linker()).link(text, 0)
    assert len(table)
    his = table[table["antecedent"].str.lower() == "he"]
    assert not his["entity"].str.contains("Clinton").any()


def test_the_default_is_neural_however_the_file_is_saved(linker, rows, story):
    clean = rows(story)
    assert {row["model"] for row in clean} == {"neural"}
    assert clean[0]["sentence_text"] == "The visit lasted three days."
    story.write_bytes(f"\ufeff\r\n{VISIT}\r\n".replace("e m", "e\r\nm").encode())
    saved = rows(story)
    assert [(r["phrase"], r["confidence"]) for r in saved] == [
        (r["phrase"], r["confidence"]) for r in clean
    ]
    text = story.read_text("utf-8-sig")
    assert all(text[r["antecedent_start"] : r["antecedent_end"]] == r["antecedent"] for r in saved)


def test_a_folder_gives_each_texts_links_in_order_with_any_workers(rolebook, rows, story):
    story.with_name("b.txt").write_text(VISIT.replace("France", "Spain"))
    story.with_name("c.txt").write_text("Hello!")
    story.with_name("d.txt").write_text("")
    singly = [r for f in (story.with_name("b.txt"), story) for r in rows(f, "--model", "linear")]
    assert singly and rows(story.parent, story, "--model", "Linear") == singly
    assert rows(story.parent, "--model", "linear", "--workers", 2) == singly
    assert "d.txt is empty" in rolebook("link", story.parent, "--model", "linear")[2]


def test_the_page_fills_each_gap_and_keeps_markup_as_text(linker, rolebook, story):
    story.write_text(f"{VISIT}\n\n<script>alert(1)</script> {{x}}")
    page = story.with_suffix(".html")
    assert rolebook("link", story, "--out", page)[:2] == (0, f"{page}\n")
    html = page.read_text("utf-8")
    assert "[to France]" in html and "where" in html and "% sure" in html and "accuse" in html
    assert "<script" not in html and "&lt;script&gt;" in html and "{x}" in html


def test_out_saves_a_table(rolebook, rows, story):
    rolebook("link", story, "--model", "linear", "--out", story.with_suffix(".xlsx"))
    saved, about = pd.read_excel(story.with_suffix(".xlsx"), sheet_name=None).values()
    assert about.to_dict("records") == [{"weights": "shipped", "rolebook_version": __version__}]
    assert saved["phrase"].tolist() == [r["phrase"] for r in rows(story, "--model", "linear")]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--model", "nueral"], "Did you mean 'neural'"),
        (["--model", "neural", "--linker", STORED / "linker-v1"], "holds a linear linker"),
        (["--model", "linear", "--linker", SHIPPED], "holds a neural linker"),
        (["--model", "linear", "--device", "cpu"], "go with the neural linker"),
        (["--encoder", STORED], "it has no config.json"),
        (["--device", "abacus"], "cannot use the device 'abacus'"),
        (["--out", "links.pdf"], "ends in .html"),
        (["--workers", 2, "--scheduler", "never-asked"], "has its own workers"),
    ],
    ids=range(8),
)
def test_bad_options_get_their_cause(rolebook, story, options, message):
    status, out, err = rolebook("link", story, *options)
    assert (status, out) == (2, "") and message in err


def test_a_folder_names_its_model_and_the_table_names_the_folder(rows, json_of, story):
    linker, labeller = STORED / "linker-v1", STORED / "labeller-v1"
    for found, folder in [
        (rows(story, "--linker", linker), linker),
        (json_of("roles", VISIT, "--labeller", labeller), labeller),
    ]:
        made_by = {(row["model"], row["weights"], row["rolebook_version"]) for row in found}
        assert made_by == {("linear", folder.as_posix(), __version__)}


def test_roles_are_the_neural_labellers_by_default(json_of):
    assert {(row["model"], row["weights"]) for row in json_of("roles", VISIT)} == {
        ("neural", "shipped")
    }


@pytest.mark.parametrize(("missing", "cure"), [("torch", "pip install"), ("encoder", "--encoder")])
@pytest.mark.parametrize("command", ["link", "induce", "roles"])
def test_a_command_stops_with_the_cure_and_never_steps_down(
    rolebook, story, monkeypatch, command, missing, cure
):
    def offline(*arguments, **options):
        raise ConnectionError

    if missing == "torch":
        monkeypatch.setattr(hub, "find_spec", lambda name: None)
    else:
        monkeypatch.setattr("huggingface_hub.hf_hub_download", offline)
    monkeypatch.setattr(files, "open_linker", files.open_linker.__wrapped__)  # not one that is open
    arguments = {"link": [story], "induce": [story, story], "roles": [VISIT]}[command]
    status, out, err = rolebook(command, *arguments)
    (line,) = err.splitlines()
    assert (status, out) == (2, "") and cure in line
    assert rolebook(command, *arguments, "--model", "linear")[0] == 0


def test_no_more_workers_start_than_fit_the_memory(linker, rolebook, story, monkeypatch):
    monkeypatch.setattr(files, "room_for", lambda each: int(1.5 * NEURAL_WORKER / each))
    monkeypatch.setattr(files, "open_linker", lambda choice: linker)
    story.with_name("b.txt").write_text(VISIT)
    status, out, err = rolebook("link", story.parent, "--workers", 2)
    assert status == 0 and out.count("The visit to France") == 2
    assert "only --workers 1" in err


def test_slow_work_on_one_text_or_two_shows_progress(linker, rolebook, story, monkeypatch):
    monkeypatch.setattr(progress, "_SECONDS_UNSEEN", 0)
    monkeypatch.setattr(
        files, "open_linker", lambda choice: linker if choice.is_neural else Linker()
    )
    assert "Linking passages" in rolebook("link", story)[2]
    assert "Linking open roles" in rolebook("link", story, "--model", "linear")[2]
    story.with_name("b.txt").write_text("The minister's visit to France lasted three days.")
    assert (
        "Checking gaps"
        in rolebook("induce", story, story.with_name("b.txt"), "--model", "linear")[2]
    )


def test_a_local_encoder_must_be_the_right_one(linker, tmp_path):
    folder = hub.located(encoder.ROBERTA.name)
    text = analyse(VISIT)
    assert NeuralLinker(encoder=folder).link(text).equals(linker.link(text))
    other = shutil.copytree(SHIPPED, tmp_path / "other")
    with np.load(other / ARRAYS) as file:
        arrays = dict(file)
    np.savez(other / ARRAYS, **arrays | {"probe": arrays["probe"][::-1]})
    with pytest.raises(RolebookError, match="not the encoder that this linker was trained on"):
        NeuralLinker(other, folder)
    (other / ARRAYS).write_bytes(b"PK")
    with pytest.raises(RolebookError, match="damaged"):
        NeuralLinker(other)


def test_a_neural_linker_of_format_1_opens(linker):
    stored = STORED / "neural-linker-v1"
    table = NeuralLinker(stored).link(analyse(VISIT), 0)
    then = pd.read_csv(stored / "links.csv")
    assert table["phrase"].tolist() == then["phrase"].tolist()
    assert table["confidence"].tolist() == pytest.approx(then["confidence"].tolist(), abs=0.01)


def test_a_neural_linker_of_format_2_opens(linker):
    stored = STORED / "neural-linker-v2"
    table = NeuralLinker(stored).link(analyse(VISIT), 0)
    then = pd.read_csv(stored / "links.csv")
    pd.testing.assert_frame_equal(table[[*then]], then, atol=0.01, check_dtype=False)


def test_the_shipped_head_is_small_and_of_these_models():
    manifest = json.loads((SHIPPED / "manifest.json").read_text())
    assert (manifest["parser"], manifest["labeller"]) == (parser_name(), shipped_labeller().digest)
    assert manifest["encoder"] == encoder.ROBERTA._asdict() and not manifest["settings"]["sample"]
    assert (SHIPPED / ARRAYS).stat().st_size < 15e6


def test_the_opening_pages_links_are_the_shipped_linkers(linker):
    then = recorded("neural_linking", "examples")
    now = linker.link(analyse(then["document"][0]))
    assert now["phrase"].tolist() == then["phrase"].tolist()
    assert now["confidence"].tolist() == pytest.approx(then["confidence"].tolist(), abs=0.01)


def test_the_measure_has_its_published_size(needs):
    needs("tne")
    gaps = [Gaps(*each) for each in read_tne("dev", 200)]
    sizes = sum(len(g.predicates) for g in gaps), sum(len(g.prepositions) for g in gaps)
    assert sizes == pytest.approx((1120, 3581), rel=0.01)
