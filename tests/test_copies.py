"""Copies that leave the book: one-file pages, handouts and executed courses."""

import shutil

import nbformat
import pytest
from bs4 import BeautifulSoup

from helpers.io.paths import NOTEBOOKS
from rolebook.publish import course
from rolebook.publish.hosting import free_links


@pytest.mark.parametrize(
    ("setting", "site"),
    [
        ({}, None),
        ({"GITHUB_REPOSITORY": "lab/book"}, "https://lab.github.io/book"),
        ({"ROLEBOOK_SITE": "https://example.org/b/"}, "https://example.org/b"),
    ],
)
def test_a_link_leads_to_the_site_or_names_its_page(setting, site, monkeypatch):
    for name in ("GITHUB_REPOSITORY", "ROLEBOOK_SITE"):
        monkeypatch.setenv(name, setting.get(name, ""))
    outside = "[c](https://example.org/c.md) [d](#here)"
    cell = nbformat.v4.new_markdown_cell(
        f"[a\nb](../book/data.md#spaces) [Data](data.md) {outside}"
    )
    free_links(nbformat.v4.new_notebook(cells=[cell]), "notebooks")
    link = f"[a\nb]({site}/book/data.html#spaces)" if site else "a\nb (`data` in the book)"
    named = f"[Data]({site}/notebooks/data.html)" if site else "Data"
    assert cell.source == f"{link} {named} {outside}"


@pytest.mark.parametrize("student", [[], ["--student"]])
def test_a_page_folds_its_answers_or_has_none(student, rolebook, tmp_path):
    assert rolebook("run", "centroid", "--out", tmp_path / "a.html", *student)[0] == 0
    page = BeautifulSoup((tmp_path / "a.html").read_bytes(), "html.parser")
    assert not [a for a in page.select("a[href]") if a["href"].endswith((".ipynb", ".md"))]
    assert any("return" in own.text for own in page.select("details")) != bool(student)
    for folded in page.select("details, script"):
        folded.extract()
    exercises = page.text.rpartition("Exercises")[2]
    assert "your code here" in exercises and "return " not in exercises


def test_an_executed_course_has_outputs_and_gives_no_answer_away(tmp_path, monkeypatch):
    (lessons := tmp_path / "notebooks").mkdir()
    shutil.copy(NOTEBOOKS / "centroid.py", lessons)
    for name in ("_config.yml", "_toc.yml"):
        (tmp_path / name).touch()
    monkeypatch.setattr(course, "NOTEBOOKS", lessons)
    monkeypatch.setattr(course, "_BOOK", tmp_path)
    course.write_course(tmp_path / "mine", student=True, executed=True)
    cells = nbformat.read(tmp_path / "mine/notebooks/centroid.ipynb", 4).cells
    prose = [cell for cell in cells if "remove-input" in cell.metadata.tags]
    assert prose and all(c.outputs and c.metadata.jupyter.source_hidden for c in prose)
    blanks = [cell for cell in cells if {"blank", "check"} & set(cell.metadata.tags)]
    assert blanks and not any(cell.outputs for cell in blanks)
