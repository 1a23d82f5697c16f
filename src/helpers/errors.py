"""Errors that the user can mend, and that the command line prints without a traceback."""

from collections.abc import Iterable
from difflib import get_close_matches


class RolebookError(Exception):
    """Bad input or a missing resource. The message says what to do about it."""


class BuildFailed(Exception):
    """A notebook's cell or the renderer failed: a fault in the book, not in the command."""


def unknown(kind: str, name: object, choices: Iterable[str]) -> RolebookError:
    """The error for a name that is not among `choices`, with the nearest that is."""
    choices = list(choices)
    message = f"Unknown {kind} {name!r}."
    if nearest := get_close_matches(str(name).lower(), choices, n=1):
        message += f" Did you mean {nearest[0]!r}?"
    if 0 < len(choices) <= 12:
        message += f" Choose from: {', '.join(choices)}."
    return RolebookError(message)
