"""Commands that make minimal pairs, and have people rate them."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from helpers.io.paths import spare_inputs
from rolebook.cli.options import Format

app = Typer()


@app.command()
def pairs(
    out: Annotated[Path, Option(help="The folder that gets the pairs.")],
    source: Annotated[str, Option(help="tne or gaps.")] = "tne",
) -> None:
    """Make minimal pairs from TNE, or from the model-labelled gaps."""
    from rolebook.replication.coherence.sets import pair_set

    print(pair_set(source).write(out))


@app.command()
def study(
    out: Annotated[Path, Option(help="The .html file to write.")],
    size: Annotated[int, Option(min=1, help="How many pairs to rate.")] = 150,
    seed: Annotated[int, Option(min=0, help="Picks the pairs, their order and their sides.")] = 0,
    source: Annotated[str, Option(help="tne, gaps or induced.")] = "tne",
) -> None:
    """Write a page on which people rate minimal pairs."""
    from rolebook.replication.coherence.readers import judged, sound
    from rolebook.replication.coherence.sets import INDUCED, pair_set
    from rolebook.replication.coherence.study import check_page, write_study

    check_page(out)
    chosen = pair_set(source)
    offsets = chosen.offsets()
    if chosen is not INDUCED:
        offsets = sound(offsets, judged(chosen))
    print(write_study(chosen.pairs(offsets), out, size, seed, chosen.credit))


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
