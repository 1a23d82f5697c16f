"""Commands that make minimal pairs, and have people rate them."""

import sys
from itertools import compress
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from helpers.errors import unknown
from helpers.io.paths import spare_inputs
from rolebook.cli.options import Format

app = Typer()

PairSource = Annotated[str, Option(help="induced, or tne, whose pairs are fair and open.")]


@app.command()
def pairs(
    out: Annotated[Path, Option(help="The folder that gets the pairs.")],
    source: PairSource = "induced",
) -> None:
    """Make minimal pairs from the induced data, or from TNE."""
    from rolebook.replication.coherence.dataset import write_pairs
    from rolebook.replication.coherence.fair_pairs import write_fair_pairs

    print(write_fair_pairs(out) if _is_tne(source) else write_pairs(out))


def _is_tne(source: str) -> bool:
    if (name := source.strip().lower()) not in ("induced", "tne"):
        raise unknown("source of minimal pairs", source, ["induced", "tne"])
    return name == "tne"


@app.command()
def study(
    out: Annotated[Path, Option(help="The .html file to write.")],
    size: Annotated[int, Option(min=1, help="How many pairs to rate.")] = 150,
    seed: Annotated[int, Option(min=0, help="Picks the pairs, their order and their sides.")] = 0,
    source: PairSource = "induced",
) -> None:
    """Write a page on which people rate minimal pairs."""
    from rolebook.replication.coherence.dataset import load_pairs
    from rolebook.replication.coherence.fair_pairs import CREDIT, load_fair_pairs
    from rolebook.replication.coherence.study import check_page, write_study

    check_page(out)
    if _is_tne(source):
        table, found = load_fair_pairs()
        main_set = list(compress(found, table["is_predicate"]))
        print(write_study(main_set, out, size, seed, CREDIT))
    else:
        print(write_study(load_pairs()[1], out, size, seed))


@app.command()
def preferences(
    files: Annotated[list[Path], Argument(help="What two raters or more saved from a study.")],
    out: Annotated[Path | None, Option(help="A .json file for the clear preferences.")] = None,
    least: Annotated[int, Option(min=1, max=50, help="The weakest rating that is clear.")] = 10,
    style: Format = "table",
) -> None:
    """Report how far raters agree, and keep the pairs on which they do."""
    from helpers.io.printing import format_name, print_quotations
    from rolebook.replication.coherence import ratings

    style, table = format_name(style), ratings.read_ratings(files)
    outcomes = ratings.outcomes(table, least)
    if out:
        spare_inputs(out, *files)
        ratings.write_preferences(out, outcomes, raters=table.shape[1], least=least)
    print_quotations(ratings.agreement(table, least), style, "same_side")
    counts = outcomes.value_counts().reindex(ratings.OUTCOMES, fill_value=0)
    print(*(f"{name}: {count}" for name, count in counts.items()), sep=", ", file=sys.stderr)
