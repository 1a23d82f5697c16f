"""The costly evidence on a gap, from three readers that are built on one pretrained encoder.

The neural labeller rereads the gap's two sentences. Then the neural linker, which has not seen the
other text, says what it makes of the link. It has learnt no times or places, so for those the
encoder says whether the two sentences tell one event.
"""

import hashlib
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, logit, softmax

from helpers.implicit.gaps import Gap, antecedent, roles_of
from helpers.implicit.neural.grammar import FORMS
from helpers.implicit.neural.model import NeuralLinker
from helpers.implicit.neural.windows import Window
from helpers.text import Discourse, NeuralLabeller, Proposition, Token
from helpers.text.encoder import Encoder
from helpers.text.phrases import Phrase, phrases_of, short_span
from helpers.text.propositions import CORE

# A logistic regression on ECB+'s topics 1 to 35. The experiment on induced data fits it again.
EVENT_WEIGHTS = {"edge": 0.30, "cosine": 3.69, "closer word": -6.89, "place": -0.34, "nouns": 0.34}
EVENT_INTERCEPT = -1.35
EVENT_THRESHOLD = 0.79  # the lowest that gives 86% precision on those topics

_SENTENCES_KEPT = 500  # in memory, since one sentence is in many gaps
_SURE, _UNLIKELY = 10.0, -8.0  # bounds on a margin and a logit, lest one outweigh all the rest
_OF_AN_AGENT = [FORMS.index("subject"), FORMS.index("by")]
_REACH = 60  # tokens on each side, so that an endless sentence fits the encoder


class SecondLook:
    """The neural models with which `induce` checks each candidate, in place of its guards.

    The encoder is downloaded the first time, about 500 MB. Where it or PyTorch cannot be had, a
    `RolebookError` says what to do.

    Args:
        encoder: A folder that holds a copy of the encoder, in place of the Hugging Face hub.
        device: Where PyTorch computes, such as `cpu`, `cuda` or `mps`.
    """

    def __init__(self, encoder: str | Path | None = None, device: str = "cpu") -> None:
        self._options = (encoder and Path(encoder).expanduser().absolute(), device)
        self._labeller = NeuralLabeller(None, encoder, device)
        linker = NeuralLinker(None, encoder, device)
        self._network = linker.network
        self._events = SameEvent(linker.network.encoder)
        self._reread = lru_cache(_SENTENCES_KEPT)(self._propositions)
        self.digest = hashlib.sha256((self._labeller.digest + linker.digest).encode()).hexdigest()

    def __reduce__(self) -> tuple[object, ...]:
        """A worker is sent the options, and loads the models once."""
        return _opened, self._options

    def _propositions(self, text: Discourse, sentence: int) -> dict[Token, Proposition]:
        (found,) = self._labeller.label([text.sentences[sentence]])
        return {each.predicate: each for each in found}


@lru_cache(1)
def _opened(encoder: Path | None, device: str) -> SecondLook:
    return SecondLook(encoder, device)


def rereading(look: SecondLook, gap: Gap) -> dict[str, float]:
    """What the neural labeller makes of the two predicates, which it may not take for any."""
    predicate, partner = gap.proposition.predicate, gap.partner.predicate
    ours = look._reread(gap.text, predicate.sentence).get(predicate)
    theirs = look._reread(gap.other, partner.sentence).get(partner)
    head = gap.counterpart.head
    arguments = theirs.arguments if theirs else ()
    same = [each for each in arguments if each.role == gap.role and head in each.span]
    roles = roles_of(ours or gap.proposition)
    evidence = {
        "both predicates": bool(ours and theirs),
        "role confirmed": bool(same),
        "role margin": min(max((each.margin for each in same), default=0), _SURE),
        "role filled": gap.role in roles,
        "new roles": len(roles - roles_of(gap.proposition)),
        "core roles": len(roles & set(CORE)),
    }
    return {name: float(value) for name, value in evidence.items()}


def event_evidence(look: SecondLook, gap: Gap) -> dict[str, float]:
    """The logit that the two predicates tell one event."""
    ours, theirs = gap.proposition.predicate, gap.partner.predicate
    measures = look._events.measures(gap.text, ours, gap.other, theirs, gap.weight)
    return {"same event": float(logit(same_event(measures)))}


class SameEvent:
    """Measures of whether two predicates tell one event. Only their sentences are encoded."""

    def __init__(self, encoder: Encoder) -> None:
        self._encoder = encoder
        self._words = lru_cache(_SENTENCES_KEPT)(self._unit_vectors)

    def measures(
        self, first: Discourse, ours: Token, second: Discourse, theirs: Token, weight: float
    ) -> dict[str, float]:
        """The measures of `EVENT_WEIGHTS`, for two predicates whose edge has some `weight`."""
        cosines = self._words(first, ours.sentence) @ self._words(second, theirs.sentence).T
        cosine = float(cosines[ours.index, theirs.index])
        closest = float(max(cosines[ours.index].max(), cosines[:, theirs.index].max()))
        return {
            "edge": float(logit(weight)),
            "cosine": cosine,
            "closer word": closest - cosine,
            "place": float(np.log1p(min(ours.sentence, theirs.sentence))),
            "nouns": (ours.pos, theirs.pos).count("NOUN"),
        }

    def _unit_vectors(self, text: Discourse, sentence: int) -> NDArray[np.float32]:
        tokens = text.sentences[sentence]
        passage = " ".join(text.as_read(tokens[0].start, tokens[-1].end).split())
        # A few of RoBERTa's dimensions are huge, and would decide every cosine.
        vectors = self._encoder.encode(passage, tokens).clip(-1, 1)
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def same_event(measures: Mapping[str, Any]) -> Any:
    """The probability of one event, from their measures or a table of them."""
    return expit(EVENT_INTERCEPT + sum(c * measures[name] for name, c in EVENT_WEIGHTS.items()))


def window_of(gap: Gap, mention: Token) -> Window:
    """The gap's sentence, the one before it, and that of a `mention`, however far back."""
    text, predicate = gap.text, gap.proposition.predicate
    before = range(max(predicate.sentence - 1, 0), predicate.sentence)
    centres = {n: text.sentences[n][-1] for n in before}
    centres |= {mention.sentence: mention, predicate.sentence: predicate}
    near = {
        token
        for n, centre in centres.items()
        for token in text.sentences[n][max(centre.index - _REACH, 0) : centre.index + _REACH]
    } | {mention}
    # A name that only modifies a noun heads no phrase of its own.
    phrases = {
        t: Phrase(t, short_span(text.sentences[t.sentence], t)) for t in (mention, predicate)
    }
    phrases |= {phrase.head: phrase for phrase in phrases_of(text) if phrase.head in near}
    return Window(
        sorted(near, key=lambda token: token.start),
        sorted(phrases.values(), key=lambda phrase: phrase.head.start),
        frozenset([predicate]),
    )


def link_evidence(look: SecondLook, gap: Gap) -> dict[str, float]:
    """The gap head's logit for the link, and the probability that its form suits the role."""
    nearest = antecedent(gap, pronouns=all(m.is_pronoun for m in gap.mentions)).head
    window = window_of(gap, nearest)
    scores = look._network.pair_scores(gap.text, window, broad=False)
    heads = [phrase.head for phrase in window.phrases]
    pair = heads.index(gap.proposition.predicate), heads.index(nearest)
    as_agent = float(softmax(scores.form[pair])[_OF_AN_AGENT].sum())
    return {
        "link": max(float(scores.link[pair]), _UNLIKELY),
        "link's role": as_agent if gap.role == "ARG0" else 1 - as_agent,
    }
