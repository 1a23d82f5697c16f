"""GUM: texts of several genres, annotated for coreference within each."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from helpers.sources import fetch
from helpers.text.corpus import Document
from helpers.text.discourse import analyse_document
from helpers.text.propositions import RoleLabeller
from rolebook.datasets.annotated import Annotated, GoldMention

_BRACKET = re.compile(r"\((?P<opens>\d+)[^()]*(?P<shut>\))?|(?P<closes>\d+)\)")


def read_gum(split: str, labeller: RoleLabeller | None = None) -> list[Annotated]:
    """The news, biographies and fiction of one of GUM's splits: `train`, `dev` or `test`."""
    return [_gum_text(file, labeller) for file in _files(split)]


def gum_texts(split: str) -> dict[str, str]:
    """The texts of a split, unparsed, by their names."""
    return {
        file.stem: "".join(word + space for word, space, _ in _gum_words(file))
        for file in _files(split)
    }


def names_in(folder: Path, split: str) -> list[str]:
    """The documents of a split, of every genre, as a copy of GUM in `folder` lists them."""
    section = (folder / "splits.md").read_text("utf-8").split(f"## {split}\n")[1].split("##")[0]
    return re.findall(r"GUM_\w+", section)


def _files(split: str) -> list[Path]:
    folder = fetch("gum")
    files = (folder / "dep" / f"{name}.conllu" for name in names_in(folder, split))
    return [file for file in files if file.exists()]


def _gum_text(file: Path, labeller: RoleLabeller | None) -> Annotated:
    text, gold = "", []
    opened: dict[str, list[int]] = defaultdict(list)
    for word, space, brackets in _gum_words(file):
        start, end = len(text), len(text) + len(word)
        text += word + space
        for bracket in _BRACKET.finditer(brackets):
            if bracket["opens"]:
                opened[bracket["opens"]].append(start)
            if chain := bracket["closes"] or (bracket["shut"] and bracket["opens"]):
                gold.append(GoldMention(opened[chain].pop(), end, chain))
    return Annotated(analyse_document(Document("gum", file.stem, text), labeller), gold)


def _gum_words(file: Path) -> Iterator[tuple[str, str, str]]:
    """Each word, the space after it, and the brackets of the entities that it opens or closes."""
    joined_until, last_space = 0, " "
    for line in file.read_text("utf-8").splitlines():
        if line == "# newpar":
            yield "", "\n\n", ""
        if len(cells := line.split("\t")) < 10 or "." in cells[0]:
            if not line:
                joined_until = 0
            continue
        notes = dict(note.partition("=")[::2] for note in cells[9].split("|"))
        space = "" if notes.get("SpaceAfter") == "No" else " "
        if "-" in cells[0]:  # "don't", whose parts follow
            joined_until, last_space = int(cells[0].split("-")[1]), space
            continue
        if int(cells[0]) <= joined_until:
            space = last_space if int(cells[0]) == joined_until else ""
        yield cells[1], space, notes.get("Entity", "")
