"""Cut a text into overlapping windows, and describe a window's phrases as arrays."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from typing import Generic, NamedTuple, TypeVar
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from helpers.implicit.neural.grammar import arguments_of, frame_of, paths_of
from helpers.text import Discourse, Token
from helpers.text.encoder import Encoder
from helpers.text.phrases import Phrase, phrases_of

# In the encoder's pieces. A window is as long as the longest training texts.
WINDOW = 384
_BEHIND = 160  # what a sentence sees of the text before it, at least
_AHEAD = 30  # and of the text after it, where an antecedent seldom is
_LONGEST_SENTENCE = 80  # tokens; a longer one is read in parts

LABELS = 256  # tags and dependency labels are hashed into so many
# The edges of the bins for two distances, which are finest for near neighbours.
_PHRASES_APART = [-32, -16, -8, -5, -3, -2, -1, 0, 1, 2, 3, 4, 6, 9, 17, 33]
_SENTENCES_APART = [-7, -4, -2, -1, 0, 1, 2, 3, 5, 8]
_FLAGS = 5  # as `_relations` lists them
RELATIONS = len(_PHRASES_APART) + 1 + len(_SENTENCES_APART) + 1 + _FLAGS

Array = TypeVar("Array")


class Window(NamedTuple):
    """Tokens in order, with their phrases. It answers for the predicates in its `focus`."""

    tokens: list[Token]
    phrases: list[Phrase]
    focus: frozenset[Token]


class Inputs(NamedTuple):
    """What the head sees of a window: a row for each phrase, and `relations` for each two."""

    vectors: NDArray[np.float16]
    labels: NDArray[np.int64]
    relations: NDArray[np.uint8]  # which two distances, and then the flags as bits
    frames: NDArray[np.bool_]
    paths: NDArray[np.uint8]
    is_argument: NDArray[np.bool_]
    is_predicate: NDArray[np.bool_]  # a pronoun has no gap
    is_noun: NDArray[np.bool_]  # and a verb fills none


class Scores(NamedTuple, Generic[Array]):
    """The broad head's logits, with a row for each predicate and a column for each filler."""

    link: Array
    coreference: Array
    preposition: Array  # with a last axis for `PREPOSITIONS`
    event: Array  # one for each phrase: does its noun name an event?


class GapScores(NamedTuple, Generic[Array]):
    """The gap head's logits, with a row for each predicate and a column for each noun."""

    link: Array
    coreference: Array  # for each two nouns
    form: Array  # with a last axis for `FORMS`


def windows_of(text: Discourse, encoder: Encoder, overlap: bool = True) -> Iterator[Window]:
    """Windows of whole sentences, with every token in the focus of exactly one."""
    parts = [
        sentence[start : start + _LONGEST_SENTENCE]
        for sentence in text.sentences
        for start in range(0, len(sentence), _LONGEST_SENTENCE)
    ]
    if not parts:
        return
    lengths = encoder.lengths([text.as_read(part[0].start, part[-1].end) for part in parts])
    edges = [0, *accumulate(lengths)]
    phrases = phrases_of(text)
    places = [phrase.head.start for phrase in phrases]
    behind, ahead = (_BEHIND, _AHEAD) if overlap else (0, 0)
    first = 0
    while first < len(parts):
        start = bisect_left(edges, edges[first] - behind, hi=first)
        end = max(bisect_right(edges, edges[start] + WINDOW) - 1, first + 1)
        last = end
        if end < len(parts):
            last = max(bisect_right(edges, edges[end] - ahead, hi=end + 1) - 1, first + 1)
        tokens = [token for part in parts[start:end] for token in part]
        inside = phrases[
            bisect_left(places, tokens[0].start) : bisect_right(places, tokens[-1].start)
        ]
        yield Window(tokens, inside, frozenset(t for part in parts[first:last] for t in part))
        first = last


def inputs_of(text: Discourse, window: Window, encoder: Encoder) -> Inputs:
    """A phrase is the vector of its first word, that of its head, and the mean of all its words."""
    tokens = window.tokens
    words = encoder.encode(_passage(text, tokens), tokens)
    row = {token: number for number, token in enumerate(tokens)}
    vectors, labels = [], []
    for head, span in window.phrases:
        inside = words[[row[token] for token in span if token in row]]
        vectors.append(np.concatenate([inside[0], words[row[head]], inside.mean(axis=0)]))
        labels.append([crc32(name.encode()) % LABELS for name in (head.tag, head.dep)])
    heads = [phrase.head for phrase in window.phrases]
    return Inputs(
        np.array(vectors, np.float16),
        np.array(labels),
        _relations(window.phrases),
        np.array([frame_of(head, text.proposition_of.get(head)) for head in heads]),
        paths_of(heads),
        arguments_of(heads, text.proposition_of),
        np.array([head.pos not in ("PRON", "AUX", "NUM") for head in heads]),
        np.array([not phrase.is_verb for phrase in window.phrases]),
    )


def _passage(text: Discourse, tokens: Sequence[Token]) -> str:
    """The text of some tokens. Where a window skips words or sentences, a space stands for them."""
    parts, start = [], tokens[0].start
    for token, after in pairwise(tokens):
        ends_sentence = token is text.sentences[token.sentence][-1]
        follows = (token.sentence + 1, 0) if ends_sentence else (token.sentence, token.index + 1)
        if (after.sentence, after.index) != follows:
            parts.append(text.as_read(start, token.end))
            start = after.start
    return " ".join([*parts, text.as_read(start, tokens[-1].end)])


def _relations(phrases: Sequence[Phrase]) -> NDArray[np.uint8]:
    heads = [phrase.head for phrase in phrases]
    places, sentences = np.arange(len(heads)), np.array([head.sentence for head in heads])
    phrases_apart = np.digitize(places - places[:, None], _PHRASES_APART)
    sentences_apart = np.digitize(sentences - sentences[:, None], _SENTENCES_APART)

    lemmas = np.array([head.lemma.lower() for head in heads])
    content = [
        {t.lemma.lower() for t in phrase.span if t.pos in ("NOUN", "PROPN", "ADJ", "NUM")}
        for phrase in phrases
    ]
    governors = np.array([_governor(head).start for head in heads])
    governs = np.array([head.start for head in heads])[:, None] == governors
    flags = [
        lemmas[:, None] == lemmas,
        np.array([[not ours.isdisjoint(theirs) for theirs in content] for ours in content]),
        governs,
        governs.T,
        governors[:, None] == governors,
    ]
    bits = sum(flag.astype(int) << bit for bit, flag in enumerate(flags))
    return np.stack([phrases_apart, sentences_apart, bits], axis=-1).astype(np.uint8)


def one_hot(relations: NDArray[np.uint8]) -> NDArray[np.float32]:
    """`Inputs.relations` with a column for each of `RELATIONS`."""
    phrases_apart, sentences_apart, bits = np.moveaxis(relations, -1, 0)
    parts = [
        np.eye(len(_PHRASES_APART) + 1, dtype=np.float32)[phrases_apart],
        np.eye(len(_SENTENCES_APART) + 1, dtype=np.float32)[sentences_apart],
        np.unpackbits(bits[..., None], axis=-1, count=_FLAGS, bitorder="little"),
    ]
    return np.concatenate(parts, axis=-1, dtype=np.float32)


def _governor(token: Token) -> Token:
    """The word that a phrase depends on, seen through a preposition."""
    return token.head.head if token.dep == "pobj" else token.head
