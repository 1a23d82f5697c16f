"""What a small language model makes of an item.

Plain sentences put the noun in the verb's role, and the model gives the last word's probability.
"""

import os
from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path

import numpy as np

from helpers.fit.items import Item
from helpers.memory import bare
from helpers.text.language_model import Cloze, LanguageModel

DEFAULT_MODEL = "HuggingFaceTB/SmolLM2-135M"
_OF_CLOZES = ("noun after verb", "noun alone", "verb after noun", "verb alone")

# Chosen among six or seven for each role, on the tuning data. The capitals are Penn Treebank tags.
NOUN_LAST = {
    "agent": ("He was {VBN} by the", "The one who {VBZ} is the"),
    "patient": ("He wants to {VB} the", "They {VBD} the"),
    "instrument": ("To {VB}, you use {a}", "You can {VB} with {a}"),
    "location": ("They were {VBG} in the", "She {VBD} it at the"),
    "recipient": ("They {VBD} it to the", "It was {VBN} to the"),  # untuned: there are no ratings
}
VERB_LAST = {
    "agent": (("The {noun} will", "VB"), ("The {noun}", "VBD")),
    "patient": (("{A} {noun} can be", "VBN"), ("The {noun} was", "VBN")),
    "instrument": (("{A} {noun} is used to", "VB"), ("He used the {noun} to", "VB")),
    "location": (("People go to the {noun} to", "VB"), ("In the {noun}, they were", "VBG")),
    "recipient": (("The {noun} was", "VBN"), ("It was to the {noun} that they", "VBD")),
}
_PREPOSITIONS = {"agent": "by", "instrument": "with", "location": "in", "recipient": "to"}

_opened = lru_cache(1)(LanguageModel)


def opened_model(name: str | Path | None = None) -> LanguageModel:
    """A model by its folder or its name on the hub; `ROLEBOOK_LANGUAGE_MODEL` sets the default."""
    chosen = name or os.environ.get("ROLEBOOK_LANGUAGE_MODEL") or DEFAULT_MODEL
    return _opened(os.path.expanduser(chosen))  # noqa: PTH111 (a hub's name keeps its slash)


def cloze_features(model: LanguageModel, items: Sequence[Item]) -> dict[str, np.ndarray]:
    """What a model says of each item. `noun in context` is 0 where nothing is given."""
    asked = [clozes(item) for item in items]
    events = {i: (event(i), event(i._replace(given=()))) for i in items if i.given}
    groups = [*(group for each in asked for group in each.values()), *events.values()]
    logs = model.log_probabilities(cloze for group in groups for cloze in group)
    features = {
        name: np.array([np.mean([logs[cloze] for cloze in each[name]]) for each in asked])
        for name in _OF_CLOZES
    }
    gains = {item: logs[full] - logs[plain] for item, (full, plain) in events.items()}
    return features | {"noun in context": np.array([gains.get(item, 0.0) for item in items])}


def clozes(item: Item) -> dict[str, list[Cloze]]:
    """The sentences behind each of the language model's features, but for that of the context."""
    verb, noun = bare(item.verb), bare(item.noun)

    def verb_last(words: dict[str, str]) -> list[Cloze]:
        return [(start.format_map(words), words[tag]) for start, tag in VERB_LAST[item.role]]

    words = _words(verb, noun)
    return {
        "noun after verb": [(start.format_map(words), noun) for start in NOUN_LAST[item.role]],
        "noun alone": [("The", noun)],
        "verb after noun": verb_last(words),
        "verb alone": verb_last(_words(verb, "thing")),
    }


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


def _words(verb: str, noun: str) -> dict[str, str]:
    article = "an" if noun[0] in "aeiou" else "a"
    return {**forms_of(verb), "noun": noun, "a": article, "A": article.title()}


@cache
def forms_of(verb: str) -> dict[str, str]:
    """A verb's forms by their tags, with its particle if it has one."""
    from lemminflect import getInflection

    head, *particle = verb.split()
    tags = ("VBZ", "VBD", "VBN", "VBG")
    return {"VB": verb} | {t: " ".join([getInflection(head, t)[0], *particle]) for t in tags}
