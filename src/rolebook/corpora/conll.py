"""Sentences that someone else has parsed, in CoNLL-U."""

import re
from collections.abc import Iterator
from typing import Any
from unicodedata import normalize

import conllu
from conllu.exceptions import ParseException

from helpers.errors import RolebookError
from helpers.text.corpus import FILES, Document, GivenWord
from helpers.text.sentences import Sentence, Token
from helpers.text.tidying import mended
from rolebook.corpora.universal import to_spacy

_TAG_OF_POS = {"NOUN": "NN", "PROPN": "NNP", "ADJ": "JJ", "ADV": "RB", "DET": "DT", "NUM": "CD"}
_TAG_OF_POS |= {"PRON": "PRP", "ADP": "IN", "SCONJ": "IN", "CCONJ": "CC", "PUNCT": "."}
_UNIVERSAL = {*_TAG_OF_POS, "AUX", "CONJ", "INTJ", "PART", "SPACE", "SYM", "VERB", "X"}
_FAMILIES = {"NOUN": "NN", "VERB": "VB", "ADJ": "JJ"}
_WH_WORDS = {"how", "what", "when", "where", "which", "who", "whom", "whose", "why"}


def blocks(text: str) -> Iterator[tuple[int, str]]:
    """The lines of each sentence, and how many lines come before them."""
    line = 0
    for block in re.split(r"(\n\s*\n)", text):
        if block.strip():
            yield line, block
        line += block.count("\n")


def written_out(name: str, lines: str, line: int) -> Document:
    """The text of some `lines` that start at a file's `line`, with their tokens and sentences."""
    text, words = "", []
    for before, block in blocks(lines):
        try:
            rows = _rows(block)
        except RolebookError as error:
            raise RolebookError(f"{name}, sentence at line {line + before}: {error}.") from error
        space = "\n\n" if re.search(r"^# *newpar", block, re.M) else " "
        whole: Any = None  # the last multiword token
        for row in rows:
            if not isinstance(row["id"], int):
                whole = row if row["id"][1] == "-" else whole
                continue
            text += space if text else ""
            words.append(GivenWord(len(text), len(text) + len(row["form"]), row["id"] == 1))
            text += row["form"]
            last = whole["id"][2] if whole else 0
            misc = (whole if row["id"] == last else row).get("misc") or {}
            space = "" if row["id"] < last or misc.get("SpaceAfter") == "No" else " "
    return Document(FILES, name, text, words=tuple(words))


def _rows(block: str) -> list[Any]:
    if "\0" in block:
        raise RolebookError("it is not UTF-8 text")
    try:
        rows = [row for parsed in conllu.parse(normalize("NFC", block)) for row in parsed]
    except (ParseException, ValueError) as error:
        raise RolebookError(f"it is not CoNLL-U ({error})") from error
    if not all(row["id"] is not None and row["form"].strip() for row in rows):
        raise RolebookError("a word lacks its number or its form")
    return rows


def read_sentence(block: str) -> Sentence:
    """One sentence in spaCy's scheme. A multiword token gives its words; an empty node, nothing."""
    rows = [row for row in _rows(block) if isinstance(row["id"], int)]
    if any(row.get(key) in (None, "_") for row in rows for key in ("upos", "head", "deprel")):
        raise RolebookError("a word lacks its part of speech, its head or its relation")
    if tag := next((row["upos"] for row in rows if row["upos"].upper() not in _UNIVERSAL), None):
        raise RolebookError(
            f"its fourth column has the tag {tag!r}, and needs universal ones such as NOUN and "
            "VERB. Penn Treebank tags belong in the fifth"
        )
    if rows and all(row["lemma"] == "_" for row in rows):
        raise RolebookError("it has no lemmas")
    _check_tree(rows)
    sentence, start = [], 0
    for index, row in enumerate(rows):
        text, pos = row["form"], row["upos"].upper()
        lemma = mended(text, text.lower() if row["lemma"] == "_" else row["lemma"], pos)
        sentence.append(Token(index, text, lemma, pos, _tag(row), row["deprel"].lower(), 0, start))
        start += len(text) + 1
    for token, row in zip(sentence, rows, strict=True):
        token.head = sentence[row["head"] - 1] if row["head"] else token
        if token.head is token:
            token.dep = "root"
        else:
            token.head.children.append(token)
    to_spacy(sentence)
    return sentence


def _check_tree(rows: list[Any]) -> None:
    if [row["id"] for row in rows] != list(range(1, len(rows) + 1)):
        raise RolebookError("its words are not numbered 1, 2, 3; is a blank line missing?")
    reached, level = 0, {0}
    while level := {row["id"] for row in rows if row["head"] in level}:
        reached += len(level)
    if reached < len(rows) or sum(row["head"] == 0 for row in rows) > 1:
        raise RolebookError("its heads do not form a tree")


def _tag(row: Any) -> str:
    """The Penn Treebank's tag: the file's own if it is one, and otherwise from the features."""
    tag, pos, features = row["xpos"] or "", row["upos"].upper(), row["feats"] or {}
    if tag and tag != pos and tag.startswith(_FAMILIES.get(pos, "")):
        return tag
    if pos in ("VERB", "AUX"):
        is_past = features.get("Tense") == "Past"
        if features.get("VerbForm") in ("Part", "Ger"):
            return "VBN" if is_past else "VBG"
        if features.get("VerbForm") == "Fin" and features.get("Mood") != "Imp":
            return "VBD" if is_past else "VBZ" if row["form"].lower().endswith("s") else "VBP"
        return "VB"
    if pos == "PART":
        return {"to": "TO", "not": "RB"}.get(row["lemma"], "POS")
    if row["lemma"] in _WH_WORDS or features.get("PronType") == "Rel":
        return "WRB" if pos == "ADV" else "WP"
    plural = "S" if pos in ("NOUN", "PROPN") and features.get("Number") == "Plur" else ""
    degree = {"Cmp": "R", "Sup": "S"}.get(features.get("Degree", ""), "")
    return _TAG_OF_POS.get(pos, "XX") + plural + degree
