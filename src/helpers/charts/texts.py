"""Texts with their gaps filled in brackets, or their coreference marked."""

import re
from collections.abc import Hashable, Iterable, Mapping, Sequence
from html import escape
from itertools import pairwise
from typing import TYPE_CHECKING, Any, NamedTuple

import pandas as pd
from IPython.display import HTML

from helpers.charts.theme import BLUE, GREY, ORANGE, PALETTE
from helpers.text import Chains, Discourse

if TYPE_CHECKING:
    from helpers.implicit.coherence.pairs import MinimalPair

Row = Mapping[Hashable, Any]

# A wrapped line runs on, but a list's item or a speaker's turn starts anew.
_BEFORE_ITEM = re.compile(r"\n(?=[ \t]*([^\w\s]|\(?\d{1,3}[.)]|\(?[a-z]\)|[A-Z]\w*:)[ \t])")
# Styles alone, so that it works in a notebook as on a page.
_STYLE = """\
.rolebook-gap{font-style:italic;cursor:help;border-radius:3px}
.rolebook-gap sub{position:relative;font-style:normal;white-space:nowrap}
.rolebook-sure{display:none;position:absolute;right:0;bottom:1.4em;padding:0 .4em;line-height:1.6;
border-radius:3px;background:#222832;color:#fff;border:1px solid #fff;z-index:1}
.rolebook-gap:is(:hover,:focus) .rolebook-sure{display:block}"""


class Mark(NamedTuple):
    """Characters to tint, and a label that says in words what the tint means.

    Pointing at a mark lights all those of its `group`, unless that is 0.
    """

    start: int
    end: int
    colour: str
    label: str
    group: int = 0


class Bracket(NamedTuple):
    """Words to put in brackets at an offset, with the question that they answer."""

    at: int
    words: str
    question: str
    role: str
    confidence: float | None
    group: int
    form: str | None


def marked_instances(
    texts: Sequence[Discourse] | Mapping[str, str], instances: pd.DataFrame, *, whole: bool = True
) -> HTML:
    """Each gap filled in brackets. Pointing at one lights its antecedent and its counterpart.

    Args:
        texts: From `analyse`, or each text by its name.
        instances: What `induce` gives.
        whole: If false, only the sentences that have a mark are shown.
    """
    named = texts if isinstance(texts, Mapping) else {text.name: text.text for text in texts}
    marks: dict[str, list[Mark]] = {name: [] for name in named}
    gaps: dict[str, list[Bracket]] = {name: [] for name in named}
    sentences: dict[str, set[tuple[int, int]]] = {name: set() for name in named}
    for number, row in enumerate(instances.to_dict("records"), start=1):
        ours, theirs = row["document"], row["counterpart_document"]
        counterpart = named[theirs][row["counterpart_start"] : row["counterpart_end"]]
        gaps[ours].append(_gap(named[ours], row, _preposition_of(counterpart), number))
        marks[ours].append(_mark(row, "antecedent", BLUE, "antecedent", number))
        marks[theirs].append(_mark(row, "counterpart_predicate", GREY, "", number))
        marks[theirs].append(_mark(row, "counterpart", BLUE, "counterpart", number))
        for name, part in [(ours, "antecedent_"), (ours, ""), (theirs, "counterpart_")]:
            sentences[name].add((row[f"{part}sentence_start"], row[f"{part}sentence_end"]))
    return _columns(
        (name, " … ".join(_tinted(text, *span, marks[name], gaps[name]) for span in spans))
        for name, text in named.items()
        for spans in [[(0, len(text))] if whole else sorted(sentences[name])]
    )


def marked_links(text: str, links: pd.DataFrame, title: str = "", *, whole: bool = True) -> HTML:
    """Each gap filled in brackets. Pointing at one lights its antecedent and shows how sure it is.

    Args:
        text: What was analysed.
        links: What a linker's `link` gives.
        title: A heading.
        whole: If false, only the sentences that have a mark are shown.
    """
    marks, gaps = [], []
    sentences: set[tuple[int, int]] = set()
    for number, row in enumerate(links.to_dict("records"), start=1):
        preposition = row["preposition"] if isinstance(row.get("preposition"), str) else ""
        gaps.append(_gap(text, row, preposition, number))
        marks.append(_mark(row, "antecedent", BLUE, "", number))
        for part in ("antecedent_sentence", "sentence"):
            sentences.add((row[f"{part}_start"], row[f"{part}_end"]))
    spans = [(0, len(text))] if whole else sorted(sentences)
    return _columns([(title, " … ".join(_tinted(text, *span, marks, gaps) for span in spans))])


def marked_pair(pair: "MinimalPair", title: str = "") -> HTML:
    """The two versions of `pair` under `title`, with the predicate and the argument marked."""
    spoken = [Mark(*pair.predicate, ORANGE, ""), Mark(*pair.argument, BLUE, "")]
    silent = [Mark(*pair.in_implicit(pair.predicate), ORANGE, "")]
    versions = {"explicit": (pair.explicit, spoken), "implicit": (pair.implicit, silent)}
    return _columns(
        (f"{title}, {name}" if title else name.title(), _tinted(text, 0, len(text), marks))
        for name, (text, marks) in versions.items()
    )


def marked_chains(texts: Sequence[Discourse], chains: Chains) -> HTML:
    """The head of each mention in `texts` that corefers, with its number among `chains`."""
    marks: dict[Discourse, list[Mark]] = {text: [] for text in texts}
    for number, chain in enumerate(chains):
        for mention in chain:
            colour = PALETTE[number % len(PALETTE)]
            mark = Mark(mention.head.start, mention.head.end, colour, str(number + 1), number + 1)
            marks[mention.discourse].append(mark)
    return _columns((t.name, _tinted(t.text, 0, len(t.text), marks[t])) for t in texts)


def _preposition_of(phrase: str) -> str:
    from helpers.implicit.linking.preferences import PREPOSITIONS

    first = phrase.lower().partition(" ")[0]
    return first if first in PREPOSITIONS else ""


def _gap(text: str, row: Row, preposition: str, group: int) -> Bracket:
    # Imported late, so that the lessons of Part I do not depend on the linkers.
    from helpers.implicit.wording import question_word, restored

    antecedent = row.get("antecedent") or text[row["antecedent_start"] : row["antecedent_end"]]
    question = question_word(row["role"], preposition, antecedent)
    # A linker words and places its own fillers, and induction does not.
    words = row.get("filler") or restored(preposition, antecedent)
    at = row.get("filler_at", row["predicate_end"])
    return Bracket(at, words, question, row["role"], row.get("confidence"), group, row.get("form"))


def _mark(row: Row, part: str, colour: str, label: str, group: int) -> Mark:
    return Mark(row[f"{part}_start"], row[f"{part}_end"], colour, label, group)


def _tinted(
    text: str, start: int, end: int, marks: list[Mark], gaps: Sequence[Bracket] = ()
) -> str:
    text = _BEFORE_ITEM.sub("\f", text)  # one character for another, so that offsets hold
    inside = [mark for mark in marks if start <= mark.start and mark.end <= end]
    edges = sorted(
        {start, end}
        | {edge for mark in inside for edge in mark[:2]}
        | {gap.at for gap in gaps if start < gap.at <= end}
    )
    # An object comes before a prepositional phrase, and a subject before its verb.
    after = sorted((g for g in gaps if g.form != "subject"), key=lambda gap: gap.form != "object")
    html = ""
    for left, right in pairwise(edges):
        html += "".join(f"{_bracketed(g)} " for g in gaps if (g.form, g.at) == ("subject", left))
        words = _plain(text[left:right])
        if over := [mark for mark in inside if mark.start <= left < mark.end]:
            colour = min(over, key=lambda mark: mark.end - mark.start).colour
            style = f"background:{colour}40;border-bottom:2px solid {colour}"
            groups = " ".join(f"group-{mark.group}" for mark in over if mark.group)
            pointable = f' class="{groups}" tabindex="0"' if groups else ""
            words = f'<span style="{style}"{pointable}>{words}</span>'
        labels = dict.fromkeys(mark.label for mark in inside if mark.end == right and mark.label)
        html += words + (_label(_plain(", ".join(labels))) if labels else "")
        html += "".join(f" {_bracketed(gap)}" for gap in after if gap.at == right)
    return html


def _bracketed(gap: Bracket) -> str:
    note, sure = gap.role, ""
    if gap.confidence is not None:
        note += f", confidence {gap.confidence:.2f}"
        sure = f'<span class="rolebook-sure">{gap.confidence:.0%} sure</span>'
    return (
        f'<span class="rolebook-gap group-{gap.group}" style="background:{ORANGE}40" tabindex="0" '
        f'title="{escape(note)}">[{_plain(gap.words)}]{_label(gap.question + sure)}</span>'
    )


def _label(html: str) -> str:
    return f'<sub style="font-size:0.72em;font-weight:600">&nbsp;{html}</sub>'


def _columns(columns: Iterable[tuple[str, str]]) -> HTML:
    cells = "".join(
        f'<div style="flex:1 1 15em;min-width:0">{_heading(name)}{html}</div>'
        for name, html in columns
    )
    style = "display:flex;flex-wrap:wrap;gap:0.6em 2em;line-height:1.9;margin:0.8em 0"
    style += ";padding-top:0.5em;overflow-wrap:break-word"
    lit = ",".join(
        f".rolebook-texts:has(.{group}:is(:hover,:focus)) .{group}"
        for group in sorted(set(re.findall(r'(group-\d+)" (?:style|tabindex)', cells)))
    )
    cells += f"<style>{lit}{{outline:2px solid;border-radius:2px}}{_STYLE}</style>" if lit else ""
    # MathJax would take the text between two prices for a formula.
    return HTML(f'<div class="rolebook-texts mathjax_ignore" style="{style}">{cells}</div>')


def _heading(name: str) -> str:
    return f"<strong>{_plain(name)}</strong><br>" if name else ""


def _plain(text: str) -> str:
    paragraphs = (escape(re.sub(r"\s+", " ", each)) for each in re.split(r"\n\s*[\n\f]|\f", text))
    return '<span style="display:block;height:0.6em"></span>'.join(paragraphs)
