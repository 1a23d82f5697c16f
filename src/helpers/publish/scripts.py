"""A Sphinx extension that keeps unused scripts off the book's pages."""

from typing import Any

from sphinx.application import Sphinx


def setup(app: Sphinx) -> dict[str, bool]:
    """Sphinx calls this for each extension in _config.yml."""
    app.connect("html-page-context", _drop_scripts, priority=900)
    return {"parallel_read_safe": True, "parallel_write_safe": True}


def _drop_scripts(
    _app: Sphinx, _page: str, _template: str, context: dict[str, Any], _: Any
) -> None:
    # Jupyter Book always adds Thebe, and twice, which is an error in the browser.
    unused = ["thebe"] if "rolebook-chart" in context.get("body", "") else ["thebe", "vega.js"]
    context["script_files"] = [
        script
        for script in context["script_files"]
        if not any(name in f"{script.filename}{script.attributes}" for name in unused)
    ]
