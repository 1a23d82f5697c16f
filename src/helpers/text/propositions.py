"""What a role labeller finds, who did what to whom, and what any labeller must offer."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol

import pandas as pd

from helpers.text.sentences import Sentence, Token, as_written

CORE = tuple(f"ARG{n}" for n in range(6))


@dataclass(frozen=True, slots=True)
class Argument:
    """A phrase in a PropBank role. The `head` of a prepositional phrase is its noun.

    `margin` is how far the labeller's score for this role was above that for no role.
    """

    role: str
    head: Token
    span: tuple[Token, ...]
    margin: float = field(default=math.inf, compare=False)

    @property
    def text(self) -> str:
        """The phrase as it was written."""
        return as_written(self.span)


@dataclass(frozen=True, slots=True)
class Proposition:
    """A verb or a noun that tells an event, its sense, and its arguments from left to right."""

    predicate: Token
    roleset: str
    arguments: tuple[Argument, ...]


class RoleLabeller(Protocol):
    """What the rest of the package asks of a semantic role labeller. `Labeller` is one."""

    @property
    def digest(self) -> str:
        """What tells this labeller from any other, for caches and manifests."""

    def label(
        self, sentences: Sequence[Sentence], predicates: Mapping[Token, str | None] | None = None
    ) -> list[list[Proposition]]:
        """The propositions of each of `sentences`; only those of `predicates`, if it is given."""

    def core_roles(self, roleset: str) -> list[str]:
        """The numbered roles that `roleset` has."""

    def is_confident(self, argument: Argument) -> bool:
        """Whether its own `argument` is sure enough to induce from."""


def argument_table(propositions: Sequence[Sequence[Proposition] | Proposition]) -> pd.DataFrame:
    """A row for each argument, from a list of propositions for each sentence, or from one list.

    Args:
        propositions: What a labeller found.

    Returns:
        A table in which `sentence` counts from 0. `predicate_at` and `head_at` are places in the
        sentence, and the span runs from `start` up to but not including `end`.

    >>> from helpers.text import Labeller, parse
    >>> argument_table(Labeller().label(parse("The window broke.")))[["roleset", "role", "text"]]
        roleset  role        text
    0  break.01  ARG1  The window
    """
    rows = []
    for number, found in enumerate(propositions):
        for proposition in [found] if isinstance(found, Proposition) else found:
            predicate = proposition.predicate
            sentence = predicate.sentence if proposition is found else number
            for argument in proposition.arguments:
                role, head, span = argument.role, argument.head, argument.span
                names = (predicate.text, proposition.roleset, role, head.text, argument.text)
                places = (predicate.index, head.index, span[0].index, span[-1].index + 1)
                rows.append((sentence, *names, *places))
    words = ["sentence", "predicate", "roleset", "role", "head", "text"]
    return pd.DataFrame(rows, columns=[*words, "predicate_at", "head_at", "start", "end"])
