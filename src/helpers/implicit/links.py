"""The table of links that any linker makes, and how a link is put to a reader."""

import re
from collections.abc import Sequence
from numbers import Real
from typing import Any, NamedTuple, Protocol

import pandas as pd

from helpers.errors import RolebookError
from helpers.implicit.linking.preferences import is_country, kind_of_phrase
from helpers.text import Discourse, Proposition, Token
from helpers.text.phrases import short_span

QUOTED = ("predicate", "antecedent", "sentence", "antecedent_sentence")
COLUMNS = [
    *("document", "sentence", "predicate", "role", "antecedent", "confidence", "meaning", "entity"),
    *("roleset", "antecedent_sentence"),
    *(f"{part}_{edge}" for part in QUOTED for edge in ("start", "end")),
    *("model", "preposition", "phrase", "sentence_text"),
]
_AS_OBJECT = {"i": "me", "my": "me", "he": "him", "his": "him", "she": "her", "its": "it"}
_AS_OBJECT |= {"we": "us", "our": "us", "they": "them", "their": "them", "your": "you"}
_OPENING_WORD = re.compile(
    r"\A(The|An?|This|That|These|Those|His|Her|Its|Their|Our|My|Your|It|You"
    r"|Some|Several|Many|Both|All|One|Two|Three|Four|Five|Six|Seven|Eight|Nine|Ten)(?= |\Z)"
)
_OF_MODIFIER = {"ARGM-TMP": "when", "ARGM-CAU": "why", "ARGM-PRP": "why", "ARGM-MNR": "how"}
_PLACING = {"in", "at", "near", "inside", "outside", "around"}
_LEADING = {"to", "into", "from", "on", "over", ""}
_TIMING = {"during", "after", "before"}


class ArgumentLinker(Protocol):
    """What the rest of the package asks of a linker of implicit arguments. Both of ours do."""

    def link(self, text: Discourse, min_confidence: float = ...) -> pd.DataFrame:
        """A row for each link in `text` that has `min_confidence` or more, as `Linker` gives."""


class FoundLink(NamedTuple):
    """A link as a linker found it. `name` is the mention that says best who or what is meant."""

    proposition: Proposition
    role: str
    meaning: str
    preposition: str
    antecedent: Sequence[Token]
    name: Sequence[Token]
    confidence: float


def link_row(text: Discourse, link: FoundLink, model: str) -> dict[str, Any]:
    """A link in `COLUMNS`."""
    predicate, antecedent = link.proposition.predicate, link.antecedent
    sentence = text.sentences[predicate.sentence]
    words = short_span(sentence, predicate) if predicate.pos == "NOUN" else [predicate]
    speaker = text.meant_by(antecedent)
    filler = restored(link.preposition, speaker or text.quote(antecedent))
    if model == "linear":  # it knows the role, and not how to say it
        filler = f"[{filler}]"
    row = {
        "document": text.name,
        "sentence": predicate.sentence,
        "predicate": predicate.text,
        "role": link.role,
        "antecedent": text.excerpt(antecedent),
        "confidence": link.confidence,
        "meaning": link.meaning,
        "entity": speaker or text.meant_by(link.name) or text.quote(link.name),
        "roleset": link.proposition.roleset,
        "antecedent_sentence": antecedent[0].sentence,
        "model": model,
        "preposition": link.preposition,
        "phrase": f"{text.quote(words)} {filler}",
        "sentence_text": text.quote(sentence),
    }
    spans = [predicate], antecedent, sentence, text.sentences[antecedent[0].sentence]
    for part, tokens in zip(QUOTED, spans, strict=True):
        row |= {f"{part}_start": tokens[0].start, f"{part}_end": tokens[-1].end}
    return row


def restored(preposition: str, antecedent: str) -> str:
    """An antecedent as it would read in the gap: *The minister* gives *by the minister*."""
    words = _OPENING_WORD.sub(lambda word: word[0].lower(), " ".join(antecedent.split()))
    return " ".join([*preposition.split()[-1:], _AS_OBJECT.get(words.lower(), words)])


def question_word(role: str, preposition: str, antecedent: str) -> str:
    """*Who*, *what*, *where*, *when*, *why* or *how*, by the role and the kind of its filler."""
    words = antecedent.split()
    is_land = is_country(words[-1]) or is_country("_".join(words[-2:]))
    kind = "place" if is_land else kind_of_phrase(words)
    if kind == "time" or preposition in _TIMING:
        return "when"
    if role == "ARG0":
        return "who" if kind in ("person", "group", "place") else "what"
    # A name that WordNet lacks is taken for a person's, unless it follows "in".
    is_placed = preposition in _PLACING and kind not in ("abstraction", "group")
    is_led_to = kind == "place" and preposition in _LEADING
    if is_placed or is_led_to or role in ("ARGM-LOC", "ARGM-DIR"):
        return "where"
    if kind in ("person", "group"):
        return "who"
    return _OF_MODIFIER.get(role, "what")


def checked_confidence(confidence: float) -> float:
    """A confidence, if it is a probability."""
    if not (isinstance(confidence, Real) and 0 <= float(confidence) <= 1):
        raise RolebookError(f"A confidence is a number from 0 to 1, not {confidence!r}.")
    return float(confidence)
