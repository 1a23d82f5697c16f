"""What the commands on thematic fit share: their options, in groups that each know their use."""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass, is_dataclass
from functools import partial, wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from helpers.errors import RolebookError
from rolebook.cli.options import Format

if TYPE_CHECKING:
    from helpers.fit import ThematicFit

ROLES = "agent, patient, instrument, location or recipient."
METHODS = "Such as consensus or kclusters. Default: quick, or smoothed if you name a space."
SPACES = "typedm, sddm, sddmx, a built folder or a file of weighted triples."

Column = Annotated[str | None, Option(help="That column's heading in your file.")]
Columns = Annotated[list[str] | None, Option(help="That column's heading. Repeatable.")]
Sheet = Annotated[str | None, Option(help="The sheet to read, if a workbook has several.")]
Role = Annotated[str | None, Option(help="The role of every row, for a file without that column.")]
Given = Annotated[list[str] | None, Option(help="An argument, as in agent=mechanic. Repeatable.")]


def grouped(command: Callable[..., None]) -> Callable[..., None]:
    """Let a command take a dataclass as one parameter. Typer sees an option for each field."""
    parameters: list[inspect.Parameter] = []
    groups = {}
    for name, parameter in inspect.signature(command).parameters.items():
        group: Any = parameter.annotation
        if is_dataclass(parameter.annotation):
            fields = inspect.signature(group).parameters
            groups[name] = group, fields
            parameters += fields.values()
        else:
            parameters.append(parameter)

    @wraps(command)
    def with_groups(**options: Any) -> None:
        for name, (group, fields) in groups.items():
            options[name] = group(**{field: options.pop(field) for field in fields})
        command(**options)

    by_name = [each.replace(kind=each.KEYWORD_ONLY) for each in parameters]
    with_groups.__signature__ = inspect.Signature(by_name)  # type: ignore[attr-defined]
    return with_groups


@dataclass
class ModelOptions:
    """What the methods score with."""

    space: Annotated[str | None, Option(help=SPACES)] = None
    n: Annotated[int | None, Option("-n", help="How many fillers make the prototypes: 20.")] = None
    language_model: Annotated[
        str | None, Option(help="For consensus and --words: a folder, or a name on the hub.")
    ] = None

    @property
    def space_name(self) -> str:
        """The space whose counts are used."""
        return "typedm" if self.space is None else self.space

    def models(self, methods: Sequence[str | None]) -> list["ThematicFit"]:
        """Each method once, or else the default. An option goes to the methods that take it."""
        from helpers.fit import ThematicFit
        from helpers.fit.methods import TABLE, check_options, default_method, method_name
        from helpers.memory import open_space

        names = [method_name(name) for name in methods if name] or [default_method(self.space)]
        options: dict[str, Any] = {"n": self.n, "language_model": self.language_model}
        check_options(names, **options)
        space = open_space(self.space_name)
        return [
            ThematicFit(space, name, **{key: options.get(key) for key in TABLE[name].options})
            for name in dict.fromkeys(names)
        ]


@dataclass
class TableOptions:
    """How a user's table is laid out."""

    role: Role = None
    verb_column: Column = None
    noun_column: Columns = None
    role_column: Column = None
    rating_column: Columns = None
    sheet: Sheet = None

    def layouts(self) -> list[dict[str, str]]:
        """The user's headings, once for each of the columns of nouns that stand side by side."""
        nouns = self.noun_column or [""]
        ratings = self.rating_column or [""] * len(nouns)
        if len(nouns) != len(ratings):
            raise RolebookError("Give one --rating-column for each --noun-column, in that order.")
        return [
            headings(verb=self.verb_column, role=self.role_column, noun=noun, rating=rating)
            for noun, rating in zip(nouns, ratings, strict=True)
        ]


@dataclass
class OutputOptions:
    """Where a table goes."""

    style: Format = "table"
    out: Annotated[Path | None, Option(help="A .csv, .tsv, .xlsx or .json file to write.")] = None

    def delivery(self, *inputs: str | Path) -> Callable[..., None]:
        """What prints or saves the result. A bad choice is refused before the work starts."""
        from helpers.io.printing import check_out, format_name, print_table, save_table

        if not self.out:
            return partial(print_table, style=format_name(self.style))
        check_out(self.out, *inputs)
        if self.style.lower() not in ("table", self.out.suffix.lower()[1:]):
            raise RolebookError(
                f"--format {self.style} does not go with {self.out}, whose suffix sets the format."
            )
        return partial(save_table, out=self.out)


def headings(**given: str | None) -> dict[str, str]:
    """The user's own headings, for the columns that they named."""
    return {key: heading for key, heading in given.items() if heading}


def listed(values: list[str] | None) -> list[str]:
    """The values of an option that may be repeated, or have commas between them."""
    return [value.strip() for value in ",".join(values or []).split(",") if value.strip()]


def given_nouns(phrases: list[str] | None) -> dict[str, str]:
    """The nouns of phrases such as `agent=mechanic`, by their roles."""
    from helpers.fit.context import given_pairs

    pairs = []
    for phrase in listed(phrases):
        role, _, noun = phrase.partition("=")
        if not noun:
            raise RolebookError(f"Give a role and its noun, as in agent=mechanic, not {phrase!r}.")
        pairs.append((role, noun.strip()))
    return dict(given_pairs(pairs))
