"""What the neural linker learns from: people's links of nouns, and four sources of verbs' links."""

import random
from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from helpers.implicit.neural.candidates import PREPOSITIONS, possible_prepositions
from helpers.implicit.neural.restoring import Restoration, roles_of
from helpers.text import Argument, Discourse, Proposition, Token
from helpers.text.corpus import Document
from helpers.text.discourse import analyse_document
from helpers.text.phrases import Phrase, phrases_of
from helpers.text.propositions import CORE
from rolebook.datasets.annotated import Linked
from rolebook.datasets.tne import Annotation

_HIDDEN_SHARE = 0.7  # of the arguments that could be; the rest stay, as in a real text


@dataclass(eq=False)
class Supervised:
    """A text and whatever is known of it. A phrase goes by its head.

    `entities` are coreference chains. `links` has each predicate all of whose links are known,
    with the prepositions of each entity. `fillers` has the heads that fill an open core role, and
    `events` says whether a noun names one.
    """

    text: Discourse
    entities: dict[Token, Hashable] = field(default_factory=dict)
    links: dict[Token, dict[Hashable, set[str]]] = field(default_factory=dict)
    fillers: dict[tuple[Token, str], set[Token]] = field(default_factory=dict)
    events: dict[Token, bool] = field(default_factory=dict)

    def mentions(self, entity: Hashable) -> set[Token]:
        """The heads of an entity's phrases."""
        return {head for head, named in self.entities.items() if named == entity}


def from_tne(text: Discourse, annotation: Annotation) -> Supervised:
    """People's links, laid over our phrases. A verb gets those of a noun that has its roleset."""
    example, phrases = Supervised(text), {each.head: each for each in phrases_of(text)}
    anchors: dict[int, Token] = {}
    for head, phrase in phrases.items():
        inside = (n for n, (start, end) in enumerate(annotation.spans) if start <= head.start < end)
        place = next(inside, None)
        if place is not None and not phrase.is_verb and head.dep != "poss":
            anchors.setdefault(place, head)
    for place, head in anchors.items():
        example.entities[head], example.links[head] = annotation.entities[place], {}
    for (anchor, complement), prepositions in annotation.links.items():
        if anchor in anchors:
            linked = example.links[anchors[anchor]]
            linked.setdefault(annotation.entities[complement], set()).update(prepositions)

    phrase_of = {entity: phrases[head] for head, entity in reversed(example.entities.items())}
    nouns = [each for each in text.propositions if each.predicate in example.links]
    roles = _roles(example, nouns, phrase_of)
    for (predicate, entity), role in roles.items():
        if role in CORE:
            example.fillers.setdefault((predicate, role), set()).update(example.mentions(entity))
    noun_of = {each.roleset: each.predicate for each in nouns}
    for verb in text.propositions:
        if verb.predicate.pos == "VERB" and verb.roleset in noun_of:
            _borrow(example, verb, noun_of[verb.roleset], roles)
    return example


def _roles(
    example: Supervised, nouns: Sequence[Proposition], phrase_of: Mapping[Hashable, Phrase]
) -> dict[tuple[Token, Hashable], str]:
    restorations = {
        (noun.predicate, entity): Restoration(noun, min(prepositions), phrase_of[entity])
        for noun in nouns
        for entity, prepositions in example.links[noun.predicate].items()
        if entity in phrase_of
    }
    return dict(zip(restorations, roles_of(example.text, [*restorations.values()]), strict=True))


def _borrow(
    example: Supervised, verb: Proposition, noun: Token, roles: Mapping[tuple[Token, Hashable], str]
) -> None:
    """*Attacked* is linked to what *the attack* is linked to, as far as a verb can say it."""
    predicate, overt = verb.predicate, {argument.role for argument in verb.arguments}
    allowed = zip(PREPOSITIONS, possible_prepositions(predicate), strict=True)
    possible = {preposition for preposition, is_possible in allowed if is_possible}
    example.links[predicate] = {}
    for entity, prepositions in example.links[noun].items():
        role = roles.get((noun, entity), "")
        if role in CORE and role in overt:
            continue
        if role in CORE:
            example.fillers[predicate, role] = example.mentions(entity)
        as_object = {""} if role == "ARG1" and "of" in prepositions else set()
        if sayable := (prepositions | as_object) & possible:
            example.links[predicate][entity] = sayable


def with_hidden_arguments(text: Discourse, entities: Mapping[Token, Hashable]) -> Supervised:
    """Delete some verbs' objects and prepositional phrases whose entities other sentences name."""
    sentences_of = defaultdict(list)
    for head, entity in entities.items():
        sentences_of[entity].append(head.sentence)
    generator, hidden = random.Random(text.text), {}
    for verb, argument in _removable(text):
        if argument.head not in entities or verb.sentence in hidden:
            continue
        sentences = sentences_of[entities[argument.head]]
        is_old = min(sentences) < verb.sentence and sentences.count(verb.sentence) == 1
        if is_old and generator.random() < _HIDDEN_SHARE:
            hidden[verb.sentence] = verb, argument

    cuts = [
        (text.sentences[verb.sentence][argument.span[0].index - 1].end, argument.span[-1].end)
        for verb, argument in hidden.values()
    ]
    shorter = text.text
    for start, end in reversed(cuts):
        shorter = shorter[:start] + shorter[end:]
    example = Supervised(analyse_document(Document("tne", text.name, shorter), text.labeller))
    at = {token.start: token for sentence in example.text.sentences for token in sentence}

    def moved(token: Token) -> Token | None:
        if any(start <= token.start < end for start, end in cuts):
            return None
        return at.get(token.start - sum(end - start for start, end in cuts if end <= token.start))

    example.entities = {new: entity for head, entity in entities.items() if (new := moved(head))}
    for verb, argument in hidden.values():
        if predicate := moved(verb):
            entity = entities[argument.head]
            example.links[predicate] = {entity: {_preposition(argument)}}
            if argument.role in CORE:
                example.fillers[predicate, argument.role] = example.mentions(entity)
    return example


def _removable(text: Discourse) -> Iterator[tuple[Token, Argument]]:
    for proposition in text.propositions:
        verb = proposition.predicate
        for argument in proposition.arguments:
            is_after = verb.pos == "VERB" and argument.span[0].index > verb.index
            is_plain = argument.head.dep in ("dobj", "pobj") and len(argument.span) <= 8
            if is_after and is_plain and _preposition(argument) in PREPOSITIONS:
                yield verb, argument


def _preposition(argument: Argument) -> str:
    return argument.span[0].text.lower() if argument.head.dep == "pobj" else ""


def from_slots(linked: Linked) -> Supervised:
    """SemEval's or the induced slots. Only which filler is learnt, and not whether there is one."""
    resolvable = (case for case in linked.cases if case.heads and case.slot.role in CORE)
    return Supervised(linked.discourse, fillers={c.slot.key: set(c.heads) for c in resolvable})
