"""Keep each executed notebook, and reuse it until something that it read has changed."""

import hashlib
import json
import os
from contextlib import suppress
from functools import cache
from importlib.metadata import distributions
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
from nbformat import NotebookNode

from helpers.errors import RolebookError
from helpers.io.manifests import read_versioned, write_versioned
from helpers.io.paths import DATA, PACKAGE, staged
from rolebook.publish.notebooks import execute

_FORMAT = 2
_FOLDERS = {"data": DATA, "package": PACKAGE, "book": Path()}
# Notebooks run side by side, one to a core.
_ONE_THREAD = "__import__('os').environ.update(OMP_NUM_THREADS='1', OPENBLAS_NUM_THREADS='1')"
_TRACER = "__import__('importlib').import_module('rolebook.publish.tracing')"


class Executed:
    """The executed notebooks in a folder, for the length of one build."""

    def __init__(self, folder: Path, strict: bool) -> None:
        self._folder, self._strict, self._digest = folder, strict, cache(_digest)
        packages = sorted({f"{each.name} {each.version}" for each in distributions()})
        setting = [*packages, os.environ.get("ROLEBOOK_LANGUAGE_MODEL", "")]
        self._environment = hashlib.sha256("\n".join(setting).encode()).hexdigest()

    def reuse(self, page: str) -> NotebookNode | None:
        """The kept notebook, if nothing that it depends on has changed."""
        with suppress(RolebookError, OSError, LookupError):
            kept = read_versioned(self._folder / f"{page}.json", "executed", _FORMAT, "a notebook")
            if (
                kept["environment"] == self._environment
                and kept["strict"] >= self._strict
                and all(self._digest(path) == then for path, then in kept["read"].items())
            ):
                notebook: NotebookNode = nbformat.from_dict(kept["notebook"])
                return notebook
        return None

    def execute(self, page: str, path: Path) -> NotebookNode:
        """Run a notebook, and keep it with the digest of each file that it read."""
        # Taken first, in case the notebook is edited as it runs; a new script hides an .ipynb.
        sources = map(_name, (path, path.with_suffix(".py")))
        read = {source: _digest(source) for source in sources}
        with TemporaryDirectory() as scratch:
            report = Path(scratch, "read.json")
            around = f"{_ONE_THREAD}\n{_TRACER}.start()", f"{_TRACER}.finish({str(report)!r})"
            notebook = execute(path, strict=self._strict, around=around)
            names = map(_name, map(Path, json.loads(report.read_bytes())))
            read = {name: self._digest(name) for name in names} | read
        fields = {"environment": self._environment, "strict": self._strict, "read": read}
        with staged(self._folder / f"{page}.json") as draft:
            write_versioned(draft, "executed", _FORMAT, **fields, notebook=notebook)
        return notebook


def _name(path: Path) -> str:
    """A name that still holds when the book or the package is copied elsewhere."""
    path = path.resolve()
    for name, folder in _FOLDERS.items():
        if path.is_relative_to(folder.resolve()):
            return f"{name}/{path.relative_to(folder.resolve()).as_posix()}"
    return f"book/{os.path.relpath(path)}"


def _digest(name: str) -> str:
    folder, _, rest = name.partition("/")
    path, digest = _FOLDERS[folder] / rest, hashlib.sha256()
    for file in sorted(path.rglob("*")) if path.is_dir() else [path]:
        if file.is_file() and "__pycache__" not in file.parts:
            digest.update(bytes(file.relative_to(path)) + b"\0" + file.read_bytes())
    return digest.hexdigest()
