"""Workbooks, columns with other names, and what `--out` writes."""

import json
from datetime import datetime

import pandas as pd
import pytest
from openpyxl import Workbook, load_workbook

from helpers import __version__
from helpers.fit import load_ratings
from helpers.fit.stimuli import read_stimuli
from helpers.io import decoding, tables
from helpers.io.printing import save_table

ROWS = [
    ["id", "verb", "role", "noun", "rating"],
    ["007", "cut", "patient", "pie", 6.5],
    ["=1+1", "cut", "patient", "price", 5],
    ["#N/A", "eat", "patient", "null", 1.5],
]
CLEAN = "".join(",".join(map(str, row)) + "\n" for row in ROWS)


def workbook(file, **sheets):
    book = Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file


def cells(file):
    return [[cell.value for cell in row] for row in load_workbook(file).active]


@pytest.fixture
def clean(tmp_path):
    (tmp_path / "clean.csv").write_text(CLEAN)
    return tmp_path / "clean.csv"


@pytest.fixture
def run(rolebook, toy_file):
    def on_toy(command, file, *options):
        style = [] if "--out" in options else ["--format", "json"]
        status, out, err = rolebook(
            command, file, "--space", toy_file, "--method", "kclusters", *style, *options
        )
        return json.loads(out or "null") if status == 0 else err

    return on_toy


@pytest.mark.parametrize(
    "sheets",
    [
        {"a": ROWS},
        {"a": [["Study 1"], [], *ROWS[:2], [], [" "], *ROWS[2:]]},
        {"a": [[None, *row[::-1]] for row in ROWS]},
        {"a": [[f" {cell} ".upper().replace(".", ",") for cell in row] for row in ROWS]},
        {"notes": [["Read me"]], "empty": [], "items": ROWS},
    ],
)
def test_a_workbook_gives_the_result_of_the_clean_file(sheets, clean, tmp_path):
    saved, wanted = load_ratings(workbook(tmp_path / "a.XLSX", **sheets)), load_ratings(clean)
    pd.testing.assert_frame_equal(saved.map(lambda c: str(c).lower()), wanted.map(str))


def test_two_tables_in_a_workbook_need_a_choice(run, tmp_path):
    file = workbook(tmp_path / "a.xlsx", pilot=ROWS[:2], Main=ROWS)
    assert "sheets pilot, Main" in run("score", file)
    assert len(run("score", file, "--sheet", "main")) == 3
    assert "Did you mean 'pilot'" in run("score", file, "--sheet", "pilto")


def test_columns_may_have_other_names(run, clean, tmp_path):
    (file := tmp_path / "mine.csv").write_text(
        CLEAN.replace("id,verb,role,noun,rating", "noun,Predicate,Slot,Filler  word,Mean")
    )
    flags = ["--verb-column", "predicate", "--role-column", "slot", "--rating-column", "MEAN"]
    assert run("evaluate", file, *flags, "--noun-column", "filler word") == run("evaluate", clean)
    assert run("score", file, *flags, "--noun-column", "filler word")[0]["noun"] == "007"
    assert "--verb-column" in run("score", file)
    assert "no column 'filer'. It has: 'noun', 'Predicate'" in run(
        "score", file, *flags, "--noun-column", "filer"
    )
    assert "for two things" in run("score", file, *flags, "--noun-column", "slot")


def test_rs_row_names_are_kept_apart(run, clean, tmp_path):
    quoted = ['"verb" "role" "noun" "rating"']
    quoted += [f'"{i}" "{v}" "{r}" "{n}" {x}' for i, (_, v, r, n, x) in enumerate(ROWS[1:], 1)]
    (file := tmp_path / "r.txt").write_text("\n".join(quoted))
    assert run("evaluate", file) == run("evaluate", clean)


def test_in_a_written_workbook_text_stays_text(run, clean, tmp_path):
    assert run("score", clean, "--out", tmp_path / "out.xlsx") is None
    assert [row[:5] for row in cells(tmp_path / "out.xlsx")] == ROWS
    sheet = load_workbook(tmp_path / "out.xlsx").active
    assert {cell.data_type for cell in sheet["A"]} == {"s"}
    assert sheet["F2"].value == pytest.approx(0.5**0.5)


def test_a_workbooks_own_cells_come_back_as_they_were(run, tmp_path):
    rows = [
        ["verb", "role", "noun", "when", 2024, "code"],
        ["cut", "obj", True, datetime(2024, 5, 6), 3, "12"],
        ["cut", "obj", "nan", None, 0.1, "=A1"],
    ]
    file = workbook(tmp_path / "a.xlsx", a=rows)
    run("score", file, "--out", tmp_path / "out.xlsx")
    assert [row[:6] for row in cells(tmp_path / "out.xlsx")][1:] == rows[1:]
    notes = [row["note"] for row in run("score", file)]
    assert notes == [f"the noun {word!r} is not in the space" for word in ("true", "nan")]


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".xlsx"])
def test_what_is_written_reads_back(suffix, run, clean, tmp_path):
    run("score", clean, "--out", out := tmp_path / f"out{suffix}")
    assert run("evaluate", out) == run("evaluate", clean)
    again = run("score", out)
    assert [float(row["score_input"]) for row in again] == pytest.approx(
        [r["score"] for r in again]
    )
    theirs, ours = run("compare", out, "--scores", out)
    assert theirs["rho"] == ours["rho"] == run("evaluate", clean)[-1]["rho"]


def test_a_workbook_says_on_a_second_sheet_what_made_it(run, clean, tmp_path, toy_file):
    run("score", clean, "--out", out := tmp_path / "out.xlsx")
    assert list(load_workbook(out)["made by"].values) == [
        ("method", "space", "rolebook_version"),
        ("kclusters", str(toy_file), __version__),
    ]


def test_no_output_replaces_its_input_or_is_half_written(run, clean, tmp_path):
    (link := tmp_path / "link.csv").symlink_to(clean)
    for command, out in [("score", clean), ("score", link), ("evaluate", clean)]:
        assert "would replace the input" in run(command, clean, "--out", out)
    assert clean.read_text() == CLEAN

    (old := tmp_path / "old.xlsx").write_text("mine")
    clean.write_text(CLEAN + "\x07,cut,obj,pie,1\n")
    assert "control character" in run("score", clean, "--out", old)
    assert old.read_text() == "mine" and not list(tmp_path.glob(".partial*"))
    assert "must name a file" in run("score", clean, "--out", tmp_path / "a.pdf")


def test_a_broken_or_oversized_file_is_refused(run, clean, tmp_path, monkeypatch):
    for name, message in [("a.xlsx", "no workbook"), ("a.xls", "Save")]:
        (tmp_path / name).write_text(CLEAN)
        assert message in run("score", tmp_path / name)
    with (huge := tmp_path / "huge.csv").open("wb") as file:
        file.truncate(decoding.MOST_BYTES + 1)
    assert "limit of 200 MB" in run("score", huge)
    monkeypatch.setattr(tables, "MOST_ROWS", 3)
    assert len(run("score", clean)) == 3
    monkeypatch.setattr(tables, "MOST_ROWS", 2)
    assert "limit of 2 rows" in run("score", clean)


def test_a_signed_workbook_is_read_back_by_position_without_naming_its_sheet(tmp_path):
    table = pd.DataFrame([["eat", "soup"]], columns=["cut", "bread"])
    save_table(table, tmp_path / "a.xlsx", {"method": "quick", "space": "typedm"})
    _, items = read_stimuli(tmp_path / "a.xlsx", "patient", {"verb": "1", "noun": "2"}, None)
    assert items["noun"].tolist() == ["bread", "soup"]
