"""Minimal pairs, which differ in whether one argument is overt (Roth and Frank 2013, 5.1)."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from helpers.errors import RolebookError
from helpers.text import Discourse, Token, analyse
from helpers.text.corpus import Document
from helpers.text.parser import parse_documents
from helpers.text.sentences import sentences

Span = tuple[int, int]

# The arguments that can go with nothing else changed, by their dependency labels.
KINDS = {"poss": "possessor", "prep": "phrase", "dobj": "object"}


@dataclass(frozen=True)
class MinimalPair:
    """Two versions of a text, and which of them its author `chose`.

    `sentence`, `predicate`, `argument` and its `head` are places in the explicit version.
    """

    name: str
    chose: str
    explicit: str
    implicit: str
    roleset: str | None
    sentence: Span
    predicate: Span
    argument: Span
    head: int

    def in_implicit(self, span: Span) -> Span:
        """Where some characters that are not inside the argument are in the implicit version."""
        shift = len(self.explicit) - len(self.implicit)
        start, end = (at - shift if at >= self.argument[1] else at for at in span)
        return start, end


class Versions(NamedTuple):
    """A pair with the parse of each version."""

    pair: MinimalPair
    explicit: Discourse
    implicit: Discourse

    def parses_differ(self) -> bool:
        """Whether the argument changes how any other word is parsed."""
        start, end = self.pair.argument
        explicit = [t for t in tokens_of(self.explicit) if not start <= t.start < end]
        implicit = tokens_of(self.implicit)
        return _arcs(explicit) != _arcs(implicit)


def bracketed(text: str) -> MinimalPair:
    """The pair of a `text` with one argument in square brackets. A possessor gives way to *the*.

    >>> bracketed("The visit [to France] was short.").implicit
    'The visit was short.'
    """
    if not (found := re.fullmatch(r"([^][]*)\[\s*([^][]*?)\s*\]([^][]*)", text)):
        raise RolebookError("Put one argument in square brackets, as in: the visit [to France]")
    before, words, after = found.groups()
    story = analyse(before + words + after)
    brackets = (len(before), len(before) + len(words))
    for proposition in story.propositions:
        predicate = proposition.predicate
        sentence = story.sentences[predicate.sentence]
        for argument in proposition.arguments:
            kind, phrase = removable(predicate, argument.head)
            if not kind or span_of(phrase) != brackets:
                continue
            article = "The" if opens_sentence(story, phrase[0]) else "the"
            shortened = before + article if kind == "possessor" else before.rstrip()
            return MinimalPair(
                name=f"{story.name}:{predicate.start}:{argument.role}",
                chose="explicit",
                explicit=story.text,
                implicit=shortened + after,
                roleset=proposition.roleset,
                sentence=span_of(sentence),
                predicate=span_of([predicate]),
                argument=brackets,
                head=argument.head.start,
            )
    raise RolebookError(
        f"The labeller does not take {words!r} for an argument that can be left out. Bracket a "
        "whole possessor, direct object or prepositional phrase."
    )


def versions_of(pairs: Iterable[MinimalPair]) -> Iterator[Versions]:
    """Both versions of each of `pairs`, parsed."""
    return (Versions(pair, parsed(pair.explicit), parsed(pair.implicit)) for pair in pairs)


def parsed(text: str) -> Discourse:
    """A text's parse. Its roles are left for whoever needs them to label."""
    tokens = parse_documents([Document("pairs", "", text)])
    return Discourse("", text, list(sentences(tokens)), [])


def removable(predicate: Token, head: Token) -> tuple[str, list[Token]]:
    """Which of `KINDS` the argument with this `head` is, or "" if none; and its words."""
    top = head.head if head.dep == "pobj" else head
    kind, phrase = KINDS.get(top.dep, ""), phrase_of(top)
    is_unbroken = phrase[-1].index - phrase[0].index + 1 == len(phrase)
    # A possessor stands before its predicate, and the others after it.
    is_in_place = (top.index < predicate.index) == (kind == "possessor")
    return kind if top.head is predicate and is_unbroken and is_in_place else "", phrase


def phrase_of(top: Token) -> list[Token]:
    """A word with all that depends on it, from left to right."""
    below = (token for child in top.children for token in phrase_of(child))
    return sorted([top, *below], key=lambda token: token.index)


def opens_sentence(text: Discourse, token: Token) -> bool:
    """Whether a word has its capital as the first of its sentence."""
    before = text.sentences[token.sentence][: token.index]
    return token.text[0].isupper() and all(each.pos == "PUNCT" for each in before)


def span_of(tokens: list[Token]) -> Span:
    """The characters from the first of some `tokens` to the last."""
    return tokens[0].start, tokens[-1].end


def tokens_of(text: Discourse) -> list[Token]:
    """All the tokens of a `text`, in order."""
    return [token for sentence in text.sentences for token in sentence]


def _arcs(tokens: list[Token]) -> list[tuple[str, str, str]]:
    return [(token.text, token.dep, token.head.text) for token in tokens]
