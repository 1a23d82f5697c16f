"""Build the book: execute its notebooks, then have Jupyter Book render the copies."""

import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor, as_completed
from copy import deepcopy
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from sphinx_external_toc.parsing import MalformedError, parse_toc_yaml
from yaml import YAMLError, safe_dump, safe_load

from helpers.errors import BuildFailed, RolebookError
from helpers.io.decoding import reading
from helpers.io.paths import staged
from rolebook.notebooks import read_notebook
from rolebook.publish.exercises import as_directives, folded, has_tag
from rolebook.publish.glue import fill_in
from rolebook.publish.hosting import free_links, how_to_install, repository, with_repository
from rolebook.publish.needs import unmet_need
from rolebook.publish.notebooks import notebook_at
from rolebook.publish.pages import embed_charts, static_files
from rolebook.publish.parameters import parameter_tables
from rolebook.publish.quick_data import write_quick_data
from rolebook.publish.reuse import Executed
from rolebook.workers import room_for

_SETTINGS = ("_config.yml", "_toc.yml")
_BYTES_A_NOTEBOOK = 3e9  # the hungriest experiment's peak
_PARAMETERS = "<!-- every notebook's parameters -->"
_FROM_RECORD = """\
```{{note}}
The figures and charts here are the recorded ones. To compute them again, which downloads the \
sources: `rolebook run experiments/{name} --out {name}.html`
```"""
_UNEXECUTED = """\
```{{note}}
This page was not executed: it needs {need}, which could not be had when the book was built.
```"""


def build_site(
    root: Path, strict: bool = False, fresh: bool = False, experiments: bool = False
) -> Path:
    """Build the book in `root` into _build/html. A failed build leaves the last site as it was.

    Without `experiments` or `strict`, no source is downloaded, and an experiment's page is drawn
    from its record. A lesson whose needs cannot be met is rendered unexecuted, under a note.
    With `strict` that is an error, as are a warning from Sphinx and a result unlike its record.
    Unless the build is `fresh`, a notebook is executed only if one of its inputs has changed.
    """
    written = {p: read_notebook(path) for p in _pages(root) if (path := notebook_at(root / p))}
    notebooks = _executed(written, Executed(root, strict), strict, fresh, experiments or strict)

    _tell("Rendering the pages.")
    site = root / "_build" / "html"
    with staged(site) as draft:
        source = draft.with_name("source")
        _copy_prose(root, source, parameter_tables(written))
        for page, notebook in notebooks.items():
            fill_in(notebook)
            embed_charts(notebook)
            as_directives(notebook, page)
            (source / page).parent.mkdir(parents=True, exist_ok=True)
            nbformat.write(notebook, source / f"{page}.ipynb")
        _render(source, strict).rename(draft)
        # Only now, or Jupyter Book would put these scripts on every page.
        if any("rolebook-question" in str(notebook.cells) for notebook in notebooks.values()):
            write_quick_data(draft / "_static" / "quick")
        for page, notebook in written.items():
            if (download := draft / "_sources" / f"{page}.ipynb").exists():
                nbformat.write(_download(notebook, page), download)
    return site


def _tell(news: str) -> None:
    sys.stderr.write(f"{news}\n")  # in one piece, since threads share the stream


def _pages(root: Path) -> list[str]:
    for name in _SETTINGS:
        if not (root / name).is_file():
            raise RolebookError(f"There is no {name} here. Run this in the book's top folder.")
    try:
        pages = list(parse_toc_yaml(root / "_toc.yml"))
    except (MalformedError, YAMLError) as error:
        raise RolebookError(f"_toc.yml: {' '.join(str(error).split())}") from error
    return [page.removesuffix(".ipynb").removesuffix(".py").removesuffix(".md") for page in pages]


def _copy_prose(root: Path, source: Path, parameters: str) -> None:
    (source / "_static").mkdir(parents=True)
    for name, content in static_files().items():
        (source / "_static" / name).write_text(content, encoding="utf-8")
    if (root / "book").is_dir():
        shutil.copytree(root / "book", source / "book")
    for name in (*_SETTINGS, *(f"{page}.md" for page in _pages(root))):
        if (root / name).is_file():
            (source / name).parent.mkdir(parents=True, exist_ok=True)
            with reading(root / name):
                text = (root / name).read_text(encoding="utf-8")
            if name == "_config.yml" and repository():
                text = safe_dump(with_repository(safe_load(text)))
            (source / name).write_text(text.replace(_PARAMETERS, parameters), encoding="utf-8")


def _executed(
    written: dict[str, NotebookNode], kept: Executed, strict: bool, fresh: bool, experiments: bool
) -> dict[str, NotebookNode]:
    """Each page's notebook: reused, run whole, run from its record, or else as it is written."""
    notebooks, computing = {}, {}
    for page, source in written.items():
        has_record = any(has_tag(cell, "compute") for cell in source.cells)
        is_wanted = experiments or not has_record
        if not fresh and (reused := kept.reuse(page, source, is_wanted)):
            _tell(f"{page}: unchanged")
            notebooks[page] = reused
        elif is_wanted and (need := unmet_need(source, download=experiments)):
            if strict:
                raise RolebookError(f"{page} cannot be executed. {need[1]}")
            _tell(f"{page}: not executed. {need[1]}")
            if has_record:
                computing[page] = False
            else:
                notebooks[page] = _under_note(source, _UNEXECUTED.format(need=need[0]))
        else:
            computing[page] = is_wanted

    def run(page: str) -> NotebookNode:
        started = time.perf_counter()
        notebook = kept.execute(page, written[page], computing[page])
        _tell(f"{page}: executed in {time.perf_counter() - started:.0f} s")
        return notebook

    # The long ones go first, so that none is left running alone at the end.
    pages = sorted(computing, key=lambda page: "experiments/" not in page)
    workers = room_for(_BYTES_A_NOTEBOOK)
    _tell(f"Notebooks to execute: {len(pages)}, {workers} at a time.")
    pool = ThreadPoolExecutor(workers)
    try:
        futures = {pool.submit(run, page): page for page in pages}
        notebooks |= {futures[future]: future.result() for future in as_completed(futures)}
    finally:
        pool.shutdown(cancel_futures=True)
    for page, notebook in notebooks.items():
        if any(has_tag(cell, "skip-execution") for cell in notebook.cells):
            notebooks[page] = _under_note(notebook, _FROM_RECORD.format(name=Path(page).name))
    return notebooks


def _under_note(source: NotebookNode, note: str) -> NotebookNode:
    notebook = deepcopy(source)
    notebook.cells.insert(1, nbformat.v4.new_markdown_cell(note))
    return notebook


def _download(written: NotebookNode, page: str) -> NotebookNode:
    """The notebook as written, and not our copy with its charts swapped."""
    notebook = folded(written)
    fill_in(notebook)
    free_links(notebook, Path(page).parent.as_posix())
    notebook.cells.insert(1, nbformat.v4.new_markdown_cell(how_to_install()))
    return notebook


def _render(source: Path, strict: bool) -> Path:
    jupyter_book = [sys.executable, "-c", "from jupyter_book.cli.main import main; main()"]
    checks = ["--warningiserror", "--nitpick", "--keep-going"] if strict else []
    # Its own report names the scratch folder; warnings and errors go to standard error.
    command = [*jupyter_book, "build", "--quiet", *checks, str(source)]
    if subprocess.run(command, stdout=subprocess.DEVNULL, check=False).returncode:
        raise BuildFailed("Jupyter Book could not render the pages; its messages are above.")
    return source / "_build" / "html"
