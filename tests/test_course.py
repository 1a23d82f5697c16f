"""The course's own commands: init, sweep, and what a build makes of exercises and of a second run."""

import io
import re
import subprocess
import sys
from pathlib import Path

import nbformat
import numpy as np
import pandas as pd
import pytest

from helpers.checks import check
from helpers.fit import ThematicFit
from rolebook.publish.exercises import blank, has_tag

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
'''


@pytest.fixture
def book(tmp_path, monkeypatch):
    (tmp_path / "notebooks").mkdir()
    (tmp_path / "notebooks/lesson.py").write_text(LESSON)
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.mark.parametrize(
    ("got", "wanted", "said"),
    [
        (np.array([0.333, 1]), (1 / 3, 1), "Right."),
        ({"a": np.float32(1)}, {"a": 1}, "Right."),
        (0.34, 1 / 3, "Not yet: expected 0.333"),
        ([1], [1, 1], "Not yet"),
        (np.nan, 0, "Not yet"),
        (None, 0, "Not yet: your function returns nothing."),
    ],
)
def test_a_check_says_what_differs(got, wanted, said, capsys):
    with check() as expect:
        expect(got, wanted)
    assert capsys.readouterr().out.startswith(said)


def test_a_wrong_solution_fails_a_strict_build(monkeypatch):
    monkeypatch.setenv("ROLEBOOK_STRICT", "1")
    with pytest.raises(AssertionError), check() as expect:
        expect(1, 2)


def test_a_blank_keeps_the_signature_and_the_docstring():
    answer = 'def f(x):\n    """Twice."""\n    # a hint\n    return 2 * x'
    assert blank(answer) == 'def f(x):\n    """Twice."""\n    ...  # your code here'


def test_init_leaves_out_solutions_and_never_overwrites(tmp_path, rolebook):
    assert rolebook("init", tmp_path / "teacher")[0] == 0
    assert rolebook("init", tmp_path / "student", "--student")[0] == 0
    for whole in (tmp_path / "teacher").rglob("*.ipynb"):
        own = tmp_path / "student" / whole.relative_to(tmp_path / "teacher")
        left = "\n".join(cell.source for cell in nbformat.read(own, 4).cells)
        secrets = [c for c in nbformat.read(whole, 4).cells if has_tag(c, "answer", "solution")]
        assert not any(f"\n{cell.source}\n" in left for cell in secrets)
        assert left.count("your code here") >= sum(has_tag(cell, "answer") for cell in secrets)

    mine, lost = (tmp_path / f"student/notebooks/{name}.ipynb" for name in ("vrc", "centroid"))
    mine.write_text("my work")
    lost.unlink()
    status, _, err = rolebook("init", tmp_path / "student", "--student")
    assert status == 0 and "Wrote 1 file" in err
    assert mine.read_text() == "my work" and "your code here" in lost.read_text()
    assert rolebook("init", mine)[0] == 2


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
    assert "mybinder.org/v2/gh/OWNER/NAME/" in page
    assert "any | verb" in Path("_build/html/book/parameters.html").read_text()

    (elsewhere := book / "elsewhere").mkdir()
    download = book / "_build/html/_sources/notebooks/lesson.ipynb"
    command = [sys.executable, "-m", "papermill", download, "out.ipynb"]
    subprocess.run(command, cwd=elsewhere, check=True, capture_output=True)
    assert nbformat.read(elsewhere / "out.ipynb", 4).cells[-1].outputs[0].text == "Right.\n"
