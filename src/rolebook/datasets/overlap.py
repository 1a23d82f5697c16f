"""Keep the wording of every test text out of training.

Sources copy from one another: GUM, FrameNet and TNE all took articles from Wikinews, whose own
articles repeat whole paragraphs. So a text is known by its runs of words, and not by its name.
"""

import re
from collections.abc import Iterator, Set
from functools import cache
from xml.etree import ElementTree

from helpers.sources import fetch
from rolebook.datasets.ecb import ECB_TEST_TOPICS
from rolebook.datasets.gum import gum_texts
from rolebook.datasets.propbank import read_treebank
from rolebook.datasets.semeval import TEST, semeval_text
from rolebook.datasets.tne import tne_texts
from rolebook.datasets.x_amr import x_amr_texts

_RUN = 8  # words; unrelated texts seldom share so many in a row
_SENTENCE = 20  # runs, which is a long sentence; titles and stock phrases come to fewer


def overlaps_a_test(text: str) -> bool:
    """Whether a text has wording of a test text, and so must not be trained on."""
    return overlaps(text, _tested_runs())


def overlaps(text: str, others: Set[int]) -> bool:
    """Whether other texts' runs hold a long sentence's worth of a text, or over half of it.

    >>> story = runs_of("It was a dark and stormy night, and the rain fell in torrents.")
    >>> overlaps("IT WAS A DARK AND STORMY NIGHT - and the rain fell", story)
    True
    >>> overlaps("It was a dark and stormy night, and so we stayed at home.", story)
    False
    """
    runs = runs_of(text)
    shared = len(runs & others)
    return shared >= _SENTENCE or shared > len(runs) / 2


def runs_of(text: str) -> set[int]:
    """A hash of each run of words, whatever their case, spacing and punctuation."""
    words = tuple(re.findall(r"[^\W_]+", text.lower()))
    return {hash(words[start : start + _RUN]) for start in range(len(words) - _RUN + 1)}


@cache
def _tested_runs() -> set[int]:
    return {run for text in _tested_texts() for run in runs_of(text)}


def _tested_texts() -> Iterator[str]:
    """The test splits, and the development splits that set a linker's thresholds."""
    yield from tne_texts(("dev", "test")).values()
    yield from (x_amr_texts("dev") | x_amr_texts("test")).values()
    yield from gum_texts("test").values()
    yield from map(semeval_text, TEST)
    yield from (" ".join(sentence.words) for sentence in read_treebank("test")[0])
    for topic in ECB_TEST_TOPICS:
        for file in (fetch("ecb-plus") / f"ECB+_LREC2014/ECB+/{topic}").glob("*.xml"):
            yield " ".join(ElementTree.parse(file).getroot().itertext())
