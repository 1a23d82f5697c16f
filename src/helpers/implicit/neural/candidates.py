"""From a head's scores for pairs of phrases to each predicate's candidate entities."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform
from scipy.special import expit, softmax

from helpers.implicit.neural.grammar import FORMS
from helpers.implicit.neural.windows import Window
from helpers.text import Token
from helpers.text.coreference.agreement import Agreement
from helpers.text.phrases import Phrase
from helpers.text.syntax import is_passive, objects, prepositional_objects

MEMBER = "member(s) of"
# The forms of a broad link: TNE's prepositions, and a verb's object.
PREPOSITIONS = (
    "object",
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
    "form_score",  # its log probability
    "rival",  # the greatest probability that another entity has with that form
    "overt_rival",  # the same, among those that the sentence mentions
    "overt",  # the greatest probability that a phrase of the sentence corefers with it
    "other",  # the other head's best score for it
)
_NEVER = 1e6  # a distance that no average can bring under the threshold
_LEAST_SCORE = -4.0  # a logit; below it a link has a probability under 0.02
_MARGIN = 1.0  # a mention that scores so far below its entity's best may be of another entity


class PairScores(NamedTuple):
    """One head's logits for each two phrases, and the `other` head's for their link."""

    link: NDArray[np.float32]
    coreference: NDArray[np.float32]
    form: NDArray[np.float32]
    other: NDArray[np.float32]
    is_event: NDArray[np.bool_]  # for each phrase


class CandidateLink(NamedTuple):
    """An entity that may fill a gap of the predicate, with `FEATURES` of their link.

    `antecedent` is the mention to restore, and `name` the one that says best who or what it is.
    """

    predicate: Token
    is_event: bool
    form: str
    antecedent: Phrase
    name: Phrase
    features: tuple[float, ...]

    @property
    def is_verbal(self) -> bool:
        """The parser often takes the verb of a command for a noun, which the form gives away."""
        return self.predicate.pos == "VERB" or self.form in ("subject", "object")


def possible_forms(predicate: Token) -> list[bool]:
    """Which of `FORMS` a predicate can take, and does not have already."""
    ruled_out = {name.replace("_", " ") for name, _, _ in prepositional_objects(predicate)}
    if predicate.dependents("nsubj", "nsubjpass"):
        ruled_out.add("subject")
    if predicate.dependents("agent"):
        ruled_out.add("by")
    if predicate.pos != "VERB" and predicate.dependents("det", "poss"):
        ruled_out |= {"subject", "object"}
    return [form not in ruled_out for form in FORMS]


def possible_prepositions(predicate: Token) -> list[bool]:
    """Which of `PREPOSITIONS` can follow a predicate."""
    if predicate.pos not in ("VERB", "AUX"):
        ruled_out = {"object"}
    elif is_passive(predicate):
        ruled_out = {"object", "of", MEMBER}
    elif objects(predicate) or predicate.dependents("ccomp", "xcomp", "attr", "acomp"):
        ruled_out = {"object", "of", MEMBER, "by"}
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
    window: Window, scores: PairScores, rows: Sequence[int], agreement: Agreement, broad: bool
) -> Iterator[CandidateLink]:
    """The candidates of the predicates at some `rows` of a window.

    A `broad` one is an entity that the predicate's sentence does not mention.
    """
    phrases = window.phrases
    forms, possible = (PREPOSITIONS, possible_prepositions) if broad else (FORMS, possible_forms)
    entities = entities_of(phrases, scores.coreference, agreement)
    sentences = np.array([phrase.head.sentence for phrase in phrases])
    is_noun = np.array([not phrase.is_verb for phrase in phrases])
    pooling = np.zeros((len(entities), len(phrases)))
    for number, mentions in enumerate(entities):
        pooling[number, mentions] = 1 / len(mentions)
    for row in (row for row in rows if scores.link[row].max() >= _LEAST_SCORE):
        predicate, links = phrases[row].head, scores.link[row]
        is_overt = pooling @ (sentences == predicate.sentence) > 0
        beside = is_noun & (sentences == predicate.sentence)
        overt = expit(scores.coreference[:, beside]).max(axis=1, initial=0)
        shares = pooling @ softmax(scores.form[row], axis=-1) * possible(predicate)
        # For each entity and form, the probability of that very link.
        joint = expit(pooling @ links)[:, None] * shares
        joint[pooling[:, row] > 0] = 0
        for number, mentions in enumerate(entities):
            is_excluded = is_overt[number] if broad else row in mentions
            if is_excluded or links[mentions].max() < _LEAST_SCORE:
                continue
            form, is_other = shares[number].argmax(), np.arange(len(entities)) != number
            near_best = [n for n in mentions if broad or links[n] > links[mentions].max() - _MARGIN]
            antecedent = _antecedent(phrases, near_best, row, links)
            features = (
                links[mentions].mean(),
                links[mentions].max(),
                np.log(len(mentions)),
                min(mentions) > row,
                np.log(abs(sentences[mentions] - predicate.sentence).clip(0.5).min()),
                antecedent.head.pos == "PRON",
                np.log(shares[number, form] + 1e-6),
                joint[is_other, form].max(initial=0),
                joint[is_overt & is_other, form].max(initial=0),
                overt[mentions].max(),
                scores.other[row, mentions].max(),
            )
            name = _name([phrases[place] for place in mentions], antecedent)
            is_event, values = bool(scores.is_event[row]), tuple(map(float, features))
            yield CandidateLink(predicate, is_event, forms[form], antecedent, name, values)


def _is_mention(phrase: Phrase) -> bool:
    """A verb mentions no entity, and nor does *credit* in *a credit-reporting company*."""
    head = phrase.head
    return not phrase.is_verb and (head.dep, head.head.dep) != ("npadvmod", "amod")


def _antecedent(
    phrases: Sequence[Phrase], mentions: list[int], row: int, links: NDArray[np.float32]
) -> Phrase:
    """The best mention before the predicate. A pronoun is the last resort."""
    nouns = [place for place in mentions if phrases[place].head.pos != "PRON"] or mentions
    earlier = [place for place in nouns if place < row]
    return phrases[max(earlier or nouns, key=links.__getitem__)]


def _name(mentions: Sequence[Phrase], antecedent: Phrase) -> Phrase:
    """The first name among an entity's mentions, or else the first noun."""
    # A head sometimes takes "Smith and Jones" for one, but Jones must not get Smith's name.
    alike = [each for each in mentions if not _are_joined(each.head, antecedent.head)]
    nouns = [each for each in alike if each.head.pos != "PRON"] or alike
    return next((each for each in nouns if each.head.pos == "PROPN"), nouns[0])


def _are_joined(first: Token, second: Token) -> bool:
    return first is not second and _first_conjunct(first) is _first_conjunct(second)


def _first_conjunct(token: Token) -> Token:
    while token.dep == "conj" and token.head is not token:
        token = token.head
    return token
