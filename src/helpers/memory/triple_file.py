"""A space as text: a line for each `word link word weight`, as TypeDM is distributed."""

import gzip
import re
import warnings
from array import array
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from math import isfinite
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from helpers.errors import RolebookError
from helpers.io.delimited import number, read_rows
from helpers.io.paths import staged
from helpers.memory.lexicon import bare
from helpers.memory.space import Space, spelt
from helpers.memory.weighting import AXES

TRIPLE = np.dtype([*((axis, "i4") for axis in AXES), ("line", "i4"), ("weight", "f8")])
MOST_LINES = 1_000_000_000  # so that a matrix with their inverses has 32-bit indices
_WORTH_IMPORTING = 100_000_000  # bytes
_AT_ONCE = 500_000  # lines, which take 12 MB
_EXPECTED = "four tab-separated fields: word, link, word, weight"


class _Numbering(dict[str, int]):
    """A number for each name, however it is spelt. Each spelling is tidied only once."""

    def __init__(self, tidy: Callable[[str], str]) -> None:
        self._tidy, self.names = tidy, dict[str, int]()

    def __missing__(self, spelling: str) -> int:
        if not (name := self._tidy(spelling.strip())):
            raise ValueError("an empty field")
        self[spelling] = self.names.setdefault(name, len(self.names))
        return self[spelling]


class TripleFile:
    """A file's lines as batches of `TRIPLE`, whose numbers are places in `words` and `links`."""

    def __init__(self, path: Path) -> None:
        self.path, self._words, self._links = path, _Numbering(str.lower), _Numbering(_link)
        self.words, self.links = self._words.names, self._links.names

    def __iter__(self) -> Iterator[NDArray[np.void]]:
        rows, words, links = self._rows(), self._words, self._links
        while True:
            codes, weights = array("i"), array("d")
            for line, cells in islice(rows, _AT_ONCE):
                try:
                    dependent, link, head, weight = cells if len(cells) == 4 else _fields(cells)
                    codes.extend((words[dependent], links[link], words[head], line))
                except ValueError as error:
                    raise self.fault(line, f"expected {_EXPECTED}") from error
                weights.append(self._weight(weight, line))
            if not weights:
                break
            if line > MOST_LINES:
                raise RolebookError(f"{self.path} is over the limit of {MOST_LINES:,} lines.")
            yield np.rec.fromarrays([*np.reshape(codes, (-1, 4)).T, weights], dtype=TRIPLE)
        if not any(word.endswith(("-n", "-v")) for word in self.words):
            raise RolebookError(
                f"{self.path} has no triple of words with suffixes, such as cake-n or eat-v."
            )

    def fault(self, line: int, cause: str) -> RolebookError:
        """The error for a bad line."""
        return RolebookError(f"{self.path}, line {line}: {cause}.")

    def conflict(self, line: int) -> RolebookError:
        """The error for a triple that has two weights."""
        return self.fault(line, "an earlier line gives this triple another weight")

    def _rows(self) -> Iterator[tuple[int, list[str]]]:
        rows = read_rows(self.path, _is_first, _EXPECTED)
        line, cells = next(rows)
        is_header = len(first := _fields(cells)) == 4 and number(first[3]) is None
        if not is_header or "-" in first[0] + first[2]:
            yield line, cells
        yield from rows

    def _weight(self, cell: str, line: int) -> float:
        try:
            if isfinite(value := float(cell)):
                return value
        except ValueError:
            if (with_comma := number(cell)) is not None:
                return with_comma
        raise self.fault(line, f"the weight {cell.strip()!r} is not a number")


def read_triples(path: Path) -> pd.DataFrame:
    """The triples of a file, gzipped or not, with their weights as given."""
    if path.stat().st_size > _WORTH_IMPORTING:
        warnings.warn(f"{path} is read whole each time. See: rolebook import", stacklevel=2)
    file = TripleFile(path)
    lines = np.concatenate(list(file))
    columns = {
        axis: pd.Categorical.from_codes(lines[axis], pd.Index([*names]))
        for axis, names in zip(AXES, (file.words, file.links, file.words), strict=True)
    }
    triples = pd.DataFrame({**columns, "weight": lines["weight"]}).drop_duplicates()
    if (again := triples.duplicated(AXES)).any():
        raise file.conflict(lines["line"][int(again.idxmax())])
    return triples


def write_triples(space: Space, out: Path) -> None:
    """Write every triple and its inverse, with weights that read back exactly."""
    opener: Any = partial(gzip.open, compresslevel=3) if out.suffix.lower() == ".gz" else open
    with staged(out) as draft, opener(draft, "wt", encoding="utf-8", newline="") as file:
        for word in space.words:
            contexts = zip(*(column.tolist() for column in spelt(space, word)), strict=True)
            file.write("".join(f"{word}\t{link}\t{other}\t{w}\n" for link, other, w in contexts))


def _is_first(cells: list[str]) -> bool:
    """A header or a triple, even a broken one: that must not be passed over as a title."""
    return len(_fields(cells)) == 4 or (len(cells) > 1 and bare(cells[0]) != cells[0])


def _fields(cells: list[str]) -> list[str]:
    fields = [cell.strip() for cell in cells]
    return fields if any(fields[4:]) else fields[:4]


def _link(name: str) -> str:
    """A link in lower case, but for PropBank's. The 2015 paper also spells `sbj` as `subj`."""
    plain = re.sub("^subj_", "sbj_", name.lower())
    return plain.upper() if re.fullmatch(r"arg(\d|a|m-[a-z]+)(-1)?", plain) else plain
