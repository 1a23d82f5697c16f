"""Print or save a table for a person, for a spreadsheet or for a program."""

import json
import sys
from collections.abc import Mapping
from pathlib import Path

import pandas as pd
from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from helpers import __version__
from helpers.errors import RolebookError, unknown
from helpers.io.paths import check_writable, spare_inputs, staged
from helpers.io.tables import with_columns
from helpers.io.workbooks import MADE_BY, write_workbook

FORMATS = ("table", "csv", "json")
_FILES = (".csv", ".tsv", ".xlsx", ".json")

# What made a table of scores or links, such as its method and space. The version is added to it.
MadeBy = Mapping[str, str] | None


def format_name(name: str) -> str:
    """One of `FORMATS`, from its name in any letter case."""
    if name.lower() in ("xlsx", "tsv"):
        raise RolebookError(f"For that format, name a file: score --out scored.{name.lower()}")
    if name.lower() not in FORMATS:
        raise unknown("format", name, FORMATS)
    return name.lower()


def check_out(out: Path, *inputs: str | Path, also: tuple[str, ...] = ()) -> None:
    """Refuse an `out` that `save_table` cannot write, or that is one of the `inputs`.

    The suffixes in `also` are allowed too.
    """
    if out.suffix.lower() not in (allowed := also + _FILES) or out.is_dir():
        raise RolebookError(f"--out must name a file that ends in {', '.join(allowed)}, not {out}.")
    spare_inputs(out, *inputs)
    check_writable(out)


def save_table(table: pd.DataFrame, out: Path, made_by: MadeBy = None) -> None:
    """Write `table` whole or not at all, in the format of the suffix of `out`.

    With `made_by`, the file also says what made the table.
    """
    with staged(out) as draft:
        match out.suffix.lower():
            case ".xlsx" if made_by is None:
                write_workbook({"scores": table}, draft)
            case ".xlsx":
                about = _signed(pd.DataFrame(index=[0]), made_by)
                write_workbook({"scores": table, MADE_BY: about}, draft)
            case ".json":
                draft.write_text(_json(_signed(table, made_by)) + "\n", encoding="utf-8")
            case suffix:
                separator = "\t" if suffix == ".tsv" else ","
                signed = _signed(table, made_by)
                signed.to_csv(draft, sep=separator, index=False, lineterminator="\n")


def print_table(table: pd.DataFrame, style: str, made_by: MadeBy = None) -> None:
    """Write a table to standard output. Only `table` rounds its numbers, and is not signed."""
    if style == "csv":
        _signed(table, made_by).to_csv(sys.stdout, index=False, lineterminator="\n")
        return
    if style == "json":
        print(_json(_signed(table, made_by)))
        return
    shown = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for name in table:
        numeric = pd.api.types.is_numeric_dtype(table[name])
        shown.add_column(Text(str(name)), justify="right" if numeric else "left", overflow="fold")
    for row in _rows(table):
        # Text, or Rich would read a user's square brackets as markup.
        shown.add_row(*(Text(_cell(value)) for value in row))
    Console(width=None if sys.stdout.isatty() else 10_000).print(shown)


def print_quotations(
    table: pd.DataFrame, style: str, last_shown: str = "", made_by: MadeBy = None
) -> None:
    """Write a table whose cells quote a text. A person gets its columns up to `last_shown`."""
    if style == "table" and last_shown:
        table = table.iloc[:, : list(table).index(last_shown) + 1]
    elif style == "csv":
        table = without_formulas(table)
    print_table(table, style, made_by)


def without_formulas(table: pd.DataFrame) -> pd.DataFrame:
    """A spreadsheet would run a phrase that starts like a formula, so it gets an apostrophe."""
    return table.replace(r"^(?=[-=+@][\s\S])", "'", regex=True)


def _signed(table: pd.DataFrame, made_by: MadeBy) -> pd.DataFrame:
    if made_by is None:
        return table
    columns = {**made_by, "rolebook_version": __version__}
    return with_columns(table, pd.DataFrame(columns, table.index))


def _rows(table: pd.DataFrame) -> list[list[object]]:
    return table.astype(object).where(table.notna(), None).to_numpy().tolist()


def _json(table: pd.DataFrame) -> str:
    records = [dict(zip(table, row, strict=True)) for row in _rows(table)]
    if "note" in table:  # no note is a missing value
        records = [record | {"note": record["note"] or None} for record in records]
    return json.dumps(records, ensure_ascii=False, default=str)


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.3f}"
    return "–" if value is None else str(value).replace("\x1b", r"\x1b")
