"""The links that need the repository's address, which only a GitHub workflow knows."""

import os
import posixpath
import re
from typing import Any

from nbformat import NotebookNode

# A link to another page of the book, in Markdown.
_LINK = re.compile(r"\[([^][]+)\]\(([\w./-]+)\.(?:ipynb|md)(#[\w-]+)?\)")


def repository() -> str | None:
    """The address of the repository that is being built, if any."""
    server, name = os.environ.get("GITHUB_SERVER_URL"), os.environ.get("GITHUB_REPOSITORY")
    return f"{server}/{name}" if server and name else None


def with_repository(config: dict[str, Any]) -> dict[str, Any]:
    """Jupyter Book's settings, with buttons for the repository and for Binder."""
    if not (url := repository()):
        return config
    return config | {
        "repository": {"url": url, "branch": os.environ.get("GITHUB_SHA", "main")},
        "launch_buttons": {
            "binderhub_url": "https://mybinder.org",
            "notebook_interface": "jupyterlab",
        },
        "html": config.get("html", {}) | {"use_repository_button": True},
    }


def how_to_install() -> str:
    """A note for the top of a downloaded notebook."""
    url = repository()
    command = f"`pip install git+{url}`" if url else "`pip install .` in a clone of the project"
    more = "One that parses text also needs `python -m spacy download en_core_web_sm`.*"
    return f"*This notebook runs in any folder, once its package is installed: {command}. " + more


def site_address() -> str | None:
    """Where the book is published: `ROLEBOOK_SITE`, or the GitHub Pages of the repository."""
    owner, _, name = os.environ.get("GITHUB_REPOSITORY", "").partition("/")
    pages = f"https://{owner}.github.io" + f"/{name}" * (name != f"{owner}.github.io")
    return os.environ.get("ROLEBOOK_SITE", "").rstrip("/") or (pages if name else None)


def free_links(notebook: NotebookNode, folder: str) -> None:
    """For a copy that leaves the book's `folder`: its links lead to the site, or name a page."""
    site = site_address()

    def freed(link: re.Match[str]) -> str:
        page = posixpath.normpath(f"{folder}/{link[2]}")
        if site:
            return f"[{link[1]}]({site}/{page}.html{link[3] or ''})"
        name = page.partition("/")[2] or page
        # "The next lesson" leads nowhere without its link, but "Centroid" still does.
        is_named = name.replace("_", " ") in link[1].lower()
        return link[1] if is_named else f"{link[1]} (`{name}` in the book)"

    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            cell.source = _LINK.sub(freed, cell.source)
        for data in (output.get("data", {}) for output in cell.get("outputs", [])):
            if "text/markdown" in data:
                data["text/markdown"] = _LINK.sub(freed, data["text/markdown"])
