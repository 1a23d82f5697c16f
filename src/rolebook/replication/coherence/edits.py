"""Minimal pairs from induced instances (Roth and Frank 2013, section 5.1)."""

import re
from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

import pandas as pd

from helpers.implicit.coherence.pairs import MinimalPair, Span, opens_sentence, removable, span_of
from helpers.text import Discourse, Proposition, Token
from helpers.text.corpus import Document
from helpers.text.discourse import analyse_document
from helpers.text.syntax import is_passive
from rolebook.datasets.news import NEWS

_LONGEST = 10  # words; a longer phrase seldom fits another text
_OBJECT_LIKE = ("dobj", "ccomp", "xcomp", "oprd", "dative", "prt")


class Edit(NamedTuple):
    """A minimal pair as offsets: `start` to `end` of `document` is what the other version changes.

    The argument's words are in `source`, which is the document itself if its author wrote them.
    `case` is that of the first letter that is put in: `upper`, `lower`, or `keep` it as it is.
    """

    document: str
    chose: str
    roleset: str
    role: str
    kind: str
    sentence_start: int
    sentence_end: int
    predicate_start: int
    predicate_end: int
    start: int
    end: int
    case: str
    source: str
    words_start: int
    words_end: int
    head_start: int

    @property
    def name(self) -> str:
        """What raters' files call the pair."""
        return f"{self.document}:{self.predicate_start}:{self.role}"

    def applied(self, texts: Mapping[str, str]) -> MinimalPair:
        """Write out both versions."""
        text, new = texts[self.document], "the" if self.kind == "possessor" else ""
        if self.chose == "implicit":
            new = texts[self.source][self.words_start : self.words_end]
            # Another paper's style of apostrophe would give the changed version away.
            apostrophe = "’" if text.count("’") > text.count("'") else "'"
            new = re.sub("['’]", apostrophe, new)
        if self.case == "upper":
            new = new[:1].upper() + new[1:]
        elif self.case == "lower":
            new = new[:1].lower() + new[1:]
        space = " " if self.chose == "implicit" and self.kind != "possessor" else ""
        other = text[: self.start] + space + new + text[self.end :]
        explicit, implicit = (text, other) if self.chose == "explicit" else (other, text)
        at = self.words_start if self.chose == "explicit" else self.start + len(space)
        grown = len(explicit) - len(text)
        moved = grown if self.predicate_start >= self.end else 0
        return MinimalPair(
            self.name,
            self.chose,
            explicit,
            implicit,
            self.roleset,
            sentence=(self.sentence_start, self.sentence_end + grown),
            predicate=(self.predicate_start + moved, self.predicate_end + moved),
            argument=(at, at + self.words_end - self.words_start),
            head=at + self.head_start - self.words_start,
        )


def couples_of(instances: pd.DataFrame, texts: Mapping[str, str]) -> pd.DataFrame:
    """The two edits of each induced instance that allows both, with their `couple` and `event`."""

    @cache
    def analysed(name: str) -> Discourse:
        return analyse_document(Document(NEWS, name, texts[name]))

    is_alike = instances["predicate"].str.lower() == instances["counterpart_predicate"].str.lower()
    found = []
    # A sentence is used once for a role, though it may be a counterpart or a copy many times.
    used: set[tuple[str, str]] = set()
    for row in instances[is_alike].to_dict("records"):
        role = row["role"]
        wordings = {(row["sentence_text"], role), (row["counterpart_sentence_text"], role)}
        if wordings & used:
            continue
        short, long = analysed(row["document"]), analysed(row["counterpart_document"])
        gap = _at(short, row["predicate_start"])
        full = _at(long, row["counterpart_predicate_start"])
        if gap and full and (edits := couple(short, gap, long, full, role)):
            found.append((row["event"], edits))
            used |= wordings
    rows = [(n, event, *edit) for n, (event, edits) in enumerate(found) for edit in edits]
    return pd.DataFrame(rows, columns=["couple", "event", *Edit._fields])


def couple(
    short: Discourse, gap: Proposition, long: Discourse, full: Proposition, role: str
) -> list[Edit]:
    """Put a role's counterpart into its gap, and drop it from its own text: both or neither."""
    heads = [argument.head for argument in full.arguments if argument.role == role]
    if len(heads) != 1 or not _are_parallel(gap, full):
        return []
    kind, words = removable(full.predicate, heads[0])
    sentence = long.sentences[full.predicate.sentence]
    if not kind or not _is_portable(kind, words, sentence):
        return []
    if not (place := _place_for(short, gap, full, kind, words[0])):
        return []
    first, is_possessor = words[0], kind == "possessor"
    was_first = opens_sentence(long, first)
    # Any argument but a possessor takes the space before it along.
    cut = first.start if is_possessor else sentence[first.index - 1].end, words[-1].end

    def edit(text: Discourse, predicate: Token, chose: str, changed: Span, case: str) -> Edit:
        offsets = *span_of(text.sentences[predicate.sentence]), *span_of([predicate]), *changed
        origin = long.name, *span_of(words), heads[0].start
        return Edit(text.name, chose, full.roleset, role, kind, *offsets, case, *origin)

    if is_possessor and short.text[place[0]] == "T":
        case = "upper"
    else:
        case = "lower" if was_first and first.pos != "PROPN" else "keep"
    return [
        edit(short, gap.predicate, "implicit", place, case),
        edit(long, full.predicate, "explicit", cut, "upper" if was_first else "keep"),
    ]


def _is_portable(kind: str, words: list[Token], sentence: list[Token]) -> bool:
    """Whether an argument is a short, plain phrase that could stand in another text."""
    is_plain = all(t.pos not in ("PUNCT", "AUX") or t.tag == "HYPH" for t in words)
    if not is_plain or len(words) > _LONGEST:
        return False
    if kind != "possessor":
        return words[-1].pos in ("NOUN", "PROPN", "NUM")
    # A title or an article that the parser left outside would stay behind: "the the visit".
    before = sentence[words[0].index - 1].pos if words[0].index else ""
    return words[-1].tag == "POS" and before not in ("DET", "PROPN", "ADJ", "NOUN", "NUM")


def _are_parallel(gap: Proposition, full: Proposition) -> bool:
    """The paper's condition: one form of the predicate, and the shared roles in one order."""
    shared = {a.role for a in gap.arguments} & {a.role for a in full.arguments}

    def shape(each: Proposition) -> tuple[object, ...]:
        word = each.predicate
        order = [(a.role, a.head.index < word.index) for a in each.arguments if a.role in shared]
        return word.text.lower(), word.pos, is_passive(word), order

    return shape(gap) == shape(full)


def _place_for(
    text: Discourse, gap: Proposition, full: Proposition, kind: str, first: Token
) -> Span | None:
    """The characters of the text with the gap that the argument takes the place of, if any."""
    predicate = gap.predicate
    if predicate.dep in ("compound", "amod", "nmod", "poss"):
        return None
    if kind == "possessor":
        articles = [t for t in predicate.dependents("det") if t.text in ("the", "The")]
        return span_of(articles[:1]) if articles else None
    if kind == "object" and predicate.dependents(*_OBJECT_LIKE):
        return None
    # It follows what it followed there: the predicate, or the argument with the same role.
    last = {"": predicate} | {a.role: a.span[-1] for a in gap.arguments}
    ends = {a.span[-1].index: a.role for a in full.arguments} | {full.predicate.index: ""}
    after = last.get(ends.get(first.index - 1, "none"))
    if not after or after.index < predicate.index or after.pos == "PUNCT":
        return None
    following = text.sentences[predicate.sentence][after.index + 1 :][:1]
    clashes = ("of", "-", "'s", "’s", first.text.lower())
    return None if any(t.text.lower() in clashes for t in following) else (after.end, after.end)


def _at(text: Discourse, start: int) -> Proposition | None:
    return next((each for each in text.propositions if each.predicate.start == start), None)
