"""How well scores agree with human ratings (Greenberg, Sayeed and Demberg 2015, section 3.3).

The paper's measure is Spearman's ρ. We add intervals, paired tests, and two baselines to beat.
"""

from dataclasses import asdict, fields
from functools import cache
from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd

from helpers.errors import RolebookError
from helpers.fit.items import check_columns, look_up
from helpers.memory import Space, open_space
from helpers.memory.lexicon import suffixed
from helpers.memory.roles import ALL_LINKS, ALL_ROLES, any_role
from helpers.memory.tensor import INVERSE
from helpers.stats import Correlation, correlation, paired_test

_TEST = ["difference", "ci_low", "ci_high", "p"]
_IN_SUMMARY = ["best", "behind", "behind_low", "behind_high", "p", "p_corrected"]


def evaluate(scored: pd.DataFrame) -> pd.DataFrame:
    """Spearman's ρ of `score` with `rating`, for each role and for `all`.

    An item without a score is not covered, and one without a rating is left out.

    Args:
        scored: A table with `verb`, `role`, `rating` and `score`.

    Returns:
        A table of `role`, `items`, `covered`, `rho`, `ci_low` and `ci_high`. The 95% interval comes
        from resampling verbs.

    >>> scored = pd.DataFrame({"score": [0.1, 0.9, 0.8], "rating": [2, 4, 7]})
    >>> evaluate(scored.assign(verb="cut", role="patient"))[["role", "covered", "rho"]].round(2)
          role  covered  rho
    0  patient        3  0.5
    1      all        3  0.5
    """
    check_columns(scored, "verb", "role", "rating", "score")
    scored = scored.dropna(subset="rating")
    scored = scored.assign(
        verb=[suffixed(verb, "v") for verb in scored["verb"]],
        role=[any_role(role) for role in scored["role"]],
    )
    parts = {role: scored[scored["role"] == role] for role in ALL_ROLES} | {"all": scored}
    rows = [
        {"role": role, **asdict(correlation(part["score"], part["rating"], part["verb"]))}
        for role, part in parts.items()
        if len(part)
    ]
    return pd.DataFrame(rows, columns=["role", *(field.name for field in fields(Correlation))])


def compare(items: pd.DataFrame, scores: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Each method's ρ with the ratings, and whether the differences are more than chance.

    Intervals resample verbs. A test is on the items that both methods cover, and `p_corrected`
    allows for the number of tests (Benjamini–Hochberg).

    Args:
        items: A table with `verb` and `rating`.
        scores: A column for each method, and a row for each item. NaN is not covered.

    Returns:
        Two tables. The first has each `method`'s `items`, `covered`, `rho` and interval, the best
        first, and the test of how far it is `behind` the `best`. The second has every test.
    """
    from scipy.stats import false_discovery_control  # slow to import

    check_columns(items, "verb", "rating")
    if len(scores) != len(items):
        raise RolebookError(f"There are {len(items):,} items, but {len(scores):,} rows of scores.")
    rated = items["rating"].notna().to_numpy()
    ratings, scores = items["rating"][rated], scores[rated]
    verbs = [suffixed(verb, "v") for verb in items["verb"][rated]]
    rhos = pd.DataFrame(
        {"method": name, **asdict(correlation(column, ratings, verbs))}
        for name, column in scores.items()
    ).sort_values("rho", ascending=False, kind="stable", ignore_index=True)
    tests = pd.DataFrame(
        [
            {"first": a, "second": b, **asdict(paired_test(scores[a], scores[b], ratings, verbs))}
            for a, b in combinations(rhos["method"], 2)
        ],
        columns=["first", "second", "covered", *_TEST],
    )
    # Resampling is too sure of a few verbs. Even if all agreed, that could be as many coins.
    tests["p"] = tests["p"].astype(float).clip(lower=2.0 ** (1 - len(set(verbs))))
    tests["p_corrected"] = np.nan
    if (is_tested := tests["p"].notna()).any():
        tests.loc[is_tested, "p_corrected"] = false_discovery_control(tests["p"][is_tested])
    of_best = tests[tests["first"] == rhos["method"][0]].set_index("second")
    return rhos.join(of_best.drop(columns="covered").set_axis(_IN_SUMMARY, axis=1), "method"), tests


def frequency_baseline(items: pd.DataFrame, space: str | Path | Space) -> pd.DataFrame:
    """Score each item by its noun's frequency in the corpus, whatever the verb and the role.

    Args:
        items: A table with the column `noun`.
        space: A shipped space's name, the path of a folder or of a file of triples, or a `Space`.

    Returns:
        A copy with `score`, which is NaN for an unknown noun.
    """
    check_columns(items, "noun")
    if not (space := open_space(space)).frequencies:
        raise RolebookError(f"The space {space.name} does not record how frequent its words are.")
    nouns = (look_up(space, noun, "n").word for noun in items["noun"])
    return items.assign(score=[space.frequencies[noun] if noun else np.nan for noun in nouns])


def lmi_baseline(items: pd.DataFrame, space: str | Path | Space) -> pd.DataFrame:
    """Score each item by its own weight as a filler: zero if two known words never met.

    Args:
        items: A table with `verb`, `role` and `noun`.
        space: A shipped space's name, the path of a folder or of a file of triples, or a `Space`.

    Returns:
        A copy with `score`, which is NaN for an unknown word.
    """
    check_columns(items, "verb", "role", "noun")
    memory = open_space(space)

    @cache
    def weights(verb: str, role: str) -> pd.Series:
        links = [link + INVERSE for link in ALL_LINKS[any_role(role)]]
        return memory.linked_nouns(verb, links, None)

    def weight(typed_verb: str, role: str, typed_noun: str) -> float:
        verb, noun = look_up(memory, typed_verb, "v").word, look_up(memory, typed_noun, "n").word
        return float(weights(verb, role).get(noun, 0.0)) if verb and noun else np.nan

    return items.assign(score=list(map(weight, items["verb"], items["role"], items["noun"])))
