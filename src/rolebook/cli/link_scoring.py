"""Commands for someone with a linker of their own: data to train it on, and its scores."""

import json
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option, Typer

from helpers.errors import RolebookError
from helpers.io.paths import staged
from rolebook.cli.options import Format

app = Typer()


@app.command()
def gaps(out: Annotated[Path, Option(help="The .jsonl file to write.")]) -> None:
    """Write out the model-labelled gaps with their texts, a passage on each line."""
    from rolebook.datasets.labelled_gaps import read_gaps, with_texts

    _write_lines(out, with_texts(read_gaps()))


@app.command()
def score_links(
    name: Annotated[str, Argument(help="recipes, semeval, x-amr, tne or gaps.")],
    links: Annotated[Path | None, Argument(help="A table of your linker's links.")] = None,
    out: Annotated[Path | None, Option(help="A .jsonl file that gets the texts to link.")] = None,
    split: Annotated[str, Option(help="test, or dev to choose your settings on.")] = "test",
    style: Format = "table",
) -> None:
    """Write out a test set's texts; or score your links of them, beside ours."""
    from helpers.io.printing import format_name, print_table
    from rolebook.replication.linking.evaluation import texts_to_link
    from rolebook.replication.linking.submissions import comparison, read_links, text_records

    style, name, split = format_name(style), name.lower(), split.lower()
    if (links is None) == (out is None):
        raise RolebookError("Name a table of links to score, or else a file for the texts: --out.")
    if links:
        table = read_links(links, needs_role=name == "semeval")
        print_table(comparison(links, table, texts_to_link(name, split), name, split), style)
    elif out:
        _write_lines(out, text_records(name, split))


def _write_lines(out: Path, records: Iterable[Mapping[str, Any]]) -> None:
    if out.suffix.lower() != ".jsonl" or out.is_dir():
        raise RolebookError(f"--out must name a file that ends in .jsonl, not {out}.")
    lines = [json.dumps(record, ensure_ascii=False) + "\n" for record in records]
    with staged(out) as draft:
        draft.write_text("".join(lines), encoding="utf-8")
    print(out)
