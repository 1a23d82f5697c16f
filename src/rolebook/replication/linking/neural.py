"""The neural linker on other people's terms: SemEval's given slots, and TNE's given phrases."""

from collections import defaultdict
from dataclasses import replace

import pandas as pd
from scipy.special import expit

from helpers.implicit.linking.open_roles import Slot
from helpers.implicit.neural.candidates import PREPOSITIONS
from helpers.implicit.neural.model import LinkNetwork
from helpers.text import Discourse, Token
from helpers.text.phrases import Phrase
from helpers.text.propositions import CORE
from rolebook.datasets.annotated import Linked
from rolebook.datasets.tne import Annotation


def slot_scores(network: LinkNetwork, linked: Linked) -> dict[Slot, dict[Phrase, float]]:
    """For each listed slot, the score of each phrase of its window that could fill it.

    That is the logit of its having the role, plus that of its being linked at all.
    """
    slots: dict[Token, list[Slot]] = defaultdict(list)
    for case in linked.cases:
        if case.slot.role in CORE:
            slots[case.slot.predicate].append(case.slot)
    listed = [first.proposition for first, *_ in slots.values()]
    text = replace(linked.discourse, propositions=linked.discourse.propositions + listed)
    found = {}
    for window, scores in network.read(text):
        for row, (predicate, _) in enumerate(window.phrases):
            for slot in slots.get(predicate, []) if predicate in window.focus else []:
                taken = {predicate, *(a.head for a in slot.proposition.arguments if a.role in CORE)}
                logits = scores.role[row, :, CORE.index(slot.role)] + scores.link[row]
                found[slot] = {
                    phrase: float(logit)
                    for phrase, logit in zip(window.phrases, logits, strict=True)
                    if not phrase.is_verb and phrase.head not in taken
                    if phrase.head.sentence <= predicate.sentence
                }
    return found


def pair_links(network: LinkNetwork, text: Discourse, annotation: Annotation) -> pd.DataFrame:
    """A row for each two annotated phrases that we see: its `confidence`, and if it is `right`.

    It is `exact` if its preposition is right too.
    """
    rows = []
    for window, scores in network.read(text):
        column_of: dict[int, int] = {}
        for column, phrase in enumerate(window.phrases):
            place = annotation.named_by(phrase.head.start, phrase.span[-1].end)
            if place is not None and not phrase.is_verb:
                column_of.setdefault(place, column)
        prepositions = scores.preposition[..., 1:].argmax(-1) + 1  # a noun's link has one
        for anchor, row in column_of.items():
            for complement, column in column_of.items():
                if window.phrases[row].head in window.focus and anchor != complement:
                    wanted = annotation.links.get((anchor, complement), set())
                    is_exact = PREPOSITIONS[prepositions[row, column]] in wanted
                    rows.append((scores.link[row, column], bool(wanted), is_exact))
    table = pd.DataFrame(rows, columns=["confidence", "right", "exact"])
    return table.assign(confidence=expit(table["confidence"].astype(float)))
