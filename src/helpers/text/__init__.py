"""From raw text to parsed sentences."""

from helpers.text.sentences import Token, parse

__all__ = ["Token", "parse"]
