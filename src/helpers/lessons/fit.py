"""The inner steps of thematic fit, which the lessons of Part I take apart."""

from helpers.fit.context import companion_links
from helpers.fit.items import Item
from helpers.fit.lists import TypicalFillers
from helpers.fit.ratings import averaged
from helpers.fit.regression.smoothed import CountFeatures
from helpers.fit.regression.weights import LAST_IDEA, POOLED, read_weights
from helpers.fit.responses import ratings_of
from helpers.fit.soft import CONCENTRATION, em_shares
from helpers.fit.stimuli import NO_WORD, participants, read_stimuli, with_scores
from helpers.fit.vocabulary import shipped_vocabulary
from helpers.io.paths import DATA
from helpers.io.printing import check_out, save_table
from helpers.memory.roles import role_name

__all__ = [
    "CONCENTRATION",
    "DATA",
    "LAST_IDEA",
    "NO_WORD",
    "POOLED",
    "CountFeatures",
    "Item",
    "TypicalFillers",
    "averaged",
    "check_out",
    "companion_links",
    "em_shares",
    "participants",
    "ratings_of",
    "read_stimuli",
    "read_weights",
    "role_name",
    "save_table",
    "shipped_vocabulary",
    "with_scores",
]
