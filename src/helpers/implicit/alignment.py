"""Section 3.1: which predicates of two texts tell the same event (after Roth and Frank 2012).

The predicates are the nodes of a bipartite graph, whose edges weigh how alike their ends are.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from scipy.special import expit

from helpers.errors import unknown
from helpers.implicit.similarity import Comparison, Matrix, similarities
from helpers.text import Proposition
from helpers.text.discourse import Discourse

# A logistic regression on ECB+'s topics 1 to 35. The alignment experiment fits it again.
COEFFICIENTS = {
    "WordNet": 2.26,
    "VerbNet": 1.20,
    "distribution": 1.28,
    "rare predicate": 0.08,
    "argument words": 0.38,
    "argument heads": 1.62,
    "nearby words": 1.24,
    "few rivals": 0.14,
    "clashing roles": -0.68,
}
INTERCEPT = -3.84
THRESHOLD = 0.74  # the lowest that gives 86% precision on those topics
METHODS = ("edges", "cuts")


class Alignment(NamedTuple):
    """A proposition of each text, and the weight of the edge between them."""

    first: Proposition
    second: Proposition
    weight: float


def edge_weights(first: Discourse, second: Discourse) -> Matrix:
    """For each two propositions, the probability that they tell one event.

    It is σ(intercept + Σ coefficient · √similarity). The root lets a little overlap count.

    Args:
        first: A text from `analyse`.
        second: Another, which may tell the same events.

    Returns:
        A matrix with a row for each proposition of `first`, and a column for each of `second`.
    """
    return _weights(similarities(first, second))


def align(
    first: Discourse, second: Discourse, threshold: float = THRESHOLD, method: str = "edges"
) -> list[Alignment]:
    """The edges that weigh at least `threshold`.

    Args:
        first: A text from `analyse`.
        second: Another, which may tell the same events.
        threshold: The least weight of an edge, from 0 to 1.
        method: With `edges` they all count, so that each mention of an event is aligned. With
            `cuts`, the paper's method, repeated minimum cuts leave each predicate one partner at
            most.

    Returns:
        An `Alignment` for each edge that is kept.

    >>> from helpers.text import analyse
    >>> [edge] = align(analyse("Police arrested the banker."), analyse("The arrest of the banker."))
    >>> edge.first.predicate.text, edge.second.predicate.text
    ('arrested', 'arrest')
    """
    if method not in METHODS:
        raise unknown("method", method, METHODS)
    edges = _heavy_edges(Comparison(first, second), threshold)
    if method == "cuts":
        strong = np.zeros((len(first.propositions), len(second.propositions)))
        for pair, weight in edges.items():
            strong[pair] = weight
        edges = {pair: edges[pair] for pair in minimum_cuts(strong)}
    return [
        Alignment(first.propositions[i], second.propositions[j], w) for (i, j), w in edges.items()
    ]


def _weights(measures: Mapping[str, Any]) -> Matrix:
    return expit(INTERCEPT + sum(c * np.sqrt(measures[name]) for name, c in COEFFICIENTS.items()))


def _heavy_edges(comparison: Comparison, threshold: float) -> dict[tuple[int, int], float]:
    """The `edge_weights` that reach a threshold, without a matrix for each measure.

    Two long texts have tens of millions of edges. Most join two words that would fall short even
    in the same context, and need no closer look.
    """
    at_best = {name: float(c > 0) for name, c in COEFFICIENTS.items()} | comparison.lexical
    may_pass = _weights(at_best) >= threshold - 1e-9  # rounding must lose no edge
    rows, columns = np.nonzero(may_pass[comparison.words[0]][:, comparison.words[1]])
    weights = _weights(comparison.at(rows, columns))
    kept = weights >= threshold
    pairs = zip(rows[kept].tolist(), columns[kept].tolist(), strict=True)
    return dict(zip(pairs, weights[kept].tolist(), strict=True))


def minimum_cuts(weights: Matrix) -> list[tuple[int, int]]:
    """Cut the bipartite graph `weights` at its weakest until only (row, column) pairs are left.

    >>> minimum_cuts(np.array([[0.9, 0.3], [0.0, 0.8]]))
    [(0, 0), (1, 1)]
    """
    import networkx as nx  # slow to import, and only this method needs it

    rows = len(weights)
    graph = np.zeros((sum(weights.shape),) * 2)
    graph[:rows, rows:], graph[rows:, :rows] = weights, weights.T
    clusters, pairs = list(nx.connected_components(nx.from_numpy_array(graph))), []
    while clusters:
        nodes = sorted(clusters.pop())
        if len(nodes) > 2:
            cluster = nx.from_numpy_array(graph[np.ix_(nodes, nodes)], nodelist=nodes)
            _, sides = nx.stoer_wagner(cluster, heap=_EarliestFirst)
            clusters += sides
        elif len(nodes) == 2:
            pairs.append((nodes[0], nodes[1] - rows))
    return sorted(pairs)


class _EarliestFirst(dict[int, float]):
    """A heap for NetworkX in which the earlier predicate wins a tie, and ties are common."""

    insert = dict.__setitem__

    def min(self) -> tuple[int, float]:
        value, node = min(zip(self.values(), self, strict=True))
        return node, value

    def pop(self) -> tuple[int, float]:  # type: ignore[override]
        node, _ = self.min()
        return node, super().pop(node)
