"""From raw text to parsed sentences and their semantic roles."""

from helpers.text.labeller.model import Labeller
from helpers.text.labeller.propositions import Argument, Proposition, argument_table
from helpers.text.sentences import Token, parse

__all__ = ["Argument", "Labeller", "Proposition", "Token", "argument_table", "parse"]
