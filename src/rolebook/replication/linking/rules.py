"""Simple rules for linking, of which the best on a set's development texts is its baseline."""

from collections.abc import Callable, Sequence

import pandas as pd

from helpers.text import Discourse, Token
from helpers.text.phrases import phrases_of
from helpers.text.syntax import is_passive, objects
from rolebook.replication.linking.evaluation import Judged, TextToLink, judged

_SUBJECTS, _OBJECTS = ("nsubj", "nsubjpass"), ("dobj", "pobj")


def _lacks_object(word: Token) -> bool:
    return word.pos == "VERB" and not (objects(word) or word.dependents("ccomp", "xcomp"))


def _is_bare(word: Token) -> bool:
    is_definite = any(article.text.lower() == "the" for article in word.dependents("det"))
    return is_definite and not word.dependents("prep")


PREDICATES: dict[str, Callable[[Token], bool]] = {
    "every predicate": lambda word: True,
    "nouns": lambda word: word.pos == "NOUN",
    "bare definite nouns": _is_bare,
    "verbs with no object": _lacks_object,
    "passives with no agent": lambda word: is_passive(word) and not word.dependents("agent"),
    "verbs with no object, and bare nouns": lambda word: _lacks_object(word) or _is_bare(word),
}
# Each picks from the nouns before the predicate.
FILLERS: dict[str, Callable[[Token, list[Token]], list[Token]]] = {
    "the last subject": lambda _, nouns: [n for n in nouns if n.dep in _SUBJECTS][-1:],
    "the last object": lambda _, nouns: [n for n in nouns if n.dep == "dobj"][-1:],
    "the last subject of an earlier sentence": lambda word, nouns: [
        n for n in nouns if n.dep in _SUBJECTS and n.sentence < word.sentence
    ][-1:],
    "the first noun": lambda _, nouns: nouns[:1],
    "the first sentence's subject and objects": lambda _, nouns: [
        n for n in nouns if n.sentence == 0 and n.dep in _SUBJECTS + _OBJECTS
    ],
}
_COLUMNS = ["predicate_start", "antecedent_start", "antecedent_end", "antecedent", "role", "form"]


def rule_links(text: Discourse, fillers: str) -> pd.DataFrame:
    """Every predicate's links by one of `FILLERS`, with a column for each of `PREDICATES`."""
    nouns = {phrase.head: phrase.span for phrase in phrases_of(text) if not phrase.is_verb}
    rows = []
    for word in text.proposition_of:
        tests = [bool(test(word)) for test in PREDICATES.values()]
        for noun in FILLERS[fillers](word, [each for each in nouns if each.start < word.start]):
            span, role = nouns[noun], "ARG0" if noun.dep == "nsubj" else "ARG1"
            form = "object" if word.pos == "VERB" else "of"
            rows.append((word.start, span[0].start, span[-1].end, noun.text, role, form, *tests))
    table = pd.DataFrame(rows, columns=[*_COLUMNS, *PREDICATES])
    return table.assign(confidence=1.0, entity="")


def by_rule(texts: Sequence[TextToLink], fillers: str) -> dict[str, Judged]:
    """The verdicts on one of `FILLERS`, for each of `PREDICATES`."""
    links, gold = judged(texts, (rule_links(each.text, fillers) for each in texts))
    return {name: Judged(links[links[name].astype(bool)], gold) for name in PREDICATES}


def best_rule(texts: Sequence[TextToLink]) -> tuple[str, str]:
    """The `PREDICATES` and the `FILLERS` that have the best F1 together."""
    f1 = {}
    for fillers in FILLERS:
        for predicates, verdicts in by_rule(texts, fillers).items():
            gold, predicted, right = verdicts.counts(0).sum()
            f1[predicates, fillers] = 2 * right / (gold + predicted)
    return max(f1, key=f1.__getitem__)
