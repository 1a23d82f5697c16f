"""Implicit arguments: comparable texts, their alignment, and what one text says for the other."""

from helpers.implicit import guards, restrictions
from helpers.implicit.alignment import Alignment, align, edge_weights
from helpers.implicit.dataset import induced_manifest, load_induced
from helpers.implicit.induction import induce

RESTRICTIONS = tuple(restrictions.RESTRICTIONS)
GUARDS = tuple(guards.GUARDS)

__all__ = [
    "GUARDS",
    "RESTRICTIONS",
    "Alignment",
    "align",
    "edge_weights",
    "induce",
    "induced_manifest",
    "load_induced",
]
