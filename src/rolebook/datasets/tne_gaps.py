"""The gaps in a text of TNE, and which of a linker's links find one.

A gap is a nominal predicate and an entity that people linked, where no mention of the entity is in
the predicate's sentence.
"""

from collections import defaultdict

import pandas as pd

from helpers.text import Discourse, Token
from helpers.text.phrases import Phrase
from rolebook.datasets.tne import Annotation


class Gaps:
    """A text's `predicates`, by their offsets, and the `prepositions` of each gap.

    The predicates are the anchors whose last word the text's labeller takes for a nominal one.
    """

    def __init__(self, text: Discourse, annotation: Annotation) -> None:
        self._annotation = annotation
        nouns = [p.predicate for p in text.propositions if p.predicate.pos == "NOUN"]
        ending_at = {noun.end: noun for noun in nouns}
        self.predicates = {}
        self._present: dict[int, set[int]] = {}
        for anchor, (_, end) in enumerate(annotation.spans):
            if noun := ending_at.pop(end, None):
                sentence = text.sentences[noun.sentence]
                self.predicates[noun.start] = anchor
                self._present[anchor] = {
                    entity
                    for (_, last), entity in zip(annotation.spans, annotation.entities, strict=True)
                    if sentence[0].start < last <= sentence[-1].end
                }
        self.prepositions: dict[tuple[int, int], set[str]] = defaultdict(set)
        for (anchor, complement), prepositions in annotation.links.items():
            entity = annotation.entities[complement]
            if anchor in self._present and entity not in self._present[anchor]:
                self.prepositions[anchor, entity] |= prepositions

    def is_gap(self, predicate: Token, phrase: Phrase) -> bool | None:
        """Whether a listed predicate and a phrase make one. None if `judged` leaves them out."""
        anchor = self.predicates[predicate.start]
        place = self._annotation.named_by(phrase.span[0].start, phrase.span[-1].end)
        entity = None if place is None else self._annotation.entities[place]
        return None if entity in self._present[anchor] else (anchor, entity) in self.prepositions

    def judged(self, links: pd.DataFrame, strict: bool = False) -> pd.DataFrame:
        """The links that count, each with whether it is `right`, and `exact` in its preposition.

        A predicate and an entity count once, at their surest link. A link is left out if its
        predicate is not listed, or if its entity is in the predicate's sentence; with `strict`,
        the latter is wrong.
        """
        seen, kept, right, exact = set(), [], [], []
        surest = links.sort_values("confidence", ascending=False, kind="stable", ignore_index=True)
        for place, link in enumerate(surest.to_dict("records")):
            anchor = self.predicates.get(link["predicate_start"])
            phrase = self._annotation.named_by(link["antecedent_start"], link["antecedent_end"])
            # One that names no entity is wrong, and like no other.
            entity = -1 - place if phrase is None else self._annotation.entities[phrase]
            if anchor is None or (anchor, entity) in seen:
                continue
            if entity in self._present[anchor] and not strict:
                continue
            seen.add((anchor, entity))
            wanted = self.prepositions.get((anchor, entity), set())
            kept.append(place)
            right.append(bool(wanted))
            exact.append(link.get("preposition") in wanted)
        verdicts = pd.DataFrame({"right": right, "exact": exact}, kept, dtype=bool)
        return surest.loc[kept].join(verdicts)
