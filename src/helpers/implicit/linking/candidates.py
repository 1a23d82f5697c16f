"""Section 4.2, before step 3: the entities and clauses of a text that could fill a slot."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Set
from dataclasses import dataclass, field
from functools import cached_property
from typing import TypeVar

from helpers.implicit.linking.open_roles import Slot
from helpers.implicit.linking.preferences import kind_of, noun_for
from helpers.implicit.similarity import stem
from helpers.text import Argument, Chains, Discourse, Mention, Proposition, Token
from helpers.text.coreference.speakers import turns
from helpers.text.propositions import CORE
from helpers.text.syntax import Tree, with_descendants

WINDOW = 2  # sentences before the predicate's own: the paper's "SentWin"
_NEAREST = 50  # phrases of a sentence; only a long list has more
_SALIENT = 8  # entities from beyond the window
_FADING = 0.93  # what is left of a mention's salience after each sentence
_PLACE_FADING = 0.98  # a place stays in mind for longer
_FORGOTTEN = 0.02  # the salience at which an entity is dropped
RECENT = 20  # mentions or uses that are looked at, so that time stays linear in a long text
_PERSON = {
    **dict.fromkeys(("i", "me", "my", "mine", "myself"), "I"),
    **dict.fromkeys(("you", "your", "yours", "yourself", "yourselves"), "you"),
    **dict.fromkeys(("we", "us", "our", "ours", "ourselves"), "we"),
}

Span = TypeVar("Span")


@dataclass(eq=False)
class Entity:
    """A chain of mentions, in reading order. A clause is an entity that has none."""

    party: Hashable = None
    mentions: list[Mention] = field(default_factory=list)

    @cached_property
    def noun(self) -> str:
        """The common noun that stands for it in a space."""
        return noun_for(self.mentions) if self.mentions else ""

    @property
    def kind(self) -> str:
        """One of `KINDS`."""
        return kind_of(self.noun) if self.mentions else "clause"

    def up_to(self, sentence: int) -> list[Mention]:
        """Its mentions in that sentence and before."""
        return self.mentions[: bisect_right(self.mentions, sentence, key=lambda m: m.head.sentence)]


@dataclass(frozen=True, eq=False)
class Candidate:
    """A phrase that might be an antecedent, and the entity that it mentions."""

    head: Token
    span: tuple[Token, ...]
    entity: Entity


class Scene:
    """A `discourse` as a linker sees it: who is mentioned where, who speaks, what has been said."""

    def __init__(self, discourse: Discourse) -> None:
        self.discourse, chains = discourse, Chains([discourse])
        self.turn = turns(discourse, chains)
        self.entity: dict[Token, Entity] = {}
        self._parties: dict[Hashable, Entity] = {}
        self._mentions: list[list[Mention]] = [[] for _ in discourse.sentences]
        for mention in chains.mentions:
            turn, person = self.turn[mention.head], grammatical_person(mention.head)
            parties = {"I": turn.speaker, "you": turn.hearer, "we": ("we", turn.speaker)}
            party = parties.get(person, chains.of(mention)[0])
            entity = self.entity[mention.head] = self._parties.setdefault(party, Entity(party))
            entity.mentions.append(mention)
            self._mentions[mention.head.sentence].append(mention)
        self._clauses = [list(_clauses(sentence)) for sentence in discourse.sentences]
        self.tree = Tree(discourse.sentences)
        self._uses: dict[str, list[Proposition]] = defaultdict(list)
        self._parts: dict[Entity, list[tuple[Proposition, Argument]]] = defaultdict(list)
        for proposition in discourse.propositions:
            for argument in proposition.arguments:
                if argument.head in self.entity:
                    self._parts[self.entity[argument.head]].append((proposition, argument))
            self._uses[stem(proposition)].append(proposition)
        self._salient = list(self._most_salient(lambda entity: True, _SALIENT, _FADING))
        self._settings = list(self._most_salient(lambda e: e.kind == "place", 2, _PLACE_FADING))

    def constituents(self, slot: Slot, hidden: Set[Token] = frozenset()) -> list[Candidate]:
        """The paper's candidates: each noun phrase and clause of the window."""
        predicate, found = slot.predicate, []
        for number in range(max(0, predicate.sentence - WINDOW), predicate.sentence + 1):
            mentions = _nearest(self._mentions[number], predicate, lambda m: m.head)
            found += [Candidate(m.head, m.span, self.entity[m.head]) for m in mentions]
            found += [
                Candidate(head, span, Entity())
                for head, span in _nearest(self._clauses[number], predicate, lambda c: c[0])
                if not self.tree.is_under(predicate, head)
            ]
        return [each for each in found if each.head is not predicate and each.head not in hidden]

    def entities(self, slot: Slot, hidden: Set[Token] = frozenset()) -> list[Candidate]:
        """Our candidates: each clause and entity of the window, at its nearest mention.

        From beyond it come the salient entities and places, the role's earlier fillers, and the
        speaker and the hearer. What has another core role of the predicate is no candidate.
        """
        predicate, near = slot.predicate, self.constituents(slot, hidden)
        entities = [each.entity for each in near if each.entity.mentions]
        entities += self._salient[predicate.sentence] + self.settings(slot)
        entities += [entity for _, role, entity in self.earlier(slot) if role == slot.role][-3:]
        entities += [self._parties[p] for p in self.parties(slot).values() if p in self._parties]
        found = [each for each in near if not each.entity.mentions]
        for entity in dict.fromkeys(entities):
            said = entity.up_to(predicate.sentence)[-RECENT:]
            if said := [m for m in said if m.head is not predicate and m.head not in hidden]:
                mention = min(said, key=lambda m: _remoteness(m, predicate))
                found.append(Candidate(mention.head, mention.span, entity))
        heads = {argument.head for argument in slot.proposition.arguments if argument.role in CORE}
        taken = {self.entity.get(head) for head in heads}
        free = (each for each in found if each.head not in heads and each.entity not in taken)
        return sorted(free, key=lambda candidate: candidate.head.start)

    def parties(self, slot: Slot) -> dict[str, Hashable]:
        """Who *I*, *you* and *we* are where the predicate stands."""
        turn = self.turn[slot.predicate]
        return {"speaker": turn.speaker, "hearer": turn.hearer, "we": ("we", turn.speaker)}

    def earlier(self, slot: Slot) -> list[tuple[Proposition, str, Entity]]:
        """Each role and its filler at the last few uses of the slot's predicate."""
        uses = self._uses.get(stem(slot.proposition), [])
        end = bisect_right(uses, slot.predicate.start - 1, key=lambda use: use.predicate.start)
        return [
            (use, argument.role, self.entity[argument.head])
            for use in uses[max(0, end - RECENT) : end]
            for argument in use.arguments
            if argument.head in self.entity and argument.head.sentence <= slot.predicate.sentence
        ]

    def parts(self, slot: Slot, entity: Entity) -> list[tuple[Proposition, Argument]]:
        """The last few arguments of other predicates that an entity has been, up to the slot."""
        parts = self._parts.get(entity, [])
        end = bisect_right(parts, slot.predicate.sentence, key=lambda p: p[0].predicate.sentence)
        recent = parts[max(0, end - RECENT) : end]
        return [(use, argument) for use, argument in recent if use.predicate is not slot.predicate]

    def settings(self, slot: Slot) -> list[Entity]:
        """The two places where the story is likeliest to be."""
        return self._settings[slot.predicate.sentence]

    def _most_salient(
        self, counts: Callable[[Entity], bool], size: int, fading: float
    ) -> Iterator[list[Entity]]:
        salience: dict[Entity, float] = {}
        for mentions in self._mentions:
            salience = {entity: s * fading for entity, s in salience.items() if s > _FORGOTTEN}
            present = dict.fromkeys(self.entity[mention.head] for mention in mentions)
            for entity in filter(counts, present):
                salience[entity] = salience.get(entity, 0) + 1
            yield sorted(salience, key=salience.__getitem__, reverse=True)[:size]


def grammatical_person(token: Token) -> str:
    """`I`, `you` or `we` for those pronouns in any form; else empty."""
    return _PERSON.get(token.text.lower(), "") if token.pos == "PRON" else ""


def _nearest(phrases: list[Span], predicate: Token, head: Callable[[Span], Token]) -> list[Span]:
    place = bisect_right(phrases, predicate.start, key=lambda phrase: head(phrase).start)
    start = max(0, min(place - _NEAREST // 2, len(phrases) - _NEAREST))
    return phrases[start : start + _NEAREST]


def _remoteness(mention: Mention, predicate: Token) -> tuple[int, bool, bool, int]:
    head = mention.head
    is_relative = head.tag.startswith("W")
    distance = abs(head.start - predicate.start)
    return predicate.sentence - head.sentence, is_relative, head.start > predicate.start, distance


def _clauses(sentence: list[Token]) -> Iterator[tuple[Token, tuple[Token, ...]]]:
    """The head and the span of each main clause and complement."""
    for token in sentence:
        if token.pos in ("VERB", "AUX") and token.dep in ("ROOT", "ccomp"):
            places = [each.index for each in with_descendants([token]) if each.pos != "PUNCT"]
            yield token, tuple(sentence[min(places) : max(places) + 1])
