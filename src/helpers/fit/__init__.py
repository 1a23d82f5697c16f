"""Thematic fit: prototypes of a role's fillers, scores, and their agreement with people.

To follow Greenberg, Sayeed and Demberg (2015), read centroid.py (section 2.2.3), onebest.py (3.1),
clustering.py and vrc.py (3.2), prototypes.py (3) and evaluation.py (3.3). Our own methods are in
the folder regression.
"""

from helpers.fit.clustering import Dendrogram
from helpers.fit.designs import balance, design
from helpers.fit.evaluation import compare, evaluate, frequency_baseline, lmi_baseline
from helpers.fit.items import Fit
from helpers.fit.methods import METHODS, PAPER_METHODS
from helpers.fit.ratings import TEST_SETS, TUNING_SETS, load_ratings
from helpers.fit.scoring import ThematicFit
from helpers.fit.vrc import choose_k, vrc_curve
from helpers.fit.workbench import suggest

__all__ = [
    "METHODS",
    "PAPER_METHODS",
    "TEST_SETS",
    "TUNING_SETS",
    "Dendrogram",
    "Fit",
    "ThematicFit",
    "balance",
    "choose_k",
    "compare",
    "design",
    "evaluate",
    "frequency_baseline",
    "lmi_baseline",
    "load_ratings",
    "suggest",
    "vrc_curve",
]
