"""An edited text that remembers where each of its characters came from."""

import re
from array import array
from bisect import bisect_left
from collections.abc import Callable, Sequence
from typing import NamedTuple, Self

Edit = tuple[int, int, str]  # from where to where, and what stands there now


class Tidied(NamedTuple):
    """A text, with the offsets at which each of its characters starts and ends in the original."""

    text: str
    starts: Sequence[int]
    ends: Sequence[int]

    @classmethod
    def unchanged(cls, text: str) -> Self:
        """A text as it stands."""
        return cls(text, range(len(text)), range(1, len(text) + 1))

    def between(self, start: int, end: int) -> str:
        """What has become of the original from the offset `start` to `end`."""
        return self.text[bisect_left(self.starts, start) : bisect_left(self.starts, end)]

    def edited(
        self, pattern: re.Pattern[str], new: str | Callable[[re.Match[str]], str]
    ) -> "Tidied":
        """As `re.sub`."""
        edits = ((m, new if isinstance(new, str) else new(m)) for m in pattern.finditer(self.text))
        return self.spliced([(*match.span(), text) for match, text in edits if text != match[0]])

    def spliced(self, edits: Sequence[Edit]) -> "Tidied":
        """With some `edits`, in order. A new character stands for all that it replaces."""
        if not edits:
            return self
        pieces, starts, ends, done = [], array("q"), array("q"), 0
        for start, end, new in edits:
            pieces += [self.text[done:start], new]
            starts.extend(self.starts[done:start])
            starts.extend([self.starts[start]] * len(new))
            ends.extend(self.ends[done:start])
            ends.extend([self.ends[end - 1]] * len(new))
            done = end
        starts.extend(self.starts[done:])
        ends.extend(self.ends[done:])
        return Tidied("".join(pieces) + self.text[done:], starts, ends)
