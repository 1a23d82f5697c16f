"""Section 3.3: the resulting data set, stored as offsets into its texts, without the texts."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from helpers.errors import RolebookError, unknown
from helpers.implicit.induction import COLUMNS, QUOTED, SENTENCES
from helpers.io.manifests import check_replaceable, read_manifest, write_manifest
from helpers.io.paths import DATA, staged_folder
from helpers.text.corpus import read_corpus

INDUCED_FORMAT = 1
SHIPPED = DATA / "induced" / "news"
SHIPPED_NEURAL = SHIPPED.with_name("news-neural")
SHIPPED_WITHOUT_LINKER = SHIPPED.with_name("news-without-linker")
INSTANCES = "instances.csv"
_STORED = [column for column in (*COLUMNS, "event") if column not in QUOTED]


def write_induced(out: Path, instances: pd.DataFrame, **fields: Any) -> None:
    """Store instances stand-off, replacing only an earlier data set there."""
    check_replaceable(out, "induced", INDUCED_FORMAT)
    with staged_folder(out) as draft:
        stored = instances.drop(columns=[*QUOTED]).round(4)
        stored.to_csv(draft / INSTANCES, index=False, lineterminator="\n")
        write_manifest(draft, "induced", INDUCED_FORMAT, **fields)


def induced_manifest(
    folder: str | Path | None = None, *, model: str | None = None
) -> dict[str, Any]:
    """How a data set was made: its source, settings and command, and its `funnel` of counts.

    Args:
        folder: What `rolebook induce --out` wrote; None for a shipped data set.
        model: Which shipped one: `neural`, the default, or `linear`.

    Returns:
        Its manifest.json.
    """
    return read_manifest(_folder(folder, model), "induced", INDUCED_FORMAT)


def load_induced(
    folder: str | Path | None = None, *, text: bool = False, model: str | None = None
) -> pd.DataFrame:
    """A shipped data set, or a folder that `rolebook induce --out` wrote.

    Args:
        folder: That folder; None for a shipped data set.
        text: Fetch the source, and put the words beside their offsets: `predicate`, `antecedent`,
            `counterpart_predicate`, `counterpart`, and a `*sentence_text` for each sentence.
        model: Which shipped one: `neural`, the default, or the smaller and less precise `linear`.

    Returns:
        A row for each instance.

    >>> len(load_induced())
    2158
    """
    path = _folder(folder, model)
    source = induced_manifest(path)["source"]
    try:
        table = read_instances(path / INSTANCES)
        table = table[[*_STORED, "confidence"] if "confidence" in table else _STORED]
    except (OSError, ValueError, KeyError) as error:
        raise RolebookError(f"The data set in {path} is damaged: {error}") from error
    return with_text(table, {d.name: d.text for d in read_corpus(source)}) if text else table


def _folder(folder: str | Path | None, model: str | None) -> Path:
    if folder and model:
        raise RolebookError("`model` picks a shipped data set. Give it or a folder, and not both.")
    shipped = {"linear": SHIPPED, "neural": SHIPPED_NEURAL}
    if (name := (model or "neural").strip().lower()) not in shipped:
        raise unknown("model", model, shipped)
    return Path(folder or shipped[name])


def read_instances(file: Path) -> pd.DataFrame:
    """A stand-off table, in which a document called `007` or `null` keeps its name."""
    names = dict.fromkeys(("document", "counterpart_document", "source"), str)
    return pd.read_csv(file, dtype=names, keep_default_na=False)


def with_text(table: pd.DataFrame, texts: Mapping[str, str]) -> pd.DataFrame:
    """Add the words that the offsets point to."""
    columns = {part: part for part in QUOTED} | {f"{part}_text": part for part in SENTENCES}

    def words(part: str) -> list[str]:
        names = table["counterpart_document" if part.startswith("counterpart") else "document"]
        spans = zip(names, table[f"{part}_start"], table[f"{part}_end"], strict=True)
        return [texts[name][start:end] for name, start, end in spans]

    return table.assign(**{column: words(part) for column, part in columns.items()})
