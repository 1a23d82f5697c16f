"""What notebooks share: checked parameters, and prose that is computed so that it stays true."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

import pandas as pd
from IPython.display import HTML, Markdown, display

from helpers.errors import RolebookError, unknown
from helpers.fit.methods import TABLE
from helpers.fit.scoring import checked_n
from helpers.memory import Space, bare, open_space, space_manifest
from helpers.memory.roles import role_name

__all__ = [
    "NAMES",
    "choose",
    "corpus_words",
    "em",
    "glue",
    "known_nouns",
    "listing",
    "one_of",
    "say",
    "short_text",
    "show",
]

_MOST_WORDS = 400
_STAND_INS = 5
_GATHERED = ContextVar[dict[str, object]]("glued numbers")

NAMES = {
    **{name: method.title for name, method in TABLE.items()},
    "frequency": "noun frequency",
    "lmi": "triple's LMI",
    "typedm": "TypeDM",
    "sddm": "SDDM",
    "sddmx": "SDDMX",
    "merged": "All four",
    "pado": "Padó",
    "mcrae": "McRae",
    "ferretti-instruments": "Instruments",
    "ferretti-locations": "Locations",
    "greenberg": "Greenberg",
    "sp-10k": "SP-10K",
    "dtfit": "DTFit",
}


def choose(space: str | Path | Space, verb: str, role: str, n: int) -> tuple[Space, str, str]:
    """The opened space, the verb's lemma and the role's name; an error if there is no filler.

    Args:
        space: A shipped space's name, the path of a folder or of a file of triples, or a `Space`.
        verb: A verb, best as its lemma.
        role: `agent`, `patient`, `instrument` or `location`, or another name of one, such as
            `ARG0`.
        n: How many fillers the lesson wants.
    """
    role, n = role_name(role), checked_n(n)
    memory = open_space(space)
    if memory.fillers(verb, role, n).empty:
        raise RolebookError(
            f"The verb {verb!r} has no {role} fillers in the space {memory.name}. "
            "Try another verb or role."
        )
    return memory, bare(memory.lookup(verb, "v") or verb), role


def corpus_words(space: str | Path) -> int:
    """How many words of text the built `space` was counted from."""
    return sum(part["words"] for part in space_manifest(space)["corpus"])


def one_of(kind: str, name: str, choices: Sequence[str]) -> str:
    """`name` in lower case, if it is among `choices`. An error calls it a `kind`."""
    if (chosen := str(name).strip().lower()) not in choices:
        raise unknown(kind, name, choices)
    return chosen


def known_nouns(space: Space, nouns: str) -> list[str]:
    """The nouns of a list such as `"soup, cake"` that the space has. Says which it lacks.

    A reader's own space may have none of a lesson's nouns, and then its commonest stand in.

    Args:
        space: An opened space.
        nouns: The list, as one string.

    Returns:
        The space's words for them, each once.
    """
    found = {noun: space.lookup(noun) for noun in str(nouns).replace(",", " ").split()}
    if not any(found.values()):
        every_noun = (word for word in space.words if word.endswith("-n"))
        others = sorted(every_noun, key=lambda word: -space.frequencies.get(word, 0))[:_STAND_INS]
        say(f"The space has no vector for {listing(found)}, so we use its {listing(others)}.")
        return others
    if lacking := [noun for noun, word in found.items() if not word]:
        say(f"The space has no vector for {listing(lacking)}, and what has none gets no score.")
    return list(dict.fromkeys(word for word in found.values() if word))


def short_text(name: str, text: str, command: str = "induce A.txt B.txt") -> str:
    """A parameter that must be a text short enough to draw, on one line.

    Args:
        name: The parameter's name.
        text: Its value.
        command: What an error suggests for longer texts.
    """
    if not 0 < len(words := str(text).split()) <= _MOST_WORDS:
        raise RolebookError(
            f"The parameter {name} must be a text of 1 to {_MOST_WORDS} words, and has "
            f"{len(words):,}." + (command and f" For longer texts, use: rolebook {command}")
        )
    return " ".join(words)


def say(text: str) -> None:
    """Show `text` as Markdown. Put words through `em` or `listing`, so that they are no markup."""
    display(Markdown(text))


def glue(**numbers: object) -> None:
    """Name the `numbers` that a notebook's Markdown quotes, in a cell that is tagged `glue`.

    The site and every copy have them filled in. Only the source shows them as this table.
    """
    if (gathered := _GATHERED.get(None)) is None:
        show(pd.Series(numbers, dtype=object).to_frame("glued into the prose"), 3)
    elif twice := [name for name in numbers if gathered.get(name, numbers[name]) != numbers[name]]:
        raise RolebookError(f"{twice[0]!r} is glued twice, with different values.")
    else:
        gathered.update(numbers)


@contextmanager
def gathered_glue() -> Iterator[dict[str, object]]:
    """What `glue` is given within the block, in place of showing it."""
    before = _GATHERED.set({})
    try:
        yield _GATHERED.get()
    finally:
        _GATHERED.reset(before)


def em(word: str) -> str:
    """A `word` in Markdown's italics, without its suffix."""
    plain = " ".join(bare(str(word)).split())
    return "*" + re.sub(r"[^\w '-]|_", lambda mark: f"&#{ord(mark[0])};", plain) + "*"


def listing(words: Iterable[str]) -> str:
    """Some `words` as a phrase in Markdown: *fork*, *knife* and *spoon*."""
    *most, last = [em(word) for word in words] or ["nothing"]
    return f"{', '.join(most)} and {last}" if most else last


def show(table: pd.DataFrame, digits: int = 2) -> None:
    """Show a whole `table`, rounded to `digits` places. An index that only counts is left out."""
    display(HTML(table_html(table, digits)))


def table_html(table: pd.DataFrame, digits: int) -> str:
    """What `show` shows."""
    with pd.option_context("display.max_colwidth", None):
        html = table.to_html(
            index=any(table.index.names) or table.index.dtype.kind != "i",
            float_format=lambda value: f"{value:z,.{digits}f}",
            na_rep="–",
            border=0,
        )
    # A heading may wrap after an underscore, so that a wide table needs less room.
    head, end, body = html.partition("</thead>")
    return head.replace("_", "_<wbr>") + end + body
