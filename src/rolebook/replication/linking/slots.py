"""Experiment 1's data in SemEval's form: open core roles, each with its filler if it has one."""

import random
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from helpers.implicit.linking.candidates import WINDOW
from helpers.implicit.linking.open_roles import Roles, unfilled
from helpers.implicit.neural.restoring import Restoration, roles_of
from helpers.text import Chains, Token
from helpers.text.phrases import phrases_of
from rolebook.datasets.annotated import Case, Linked, head_in
from rolebook.datasets.labelled_gaps import Passage
from rolebook.datasets.x_amr import Events


def labelled_slots(passage: Passage, roles: Roles) -> Iterator[Linked]:
    """For each reader, a passage's open roles. A gap has the role that its restored filler gets."""
    text = passage.text
    phrase_of = {phrase.head: phrase for phrase in phrases_of(text)}
    slots = [slot for each in text.propositions for slot in unfilled(each, roles)]
    for reading in passage.readings:
        restorations, mentions = [], []
        for gap in reading:
            proposition = text.proposition_of.get(head_in(text, *gap.predicate))
            heads = [head_in(text, *span) for span in (*gap.filler, *gap.mentions)]
            phrases = [phrase_of[head] for head in heads if head in phrase_of]
            if proposition and phrases:
                restorations.append(Restoration(proposition, gap.form, phrases[0]))
                mentions.append(heads)
        fillers: dict[tuple[Token, str], set[Token]] = defaultdict(set)
        named = zip(restorations, roles_of(text, restorations), mentions, strict=True)
        for restoration, role, heads in named:
            fillers[restoration.proposition.predicate, role].update(heads)
        yield Linked(text, [Case(slot, frozenset(fillers[slot.key])) for slot in slots], text.name)


def x_amr_slots(events: Events, roles: Roles) -> Linked:
    """The open agents and patients of X-AMR's verbs, less those that their sentence states."""
    text, cases = events.text, []
    chains = Chains([text])
    for proposition in text.propositions:
        annotations = events.fillers.get(proposition.predicate.start, [])
        for slot in unfilled(proposition, roles):
            if not annotations or slot.role not in ("ARG0", "ARG1"):
                continue
            words = set().union(*(fillers.get(slot.role, ()) for fillers in annotations))
            if words.isdisjoint(text.wordings[slot.predicate.sentence]):
                named = [mention for mention in chains.mentions if mention.word in words]
                heads = frozenset(other.head for mention in named for other in chains.of(mention))
                cases.append(Case(slot, heads, is_elsewhere=True))
    # A text is called 36_4ecbplus: its topic, its number, and which of two stories it tells.
    return Linked(text, cases, re.sub(r"_\d+", "", text.name))


def is_near(case: Case) -> bool:
    """Whether a slot has a filler in its own sentence or the two before it."""
    return any(0 <= case.slot.predicate.sentence - head.sentence <= WINDOW for head in case.heads)


def with_random_filler(case: Case, chains: Chains, generator: random.Random) -> Case:
    """A control: the same slot, filled by any entity of the sentence that had the true filler."""
    predicate = case.slot.predicate
    sentence = max(head.sentence for head in case.heads if head.sentence < predicate.sentence)
    drawn = generator.choice([each for each in chains.mentions if each.head.sentence == sentence])
    return replace(case, heads=frozenset(mention.head for mention in chains.of(drawn)))
