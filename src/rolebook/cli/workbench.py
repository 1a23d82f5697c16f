"""Commands that find nouns for stimuli."""

import sys
import warnings
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option, Typer

from helpers.errors import RolebookError
from rolebook.cli import fit_options as options

app = Typer()

_WEAK = 80  # a percentile: the best fifth of common nouns may well fit

Zipf = Annotated[float | None, Option(help="On the Zipf scale: 3 is once in a million words.")]
Letters = Annotated[int | None, Option(min=1, help="In letters.")]


@dataclass
class NounOptions:
    """Which nouns may be chosen, and by the counts of which space."""

    noun_class: Annotated[
        str | None, Option("--class", help="person, animal, artefact, place, food, other or any.")
    ] = None
    min_frequency: Zipf = None
    max_frequency: Zipf = None
    min_length: Letters = None
    max_length: Letters = None
    compounds: Annotated[bool, Option("--compounds", help="Also use nouns of two words.")] = False
    space: Annotated[str, Option(help=options.SPACES)] = "typedm"

    def arguments(self) -> dict[str, Any]:
        """These options as `suggest` and `design` take them."""
        return {
            "noun_class": self.noun_class,
            "frequency": (self.min_frequency, self.max_frequency),
            "length": (self.min_length, self.max_length),
            "compounds": self.compounds,
            "space": self.space,
        }


@app.command()
@options.grouped
def suggest(
    verb: str,
    role: Annotated[str, Argument(help=options.ROLES)],
    nouns: NounOptions,
    output: options.OutputOptions,
    top: Annotated[int, Option(min=1, help="How many nouns.")] = 20,
    worst: Annotated[bool, Option("--worst", help="Start from the worst.")] = False,
    given: options.Given = None,
) -> None:
    """List the nouns that fit a verb's role best, by the method quick."""
    from helpers.fit import suggest

    deliver, others = output.delivery(nouns.space), options.given_nouns(given)
    table = suggest(verb, role, top, worst=worst, given=others, **nouns.arguments())
    deliver(table, made_by={"method": "quick", "space": nouns.space})


@app.command()
@options.grouped
def design(
    verbs: Annotated[list[str], Argument(help="The verbs, or a file that lists them.")],
    nouns: NounOptions,
    output: options.OutputOptions,
    role: Annotated[str | None, Option(help=f"{options.ROLES} Default: patient.")] = None,
    without: Annotated[list[str] | None, Option(help="A noun not to use. Repeatable.")] = None,
    verb_column: options.Column = None,
    role_column: options.Column = None,
    sheet: options.Sheet = None,
) -> None:
    """Give each verb a high-fit and a low-fit noun, matched for class, frequency and length.

    By default the least frequency is 2.7, once in two million words.
    """
    import pandas as pd

    from helpers.fit.workbench import USUAL_FREQUENCY, balance, design
    from rolebook.cli.verb_lists import read_verbs

    # A verb has no dot and no slash.
    is_file = len(verbs) == 1 and (Path(verbs[0]).is_file() or any(c in verbs[0] for c in "./"))
    deliver = output.delivery(nouns.space, *(verbs if is_file else []))
    columns = options.headings(verb=verb_column, role=role_column)
    if is_file:
        table = read_verbs(Path(verbs[0]).expanduser(), role, columns, sheet)
    elif columns or sheet:
        raise RolebookError("--verb-column, --role-column and --sheet are for a file of verbs.")
    else:
        table = pd.DataFrame({"verb": options.listed(verbs), "role": role or "patient"})
    if nouns.min_frequency is None:
        nouns.min_frequency = USUAL_FREQUENCY
    designed = design(table, without=options.listed(without), **nouns.arguments())
    deliver(designed, made_by={"method": "quick", "space": nouns.space})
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
