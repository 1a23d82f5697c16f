"""Our model-labelled gaps on disk: offsets into their passages, and never the text."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from helpers.implicit.links import surest_first
from helpers.io.manifests import check_replaceable, read_manifest, write_manifest
from helpers.io.paths import DATA, staged_folder
from helpers.text import Discourse, Labeller, RoleLabeller
from helpers.text.corpus import Document
from rolebook.corpora.shards import analyse_all
from rolebook.datasets.annotated import head_in
from rolebook.datasets.marking import LabelledGap, Span
from rolebook.datasets.passages import texts_of

GAPS_FORMAT = 1
SHIPPED = DATA / "gaps" / "labelled"

Reading = Sequence[LabelledGap]  # all that one reader found in one passage


class GapSet(NamedTuple):
    """A table of `passages`, indexed by their names, and the `readings` of each."""

    passages: pd.DataFrame
    readings: Mapping[str, Sequence[Reading]]


class Passage(NamedTuple):
    """A passage as we parse it, with its `genre` and its `readings`."""

    text: Discourse
    genre: str
    readings: Sequence[Reading]

    def judged(self, links: pd.DataFrame) -> pd.DataFrame:
        """For each reader in turn, the links with whether each is `right`, and `exact` in its form.

        A link is right if its antecedent holds a mention of a gap's filler. A second link to one
        gap is left out. `is_verb` is the reader's word on a right link, and else the parser's.
        """
        surest = surest_first(links)
        places, verdicts = [], []
        for reading in self.readings:
            unfound = list(reading)
            for place, link in enumerate(surest.to_dict("records")):
                start, form = link["predicate_start"], link["form"]
                matches = [gap for gap in reading if _is_link_of(gap, link)]
                if new := [gap for gap in matches if gap in unfound]:
                    gap = min(new, key=lambda gap: gap.form != form)
                    unfound.remove(gap)
                    verdicts.append((True, gap.form == form, gap.kind == "verb"))
                elif not matches:
                    is_verb = head_in(self.text, start, start + 1).pos == "VERB"
                    verdicts.append((False, False, is_verb or form in ("subject", "object")))
                places += [place] if new or not matches else []
        table = pd.DataFrame(verdicts, columns=["right", "exact", "is_verb"], dtype=bool)
        return surest.loc[places].reset_index(drop=True).join(table)


def _is_link_of(gap: LabelledGap, link: Mapping[Any, Any]) -> bool:
    # The parser may cut a word such as "take-off" in two, so overlapping is enough.
    start, end = link["antecedent_start"], link["antecedent_end"]
    holds_mention = any(start < last and first < end for first, last in gap.mentions)
    return holds_mention and gap.predicate[0] <= link["predicate_start"] < gap.predicate[1]


def read_passages(
    split: str, sample: int | None = None, labeller: RoleLabeller | None = None, genre: str = ""
) -> list[Passage]:
    """A split's passages, of any `genre` or of one, or the first `sample`. This fetches sources."""
    passages, readings = read_gaps()
    chosen = passages[passages["split"] == split]
    chosen = (chosen[chosen["genre"] == genre] if genre else chosen)[:sample]
    documents = [Document("gaps", str(name), text) for name, text in texts_of(chosen).items()]
    texts = analyse_all(documents, labeller or Labeller())
    return [Passage(text, chosen["genre"][text.name], readings[text.name]) for text in texts]


def write_gaps(out: Path, gaps: GapSet, **fields: Any) -> None:
    """Store a set, replacing only an earlier one there."""
    check_replaceable(out, "gaps", GAPS_FORMAT)
    rows = [
        (name, reader, kind, _text([predicate]), form, _text(filler), _text(mentions))
        for name in gaps.passages.index
        for reader, reading in enumerate(gaps.readings[name], start=1)
        for kind, predicate, form, filler, mentions in reading
    ]
    table = pd.DataFrame(rows, columns=["passage", "reader", *LabelledGap._fields])
    readers = [len(gaps.readings[name]) for name in gaps.passages.index]
    with staged_folder(out) as draft:
        gaps.passages.assign(readers=readers).to_csv(draft / "passages.csv", lineterminator="\n")
        table.to_csv(draft / "gaps.csv", index=False, lineterminator="\n")
        write_manifest(draft, "gaps", GAPS_FORMAT, **fields)


def read_gaps(folder: Path = SHIPPED) -> GapSet:
    """The set in a folder. It needs no source."""
    read_manifest(folder, "gaps", GAPS_FORMAT)
    passages = pd.read_csv(folder / "passages.csv", index_col="passage", dtype={"document": str})
    readings: dict[str, list[list[LabelledGap]]] = {
        name: [[] for _ in range(readers)] for name, readers in passages["readers"].items()
    }
    for row in pd.read_csv(folder / "gaps.csv").itertuples():
        (predicate,) = _spans(row.predicate)
        gap = LabelledGap(row.kind, predicate, row.form, _spans(row.filler), _spans(row.mentions))
        readings[row.passage][row.reader - 1].append(gap)
    return GapSet(passages.drop(columns="readers"), readings)


def with_texts(gaps: GapSet) -> Iterator[dict[str, Any]]:
    """A record for each passage, with its text and its readings. This fetches the sources."""
    table = gaps.passages.assign(text=texts_of(gaps.passages)).reset_index()
    for record in table.to_dict("records"):
        readings = gaps.readings[record["passage"]]
        yield record | {"readings": [[gap._asdict() for gap in each] for each in readings]}


def agreement(pairs: Sequence[Sequence[Reading]]) -> float:
    """Two readers' F1 against each other: the share of their gaps that the other found too."""
    found = [
        any(
            gap.predicate == each.predicate and {*gap.mentions} & {*each.mentions} for each in other
        )
        for first, second in pairs
        for reading, other in ((first, second), (second, first))
        for gap in reading
    ]
    return sum(found) / len(found)


def _text(spans: Sequence[Span]) -> str:
    return " ".join(f"{start}-{end}" for start, end in spans)


def _spans(text: str) -> tuple[Span, ...]:
    ends = (span.split("-") for span in text.split())
    return tuple((int(start), int(end)) for start, end in ends)
