import json
import re
from pathlib import Path

import jupytext
import nbformat
import pytest

from helpers.fit import PAPER_METHODS, TEST_SETS, ThematicFit
from helpers.implicit import induced_manifest
from helpers.lessons import NAMES, corpus_words
from helpers.results import recorded
from helpers.sources import catalogue
from rolebook.notebooks import declared_parameters, parameters_of, read_notebook

ROOT = Path(__file__).parents[1]
NOTEBOOKS = sorted(
    {
        f.with_suffix("")
        for f in ROOT.glob("notebooks/**/*.*py*")
        if f.suffix in (".py", ".ipynb") and {".ipynb_checkpoints", "records"}.isdisjoint(f.parts)
    }
)


def content(notebook):
    cells = [(c.cell_type, c.source, c.metadata.get("tags")) for c in notebook.cells]
    return cells, notebook.metadata.get("rolebook")


@pytest.mark.parametrize("stem", NOTEBOOKS, ids=lambda stem: stem.name)
def test_a_pair_is_in_step_clean_and_in_the_book(stem):
    script, notebook = (
        jupytext.read(stem.with_suffix(".py")),
        nbformat.read(stem.with_suffix(".ipynb"), 4),
    )
    assert content(notebook) == content(script), "run: make sync"
    assert not any(cell.get("outputs") for cell in notebook.cells)
    assert notebook.metadata.kernelspec.name == "python3"
    assert f" {stem.relative_to(ROOT).as_posix()}\n" in (ROOT / "_toc.yml").read_text()
    allowed = {"parser", "nltk_data", "encoder"}
    if stem.parent.name == "experiments":
        allowed |= {*catalogue(), "framenet", "consensus"}
    assert set(notebook.metadata.rolebook.needs) <= allowed


def test_the_readme_repeats_the_recorded_figures():
    rows = (
        recorded("thematic_fit", "correlations")
        .query("role == 'all' and space == 'typedm'")
        .set_index(["method", "ratings"])
    )
    readme = (ROOT / "README.md").read_text()
    for method in (*PAPER_METHODS, "frequency", "lmi"):
        figures = " | ".join(f"{rows.loc[(method, name), 'rho']:.2f}" for name in TEST_SETS)
        assert re.search(rf"{NAMES[method]}[^|]*\| {figures} \|", readme), figures
    for method in ("smoothed", "quick"):
        ours = recorded("pooled_methods", "correlations").query("role == 'all'")
        rho = ours.query("method == @method").set_index("ratings")["rho"]
        figures = " | ".join(f"{rho[name]:.2f}" for name in TEST_SETS)
        assert f"**{method}** (ours) | {figures} |" in readme
    right = recorded("pooled_methods", "pairs").set_index(["data", "method"])["accuracy"][
        "Bicknell"
    ]
    assert (
        f"{right['consensus']:.0%} of Bicknell's pairs, and `quick` {right['quick']:.0%}" in readme
    )
    fresh = ours.query("method == 'quick'").set_index("ratings")["rho"].filter(like="recipients")
    assert "{:.2f} for a verb alone and {:.2f} in the whole event".format(*fresh) in readme
    coverage = (rows["covered"] / rows["items"])["kclusters"]
    assert " | ".join(f"{coverage[name]:.1%}" for name in TEST_SETS) in readme
    prose = " ".join(readme.split())
    articles = induced_manifest(model="neural")["articles"]
    core = recorded("neural_induction", "precision").set_index("model").loc["neural"]
    assert f"{articles:,} news articles we induce {core.instances:,.0f} core roles" in prose
    assert f"of which {core.precision:.0f}% are right" in prose
    recipe = recorded("verdicts", "verdicts").set_index("name")["difference"]["recipe"]
    assert f"recipe is right {100 * recipe:.0f}% of the time" in prose
    linked = recorded("neural_linking", "neural_linking").set_index(["data", "system"])
    names = {"recipes": "RISeC", "tne": "TNE", "x-amr": "X-AMR", "semeval": "SemEval"}
    for data, name in (names | {"gaps": "model-labelled"}).items():
        f1 = linked.loc[data, "f1"][["neural", "linear", "baseline"]]
        assert f"({name}) | {' | '.join(f'{each:.2f}' for each in f1)} |" in readme
    for data in ("gaps", "recipes"):
        default = linked.loc[f"{data}, default", "neural"]
        assert (
            f"{default.precision:.0%} of its links are right, and it finds {default.recall:.0%}"
            in prose
        )
    gains = recorded("experiment1", "experiment1").set_index(["linker", "data", "extra"])["gain"]
    worth = recorded("experiment1", "worth").set_index("linker")["worth"]["neural head"]
    assert f"F1 rises by {gains['neural head', 'news', 'induced']:.3f}" in prose
    assert f"is worth {worth:.1f} of a labelled one" in prose
    fair = recorded("omission", "omission").set_index("system").loc["full"]
    assert (
        f"On {fair.pairs:,} pairs that are drawn fairly, the paper's model scores {fair.f1:.2f}"
        in prose
    )
    readers = recorded("omission", "checks").set_index("subset")["share"]["all the pairs"]
    assert f"model readers score {readers:.2f}" in prose
    transferred = recorded("omission", "omission").set_index("system")["f1"].filter(like="from ind")
    assert f"induced data, it has the {transferred.item():.2f} of chance" in prose


def test_the_readme_opens_with_what_the_commands_give(typedm):
    readme, model = (ROOT / "README.md").read_text(), ThematicFit(typedm, "quick")
    for noun in ("fork", "spoon", "violin"):
        assert f"{noun:8} {model.score('eat', 'instrument', noun):.3f}" in readme
    links = recorded("neural_linking", "examples").query("predicate == 'visit'")
    restored = " ".join(f"[{filler}]" for filler in links["filler"][:2])
    assert links["document"].iloc[0].replace("visit", f"visit **{restored}**") in readme


def test_the_curve_over_corpus_size_ends_at_the_shipped_space():
    curve = recorded("corpus_size", "curve").query("ratings == 'pado' and method == 'smoothed'")
    assert curve["words"].iloc[-1] == corpus_words("typedm")
    assert (curve["words"].iloc[-1] / curve["words"]).tolist() == pytest.approx(
        [64, 16, 4, 1], 0.25
    )
    scored = recorded("new_methods", "correlations").set_index(["method", "ratings", "role"])
    assert curve["rho"].iloc[-1] == pytest.approx(
        scored["rho"]["smoothed", "pado", "all"], abs=0.02
    )


def test_shipped_data_is_small_and_versioned():
    sizes = [file.stat().st_size for file in (ROOT / "data").rglob("*") if file.is_file()]
    assert sum(sizes) < 80e6 and max(sizes) < 25e6
    for folder in ROOT.glob("data/*/*/"):
        assert {"format_version", "settings", "command"} <= set(
            json.loads((folder / "manifest.json").read_text())
        )


@pytest.mark.parametrize("script", sorted(ROOT.glob("notebooks/**/*.py")), ids=lambda f: f.stem)
def test_papermill_reads_every_parameter_with_its_default_and_meaning(script):
    # It cannot read a line with a second equals sign, nor a comment that is not on the last line.
    notebook, assigned = read_notebook(script), {}
    for cell in notebook.cells:
        if "parameters" in cell.metadata.get("tags", []):
            exec(cell.source, {}, assigned)
    assert declared_parameters(notebook) == assigned
    assert [each.name for each in parameters_of(notebook) if not each.meaning] == []
