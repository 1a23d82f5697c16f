"""The table of links that any linker makes."""

from collections.abc import Sequence
from numbers import Real
from typing import Any, NamedTuple, Protocol

import pandas as pd

from helpers.errors import RolebookError
from helpers.implicit.wording import restored, without_command, worded, words_around
from helpers.text import Discourse, Proposition, Token

QUOTED = ("predicate", "antecedent", "sentence", "antecedent_sentence")
COLUMNS = [
    *("document", "sentence", "predicate", "role", "antecedent", "confidence", "meaning", "entity"),
    *("roleset", "antecedent_sentence"),
    *(f"{part}_{edge}" for part in QUOTED for edge in ("start", "end")),
    *("model", "preposition", "phrase", "sentence_text", "form", "filler", "filler_at"),
]
NOTHING_FOUND = (
    "No link was sure enough. To see the linker's guesses, try --min-confidence 0.2, and for "
    "looser links, --broad. A filler must be a noun phrase that the text has near its gap."
)


class ArgumentLinker(Protocol):
    """What the rest of the package asks of a linker of implicit arguments. Both of ours do."""

    def link(self, text: Discourse, min_confidence: float = ...) -> pd.DataFrame:
        """A row for each link in `text` that has `min_confidence` or more, as `Linker` gives."""


class FoundLink(NamedTuple):
    """A link as a linker found it. `name` is the mention that says best who or what is meant.

    `form` is `subject`, `object` or a preposition; or nothing, if the linker knows only the role.
    """

    proposition: Proposition
    role: str
    meaning: str
    form: str
    antecedent: Sequence[Token]
    name: Sequence[Token]
    confidence: float


def link_row(text: Discourse, link: FoundLink, model: str) -> dict[str, Any]:
    """A link in `COLUMNS`."""
    predicate, antecedent = link.proposition.predicate, link.antecedent
    sentence = text.sentences[predicate.sentence]
    speaker = text.meant_by(antecedent)
    said = speaker or text.quote(
        without_command(text.sentences[antecedent[0].sentence], antecedent)
    )
    around = words_around(sentence, predicate, link.form or "of")
    if link.form:
        is_plural = any(token.tag in ("NNS", "NNPS", "CC") for token in antecedent)
        filler = shown = worded(around, link.form, link.role, said, is_plural)
    else:
        filler = restored("", said)
        around, shown = (around if predicate.pos == "NOUN" else [predicate]), f"[{filler}]"
    is_before = link.form == "subject"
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
        "preposition": "" if link.form in ("subject", "object") else link.form,
        "phrase": f"{shown} {text.quote(around)}" if is_before else f"{text.quote(around)} {shown}",
        "sentence_text": text.quote(sentence),
        "form": link.form,
        "filler": filler,
        "filler_at": around[0].start if is_before else around[-1].end,
    }
    spans = [predicate], antecedent, sentence, text.sentences[antecedent[0].sentence]
    for part, tokens in zip(QUOTED, spans, strict=True):
        row |= {f"{part}_start": tokens[0].start, f"{part}_end": tokens[-1].end}
    return row


def surest_first(links: pd.DataFrame) -> pd.DataFrame:
    """Some links by falling confidence, numbered afresh. Equals keep their order."""
    return links.sort_values("confidence", ascending=False, kind="stable", ignore_index=True)


def checked_confidence(confidence: float) -> float:
    """A confidence, if it is a probability."""
    if not (isinstance(confidence, Real) and 0 <= float(confidence) <= 1):
        raise RolebookError(f"A confidence is a number from 0 to 1, not {confidence!r}.")
    return float(confidence)
