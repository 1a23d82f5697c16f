import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from helpers import RolebookError, sources
from helpers.fit import ThematicFit
from helpers.fit.items import Item
from helpers.fit.regression.smoothed import CountFeatures, embedding
from helpers.fit.regression.weights import IDEAS, LAST_IDEA, SHIPPED, read_weights
from helpers.memory import ROLES
from rolebook.datasets.propbank import read_treebank
from rolebook.training import held_out
from rolebook.training.fit_weights import cross_validate, fit_weights, train, tuning_cases

STORED = Path(__file__).parent / "stored" / "weights-v1"


@pytest.fixture(scope="module")
def smoothed(typedm):
    return ThematicFit(typedm, "smoothed")


@pytest.mark.parametrize(
    ("verb", "role", "nouns"),
    [
        ("drink", "patient", "tea lemonade table"),
        ("arrest", "agent", "police sheriff cake"),
        ("cut", "instrument", "knife scissors opinion"),
        ("swim", "location", "pool lagoon desk"),
    ],
)
def test_a_common_and_a_rare_good_filler_beat_a_bad_one(verb, role, nouns, smoothed):
    *good, bad = (smoothed.score(verb, role, noun) for noun in nouns.split())
    assert 0 < bad < min(good) <= max(good) < 1


def test_the_explanation_adds_up_to_the_score(smoothed):
    fit = smoothed.explain("check", "patient", "brake", {"agent": "mechanic"})
    assert {"prototype", "association", "borrowed", "companions"} <= set(dict(fit.features))
    assert expit(sum(part for _, part in fit.features)) == pytest.approx(fit.score)


def test_a_score_does_not_depend_on_the_other_rows(smoothed):
    rows = [
        ("eat", "with", "fork", ""),
        ("eat", "obj", "zorb", ""),
        ("read", "obj", "Books", "child"),
    ]
    items = pd.DataFrame(rows, columns=["verb", "role", "noun", "given_agent"])
    alone = [smoothed.score_table(items[i : i + 1])["score"].item() for i in range(3)]
    assert smoothed.score_table(items)["score"].tolist() == pytest.approx(alone, nan_ok=True)
    assert np.isnan(alone).tolist() == [False, True, False]
    assert smoothed.score_table(items[:0]).empty


def test_features_worked_by_hand(toy):
    items = [Item("eat-v", "location", "kitchen-n"), Item("cut-v", "patient", "pie-n")]
    features = CountFeatures(toy).of(items)
    assert features["association"].tolist() == pytest.approx([np.log1p(1 + 2), 0])
    assert features["noun frequency"].tolist() == pytest.approx(np.log([102, 101]))


def test_a_verb_without_fillers_borrows_and_says_so(space_of):
    rows = [
        (noun, "obj", verb, 3) for noun in ("bread-n", "cake-n") for verb in ("cut-v", "slice-v")
    ]
    rows += [(noun, "obj", verb, 3) for noun in ("tax-n", "fee-n") for verb in ("pay-v", "owe-v")]
    space = space_of([*rows, ("knife-n", "with", "cut-v", 3), ("card-n", "with", "pay-v", 3)])
    knife, card = (
        ThematicFit(space, "smoothed").explain("slice", "instrument", n) for n in ("knife", "card")
    )
    assert knife.score > card.score and "no instrument fillers of its own" in knife.note


def test_a_damaged_cache_of_vectors_is_made_again(cache, toy, monkeypatch):
    monkeypatch.setattr("helpers.fit.regression.smoothed._BASIS_WORDS", len(toy.words))
    first = embedding(toy)
    (file,) = (cache / "vectors").iterdir()
    file.write_bytes(file.read_bytes()[:150])
    assert np.array_equal(embedding(toy), first) and np.array_equal(np.load(file), first)


def invented_cases():
    """Ratings that follow `good` in every role, and `quirk` for instruments alone."""
    random = np.random.default_rng(0)
    cases = pd.DataFrame(random.normal(size=(4000, 3)), columns=["good", "quirk", "noise"])
    cases = cases.assign(role=random.choice(ROLES, 4000), verb=random.integers(200, size=4000))
    truth = cases["good"] + cases["quirk"] * (cases["role"] == "instrument")
    return cases.assign(target=expit(truth), data="ratings", in_context=False)


def test_tuning_finds_shared_weights_and_those_of_one_role():
    cases, features = invented_cases(), ["good", "quirk", "noise"]
    weights = fit_weights(cases, features, []).table.pivot_table("weight", "role", "signal")
    assert weights["good"].tolist() == pytest.approx([1] * 4, abs=0.1)
    assert weights["noise"].tolist() == pytest.approx([0] * 4, abs=0.05)
    assert weights["quirk"]["instrument"] > 0.7 > 0.1 > weights["quirk"].drop("instrument").max()
    assert min(row["figure"] for row in cross_validate(cases, features, [])) > 0.98
    assert max(row["figure"] for row in cross_validate(cases, ["noise"], [])) < 0.1


def test_each_idea_adds_just_its_own_features():
    features = {"constant"}
    for idea, added in IDEAS.items():
        features |= set(added)
        table = read_weights(idea).table.query("role != 'context'")
        assert table.groupby("role")["signal"].agg(set).to_dict() == dict.fromkeys(ROLES, features)


def test_tuning_reads_no_test_set(typedm, needs, monkeypatch):
    declared = json.loads((SHIPPED / "manifest.json").read_text())["sources"]
    needs(*declared)
    asked, splits, pinned = set(), [], sources._pinned

    def some_sentences(split):
        splits.append(split)
        return [read_treebank(split)[0][:200]]

    # Every reader of a source comes through here, whatever name it imported `fetch` by.
    monkeypatch.setattr(sources, "_pinned", lambda name: asked.add(name) or pinned(name))
    monkeypatch.setattr(held_out, "read_treebank", some_sentences)
    assert len(tuning_cases(typedm, sample=5))
    assert asked == set(declared) and splits == ["train", "dev"]
    assert not asked & {"saarland-ratings", "bicknell", "object-drop"}


def test_a_trial_of_tuning_writes_weights_that_open(needs, tmp_path, monkeypatch):
    needs("sp-10k", "dtfit", "ewt-text", "ewt-propbank")
    monkeypatch.setattr(held_out, "read_treebank", lambda split: [read_treebank(split)[0][:500]])
    weights = read_weights(LAST_IDEA, train(tmp_path / "fit", sample=40)).table
    assert (weights.query("signal == 'prototype'")["weight"] > 0).tolist() == [True] * 4


def test_weights_in_format_1_open_and_newer_ones_are_refused(tmp_path):
    weights = read_weights(LAST_IDEA, STORED)
    features = weights.table.query("role == 'agent'").set_index("signal")["mean"].drop("constant")
    parts = weights.contributions((features + 1).to_frame().T, ["agent"]).iloc[0]
    assert parts.tolist() == pytest.approx(
        weights.table.query("role == 'agent'")["weight"].tolist()
    )
    manifest = json.loads((STORED / "manifest.json").read_text()) | {"format_version": 2}
    (tmp_path / "manifest.json").write_text(json.dumps(manifest))
    with pytest.raises(RolebookError, match="version"):
        read_weights(LAST_IDEA, tmp_path)
