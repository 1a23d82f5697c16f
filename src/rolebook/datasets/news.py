"""The book's news articles, each with its day and its outlet."""

import json
from datetime import date

from helpers.sources import fetch
from helpers.text.corpus import read_corpus
from rolebook.texts.comparable import Article

NEWS = "allsides-news"


def read_news() -> list[Article]:
    """The articles of the book's news source."""
    files = {file.stem: file for file in fetch(NEWS).rglob("*.json")}
    fields = ((d, json.loads(files[d.name].read_bytes())) for d in read_corpus(NEWS))
    return [Article(d, date.fromisoformat(about["date"]), about["source"]) for d, about in fields]


def news_texts() -> dict[str, str]:
    """The text of each article, by its name."""
    return {document.name: document.text for document in read_corpus(NEWS)}
