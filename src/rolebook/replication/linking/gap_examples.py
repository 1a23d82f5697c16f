"""Gold, induced and heuristic gaps in one form, from which a neural head can learn."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from helpers.implicit.neural.windows import Inputs, Window, inputs_of, windows_of
from helpers.text import Discourse, Token
from helpers.text.encoder import Encoder
from helpers.text.phrases import Phrase
from rolebook.datasets.annotated import Case, Linked
from rolebook.datasets.tne import Gaps


class GapExample(NamedTuple):
    """A window, the `rows` of its predicates, and for each of those a mask over the phrases.

    In gold data, a candidate that is not linked is wrong. Other data says only which is best.
    """

    inputs: Inputs
    offsets: NDArray[np.int64]  # for each phrase: where its head starts, its start and its end
    rows: list[int]
    is_elsewhere: NDArray[np.bool_]
    is_candidate: NDArray[np.bool_]
    is_linked: NDArray[np.bool_]
    is_gold: bool


def gold_examples(text: Discourse, gaps: Gaps, encoder: Encoder) -> Iterator[GapExample]:
    """Each window of a text of TNE that has a listed predicate."""
    for window in windows_of(text, encoder):
        heads = [phrase.head for phrase in window.phrases]
        rows = [n for n, h in enumerate(heads) if h in window.focus and h.start in gaps.predicates]
        if rows:
            verdicts = [[gaps.is_gap(heads[row], each) for each in window.phrases] for row in rows]
            is_judged = np.array([[each is not None for each in row] for row in verdicts])
            elsewhere = _elsewhere(window.phrases, [heads[row] for row in rows])
            masks = elsewhere, elsewhere & is_judged, np.array(verdicts, bool)
            yield GapExample(inputs_of(text, window, encoder), _offsets(window), rows, *masks, True)


def slot_examples(linked: Linked, encoder: Encoder) -> Iterator[GapExample]:
    """Each window in which an induced or heuristic slot has its filler. Hidden words are cut."""
    text, gaps = linked.discourse, [case for case in linked.cases if is_gap(case)]
    # One to a sentence, or little of the sentence would be left.
    last = {case.slot.predicate.sentence: case for case in gaps}
    gaps = [case for case in gaps if not case.hidden or case in last.values()]
    for whole in windows_of(text, encoder):
        heads = {phrase.head for phrase in whole.phrases}
        cases = [c for c in gaps if c.slot.predicate in heads & whole.focus and c.heads & heads]
        window = _without(whole, {token for case in cases for token in case.hidden})
        row_of = {phrase.head: row for row, phrase in enumerate(window.phrases)}
        if cases := [case for case in cases if case.slot.predicate in row_of]:
            predicates = [case.slot.predicate for case in cases]
            elsewhere = _elsewhere(window.phrases, predicates)
            is_linked = elsewhere & [[head in c.heads for head in row_of] for c in cases]
            if (kept := is_linked.any(axis=1)).any():
                rows = np.array([row_of[each] for each in predicates])[kept].tolist()
                masks = elsewhere[kept], elsewhere[kept], is_linked[kept]
                inputs = inputs_of(text, window, encoder)
                yield GapExample(inputs, _offsets(window), rows, *masks, False)


def with_random_fillers(example: GapExample, generator: np.random.Generator) -> GapExample:
    """A control: as many links at each distance in sentences, but to phrases drawn at random."""
    is_linked = np.zeros_like(example.is_linked)
    distances = example.inputs.relations[..., 1].astype(int)
    for place, row in enumerate(example.rows):
        apart = np.where(example.is_candidate[place], distances[row], -1)
        for distance in apart[example.is_linked[place]]:
            free = np.flatnonzero((apart == distance) & ~is_linked[place])
            is_linked[place, generator.choice(free)] = True
    return example._replace(is_linked=is_linked)


def is_gap(case: Case) -> bool:
    """Whether a slot has a filler, and its own sentence does not mention that."""
    sentence = case.slot.predicate.sentence
    return bool(case.heads) and all(head.sentence != sentence for head in case.heads)


def _offsets(window: Window) -> NDArray[np.int64]:
    return np.array([(head.start, span[0].start, span[-1].end) for head, span in window.phrases])


def _without(window: Window, hidden: set[Token]) -> Window:
    tokens = [token for token in window.tokens if token not in hidden]
    phrases = [phrase for phrase in window.phrases if phrase.head not in hidden]
    return Window(tokens, phrases, window.focus)


def _elsewhere(phrases: Sequence[Phrase], predicates: Sequence[Token]) -> NDArray[np.bool_]:
    """For each predicate, the noun phrases of other sentences."""
    sentences = np.array([phrase.head.sentence for phrase in phrases])
    is_noun = np.array([not phrase.is_verb for phrase in phrases])
    return np.array([is_noun & (sentences != each.sentence) for each in predicates])
