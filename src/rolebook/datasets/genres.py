"""Texts of four genres that no linker was trained on, for judging its links by reading."""

import random
import re
from collections.abc import Iterator
from dataclasses import replace

from helpers.implicit.dataset import load_induced
from helpers.sources import fetch
from helpers.text.corpus import Document, read_corpus
from rolebook.datasets.news import NEWS

GENRES = ("news", "fiction", "reviews", "forums")
_WEB = {"reviews": ["reviews"], "forums": ["answers", "newsgroup"]}
_FEWEST, _SHORT, _MOST = 200, 400, 3000  # characters
# Of the longer texts, we read one half and so many of the other while the linker was made.
_READ = {"news": 40, "fiction": 0, "reviews": 100, "forums": 70}
_WEB_LINE = re.compile(r"^# (?:newpar.*|text = (.*))$", re.MULTILINE)


def genre_texts(genre: str) -> list[Document]:
    """The texts of a genre that were never read while the linker was made, in a random order.

    A novel gives a passage from a third of the way in, and a long post its start.
    """
    if genre == "news":
        texts = unseen_news()
    elif genre == "fiction":
        novels = read_corpus("litbank-novels")
        texts = [
            _passage(each, len(each.text) // 3) for each in novels if "Holmes" not in each.text
        ]
    else:
        texts = [_passage(each, 0) for each in _web_texts(_WEB[genre])]
    longer = [each for each in texts if len(each.text) >= _SHORT]
    random.Random(0).shuffle(longer)
    return longer[1::2][_READ[genre] :] + [e for e in texts if _FEWEST <= len(e.text) < _SHORT]


def unseen_news() -> list[Document]:
    """The articles that have no induced instance, and so gave a linker nothing to learn."""
    seen = set(load_induced(model="linear")["document"])
    return [each for each in read_corpus(NEWS) if each.name not in seen]


def _passage(document: Document, offset: int) -> Document:
    """Whole paragraphs, from the first that starts after an offset."""
    start = document.text.find("\n\n", offset) + 2 if offset else 0
    end = document.text.rfind("\n\n", start, start + _MOST)
    return replace(document, text=document.text[start : max(start, end)])


def _web_texts(folders: list[str]) -> Iterator[Document]:
    for folder in folders:
        for file in sorted(fetch("ewt-text").glob(f"**/{folder}/*.conllu")):
            lines = _WEB_LINE.findall(file.read_text("utf-8"))
            text = "".join(f"{line} " if line else "\n\n" for line in lines)
            yield Document("ewt-text", file.stem, text.lstrip() + "\n\n")
