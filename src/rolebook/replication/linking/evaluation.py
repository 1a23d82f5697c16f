"""The five sets on which any linker is scored, and the counts that its links earn there."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd

from helpers.errors import unknown
from helpers.implicit.links import surest_first
from helpers.text import Discourse
from rolebook.datasets.annotated import Linked
from rolebook.datasets.labelled_gaps import read_passages
from rolebook.datasets.recipes import read_recipes
from rolebook.datasets.semeval import TEST, TRAINING, read_semeval
from rolebook.datasets.tne import Gaps, read_tne
from rolebook.datasets.x_amr import read_x_amr

LINK_SETS = ("recipes", "semeval", "x-amr", "tne", "gaps")  # people labelled all but the last


class TextToLink(NamedTuple):
    """A text, the `judge` of its links, and how many `gold` links each `unit` of it has.

    A unit is what an interval resamples: the text, or in a long one a sentence. Where a text has
    two `readers`, each link is judged twice, and counts half each time.
    """

    text: Discourse
    judge: Callable[[pd.DataFrame], pd.DataFrame]
    gold: Sequence[Mapping[str, object]]
    readers: int = 1
    slots: Sequence[tuple[int, str]] = ()  # where a system is told them: a predicate and a role


class Judged(NamedTuple):
    """A system's `links` in some texts, and the `gold` ones. Both have a `unit` and a `weight`."""

    links: pd.DataFrame
    gold: pd.DataFrame

    def where(self, query: str) -> "Judged":
        """The part that a query on `genre` or `is_verb` picks out."""
        return Judged(self.links.query(query), self.gold.query(query))

    def counts(self, least: float, verdict: str = "right") -> pd.DataFrame:
        """For each unit: its true links, those made with `least` confidence, and the right ones."""
        kept = self.links[self.links["confidence"] >= least]
        parts = {"gold": self.gold, "predicted": kept, "right": kept[kept[verdict]]}
        sums = {name: part.groupby("unit")["weight"].sum() for name, part in parts.items()}
        return pd.DataFrame(sums, self.gold["unit"].unique()).fillna(0)

    def best_threshold(self, verdict: str = "right") -> float:
        """The confidence, in hundredths, from which on the links have their best F1."""

        def f1(least: float) -> float:
            gold, predicted, right = self.counts(least, verdict).sum()
            return float(2 * right / (gold + predicted))

        return float(max(np.arange(100) / 100, key=f1))


def judged(texts: Sequence[TextToLink], tables: Iterable[pd.DataFrame]) -> Judged:
    """The verdicts on a table of links for each text."""
    found = []
    for each, table in zip(texts, tables, strict=True):
        about = {"genre": each.gold[0].get("genre", ""), "weight": 1 / each.readers}
        found.append(each.judge(table.assign(unit=each.text.name, **about)))
    links = pd.concat([table for table in found if len(table)] or found, ignore_index=True)
    return Judged(links, pd.DataFrame([row for each in texts for row in each.gold]))


def texts_to_link(name: str, split: str, sample: int | None = None) -> list[TextToLink]:
    """The `dev` or `test` texts of one of `LINK_SETS`, or the first `sample`."""
    if name not in LINK_SETS:
        raise unknown("set", name, LINK_SETS)
    if split not in ("dev", "test"):
        raise unknown("split", split, ("dev", "test"))
    if name == "gaps":
        return list(_passages(split, sample))
    if name == "semeval":
        stories = TEST if split == "test" else [TRAINING]
        return [_story(read_semeval(story)) for story in stories]
    if name == "recipes":
        found = [(e.text, e.judged, len(e.gaps)) for e in read_recipes(split, sample)]
    elif name == "x-amr":
        found = [(e.text, e.judged, len(e.gaps())) for e in read_x_amr(split, sample)]
    else:
        gaps = [(text, Gaps(text, annotation)) for text, annotation in read_tne(split, sample)]
        found = [(text, each.judged, len(each.prepositions)) for text, each in gaps]
    return [TextToLink(t, judge, [{"unit": t.name, "weight": gold}]) for t, judge, gold in found]


def _passages(split: str, sample: int | None) -> Iterator[TextToLink]:
    for passage in read_passages(split, sample):
        readers, about = len(passage.readings), {"unit": passage.text.name, "genre": passage.genre}
        are_verbs = [gap.kind == "verb" for reading in passage.readings for gap in reading]
        gold = [
            about | {"is_verb": is_verb, "weight": are_verbs.count(is_verb) / readers}
            for is_verb in (True, False)
        ]
        yield TextToLink(passage.text, passage.judged, gold, readers)


def _story(story: Linked) -> TextToLink:
    """SemEval lists the open roles, so a system is given their predicates and rolesets."""
    text = story.discourse
    listed = text.proposition_of | {c.slot.predicate: c.slot.proposition for c in story.cases}
    propositions = sorted(listed.values(), key=lambda each: each.predicate.start)
    text = Discourse(text.name, text.text, text.sentences, propositions, text.labeller)
    gold = {c.slot.key: (c.slot.predicate.sentence, bool(c.heads)) for c in story.cases}
    rows = [{"unit": f"{text.name} {n}", "weight": int(has)} for n, has in gold.values()]
    slots = [(predicate.start, role) for predicate, role in gold]
    return TextToLink(text, partial(_judged_slots, story), rows, slots=slots)


def _judged_slots(story: Linked, links: pd.DataFrame) -> pd.DataFrame:
    """The surest link of each listed role. It is right if it holds the head of a true mention."""
    cases = {(case.slot.predicate.start, case.slot.role): case for case in story.cases}
    surest = surest_first(links)
    verdicts = {}
    for place, link in enumerate(surest.to_dict("records")):
        if case := cases.pop((link["predicate_start"], link["role"]), None):
            start, end = link["antecedent_start"], link["antecedent_end"]
            unit = f"{story.discourse.name} {case.slot.predicate.sentence}"
            verdicts[place] = unit, any(start <= head.start < end for head in case.heads)
    table = pd.DataFrame([*verdicts.values()], [*verdicts], ["unit", "right"])
    return surest.drop(columns="unit").loc[[*verdicts]].join(table.astype({"right": bool}))
