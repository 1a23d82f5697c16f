"""Two models of coherence that go by how things are referred to: first mentions, and pronouns."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from helpers.implicit.coherence.grid import Noun, Nouns

_ROUNDS = 6  # of expectation maximisation
_UNRESOLVED = 0.1  # the share of pronouns that have no antecedent in the window
_BACK_OFF = 2  # the weight, in pronouns, of what is known without the noun itself
_PRONOUNS = 4  # he, she, it, they

Position = tuple[int, int]  # sentences back, and grammatical role


class DiscourseNew:
    """In a coherent text, first mentions look like first mentions (Elsner and Charniak 2008)."""

    def __init__(self, texts: Sequence[Nouns]) -> None:
        seen = Counter(each for text in texts for each in _statuses(text))
        vectoriser = DictVectorizer(sparse=False)
        matrix = vectoriser.fit_transform([dict.fromkeys(form, 1) for form, _ in seen])
        model = LogisticRegression(max_iter=500).fit(matrix, [n for _, n in seen], [*seen.values()])
        self._weights = dict(zip(vectoriser.feature_names_, model.coef_[0], strict=True))
        self._bias = model.intercept_[0]

    def score(self, text: Nouns) -> float:
        """The log probability that each noun phrase is new or old as it is, given its form."""
        odds = (
            (self._bias + sum(self._weights.get(part, 0) for part in form)) * (1 if is_new else -1)
            for form, is_new in _statuses(text)
        )
        return -math.fsum(math.log1p(math.exp(-each)) for each in odds)


class PronounModel:
    """A text is coherent if its pronouns have likely antecedents (Charniak and Elsner 2009).

    Expectation maximisation learns where antecedents stand, and which pronoun each noun takes.
    """

    def __init__(self, texts: Sequence[Nouns]) -> None:
        cases = [case for text in texts for case in _pronouns(text)]
        offered = Counter(position for _, candidates in cases for position, _ in candidates)
        self._weight: dict[Position, float] = dict.fromkeys(offered, 1)
        self._taken: dict[object, dict[str, float]] = {}
        for _ in range(_ROUNDS):
            chosen: dict[Position, float] = dict.fromkeys(offered, 1e-3)
            taken: dict[object, dict[str, float]] = defaultdict(lambda: defaultdict(float))
            for pronoun, candidates in cases:
                joint = self._joint(pronoun, candidates)
                whole = sum(joint) + _UNRESOLVED / _PRONOUNS
                for (position, noun), part in zip(candidates, joint, strict=True):
                    chosen[position] += part / whole
                    for key in _keys(noun):
                        taken[key][pronoun] += part / whole
            self._weight = {position: chosen[position] / n for position, n in offered.items()}
            self._taken = taken

    def score(self, text: Nouns) -> float:
        """The log probability of the text's pronouns."""
        probabilities = (
            sum(self._joint(*case)) + _UNRESOLVED / _PRONOUNS for case in _pronouns(text)
        )
        return math.fsum(map(math.log, probabilities))

    def _joint(self, pronoun: str, candidates: list[tuple[Position, Noun]]) -> list[float]:
        weights = [self._weight.get(position, 1e-3) for position, _ in candidates]
        scale = (1 - _UNRESOLVED) / (sum(weights) or 1)
        nouns = (noun for _, noun in candidates)
        return [scale * w * self._takes(n, pronoun) for w, n in zip(weights, nouns, strict=True)]

    def _takes(self, noun: Noun, pronoun: str) -> float:
        if noun.is_pronoun:
            return float(noun.word == pronoun)
        # Number is all that we tell it. Gender it must learn.
        probability = 0.7 if noun.is_plural == (pronoun == "they") else 0.1
        probability /= 1 if noun.is_plural else 2.2  # so that the four pronouns sum to 1
        for key in _keys(noun):
            counts = self._taken.get(key, {})
            probability = (counts.get(pronoun, 0) + _BACK_OFF * probability) / (
                sum(counts.values()) + _BACK_OFF
            )
        return probability


def _keys(noun: Noun) -> list[object]:
    return [(noun.is_name, noun.is_plural), (noun.word, noun.is_plural)]


def _statuses(text: Nouns) -> Iterator[tuple[tuple[str, ...], bool]]:
    """The form of each noun phrase, and whether it is the first with its head."""
    said: set[str] = set()
    for noun in (n for sentence in text for n in sentence if n.is_head and not n.is_pronoun):
        marks = (*noun.form, f"role {noun.role}", f"plural {noun.is_plural}")
        named = (f"name with {part}" for part in ("anything", *noun.form) if noun.is_name)
        yield (*marks, *named), noun.word not in said
        said.add(noun.word)


def _pronouns(text: Nouns) -> Iterator[tuple[str, list[tuple[Position, Noun]]]]:
    """Each pronoun, with what comes before it in its sentence and the last two."""
    for number, sentence in enumerate(text):
        for place, noun in enumerate(sentence):
            if noun.is_pronoun:
                window = [sentence[:place], *reversed(text[max(0, number - 2) : number])]
                found = [((back, n.role), n) for back, nouns in enumerate(window) for n in nouns]
                yield noun.word, [each for each in found if each[1].is_head]
