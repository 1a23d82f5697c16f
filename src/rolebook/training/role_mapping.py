"""Map PropBank's roles to FrameNet's, and count how each is realised in both."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.optimize import linear_sum_assignment

from helpers.implicit.linking.open_roles import Role
from helpers.implicit.linking.preferences import KINDS
from helpers.text.propositions import CORE
from rolebook.datasets import framenet
from rolebook.datasets.framenet import Element, Tally, ways_of
from rolebook.datasets.overlap import overlaps_a_test
from rolebook.datasets.propbank import Roleset, read_frames, read_treebank
from rolebook.datasets.semlink import RoleMapping, read_semlink

_WAYS = ("spoken", "definite", "indefinite")
_LEAST_LIKENESS = 0.4  # a name in common is not enough, without some likeness of use


def role_table() -> pd.DataFrame:
    """A row for each core role of each roleset, with the fields of `Role`."""
    rolesets, elements, doyle = read_frames(), framenet.read_elements(), framenet.conan_doyle()
    of_word: dict[str, dict[str, Tally]] = defaultdict(dict)
    of_frame: dict[str, Tally] = defaultdict(Counter)
    for (lemma, frame), files in framenet.read_units().items():
        of_word[lemma][frame] = framenet.tally(files, lambda s: s in doyle or overlaps_a_test(s))
        of_frame[frame].update(of_word[lemma][frame])
    semlink, propbank = read_semlink(), _propbank_tallies(rolesets)
    of_function: dict[str, Tally] = defaultdict(Counter)
    for roleset in rolesets:
        for role, function in roleset.functions.items():
            of_function[function].update({k: propbank[roleset.name][role, k] for k in KINDS})
    rows: list[Role] = []
    for roleset in rolesets:
        of_roleset: dict[str, Tally] = defaultdict(Counter)
        for lemma in sorted({alias.replace(" ", "_") for alias, _ in roleset.aliases}):
            for frame, counts in of_word.get(lemma, {}).items():
                of_roleset[frame].update(counts)
        routes = {"frame files": roleset.elements, "SemLink": semlink.get(roleset.name, ())}
        mapped = _mapped(routes, elements, of_roleset)
        counts = propbank[roleset.name]
        frames = [frame for frame, _, _ in mapped.values()] or [*roleset.frames] or [*of_roleset]
        guesses = _matched(
            roleset, counts, {f: (elements[f], of_roleset[f]) for f in frames if f in of_roleset}
        )
        taken = {(frame, element) for frame, element, _ in mapped.values()}
        mapped = {
            r: (*found, "usage") for r, found in guesses.items() if found not in taken
        } | mapped
        rows += _roles(roleset, mapped, of_roleset, of_frame, counts, of_function)
    return pd.DataFrame(rows, columns=Role._fields)


def _mapped(
    routes: Mapping[str, Iterable[RoleMapping]],
    elements: dict[str, dict[str, Element]],
    of_roleset: dict[str, Tally],
) -> dict[str, tuple[str, Element, str]]:
    """For each role, the frame and element that its words are most often annotated with."""
    options = [
        (role, frame, elements[frame][name], route)
        for route, links in routes.items()
        for role, frame, name in links
        if name in elements.get(frame, {})
    ]

    def evidence(option: tuple[str, str, Element, str]) -> tuple[int, bool, int]:
        _, frame, element, _ = option
        counts = of_roleset.get(frame, Counter())
        return counts["uses"], element.is_core, sum(counts[element.name, way] for way in _WAYS)

    mapped: dict[str, tuple[str, Element, str]] = {}
    for role, frame, element, route in sorted(options, key=evidence, reverse=True):
        mapped.setdefault(role, (frame, element, route))
    return mapped


def _roles(
    roleset: Roleset,
    mapped: dict[str, tuple[str, Element, str]],
    of_roleset: dict[str, Tally],
    of_frame: dict[str, Tally],
    propbank: Tally,
    of_function: dict[str, Tally],
) -> Iterator[Role]:
    anywhere = [item for counts in of_roleset.values() for item in counts.items()]
    for name in sorted(set(roleset.functions) & set(CORE)):
        frame, element, route = mapped.get(name, ("", Element("", False, "", frozenset()), ""))
        word, general = of_roleset.get(frame, Counter()), of_frame.get(frame, Counter())
        rivals = (r for r, (f, e, _) in mapped.items() if f == frame and e.name in element.rivals)
        kinds = _backed_off(
            [of_function[roleset.functions[name]][kind] for kind in KINDS],
            [general[element.name, kind] for kind in KINDS],
            [word[element.name, kind] + propbank[name, kind] for kind in KINDS],
        )
        yield Role._make(
            [
                *(roleset.name, name, roleset.functions[name], roleset.themes[name]),
                *(frame, element.name, route, element.is_core, element.semantic_type),
                " ".join(sorted(rivals)),
                *(general["uses"], *(general[element.name, way] for way in _WAYS)),
                *(word["uses"], *(word[element.name, way] for way in _WAYS)),
                sum(count for key, count in anywhere if key == "uses"),
                sum(count for key, count in anywhere if key[1] == "definite"),
                *(propbank["uses"], propbank[name, "spoken"]),
                *(round(100 * share) for share in kinds),
            ]
        )


def _backed_off(*counts: Sequence[int]) -> NDArray[np.float64]:
    """Shares from the last counts, with each more general list worth five fillers to the next."""
    shares = np.full(len(counts[0]), 1 / len(counts[0]))
    for each in counts:
        shares = (np.array(each) + 5 * shares) / (sum(each) + 5)
    return shares


def _propbank_tallies(rolesets: Sequence[Roleset]) -> dict[str, Tally]:
    tallies: dict[str, Tally] = defaultdict(Counter)
    for words, predicates in chain(read_treebank("train")[0], *(r.examples for r in rolesets)):
        if overlaps_a_test(" ".join(words)):
            continue
        for gold in predicates:
            tallies[gold.roleset]["uses"] += 1
            for role, start, end in {span.role: span for span in gold.arguments}.values():
                ways = ways_of(words[start:end], start < gold.position)
                tallies[gold.roleset].update((role, way) for way in ways)
    return tallies


def _matched(
    roleset: Roleset, propbank: Tally, frames: Mapping[str, tuple[dict[str, Element], Tally]]
) -> dict[str, tuple[str, Element]]:
    """Where no resource maps them: the roles' best match to the core elements of one frame.

    *Wait* takes its `ARG2` and its `Expected_event` with *for*, so the two are alike.
    """
    roles = [role for role in roleset.functions if role in CORE]
    best: tuple[float, dict[str, tuple[str, Element]]] = (0, {})
    for frame, (elements, counts) in frames.items():
        core = [element for element in elements.values() if element.is_core]
        likeness = np.zeros((len(roles), len(core)))
        for row, role in enumerate(roles):
            ours = _markers(propbank, role)
            for column, element in enumerate(core):
                theirs = _markers(counts, element.name)
                usage = sum(math.sqrt(ours[marker] * theirs.get(marker, 0)) for marker in ours)
                likeness[row, column] = usage + _hints(roleset, role, element)
        pairs = [
            p
            for p in zip(*linear_sum_assignment(-likeness), strict=True)
            if likeness[p] > _LEAST_LIKENESS
        ]
        score = sum(likeness[pair] for pair in pairs) * math.log(2 + counts["uses"]) ** 0.5
        if score > best[0]:
            best = score, {roles[row]: (frame, core[column]) for row, column in pairs}
    return best[1]


def _markers(counts: Tally, role: str) -> dict[str, float]:
    marked = {key[1]: n for key, n in counts.items() if key[0] == role and key[1].startswith("@")}
    return {marker: n / (sum(marked.values()) + 0.5) for marker, n in marked.items()}


def _hints(roleset: Roleset, role: str, element: Element) -> float:
    """A name in common, and an agent for what must be sentient."""
    words = re.findall("[a-z]{4,}", f"{dict(roleset.descriptions)[role]} {roleset.themes[role]}")
    is_named = any(word[:6] in element.name.lower() for word in words)
    is_agent = roleset.functions[role] == "PAG" and element.semantic_type == "Sentient"
    return 0.4 * is_named + 0.2 * is_agent
