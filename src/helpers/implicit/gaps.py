"""A gap: a role that is explicit for one predicate, and implicit for its aligned partner.

Its antecedents are in the cross-document coreference chain of its explicit counterpart (Roth and
Frank 2013, section 3.2). Each of the paper's three restrictions is true of a gap to keep.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field

from helpers.implicit.alignment import Alignment
from helpers.text import Argument, Proposition
from helpers.text.coreference.chains import Chains
from helpers.text.discourse import Discourse
from helpers.text.phrases import Mention


@dataclass(frozen=True, eq=False)
class Gap:
    """`proposition`, in `text`, lacks the role of `counterpart`, an argument of its `partner`.

    The partner is in the `other` text, and `weight` is that of their alignment. `mentions` are
    those in `text` that corefer with the counterpart, up to the end of the gap's sentence.
    """

    text: Discourse = field(repr=False)
    proposition: Proposition
    other: Discourse = field(repr=False)
    partner: Proposition
    counterpart: Argument
    weight: float
    mentions: tuple[Mention, ...]
    chains: Chains = field(repr=False)

    @property
    def role(self) -> str:
        """The role that is left out."""
        return self.counterpart.role


def roles_of(proposition: Proposition) -> set[str]:
    """The roles that a predicate realises."""
    return {argument.role for argument in proposition.arguments}


def gaps(
    first: Discourse, second: Discourse, alignments: Iterable[Alignment], chains: Chains
) -> Iterator[Gap]:
    """Every role that only one side of an alignment has, whether or not it has an antecedent."""
    for ours, theirs, weight in alignments:
        for text, proposition, other, partner in [
            (first, ours, second, theirs),
            (second, theirs, first, ours),
        ]:
            for argument in partner.arguments:
                if argument.role in roles_of(proposition):
                    continue
                mention, last = chains.at(argument.head), proposition.predicate.sentence
                chain = chains.of(mention) if mention else []
                earlier = tuple(m for m in chain if m.discourse is text and m.head.sentence <= last)
                yield Gap(text, proposition, other, partner, argument, weight, earlier, chains)


def antecedent(gap: Gap, pronouns: bool = False) -> Mention:
    """The nearest mention of the entity before the predicate; failing that, the first after it."""
    mentions = [mention for mention in gap.mentions if pronouns or not mention.is_pronoun]
    before = [m for m in mentions if m.head.start < gap.proposition.predicate.start]
    return before[-1] if before else mentions[0]


Check = Callable[[Gap], bool]


def different_number(gap: Gap) -> bool:
    """The two predicates differ in their number of arguments."""
    return len(gap.proposition.arguments) != len(gap.partner.arguments)


def no_pronoun(gap: Gap) -> bool:
    """The link rests on no resolved pronoun, as the counterpart or as the antecedent."""
    return gap.counterpart.head.pos != "PRON" and not all(m.is_pronoun for m in gap.mentions)


def other_sentence(gap: Gap) -> bool:
    """No mention of the entity is in the predicate's own sentence."""
    return all(m.head.sentence != gap.proposition.predicate.sentence for m in gap.mentions)


RESTRICTIONS: dict[str, Check] = {
    "different-number": different_number,
    "no-pronoun": no_pronoun,
    "other-sentence": other_sentence,
}
