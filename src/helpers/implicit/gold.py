"""Texts whose coreference people have annotated: ECB+ across texts, and GUM within one."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

import pandas as pd

from helpers.sources import fetch
from helpers.text.discourse import Discourse, analyse
from helpers.text.sentences import Token

ECB_TEST_TOPICS = range(36, 46)
_BRACKET = re.compile(r"\((?P<opens>\d+)[^()]*(?P<shut>\))?|(?P<closes>\d+)\)")


class GoldMention(NamedTuple):
    """Characters `start` to `end` refer to the event or the entity that `chain` names."""

    start: int
    end: int
    chain: str
    is_event: bool = False


@dataclass(frozen=True, eq=False)
class Annotated:
    """A text and its gold mentions. Texts of one `story` report one event."""

    discourse: Discourse
    gold: list[GoldMention]
    story: str = ""

    @cached_property
    def by_head(self) -> dict[Token, GoldMention]:
        """Each gold mention under its head in our parse; the shortest, where two share a head."""
        longest_first = sorted(self.gold, key=lambda m: m.start - m.end)
        return {self.head(mention.start, mention.end): mention for mention in longest_first}

    def head(self, start: int, end: int) -> Token:
        """The token that heads some characters in our parse. Of *in Rome* it is *Rome*."""
        tokens = (token for sentence in self.discourse.sentences for token in sentence)
        inside = [t for t in tokens if t.start < end and t.end > start]
        heads = [t for t in inside if t.head is t or t.head not in inside] or inside
        head = max(heads, key=lambda t: (t.pos in ("NOUN", "PROPN", "VERB", "PRON"), t.start))
        return next((token for token in head.dependents("pobj") if token in inside), head)


def read_ecb(topics: Iterable[int]) -> list[Annotated]:
    """The texts of some topics, with gold mentions from the sentences that were validated."""
    folder = fetch("ecb-plus") / "ECB+_LREC2014"
    listed = pd.read_csv(folder / "ECBplus_coreference_sentences.csv")
    validated = listed.groupby(["Topic", "File"])["Sentence Number"].agg(set)
    wanted = set(topics)
    return [
        _ecb_text(folder / "ECB+" / str(topic) / f"{topic}_{file}.xml", numbers)
        for (topic, file), numbers in zip(validated.index, validated, strict=True)
        if topic in wanted
    ]


def same_story(texts: Iterable[Annotated]) -> list[tuple[Annotated, Annotated]]:
    """Each two texts that report one event."""
    return [(a, b) for a, b in combinations(texts, 2) if a.story == b.story]


def _ecb_text(file: Path, validated: set[int]) -> Annotated:
    root = ElementTree.parse(file).getroot()
    is_plus = file.stem.endswith("plus")
    text, places, last, glue = "", {}, None, False
    for token in root.iter("token"):
        number, word = int(token.attrib["sentence"]), (token.text or "").strip()
        if not word or (is_plus and number == 0 and 0 not in validated):  # the page's address
            continue
        # ECB+ keeps no spaces, and the parser reads "U . S ." badly.
        initial = word == "." or (len(word) == 1 and re.search(r"\b[A-Z]\.$", text[-3:]))
        attached = glue or initial or re.fullmatch(r"[-,;:!?%)]|['’]s|n['’]t", word)
        text += "\n\n" if number != last else "" if attached else " "
        places[token.attrib["t_id"]] = (number, len(text), len(text) + len(word))
        text, last, glue = text + word, number, word in "-($"
    chains = {
        source.attrib["m_id"]: relation.get("note") or f"{file.stem}/{relation.attrib['r_id']}"
        for relation in root.iterfind("Relations/*")
        for source in relation.iter("source")
    }
    gold = []
    for markable in root.iterfind("Markables/*"):
        anchors = sorted(places[t] for a in markable if (t := a.attrib["t_id"]) in places)
        if anchors and anchors[0][0] in validated:
            name = markable.attrib["m_id"]
            chain = chains.get(name, f"{file.stem}#{name}")
            gold.append(GoldMention(anchors[0][1], anchors[-1][2], chain, "ACTION" in markable.tag))
    story = f"{file.parent.name}{'ecbplus' if is_plus else 'ecb'}"
    return Annotated(analyse(text, file.stem), gold, story)


def read_gum(split: str) -> list[Annotated]:
    """The news, biographies and fiction of one of GUM's splits: `train`, `dev` or `test`."""
    folder = fetch("gum")
    section = (folder / "splits.md").read_text("utf-8").split(f"## {split}\n")[1].split("##")[0]
    files = (folder / "dep" / f"{name}.conllu" for name in re.findall(r"GUM_\w+", section))
    return [_gum_text(file) for file in files if file.exists()]


def _gum_text(file: Path) -> Annotated:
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
    return Annotated(analyse(text, file.stem), gold)


def _gum_words(file: Path) -> Iterator[tuple[str, str, str]]:
    """Each word, the space after it, and the brackets of the entities that it opens or closes."""
    joined_until, last_space = 0, " "
    for line in file.read_text("utf-8").splitlines():
        if line == "# newpar":
            yield "", "\n\n", ""
        if len(cells := line.split("\t")) < 10 or "." in cells[0]:
            joined_until *= bool(line)
            continue
        notes = dict(note.partition("=")[::2] for note in cells[9].split("|"))
        space = "" if notes.get("SpaceAfter") == "No" else " "
        if "-" in cells[0]:  # "don't", whose parts follow
            joined_until, last_space = int(cells[0].split("-")[1]), space
            continue
        if int(cells[0]) <= joined_until:
            space = last_space if int(cells[0]) == joined_until else ""
        yield cells[1], space, notes.get("Entity", "")
