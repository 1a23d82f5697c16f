"""Finding and matching nouns, norms, comparing methods, and sheets as experimenters keep them."""

import json

import numpy as np
import pandas as pd
import pytest
from scipy.stats import spearmanr

from helpers import RolebookError
from helpers.fit import ThematicFit, balance, compare, design, load_ratings, suggest
from helpers.fit.ratings import split_half

VERBS = "eat drink cut write paint drive throw catch build wash open read".split()  # noqa: SIM905


@pytest.fixture
def table(rolebook):
    """A command's output as a table, and what it said on standard error."""

    def run(*arguments):
        status, out, error = rolebook(*arguments, "--format", "json")
        assert status == 0, error
        return pd.DataFrame(json.loads(out)), error

    return run


def test_the_agents_of_bake_are_people(table):
    nouns, _ = table("suggest", "bake", "agent", "--top", "10")
    assert list(nouns)[:5] == ["noun", "score", "percentile", "frequency", "length"]
    assert set(nouns["class"]) == {"person"} and {"baker", "chef"} <= set(nouns["noun"])
    assert nouns["score"].is_monotonic_decreasing


def test_suggestions_keep_to_their_limits_and_agree_with_the_scores(table, typedm):
    limits = (
        "--class Artifact --min-frequency 3.5 --max-frequency 4.5 --min-length 4 --max-length 6"
    )
    nouns, _ = table("suggest", "cut", "with", "--worst", *limits.split())
    assert len(nouns) == 20 and set(nouns["class"]) == {"artefact"}
    assert nouns["frequency"].between(3.5, 4.5).all() and nouns["length"].between(4, 6).all()
    assert nouns["score"].is_monotonic_increasing and nouns["percentile"].max() < 25
    items = nouns[["noun"]].assign(verb="cut", role="instrument")
    scored = ThematicFit(typedm, "quick").score_table(items, norms=True)
    for column in ("score", "percentile", "frequency", "length"):
        assert np.allclose(scored[column], nouns[column], atol=1e-4)
    assert table("suggest", "cut", "with", "--min-length", "40")[0].empty


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("suggest baek agent", "not in the vocabulary"),
        ("suggest bake agent --class plant", "person"),
        ("suggest bake agent --min-length 9 --max-length 3", "least length"),
        ("suggest bake agent --min-frequency 100", "Zipf"),
        ("design bake --min-length 40", "Too few nouns"),
        ("design bake --without braed", "Did you mean"),
        ("design missing.txt", "missing.txt"),
        ("ratings mine", "pado"),
        ("compare pado --score-column x", "--scores"),
    ],
)
def test_a_bad_request_is_refused_with_its_cause(arguments, message, rolebook):
    status, out, error = rolebook(*arguments.split())
    assert (status, out) == (2, "") and message in error


@pytest.mark.parametrize("role", ["agent", "patient", "instrument", "location", "recipient"])
def test_a_design_is_matched_and_reuses_nothing(role, typedm):
    items = design(VERBS, role, without=["Bread"], space=typedm)
    high, low = (items[items["condition"] == c].set_index("item") for c in ("high", "low"))
    assert high["verb"].tolist() == low["verb"].tolist() == VERBS
    assert items["noun"].is_unique and "bread" not in set(items["noun"])
    assert (high["class"] == low["class"]).all() and (high["score"] > low["score"]).all()
    assert role != "agent" or set(items["class"]) <= {"person", "animal"}
    spares = {noun for cell in items["alternatives"] for noun in cell.split(", ")}
    assert len(spares) > len(VERBS) and not spares & set(items["noun"])
    gaps = balance(items).set_index("measure")["mean_gap"]
    assert gaps["frequency"] == pytest.approx((high["frequency"] - low["frequency"]).abs().mean())
    assert gaps["frequency"] < 0.12 and gaps["length"] < 1 and gaps["score"] > 0.3


@pytest.mark.parametrize(
    "content",
    ["drive\npick up\n", "\ufeffMy study\n\nVerbs\r\ndrive\r\n\r\npick up", "n;VERB;Role\n1;drive;obj\n2;pick up;patient\n"],
)  # fmt: skip
def test_a_file_of_verbs_gives_what_the_words_do(content, table, tmp_path):
    (tmp_path / "verbs.txt").write_text(content)
    items, said = table("design", tmp_path / "verbs.txt")
    assert items.equals(table("design", "drive,", "pick up")[0]) and "balance" in said


def test_a_percentile_is_comparable_across_roles(typedm):
    nouns = suggest("see", "patient", 30_000, space=typedm).nlargest(3000, "frequency")["noun"]
    for method in ("quick", "smoothed"):
        for role in ("agent", "instrument"):
            items = pd.DataFrame({"verb": "cut", "role": role, "noun": nouns[::15]})
            scored = ThematicFit(typedm, method).score_table(items, norms=True)
            assert scored["percentile"].median() == pytest.approx(50, abs=10)


def test_norms_are_of_the_noun_as_typed_and_lose_no_column(table, tmp_path):
    (file := tmp_path / "a.csv").write_text(
        "verb,noun,length\ncut,sharp knife,9\ncut,zzyzx,8\ncut,axe,7"
    )
    scored, said = table("score", file, "--role", "with", "--method", "quick", "--norms")
    assert scored["length"].tolist() == [10, 5, 3] and scored["length_input"].tolist() == [*"987"]
    assert scored["frequency"].isna().tolist() == [True, True, False] and "length_input" in said
    assert scored["percentile"].isna().tolist() == [False, True, False]


def test_nouns_side_by_side(table, rolebook, tmp_path):
    (file := tmp_path / "a.csv").write_text(
        "verb,Good,Bad,G,B\ncut,knife,sofa,7,1\nstir,spoon,shoe,6,2"
    )
    both = "--role", "with", "--method", "quick", "--noun-column", "Good", "--noun-column", "Bad"
    scored, _ = table("score", file, *both)
    assert (scored["score_Good"] > scored["score_Bad"]).all() and "note_Bad" in scored
    found, _ = table("evaluate", file, *both, "--rating-column", "G", "--rating-column", "B")
    assert found["items"].tolist() == [4, 4]
    scored.to_csv(file, index=False)
    columns = (
        "--rating-column G --rating-column B --score-column score_Good --score-column score_Bad"
    )
    found, _ = table("compare", file, *both, "--scores", file, *columns.split())
    assert found["covered"].tolist() == [4, 4] and found["behind"][1] == 0
    assert "one --rating-column for each" in rolebook("evaluate", file, *both)[2]


def test_a_column_of_sentences(table, rolebook, tmp_path):
    (file := tmp_path / "a.csv").write_text("Sentence\nThe cook baked the bread.\n")
    scored, _ = table("score", file, "--sentence-column", "sentence", "--method", "quick")
    assert scored.loc[0, ["verb", "agent", "patient"]].tolist() == ["bake", "cook", "bread"]
    assert rolebook("score", file, "--sentence-column", "sentence", "--role", "obj")[0] == 2


@pytest.fixture
def raters(tmp_path):
    means = {"cut knife": 6, "cut sofa": 2, "stir spoon": 7, "stir shoe": 1, "dig spade": 5}
    rows = [
        (f"p{n}", *item.split(), mean + n - 1) for item, mean in means.items() for n in range(3)
    ]
    sheet = pd.DataFrame(rows, columns=["Participant", "verb", "noun", "rating"]).assign(
        role="with"
    )
    sheet.to_csv(tmp_path / "raters.csv", index=False)
    return tmp_path / "raters.csv"


@pytest.mark.parametrize("heading", ["Participant", "who"])
def test_a_row_for_each_participant_is_averaged(heading, raters, table):
    raters.write_text(raters.read_text().replace("Participant", heading))
    with pytest.warns(UserWarning, match="15 ratings of 5 items"):
        assert load_ratings(raters)["rating"].tolist() == [6, 2, 7, 1, 5]
    found, _ = table("evaluate", raters, "--method", "quick", "--method", "Centroid")
    assert found["method"].tolist() == ["quick"] * 2 + ["centroid"] * 2
    assert set(found["items"]) == {5} and set(found["space"]) == {"typedm"}
    assert 0.8 < found["reliability"][0] <= 1


def test_a_skipped_trial_costs_only_its_row(raters, table):
    raters.write_text(raters.read_text().replace("p0,cut,knife,5", "p0,cut,knife,NA"))
    found, said = table("compare", raters)
    assert found["items"].tolist() == [5] and "line 2: the rating is missing" in said


def test_split_half_reliability_is_what_theory_gives():
    random = np.random.default_rng(0)
    truth = random.normal(size=400).repeat(10)
    keys, names = pd.Series(np.arange(400).repeat(10)), pd.Series(np.tile(np.arange(10), 400))
    ratings = truth + random.normal(scale=2, size=4000)
    for raters in (names, None):
        assert split_half(ratings, keys, raters) == pytest.approx(1 / (1 + 4 / 10), abs=0.05)


def test_a_repeated_option_is_never_dropped_in_silence(table):
    scored, said = table("fit", "cut", "with", "knife", "--method", "quick", "--method", "centroid")
    assert "--method takes one value" in said
    assert scored.equals(table("fit", "cut", "with", "knife", "--method", "centroid")[0])


def test_compare_tests_a_real_lead_and_not_a_twin():
    random = np.random.default_rng(0)
    items = pd.DataFrame({"verb": np.arange(300) // 5, "rating": random.normal(size=300)})
    good = items["rating"] + random.normal(size=300)
    twin = good + random.normal(scale=0.05, size=300)
    scores = pd.DataFrame({"noise": random.normal(size=300), "good": good, "twin": twin[:200]})
    summary, tests = compare(items, scores)
    summary = summary.set_index("method")
    assert summary.loc["good", "rho"] == pytest.approx(spearmanr(good, items["rating"])[0])
    assert summary["covered"].to_dict() == {"good": 300, "twin": 200, "noise": 300}
    assert summary.index[-1] == "noise" and summary.loc["noise", "p_corrected"] < 0.01
    assert len(tests) == 3 and summary["p_corrected"].iloc[1] > 0.05
    few = compare(
        items[:25], pd.DataFrame({"same": items["rating"], "opposite": -items["rating"]})[:25]
    )
    assert few[1]["p"].item() > 0.05
    with pytest.raises(RolebookError, match="300 items"):
        compare(items, scores[:5])


def test_a_users_own_model_is_compared_without_python(needs, table, rolebook, tmp_path):
    needs("saarland-ratings")
    file = tmp_path / "mine.csv"
    assert rolebook("ratings", "Pado", "--out", file)[0] == 0
    mine = pd.read_csv(file).sample(frac=1, random_state=0)
    mine["score"] = mine["rating"].mask(mine["verb"] == "advise")
    mine.assign(noun=mine["noun"].str.upper()).to_csv(file, index=False, sep=";", na_rep="NA")
    found, _ = table(
        "compare", "pado", "--scores", file, "--method", "quick", "--method", "centroid"
    )
    assert found["method"].tolist() == [str(file), "quick", "centroid"]
    assert found["rho"][0] > 0.99 and found["covered"][0] == mine["score"].count() < 414
    assert (found["p_corrected"][1:] < 0.01).all()
    assert "not the file's own column 'score'" in table("evaluate", file)[1]
    file.write_text("verb,role,noun,score\neat,obj,soup,high")
    assert "line 2: the score 'high'" in rolebook("compare", "pado", "--scores", file)[2]
