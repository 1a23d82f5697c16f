"""Experiment 1's neural linker: a small gap head, which starts from random weights.

It is told nothing of the broad head, since that has learnt from all of TNE's links.
"""

import copy
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import torch
from sklearn.decomposition import PCA
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler
from torch import Tensor

from helpers.implicit.linking.candidates import WINDOW
from helpers.implicit.linking.open_roles import Roles, Slot, unfilled
from helpers.implicit.neural.gap_head import GapHead
from helpers.implicit.neural.grammar import frame_of
from helpers.implicit.neural.windows import Inputs, Window, inputs_of, windows_of
from helpers.text import Chains, Discourse, Token
from helpers.text.encoder import Encoder
from helpers.text.phrases import Phrase, phrases_of
from helpers.text.propositions import CORE
from rolebook.datasets.annotated import Case, Linked
from rolebook.training.epochs import Schedule, fit, shuffled_batches
from rolebook.training.neural_head import marginal_loss

# Chosen on held-out passages, by F1 with no extra data or with labelled gaps; never with induced.
_SHAPE = {"inputs": 256, "width": 64, "layers": 1, "pair_width": 64}
_ON_EXTRA = Schedule(epochs=3, rate=2e-3, decay=0.1)
_ON_GOLD = Schedule(epochs=6, rate=3e-3, decay=0.1)
_BATCH = 2
_SURE = 4.0  # the logit with which the sieves' coreference is told
_NEVER = -1e4


class SlotWindow(NamedTuple):
    """A window, with a row of `is_candidate` for each of its `slots` and a column for each noun."""

    inputs: Inputs
    coreference: Tensor
    nouns: list[Token]
    slots: list[Slot]
    is_candidate: Tensor


class SmallHead:
    """Learns from extra gaps, then from gold slots, and picks fillers.

    Args:
        encoder: It reads the texts once, for all the runs.
        texts: Those whose every slot is listed: the gold data and the tests.
        extras: Those with some gaps, each of which is read in its own three sentences.
        roles: The lexicon that opens the other roles of an extra gap's sentence.
    """

    def __init__(
        self, encoder: Encoder, texts: Iterable[Linked], extras: Iterable[Linked], roles: Roles
    ) -> None:
        self._encoder, self._roles = encoder, roles
        windows = [window for text in texts for window in self._whole(text)]
        reduction = _reduction(windows)
        windows += [window for text in extras for window in self._around_gaps(text)]
        self._window_of: dict[Slot, SlotWindow] = {}
        for window in windows:
            vectors = reduction.transform(window.inputs.vectors.astype(np.float32))
            vectors /= np.sqrt(reduction[-1].explained_variance_.mean())
            reduced = window._replace(inputs=window.inputs._replace(vectors=vectors))
            self._window_of |= dict.fromkeys(window.slots, reduced)

    def primed(self, extra: Sequence[Case], seed: int) -> GapHead:
        """A new head that has learnt which phrase fills each `extra` gap."""
        torch.manual_seed(seed)
        head = GapHead(**_SHAPE)
        self._train(head, extra, _ON_EXTRA, seed)
        return head

    def picks(
        self, primed: GapHead, gold: Sequence[Case], slots: Iterable[Slot], seed: int
    ) -> dict[Slot, tuple[Token, float]]:
        """Each slot's likeliest filler and its probability, once the head has learnt the `gold`."""
        head = copy.deepcopy(primed)
        self._train(head, gold, _ON_GOLD, seed)
        found = {}
        for window in self._windows(slots):
            with torch.inference_mode():
                shares = _logits(head, window).softmax(-1)[:, :-1]
            is_noun = window.inputs.is_noun
            of_entities = shares @ (window.coreference[is_noun][:, is_noun] > 0).float()
            for row, column in enumerate(shares.argmax(-1)):
                found[window.slots[row]] = window.nouns[column], float(of_entities[row, column])
        return found

    def _windows(self, slots: Iterable[Slot]) -> list[SlotWindow]:
        windows = (self._window_of[slot] for slot in slots if slot in self._window_of)
        return list({window.slots[0]: window for window in windows}.values())

    def _train(self, head: GapHead, cases: Sequence[Case], schedule: Schedule, seed: int) -> None:
        case_of = {case.slot: case for case in cases}
        examples = [(w, *_targets(w, case_of)) for w in self._windows(case_of)]

        def losses_of(batch: list[tuple[SlotWindow, Tensor, Tensor]]) -> Iterator[Tensor]:
            for window, is_allowed, is_right in batch:
                logits = _logits(head, window).masked_fill(~is_allowed, _NEVER)
                known = is_right.any(-1)
                yield marginal_loss(logits[known], is_right[known])

        def batches_of(epoch: int) -> list[list[tuple[SlotWindow, Tensor, Tensor]]]:
            return shuffled_batches(examples, _BATCH, f"{seed} {epoch}")

        if examples:
            fit(head.train(), batches_of, losses_of, schedule, None)

    def _whole(self, linked: Linked) -> Iterator[SlotWindow]:
        text, chains = linked.discourse, Chains([linked.discourse])
        for window in windows_of(text, self._encoder):
            if cases := [case for case in linked.cases if case.slot.predicate in window.focus]:
                yield from self._described(text, chains, window, cases)

    def _around_gaps(self, linked: Linked) -> Iterator[SlotWindow]:
        text, chains = linked.discourse, Chains([linked.discourse])
        every_phrase, gaps = phrases_of(text), {case.slot.key for case in linked.cases}
        for case in linked.cases:
            predicate = case.slot.predicate
            hidden = case.hidden - {predicate}
            near = text.sentences[max(predicate.sentence - WINDOW, 0) : predicate.sentence + 1]
            tokens = [token for sentence in near for token in sentence if token not in hidden]
            phrases = [phrase for phrase in every_phrase if phrase.head in tokens]
            beside = [
                Case(slot)
                for proposition in text.propositions
                if proposition.predicate.sentence == predicate.sentence
                for slot in unfilled(proposition, self._roles)
                if slot.key not in gaps and slot.predicate not in hidden
            ]
            window = Window(tokens, phrases, frozenset())
            yield from self._described(text, chains, window, [*beside, case])

    def _described(
        self, text: Discourse, chains: Chains, window: Window, cases: Sequence[Case]
    ) -> Iterator[SlotWindow]:
        # A predicate that modifies a noun heads no phrase of its own.
        phrase_of = {c.slot.predicate: Phrase(c.slot.predicate, (c.slot.predicate,)) for c in cases}
        predicates = set(phrase_of)
        phrase_of |= {phrase.head: phrase for phrase in window.phrases}
        heads = sorted(phrase_of, key=lambda head: head.start)
        nouns = [head for head in heads if not phrase_of[head].is_verb]
        if not nouns:
            return
        window = window._replace(phrases=[phrase_of[head] for head in heads])
        inputs = inputs_of(text, window, self._encoder)
        inputs = inputs._replace(is_predicate=np.array([head in predicates for head in heads]))
        for case in cases:  # a hidden pronoun must leave no trace in the predicate's frame
            word = case.slot.predicate
            bare = replace(word, children=[t for t in word.children if t not in case.hidden])
            bare.head = bare if word.head is word else word.head
            inputs.frames[heads.index(word)] = frame_of(bare, case.slot.proposition)
        firsts = [chains.of(m)[0].head if (m := chains.at(head)) else head for head in heads]
        entities = torch.tensor([first.start for first in firsts])
        coreference = torch.where(entities[:, None] == entities, _SURE, -_SURE)
        cases = sorted(cases, key=lambda case: case.slot.predicate.start)
        is_candidate = torch.tensor([[_may_fill(noun, case) for noun in nouns] for case in cases])
        yield SlotWindow(inputs, coreference, nouns, [case.slot for case in cases], is_candidate)


def _may_fill(noun: Token, case: Case) -> bool:
    is_beside = noun.sentence == case.slot.predicate.sentence
    return noun is not case.slot.predicate and not (is_beside and case.is_elsewhere)


def _reduction(windows: Sequence[SlotWindow]) -> Pipeline:
    """Shorter vectors, so that a run takes seconds. Finding them needs no labels."""
    vectors = np.concatenate([each.inputs.vectors for each in windows[:200]], dtype=np.float32)
    return make_pipeline(StandardScaler(), PCA(_SHAPE["inputs"], random_state=0)).fit(vectors)


def _logits(head: GapHead, window: SlotWindow) -> Tensor:
    """For each slot, a logit for each noun, and last a zero for no filler at all.

    The outputs that name a link's form in the shipped head here name its role.
    """
    scores = head(window.inputs, torch.zeros_like(window.coreference), window.coreference)
    predicates = list(dict.fromkeys(slot.predicate for slot in window.slots))
    rows = [predicates.index(slot.predicate) for slot in window.slots]
    roles = [CORE.index(slot.role) for slot in window.slots]
    logits = scores.link[rows] + scores.form[rows, :, roles]
    logits = logits.masked_fill(~window.is_candidate, _NEVER)
    return torch.nn.functional.pad(logits, (0, 1))


def _targets(window: SlotWindow, case_of: dict[Slot, Case]) -> tuple[Tensor, Tensor]:
    """Which columns of `_logits` compete, and which are right.

    A role beside an extra gap is taken to have no filler, as nine in ten have none.
    """
    is_allowed = torch.nn.functional.pad(window.is_candidate, (0, 1))
    is_right = torch.zeros_like(is_allowed)
    for row, slot in enumerate(window.slots):
        case = case_of.get(slot, Case(slot))
        is_right[row] = torch.tensor([*(n in case.heads for n in window.nouns), not case.heads])
        # SemEval's nominal slots nearly all have a filler, so they teach only which it is.
        is_allowed[row, -1] = case.kind != "nominal"
    return is_allowed, is_right & is_allowed
