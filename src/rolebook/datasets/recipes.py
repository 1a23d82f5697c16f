"""Recipes (Jiang and others 2020), in which people marked what each action leaves out."""

import re
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from helpers.implicit.links import surest_first
from helpers.sources import fetch
from helpers.text import Discourse, Labeller
from helpers.text.corpus import Document
from rolebook.corpora.shards import analyse_all
from rolebook.datasets.annotated import head_in
from rolebook.datasets.marking import Span

SOURCE = "recipes"
_PHRASE = re.compile(r"^(T\d+)\t(\w+) (\d+) (?:[\d;]+ )*(\d+)\t", re.M)
_RELATION = re.compile(r"^(R\d+)\t(\w+) Arg1:(T\d+) Arg2:(T\d+)", re.M)
_NOTE = re.compile(r"^#\d+\t\w+ (R\d+)\t(.*)", re.M)
_AFTER_HEAD = re.compile(r"\b(?:in|on|with|without|of|over|from|at|for|to|into|that)\b.*")


class Filler(NamedTuple):
    """What fills a gap: any of some phrases, or any phrase that one of some words heads."""

    phrases: set[Span]
    heads: set[str]


@dataclass(frozen=True, eq=False)
class Steps:
    """A recipe, its `actions`, and the `gaps` of each: by the action, and whether of its object."""

    text: Discourse
    actions: list[Span]
    gaps: dict[tuple[Span, bool], Filler]

    def judged(self, links: pd.DataFrame) -> pd.DataFrame:
        """The links that count, each with whether it is `right`.

        People marked every missing object, but not every goal or tool. So a link counts if it is
        an action's object, or if the action has a gap of its kind. A second right one does not.
        """
        found, verdicts = set(), {}
        surest = surest_first(links)
        for place, link in enumerate(surest.to_dict("records")):
            # Of "stir in", the verb is the first word.
            action = next((a for a in self.actions if a[0] <= link["predicate_start"] < a[1]), None)
            is_object = link["form"] == "object" or (not link["form"] and link["role"] == "ARG1")
            gap = action, is_object or link["form"] == "subject"  # "let [it] stand"
            if action is None or not (is_object or gap in self.gaps):
                continue
            phrases, heads = self.gaps.get((action, gap[1]), Filler(set(), set()))
            head = head_in(self.text, link["antecedent_start"], link["antecedent_end"])
            if head.text.lower() not in heads and not any(a <= head.start < b for a, b in phrases):
                verdicts[place] = False
            elif gap not in found:
                verdicts[place] = True
                found.add(gap)
        return surest.loc[[*verdicts]].assign(right=pd.Series(verdicts, dtype=bool))


def read_recipes(split: str, sample: int | None = None) -> list[Steps]:
    """The recipes of `dev` or `test`, or the first `sample`."""
    files = sorted(fetch(SOURCE).glob(f"data/{split}/*.txt"))[:sample]
    documents = [Document(SOURCE, file.stem, _read(file)) for file in files]
    texts = analyse_all(documents, Labeller())
    return [steps_of(t, _read(f.with_suffix(".ann"))) for t, f in zip(texts, files, strict=True)]


def steps_of(text: Discourse, brat: str) -> Steps:
    """A recipe with the annotations of its brat file."""
    kinds = {name: kind for name, kind, _, _ in _PHRASE.findall(brat)}
    spans = {name: (int(start), int(end)) for name, _, start, end in _PHRASE.findall(brat)}
    relations, notes = _RELATION.findall(brat), dict(_NOTE.findall(brat))

    def handled(name: str, seen: frozenset[str]) -> set[Span]:
        """A food or tool itself, or all that an action handled, back through its own gaps."""
        if kinds[name] in ("FOOD", "TOOL"):
            return {spans[name]}
        targets = [
            target
            for _, role, action, target in relations
            if action == name and target not in seen and role.startswith("Arg")
            if kinds[target] != "AC" or role.endswith("_X")
        ]
        return set().union(*(handled(target, seen | {name}) for target in targets))

    gaps = defaultdict[tuple[Span, bool], Filler](lambda: Filler(set(), set()))
    for name, role, action, target in relations:
        if role.endswith("_X"):
            filler = gaps[spans[action], role.startswith("Arg1")]
            filler.phrases.update(handled(target, frozenset([action])))
            filler.heads.update(_heads(notes.get(name, "")))
    return Steps(text, [spans[name] for name in spans if kinds[name] == "AC"], dict(gaps))


def _heads(note: str) -> set[str]:
    """*The carrots and onions; the mixture in the pot* has three."""
    phrases = (_AFTER_HEAD.sub("", phrase) for phrase in note.lower().split(";"))
    parts = (part.split() for phrase in phrases for part in re.split(r",|\band\b", phrase))
    return {words[-1].strip(".") for words in parts if words}


def _read(file: Path) -> str:
    return file.read_bytes().decode()  # brat's offsets count both characters of a line's end
