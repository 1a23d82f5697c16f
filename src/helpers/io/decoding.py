"""A user's file as text, and clear words for one that is not."""

import gzip
from codecs import BOM_UTF8, BOM_UTF16_LE
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from zlib import error as ZlibError

from helpers.errors import RolebookError

MOST_BYTES = 200_000_000
_SIGNATURES = {
    b"{\\rtf": "RTF",
    b"[Script Info]": "subtitles in SubStation's format",
    b"%PDF-": "a PDF",
    b"PK\x03\x04": "a Word document, or another zip archive",
    b"\xd0\xcf\x11\xe0": "an old Word or Excel document",
}


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Turn a failure to read `path` into a message that names the file and the cause."""
    try:
        yield
    except UnicodeDecodeError as error:
        raise RolebookError(f"{path} is not UTF-8 text. Save it again as UTF-8.") from error
    except (OSError, EOFError, ZlibError) as error:
        cause = getattr(error, "strerror", None) or error
        raise RolebookError(f"Cannot read {path}: {cause}.") from error


def check_size(path: Path, size: int) -> None:
    """Refuse a file of `size` bytes, if that is too much to read whole."""
    if size > MOST_BYTES:
        raise RolebookError(f"{path} is over the limit of 200 MB. Split it into parts.")


def refuse_other_formats(path: Path, start: bytes) -> None:
    """Name the format of a file that `start`s as a word processor's does."""
    for signature, name in _SIGNATURES.items():
        if start.startswith(signature):
            raise RolebookError(f"{path} is {name}. Save it as plain text.")


def decoded(path: Path) -> str:
    """A whole file, gzipped or not, in one of the encodings that Excel and Notepad save."""
    opener = gzip.open if path.suffix.lower() == ".gz" else open
    with reading(path), opener(path, "rb") as file:
        content = file.read(MOST_BYTES + 1)
    check_size(path, len(content))
    return as_text(path, content)


def as_text(path: Path, content: bytes) -> str:
    """As `decoded`, for the `content` of a file that is read already."""
    from bs4 import UnicodeDammit

    refuse_other_formats(path, content)
    if content in (b"", BOM_UTF8, BOM_UTF16_LE):
        return ""
    # A byte order mark says UTF-16. Without one these are tried in turn, so nothing is guessed.
    found = UnicodeDammit(content, user_encodings=["utf-8", "windows-1252"])
    text, encoding = found.unicode_markup or "", found.original_encoding or "utf-8"
    if "\0" in text or not encoding.startswith(("utf-", "windows-1252")):
        raise RolebookError(
            f"{path} is not UTF-8, UTF-16 or Windows-1252 text. Save it again as UTF-8."
        )
    return text
