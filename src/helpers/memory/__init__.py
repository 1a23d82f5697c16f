"""Distributional Memory: triples, their weights, and the space that they make.

The steps that need the parser are in `helpers.memory.links` and `helpers.memory.role_links`.
"""

from helpers.memory.lexicon import bare
from helpers.memory.roles import ROLE_LINKS, ROLES
from helpers.memory.space import Space
from helpers.memory.store import SPACES, open_space, space_counts, space_manifest
from helpers.memory.weighting import lmi

__all__ = [
    "ROLES",
    "ROLE_LINKS",
    "SPACES",
    "Space",
    "bare",
    "lmi",
    "open_space",
    "space_counts",
    "space_manifest",
]
