"""From text to a space on disk: parse, extract links, count, prune, describe."""

import shlex
import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from helpers.cluster import run_all
from helpers.errors import RolebookError, unknown
from helpers.manifests import write_manifest
from helpers.memory.counting import count_links
from helpers.memory.links import Link, typedm_links, word
from helpers.memory.pruning import worth_keeping
from helpers.memory.store import SPACE_FORMAT, counts_of, space_manifest, write_tables
from helpers.paths import cache, staged
from helpers.sources import catalogue
from helpers.text.corpus import CORPORA, Document, read_corpus, read_files
from helpers.text.parser import parser_name
from helpers.text.sentences import TREE_COLUMNS, sentences
from helpers.text.shards import parse_corpus

KINDS = ("typedm",)


@dataclass(frozen=True)
class Recipe:
    """What a space is built from, and how. The fields are the options of `rolebook space`."""

    paths: tuple[Path, ...] = ()
    sources: tuple[str, ...] = ()
    kind: str = "typedm"
    sample: int | None = None
    min_frequency: int = 1
    max_contexts: int | None = None

    def __post_init__(self) -> None:
        if self.kind not in KINDS:
            raise unknown("kind of space", self.kind, KINDS)
        if not self.paths and not self.sources:
            raise RolebookError("Name some text files, or a corpus with --source.")
        for source in set(self.sources) - {"all", *CORPORA}:
            raise unknown("corpus", source, ("all", *CORPORA))

    def documents(self) -> Iterator[Document]:
        """The corpus: the user's files, then the sources."""
        sources = [source for source in CORPORA if {source, "all"} & set(self.sources)]
        for documents in (read_files(self.paths), *map(read_corpus, sources)):
            yield from islice(documents, self.sample)

    def settings(self) -> dict[str, int | None]:
        """The choices that shape the space, beside its text."""
        return {name: getattr(self, name) for name in ("sample", "min_frequency", "max_contexts")}

    def command(self, out: Path) -> str:
        """The command line that builds this space."""
        options = [("source", source) for source in self.sources] + [("kind", self.kind)]
        options += [(name.replace("_", "-"), str(v)) for name, v in self.settings().items() if v]
        flags = [part for name, value in options for part in (f"--{name}", value)]
        return shlex.join(["rolebook", "space", *map(str, self.paths), *flags, "--out", str(out)])


def build_space(recipe: Recipe, out: Path, workers: int | None = None) -> Path:
    """Build the space as the folder `out/KIND`, replacing only an earlier space there."""
    folder = out / recipe.kind
    if folder.exists():
        try:
            space_manifest(folder)
        except RolebookError as error:
            raise RolebookError(f"{error} It was left alone; choose another --out.") from error
    with staged(folder) as draft:
        shards = parse_corpus(recipe.documents, workers)
        if not shards:
            raise RolebookError("There is no text to build a space from.")
        tables = _count(list(dict.fromkeys(shards)), recipe.min_frequency, workers)
        counts = counts_of(tables)
        if not (counts["count"] > counts["expected"]).any():
            raise RolebookError("The text is too short: no triple occurs more often than chance.")
        if recipe.max_contexts:
            tables["triples"] = tables["triples"].filter(worth_keeping(counts, recipe.max_contexts))
        draft.mkdir()
        write_tables(draft, tables)
        write_manifest(
            draft,
            "space",
            SPACE_FORMAT,
            kind=recipe.kind,
            command=recipe.command(out),
            parser=parser_name(),
            settings=recipe.settings(),
            corpus=_corpus_sizes(recipe),
            words=len(tables["words"]),
            triples_counted=len(counts),
            triples_kept=len(tables["triples"]),
        )
    return folder


def _count(shards: list[Path], min_frequency: int, workers: int | None) -> dict[str, pa.Table]:
    with tempfile.TemporaryDirectory(prefix=".partial-", dir=cache()) as scratch:
        links = [Path(scratch, f"links-{shard.name}") for shard in shards]
        spellings = [Path(scratch, f"spellings-{shard.name}") for shard in shards]
        run_all(_extract, zip(shards, links, spellings, strict=True), len(shards), "Links", workers)
        return count_links(links, spellings, min_frequency, Path(scratch))


def _extract(shard: Path, links_file: Path, spellings_file: Path) -> None:
    links: set[Link] = set()
    spellings: Counter[tuple[str, str]] = Counter()
    for sentence in sentences(pq.read_table(shard, columns=TREE_COLUMNS)):
        links.update(typedm_links(sentence))
        spellings.update((t.text.lower() + w[-2:], w) for t in sentence if (w := word(t)))
    columns = {name: [link[i] for link in links] for i, name in enumerate(Link._fields)}
    pq.write_table(pa.table(columns, pa.schema(dict.fromkeys(columns, pa.string()))), links_file)
    rows = [{"form": form, "lemma": lemma, "count": n} for (form, lemma), n in spellings.items()]
    schema = pa.schema({"form": pa.string(), "lemma": pa.string(), "count": pa.int64()})
    pq.write_table(pa.Table.from_pylist(rows, schema), spellings_file)


def _corpus_sizes(recipe: Recipe) -> list[dict[str, object]]:
    documents: Counter[str] = Counter()
    words: Counter[str] = Counter()
    for document in recipe.documents():
        documents[document.source] += 1
        words[document.source] += len(document.text.split())
    digests = {name: source.digest for name, source in catalogue().items()}
    return [
        {"source": s, "digest": digests.get(s), "documents": documents[s], "words": words[s]}
        for s in documents
    ]
