"""Each verb of a sentence with its nouns: the labeller's PropBank roles, as thematic roles."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

import numpy as np
import pandas as pd

from helpers.errors import RolebookError
from helpers.fit.kinds import LIVING, kind_of
from helpers.fit.vocabulary import QUANTITIES, TWO_LEMMAS, shipped_vocabulary
from helpers.text.corpus import Document
from helpers.text.labeller.model import shipped_labeller
from helpers.text.parser import parse_documents
from helpers.text.propositions import Argument, Proposition
from helpers.text.sentences import Token, sentences
from helpers.text.syntax import is_passive, objects, prepositional_objects, referents, subjects

MOST_WORDS = 100  # a longer cell is a passage, and no stimulus
_COLUMNS = ["sentence", "verb", "verb_at", "role", "noun", "noun_at", "note"]
_OBLIQUE = ("ARG2", "ARG3", "ARG4", "ARGM-GOL")  # what these mean depends on their preposition
_WHERE = ("in", "at", "on")
# The parser often takes "cook" for a verb in "asked which cook the guest had praised".
_WHICH_NOUN = re.compile(r"(\w+) which(?= (?:[\w-]+ ){1,2}(?:the|an?) )")


def read_arguments(texts: Sequence[str]) -> pd.DataFrame:
    """A row for each argument of each verb, with its `sentence`, `verb`, `role` and `noun`.

    `verb_at` and `noun_at` are where the two begin, in characters; a particle verb is at its
    particle. A name or a pronoun has no `noun`, and its `note` says so.
    """
    if too_long := next((text for text in texts if len(text.split()) > MOST_WORDS), None):
        raise RolebookError(
            f"A sentence may have {MOST_WORDS} words at most, and {too_long[:40]!r}… has more."
        )
    distinct = [text for text in dict.fromkeys(texts) if text]
    parsed = [_WHICH_NOUN.sub(_as_determiner, text) for text in distinct]
    tokens = parse_documents([Document("", str(n), text) for n, text in enumerate(parsed)])
    starts = np.flatnonzero(tokens["index"].to_numpy() == 0)
    labelled = shipped_labeller().label(list(sentences(tokens)))
    of_texts = zip(tokens["document"].take(starts).to_pylist(), labelled, strict=True)
    found = {
        distinct[int(number)]: [row for _, of_one in pairs for p in of_one for row in _rows(p)]
        for number, pairs in groupby(of_texts, lambda pair: pair[0])
    }
    rows = [(number, *row) for number, text in enumerate(texts) for row in found.get(text, ())]
    return pd.DataFrame(rows, columns=_COLUMNS)


def _as_determiner(which: re.Match[str]) -> str:
    """*Whose*, which is as long and must have a noun; but not where a relative clause may open."""
    verb, noun = (shipped_vocabulary().look_up(which[1], pos).word for pos in "vn")
    return f"{which[1]} whose" if verb and not noun else which[0]


def _rows(proposition: Proposition) -> Iterator[tuple[str, int, str, str, int, str]]:
    verb = proposition.predicate
    if verb.pos != "VERB" or verb.dep == "amod" or _is_light(verb):
        return
    particle = verb.dependents("prt")[:1]
    name = " ".join([verb.lemma, *(each.text for each in particle)]).lower()
    for role, head in _arguments(proposition):
        noun, note = _noun(head), ""
        if head.pos == "PRON" or (head.pos == "PROPN" and not head.text.islower()):
            noun, note = "", f"the {role} {head.text!r} is a name or a pronoun, and is not scored"
        yield name, [verb, *particle][-1].start, role, noun, head.start, note


def _is_light(verb: Token) -> bool:
    """In "began to bake the bread", the event is the baking."""
    return bool(verb.dependents("xcomp")) and not verb.dependents("dobj")


def _arguments(proposition: Proposition) -> list[tuple[str, Token]]:
    verb, found = proposition.predicate, []
    for argument in proposition.arguments:
        if role := _role(argument, proposition):
            found += [(role, head) for head in referents([argument.head])]
        elif argument.role == "ARGM-TMP":  # the parser hangs "in the barn" on "at dawn"
            under = prepositional_objects(argument.head)
            found += [("location", head) for name, _, head in under if name in _WHERE]
    # The labeller seldom finds an object that was moved, as in "whose dog the vet had seen".
    if "patient" not in dict(found):
        found += [("patient", head) for head in objects(verb) if head not in dict(found).values()]
    return [
        (role, _counted(head))
        for role, head in found
        if (head.pos in ("NOUN", "PROPN", "PRON") or head.dependents("det"))
        and not (role == "location" and kind_of(head.lemma) == "time")
    ]


def _role(argument: Argument, proposition: Proposition) -> str | None:
    """The thematic role of an argument, if it has one of ours."""
    verb, label, first = proposition.predicate, argument.role, argument.span[0]
    labels = {each.role for each in proposition.arguments}
    preposition = first.text.lower() if first.pos == "ADP" else ""
    is_animate = kind_of(argument.head.lemma) in LIVING
    is_subject = argument.head in subjects(verb) and not is_passive(verb)
    # The labeller would make sense of an anomaly, and not let the tractor sell the farmer.
    if label == "ARG0" or (is_subject and objects(verb)):
        return "agent"
    if label == "ARG1":
        # To PropBank, one who arrives or dies is like a window that breaks.
        is_alone = is_subject and "ARG0" not in labels
        has_no_agent = "ARG0" not in shipped_labeller().core_roles(proposition.roleset)
        return "agent" if is_alone and (is_animate or has_no_agent) else "patient"
    if label == "ARGM-LOC" or (label in _OBLIQUE and preposition in _WHERE):
        return "location"
    if label in (*_OBLIQUE, "ARGM-MNR", "ARGM-ADV") and preposition == "with":
        return "instrument"
    if label in _OBLIQUE and not preposition:
        return "recipient" if "ARG1" in labels else "patient"
    is_given = first.dep == "dative" or (preposition == "to" and is_animate)
    return "recipient" if label in _OBLIQUE and is_given else None


def _counted(head: Token) -> Token:
    """The *scissors* of *a pair of scissors*."""
    under = [each for name, _, each in prepositional_objects(head) if name == "of"]
    is_quantity = head.lemma.lower() in QUANTITIES.split("|")
    return _counted(under[0]) if is_quantity and under and under[0].pos == "NOUN" else head


def _noun(head: Token) -> str:
    """A noun's lemma, after the word before it if the vocabulary has the two as a compound."""
    noun, form = head.lemma.lower(), head.text.lower()
    if form in TWO_LEMMAS:
        return form  # the scorer knows better than the parser which is meant
    for word in head.dependents("compound", "amod"):
        compound = f"{word.text.lower()} {noun}"
        if word.index == head.index - 1 and f"{compound}-n" in shipped_vocabulary().row:
            return compound
    return noun
