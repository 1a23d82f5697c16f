"""A user's text without what is no part of its sentences: markup, cues, labels and citations."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from helpers.text.edits import Tidied
from helpers.text.markdown import PARAGRAPH, markdown_edits

FIRST_PERSON = {"i", "me", "my", "mine", "myself"}

_LICENCE = re.compile(
    r"\A.{0,5000}?^\*{3} ?START OF TH\w+ PROJECT GUTENBERG.*?\*{3}"
    r"|^\*{3} ?END OF TH\w+ PROJECT GUTENBERG.*",
    re.M | re.S,
)
_DASH = re.compile(r"(?<=[^\s\d-])--+(?!>)")  # as a typewriter has it
_BULLET = re.compile(r"^[ \t]*[•◦▪▫‣⁃·●○■□►➢✓\uf0b7]", re.M)  # the last is Word's

_TIME = r"(?:\d+:)?\d\d?:\d\d(?:[.,]\d+)?"
# The head of a cue in SubRip, WebVTT or SubViewer: its times, and above them perhaps its name.
_CUE = re.compile(
    rf"(?:\A\s*|\n[ \t\r]*\n|\n(?=\d+\r?\n))(?:.+\n)?{_TIME}(?: *--> *{_TIME}.*|,{_TIME}\r?$)", re.M
)
_NO_CUE = re.compile(r"(?:\A|\n\r?\n)(?:WEBVTT|NOTE|STYLE|REGION)\b.*(?:\n[^\r\n].*)*")
_CUE_TAG = re.compile(r"<v[.\w]* ([^<>]+)>|</?\w[^<>]*>|\{\\[^{}]*\}|\[[^][]*\]|♪")
_RUNS_ON = re.compile(r"(?:\.\.\.|…)\s+(?:\.\.\.|…)")  # a sentence that goes on in the next cue

_STAMP = rf"[\[(]?{_TIME}(?: ?[AP]M)?[\])]?"
_NAME = r"(?:[A-ZÀ-Þ][\w.'’-]*)(?: (?:[A-ZÀ-Þ\d][\w.'’-]*|van|von|der?)){0,3}"
# "Ann:", perhaps with a time or a remark; or a line that has only a name and a time.
_LABEL = re.compile(
    rf"^[ \t]*(?:{_STAMP} +)?\*?({_NAME})"
    rf"(?:(?: {_STAMP}| \([^()\n]{{1,30}}\))?:| +{_STAMP}(?= *\r?$))\s+(?=(.*))",
    re.M,
)
_NO_SPEAKER = re.compile(
    r"(?:from|to|b?cc|subject|date|sent|re|notes?|nb|p\.?s|warning|tip|example|update|edit|source"
    r"|title|author|chapter|part|figure|table|step|ingredients|method|directions|pros|cons|dear|hi"
    r"|(?:mon|tues|wednes|thurs|fri|satur|sun|)day)\b",
    re.I,
)
_BLANK_LINE = re.compile(r"\n\s*\n")
_PREAMBLE = 3  # paragraphs above a transcript's first turn
_PARAGRAPHS_A_TURN = 3

_NUMBERS = r"\[(?:(?:[Nn]ote|nb|[Nn]|lower-alpha) )?[1-9]\d{0,2}(?:\s*[-–,;]\s*[1-9]\d{0,2})*\]"
_REMARKS = (
    r"\[(?:[a-z -]{3,24} (?:needed|link|verification)|[a-z ]{3,20}\?|dubious[^][]{0,12}"
    r"|edit(?: source)?|update|\^\w+|Illustration[^][]*)\]"
)
_LETTERS = r"(?:(?<=\w\w)|(?<=\S[].,;:!?)”\"]))\[(?:[A-Za-z]|[ivx]{2,4})\](?!\w)"  # not "[t]he"
_PAGES = r"(?::[\u200a ]\d+(?:[–,] ?\d+)*\u200a?)?"
_CITATIONS = re.compile(rf"[ \xa0]?(?=\[)(?:(?:{_NUMBERS}|{_REMARKS}|{_LETTERS}){_PAGES})+")
# After a stop, a raised number, or one that was raised until it was copied. Not "Fig.2" or "3.14".
_FOOTNOTES = re.compile(
    r"[\d⁰¹²³⁴-⁹](?:(?<=\w[.,;:!?”\"]\D)[⁰¹²³⁴-⁹]*|(?<=[a-z]{4}[.,]\d)\d{0,2}(?=\s+[A-Z]|\s*\Z))"
)
_NOISES = re.compile(
    r" ?[\[(](?:laugh|cough|sigh|pause|inaudible|crosstalk|applause)\w*[\])]", re.I
)


class Unmarked(NamedTuple):
    """A text's `prose`, and if it is a transcript the offset and the speaker of each turn."""

    prose: Tidied
    turns: Sequence[tuple[int, str]] = ()


@lru_cache(1)  # a text is parsed, and then quoted
def unmarked(text: str, is_markdown: bool = False) -> Unmarked:
    """A text's own words. Only if it `is_markdown` is an indented block code.

    >>> unmarked("> The king [12] **never**\\n> came--he sailed.").prose.text.strip()
    'The king never\\ncame—he sailed.'
    """
    prose = _without_cues(Tidied.unchanged(text).edited(_LICENCE, "")).edited(_BULLET, PARAGRAPH)
    prose = prose.spliced(list(markdown_edits(prose.text, is_markdown)))
    prose, turns = _without_labels(prose)
    prose = prose.edited(_DASH, "—").edited(_CITATIONS, _in_place_of_citation)
    return Unmarked(prose.edited(_FOOTNOTES, ""), turns)


def _without_cues(text: Tidied) -> Tidied:
    """Subtitles as running text, in which a voice has a label as in a transcript."""
    if not _CUE.search(text.text):
        return text
    text = text.edited(_NO_CUE, "").edited(_CUE, "")
    return text.edited(_CUE_TAG, lambda tag: f"{tag[1]}: " if tag[1] else "").edited(_RUNS_ON, " ")


def _without_labels(text: Tidied) -> Unmarked:
    """A transcript, with a paragraph for each turn."""
    labels = [label for label in _LABEL.finditer(text.text) if not _NO_SPEAKER.match(label[1])]
    if not _is_transcript(text.text, labels):
        return Unmarked(text)
    names = [label[1] for label in labels]
    edits, turns = [], []
    for label, before in zip(labels, ["", *names], strict=False):
        runs_on = label[1] == before and label[2][:1].islower()  # each cue may have the label
        edits.append((*label.span(), "" if runs_on else PARAGRAPH))
        name = label[1].title() if label[1].isupper() and len(label[1]) > 2 else label[1]
        turns.append((text.starts[label.start()], name))
    return Unmarked(text.spliced(edits).edited(_NOISES, ""), turns)


def _is_transcript(text: str, labels: list[re.Match[str]]) -> bool:
    """Not a recipe that says *Flour: 200 g*, nor an article that has a few labels."""
    names = [label[1] for label in labels]
    take_turns = 1 < len(set(names)) < len(names)
    if take_turns and len(_BLANK_LINE.findall(text, 0, labels[0].start())) <= _PREAMBLE:
        return True
    says_i = any(re.search(r"\b(?:I|i|[Mm]y|me)\b", label[2]) for label in labels)
    in_capitals = all(map(str.isupper, names))
    if len(names) == 1:
        return labels[0].start() == 0 and says_i and in_capitals
    are_many = len(_BLANK_LINE.findall(text)) < _PARAGRAPHS_A_TURN * len(labels)
    return are_many and (take_turns or says_i or in_capitals)


def _in_place_of_citation(match: re.Match[str]) -> str:
    return " " if match.string[match.end() : match.end() + 1].isalnum() else ""
