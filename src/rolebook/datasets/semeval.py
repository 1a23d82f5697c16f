"""The PropBank version of SemEval-2010 Task 10: Conan Doyle's text, with its unfilled roles."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

from helpers.implicit.linking.open_roles import Slot
from helpers.sources import fetch
from helpers.text import Discourse, Token
from helpers.text.labeller.model import shipped_labeller
from helpers.text.parser import parse_tokenised
from helpers.text.propositions import RoleLabeller
from helpers.text.sentences import sentences
from rolebook.datasets.annotated import Case, Linked
from rolebook.datasets.spacing import set_in_lines

TRAINING, TEST = "tiger", ("hound13", "hound14")


def read_semeval(name: str, labeller: RoleLabeller | None = None) -> Linked:
    """One of the three texts, parsed and labelled by us, with a case for each listed role."""
    lines = semeval_text(name).splitlines()
    words, places = zip(*(_retokenised(line.split()) for line in lines), strict=True)
    trees = list(sentences(parse_tokenised(words)))
    text, labeller = set_in_lines(trees), labeller or shipped_labeller()

    def head(element: ElementTree.Element, start: str, end: str) -> Token:
        number, first, last = (int(element.attrib[key]) for key in ("sentence", start, end))
        return head_of(trees[number][places[number][first] : places[number][last] + 1])

    listed = [
        (head(element, "predstart", "predstart"), role, roleset, element)
        for element in ElementTree.parse(_file("data", name, "xml")).iter("implicit")
        for role, roleset in [element.attrib["role"].split("|")]
    ]
    given = labeller.label(trees, {predicate: roleset for predicate, _, roleset, _ in listed})
    proposition = {each.predicate: each for found in given for each in found}
    cases = [
        Case(
            Slot(replace(proposition[predicate], roleset=roleset), role.upper()),
            frozenset(head(mention, "start", "end") for mention in element),
            kind="verbal" if element.attrib["pos"] == "VERB" else "nominal",
        )
        for predicate, role, roleset, element in listed
    ]
    found = [each for propositions in labeller.label(trees) for each in propositions]
    return Linked(Discourse(name, text, trees, found, labeller), cases, name)


def semeval_text(name: str) -> str:
    """One of the three texts, unparsed, with a line for each sentence."""
    return _file("source", name, "txt").read_text("utf-8")


def _file(folder: str, name: str, suffix: str) -> Path:
    split = "train" if name == TRAINING else "test"
    return fetch("semeval-links") / f"{folder}/{split}/semeval-longdocs/{name}.{suffix}"


def head_of(span: Sequence[Token]) -> Token:
    """The word that heads a span in our parse. Of *in Rome* it is *Rome*."""
    inside = set(span)

    def size(token: Token) -> int:
        return 1 + sum(size(child) for child in token.children if child in inside)

    tops = [token for token in span if token.head is token or token.head not in inside]
    head = max(tops, key=lambda t: (t.pos not in ("PUNCT", "PART"), size(t), t.index))
    return next((token for token in head.dependents("pobj") if token in inside), head)


def _retokenised(words: Sequence[str]) -> tuple[list[str], list[int]]:
    """The words as the parser expects them, and the new place of each old one."""
    new: list[str] = []
    places = []
    for word in words:
        if word == "." and new and new[-1] in ("Mr", "Mrs", "Dr", "St"):
            new[-1] += word
        elif word == "'t" and new and new[-1].endswith("n"):
            new[-1:] = [new[-1][:-1], "n't"]
        else:
            new.append(word)
        places.append(len(new) - 1)
    return new, places
