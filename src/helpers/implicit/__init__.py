"""Implicit arguments: induced from two texts that tell one event, or linked within one text.

The files follow the sections of Roth and Frank (2013). Those in brackets are our additions.

- 3.1, data preparation: `similarity` weighs each two predicates, and `alignment` pairs them.
- 3.2, identification and linking: `gaps` has the idea and the three restrictions, and `induction`
  runs it by a `recipe`. (`guards` sift the result, or else `confidence` and `second_look` do.)
- 3.3, the resulting data set: `dataset`.
- 4, linking in one text: the package `linking`. (So does `neural`; both make a table of `links`.)
- 5, coherence: the package `coherence`.
"""

from helpers.implicit import gaps, guards
from helpers.implicit.alignment import Alignment, align, edge_weights
from helpers.implicit.dataset import induced_manifest, load_induced
from helpers.implicit.induction import induce
from helpers.implicit.linking.model import Linker
from helpers.implicit.links import ArgumentLinker
from helpers.implicit.neural.model import NeuralLinker
from helpers.implicit.second_look import SecondLook

RESTRICTIONS = tuple(gaps.RESTRICTIONS)
GUARDS = tuple(guards.GUARDS)

__all__ = [
    "GUARDS",
    "RESTRICTIONS",
    "Alignment",
    "ArgumentLinker",
    "Linker",
    "NeuralLinker",
    "SecondLook",
    "align",
    "edge_weights",
    "induce",
    "induced_manifest",
    "load_induced",
]
