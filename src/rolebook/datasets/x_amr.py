"""X-AMR (Ahmed and others 2024): who, what and where of ECB+'s events, from the whole text.

Each of two annotators typed the fillers in their own words, so they are matched by a word.
"""

import json
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from helpers.errors import unknown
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

Fillers = dict[str, set[str]]  # the words of each role's filler


@dataclass(frozen=True, eq=False)
class Events:
    """A text, and for each verb that was annotated, each annotator's fillers by its offset."""

    text: Discourse
    fillers: dict[int, list[Fillers]]

    def gaps(self, annotators: Sequence[int] = (0, 1)) -> set[tuple[int, str]]:
        """Each verb with each filler's head that is in the text and not in the verb's sentence."""
        anywhere = {word for wording in self.text.wordings for word in wording}
        return {
            (verb.start, head)
            for verb in (each.predicate for each in self.text.propositions)
            if verb.start in self.fillers
            for annotator in annotators
            for heads in self.fillers[verb.start][annotator].values()
            for head in (heads & anywhere).difference(self.text.wordings[verb.sentence])
        }

    def judged(self, links: pd.DataFrame) -> pd.DataFrame:
        """The links of annotated verbs, and whether either annotator makes them `right`.

        An antecedent is right if it holds the head of a filler, and `exact` if that is of its
        role. A filler counts once. Times are left out, since the annotators gave dates, and so is
        a link to a filler that is in the verb's sentence.
        """
        found: dict[int, set[str]] = defaultdict(set)
        kept, right, exact = [], [], []
        surest = links.sort_values("confidence", ascending=False, kind="stable", ignore_index=True)
        for place, link in enumerate(surest.to_dict("records")):
            verb = link["predicate_start"]
            if verb not in self.fillers or link["role"] == "ARGM-TMP":
                continue
            words = set(re.findall(r"[^\W_]+", f"{link['antecedent']} {link['entity']}".lower()))
            roles = [pair for own in self.fillers[verb] for pair in own.items() if pair[1] & words]
            matched = {head for _, heads in roles for head in heads & words}
            if matched.isdisjoint([*self.text.wordings[link["sentence"]], *found[verb]]):
                found[verb] |= matched
                kept.append(place)
                right.append(bool(matched))
                exact.append(any(role == link["role"] for role, _ in roles))
        return surest.loc[kept].join(
            pd.DataFrame({"right": right, "exact": exact}, kept, dtype=bool)
        )


def read_x_amr(
    split: str, sample: int | None = None, labeller: RoleLabeller | None = None
) -> list[Events]:
    """The texts of `dev` or `test`, or the first `sample`, with the events that are verbs."""
    if split not in _FILES:
        raise unknown("split", split, _FILES)
    folder = fetch(SOURCE) / "project/annotations/ecb"
    texts: dict[str, str] = {}
    fillers: dict[str, dict[int, list[Fillers]]] = defaultdict(lambda: defaultdict(list))
    for annotator in ("ann1", "ann2"):
        for record in json.loads((folder / annotator / _FILES[split]).read_bytes()):
            marked = _ADDRESS.sub("", record["marked_doc"])
            if mark := _MARK.search(marked):
                texts[record["doc_id"]] = _as_written(re.sub(r"<mark[^>]*> | </mark>", "", marked))
                start = len(_as_written(marked[: mark.start()] + mark[1])) - len(mark[1])
                fillers[record["doc_id"]][start].append(_fillers(record))
    documents = [Document(SOURCE, name, text) for name, text in texts.items()][:sample]
    found = []
    for text in analyse_all(documents, labeller or Labeller()):
        verbs = {p.predicate.start for p in text.propositions if p.predicate.pos == "VERB"}
        own = fillers[text.name].items()
        found.append(Events(text, {at: two for at, two in own if at in verbs and len(two) == 2}))
    return found


def _as_written(tokenised: str) -> str:
    return _LOOSE_SPACE.sub("", tokenised).replace(" <p/>", "\n\n")


def _fillers(record: dict[str, Any]) -> Fillers:
    """The last word of each part of a filler: *Aceh, Indonesia* has two. An event has none."""
    fillers = {}
    for field, role in _ROLES.items():
        typed = str(record.get(field) or "")
        if typed not in ("NA", "UNKNOWN") and not _ROLESET.search(typed):
            parts = (re.findall(r"[^\W_]+", part.lower()) for part in re.split(r"[,/]", typed))
            fillers[role] = {words[-1] for words in parts if words}
    return fillers
