"""From the head's scores for pairs of phrases to each predicate's candidate entities."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform
from scipy.special import expit, softmax

from helpers.implicit.neural.windows import Scores, Window
from helpers.text import Token
from helpers.text.coreference.agreement import Agreement
from helpers.text.phrases import Phrase
from helpers.text.syntax import is_passive, objects

MEMBER = "member(s) of"
# TNE's, and none at all for a verb's object.
PREPOSITIONS = (
    "",
    MEMBER,
    *"""about after against among around at before between by during for from in inside into near
    of on outside over to under with""".split(),  # noqa: SIM905
)
FEATURES = (
    "mean",  # of the scores of the entity's mentions
    "best",
    "mentions",  # their number, as a logarithm
    "is_later",  # it is first mentioned after the predicate
    "distance",  # to its nearest mention, as a logarithm of sentences
    "is_pronoun",
    "preposition_score",  # its log probability
    "rival",  # the greatest probability that another entity has with that preposition
    "overt_rival",  # the same, among those that the sentence mentions
    "overt",  # the greatest probability that a phrase of the sentence corefers with it
)
_NEVER = 1e6  # a distance that no average can bring under the threshold
_LEAST_SCORE = -4.0  # a logit; below it a link has a probability under 0.02


class CandidateLink(NamedTuple):
    """An entity that the predicate's sentence does not mention, with `FEATURES` of their link.

    `antecedent` is the mention to restore, and `name` the one that says best who or what it is.
    """

    predicate: Token
    preposition: str
    antecedent: Phrase
    name: Phrase
    features: tuple[float, ...]


def possible_prepositions(predicate: Token) -> list[bool]:
    """Which of `PREPOSITIONS` can follow a predicate."""
    if predicate.pos not in ("VERB", "AUX"):
        ruled_out = {""}
    elif is_passive(predicate):
        ruled_out = {"", "of", MEMBER}
    elif objects(predicate) or predicate.dependents("ccomp", "xcomp", "attr", "acomp"):
        ruled_out = {"", "of", MEMBER, "by"}
    else:
        ruled_out = {"of", MEMBER, "by"}
    return [preposition not in ruled_out for preposition in PREPOSITIONS]


def entities_of(
    phrases: Sequence[Phrase], coreference: NDArray[np.float32], agreement: Agreement
) -> list[list[int]]:
    """The places of each entity's mentions, by group-average clustering on the head's scores."""
    nouns = [place for place, phrase in enumerate(phrases) if _is_mention(phrase)]
    if len(nouns) < 2:
        return [[place] for place in nouns]
    heads = [phrases[place].head for place in nouns]
    distances = 1 - expit(coreference[np.ix_(nouns, nouns)].astype(float))
    for row, pronoun in enumerate(heads):
        if pronoun.pos == "PRON":
            clashes = [agreement.rules_out(pronoun, other) for other in heads]
            distances[row, clashes] = distances[clashes, row] = _NEVER
    tree = linkage(squareform(distances, checks=False), "average")
    labels = fcluster(tree, 0.5, "distance")
    return [[nouns[n] for n in np.flatnonzero(labels == label)] for label in dict.fromkeys(labels)]


def candidates_of(
    window: Window, scores: Scores[NDArray[np.float32]], rows: Sequence[int], agreement: Agreement
) -> Iterator[CandidateLink]:
    """The candidates of the predicates at some `rows` of a window."""
    phrases = window.phrases
    entities = entities_of(phrases, scores.coreference, agreement)
    sentences = np.array([phrase.head.sentence for phrase in phrases])
    is_noun = np.array([not phrase.is_verb for phrase in phrases])
    pooling = np.zeros((len(entities), len(phrases)))
    for number, mentions in enumerate(entities):
        pooling[number, mentions] = 1 / len(mentions)
    for row in rows:
        predicate, links = phrases[row].head, scores.link[row]
        is_overt = pooling @ (sentences == predicate.sentence) > 0
        beside = is_noun & (sentences == predicate.sentence)
        overt = expit(scores.coreference[:, beside]).max(axis=1, initial=0)
        shares = pooling @ softmax(scores.preposition[row], axis=-1)
        shares *= possible_prepositions(predicate)
        # For each entity and preposition, the probability of that very link.
        joint = expit(pooling @ links)[:, None] * shares
        joint[pooling[:, row] > 0] = 0
        for number, mentions in enumerate(entities):
            if is_overt[number] or links[mentions].max() < _LEAST_SCORE:
                continue
            preposition = shares[number].argmax()
            is_other = np.arange(len(entities)) != number
            antecedent, name = _antecedent_and_name(phrases, mentions, row, links)
            features = (
                links[mentions].mean(),
                links[mentions].max(),
                np.log(len(mentions)),
                min(mentions) > row,
                np.log(abs(sentences[mentions] - predicate.sentence).min()),
                antecedent.head.pos == "PRON",
                np.log(shares[number, preposition] + 1e-6),
                joint[is_other, preposition].max(initial=0),
                joint[is_overt, preposition].max(initial=0),
                overt[mentions].max(),
            )
            yield CandidateLink(
                predicate, PREPOSITIONS[preposition], antecedent, name, (*map(float, features),)
            )


def _is_mention(phrase: Phrase) -> bool:
    """A verb mentions no entity, and nor does *credit* in *a credit-reporting company*."""
    head = phrase.head
    return not phrase.is_verb and (head.dep, head.head.dep) != ("npadvmod", "amod")


def _antecedent_and_name(
    phrases: Sequence[Phrase], mentions: list[int], row: int, links: NDArray[np.float32]
) -> tuple[Phrase, Phrase]:
    """The best mention before the predicate, and the first name. A pronoun is the last resort."""
    nouns = [place for place in mentions if phrases[place].head.pos != "PRON"] or mentions
    earlier = [place for place in nouns if place < row]
    best = phrases[max(earlier or nouns, key=links.__getitem__)]
    # The head sometimes takes "Smith and Jones" for one, but Jones must not get Smith's name.
    alike = [phrases[n] for n in nouns if not _are_joined(phrases[n].head, best.head)]
    return best, next((phrase for phrase in alike if phrase.head.pos == "PROPN"), alike[0])


def _are_joined(first: Token, second: Token) -> bool:
    return first is not second and _first_conjunct(first) is _first_conjunct(second)


def _first_conjunct(token: Token) -> Token:
    while token.dep == "conj" and token.head is not token:
        token = token.head
    return token
