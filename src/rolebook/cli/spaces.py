"""Commands that build and convert spaces, train models, and fetch their sources."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from helpers.errors import RolebookError, unknown
from helpers.io.paths import spare_inputs
from rolebook.cli.options import Format, Scheduler, TextField, Workers

app = Typer()
_MODELS = "labeller, linker, neural-labeller, neural-linker, fit, vectors, pooled, meanings"


@app.command()
def space(
    out: Annotated[Path, Option(help="The folder that gets OUT/typedm, OUT/sddm and OUT/sddmx.")],
    paths: Annotated[
        list[Path] | None,
        Argument(help="Files or folders of text, JSON lines, WikiExtractor's output or CoNLL-U."),
    ] = None,
    source: Annotated[list[str] | None, Option(help="A corpus source, or all. Repeatable.")] = None,
    kind: Annotated[
        list[str] | None, Option(help="typedm, sddm or sddmx. Repeatable; default: all three.")
    ] = None,
    sample: Annotated[int | None, Option(min=1, help="Only the first documents of each.")] = None,
    every: Annotated[
        int | None, Option(min=1, help="Only every Nth part of about a million characters.")
    ] = None,
    min_frequency: Annotated[int, Option(min=1, help="Leave out rarer words.")] = 1,
    max_contexts: Annotated[
        int | None, Option(min=1, help="Keep a triple only if it is among a word's heaviest.")
    ] = None,
    text_field: TextField = "text",
    workers: Workers = None,
    scheduler: Scheduler = None,
) -> None:
    """Build spaces from text."""
    from helpers.memory import SPACES
    from rolebook.corpora.build import SpacePlan, build_spaces

    kinds = tuple(name.strip().lower() for name in ",".join(kind or SPACES).split(","))
    if workers and scheduler:
        raise RolebookError("A cluster has its own workers. Give --workers or --scheduler.")
    settings = sample, min_frequency, max_contexts, every, text_field
    plan = SpacePlan(tuple(paths or ()), tuple(source or ()), kinds, *settings)
    print(*build_spaces(plan, out, workers, scheduler), sep="\n")


@app.command("import")
def import_space(
    file: Annotated[Path, Argument(help="Weighted triples in TypeDM's format, gzipped or not.")],
    out: Annotated[Path, Option(help="The folder that gets the space.")],
) -> None:
    """Turn a text file of triples, of any length, into a space that opens quickly."""
    from rolebook.corpora.importing import import_triples

    for role, links in import_triples(file, out).items():
        print(f"{role}: {', '.join(links) or 'none of its links is in the file'}", file=sys.stderr)
    print(out)


@app.command()
def export(
    space: Annotated[str, Argument(help="typedm, sddm, sddmx or a folder.")],
    out: Annotated[Path, Option(help="The file to write. If it ends in .gz, it is gzipped.")],
) -> None:
    """Write a space in TypeDM's text format."""
    from helpers.memory import open_space
    from helpers.memory.triple_file import write_triples

    if out.is_dir() or (out.parent / "manifest.json").exists():
        raise RolebookError(f"--out must name a file outside any space's folder, not {out}.")
    spare_inputs(out, space)
    write_triples(open_space(space), out)
    print(out)


@app.command()
def train(
    out: Annotated[Path, Option(help="The folder that gets the model.")],
    model: Annotated[str, Option(help=f"One of: {_MODELS}.")] = "labeller",
    sample: Annotated[
        int | None, Option(min=200, help="Use only the first sentences, texts or items of a kind.")
    ] = None,
) -> None:
    """Train a role labeller, a linker of implicit arguments, or the weights of fit."""
    from helpers.io.hub import require_extra
    from helpers.text import Labeller
    from rolebook.training import (
        fit_weights,
        labeller,
        linker,
        meanings,
        pooled_weights,
        word_vectors,
    )

    if model.lower() in ("neural-labeller", "neural-linker"):
        require_extra()
        from rolebook.training import neural_labeller, neural_linker
    if sample and model.lower() in ("linker", "vectors", "meanings"):
        raise RolebookError(f"--model {model} takes no --sample: it always uses all its data.")
    trainers = {
        "labeller": lambda: labeller.train(out, sample),
        "linker": lambda: linker.train(out, Labeller()),
        "neural-labeller": lambda: neural_labeller.train(out, sample),
        "neural-linker": lambda: neural_linker.train(out, Labeller(), sample),
        "fit": lambda: fit_weights.train(out, sample),
        "vectors": lambda: word_vectors.write_vectors(out),
        "pooled": lambda: pooled_weights.train(out, sample),
        "meanings": lambda: meanings.write_meanings(out),
    }
    if model.lower() not in trainers:
        raise unknown("model", model, trainers)
    print(trainers[model.lower()]())


@app.command()
def sources(
    names: Annotated[list[str] | None, Argument(help="Default: every source.")] = None,
    fetch: Annotated[bool, Option("--fetch", help="Fetch them into the cache first.")] = False,
    style: Format = "table",
) -> None:
    """List the third-party data, its licences, and whether it is at hand."""
    from helpers.io.printing import format_name, print_table
    from helpers.sources import overview

    style = format_name(style)
    print_table(overview(names or (), fetch_first=fetch), style)
