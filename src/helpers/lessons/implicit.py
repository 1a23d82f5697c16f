"""The inner steps of alignment, induction and linking, which the lessons of Part II take apart."""

from collections import defaultdict

import pandas as pd
from scipy.special import expit

from helpers.errors import RolebookError
from helpers.implicit.alignment import COEFFICIENTS, INTERCEPT, minimum_cuts
from helpers.implicit.confidence import WEIGHTS
from helpers.implicit.induction import candidates, examined, runs
from helpers.implicit.linking.candidates import Scene
from helpers.implicit.linking.features import GROUPS
from helpers.implicit.linking.model import Choice, Linker
from helpers.implicit.linking.open_roles import unfilled
from helpers.implicit.neural.model import NeuralLinker
from helpers.implicit.recipe import CHECKS, recipe_of
from helpers.implicit.similarity import similarities
from helpers.lessons import say, short_text
from helpers.memory.space import checked_count
from helpers.text import Discourse, analyse, parse

__all__ = [
    "CHECKS",
    "COEFFICIENTS",
    "GROUPS",
    "INTERCEPT",
    "WEIGHTS",
    "Scene",
    "first_evidence",
    "follow_gap",
    "link_grid",
    "minimum_cuts",
    "runs",
    "similarities",
    "unfilled",
    "word_vectors",
]

_STAND_IN = "The prime minister landed in France on Monday. The visit lasted three days."


def follow_gap(linker: Linker, text: str, gap: int) -> tuple[Discourse, Choice]:
    """`text` analysed, and the open role whose link by `linker` is the `gap`-th surest."""
    gap, story = checked_count(gap, "gap"), analyse(short_text("text", text, "link FILE"))
    if not (choices := linker.knowledge.choices(story)):
        say(f"Our linker finds no open role with a candidate, so we use this text: *{_STAND_IN}*")
        return follow_gap(linker, _STAND_IN, gap)
    links = sorted(linker.weights.links(choices), key=lambda link: -link.confidence)
    if gap > len(links):
        raise RolebookError(f"gap must be from 1 to {len(links)} for this text, not {gap}.")
    return story, next(choice for choice in choices if choice.slot is links[gap - 1].slot)


def first_evidence(first: Discourse, second: Discourse) -> pd.DataFrame:
    """The first look's evidence, with a row for each unguarded gap of `first` or `second`."""
    recipe = recipe_of("guards")
    rows = examined(candidates(first, second, recipe.checks, defaultdict(set)), recipe)
    rows.sort(key=lambda row: (row["document"], row["predicate_start"], row["role"]))
    return pd.DataFrame([row["evidence"] for row in rows], columns=[*WEIGHTS["first"]][1:])


def link_grid(linker: NeuralLinker, text: str) -> pd.DataFrame:
    """By the gap head of `linker`, how likely each noun of a short `text` is to fill each gap."""
    story = analyse(text)
    window = next(linker.network.windows(story))
    names = pd.Index([story.quote(phrase.span) for phrase in window.phrases])
    scores = linker.network.pair_scores(story, window, broad=False)
    grid = pd.DataFrame(expit(scores.link), names.rename("predicate"), names.rename("filler"))
    rows = [phrase.head.pos in ("VERB", "NOUN") for phrase in window.phrases]
    return grid.loc[rows, [not phrase.is_verb for phrase in window.phrases]]


def word_vectors(linker: NeuralLinker, text: str) -> pd.DataFrame:
    """A row for each word of a short `text`: its vector there, from the encoder of `linker`."""
    tokens = [token for sentence in parse(text) for token in sentence]
    return pd.DataFrame(linker.network.encoder.encode(text, tokens), [t.text for t in tokens])
