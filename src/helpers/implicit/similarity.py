"""How alike two predicate-argument structures are, by several measures from 0 to 1."""

import math
from collections.abc import Callable, Iterable
from functools import cache, lru_cache

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.feature_extraction import FeatureHasher
from sklearn.preprocessing import normalize

from helpers.memory import open_space
from helpers.memory.space import Space
from helpers.text import Proposition, Token
from helpers.text.discourse import Discourse
from helpers.text.lexicons import verbnet_classes, wordnet_concepts

Bag = dict[str, float]
Matrix = NDArray[np.float64]

_CONTENT = {"NOUN": "n", "VERB": "v", "ADJ": "j", "PROPN": "", "NUM": ""}
_CONTEXTS = 100  # of a word's vector; the rest hardly move a cosine
_NEAR = 4  # tokens on either side
_hasher = FeatureHasher(2**31 - 1, alternate_sign=False)


def similarities(first: Discourse, second: Discourse) -> dict[str, Matrix]:
    """For each measure, a row for each proposition of one text, a column for each of the other."""
    ours, theirs = _described(first), _described(second)
    found = {name: _products(ours[name], theirs[name]) for name in ours}
    # If each text has one "visit", they are probably the same. Not so for one "said" of twenty.
    same = found["rare predicate"] > 0
    rivals = same.sum(axis=0) * same.sum(axis=1, keepdims=True)
    found["few rivals"] = same / np.sqrt(np.maximum(rivals, 1))
    # Shared roles whose fillers have no word in common speak against one event.
    found["clashing roles"] = np.clip(found.pop("roles") - found.pop("role words"), 0, 2) / 2
    return found


def stem(proposition: Proposition) -> str:
    """The roleset's word, which a verb shares with its noun: `lose` for *lost* and *loss*."""
    return proposition.roleset.rpartition(".")[0]


@lru_cache(64)
def _described(text: Discourse) -> dict[str, sparse.csr_array]:
    def matrix(bag_of: Callable[[Proposition], Bag], unit: bool = True) -> sparse.csr_array:
        rows = sparse.csr_array(_hasher.transform([{}, *map(bag_of, text.propositions)]))[1:]
        return normalize(rows) if unit and rows.nnz else rows

    def around(each: Proposition) -> list[Token]:
        at, sentence = each.predicate.index, text.sentences[each.predicate.sentence]
        return sentence[max(at - _NEAR, 0) : at] + sentence[at + 1 : at + 1 + _NEAR]

    # A word that a lexicon lacks is in a class of its own.
    return {
        "WordNet": matrix(lambda p: wordnet_concepts(*_entry(p.predicate)) or {stem(p): 1}),
        "VerbNet": matrix(
            lambda p: dict.fromkeys(verbnet_classes(stem(p).split("_")[0]) or [stem(p)], 1)
        ),
        "distribution": matrix(lambda p: _vector(stem(p).split("_")[0], _entry(p.predicate)[0])),
        "rare predicate": matrix(
            lambda p: {stem(p): _rarity(*_entry(p.predicate)) ** 0.5}, unit=False
        ),
        "argument words": matrix(lambda p: _bag(t for a in p.arguments for t in a.span)),
        "argument heads": matrix(lambda p: {f"{a.role} {_lemma(a.head)}": 1 for a in p.arguments}),
        "nearby words": matrix(lambda p: _bag(around(p))),
        "roles": matrix(lambda p: dict.fromkeys(_fillers(p), 1), unit=False),
        "role words": matrix(
            lambda p: {f"{r} {w}": 1 for r, words in _fillers(p).items() for w in words}, unit=False
        ),
    }


def _products(first: sparse.csr_array, second: sparse.csr_array) -> Matrix:
    """Dot products of rows, taken over the few hashed columns that both matrices use."""
    shared = np.intersect1d(first.indices, second.indices)

    def dense(matrix: sparse.csr_array) -> Matrix:
        entries, rows = matrix.tocoo(), np.zeros((matrix.shape[0], len(shared)))
        used = np.isin(entries.col, shared)
        rows[entries.row[used], np.searchsorted(shared, entries.col[used])] = entries.data[used]
        return rows

    return dense(first) @ dense(second).T


def _lemma(token: Token) -> str:
    return token.lemma.lower()


def _entry(predicate: Token) -> tuple[str, str]:
    return _lemma(predicate), "v" if predicate.pos in ("VERB", "AUX") else "n"


def _fillers(proposition: Proposition) -> dict[str, Bag]:
    """The words in each role that tells one event from another. A pronoun could be anyone."""
    return {
        argument.role: _bag(argument.span)
        for argument in proposition.arguments
        if argument.head.pos != "PRON" and argument.role[3:] in ("0", "1", "2", "M-LOC", "M-TMP")
    }


def _bag(tokens: Iterable[Token]) -> Bag:
    return {_lemma(t): _rarity(_lemma(t), _CONTENT[t.pos]) for t in tokens if t.pos in _CONTENT}


@cache
def _space() -> Space:
    return open_space("typedm")


@cache
def _rarity(lemma: str, pos: str) -> float:
    """Near 0 for the commonest words, and 1 for a name, a number or a word that the space lacks."""
    frequency = _space().frequencies.get(f"{lemma}-{pos}", 0)
    return math.log(1e6 / (frequency + 300)) / math.log(1e6 / 300)


@cache
def _vector(verb: str, noun: str) -> Bag:
    word = next((w for w in (f"{verb}-v", f"{noun}-n") if w in _space()), None)
    if word is None:
        return {}
    vector = _space().vectors([word])
    top = np.argsort(-vector.data, kind="stable")[:_CONTEXTS]
    return dict(zip(map(str, vector.indices[top]), np.sqrt(vector.data[top]).tolist(), strict=True))
