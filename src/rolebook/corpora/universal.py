"""Rewrite a tree of Universal Dependencies in spaCy's English scheme, which all our rules read.

The two differ in more than their labels. UD hangs a preposition from its noun and *be* from its
predicate, and each conjunct from the first. A tree that is in spaCy's scheme already is kept.
"""

from itertools import pairwise

from helpers.text.sentences import Sentence, Token

_LABELS = {
    "root": "ROOT",
    "obj": "dobj",
    "iobj": "dative",
    "nsubj:pass": "nsubjpass",
    "csubj:pass": "csubjpass",
    "aux:pass": "auxpass",
    "acl:relcl": "relcl",
    "nmod:poss": "poss",
    "compound:prt": "prt",
    "det:predet": "predet",
    "cc:preconj": "preconj",
    "obl:agent": "agent",
    "discourse": "intj",
    "vocative": "npadvmod",
    "flat": "compound",
}
_SUBJECTS = ("nsubj", "nsubjpass", "csubj", "csubjpass")
_OF_THE_CLAUSE = {*_SUBJECTS, "aux", "mark", "expl", "advcl", "ccomp", "parataxis", "intj", "neg"}
# In "wanted the boy to go" nobody wants the boy, and spaCy makes him the subject of a clause.
_RAISING = {"allow", "cause", "enable", "expect", "have", "hear", "help", "let", "like", "make"}
_RAISING |= {"see", "want", "watch"}
_CONJUNCTIONS = {"although", "as", "if", "though", "unless", "when", "whether", "while"}
_NOMINAL = ("NOUN", "PROPN", "PRON", "NUM")


def to_spacy(sentence: Sentence) -> None:
    """Relabel and rehang a sentence's tokens."""
    for step in (_relabel, _complement, _copula, _preposition, _chain_conjuncts):
        for token in sentence:
            step(token)


def _hang(token: Token, head: Token, dep: str | None = None) -> None:
    if token.head is not token:
        token.head.children.remove(token)
    token.head, token.dep = head, dep or token.dep
    if head is not token:
        head.children = sorted([*head.children, token], key=lambda child: child.index)


def _promote(child: Token, dep: str, demoted: str) -> None:
    """Put a child in its head's place, with the old head under it."""
    old = child.head
    _hang(child, child if old.head is old else old.head, dep)
    _hang(old, child, demoted)


def _relabel(token: Token) -> None:
    base = token.dep.partition(":")[0]
    token.dep = _LABELS.get(token.dep) or _LABELS.get(base, base)
    if token.dep == "mark" and token.tag == "TO":
        token.dep = "aux"
    elif token.dep == "advmod" and token.lemma in ("not", "never", "n't"):
        token.dep = "neg"
    elif token.dep == "det":
        token.lemma = token.text.lower()  # UD would count "an" as "a", and "these" as "this"


def _complement(token: Token) -> None:
    verb = token.head
    objects = verb.dependents("dobj")
    if token.dep == "dobj" and (
        partners := [c for c in verb.dependents("conj") if c.index < token.index]
    ):
        _hang(token, partners[-1])  # "peeled and ate the apple"
    elif token.dep == "dative" and token.pos != "ADP" and not objects:
        token.dep = "dobj"  # "told the boy to go"
    elif token.dep == "nsubj" and verb.lemma == "be" and verb.dependents("expl"):
        token.dep = "attr"
    elif token.dep == "xcomp" and objects and verb.lemma in _RAISING:
        token.dep = "ccomp"
        _hang(objects[0], token, "nsubjpass" if token.dependents("auxpass") else "nsubj")
    elif token.dep == "xcomp" and token.pos in (*_NOMINAL, "ADJ") and not token.dependents("cop"):
        complement = "acomp" if token.pos == "ADJ" else "attr"
        token.dep = "oprd" if objects or verb.dependents("auxpass") else complement


def _copula(be: Token) -> None:
    if be.dep != "cop":
        return
    predicate = be.head
    # The parts of the clause go to "be", and those of the phrase stay.
    for child in [child for child in predicate.children if child is not be]:
        is_clause = child.pos in ("VERB", "AUX") or child.dependents("cop", *_SUBJECTS)
        if (
            (child.index < be.index and child.dep not in ("det", "amod", "case"))
            or (child.dep in _OF_THE_CLAUSE and (predicate.pos != "ADJ" or child.dep != "ccomp"))
            or (child.dep == "conj" and is_clause)
            or (child.dep == "obl" and predicate.pos != "ADJ")
        ):
            _hang(child, be)
    kinds = {"ADJ": "acomp", "ADV": "advmod", "VERB": "ccomp"}
    kind = "obl" if predicate.dependents("case") else kinds.get(predicate.pos, "attr")
    _promote(be, predicate.dep, kind)


def _preposition(phrase: Token) -> None:
    if phrase.dep == "poss":
        return
    if cases := [case for case in phrase.dependents("case") if case.tag != "POS"]:
        words = [word for case in cases for word in (case, *case.dependents("fixed"))]
        first, *rest = words
        is_agent = first.lemma == "by" and phrase.head.tag == "VBN"
        if phrase.dep == "conj" and phrase.head.dep == "pobj":  # "in town and at sea"
            _hang(phrase, phrase.head.head)
        dep = phrase.dep if phrase.dep in ("conj", "ROOT") else "agent" if is_agent else "prep"
        if rest and first.lemma in ("such", "instead", "rather"):
            _hang(rest[0], phrase)
            _hang(first, rest[0], "amod")
            first, *rest = rest
        _promote(first, dep, "pobj")
        for before, word in pairwise([first, *rest]):  # "out of the box"
            if before.lemma in ("because", "due"):
                _hang(word, before, "pcomp")
                before.pos = "SCONJ"  # as in spaCy, it then makes no link
            else:
                _hang(word, before, "prep")
                _hang(phrase, word)
    elif phrase.dep == "obl" or (phrase.dep == "nmod" and phrase.index > phrase.head.index):
        phrase.dep = "prep" if phrase.pos == "ADP" else "npadvmod"  # "the fork he ate with"
    elif phrase.dep in ("advcl", "acl") and _is_gerund(phrase):  # "by eating"
        for mark in [m for m in phrase.dependents("mark") if m.lemma not in _CONJUNCTIONS][:1]:
            mark.pos = "ADP"
            _promote(mark, "prep", "pcomp")


def _is_gerund(verb: Token) -> bool:
    first = min([verb, *verb.dependents("aux", "auxpass")], key=lambda word: word.index)
    return first.tag == "VBG"


def _chain_conjuncts(first: Token) -> None:
    for before, conjunct in pairwise([first, *first.dependents("conj")]):
        _hang(conjunct, before)
        for word in conjunct.dependents("cc"):
            if word.index < conjunct.index:
                _hang(word, before)
