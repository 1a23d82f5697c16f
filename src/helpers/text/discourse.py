"""A whole text, parsed and labelled: what coreference and induction work on."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from operator import itemgetter
from textwrap import shorten
from typing import TYPE_CHECKING

import pyarrow as pa

from helpers.errors import RolebookError
from helpers.text.corpus import Document, GivenWord
from helpers.text.edits import Tidied
from helpers.text.labeller.model import shipped_labeller
from helpers.text.language import check_english
from helpers.text.markup import FIRST_PERSON, Unmarked
from helpers.text.parser import as_quoted, as_read, parse_documents
from helpers.text.propositions import Proposition, RoleLabeller
from helpers.text.sentences import Sentence, Token, on_one_line, sentences_in, uncollected

if TYPE_CHECKING:
    from spacy.tokens import Doc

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
    unmarked: Unmarked | None = field(default=None, repr=False)

    def excerpt(self, tokens: Sequence[Token]) -> str:
        """The text from the first of `tokens` to the last, without markup or citation marks."""
        prose = self.unmarked.prose if self.unmarked else Tidied.unchanged(self.text)
        return prose.between(tokens[0].start, tokens[-1].end)

    def quote(self, tokens: Sequence[Token]) -> str:
        """The `excerpt` of some `tokens`, on one line."""
        return on_one_line(self.excerpt(tokens))

    def as_read(self, start: int, end: int) -> str:
        """The text from the offset `start` to `end` as the models read it, once it is tidied."""
        return (self.tidied or Tidied.unchanged(self.text)).between(start, end)

    def speaker(self, token: Token) -> str | None:
        """In whose turn `token` is, by a transcript's labels. None in any other text."""
        return self._turn(token)[1]

    def meant_by(self, tokens: Sequence[Token]) -> str | None:
        """The `speaker`, if `tokens` are just *I*, *me* or *my*, and not within a quotation."""
        if len(tokens) > 1 or tokens[0].text.lower() not in FIRST_PERSON:
            return None
        start, name = self._turn(tokens[0])
        marks = sum(self.text.count(mark, start, tokens[0].start) for mark in '"“”')
        return None if marks % 2 else name

    def _turn(self, token: Token) -> tuple[int, str | None]:
        turns = self.unmarked.turns if self.unmarked else ()
        place = bisect_right(turns, token.start, key=itemgetter(0))
        return turns[place - 1] if place else (token.start, None)

    @cached_property
    def proposition_of(self) -> dict[Token, Proposition]:
        """Each proposition under its predicate."""
        return {proposition.predicate: proposition for proposition in self.propositions}

    @cached_property
    def wordings(self) -> list[tuple[str, ...]]:
        """Each sentence's words, in lower case and without punctuation."""
        return [
            tuple(token.text.lower() for token in sentence if token.text.isalnum())
            for sentence in self.sentences
        ]


def analyse(text: "str | Doc", name: str = "", labeller: RoleLabeller | None = None) -> Discourse:
    """Parse a text and label its semantic roles.

    Args:
        text: English, of 200,000 characters at most. A blank line ends a paragraph. A spaCy
            `Doc` keeps its tokens and any sentences that it has, but is tagged and parsed again,
            and offsets point into its `text`.
        name: What tables call the text; by default, its first words.
        labeller: By default the shipped `Labeller`, whose roles the linkers were trained on.

    Returns:
        The text with its sentences and propositions.

    >>> story = analyse("Ann sold the farm. The sale surprised us.")
    >>> [proposition.roleset for proposition in story.propositions]
    ['sell.01', 'sell.01', 'surprise.01']
    """
    text, words = (text, ()) if isinstance(text, str) else (text.text, _words_of(text))
    document = Document("", name or shorten(text[:200], 50, placeholder="…"), text, words=words)
    check_length(document)
    check_english(text, repr(document.name))
    return analyse_document(document, labeller)


def _words_of(doc: "Doc") -> tuple[GivenWord, ...]:
    """White space is no word, though spaCy may open a sentence with it."""
    words, opens = [], False
    is_split = doc.has_annotation("SENT_START")
    for token in doc:
        opens = opens or bool(token.is_sent_start)
        if form := token.text.strip():
            start = token.idx + token.text.index(form)
            words.append(GivenWord(start, start + len(form), opens if is_split else None))
            opens = False
    return tuple(words)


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


def discourse_of(document: Document, tokens: pa.Table, labeller: RoleLabeller) -> Discourse:
    """Label a document that is parsed already."""
    trees = sentences_in(document, tokens)
    propositions = [each for found in labeller.label(trees) for each in found]
    readings = as_read(document), as_quoted(document)
    return Discourse(document.name, document.text, trees, propositions, labeller, *readings)
