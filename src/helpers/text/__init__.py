"""From raw text to parsed sentences, their semantic roles, and coreference."""

from helpers.text.coreference.chains import SIEVES, Chains
from helpers.text.discourse import Discourse, analyse
from helpers.text.labeller.model import Labeller
from helpers.text.labeller.neural import NeuralLabeller
from helpers.text.phrases import Mention
from helpers.text.propositions import Argument, Proposition, RoleLabeller, argument_table
from helpers.text.sentences import Token, parse

__all__ = [
    "SIEVES",
    "Argument",
    "Chains",
    "Discourse",
    "Labeller",
    "Mention",
    "NeuralLabeller",
    "Proposition",
    "RoleLabeller",
    "Token",
    "analyse",
    "argument_table",
    "parse",
]
