"""A study from its verbs to its lists, and the kinds and judgements behind its nouns."""

import keyword
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression

from helpers.fit import ThematicFit, balance, design
from helpers.fit.items import Item
from helpers.fit.kinds import kind_of, read_kinds
from helpers.fit.norms import predicted_ratings
from helpers.fit.possibility import WEIGHTS, features, probabilities
from helpers.fit.ratings import dtfit_events, load_ratings
from helpers.fit.regression.scorer import QuickRegression
from helpers.io.paths import DATA
from helpers.results import recorded

FRAME = "The {agent} {verb} the {noun} before lunch."
ITEMS = """item,condition,verb,role,noun,Given Agent
1,high,catch,patient,trout,angler
1,low,catch,patient,moth,angler
2,high,pick up,patient,coin,child
2,low,pick up,patient,anvil,child
"""


@pytest.fixture(scope="module")
def quick(typedm):
    return QuickRegression(typedm)


@pytest.fixture(scope="module")
def crossed(typedm):
    return design(["catch", "load", "write", "sell"], cross="subject", space=typedm)


@pytest.fixture
def lists(rolebook, tmp_path):
    def run(text, *options):
        (tmp_path / "items.csv").write_text(text)
        status, _, said = rolebook("lists", tmp_path / "items.csv", "--out", tmp_path / "out.csv", *options)  # fmt: skip
        assert (status == 0) == (tmp_path / "out.csv").exists()
        return None if status else pd.read_csv(tmp_path / "out.csv", dtype=str), said

    return run


def test_a_crossed_noun_is_high_in_one_context_and_low_in_the_other(crossed, typedm):
    assert crossed["condition"].tolist() == ["high_a", "low_a", "high_b", "low_b"] * 4
    for column in ("noun", "given_agent"):
        fits = crossed.pivot_table("score", column, "fit")
        assert len(fits) == 8 and (fits["high"] > fits["low"]).all()
    again = ThematicFit(typedm, "quick").score_table(crossed, norms=True)
    for column in ("score", "percentile", "predicted_rating"):
        assert np.allclose(again[column], crossed[column], atol=1e-4)
    gaps = balance(crossed).set_index("measure")["max_gap"]
    assert gaps["frequency"] == gaps["length"] == 0 < gaps["score"]


def test_a_given_noun_in_a_file_of_verbs_is_used(json_of, rolebook, tmp_path):
    (file := tmp_path / "verbs.csv").write_text("verb,Given subject\ncatch,angler\ncatch,policeman")
    items = pd.DataFrame(json_of("design", file, "--class", "any"))
    assert items["given_agent"].tolist() == ["angler"] * 2 + ["policeman"] * 2
    assert [kind_of(noun) for noun in items["noun"][::2]] == ["fish", "wrongdoer"]
    assert "given already" in rolebook("design", file, "--cross", "agent")[2]
    assert "line 2: the agent is scored" in rolebook("design", file, "--role", "agent")[2]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--cross patient", "scored or given"),
        ("--cross villain", "agent"),
        ("--cross agent --anomalous", "no anomalies"),
        ("--cross agent --min-length 40", "Too few nouns"),
    ],
)
def test_a_design_that_cannot_be_is_refused(options, message, rolebook):
    status, out, said = rolebook("design", "catch", *options.split())
    assert (status, out) == (2, "") and message in said


def test_no_noun_has_its_verbs_stem_or_an_unclear_sense(typedm):
    stems = {
        "bake": "bak",
        "drive": "driv",
        "teach": "teach",
        "wash": "wash",
        "supervise": "superv",
    }
    items = design(stems, "agent", space=typedm)
    for verb, noun, others in items[["verb", "noun", "alternatives"]].to_numpy():
        assert stems[verb] not in f"{noun} {others}" and kind_of(noun) not in ("", "unclear")


@pytest.mark.parametrize("options", [{}, {"anomalous": True}, {"cross": "agent"}])
def test_no_item_puts_a_child_in_a_sexual_event(options, typedm):
    items = design(["grope", "molest", "seduce"], noun_class="person", space=typedm, **options)
    words = items.filter(["noun", "given_agent", "alternatives"]).to_csv()
    assert not re.search(r"\b(child|girl|boy|kid|minor|teenager|toddler|schoolgirl)\b", words)


def test_a_part_of_an_animal_is_no_agent(typedm):
    items = design(["eat", "cut"], "agent", noun_class="animal", space=typedm)
    assert not re.search(r"\b(wing|egg|tail|tooth)\b", items[["noun", "alternatives"]].to_csv())


def test_a_low_noun_is_possible_unless_an_anomaly_is_asked_for(quick, typedm):
    nouns = quick.features.vocabulary.nouns.loc[["chisel-n", "sofa-n"]]
    likely = probabilities(quick, Item("cut-v", "instrument", ""), nouns)
    assert likely.idxmax(axis=1).tolist()[1] == "anomalous" != likely.idxmax(axis=1).tolist()[0]
    usual, odd = (
        design(["sing", "vote"], "agent", anomalous=a, space=typedm) for a in (False, True)
    )
    assert set(usual["class"]) == {"person"} and "person" not in set(odd["class"][1::2])


def test_the_weights_of_possibility_are_those_that_the_tuning_nouns_give(quick):
    judged = pd.read_csv(DATA / "judged/designs/nouns.csv", keep_default_na=False)
    judged = judged.query("sample == 'tuning' and label != 'unusable'")
    words, tables = quick.features.vocabulary, []
    for (verb, role), own in judged.groupby(["verb", "role"]):
        nouns = own["noun"] + "-n"
        listed = quick.features.lists.ranked(role).get(words.row[f"{verb}-v"], [])
        values = features(quick, Item(f"{verb}-v", role, ""), words.nouns.loc[nouns])
        tables.append(values.assign(label=own["label"].values)[~np.isin(words.rows(nouns), listed)])
    table = pd.concat(tables)
    model = LogisticRegression(C=10, fit_intercept=False, max_iter=2000, tol=1e-6)
    found = pd.DataFrame(model.fit(table[WEIGHTS.index], table["label"]).coef_.T, columns=model.classes_)  # fmt: skip
    assert np.allclose(found[WEIGHTS.columns].sub(found["possible"], axis=0), WEIGHTS, atol=0.03)


def test_the_judged_test_nouns_are_of_other_verbs_and_are_still_what_design_gives(typedm):
    judged = pd.read_csv(DATA / "judged/designs/nouns.csv", keep_default_na=False)
    test, tuning = (judged[judged["sample"] == name] for name in ("test", "tuning"))
    assert set(test["verb"]).isdisjoint(tuning["verb"])
    study = test.query("design == 'plain' and reader == 1 and study == '1' and role == 'patient'")
    assert design(study["verb"][::2], space=typedm)["noun"].tolist() == study["noun"].tolist()


def test_kinds_stored_in_format_1_still_open():
    kinds = read_kinds(Path(__file__).with_name("stored") / "kinds-v1")
    assert kinds.to_dict() == {"cobra-n": "beast", "clod-n": "unclear"}


def test_a_predicted_rating_is_on_the_scale_and_unbiased_on_the_tuning_sets(needs, typedm):
    assert predicted_ratings([1e-9, 1 - 1e-9], ["agent"]) == pytest.approx([1, 7])
    assert np.isnan(predicted_ratings([np.nan, np.nan], ["agent", ""])).all()
    needs("sp-10k", "dtfit")
    model, events = ThematicFit(typedm, "quick"), dtfit_events()
    plausible = load_ratings("sp-10k").eval("rating = 1 + 0.6 * rating")[::10]
    for rated in (plausible, pd.concat([events, events[["verb", "role", "noun", "rating"]]])):
        scored = model.score_table(rated).dropna(subset="score")
        errors = predicted_ratings(scored["score"], scored["role"]) - scored["rating"]
        assert abs(errors.mean()) < 0.1


def test_the_predicted_rating_has_its_recorded_error(needs, typedm, json_of):
    needs("saarland-ratings")
    scored = ThematicFit(typedm, "quick").score_table(load_ratings("pado"), norms=True)
    expected = recorded("new_methods", "calibration").set_index("ratings")["error"]["pado"]
    error = (scored["predicted_rating"] - scored["rating"]).abs().mean()
    assert error == pytest.approx(expected, abs=0.005)
    asked = "fit", "eat", "with", "fork", "--norms"
    assert json_of(*asked)[0]["predicted_rating"] > 5.5
    assert "predicted_rating" not in json_of(*asked, "--method", "centroid")[0]


def test_the_lists_of_a_crossed_design_are_a_latin_square(crossed, lists):
    table, said = lists(crossed.to_csv(index=False), "--frame", FRAME)
    assert table["group"].tolist() == sorted("ABCD" * 4) and "B 4:8" in said
    for pair in (["group", "item"], ["group", "condition"], ["item", "condition"]):
        assert not table.duplicated(pair).any()
    # PsychoPy makes a variable of each heading.
    assert all(name.isidentifier() and not keyword.iskeyword(name) for name in table)
    agent, noun, sentence = table.loc[0, ["given_agent", "noun", "sentence"]]
    assert sentence == f"The {agent} caught the {noun} before lunch."


def test_an_item_may_have_its_own_frame_and_a_filler_is_in_every_list(lists):
    header, *rows = ITEMS.splitlines()
    own = "{agent} number 7 {VBZ} the {patient} {Last words}"
    text = [f"{header},frame,Last words,sentence", *(f"{row},,," for row in rows[:2])]
    text += [*(f"{row},{own},$5 again.," for row in rows[2:]), "f1,filler,,,,,,,It rained."]
    table, _ = lists("\n".join(text), "--frame", FRAME)
    assert table.groupby("group")["sentence"].agg(list).tolist() == [
        ["The angler caught the trout before lunch.", "Child number 7 picks up the anvil $5 again.", "It rained."],
        ["The angler caught the moth before lunch.", "Child number 7 picks up the coin $5 again.", "It rained."],
    ]  # fmt: skip
    assert "last_words" in table


@pytest.mark.parametrize(
    ("old", "new", "frame", "message"),
    [
        ("", "", "", "line 2: this row has no sentence"),
        ("", "", "They {verb} an {noun}.", "Write 'the'"),
        ("", "", "They {verb} the {nuon}.", "{nuon}"),
        ("", "", "They {verb} the {noun.", "brace"),
        ("", "", "The {agent} {verb}.", "same sentence"),
        ("coin,child", "coin,NA", FRAME, "line 4: the frame has {agent}"),
        ("2,low", "2,high", FRAME, "Item 2 has the conditions high, high"),
        ("2,low", "3,low", FRAME, "Item 2 has the conditions high."),
        ("2,low", ",low", FRAME, "line 5: the item is missing"),
        ("item", "set", FRAME, "item and condition"),
    ],
)
def test_lists_that_would_be_wrong_are_not_written(old, new, frame, message, lists):
    table, said = lists(ITEMS.replace(old, new), "--frame", frame)
    assert table is None and message in said


def test_a_verb_without_a_list_gets_its_nouns_too(quick, typedm):
    assert quick.features.vocabulary.row["whittle-v"] not in quick.features.lists.ranked("patient")
    high, low = design("whittle", space=typedm)["score"]
    assert high > low
