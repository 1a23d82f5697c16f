"""Who does what in a dependency tree, seen through conjuncts, relative clauses and control."""

from collections.abc import Iterable, Iterator

from helpers.text.sentences import Sentence, Token

_RELATIVE_PRONOUNS = {"that", "which", "who", "whom"}
# "The day we ate" has a gap, but not where the object would be.
_ADVERBIAL_NOUNS = {"day", "moment", "night", "place", "reason", "time", "way", "year"}
# "She promised him to eat": the subject eats, though the verb has an object.
_SUBJECT_CONTROL = {"promise", "use"}


def with_descendants(tokens: Iterable[Token]) -> list[Token]:
    """Some tokens and all that hangs from them, each after its head."""
    found = list(tokens)
    for token in found:
        found.extend(token.children)
    return found


def conjuncts(token: Token) -> list[Token]:
    """A token and all that is coordinated after it."""
    found = [token]
    for conjunct in found:
        found.extend(conjunct.dependents("conj"))
    return found


def referents(tokens: Iterable[Token]) -> list[Token]:
    """What arguments stand for: each conjunct, and the noun behind a relative pronoun."""
    return [conjunct for token in tokens for conjunct in conjuncts(_antecedent(token))]


def is_passive(verb: Token) -> bool:
    """True in *was eaten*, *the cake eaten by him*, *a boiled egg*, *was cooked and eaten*."""
    while not verb.dependents("auxpass", "nsubjpass", "agent"):
        if verb.tag != "VBN" or verb.dependents("aux", "nsubj"):
            return False
        if verb.dep != "conj":
            return verb.dep in ("acl", "amod", "advcl")
        verb = verb.head
    return True


def subjects(verb: Token) -> list[Token]:
    """A verb's surface subjects, whether they hang from it or are understood."""
    while not (overt := verb.dependents("nsubj", "nsubjpass", "csubj", "expl")):
        head = verb.head
        if verb.dep in ("acl", "amod") and verb.tag in ("VBG", "VBN"):
            return [head]
        if verb.dep == "xcomp" and head.lemma not in _SUBJECT_CONTROL and head.dependents("dobj"):
            return referents(head.dependents("dobj"))
        if verb.dep not in ("conj", "xcomp", "advcl") or head.pos not in ("VERB", "AUX"):
            return []
        verb = head
    return referents(overt)


def objects(verb: Token) -> list[Token]:
    """A verb's direct objects: its own, one shared with a conjunct, or a relative clause's gap."""
    if overt := verb.dependents("dobj"):
        return referents(overt)
    if is_passive(verb):
        return []
    # "peeled and ate the apple": the parser gives the object to either verb.
    partners = [*verb.dependents("conj"), *([verb.head] if verb.dep == "conj" else [])]
    for partner in partners:
        if abs(partner.index - verb.index) == 2 and partner.tag == verb.tag:
            after = max(partner.index, verb.index)
            return referents(o for o in partner.dependents("dobj") if o.index > after)
    if _has_gap(verb) and not any(_is_stranded(child) for child in verb.children):
        return [verb.head]
    return []


def prepositional_objects(head: Token) -> Iterator[tuple[str, Token, Token]]:
    """Each preposition under a word, as a name and as a token, with each of its objects."""
    for first in head.dependents("prep", "dative"):
        for preposition in conjuncts(first):
            if preposition.pos != "ADP":
                continue
            name = preposition.text.lower()
            if _is_stranded(preposition) and _has_gap(head):  # "the fork he ate with"
                yield name, preposition, head.head
            for noun in referents(preposition.dependents("pobj")):
                yield name, preposition, noun
            for second in preposition.dependents("prep"):  # "out of the box"
                if second.index == preposition.index + 1:
                    for noun in referents(second.dependents("pobj")):
                        yield f"{name}_{second.text.lower()}", second, noun


def _antecedent(token: Token) -> Token:
    if token.pos != "PRON" or token.text.lower() not in _RELATIVE_PRONOUNS:
        return token
    clause = token.head
    while clause.dep in ("prep", "agent", "dative", "xcomp", "conj"):
        clause = clause.head
    return clause.head if clause.dep == "relcl" and token.index < clause.index else token


def _is_stranded(token: Token) -> bool:
    return token.dep == "prep" and not token.children


def _has_gap(verb: Token) -> bool:
    """A relative clause with a subject of its own and no wh-word: *the cake he ate*."""
    if verb.dep != "relcl" or verb.head.lemma in _ADVERBIAL_NOUNS:
        return False
    if not verb.dependents("nsubj") or verb.dependents("ccomp", "xcomp", "attr", "acomp"):
        return False
    before = [child for child in verb.children if child.index < verb.index]
    opening = before + [grandchild for child in before for grandchild in child.children]
    return not any(token.tag.startswith("W") for token in opening)


class Tree:
    """Each token's `depth`, and its `clause`: the nearest word above it that has a subject.

    A list is parsed as a chain as deep as it is long, so these are worked out once.
    """

    def __init__(self, sentences: Iterable[Sentence]) -> None:
        self.depth: dict[Token, int] = {}
        self.clause: dict[Token, Token | None] = {}
        # Tokens are numbered depth first, so that all below a token come straight after it.
        self._number: dict[Token, int] = {}
        pending = [token for sentence in sentences for token in sentence if token.head is token]
        for root in pending:
            self.depth[root], self.clause[root] = 0, None
        while pending:
            token = pending.pop()
            self._number[token] = len(self._number)
            clause = token if token.dependents("nsubj", "nsubjpass") else self.clause[token]
            for child in token.children:
                self.depth[child], self.clause[child] = self.depth[token] + 1, clause
            pending += token.children
        self._last_below = dict(self._number)
        for token in reversed(self._number):
            if token.children:
                self._last_below[token] = self._last_below[token.children[0]]

    def is_under(self, token: Token, head: Token) -> bool:
        """Whether `token` depends on `head`, by however many steps."""
        return self._number[head] < self._number[token] <= self._last_below[head]
