"""A worker's task: from a batch of documents to each spelling and link that occurs in it.

It takes and returns bytes, and touches no file, so a cluster needs no shared disk.
"""

import hashlib
import io
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa
import pyarrow.parquet as pq

from helpers.errors import RolebookError
from helpers.io.paths import PACKAGE
from helpers.memory.links import Link, typedm_links, word
from helpers.memory.role_links import co_argument_links, sddm_links
from helpers.text.corpus import Document
from helpers.text.labeller.model import shipped_labeller
from helpers.text.parser import parse_documents, parser_name, pipeline
from helpers.text.sentences import TREE_COLUMNS, Sentence, sentences, uncollected
from rolebook.corpora.conll import blocks, read_sentence
from rolebook.corpora.files import PARSED
from rolebook.corpora.shards import packed, packed_shard

_TRIPLE = Link._fields[:3]
# Imports run one way, so wherever a rule moves to, it is in one of these folders.
_LAYERS = ("io", "text", "memory")


class Extract(NamedTuple):
    """What a batch gave: Parquet `tables` by name, what was `skipped`, and any new `shard`."""

    name: str
    tables: dict[str, bytes]
    skipped: list[str]
    shard: bytes | None


def rule_files() -> list[Path]:
    """The source files that can decide which links a text gives."""
    return sorted(file for layer in _LAYERS for file in (PACKAGE / layer).rglob("*.py"))


@cache
def rules_digest(is_parsed: bool) -> str:
    """All that decides which links a text gives. A change to any of it outdates the cache."""
    parser = "none" if is_parsed else parser_name()
    digest = hashlib.sha256(f"{shipped_labeller().digest} {parser}".encode())
    for file in rule_files():
        digest.update(file.read_text(encoding="utf-8").encode())
    return digest.hexdigest()[:16]


@uncollected()
def extract(
    name: str, batch: list[Document], shard: bytes | None, kinds: Collection[str], rules: str
) -> Extract:
    """The tables that these kinds of space need. A `shard` spares the parse."""
    is_parsed = batch[0].source == PARSED
    if rules != rules_digest(is_parsed):
        raise RolebookError("A worker has another version of rolebook or its parser than this one.")
    skipped: list[str] = []
    if is_parsed:
        return Extract(name, _tables(list(_read(batch, skipped)), kinds), skipped, None)
    tokens = (
        pq.read_table(io.BytesIO(shard), columns=TREE_COLUMNS) if shard else _parse(batch, skipped)
    )
    new = None if shard or skipped else packed_shard(tokens)
    return Extract(name, _tables(list(sentences(tokens)), kinds), skipped, new)


def _parse(batch: list[Document], skipped: list[str]) -> pa.Table:
    pipeline()  # a missing model is no document's fault
    try:
        return parse_documents(batch)
    except (ValueError, LookupError, RecursionError) as error:
        if len(batch) > 1:  # halving finds the document that is to blame
            halves = batch[: len(batch) // 2], batch[len(batch) // 2 :]
            return pa.concat_tables([_parse(half, skipped) for half in halves])
        skipped.append(f"{batch[0].name} could not be parsed: {error}")
        return parse_documents([])


def _read(batch: list[Document], skipped: list[str]) -> Iterator[Sentence]:
    for document in batch:
        for before, block in blocks(document.text):
            try:
                if sentence := read_sentence(block):
                    yield sentence
            except RolebookError as error:
                skipped.append(
                    f"{document.name}, sentence at line {document.line + before}: {error}."
                )


def _tables(trees: list[Sentence], kinds: Collection[str]) -> dict[str, bytes]:
    spellings = ((t.text.lower() + w[-2:], w) for tree in trees for t in tree if (w := word(t)))
    tables = {"spellings": _counted(("form", "lemma"), spellings)}
    if "typedm" in kinds:
        links = (link for tree in trees for link in typedm_links(tree))
        tables["dependencies"] = _counted(Link._fields, links)
    if "sddm" in kinds or "sddmx" in kinds:
        propositions = [each for found in shipped_labeller().label(trees) for each in found]
        tables["roles"] = _counted(_TRIPLE, sddm_links(propositions))
        tables["co_arguments"] = _counted(_TRIPLE, co_argument_links(propositions))
    return tables


def _counted(columns: Sequence[str], rows: Iterable[tuple[str, ...]]) -> bytes:
    counts = Counter(rows)
    table = {c: pa.array([row[i] for row in counts], pa.string()) for i, c in enumerate(columns)}
    return packed(pa.table(table | {"count": pa.array(counts.values(), pa.int64())}))
