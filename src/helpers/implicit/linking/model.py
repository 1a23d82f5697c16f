"""A trained linker: its stored form, and the tables that it makes of a text."""

import json
from pathlib import Path
from typing import Any

import pandas as pd

from helpers.errors import RolebookError
from helpers.implicit.linking.candidates import Candidate
from helpers.implicit.linking.choices import ImplicitArgument, Knowledge, Weights
from helpers.implicit.linking.features import GROUPS, group_of
from helpers.implicit.linking.preferences import Preferences
from helpers.implicit.linking.protocol import COLUMNS, Found, checked_confidence, link_row
from helpers.implicit.linking.roles import Roles
from helpers.io.manifests import read_manifest, write_manifest
from helpers.io.paths import DATA, staged_folder
from helpers.memory import open_space
from helpers.text import Discourse, Token
from helpers.text.coreference.agreement import Agreement
from helpers.text.coreference.mentions import without_aside
from helpers.text.coreference.pronouns import is_plural_pronoun
from helpers.text.discourse import check_analysed
from helpers.text.phrases import with_conjuncts

LINKER_FORMAT = 1
SHIPPED = DATA / "models" / "linker"
SPACE = "sddm"
MIN_CONFIDENCE = 0.15  # chosen by reading links in news; lower gives more F1, and many more rows
ROLES, WEIGHTS = "roles.parquet", "weights.json"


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
            self.weights = Weights(**json.loads((path / WEIGHTS).read_bytes()))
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
        """
        check_analysed(text)
        least = checked_confidence(min_confidence)
        likely = self.knowledge.choices(text, lambda role: self.weights.resolvable(role) >= least)
        links, agreement = self.weights.links(likely), Agreement(text)
        rows = [self._row(text, link, agreement) for link in links if link.confidence >= least]
        return pd.DataFrame(rows, columns=COLUMNS)

    def explain(self, text: Discourse) -> pd.DataFrame:
        """A row for every candidate of every open role, in the columns of `link`, and its scores.

        `resolvable` times `probability` is the confidence; `chance` is the latter's first name.
        The probabilities of a role's candidates are the softmax of their sums over the last
        columns, one for each group of features.

        Args:
            text: A text from `analyse`.

        Returns:
            That table, in reading order.
        """
        check_analysed(text)
        rows, agreement = [], Agreement(text)
        for choice in self.knowledge.choices(text):
            resolvable = self.weights.resolvable(choice.role)
            scored = zip(
                choice.candidates, choice.features, self.weights.probabilities(choice), strict=True
            )
            for candidate, features, probability in scored:
                parts: dict[str, float] = dict.fromkeys(GROUPS, 0.0)
                for name, value in features.items():
                    parts[group_of(name)] += value * self.weights.of_candidate.get(name, 0)
                link = ImplicitArgument(choice.slot, candidate, resolvable, probability)
                row = self._row(text, link, agreement)
                scores = {
                    "resolvable": resolvable,
                    "chance": probability,
                    "probability": probability,
                }
                rows.append(row | scores | parts)
        return pd.DataFrame(
            rows, columns=[*COLUMNS, "resolvable", "chance", "probability", *GROUPS]
        )

    def _row(self, text: Discourse, link: ImplicitArgument, agreement: Agreement) -> dict[str, Any]:
        slot, antecedent = link.slot, link.antecedent
        phrase = [*antecedent.span]
        if antecedent.entity.mentions:
            phrase = without_aside(antecedent.head, phrase)
        name = _name(antecedent, slot.predicate, agreement) or phrase
        meaning = self.knowledge.role(slot).meaning
        found = Found(slot.proposition, slot.role, meaning, "", phrase, name, link.confidence)
        return link_row(text, found, "linear")


def write_linker(folder: Path, roles: Roles, weights: Weights, **fields: Any) -> None:
    """Store a linker, with some fields for its manifest."""
    with staged_folder(folder) as draft:
        roles.table.to_parquet(draft / ROLES, compression="zstd", index=False)
        (draft / WEIGHTS).write_text(json.dumps(weights._asdict(), indent=1) + "\n", "utf-8")
        write_manifest(draft, "linker", LINKER_FORMAT, **fields)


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
