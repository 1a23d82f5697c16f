"""Keep each executed notebook, and reuse it until one of its inputs has changed."""

import hashlib
import os
from collections.abc import Iterable
from contextlib import suppress
from importlib.metadata import distributions
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from helpers.errors import RolebookError
from helpers.io.arrays import digest_of
from helpers.io.manifests import read_versioned, write_versioned
from helpers.io.paths import DATA, PACKAGE, staged
from rolebook.publish.notebooks import execute

_FORMAT = 3
# Notebooks run side by side, one to a core.
_ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
_PAGES = (".ipynb", ".md")


class Executed:
    """The executed notebooks of the book in `root`, for the length of one build.

    A notebook's inputs are its own cells, the two packages, the shipped data, the installed
    libraries, and each file of the book that is not a page, such as a teacher's table.
    """

    def __init__(self, root: Path, strict: bool) -> None:
        self._folder, self._strict = root / "_build" / "executed", strict
        libraries = sorted({f"{each.name} {each.version}" for each in distributions()})
        folders = root, PACKAGE, PACKAGE.with_name("rolebook"), DATA
        files = [line for folder in folders for line in _file_digests(folder)]
        self._shared = [*libraries, *files, os.environ.get("ROLEBOOK_LANGUAGE_MODEL", "")]

    def reuse(self, page: str, source: NotebookNode, computing: bool) -> NotebookNode | None:
        """The kept notebook, if it has these inputs and was run at least as thoroughly."""
        with suppress(RolebookError, OSError, LookupError):
            kept = read_versioned(self._folder / f"{page}.json", "executed", _FORMAT, "a notebook")
            is_thorough = kept["strict"] >= self._strict and kept["computing"] >= computing
            if kept["inputs"] == self._inputs(source) and is_thorough:
                notebook: NotebookNode = nbformat.from_dict(kept["notebook"])
                return notebook
        return None

    def execute(self, page: str, source: NotebookNode, computing: bool) -> NotebookNode:
        """Run a notebook, and keep it with the digest of its inputs."""
        environment = _ONE_THREAD | {"ROLEBOOK_STRICT": "1" if self._strict else ""}
        notebook = execute(source, page, environment=environment, computing=computing)
        fields = {"inputs": self._inputs(source), "strict": self._strict, "computing": computing}
        with staged(self._folder / f"{page}.json") as draft:
            write_versioned(draft, "executed", _FORMAT, **fields, notebook=notebook)
        return notebook

    def _inputs(self, source: NotebookNode) -> str:
        cells = [f"{c.cell_type} {c.metadata.get('tags')} {c.source}" for c in source.cells]
        return hashlib.sha256("\0".join([*cells, *self._shared]).encode()).hexdigest()


def _file_digests(top: Path) -> Iterable[str]:
    """A line for each file but the pages, and those in hidden folders, builds and environments."""
    for folder, inner, names in os.walk(top):
        inner[:] = sorted(name for name in inner if not _is_apart(Path(folder, name)))
        for file in (Path(folder, name) for name in sorted(names)):
            is_page = file.suffix in _PAGES or file.name.removesuffix(".py") + ".ipynb" in names
            if file.is_file() and not is_page:
                yield f"{file.relative_to(top)} {digest_of(file)}"


def _is_apart(folder: Path) -> bool:
    is_environment = (folder / "pyvenv.cfg").exists() or (folder / "conda-meta").exists()
    return folder.name.startswith((".", "_build", "__")) or is_environment
