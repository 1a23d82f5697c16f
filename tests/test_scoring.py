from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics.pairwise import cosine_similarity

from helpers import RolebookError
from helpers.fit import (
    PAPER_METHODS,
    ThematicFit,
    evaluate,
    frequency_baseline,
    lmi_baseline,
    load_ratings,
)
from helpers.fit.centroid import centroid, cosine

# In the toy, on the dimensions (cut, eat, reduce): bread (4,3,0), cake (3,4,0), cost (2,0,6),
# tax (2,0,1), and pie (0,5,0).


@pytest.mark.parametrize(
    ("method", "score", "winner"),
    [
        ("centroid", 7 / (11**2 + 7**2 + 7**2) ** 0.5, ("bread-n", "cake-n", "cost-n", "tax-n")),
        ("onebest", 4 / 5, ("cake-n",)),
        ("2clusters", 7 / (7**2 + 7**2) ** 0.5, ("bread-n", "cake-n")),
        ("kclusters", 7 / (7**2 + 7**2) ** 0.5, ("bread-n", "cake-n")),
    ],
)
def test_scores_by_eye(toy, method, score, winner):
    fit = ThematicFit(toy, method).explain("cut", "patient", "pie")
    assert (fit.score, fit.winner, fit.note) == (pytest.approx(score), winner, "")
    assert (fit.fillers, fit.weights) == (("bread-n", "cake-n", "cost-n", "tax-n"), (4, 3, 2, 2))
    prototypes = [centroid(toy.vectors(cluster)) for cluster in fit.clusters]
    assert fit.cosines == pytest.approx(
        cosine(toy.vectors(["pie"]).toarray(), np.array(prototypes))
    )
    assert fit.cosines[fit.clusters.index(winner)] == max(fit.cosines) == fit.score


def test_a_noun_is_skipped_only_where_it_is_alone(toy):
    assert ThematicFit(toy, "onebest").score("cut", "patient", "bread") == pytest.approx(24 / 25)
    assert ThematicFit(toy, "2clusters").score("cut", "patient", "bread") == pytest.approx(
        49 / 5 / 98**0.5
    )


def test_unit_length_gives_each_filler_the_same_say(toy):
    # The top two things reduced: cost (2,0,6) and price (0,0,2). Null lies along price.
    total = np.array([2, 6]) / 40**0.5 + [0, 1]
    model = ThematicFit(toy, "centroid", 2, unit_length=True)
    assert model.score("reduce", "patient", "null") == pytest.approx(
        total[1] / np.linalg.norm(total)
    )


@pytest.mark.parametrize("method", PAPER_METHODS)
@pytest.mark.parametrize(
    ("item", "note"),
    [
        (("cut", "patient", "zebra"), "the noun 'zebra' is not in the space"),
        (("zap", "patient", "pie"), "the verb 'zap' is not in the space"),
        (("cut", "agent", "pie"), "the verb 'cut' has no agent fillers in the space"),
        (("cut", "instrument", "knife"), "no prototype is left: 'knife' is the only filler"),
        (("cut", "patient", "eat-v"), "the suffix of 'eat-v' is not that of a noun"),
    ],
)
def test_an_uncovered_item_gets_no_score_and_a_reason(toy, method, item, note):
    fit = ThematicFit(toy, method).explain(*item)
    assert np.isnan(fit.score)
    assert (fit.note, fit.winner) == (note, ())


def test_nothing_in_common_is_a_score_of_zero(toy):
    assert ThematicFit(toy, "kclusters").score("cut", "instrument", "pie") == 0


def test_a_lemma_stands_in_and_the_note_says_so(toy):
    model = ThematicFit(toy, "kclusters")
    fit = model.explain("ate", "OBJ", " Knives")
    assert fit.score == model.score("eat-v", "patient", "knife-n")
    assert (
        fit.note == "the lemma 'eat' stands in for 'ate'; the lemma 'knife' stands in for 'knives'"
    )


def random_triples(seed):
    random = np.random.default_rng(seed)
    return [
        (f"n{i}-n", "obj", f"v{j}-v", random.random() + 0.01)
        for i in range(14)
        for j in range(6)
        if j == i % 6 or random.random() < 0.7
    ]


@given(seed=st.integers(0, 1000), n=st.integers(2, 12))
def test_one_cluster_is_centroid_and_singletons_are_onebest(space_of, seed, n):
    space = space_of(random_triples(seed))
    fillers = space.fillers("v0", "patient", n).index
    noun, others = space.vectors(["n1"]), space.vectors(fillers.drop("n1-n", errors="ignore"))
    of_centroid = cosine_similarity(noun, [space.vectors(fillers).sum(axis=0)]).item()
    assert ThematicFit(space, "centroid", n).score("v0", "obj", "n1") == pytest.approx(of_centroid)
    assert ThematicFit(space, "onebest", n).score("v0", "obj", "n1") == pytest.approx(
        cosine_similarity(noun, others).max()
    )


@given(seed=st.integers(0, 1000), method=st.sampled_from(PAPER_METHODS), random=st.randoms())
def test_the_order_of_triples_and_of_items_does_not_matter(space_of, seed, method, random):
    triples = random_triples(seed)
    items = pd.DataFrame(
        {"verb": ["v0", "v1"] * 7, "role": "obj", "noun": [f"n{i}" for i in range(14)]}
    )
    plain = ThematicFit(space_of(triples), method).score_table(items)
    shuffled = ThematicFit(space_of(random.sample(triples, len(triples))), method).score_table(
        items[::-1]
    )
    pd.testing.assert_frame_equal(shuffled[::-1], plain)


@pytest.mark.parametrize("n", [0, -1, 2.5, "20", True, 1001])
def test_n_is_checked(toy, n):
    with pytest.raises(RolebookError, match=r"^n "):
        ThematicFit(toy, "centroid", n)


def test_the_default_is_quick_unless_a_space_is_named(toy, toy_file):
    model = ThematicFit()
    assert model.method == "quick"
    assert model.score("paint", "with", "roller") > model.score("paint", "with", "shoe")
    stored = Path(__file__).with_name("stored")
    for space in (toy, toy_file, stored / "imported-space-v1"):
        model = ThematicFit(space)
        assert model.method == "smoothed"
        assert model.score("eat", "patient", "bread") > model.score("eat", "patient", "tax")
    with pytest.raises(AttributeError):
        model.method = "quick"


@pytest.mark.parametrize("others", [0, 1, 2])
def test_the_default_for_a_space_scores_however_small_it_is(space_of, others):
    rows = [
        ("cake-n", "obj", "eat-v", 2),
        ("red-j", "nmod", "cake-n", 1),
        ("tea-n", "obj", "sip-v", 1),
    ]
    assert 0 < ThematicFit(space_of(rows[: 1 + others])).score("eat", "patient", "cake") < 1


@pytest.mark.parametrize(
    ("method", "option", "takers"),
    [
        (None, {"n": 20}, "centroid, onebest, 2clusters, kclusters, em, nmf"),
        ("quick", {"unit_length": True}, "kclusters"),
        ("consensus", {"unit_length": False}, "kclusters"),
        ("kclusters", {"language_model": "mine"}, "consensus"),
    ],
)
def test_an_option_that_the_method_would_ignore_is_refused(toy, method, option, takers):
    with pytest.raises(RolebookError, match=f"not used by {method or 'smoothed'}.*{takers}"):
        ThematicFit(toy, method, **option)


def test_evaluation_has_a_row_for_each_role_and_one_for_all():
    scored = pd.DataFrame(
        {
            "verb": ["a", "a", "b", "b", "b"],
            "role": ["obj", "obj", "obj", "obj", "subj"],
            "score": [0.1, 0.9, 0.8, np.nan, 1.0],
            "rating": [2, 4, 7, 1, 6],
        }
    )
    table = evaluate(scored)
    assert table[["role", "items", "covered"]].to_numpy().tolist() == [
        ["agent", 1, 1],
        ["patient", 4, 3],
        ["all", 5, 4],
    ]
    assert table["rho"].tolist() == pytest.approx([np.nan, 0.5, 0.4], nan_ok=True)


def test_baselines(toy, typedm):
    items = pd.DataFrame({"verb": "eat", "role": "location", "noun": ["kitchens", "cake", "zzyzx"]})
    assert lmi_baseline(items, toy)["score"].tolist() == pytest.approx([3, 0, np.nan], nan_ok=True)
    frequencies = [typedm.frequencies["kitchen-n"], typedm.frequencies["cake-n"], np.nan]
    assert frequency_baseline(items, typedm)["score"].tolist() == pytest.approx(
        frequencies, nan_ok=True
    )
    with pytest.raises(RolebookError, match="how frequent"):
        frequency_baseline(items, toy)


@pytest.mark.parametrize(
    ("name", "roles"),
    [
        ("pado", {"agent": 207, "patient": 207}),
        ("mcrae", {"agent": 722, "patient": 722}),
        ("ferretti-instruments", {"instrument": 248}),
        ("ferretti-locations", {"location": 274}),
        ("greenberg", {"patient": 720}),
    ],
)
def test_published_sets_have_their_published_sizes(needs, name, roles):
    needs("saarland-ratings")
    ratings = load_ratings(name)
    assert ratings["role"].value_counts().to_dict() == roles
    assert ratings["rating"].between(1, 7).all()


@pytest.mark.parametrize("method", ["kclusters", "smoothed"])
def test_a_past_tense_that_the_parser_took_for_a_lemma_gives_way(typedm, method):
    assert "swam-v" in typedm
    model = ThematicFit(typedm, method)
    fit = model.explain("swam", "agent", "fish")
    assert fit.score == model.score("swim", "agent", "fish")
    assert fit.note == "the lemma 'swim' stands in for 'swam'"


@pytest.mark.parametrize(
    ("verb", "noun", "note"),
    [
        ("saw", "film", "'saw' is read as a word of its own, and not as 'see'"),
        ("see", "webs", "'webs' is read as a word of its own, and not as 'web'"),
        ("see", "saw", ""),
        ("breed", "species", ""),
    ],
)
def test_a_word_that_may_be_an_inflection_gets_a_note(typedm, verb, noun, note):
    fit = ThematicFit(typedm, "kclusters").explain(verb, "patient", noun)
    assert (fit.verb, fit.noun, fit.note) == (f"{verb}-v", f"{noun}-n", note)


@pytest.mark.parametrize("empty", [None, np.nan, pd.NA, " "])
def test_an_empty_cell_is_not_the_word_none_or_nan(typedm, empty):
    words = {"verb": ["eat", empty, "eat"], "noun": [empty, "man", "none"]}
    scored = ThematicFit(typedm, "kclusters").score_table(pd.DataFrame(words).assign(role="agent"))
    assert scored["note"].tolist() == ["the noun is missing", "the verb is missing", ""]
    assert scored["score"].isna().tolist() == [True, True, False]


def test_an_unrated_item_does_not_count_against_coverage():
    scored = pd.DataFrame({"score": [1, 2, 3, 4], "rating": [1, 2, 3, np.nan]})
    found = evaluate(scored.assign(verb="cut", role="patient")).iloc[0]
    assert (found["items"], found["covered"]) == (3, 3)


ITEMS = pd.DataFrame({"verb": ["cut"], "role": "patient", "noun": "bread", "rating": 5})


def test_a_baseline_takes_a_space_by_its_name(toy_file, typedm):
    assert lmi_baseline(ITEMS, toy_file)["score"].item() == 4
    assert frequency_baseline(ITEMS, "typedm")["score"].item() == typedm.frequencies["bread-n"]


@pytest.mark.parametrize(
    ("slip", "message"),
    [
        (lambda toy: evaluate(ITEMS), "no column 'score'"),
        (
            lambda toy: ThematicFit(toy, "kclusters").score_table("items.csv"),
            "pandas table, not a str",
        ),
        (
            lambda toy: ThematicFit(toy, "kclusters").score("cut", "patient", "pie", "cook"),
            "with its role",
        ),
        (lambda toy: toy.lookup("cut", "verb"), "Choose from: n, v, j"),
    ],
)
def test_a_likely_slip_is_explained(toy, slip, message):
    with pytest.raises(RolebookError, match=message):
        slip(toy)
