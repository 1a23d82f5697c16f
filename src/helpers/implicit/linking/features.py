"""What our linear linker weighs. A feature's name is its group, a colon, and what it measures.

The bare factors bring the features to about one scale, since training penalises all weights alike.
A share is multiplied by the number of its classes, so that a flat guess has a logarithm of 0.
"""

import math
from collections.abc import Iterator, Sequence, Set

import numpy as np

from helpers.implicit.linking.candidates import WINDOW, Candidate, Entity, Scene, grammatical_person
from helpers.implicit.linking.open_roles import Role, Roles, Slot
from helpers.implicit.linking.preferences import KINDS, NOUN_KINDS, SUPERSENSES, Expectation
from helpers.text import Token
from helpers.text.syntax import subjects

Features = dict[str, float]

GROUPS = ("salience", "grammar", "kind", "supersense", "thematic fit", "earlier mentions")
_FUNCTIONS = {"nsubj": "subject", "nsubjpass": "subject", "dobj": "object", "poss": "possessor"}
_FUNCTIONS |= {"pobj": "oblique", "dative": "object", "attr": "predicative"}
_PLACES = ("LOC", "GOL", "DIR")  # as functions of a core role, and after "ARGM-"


def candidate_features(
    scene: Scene,
    slot: Slot,
    roles: Roles,
    expectation: Expectation,
    candidates: Sequence[Candidate],
    hidden: Set[Token] = frozenset(),
) -> list[Features]:
    """For step 3: each candidate's features, which say nothing of a slot apart from it."""
    role = roles[slot.proposition.roleset, slot.role]
    fits = expectation.fit([candidate.entity.noun for candidate in candidates])
    # Some prototypes are near to every noun, so only a candidate's lead over its rivals counts.
    leads = np.nan_to_num(fits - (np.nanmean(fits) if np.isfinite(fits).any() else 0))
    earlier, rows = scene.earlier(slot), []
    for candidate, lead in zip(candidates, leads, strict=True):
        entity = candidate.entity
        row = {f"salience: {n}": v for n, v in _salience(scene, slot, role, candidate, hidden)}
        row |= {f"grammar: {name}": 1.0 for name in _grammar(scene, slot, role, candidate, hidden)}
        row[f"kind: {entity.kind}"] = 1.0
        row["kind: fillers are of its kind"] = math.log(len(KINDS) * role.share(entity.kind))
        if entity.mentions:
            supersense, kind = expectation.supersense(entity.noun), expectation.kind(entity.noun)
            row["supersense: share"] = math.log(SUPERSENSES * supersense) / 2
            row["supersense: share of its kind"] = math.log(NOUN_KINDS * kind) / 2
            row["thematic fit: cosine"] = 4 * lead
            row["thematic fit: LMI"] = math.log1p(expectation.association(entity.noun)) / 4
        if lately := _was_a_place(scene, slot, roles, entity, hidden):
            row["salience: was a place, for a role of places"] = 3 * lately * role.share("place")
        had = [(use, name) for use, name, filler in earlier if filler is entity]
        if same := [use for use, name in had if name == slot.role]:
            back = slot.predicate.sentence - same[-1].predicate.sentence
            row["earlier mentions: had this role"] = 1.0
            row["earlier mentions: had it lately"] = 0.9**back
        if len(same) < len(had):
            row["earlier mentions: had another role"] = 1.0
        rows.append(row)
    return rows


def role_features(role: Role) -> Features:
    """For step 2. They describe the role alone, so a verb and its noun get the very same."""
    spoken = (role.propbank_spoken + 0.5) / (role.propbank_uses + 1)
    row = {
        "any role": 1.0,
        role.name: 1.0,
        **{f"takes a {kind}": 2 * role.share(kind) for kind in ("person", "place", "clause")},
        "spoken in PropBank": spoken,
        "spoken in PropBank, logarithm": math.log(spoken) / 2,
        "the word has definite nulls": _logit((role.any_definite + 0.5) / (role.any_uses + 10)),
    }
    if not role.frame:
        return row | {"not in FrameNet": 1.0}
    return row | {
        "core in FrameNet": float(role.is_core),
        "definite null": _logit(role.rate("definite")),
        "definite null, when unspoken": role.rate("definite") / (1.02 - role.rate("spoken")),
        "definite null in the frame": _logit(role.frame_definite / (role.frame_uses + 5)),
        "indefinite null": _logit(role.rate("indefinite")),
    }


def group_of(feature: str) -> str:
    """Which of `GROUPS` a candidate's feature is in."""
    return feature.partition(":")[0]


def function_of(head: Token) -> str:
    """A coarse grammatical function."""
    return _FUNCTIONS.get(head.dep, "other")


def _logit(share: float) -> float:
    return math.log((share + 0.01) / 0.05) / 2


def _is_imperative(verb: Token) -> bool:
    return verb.tag == "VB" and not subjects(verb) and not any(t.tag == "TO" for t in verb.children)


def _sort(role: Role) -> str:
    return "agent" if role.name == "ARG0" else "other"


def _salience(
    scene: Scene, slot: Slot, role: Role, candidate: Candidate, hidden: Set[Token]
) -> Iterator[tuple[str, float]]:
    predicate, head, entity = slot.predicate, candidate.head, candidate.entity
    back = predicate.sentence - head.sentence
    place = "later in the sentence" if head.start > predicate.start else f"{min(back, 3)} back"
    yield place if entity.mentions else f"a clause {place}", 1.0
    yield "sentences beyond the window", math.log1p(max(0, back - WINDOW)) / 2
    said = [m.head for m in entity.up_to(predicate.sentence) if m.head not in hidden]
    if not said:
        return
    distances = [predicate.sentence - token.sentence for token in said[-30:]]
    yield "mentions", math.log(len(said)) / 2
    yield "recent mentions", math.log1p(sum(0.8**distance for distance in distances))
    yield "in the first sentence", float(said[0].sentence == 0)
    yield f"{function_of(head)} for {_sort(role)}", 1.0
    yield "depth", math.log1p(scene.tree.depth[head]) / 2
    yield "name", float(any(token.pos == "PROPN" for token in said[-30:]))
    yield "pronoun", float(head.pos == "PRON")
    if entity in scene.settings(slot)[:1]:
        yield "the setting, for a role of places", 3 * role.share("place")
    turn = scene.turn[predicate]
    voice = "quoted" if turn.is_quoted else "narrated"
    if turn.is_quoted and role.name == "ARG0" and _is_imperative(predicate):
        voice = "in a command"
    elif turn.is_quoted and role.function == "GOL":
        voice = "quoted, for a goal"
    for name, party in scene.parties(slot).items():
        if entity.party == party:
            yield f"{name} for {_sort(role)}", 1.0
            yield f"{name}, {voice}", 1.0
    yield "first or second person", float(bool(grammatical_person(head)))
    yield "in another turn", float(scene.turn[head] is not turn)


def _was_a_place(
    scene: Scene, slot: Slot, roles: Roles, entity: Entity, hidden: Set[Token]
) -> float:
    """How lately it was where some other event went or happened: 1 in this very sentence."""
    recency = [
        0.8 ** (slot.predicate.sentence - use.predicate.sentence)
        for use, argument in scene.parts(slot, entity)
        if argument.head not in hidden
        and (roles[use.roleset, argument.role].function or argument.role[5:]) in _PLACES
    ]
    return max(recency, default=0)


def _grammar(
    scene: Scene, slot: Slot, role: Role, candidate: Candidate, hidden: Set[Token]
) -> Iterator[str]:
    predicate, entity = slot.predicate, candidate.entity
    for argument in slot.proposition.arguments:
        if argument.head is candidate.head or scene.entity.get(argument.head) is entity:
            yield "modifier"
        elif argument.span[0].start <= candidate.head.start <= argument.span[-1].start:
            yield "inside another argument"
    if not entity.mentions:
        return
    for token in (*subjects(predicate), *predicate.dependents("poss")):
        if scene.entity.get(token) is entity and token not in hidden:
            yield f"the predicate's own subject, for {_sort(role)}"
    if candidate.head.sentence != predicate.sentence:
        return
    head = candidate.head
    if any(mention.head is head for mention in entity.up_to(predicate.sentence)[-5:]):
        if scene.tree.is_under(predicate, head):
            yield "holds the predicate"
        elif scene.tree.is_under(head, predicate):
            yield "under the predicate"
        elif head.head is scene.tree.clause[predicate]:
            yield f"{function_of(head)} of the clause, for {_sort(role)}"
