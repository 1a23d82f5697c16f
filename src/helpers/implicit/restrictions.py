"""The three restrictions of Roth and Frank (2013, section 3.2). Each is true of a gap to keep."""

from collections.abc import Callable

from helpers.implicit.gaps import Gap

Check = Callable[[Gap], bool]


def different_number(gap: Gap) -> bool:
    """The two predicates differ in their number of arguments."""
    return len(gap.proposition.arguments) != len(gap.partner.arguments)


def no_pronoun(gap: Gap) -> bool:
    """The link rests on no resolved pronoun, as the counterpart or as the antecedent."""
    return gap.counterpart.head.pos != "PRON" and not all(m.is_pronoun for m in gap.mentions)


def other_sentence(gap: Gap) -> bool:
    """The antecedent is not in the predicate's own sentence."""
    return all(m.head.sentence != gap.proposition.predicate.sentence for m in gap.mentions)


RESTRICTIONS: dict[str, Check] = {
    check.__name__.replace("_", "-"): check
    for check in (different_number, no_pronoun, other_sentence)
}
