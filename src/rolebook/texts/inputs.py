"""What a command was given: one text, two, or a collection of files."""

import warnings
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from helpers.errors import RolebookError
from helpers.implicit.comparable import comparable_pairs, dated
from helpers.implicit.induction import COLUMNS, induce_pair
from helpers.implicit.recipe import Recipe
from helpers.text.corpus import Document, text_files
from helpers.text.discourse import analyse, checked_file
from helpers.text.propositions import RoleLabeller
from rolebook.texts.collection import induce_by_recipe


def induce_paths(
    paths: Sequence[Path], recipe: Recipe, workers: int | None, labeller: RoleLabeller
) -> pd.DataFrame:
    """Two files are a pair. Anything else is a collection, in which pairs must be found."""
    if len(paths) == 2 and not any(path.is_dir() for path in paths):
        documents = [checked_file(path) for path in paths]
        first, second = (analyse(d.text, d.name, labeller) for d in documents)
        table = induce_pair(first, second, recipe)
        table.insert(len(COLUMNS), "event", 0)
        return table
    documents = read_documents(paths)
    if len(documents) < 2:
        raise RolebookError("Induction needs two texts or more: name two files, or a folder.")
    pairs = comparable_pairs([dated(document) for document in documents])
    if pairs.empty:
        warnings.warn(
            "No two texts are comparable. Name two files to pair them anyway.", stacklevel=2
        )
    paired = {*pairs["first"], *pairs["second"]}
    documents = [document for document in documents if document.name in paired]
    table, _ = induce_by_recipe(documents, pairs, recipe, workers, labeller)
    return table


def read_documents(paths: Sequence[Path]) -> list[Document]:
    """Each file named, and each usable .txt file under each folder named, once."""
    files = {file.resolve(): file for file in text_files(paths)}
    return [document for file in files.values() if (document := _usable(file, file in paths))]


def _usable(file: Path, is_named: bool) -> Document | None:
    """One bad file in a folder need not stop the rest."""
    try:
        return checked_file(file)
    except RolebookError as error:
        if is_named:
            raise
        warnings.warn(f"{error} It is left out.", stacklevel=2)
        return None
