"""The texts of the passages in which gaps are labelled. book/gaps.md says how they were drawn."""

from functools import cache
from pathlib import Path

import pandas as pd

from helpers.sources import fetch
from helpers.text.corpus import read_corpus

_WEB = ("reviews", "answers", "email")
_DIALOGUES = ("conversation", "podcast")


@cache
def documents(source: str) -> dict[str, str]:
    """A source's texts by their names. The passages' offsets point into these."""
    if source in ("litbank-novels", "allsides-news", "oanc-slate"):
        return {document.name: document.text for document in read_corpus(source)}
    folder = fetch(source)
    if source == "recipes":
        return {file.stem: file.read_text("utf-8") for file in folder.glob("data/train/*.txt")}
    if source == "fairytales":
        sections = {file: pd.read_csv(file)["text"] for file in folder.rglob("*.csv")}
        return {f"{f.parent.name}/{f.stem}": "\n\n".join(text) for f, text in sections.items()}
    if source == "gum-genres":
        return {file.stem: _written(file) for file in folder.glob("dep/*.conllu")}
    files = (file for kind in _WEB for file in folder.rglob(f"{kind}/*.conllu"))
    return {f"{file.parent.name}/{file.stem}": _written(file) for file in files}


def _written(file: Path) -> str:
    """The text of a CoNLL-U file. In a dialogue, each turn begins with its speaker's name."""
    is_dialogue = any(f"_{kind}_" in file.name for kind in _DIALOGUES)
    paragraphs, speaker = [""], ""
    for line in file.read_text("utf-8").splitlines():
        key, _, value = line.partition(" = ")
        if key in ("# newpar", "# newpar id") and not is_dialogue:
            paragraphs.append("")
        elif key == "# speaker" and is_dialogue and value != speaker:
            speaker = value
            paragraphs.append(f"{speaker}: ")
        elif key == "# text":
            paragraphs[-1] += f"{value} "
    return "\n\n".join(paragraph.strip() for paragraph in paragraphs if paragraph)


def texts_of(passages: pd.DataFrame) -> pd.Series:
    """The text of each row of a table of `source`, `document`, `start` and `end`."""
    rows = passages[["source", "document", "start", "end"]].itertuples(index=False)
    texts = [documents(source)[name][start:end] for source, name, start, end in rows]
    return pd.Series(texts, passages.index)
