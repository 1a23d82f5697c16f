"""The sieves of Lee and others (2013). Each offers antecedents for a mention, the best first."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import takewhile
from typing import TYPE_CHECKING

from helpers.text.coreference.agreement import KIND_OF, likely_kinds
from helpers.text.lexicons import first_names, supersense
from helpers.text.phrases import Mention
from helpers.text.sentences import Token
from helpers.text.syntax import with_descendants

if TYPE_CHECKING:
    from helpers.text.coreference.chains import Chains

Sieve = Callable[[Mention, "Chains"], Iterator[Mention]]

_SPATIAL = {"north", "south", "east", "west", "new", "upper", "lower", "central"}
_SPATIAL |= {"northern", "southern", "eastern", "western"}
_POSSESSIVE = {"my", "your", "his", "her", "its", "our", "their"}
_POINTING = {"this", "that", "these", "those", *_POSSESSIVE}
_COURTESY = {"mr": "male", "mrs": "female", "ms": "female", "miss": "female"}
_REACH = 5  # sentences, beyond which a plain "the school" is as likely to be another school
_WINDOW = 3  # sentences that a pronoun may look back
# A subject is the likeliest antecedent of a pronoun, and an object or a possessor the next.
_PROMINENCE = {"nsubj": 3.0, "nsubjpass": 3.0, "dobj": 1.5, "poss": 1.5}
_PER_SENTENCE = 2.0  # what a mention loses for each sentence that it lies back


def string_match(mention: Mention, chains: Chains) -> Iterator[Mention]:
    """The very same words: *the ferry* and *the ferry*."""
    for other in chains.with_same_head(mention):
        # Within a text, a second "a ferry" is another ferry. But each text introduces its own.
        is_old = (
            mention.is_definite or mention.modifiers or other.discourse is not mention.discourse
        )
        if other.string == mention.string and is_old and not _points(mention):
            yield other


def relaxed_string_match(mention: Mention, chains: Chains) -> Iterator[Mention]:
    """The same words up to the head, where one goes on with a clause: *the ferry, which sank*."""
    if mention.is_definite and not _points(mention):
        for other in chains.with_same_head(mention):
            narrowed = [t for m in (mention, other) for t in m.head.dependents("prep", "nummod")]
            is_alike = mention.up_to_head == other.up_to_head
            if is_alike and not narrowed and not _have_rival_clauses(mention, other):
                yield other


def precise_constructs(mention: Mention, chains: Chains) -> Iterator[Mention]:
    """Grammar that says two things are one: apposition, *is*, a relative pronoun; an acronym."""
    head, governor = mention.head, mention.head.head
    tokens = []
    if head.dep == "appos" and _may_be_apposed(mention, chains.at(governor)):
        tokens = [governor]
    elif head.dep == "attr" and governor.lemma == "be" and not governor.dependents("neg", "aux"):
        tokens = [
            t for t in governor.dependents("nsubj") if t.pos == "PROPN" and mention.determiner
        ]
    elif head.text in ("who", "whom", "which") and governor.dep == "relcl":
        tokens = [governor.head]
    yield from (other for token in tokens if (other := chains.at(token)))
    if mention.is_name and len(initials := head.text.replace(".", "")) > 1 and initials.isupper():
        yield from chains.with_initials(initials, mention)


def _head_match(inclusion: bool, modifiers: bool) -> Sieve:
    """The same head, and if asked no new word (`inclusion`) and no new `modifiers`."""

    def sieve(mention: Mention, chains: Chains) -> Iterator[Mention]:
        if not mention.is_definite:
            return
        words = chains.words(mention)
        for other in chains.with_same_head(mention):
            if (
                _is_particular(other, mention)
                and (not inclusion or words <= chains.words(other))
                and (not modifiers or mention.modifiers <= other.modifiers)
                and not _name_different_things(mention, other, chains)
            ):
                yield other

    return sieve


def proper_head_match(mention: Mention, chains: Chains) -> Iterator[Mention]:
    """Two names with one head, unless a place, a first name or a number tells them apart."""
    if mention.is_name and mention.is_definite:
        for other in chains.with_same_head(mention):
            people = _is_person(mention) or _is_person(other)
            alike = people or _marks(mention) == _marks(other)
            if other.is_name and alike and not _name_different_things(mention, other, chains):
                yield other


def pronoun_match(mention: Mention, chains: Chains) -> Iterator[Mention]:
    """*She* goes with the woman who was most in focus."""
    head = mention.head
    kind = KIND_OF.get(mention.word) if mention.is_pronoun else None
    # "It is clear that" and "it rained" refer to nothing.
    is_empty = mention.word == "it" and head.head.dependents("ccomp", "xcomp", "acomp", "attr")
    if not kind or is_empty:
        return

    def is_near(other: Mention) -> bool:
        distance = head.sentence - other.head.sentence
        return other.discourse is mention.discourse and distance <= _WINDOW

    def prominence(other: Mention) -> float:
        size = min(len(chains.of(other)), 5) / 2
        distance = head.sentence - other.head.sentence
        return _PROMINENCE.get(other.head.dep, 0) + size - _PER_SENTENCE * distance

    candidates = [
        other
        for other in takewhile(is_near, chains.before(mention))
        # In "she saw her", the two are different people.
        if (other.head.head is not head.head or "sel" in mention.word)
        and kind in likely_kinds(chains.of(other))
    ]
    yield from sorted(candidates, key=prominence, reverse=True)


IN_ORDER: dict[str, Sieve] = {
    "string match": string_match,
    "relaxed string match": relaxed_string_match,
    "precise constructs": precise_constructs,
    "strict head match A": _head_match(inclusion=True, modifiers=True),
    "strict head match B": _head_match(inclusion=True, modifiers=False),
    "strict head match C": _head_match(inclusion=False, modifiers=True),
    "proper head match": proper_head_match,
    "pronouns": pronoun_match,
}


def _may_be_apposed(mention: Mention, other: Mention | None) -> bool:
    """The parser calls *Austin, Texas* and many lists appositions. Ours name and describe."""
    if other is None or mention.is_pronoun or other.is_pronoun or mention.head.dependents("conj"):
        return False
    if mention.is_name and other.is_name:
        return other.initials == mention.head.text
    between = mention.discourse.as_read(other.span[-1].end, mention.span[0].start).strip()
    description = other if mention.is_name else mention
    is_description = not description.is_name and (description.determiner or _is_person(description))
    agree = mention.is_plural == other.is_plural and mention.is_name != other.is_name
    return between in (",", "") and agree and bool(is_description)


def _points(mention: Mention) -> bool:
    """*This theory* and *her arm* mean something else each time that the focus moves."""
    return mention.determiner in _POINTING and not mention.modifiers


def _is_particular(other: Mention, mention: Mention) -> bool:
    """Whether an earlier phrase is about a thing that the mention could take up again."""
    if mention.is_name or other.is_name:
        return mention.is_name == other.is_name or mention.determiner == "the"
    if mention.determiner in _POSSESSIVE and mention.determiner != other.determiner:
        return False
    is_far = (
        mention.discourse is other.discourse
        and mention.head.sentence - other.head.sentence > _REACH
    )
    is_generic = other.determiner in ("no", "any") or not (other.determiner or other.modifiers)
    return not is_generic and not (is_far and not mention.modifiers)


def _is_person(mention: Mention) -> bool:
    if not mention.is_name:
        return supersense(mention.head.lemma.lower()) == "person"
    titled = any(w in first_names() or _is_title(w) for w in mention.name_words[:-1])
    return (
        titled and not mention.determiner and supersense(mention.word) not in ("group", "location")
    )


def _is_title(word: str) -> bool:
    return word not in first_names() and (supersense(word) == "person" or word[-1] == ".")


def _name_different_things(mention: Mention, other: Mention, chains: Chains) -> bool:
    ours, theirs = (set().union(*map(_marks, chains.of(m))) for m in (mention, other))
    if mention.is_name and (ours ^ theirs) & _SPATIAL:
        return True
    genders = [{_gender(each) for each in chains.of(m)} - {""} for m in (mention, other)]
    if _have_rival_clauses(mention, other) or (all(genders) and genders[0].isdisjoint(genders[1])):
        return True
    return bool(ours - theirs and theirs - ours)


def _have_rival_clauses(mention: Mention, other: Mention) -> bool:
    """*The man who left* is not *the man who stayed*."""
    both = all(m.head.dependents("relcl", "acl") for m in (mention, other))
    return both and not mention.is_name and not mention.words <= other.words


def _gender(mention: Mention) -> str:
    """What a title, or else a first name, says of a name's bearer; empty if it does not."""
    if not mention.is_name:
        return ""
    words = [word.rstrip(".") for word in mention.name_words[:-1]]
    for gender in (*map(_COURTESY.get, words), *map(first_names().get, words[-1:])):
        if gender in ("male", "female"):
            return gender
    return ""


def _marks(mention: Mention) -> set[str]:
    """The names and numbers that single a mention out. A title such as *Senator* does not."""
    aside = set(with_descendants(mention.head.dependents("relcl", "acl")))
    return {
        word
        for token in mention.span
        if token not in aside
        and (word := token.text.lower()) != mention.word
        and (token.pos in ("PROPN", "NUM") or word in _SPATIAL or _is_proper_adjective(token))
        and (token.pos != "PROPN" or not _is_title(word))
    }


def _is_proper_adjective(token: Token) -> bool:
    return token.pos == "ADJ" and token.text.istitle() and token.index > 0
