"""Map PropBank's roles to FrameNet's, and count how each is realised in both."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from helpers.implicit.linking.nouns import KINDS
from helpers.implicit.linking.roles import Role
from helpers.text.propositions import CORE
from rolebook.datasets import framenet
from rolebook.datasets.framenet import Element, Tally, ways_of
from rolebook.datasets.propbank import Roleset, read_frames, read_treebank
from rolebook.datasets.semlink import RoleMapping, read_semlink
from rolebook.training.role_matching import matched

_WAYS = ("spoken", "definite", "indefinite")


def role_table() -> pd.DataFrame:
    """A row for each core role of each roleset, with the fields of `Role`.

    `guess` is the element that usage alone suggests, to be checked where a resource has one.
    """
    rolesets, elements, without = read_frames(), framenet.read_elements(), framenet.held_out()
    of_word: dict[str, dict[str, Tally]] = defaultdict(dict)
    of_frame: dict[str, Tally] = defaultdict(Counter)
    for (lemma, frame), files in framenet.read_units().items():
        of_word[lemma][frame] = framenet.tally(files, without)
        of_frame[frame].update(of_word[lemma][frame])
    semlink, propbank = read_semlink(), _propbank_tallies(rolesets)
    of_function: dict[str, Tally] = defaultdict(Counter)
    for roleset in rolesets:
        for role, function in roleset.functions.items():
            of_function[function].update({k: propbank[roleset.name][role, k] for k in KINDS})
    rows = []
    for roleset in rolesets:
        own: dict[str, Tally] = defaultdict(Counter)
        for lemma in sorted({alias.replace(" ", "_") for alias, _ in roleset.aliases}):
            for frame, counts in of_word.get(lemma, {}).items():
                own[frame].update(counts)
        routes = {"frame files": roleset.elements, "SemLink": semlink.get(roleset.name, ())}
        mapped = _mapped(routes, elements, own)
        counts = propbank[roleset.name]
        frames = [frame for frame, _, _ in mapped.values()] or [*roleset.frames] or [*own]
        guesses = matched(roleset, counts, {f: (elements[f], own[f]) for f in frames if f in own})
        taken = {(frame, element) for frame, element, _ in mapped.values()}
        mapped = {
            r: (*found, "usage") for r, found in guesses.items() if found not in taken
        } | mapped
        for each in _roles(roleset, mapped, own, of_frame, counts, of_function):
            rows.append((*each, guesses[each.name][1].name if each.name in guesses else ""))
    return pd.DataFrame(rows, columns=[*Role._fields, "guess"])


def _mapped(
    routes: Mapping[str, Iterable[RoleMapping]],
    elements: dict[str, dict[str, Element]],
    own: dict[str, Tally],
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
        counts = own.get(frame, Counter())
        return counts["uses"], element.is_core, sum(counts[element.name, way] for way in _WAYS)

    mapped: dict[str, tuple[str, Element, str]] = {}
    for role, frame, element, route in sorted(options, key=evidence, reverse=True):
        mapped.setdefault(role, (frame, element, route))
    return mapped


def _roles(
    roleset: Roleset,
    mapped: dict[str, tuple[str, Element, str]],
    own: dict[str, Tally],
    of_frame: dict[str, Tally],
    propbank: Tally,
    of_function: dict[str, Tally],
) -> Iterator[Role]:
    anywhere = [item for counts in own.values() for item in counts.items()]
    for name in sorted(set(roleset.functions) & set(CORE)):
        frame, element, route = mapped.get(name, ("", Element("", False, "", frozenset()), ""))
        word, general = own.get(frame, Counter()), of_frame.get(frame, Counter())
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
        for gold in predicates:
            tallies[gold.roleset]["uses"] += 1
            for role, start, end in {span.role: span for span in gold.arguments}.values():
                ways = ways_of(words[start:end], start < gold.position)
                tallies[gold.roleset].update((role, way) for way in ways)
    return tallies
