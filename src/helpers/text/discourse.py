"""A whole text, parsed and labelled: what coreference and induction work on."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from textwrap import shorten

import pyarrow as pa

from helpers.errors import RolebookError
from helpers.text.corpus import FILES, Document, read_text
from helpers.text.labeller.model import shipped_labeller
from helpers.text.parser import as_read, parse_documents
from helpers.text.propositions import Proposition, RoleLabeller
from helpers.text.sentences import Sentence, Token, on_one_line, sentences_in, uncollected
from helpers.text.tidying import Tidied

LONGEST = 200_000  # characters: aligning two texts takes memory for each two of their predicates


@dataclass(frozen=True, eq=False)
class Discourse:
    """A text with its sentences, and the propositions that `labeller` found, in reading order."""

    name: str
    text: str = field(repr=False)
    sentences: list[Sentence] = field(repr=False)
    propositions: list[Proposition] = field(repr=False)
    labeller: RoleLabeller = field(default_factory=shipped_labeller, repr=False)
    tidied: Tidied | None = field(default=None, repr=False)

    def quote(self, tokens: Sequence[Token]) -> str:
        """The text from the first of `tokens` to the last, on one line."""
        return on_one_line(self.text[tokens[0].start : tokens[-1].end])

    def as_read(self, start: int, end: int) -> str:
        """The text from the offset `start` to `end` as the models read it, once it is tidied."""
        text, starts, _ = self.tidied or Tidied.unchanged(self.text)
        return text[bisect_left(starts, start) : bisect_left(starts, end)]

    @cached_property
    def wordings(self) -> list[tuple[str, ...]]:
        """Each sentence's words, in lower case and without punctuation."""
        return [
            tuple(token.text.lower() for token in sentence if token.text.isalnum())
            for sentence in self.sentences
        ]


def analyse(text: str, name: str = "", labeller: RoleLabeller | None = None) -> Discourse:
    """Parse a text and label its semantic roles.

    Args:
        text: English, of 200,000 characters at most. A blank line ends a paragraph.
        name: What tables call the text; by default, its first words.
        labeller: By default the shipped `Labeller`, whose roles the linkers were trained on.

    Returns:
        The text with its sentences and propositions.

    >>> story = analyse("Ann sold the farm. The sale surprised us.")
    >>> [proposition.roleset for proposition in story.propositions]
    ['sell.01', 'sell.01', 'surprise.01']
    """
    document = Document("", name or shorten(text[:200], 50, placeholder="…"), text)
    check_length(document)
    return analyse_document(document, labeller)


@uncollected()
def analyse_document(document: Document, labeller: RoleLabeller | None = None) -> Discourse:
    """As `analyse`, for a document of any source."""
    return discourse_of(document, parse_documents([document]), labeller or shipped_labeller())


def check_analysed(*texts: Discourse) -> None:
    """Refuse a plain string, which is the likeliest thing to be passed for a `Discourse`."""
    if any(isinstance(text, str) for text in texts):
        raise RolebookError("Pass the text through helpers.text.analyse first.")


def check_length(document: Document) -> None:
    """Refuse a text that is far longer than a report of one event."""
    if (size := len(document.text)) > LONGEST:
        raise RolebookError(
            f"{document.name} has {size:,} characters, and the limit is {LONGEST:,}. Split it."
        )


def checked_file(file: Path) -> Document:
    """A user's text, if it is neither empty nor too long."""
    document = Document(FILES, file.as_posix(), read_text(file))
    if not document.text.strip():
        raise RolebookError(f"{file} is empty.")
    check_length(document)
    return document


def discourse_of(document: Document, tokens: pa.Table, labeller: RoleLabeller) -> Discourse:
    """Label a document that is parsed already."""
    trees = sentences_in(document.text, tokens)
    propositions = [each for found in labeller.label(trees) for each in found]
    return Discourse(document.name, document.text, trees, propositions, labeller, as_read(document))
