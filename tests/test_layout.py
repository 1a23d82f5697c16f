"""The shape of the package: what may import what, and what is public."""

import ast
import inspect
import os
import re
import subprocess
import sys
from graphlib import TopologicalSorter
from importlib import import_module
from pathlib import Path
from types import SimpleNamespace

import pytest

from helpers.fit import PAPER_METHODS, Fit, ThematicFit, methods
from helpers.io.paths import NOTEBOOKS, PACKAGE

# Each part imports only from those before it.
ORDER = """_released errors __init__ io sources stats results checks text memory fit implicit
    datasets training replication lessons charts publish cli __main__""".split()  # noqa: SIM905


def module_name(file):
    return ".".join(file.relative_to(PACKAGE.parent).with_suffix("").parts).removesuffix(
        ".__init__"
    )


MODULES = {module_name(file): file for file in PACKAGE.rglob("*.py")}
PUBLIC = [name for name, file in MODULES.items() if "\n__all__ = " in file.read_text()]


def imported(file):
    """Each module and name that a file takes from the package, wherever in the file."""
    for node in ast.walk(ast.parse(file.read_text())):
        if isinstance(node, ast.ImportFrom) and node.module.startswith("helpers"):
            yield from ((node.module, alias.name) for alias in node.names)
        elif isinstance(node, ast.Import):
            yield from ((a.name, "") for a in node.names if a.name.startswith("helpers"))


def uses(file):
    return {f"{m}.{name}" if f"{m}.{name}" in MODULES else m for m, name in imported(file)}


def rank(module):
    return ORDER.index([*module.split("."), "__init__"][1])


def test_imports_run_one_way():
    upward = [
        (m, used) for m, file in MODULES.items() for used in uses(file) if rank(used) > rank(m)
    ]
    assert upward == []


def test_no_modules_import_each_other_in_a_circle():
    graph = {module: uses(file) for module, file in MODULES.items()}
    assert set(TopologicalSorter(graph).static_order()) == set(MODULES)


def test_there_are_few_loose_modules():
    assert len(list(PACKAGE.glob("*.py"))) <= 8


@pytest.mark.parametrize("lesson", sorted(NOTEBOOKS.glob("*.py")), ids=lambda file: file.stem)
def test_a_lesson_imports_public_names_only(lesson):
    for module, name in imported(lesson):
        if f"{module}.{name}" not in PUBLIC:
            assert name in getattr(import_module(module), "__all__", ()), (module, name)


@pytest.mark.parametrize("module", sorted(set(PUBLIC) - {"rolebook.cli"}))
def test_a_public_function_says_what_each_parameter_is(module):
    found = [getattr(import_module(module), name) for name in import_module(module).__all__]
    if not module.startswith("helpers.lessons"):
        classes = [each for each in found if inspect.isclass(each)]
        found += [v for each in classes for name, v in vars(each).items() if name[0] != "_"]
    for function in filter(inspect.isfunction, found):
        for name in set(inspect.signature(function).parameters) - {"self"}:
            assert re.search(rf"`{name}`|^ *{name}:", function.__doc__, re.M), (function, name)


def test_a_method_is_one_module_and_one_row(monkeypatch, toy_file, rolebook):
    def scorer(settings):
        return SimpleNamespace(fits=lambda items: [Fit(*i[:3], len(i.noun)) for i in items])

    monkeypatch.setitem(sys.modules, "length", SimpleNamespace(scorer=scorer))
    monkeypatch.setitem(methods.TABLE, "length", methods.Method("Length", "length"))
    assert ThematicFit(toy_file, "Length").score("cut", "patient", "bread") == 5
    assert (
        ",4.0," in rolebook("fit", "cut", "obj", "cake", "--method", "length", "--format", "csv")[1]
    )
    assert PAPER_METHODS == ("centroid", "onebest", "2clusters", "kclusters")


def test_the_reading_order_names_files_that_exist():
    guide = (Path(__file__).parents[1] / "book/contributing.md").read_text()
    files = re.findall(r"^\| \d+ \| `(\S+)`", guide, re.M)
    assert len(files) == 12 and all((PACKAGE / file).is_file() for file in files)


@pytest.mark.parametrize(
    ("named", "used"), [("/usr", "micromamba"), ("/opt/my-conda", "/opt/my-conda")]
)
def test_make_takes_conda_from_the_environment_only_if_it_is_no_folder(named, used, tmp_path):
    (tmp_path / "micromamba").touch(0o755)
    own = {"CONDA": named, "PATH": f"{tmp_path}:{os.environ['PATH']}"}
    command = ["make", "--dry-run", "--always-make", "packages"]
    printed = subprocess.check_output(command, cwd=Path(__file__).parents[1], env=own, text=True)
    assert f'{used}" env create' in printed
