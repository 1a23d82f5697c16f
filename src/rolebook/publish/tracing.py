"""Runs inside a notebook's kernel, and notes which files the notebook depends on."""

import json
import os
import sys
from pathlib import Path
from typing import Any

from helpers.io.manifests import MANIFEST
from helpers.io.paths import DATA, PACKAGE, cache

_read: set[str] = set()


def start() -> None:
    """Note each file that is opened from now on."""
    sys.addaudithook(_note)


def finish(report: str) -> None:
    """Write the files and folders of the book and the package that were read or imported."""
    modules = (vars(module).get("__file__") for module in list(sys.modules.values()) if module)
    paths = {Path(name).resolve() for name in (*_read.copy(), *modules) if isinstance(name, str)}
    # Parquet and DuckDB read without Python's knowing, but never before a manifest is read.
    paths = {path.parent if path.name == MANIFEST else path for path in paths}
    if "distributed" in sys.modules:  # what its workers read cannot be seen from here
        paths |= {PACKAGE, DATA}
    others = [Path(sys.prefix).resolve(), cache().resolve(), Path("_build").resolve()]

    def is_ours(path: Path) -> bool:
        if "__pycache__" in path.parts or path == Path.cwd():
            return False
        if any(map(path.is_relative_to, (PACKAGE, DATA))):
            return True
        return path.is_relative_to(Path.cwd()) and not any(map(path.is_relative_to, others))

    Path(report).write_text(json.dumps(sorted(map(str, filter(is_ours, paths)))), encoding="utf-8")


def _note(event: str, arguments: tuple[Any, ...]) -> None:
    if event == "open" and not isinstance(arguments[0], int):
        _read.add(os.fsdecode(arguments[0]))
    elif event == "subprocess.Popen" and arguments[0] == sys.executable:
        _read.update(map(str, (PACKAGE, DATA)))
