"""The course's own commands: init, grading, sweep, and what a build makes of exercises and of a second run."""

import io
import re
import subprocess
import sys
from functools import cache
from itertools import takewhile
from pathlib import Path

import nbformat
import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup
from nbgrader.api import Gradebook
from nbgrader.apps import NbGraderAPI
from nbgrader.nbgraderformat import MetadataValidator
from nbgrader.preprocessors import ClearHiddenTests, ClearSolutions
from traitlets.config import PyFileConfigLoader

from helpers.checks import check
from helpers.fit import ThematicFit
from rolebook.notebooks import read_notebook
from rolebook.publish.course import write_assignments
from rolebook.publish.exercises import Exercise, blank, for_students, grouped, has_tag

ROOT = Path(__file__).parents[1]
LESSON = '''\
# %% [markdown]
# # A lesson
# Not *filler*, nor `filler`, but these fillers. And one more filler.

# %% tags=["parameters"]
verb = "eat"  # any | verb
n = 2  # how many

# %%
import pandas as pd
from helpers import RolebookError
from helpers.checks import check
if verb == "zzyzx":
    raise RolebookError("No such verb.")
letters = pd.Series(range(n), pd.Index([*verb[:n]], name="letter"), name="n")

# %% [markdown] tags=["exercise"]
# **Code: twice.** Double it.

# %% tags=["answer"]
def double(x):
    """Twice x."""
    return x + x + 0

# %% tags=["check"]
with check() as expect:
    expect(double(2), 4)

# %% tags=["hidden-check"]
with check() as expect:
    expect(double(617), 1234)
'''


@pytest.fixture
def book(tmp_path, monkeypatch):
    (tmp_path / "notebooks").mkdir()
    (tmp_path / "notebooks/lesson.py").write_text(LESSON)
    monkeypatch.chdir(tmp_path)
    return tmp_path


def test_a_right_answer_passes_and_its_warnings_stay_off_standard_error(capsys):
    with check() as expect:
        print("a warning", file=sys.stderr)
        expect(np.array([0.333, 1]), (1 / 3, 1))
        expect({"a": np.float32(1)}, {"a": 1})
    assert capsys.readouterr() == ("a warning\nRight.\n", "")


@pytest.mark.parametrize(
    ("got", "wanted", "said"),
    [
        (0.34, 1 / 3, "expected 0.333"),
        ([1], [1, 1], "but got"),
        (np.nan, 0, "but got nan"),
        (None, 0, "your function returns nothing"),
        (pd.Series({"a": 1}), {"a": 1}, r"got a Series; call its \.to_dict"),
    ],
)
def test_a_wrong_answer_fails_and_says_what_differs(got, wanted, said):
    with pytest.raises(AssertionError, match=said), check() as expect:
        expect(got, wanted)


def test_a_students_copy_runs_with_a_blank_and_fails_with_a_wrong_answer(book, rolebook):
    nbformat.write(for_students(read_notebook(book / "notebooks/lesson.py")), "blank.ipynb")
    assert rolebook("run", "blank.ipynb", "--out", "out.ipynb")[0] == 0
    (output,) = nbformat.read("out.ipynb", 4).cells[-1].outputs
    assert output.name == "stderr" and output.text.startswith("Not yet")  # so it earns nothing
    answered = Path("blank.ipynb").read_text().replace("raise NotImplementedError", "return x")
    Path("wrong.ipynb").write_text(answered)
    status, _, err = rolebook("run", "wrong.ipynb")
    assert status == 1 and "expected 4, but got 2" in err


def test_a_blank_keeps_the_signature_and_the_docstring():
    answer = 'def f(x):\n    """Twice."""\n    # a hint\n    return 2 * x'
    assert (
        blank(answer)
        == 'def f(x):\n    """Twice."""\n    raise NotImplementedError  # your code here'
    )


def test_init_leaves_out_solutions_and_never_overwrites(tmp_path, rolebook):
    assert rolebook("init", tmp_path / "teacher")[0] == 0
    assert rolebook("init", tmp_path / "student", "--student")[0] == 0
    for whole in (tmp_path / "teacher").rglob("*.ipynb"):
        own = tmp_path / "student" / whole.relative_to(tmp_path / "teacher")
        left = "\n".join(cell.source for cell in nbformat.read(own, 4).cells)
        cells = nbformat.read(whole, 4).cells
        secrets = [c for c in cells if has_tag(c, "answer", "solution", "hidden-check")]
        assert not any(f"\n{cell.source}\n" in f"{left}\n" for cell in secrets)
        assert left.count("your code here") >= sum(has_tag(cell, "answer") for cell in secrets)

    mine, lost = (tmp_path / f"student/notebooks/{name}.ipynb" for name in ("vrc", "centroid"))
    mine.write_text("my work")
    lost.unlink()
    status, _, err = rolebook("init", tmp_path / "student", "--student")
    assert status == 0 and "Wrote 1 file" in err
    assert mine.read_text() == "my work" and "your code here" in lost.read_text()
    assert rolebook("init", mine)[0] == 2


@pytest.fixture(scope="module")
def assignments(tmp_path_factory):
    write_assignments(folder := tmp_path_factory.mktemp("class"))
    return folder


def test_nbgrader_gives_points_to_a_right_answer_and_none_to_a_wrong_or_typed_one(
    assignments, monkeypatch
):
    monkeypatch.chdir(assignments)
    config = PyFileConfigLoader("nbgrader_config.py").load_config()
    config.CourseDirectory.root = config.Exchange.root = str(assignments)
    grader = NbGraderAPI(config=config)
    assert grader.generate_assignment("results")["success"]
    notebook = nbformat.read("release/results/results.ipynb", 4)
    notebook.cells = [c for c in notebook.cells if not has_tag(c, "hide-input")]  # charts are slow
    released = nbformat.writes(notebook)
    answers = {  # to the last exercise, `verbs_needed`
        "right": "return verbs * (ci_high - ci_low) ** 2 / (4 * difference**2)",
        "wrong": "return verbs * (ci_high - ci_low) / (2 * difference)",
        "typed": "return 160 if difference == 0.02 else 10",
    }
    found = {}
    for student, answer in answers.items():
        (folder := Path("submitted", student, "results")).mkdir(parents=True)
        work = answer.join(released.rsplit("raise NotImplementedError()", 1))
        (folder / "results.ipynb").write_text(work)
        assert grader.autograde("results", student)["success"]
        with Gradebook(grader.coursedir.db_url) as book:
            points = book.find_submission("results", student).score
        cells = nbformat.read(f"autograded/{student}/results/results.ipynb", 4).cells
        outputs = [cell.outputs for cell in cells if "with check()" in cell.source][-1]
        found[student] = points, "".join(each.get("text", "Error") for each in outputs).split()
    # Nobody answered the first exercise. The typed answer gets past the visible check alone.
    assert found == {
        "right": (2, ["Right.", "Right."]),
        "wrong": (0, ["Error"]),
        "typed": (0, ["Right.", "Error"]),
    }


def test_every_assignment_is_valid_and_its_release_gives_nothing_away(assignments):
    sources = sorted(assignments.glob("source/*/*.ipynb"))
    assert {"ratings", "coherence"} < {source.stem for source in sources}
    for source in sources:
        notebook = nbformat.read(source, 4)
        MetadataValidator().validate_nb(notebook)
        for step in (ClearSolutions(), ClearHiddenTests()):
            notebook, _ = step.preprocess(notebook, {})
        released = "\n".join(cell.source for cell in notebook.cells)
        assert not re.search(r"\{glue:|\.ipynb\)|Solution</summary>", released)
        for exercise in exercises_of(source.stem):
            assert all(cell.source in released for cell in exercise.tagged("check"))
            for secret in exercise.tagged("answer", "solution", "hidden-check"):
                assert f"\n{secret.source}\n" not in f"{released}\n"


def test_init_for_nbgrader_keeps_a_teachers_edits(assignments, rolebook, tmp_path):
    (edited := assignments / "nbgrader_config.py").write_text(mine := edited.read_text() + "# mine")
    status, _, err = rolebook("init", assignments, "--nbgrader")
    assert status == 0 and "Wrote 0 files" in err and edited.read_text() == mine
    status, _, err = rolebook("init", tmp_path / "new", "--nbgrader", "--student")
    assert status == 2 and "generate_assignment" in err and not (tmp_path / "new").exists()


@cache
def lesson(name):
    return read_notebook(ROOT / f"notebooks/{name}.py")


def exercises_of(name):
    return [part for part in grouped(lesson(name)) if isinstance(part, Exercise)]


def stated_minutes(name):
    return int(re.search(r"About\s+(\d+)\s+minutes", lesson(name).cells[0].source)[1])


def least_minutes(name):
    """By the rule that the teachers' page gives."""
    cells = takewhile(lambda cell: not has_tag(cell, "exercise"), lesson(name).cells)
    unseen = "parameters", "glue", "remove-input", "remove-cell"
    shown = [cell for cell in cells if not has_tag(cell, *unseen)]
    return sum(1 if c.cell_type == "code" else len(c.source.split()) / 100 for c in shown)


@pytest.mark.parametrize(("path", "classes"), [("One class", 1), ("Four classes", 4)])
def test_a_path_for_teachers_has_the_lessons_own_times(path, classes):
    page = (ROOT / "book/teachers.md").read_text()
    allowed = dict(re.findall(r"^\| (Pencil|Think|Code) \| (\d+) ", page, re.M))
    tables = page.partition(f"\n## {path}\n")[2].partition("\n## ")[0].split("| when |")[1:]
    assert len(tables) == classes
    read = set()
    for table in tables:
        rows = re.findall(r"^\| (before|in class|after) \| (\d+) \| (.*) \|$", table, re.M)
        assert sum(int(minutes) for when, minutes, _ in rows if when == "in class") == 90
        for _, minutes, task in rows:
            if not (step := re.match(r"(Read|Hand in|Do \*(.+?)\*).*?/(\w+)\.ipynb", task)):
                continue
            action, title, name = step.groups()
            if action == "Read":
                assert least_minutes(name) <= stated_minutes(name) == int(minutes), task
                assumed = lesson(name).cells[0].source.partition("*Assumes")[2]
                assert classes == 1 or set(re.findall(r"(\w+)\.ipynb", assumed)) <= read, task
                read.add(name)
            else:
                questions = [exercise.question.source for exercise in exercises_of(name)]
                kinds = [re.match(rf"\*\*(\w+): {re.escape(title or '')}", q) for q in questions]
                total = sum(int(allowed.get(kind[1], 0)) for kind in kinds if kind)
                assert name in read and total == int(minutes), task
    assert len(read) >= 3 * classes


def test_a_sweep_gathers_a_grid_and_names_what_was_refused(book, rolebook):
    grid = ["-g", "verb", "nan, zzyzx", "-g", "n", "1,2", "--result", "letters"]
    status, out, _ = rolebook("sweep", "lesson", *grid, "--format", "csv")
    table = pd.read_csv(io.StringIO(out), dtype=str, keep_default_na=False)
    assert status == 0 and list(table) == ["verb", "n", "letter", "n_result", "error"]
    assert table["letter"].tolist() == ["n", "n", "a", "", ""]
    assert table["verb"].tolist() == ["nan"] * 3 + ["zzyzx"] * 2
    assert table["error"].str.contains("No such verb").tolist() == [False] * 3 + [True] * 2


def test_a_sweep_of_a_lesson_gives_the_scores_of_the_method(rolebook, typedm):
    grid = ["-p", "verb", "drink", "-p", "nouns", "tea, soup"]
    table = pd.read_json(io.StringIO(rolebook("sweep", "centroid", *grid, "--format", "json")[1]))
    assert list(table) == ["noun", "score"] and len(table) == 2
    centroid = ThematicFit(typedm, "centroid")
    wanted = [centroid.score("drink", "patient", row.noun) for row in table.itertuples()]
    assert table["score"].tolist() == pytest.approx(wanted)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("-g verb a,b", "--result"),
        ("-g vrb a,b --result letters", "Did you mean 'verb'"),
        ("-g n 1,x --result letters", "whole number"),
        ("-g n 1,2 --result leters", "letters"),
        (f"-g n {','.join(map(str, range(501)))} --result letters", "limit is 500"),
    ],
    ids=range(5),
)
def test_a_sweep_refuses(book, rolebook, arguments, message):
    status, out, err = rolebook("sweep", "lesson", *arguments.split())
    assert (status, out) == (2, "") and message in err


def test_a_built_page_has_its_exercise_glossary_link_and_download(book, rolebook, monkeypatch):
    (book / "book").mkdir()
    (book / "book/glossary.md").write_text("# Terms\n\n```{glossary}\nfiller\n  A noun. More.\n```")
    (book / "book/parameters.md").write_text("# All\n\n<!-- every notebook's parameters -->")
    (book / "_config.yml").write_text((ROOT / "_config.yml").read_text())
    chapters = "chapters:\n- file: book/glossary\n- file: book/parameters\n"
    (book / "_toc.yml").write_text(f"format: jb-book\nroot: notebooks/lesson\n{chapters}")
    monkeypatch.setenv("GITHUB_SERVER_URL", "https://github.com")
    monkeypatch.setenv("GITHUB_REPOSITORY", "OWNER/NAME")
    status, _, err = rolebook("build", "--strict")
    assert status == 0 and "lesson: executed" in err
    page = Path("_build/html/notebooks/lesson.html").read_text()
    assert re.findall(r'glossary-term[^>]*title="(.*?)">(\w+)', page) == [("A noun", "fillers")]
    question, _, solution = page.partition('class="solution')
    assert "your code here" in question and "dropdown" in solution[:40]
    assert "617" not in BeautifulSoup(page, "html.parser").article.text
    assert "mybinder.org/v2/gh/OWNER/NAME/" in page
    assert "any | verb" in Path("_build/html/book/parameters.html").read_text()

    (elsewhere := book / "elsewhere").mkdir()
    download = book / "_build/html/_sources/notebooks/lesson.ipynb"
    command = [sys.executable, "-m", "papermill", download, "out.ipynb"]
    subprocess.run(command, cwd=elsewhere, check=True, capture_output=True)
    assert nbformat.read(elsewhere / "out.ipynb", 4).cells[-1].outputs[0].text == "Right.\n"
