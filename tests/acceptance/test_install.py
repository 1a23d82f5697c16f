"""Installs the package as a user would, far from the checkout, and then uses it with no network."""

import json
import os
import socket
import subprocess
import sys
from pathlib import Path

import pytest
from openpyxl import load_workbook

ROOT = Path(__file__).parents[2]
STIMULI = "verb;role;noun;rating\neat;patient;soup;6,5\neat;patient;idea;1\ndrink;patient;tea;7\n"
CONLLU = "".join(
    f"1\t{noun}\t{noun}\tNOUN\tNN\t_\t2\tnsubj\t_\t_\n2\t{verb}\t{verb}\tVERB\tVB\t_\t0\troot\t_\t_\n\n"
    for noun, verb in [("dog", "bark"), ("cat", "purr")]
)


def pip(python, *arguments):
    command = [python, "-m", "pip", "--quiet", *map(str, arguments)]
    subprocess.run(command, check=True, env=os.environ | {"PYTHONPATH": ""})


@pytest.fixture(scope="session")
def environment(tmp_path_factory):
    folder = tmp_path_factory.mktemp("venv")
    subprocess.run([sys.executable, "-m", "venv", folder], check=True)
    return folder


@pytest.fixture(scope="module")
def installed(request, environment, tmp_path_factory):
    """The wheel, and then git, in one environment, so that the dependencies are fetched once."""
    python, source = environment / "bin/python", f"git+{ROOT.as_uri()}"
    if getattr(request, "param", "wheel") == "wheel":
        pip(
            python,
            "wheel",
            "--no-deps",
            "--wheel-dir",
            dist := tmp_path_factory.mktemp("dist"),
            ROOT,
        )
        (source,) = dist.glob("*.whl")
    pip(python, "install", "--no-compile", source)
    yield environment / "bin"
    pip(python, "uninstall", "--yes", "rolebook")


@pytest.fixture
def run(installed, tmp_path):
    """A command in an empty folder and home, whose every download goes to a closed port."""
    (tmp_path / "mine.csv").write_text(STIMULI)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        proxy = f"http://127.0.0.1:{closed.getsockname()[1]}"
        bare = {
            "HOME": str(tmp_path),
            "PATH": os.defpath,
            "http_proxy": proxy,
            "https_proxy": proxy,
        }

        def command(line, status=0):
            program, *arguments = line.split()
            done = subprocess.run(
                [installed / program, *arguments],
                cwd=tmp_path,
                env=bare,
                capture_output=True,
                text=True,
            )
            assert done.returncode == status, done.stderr
            return done.stderr if status else done.stdout

        yield command


def test_it_scores_and_evaluates_a_users_file(run, tmp_path):
    run("rolebook score mine.csv --method smoothed --out scored.xlsx")
    soup, idea, _ = (cell.value for cell in load_workbook(tmp_path / "scored.xlsx").active["E"][1:])
    assert soup > idea
    overall = json.loads(run("rolebook evaluate mine.csv --format json"))[-1]
    assert overall["covered"] == 3 and overall["rho"] > 0


def test_it_runs_lessons_and_writes_the_course(run, tmp_path):
    run("rolebook run centroid -p verb drink --out drink.html")
    assert "<em>water</em>" in (tmp_path / "drink.html").read_text()
    run("rolebook run stimuli -p file mine.csv --out report.html")
    assert "3 items and 2 verbs" in (tmp_path / "report.html").read_text()
    run("rolebook init course --student")
    run("papermill course/notebooks/vrc.ipynb done.ipynb")
    assert "Not yet" in (tmp_path / "done.ipynb").read_text()


def test_conllu_needs_no_parser(run, tmp_path):
    (tmp_path / "a.conllu").write_text(CONLLU)
    run("rolebook space a.conllu --kind typedm --out spaces")
    run("rolebook export spaces/typedm --out triples.txt")
    assert "dog-n\tsbj_intr\tbark-v\t" in (tmp_path / "triples.txt").read_text()


def test_spacy_finds_the_linker_by_its_entry_point(run, tmp_path):
    code = "import spacy; print(spacy.blank('en').has_factory('rolebook_linker'))"
    (tmp_path / "factories.py").write_text(code)
    assert run("python factories.py").strip() == "True"


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("roles Hello", "python -m spacy download"),
        ("space mine.csv --out spaces", "python -m spacy download"),
        ("run typedm", "python -m spacy download"),
        ("link mine.csv", "python -m "),
        ("induce mine.csv mine.csv", "python -m "),
        ("fit eat patient soup --given agent=boy --method consensus", "install"),
    ],
)
def test_what_is_missing_is_said_in_one_line(run, line, advice):
    (message,) = run(f"rolebook {line}", status=2).splitlines()
    assert advice in message


@pytest.mark.parametrize("installed", ["git"], indirect=True)
def test_the_last_commit_installs_from_git_with_its_data_and_notebooks(run, tmp_path):
    assert "quick,typedm" in run("rolebook score mine.csv --format csv")
    run("rolebook init course")
    assert (tmp_path / "course/notebooks/vrc.ipynb").is_file()
