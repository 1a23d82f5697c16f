"""Running text for a data set that has only tokens."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from helpers.text.sentences import Sentence

_CLITIC = re.compile(r"[,.;:!?)]|'(s|d|ll|m|re|ve)|n't")


def set_in_lines(trees: Sequence["Sentence"]) -> str:
    """Space the words as print does, since that shows which way a quotation mark faces."""
    text, is_quoted = "", False
    for sentence in trees:
        is_joined = True
        for token in sentence:
            opens = closes = False
            if token.text == '"':
                opens = token.index == 0 or not (is_quoted or token is sentence[-1])
                is_quoted, closes = opens, not opens
            text += "" if is_joined or closes or _CLITIC.fullmatch(token.text) else " "
            token.start, is_joined = len(text), opens or token.text == "("
            text += token.text
        text += "\n"
    return text
