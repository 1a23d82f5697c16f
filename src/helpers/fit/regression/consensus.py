"""The language model that `consensus` adds to `quick`, to read the rest of an event."""

import os
from collections.abc import Sequence
from functools import cache, cached_property, lru_cache
from pathlib import Path

from helpers.fit.items import Item
from helpers.io.hub import require_extra
from helpers.memory import bare
from helpers.text.language_model import Cloze, LanguageModel

DEFAULT_MODEL = "HuggingFaceTB/SmolLM2-135M"
_PREPOSITIONS = {"agent": "by", "instrument": "with", "location": "in", "recipient": "to"}

_opened = lru_cache(1)(LanguageModel)


class Judge:
    """A left-to-right model, by its folder or its name on the hub.

    `ROLEBOOK_LANGUAGE_MODEL` sets the default.
    """

    def __init__(self, name: str | Path | None = None) -> None:
        self.name = name or os.environ.get("ROLEBOOK_LANGUAGE_MODEL") or DEFAULT_MODEL

    @cached_property
    def model(self) -> LanguageModel:
        """It is loaded on first use, so that items without a context cost nothing."""
        require_extra()
        return _opened(os.path.expanduser(self.name))  # noqa: PTH111 (a hub's name keeps its slash)

    def of(self, items: Sequence[Item]) -> dict[str, list[float]]:
        """How much each item's given nouns raise the log probability of its noun."""
        gains = {}
        if in_context := [item for item in items if item.given]:
            model = self.model  # first, so that a missing extra gets its own message
            pairs = {item: (event(item), event(item._replace(given=()))) for item in in_context}
            logs = model.log_probabilities(cloze for pair in pairs.values() for cloze in pair)
            gains = {item: logs[full] - logs[plain] for item, (full, plain) in pairs.items()}
        return {"noun in context": [gains.get(item, 0.0) for item in items]}

    def surprisals(self, sentences: Sequence[str]) -> list[float]:
        """Each sentence's mean surprisal for a word, in bits."""
        return [self.model.surprisals("", [[each]])[0][0] / len(each.split()) for each in sentences]


def event(item: Item) -> Cloze:
    """One sentence with all of an item's given nouns: *The mechanic checked the*, *brake*."""
    given = {role: bare(noun) for role, noun in item.given}
    forms = forms_of(bare(item.verb))
    opening = [
        f"{_PREPOSITIONS[role]} the {given[role]},"
        for role in ("location", "instrument", "recipient")
        if role in given
    ]
    agent = f"the {given['agent']}" if "agent" in given else "they"
    patient = f"the {given['patient']}" if "patient" in given else "it"
    if item.role == "agent":
        clause = f"{patient} was {forms['VBN']} by the"
    elif item.role == "patient":
        clause = f"{agent} {forms['VBD']} the"
    else:
        clause = f"{agent} {forms['VBD']} {patient} {_PREPOSITIONS[item.role]} the"
    start = " ".join([*opening, clause])
    return start[0].upper() + start[1:], bare(item.noun)


@cache
def forms_of(verb: str) -> dict[str, str]:
    """A verb's forms by their tags, with its particle if it has one."""
    from lemminflect import getInflection

    head, *particle = verb.split()
    tags = ("VBZ", "VBD", "VBN", "VBG")
    return {"VB": verb} | {t: " ".join([getInflection(head, t)[0], *particle]) for t in tags}
