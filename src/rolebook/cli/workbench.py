"""Commands that make stimuli."""

import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option, Typer

from helpers.errors import RolebookError
from rolebook.cli import fit_options as options

app = Typer()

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
    cross: Annotated[
        str | None, Option(metavar="ROLE", help="Cross fit with this other argument: 2 by 2.")
    ] = None,
    anomalous: Annotated[
        bool, Option("--anomalous", help="The low-fit noun is impossible, not just untypical.")
    ] = False,
    without: Annotated[list[str] | None, Option(help="A noun not to use. Repeatable.")] = None,
    verb_column: options.Column = None,
    role_column: options.Column = None,
    sheet: options.Sheet = None,
) -> None:
    """Give each verb a typical and an untypical noun, matched for class, frequency and length.

    By default the least frequency is 2.7, once in two million words.
    """
    import pandas as pd

    from helpers.fit.designs import USUAL_FREQUENCY, balance, design
    from rolebook.cli.study_files import read_verbs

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
    unwanted = options.listed(without)
    designed = design(
        table, cross=cross, anomalous=anomalous, without=unwanted, **nouns.arguments()
    )
    deliver(designed, made_by={"method": "quick", "space": nouns.space})
    summary = balance(designed).to_string(index=False, float_format="{:.2f}".format)
    print(f"\nThe balance of the conditions:\n{summary}", file=sys.stderr)


@app.command()
@options.grouped
def lists(
    file: Annotated[Path, Argument(help="A table with item and condition, as design writes.")],
    output: options.OutputOptions,
    frame: Annotated[
        str, Option(help="Such as 'The {agent} {verb} the {noun} before lunch.'")
    ] = "",
    sheet: options.Sheet = None,
) -> None:
    """Put items into sentences, and deal them into the lists of a Latin square."""
    from helpers.io.tables import with_columns
    from helpers.text.parser import import_without_torch
    from rolebook.cli.study_files import read_items
    from rolebook.texts.stimulus_lists import latin_square, with_sentences

    deliver = output.delivery(file)
    import_without_torch()  # the library that inflects verbs imports spaCy
    rows = with_sentences(read_items(file, sheet), frame, file)
    groups = latin_square(rows)
    table = with_columns(
        rows.loc[groups.index].reset_index(drop=True),
        groups.reset_index(drop=True).to_frame("group"),
    )
    deliver(table[["group", *table.columns[:-1]]])
    spans = (f"{name} {at[0]}:{at[-1] + 1}" for name, at in table.groupby("group").indices.items())
    print(f"The lists' rows, as PsychoPy selects them: {', '.join(spans)}.", file=sys.stderr)
