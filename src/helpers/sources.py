"""Third-party data, pinned in data/sources.toml: found in the cache, a mirror or on GitHub."""

import hashlib
import lzma
import os
import shutil
import tarfile
import tomllib
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path, PurePosixPath

import pandas as pd

from helpers.errors import RolebookError, unknown
from helpers.io.paths import DATA, cache, staged

__all__ = ["SourceUnavailable", "fetch", "overview"]


class SourceUnavailable(RolebookError):
    """A source is not in the cache and no sound copy of it could be had."""


@dataclass(frozen=True)
class Source:
    """Some files of one commit of a GitHub repository."""

    name: str
    use: str
    repo: str
    commit: str
    credit: str
    licence: str
    size: int
    digest: str
    members: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    listed: frozenset[str] = frozenset()

    @property
    def at_hand(self) -> str:
        """Where the source is: `cache`, `mirror`, or `no` if it would have to be downloaded."""
        if _cached(self).is_dir():
            return "cache"
        return "mirror" if _mirrored(self) else "no"


def catalogue() -> dict[str, Source]:
    """Every pinned source, by name."""
    pins = tomllib.loads((DATA / "sources.toml").read_text(encoding="utf-8"))
    for pin in pins.values():
        if listing := pin.pop("members_file", None):
            pin["listed"] = frozenset((DATA / listing).read_text(encoding="utf-8").splitlines())
        for patterns in ("members", "exclude"):
            pin[patterns] = tuple(pin.get(patterns, ()))
    return {name: Source(name=name, **pin) for name, pin in pins.items()}


def fetch(source: str | Source) -> Path:
    """The folder that holds a source's files, laid out as in their repository.

    The digest is checked on every call, so a cached copy that was damaged is replaced.

    Args:
        source: A name that `overview` lists.

    Returns:
        The folder, in the cache.
    """
    if isinstance(source, str):
        source = _pinned(source)
    folder = _cached(source)
    if folder.is_dir() and _digest(folder) == source.digest:
        return folder
    with staged(folder) as draft:
        archive = _mirrored(source) or _download(source, draft.with_name("archive"))
        try:
            _unpack(source, archive, draft)
        except (tarfile.TarError, EOFError, lzma.LZMAError, zlib.error, OSError) as error:
            cause = str(error).splitlines()[0].rstrip(":")
            raise _unsound(source, f"cannot be unpacked ({cause})") from error
        if _digest(draft) != source.digest:
            raise _unsound(source, "does not match its pinned digest")
    return folder


def overview(names: Sequence[str] = (), *, fetch_first: bool = False) -> pd.DataFrame:
    """A row for each source named, or for all: its use, credit, licence and where it is.

    Args:
        names: Some sources; none for all.
        fetch_first: Fetch them into the cache.

    Returns:
        A table of `name`, `use`, `at_hand`, `licence` and `credit`.
    """
    chosen = [_pinned(name) for name in names] or list(catalogue().values())
    if fetch_first:
        for source in chosen:
            fetch(source)
    columns = ["name", "use", "at_hand", "licence", "credit"]
    return pd.DataFrame(
        [[getattr(s, column) for column in columns] for s in chosen], columns=columns
    )


def _pinned(name: str) -> Source:
    pinned = catalogue()
    if name.lower() not in pinned:
        raise unknown("source", name, pinned)
    return pinned[name.lower()]


def _cached(source: Source) -> Path:
    return cache() / "sources" / f"{source.name}-{source.digest[:12]}"


def _mirrored(source: Source) -> Path | None:
    mirror = os.environ.get("ROLEBOOK_MIRROR")
    archive = Path(mirror, f"{source.name}.tar.xz") if mirror else None
    return archive if archive and archive.is_file() else None


def _url(source: Source) -> str:
    host = os.environ.get("ROLEBOOK_GITHUB") or "https://github.com"
    return f"{host.rstrip('/')}/{source.repo}/archive/{source.commit}.tar.gz"


def _unsound(source: Source, fault: str) -> SourceUnavailable:
    origin = _mirrored(source) or _url(source)
    return SourceUnavailable(f"Source {source.name}: {origin} {fault}. Nothing of it was kept.")


def _download(source: Source, archive: Path) -> Path:
    from helpers.io.downloads import cause_of, download  # slow, and most runs find the cache

    try:
        download(_url(source), archive, f"the source {source.name}")
    except OSError as error:
        raise SourceUnavailable(
            f"Source {source.name}: could not download {_url(source)} ({cause_of(error)}). "
            f"Try again online, or set ROLEBOOK_MIRROR to a folder that holds {source.name}.tar.xz."
        ) from error
    return archive


def _is_member(source: Source, path: str) -> bool:
    wanted = path in source.listed or any(fnmatchcase(path, p) for p in source.members)
    return wanted and not any(fnmatchcase(path, p) for p in source.exclude)


def _unpack(source: Source, archive: Path, folder: Path) -> None:
    folder.mkdir()
    size = 0
    with tarfile.open(archive) as tar:
        for member in tar:
            # GitHub puts everything under one top folder. Links and devices are never data.
            path = "/".join(PurePosixPath(member.name).parts[1:])
            if not member.isfile() or not _is_member(source, path):
                continue
            target = (folder / path).resolve()
            if not target.is_relative_to(folder.resolve()):
                raise _unsound(source, f"has a member that would leave the cache ({member.name})")
            size += member.size
            if size > source.size:
                raise _unsound(source, "is larger than its pin says")
            target.parent.mkdir(parents=True, exist_ok=True)
            packed = tar.extractfile(member)
            assert packed is not None  # it is a regular file
            with target.open("wb") as unpacked:
                shutil.copyfileobj(packed, unpacked)


def _digest(folder: Path) -> str:
    files = {f.relative_to(folder).as_posix(): f for f in folder.rglob("*") if f.is_file()}
    lines = (f"{hashlib.sha256(files[p].read_bytes()).hexdigest()}  {p}\n" for p in sorted(files))
    return hashlib.sha256("".join(lines).encode()).hexdigest()
