"""Some lessons as a reader runs them: by plain papermill, in a process of their own."""

import subprocess
import sys
from pathlib import Path

import nbformat

from helpers.charts.theme import VEGA_LITE
from helpers.memory import bare

ROOT = Path(__file__).parents[2]


def papermill(name, out, **parameters):
    flags = [part for item in parameters.items() for part in ("-p", *map(str, item))]
    command = [sys.executable, "-m", "papermill", f"notebooks/{name}.ipynb", out, *flags]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr[-2000:]
    shown = [
        o.get("data", {}) for cell in nbformat.read(out, 4).cells for o in cell.get("outputs", [])
    ]
    assert all(data[VEGA_LITE]["description"] for data in shown if VEGA_LITE in data)
    return " ".join(data.get("text/markdown", "") for data in shown)


def test_plain_papermill_shows_the_fillers_of_the_verb_it_is_given(tmp_path, typedm):
    prose = papermill("centroid", tmp_path / "out.ipynb", verb="drink", role="patient", n=12)
    assert all(
        f"*{bare(filler)}*" in prose for filler in typedm.fillers("drink", "patient", 12).index
    )


def test_a_lesson_follows_the_text_it_is_given(tmp_path):
    text = "Police searched the <b>farm on Friday. Two men were arrested."
    assert "*arrested*" in papermill("linker", tmp_path / "out.ipynb", text=text)
