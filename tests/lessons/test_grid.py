"""Every lesson over a grid of parameters, and every exercise. They run in this process, for speed."""

import ast
import re
from itertools import product
from pathlib import Path

import altair as alt
import joblib
import pytest

from helpers import RolebookError, lessons
from helpers.fit import TEST_SETS
from helpers.memory import bare, open_space
from rolebook.notebooks import declared_parameters, read_notebook
from rolebook.publish.exercises import Exercise, for_students, grouped, has_tag

FOLDER = Path(__file__).parents[2] / "notebooks"
LESSONS = {path.stem: read_notebook(path) for path in sorted(FOLDER.glob("*.py"))}
del LESSONS["speed"]  # a page of the manual, with no parameters
EXERCISES = {
    name: [part for part in grouped(notebook) if isinstance(part, Exercise)]
    for name, notebook in LESSONS.items()
}

RARE = "whittle"
POINTS = [
    {"verb": RARE, "role": "patient", "space": "typedm"},
    {"verb": "sing", "role": "agent", "space": "sddm"},
    {"verb": "kill", "role": "instrument", "space": "sddmx"},
    {"verb": "sleep", "role": "location", "space": "typedm"},
]
TEXTS = {
    "first": "The bank made an offer for the <old> mill on Friday. The owners refused $5 & more.",
    "second": "The owners refused the bank's offer, and the mill will stay open until the winter.",
}
GRIDS = {
    "welcome": POINTS[1:2],
    "explorer": [{"verb": "sleep", "role": "location", "space": "sddm"}],
    "stimuli": [{"space": "sddm", "methods": "centroid", "by": "verb"}, {"space": "sddmx"}],
    "ratings": [{"ratings": TEST_SETS[1], "seed": 1}],
    "distributional_memory": [{"noun": "ladle", "space": "sddm"}],
    "typedm": POINTS[:1],
    "semantic_roles": [{"sentence": "Hello!", "verb": RARE, "role": "patient"}],
    "centroid": POINTS[:2],
    "onebest": POINTS[2:],
    "clustering": POINTS[::2],
    "vrc": POINTS[1::2],
    "results": [{"ratings": "greenberg", "space": "sddmx", "claim": "kclusters-every-n"}],
    "smoothing": POINTS[::3],
    "design": [{"verbs": "give, Hand Over", "role": "recipient", "noun_class": "animal"}],
    "implicit_arguments": [{"text": "Rain fell."}],
    "alignment": [TEXTS | {"threshold": 0.999}],
    "coreference": [{"first": "Hello!", "second": "Goodbye."}],
    "induction": [TEXTS | {"without": "guards"}],
    "linker": [{"text": TEXTS["first"]}, {"text": "Hello!"}],
    "neural_linker": [{"text": TEXTS["first"], "min_confidence": 1}],
    "replicated": [{"ours": True}],
    "coherence": [{"text": "The bank made an offer. The owners refused [the offer]."}],
}
RUNS = [
    (name, {key: point[key] for key in point if key in declared_parameters(LESSONS[name])})
    for name, points in GRIDS.items()
    for point in points
]
IMPOSSIBLE = {
    "verb": "zzyzx",
    "verbs": "eat, zzyzx",
    "noun_class": "plant",
    "role": "victim",
    "space": "nowhere",
    "n": 0,
    "method": "guess",
    "methods": "guess",
    "ratings": "mine",
    "claim": "all",
    "subset": "some",
    "text": " ",
    "first": " ",
    "second": "word " * 401,
    "sentence": " ",
    "threshold": 2,
    "min_confidence": 2,
    "gap": 99,
    "without": "zzyzx",
    "file": "missing.csv",
    "seed": -1,
}


def display(*values):
    for value in values:
        if isinstance(value, alt.TopLevelMixin):
            lessons.say(value.to_dict(validate=False)["description"])


def run_cells(cells, parameters=None, variables=None):
    variables = {} if variables is None else variables
    for cell in (cell for cell in cells if cell.cell_type == "code"):
        *body, last = ast.parse(cell.source).body
        shown = last.value if isinstance(last, ast.Expr) else None
        exec(compile(ast.Module(body if shown else [*body, last], []), "cell", "exec"), variables)
        display(shown and eval(compile(ast.Expression(shown), "cell", "eval"), variables))
        if has_tag(cell, "parameters"):
            variables |= parameters or {}
    return variables


@pytest.fixture
def said(monkeypatch):
    """The computed prose and the charts' titles."""
    lines = []
    monkeypatch.setenv("ROLEBOOK_STRICT", "1")
    monkeypatch.setattr(lessons, "Markdown", lines.append)
    monkeypatch.setattr("IPython.display.display", display)
    return lines


def test_every_lesson_is_in_the_grid():
    assert set(GRIDS) == set(LESSONS)


@pytest.mark.parametrize("name", ["centroid", "onebest", "clustering", "vrc"])
def test_a_lesson_survives_a_tiny_space_with_one_filler(name, said, toy_file):
    run_cells(LESSONS[name].cells, {"verb": "cut", "role": "with", "space": str(toy_file)})
    assert "*knife*" in " ".join(said)


@pytest.mark.parametrize(("name", "parameters"), RUNS, ids=lambda value: str(value)[:60])
def test_a_lesson_follows_its_parameters(name, parameters, said):
    variables = run_cells(LESSONS[name].cells, parameters)
    prose = " ".join(said)
    assert not re.search(r"\b(nan|inf)\b|\*None", prose), prose
    if result := LESSONS[name].metadata.rolebook.get("result"):
        assert result in variables
    if "verb" in parameters and name != "explorer":
        verb, role = parameters["verb"], parameters.get("role")
        assert f"“{verb}”" in prose
        assert (
            f"“{declared_parameters(LESSONS[name])['verb']}”" not in prose or name == "clustering"
        )
        if name in ("welcome", "typedm", "centroid", "onebest", "clustering", "vrc"):
            heaviest = open_space(parameters["space"]).fillers(verb, role, 1).index[0]
            assert f"*{bare(heaviest)}*" in prose


@pytest.mark.parametrize(
    ("name", "parameter"),
    [(n, p) for n, book in LESSONS.items() for p in declared_parameters(book) if p in IMPOSSIBLE],
)
def test_an_impossible_choice_is_refused_in_the_first_cell(name, parameter, said):
    parameters, first, *_ = (cell for cell in LESSONS[name].cells if cell.cell_type == "code")
    with pytest.raises(RolebookError):
        run_cells([parameters, first], {parameter: IMPOSSIBLE[parameter]})


def calls_of(cells, function, variables):
    """Run checks that must pass. Gives what the function returned, by a digest of its inputs."""
    returned = {}

    def watched(*inputs):
        digest = joblib.hash(inputs)
        returned[digest] = function(*inputs)
        return returned[digest]

    variables[function.__name__] = watched
    run_cells(cells, variables=variables)
    return returned


@pytest.mark.parametrize("name", [name for name in LESSONS if EXERCISES[name]])
def test_checks_pass_on_the_answer_and_hidden_ones_need_other_inputs(name, capsys):
    coding = [exercise for exercise in EXERCISES[name] if exercise.tagged("check")]
    variables = run_cells(for_students(LESSONS[name]).cells)
    out, err = capsys.readouterr()
    assert err.count("Not yet") == len(coding) and "Right." not in out
    for exercise in coding:
        (answer,) = exercise.tagged("answer")
        called = re.search(r"^def (\w+)", answer.source, re.MULTILINE)[1]
        right = run_cells([answer], variables=variables)[called]
        checks = exercise.tagged("check", "hidden-check")
        visible, *hidden = (calls_of([cell], right, variables) for cell in checks)
        assert capsys.readouterr() == ("Right.\n" * len(checks), "")
        assert all(calls and not calls.keys() & visible.keys() for calls in hidden)
        # No answer to a visible case, typed in as a constant, gets past either check.
        for constant, cell in product(visible.values(), checks):
            variables[called] = lambda *_, constant=constant: constant
            with pytest.raises(AssertionError):
                run_cells([cell], variables=variables)
        variables[called] = right
        run_cells([checks[0], *exercise.tagged("solution")], variables=variables)
        capsys.readouterr()


def test_every_exercise_has_a_title_a_solution_and_for_code_a_check():
    every = [exercise for found in EXERCISES.values() for exercise in found]
    for exercise in every:
        assert re.match(r"\*\*(Pencil|Think|Code|Project): ", exercise.question.source)
        assert exercise.tagged("answer", "solution")
        if any(cell.cell_type == "code" for cell in exercise.cells):
            assert len(exercise.tagged("answer")) == len(exercise.tagged("check")) == 1
            assert exercise.tagged("hidden-check"), exercise.question.source


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("verb;noun;role\neat;fork;instrument\neat;zzyzx;patient", ["quick 1 (50%)", "With a column"]),
        ("verb,role,noun,condition\neat,patient,bread,\neat,patient,idea,x", ["“x” scores highest"]),
        ("verb,noun,role,rating\nzzyzx,<b>,agent,3", ["quick 0 (0%)", "With a column"]),
        (
            "Study 2\n\nVerb;Role;Noun;Rating;Condition\neat;patient;soup;6,5;a\neat;patient;idea;1;b\n"
            "eat;patient;stone;NA;b\ndrink;patient;tea;7;a\ndrink;patient;ink;;b\ndrink;patient;law;1,5;b",
            ["6 items and 2 verbs", "“a” scores highest", "cannot tell"],
        ),
        (
            "rater,verb,role,noun,rating\n" + "".join(f"{p},{v},patient,{n},{r + p / 9}\n" for p in range(4) for v, n, r in [("eat", "soup", 6), ("eat", "idea", 1), ("drink", "tea", 5), ("drink", "law", 2)]),
            ["16 ratings of 4 items", "reliability is 1.00", "cannot tell"],
        ),
    ],
)  # fmt: skip
def test_the_report_on_a_users_stimuli(content, expected, said, tmp_path):
    (file := tmp_path / "mine.csv").write_text(content)
    run_cells(LESSONS["stimuli"].cells, {"file": str(file), "out": str(tmp_path / "out.csv")})
    assert all(phrase in " ".join(said) for phrase in expected), said
    assert (
        (tmp_path / "out.csv")
        .read_text()
        .partition("\n")[0]
        .endswith(",note,method,space,rolebook_version")
    )
    with pytest.raises(RolebookError, match="would replace the input"):
        run_cells(LESSONS["stimuli"].cells, {"file": str(file), "out": str(file)})
    assert file.read_text() == content
