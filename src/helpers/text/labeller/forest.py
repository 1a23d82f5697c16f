"""Many dependency trees as flat arrays, so that a whole shard is labelled in a few steps."""

from collections.abc import Iterable, Mapping, Sequence
from zlib import crc32

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from helpers.text.sentences import Sentence

Rows = NDArray[np.int64]
Codes = NDArray[np.uint64]
Mask = NDArray[np.bool_]


def codes(names: Iterable[str]) -> Codes:
    """A number for each string, the same on every machine."""
    return np.array([crc32(name.encode()) for name in names], np.uint64)


def combined(*parts: NDArray) -> Codes:
    """One code for a sequence of codes."""
    code = np.zeros(len(parts[0]), np.uint64)
    for part in parts:
        code += part.astype(np.uint64, copy=False)
        code *= np.uint64(0x9E3779B97F4A7C15)
        code ^= code >> np.uint64(29)
    return code


def ranges(starts: Rows, sizes: Rows) -> tuple[Rows, Rows]:
    """Every number of every range, and which range each came from."""
    owner = np.repeat(np.arange(len(starts)), sizes)
    return np.arange(len(owner)) + (starts - np.cumsum(sizes) + sizes)[owner], owner


class Forest:
    """Parsed sentences, end to end. A token is its row, and its strings are `codes`."""

    def __init__(self, sentences: Sequence[Sentence]) -> None:
        self.tokens = tokens = [token for sentence in sentences for token in sentence]
        self.lemmas = np.array([token.lemma.lower() for token in tokens], object)
        self.lemma = _coded(self.lemmas)
        self.word = _coded([token.text.lower().replace("’", "'") for token in tokens])
        self.ending = _coded([token.text[-2:].lower() for token in tokens])
        self.pos = _coded([token.pos for token in tokens])
        self.tag = _coded([token.tag for token in tokens])
        self.dep = _coded([token.dep for token in tokens])
        self.rows = np.arange(len(tokens))
        sizes = np.array([len(sentence) for sentence in sentences], np.int64)
        self.starts = np.cumsum(sizes) - sizes
        self.sentence = np.repeat(np.arange(len(sizes)), sizes)
        self.head = self.starts[self.sentence] + np.array([t.head.index for t in tokens], np.int64)
        self.is_verb = self.is_("pos", "VERB", "AUX")
        self.is_root = self.head == self.rows
        self.is_punct = self.is_("dep", "punct")

        # Punctuation is no part of an argument, unless the parser hung words from it.
        leaves = np.bincount(self.head, minlength=len(tokens)) == 0
        attached = np.flatnonzero(~self.is_root & ~(self.is_punct & leaves))
        self._children = attached[np.argsort(self.head[attached], kind="stable")]
        self._sizes = np.bincount(self.head[attached], minlength=len(tokens))
        self._starts = np.cumsum(self._sizes) - self._sizes

        self.depth = np.zeros(len(tokens), np.int64)
        levels = [self.rows[self.is_root]]
        while len(below := self.children(levels[-1])[0]):
            self.depth[below] = len(levels)
            levels.append(below)
        self.first, self.last = self.rows.copy(), self.rows.copy()
        for level in reversed(levels):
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

    def near(self, rows: Rows, step: int) -> Rows:
        """The token `step` places on from each, or -1 where that leaves the sentence."""
        other = np.clip(rows + step, 0, len(self.rows) - 1)
        return np.where(
            (other == rows + step) & (self.sentence[other] == self.sentence[rows]), other, -1
        )

    def look_up(self, table: Mapping[str, int]) -> Codes:
        """The number that a table gives each token's lemma, or 0."""
        return np.array([table.get(lemma, 0) for lemma in self.lemmas], np.uint64)

    def span(self, roots: Rows, predicates: Rows) -> tuple[Rows, Rows]:
        """The first and last token of each root's phrase, less the branch with its predicate."""
        first, last = self.first[roots], self.last[roots]
        branch = predicates
        while (deeper := self.depth[branch] > self.depth[roots] + 1).any():
            branch = np.where(deeper, self.head[branch], branch)
        inside = np.flatnonzero(self.head[branch] == roots)
        branch, root = branch[inside], roots[inside]
        first[inside] = np.where(
            branch < root, np.minimum(self.last[branch] + 1, root), first[inside]
        )
        last[inside] = np.where(
            branch > root, np.maximum(self.first[branch] - 1, root), last[inside]
        )
        first += self.is_punct[first] & (first < roots)
        last -= self.is_punct[last] & (last > roots)
        return first, last

    def root_of(self, start: int, end: int) -> int:
        """The token that heads a span. If the parse splits the span, that of its largest piece."""
        rows = self.rows[start:end]
        outward = (self.head[rows] < start) | (self.head[rows] >= end) | self.is_root[rows]
        size = np.minimum(self.last[rows], end - 1) - np.maximum(self.first[rows], start)
        return int(rows[np.lexsort((self.depth[rows], -size, self.is_punct[rows], ~outward))[0]])


def value(column: NDArray, rows: Rows) -> Codes:
    """A column's value at each row, or 0 where the row is -1."""
    return np.where(rows < 0, np.uint64(0), column[rows].astype(np.uint64, copy=False))


def _coded(names: Iterable[str]) -> Codes:
    numbers, distinct = pd.factorize(np.asarray(names, object))
    return codes(distinct)[numbers]
