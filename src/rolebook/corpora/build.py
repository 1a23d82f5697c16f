"""From text to spaces on disk: parse, extract links, count, prune, describe."""

import shlex
import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from helpers.errors import RolebookError, unknown
from helpers.io.manifests import check_replaceable, write_manifest
from helpers.io.paths import cache, spare_inputs, staged_folder
from helpers.memory import ROLE_LINKS, lmi
from helpers.memory.store import SPACE_FORMAT, SPACES, counts_of, write_tables
from helpers.sources import catalogue
from helpers.text.corpus import CORPORA, Document, read_corpus
from helpers.text.labeller.model import shipped_labeller
from helpers.text.parser import parser_name
from rolebook.corpora.counting import count_links
from rolebook.corpora.files import CONLLU_WORD, PARSED, read_files
from rolebook.corpora.link_cache import LinkCache
from rolebook.corpora.shards import batches

_WARNINGS = 20


@dataclass(frozen=True)
class SpacePlan:
    """What spaces are built from, and how: the options of `rolebook space`."""

    paths: tuple[Path, ...] = ()
    sources: tuple[str, ...] = ()
    kinds: tuple[str, ...] = SPACES
    sample: int | None = None
    min_frequency: int = 1
    max_contexts: int | None = None
    every: int | None = None
    text_field: str = "text"

    def __post_init__(self) -> None:
        if strangers := set(self.kinds) - set(SPACES):
            raise unknown("kind of space", min(strangers), SPACES)
        if not self.paths and not self.sources:
            raise RolebookError("Name some text files, or a corpus with --source.")
        if strangers := set(self.sources) - {"all", *CORPORA}:
            raise unknown("corpus", min(strangers), ("all", *CORPORA))

    def documents(self, skip: Callable[[str], None] = lambda _: None) -> Iterator[Document]:
        """The corpus: the user's files, then the sources."""
        sources = [source for source in CORPORA if {source, "all"} & set(self.sources)]
        parts = (read_files(self.paths, skip, self.text_field), *map(read_corpus, sources))
        documents = chain.from_iterable(islice(part, self.sample) for part in parts)
        # Thinned by whole shards, a smaller corpus needs no parse of its own.
        for batch in islice(batches(documents), 0, None, self.every):
            yield from batch

    def settings(self) -> dict[str, int | None]:
        """The choices that shape the space, beside its text."""
        names = ["sample", "min_frequency", "max_contexts"]
        if self.every:
            names.append("every")
        return {name: getattr(self, name) for name in names}

    def command(self, kind: str, out: Path) -> str:
        """The command line that builds one kind alone."""
        options = [("source", source) for source in self.sources] + [("kind", kind)]
        options += [(name.replace("_", "-"), str(v)) for name, v in self.settings().items() if v]
        if self.text_field != "text":
            options.append(("text-field", self.text_field))
        flags = [part for name, value in options for part in (f"--{name}", value)]
        return shlex.join(["rolebook", "space", *map(str, self.paths), *flags, "--out", str(out)])


def build_spaces(
    plan: SpacePlan, out: Path, workers: int | None = None, scheduler: str | None = None
) -> list[Path]:
    """Build each kind as the folder `out/KIND`, replacing only an earlier space there.

    If one of them cannot be built, none is written.
    """
    kinds = [kind for kind in SPACES if kind in plan.kinds]
    if out.is_file():
        raise RolebookError(f"{out} is a file. --out names the folder that gets the spaces.")
    for kind in kinds:
        check_replaceable(out / kind, "space", SPACE_FORMAT)
        spare_inputs(out / kind, *plan.paths)
    out.mkdir(parents=True, exist_ok=True)  # so that a bad --out does not cost a parse first
    census = _Census()
    links = LinkCache(batches(census.counting(plan.documents(census.skip))), kinds)
    try:
        links.gather(batches(plan.documents()), census.skip, workers, scheduler)
        if not links.folders:
            raise RolebookError(" ".join(["There is no text to build from.", *census.skipped[:1]]))
        with ExitStack() as stack:
            scratch = Path(stack.enter_context(TemporaryDirectory(prefix=".partial-", dir=cache())))
            for kind in kinds:
                draft = stack.enter_context(staged_folder(out / kind))
                tables = count_links(kind, plan.min_frequency, links.folders, scratch)
                if census.skipped and not len(tables["words"]):
                    raise RolebookError(f"There is no text to build from. {census.skipped[0]}")
                sizes = _write_counts(draft, kind, tables, plan)
                write_manifest(
                    draft,
                    "space",
                    SPACE_FORMAT,
                    kind=kind,
                    command=plan.command(kind, out),
                    parser=parser_name() if set(census.words) != {PARSED} else None,
                    **({} if kind == "typedm" else {"labeller": shipped_labeller().digest}),
                    settings=plan.settings(),
                    **census.summary(),
                    **sizes,
                )
    except OSError as error:
        raise RolebookError(
            f"The build stopped: {str(error).splitlines()[0]}. If the disk is full, make room for "
            f"{out} and {cache()}. Then repeat the command, which goes on from where it was."
        ) from error
    if len(census.skipped) > _WARNINGS:
        warnings.warn(
            f"{len(census.skipped):,} are left out. The manifest lists them.", stacklevel=2
        )
    return [out / kind for kind in kinds]


class _Census:
    """How much of each source was read, and what was left out."""

    def __init__(self) -> None:
        self.documents, self.words, self.skipped = Counter[str](), Counter[str](), list[str]()

    def counting(self, documents: Iterable[Document]) -> Iterator[Document]:
        for document in documents:
            source, text = document.source, document.text
            self.documents[source] += 1
            self.words[source] += len(
                CONLLU_WORD.findall(text) if source == PARSED else text.split()
            )
            yield document

    def skip(self, cause: str) -> None:
        self.skipped.append(cause)
        if len(self.skipped) <= _WARNINGS:
            warnings.warn(f"Left out: {cause}", stacklevel=2)

    def summary(self) -> dict[str, Any]:
        digests = {name: source.digest for name, source in catalogue().items()}
        corpus = [
            {"source": s, "digest": digests.get(s), "documents": count, "words": self.words[s]}
            for s, count in self.documents.items()
        ]
        return {"corpus": corpus} | ({"skipped": self.skipped} if self.skipped else {})


def _write_counts(
    folder: Path, kind: str, tables: dict[str, pa.Table], plan: SpacePlan
) -> dict[str, int]:
    counts = counts_of(tables)
    if not (counts["count"] > counts["expected"]).any():
        advice = " Try a lower --min-frequency." if plan.min_frequency > 1 else ""
        raise RolebookError(
            f"The text is too short for {kind}: no triple occurs more often than chance.{advice}"
        )
    if plan.max_contexts:
        tables["triples"] = tables["triples"].filter(_worth_keeping(counts, plan.max_contexts))
    write_tables(folder, tables)
    return {
        "words": len(tables["words"]),
        "triples_counted": len(counts),
        "triples_kept": len(tables["triples"]),
    }


def _worth_keeping(counts: pd.DataFrame, max_contexts: int) -> NDArray[np.bool_]:
    """Which rows of `space_counts` are among the `max_contexts` heaviest of either word.

    A verb's fillers all stay, so that pruning changes no list of fillers and no filler's weight.
    """
    role_links = [link for links in ROLE_LINKS.values() for link in links]
    keep = (counts["link"].isin(role_links) & counts["head"].str.endswith("-v")).to_numpy(copy=True)
    weighted = lmi(counts.assign(row=np.arange(len(counts))))
    words = np.concatenate([weighted[axis].cat.codes for axis in ("dependent", "head")])
    ranks = pd.Series(np.tile(weighted["weight"], 2)).groupby(words).rank("min", ascending=False)
    keep[np.tile(weighted["row"], 2)[ranks <= max_contexts]] = True
    return keep
