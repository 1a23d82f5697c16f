"""Passages of five genres, in which gaps are labelled: their texts, and how they were drawn."""

import hashlib
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from helpers.implicit import load_induced
from helpers.io.paths import DATA
from helpers.sources import fetch
from helpers.text.corpus import read_corpus
from rolebook.datasets.gum import names_in
from rolebook.datasets.overlap import overlaps, overlaps_a_test, runs_of

_USUAL_WORDS, _MOST_WORDS = 180, 280
_FEWEST_WORDS = 50  # a recipe or a review is often no longer
_OF_A_STORY = 3  # passages in a test, or a few long novels would be all of it
_SENTENCE_END = re.compile(r"""(?<!\b[A-Z])(?<!\b[MDS][rts])(?<!Mrs)[.!?]["'”’)]*\s+|\n\s*\n\s*""")
_WEB = ("reviews", "answers", "email")
_GUIDES, _DIALOGUES = ("whow", "voyage"), ("conversation", "podcast")


class Share(NamedTuple):
    """How many passages a source gives to a genre: from one document, and to each split."""

    genre: str
    source: str
    of_a_document: int
    test: int
    dev: int
    train: int


# Instructions, the web and speech run short, so fiction and news make up the rest.
SHARES = (
    Share("fiction", "litbank-novels", 14, 50, 25, 1000),
    Share("fiction", "fairytales", 5, 50, 25, 1000),
    Share("news", "allsides-news", 1, 50, 25, 1000),
    Share("news", "oanc-slate", 1, 50, 25, 1000),
    Share("instructions", "recipes", 2, 35, 15, 1000),
    Share("instructions", "gum-genres", 9, 65, 35, 1000),
    Share("web", "ewt-text", 12, 100, 50, 1000),
    Share("speech", "gum-genres", 9, 100, 50, 1000),
)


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


def draw() -> pd.DataFrame:
    """Every passage, with each document in one split. The first rows of a split mix the genres."""
    # A linker may learn from the induced data, so its articles stay out of our tests.
    induced = pd.concat(map(load_induced, sorted(DATA.glob("induced/news*"))))
    trained_on = {*induced["document"], *induced["counterpart_document"]}
    rows = []
    for share in SHARES:
        texts, tested = documents(share.source), _tested(share.source)
        names = [name for name in texts if _is_of(share, name)]
        names.sort(key=lambda name: (name not in tested, _lot(name)))
        counts = {"test": 0, "dev": 0, "train": 0}
        for name in names:
            splits = ["test"] if name in tested else [*counts]
            if name in trained_on:
                splits = ["train"]
            if split := next((s for s in splits if counts[s] < getattr(share, s)), None):
                room = min(share.of_a_document, getattr(share, split) - counts[split])
                if share.genre == "fiction" and split != "train":
                    room = min(room, _OF_A_STORY)
                spans = sorted(_cut(texts[name]), key=lambda span: _lot(f"{name} {span}"))[:room]
                rows += [(split, share.genre, share.source, name, *span) for span in spans]
                counts[split] += len(spans)
    table = pd.DataFrame(rows, columns=["split", "genre", "source", "document", "start", "end"])
    table = _without_overlaps(table).sample(frac=1, random_state=0)
    table["turn"] = table.groupby(["split", "genre"]).cumcount()
    table = table.sort_values(["split", "turn", "genre"]).drop(columns="turn")
    numbers = table.groupby("split").cumcount() + 1
    return table.set_index(pd.Index(table["split"] + "-" + numbers.astype(str), name="passage"))


def texts_of(passages: pd.DataFrame) -> pd.Series:
    """The text of each row of a table of `source`, `document`, `start` and `end`."""
    rows = passages[["source", "document", "start", "end"]].itertuples(index=False)
    texts = [documents(source)[name][start:end] for source, name, start, end in rows]
    return pd.Series(texts, passages.index)


def _without_overlaps(passages: pd.DataFrame) -> pd.DataFrame:
    """Outlets share copy, and e-mails quote each other, so a split by document is not enough."""
    texts, is_training = texts_of(passages), passages["split"] == "train"
    recipes = (file.read_text("utf-8") for file in fetch("recipes").glob("data/test/*.txt"))
    held_out = set().union(*map(runs_of, [*texts[~is_training], *recipes]))
    is_copy = texts[is_training].map(lambda t: overlaps(t, held_out) or overlaps_a_test(t))
    return passages.drop(is_copy.index[is_copy])


def _is_of(share: Share, name: str) -> bool:
    if share.source == "gum-genres":
        return (name.split("_")[1] in _GUIDES) == (share.genre == "instructions")
    return "sherlock_holmes" not in name  # SemEval's test is by Conan Doyle


def _tested(source: str) -> set[str]:
    """The documents of a source's own test split, which may go only into ours."""
    if source == "gum-genres":
        return set(names_in(fetch(source), "test"))
    if source == "ewt-text":
        listed = (fetch("ewt-propbank") / "docs/evaluation/ewt.test.txt").read_text("utf-8")
        return {name.replace("/00/", "/").removesuffix(".conllu") for name in listed.split()}
    return {name for name in documents(source) if name.startswith("test/")}


def _lot(name: str) -> str:
    """A random order that is the same on every machine."""
    return hashlib.sha256(name.encode()).hexdigest()


def _cut(text: str) -> Iterator[tuple[int, int]]:
    """Runs of whole sentences, one after another."""
    start = len(text) - len(text.lstrip())
    for end in [*(found.end() for found in _SENTENCE_END.finditer(text)), len(text)]:
        words = len(text[start:end].split())
        if words >= _USUAL_WORDS or (end == len(text) and words >= _FEWEST_WORDS):
            if words <= _MOST_WORDS:
                yield start, start + len(text[start:end].rstrip())
            start = end
