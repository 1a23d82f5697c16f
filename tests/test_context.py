import io
import json

import pandas as pd
import pytest

from helpers.fit import ThematicFit

# The verb alone cannot choose: each patient is checked as often as the other.
CHECKS = [
    *[(noun, "obj", "check-v", 5) for noun in ("brake-n", "tyre-n", "spelling-n", "grammar-n")],
    *[(noun, "obj", "mend-v", 5) for noun in ("brake-n", "tyre-n", "engine-n")],
    *[(noun, "obj", "learn-v", 5) for noun in ("spelling-n", "grammar-n", "style-n")],
    *[(noun, "sbj_tr", "check-v", 5) for noun in ("mechanic-n", "journalist-n", "clerk-n")],
    *[("mechanic-n", "mend-v", noun, 5) for noun in ("tyre-n", "engine-n")],
    *[("journalist-n", "learn-v", noun, 5) for noun in ("grammar-n", "style-n")],
]


@pytest.fixture
def checks(tmp_path):
    (tmp_path / "checks.tsv").write_text("".join("\t".join(map(str, t)) + "\n" for t in CHECKS))
    return tmp_path / "checks.tsv"


@pytest.mark.parametrize("method", ["centroid", "onebest", "kclusters", "smoothed"])
def test_the_agent_decides_between_patients_that_it_never_met(method, checks):
    model = ThematicFit(checks, method)

    def lead(**given):
        brake, spelling = (model.score("check", "patient", n, given) for n in ("brake", "spelling"))
        return brake - spelling

    assert lead(agent="mechanic") > lead() > lead(agent="journalist")


def test_the_papers_methods_take_the_mean_of_two_cosines(checks):
    # brake has two contexts, of which it shares both with tyre and one with engine.
    model = ThematicFit(checks, "onebest")
    alone = model.score("check", "patient", "brake")
    assert alone == pytest.approx(2 / 6**0.5)
    assert model.score("check", "patient", "style", {"agent": "journalist"}) == pytest.approx(
        (2 / 6**0.5 + 2 / 6**0.5) / 2
    )
    assert model.score("check", "patient", "engine", {"agent": "journalist"}) == pytest.approx(
        (2 / 6**0.5 + 0) / 2
    )


def test_a_given_noun_that_expects_nothing_leaves_the_score_and_says_so(checks):
    model = ThematicFit(checks, "kclusters")
    fit = model.explain("check", "patient", "brake", {"agent": "clerk"})
    assert fit.score == model.score("check", "patient", "brake")
    assert "expects no patient from the agent 'clerk'" in fit.note


@pytest.mark.parametrize("method", ["kclusters", "smoothed"])
def test_an_unknown_given_noun_is_named_and_the_item_not_scored(method, checks):
    fit = ThematicFit(checks, method).explain("check", "patient", "brake", {"agent": "zorb"})
    assert pd.isna(fit.score) and "'zorb' is not in the space" in fit.note


@pytest.mark.parametrize("column", ["given_agent", "Given Subject", "given.agent", "GIVEN-ARG0"])
@pytest.mark.parametrize("empty", ["", "NA"])
def test_a_table_gives_context_as_the_flag_does(column, empty, checks, tmp_path, rolebook):
    file = tmp_path / "stimuli.csv"
    file.write_text(
        f"verb,role,noun,{column}\ncheck,obj,brake,Mechanics\ncheck,obj,brake,{empty}\n"
    )
    options = "--space", checks, "--method", "smoothed", "--format"
    table = pd.read_csv(io.StringIO(rolebook("score", file, *options, "csv")[1]))
    flags = [["--given", "subj=mechanic"], []]
    rows = [rolebook("fit", "check", "patient", "brake", *f, *options, "json")[1] for f in flags]
    assert table["score"].tolist() == pytest.approx([json.loads(r)[0]["score"] for r in rows])
    assert table["score"].nunique() == 2 and column in table


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ("mechanic", "as in agent=mechanic"),
        ("agent=", "as in agent=mechanic"),
        ("doer=mechanic", "doer"),
        ("patient=tyre", "cannot also be given"),
        ("agent=mechanic,subj=clerk", "given twice"),
    ],
)
def test_a_bad_context_is_refused(given, cause, checks, rolebook):
    status, out, err = rolebook("fit", "check", "obj", "brake", "--space", checks, "--given", given)
    assert (status, out) == (2, "") and cause in err
