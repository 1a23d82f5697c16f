"""What a run of induction is asked to do, and which model does it."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from helpers.errors import RolebookError, unknown
from helpers.implicit.confidence.model import MIN_CONFIDENCE
from helpers.implicit.confidence.second_look import SecondLook
from helpers.implicit.gaps import RESTRICTIONS
from helpers.implicit.guards import GUARDS
from helpers.implicit.linking.protocol import checked_confidence
from helpers.io.models import asked_for
from helpers.text.parser import require_model

CHECKS = RESTRICTIONS | GUARDS
_LINKER = "linker"
_GROUPS = {"restrictions": [*RESTRICTIONS], "guards": [*GUARDS]} | {
    name: [name] for name in (*CHECKS, _LINKER)
}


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
    off = _switched_off(without)
    _check_suits(off, "neural" if second_look else "linear")
    default = MIN_CONFIDENCE if second_look else 0.0
    least = default if min_confidence is None else checked_confidence(min_confidence)
    checks = tuple(name for name in (RESTRICTIONS if second_look else CHECKS) if name not in off)
    return Recipe(checks, least, second_look, _LINKER not in off)


def asked_recipe(
    without: Iterable[str],
    min_confidence: float | None,
    model: str | None,
    encoder: Path | None,
    device: str | None,
) -> Recipe:
    """The recipe for a command's options."""
    off = _switched_off(without)
    if min_confidence is not None:
        checked_confidence(min_confidence)
    model = asked_for("model", model, None, encoder, device)
    if model is None and _LINKER in off:
        model = "neural"
    elif model is None and off & GUARDS.keys():
        model = "linear"
    _check_suits(off, model)
    second_look = None
    if model != "linear":
        require_model()  # before a long download
        second_look = SecondLook(encoder, device or "cpu")
    return recipe_of(off, second_look, min_confidence)


def _switched_off(without: Iterable[str] | str) -> set[str]:
    names = without if isinstance(without, str) else ",".join(without)
    off: set[str] = set()
    for name in names.lower().replace("_", "-").replace(",", " ").split():
        if name not in _GROUPS:
            raise unknown("restriction or guard", name, _GROUPS)
        off.update(_GROUPS[name])
    return off


def _check_suits(off: set[str], model: str | None) -> None:
    if model == "neural" and off & GUARDS.keys():
        raise RolebookError(
            "No guard vetoes under the neural model, so none can be switched off. "
            "For more instances, lower the least confidence."
        )
    if model == "linear" and _LINKER in off:
        raise RolebookError("Only the neural model asks the linker.")
