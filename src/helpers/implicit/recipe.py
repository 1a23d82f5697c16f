"""Which restrictions and guards a run of induction applies, and which model decides."""

from collections.abc import Iterable
from typing import NamedTuple

from helpers.errors import RolebookError, unknown
from helpers.implicit.confidence import MIN_CONFIDENCE
from helpers.implicit.gaps import RESTRICTIONS
from helpers.implicit.guards import GUARDS
from helpers.implicit.links import checked_confidence
from helpers.implicit.second_look import SecondLook

CHECKS = RESTRICTIONS | GUARDS


class Recipe(NamedTuple):
    """The `checks` that a gap must pass, and then how sure an instance must be, by whose word."""

    checks: tuple[str, ...]
    min_confidence: float
    second_look: SecondLook | None
    hears_linker: bool


def recipe_of(
    without: Iterable[str] | str = (),
    second_look: SecondLook | None = None,
    min_confidence: float | None = None,
) -> Recipe:
    """The recipe for the arguments of `induce`."""
    off = switched_off(without)
    check_suits(off, is_neural=second_look is not None)
    default = MIN_CONFIDENCE if second_look else 0.0
    least = default if min_confidence is None else checked_confidence(min_confidence)
    checks = tuple(name for name in (RESTRICTIONS if second_look else CHECKS) if name not in off)
    return Recipe(checks, least, second_look, "linker" not in off)


def switched_off(without: Iterable[str] | str) -> set[str]:
    """The checks that some names stand for, singly or by their kind."""
    groups = {name: [name] for name in (*CHECKS, "linker")}
    groups |= {"restrictions": [*RESTRICTIONS], "guards": [*GUARDS]}
    names = without if isinstance(without, str) else ",".join(without)
    off: set[str] = set()
    for name in names.lower().replace("_", "-").replace(",", " ").split():
        if name not in groups:
            raise unknown("restriction or guard", name, groups)
        off.update(groups[name])
    return off


def check_suits(off: set[str], is_neural: bool) -> None:
    """Refuse to switch `off` what the model does not have."""
    if is_neural and off & GUARDS.keys():
        raise RolebookError(
            "No guard vetoes under the neural model, so none can be switched off. "
            "For more instances, lower the least confidence."
        )
    if not is_neural and "linker" in off:
        raise RolebookError("Only the neural model asks the linker.")
