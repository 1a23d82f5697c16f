"""A text's noun phrases, at two sizes.

A `Phrase` stops at its head, as TNE's annotators marked them, and is what the neural linker reads.
A `Mention` is the whole subtree, with all that coreference compares.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import takewhile
from typing import NamedTuple

from helpers.text.discourse import Discourse
from helpers.text.sentences import Sentence, Token
from helpers.text.syntax import conjuncts, with_descendants

# A noun with one of these labels is part of another's phrase, and heads none itself.
_MODIFIERS = ("compound", "nmod", "amod", "nummod", "quantmod")
_BEFORE_THE_HEAD = (*_MODIFIERS, "det", "predet", "poss")
_LONGEST = 12  # tokens; a longer run before a noun is a list or a misparse
_INDEFINITE = {"a", "an", "another", "any", "each", "every", "many", "no", "several", "some"}
_CONTENT = {"NOUN", "PROPN", "ADJ", "NUM", "VERB"}
# What follows the head in these ways describes the entity, but does not say which it is.
_ASIDES = {"appos", "cc", "conj", "punct", "preconj"}
_ASIDE_MARKS = {",", "--", "—", "–", "("}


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
    found = []
    for sentence in text.sentences:
        for token in sentence:
            if _heads_a_phrase(token):
                found.append(Phrase(token, short_span(sentence, token)))
            elif token in text.proposition_of and token.pos in ("VERB", "AUX"):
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
    before = [child for child in head.dependents(*_BEFORE_THE_HEAD) if child.index < head.index]
    words = [token.index for token in with_descendants(before) if token.pos != "PUNCT"]
    first = max(min([head.index, *words]), head.index - _LONGEST)
    # The numbers of "March 3, 2005" and of "Flight 370".
    numbers = [t.index for t in head.dependents("nummod") if t.index - head.index <= 3]
    return tuple(sentence[first : max([head.index, *numbers]) + 1])


@dataclass(eq=False, slots=True)
class Mention:
    """A phrase that refers to something: its `head` word and its `span`, in a `discourse`."""

    discourse: Discourse = field(repr=False)
    head: Token
    span: tuple[Token, ...] = field(repr=False)
    # The rest is what the sieves compare.
    string: str = field(repr=False)
    up_to_head: str = field(repr=False)
    word: str = field(repr=False)
    words: frozenset[str] = field(repr=False)
    modifiers: frozenset[str] = field(repr=False)
    determiner: str = field(repr=False)

    @property
    def text(self) -> str:
        """The phrase as it was written."""
        return self.discourse.quote(self.span)

    @property
    def is_pronoun(self) -> bool:
        """True of *she*, *its* and *who*."""
        return self.head.pos == "PRON"

    @property
    def is_name(self) -> bool:
        """True if its head is a proper noun."""
        return self.head.pos == "PROPN"

    @property
    def is_plural(self) -> bool:
        """True if its head is a plural noun."""
        return self.head.tag in ("NNS", "NNPS")

    @property
    def is_definite(self) -> bool:
        """True of a name, *the ship* and *her ship*; false of *a ship* and *ships*."""
        return self.determiner not in _INDEFINITE and (self.is_name or bool(self.determiner))

    @property
    def name_words(self) -> list[str]:
        """Its head and the compounds before that, in lower case, as in *marie curie*."""
        return [token.text.lower() for token in (*self.head.dependents("compound"), self.head)]

    @property
    def initials(self) -> str:
        """The acronym that a name could have."""
        return "".join(t.text[0] for t in self.span if t.text.istitle() and t.pos != "DET")

    def contains(self, other: "Mention") -> bool:
        """Whether the mention `other` lies inside this one."""
        inside = self.span[0].start <= other.head.start <= self.span[-1].start
        return inside and self.discourse is other.discourse


def mentions(discourse: Discourse) -> list[Mention]:
    """A mention for each noun or pronoun that heads a phrase, in reading order."""
    return [
        _mention(discourse, sentence, token)
        for sentence in discourse.sentences
        for token in sentence
        if _heads_a_mention(token)
    ]


def without_aside(head: Token, span: Sequence[Token]) -> list[Token]:
    """The words of a phrase that name its entity: *Weber*, of *Weber, who arrived on Monday*."""
    return [*takewhile(lambda t: t.index <= head.index or t.text not in _ASIDE_MARKS, span)]


def _heads_a_mention(token: Token) -> bool:
    if token.pos == "PRON":
        return token.tag in ("PRP", "PRP$") or token.text in ("who", "whom", "which")
    is_noun = token.pos in ("NOUN", "PROPN") and any(map(str.isalpha, token.text))
    return is_noun and token.dep not in _MODIFIERS


def _mention(discourse: Discourse, sentence: Sentence, head: Token) -> Mention:
    children = [child for child in head.children if child.dep not in _ASIDES]
    if head.dep == "poss":  # "the ship's" refers to the ship
        children = [child for child in children if child.dep != "case"]
    tokens = [head, *with_descendants(children)]
    places = [token.index for token in tokens if token.pos != "PUNCT"] or [head.index]
    span = tuple(sentence[min(places) : max(places) + 1])
    lower = [token.text.lower().replace("’", "'") for token in span]
    before = head.index - span[0].index
    openers = head.dependents("det", "poss") + [
        t for t in head.dependents("amod", "nummod") if t.text.lower() in _INDEFINITE
    ]
    # What follows a comma only adds to what we know: "the ferry, which sank".
    end = lower.index(",", before) if "," in lower[before:] and head.dependents("relcl") else None
    content = [(t, word) for t, word in zip(span[:end], lower, strict=False) if t.pos in _CONTENT]
    return Mention(
        discourse,
        head,
        span,
        string=" ".join(lower),
        up_to_head=" ".join(lower[: before + 1]),
        word=lower[before],
        words=frozenset(word for _, word in content),
        modifiers=frozenset(w for t, w in content if t is not head and t.pos != "VERB"),
        determiner=openers[0].text.lower() if openers else "",
    )
