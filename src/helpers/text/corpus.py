"""Readers that turn each corpus source into documents of plain prose."""

import html
import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from helpers.errors import unknown
from helpers.sources import fetch

FILES = "files"  # the source of a user's own


class GivenWord(NamedTuple):
    """A user's own token: its offsets, and whether it opens a sentence, if that is known."""

    start: int
    end: int
    opens: bool | None


@dataclass(frozen=True)
class Document:
    """A text. A blank line ends a paragraph; a single line break is only a space."""

    source: str
    name: str
    text: str
    line: int = 1  # of its file, where the text is CoNLL-U
    has_headings: bool = False  # WikiExtractor's end in a full stop, so only a parse tells them
    is_markdown: bool = False
    words: tuple[GivenWord, ...] = ()  # of a text that came with its own tokens

    @property
    def is_users(self) -> bool:
        """Only a user's text is tidied. A source is parsed as it was for all that we ship."""
        return self.source in ("", FILES)

    @property
    def is_tidied(self) -> bool:
        """Tidying would move the tokens that a text came with."""
        return self.is_users and not self.words


_TAG = re.compile(r"</?[A-Za-z][^<>]*>")
_SENTENCE_END = re.compile(r"""[.!?:]["'”’)]*$""")
_DOC = re.compile(r'^<doc id="(\d+)"[^\n]*\n(.*?)^</doc>', re.DOTALL | re.MULTILINE)


def wiki_prose(article: str, fewest_words: int = 4) -> str:
    """WikiExtractor leaves titles, headings, list items and stray tags among the paragraphs."""
    lines = (_TAG.sub(" ", line).strip() for line in html.unescape(article).split("\n"))
    prose = (p for p in lines if len(p.split()) >= fewest_words and _SENTENCE_END.search(p))
    return "\n\n".join(prose)


def _wiki_json_lines(file: Path) -> Iterator[tuple[str, str]]:
    with file.open(encoding="utf-8") as lines:
        for article in map(json.loads, lines):
            yield article["id"], wiki_prose(article["text"])


def _wiki_doc_blocks(file: Path) -> Iterator[tuple[str, str]]:
    # The blocks look like XML but hold unescaped text, which an XML parser would refuse.
    for name, article in _DOC.findall(file.read_text(encoding="utf-8")):
        yield name, wiki_prose(article)


def _plain_text(file: Path) -> Iterator[tuple[str, str]]:
    # Project Gutenberg marks _italics_, and the tokeniser would keep the marks in the word.
    yield file.stem, file.read_text(encoding="utf-8-sig").replace("_", " ")


def _news_article(file: Path) -> Iterator[tuple[str, str]]:
    yield file.stem, json.loads(file.read_bytes())["content_original"]


_READERS: dict[str, Callable[[Path], Iterator[tuple[str, str]]]] = {
    "allsides-news": _news_article,
    "oanc-slate": _plain_text,
    "litbank-novels": _plain_text,
    "english-wikipedia": _wiki_doc_blocks,
    "simple-wikipedia": _wiki_json_lines,
}
CORPORA = tuple(_READERS)


def read_corpus(source: str) -> Iterator[Document]:
    """The documents of one of the `CORPORA`, always in the same order."""
    if source not in _READERS:
        raise unknown("corpus", source, CORPORA)
    files = (file for file in fetch(source).rglob("*") if file.is_file())
    for file in sorted(files, key=Path.as_posix):
        for name, text in _READERS[source](file):
            if text.strip():
                yield Document(source, name, text)
