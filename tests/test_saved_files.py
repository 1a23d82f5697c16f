"""Tables and corpora as they are published and saved, and outputs that cannot be written."""

import json
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
from openpyxl import Workbook
from openpyxl.styles import PatternFill

from helpers.fit import load_ratings
from helpers.io.tables import read_table
from helpers.memory import open_space, space_manifest

ROWS = [("sip", "tea", "obj", 6.5), ("sip", "rock", "obj", 1), ("bark", "dog", "subj", 7)]
TREE = "1\tDogs\tdog\t{}\tNNS\t_\t2\tnsubj\t_\t_\n2\tbark\tbark\t{}\tVBP\t_\t0\troot\t_\t_\n\n"
TREES = TREE + TREE.replace("og", "uck").replace("bark", "quack")
ON_A_FULL_DISK = """
import resource, helpers.fit, rolebook.__main__
resource.setrlimit(resource.RLIMIT_FSIZE, (50, 50))
rolebook.__main__.run()
"""


@pytest.fixture
def run(tmp_path, rolebook, monkeypatch, typedm):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("helpers.memory.open_space", lambda name: typedm)  # once for all the tests

    def command(line, status=0):
        style = [] if "--out" in line else ["--format", "json"]
        returned, out, err = rolebook(*line.split(), *style)
        assert returned == status
        return (json.loads(out) if out.startswith("[") else None), err

    return command


@pytest.mark.parametrize("separator", ["\t", ",", ";", " ", "xlsx"])
def test_the_advice_for_a_file_without_a_header_works_and_keeps_its_first_row(run, separator):
    table, name = pd.DataFrame(ROWS), "a.xlsx" if separator == "xlsx" else "a.txt"
    if separator == "xlsx":
        table.to_excel(name, header=False, index=False)
    else:
        table.to_csv(name, sep=separator, header=False, index=False)
    _, message = run(f"evaluate {name}", 2)
    options = message.rpartition("perhaps so: ")[2]
    assert options == "--verb-column 1 --noun-column 2 --role-column 3 --rating-column 4\n"
    assert run(f"evaluate {name} {options}")[0][-1]["items"] == 3
    assert [row["2"] for row in run(f"score {name} {options}")[0]] == ["tea", "rock", "dog"]


def test_headings_that_are_numbers_stay_headings(tmp_path):
    pd.DataFrame(ROWS).to_csv(tmp_path / "a.csv")
    columns = {"verb": "0", "noun": "1", "role": "2", "rating": "3"}
    assert load_ratings(tmp_path / "a.csv", columns=columns)["noun"].tolist() == [
        "tea",
        "rock",
        "dog",
    ]


def test_a_first_row_with_those_numbers_in_it_is_still_data(tmp_path):
    (tmp_path / "a.csv").write_text("sip,tea,1,2\nsip,rock,2,1\n")
    columns = {"verb": 1, "noun": 2, "rating": 3}
    assert load_ratings(tmp_path / "a.csv", "obj", columns=columns)["rating"].tolist() == [1, 2]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16"])
def test_each_encoding_that_excel_saves(run, tmp_path, encoding):
    (tmp_path / "a.txt").write_bytes("verb\tnoun\tid\r\nsit\tcafé\t„€…\r\n".encode(encoding))
    ((row,), _) = run("score a.txt --role location")
    assert (row["noun"], row["id"]) == ("café", "„€…") and row["score"] > 0


@pytest.mark.parametrize(
    "content", ["verb,noun\nsit,café\n".encode("utf-16-le"), b"verb,noun\n\x81\x8d"]
)
def test_no_other_encoding_is_guessed(run, tmp_path, content):
    (tmp_path / "a.csv").write_bytes(content)
    assert "Save it again as UTF-8" in run("score a.csv --role location", 2)[1]


@pytest.mark.parametrize("empty", ["", "NA"])
@pytest.mark.parametrize("column", ["verb", "noun", "role"])
@pytest.mark.parametrize("method", ["kclusters", "quick --norms"])
def test_a_missing_cell_costs_only_its_row(run, column, empty, method):
    table = pd.DataFrame(ROWS, columns=["verb", "noun", "role", "rating"])
    table.loc[1, column] = empty
    table.to_csv("a.csv", index=False)
    rows, warning = run(f"score a.csv --method {method}")
    assert [row["score"] is None for row in rows] == [False, True, False]
    assert rows[1]["note"] == f"the {column} is missing" and "line 3" in warning
    rows, warning = run("evaluate a.csv")
    assert rows[-1]["items"] == 2 and "line 3" in warning


def test_a_missing_noun_has_no_length(run):
    Path("a.csv").write_text("verb,noun,role\ncut,knife,with\ncut,NA,with\ncut,axe,\n")
    rows, _ = run("score a.csv --method quick --norms")
    assert [repr(row["length"]) for row in rows] == ["5", "None", "3"]


@pytest.mark.parametrize(
    ("header", "options", "missing"),
    [
        ("Agent;Verb;Theme;Mean", "--role obj", "noun"),
        ("Agent;Pred;Noun;Mean", "--role obj", "verb"),
        ("Agent;Verb;Noun;Mean", "", "role"),
        ("Agent;Verb;Noun;Mean", "--role obj", "rating"),
        ("Agent;Verb;Noun;Mean", "--role obj --rating-column sd", "sd"),
        ("Agent;Verb;Theme;Mean", "--role obj --noun-column filler", "filler"),
    ],
)
def test_an_error_about_a_column_lists_those_that_are_there(
    run, tmp_path, header, options, missing
):
    (tmp_path / "a.csv").write_text(f"Norms, 2020\n{header}\ncat;sip;milk;6\ncat;sip;tea;2\n")
    message = run(f"evaluate a.csv {options}", 2)[1]
    assert f"no column {missing!r}" in message
    assert ", ".join(map(repr, header.split(";"))) in message


def test_the_last_column_of_a_sheet_may_be_coloured_or_filled(run):
    book = Workbook()
    for row in [("verb", "noun"), ("sip", "tea"), ("sip", "milk")]:
        book.active.append(row)
    book.active["XFD1"].fill = PatternFill("solid", fgColor="FFFF00")
    book.active["XFC3"] = "far"
    book.save("a.xlsx")
    rows, _ = run("score a.xlsx --role obj")
    assert [list(row.values())[:3] for row in rows] == [["sip", "tea", ""], ["sip", "milk", "far"]]


def test_repeated_headings_are_all_kept(tmp_path):
    (tmp_path / "a.csv").write_text("a,a_3,a,a,a_2" + ",b" * 9000 + "\n1,2,3,4,5\n")
    table = read_table(tmp_path / "a.csv", lambda cells: len(cells) > 1, "")[0]
    assert list(table)[:5] == ["a", "a_3", "a_2", "a_4", "a_2_2"]
    assert table.columns.is_unique and table.shape == (1, 9005)


@pytest.mark.parametrize("top", ["# text = Dogs bark\n", "# by a parser\n# of ours\n"])
def test_conllu_is_known_under_any_comments(run, tmp_path, cache, top):
    (tmp_path / "a.txt").write_text(top + TREES.format(*["NOUN", "VERB"] * 2))
    run("space a.txt --kind typedm --out s")
    assert sorted(open_space("s/typedm").words) == ["bark-v", "dog-n", "duck-n", "quack-v"]


def test_penn_tags_are_named_as_the_cause(run, tmp_path, cache):
    (tmp_path / "a.conllu").write_text(TREES.format(*["NNS", "VBP"] * 2))
    assert "'NNS'" in run("space a.conllu --out s", 2)[1].splitlines()[-1]


def test_joined_files_may_each_bring_a_byte_order_mark(run, tmp_path, cache):
    texts = ["Dogs chase cats.", "Cooks bake bread.", "Bees make honey."]
    lines = (json.dumps({"text": text}) + "\n" for text in texts)
    (tmp_path / "a.jsonl").write_bytes(b"".join(line.encode("utf-8-sig") for line in lines))
    run("space a.jsonl --kind typedm --out s")
    assert space_manifest("s/typedm")["corpus"][0]["documents"] == 3


@pytest.mark.parametrize("as_json", [False, True])
def test_wikiextractors_headings_are_dropped_and_short_sentences_kept(
    run, tmp_path, cache, as_json
):
    text = (
        "Early life.\nThe dog chased the cat.\nInfluence on modern music.\nThe cook baked bread.\n"
    )
    article = json.dumps({"text": text}) if as_json else f'<doc id="1">\nDog\n\n{text}</doc>\n'
    (tmp_path / "wiki_00").write_text(article)
    run("space wiki_00 --kind typedm --out s")
    words = set(open_space("s/typedm").frequencies)
    assert words == {"dog-n", "chase-v", "cat-n", "cook-n", "bake-v", "bread-n"}


@pytest.mark.parametrize("out", ["a.txt/x", "/proc/none/x", "x" * 300])
@pytest.mark.parametrize(
    "line",
    [
        "score none.csv --out {}.csv",
        "link none.txt --out {}.html",
        "train --out {}",
        "run vrc --out {}.html",
    ],
)
def test_an_out_that_cannot_be_written_is_refused_before_anything_else(run, tmp_path, line, out):
    (tmp_path / "a.txt").touch()
    (message,) = run(line.format(out), 2)[1].splitlines()
    assert message.startswith(f"Error: Cannot write {out}")


@pytest.mark.parametrize(("out", "rows"), [("b.xlsx", 3), ("b.xlsx", 3000), ("b.csv", 3000)])
def test_a_failed_write_names_the_file_and_keeps_the_old_one(tmp_path, toy_file, out, rows):
    (tmp_path / "a.csv").write_text("verb,role,noun\n" + "sip,obj,tea\n" * rows)
    (tmp_path / out).write_text("old")
    on_toy = "--space", toy_file, "--method", "centroid"
    done = subprocess.run(
        [sys.executable, "-B", "-c", ON_A_FULL_DISK, "score", "a.csv", "--out", out, *on_toy],
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert (done.returncode, done.stderr) == (2, f"Error: {out}: File too large.\n")
    assert (tmp_path / out).read_text() == "old" and len(list(tmp_path.iterdir())) == 3


def test_a_missing_cell_costs_a_design_only_its_row(run, tmp_path):
    (tmp_path / "a.csv").write_text("verb,role\nsip,obj\ncut,\nNA,obj\n")
    rows, warnings = run("design a.csv")
    assert {row["verb"] for row in rows} == {"sip"}
    assert "line 3: the role" in warnings and "line 4: the verb" in warnings


def test_a_missing_cell_costs_a_report_only_its_row(run, tmp_path):
    rows = "sip,tea,obj,6\nsip,ink,,2\ncut,,obj,1\ncut,pie,obj,#DIV/0!\ncut,bread,obj,7\n"
    (tmp_path / "a.csv").write_text(f"verb,noun,role,rating\n{rows}")
    run("run stimuli -p file a.csv -p out b.csv --out a.ipynb")
    assert pd.read_csv("b.csv")["score"].notna().tolist() == [True, False, False, True, True]
