"""Shorten the frame files' description of each core role to a name for it."""

import re
import shlex
from pathlib import Path

import pandas as pd

from helpers.io.manifests import check_replaceable, write_manifest
from helpers.io.paths import staged_folder
from helpers.sources import catalogue
from helpers.text.lexicons import MEANINGS_FORMAT, MEANINGS_TABLE
from rolebook.datasets.propbank import read_frames

_NAME, _SOURCE = "meanings", "propbank-frames"
_ASIDE = re.compile(r"\(.*?\)|\[.*?\]|[\"'`]{2}|\"")
_END_OF_NAME = re.compile(r"[,;:(]| -|--|\. | e\.g| i\.e")


def short_name(description: str) -> str:
    """The first of the names in a description, without remarks."""
    return " ".join(_END_OF_NAME.split(_ASIDE.sub("", description))[0].split())


def write_meanings(out: Path) -> Path:
    """Store the table in the folder `out`."""
    check_replaceable(out, _NAME, MEANINGS_FORMAT)
    rows = [
        (roleset.name, role, short_name(description))
        for roleset in read_frames()
        for role, description in roleset.descriptions
    ]
    table = pd.DataFrame(rows, columns=["roleset", "role", "meaning"])
    with staged_folder(out) as draft:
        table.to_parquet(draft / MEANINGS_TABLE, compression="zstd")
        write_manifest(
            draft,
            _NAME,
            MEANINGS_FORMAT,
            sources={_SOURCE: catalogue()[_SOURCE].digest},
            settings={},
            command=shlex.join(["rolebook", "train", "--model", _NAME, "--out", str(out)]),
        )
    return out
