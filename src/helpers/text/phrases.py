"""A text as a row of short noun phrases and verbs, which is how the neural linker takes it."""

from collections.abc import Sequence
from typing import NamedTuple

from helpers.text.discourse import Discourse
from helpers.text.sentences import Sentence, Token
from helpers.text.syntax import conjuncts

_MODIFIERS = ("compound", "nmod", "amod", "nummod", "quantmod")
_BEFORE_THE_HEAD = (*_MODIFIERS, "det", "predet", "poss")
_LONGEST = 12  # tokens


class Phrase(NamedTuple):
    """A noun with what stands before it, or a verb alone."""

    head: Token
    span: tuple[Token, ...]

    @property
    def is_verb(self) -> bool:
        """A verb can have a gap, but cannot fill one."""
        return self.head.pos in ("VERB", "AUX")


def phrases_of(text: Discourse) -> list[Phrase]:
    """Each noun phrase, pronoun and verbal predicate, in the order of their heads."""
    predicates = {proposition.predicate for proposition in text.propositions}
    found = []
    for sentence in text.sentences:
        for token in sentence:
            if _heads_a_phrase(token):
                found.append(Phrase(token, short_span(sentence, token)))
            elif token in predicates and token.pos in ("VERB", "AUX"):
                found.append(Phrase(token, (token,)))
    return found


def in_full(sentence: Sentence, phrase: Phrase) -> list[Token]:
    """A phrase with any *of* phrase that follows it: *the capital of Peru*."""
    last = phrase.span[-1]
    for preposition in phrase.head.dependents("prep"):
        if preposition.text == "of" and preposition.index == last.index + 1:
            for noun in preposition.dependents("pobj"):
                if 0 < noun.index - preposition.index <= _LONGEST and _heads_a_phrase(noun):
                    last = short_span(sentence, noun)[-1]
    return sentence[phrase.span[0].index : last.index + 1]


def with_conjuncts(sentence: Sentence, head: Token, span: Sequence[Token]) -> list[Token]:
    """A phrase with those that are joined to it: *Ann and Tom*, for which *they* stands."""
    last = max(span[-1].index, *(token.index for token in conjuncts(head)))
    return sentence[span[0].index : last + 1]


def _heads_a_phrase(token: Token) -> bool:
    if token.pos == "PRON":
        return token.tag in ("PRP", "PRP$", "NN")
    is_nominal = token.pos in ("NOUN", "PROPN", "NUM") and any(map(str.isalnum, token.text))
    return is_nominal and token.dep not in _MODIFIERS


def short_span(sentence: Sentence, head: Token) -> tuple[Token, ...]:
    """A noun with its article and the modifiers before it."""
    own = [child for child in head.dependents(*_BEFORE_THE_HEAD) if child.index < head.index]
    for token in own:
        own.extend(token.children)
    words = [token.index for token in own if token.pos != "PUNCT"]
    first = max(min([head.index, *words]), head.index - _LONGEST)
    # The numbers of "March 3, 2005" and of "Flight 370".
    numbers = [t.index for t in head.dependents("nummod") if t.index - head.index <= 3]
    return tuple(sentence[first : max([head.index, *numbers]) + 1])
