"""Parsed sentences as trees of tokens, from a shard or straight from text."""

import gc
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import chain

import pyarrow as pa

from helpers.text.corpus import Document
from helpers.text.edits import Tidied
from helpers.text.parser import as_quoted, parse_documents
from helpers.text.tidying import mended

_BROKEN = re.compile(r"(?<=\w[-\xad])[ \t]*\r?\n[ \t]*(?=\w)")


@dataclass(slots=True, eq=False)
class Token:
    """A word in its dependency tree, with spaCy's labels. The root is its own head.

    `index` is its place in its sentence, `sentence` that sentence's place in the text, and
    `start` its offset in the text's characters. `text` is tidied: a word that a line's end broke
    is whole again. So a token also knows its `length` as written, and the `document` that it is in.
    """

    index: int
    text: str
    lemma: str
    pos: str
    tag: str
    dep: str
    sentence: int = 0
    start: int = 0
    head: "Token" = field(init=False, repr=False)
    children: list["Token"] = field(default_factory=list, repr=False)
    length: int = field(default=0, repr=False)
    document: Tidied | None = field(default=None, repr=False)

    @property
    def end(self) -> int:
        """The offset just past its last character."""
        return self.start + (self.length or len(self.text))

    def dependents(self, *deps: str) -> list["Token"]:
        """The children that bear one of the dependency labels `deps`."""
        return [child for child in self.children if child.dep in deps] if self.children else []


Sentence = list[Token]

TREE_COLUMNS = ["index", "text", "lemma", "pos", "tag", "dep", "sentence", "start", "head"]


def sentences(tokens: pa.Table) -> Iterator[Sentence]:
    """The sentences of a table of tokens, such as a shard, with their lemmas mended."""
    *fields, heads = (tokens[column].to_numpy().tolist() for column in TREE_COLUMNS)
    texts, lemmas, parts_of_speech = fields[1:4]
    fields[2] = list(map(mended, texts, lemmas, parts_of_speech))
    starts = [row for row, index in enumerate(fields[0]) if index == 0]
    for start, end in zip(starts, [*starts[1:], len(heads)], strict=False):
        sentence = list(map(Token, *(column[start:end] for column in fields)))
        for token, head in zip(sentence, heads[start:end], strict=True):
            token.head = sentence[head]
            if token.head is not token:
                token.head.children.append(token)
        yield sentence


def sentences_in(document: Document, tokens: pa.Table) -> list[Sentence]:
    """The sentences of one text's tokens, which can then be quoted as they were written."""
    trees, text = list(sentences(tokens)), as_quoted(document).prose
    for token, end in zip(chain(*trees), tokens["end"].to_pylist(), strict=True):
        token.length, token.document = end - token.start, text
    return trees


def as_written(tokens: Sequence[Token]) -> str:
    """Some tokens in a row, on one line and unmarked. With no text, spaces stand between them."""
    if not (text := tokens[0].document):
        return " ".join(token.text for token in tokens)
    return on_one_line(text.between(tokens[0].start, tokens[-1].end))


def on_one_line(text: str) -> str:
    """A text with single spaces. A word that a line's end broke keeps its hyphen, and no space."""
    return " ".join(_BROKEN.sub("", text).split())


def parse(text: str) -> list[Sentence]:
    """Parse a short text with the pipeline that parsed the corpus.

    Args:
        text: English. A blank line ends a paragraph.

    Returns:
        A list of tokens for each sentence.

    >>> [sentence] = parse("She sold cows.")
    >>> [(token.lemma, token.dep, token.head.text) for token in sentence[:3]]
    [('she', 'nsubj', 'sold'), ('sell', 'ROOT', 'sold'), ('cow', 'dobj', 'sold')]
    """
    return parse_document(Document("", "", text))


def parse_document(document: Document) -> list[Sentence]:
    """As `parse`, for a document of any source."""
    return sentences_in(document, parse_documents([document]))


@contextmanager
def uncollected() -> Iterator[None]:
    """For work that makes millions of small objects, which all live until it ends."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()
