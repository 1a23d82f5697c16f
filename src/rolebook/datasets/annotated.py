"""Texts with gold annotations: their coreference, or what fills their open roles."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from helpers.implicit.linking.open_roles import Slot
from helpers.text import Discourse, Token


class GoldMention(NamedTuple):
    """Characters `start` to `end` refer to the event or the entity that `chain` names."""

    start: int
    end: int
    chain: str
    is_event: bool = False


@dataclass(frozen=True, eq=False)
class Annotated:
    """A text and its gold mentions. Texts of one `story` report one event."""

    discourse: Discourse
    gold: list[GoldMention]
    story: str = ""

    @cached_property
    def by_head(self) -> dict[Token, GoldMention]:
        """Each gold mention under its head in our parse; the shortest, where two share a head."""
        longest_first = sorted(self.gold, key=lambda m: m.start - m.end)
        return {head_in(self.discourse, each.start, each.end): each for each in longest_first}


def head_in(text: Discourse, start: int, end: int) -> Token:
    """The token that heads some characters in our parse. Of *in Rome* it is *Rome*."""
    tokens = (token for sentence in text.sentences for token in sentence)
    inside = [t for t in tokens if t.start < end and t.end > start]
    heads = [t for t in inside if t.head is t or t.head not in inside] or inside
    head = max(heads, key=lambda t: (t.pos in ("NOUN", "PROPN", "VERB", "PRON"), t.start))
    return next((token for token in head.dependents("pobj") if token in inside), head)


@dataclass(frozen=True, eq=False)
class Case:
    """A slot and the head of each mention of its filler. A slot that has none is not resolvable.

    `hidden` are the tokens of an argument that was taken out to make the slot. `kind` is the
    predicate's part of speech as SemEval's source has it, which no system sees. `is_elsewhere`
    says that the slot's source admits no filler in its own sentence, so none there is a candidate.
    """

    slot: Slot
    heads: frozenset[Token] = frozenset()
    hidden: frozenset[Token] = frozenset()
    kind: str = ""
    is_elsewhere: bool = False


@dataclass(frozen=True, eq=False)
class Linked:
    """A text with its cases. Texts of one `group` tell one story, and stay in one fold."""

    discourse: Discourse
    cases: list[Case] = field(repr=False)
    group: str = ""
