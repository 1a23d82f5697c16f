"""Where things are kept, and how they are written without ever being half written."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from platformdirs import user_cache_path

from helpers.errors import RolebookError

PACKAGE = Path(__file__).resolve().parents[1]
# A wheel carries the data and the book inside the package; a checkout has them at its top.
_SHIPPED = PACKAGE / "_shipped" if (PACKAGE / "_shipped").is_dir() else PACKAGE.parents[1]
DATA = _SHIPPED / "data"
NOTEBOOKS = _SHIPPED / "notebooks"
_SCRATCH = ".partial-"


def cache() -> Path:
    """The folder for downloads and parsed text. Deleting it loses nothing but time."""
    return Path(os.environ.get("ROLEBOOK_CACHE") or user_cache_path("rolebook")).absolute()


def spare_inputs(out: Path, *inputs: str | Path) -> None:
    """Refuse an output that would replace an input, under whatever name."""
    for path in (Path(each).expanduser() for each in inputs):
        both_exist = out.exists() and path.exists()
        if both_exist and (out.samefile(path) or path.resolve().is_relative_to(out.resolve())):
            raise RolebookError(
                f"Writing {out} would replace the input {path}. Choose another name."
            )


def check_writable(out: Path) -> None:
    """Refuse a file or folder that cannot be made, before any work is spent on it."""
    try:
        with suppress(FileNotFoundError):
            out.stat()  # a name may be too long, or lead through a file
        nearest = next(p for p in (out, *out.absolute().parents) if p.is_dir())
        tempfile.TemporaryFile(dir=nearest).close()
    except OSError as error:
        raise RolebookError(f"Cannot write {out}: {error.strerror}.") from error


@contextmanager
def staged(target: Path) -> Iterator[Path]:
    """Yield a path to write a file or folder at; it becomes `target` if the block succeeds."""
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=_SCRATCH, dir=target.parent) as scratch:
            draft = Path(scratch, "new", target.name)
            draft.parent.mkdir()
            yield draft
            if draft.is_dir() and target.is_dir():
                target.rename(Path(scratch, "old"))  # a folder cannot be renamed over a full one
            draft.replace(target)
    except OSError as error:
        # The scratch folder's name means nothing to the user, and a full disk names no file.
        if error.strerror and (not error.filename or _SCRATCH in str(error.filename)):
            error.filename = str(target)
        raise


@contextmanager
def staged_folder(target: Path) -> Iterator[Path]:
    """As `staged`, for a folder that a user names. What else they keep in it stays there."""
    with staged(target) as draft:
        draft.mkdir()
        yield draft
        if target.is_dir():
            ours = os.listdir(draft)  # noqa: PTH208 (copytree wants names)
            shutil.copytree(
                target,
                draft,
                symlinks=True,
                ignore=lambda folder, _: ours if Path(folder) == target else [],
                dirs_exist_ok=True,
            )
