"""What the commands on thematic fit share: their options, and how they read and write tables."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from helpers.errors import RolebookError

if TYPE_CHECKING:
    import pandas as pd

SpaceName = Annotated[
    str,
    Option("--space", help="typedm, sddm, sddmx, a built folder or a file of weighted triples."),
]
Method = Annotated[
    str, Option(help="Such as quick, consensus or kclusters. An unknown name lists them all.")
]
LanguageModel = Annotated[
    str | None, Option(help="For blend or consensus: a model's folder, or its name on the hub.")
]
Fillers = Annotated[int, Option("-n", help="How many top fillers make the prototypes.")]
Role = Annotated[str | None, Option(help="The role of every row, for a file without that column.")]
Column = Annotated[str | None, Option(help="That column's heading in your file.")]
Sheet = Annotated[str | None, Option(help="The sheet to read, if a workbook has several.")]
Out = Annotated[Path | None, Option(help="A .csv, .tsv, .xlsx or .json file to write.")]
Columns = Annotated[list[str] | None, Option(help="That column's heading. Repeatable.")]
Methods = Annotated[
    list[str] | None, Option("--method", help="Such as quick, consensus or kclusters. Repeatable.")
]
RoleName = "agent, patient, instrument, location or recipient."
Given = Annotated[
    list[str] | None, Option(help="Another argument, as in agent=mechanic. Repeatable.")
]


def headings(**given: str | None) -> dict[str, str]:
    """The user's own headings, for the columns that they named."""
    return {key: heading for key, heading in given.items() if heading}


def rated_items(
    ratings: str,
    role: str | None,
    columns: dict[str, str],
    noun_columns: list[str] | None,
    rating_columns: list[str] | None,
    sheet: str | None,
) -> "pd.DataFrame":
    """A set or a file of ratings. Several columns of nouns each go with one of ratings."""
    import pandas as pd

    from helpers.fit import load_ratings
    from helpers.fit.raters import averaged
    from helpers.fit.stimuli import read_rated_stimuli

    nouns, rated = noun_columns or [""], rating_columns or [""]
    if len(nouns) != len(rated):
        raise RolebookError("Give one --rating-column for each --noun-column, in the same order.")
    each = [columns | headings(noun=a, rating=b) for a, b in zip(nouns, rated, strict=True)]
    if len(each) == 1:
        return load_ratings(ratings, role, columns=each[0], sheet=sheet)
    path = Path(ratings).expanduser()
    parts = [read_rated_stimuli(path, role, own, sheet) for own in each]
    return averaged(pd.concat(parts, ignore_index=True), path)


def delivery(style: str, out: Path | None, *inputs: str | Path) -> Callable[[Any], None]:
    """What prints or saves the result. A bad choice is refused before the work starts."""
    from helpers.io.printing import check_out, format_name, print_table, save_table

    if not out:
        return partial(print_table, style=format_name(style))
    check_out(out, *inputs)
    if style.lower() not in ("table", out.suffix.lower()[1:]):
        raise RolebookError(
            f"--format {style} does not go with {out}, whose suffix sets the format."
        )
    return partial(save_table, out=out)
