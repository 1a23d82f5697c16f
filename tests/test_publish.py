import json
import os
import shutil
from html import unescape
from pathlib import Path

import jupytext
import nbformat
import pandas as pd
import pytest
from playwright.sync_api import sync_playwright

from helpers import RolebookError, results
from helpers.errors import BuildFailed
from helpers.lessons import em
from rolebook import records
from rolebook.notebooks import read_notebook
from rolebook.publish.glue import fill_in
from rolebook.publish.parameters import typed_parameters
from rolebook.publish.reuse import Executed
from rolebook.texts.page import links_page

LESSON = """\
# %% [markdown]
# # A lesson
# Some maths: $x^2$.

# %% tags=["parameters"]
verb = "eat"
noun: str = "cake"
n = 20
loud = False

# %%
print(repr((verb, noun, n, loud)))
"""
CHART = """
# %%
import pandas as pd
from helpers.charts import bars
bars(pd.Series({verb: 1.0}), "A point", "How to read it.", "size")
"""
WIDE = f"""
# %%
pd.DataFrame([range(20)])

# %% [markdown]
# $$x = {" + ".join("abcdefghijklmnop")}$$
#
# `{"long" * 30}`
#
# {"| heading " * 12}|
# {"| --- " * 12}|
"""
EXPERIMENT = """\
# ---
# jupyter:
#   rolebook:
#     needs: [bicknell]
# ---

# %% [markdown]
# # An experiment

# %% tags=["parameters"]
n = 20

# %% tags=["glue"]
from helpers.lessons import glue
from helpers.results import recorded
glue(sets=len(recorded("thematic_fit", "sets")), loss=-0.256)

# %% [markdown]
# We rated {glue:text}`sets` sets, and lost {glue:text}`loss:.2f`.

# %% tags=["compute"]
raise SystemError

# %%
print(n + 1, "from the record")
"""


@pytest.fixture
def book(tmp_path, monkeypatch, cache):
    (tmp_path / "notebooks/experiments").mkdir(parents=True)
    (tmp_path / "notebooks/lesson.py").write_text(LESSON)
    (tmp_path / "notebooks/experiments/trial.py").write_text(EXPERIMENT)
    (tmp_path / "_config.yml").write_text(
        Path(__file__).parents[1].joinpath("_config.yml").read_text()
    )
    (tmp_path / "_toc.yml").write_text(
        "format: jb-book\nroot: notebooks/lesson\nchapters:\n- file: notebooks/experiments/trial\n"
    )
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.mark.parametrize("word", ["nan", "no", "007", "infinity", "None", 'a"b\\'])
def test_a_word_stays_a_word(word):
    assert typed_parameters(jupytext.reads(LESSON, "py:percent"), {"verb": word}) == {"verb": word}


def test_run_injects_typed_parameters(book, rolebook):
    status, _, _ = rolebook(
        "run",
        "-p",
        "verb",
        "nan",
        "lesson",
        "-p",
        "noun",
        '007"',
        "--out",
        "o.ipynb",
        "-p",
        "n",
        "-5",
        "-p",
        "loud",
        "yes",
    )
    assert status == 0
    assert (
        nbformat.read("o.ipynb", 4).cells[-1].outputs[0].text == """('nan', '007"', -5, True)\n"""
    )
    assert str(book) not in Path("o.ipynb").read_text()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("lesson -p vrb drink", "Did you mean 'verb'"),
        ("lesson -p n many", "must be a whole number"),
        ("lesson -p loud perhaps", "must be true or false"),
        ("lesson -p verb", "takes a name and a value"),
        ("lesson --out o.pdf", ".ipynb or .html"),
        ("lesson --out notebooks/lesson.ipynb", "the notebook itself"),
        ("leson", "Unknown notebook"),
        ("trial", "could not download"),
        ("centroid -p verb zzyzx", "no verb 'zzyzx'"),
    ],
)
def test_run_refuses_in_one_line_and_writes_nothing(book, rolebook, arguments, message):
    status, _, err = rolebook("run", *arguments.split())
    assert (status, err.count("\n")) == (2, 1), err
    assert message in err
    assert list(book.rglob("*.ipynb")) == []


def test_a_page_keeps_markup_as_text(book, rolebook):
    (book / "notebooks/lesson.py").write_text(LESSON + CHART)
    assert rolebook("run", "lesson", "-p", "verb", "<blink>", "--out", "o.html")[0] == 0
    page = Path("o.html").read_text()
    assert 'alt="A point. How to read it."' in page and "&lt;blink&gt;" in page
    assert "<blink>" not in page and "<script src" not in page
    if chromium := shutil.which("chromium"):  # with no network, its chart comes alive
        with sync_playwright() as playwright:
            tab = playwright.chromium.launch(executable_path=chromium).new_page(offline=True)
            tab.goto((book / "o.html").as_uri())
            tab.wait_for_selector('[aria-roledescription="bar"]')
    assert em("<b>_$*-n") == "*&#60;b&#62;&#95;&#36;&#42;*"


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium")
def test_one_file_pages_fit_a_phone_and_keep_a_lists_items_apart(book, rolebook):
    (book / "notebooks/lesson.py").write_text(LESSON + CHART + WIDE)
    assert rolebook("run", "lesson", "--out", "lesson.html")[0] == 0
    lines = [
        "Do this, and do",
        "it. Then:",
        "1. Boil it.",
        "2) Stir.",
        "• Eat.",
        "ANN: " + "o" * 90,
    ]
    no_links = pd.DataFrame(columns=["document", "model"])
    Path("links.html").write_text(links_page({"a" * 90: "\r\n".join(lines)}, no_links), "utf-8")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        tab = browser.new_page(viewport={"width": 375, "height": 700})
        for page in ("lesson.html", "links.html"):
            tab.goto((book / page).as_uri())
            tab.evaluate("() => window.MathJax?.startup.promise")
            assert tab.evaluate("document.documentElement.scrollWidth") == 375
        shown = [line.strip() for line in tab.inner_text(".rolebook-texts").splitlines()]
    assert shown[1:] == [" ".join(lines[:2]), *lines[2:]]


def test_a_plain_build_draws_an_experiment_from_its_record(book, rolebook, monkeypatch):
    monkeypatch.setattr("helpers.sources._download", lambda *_: pytest.fail("a download"))
    (book / "notebooks/lesson.py").write_text(LESSON + CHART)
    assert rolebook("build")[0] == 0
    site = book / "_build/html"
    lesson = (site / "notebooks/lesson.html").read_text()
    assert "rolebook-chart" in lesson and "('eat', 'cake', 20, False)" in unescape(lesson)
    assert 'src="http' not in lesson and "mathjax/tex-svg.js" in lesson
    trial = (site / "notebooks/experiments/trial.html").read_text()
    assert "21 from the record" in trial and "are the recorded ones" in trial
    sentence = f"We rated {len(results.recorded('thematic_fit', 'sets'))} sets, and lost −0.26."
    download = nbformat.read(site / "_sources/notebooks/experiments/trial.ipynb", 4)
    assert sentence in trial and sentence in [cell.source for cell in download.cells]
    assert [f for f in site.rglob("*") if f.is_file() and bytes(book) in f.read_bytes()] == []

    # A failing cell may not cost the reader the site that they had.
    (book / "notebooks/lesson.py").write_text(LESSON + "1 / 0\n")
    status, _, err = rolebook("build")
    assert status == 1 and "ZeroDivisionError" in err
    assert (site / "notebooks/lesson.html").read_text() == lesson


def test_a_strict_build_needs_its_sources(book, rolebook):
    status, _, err = rolebook("build", "--strict")
    assert status == 2 and "trial cannot be executed" in err


@pytest.mark.parametrize(
    ("code", "fault"),
    [("glue(other=1)", "quotes 'rho'"), ("assert 1 > 2", "AssertionError"), ("glue(rho=1); glue(rho=2)", "twice")],
)  # fmt: skip
def test_prose_is_never_published_with_a_number_that_is_missing_or_belied(code, fault):
    cell = nbformat.v4.new_code_cell(f"from helpers.lessons import glue\n{code}")
    cell.metadata.tags = ["glue"]
    prose = nbformat.v4.new_markdown_cell("{glue:text}`rho`")
    with pytest.raises(BuildFailed, match=fault):
        fill_in(nbformat.v4.new_notebook(cells=[cell, prose]))


@pytest.fixture
def report(book, monkeypatch):
    monkeypatch.setattr(records, "NOTEBOOKS", book / "notebooks")
    for module in (results, records):
        monkeypatch.setattr(module, "RESULTS", book / "results")

    def run(rho, n=20, method="null", **options):
        table = pd.DataFrame({"method": [method], "rho": [rho]})
        return records.report("trial", {"t": table}, {"n": n}, tolerance=0.01, **options)

    run(0.5)
    return run


def test_only_a_default_run_that_is_asked_to_replaces_the_record(report, book):
    assert "Unlike the record" in report(0.6)
    assert "left alone" in report(0.7, n=5, record=True, out="mine")
    assert results.recorded("trial", "t").to_numpy().tolist() == [["null", 0.5]]
    assert (book / "mine/t.csv").read_text() == "method,rho\nnull,0.7\n"
    with pytest.raises(RolebookError, match="another folder"):
        report(0.7, n=5, out="results/trial")
    report(0.8, record=True)
    assert results.recorded("trial", "t")["rho"].item() == 0.8
    assert json.loads((book / "results/trial/manifest.json").read_text())["settings"] == {"n": 20}


def test_strictness_reaches_the_kernel(book):
    (book / "wrong.py").write_text(
        "import pandas as pd\nfrom rolebook.records import report\n"
        "report('thematic_fit', {'sets': pd.DataFrame({'items': [1]})}, {}, tolerance=0)\n"
    )
    wrong = read_notebook(book / "wrong.py")
    with pytest.raises(RolebookError, match="Unlike the record"):
        Executed(book, strict=True).execute("wrong", wrong, computing=True)


def test_a_column_can_have_a_tighter_tolerance(report):
    def compared(f1, auc, **options):
        tables = {"t": pd.DataFrame({"f1": [f1], "auc": [auc]})}
        return records.report("trial", tables, {}, tolerance=0.04, tighter={"f1": 0.01}, **options)

    compared(0.03, 0.7, record=True)
    assert "agree" in compared(0.035, 0.73)
    assert "Unlike" in compared(0.0, 0.7) and "Unlike" in compared(0.03, 0.75)


def test_a_strict_build_fails_beyond_the_tolerance(report, monkeypatch):
    monkeypatch.setenv("ROLEBOOK_STRICT", "1")
    assert "agree" in report(0.505)
    for changed in ({"rho": 0.52}, {"rho": float("nan")}, {"rho": 0.5, "method": "other"}):
        with pytest.raises(RolebookError, match="Unlike the record"):
            report(**changed)


def test_a_summary_stands_beside_its_folder_and_counts_may_go_unchecked(report, book):
    def run(f1, right, **options):
        table = pd.DataFrame({"f1": [f1], "right": [right]})
        return records.report("trial", {"trial": table}, {}, tolerance=0.01, **options)

    run(0.25, 30, record=True)
    assert (book / "results/trial.csv").read_text() == "f1,right\n0.25,30\n"
    assert "Unlike" in run(0.25, 31)
    assert "agree" in run(0.25, 31, unchecked=["right"])
    assert "Unlike" in run(0.3, 30, unchecked=["right"])


def test_a_notebook_is_reused_until_one_of_its_inputs_changes(book, tmp_path_factory):
    for name in ("words.txt", "mine.py", "README.md"):
        Path(name).write_text("soup")
    lesson = jupytext.reads("print(open('words.txt').read())", "py:percent")
    Executed(book, False).execute("lesson", lesson, computing=False)

    def reused(edited="README.md", source=lesson, strict=False, computing=False):
        copy = shutil.copytree(book, tmp_path_factory.mktemp("copy") / "book")
        (copy / edited).write_text("cake")
        return Executed(copy, strict).reuse("lesson", source, computing)

    assert reused().cells[0].outputs[0].text == "soup\n"
    assert reused("words.txt") is reused("mine.py") is reused("new.csv") is None
    assert reused(source=jupytext.reads("print(1)", "py:percent")) is None
    assert reused(strict=True) is reused(computing=True) is None


@pytest.mark.parametrize("edit", ["", "\nprint('more')"])
def test_run_says_when_the_newer_half_of_a_pair_is_not_what_runs(book, rolebook, edit):
    notebook = jupytext.read("notebooks/lesson.py")
    notebook.cells[-1].source += edit
    nbformat.write(notebook, "notebooks/lesson.ipynb")
    os.utime("notebooks/lesson.py", (0, 0))
    status, _, said = rolebook("run", "lesson")
    assert status == 0 and ("jupytext --sync" in said) == bool(edit)
