"""The model-written lists of typical fillers."""

from pathlib import Path

import numpy as np
import pytest

from helpers.fit.items import Item
from helpers.fit.lists import TypicalFillers, read_lists
from helpers.fit.vocabulary import shipped_vocabulary
from helpers.memory.roles import ALL_ROLES

ROOT = Path(__file__).parents[1]


@pytest.fixture(scope="module")
def lists():
    return TypicalFillers(shipped_vocabulary())


def test_lists_stored_in_format_1_open():
    nouns = read_lists(ROOT / "tests/stored/lists-v1").set_index(["verb", "role"])["nouns"]
    assert nouns["eat", "instrument"][:3] == ["fork", "spoon", "knife"]
    assert nouns["eat", "recipient"] == [] and len(nouns) == 10


def test_the_verbs_are_the_commonest():
    verbs = shipped_vocabulary().verbs["frequency"].rename(lambda word: word[:-2]).sort_index()
    verbs = verbs.sort_values(ascending=False, kind="stable").index
    has_particle = verbs.str.contains(" ")
    chosen = {*verbs[~has_particle][:2500], *verbs[has_particle][:300]}
    assert set(read_lists()["verb"]) == chosen - {"sit down"}


@pytest.mark.parametrize("role", [*ALL_ROLES, "all"])
def test_the_page_has_the_counts_and_the_agreement(role):
    table = read_lists() if role == "all" else read_lists().query("role == @role")
    first, second = (table[table["reader"] == reader] for reader in (1, 2))
    sizes = [len(nouns) for nouns in first["nouns"] if nouns]
    twice = first.merge(second, on=["verb", "role"])[["nouns_x", "nouns_y"]].to_numpy()
    both = [(a, b) for a, b in twice if a and b]
    shares = (
        [bool(a) == bool(b) for a, b in twice],
        [2 * len({*a} & {*b}) / (len(a) + len(b)) for a, b in both],
        [a[0] == b[0] for a, b in both],
    )
    cells = [role, f"{len(sizes):,}", f"{np.mean(sizes):.1f}", *(f"{np.mean(s):.0%}" for s in shares)]  # fmt: skip
    assert " | ".join(cells) in (ROOT / "book/lists.md").read_text()


def test_a_noun_is_weighted_by_its_rank_and_its_likeness(monkeypatch):
    stored = read_lists(ROOT / "tests/stored/lists-v1").query("role == 'instrument'")
    stored = stored.assign(nouns=[{"eat": ["forks", "food court", "spoon", "fork"], "cut": ["saw", "spoon"]}[verb] for verb in stored["verb"]])  # fmt: skip
    monkeypatch.setattr("helpers.fit.lists.read_lists", lambda: stored)
    words = shipped_vocabulary()
    rows = words.rows(["fork-n", "spoon-n", "saw-n", "court-n"])
    found = TypicalFillers(words).of_nouns(Item("eat-v", "instrument", ""), rows)
    # "Cut" is the only lender, and so counts as much as "eat" does.
    weights = np.array([1, 2 / np.log2(3), 1, 0])
    assert found["listed"] == pytest.approx(weights)
    cosines = words.vectors["n"][rows] @ words.vectors["n"][rows].T
    soft_greatest = np.log(np.average(np.exp(10 * cosines), 1, weights)) / 10
    assert found["like the list"] == pytest.approx(soft_greatest, abs=1e-5)


def test_an_unlisted_verb_borrows_from_its_neighbours(lists):
    words = shipped_vocabulary()
    assert words.row["munch-v"] not in lists.ranked("instrument")
    nouns, _ = lists.typical(words.row["munch-v"], "instrument")
    assert {"tooth-n", "mouth-n"} <= set(words.nouns.index[nouns[:10]])


def test_nouns_of_one_event_share_verbs(lists):
    row = shipped_vocabulary().row
    mechanic, editor = (lists.shared_events(row[n], "agent", "patient") for n in ("mechanic-n", "editor-n"))  # fmt: skip
    assert 1 >= mechanic[row["engine-n"]] > editor[row["engine-n"]] >= 0
    assert editor[row["manuscript-n"]] > mechanic[row["manuscript-n"]]
