"""The one door for a user's texts: prose, JSON lines, WikiExtractor's output and CoNLL-U."""

import bz2
import gzip
import io
import json
import re
from codecs import BOM_UTF8
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any

from helpers.errors import RolebookError
from helpers.io.decoding import MOST_BYTES, as_text, reading, refuse_other_formats
from helpers.text.corpus import FILES, Document, wiki_prose
from helpers.text.discourse import check_length
from helpers.text.language import check_english
from helpers.text.parser import paragraphs
from rolebook.corpora.conll import written_out

PARSED = "conllu files"
LONGEST = 20_000_000  # characters of a line or an article; War and Peace has three million
PIECE = 1_000_000  # a longer text is cut between paragraphs, so that workers can share it
CONLLU_WORD = re.compile(r"^\d+\t([^\t]*\w)", re.MULTILINE)

_SMALL = 2_000_000  # bytes. A larger file is read as a stream, and so must be UTF-8
_OPENERS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open}
_IN_A_FOLDER = re.compile(
    r"(?!readme\.md)([^.].*\.(txt|md|markdown|srt|vtt|jsonl|ndjson|conllu)|wiki_\d+)(\.gz|\.bz2)?",
    re.I,
)
_CONLLU = re.compile(
    r"# *(sent_id|newdoc( id)?|newpar( id)?|global\.columns|generator|text) *(=|$)"
    r"|\d+(-\d+)?(\t.*){9}"
)
_MOST_COMMENTS = 50  # above the first word of CoNLL-U
_NOT_TEXT = re.compile("[\0\ud800-\udfff]")  # bytes that are no UTF-8 arrive as surrogates

Skip = Callable[[str], None]
Lines = Iterator[tuple[int, str]]
Texts = Iterator[tuple[int, str]]  # each with the line that it starts on


def corpus_files(paths: Iterable[Path]) -> list[Path]:
    """Each file named, and each corpus file under each folder named, once."""
    files = []
    for path in paths:
        with reading(path):
            path.stat()
        if not path.is_dir():
            files.append(path)
        elif inside := [
            f for f in path.rglob("*") if _IN_A_FOLDER.fullmatch(f.name) and f.is_file()
        ]:
            files += sorted(inside)
        else:
            raise RolebookError(
                f"There is no .txt file in {path}, nor one of another format we read."
            )
    return list({file.resolve(): file for file in files}.values())


def read_files(
    paths: Iterable[Path], skip: Skip, field: str = "text", *, whole: bool = False
) -> Iterator[Document]:
    """The documents of the `corpus_files`. What cannot be read is described to `skip`.

    A corpus comes in pieces, and its CoNLL-U as it stands. Texts that must be `whole` are never
    cut, and their CoNLL-U is written out, for the parser.
    """
    for file in corpus_files(paths):
        try:
            with reading(file), _OPENERS.get(file.suffix.lower(), open)(file, "rb") as stream:
                yield from _Reader(file, skip, field, whole).documents(_decoded(file, stream))
        except RolebookError as error:
            skip(str(error))


def _decoded(file: Path, stream: IO[bytes]) -> IO[str]:
    """A file's text, with each line break as one character."""
    start = stream.read(_SMALL)
    refuse_other_formats(file, start)
    if len(start) == _SMALL:
        stream.seek(0)
    elif start.removeprefix(BOM_UTF8).lstrip().startswith(b'{"'):  # a bad byte costs one record
        stream = io.BytesIO(start)
    else:
        return io.StringIO(as_text(file, start), newline=None)
    return io.TextIOWrapper(stream, "utf-8-sig", "surrogateescape")


class _Reader:
    def __init__(self, file: Path, skip: Skip, field: str, whole: bool) -> None:
        self._file, self._skip, self._field, self._whole = file, skip, field, whole
        self._suffixes = {suffix.lower() for suffix in file.suffixes}
        self._is_wiki = False  # of the last text that was read
        self._has_records = False

    def documents(self, stream: IO[str]) -> Iterator[Document]:
        lines = self._lines(stream)
        top = list(islice(lines, _MOST_COMMENTS))
        first = next((line.lstrip() for _, line in top if line.strip()), "")
        lines, make, size = chain(top, lines), self._prose, MOST_BYTES if self._whole else PIECE
        if self._suffixes & {".conllu", ".conll"} or any(_CONLLU.match(line) for _, line in top):
            texts, make = _pieces(lines, size, "# newdoc" if self._whole else None), self._conllu
        elif self._suffixes & {".jsonl", ".ndjson", ".json"} or first.startswith('{"'):
            texts, self._has_records = self._records(lines), True
        elif first.startswith("<doc "):
            texts, self._is_wiki = self._articles(lines), True
        else:
            texts = _pieces(lines, size)
        for line, text in texts:
            try:
                yield from make(line, text) if text.strip() else ()
            except RolebookError as error:
                self._skip(str(error))

    def _name(self, line: int) -> str:
        is_one_of_many = line > 1 or (self._whole and self._has_records)
        return self._file.as_posix() + (f", line {line}" if is_one_of_many else "")

    def _prose(self, line: int, text: str) -> Iterator[Document]:
        name, is_markdown = self._name(line), bool(self._suffixes & {".md", ".markdown"})
        if _NOT_TEXT.search(text):
            raise RolebookError(f"{name} is not UTF-8 text. Save it again as UTF-8.")
        check_english(text, name)
        document = Document(FILES, name, text, 1, self._is_wiki, is_markdown)
        if self._whole:
            check_length(document)
        if len(text) > 2 * PIECE:
            parts = enumerate(part for each in paragraphs(text) for part in (each, "\n\n"))
            yield from (replace(document, text=piece) for _, piece in _pieces(parts, PIECE))
        else:
            yield document

    def _conllu(self, line: int, text: str) -> Iterator[Document]:
        check_english(" ".join(CONLLU_WORD.findall(text)), self._name(line))
        text = _NOT_TEXT.sub("\0", text)  # the sentence is refused, where it is read
        if not self._whole:
            yield Document(PARSED, self._file.as_posix(), text, line)
        elif (document := written_out(self._name(line), text, line)).words:
            check_length(document)
            yield document

    def _lines(self, stream: IO[str]) -> Lines:
        for number, line in enumerate(iter(lambda: stream.readline(LONGEST + 1), ""), start=1):
            if len(line) <= LONGEST:
                yield number, line.lstrip("\ufeff")  # `cat` keeps each file's byte order mark
                continue
            self._bad(number, f"is over the limit of {LONGEST:,} characters. Cut it into lines")
            while line and not line.endswith("\n"):
                line = stream.readline(LONGEST)

    def _records(self, lines: Lines) -> Texts:
        for number, line in filter(lambda line: line[1].strip(), lines):
            try:
                record = {key.lower(): value for key, value in json.loads(line).items()}
            except (ValueError, AttributeError, RecursionError):
                self._bad(number, "is not one JSON object")
                continue
            if not isinstance(text := record.get(self._field.lower()), str):
                self._bad(number, f"has no text under {self._field!r}. See --text-field")
                continue
            url = str(record.get("url"))
            self._is_wiki = self._file.name.startswith("wiki_") or "curid=" in url
            yield number, wiki_prose(text, fewest_words=2) if self._is_wiki else text

    def _articles(self, lines: Lines) -> Texts:
        start, size, article = 0, 0, list[str]()
        for number, line in chain(lines, [(0, "</doc>")]):
            if line.startswith(("<doc ", "</doc>")):
                if size > LONGEST:
                    self._bad(start, f"is over the limit of {LONGEST:,} characters")
                else:
                    yield start, wiki_prose("".join(article), fewest_words=2)
                start, size, article = number, 0, []
            elif (size := size + len(line)) <= LONGEST:
                article.append(line)

    def _bad(self, line: int, fault: str) -> None:
        self._skip(f"{self._file.as_posix()}, line {line} {fault}.")


def _pieces(lines: Lines, least: int, heading: str | None = None) -> Texts:
    """Runs of lines, each up to a `heading`, or of `least` characters and then to a blank line.

    A text that has no paragraphs is cut at any line.
    """
    start, size, piece = 1, 0, list[str]()
    for number, line in lines:
        is_full = size >= least and (not piece[-1].strip() or size >= 2 * least)
        if is_full or (heading and line.startswith(heading)):
            yield start, "".join(piece)
            start, size, piece = number, 0, []
        piece.append(line)
        size += len(line)
    yield start, "".join(piece)
