"""A user's corpus, as a stream: plain text, JSON lines, WikiExtractor's output, CoNLL-U."""

import bz2
import gzip
import json
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, dropwhile, islice
from pathlib import Path
from typing import TextIO
from unicodedata import normalize

from helpers.errors import RolebookError
from helpers.io.decoding import reading, refuse_other_formats
from helpers.text.corpus import FILES, Document, wiki_prose
from helpers.text.parser import paragraphs

PARSED = "conllu files"
LONGEST = 20_000_000  # characters of a line or an article; War and Peace has three million
PIECE = 1_000_000  # a longer text is cut between paragraphs, so that workers can share it

_OPENERS: dict[str, Callable[..., TextIO]] = {".gz": gzip.open, ".bz2": bz2.open}
_IN_A_FOLDER = re.compile(r"([^.].*\.(txt|jsonl|ndjson|conllu)|wiki_\d+)(\.gz|\.bz2)?", re.I)
_CONLLU = re.compile(
    r"# *((sent_id|newdoc|newpar|global\.columns|generator)\b|text *=)|\d+(-\d+)?(\t.*){9}"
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
            raise RolebookError(f"There is no .txt, .jsonl, .conllu or wiki_00 file in {path}.")
    return list({file.resolve(): file for file in files}.values())


def read_files(paths: Iterable[Path], skip: Skip, field: str = "text") -> Iterator[Document]:
    """The documents of the `corpus_files`. What cannot be read is described to `skip`."""
    for file in corpus_files(paths):
        opener = _OPENERS.get(file.suffix.lower(), open)
        try:
            with (
                reading(file),
                opener(file, "rt", encoding="utf-8-sig", errors="surrogateescape") as stream,
            ):
                yield from _Reader(file, skip, field).documents(stream)
        except RolebookError as error:
            skip(f"{error} The rest of the file is left out.")


class _Reader:
    def __init__(self, file: Path, skip: Skip, field: str) -> None:
        self._file, self._skip, self._field = file, skip, field
        self._is_wiki = False  # of the last text that was read

    def documents(self, stream: TextIO) -> Iterator[Document]:
        lines: Lines = dropwhile(lambda line: not line[1].strip(), self._lines(stream))
        top = []
        for each in islice(lines, _MOST_COMMENTS):
            top.append(each)
            if not each[1].startswith("#"):
                break
        lines, source, first = chain(top, lines), FILES, top[0][1] if top else ""
        refuse_other_formats(self._file, first[:10].encode(errors="surrogateescape"))
        suffixes = {suffix.lower() for suffix in self._file.suffixes}
        if suffixes & {".conllu", ".conll"} or any(_CONLLU.match(line) for _, line in top):
            texts, source = _pieces(lines), PARSED
        elif suffixes & {".jsonl", ".ndjson", ".json"} or first.startswith('{"'):
            texts = self._records(lines)
        elif first.startswith("<doc "):
            texts, self._is_wiki = self._articles(lines), True
        else:
            texts = _pieces(lines)
        for line, saved in texts:
            text = normalize("NFC", saved)  # a Mac may save é as e and an accent
            name = self._file.as_posix()
            if line > 1:
                name += f", line {line}"
            # A sentence of CoNLL-U is refused singly, where it is read.
            if source == FILES and _NOT_TEXT.search(text):
                self._skip(f"{name} is not UTF-8 text. Save it again as UTF-8.")
            elif source == PARSED:
                yield Document(source, self._file.as_posix(), _NOT_TEXT.sub("\0", text), line)
            elif len(text) > 2 * PIECE:
                parts = enumerate(part for each in paragraphs(text) for part in (each, "\n\n"))
                yield from (Document(source, name, p, 1, self._is_wiki) for _, p in _pieces(parts))
            elif text.strip():
                yield Document(source, name, text, 1, self._is_wiki)

    def _lines(self, stream: TextIO) -> Lines:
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


def _pieces(lines: Lines) -> Texts:
    """Runs of lines that end at a blank one, or at any if the text has no paragraphs."""
    start, size, piece = 1, 0, list[str]()
    for number, line in lines:
        start = start if piece else number
        piece.append(line)
        size += len(line)
        if size >= PIECE and (not line.strip() or size >= 2 * PIECE):
            yield start, "".join(piece)
            size, piece = 0, []
    yield start, "".join(piece)
