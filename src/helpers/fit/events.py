"""Whole sentences: the events that each one tells, and how well their nouns fit their roles."""

from collections.abc import Callable, Iterable, Sequence

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from helpers.fit.clauses import read_arguments
from helpers.fit.context import GIVEN
from helpers.fit.regions import plain_sentence
from helpers.fit.regression.scorer import Regression
from helpers.memory.roles import ALL_ROLES

EVENT = ["sentence", "verb_at"]  # the arguments of one event have these in common

ScoreTable = Callable[[pd.DataFrame], pd.DataFrame]


def role_scores(arguments: pd.DataFrame, score_table: ScoreTable, known: str = "") -> pd.DataFrame:
    """The nouns of `read_arguments`, each scored with the other nouns of its event given.

    `known` may name a column of offsets, and then only the nouns up to that offset are given.
    """
    items = arguments[arguments["noun"] != ""]
    pairs = items.reset_index(names="row").merge(items, on=EVENT, suffixes=("", "_other"))
    pairs = pairs[pairs["role"] != pairs["role_other"]]
    if known:
        pairs = pairs[pairs["noun_at_other"] <= pairs[known]]
    given = pairs.groupby(["row", "role_other"])["noun_other"].first().unstack()
    return score_table(items.join(given.rename(columns=GIVEN)))


def scored_events(texts: Sequence[str], score_table: ScoreTable, scorer: object) -> pd.DataFrame:
    """Each sentence's verbs and nouns, and their mean `score`, which a judge may revise."""
    texts = list(map(plain_sentence, texts))
    arguments = read_arguments(texts)
    nouns = role_scores(arguments, score_table)
    read = {number: _reading(rows) for number, rows in nouns.groupby("sentence")}
    events = pd.DataFrame(read).T.reindex(range(len(texts)), columns=["verb", *ALL_ROLES])
    scores = nouns.groupby("sentence")["score"].mean().reindex(events.index)
    notes = pd.concat([arguments, nouns]).groupby("sentence")["note"].agg(joined_notes)
    notes = notes.reindex(events.index, fill_value="").astype(str)
    is_asked = np.array(list(map(bool, texts)), bool)
    notes[~is_asked] = "the sentence is missing"
    notes[is_asked & events["verb"].isna()] += "; no verb was found with a common noun in a role"
    if isinstance(scorer, Regression) and scorer.judge and (asked := [*filter(None, texts)]):
        notes[is_asked & scores.isna()] += "; so the language model judges the sentence alone"
        surprisals, fits = scorer.judge.surprisals(asked), logit(scores[is_asked].values)
        features = pd.DataFrame({"surprisal": surprisals, "roles": fits})
        weights = scorer.weights.table.query("role == 'event'").set_index("signal")
        sums = (features[weights.index] - weights["mean"]).fillna(0) @ weights["weight"]
        scores[is_asked] = expit(sums.to_numpy())
    return events.fillna("").astype(str).assign(score=scores, note=notes.str.removeprefix("; "))


def joined_notes(notes: Iterable[str]) -> str:
    """Some notes as one, which says each thing once."""
    return "; ".join(filter(None, dict.fromkeys("; ".join(notes).split("; "))))


def _reading(nouns: pd.DataFrame) -> dict[str, str]:
    """A sentence's cells. Semicolons part its events, and a dash is a role that one lacks."""
    verbs = dict(zip(nouns["verb_at"], nouns["verb"], strict=True))
    cells = {"verb": "; ".join(verbs.values())}
    rows = nouns[["verb_at", "role", "noun"]].to_numpy()
    for role in set(nouns["role"]):
        of_verbs = ([noun for at, own, noun in rows if (at, own) == (v, role)] for v in verbs)
        cells[role] = "; ".join(", ".join(each) or "–" for each in of_verbs)
    return cells
