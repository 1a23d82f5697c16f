"""The shipped linker, as a user meets it."""

import csv
import io
import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from scipy.special import softmax

from helpers import RolebookError
from helpers.charts import marked_links
from helpers.implicit import Linker, align, edge_weights, induce
from helpers.implicit.linking.features import GROUPS
from helpers.implicit.linking.model import SHIPPED
from helpers.implicit.linking.open_roles import open_slots, unfilled
from helpers.text import Chains, Labeller, analyse, argument_table, discourse
from helpers.text.labeller.model import shipped_labeller
from helpers.text.parser import parser_name
from rolebook.datasets.judged import judged_links

VISIT = "The prime minister landed in France on Monday. The visit lasted three days."
STORED = Path(__file__).parent / "stored" / "linker-v1"


@pytest.fixture(scope="module")
def linker():
    return Linker()


def links(linker, text, **options):
    table = linker.link(analyse(text), **options)
    return [tuple(row) for row in table[["predicate", "role", "antecedent"]].to_numpy()]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (VISIT, ("visit", "ARG0", "The prime minister")),
        (VISIT, ("visit", "ARG1", "France")),
        ("Holmes and I drove to the old house. It was dark when we arrived.", ("arrived", "ARG4", "the old house")),
        ("Police searched the farm on Friday. Two men were arrested.", ("arrested", "ARG0", "Police")),
    ],
)  # fmt: skip
def test_plain_cases_are_linked(linker, text, expected):
    assert expected in links(linker, text)


@pytest.mark.parametrize(
    "text", ["Hello!", "The cat ate the fish.", "12 34 56", "They have eaten."]
)
def test_a_text_that_leaves_nothing_to_find_gives_an_empty_table(linker, text):
    assert links(linker, text) == []
    assert list(linker.link(analyse(text))) == list(linker.link(analyse(VISIT)))


def test_a_higher_confidence_only_takes_rows_away(linker):
    story = analyse(
        f"{VISIT} The talks with the unions failed. Farmers protested. Two were arrested."
    )
    every = linker.link(story, 0)
    assert not every.duplicated(["predicate_start", "role"]).any()
    assert not every.duplicated(["predicate_start", "antecedent_start"]).any()
    assert (every["antecedent_sentence"] <= every["sentence"]).all()
    for least in np.quantile(every["confidence"], [0.3, 0.6, 1]):
        kept = every[every["confidence"] >= least].reset_index(drop=True)
        assert linker.link(story, least).equals(kept)


def test_the_explanation_adds_up_to_the_confidence(linker):
    story = analyse(VISIT)
    table = linker.explain(story)
    for _, slot in table.groupby(["predicate_start", "role"]):
        assert slot["probability"].to_numpy() == pytest.approx(softmax(slot[[*GROUPS]].sum(axis=1)))
    assert np.allclose(table["resolvable"] * table["probability"], table["confidence"])
    assert len(linker.link(story).merge(table)) == len(linker.link(story)) > 0


@pytest.mark.parametrize(
    ("text", "word", "theirs", "ours"),
    [
        ("The visit was short.", "visit", {"ARG0", "ARG1"}, {"ARG0", "ARG1"}),
        ("A visit can be short.", "visit", {"ARG0", "ARG1"}, set()),
        ("The queen's visit was short.", "visit", {"ARG1"}, {"ARG1"}),
        ("The queen visited France.", "visited", set(), set()),
        ("France was visited.", "visited", {"ARG0"}, {"ARG0"}),
    ],
)
def test_step_1_opens_the_unfilled_core_roles(linker, text, word, theirs, ours):
    (found,) = (each for each in analyse(text).propositions if each.predicate.text == word)
    for step, expected in [(unfilled, theirs), (open_slots, ours)]:
        assert {slot.role for slot in step(found, linker.knowledge.roles)} == expected


@pytest.fixture
def on_text(rolebook, tmp_path):
    def run(text, *options):
        (tmp_path / "a.txt").write_bytes(text if isinstance(text, bytes) else text.encode())
        return rolebook("link", tmp_path / "a.txt", "--model", "linear", *options)

    return run


@pytest.mark.parametrize(
    "saved",
    [VISIT, f"\ufeff\n\n{VISIT}".replace(". ", ".\r\n\r\n"), VISIT.replace("e m", "e\nm")],
)
def test_offsets_point_at_the_words_however_the_file_is_saved(on_text, saved):
    rows = json.loads(on_text(saved, "--format", "json")[1])
    found = [(row["role"], row["entity"]) for row in rows if row["predicate"] == "visit"]
    assert found == [("ARG0", "The prime minister"), ("ARG1", "France")]
    text = Path(rows[0]["document"]).read_text(encoding="utf-8-sig")
    for row in rows:
        for part in ("predicate", "antecedent"):
            assert text[row[f"{part}_start"] : row[f"{part}_end"]] == row[part]


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (" \n", [], "a.txt is empty"),
        (b"caf\x81", [], "a.txt is not UTF-8"),
        ("x" * (discourse.LONGEST + 1), [], "the limit is 200,000"),
        (VISIT, ["--min-confidence", "30"], "from 0 to 1"),
        (VISIT, ["--min-confidence", "nan"], "from 0 to 1"),
        (VISIT, ["--format", "xml"], "csv"),
        (VISIT, ["--linker", STORED.with_name("labeller-v1")], "not the manifest of a linker"),
    ],
    ids=range(7),
)
def test_bad_input_gets_its_cause(on_text, text, options, message):
    status, out, err = on_text(text, *options)
    assert (status, out) == (2, "") and message in err


@pytest.mark.parametrize(
    ("options", "message"),
    [(["--model", "linkr"], "Did you mean 'linker'"), (["--model", "linker", "--sample", 300], "takes no --sample"), (["--model", "vectors", "--sample", 300], "takes no --sample"), (["--model", "linker"], "left alone")],
)  # fmt: skip
def test_training_refuses_before_it_starts(rolebook, tmp_path, options, message):
    (tmp_path / "notes.txt").write_text("mine")
    status, _, err = rolebook("train", "--out", tmp_path, *options)
    assert status == 2 and message in err
    assert [file.name for file in tmp_path.iterdir()] == ["notes.txt"]


def test_a_phrase_is_no_formula_in_a_spreadsheet(rolebook, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("=1+1").write_text(VISIT)
    Path("b").write_text("The prime minister's visit to France lasted three days.")
    for command, column, expected in [
        (["link", "=1+1", "--model", "linear"], "document", "=1+1"),
        (["induce", "=1+1", "b", "--model", "linear"], "document", "=1+1"),
        (["roles", "@maria visited France.", "--model", "linear"], "head", "@maria"),
    ]:
        rows = csv.DictReader(io.StringIO(rolebook(*command, "--format", "csv")[1]))
        assert next(rows)[column] == f"'{expected}"
        assert json.loads(rolebook(*command, "--format", "json")[1])[0][column] == expected


def test_markup_in_a_text_stays_text(linker):
    story = analyse(f"{VISIT} <img src=x> &amp;")
    html = marked_links(story.text, linker.link(story), "<b>").data
    assert "<img" not in html and "<b>" not in html and "&amp;amp;" in html and "[France]" in html


def test_a_linker_of_format_1_opens():
    assert ("visit", "ARG1", "France") in links(Linker(STORED), VISIT)


@pytest.mark.parametrize(
    ("file", "content"),
    [("roles.parquet", b"PAR1"), ("weights.json", b"[1]"), ("weights.json", b'{"of_role": 1}')],
)
def test_a_damaged_linker_is_refused(tmp_path, file, content):
    folder = shutil.copytree(STORED, tmp_path / "linker")
    (folder / file).write_bytes(content)
    with pytest.raises(RolebookError, match="damaged"):
        Linker(folder)


def test_the_shipped_linker_is_of_these_models():
    manifest = json.loads((SHIPPED / "manifest.json").read_text())
    assert (manifest["parser"], manifest["labeller"]) == (parser_name(), shipped_labeller().digest)


def test_the_judged_links_are_the_shipped_linkers(needs, linker):
    needs("allsides-news")
    judged, articles = judged_links()
    assert judged.groupby("band").size().tolist() == [40, 40, 40]
    some = judged[judged["document"].isin(judged["document"].unique()[:5])]
    columns = ["predicate_start", "role", "antecedent_start"]
    found = [
        len(rows[columns].merge(linker.link(analyse(articles[name]), 0.05)[columns]))
        for name, rows in some.groupby("document")
    ]
    # Another processor may parse a sentence differently.
    assert sum(found) >= len(some) - 1


def test_a_plain_string_is_sent_to_the_parser_first(linker):
    text = "The visit ended."
    for call in (linker.link, linker.explain, lambda t: Chains([t])):
        with pytest.raises(RolebookError, match="analyse first"):
            call(text)
    for compare in (induce, align, edge_weights):
        with pytest.raises(RolebookError, match="analyse first"):
            compare(text, text)
    with pytest.raises(RolebookError, match="parse first"):
        Labeller().label(text)


def test_an_analysed_texts_propositions_make_the_same_table():
    text = analyse("She ate the cake. Yes. He drank the tea and left the house.")
    table = argument_table(text.propositions)
    assert set(table["sentence"]) == {0, 2}
    assert table.equals(argument_table(Labeller().label(text.sentences)))
