"""Links from a predicate to an entity, said or unsaid, from two sets of labels."""

from collections.abc import Iterator
from typing import NamedTuple

from helpers.implicit.coherence.pairs import phrase_of, tokens_of
from helpers.text import Discourse, Token
from rolebook.datasets.labelled_gaps import Passage
from rolebook.datasets.tne import Annotation

_DEFINITE = ("the", "this", "that", "these", "those")


class EntityLink(NamedTuple):
    """A `phrase` that ends in a predicate, and the `mentions` of an entity that it takes.

    `form` is a preposition, or `object`.
    """

    phrase: list[Token]
    form: str
    mentions: list[list[Token]]


def tne_links(text: Discourse, annotation: Annotation) -> Iterator[EntityLink]:
    """What TNE's annotators linked, once for each entity."""
    tokens, entities = tokens_of(text), annotation.entities
    phrases = [[t for t in tokens if start <= t.start < end] for start, end in annotation.spans]
    links = {(a, entities[c], p) for (a, c), given in annotation.links.items() for p in given}
    for anchor, entity, preposition in sorted(links):
        if phrases[anchor] and phrases[anchor][-1].pos == "NOUN":
            mentions = [p for p, e in zip(phrases, entities, strict=True) if p and e == entity]
            yield EntityLink(phrases[anchor], preposition, mentions)


def passage_links(passage: Passage) -> Iterator[EntityLink]:
    """The gaps that a passage's first reader labelled, and the arguments that its parse has."""
    at = {token.start: token for token in tokens_of(passage.text)}
    chains: dict[Token, list[Token]] = {}
    for gap in passage.readings[0]:
        chain = [at[start] for start, _ in gap.mentions if start in at]
        if len(gap.filler) == 1 and gap.predicate[0] in at:
            chains |= dict.fromkeys(chain, chain)
            yield EntityLink(_up_to(at[gap.predicate[0]]), gap.form, [*map(_up_to, chain)])
    for head in at.values():
        if head.dep == "dobj":
            predicate, form = head.head, "object"
        elif head.dep == "pobj":
            predicate, form = head.head.head, head.head.text
        else:
            continue
        # Only fillers have labelled chains. A name or a definite noun goes back to the same word.
        is_given = head.pos == "PROPN" or _up_to(head)[0].text.lower() in _DEFINITE
        same = [token for token in at.values() if is_given and token.text == head.text]
        yield EntityLink(_up_to(predicate), form, [*map(_up_to, chains.get(head, same))])


def _up_to(head: Token) -> list[Token]:
    return [token for token in phrase_of(head) if token.index <= head.index]
