"""Section 4.2, step 1: the core roles of a predicate, and which of them are left open."""

from dataclasses import dataclass
from typing import NamedTuple

import pandas as pd

from helpers.text import Proposition, Token
from helpers.text.propositions import CORE
from helpers.text.syntax import is_passive, objects, subjects

# These have so many senses and idioms that a missing role is nearly always the labeller's slip.
_LIGHT = {"be", "have", "do", "get", "make", "take", "give", "go", "come", "put", "let", "keep"}
_LIGHT |= {"seem", "say", "add", "call"}
_COMPLEMENTS = ("dobj", "ccomp", "xcomp", "acl", "attr", "oprd", "dative", "agent", "csubj")
_POINTERS = {"the", "this", "that", "these", "those", "such"}
_UNLISTED = {"ARG0": "PAG", "ARG1": "PPT"}  # the roles of a roleset that PropBank lacks
_FUNCTIONS = {"PAG": "agent", "PPT": "patient", "GOL": "goal", "LOC": "place", "DIR": "source"}
_FUNCTIONS |= {"COM": "partner", "CAU": "cause", "PRP": "purpose", "MNR": "means", "EXT": "extent"}


class Role(NamedTuple):
    """A numbered role of a roleset. Where it is not mapped, FrameNet's fields are empty or zero.

    `rivals` names the roles that compete with it. Each `*_uses` counts annotated predicates: of
    the `frame`, of the roleset's words in that frame, of those words in any frame, and of the
    roleset in PropBank. In some the role is `spoken`, and in some it is a `definite` or an
    `indefinite` null instantiation. The last fields, one for each of `KINDS`, are the
    percentages of its spoken fillers that are of that kind.
    """

    roleset: str
    name: str
    function: str = ""
    theme: str = ""
    frame: str = ""
    element: str = ""
    route: str = ""
    is_core: bool = False
    semantic_type: str = ""
    rivals: str = ""
    frame_uses: int = 0
    frame_spoken: int = 0
    frame_definite: int = 0
    frame_indefinite: int = 0
    word_uses: int = 0
    word_spoken: int = 0
    word_definite: int = 0
    word_indefinite: int = 0
    any_uses: int = 0
    any_definite: int = 0
    propbank_uses: int = 0
    propbank_spoken: int = 0
    person: int = 30
    group: int = 10
    place: int = 10
    thing: int = 15
    time: int = 2
    abstraction: int = 23
    clause: int = 10

    @property
    def verb(self) -> str:
        """The word that the roleset is named after."""
        return self.roleset.rpartition(".")[0].partition("_")[0]

    @property
    def meaning(self) -> str:
        """A word for the role: its name in FrameNet, or in VerbNet, or its function in PropBank."""
        name = self.element or self.theme or _FUNCTIONS.get(self.function, "")
        return name.lower().replace("_", " ")

    def rate(self, way: str) -> float:
        """The share of FrameNet's uses in which it is `spoken`, `definite` or `indefinite`.

        The whole frame counts for five uses, so that it speaks for a word with few of its own.
        """
        general = getattr(self, f"frame_{way}") / max(self.frame_uses, 1)
        return float((getattr(self, f"word_{way}") + 5 * general) / (self.word_uses + 5))

    def share(self, kind: str) -> float:
        """The share of its spoken fillers that are of a kind. It is never zero."""
        return float((getattr(self, kind) + 1) / 107)  # a point more for each of seven kinds


class Roles:
    """Every role, by roleset."""

    def __init__(self, table: pd.DataFrame) -> None:
        self.table = table
        self._of: dict[str, dict[str, Role]] = {}
        for role in map(Role, *(table[field].tolist() for field in Role._fields)):
            self._of.setdefault(role.roleset, {})[role.name] = role

    def of(self, roleset: str) -> list[Role]:
        """A roleset's core roles. One that PropBank lacks has an agent and a patient."""
        return [self[roleset, name] for name in self._of.get(roleset, _UNLISTED)]

    def __getitem__(self, key: tuple[str, str]) -> Role:
        roleset, name = key
        return self._of.get(roleset, {}).get(name) or Role(roleset, name, _UNLISTED.get(name, ""))


@dataclass(frozen=True, eq=False)
class Slot:
    """An unfilled core role of a predicate."""

    proposition: Proposition
    role: str

    @property
    def predicate(self) -> Token:
        """The predicate's word."""
        return self.proposition.predicate

    @property
    def key(self) -> tuple[Token, str]:
        """What two slots share if they are the same role of the same word."""
        return self.predicate, self.role


def unfilled(proposition: Proposition, roles: Roles) -> list[Slot]:
    """The paper's slots: core roles that are not filled, and compete with none that is.

    A role that is not mapped to FrameNet counts as core, since PropBank numbers it.

    Args:
        proposition: A predicate with its arguments.
        roles: A linker's lexicon of roles.

    Returns:
        A slot for each.
    """
    filled = {argument.role for argument in proposition.arguments}
    return [
        Slot(proposition, role.name)
        for role in roles.of(proposition.roleset)
        if (role.is_core or not role.frame) and not filled & {role.name, *role.rivals.split()}
    ]


def open_slots(proposition: Proposition, roles: Roles) -> list[Slot]:
    """Our slots: those of `unfilled` whose filler the labeller is unlikely to have overlooked."""
    predicate = proposition.predicate
    if predicate.dep in ("amod", "compound", "prep") or _has_loose_phrase(proposition):
        return []
    slots = unfilled(proposition, roles)
    if predicate.pos == "NOUN":
        return slots if _is_definite(predicate) and not _is_described(predicate) else []
    if proposition.roleset.rpartition(".")[0] in _LIGHT:
        return []
    return [slot for slot in slots if slot.role not in _settled(proposition)]


def _has_loose_phrase(proposition: Proposition) -> bool:
    """A complement without a core role may be the very argument that seems to be missing."""
    core = {token for a in proposition.arguments if a.role in CORE for token in a.span}
    labelled = {token for argument in proposition.arguments for token in argument.span}
    predicate = proposition.predicate
    sure = predicate.dependents(*_COMPLEMENTS, "nsubj", "nsubjpass", "poss", "compound")
    return not core.issuperset(sure) or not labelled.issuperset(predicate.dependents("prep"))


def _is_definite(noun: Token) -> bool:
    """*The visit* takes up a known event, and *a visit* seldom does."""
    pointers = (token.lemma.lower() in _POINTERS for token in noun.dependents("det", "predet"))
    return any(pointers) or bool(noun.dependents("poss"))


def _is_described(noun: Token) -> bool:
    """*The Syrian attack* and *the plan that they made* name a party in ways that get no role."""
    is_named = any(token.text.istitle() for token in noun.dependents("amod"))
    return is_named or bool(noun.dependents("nmod", "relcl"))


def _settled(proposition: Proposition) -> set[str]:
    """The roles that the grammar fills: a verb's subject, and the object of *the cake he ate*."""
    verb = proposition.predicate
    if is_passive(verb):
        return {"ARG1"}
    has_core = any(argument.role in CORE for argument in proposition.arguments)
    has_object = objects(verb) or verb.dep == "relcl" or verb.dependents("ccomp", "xcomp")
    return {"ARG0", *(["ARG1"] if has_object or not (has_core and subjects(verb)) else [])}
