"""TNE (Elazar and others 2022): news in which people linked noun phrases by prepositions."""

import ast
import gzip
import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Any

import pandas as pd

from helpers.implicit.links import surest_first
from helpers.sources import fetch
from helpers.text import Discourse, Labeller, RoleLabeller, Token
from helpers.text.corpus import Document
from helpers.text.phrases import Phrase
from rolebook.corpora.shards import analyse_all

SOURCE = "tne"
SPLITS = ("train", "dev", "test")
_FILES = {"dev": "data/dev-v1.1.jsonl.gz", "test": "data/test.jsonl.gz"}
_LITERAL = re.compile(r"^\s*var (text|nps|coref|BRIDGING_RESULTS_UNFOLDED) = (.*);\s*$", re.M)


@dataclass(frozen=True, eq=False)
class Annotation:
    """A text's noun phrases as offsets, in order, and the number of each one's entity.

    `links` has the prepositions for each anchor and complement, which are places in `spans`.
    """

    spans: list[tuple[int, int]]
    entities: list[int]
    links: dict[tuple[int, int], set[str]]

    def named_by(self, start: int, end: int) -> int | None:
        """The place of the first phrase that ends inside some characters."""
        return next((n for n, (_, last) in enumerate(self.spans) if start < last <= end), None)


class Gaps:
    """A text's `predicates`, by their offsets, and the `prepositions` of each gap.

    The predicates are the anchors whose last word the text's labeller takes for a nominal one. A
    gap is a predicate and an entity that people linked, where its sentence lacks that entity.
    """

    def __init__(self, text: Discourse, annotation: Annotation) -> None:
        self._annotation = annotation
        nouns = [p.predicate for p in text.propositions if p.predicate.pos == "NOUN"]
        ending_at = {noun.end: noun for noun in nouns}
        self.predicates = {}
        self._present: dict[int, set[int]] = {}
        for anchor, (_, end) in enumerate(annotation.spans):
            if noun := ending_at.pop(end, None):
                sentence = text.sentences[noun.sentence]
                self.predicates[noun.start] = anchor
                self._present[anchor] = {
                    entity
                    for (_, last), entity in zip(annotation.spans, annotation.entities, strict=True)
                    if sentence[0].start < last <= sentence[-1].end
                }
        self.prepositions: dict[tuple[int, int], set[str]] = defaultdict(set)
        for (anchor, complement), prepositions in annotation.links.items():
            entity = annotation.entities[complement]
            if anchor in self._present and entity not in self._present[anchor]:
                self.prepositions[anchor, entity] |= prepositions

    def is_gap(self, predicate: Token, phrase: Phrase) -> bool | None:
        """Whether a listed predicate and a phrase make one. None if `judged` leaves them out."""
        anchor = self.predicates[predicate.start]
        place = self._annotation.named_by(phrase.span[0].start, phrase.span[-1].end)
        entity = None if place is None else self._annotation.entities[place]
        return None if entity in self._present[anchor] else (anchor, entity) in self.prepositions

    def judged(self, links: pd.DataFrame, strict: bool = False) -> pd.DataFrame:
        """The links that count, each with whether it is `right`, and `exact` in its preposition.

        A predicate and an entity count once, at their surest link. A link is left out if its
        predicate is not listed, or if its entity is in the predicate's sentence; with `strict`,
        the latter is wrong.
        """
        seen, kept, right, exact = set(), [], [], []
        surest = surest_first(links)
        for place, link in enumerate(surest.to_dict("records")):
            anchor = self.predicates.get(link["predicate_start"])
            phrase = self._annotation.named_by(link["antecedent_start"], link["antecedent_end"])
            # One that names no entity is wrong, and like no other.
            entity = -1 - place if phrase is None else self._annotation.entities[phrase]
            if anchor is None or (anchor, entity) in seen:
                continue
            if entity in self._present[anchor] and not strict:
                continue
            seen.add((anchor, entity))
            wanted = self.prepositions.get((anchor, entity), set())
            kept.append(place)
            right.append(bool(wanted))
            exact.append(link.get("form") in wanted)
        verdicts = pd.DataFrame({"right": right, "exact": exact}, kept, dtype=bool)
        return surest.loc[kept].join(verdicts)


def read_tne(
    split: str, sample: int | None = None, labeller: RoleLabeller | None = None
) -> list[tuple[Discourse, Annotation]]:
    """The texts of a split, or its first `sample`, each parsed by us and with its annotation."""
    texts, annotations = zip(*islice(_annotated(split), sample), strict=True)
    documents = [Document(SOURCE, f"{split} {n}", text) for n, text in enumerate(texts)]
    return list(zip(analyse_all(documents, labeller or Labeller()), annotations, strict=True))


@cache
def tne_texts(splits: tuple[str, ...] = SPLITS) -> dict[str, str]:
    """Every text of some splits, unparsed, by the name that `read_tne` gives it."""
    return {f"{split} {n}": text for split in splits for n, text in enumerate(_texts(split))}


def _texts(split: str) -> Iterator[str]:
    if split != "train":
        return (text for text, _ in _annotated(split))
    # A page's annotations take far longer to read than its text does.
    pages = (_literals(file, only="text") for file in _training_files(fetch(SOURCE)))
    return (_with_breaks(page["text"])[0] for page in pages)


def _annotated(split: str) -> Iterator[tuple[str, Annotation]]:
    folder = fetch(SOURCE)
    return _pages(folder) if split == "train" else _records(folder / _FILES[split])


def _records(file: Path) -> Iterator[tuple[str, Annotation]]:
    with gzip.open(file, "rt", encoding="utf-8") as lines:
        for record in map(json.loads, lines):
            phrases = record["nps"].values() if isinstance(record["nps"], dict) else record["nps"]
            spans = {each["id"]: (each["first_char"], each["last_char"]) for each in phrases}
            links = [
                (r["anchor"], r["complement"], r["preposition"]) for r in record["np_relations"]
            ]
            yield record["text"], _annotation(spans, record["coref"], links)


def _training_files(folder: Path) -> list[Path]:
    return sorted(folder.glob("data_interface/train/*.html"), key=lambda file: int(file.stem))


def _literals(file: Path, only: str = "") -> dict[str, Any]:
    found = _LITERAL.findall(file.read_text("utf-8"))
    return {name: ast.literal_eval(value) for name, value in found if only in ("", name)}


def _with_breaks(parts: dict[str, Any]) -> tuple[str, list[int]]:
    """On a page, the title and the date run into the first sentence, unlike in the other splits."""
    text, headings = parts["raw_text"], [parts["title"], *parts["subtitles"]]
    breaks = sorted({heading["end_index"] for heading in headings}, reverse=True)
    for offset in breaks:
        text = f"{text[:offset]}\n\n{text[offset:]}"
    return text, breaks


def _pages(folder: Path) -> Iterator[tuple[str, Annotation]]:
    for page in map(_literals, _training_files(folder)):
        text, breaks = _with_breaks(page["text"])
        spans = {}
        for phrase in page["nps"]:
            shift = 2 * sum(offset <= phrase["start_index"] for offset in breaks)
            spans[phrase["id"]] = phrase["start_index"] + shift, phrase["end_index"] + shift
        links = page["BRIDGING_RESULTS_UNFOLDED"]
        triples = [(each["bridge"], each["complement"], each["preposition"]) for each in links]
        yield text, _annotation(spans, page["coref"], triples)


def _annotation(
    spans: dict[Any, tuple[int, int]],
    chains: list[dict[str, Any]],
    links: Iterable[tuple[Any, Any, str]],
) -> Annotation:
    names = sorted(spans, key=spans.__getitem__)
    place = {name: number for number, name in enumerate(names)}
    entities = list(range(len(names)))
    for chain in chains:
        members = [place[name] for name in chain["members"]]
        for member in members:
            entities[member] = min(members)
    prepositions = defaultdict(set)
    for anchor, complement, preposition in links:
        prepositions[place[anchor], place[complement]].add(preposition)
    return Annotation([spans[name] for name in names], entities, dict(prepositions))
