"""Which of *he*, *she*, *it* and *they* can stand for a phrase.

The pronoun sieve must choose an antecedent, and asks what is likely: `likely_kinds`. A linker must
not accuse the wrong person, and asks only what the text rules out: `Agreement`.
"""

from collections import Counter, defaultdict
from functools import cache

from helpers.text.discourse import Discourse
from helpers.text.lexicons import first_names, supersense
from helpers.text.markup import FIRST_PERSON
from helpers.text.phrases import Mention
from helpers.text.sentences import Token

_KINDS = {
    "male": "he him his himself mr. mr sir king father son brother husband man boy spokesman",
    "female": "she her hers herself mrs. mrs ms. ms miss queen mother daughter sister wife woman "
    "girl lady actress spokeswoman",
    "thing": "it its itself",
    "plural": "they them their theirs themselves",
}
KIND_OF = {word: kind for kind, words in _KINDS.items() for word in words.split()}
_GENDERS = {"male", "female"}
_ANY = {*_GENDERS, "thing", "plural"}
_PLURAL = {"we", "us", "our", "ours", "ourselves"}


def is_plural_pronoun(token: Token) -> bool:
    """True of *they* in any of its forms."""
    return KIND_OF.get(token.text.lower()) == "plural"


def likely_kinds(chain: list[Mention]) -> set[str]:
    """The kinds of pronoun that are likely for an entity, given the mentions in its `chain`."""
    if known := {KIND_OF.get(m.word, "") for m in chain} - {""}:
        return known
    first = chain[0]
    if first.is_pronoun:
        return set()
    if first.is_plural or first.head.dependents("conj"):
        return {"plural"}
    names = [word for mention in chain if mention.is_name for word in mention.name_words]
    for word in names:
        if gender := KIND_OF.get(word) or first_names().get(word):
            return {"male", "female"} if gender == "either" else {gender}
    senses = {supersense(m.head.lemma.lower()) for m in chain}
    if "person" in senses or (first.is_name and not first.determiner and senses == {""}):
        return {"male", "female"}
    return set() if "time" in senses else {"thing"}


class Agreement:
    """What one text tells of the gender and the number of each thing that it names."""

    def __init__(self, text: Discourse) -> None:
        self._names: dict[str, set[frozenset[str]]] = defaultdict(set)  # by their last word
        self._pronouns: dict[frozenset[str], Counter[str]] = defaultdict(Counter)
        self.kinds = cache(self._kinds)
        recent: list[Token] = []
        for token in (token for sentence in text.sentences for token in sentence):
            recent = [name for name in recent if token.sentence - name.sentence <= 1]
            kind = KIND_OF.get(token.text.lower())
            if token.pos == "PRON" and kind in _GENDERS and recent:
                # A pronoun tells of the last name before it, unless that is of the other gender.
                for name in reversed(recent):
                    if kind in _stated(_words(name)):
                        self._pronouns[_words(name)][kind] += 1
                        recent.remove(name)
                        break
            elif token.pos == "PROPN" and token.dep != "compound" and _may_be_person(token):
                self._names[token.text.lower()].add(_words(token))
                recent.append(token)
            elif token.pos == "NOUN" and token.dep == "nsubj" and _is_person(token):
                recent = []

    def rules_out(self, first: Token, second: Token) -> bool:
        """Whether one of two heads is a pronoun, and cannot refer to what the other does."""
        has_pronoun = "PRON" in (first.pos, second.pos)
        return has_pronoun and not self.kinds(first) & self.kinds(second)

    def _kinds(self, head: Token) -> set[str]:
        """Which of *he*, *she*, *it* and *they* could stand for a phrase."""
        word = head.text.lower()
        if head.pos == "PRON":
            if word in KIND_OF:
                return {KIND_OF[word]}
            if word in FIRST_PERSON:
                return _GENDERS
            return {"plural"} if word in _PLURAL else _ANY
        joined = {"plural"} if head.dependents("conj") else set()
        if head.tag in ("NNS", "NNPS"):  # the United States is "it", and Mr Jones is no plural
            is_titled = _stated(_words(head)) != _GENDERS and not head.dependents("det")
            as_name = _stated(_words(head)) if is_titled else {"thing"}
            return {"plural"} | (as_name if head.pos == "PROPN" else set())
        if head.pos == "PROPN" and _may_be_person(head):
            return self._of_name(head) | joined
        if word in KIND_OF:
            return {KIND_OF[word]} | joined
        if _is_person(head):
            return _GENDERS | {"plural"}  # "the driver lost their way"
        is_animal = supersense(head.lemma.lower()) in ("animal", "Tops")
        return _ANY if is_animal else {"thing", "plural"}

    def _of_name(self, head: Token) -> set[str]:
        words = _words(head)
        # "Clinton" is also "Hillary Clinton" and "Mrs Clinton".
        namesakes = [other for other in self._names[head.text.lower()] if words <= other]
        if len(stated := _stated(words)) == 1:
            return stated
        possible = _GENDERS.intersection(*map(_stated, namesakes))
        if len(possible) == 1:
            return possible
        shorter = [other for other in self._names[head.text.lower()] if other < words]
        votes = sum((self._pronouns[other] for other in namesakes + shorter), Counter[str]())
        # Men and women are both called Hillary, and there one pronoun cannot vouch for itself.
        is_either = any(first_names().get(w) == "either" for other in namesakes for w in other)
        if abs(votes["male"] - votes["female"]) >= (2 if is_either else 1):
            return {max(_GENDERS, key=votes.__getitem__)}
        return {"thing", "plural"} if votes or is_either else _ANY


def _words(name: Token) -> frozenset[str]:
    """A name's words. Its surname is marked, so that *Mr Grace* has no woman's name."""
    before = {token.text.lower() for token in name.dependents("compound")}
    return frozenset({*before, f"{name.text.lower()} "})


def _stated(words: frozenset[str]) -> set[str]:
    """The genders that a name's title allows, or else its first name."""
    titles = {KIND_OF.get(word, "") for word in words} & _GENDERS
    given = {first_names().get(word, "") for word in words} & _GENDERS
    return titles or given or _GENDERS


def _is_person(noun: Token) -> bool:
    lemma = noun.lemma.lower()
    return lemma in ("person", "one", "other") or supersense(lemma) == "person"


def _may_be_person(name: Token) -> bool:
    word = name.text.lower()
    if name.dependents("det") and not name.dependents("compound"):
        return _is_person(name)
    is_known = supersense(word) in ("location", "time", "group")
    return not is_known or word in first_names() or _stated(_words(name)) != _GENDERS
