"""Read a space from text: a line for each `word link word weight`, as TypeDM is distributed."""

from array import array
from pathlib import Path

import numpy as np
import pandas as pd

from helpers.delimited import number, read_rows
from helpers.errors import RolebookError
from helpers.memory.lexicon import bare
from helpers.memory.roles import ROLE_LINKS
from helpers.memory.weighting import AXES

_EXPECTED = "four tab-separated fields: word, link, word, weight"
_PROPBANK = {link.lower(): link for links in ROLE_LINKS.values() for link in links}


def read_triples(path: Path) -> pd.DataFrame:
    """The triples of a file, gzipped or not, with their weights as given."""
    words: dict[str, int] = {}
    links: dict[str, int] = {}
    codes, lines, weights = array("i"), array("q"), array("d")
    rows = read_rows(path, _is_first, _EXPECTED)
    for position, (line, cells) in enumerate(rows):
        if len(fields := _fields(cells)) != 4 or not all(fields):
            raise RolebookError(f"{path}, line {line}: expected {_EXPECTED}.")
        dependent, link, head, weight = fields
        if (value := number(weight)) is None:
            if position == 0 and "-" not in dependent + head:  # a header
                continue
            raise RolebookError(f"{path}, line {line}: the weight {weight!r} is not a number.")
        codes.append(words.setdefault(dependent.lower(), len(words)))
        codes.append(links.setdefault(_link(link), len(links)))
        codes.append(words.setdefault(head.lower(), len(words)))
        lines.append(line)
        weights.append(value)
    if not any(word.endswith(("-n", "-v")) for word in words):
        raise RolebookError(
            f"{path} has no triple of words with suffixes, such as cake-n or eat-v."
        )
    by_axis = zip(AXES, np.reshape(codes, (-1, 3)).T, (words, links, words), strict=True)
    columns = {axis: pd.Categorical.from_codes(c, pd.Index([*names])) for axis, c, names in by_axis}
    triples = pd.DataFrame({**columns, "weight": np.asarray(weights)}).drop_duplicates()
    if (again := triples.duplicated(AXES)).any():
        line = lines[int(again.idxmax())]
        raise RolebookError(
            f"{path}, line {line}: an earlier line gives this triple another weight."
        )
    return triples


def _is_first(cells: list[str]) -> bool:
    """A header or a triple, even a broken one: that must not be passed over as a title."""
    return len(_fields(cells)) == 4 or (len(cells) > 1 and bare(cells[0]) != cells[0])


def _fields(cells: list[str]) -> list[str]:
    fields = [cell.strip() for cell in cells]
    return fields if any(fields[4:]) else fields[:4]


def _link(name: str) -> str:
    """A link in lower case, except that the roles keep PropBank's capitals."""
    plain = name.lower().removesuffix("-1")
    return _PROPBANK.get(plain, plain) + name[len(plain) :]
