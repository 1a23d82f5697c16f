"""SemEval's measure of linking, counted by sentence so that sentences can be resampled."""

from collections.abc import Collection, Hashable, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

import pandas as pd

from helpers.implicit.linking.candidates import Candidate
from helpers.implicit.linking.open_roles import Slot
from helpers.text import Discourse, Proposition, Token
from helpers.text.phrases import Phrase
from rolebook.datasets.annotated import Case, Linked
from rolebook.datasets.semeval_columns import Columns, SlotKey


class Counts(NamedTuple):
    """A link to the wrong phrase is both `wrong` and `missed`."""

    right: int
    wrong: int
    missed: int


def is_right(span: Collection[Hashable], heads: Collection[Hashable]) -> bool:
    """Whether a span contains the head of any mention of the filler."""
    return any(word in heads for word in span)


def count_links(
    predicted: Mapping[Hashable, Collection[Hashable]],
    gold: Mapping[Hashable, Collection[Hashable]],
) -> Counts:
    """Score each slot's predicted span against the heads of its gold filler's mentions."""
    right = sum(is_right(span, gold.get(slot, ())) for slot, span in predicted.items())
    return Counts(right, len(predicted) - right, len(gold) - right)


def outcomes(
    links: Mapping[Slot, Candidate | Phrase],
    texts: Sequence[Linked],
    kinds: Collection[str] = ("verbal", "nominal"),
    *,
    strict: bool = False,
) -> pd.DataFrame:
    """For each sentence of `texts`, its `gold`, `predicted` and `right` links.

    With `strict`, the antecedent's own head must be a gold head. Only the listed slots of some
    `kinds` count, and every link of a slot that is not listed.
    """
    sentences = [sentence for text in texts for sentence in text.discourse.sentences]
    row_of = {token: row for row, sentence in enumerate(sentences) for token in sentence}
    cases = {case.slot.key: case for text in texts for case in text.cases}
    gold: list[dict[Hashable, Collection[Hashable]]] = [{} for _ in sentences]
    predicted: list[dict[Hashable, Collection[Hashable]]] = [{} for _ in sentences]
    for key, case in cases.items():
        if case.heads and case.kind in kinds:
            gold[row_of[case.slot.predicate]][key] = case.heads
    for slot, antecedent in links.items():
        listed = cases.get(slot.key)
        if slot.predicate in row_of and (not listed or listed.kind in kinds):
            words = [antecedent.head] if strict else antecedent.span
            predicted[row_of[slot.predicate]][slot.key] = words
    counts = [
        (right + missed, right + wrong, right)
        for right, wrong, missed in map(count_links, predicted, gold)
    ]
    return pd.DataFrame(counts, columns=["gold", "predicted", "right"])


def official_outcomes(answer: Columns, truth: Columns) -> pd.DataFrame:
    """The `outcomes` of a system's file in the task's own format, which has an official score."""
    tokens = {word: Token(word[1], "", "", "", "", "", word[0]) for word in truth.words}
    sentences = [list(own) for _, own in groupby(tokens.values(), lambda token: token.sentence)]

    def slot(key: SlotKey) -> Slot:
        sentence, place, roleset, role = key
        return Slot(Proposition(tokens[sentence, place], roleset, ()), role)

    cases = [
        Case(slot(key), frozenset(tokens[head] for head in heads), kind="verbal")
        for key, heads in truth.heads().items()
    ]
    spans = {key: tuple(tokens[word] for word in sorted(s)) for key, s in answer.spans.items()}
    links = {slot(key): Phrase(span[-1], span) for key, span in spans.items()}
    return outcomes(links, [Linked(Discourse("", "", sentences, []), cases)])
