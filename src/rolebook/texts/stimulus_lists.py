"""Put a table's items into sentences, and deal them into the lists of a Latin square."""

import re
import warnings
from collections.abc import Mapping
from pathlib import Path
from string import ascii_uppercase

import pandas as pd

from helpers.errors import RolebookError
from helpers.fit.regression.consensus import forms_of
from helpers.fit.vocabulary import shipped_vocabulary
from helpers.memory.lexicon import bare
from helpers.memory.roles import ROLE_OF

_BLANK = re.compile(r"\{\s*([^{}]*?)\s*\}")


def with_sentences(rows: pd.DataFrame, frame: str, path: Path) -> pd.DataFrame:
    """A file's `rows`, each with its own `sentence`, or else its `frame` or this one filled."""
    sentences = []
    for line, row in zip(rows.index, rows.to_dict("records"), strict=True):
        try:
            sentences.append(row.get("sentence") or framed(row.get("frame") or frame, row))
        except RolebookError as error:
            raise RolebookError(f"{path}, line {line}: {error}") from error
    return rows.drop(columns="frame", errors="ignore").assign(sentence=sentences)


def framed(frame: str, row: Mapping[str, str]) -> str:
    """A frame with a row's cells in its blanks, each named by its column or by its role.

    >>> row = {"verb": "pick up", "role": "patient", "noun": "coin", "given_agent": "boy"}
    >>> framed("the {agent} {verb} the {noun}.", row)
    'The boy picked up the coin.'
    """
    if not frame.strip():
        raise RolebookError("this row has no sentence and no frame. Give one with --frame.")
    if re.search(rf"\ban? \{{(noun|(given_)?({'|'.join(ROLE_OF)}))\}}", frame, re.I):
        raise RolebookError("'a' and 'an' suit only some nouns. Write 'the' in the frame.")
    cells = {name.lower().removeprefix("given_"): cell for name, cell in row.items() if cell}
    if "noun" in cells and (role := ROLE_OF.get(cells.get("role", "").lower())):
        cells[role] = cells["noun"]
    if verb := cells.get("verb"):
        found, note, _ = shipped_vocabulary().look_up(verb, "v")
        forms = forms_of(bare(found) if found and "lemma" in note else verb.lower())
        cells |= {tag.lower(): form for tag, form in forms.items()} | {"verb": forms["VBD"]}

    def filled(blank: re.Match[str]) -> str:
        if (name := blank[1].lower().replace(" ", "_").removeprefix("given_")) not in cells:
            raise RolebookError(f"the frame has {blank[0]}, and this row has nothing for it.")
        return cells[name]

    sentence = _BLANK.sub(filled, frame.strip())
    if "{" in sentence or "}" in sentence:
        raise RolebookError("the frame has a brace without its partner.")
    return sentence[:1].upper() + sentence[1:]


def latin_square(rows: pd.DataFrame) -> pd.Series:
    """The `group` of each row, which has an `item` and a `condition`, sorted by group and row.

    Each list has every item once, and the conditions in turn. An item with only one row, and a
    condition such as `filler` that is not among those, is in every list.
    """
    conditions = rows.loc[rows["item"].duplicated(keep=False), "condition"].unique().tolist()
    crossed = rows[rows["condition"].isin(conditions)]
    if not 1 < len(conditions) <= len(ascii_uppercase):
        raise RolebookError("An item needs a row for each of its conditions, from 2 to 26 of them.")
    for item, own in crossed.groupby("item", sort=False):
        if sorted(own["condition"]) != sorted(conditions):
            raise RolebookError(
                f"Item {item} has the conditions {', '.join(own['condition'])}. It needs each of "
                f"these once: {', '.join(conditions)}."
            )
        if own["sentence"].duplicated().any():
            raise RolebookError(f"Item {item} has the same sentence in two conditions.")
    places, items = pd.factorize(crossed["item"])
    if len(items) % len(conditions):
        warnings.warn(
            f"{len(items)} items do not divide into {len(conditions)} conditions, so a list has "
            "one more of some than of others.",
            stacklevel=2,
        )
    turns = (crossed["condition"].map(conditions.index) - places) % len(conditions)
    groups = ascii_uppercase[: len(conditions)]
    lists = [rows.index.difference(turns.index[turns != turn]) for turn in range(len(groups))]
    return pd.concat(map(pd.Series, groups, lists))
