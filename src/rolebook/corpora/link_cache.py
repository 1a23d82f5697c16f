"""Keep each batch's links in the cache as it is done, so that a broken build can go on."""

import zlib
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

from helpers.errors import RolebookError
from helpers.io.manifests import read_manifest, write_manifest
from helpers.io.paths import cache, staged
from helpers.text.corpus import Document
from rolebook.corpora.extraction import Extract, extract, rules_digest
from rolebook.corpora.files import PARSED
from rolebook.corpora.shards import batch_name, read_shard, shard_path
from rolebook.workers import results

LINKS_FORMAT = 1


class LinkCache:
    """The links of a corpus for some kinds of space, in a folder for each batch."""

    def __init__(self, batches: Iterable[list[Document]], kinds: Collection[str]) -> None:
        self._kinds = kinds
        self.folders = [self._folder(batch) for batch in batches]

    def gather(
        self,
        batches: Iterable[list[Document]],
        skip: Callable[[str], None],
        workers: int | None,
        scheduler: str | None,
    ) -> None:
        """Fill the folders that are missing or damaged, from a second reading of the corpus."""
        missing = {folder for folder in self.folders if not _is_whole(folder)}
        shards: dict[str, Path] = {}

        def tasks() -> Iterator[tuple[Any, ...]]:
            for batch in batches:
                folder = self._folder(batch)
                if folder not in missing or str(folder) in shards:
                    continue
                is_parsed = batch[0].source == PARSED
                shard = folder if is_parsed else shard_path(batch)
                shards[str(folder)] = shard
                known = None if is_parsed or read_shard(shard) is None else shard.read_bytes()
                yield str(folder), batch, known, self._kinds, rules_digest(is_parsed)

        work = results(extract, tasks(), len(missing), "Reading", workers, scheduler)
        with closing(work):
            for done in work:
                _keep(done, shards[done.name])
        if len(shards) < len(missing):
            raise RolebookError("The corpus changed while it was read. Repeat the command.")
        for folder in self.folders:
            for cause in read_manifest(folder, "links", LINKS_FORMAT)["skipped"]:
                skip(cause)

    def _folder(self, batch: list[Document]) -> Path:
        rules = f"v{LINKS_FORMAT}-{rules_digest(batch[0].source == PARSED)}"
        return cache() / "links" / "-".join([rules, *self._kinds]) / batch_name(batch)


def _keep(done: Extract, shard: Path) -> None:
    if done.shard:
        with staged(shard) as draft:
            draft.write_bytes(done.shard)
    with staged(Path(done.name)) as draft:
        draft.mkdir()
        for name, content in done.tables.items():
            (draft / f"{name}.parquet").write_bytes(content)
        sums = {f"{name}.parquet": zlib.crc32(content) for name, content in done.tables.items()}
        write_manifest(draft, "links", LINKS_FORMAT, checksums=sums, skipped=done.skipped)


def _is_whole(folder: Path) -> bool:
    try:
        sums = read_manifest(folder, "links", LINKS_FORMAT)["checksums"]
        return all(zlib.crc32((folder / name).read_bytes()) == sums[name] for name in sums)
    except (RolebookError, OSError, LookupError):
        return False
