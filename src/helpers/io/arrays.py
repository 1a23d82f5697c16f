"""The arrays of a stored model, and what a user is told when they cannot be read."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from zipfile import BadZipFile
from zlib import error as ZlibError

import numpy as np

from helpers.errors import RolebookError

ARRAYS = "arrays.npz"


@contextmanager
def stored_arrays(kind: str, folder: Path) -> Iterator[dict[str, Any]]:
    """A model's arrays. Whatever the block finds missing counts as damage to that `kind`."""
    try:
        with np.load(folder / ARRAYS, allow_pickle=False) as file:
            arrays = dict(file)
        yield arrays
    except (OSError, EOFError, ValueError, KeyError, TypeError, BadZipFile, ZlibError) as error:
        raise RolebookError(f"The {kind} in {folder} is damaged: {error}") from error


def digest_of(file: Path) -> str:
    """What tells a file from any other."""
    with file.open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest()
