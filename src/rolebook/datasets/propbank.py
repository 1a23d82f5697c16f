"""Read PropBank: the English Web Treebank's propositions, and the frame files."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

from helpers.sources import fetch

SOURCES = ("ewt-propbank", "ewt-text", "propbank-frames")
# PropBank marks auxiliaries and modals too, but they tell no event and take no arguments.
_AUXILIARIES = {"be.03", "become.03", "do.01", "get.24", "go.04", "have.01", "have.02", "use.03"}
# Not R-ARG0 or C-ARG0, which are a pronoun for an argument and a second piece of one.
_ROLE = re.compile(r"ARG[0-5]|ARGM-[A-Z]{3}")
_KINDS = {"VB": "verbal", "NN": "nominal"}


class Span(NamedTuple):
    """An argument: its role, and its tokens from `start` up to but not including `end`."""

    role: str
    start: int
    end: int


class Gold(NamedTuple):
    """A predicate as PropBank's annotators labelled it. An example has no `kind`."""

    position: int
    kind: str
    roleset: str
    arguments: tuple[Span, ...]


class Labelled(NamedTuple):
    """A sentence's words and its predicates."""

    words: tuple[str, ...]
    predicates: tuple[Gold, ...]

    @property
    def is_example(self) -> bool:
        """True of a frame file's example, which marks only one of its predicates."""
        return any(not gold.kind for gold in self.predicates)


@dataclass(frozen=True)
class Roleset:
    """One sense: the words that can have it, and what each of its numbered roles does."""

    name: str
    aliases: tuple[tuple[str, str], ...]  # a word such as give_up, and v, n or j
    functions: dict[str, str]  # ARG2: GOL
    themes: dict[str, str]  # ARG2: recipient, as VerbNet has it
    examples: tuple[Labelled, ...]
    elements: tuple[tuple[str, str, str], ...] = ()  # ARG2, and FrameNet's Giving and recipient
    frames: tuple[str, ...] = ()  # FrameNet's, whether or not any role is linked
    descriptions: tuple[tuple[str, str], ...] = ()  # ARG2, and "entity given to"


def read_treebank(split: str) -> tuple[list[Labelled], int]:
    """The sentences of an official split, and how many more had words that did not line up."""
    roles, text = fetch("ewt-propbank"), fetch("ewt-text") / "not-to-release/sources"
    sentences, lost = [], 0
    for name in (roles / f"docs/evaluation/ewt.{split}.txt").read_text().split():
        name = name.removesuffix(".conllu")
        skeleton = roles / f"data/google/ewt/{name}.gold_skel"
        if not skeleton.exists():
            continue
        tables = _blocks(skeleton, None)
        words = [
            tuple(row[1] for row in block if row[0].isdigit())
            for block in _blocks(text / f"{name.replace('/00/', '/')}.conllu", "\t")
        ]
        pairs = zip(words, tables, strict=True) if len(words) == len(tables) else ()
        joined = [Labelled(w, tuple(_predicates(t))) for w, t in pairs if len(w) == len(t)]
        sentences += joined
        lost += len(tables) - len(joined)
    return sentences, lost


def _blocks(file: Path, separator: str | None) -> list[list[list[str]]]:
    blocks = re.split(r"\n\s*\n", file.read_text(encoding="utf-8").strip())
    return [[row.split(separator) for row in b.split("\n") if row[0] != "#"] for b in blocks]


def _predicates(table: list[list[str]]) -> Iterator[Gold]:
    indices = [i for i, row in enumerate(table) if row[7] != "-"]
    for column, index in enumerate(indices, start=8):
        kind, roleset = _KINDS.get(table[index][4][:2]), table[index][7]
        if not kind or roleset in _AUXILIARIES:
            continue
        spans, role, start = [], "", 0
        for i, cell in enumerate(row[column] for row in table):
            if cell.startswith("("):
                role, start = cell.strip("(*)"), i
            if cell.endswith(")") and _ROLE.fullmatch(role):
                spans.append(Span(role, start, i + 1))
        yield Gold(index, kind, roleset, tuple(spans))


def read_frames() -> list[Roleset]:
    """Every roleset of the frame files, with its examples."""
    rolesets = {}
    for file in sorted((fetch("propbank-frames") / "frames").glob("*.xml")):
        try:
            frameset = ElementTree.parse(file)
        except ElementTree.ParseError:
            continue  # two files are malformed; the treebank still shows their common senses
        rolesets.update({r.attrib["id"]: _roleset(r) for r in frameset.iter("roleset")})
    return [roleset for name, roleset in rolesets.items() if name not in _AUXILIARIES]


def _roleset(element: ElementTree.Element) -> Roleset:
    name = element.attrib["id"]
    roles = {f"ARG{r.get('n')}": r for r in element.iter("role") if r.get("n", "").isdigit()}
    aliases = {((a.text or "").strip().lower(), a.get("pos", "")) for a in element.iter("alias")}
    examples = (_example(example, name) for example in element.iter("example"))
    verbnet, framenet = (f"rolelinks/rolelink[@resource='{r}']" for r in ("VerbNet", "FrameNet"))
    frames = element.iterfind("*/lexlink[@resource='FrameNet']")
    return Roleset(
        name,
        aliases=tuple(sorted(aliases)),
        functions={role: r.get("f", "").upper() for role, r in roles.items()},
        themes={role: r.findtext(verbnet, "").lower() for role, r in roles.items()},
        examples=tuple(example for example in examples if example),
        elements=tuple(
            (role, link.get("class", ""), (link.text or "").strip().lower())
            for role, r in roles.items()
            for link in r.iterfind(framenet)
        ),
        frames=tuple(link.get("class", "") for link in frames),
        descriptions=tuple((role, r.get("descr", "").lower()) for role, r in roles.items()),
    )


def _example(example: ElementTree.Element, roleset: str) -> Labelled | None:
    """An example, unless its offsets are missing or do not point at the words that it quotes."""
    words = tuple(example.findtext("text", "").split())
    relation = example.find("propbank/rel")
    places = relation.get("relloc", "").split() if relation is not None else []
    if relation is None or not places or not places[0].isdigit():
        return None
    index = int(places[0])
    if list(words[index : index + 1]) != (relation.text or "?").split()[:1]:
        return None
    spans = []
    for argument in example.iterfind("propbank/arg"):
        role, start, last = (argument.get(key, "") for key in ("type", "start", "end"))
        if not (start.isdigit() and last.isdigit()):
            return None
        span = Span(role, int(start), int(last) + 1)
        quoted = tuple((argument.text or "").split())
        if not quoted or quoted != words[span.start : span.end]:
            return None
        if _ROLE.fullmatch(role):
            spans.append(span)
    return Labelled(words, (Gold(index, "", roleset, tuple(spans)),)) if spans else None
