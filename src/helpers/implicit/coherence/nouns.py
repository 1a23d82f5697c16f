"""A text as the baselines see it: the nouns and pronouns of each sentence."""

from typing import NamedTuple

from helpers.text import Discourse, Token

ROLES = "-XOS"  # absent, other, object, subject; a later one outranks an earlier
_ROLE_OF = {"nsubj": "S", "dobj": "O", "nsubjpass": "O", "dative": "O"}
_PRONOUNS = {
    word: forms.split()[0]
    for forms in ("he him his", "she her hers", "it its", "they them their theirs")
    for word in forms.split()
}
_MODIFIERS = {"amod", "compound", "nummod", "poss", "prep", "relcl", "acl", "appos"}


class Noun(NamedTuple):
    """A noun, or with `is_pronoun` a third-person pronoun. `role` is its place in `ROLES`.

    `form` lists its phrase's article and the kinds of modifier that it has.
    """

    word: str
    role: int
    is_head: bool = True
    is_name: bool = False
    is_plural: bool = False
    is_pronoun: bool = False
    form: tuple[str, ...] = ()


Nouns = list[list[Noun]]


def nouns_of(text: Discourse) -> Nouns:
    """The nouns of each sentence of `text`, from left to right."""
    return [[noun for token in each if (noun := _noun(token))] for each in text.sentences]


def _noun(token: Token) -> Noun | None:
    first = token
    while first.dep == "conj" and first.head.pos in ("NOUN", "PROPN", "PRON"):
        first = first.head
    role = ROLES.index(_ROLE_OF.get(first.dep, "X"))
    if token.pos == "PRON" and token.text.lower() in _PRONOUNS:
        return Noun(_PRONOUNS[token.text.lower()], role, is_pronoun=True)
    if token.pos not in ("NOUN", "PROPN"):
        return None
    form = {t.text.lower() for t in token.dependents("det")}
    form |= {t.dep for t in token.children} & _MODIFIERS
    return Noun(
        token.lemma.lower(),
        role,
        is_head=token.dep not in ("compound", "nmod"),
        is_name=token.pos == "PROPN",
        is_plural=token.tag in ("NNS", "NNPS"),
        form=tuple(sorted(form)),
    )


def is_modified(noun: Noun) -> bool:
    """Whether its phrase has more than an article."""
    return not _MODIFIERS.isdisjoint(noun.form)
