"""Put a phrase back beside its predicate, and ask the labeller which role it has there."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple

import pandas as pd

from helpers.implicit.links import COLUMNS, FoundLink, link_row
from helpers.implicit.neural.candidates import MEMBER, CandidateLink
from helpers.text import Chains, Discourse, Proposition, Token
from helpers.text.coreference.agreement import is_plural_pronoun
from helpers.text.lexicons import meaning_of, propbank_lemmas
from helpers.text.phrases import Phrase, in_full, with_conjuncts
from helpers.text.propositions import CORE
from helpers.text.sentences import Sentence

MODIFIER = "ARGM"  # the role of a link that has no other
_OF_ARGUMENTS = ("of", MEMBER, "by", "from", "for")  # those that mostly give a noun a core role
_RELATION = "whole or other party"  # of a noun that has no roleset
_USUAL_ROLES = {"subject": "ARG0", "object": "ARG1", "by": "ARG0"}  # of a verb


class Restoration(NamedTuple):
    """A predicate, and a phrase from elsewhere in the `form` that joins it to that."""

    proposition: Proposition
    form: str
    phrase: Phrase


def propositions_of(text: Discourse, links: Sequence[CandidateLink]) -> dict[Token, Proposition]:
    """A proposition for each link's predicate, whether or not the labeller had found it.

    A noun that names no event gets no roleset: *the eyes* are nobody's eyeing. The first of a
    verb's links to an object decides its sense.
    """
    found = {each.predicate: Proposition(each.predicate, "", ()) for each in links}
    missed = [each for each in links if each.predicate not in text.proposition_of]
    new: dict[Token, str | None] = {e.predicate: None for e in missed if e.is_verbal or e.is_event}
    sentences = [text.sentences[n] for n in sorted({token.sentence for token in new})]
    for labelled in text.labeller.label(sentences, new):
        for each in labelled:
            if each.predicate.pos != "NOUN" or each.roleset[:-3] in propbank_lemmas():
                found[each.predicate] = each
    found |= {token: text.proposition_of.get(token, each) for token, each in found.items()}

    # With its object back, *chill* is no longer taken to mean *relax*.
    objects = [each for each in links if each.form == "object"]
    grafts = [
        _grafted(text, Restoration(found[e.predicate], e.form, e.antecedent)) for e in objects
    ]
    verbs: dict[Token, str | None] = {verb: None for _, verb, _ in grafts}
    senses = text.labeller.label([sentence for sentence, _, _ in grafts], verbs)
    for link, (sense,) in reversed([*zip(objects, senses, strict=True)]):
        found[link.predicate] = replace(found[link.predicate], roleset=sense.roleset)
    return found


def link_table(
    text: Discourse, scored: Sequence[tuple[Proposition, CandidateLink, float]]
) -> pd.DataFrame:
    """Some candidates with their confidences as links, indexed by their places in `scored`."""
    order = sorted(range(len(scored)), key=lambda n: (scored[n][1].predicate.start, -scored[n][2]))
    ranked = [scored[place] for place in order]
    roles = roles_of(text, [Restoration(p, c.form, c.antecedent) for p, c, _ in ranked])
    rows, filled = {}, {(p.predicate, a.role) for p, _, _ in ranked for a in p.arguments}
    chains = cache(lambda: Chains([text]))
    for place, wanted in zip(order, roles, strict=True):
        proposition, candidate, confidence = scored[place]
        predicate = candidate.predicate
        if candidate.form == "by" and (predicate, "ARG0") in filled:
            continue  # a second agent is the likeliest link to accuse someone wrongly
        # A core role has one filler, and the surest link comes first.
        role = MODIFIER if wanted in CORE and (predicate, wanted) in filled else wanted
        filled.add((predicate, role))
        antecedent, name = (
            in_full(text.sentences[phrase.head.sentence], phrase)
            for phrase in (candidate.antecedent, candidate.name)
        )
        if is_plural_pronoun(candidate.name.head):
            name = _people(chains(), candidate.name.head) or name
        meaning = meaning_of(proposition.roleset, role) if proposition.roleset else _RELATION
        link = FoundLink(proposition, role, meaning, candidate.form, antecedent, name, confidence)
        rows[place] = link_row(text, link, "neural")
    return pd.DataFrame([*rows.values()], [*rows], COLUMNS)


def may_be_taken(proposition: Proposition, preposition: str) -> bool:
    """Whether the sentence may fill this slot itself, as *her* does in *her refusal [of Ann]*."""
    predicate = proposition.predicate
    present = [token.text.lower() for token in predicate.dependents("prep", "agent")]
    if preposition in present:
        return True
    has_core = any(argument.role in CORE for argument in proposition.arguments)
    has_argument = bool(present or has_core or predicate.dependents("poss"))
    return predicate.pos != "VERB" and preposition in _OF_ARGUMENTS and has_argument


def roles_of(text: Discourse, restorations: Sequence[Restoration]) -> list[str]:
    """The role that the text's labeller gives each restored phrase, or `ARGM` if it gives none."""
    grafts = [_grafted(text, each) for each in restorations]
    rolesets = {
        predicate: each.proposition.roleset
        for (_, predicate, _), each in zip(grafts, restorations, strict=True)
    }
    labelled = text.labeller.label([sentence for sentence, _, _ in grafts], rolesets)
    roles = []
    for (found,), (_, _, head), each in zip(labelled, grafts, restorations, strict=True):
        usual = _USUAL_ROLES.get(each.form) if found.predicate.pos == "VERB" else None
        role = next((a.role for a in found.arguments if a.head is head), usual or MODIFIER)
        overt = {a.role for a in each.proposition.arguments if a.role in CORE}
        if role in overt and each.form == "object":  # the hearer, in "'Why?' she asked [him]"
            role = "ARG2" if "ARG2" in text.labeller.core_roles(found.roleset) else MODIFIER
        roles.append(MODIFIER if role in overt or not each.proposition.roleset else role)
    return roles


def _grafted(text: Discourse, restoration: Restoration) -> tuple[Sentence, Token, Token]:
    """A copy of the sentence with the phrase in its tree; its predicate; the phrase's head."""
    proposition, form, phrase = restoration
    old = text.sentences[proposition.predicate.sentence]
    copy = {token: replace(token, children=[]) for token in old}
    if proposition.predicate.pos == "NOUN":
        # Or a second agent, finding its role taken, would be given the next best.
        for token in _beneath(proposition):
            del copy[token]
    words = {token: replace(token, children=[]) for token in phrase.span}
    predicate, head = copy[proposition.predicate], words[phrase.head]
    for token, new in copy.items():
        new.head = copy[token.head]
    for token, new in words.items():
        new.head = words.get(token.head, head)

    inserted = list(words.values())
    head.head, head.dep = predicate, "nsubj" if form == "subject" else "dobj"
    if form in ("subject", "object"):
        if predicate.pos != "VERB":
            predicate.pos, predicate.tag = "VERB", "VB"
    else:
        word = form.split()[-1]
        is_agent = word == "by" and predicate.pos == "VERB"
        marker = Token(0, word, word, "ADP", "IN", "agent" if is_agent else "prep")
        marker.head, head.head, head.dep = predicate, marker, "pobj"
        inserted.insert(0, marker)

    sentence = list(copy.values())
    at = sentence.index(predicate) + (form != "subject")
    sentence[at:at] = inserted
    for index, token in enumerate(sentence):
        token.index = index
        if token.head is not token:
            token.head.children.append(token)
    return sentence, predicate, head


def _beneath(proposition: Proposition) -> list[Token]:
    """The predicate's dependents that have a core role, with all that depends on them."""
    core = {token for each in proposition.arguments if each.role in CORE for token in each.span}
    tokens = [child for child in proposition.predicate.children if child in core]
    for token in tokens:
        tokens.extend(token.children)
    return tokens


def _people(chains: Chains, they: Token) -> list[Token]:
    """*Ann and Tom* for *they*. The head cannot say that, since it knows the two only apart."""
    mention = chains.at(they)
    first = chains.of(mention)[0] if mention else None
    if not first or not first.head.dependents("conj"):
        return []
    return with_conjuncts(first.discourse.sentences[first.head.sentence], first.head, first.span)
