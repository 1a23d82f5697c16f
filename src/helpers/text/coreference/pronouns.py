"""Third-person pronouns: the most prominent recent mention that agrees, in the same text."""

from collections.abc import Iterator
from itertools import takewhile

from helpers.text.coreference.mentions import Mention
from helpers.text.coreference.partition import Partition
from helpers.text.lexicons import first_names, supersense
from helpers.text.sentences import Token

_KINDS = {
    "male": "he him his himself mr. mr sir king father son brother husband man boy spokesman",
    "female": "she her hers herself mrs. mrs ms. ms miss queen mother daughter sister wife woman "
    "girl lady actress spokeswoman",
    "thing": "it its itself",
    "plural": "they them their theirs themselves",
}
KIND_OF = {word: kind for kind, words in _KINDS.items() for word in words.split()}
_WINDOW = 3  # sentences
_PROMINENCE = {"nsubj": 3.0, "nsubjpass": 3.0, "dobj": 1.5, "poss": 1.5}
_PER_SENTENCE = 2.0  # what a mention loses for each sentence that it lies back


def pronoun_match(mention: Mention, chains: Partition) -> Iterator[Mention]:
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
        and kind in _kinds(chains.of(other))
    ]
    yield from sorted(candidates, key=prominence, reverse=True)


def is_plural_pronoun(token: Token) -> bool:
    """True of *they* in any of its forms."""
    return KIND_OF.get(token.text.lower()) == "plural"


def _kinds(chain: list[Mention]) -> set[str]:
    """Which pronouns could stand for an entity."""
    if known := {KIND_OF.get(m.word, "") for m in chain} - {""}:
        return known
    first = chain[0]
    if first.is_pronoun:
        return set()
    if first.is_plural or first.head.dependents("conj"):
        return {"plural"}
    names = [
        t.text.lower() for m in chain if m.is_name for t in (*m.head.dependents("compound"), m.head)
    ]
    for word in names:
        if gender := KIND_OF.get(word) or first_names().get(word):
            return {"male", "female"} if gender == "either" else {gender}
    senses = {supersense(m.head.lemma.lower()) for m in chain}
    if "person" in senses or (first.is_name and not first.determiner and senses == {""}):
        return {"male", "female"}
    return set() if "time" in senses else {"thing"}
