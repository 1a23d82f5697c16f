"""Another linker's links of a test set: its texts out, its table in, and its scores beside ours."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from helpers.errors import RolebookError
from helpers.io.tables import read_table
from helpers.results import recorded
from rolebook.replication.linking.evaluation import TextToLink, judged, texts_to_link
from rolebook.replication.measures import difference, scores

_OFFSETS = ["predicate_start", "antecedent_start", "antecedent_end"]
_OPTIONAL = ["role", "form", "entity", "confidence"]
_LONGEST = 40  # words: an antecedent is right if it holds the filler, so it may not hold everything


def text_records(name: str, split: str) -> Iterator[dict[str, Any]]:
    """Each text with its `id`; and its `slots`, where the test gives those."""
    for each in texts_to_link(name, split):
        slots = [{"predicate_start": start, "role": role} for start, role in each.slots]
        yield {"id": each.text.name, "text": each.text.text} | ({"slots": slots} if slots else {})


def read_links(path: Path, needs_role: bool) -> pd.DataFrame:
    """A table of links, indexed by line, with every column that a judge may ask for."""
    needed = ["document", *_OFFSETS, *(["role"] if needs_role else [])]
    expected = f"a header with {', '.join(needed)}"
    table, _, _ = read_table(path, lambda cells: set(needed) <= set(map(_name, cells)), expected)
    table = table.rename(columns=_name)
    table = table.loc[:, ~table.columns.duplicated()].reindex(columns=[*needed[:4], *_OPTIONAL])
    table = table.fillna("").astype(str).apply(lambda cells: cells.str.strip())
    table["confidence"] = table["confidence"].replace("", "1").str.replace(",", ".")
    for column in [*_OFFSETS, "confidence"]:
        numbers = pd.to_numeric(table[column], errors="coerce")
        if len(lines := table.index[numbers.isna() | ((numbers % 1 != 0) & (column in _OFFSETS))]):
            cell = table.loc[lines[0], column]
            raise RolebookError(f"{path}, line {lines[0]}: {cell!r} cannot be a {column}.")
        table[column] = numbers.astype(int if column in _OFFSETS else float)
    return table.assign(role=table["role"].str.upper(), form=table["form"].str.lower())


def _name(heading: str) -> str:
    return "_".join(heading.lower().split())


def comparison(
    path: Path, links: pd.DataFrame, texts: Sequence[TextToLink], name: str, split: str
) -> pd.DataFrame:
    """The scores of some links. On a test split, ours too, and the paired difference in F1."""
    words = {each.text.name: each.text.text for each in texts}
    # `rolebook link` names a text by its line in the file of texts.
    on_line = {str(number): each.text.name for number, each in enumerate(texts, start=1)}
    lines = links["document"].str.extract(r"\.jsonl, line (\d+)$", expand=False)
    links = links.assign(document=lines.map(on_line).fillna(links["document"]))
    antecedents = []
    for line, document, predicate, start, end in links[["document", *_OFFSETS]].itertuples():
        if document not in words:
            raise RolebookError(f"{path}, line {line}: {name}'s {split} split has no {document!r}.")
        text = words[document]
        antecedents.append(text[start:end])
        if min(predicate, start) < 0 or end > len(text) or not text[predicate:][:1].strip():
            raise RolebookError(f"{path}, line {line}: an offset is outside the text's words.")
        if not 0 < len(antecedents[-1].split()) <= _LONGEST:
            raise RolebookError(f"{path}, line {line}: an antecedent has 1 to {_LONGEST} words.")
    links = links.assign(antecedent=antecedents)
    tables = (links[links["document"] == each.text.name] for each in texts)
    counts = judged(texts, tables).counts(-float("inf"))
    rows = [{"system": path.name, **scores(counts)}]
    if split == "test":
        ours = recorded("neural_linking", "counts").query("data == @name").astype({"unit": str})
        ours = ours.set_index("unit").loc[counts.index]
        lead = difference(counts, ours)
        rows[0] |= {"f1_difference": lead.difference, "ci_low": lead.ci_low}
        rows[0] |= {"ci_high": lead.ci_high, "p": lead.p}
        rows.append({"system": "rolebook", **scores(ours)})
    return pd.DataFrame(rows).filter(regex="^(?!precision_|recall_)")
