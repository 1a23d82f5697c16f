"""Parse a corpus once, into Parquet shards that every later step reads."""

import hashlib
import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from helpers.io.paths import cache, staged
from helpers.text.corpus import Document
from helpers.text.discourse import Discourse, discourse_of
from helpers.text.parser import parse_documents, parser_name
from helpers.text.propositions import RoleLabeller
from rolebook.workers import run_all

SHARD_FORMAT = 2
_TIDYING = 2  # raise it when a user's text comes to be read otherwise
SHARD_CHARACTERS = 1_000_000  # about 15 seconds of parsing, the most that an interruption wastes


def parse_corpus(read: Callable[[], Iterable[Document]], workers: int | None = None) -> list[Path]:
    """Parse the documents that `read()` yields, and return their shards in order.

    The corpus is read twice, to plan and then to parse, and is never held in memory.
    """
    shards = [shard_path(batch) for batch in batches(read())]
    missing = {shard for shard in shards if read_shard(shard) is None}
    planned = zip(batches(read()), shards, strict=True)
    pending = ((batch, shard) for batch, shard in planned if shard in missing)
    run_all(_write_shard, pending, len(missing), "Parsing", workers)
    return shards


def analyse_all(documents: Sequence[Document], labeller: RoleLabeller) -> Iterator[Discourse]:
    """Each of some documents with distinct names, parsed through the cache, and labelled."""
    shards = parse_corpus(lambda: documents, workers=1)
    for batch, shard in zip(batches(documents), shards, strict=True):
        tokens = pq.read_table(shard)
        for document in batch:
            its_tokens = tokens.filter(pc.field("document") == document.name)
            yield discourse_of(document, its_tokens, labeller)


def batches(documents: Iterable[Document]) -> Iterator[list[Document]]:
    """Whole documents of one source, so that adding a source leaves the others' shards valid."""
    batch: list[Document] = []
    size = 0
    for document in documents:
        if batch and (size >= SHARD_CHARACTERS or document.source != batch[0].source):
            yield batch
            batch, size = [], 0
        batch.append(document)
        size += len(document.text)
    if batch:
        yield batch


def batch_name(batch: list[Document]) -> str:
    """A name made from the text, so that no change to it can reuse an old shard."""
    documents = []
    for document in batch:
        line = [document.line] if document.line > 1 else []
        headings = ["headings"] if document.has_headings else []
        reading = [_TIDYING, document.is_markdown, document.words] if document.is_users else []
        documents.append(
            [document.source, document.name, document.text, *line, *headings, *reading]
        )
    content = json.dumps(documents)
    return hashlib.sha256(content.encode()).hexdigest()[:24]


def shard_path(batch: list[Document]) -> Path:
    """Where the cache keeps this parser's analysis of some documents."""
    return cache() / "shards" / f"v{SHARD_FORMAT}-{parser_name()}" / f"{batch_name(batch)}.parquet"


def read_shard(shard: Path) -> pa.Table | None:
    """A shard's tokens; None if it is missing or damaged, and must be parsed again."""
    try:
        return pq.ParquetFile(shard, page_checksum_verification=True).read()
    except (OSError, pa.ArrowException):
        return None


def packed(table: pa.Table, **about: str) -> bytes:
    """A table as the bytes of a Parquet file, in which damage can be detected."""
    sink = pa.BufferOutputStream()
    table = table.replace_schema_metadata(about)
    pq.write_table(table, sink, compression="zstd", write_page_checksum=True)
    return bytes(sink.getvalue())


def packed_shard(tokens: pa.Table) -> bytes:
    """The content of a shard."""
    return packed(tokens, format=str(SHARD_FORMAT), parser=parser_name())


def _write_shard(documents: list[Document], shard: Path) -> None:
    with staged(shard) as draft:
        draft.write_bytes(packed_shard(parse_documents(documents)))
