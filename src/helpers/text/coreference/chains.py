"""Run the sieves in turn over some texts joined, and keep the chains that they make."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import pandas as pd

from helpers.errors import unknown
from helpers.text.coreference.sieves import IN_ORDER
from helpers.text.discourse import Discourse, check_analysed
from helpers.text.phrases import Mention, mentions
from helpers.text.sentences import Token

SIEVES = tuple(IN_ORDER)


class Merge(NamedTuple):
    """One decision of a sieve, which joined two chains."""

    sieve: str
    mention: Mention
    antecedent: Mention


class Chains:
    """The `mentions` of some texts, in a chain for each entity, and the `links` that joined them.

    Iterate over it for each chain of two mentions or more.

    Args:
        texts: Texts from `analyse`. A chain may run from one into the next.
        sieves: Some of `SIEVES`. They always run in that order.

    >>> from helpers.text import analyse
    >>> story = analyse("The farmers bought a tractor. They painted it.")
    >>> [[mention.text for mention in chain] for chain in Chains([story])]
    [['The farmers', 'They'], ['a tractor', 'it']]
    """

    def __init__(self, texts: Sequence[Discourse], sieves: Iterable[str] = SIEVES) -> None:
        check_analysed(*texts)
        wanted = set(sieves)
        if strangers := wanted - set(SIEVES):
            raise unknown("sieve", min(strangers), SIEVES)
        self.mentions = [mention for text in texts for mention in mentions(text)]
        self._place = {mention: place for place, mention in enumerate(self.mentions)}
        self._at = {mention.head: mention for mention in self.mentions}
        self._chain = {mention: [mention] for mention in self.mentions}
        self._by_head: dict[str, list[Mention]] = defaultdict(list)
        self._by_initials: dict[str, list[Mention]] = defaultdict(list)
        for mention in self.mentions:
            if mention.is_name:
                self._by_initials[mention.initials].append(mention)
            if not mention.is_pronoun:
                self._by_head[mention.word].append(mention)
        self.links: list[Merge] = []
        for name in SIEVES:
            if name in wanted:
                self._sift(name)

    def __iter__(self) -> Iterator[list[Mention]]:
        """Each chain of two mentions or more."""
        for mention, chain in self._chain.items():
            if len(chain) > 1 and chain[0] is mention:
                yield chain

    def at(self, head: Token) -> Mention | None:
        """The mention that the token `head` heads, or None."""
        return self._at.get(head)

    def of(self, mention: Mention) -> list[Mention]:
        """The chain that `mention` is in, in reading order."""
        return self._chain[mention]

    def words(self, mention: Mention) -> frozenset[str]:
        """The content words of all the mentions in the chain of `mention`."""
        return frozenset().union(*(other.words for other in self.of(mention)))

    def before(self, mention: Mention) -> Iterator[Mention]:
        """The mentions before `mention`, the nearest first."""
        return (self.mentions[place] for place in reversed(range(self._place[mention])))

    def with_same_head(self, mention: Mention) -> Iterator[Mention]:
        """The noun phrases before `mention` that have its head word, the nearest first."""
        return self._earlier(self._by_head.get(mention.word, []), mention)

    def with_initials(self, initials: str, mention: Mention) -> Iterator[Mention]:
        """The names before `mention` that `initials` could stand for, the nearest first."""
        return self._earlier(self._by_initials.get(initials, []), mention)

    def table(self) -> pd.DataFrame:
        """A row for each link: `sieve`, `mention`, `antecedent`, and if it goes `across` texts."""
        rows = [(s, m.text, a.text, m.discourse is not a.discourse) for s, m, a in self.links]
        return pd.DataFrame(rows, columns=["sieve", "mention", "antecedent", "across"])

    def _earlier(self, alike: list[Mention], mention: Mention) -> Iterator[Mention]:
        end = bisect_left(alike, self._place[mention], key=self._place.__getitem__)
        return (alike[place] for place in reversed(range(end)))

    def _join(self, first: Mention, second: Mention) -> None:
        chain = sorted(self.of(first) + self.of(second), key=self._place.__getitem__)
        self._chain.update(dict.fromkeys(chain, chain))

    def _sift(self, name: str) -> None:
        is_grammar = name == "precise constructs"
        for mention in self.mentions:
            # A chain's first mention is its fullest, so only that one seeks a match. Grammar, which
            # is sure of itself, may join any.
            if self.of(mention)[0] is not mention and not is_grammar:
                continue
            for other in IN_ORDER[name](mention, self):
                is_nested = not is_grammar and not mention.is_pronoun and other.contains(mention)
                if self.of(other) is not self.of(mention) and not is_nested:
                    self._join(mention, other)
                    self.links.append(Merge(name, mention, other))
                    break
