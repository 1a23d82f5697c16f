"""The manifest.json that says what a stored folder is, and in which version of its format."""

import json
from pathlib import Path
from typing import Any

from helpers.errors import RolebookError

MANIFEST = "manifest.json"


def write_manifest(folder: Path, format_name: str, version: int, **fields: Any) -> None:
    """Describe a folder."""
    write_versioned(folder / MANIFEST, format_name, version, **fields)


def write_versioned(file: Path, format_name: str, version: int, **fields: Any) -> None:
    """Write a JSON file that says what it is."""
    content = {"format": f"rolebook-{format_name}", "format_version": version, **fields}
    file.write_text(json.dumps(content, indent=2, ensure_ascii=False) + "\n", encoding="utf-8")


def check_replaceable(folder: Path, format_name: str, newest: int) -> None:
    """Refuse to write where there is something else than an earlier folder of this format."""
    if folder.exists() and not (folder.is_dir() and not any(folder.iterdir())):
        try:
            read_manifest(folder, format_name, newest)
        except RolebookError as error:
            raise RolebookError(f"{error} It was left alone; choose another --out.") from error


def read_manifest(folder: Path, format_name: str, newest: int) -> dict[str, Any]:
    """A folder's manifest, if it is of this format and no newer than we can read."""
    file = folder / MANIFEST
    what = f"{'an' if format_name[0] in 'aeiou' else 'a'} {format_name} folder"
    if not file.is_file():
        inner = sorted(str(m.parent) for m in folder.glob(f"*/{MANIFEST}"))
        hint = f" Did you mean {' or '.join(inner[:3])}?" if inner else ""
        raise RolebookError(f"{folder} is not {what}: it has no {MANIFEST}.{hint}")
    return read_versioned(file, format_name, newest, f"the manifest of {what}")


def read_versioned(file: Path, format_name: str, newest: int, what: str) -> dict[str, Any]:
    """A JSON file of this format, no newer than we can read. `what` describes it for an error."""
    try:
        manifest: dict[str, Any] = json.loads(file.read_bytes())
        ours = manifest["format"] == f"rolebook-{format_name}"
        newer = manifest["format_version"] > newest
    except (ValueError, LookupError, TypeError):
        ours = newer = False
    if not ours:
        raise RolebookError(f"{file} is not {what}.")
    if newer:
        raise RolebookError(
            f"{file} has format version {manifest['format_version']}, and this rolebook reads "
            f"up to {newest}. Upgrade rolebook."
        )
    return manifest


def format_of(folder: Path) -> str:
    """Which of our formats a folder says that it has, in whatever version; empty if none."""
    try:
        name = str(json.loads((folder / MANIFEST).read_bytes())["format"])
    except (OSError, ValueError, LookupError, TypeError):
        return ""
    return name.partition("rolebook-")[2]
