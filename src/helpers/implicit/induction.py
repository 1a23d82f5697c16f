"""Induction (Roth and Frank 2013, section 3.2): align two texts, and sift their gaps.

`candidates`, `examined` and `instance_table` are the three steps, in that order.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from typing import Any

import pandas as pd

from helpers.errors import RolebookError
from helpers.implicit.alignment import Alignment, align
from helpers.implicit.confidence import WORTH_A_LOOK, confidence, first_look
from helpers.implicit.gaps import Gap, antecedent, gaps, roles_of
from helpers.implicit.recipe import CHECKS, Recipe, recipe_of
from helpers.implicit.second_look import SecondLook, event_evidence, link_evidence, rereading
from helpers.io.progress import tracked
from helpers.text import Token
from helpers.text.coreference.chains import Chains
from helpers.text.discourse import Discourse, check_analysed
from helpers.text.phrases import Mention, without_aside
from helpers.text.propositions import CORE
from helpers.text.sentences import uncollected

QUOTED = ("predicate", "antecedent", "counterpart_predicate", "counterpart")
SENTENCES = ("sentence", "antecedent_sentence", "counterpart_sentence")
COLUMNS = [
    *("document", "sentence", "predicate", "role", "antecedent", "counterpart"),
    *("roleset", "antecedent_sentence", "counterpart_document", "counterpart_predicate", "weight"),
    *(f"{part}_{edge}" for part in (*QUOTED, *SENTENCES) for edge in ("start", "end")),
]
_RUN = 8  # words in a row, which two writers seldom choose alike by chance
_COPIED = 0.5  # the share of such runs at which an article or a sentence is a copy


def induce(
    first: Discourse,
    second: Discourse,
    without: Iterable[str] | str = (),
    *,
    second_look: SecondLook | None = None,
    min_confidence: float | None = None,
) -> pd.DataFrame:
    """A row for each role that one text leaves out and the other tells us how to fill.

    Without a `second_look` this is the linear recipe that the lessons teach: the paper's, and then
    our guards. `rolebook induce` takes a second look, which finds more and is right more often.

    Args:
        first: A text from `analyse`.
        second: Another, which may tell the same events.
        without: Some of `RESTRICTIONS` and `GUARDS` to switch off, or all of one kind as
            `restrictions` or `guards`. A second look has no guards, but can do without `linker`.
        second_look: The neural models, which take the place of the guards.
        min_confidence: From 0 to 1. Less sure instances are left out. By default the guards
            decide, or after a second look the threshold of the shipped data set.

    Returns:
        The table that `rolebook induce` prints. Sentences count from 0, and offsets are in
        characters.

    >>> from helpers.text import analyse
    >>> short = analyse("Rebels reached Kabul. The attack killed twelve people.")
    >>> full = analyse("The attack on Kabul killed twelve people.")
    >>> induce(short, full)[["predicate", "role", "antecedent"]].values.tolist()
    [['attack', 'ARG1', 'Kabul']]
    """
    check_analysed(first, second)
    if first.name == second.name and first.text != second.text:
        raise RolebookError(f"Both texts are called {first.name!r}. Give `analyse` two names.")
    return induce_pair(first, second, recipe_of(without, second_look, min_confidence))


def induce_pair(first: Discourse, second: Discourse, recipe: Recipe) -> pd.DataFrame:
    """`induce`, by a `recipe`."""
    found = candidates(first, second, recipe.checks, defaultdict(set))
    return instance_table(examined(found, recipe), recipe)


@uncollected()
def candidates(
    first: Discourse,
    second: Discourse,
    checks: Iterable[str],
    funnel: defaultdict[str, set[Hashable]],
    *,
    near_copies: bool = False,
) -> list[Gap]:
    """The gaps that have an antecedent and pass some `checks`. `funnel` gets what each step leaves.

    With `near_copies`, a sentence that is mostly in the other text is taken as copied.
    """
    alignments = uncopied(first, second, align(first, second), near_copies)
    differing = [a for a in alignments if roles_of(a.first) != roles_of(a.second)]
    found = list(gaps(first, second, differing, Chains([first, second]))) if differing else []
    left = {"gaps": found}
    left["with an antecedent"] = found = [gap for gap in found if gap.mentions]
    for name in checks:
        left[name] = found = [gap for gap in found if CHECKS[name](gap)]

    for step, pairs in {"aligned pairs": alignments, "with different roles": differing}.items():
        funnel[step].update((pair.first.predicate, pair.second.predicate) for pair in pairs)
    for step, kept in left.items():
        funnel[step].update((gap.proposition.predicate, gap.role) for gap in kept)
    return found


def examined(found: Iterable[Gap], recipe: Recipe) -> list[dict[str, Any]]:
    """A row for each open role, with the `evidence` for it.

    Of several counterparts the best aligned stays, or for a second look the likeliest at first.
    """
    look = recipe.second_look

    def priority(gap: Gap) -> float:
        return confidence(first_look(gap)) if look else gap.weight

    best: dict[tuple[Token, str], Gap] = {}
    for gap in sorted(found, key=priority, reverse=True):
        best.setdefault((gap.proposition.predicate, gap.role), gap)
    rows = []
    for gap in tracked(best.values(), "Checking gaps"):
        evidence = first_look(gap)
        if look and confidence(evidence) >= WORTH_A_LOOK:
            evidence |= rereading(look, gap)
            if gap.role not in CORE or not recipe.hears_linker:
                evidence |= event_evidence(look, gap)
            elif confidence(evidence) >= WORTH_A_LOOK:
                evidence |= link_evidence(look, gap)
        mention = antecedent(gap, "no-pronoun" not in recipe.checks)
        rows.append(_row(gap, mention) | {"evidence": evidence})
    return rows


def instance_table(rows: Sequence[dict[str, Any]], recipe: Recipe) -> pd.DataFrame:
    """Those of the `examined` rows that are sure enough, in reading order."""
    table = pd.DataFrame(rows, columns=COLUMNS)
    table["confidence"] = [confidence(row["evidence"]) for row in rows]
    table = table[table["confidence"] >= recipe.min_confidence]
    return table.sort_values(["document", "predicate_start", "role"], ignore_index=True)


def runs(words: Sequence[str]) -> set[tuple[str, ...]]:
    """Each run of eight `words`, or all of them if they are fewer."""
    return {tuple(words[i : i + _RUN]) for i in range(max(len(words) - _RUN + 1, 1))}


def is_copy(ours: set[tuple[str, ...]], theirs: set[tuple[str, ...]]) -> bool:
    """Whether half of some `runs` are among some others."""
    return len(ours & theirs) >= _COPIED * len(ours)


def uncopied(
    first: Discourse, second: Discourse, alignments: list[Alignment], near_copies: bool
) -> list[Alignment]:
    """A sentence that both texts have is one report, and not two."""

    def copied(text: Discourse, other: Discourse) -> list[bool]:
        if not near_copies:
            wordings = set(other.wordings)
            return [words in wordings for words in text.wordings]
        theirs = set().union(*map(runs, other.wordings))
        return [is_copy(runs(words), theirs) for words in text.wordings]

    ours, theirs = copied(first, second), copied(second, first)
    kept = []
    for alignment in alignments:
        ours_copied = ours[alignment.first.predicate.sentence]
        theirs_copied = theirs[alignment.second.predicate.sentence]
        # Someone who names two texts may have changed one sentence on purpose.
        if ours_copied and theirs_copied:
            continue
        if near_copies and (ours_copied or theirs_copied):
            continue
        kept.append(alignment)
    return kept


def _row(gap: Gap, mention: Mention) -> dict[str, Any]:
    predicate, partner = gap.proposition.predicate, gap.partner.predicate
    row = {
        "document": gap.text.name,
        "sentence": predicate.sentence,
        "role": gap.role,
        "roleset": gap.proposition.roleset,
        "antecedent_sentence": mention.head.sentence,
        "counterpart_document": gap.other.name,
        "weight": gap.weight,
    }
    parts: dict[str, tuple[Discourse, list[Token]]] = {
        "predicate": (gap.text, [predicate]),
        "antecedent": (gap.text, without_aside(mention.head, mention.span)),
        "counterpart_predicate": (gap.other, [partner]),
        "counterpart": (gap.other, [*gap.counterpart.span]),
        "sentence": (gap.text, gap.text.sentences[predicate.sentence]),
        "antecedent_sentence": (gap.text, gap.text.sentences[mention.head.sentence]),
        "counterpart_sentence": (gap.other, gap.other.sentences[partner.sentence]),
    }
    for name, (text, tokens) in parts.items():
        row |= {f"{name}_start": tokens[0].start, f"{name}_end": tokens[-1].end}
        if name in QUOTED:
            row[name] = text.excerpt(tokens)
    return row
