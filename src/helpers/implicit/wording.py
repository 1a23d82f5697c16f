"""How a filler is put to a reader: where it goes, in which words, and what question it answers."""

import re
from collections.abc import Sequence

from helpers.implicit.linking.preferences import is_country, kind_of_phrase
from helpers.text import Token
from helpers.text.lexicons import first_names, propbank_lemmas, supersense
from helpers.text.phrases import Phrase, in_full, short_span, without_aside
from helpers.text.sentences import Sentence
from helpers.text.syntax import conjuncts, subjects, with_descendants

_AS_OBJECT = {"i": "me", "my": "me", "he": "him", "his": "him", "she": "her", "its": "it"}
_AS_OBJECT |= {"we": "us", "our": "us", "they": "them", "their": "them", "your": "you"}
_AS_SUBJECT = {"me": "I", "him": "he", "her": "she", "us": "we", "them": "they"}
_AS_OWNER = {"of me": "mine", "of us": "ours", "of you": "yours", "of him": "his", "of her": "hers"}
_OPENING_WORD = re.compile(
    r"\A(The|An?|This|That|These|Those|His|Her|Its|Their|Our|My|Your|It|You"
    r"|Some|Several|Many|Both|All|One|Two|Three|Four|Five|Six|Seven|Eight|Nine|Ten)(?= |\Z)"
)
# After a verb, these must come before a prepositional phrase.
_COMPLEMENTS = ("nsubj", "prt", "dobj", "dative", "attr", "acomp", "oprd")
_DIRECTIONS = "in out on off up down back away over through around about along inside".split()  # noqa: SIM905
# What is left to say of a preposition after a particle: "slid the tray in [to the oven]".
_AFTER = {("in", "into"): "to", ("on", "onto"): "to", ("out", "out of"): "of", ("in", "inside"): ""}
_OF_MODIFIER = {"ARGM-TMP": "when", "ARGM-CAU": "why", "ARGM-PRP": "why", "ARGM-MNR": "how"}
_PLACING = {"in", "at", "near", "inside", "outside", "around"}
_LEADING = {"to", "towards", "into", "onto", "from", "out of", "off", "through", "on", "over", ""}
_TIMING = {"during", "after", "before"}


def words_around(sentence: Sentence, predicate: Token, form: str) -> Sequence[Token]:
    """The predicate with the words that stand between it and its filler.

    A subject goes before them, and any other filler after them.
    """
    if form == "subject":
        helpers = predicate.dependents("aux", "auxpass", "neg")
        return sentence[min(token.index for token in [predicate, *helpers]) : predicate.index + 1]
    if form == "object":  # after the subject too, in "'Why?' asked Ann"
        last = max(token.index for token in [predicate, *predicate.dependents("nsubj")])
        return sentence[predicate.index : last + 1]
    if predicate.pos != "VERB":
        noun = Phrase(predicate, short_span(sentence, predicate))
        return noun.span if form == "of" else in_full(sentence, noun)
    last = predicate.index
    for child in predicate.children:
        is_stranded = child.dep == "prep" and all(c.index < child.index for c in child.children)
        # In a command such as "stir in the flour", the parser takes the particle for a preposition.
        is_particle = (child.dep, child.index) == ("prep", last + 1) and not subjects(predicate)
        is_close = child.dep == "advmod" or is_particle
        is_direction = is_close and child.text.lower() in _DIRECTIONS
        if child.index > last and (child.dep in _COMPLEMENTS or is_stranded or is_direction):
            under = sorted(with_descendants([child]), key=lambda token: token.index)
            words = without_aside(max(conjuncts(child), key=lambda token: token.index), under)
            last = max((token.index for token in words if token.pos != "PUNCT"), default=last)
    return sentence[predicate.index : last + 1]


def without_command(sentence: Sentence, phrase: Sequence[Token]) -> Sequence[Token]:
    """*Dough*, of a step such as *8) Pat dough*, which the parser takes for one noun phrase."""
    first = next((token for token in sentence if token.text.isalpha()), phrase[0])
    has_subject = any(token.dep.startswith("nsubj") for token in sentence)
    if first in phrase[:-1] and first.text.lower() in propbank_lemmas() and not has_subject:
        rest = phrase[phrase.index(first) + 1 :]
        return rest if rest[0].text.islower() else phrase
    return phrase


def worded(around: Sequence[Token], form: str, role: str, antecedent: str, is_plural: bool) -> str:
    """A filler as it would read beside the `words_around` its predicate."""
    first, verb = around[0], around[-1]
    if form != "subject":
        last = around[-1].text.lower()
        preposition = "" if form in ("object", last) else _AFTER.get((last, form), form)
        words = restored(preposition, antecedent)
        # "The feet of yours", but "the murder of him".
        return f"of {_AS_OWNER[words]}" if words in _AS_OWNER and role != "ARG1" else words
    if first.tag == "TO":
        return restored("for", antecedent)
    words = restored("", antecedent)
    subject = _AS_SUBJECT.get(words, words)
    if first is verb and verb.tag in ("VBN", "VBD") and verb.dependents("mark"):  # "until browned"
        is_many = is_plural or subject in ("we", "you", "they")
        return f"{subject} {'am' if subject == 'I' else 'are' if is_many else 'is'}"
    return subject if first.tag in ("VBD", "VBZ", "VBP", "MD") else words


def restored(preposition: str, antecedent: str) -> str:
    """An antecedent as it would read in the gap: *The minister* gives *by the minister*."""
    words = _OPENING_WORD.sub(lambda word: word[0].lower(), " ".join(antecedent.split()))
    spoken = preposition.removeprefix("member(s) ").split()
    return " ".join([*spoken, _AS_OBJECT.get(words.lower(), words)])


def question_word(role: str, preposition: str, antecedent: str) -> str:
    """*Who*, *what*, *where*, *when*, *why* or *how*; nothing, for a filler of an unknown kind."""
    words = antecedent.split()
    is_land = is_country(words[-1]) or is_country("_".join(words[-2:]))
    kind = "place" if is_land else kind_of_phrase(words)
    if kind == "time" or preposition in _TIMING:
        return "when"
    if role == "ARG0":
        return "who" if kind in ("person", "group", "place") else "what"
    is_placed = preposition in _PLACING and kind not in ("abstraction", "group")
    is_led_to = kind == "place" and preposition in _LEADING
    if is_placed or is_led_to or role in ("ARGM-LOC", "ARGM-DIR"):
        return "where"
    if kind in ("person", "group"):
        return "" if _may_be_no_person(words) else "who"
    return _OF_MODIFIER.get(role, "what")


def _may_be_no_person(words: Sequence[str]) -> bool:
    """*They* may be things, and WordNet lacks most towns and most surnames alike."""
    known = (word.lower() in first_names() or supersense(word.lower()) for word in words)
    is_name = words[-1].istitle() and words[-1].lower() not in _AS_OBJECT
    return words[-1].lower() in ("they", "them", "their") or (is_name and not any(known))
