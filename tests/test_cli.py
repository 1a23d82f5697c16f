import csv
import io
import json
import subprocess
import sys

import pytest

from helpers import __version__

CLEAN = "id,verb,role,noun,rating\n007,cut,patient,pie,6.5\n2,cut,patient,price,5\n3,eat,patient,null,1.5\n4,eat,patient,zebra,2\n"


@pytest.fixture
def on_toy(rolebook, toy_file):
    """Run a command on a table, with the toy space, and get its JSON or its error."""

    def run(command, content, *options):
        file = toy_file.with_name("items.csv")
        file.write_bytes(content if isinstance(content, bytes) else content.encode())
        status, out, err = rolebook(
            command,
            file,
            "--space",
            toy_file,
            "--method",
            "kclusters",
            "--format",
            "json",
            *options,
        )
        assert (status, bool(out)) in [(0, True), (2, False)]
        return json.loads(out) if out else err

    return run


def test_fit_gives_a_row_a_noun(rolebook, toy_file):
    options = ["--space", toy_file, "--method", "OneBest", "--format", "json"]
    status, out, _ = rolebook("fit", "cut", "ARG1", "pie", "nan", *options)
    assert status == 0
    made_by = {"method": "onebest", "space": str(toy_file), "rolebook_version": __version__}
    asked = {"verb": "cut", "role": "patient"}
    assert json.loads(out) == [
        {**asked, "noun": "pie", "score": pytest.approx(0.8), "note": None, **made_by},
        {
            **asked,
            "noun": "nan",
            "score": None,
            "note": "the noun 'nan' is not in the space",
            **made_by,
        },
    ]


def test_fit_explains_and_keeps_markup_as_text(rolebook, toy_file):
    _, out, _ = rolebook(
        "fit",
        "cut",
        "obj",
        "pie",
        "[red]x[/b]",
        "--space",
        toy_file,
        "--method",
        "kclusters",
        "--explain",
    )
    assert "0.707" in out and "bread cake" in out and "[red]x[/b]" in out


def test_scoring_imports_no_slow_library_that_its_method_does_not_need(toy_file):
    script = """if True:
        import sys
        from rolebook.cli import main

        def run(*arguments, without):
            assert main(list(arguments)) == 0 and not set(without) & set(sys.modules)

        slow = ["spacy", "torch", "transformers", "lemminflect", "nltk", "dask", "altair"]
        fit = "fit", "cut", "obj", "pie", "--space", sys.argv[1]
        run(*fit, "--method", "quick", "--norms", without=[*slow, "sklearn"])
        run(*fit, "--method", "kclusters", without=[*slow, "sklearn"])
        run("suggest", "cut", "obj", "--space", sys.argv[1], without=[*slow, "sklearn"])
        run(*fit, without=slow)
    """
    subprocess.run([sys.executable, "-c", script, toy_file], check=True)


@pytest.mark.parametrize("command", ["fit", "score", "evaluate", "compare", "suggest", "design"])
@pytest.mark.parametrize("is_named", [False, True])
def test_a_table_names_its_method_space_and_version(command, is_named, json_of, toy_file):
    (file := toy_file.with_name("items.csv")).write_text(CLEAN)
    words = {"fit": ["cut", "obj", "pie"], "suggest": ["cut", "obj"], "design": ["cut"]}
    space = ["--space", toy_file] if is_named else []
    row = json_of(command, *words.get(command, [file]), *space)[0]
    method = "smoothed" if is_named and command not in ("suggest", "design") else "quick"
    assert (row["method"], row["rolebook_version"]) == (method, __version__)
    assert row["space"] == (str(toy_file) if is_named else "typedm")


def test_an_option_goes_to_those_of_several_methods_that_take_it(on_toy):
    both = on_toy("evaluate", CLEAN, "--method", "smoothed", "-n", 1)
    assert both[:2] == on_toy("evaluate", CLEAN, "-n", 1) != on_toy("evaluate", CLEAN)
    assert both[-1]["method"] == "smoothed"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("fit reduse patient pie", "Did you mean 'reduce'"),
        ("fit cut patiant pie", "Did you mean 'patient'"),
        ("fit cut patient pie --method kcluster", "Did you mean 'kclusters'"),
        ("fit cut patient pie --space typdm", "Did you mean 'typedm'"),
        ("fit cut patient pie --space .", "not a space folder"),
        ("fit cut patient pie --format xml", "Unknown format"),
        ("fit cut patient pie --method centroid -n 0", "1 or more"),
        ("fit cut patient pie -n 20", "not used by smoothed. Leave it out, or name a method"),
        ("fit cut patient pie --method quick --language-model mine", "takes it: consensus"),
        ("compare pado --sheet main", "for a file of your own"),
        ("design cut --verb-column Predicate", "for a file of verbs"),
        ("score a.csv --sentence-column text --rating-column mean", "goes with none of"),
        ("score missing.csv", "Cannot read missing.csv"),
        ("score .", "Cannot read ."),
        ("evaluate padoo", "Did you mean 'pado'"),
        ("evaluate pado", "could not download"),
    ],
)
def test_bad_input_gets_one_line_and_status_2(rolebook, toy_file, cache, arguments, message):
    command, *rest = arguments.split()
    space = [] if "--space" in rest else ["--space", toy_file]
    status, out, err = rolebook(command, *space, *rest)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert message in err


def test_score_keeps_columns_order_and_text(on_toy):
    rows = on_toy("score", CLEAN)
    assert list(rows[0])[:7] == ["id", "verb", "role", "noun", "rating", "score", "note"]
    assert [(r["id"], r["noun"], r["score"] is None) for r in rows] == [
        ("007", "pie", False),
        ("2", "price", False),
        ("3", "null", False),
        ("4", "zebra", True),
    ]


def test_csv_output_reads_back(rolebook, toy_file):
    (file := toy_file.with_name("i.csv")).write_text('verb,noun,remark\ncut,pie,"a, ""b""\nc"\n')
    _, out, _ = rolebook(
        "score",
        file,
        "--role",
        "obj",
        "--space",
        toy_file,
        "--method",
        "kclusters",
        "--format",
        "csv",
    )
    (row,) = csv.DictReader(io.StringIO(out))
    assert (row["remark"], float(row["score"])) == ('a, "b"\nc', pytest.approx(0.5**0.5))


def test_a_files_own_score_column_is_not_lost(on_toy):
    (row,) = on_toy("score", "verb,role,noun,score\ncut,obj,pie,mine\n")
    assert (row["score_input"], row["score"]) == ("mine", pytest.approx(0.5**0.5))


@pytest.mark.parametrize("command", ["score", "evaluate"])
def test_no_rows_is_an_empty_table(on_toy, command):
    assert on_toy(command, "verb,role,noun,rating\n") == []


def test_evaluate(on_toy):
    patient, overall = on_toy("evaluate", CLEAN)
    assert list(overall)[:6] == ["role", "items", "covered", "rho", "ci_low", "ci_high"]
    assert [patient["role"], *list(overall.values())[:4]] == [
        "patient",
        "all",
        4,
        3,
        pytest.approx(0.5),
    ]


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", "   "),
        CLEAN.replace(",", " , "),
        CLEAN.upper(),
        "Study 1: verb, noun and more,,,,\n\n" + CLEAN.replace("\n", "\n,,,,\n"),
        CLEAN.replace("\n", ",,\n"),
        CLEAN.removeprefix("id,"),
        CLEAN.replace("cut,patient,pie", "cut-v,ARG1,pie-n"),
    ],
)
def test_a_table_as_people_save_it_gives_the_same_result(on_toy, saved):
    assert on_toy("evaluate", saved) == on_toy("evaluate", CLEAN)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("a,b\n1,2\n", "no column 'verb'. It has: 'a', 'b'"),
        ("verb,role,rating\ncut,obj,1\n", "no column 'noun'"),
        ("verb,noun,rating\ncut,pie,1\n", "give --role"),
        ("verb,role,noun\ncut,obj,pie\n", "no column 'rating'"),
        ("verb,noun,Noun\ncut,pie,pie\n", "line 1: two columns"),
        (CLEAN + "\n5,cut,goal,pie,1\n", "line 7: Unknown role 'goal'"),
        (CLEAN + "5,cut,obj,pie,high\n", "line 6: the rating 'high'"),
        (CLEAN + "5,cut,obj,pie,inf\n", "line 6: the rating 'inf'"),
        (CLEAN + "5,cut,obj,pie,6,5\n", "line 6: 6 cells"),
        ("id,verb,role,noun,rating\n1,cut,obj,pie,6,5\n", "line 2: 6 cells"),
        (CLEAN + '5,cut,obj,pie,"1,234"\n', "line 6: the comma"),
        (CLEAN + '5,cut,obj,"pie,1\n6,cut,obj,pie,1\n', "line 6: unexpected end"),
        (CLEAN.encode("utf-16-le"), "not UTF-8"),
    ],
)
def test_a_broken_table_is_named_with_its_line_and_cause(on_toy, content, message):
    error = on_toy("evaluate", content)
    assert "items.csv" in error and message in error


def test_sources_lists_licences(rolebook, cache):
    rows = json.loads(rolebook("sources", "--format", "json")[1])
    wikipedia = next(row for row in rows if row["name"] == "simple-wikipedia")
    assert (wikipedia["licence"], wikipedia["at_hand"]) == ("CC BY-SA", "no")
    assert rolebook("sources", "wikipedia")[0] == 2


@pytest.mark.filterwarnings("default")
@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("verb,role,noun,given_agnet\ncut,patient,pie,cook\n", "'given_agnet' is not used"),
        ("verb,role,noun\ncut,patient,NA\ncut,obj,pie\n", "line 2: the noun is missing"),
        ('verb,role,noun,text\ncut,obj,pie,"Cut it\neat,obj,pie,now"\n', "lines 2 to 3 one row"),
        ("verb,role,noun,given_agent\ncut,obj,pie,cook\ncut,subj,pie,cook\n", "line 3: the agent"),
        ('verb,role,noun,Given subject,text\ncut,obj,pie,NA,"Cut it,\nnow"\n', ""),
    ],
)
def test_a_doubtful_table_is_not_read_in_silence(rolebook, toy_file, content, message):
    (file := toy_file.with_name("items.csv")).write_text(content)
    err = rolebook("score", file, "--space", toy_file)[2]
    assert message in err if message else not err


@pytest.mark.filterwarnings("default")
def test_roles_says_that_it_reads_no_file(rolebook, toy_file):
    assert "not the file" in rolebook("roles", "--model", "linear", toy_file)[2]
    assert not rolebook("roles", "--model", "linear", "She ate the cake and " * 20)[2]


@pytest.mark.parametrize("style", ["table", "csv", "json"])
def test_output_is_utf_8_whatever_the_locale(rolebook, toy_file, monkeypatch, style):
    monkeypatch.setattr(sys, "stdout", out := io.TextIOWrapper(io.BytesIO(), encoding="ascii"))
    assert rolebook("fit", "cut", "obj", "crème", "--space", toy_file, "--format", style)[0] == 0
    out.flush()
    assert "crème".encode() in out.buffer.getvalue()
