"""The phrases that might be a predicate's arguments, each with its path through the tree."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from helpers.text.labeller.forest import Codes, Forest, Rows, combined, value

_MOST_UP, _MOST_DOWN = 6, 2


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
    blocked: Rows  # 1 if a clause on the way up has a subject of its own, plus 2 if an object

    def take(self, rows: NDArray) -> "Candidates":
        """Some of the candidates."""
        return Candidates(*(column[rows] for column in self))


def candidates(forest: Forest, predicates: Rows) -> Candidates:
    """Each predicate's ancestors, and the children and grandchildren of it and of them.

    The ancestors reach the noun of a relative clause, and their children the subject that a
    conjunct or an infinitive shares. The grandchildren reach what the parser attached too low.
    """
    has = (forest.child("nsubj", "nsubjpass") >= 0) + 2 * (forest.child("dobj") >= 0)
    is_conjunct = forest.is_("dep", "conj")
    n = len(predicates)
    none, blank = np.zeros(n, np.int64), np.zeros(n, np.uint64)
    at = Candidates(
        np.arange(n), predicates, predicates, none - 1, none, none, blank, blank, blank, none
    )
    first_step = last_step = blank
    found = []
    for ups in range(_MOST_UP + 1):
        found += [at] if ups else []
        below = at
        for _ in range(_MOST_DOWN):
            children, owner = forest.children(below.root)
            onward = children != below.via[owner]
            children, below = children[onward], below.take(owner[onward])
            below = below._replace(
                root=children,
                downs=below.downs + 1,
                path=combined(below.path, forest.dep[children]),
                outline=combined(below.outline, forest.dep[children]),
                tags=combined(below.tags, forest.pos[children]),
            )
            found.append(below)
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
            path=combined(at.path, ~forest.dep[at.top]),
            outline=combined(first_step, last_step, at.ups >= 0),
            tags=combined(at.tags, ~forest.pos[head]),
            blocked=at.blocked | has[at.top],
        )
    joined = Candidates(*map(np.concatenate, zip(*found, strict=True)))
    return joined.take(np.lexsort((joined.root, joined.predicate)))


def shapes(forest: Forest, found: Candidates, predicates: Rows) -> Codes:
    """A coarse description of each path. Shapes that never lead to an argument are skipped."""
    is_verb = forest.is_verb[predicates[found.predicate]]
    return combined(found.outline, found.blocked & 1, is_verb, np.minimum(found.ups, 3))
