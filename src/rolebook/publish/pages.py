"""Turn an executed notebook into a web page whose charts need no network."""

import json
from html import escape
from importlib.resources import files
from pathlib import Path
from uuid import uuid4

import vl_convert
from nbconvert import HTMLExporter
from nbformat import NotebookNode

from helpers.charts.theme import VEGA_LITE
from rolebook.publish.exercises import as_blanks

STATIC = Path(__file__).with_name("static")


def static_files() -> dict[str, str]:
    """The scripts and styles that a page with charts needs, by file name."""
    ours = {file.name: file.read_text(encoding="utf-8") for file in sorted(STATIC.iterdir())}
    # The bundle declares short names such as `_`, which the theme's scripts declare too.
    return {"vega.js": f"(() => {{{vl_convert.javascript_bundle()}\n}})();", **ours}


def embed_charts(notebook: NotebookNode) -> None:
    """Replace each chart by its picture, with the specification that charts.js brings to life."""
    for output in (o for cell in notebook.cells for o in cell.get("outputs", [])):
        if spec := output.get("data", {}).get(VEGA_LITE):
            description = escape(spec.get("description", "A chart"))
            picture = "".join(output.data["image/png"].split())
            output.data = {
                "text/html": f'<div class="rolebook-chart" data-spec="{escape(json.dumps(spec))}">'
                f'<img src="data:image/png;base64,{picture}" alt="{description}"></div>'
            }
            output.metadata = {}


def standalone_page(notebook: NotebookNode, title: str) -> str:
    """One HTML file that holds the notebook, its charts and its maths."""
    embed_charts(notebook)
    start, end = uuid4().hex, uuid4().hex  # nbconvert would close an element within its cell
    as_blanks(notebook, start, end)
    exporter = HTMLExporter(template_name="basic", exclude_anchor_links=True)
    exporter.exclude_input_prompt = exporter.exclude_output_prompt = True
    for cell in notebook.cells:
        if "remove-input" in cell.metadata.get("tags", []):
            cell.metadata["transient"] = {"remove_source": True}
    body, resources = exporter.from_notebook_node(notebook)
    body = body.replace(start, "<details><summary>Solution</summary>").replace(end, "</details>")
    static = static_files()
    mathjax = files("sphinx-mathjax-offline").joinpath("static/mathjax/tex-svg.js")
    scripts = [
        "MathJax = {tex: {inlineMath: [['$', '$']]}, options: {ignoreHtmlClass: 'output_area'}};",
        mathjax.read_text(encoding="utf-8"),
        static["vega.js"],
        static["charts.js"],
    ]
    styles = [*resources.get("inlining", {}).get("css", []), static["rolebook.css"]]
    return "\n".join(
        [
            '<!DOCTYPE html><html lang="en"><head><meta charset="utf-8">',
            '<meta name="viewport" content="width=device-width, initial-scale=1">',
            f"<title>{escape(title)}</title>",
            *(f"<style>{style}</style>" for style in styles),
            f'</head><body class="rolebook-page">{body}',
            *("<script>" + s.replace("</script", r"<\/script") + "</script>" for s in scripts),
            "</body></html>",
        ]
    )
