"""The 2013 paper's own models, which the lessons on linking and coherence take apart."""

from helpers.implicit.coherence.features import decision_features
from helpers.implicit.coherence.grid import ROLES, entity_grid, nouns_of
from helpers.implicit.coherence.pairs import bracketed, versions_of
from helpers.implicit.linking.paper import candidate_features, evidence

__all__ = [
    "ROLES",
    "bracketed",
    "candidate_features",
    "decision_features",
    "entity_grid",
    "evidence",
    "nouns_of",
    "versions_of",
]
