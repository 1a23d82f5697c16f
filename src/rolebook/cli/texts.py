"""Commands on semantic roles and implicit arguments."""

import os
import sys
import warnings
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from helpers.errors import RolebookError
from helpers.io.paths import staged
from rolebook.cli.options import Format, Scheduler, TextField, Workers

app = Typer()

EncoderFolder = Annotated[Path | None, Option(help="A folder with a copy of the encoder.")]
Device = Annotated[str | None, Option(help="For PyTorch: cpu, cuda, mps.")]
Model = Annotated[str | None, Option(help="neural, the default, or linear: quick, but worse.")]
Trained = Annotated[Path | None, Option(help="A folder that `rolebook train` wrote.")]
Confidence = Annotated[float | None, Option(help="From 0 to 1. Higher gives fewer, surer rows.")]


@app.command()
def roles(
    text: Annotated[list[str] | None, Argument(help="One or more sentences.")] = None,
    file: Annotated[Path | None, Option(help="A file or a folder, in place of sentences.")] = None,
    text_field: TextField = "text",
    model: Model = None,
    labeller: Trained = None,
    encoder: EncoderFolder = None,
    device: Device = None,
    style: Format = "table",
) -> None:
    """Label the semantic roles of a text."""
    import pandas as pd

    from helpers.io.printing import format_name, print_quotations
    from helpers.text import Labeller, NeuralLabeller, argument_table
    from helpers.text.corpus import Document
    from helpers.text.language import check_english
    from helpers.text.lexicons import meaning_of
    from helpers.text.sentences import parse_document
    from rolebook.texts.files import read_documents
    from rolebook.texts.models import chosen_model

    style = format_name(style)
    if (text is None) == (file is None):
        raise RolebookError("Give some sentences, or else a text file with --file.")
    check_english(words := " ".join(text or ()), "The text")
    documents = read_documents([file], text_field) if file else [Document("", "", words)]
    if os.path.isfile(words):  # noqa: PTH113 (Path fails on a long name)
        warnings.warn("These words are labelled, and not the file. Add --file.", stacklevel=1)
    choice = chosen_model("labeller", model, labeller, encoder, device)
    if choice.is_neural:
        opened: Labeller = NeuralLabeller(choice.folder, choice.encoder, choice.device)
    else:
        opened = Labeller(choice.folder)
    tables = [argument_table(opened.label(parse_document(each))) for each in documents]
    table = pd.concat([each for each in tables if len(each)] or tables, ignore_index=True)
    table["meaning"] = [*map(meaning_of, table["roleset"], table["role"])]
    shown = ["sentence", "predicate", "roleset", "role", "head", "text", "meaning"]
    if len(documents) > 1:
        names = [d.name for d, rows in zip(documents, tables, strict=True) for _ in rows.index]
        table.insert(0, "document", names)
        shown.insert(0, "document")
    made_by = {"model": choice.name, "weights": choice.weights}
    print_quotations(table[shown] if style == "table" else table, style, made_by=made_by)


@app.command()
def link(
    paths: Annotated[list[Path], Argument(help="Text files in English, or folders of them.")],
    text_field: TextField = "text",
    model: Model = None,
    min_confidence: Confidence = None,
    out: Annotated[
        Path | None, Option(help="A .html page of the filled text, or a .csv, .xlsx or .json file.")
    ] = None,
    broad: Annotated[
        bool, Option("--broad", help="Link as TNE does: loosely, and only across sentences.")
    ] = False,
    linker: Trained = None,
    encoder: EncoderFolder = None,
    device: Device = None,
    workers: Annotated[int | None, Option(min=1, help="Processes; 1 by default.")] = None,
    scheduler: Scheduler = None,
    style: Format = "table",
) -> None:
    """Restore what a text leaves out.

    A link is a guess, and a wrong one can accuse a real person. Check it before you repeat it.
    """
    from helpers.implicit.links import COLUMNS, NOTHING_FOUND
    from helpers.io import printing
    from rolebook.texts.files import link_documents, link_options, read_documents
    from rolebook.texts.models import chosen_model

    style = printing.format_name(style)
    if workers and scheduler:
        raise RolebookError("A cluster has its own workers. Give --workers or --scheduler.")
    if out:
        printing.check_out(out, *paths, also=(".html", ".htm"))
    documents = read_documents(paths, text_field)
    choice = chosen_model("linker", model, linker, encoder, device)
    options = link_options(choice, min_confidence, broad)
    table = link_documents(documents, choice, options, workers or 1, scheduler)
    if table.empty:
        print(NOTHING_FOUND, file=sys.stderr)
    made_by = {"weights": choice.weights}  # a link has a column for its model
    if not out:
        shown = [*COLUMNS[: COLUMNS.index("entity") + 1], "phrase"]
        printing.print_quotations(table[shown] if style == "table" else table, style, "", made_by)
        return
    if out.suffix.lower() in (".html", ".htm"):
        from rolebook.texts.page import links_page

        with staged(out) as draft:
            draft.write_text(links_page({d.name: d.text for d in documents}, table), "utf-8")
    else:
        is_plain = out.suffix.lower() in (".csv", ".tsv")
        printing.save_table(printing.without_formulas(table) if is_plain else table, out, made_by)
    print(out)


@app.command()
def induce(
    paths: Annotated[
        list[Path] | None, Argument(help="Two text files, or a collection: a folder or more files.")
    ] = None,
    text_field: TextField = "text",
    source: Annotated[str | None, Option(help="allsides-news, in place of files.")] = None,
    without: Annotated[
        list[str] | None,
        Option(help="Switch off a restriction or linker; or guards, which means --model linear."),
    ] = None,
    model: Model = None,
    min_confidence: Confidence = None,
    out: Annotated[Path | None, Option(help="With --source, a folder for the data set.")] = None,
    encoder: EncoderFolder = None,
    device: Device = None,
    workers: Workers = None,
    style: Format = "table",
) -> None:
    """Find implicit arguments in texts that tell one event."""
    from helpers.implicit.induction import COLUMNS
    from helpers.io.printing import format_name, print_quotations
    from helpers.text import Labeller
    from rolebook.texts.files import chosen_recipe, induce_paths
    from rolebook.training.induced_data import induce_source

    style = format_name(style)
    if bool(paths) == bool(source):
        raise RolebookError("Name two text files or a folder, or else a collection with --source.")
    if out and not source:
        raise RolebookError("--out goes with --source. To save a table, add: --format csv > FILE")
    recipe = chosen_recipe(without or (), min_confidence, model, encoder, device)
    if source:
        table = induce_source(source, recipe, workers, out, Labeller())
    else:
        table = induce_paths(paths or (), text_field, recipe, workers)
    if out:
        print(out)
    else:
        shown = [*COLUMNS[: COLUMNS.index("counterpart") + 1], "confidence"]
        made_by = {"model": "neural" if recipe.second_look else "linear"}
        print_quotations(table[shown] if style == "table" else table, style, made_by=made_by)
