"""`quick` and `consensus`: what they can score, and what they know."""

import math
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from helpers import RolebookError
from helpers.fit import TEST_SETS, ThematicFit, evaluate, load_ratings, suggest
from helpers.fit.items import Item
from helpers.fit.ratings import dtfit_events
from helpers.fit.regression.scorer import QuickRegression
from helpers.fit.regression.weights import read_weights
from helpers.fit.vocabulary import SHIPPED, TWO_LEMMAS, Vocabulary, shipped_vocabulary
from helpers.results import recorded
from rolebook.training import pooled_weights
from rolebook.training.vocabulary import chosen_words, possible_classes


@pytest.fixture(scope="module")
def quick(typedm):
    return ThematicFit(typedm, "quick")


@pytest.fixture(scope="module")
def consensus(typedm):
    return ThematicFit(typedm, "consensus")


def test_the_vocabulary_has_its_size_and_is_small():
    words = shipped_vocabulary()
    assert len(words.nouns) + len(words.verbs) == 30_000
    assert sum(file.stat().st_size for file in SHIPPED.iterdir()) < 8e6


@pytest.mark.parametrize(
    ("typed", "pos", "word", "note"),
    [
        ("Police Officer", "n", "police officer-n", ""),
        ("police_officer", "n", "police officer-n", ""),
        ("the ice-cream", "n", "ice cream-n", ""),
        ("young police officers", "n", "police officer-n", "its head 'police officer'"),
        ("cup of tea", "n", "cup-n", "its head 'cup'"),
        ("a pair of scissors", "n", "scissors-n", "its head 'scissors'"),
        ("two slices of rye bread on a plate", "n", "bread-n", "its head 'bread'"),
        ("man with a pair of boots", "n", "man-n", "its head 'man'"),
        ("pair", "n", "pair-n", ""),
        ("Café", "n", "cafe-n", ""),
        ("mice", "n", "mouse-n", "the lemma 'mouse'"),
        ("picked  up", "v", "pick up-v", "the lemma 'pick up'"),
        ("scoop up", "v", "scoop-v", "its head 'scoop'"),
        ("saw", "v", "saw-v", "not as 'see'"),
        ("analysing", "v", "analyze-v", "the lemma"),
        ("zzyzx", "n", None, "not in the vocabulary"),
        ("eat-v", "n", None, "suffix"),
        (" ", "v", None, "missing"),
        (None, "n", None, "missing"),
    ],
)
def test_a_typed_word_finds_its_vector(typed, pos, word, note):
    found, said, is_head = shipped_vocabulary().look_up(typed, pos)
    assert is_head == ("its head" in note)
    assert found == word and note in said and bool(note) == bool(said)


@pytest.mark.parametrize("method", ["quick", "consensus"])
@pytest.mark.parametrize(
    ("verb", "role", "good", "bad"),
    [
        ("arrest", "agent", "police officer", "tennis player"),
        ("pick up", "patient", "coin", "weather"),
        ("stir", "instrument", "spoon", "mattress"),
        ("swim", "location", "swimming pool", "library"),
        ("lend", "recipient", "friend", "gravel"),
    ],
)
def test_a_good_noun_beats_a_bad_one_in_each_role(method, verb, role, good, bad, request):
    model = request.getfixturevalue(method)
    assert 1 > model.score(verb, role, good) > model.score(verb, role, bad) > 0


@pytest.mark.parametrize("method", ["quick", "consensus"])
def test_context_counts_and_spelling_does_not(method, request):
    model = request.getfixturevalue(method)
    assert model.score("analyse", "patient", "colour") == model.score("analyze", "patient", "color")
    fit = model.explain("check", "patient", "brake", {"agent": "mechanic"})
    assert fit.score > model.score("check", "patient", "brake", {"agent": "poet"})
    assert 1 / (1 + math.exp(-sum(dict(fit.features).values()))) == pytest.approx(fit.score)
    with pytest.raises(RolebookError, match="cannot also be given"):
        model.score("give", "recipient", "child", {"dative": "boy"})


def test_an_item_scores_the_same_alone_and_in_a_table(quick):
    items = pd.DataFrame({"verb": ["cut", "zzyzx", "eat", "cut"], "role": ["with", "obj", "obj", "with"], "noun": ["knife", "cake", "cake", "axe"]})  # fmt: skip
    alone = [quick.score(*row) for row in items.to_numpy()]
    assert np.allclose(quick.score_table(items)["score"], alone, equal_nan=True)
    assert np.isnan(alone).tolist() == [False, True, False, False]


def test_quick_reads_the_counts_of_another_space(toy, quick):
    model = ThematicFit(toy, "quick")
    assert 0 < model.score("swim", "location", "lake") < quick.score("swim", "location", "lake")
    assert model.explain("swim", "location", "lake").note == ""  # it has a list
    assert "no patient fillers" in model.explain("munch", "patient", "apple").note


def test_the_obvious_comes_first(typedm):
    best = suggest("eat", "instrument", 5, space=typedm)["noun"].tolist()
    assert best[:3] == ["fork", "spoon", "knife"] and "appetite" not in best


@pytest.mark.parametrize(
    ("verb", "role", "plural", "lemma"),
    [
        ("chop", "instrument", "axes", "axe"),
        ("plot", "patient", "axes", "axis"),
        ("rake", "patient", "the leaves", "leaf"),
        ("bomb", "patient", "bases", "base"),
    ],
)
def test_a_plural_with_two_lemmas_gets_the_one_that_fits(verb, role, plural, lemma, quick):
    items = pd.DataFrame({"verb": verb, "role": role, "noun": [plural, lemma]})
    scored = quick.score_table(items, norms=True)
    assert scored[["score", "percentile", "frequency"]].nunique().tolist() == [1, 1, 1]
    assert f"is read as {lemma!r}, which fits better than" in scored["note"][0]


def test_a_given_plural_gets_the_lemma_that_fits_too(quick):
    plural, lemma = (quick.score("chop", "obj", "log", {"with": noun}) for noun in ("axes", "axe"))
    assert plural == lemma
    assert all(f"{n}-n" in shipped_vocabulary().row for both in TWO_LEMMAS.values() for n in both)


@pytest.mark.parametrize("given", [(), (("agent", "mechanic-n"),)])
def test_scoring_many_nouns_at_once_gives_the_plain_scores(given, typedm):
    regression = QuickRegression(typedm)
    slot, nouns = Item("check-v", "patient", "", given), shipped_vocabulary().nouns.index[::500]
    plain = [fit.score for fit in regression.fits([slot._replace(noun=noun) for noun in nouns])]
    assert regression.scores(slot, slice(None, None, 500)) == pytest.approx(plain, abs=1e-6)


def test_vectors_and_pooled_weights_stored_in_format_1_score_as_they_did(monkeypatch):
    # 33 of the released vectors, and the scores that the release gave with them.
    stored = Path(__file__).with_name("stored")
    vocabulary = Vocabulary(stored / "vectors-v1")
    monkeypatch.setattr("helpers.fit.regression.quick.shipped_vocabulary", lambda: vocabulary)
    monkeypatch.setattr("helpers.fit.regression.scorer.POOLED", stored / "pooled-weights-v1")
    then = pd.read_csv(stored / "vectors-v1" / "scores.csv").fillna({"note": ""})
    now = ThematicFit(stored / "imported-space-v1", "quick").score_table(then)
    assert now["score"].tolist() == pytest.approx(then["score"].tolist(), abs=1e-6, nan_ok=True)
    assert now["note"][1] in then["note"][1] and then["score"].count() == 5
    judged = read_weights("consensus", stored / "pooled-weights-v1").table
    assert judged.query("role == 'event'")["signal"].tolist() == ["surprisal", "plausible", "roles"]


@pytest.mark.parametrize("method", ["kclusters", "smoothed"])
def test_an_older_method_keeps_its_score_and_advises(method, typedm):
    model = ThematicFit(typedm, method)
    for item in [("pick up", "patient", "coin"), ("arrest", "agent", "police officer"), ("give", "recipient", "child")]:  # fmt: skip
        fit = model.explain(*item)
        assert math.isnan(fit.score) and "quick and consensus" in fit.note
    british = model.explain("analyse", "patient", "sample")
    assert "'analyze' is commoner" in british.note
    assert british.score != model.score("analyze", "patient", "sample")
    given = model.explain("give", "patient", "book", {"recipient": "child"})
    assert given.score == model.score("give", "patient", "book") and "recipient" in given.note


@pytest.mark.parametrize(
    ("sentence", "read", "note"),
    [
        ("The police officer arrested the thieves.", {"verb": "arrest", "agent": "police officer", "patient": "thief"}, ""),
        ("The thief was arrested by the officer.", {"verb": "arrest", "agent": "officer", "patient": "thief"}, ""),
        ("The boy picked up the coin in the garden.", {"verb": "pick up", "agent": "boy", "patient": "coin", "location": "garden"}, ""),
        ("The teacher gave the child a book.", {"verb": "give", "agent": "teacher", "patient": "book", "recipient": "child"}, ""),
        ("She began to cut the bread with a knife.", {"verb": "cut", "patient": "bread", "instrument": "knife"}, "'She' is a name or a pronoun"),
        ("The tailor cut a piece of cloth with a pair of scissors.", {"verb": "cut", "agent": "tailor", "patient": "cloth", "instrument": "scissors"}, ""),
        ("The men sharpened their axes.", {"verb": "sharpen", "agent": "man", "patient": "axes"}, "read as 'ax"),
        ("A fine day!", {}, "no verb"),
        ("", {}, "missing"),
    ],
)  # fmt: skip
def test_a_sentence_is_read_into_its_roles(sentence, read, note, quick):
    event = (
        quick.score_sentences(["Dogs bark. Cats sleep.", sentence]).iloc[1].drop("score").to_dict()
    )
    said = event.pop("note")
    assert note in said and bool(note) == bool(said)
    assert {key: value for key, value in event.items() if value} == read


@pytest.mark.parametrize("method", ["quick", "consensus"])
def test_a_sentence_beats_its_reversal(method, request):
    model = request.getfixturevalue(method)
    texts = ["The farmer sold the tractor.", "The tractor sold the farmer.", None, "The zzyzx sold the farmer."]  # fmt: skip
    scored = model.score_sentences(texts)
    assert scored["score"][0] > scored["score"][1] and np.isnan(scored["score"][2])
    assert np.isnan(scored["score"][3]) == (method == "quick") and "zzyzx" in scored["note"][3]
    with pytest.raises(RolebookError, match="100 words"):
        model.score_sentences(["word " * 101])


@pytest.mark.parametrize("name", TEST_SETS)
def test_quick_has_its_recorded_correlation(name, quick, needs):
    needs("saarland-ratings")
    record = recorded("pooled_methods", "correlations").set_index(["method", "ratings", "role"])
    fresh = evaluate(quick.score_table(load_ratings(name))).iloc[-1]
    assert fresh["rho"] == pytest.approx(record["rho"]["quick", name, "all"], abs=0.002)


def test_quick_has_its_recorded_correlation_on_recipients(quick, needs):
    needs("dtfit-recipients")
    record = recorded("pooled_methods", "correlations").set_index(["method", "ratings", "role"])
    fresh = evaluate(quick.score_table(dtfit_events("dtfit-recipients"))).iloc[0]
    expected = record["rho"]["quick", "DTFit recipients, in context", "recipient"]
    assert fresh["items"] == 210 and fresh["rho"] == pytest.approx(expected, abs=0.002)


def test_the_vocabulary_is_chosen_by_counts_and_pools_spellings(space_of):
    space = space_of([(f"{n}-n", "obj", "pick-v", 1) for n in ("colour", "color", "officer", "xq")])
    space.frequencies = {"colour-n": 2, "color-n": 5, "officer-n": 3, "xq-n": 9, "pick-v": 4}
    counts, spellings = chosen_words(space, ["Two police officers picked up a police officer."])
    expected = {"color-n": 7, "officer-n": 3, "pick up-v": 1, "pick-v": 4, "police officer-n": 2}
    assert counts.to_dict() == expected and spellings["colour-n"] == "color-n"
    assert possible_classes("kitchen-n") == ["place"] and possible_classes("bastard-n") == []


def test_tuning_reads_no_test_set(needs, tmp_path, monkeypatch):
    needs("sp-10k", "dtfit", "tne")
    from helpers.fit import ratings
    from rolebook.datasets import tne

    fetched, real = set(), ratings.fetch
    for module in (ratings, tne):
        monkeypatch.setattr(module, "fetch", lambda name: fetched.add(name) or real(name))
    out = pooled_weights.train(tmp_path / "pooled", 25)
    assert fetched == {"sp-10k", "dtfit", "tne"}
    weights = pd.read_csv(out / "weights.csv").query("idea == 'quick' and role == 'location'")
    shares = (weights["weight"] * weights["spread"]).round(3).set_axis(weights["signal"])
    assert shares["association"] == shares["related to verb"] == shares["like the phrase"]
    assert shares["listed"] == shares["like the list"] > shares["prototype"] == 0
