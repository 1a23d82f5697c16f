"""A sentence drawn as text, with its dependency parse above and its semantic roles below."""

from collections.abc import Sequence

import altair as alt
import numpy as np
import pandas as pd

from helpers.charts.theme import BLUE, FAINT_INK, GREY, INK, ORANGE, titled
from helpers.text import Proposition, Token
from helpers.text.sentences import as_written

_LEVEL, _ROW = 21, 34  # pixels from one arc to the next, and from one predicate to the next
_KINDS = {"predicate": GREY, "core role": BLUE, "modifier": ORANGE}


def parse_and_roles(
    sentence: Sequence[Token], propositions: Sequence[Proposition], title: str
) -> alt.TopLevelMixin:
    """Arrows from each head to its dependents, and a row of labelled phrases for each predicate.

    Args:
        sentence: One of those that `parse` gives.
        propositions: What a labeller found.
        title: The point that the chart makes.
    """
    phrases = _phrases(propositions)
    words = _words(sentence, phrases)
    arcs = _arcs(sentence, words["x"].tolist())
    phrases["left"] = words["left"].to_numpy()[phrases["first"].to_numpy(int)] + 2
    phrases["right"] = words["right"].to_numpy()[phrases["last"].to_numpy(int)] - 2
    phrases = phrases.assign(x=(phrases["left"] + phrases["right"]) / 2, bottom=phrases["y"] + 22)

    width, top = float(words["right"].max()), float(min([0, *arcs["y"]])) - 16
    bottom = 20 + _ROW * len(propositions)

    def x(field: str) -> alt.X:
        return alt.X(f"{field}:Q", axis=None).scale(domain=[0, width], nice=False)

    def y(field: str) -> alt.Y:
        return alt.Y(f"{field}:Q", axis=None).scale(domain=[bottom, top], nice=False)

    parse = alt.Chart(arcs.assign(foot=-13)).encode(tooltip=["head:N", "label:N", "dependent:N"])
    lines = parse.mark_rule(color=FAINT_INK)
    roles = alt.Chart(phrases).encode(tooltip=["roleset:N", "label:N", "phrase:N", "head:N"])
    colour = alt.Color("kind:N", title=None).scale(domain=[*_KINDS], range=[*_KINDS.values()])
    chart = alt.layer(
        lines.encode(x("start"), y("y"), x2="end:Q"),
        lines.encode(x("start"), y("y"), y2="foot:Q"),
        lines.encode(x("end"), y("y"), y2="foot:Q"),
        parse.mark_point(shape="triangle-down", filled=True, color=FAINT_INK, opacity=1).encode(
            x("end"), y("foot")
        ),
        parse.mark_text(dy=-7, fontSize=11, color=FAINT_INK).encode(x("x"), y("y"), text="label:N"),
        alt.Chart(words.assign(y=0))
        .mark_text(fontSize=15, color=INK)
        .encode(x("x"), y("y"), text="word:N", tooltip=["word:N", "lemma:N", "tag:N"]),
        roles.mark_rect(opacity=0.35, cornerRadius=4).encode(
            x("left"), y("y"), colour, x2="right:Q", y2="bottom:Q"
        ),
        roles.mark_text(dy=12, fontSize=11).encode(x("x"), y("y"), text="label:N"),
    )
    reading = (
        "Above the words, the parse: an arrow runs from a head to its dependent. Below them, the "
        "roles: a row for each predicate."
    )
    # Where a page is too narrow, its script breaks the sentence into lines at these places.
    breaks = {"wordEnds": words["right"].tolist()}
    chart = chart.properties(width=width, height=bottom - top, usermeta=breaks)
    return titled(chart, title, reading)


def _phrases(propositions: Sequence[Proposition]) -> pd.DataFrame:
    rows = []
    for row, each in enumerate(propositions):
        parts = [("predicate", each.roleset, each.predicate, [each.predicate])]
        parts += [
            ("modifier" if "-" in a.role else "core role", a.role, a.head, list(a.span))
            for a in each.arguments
        ]
        rows += [
            (
                *(each.roleset, kind, label, head.text, as_written(span)),
                *(span[0].index, span[-1].index, 18 + _ROW * row),
            )
            for kind, label, head, span in parts
        ]
    return pd.DataFrame(rows, columns="roleset kind label head phrase first last y".split())  # noqa: SIM905


def _words(sentence: Sequence[Token], phrases: pd.DataFrame) -> pd.DataFrame:
    # A word needs room for itself, and for any label that stands under it alone.
    widths = np.array([max(8 * len(t.text) + 12, 14 if t.dep == "punct" else 42) for t in sentence])
    for first, last, label in phrases[["first", "last", "label"]].to_numpy():
        if first == last:
            widths[first] = max(widths[first], 7 * len(label) + 12)
    words = pd.DataFrame(
        [(t.text, t.lemma, t.tag) for t in sentence], None, ["word", "lemma", "tag"]
    )
    right = widths.cumsum()
    return words.assign(left=right - widths, right=right, x=right - widths / 2)


def _arcs(sentence: Sequence[Token], places: Sequence[float]) -> pd.DataFrame:
    linked = [token for token in sentence if token.head is not token and token.dep != "punct"]
    levels = np.zeros(len(sentence), int)  # the highest arc so far over each gap between words
    rows = []
    for token in sorted(linked, key=lambda token: abs(token.index - token.head.index)):
        gaps = slice(*sorted((token.index, token.head.index)))
        levels[gaps] = level = levels[gaps].max() + 1
        end = places[token.index]
        start = places[token.head.index] + (6 if token.index > token.head.index else -6)
        names = (token.head.text, token.dep, token.text)
        rows.append((*names, start, end, (start + end) / 2, -8 - _LEVEL * level))
    arcs = pd.DataFrame(rows, columns=["head", "label", "dependent", "start", "end", "x", "y"])
    edges = arcs[["start", "end"]]
    return arcs.assign(left=edges.min(axis=1), right=edges.max(axis=1))
