"""Ordinary case for sentences in capitals, in which the parser would take each word for a name."""

import re
from collections.abc import Callable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from spacy.tokens import Doc

# Whole lines or sentences.
_SHOUTED = re.compile(r"(?:^|(?<=[.!?]\s))[^a-z]{1,10000}(?:$|(?<=[.!?])(?=\s))", re.M)
_FEWEST_WORDS = 3  # fewer may be acronyms
_OPENING = re.compile(r"(?:\A|[.!?]\s|\n\s*\n)\W{0,9}\w|\bi\b")


def truecased(text: str, tag: Callable[[str], "Doc"]) -> str:
    """A text of the same length, where only names, by `tag`, and first words keep a capital."""

    def recased(match: re.Match[str]) -> str:
        shouted, small = match[0], match[0].lower()
        is_long = len(re.findall(r"[A-Z]{2,}", shouted)) >= _FEWEST_WORDS or shouted == text
        if not (shouted.isupper() and is_long and len(small) == len(shouted)):
            return shouted
        letters = list(small)
        for opening in _OPENING.finditer(small):
            letters[opening.end() - 1] = shouted[opening.end() - 1]
        for word in tag(re.sub(r"\s", " ", "".join(letters))):
            if word.tag_.startswith("NNP"):
                for place in range(word.idx, word.idx + (len(word) if "." in word.text[:2] else 1)):
                    letters[place] = shouted[place]  # all of "U.S."
        return "".join(letters)

    return _SHOUTED.sub(recased, text)
