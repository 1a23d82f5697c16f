"""ECB+: news reports whose events and entities are annotated for coreference across texts."""

import re
from collections.abc import Iterable
from itertools import combinations
from pathlib import Path
from xml.etree import ElementTree

import pandas as pd

from helpers.sources import fetch
from helpers.text.corpus import Document
from helpers.text.discourse import analyse_document
from helpers.text.propositions import RoleLabeller
from rolebook.datasets.annotated import Annotated, GoldMention

ECB_TEST_TOPICS = range(36, 46)


def read_ecb(topics: Iterable[int], labeller: RoleLabeller | None = None) -> list[Annotated]:
    """The texts of some topics, with gold mentions from the sentences that were validated."""
    folder = fetch("ecb-plus") / "ECB+_LREC2014"
    listed = pd.read_csv(folder / "ECBplus_coreference_sentences.csv")
    validated = listed.groupby(["Topic", "File"])["Sentence Number"].agg(set)
    wanted = set(topics)
    return [
        _ecb_text(folder / "ECB+" / str(topic) / f"{topic}_{file}.xml", numbers, labeller)
        for (topic, file), numbers in zip(validated.index, validated, strict=True)
        if topic in wanted
    ]


def same_story(texts: Iterable[Annotated]) -> list[tuple[Annotated, Annotated]]:
    """Each two texts that report one event."""
    return [(a, b) for a, b in combinations(texts, 2) if a.story == b.story]


def coreferent_events(first: Annotated, second: Annotated) -> int:
    """How many pairs of gold mentions, one in each text, tell one event."""
    return sum(a.is_event and a.chain == b.chain for a in first.gold for b in second.gold)


def _ecb_text(file: Path, validated: set[int], labeller: RoleLabeller | None) -> Annotated:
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
    return Annotated(analyse_document(Document("ecb-plus", file.stem, text), labeller), gold, story)
