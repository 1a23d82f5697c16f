"""TypeDM's rules: from a dependency tree to triples and their surface realisations."""

from collections.abc import Iterator
from typing import NamedTuple
import os
from helpers.text.sentences import Sentence, Token
from helpers.text.syntax import (
    conjuncts,
    is_passive,
    objects,
    prepositional_objects,
    referents,
    subjects,
)

_SUFFIXES = {"NOUN": "n", "PROPN": "p", "VERB": "v", "ADJ": "j"}
_KINDS = {"kind", "sort", "type"}

Arc = tuple[Token, str, Token]


class Link(NamedTuple):
    """One occurrence of a triple, and the surface form that it took."""

    dependent: str
    link: str
    head: str
    realisation: str


def word(token: Token) -> str | None:
    """A token's name in a space, such as `knife-n`; None for anything but a content word."""
    suffix = _SUFFIXES.get(token.pos)
    if suffix is None or len(token.lemma) < 2 or not token.lemma.isalpha():
        return None
    return f"{token.lemma.lower()}-{suffix}"


def typedm_links(sentence: Sentence) -> list[Link]:
    """Every TypeDM link of a sentence, read as dependent, link, head."""
    words = {token: name for token in sentence if (name := word(token))}
    forms = {token: _realisation(token) for token in words}
    arcs = dict.fromkeys(arc for token in sentence if token.children or token in words for arc in _arcs(token))
    return [
        Link(words[dependent], link, words[head], f"{forms[dependent]} | {forms[head]}")
        for dependent, link, head in arcs
        if dependent in words and head in words and dependent is not head
    ]


def _arcs(token: Token) -> Iterator[Arc]:
    if token.pos == "VERB":
        yield from _arguments(token)
    elif token.pos == "AUX":
        yield from _copula(token)
    elif token.pos in ("NOUN", "PROPN"):
        yield from _modifiers(token)
    elif token.pos != "ADJ":
        return
    yield from _prepositions(token)
    if token.dep != "conj":
        yield from _coordination(token)


def _arguments(verb: Token) -> Iterator[Arc]:
    if is_passive(verb):
        agents = referents(n for by in verb.dependents("agent") for n in by.dependents("pobj"))
        patients = subjects(verb) + objects(verb)
    else:
        agents, patients = subjects(verb), objects(verb)
    transitive = bool(patients) or is_passive(verb)
    for agent in filter(_is_noun, agents):
        yield agent, "sbj_tr" if transitive else "sbj_intr", verb
        for patient in filter(_is_noun, patients):
            # The suffix keeps the verb "like" apart from the preposition.
            yield agent, word(verb) or "verb", patient
    for patient in filter(_is_noun, patients):
        yield patient, "obj", verb
    for recipient in filter(_is_noun, referents(verb.dependents("dative"))):
        yield recipient, "iobj", verb
    for predicate in referents(verb.dependents("attr", "oprd", "acomp")):
        yield predicate, "prd", verb
    if verb.lemma == "use":  # "used a knife to cut", "a knife is used to cut"
        for purpose in verb.dependents("xcomp", "advcl"):
            if any(aux.tag == "TO" for aux in purpose.dependents("aux")):
                for tool in filter(_is_noun, patients):
                    yield tool, "use_to", purpose


def _copula(verb: Token) -> Iterator[Arc]:
    """*Be* is no word of the space, so its predicate is linked to its subject."""
    for predicate in referents(verb.dependents("attr", "acomp")):
        for subject in filter(_is_noun, subjects(verb)):
            yield predicate, "prd", subject


def _modifiers(noun: Token) -> Iterator[Arc]:
    for modifier in referents(noun.dependents("amod", "compound", "nmod")):
        if modifier.pos != "VERB":  # a participle takes the noun as its argument instead
            yield modifier, "nmod", noun
    for owner in noun.dependents("poss"):
        yield owner, "poss", noun
    for including in noun.dependents("prep"):
        if including.text.lower() == "including":
            for example in referents(including.dependents("pobj")):
                yield example, "such_as", noun


def _prepositions(head: Token) -> Iterator[Arc]:
    for preposition, noun in prepositional_objects(head):
        if not _is_noun(noun):
            continue
        if preposition == "as" and any(
            such.text.lower() == "such" for p in head.dependents("prep") for such in p.children
        ):
            yield noun, "such_as", head
        elif preposition == "as" and head.pos == "ADJ" and any(
            adverb.lemma == "as" for adverb in head.dependents("advmod")
        ):
            yield noun, "as_adj_as", head
        elif preposition == "of" and head.lemma in _KINDS and head.dep == "attr":
            for subject in filter(_is_noun, subjects(head.head)):
                yield subject, "kind_of", noun
        elif preposition.replace("_", "").isalpha():
            yield noun, preposition, head


def _coordination(first: Token) -> Iterator[Arc]:
    group = conjuncts(first)
    for one in group:
        for other in group:
            # Neighbours only, or a list of fifty names would outweigh a chapter.
            if one is not other and _SUFFIXES.get(one.pos) == _SUFFIXES.get(other.pos) and abs(group.index(one)-group.index(other))<=3:
                yield one, "coord", other


def _is_noun(token: Token) -> bool:
    return token.pos in ("NOUN", "PROPN")


def _realisation(token: Token) -> str:
    """The surface form: determiner, modification and number; or auxiliaries, tense and voice."""
    if token.pos == "VERB":
        marks = [aux.text.lower() for aux in token.dependents("aux", "auxpass")]
        return " ".join([*marks, token.tag, *(["passive"] if is_passive(token) else [])])
    marks = [det.lemma.lower() for det in token.dependents("det")]
    marks += ["POSS"] * bool(token.dependents("poss"))
    marks += ["NUM"] * bool(token.dependents("nummod"))
    mods = token.dependents("amod", "compound")
    marks += ["MOD" + "".join(f"<{m.lemma.lower()}>" for m in mods)] * bool(mods)
    return " ".join([*marks, token.tag])
