"""What the broad head learns from: people's links of nouns, and what verbs can borrow of them."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field

from helpers.implicit.neural.candidates import PREPOSITIONS, possible_prepositions
from helpers.implicit.neural.restoring import Restoration, roles_of
from helpers.text import Discourse, Proposition, Token
from helpers.text.phrases import Phrase, phrases_of
from helpers.text.propositions import CORE
from rolebook.datasets.tne import Annotation


@dataclass(eq=False)
class Supervised:
    """A text and whatever is known of it. A phrase goes by its head.

    `entities` are coreference chains. `links` has each predicate all of whose links are known,
    with the prepositions of each entity. `events` says whether a noun names one.
    """

    text: Discourse
    entities: dict[Token, Hashable] = field(default_factory=dict)
    links: dict[Token, dict[Hashable, set[str]]] = field(default_factory=dict)
    events: dict[Token, bool] = field(default_factory=dict)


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
        as_object = {"object"} if role == "ARG1" and "of" in prepositions else set()
        if sayable := (prepositions | as_object) & possible:
            example.links[predicate][entity] = sayable
