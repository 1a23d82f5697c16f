"""Steps 2 and 3 of our linear linker: from a slot's candidates to a link with a confidence."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import expit, softmax

from helpers.errors import RolebookError
from helpers.implicit.linking.candidates import Candidate, Entity, Scene
from helpers.implicit.linking.features import (
    GROUPS,
    Features,
    candidate_features,
    group_of,
    role_features,
)
from helpers.implicit.linking.open_roles import Role, Roles, Slot, open_slots
from helpers.implicit.linking.preferences import Preferences
from helpers.implicit.links import COLUMNS, FoundLink, checked_confidence, link_row
from helpers.io.manifests import read_manifest
from helpers.io.paths import DATA
from helpers.io.progress import tracked
from helpers.memory import open_space
from helpers.text import Discourse, Token
from helpers.text.coreference.agreement import Agreement, is_plural_pronoun
from helpers.text.discourse import check_analysed
from helpers.text.phrases import with_conjuncts, without_aside

LINKER_FORMAT = 1
SHIPPED = DATA / "models" / "linker"
SPACE = "sddm"  # its links are PropBank's roles
MIN_CONFIDENCE = 0.15  # chosen by reading links in news; lower gives more F1, and many more rows
ROLES, WEIGHTS = "roles.parquet", "weights.json"

Floats = NDArray[np.float64]


@dataclass(frozen=True, eq=False)
class Choice:
    """A slot, its candidates, and the features of each."""

    slot: Slot
    role: Role
    candidates: Sequence[Candidate]
    features: Sequence[Features]

    def between(self, nearest: int, furthest: float) -> Self:
        """The same choice among the candidates that are so many sentences back."""
        backs = (self.slot.predicate.sentence - each.head.sentence for each in self.candidates)
        kept = [place for place, back in enumerate(backs) if nearest <= back <= furthest]
        candidates, features = [self.candidates[n] for n in kept], [self.features[n] for n in kept]
        return replace(self, candidates=candidates, features=features)


class ImplicitArgument(NamedTuple):
    """A slot's antecedent. `resolvable` is from step 2, and `probability` from step 3."""

    slot: Slot
    antecedent: Candidate
    resolvable: float
    probability: float

    @property
    def confidence(self) -> float:
        """The probability that there is an antecedent and that this is it."""
        return self.resolvable * self.probability


class LinkerWeights(NamedTuple):
    """What a linker has learnt: a weight for each feature of a role, and of a candidate."""

    of_role: dict[str, float]
    of_candidate: dict[str, float]

    def resolvable(self, role: Role) -> float:
        """Step 2: the probability that a role, when it is left out, has an antecedent."""
        return float(expit(score(role_features(role), self.of_role)))

    def probabilities(self, choice: Choice) -> Floats:
        """Step 3: each candidate's probability, if one of them is right."""
        return np.asarray(softmax([score(each, self.of_candidate) for each in choice.features]))

    def links(self, choices: Iterable[Choice]) -> list[ImplicitArgument]:
        """Each slot's best link. No entity gets two roles of a predicate: the surer one has it."""
        options = []
        for choice in choices:
            if not choice.candidates:
                continue
            resolvable = self.resolvable(choice.role)
            for candidate, share in zip(choice.candidates, self.probabilities(choice), strict=True):
                options.append(ImplicitArgument(choice.slot, candidate, resolvable, float(share)))
        links: dict[Slot, ImplicitArgument] = {}
        taken: dict[Token, set[Entity]] = defaultdict(set)
        for link in sorted(options, key=lambda link: -link.confidence):
            entity, others = link.antecedent.entity, taken[link.slot.predicate]
            if link.slot not in links and entity not in others:
                links[link.slot] = link
                others.add(entity)
        return sorted(links.values(), key=lambda link: (link.slot.predicate.start, link.slot.role))


class Knowledge(NamedTuple):
    """What a linker knows before it reads: each role's habits, and the fillers that it expects."""

    roles: Roles
    preferences: Preferences

    def role(self, slot: Slot) -> Role:
        """What the lexicons say of a slot's role."""
        return self.roles[slot.proposition.roleset, slot.role]

    def choices(
        self, text: Discourse, is_wanted: Callable[[Role], bool] = lambda role: True
    ) -> list[Choice]:
        """The choice for each open role of a text that has a candidate."""
        scene = Scene(text)
        slots = (slot for each in text.propositions for slot in open_slots(each, self.roles))
        wanted = [slot for slot in slots if is_wanted(self.role(slot))]
        found = (self.choice(scene, slot) for slot in tracked(wanted, "Linking open roles"))
        return [choice for choice in found if choice.candidates]

    def choice(self, scene: Scene, slot: Slot, hidden: Set[Token] = frozenset()) -> Choice:
        """Gather a slot's candidates and describe them."""
        role, candidates = self.role(slot), scene.entities(slot, hidden)
        expectation = self.preferences.of(role.verb, role.name)
        features = candidate_features(scene, slot, self.roles, expectation, candidates, hidden)
        return Choice(slot, role, candidates, features)


def score(features: Mapping[str, float], weights: Mapping[str, float]) -> float:
    """The weighted sum. A feature that was never seen in training weighs nothing."""
    return sum(value * weights.get(name, 0) for name, value in features.items())


class Linker:
    """A linker of implicit arguments: the shipped one, or a folder that `rolebook train` wrote.

    It is a linear model of hand-made features.

    Args:
        folder: What `rolebook train --model linker` wrote; None for the shipped one.
    """

    def __init__(self, folder: str | Path | None = None) -> None:
        path = SHIPPED if folder is None else Path(folder)
        self.manifest = read_manifest(path, "linker", LINKER_FORMAT)
        try:
            roles = Roles(pd.read_parquet(path / ROLES))
            self.weights = LinkerWeights(**json.loads((path / WEIGHTS).read_bytes()))
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise RolebookError(f"The linker in {path} is damaged: {error}") from error
        self.knowledge = Knowledge(roles, Preferences(open_space(SPACE)))

    def link(self, text: Discourse, min_confidence: float = MIN_CONFIDENCE) -> pd.DataFrame:
        """A row for each open role whose best antecedent has `min_confidence` or more.

        Args:
            text: A text from `analyse`.
            min_confidence: From 0 to 1. Less sure links are left out.

        Returns:
            The table that `rolebook link` prints. Sentences count from 0, and offsets are in
            characters. `meaning` says what the role is, and `entity` is the first phrase that named
            the antecedent.

        >>> from helpers.text import analyse
        >>> text = analyse("Police searched the farm on Friday. Two men were arrested.")
        >>> "arrested [Police]" in Linker().link(text)["phrase"].tolist()
        True
        """
        check_analysed(text)
        least = checked_confidence(min_confidence)
        likely = self.knowledge.choices(text, lambda role: self.weights.resolvable(role) >= least)
        links, agreement = self.weights.links(likely), Agreement(text)
        rows = [self._row(text, link, agreement) for link in links if link.confidence >= least]
        return pd.DataFrame(rows, columns=COLUMNS)

    def explain(self, text: Discourse) -> pd.DataFrame:
        """A row for every candidate of every open role, in the columns of `link`, and its scores.

        `resolvable` times `probability` is the confidence. The probabilities of a role's candidates
        are the softmax of their sums over the last columns, one for each group of features.

        Args:
            text: A text from `analyse`.

        Returns:
            That table, in reading order.
        """
        check_analysed(text)
        rows, agreement = [], Agreement(text)
        for choice in self.knowledge.choices(text):
            resolvable = self.weights.resolvable(choice.role)
            scored = choice.candidates, choice.features, self.weights.probabilities(choice)
            for candidate, features, probability in zip(*scored, strict=True):
                parts: dict[str, float] = dict.fromkeys(GROUPS, 0.0)
                for name, value in features.items():
                    parts[group_of(name)] += value * self.weights.of_candidate.get(name, 0)
                link = ImplicitArgument(choice.slot, candidate, resolvable, probability)
                scores = {"resolvable": resolvable, "probability": probability}
                rows.append(self._row(text, link, agreement) | scores | parts)
        return pd.DataFrame(rows, columns=[*COLUMNS, "resolvable", "probability", *GROUPS])

    def _row(self, text: Discourse, link: ImplicitArgument, agreement: Agreement) -> dict[str, Any]:
        slot, antecedent = link.slot, link.antecedent
        phrase = [*antecedent.span]
        if antecedent.entity.mentions:
            phrase = without_aside(antecedent.head, phrase)
        name = _name(antecedent, slot.predicate, agreement) or phrase
        meaning = self.knowledge.role(slot).meaning
        found = FoundLink(slot.proposition, slot.role, meaning, "", phrase, name, link.confidence)
        return link_row(text, found, "linear")


def _name(antecedent: Candidate, predicate: Token, agreement: Agreement) -> list[Token]:
    """The entity's first name so far, or else its first noun phrase, that the text allows."""
    said = [
        mention
        for mention in antecedent.entity.up_to(predicate.sentence)
        if not mention.is_pronoun and not agreement.rules_out(antecedent.head, mention.head)
    ]
    first = next((mention for mention in said if mention.is_name), said[0] if said else None)
    if not first:
        return []
    name = without_aside(first.head, first.span)
    if any(is_plural_pronoun(mention.head) for mention in antecedent.entity.mentions):
        return with_conjuncts(first.discourse.sentences[first.head.sentence], first.head, name)
    return name
