"""Linking and induction on a user's files: one text, two, or a collection."""

import warnings
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import pandas as pd

from helpers.errors import RolebookError
from helpers.implicit import GUARDS, ArgumentLinker, Linker, NeuralLinker, SecondLook
from helpers.implicit.induction import COLUMNS, induce_pair
from helpers.implicit.links import checked_confidence
from helpers.implicit.recipe import Recipe, check_suits, recipe_of, switched_off
from helpers.text.corpus import Document
from helpers.text.discourse import analyse_document
from rolebook.corpora.files import corpus_files, read_files
from rolebook.texts.collection import induce_by_recipe
from rolebook.texts.comparable import comparable_pairs, dated
from rolebook.texts.models import ModelChoice, chosen_model
from rolebook.workers import NEURAL_WORKER, PARSING_WORKER, results, room_for


def read_documents(paths: Sequence[Path], field: str) -> list[Document]:
    """The texts of some files and folders. A file that is named must give at least one."""
    documents = []
    for file in corpus_files(paths):
        faults: list[str] = []
        found = list(read_files([file], faults.append, field, whole=True))
        if not found and not faults:
            faults.append(f"{file} is empty.")
        if not found and file in paths:
            raise RolebookError(faults[0])
        for fault in faults:
            warnings.warn(f"{fault} It is left out.", stacklevel=2)
        documents += found
    if not documents:
        raise RolebookError("None of the files can be read as a text.")
    return documents


def link_documents(
    documents: Sequence[Document],
    choice: ModelChoice,
    options: Mapping[str, Any],
    workers: int,
    scheduler: str | None,
) -> pd.DataFrame:
    """The links of all the documents, in their order. The `options` are for the linker's `link`."""
    tasks = [(number, each, choice, options) for number, each in enumerate(documents)]
    if len(tasks) == 1 and not scheduler:
        return _link(*tasks[0])[1]
    bytes_each = NEURAL_WORKER if choice.is_neural else PARSING_WORKER
    if workers > 1 and (room := room_for(bytes_each)) < min(workers, len(tasks)):
        warnings.warn(f"The cores and the memory allow only --workers {room}.", stacklevel=2)
        workers = room
    tables = dict(results(_link, tasks, len(tasks), "Linking", workers, scheduler))
    # An empty table's columns have no types, and would spoil those of the rest.
    found = [tables[number] for number in sorted(tables) if len(tables[number])]
    return pd.concat(found, ignore_index=True) if found else tables[0]


@lru_cache(1)
def open_linker(choice: ModelChoice) -> ArgumentLinker:
    """The chosen linker, opened once in each process."""
    if choice.is_neural:
        return NeuralLinker(choice.folder, choice.encoder, choice.device)
    return Linker(choice.folder)


def _link(
    number: int, document: Document, choice: ModelChoice, options: Mapping[str, Any]
) -> tuple[int, pd.DataFrame]:
    return number, open_linker(choice).link(analyse_document(document), **options)


def link_options(choice: ModelChoice, min_confidence: float | None, broad: bool) -> dict[str, Any]:
    """The arguments of the chosen linker's `link` that are not left at their defaults."""
    if broad and not choice.is_neural:
        raise RolebookError("--broad goes with the neural linker.")
    options: dict[str, Any] = {"broad": True} if broad else {}
    if min_confidence is not None:
        options["min_confidence"] = checked_confidence(min_confidence)
    return options


def chosen_recipe(
    without: Iterable[str],
    min_confidence: float | None,
    model: str | None,
    encoder: Path | None,
    device: str | None,
) -> Recipe:
    """The recipe of induction. Its options are checked before any model is opened."""
    off = switched_off(without)
    if min_confidence is not None:
        checked_confidence(min_confidence)
    if model is None and off.intersection(GUARDS):
        model = "linear"  # only it has guards, so to name one is to name it
    choice = chosen_model("model", model, None, encoder, device)
    check_suits(off, choice.is_neural)
    second_look = SecondLook(choice.encoder, choice.device) if choice.is_neural else None
    return recipe_of(off, second_look, min_confidence)


def induce_paths(
    paths: Sequence[Path], field: str, recipe: Recipe, workers: int | None
) -> pd.DataFrame:
    """Two files of one text each are a pair. In any other collection, pairs must be found."""
    documents = read_documents(paths, field)
    if len(paths) == 2 and len(documents) <= 2 and not any(path.is_dir() for path in paths):
        first, second = map(analyse_document, (documents[0], documents[-1]))
        table = induce_pair(first, second, recipe)
        table.insert(len(COLUMNS), "event", 0)
        return table
    if len(documents) < 2:
        raise RolebookError("Induction needs two texts or more: name two files, or a folder.")
    pairs = comparable_pairs([dated(document) for document in documents])
    if pairs.empty:
        warnings.warn(
            "No two texts are comparable. Name two files to pair them anyway.", stacklevel=2
        )
    paired = {*pairs["first"], *pairs["second"]}
    documents = [document for document in documents if document.name in paired]
    table, _ = induce_by_recipe(documents, pairs, recipe, workers)
    return table
