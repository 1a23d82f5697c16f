"""Commands that find nouns for stimuli."""

import sys
import warnings
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from rolebook.cli.fit_options import (
    Column,
    Given,
    Out,
    RoleName,
    Sheet,
    SpaceName,
    delivery,
    headings,
)
from rolebook.cli.options import Format

app = Typer()

_WEAK = 80

NounClass = Annotated[
    str | None, Option("--class", help="person, animal, artefact, place, food, other or any.")
]
Zipf = Annotated[float | None, Option(help="On the Zipf scale: 3 is once in a million words.")]
Compounds = Annotated[bool, Option("--compounds", help="Also use nouns of two words.")]
Letters = Annotated[int | None, Option(min=1, help="In letters.")]


@app.command()
def suggest(
    verb: str,
    role: Annotated[str, Argument(help=RoleName)],
    top: Annotated[int, Option(min=1, help="How many nouns.")] = 20,
    worst: Annotated[bool, Option("--worst", help="Start from the worst.")] = False,
    noun_class: NounClass = None,
    min_frequency: Zipf = None,
    max_frequency: Zipf = None,
    min_length: Letters = None,
    max_length: Letters = None,
    compounds: Compounds = False,
    given: Given = None,
    space: SpaceName = "typedm",
    style: Format = "table",
    out: Out = None,
) -> None:
    """List the nouns that fit a verb's role best, by the method quick."""
    from helpers.fit import suggest
    from helpers.fit.context import parse_given

    deliver = delivery(style, out, space)
    nouns = suggest(
        verb,
        role,
        top,
        worst=worst,
        noun_class=noun_class,
        frequency=(min_frequency, max_frequency),
        length=(min_length, max_length),
        compounds=compounds,
        given=parse_given(given or []),
        space=space,
    )
    deliver(nouns)


@app.command()
def design(
    verbs: Annotated[list[str], Argument(help="The verbs, or a file that lists them.")],
    role: Annotated[str | None, Option(help=f"{RoleName} Default: patient.")] = None,
    noun_class: NounClass = None,
    min_frequency: Annotated[
        float | None, Option(help="On the Zipf scale. Default: 2.7, once in two million words.")
    ] = None,
    max_frequency: Zipf = None,
    min_length: Letters = None,
    max_length: Letters = None,
    compounds: Compounds = False,
    without: Annotated[list[str] | None, Option(help="A noun not to use. Repeatable.")] = None,
    space: SpaceName = "typedm",
    style: Format = "table",
    verb_column: Column = None,
    role_column: Column = None,
    sheet: Sheet = None,
    out: Out = None,
) -> None:
    """Give each verb a high-fit and a low-fit noun, matched for class, frequency and length."""
    import pandas as pd

    from helpers.fit import balance, design
    from helpers.fit.workbench import USUAL_FREQUENCY
    from rolebook.cli.verb_lists import read_verbs

    # A verb has no dot and no slash.
    is_file = len(verbs) == 1 and (Path(verbs[0]).is_file() or any(c in verbs[0] for c in "./"))
    deliver = delivery(style, out, space, *verbs[:is_file])
    if is_file:
        columns = headings(verb=verb_column, role=role_column)
        table = read_verbs(Path(verbs[0]).expanduser(), role, columns, sheet)
    else:
        table = pd.DataFrame({"verb": _listed(verbs), "role": role or "patient"})
    designed = design(
        table,
        noun_class=noun_class,
        frequency=(USUAL_FREQUENCY if min_frequency is None else min_frequency, max_frequency),
        length=(min_length, max_length),
        compounds=compounds,
        without=_listed(without or []),
        space=space,
    )
    deliver(designed)
    weak = designed[(designed["condition"] == "low") & (designed["percentile"] > _WEAK)]
    if len(weak):
        pairs = ", ".join(weak["verb"] + ": " + weak["noun"])
        warnings.warn(
            f"These low-fit nouns are above the {_WEAK}th percentile, and may fit well enough: "
            f"{pairs}. Try --without, or another --class.",
            stacklevel=1,
        )
    summary = balance(designed).to_string(index=False, float_format="{:.2f}".format)
    print(f"\nThe balance of the conditions:\n{summary}", file=sys.stderr)


def _listed(words: list[str]) -> list[str]:
    return [word.strip() for word in ",".join(words).split(",") if word.strip()]
