"""The paper's features of a realisation decision, taken with the argument removed."""

import math
from collections.abc import Sequence

from helpers.implicit.coherence.versions import Versions
from helpers.text import Chains, Discourse, Token
from helpers.text.propositions import CORE

GROUPS = ("Parg", "Coref", "Disc")
_AROUND = {-2: "two back", -1: "one back", 0: "here", 1: "one on", 2: "two on"}
# The simplified model sees these alone, which is what an entity grid sees.
OCCURRENCES = tuple(f"Coref: mentioned {place}" for place in _AROUND.values())
_WINDOW = 2  # sentences
_POS = {"PROPN": "a name", "NOUN": "a noun", "PRON": "a pronoun"}

Features = dict[str, float]


def decision_features(versions: Versions) -> Features:
    """What the model may know when it decides. Nothing here depends on what the author chose.

    Counts and distances that have no bound are given as log(1 + n).

    Args:
        versions: A minimal pair, parsed.

    Returns:
        Each feature's value.
    """
    pair, explicit, implicit = versions
    predicate = token_at(implicit, pair.in_implicit(pair.predicate)[0])
    # Only the spoken argument can tell us which entity it names. Then it is struck from its chain.
    chains, (start, end) = Chains([explicit]), pair.argument
    own = chains.at(token_at(explicit, pair.head))

    def outside(heads: Sequence[Token]) -> list[Token]:
        spans = (pair.in_implicit((t.start, t.end)) for t in heads if not start <= t.start < end)
        return [token_at(implicit, at) for at, _ in spans]

    others = outside([mention.head for mention in chains.of(own)]) if own else []
    count = sum(sum(not start <= m.head.start < end for m in chain) > 1 for chain in chains)
    groups = (
        _of_structure(implicit, predicate, pair.roleset),
        _of_chain(implicit, predicate, others),
        _of_discourse(implicit, predicate, others, count),
    )
    return {
        f"{group}: {name}": float(value)
        for group, features in zip(GROUPS, groups, strict=True)
        for name, value in features.items()
    }


def _of_structure(text: Discourse, predicate: Token, roleset: str | None) -> Features:
    labeller, sentence = text.labeller, text.sentences[predicate.sentence]
    ((found,),) = labeller.label([sentence], {predicate: roleset})
    core = sum(argument.role in CORE for argument in found.arguments)
    return {
        "arguments": core,
        "share of its roles": core / max(len(labeller.core_roles(found.roleset)), 1),
        "modifiers": len(found.arguments) - core,
        "words in the structure": math.log1p(1 + sum(len(a.span) for a in found.arguments)),
        "words in the sentence": math.log1p(len(sentence)),
    }


def _of_chain(text: Discourse, predicate: Token, others: Sequence[Token]) -> Features:
    place = {token: n for n, token in enumerate(t for each in text.sentences for t in each)}
    steps = [token.sentence - predicate.sentence for token in others]
    found: Features = {f"mentioned {name}": step in steps for step, name in _AROUND.items()}
    sides = {
        "previous": [token for token in reversed(others) if token.start < predicate.start],
        "next": [token for token in others if token.start > predicate.start],
    }
    for side, heads in sides.items():
        apart = [abs(token.sentence - predicate.sentence) for token in heads]
        words = [abs(place[token] - place[predicate]) for token in heads]
        found |= {
            f"{side} mentions nearby": sum(distance <= _WINDOW for distance in apart),
            f"no {side} mention": not heads,
            f"sentences to the {side} mention": math.log1p(min(apart, default=0)),
            f"words to the {side} mention": math.log1p(min(words, default=0)),
        }
        for pos, name in _POS.items():
            found[f"the {side} mention is {name}"] = bool(heads) and heads[0].pos == pos
    return found


def _of_discourse(
    text: Discourse, predicate: Token, others: Sequence[Token], chains: int
) -> Features:
    def content(number: int) -> set[str]:
        sentence = text.sentences[number] if 0 <= number < len(text.sentences) else []
        return {t.lemma.lower() for t in sentence if t.pos in ("NOUN", "PROPN", "VERB", "ADJ")}

    here = predicate.sentence
    third = 3 * here // len(text.sentences)
    return {
        "chains in the text": math.log1p(chains),
        "pronouns in the sentence": sum(t.tag in ("PRP", "PRP$") for t in text.sentences[here]),
        "words shared with the last sentence": len(content(here) & content(here - 1)),
        "words shared with the next sentence": len(content(here) & content(here + 1)),
        **{f"in the {name}": third == n for n, name in enumerate(("beginning", "middle", "end"))},
        "mentioned in the first sentence": any(token.sentence == 0 for token in others),
    }


def token_at(text: Discourse, offset: int) -> Token:
    """The first token that ends after an offset."""
    sentence = next(each for each in text.sentences if each[-1].end > offset)
    return next(token for token in sentence if token.end > offset)
