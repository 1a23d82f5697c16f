"""Find the articles of a collection that report one event in different words."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from functools import lru_cache
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from helpers.implicit.induction import is_copy, runs
from helpers.text.corpus import Document
from helpers.text.parser import as_read

LEAST_COSINE = 0.25  # loose, since alignment decides which predicates tell one event
_MOST_DAYS = 1  # later reports tell what happened next
_ROWS_AT_ONCE = 500  # all the cosines of a large collection would not fit in memory


@dataclass(frozen=True)
class Article:
    """A text, with its day and its outlet where they are known."""

    document: Document
    day: date | None = None
    outlet: str = ""


def dated(document: Document) -> Article:
    """A user's file, with its day if its name has one, as in `2020-03-01-flood.txt`."""
    found = re.search(r"(?<!\d)(\d{4})([-_.]?)(\d\d)\2(\d\d)(?!\d)", Path(document.name).name)
    try:
        return Article(document, date(*map(int, found.group(1, 3, 4))) if found else None)
    except ValueError:  # eight digits, but no date
        return Article(document)


def comparable_pairs(
    articles: Sequence[Article], least_cosine: float = LEAST_COSINE
) -> pd.DataFrame:
    """A row for each pair: its `event`, the names `first` and `second`, and their `cosine`.

    Two articles are a pair if their tf-idf cosine is high enough and, as far as is known, they
    are of different outlets and at most a day apart. Of two near copies only the longer is used.
    An event is a group of articles that pairs connect.
    """

    @lru_cache(512)
    def runs_of(number: int) -> set[tuple[str, ...]]:
        return runs(re.findall(r"\w+", as_read(articles[number].document).text.lower()))

    close = [
        (i, j, cosine)
        for i, j, cosine in _alike(articles, least_cosine)
        if not _are_days_apart(articles[i], articles[j])
    ]
    copies = set()
    for i, j, _ in close:
        shorter, longer = sorted((j, i), key=lambda number: len(runs_of(number)))
        if is_copy(runs_of(shorter), runs_of(longer)):
            copies.add(shorter)
    kept = [
        (i, j, cosine)
        for i, j, cosine in close
        if copies.isdisjoint((i, j)) and not _share_an_outlet(articles[i], articles[j])
    ]
    pairs = pd.DataFrame(kept, columns=["first", "second", "cosine"])
    first, second = pairs["first"].astype(int), pairs["second"].astype(int)
    graph = sparse.coo_array((np.ones(len(pairs)), (first, second)), (len(articles),) * 2)
    _, groups = connected_components(graph, directed=False)
    pairs.insert(0, "event", pd.factorize(groups[first])[0])
    for column in ("first", "second"):
        pairs[column] = [articles[number].document.name for number in pairs[column]]
    return pairs.sort_values("event", kind="stable", ignore_index=True)


def _are_days_apart(a: Article, b: Article) -> bool:
    return bool(a.day and b.day and abs((a.day - b.day).days) > _MOST_DAYS)


def _share_an_outlet(a: Article, b: Article) -> bool:
    return a.outlet != "" and a.outlet == b.outlet


def _alike(articles: Sequence[Article], least: float) -> Iterable[tuple[int, int, float]]:
    from sklearn.feature_extraction.text import TfidfVectorizer  # slow to import

    try:
        vectoriser = TfidfVectorizer(stop_words="english", sublinear_tf=True)
        vectors = vectoriser.fit_transform(as_read(each.document).text for each in articles)
    except ValueError:  # no text has a content word
        return
    for start in range(0, len(articles), _ROWS_AT_ONCE):
        cosines = (vectors[start : start + _ROWS_AT_ONCE] @ vectors[start:].T).toarray()
        for i, j in np.argwhere(np.triu(cosines >= least, 1)).tolist():
            yield start + i, start + j, float(cosines[i, j])
