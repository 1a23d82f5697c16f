"""X-AMR (Ahmed and others 2024): who, what and where of ECB+'s events, from the whole text.

Each of two annotators typed the fillers in their own words, so they are matched by a word.
"""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd

from helpers.implicit.links import surest_first
from helpers.sources import fetch
from helpers.text import Discourse, Labeller, RoleLabeller
from helpers.text.corpus import Document
from rolebook.corpora.shards import analyse_all

SOURCE = "x-amr"
_FILES = {"dev": "dev_xamr.json", "test": "test_common_xamr.json"}
_ROLES = {"arg0": "ARG0", "arg1": "ARG1", "argL": "ARGM-LOC"}
_MARK = re.compile(r"<mark[^>]*> (\S+).*? </mark>")
_ADDRESS = re.compile(r"\Ahttps? :.*?<p/>")
_LOOSE_SPACE = re.compile(r" (?=[,.;:!?)]|'s\b|- )|(?<=\() |(?<= -) ")
_ROLESET = re.compile(r"\.\d\d\b")
_WORD = re.compile(r"[^\W_]+")

Fillers = dict[str, set[str]]  # for each role, the head of each part of its filler


@dataclass(frozen=True, eq=False)
class Events:
    """A text, and for each verb that was annotated, each annotator's fillers by its offset.

    A gap is a verb's filler that the text names and the verb's sentence does not. It counts once,
    however many words the two annotators have for it. If the sentence has any of those, as it has
    *Aceh* of *Aceh, Indonesia*, the filler is stated, and is no gap.
    """

    text: Discourse
    fillers: dict[int, list[Fillers]]

    def gaps(self, annotators: Sequence[int] = (0, 1)) -> set[tuple[int, str]]:
        """Each gap that any of the `annotators` gave, as its verb and one head of its filler.

        That is a head that both gave, if there is one, so two annotators' gaps can be compared.
        """
        found = set()
        for verb, gaps in self._gaps.items():
            given = [set().union(*each.values()) for each in self.fillers[verb]]
            for heads in gaps:
                if theirs := {head for each in annotators for head in given[each] & heads}:
                    found.add((verb, min(theirs.intersection(*given) or theirs)))
        return found

    def judged(self, links: pd.DataFrame) -> pd.DataFrame:
        """The links that count, each with whether it is `right`, and `exact` in its role.

        A link is right if its antecedent holds a head of a gap that no surer link has found, and
        wrong if it holds the head of no filler. The rest are left out: second links to a gap, and
        links to a stated filler. So are times, since the annotators gave dates.
        """
        unfound = {verb: [*gaps] for verb, gaps in self._gaps.items()}
        verdicts = {}
        surest = surest_first(links)
        for place, link in enumerate(surest.to_dict("records")):
            verb = link["predicate_start"]
            if verb not in unfound or link["role"] == "ARGM-TMP":
                continue
            words = set(_WORD.findall(f"{link['antecedent']} {link['entity']}".lower()))
            slots = self._slots(verb)
            in_role = words & slots.get(link["role"], set())
            # A phrase with the heads of two gaps finds one: that of its role, if it can.
            matches = [gap for held in (in_role, words) for gap in unfound[verb] if gap & held]
            if matches:
                unfound[verb].remove(matches[0])
                verdicts[place] = True, bool(matches[0] & in_role)
            elif all(words.isdisjoint(heads) for heads in slots.values()):
                verdicts[place] = False, False
        table = pd.DataFrame([*verdicts.values()], [*verdicts], ["right", "exact"], dtype=bool)
        return surest.loc[[*verdicts]].join(table)

    def _slots(self, verb: int) -> Fillers:
        """What either annotator gave for each role."""
        first, second = self.fillers[verb]
        return {role: first.get(role, set()) | second.get(role, set()) for role in first | second}

    @cached_property
    def _gaps(self) -> dict[int, list[set[str]]]:
        """For each annotated verb, the heads that the text has of each of its gaps."""
        in_text = {word for wording in self.text.wordings for word in wording}
        sentence_of = {p.predicate.start: p.predicate.sentence for p in self.text.propositions}
        found = {}
        for verb in self.fillers:
            in_sentence = self.text.wordings[sentence_of[verb]]
            gaps: list[set[str]] = []
            for heads in self._slots(verb).values():
                if heads & in_text and heads.isdisjoint(in_sentence):
                    # The annotators may give one filler different roles.
                    same = [gap for gap in gaps if gap & heads]
                    gaps = [gap for gap in gaps if gap not in same]
                    gaps.append(heads.union(*same) & in_text)
            found[verb] = gaps
        return found


def read_x_amr(
    split: str, sample: int | None = None, labeller: RoleLabeller | None = None
) -> list[Events]:
    """The texts of `dev` or `test`, or the first `sample`, with the events that are verbs."""
    texts, fillers = x_amr_texts(split), defaultdict[tuple[str, int], list[Fillers]](list)
    for record, marked, mark in _records(split):
        start = len(_as_written(marked[: mark.start()] + mark[1])) - len(mark[1])
        fillers[record["doc_id"], start].append(_fillers(record))
    documents = [Document(SOURCE, name, text) for name, text in texts.items()][:sample]
    found = []
    for text in analyse_all(documents, labeller or Labeller()):
        verbs = [p.predicate.start for p in text.propositions if p.predicate.pos == "VERB"]
        given = {verb: fillers[text.name, verb] for verb in verbs}
        found.append(Events(text, {verb: two for verb, two in given.items() if len(two) == 2}))
    return found


def x_amr_texts(split: str) -> dict[str, str]:
    """The texts of a split, unparsed, by their names."""
    return {
        record["doc_id"]: _as_written(re.sub(r"<mark[^>]*> | </mark>", "", marked))
        for record, marked, _ in _records(split)
    }


def _records(split: str) -> Iterator[tuple[dict[str, Any], str, re.Match[str]]]:
    """Each annotator's record of each event, with its text and the event's mark in that."""
    folder = fetch(SOURCE) / "project/annotations/ecb"
    for annotator in ("ann1", "ann2"):
        for record in json.loads((folder / annotator / _FILES[split]).read_bytes()):
            marked = _ADDRESS.sub("", record["marked_doc"])
            if mark := _MARK.search(marked):
                yield record, marked, mark


def _as_written(tokenised: str) -> str:
    return _LOOSE_SPACE.sub("", tokenised).replace(" <p/>", "\n\n")


def _fillers(record: dict[str, Any]) -> Fillers:
    """The last word of each part of a filler: *Aceh, Indonesia* has two. An event has none."""
    fillers = {}
    for field, role in _ROLES.items():
        typed = str(record.get(field) or "")
        if typed not in ("NA", "UNKNOWN") and not _ROLESET.search(typed):
            parts = (_WORD.findall(part.lower()) for part in re.split(r"[,/]", typed))
            fillers[role] = {words[-1] for words in parts if words}
    return fillers
