"""The shape of the two packages: what may import what, and what is public."""

import ast
import inspect
import os
import re
import subprocess
from collections import Counter
from graphlib import TopologicalSorter
from importlib import import_module
from pathlib import Path

import pytest

from helpers import __version__
from helpers.io.paths import NOTEBOOKS, PACKAGE

ROOT = Path(__file__).parents[1]
# Each part imports only from those before it.
ORDER = {
    "helpers": "errors __init__ io sources stats results checks text memory fit implicit lessons charts",
    "rolebook": "__init__ workers notebooks records corpora texts datasets training replication publish cli __main__",
}  # fmt: skip
PARTS = [f"{package}.{part}" for package, parts in ORDER.items() for part in parts.split()]


def module_name(file):
    parts = file.relative_to(PACKAGE.parent).with_suffix("").parts
    return ".".join(parts).removesuffix(".__init__")


MODULES = {module_name(file): file for file in PACKAGE.parent.rglob("*.py")}
PUBLIC = [name for name, file in MODULES.items() if "\n__all__ = " in file.read_text()]


def imported(file):
    """Each module and name that a file takes from the packages, as it runs."""
    source = re.sub(r"if TYPE_CHECKING:\n(    .*\n)+", "", file.read_text())
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.ImportFrom) and node.module.startswith((*ORDER,)):
            yield from ((node.module, alias.name) for alias in node.names)
        elif isinstance(node, ast.Import):
            yield from ((a.name, "") for a in node.names if a.name.startswith((*ORDER,)))


def uses(file):
    return {f"{m}.{name}" if f"{m}.{name}" in MODULES else m for m, name in imported(file)}


def rank(module):
    return PARTS.index(".".join([*module.split("."), "__init__"][:2]))


def test_imports_run_one_way_and_never_in_a_circle():
    graph = {module: uses(file) for module, file in MODULES.items()}
    assert [(m, used) for m in graph for used in graph[m] if rank(used) > rank(m)] == []
    assert set(TopologicalSorter(graph).static_order()) == set(MODULES)


def test_no_two_classes_share_a_name():
    names = [n for f in MODULES.values() for n in re.findall(r"^class (\w+)", f.read_text(), re.M)]
    assert [name for name, count in Counter(names).items() if count > 1] == []


@pytest.mark.parametrize("lesson", sorted(NOTEBOOKS.glob("*.py")), ids=lambda file: file.stem)
def test_a_lesson_imports_only_public_names_of_helpers(lesson):
    for module, name in imported(lesson):
        assert module.startswith("helpers")
        if f"{module}.{name}" not in PUBLIC:
            assert name in getattr(import_module(module), "__all__", ()), (module, name)


@pytest.mark.parametrize("module", [name for name in sorted(PUBLIC) if name.startswith("helpers")])
def test_a_public_function_says_what_each_parameter_is(module):
    found = [getattr(import_module(module), name) for name in import_module(module).__all__]
    if not module.startswith("helpers.lessons"):
        classes = [each for each in found if inspect.isclass(each)]
        found += [v for each in classes for name, v in vars(each).items() if name[0] != "_"]
    for function in filter(inspect.isfunction, found):
        for name in set(inspect.signature(function).parameters) - {"self"}:
            assert re.search(rf"`{name}`|^ *{name}:", function.__doc__, re.M), (function, name)


@pytest.mark.parametrize("page", ["README.md", "book/contributing.md"])
def test_the_files_to_read_exist(page):
    files = re.findall(r"(?:\(src/helpers/|^\| `)([\w/]+\.py)", (ROOT / page).read_text(), re.M)
    assert files and [file for file in files if not (PACKAGE / file).is_file()] == []


def test_the_version_is_cited_and_has_its_changes():
    assert f"\nversion: {__version__}\n" in (ROOT / "CITATION.cff").read_text()
    assert f"\n## {__version__}\n" in (ROOT / "CHANGELOG.md").read_text()


@pytest.mark.parametrize(
    ("named", "used"), [("/usr", "micromamba"), ("/opt/my-conda", "/opt/my-conda")]
)
def test_make_takes_conda_from_the_environment_only_if_it_is_no_folder(named, used, tmp_path):
    (tmp_path / "micromamba").touch(0o755)
    environment = {"CONDA": named, "PATH": f"{tmp_path}:{os.environ['PATH']}"}
    command = ["make", "--dry-run", "--always-make", "packages"]
    printed = subprocess.check_output(command, cwd=ROOT, env=environment, text=True)
    assert f'{used}" env create' in printed
