"""Minimal pairs from induced instances (Roth and Frank 2013, section 5.1)."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from helpers.implicit.coherence.pairs import MinimalPair


class Edit(NamedTuple):
    """A minimal pair as offsets: `start` to `end` of `document` is what the other version changes.

    The argument's words are in `source`, which is the document itself if its author wrote them.
    `case` is that of the first letter that is put in: `upper`, `lower`, or `keep` it as it is.
    """

    document: str
    chose: str
    roleset: str
    role: str
    kind: str
    sentence_start: int
    sentence_end: int
    predicate_start: int
    predicate_end: int
    start: int
    end: int
    case: str
    source: str
    words_start: int
    words_end: int
    head_start: int

    @property
    def name(self) -> str:
        """What raters' files call the pair."""
        return f"{self.document}:{self.predicate_start}:{self.role}"

    def applied(self, texts: Mapping[str, str]) -> MinimalPair:
        """Write out both versions."""
        text, new = texts[self.document], "the" if self.kind == "possessor" else ""
        if self.chose == "implicit":
            new = texts[self.source][self.words_start : self.words_end]
            # Another paper's style of apostrophe would give the changed version away.
            apostrophe = "’" if text.count("’") > text.count("'") else "'"
            new = re.sub("['’]", apostrophe, new)
        if self.case == "upper":
            new = new[:1].upper() + new[1:]
        elif self.case == "lower":
            new = new[:1].lower() + new[1:]
        space = " " if self.chose == "implicit" and self.kind != "possessor" else ""
        other = text[: self.start] + space + new + text[self.end :]
        explicit, implicit = (text, other) if self.chose == "explicit" else (other, text)
        at = self.words_start if self.chose == "explicit" else self.start + len(space)
        grown = len(explicit) - len(text)
        moved = grown if self.predicate_start >= self.end else 0
        return MinimalPair(
            self.name,
            self.chose,
            explicit,
            implicit,
            self.roleset,
            sentence=(self.sentence_start, self.sentence_end + grown),
            predicate=(self.predicate_start + moved, self.predicate_end + moved),
            argument=(at, at + self.words_end - self.words_start),
            head=at + self.head_start - self.words_start,
        )
