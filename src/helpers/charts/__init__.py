"""The book's Altair charts. Importing this makes Altair use the book's theme and work offline."""

from helpers.charts.alignment import alignment_graph
from helpers.charts.candidates import candidate_scores
from helpers.charts.clusters import filler_map, tree, vrc_curves
from helpers.charts.estimates import growth, intervals
from helpers.charts.explorer import explorer
from helpers.charts.question import question_box
from helpers.charts.sentences import parse_and_roles
from helpers.charts.texts import marked_chains, marked_instances, marked_links, marked_pair
from helpers.charts.theme import BLUE, GREY, INK, ORANGE, titled, use_theme
from helpers.charts.words import bars, dots, feature_bars, heatmap, plane

__all__ = [
    "BLUE",
    "GREY",
    "INK",
    "ORANGE",
    "alignment_graph",
    "bars",
    "candidate_scores",
    "dots",
    "explorer",
    "feature_bars",
    "filler_map",
    "growth",
    "heatmap",
    "intervals",
    "marked_chains",
    "marked_instances",
    "marked_links",
    "marked_pair",
    "parse_and_roles",
    "plane",
    "question_box",
    "titled",
    "tree",
    "vrc_curves",
]

use_theme()
