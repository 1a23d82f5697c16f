"""Our guards, beyond the paper's recipe. Each is true of a gap to keep."""

from collections.abc import Iterator

from helpers.implicit.gaps import Check, Gap, roles_of
from helpers.implicit.similarity import stem
from helpers.text import Argument, Proposition, Token
from helpers.text.lexicons import supersense
from helpers.text.propositions import CORE
from helpers.text.syntax import is_passive

_PLACE, _TIME = "ARGM-LOC", "ARGM-TMP"
# A report has many of these, and they are seldom the same event twice.
_VAGUE = """
    be have do go come get give take make put see say tell add ask call think know want use
    include work try seem become continue note write speak talk find show
    move act effort measure step state report
""".split()  # noqa: SIM905
_MAJORITY = 0.75  # of a roleset's uses, which allows for one slip of the labeller's in four
_FOCUS = 10  # sentences for which a doer stays in the reader's mind
_REACH = 6  # tokens after a predicate, among which a misattached phrase may be its argument
_POINTERS = {"the", "this", "that", "these", "those"}
_COMPLEMENTS = ("dobj", "ccomp", "xcomp", "acl", "attr", "oprd", "dative", "agent", "csubj")


def plain_role(gap: Gap) -> bool:
    """The role is a core role, a place that is a place, or a time that is a time."""
    head, opener = gap.counterpart.head, gap.counterpart.span[0].text.lower()
    kind = supersense(head.lemma.lower())
    # A place or a time at some distance from a noun usually belongs to another word.
    is_attached = any(token.head is gap.partner.predicate for token in gap.counterpart.span)
    is_next = gap.counterpart.span[0].index - gap.partner.predicate.index <= 1
    if (
        gap.role not in CORE
        and gap.partner.predicate.pos == "NOUN"
        and not (is_attached and is_next)
    ):
        return False
    if gap.role == _PLACE:
        is_place_name = head.pos == "PROPN" and kind not in ("person", "time")
        is_place = is_place_name or kind in ("location", "artifact", "object")
        return is_place and opener in ("in", "at", "near", "outside", "inside", "off")
    if gap.role == _TIME:
        return _is_time(head) and opener not in ("after", "before", "since", "until", "by", "for")
    return gap.role in CORE and not _is_time(head)


def same_sense(gap: Gap) -> bool:
    """Both predicates have one roleset, and it is not of a vague word such as *say* or *move*."""
    return gap.proposition.roleset == gap.partner.roleset and stem(gap.partner) not in _VAGUE


def known_event(gap: Gap) -> bool:
    """The predicate takes up a particular event: *the vote*, or a verb with a shared argument."""
    predicate, partner = gap.proposition.predicate, gap.partner.predicate
    is_anchored = any(_corefer(gap, a.head, b.head) for a, b in _shared(gap, CORE))
    if predicate.pos != "NOUN":
        return is_anchored and _mood(predicate) == _mood(partner)
    if predicate.tag == "NNS":  # "the comments" could be anyone's
        return is_definite(predicate) and partner.tag == "NNS" and is_anchored
    return is_definite(predicate) and partner.tag != "NNS"


def no_clash(gap: Gap) -> bool:
    """The predicate has no core role that its partner lacks, and their fillers are the same."""
    is_subset = roles_of(gap.proposition) & set(CORE) <= roles_of(gap.partner)
    # "Finally" and "on Monday" are both times, but only two dates can clash.
    dates = [(a, b) for a, b in _shared(gap, (_TIME,)) if _is_time(a.head) and _is_time(b.head)]
    pairs = _shared(gap, (*CORE, _PLACE)) + dates
    return is_subset and all(_corefer(gap, a.head, b.head) for a, b in pairs)


def one_filler(gap: Gap) -> bool:
    """Where the two texts use this roleset, they nearly always give this role to this entity."""
    votes = [agrees for _, agrees in filler_votes(gap)]
    return sum(votes) >= _MAJORITY * len(votes)


def unsaid(gap: Gap) -> bool:
    """No word for the entity is anywhere in the sentence, even as part of another phrase."""
    sentence = gap.text.sentences[gap.proposition.predicate.sentence]
    if gap.role == _TIME and any(map(_is_time, sentence)):
        return False
    heads = [gap.counterpart.head, *(m.head for m in gap.mentions if not m.is_pronoun)]
    names = [t for head in heads if head.pos == "PROPN" for t in head.dependents("compound")]
    # Five letters, so that "congressional" counts as saying "Congress".
    starts = tuple(token.lemma.lower()[:5] for token in heads + names if len(token.lemma) > 3)
    short = {token.lemma.lower() for token in heads + names}
    words = (token.lemma.lower() for token in sentence if token is not gap.proposition.predicate)
    return not any(word in short or word.startswith(starts) for word in words)


def free_slot(gap: Gap) -> bool:
    """No nearby phrase could be the argument, and the role is not that of a verb's subject."""
    predicate = gap.proposition.predicate
    placed = (*CORE, _TIME) if gap.role in CORE else (*CORE, _TIME, _PLACE)
    labelled = {token for a in gap.proposition.arguments if a.role in placed for token in a.span}
    phrases = predicate.dependents(*_COMPLEMENTS, "nsubj", "nsubjpass", "poss", "prep")
    loose = [token for token in phrases if token not in labelled]
    if gap.role not in CORE:
        return not any(token.dep == "prep" for token in loose)
    # The same preposition or a possessor on both sides is one argument, however it was labelled.
    marker = _marker(gap.counterpart)
    if loose or marker in {_marker(a) for a in gap.proposition.arguments} - {""}:
        return False
    # The parser may have hung the phrase on a word further along.
    later = gap.text.sentences[predicate.sentence][predicate.index + 1 :][:_REACH]
    prepositions = {token.text.lower() for token in later if token.dep == "prep"}
    if marker != "of" and marker in prepositions:
        return False
    if predicate.pos == "NOUN":
        names = [token for token in predicate.dependents("amod") if token.text.istitle()]
        return not names and not predicate.dependents("compound", "nmod", "relcl")
    # An active verb's subject is there or is understood from the grammar. So is a passive's.
    subject = "ARG1" if is_passive(predicate) else "ARG0"
    return gap.role != subject and predicate.dep not in ("relcl", "amod")


def in_focus(gap: Gap) -> bool:
    """A doer who goes unnamed was named not long before, unless another argument pins the event."""
    distance = gap.proposition.predicate.sentence - gap.mentions[-1].head.sentence
    return gap.role != "ARG0" or distance <= _FOCUS or bool(_shared(gap, CORE))


def sure_counterpart(gap: Gap) -> bool:
    """The labeller was sure of the counterpart's role."""
    return gap.other.labeller.is_confident(gap.counterpart)


GUARDS: dict[str, Check] = {
    check.__name__.replace("_", "-"): check
    for check in (
        plain_role,
        same_sense,
        sure_counterpart,
        known_event,
        in_focus,
        no_clash,
        unsaid,
        free_slot,
        one_filler,
    )
}


def filler_votes(gap: Gap) -> Iterator[tuple[Proposition, bool]]:
    """The uses of the roleset that speak for this entity in this role, or against it."""
    for use in with_same_roleset(gap):
        for argument in use.arguments:
            is_entity = _corefer(gap, argument.head, gap.counterpart.head)
            if argument.role == gap.role and (is_entity or argument.head.pos != "PRON"):
                yield use, is_entity
            elif is_entity and argument.role in CORE:
                yield use, False


def is_definite(noun: Token) -> bool:
    """*The vote*, *this vote* or *her vote*."""
    articles = (token.lemma.lower() for token in noun.dependents("det"))
    return bool(noun.dependents("poss")) or not _POINTERS.isdisjoint(articles)


def _is_time(token: Token) -> bool:
    return token.pos in ("NOUN", "PROPN") and supersense(token.lemma.lower()) == "time"


def _mood(predicate: Token) -> tuple[bool, bool]:
    """What *did not* happen, or only *might*, is not the event that did."""
    is_modal = any(token.tag == "MD" for token in predicate.dependents("aux"))
    return bool(predicate.dependents("neg")), is_modal


def _marker(argument: Argument) -> str:
    if argument.span[0].pos == "ADP":
        return argument.span[0].text.lower()
    return "'s" if argument.head.dep == "poss" else ""


def _shared(gap: Gap, roles: tuple[str, ...]) -> list[tuple[Argument, Argument]]:
    """The two predicates' arguments, for each of `roles` that both have."""
    pairs = ((a, b) for a in gap.proposition.arguments for b in gap.partner.arguments)
    return [(a, b) for a, b in pairs if a.role == b.role and a.role in roles]


def _corefer(gap: Gap, first: Token, second: Token) -> bool:
    """Whether two heads are in one chain, or are the same noun with no clashing modifier."""
    a, b = gap.chains.at(first), gap.chains.at(second)
    if a and b and gap.chains.of(a) is gap.chains.of(b):
        return True
    # "The bill" may be "the Senate bill", but "the House bill" may not.
    ours, theirs = (
        {t.lemma.lower() for t in head.dependents("compound", "nummod")} for head in (first, second)
    )
    is_same_word = first.lemma.lower() == second.lemma.lower() and first.pos != "PRON"
    return is_same_word and (ours <= theirs or theirs <= ours)


def with_same_roleset(gap: Gap) -> Iterator[Proposition]:
    """Each use of the partner's roleset in either text."""
    everything = (*gap.text.propositions, *gap.other.propositions)
    return (each for each in everything if each.roleset == gap.partner.roleset)
