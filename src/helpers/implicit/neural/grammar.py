"""What the parse says of a window's phrases: what each has already, and how each two are joined."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from helpers.text import Proposition, Token
from helpers.text.syntax import is_passive, objects, prepositional_objects, subjects

# How a filler would be said.
FORMS = (
    *"""subject object about against among around as at behind between by for from in inside into
    near of off on onto over through to towards under with within""".split(),  # noqa: SIM905
    "out of",
)
_DEPENDENTS = """nsubj nsubjpass aux dobj dative agent ccomp xcomp prt advmod poss compound amod det
    appos conj relcl""".split()  # noqa: SIM905
_ROLES = ("ARG0", "ARG1", "ARG2", "ARG3", "ARG4")
FRAME = len(_DEPENDENTS) + len(FORMS) + len(_ROLES) + 4  # as `frame_of` lists them
STEPS = 5  # up or down the tree; a longer path is told only that it is long
PATHS = STEPS * STEPS + 1  # the last is for two sentences


def frame_of(head: Token, proposition: Proposition | None) -> list[bool]:
    """Which dependents, forms and roles a word has, and so cannot lack."""
    dependents = {child.dep for child in head.children}
    forms = {name.replace("_", " ") for name, _, _ in prepositional_objects(head)}
    forms |= {"subject"} if subjects(head) else set()
    forms |= {"object"} if objects(head) else set()
    roles = {argument.role for argument in proposition.arguments} if proposition else set()
    return [
        *(dependent in dependents for dependent in _DEPENDENTS),
        *(form in forms for form in FORMS),
        *(role in roles for role in _ROLES),
        proposition is not None,
        is_passive(head),
        any(article.text.lower() == "the" for article in head.dependents("det")),
        head.index == 0,
    ]


def paths_of(heads: Sequence[Token]) -> NDArray[np.uint8]:
    """For each two heads, the steps up the tree from the first and down to the second."""
    above = [_ancestors(head) for head in heads]
    paths = np.full((len(heads), len(heads)), PATHS - 1, np.uint8)
    for row, head in enumerate(heads):
        for column in (n for n, other in enumerate(heads) if other.sentence == head.sentence):
            top = next(token for token in above[row] if token in above[column])
            up, down = (min(above[n][top], STEPS - 1) for n in (row, column))
            paths[row, column] = up * STEPS + down
    return paths


def arguments_of(
    heads: Sequence[Token], propositions: Mapping[Token, Proposition]
) -> NDArray[np.bool_]:
    """For each two heads, whether the parser or the labeller gives the second to the first."""
    column = {head: number for number, head in enumerate(heads)}
    is_argument = np.zeros((len(heads), len(heads)), bool)
    for row, head in enumerate(heads):
        found = [*subjects(head), *objects(head), *head.dependents("poss", "dative")]
        found += [noun for _, _, noun in prepositional_objects(head)]
        if head in propositions:
            found += [argument.head for argument in propositions[head].arguments]
        is_argument[row, [column[token] for token in found if token in column]] = True
    return is_argument


def _ancestors(token: Token) -> dict[Token, int]:
    """The steps from a token to itself and to each token above it."""
    steps = {token: 0}
    while token.head is not token:
        token = token.head
        steps[token] = len(steps)
    return steps
