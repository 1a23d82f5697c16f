"""The entity grid (Barzilay and Lapata 2005), a baseline of Roth and Frank (2013, 5.5)."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from helpers.text import Discourse, Token

ROLES = "-XOS"  # absent, other, object, subject; a later one outranks an earlier
_ROLE_OF = {"nsubj": "S", "dobj": "O", "nsubjpass": "O", "dative": "O"}
_PRONOUNS = {
    word: forms.split()[0]
    for forms in ("he him his", "she her hers", "it its", "they them their theirs")
    for word in forms.split()
}
MODIFIERS = {"amod", "compound", "nummod", "poss", "prep", "relcl", "acl", "appos"}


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


def entity_grid(
    text: Nouns, *, heads_only: bool = True
) -> tuple[dict[str, list[Noun]], NDArray[np.intp]]:
    """Each entity's nouns, and its highest role in each sentence. An entity is simply a word.

    Args:
        text: What `nouns_of` gives.
        heads_only: Leave out nouns that only modify another.

    Returns:
        The nouns by their word, and the grid, with a row for each sentence and a column for each
        word. A cell is a place in `ROLES`.

    >>> from helpers.text import analyse
    >>> entities, grid = entity_grid(nouns_of(analyse("The dog chased a cat. The cat hid.")))
    >>> list(entities), [[ROLES[cell] for cell in row] for row in grid]
    (['dog', 'cat'], [['S', 'O'], ['-', 'S']])
    """
    entities: dict[str, list[Noun]] = {}
    cells = []
    for row, sentence in enumerate(text):
        for noun in sentence:
            if not noun.is_pronoun and (noun.is_head or not heads_only):
                entities.setdefault(noun.word, []).append(noun)
                cells.append((noun.role, row, noun.word))
    column = {word: place for place, word in enumerate(entities)}
    grid = np.zeros((len(text), len(entities)), np.intp)
    for role, row, word in sorted(cells):
        grid[row, column[word]] = role
    return entities, grid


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
    form |= {t.dep for t in token.children} & MODIFIERS
    return Noun(
        token.lemma.lower(),
        role,
        is_head=token.dep not in ("compound", "nmod"),
        is_name=token.pos == "PROPN",
        is_plural=token.tag in ("NNS", "NNPS"),
        form=tuple(sorted(form)),
    )
