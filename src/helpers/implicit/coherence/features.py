"""The features of the decision to say an argument or not (Roth and Frank 2013, section 5.3)."""

import math
from collections.abc import Iterable, Sequence

from helpers.implicit.coherence.pairs import Versions, tokens_of
from helpers.text import Chains, Discourse, Token
from helpers.text.phrases import Mention
from helpers.text.propositions import CORE

_AROUND = {-2: "two back", -1: "one back", 0: "here", 1: "one on", 2: "two on"}
# The simplified model sees these alone, which is what an entity grid sees.
OCCURRENCES = tuple(f"Coref: mentioned {place}" for place in _AROUND.values())
_WINDOW = 2  # sentences, as in the paper
_POS = {"PROPN": "a name", "NOUN": "a noun", "PRON": "a pronoun"}

Features = dict[str, float]


def decision_features(versions: Versions) -> Features:
    """What the model may know when it decides. Nothing here depends on what the author chose.

    Counts and distances that have no bound are given as log(1 + n).

    Args:
        versions: A minimal pair, parsed.

    Returns:
        Each feature's value, under a name that starts with its group: Parg, Coref or Disc.

    >>> from helpers.implicit.coherence.pairs import bracketed, versions_of
    >>> pair = bracketed("She landed in France. The visit [to France] was short.")
    >>> decision_features(next(versions_of([pair])))["Coref: mentioned one back"]
    1.0
    """
    pair, explicit, implicit = versions
    predicate = token_at(implicit, pair.in_implicit(pair.predicate)[0])
    start, end = pair.argument

    def without_argument(chain: Iterable[Mention]) -> list[Token]:
        return [mention.head for mention in chain if not start <= mention.head.start < end]

    # Only the overt argument can tell us which entity it names. Then it is struck from its chain.
    chains = Chains([explicit])
    argument = chains.at(token_at(explicit, pair.head))
    heads = without_argument(chains.of(argument)) if argument else []
    others = [token_at(implicit, pair.in_implicit((t.start, t.end))[0]) for t in heads]
    chains_left = sum(len(without_argument(chain)) > 1 for chain in chains)
    groups = {
        "Parg": _of_structure(implicit, predicate, pair.roleset),
        "Coref": _of_chain(implicit, predicate, others),
        "Disc": _of_discourse(implicit, predicate, others, chains_left),
    }
    return {
        f"{group}: {name}": float(value)
        for group, features in groups.items()
        for name, value in features.items()
    }


def _of_structure(text: Discourse, predicate: Token, roleset: str | None) -> Features:
    """Parg: the predicate-argument structure, without the argument."""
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
    """Coref: the entity's other mentions, before the predicate and after it."""
    place = {token: n for n, token in enumerate(tokens_of(text))}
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
    """Disc: the discourse around the predicate."""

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
    return next(token for token in tokens_of(text) if token.end > offset)
