"""Arguments that can be taken out of a sentence, or put into one, with nothing else changed."""

from typing import NamedTuple

from helpers.text import Discourse, Proposition, Token
from helpers.text.syntax import is_passive

_LONGEST = 10  # words
_OBJECT_LIKE = ("dobj", "ccomp", "xcomp", "oprd", "dative", "prt")


class Realisation(NamedTuple):
    """An argument's words, as a `possessor`, a prepositional `phrase` or an `object`."""

    kind: str
    head: Token
    words: list[Token]


def realisation(text: Discourse, predicate: Token, head: Token) -> Realisation | None:
    """How the argument with this head is overt, if it is a short phrase that can be lifted out."""
    top = head.head if head.dep == "pobj" else head
    kind = {"poss": "possessor", "prep": "phrase", "dobj": "object"}.get(top.dep)
    if not kind or top.head is not predicate:
        return None
    own = [top]
    for token in own:
        own.extend(token.children)
    places, sentence = sorted(token.index for token in own), text.sentences[predicate.sentence]
    words = sentence[places[0] : places[-1] + 1]
    is_plain = all(t.pos not in ("PUNCT", "AUX") or t.tag == "HYPH" for t in words)
    is_placed = (words[0].index < predicate.index) == (kind == "possessor")
    if not (is_plain and is_placed and len(words) == len(own) <= _LONGEST):
        return None
    if kind == "possessor":
        before = sentence[words[0].index - 1] if words[0].index else None
        # A title or an article that the parser left outside would stay behind: "the the visit".
        is_whole = not before or before.pos not in ("DET", "PROPN", "ADJ", "NOUN", "NUM")
        return Realisation(kind, head, words) if is_whole and words[-1].tag == "POS" else None
    return Realisation(kind, head, words) if words[-1].pos in ("NOUN", "PROPN", "NUM") else None


def are_parallel(gap: Proposition, full: Proposition) -> bool:
    """The paper's condition: one form of the predicate, and the shared roles in one order."""
    shared = {a.role for a in gap.arguments} & {a.role for a in full.arguments}

    def shape(each: Proposition) -> tuple[object, ...]:
        word = each.predicate
        order = [(a.role, a.head.index < word.index) for a in each.arguments if a.role in shared]
        return word.text.lower(), word.pos, is_passive(word), order

    return shape(gap) == shape(full)


def place_for(
    text: Discourse, gap: Proposition, full: Proposition, overt: Realisation
) -> tuple[int, int] | None:
    """The characters of the text with the gap that the argument takes the place of, if any."""
    predicate = gap.predicate
    if predicate.dep in ("compound", "amod", "nmod", "poss"):
        return None
    if overt.kind == "possessor":
        articles = [t for t in predicate.dependents("det") if t.text in ("the", "The")]
        return (articles[0].start, articles[0].end) if articles else None
    if overt.kind == "object" and predicate.dependents(*_OBJECT_LIKE):
        return None
    # It follows what it followed there: the predicate, or the argument with the same role.
    last = {"": predicate} | {a.role: a.span[-1] for a in gap.arguments}
    ends = {a.span[-1].index: a.role for a in full.arguments} | {full.predicate.index: ""}
    after = last.get(ends.get(overt.words[0].index - 1, "none"))
    if not after or after.index < predicate.index or after.pos == "PUNCT":
        return None
    following = text.sentences[predicate.sentence][after.index + 1 :][:1]
    clashes = ("of", "-", "'s", "’s", overt.words[0].text.lower())
    return None if any(t.text.lower() in clashes for t in following) else (after.end, after.end)
