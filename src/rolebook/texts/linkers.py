"""Which linker answers a user, and linking a collection of texts with it."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple, Self

import pandas as pd

from helpers.implicit.linking.model import Linker
from helpers.implicit.linking.protocol import COLUMNS, ArgumentLinker
from helpers.implicit.neural.model import NeuralLinker
from helpers.io.models import asked_for
from helpers.text import analyse
from helpers.text.corpus import Document
from helpers.text.parser import import_without_torch, require_model
from rolebook.workers import results


class LinkerOptions(NamedTuple):
    """How to open a linker. Workers are sent this, and each opens its own."""

    model: str | None = None
    folder: Path | None = None
    encoder: Path | None = None
    device: str | None = None

    def settled(self) -> Self:
        """The same with its model named."""
        model = asked_for("linker", *self)
        require_model()  # before a long download
        return self._replace(model=model or "neural")


@lru_cache(1)
def open_linker(options: LinkerOptions) -> ArgumentLinker:
    """The linker of some `settled` options."""
    if options.model == "neural":
        return NeuralLinker(options.folder, options.encoder, options.device or "cpu")
    import_without_torch()
    return Linker(options.folder)


def link_collection(
    documents: Sequence[Document],
    options: LinkerOptions,
    min_confidence: float | None,
    workers: int = 1,
    scheduler: str | None = None,
) -> pd.DataFrame:
    """The links of all the documents, in their order."""
    tasks = [(number, each, options, min_confidence) for number, each in enumerate(documents)]
    if len(tasks) == 1 and not scheduler:
        return _link(*tasks[0])[1]
    tables = dict(results(_link, tasks, len(tasks), "Linking", workers, scheduler))
    found = [tables[number] for number in sorted(tables) if len(tables[number])]
    return pd.concat(found, ignore_index=True) if found else pd.DataFrame(columns=COLUMNS)


def _link(
    number: int, document: Document, options: LinkerOptions, least: float | None
) -> tuple[int, pd.DataFrame]:
    linker = open_linker(options)
    text = analyse(document.text, document.name)
    return number, linker.link(text) if least is None else linker.link(text, least)
