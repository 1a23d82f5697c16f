"""Many dependency trees as flat arrays, since `rolebook space` labels tens of millions of words.

Each step is taken for all tokens at once. tests/test_labeller.py has the same walks written token
by token, and checks these against them.
"""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from helpers.text.labeller.hashing import Codes, codes
from helpers.text.sentences import Sentence

Rows = NDArray[np.int64]  # tokens, by their places in a forest; -1 is no token
Mask = NDArray[np.bool_]


def ranges(starts: Rows, sizes: Rows) -> tuple[Rows, Rows]:
    """The numbers of some ranges, end to end, and which range each came from.

    >>> [each.tolist() for each in ranges(np.array([10, 50]), np.array([3, 2]))]
    [[10, 11, 12, 50, 51], [0, 0, 0, 1, 1]]
    """
    owner = np.repeat(np.arange(len(starts)), sizes)
    numbers_before = np.cumsum(sizes) - sizes
    place_in_range = np.arange(len(owner)) - numbers_before[owner]
    return starts[owner] + place_in_range, owner


class Forest:
    """Parsed sentences, end to end. A token is its row, and its strings are `codes`.

    A token's phrase runs from its `first` to its `last`, and is about its `content`.
    """

    def __init__(self, sentences: Sequence[Sentence]) -> None:
        self.tokens = tokens = [token for sentence in sentences for token in sentence]
        self.lemmas = np.array([token.lemma.lower() for token in tokens], object)
        self.lemma = codes(self.lemmas)
        self.word = codes(token.text.lower().replace("’", "'") for token in tokens)
        self.ending = codes(token.text[-2:].lower() for token in tokens)
        self.pos = codes(token.pos for token in tokens)
        self.tag = codes(token.tag for token in tokens)
        self.dep = codes(token.dep for token in tokens)
        self.rows = np.arange(len(tokens))
        sizes = np.array([len(sentence) for sentence in sentences], np.int64)
        self.ends = np.cumsum(sizes)
        self.starts = self.ends - sizes
        self.sentence = np.repeat(np.arange(len(sizes)), sizes)
        self.head = self.starts[self.sentence] + np.array([t.head.index for t in tokens], np.int64)
        self.is_verb = self.is_("pos", "VERB", "AUX")
        self.is_root = self.head == self.rows
        self.is_punct = self.is_("dep", "punct")

        # Punctuation is no part of an argument, unless the parser hung words from it.
        is_leaf = np.bincount(self.head, minlength=len(tokens)) == 0
        attached = np.flatnonzero(~self.is_root & ~(self.is_punct & is_leaf))
        self._children = attached[np.argsort(self.head[attached], kind="stable")]
        self._sizes = np.bincount(self.head[attached], minlength=len(tokens))
        self._starts = np.cumsum(self._sizes) - self._sizes

        self.depth = np.zeros(len(tokens), np.int64)
        levels: list[np.ndarray] = []
        level = self.rows[self.is_root]
        while len(level):
            self.depth[level] = len(levels)
            levels.append(level)
            level, _ = self.children(level)
        self.first, self.last = self.rows.copy(), self.rows.copy()
        for level in reversed(levels):  # from the leaves up, each token widens its head's phrase
            np.minimum.at(self.first, self.head[level], self.first[level])
            np.maximum.at(self.last, self.head[level], self.last[level])

        # "With a fork" is headed by "with" in the parse, but it is about the fork.
        self.content = self.rows.copy()
        inner = self.child("pobj", "pcomp")
        inner = np.where((inner < 0) & self.is_("pos", "ADP"), self.child("prep"), inner)
        for _ in range(2):  # "out of the box"
            self.content = np.where(inner[self.content] < 0, self.content, inner[self.content])

    def is_(self, column: str, *names: str) -> Mask:
        """Which tokens have one of these values in a column."""
        return np.isin(getattr(self, column), codes(names))

    def children(self, parents: Rows) -> tuple[Rows, Rows]:
        """The children of some tokens, in order, and each one's parent as a place in `parents`."""
        places, owner = ranges(self._starts[parents], self._sizes[parents])
        return self._children[places], owner

    def child(self, *deps: str) -> Rows:
        """Each token's last child with one of these labels, or -1."""
        found = np.full(len(self.rows), -1)
        rows = self.rows[self.is_("dep", *deps) & ~self.is_root]
        np.maximum.at(found, self.head[rows], rows)
        return found

    def has(self, *deps: str) -> Mask:
        """Which tokens have a child with one of these labels."""
        return self.child(*deps) >= 0

    def near(self, rows: Rows, step: int) -> Rows:
        """The token `step` places on from each, or -1 where that leaves the sentence."""
        other, sentence = rows + step, self.sentence[rows]
        is_inside = (self.starts[sentence] <= other) & (other < self.ends[sentence])
        return np.where(is_inside, other, -1)

    def look_up(self, table: Mapping[str, int]) -> Codes:
        """The number that a table gives each token's lemma, or 0."""
        return np.array([table.get(lemma, 0) for lemma in self.lemmas], np.uint64)

    def span(self, roots: Rows, predicates: Rows) -> tuple[Rows, Rows]:
        """The first and last token of each root's phrase, less the branch with its predicate."""
        first, last = self.first[roots], self.last[roots]
        branch = predicates  # climbs until it is one level below the root
        while (is_deeper := self.depth[branch] > self.depth[roots] + 1).any():
            branch = np.where(is_deeper, self.head[branch], branch)
        is_inside = self.head[branch] == roots
        after_branch = np.minimum(self.last[branch] + 1, roots)
        before_branch = np.maximum(self.first[branch] - 1, roots)
        first = np.where(is_inside & (branch < roots), after_branch, first)
        last = np.where(is_inside & (branch > roots), before_branch, last)
        first = np.where(self.is_punct[first] & (first < roots), first + 1, first)
        last = np.where(self.is_punct[last] & (last > roots), last - 1, last)
        return first, last


def value(column: NDArray, rows: Rows) -> Codes:
    """A column's value at each row, or 0 where the row is -1."""
    return np.where(rows < 0, np.uint64(0), column[rows].astype(np.uint64, copy=False))
