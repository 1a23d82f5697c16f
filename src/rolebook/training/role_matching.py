"""Match PropBank's roles to FrameNet's where no resource does, by how both are used."""

import math
import re
from collections.abc import Mapping

import numpy as np
from scipy.optimize import linear_sum_assignment

from helpers.text.propositions import CORE
from rolebook.datasets.framenet import Element, Tally
from rolebook.datasets.propbank import Roleset

_LEAST = 0.4  # likeness


def matched(
    roleset: Roleset, propbank: Tally, frames: Mapping[str, tuple[dict[str, Element], Tally]]
) -> dict[str, tuple[str, Element]]:
    """The best one-to-one match of the roles to the core elements of one of the `frames`.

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
            p for p in zip(*linear_sum_assignment(-likeness), strict=True) if likeness[p] > _LEAST
        ]
        score = sum(likeness[pair] for pair in pairs) * math.log(2 + counts["uses"]) ** 0.5
        if score > best[0]:
            best = score, {roles[row]: (frame, core[column]) for row, column in pairs}
    return best[1]


def _markers(counts: Tally, role: str) -> dict[str, float]:
    own = {key[1]: n for key, n in counts.items() if key[0] == role and key[1].startswith("@")}
    return {marker: n / (sum(own.values()) + 0.5) for marker, n in own.items()}


def _hints(roleset: Roleset, role: str, element: Element) -> float:
    """A name in common, and an agent for what must be sentient."""
    words = re.findall("[a-z]{4,}", f"{dict(roleset.descriptions)[role]} {roleset.themes[role]}")
    is_named = any(word[:6] in element.name.lower() for word in words)
    is_agent = roleset.functions[role] == "PAG" and element.semantic_type == "Sentient"
    return 0.4 * is_named + 0.2 * is_agent
