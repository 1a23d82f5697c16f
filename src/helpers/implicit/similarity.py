"""Section 3.1: how alike two predicate-argument structures are, by measures from 0 to 1.

Most are the cosine of two bags, such as the predicates' WordNet concepts or their arguments' words.
`_bags` lists them.
"""

import math
from collections.abc import Iterable
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse
from sklearn.feature_extraction import DictVectorizer
from sklearn.preprocessing import normalize

from helpers.memory import open_space
from helpers.memory.space import Space
from helpers.text import Proposition, Token
from helpers.text.discourse import Discourse, check_analysed
from helpers.text.lexicons import verbnet_classes, wordnet_concepts

Bag = dict[str, float]
Matrix = NDArray[np.float64]
Places = NDArray[np.intp]

_CONTENT = {"NOUN": "n", "VERB": "v", "ADJ": "j", "PROPN": "", "NUM": ""}
_CONTEXTS = 100  # of a word's vector; the rest hardly move a cosine
_LEXICAL = ("WordNet", "VerbNet", "distribution", "rare predicate")
_NEAR = 4  # tokens on either side of a predicate, which are its nearby words
_COMMONEST, _RARE = 1e6, 300  # corpus frequencies, between which rarity runs from 0 to 1
_TELLING = ("ARG0", "ARG1", "ARG2", "ARGM-LOC", "ARGM-TMP")  # they tell one event from another


def similarities(first: Discourse, second: Discourse) -> dict[str, Matrix]:
    """For each measure, a row for each proposition of `first`, a column for each of `second`."""
    comparison = Comparison(first, second)
    shape = len(first.propositions), len(second.propositions)
    found = comparison.at(*np.indices(shape).reshape(2, -1))
    return {name: values.reshape(shape) for name, values in found.items()}


class Comparison:
    """Two texts' measures, for chosen pairs of propositions. Long texts have too many to list.

    Those that need only the two predicates are in `lexical`, once for each two distinct words.
    `words` has the row there of each proposition of the first text, and the column of the second's.
    """

    def __init__(self, first: Discourse, second: Discourse) -> None:
        check_analysed(first, second)
        ours, theirs = _described(first), _described(second)
        self.words = ours.words, theirs.words
        cosines = _cosines(ours, theirs)
        self.lexical = {name: cosines.pop(name).toarray() for name in _LEXICAL}
        self.lexical["rare predicate"] *= np.sqrt(np.outer(ours.rarity, theirs.rarity))
        # If each text has one "visit", they are probably the same. Not so for one "said" of twenty.
        same = self.lexical["rare predicate"] > 0
        rivals = np.outer(same @ np.bincount(theirs.words), np.bincount(ours.words) @ same)
        self.lexical["few rivals"] = same / np.sqrt(np.maximum(rivals, 1))
        self._around = cosines
        self._filled = {role: (ours.is_filled[role], theirs.is_filled[role]) for role in _TELLING}

    def at(self, rows: Places, columns: Places) -> dict[str, Matrix]:
        """Each measure, for the pairs that two lists of places make."""
        words = self.words[0][rows], self.words[1][columns]
        found = {name: matrix[words] for name, matrix in self.lexical.items()}
        found |= {name: _full(matrix[rows, columns]) for name, matrix in self._around.items()}
        # Shared roles whose fillers have no word in common speak against one event.
        clashes = [
            ours[rows] & theirs[columns] & (found.pop(role) == 0)
            for role, (ours, theirs) in self._filled.items()
        ]
        return found | {"clashing roles": np.minimum(np.sum(clashes, axis=0), 2) / 2}


def stem(proposition: Proposition) -> str:
    """The roleset's word, which a verb shares with its noun: `lose` for *lost* and *loss*."""
    return proposition.roleset.rpartition(".")[0]


class _Description(NamedTuple):
    """A text's bags of words as unit vectors, with a block of `rows` for each measure."""

    words: Places
    rarity: Matrix
    is_filled: dict[str, NDArray[np.bool_]]
    vectors: sparse.csr_array
    rows: dict[str, slice]
    vocabulary: pd.Index


def _cosines(ours: _Description, theirs: _Description) -> dict[str, sparse.csr_array]:
    """For each measure, the cosine of each of our bags with each of theirs."""
    columns = theirs.vocabulary.get_indexer(ours.vocabulary)
    shared = np.flatnonzero(columns >= 0)
    products = ours.vectors[:, shared] @ theirs.vectors[:, columns[shared]].T
    products.sum_duplicates()  # which sorts it, for looking up
    return {name: products[rows, theirs.rows[name]] for name, rows in ours.rows.items()}


def _full(values: Matrix | sparse.csr_array) -> Matrix:
    return values if isinstance(values, np.ndarray) else values.toarray()


def _bags(text: Discourse, distinct: list[Proposition]) -> dict[str, list[Bag]]:
    """Each measure's bags: for the `distinct` predicates if it is lexical, and else for all."""

    def around(each: Proposition) -> list[Token]:
        at, sentence = each.predicate.index, text.sentences[each.predicate.sentence]
        return sentence[max(at - _NEAR, 0) : at] + sentence[at + 1 : at + 1 + _NEAR]

    every = text.propositions
    return {
        # A word that a lexicon lacks is in a class of its own.
        "WordNet": [wordnet_concepts(*_entry(p.predicate)) or {stem(p): 1} for p in distinct],
        "VerbNet": [dict.fromkeys(verbnet_classes(_verb(p)) or [stem(p)], 1) for p in distinct],
        "distribution": [_vector(_verb(p), _lemma(p.predicate)) for p in distinct],
        "rare predicate": [{stem(p): 1} for p in distinct],
        "argument words": [_bag(t for a in p.arguments for t in a.span) for p in every],
        "argument heads": [{f"{a.role} {_lemma(a.head)}": 1 for a in p.arguments} for p in every],
        "nearby words": [_bag(around(p)) for p in every],
        **{role: [_filler(p, role) for p in every] for role in _TELLING},
    }


@lru_cache(64)  # an article is compared with each of the others on its event
def _described(text: Discourse) -> _Description:
    keys = [" ".join((stem(p), *_entry(p.predicate))) for p in text.propositions]
    _, firsts, words = np.unique(keys, return_index=True, return_inverse=True)
    distinct = [text.propositions[place] for place in firsts]
    bags = _bags(text, distinct)
    rarity = np.array([_rarity(*_entry(p.predicate)) for p in distinct])
    is_filled = {role: np.array([bool(bag) for bag in bags[role]], bool) for role in _TELLING}

    # Each measure has its own columns, so one product of two matrices serves them all.
    stacked: list[Bag] = []
    rows = {}
    for name, block in bags.items():
        rows[name] = slice(len(stacked), len(stacked) + len(block))
        stacked += [{f"{name}:{key}": value for key, value in bag.items()} for bag in block]
    vectoriser = DictVectorizer(sort=False)
    matrix = vectoriser.fit_transform([*stacked, {"": 1}])  # it refuses an empty text
    vectors, vocabulary = sparse.csr_array(normalize(matrix)), pd.Index(vectoriser.feature_names_)
    return _Description(words, rarity, is_filled, vectors, rows, vocabulary)


def _verb(proposition: Proposition) -> str:
    return stem(proposition).split("_")[0]


def _lemma(token: Token) -> str:
    return token.lemma.lower()


def _entry(predicate: Token) -> tuple[str, str]:
    return _lemma(predicate), "v" if predicate.pos in ("VERB", "AUX") else "n"


def _filler(proposition: Proposition, role: str) -> Bag:
    """The words in a role. A pronoun could be anyone, so it has none."""
    named = (a for a in proposition.arguments if a.role == role and a.head.pos != "PRON")
    return {_lemma(t): 1 for argument in named for t in argument.span if t.pos in _CONTENT}


def _bag(tokens: Iterable[Token]) -> Bag:
    return {_lemma(t): _rarity(_lemma(t), _CONTENT[t.pos]) for t in tokens if t.pos in _CONTENT}


@cache
def _space() -> Space:
    return open_space("typedm")


@cache
def _rarity(lemma: str, pos: str) -> float:
    """Near 0 for the commonest words, and 1 for a name, a number or a word that the space lacks."""
    frequency = _space().frequencies.get(f"{lemma}-{pos}", 0)
    return math.log(_COMMONEST / (frequency + _RARE)) / math.log(_COMMONEST / _RARE)


@cache
def _vector(verb: str, noun: str) -> Bag:
    word = next((w for w in (f"{verb}-v", f"{noun}-n") if w in _space()), None)
    if word is None:
        return {}
    vector = _space().vectors([word])
    top = np.argsort(-vector.data, kind="stable")[:_CONTEXTS]
    return dict(zip(map(str, vector.indices[top]), np.sqrt(vector.data[top]).tolist(), strict=True))
