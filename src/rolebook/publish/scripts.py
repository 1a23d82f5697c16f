"""A Sphinx extension that keeps unused scripts, and Python's own docstrings, off the pages."""

from typing import Any

from sphinx.application import Sphinx

_NEEDED_BY = {"rolebook-chart": ["vega.js"], "rolebook-question": ["quick.js", "question.js"]}


def setup(app: Sphinx) -> dict[str, bool]:
    """Sphinx calls this for each extension in _config.yml."""
    # As a picture, a formula can shrink to fit a phone. sphinx-mathjax-offline ignores _config.yml.
    app.config.mathjax_path = "mathjax/tex-svg.js"
    app.connect("html-page-context", _drop_scripts, priority=900)
    app.connect("autodoc-skip-member", _is_bare_field)
    return {"parallel_read_safe": True, "parallel_write_safe": True}


def _is_bare_field(_app: Sphinx, _what: str, _name: str, member: Any, *_: Any) -> bool | None:
    return True if (member.__doc__ or "").startswith("Alias for field") else None


def _drop_scripts(
    _app: Sphinx, _page: str, _template: str, context: dict[str, Any], _: Any
) -> None:
    # Jupyter Book always adds Thebe, and twice, which is an error in the browser.
    unused = ["thebe"]
    for element, scripts in _NEEDED_BY.items():
        if element not in context.get("body", ""):
            unused += scripts
    context["script_files"] = [
        script
        for script in context["script_files"]
        if not any(name in f"{script.filename}{script.attributes}" for name in unused)
    ]
