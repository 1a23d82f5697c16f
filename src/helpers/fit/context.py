"""What the other arguments of an event lead one to expect (after Lenci 2011)."""

from collections.abc import Iterable

import pandas as pd

from helpers.errors import RolebookError
from helpers.memory import Space
from helpers.memory.roles import ALL_ROLES, any_role
from helpers.memory.tensor import INVERSE

GIVEN = {role: f"given_{role}" for role in ALL_ROLES}  # a table's columns for the other arguments
_ALIKE = {"coord", "such_as", "prd"}  # these join a noun to its like, not to a fellow argument


def companion_links(space: Space, given: str, role: str) -> tuple[str, ...]:
    """The links from a noun in the role `given` to the nouns that could have `role` beside it.

    Between an agent and a patient, those are the links named after verbs. A space does not
    tell its other roles apart so well, and for them any link between two nouns counts.

    Args:
        space: An opened space.
        given: The role of the noun that is given.
        role: The role that is scored.

    Returns:
        The links' names.
    """
    if {given, role} != {"agent", "patient"}:
        return tuple(link for link in space.links if link.removesuffix(INVERSE) not in _ALIKE)
    verbs = [link for link in space.links if link.endswith("-v") or link == "vb"]
    # The original TypeDM names such links without a suffix.
    verbs = verbs or [link for link in space.links if f"{link}-v" in space]
    return tuple(verb if given == "agent" else verb + INVERSE for verb in verbs)


def given_pairs(given: Iterable[tuple[str, str]]) -> tuple[tuple[str, str], ...]:
    """Roles by any of their names, each with its noun, in the order of `ALL_ROLES`."""
    nouns: dict[str, str] = {}
    for role, noun in given:
        if any_role(role) in nouns:
            raise RolebookError(f"The {any_role(role)} is given twice.")
        nouns[any_role(role)] = noun
    return tuple((role, nouns[role]) for role in ALL_ROLES if not pd.isna(nouns.get(role)))


def context_of(items: pd.DataFrame) -> list[tuple[tuple[str, str], ...]]:
    """For each row, the role and the noun of each other argument that it gives."""
    columns = {role: items[column].fillna("") for role, column in GIVEN.items() if column in items}
    cells = [[(role, str(noun).strip()) for noun in nouns] for role, nouns in columns.items()]
    rows = zip(*cells, strict=True) if cells else [()] * len(items)
    return [tuple(cell for cell in row if cell[1]) for row in rows]
