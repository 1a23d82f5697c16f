"""The phrases that might be a predicate's arguments, and a consistent choice among them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from helpers.text.labeller.forest import Forest, Mask, Rows, value
from helpers.text.labeller.hashing import Codes, combined, upwards
from helpers.text.propositions import CORE, Argument
from helpers.text.sentences import Token

_MOST_UP, _MOST_DOWN = 6, 2  # steps; each step more multiplies the candidates


class Candidates(NamedTuple):
    """A path goes `ups` steps up from the predicate to `top`, then `downs` steps down to `root`."""

    predicate: Rows  # a place in the list of predicates
    root: Rows
    top: Rows
    via: Rows  # the last token before `top` on the way up, or -1
    ups: Rows
    downs: Rows
    path: Codes  # every dependency label on the way
    outline: Codes  # the same, less conjuncts and all but the first and last step up
    tags: Codes
    past_subject: Mask  # a clause on the way up has a subject of its own
    past_object: Mask

    @property
    def blocked(self) -> Rows:
        """Those two as one attribute, from 0 to 3."""
        return self.past_subject.astype(np.int64) + 2 * self.past_object

    def take(self, rows: NDArray) -> "Candidates":
        """Some of the candidates."""
        return Candidates(*(column[rows] for column in self))

    def places_of(self, predicates: Rows, roots: Rows) -> Rows:
        """Where each predicate and root stand among these candidates, or -1."""
        known = pd.MultiIndex.from_arrays([self.predicate, self.root])
        return known.get_indexer(pd.MultiIndex.from_arrays([predicates, roots]))


def candidates(forest: Forest, predicates: Rows) -> Candidates:
    """Each predicate's ancestors, and the children and grandchildren of it and of them.

    The ancestors reach the noun of a relative clause, and their children the subject that a
    conjunct or an infinitive shares. The grandchildren reach what the parser attached too low.
    """
    found = []
    for ups, top in enumerate(_ancestors(forest, predicates)):
        if ups:  # a predicate is no argument of itself
            found.append(top)
        below = top
        for _ in range(_MOST_DOWN):
            below = _children(forest, below)
            found.append(below)
    joined = Candidates(*map(np.concatenate, zip(*found, strict=True)))
    return joined.take(np.lexsort((joined.root, joined.predicate)))


def _ancestors(forest: Forest, predicates: Rows) -> Iterator[Candidates]:
    """The predicates themselves, then their heads, then the heads of those."""
    has_subject, has_object = forest.has("nsubj", "nsubjpass"), forest.has("dobj")
    is_conjunct = forest.is_("dep", "conj")
    n = len(predicates)
    zero, blank, no = np.zeros(n, np.int64), np.zeros(n, np.uint64), np.zeros(n, bool)
    at = Candidates(
        np.arange(n), predicates, predicates, zero - 1, zero, zero, blank, blank, blank, no, no
    )
    yield at
    first_step = last_step = blank
    for _ in range(_MOST_UP):
        rising = ~forest.is_root[at.top]
        at, first_step, last_step = at.take(rising), first_step[rising], last_step[rising]
        step = value(forest.dep, np.where(is_conjunct[at.top], -1, at.top))
        first_step = np.where(first_step == 0, step, first_step)
        last_step = np.where(step == 0, last_step, step)
        head = forest.head[at.top]
        at = at._replace(
            root=head,
            top=head,
            via=at.top,
            ups=at.ups + 1,
            path=combined(at.path, upwards(forest.dep[at.top])),
            outline=combined(first_step, last_step, np.ones_like(step)),
            tags=combined(at.tags, upwards(forest.pos[head])),
            past_subject=at.past_subject | has_subject[at.top],
            past_object=at.past_object | has_object[at.top],
        )
        yield at


def _children(forest: Forest, above: Candidates) -> Candidates:
    """The children of some candidates, less the one by which each path came up."""
    children, parent = forest.children(above.root)
    is_onward = children != above.via[parent]
    children, above = children[is_onward], above.take(parent[is_onward])
    return above._replace(
        root=children,
        downs=above.downs + 1,
        path=combined(above.path, forest.dep[children]),
        outline=combined(above.outline, forest.dep[children]),
        tags=combined(above.tags, forest.pos[children]),
    )


def shapes(forest: Forest, found: Candidates, predicates: Rows) -> Codes:
    """A coarse description of each path. Shapes that never lead to an argument are skipped."""
    is_verb = forest.is_verb[predicates[found.predicate]]
    return combined(found.outline, found.past_subject, is_verb, np.minimum(found.ups, 3))


@dataclass(slots=True, order=True)
class _Choice:
    root: int
    first: int
    last: int
    head: int
    role: str
    margin: float

    def give_way_to(self, other: "_Choice") -> None:
        """Stop short of a phrase that the parser put inside this one, as in *saw a spot on it*."""
        if self.first <= other.root <= self.last and not other.first <= self.root <= other.last:
            if self.root < other.root:
                self.last = other.first - 1
            else:
                self.first = other.last + 1

    def argument(self, tokens: Sequence[Token]) -> Argument:
        """With tokens for its rows. Its root stands in for a head that it has given up."""
        head = self.head if self.first <= self.head <= self.last else self.root
        span = tuple(tokens[self.first : self.last + 1])
        return Argument(self.role, tokens[head], span, self.margin)


def choose(
    forest: Forest, rows: Rows, found: Candidates, margins: NDArray, roles: Sequence[str]
) -> list[tuple[Argument, ...]]:
    """Each predicate's arguments: the surest labels first, no core role twice, no token twice."""
    place, column = np.nonzero(margins > 0)
    surest = np.argsort(-margins[place, column], kind="stable")
    found, column = found.take(place[surest]), column[surest]
    scores = margins[place[surest], column]
    spans = forest.span(found.root, rows[found.predicate])
    columns = (found.predicate, found.root, *spans, forest.content[found.root], column, scores)
    taken: list[list[_Choice]] = [[] for _ in rows]
    for predicate, root, first, last, head, role, margin in zip(
        *(c.tolist() for c in columns), strict=True
    ):
        new, others = _Choice(root, first, last, head, roles[role], margin), taken[predicate]
        if not any(_clash(new, other) for other in others):
            for other in others:
                new.give_way_to(other)
                other.give_way_to(new)
            others.append(new)
    return [tuple(each.argument(forest.tokens) for each in sorted(chosen)) for chosen in taken]


def _clash(a: _Choice, b: _Choice) -> bool:
    if a.head == b.head or (a.role == b.role and a.role in CORE):
        return True
    # Where one lies inside the other, the outer gives way. Any other overlap is a clash.
    overlap = a.first <= b.last and b.first <= a.last
    return overlap and (a.first <= b.root <= a.last) == (b.first <= a.root <= b.last)
