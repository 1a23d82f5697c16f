"""A Sphinx extension that links each page's first use of a term to the glossary."""

import re

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.util.nodes import make_refnode

GLOSSARY = "book/glossary"
# A word in italics is an example, and the others are no place for a link.
_UNLINKED = (nodes.emphasis, nodes.reference, nodes.literal, nodes.math, nodes.raw, nodes.inline)


def setup(app: Sphinx) -> dict[str, bool]:
    """Sphinx calls this for each extension in _config.yml."""
    app.connect("doctree-resolved", _link_first_uses)
    return {"parallel_read_safe": True, "parallel_write_safe": True}


def _link_first_uses(app: Sphinx, doctree: nodes.document, page: str) -> None:
    if GLOSSARY not in app.env.found_docs or not page.startswith("notebooks/"):
        return
    entries = _entries(app)
    longest_first = sorted(entries, key=len, reverse=True)
    words = "|".join(r"\s+".join(map(re.escape, term.split())) for term in longest_first)
    pattern, linked = re.compile(rf"(?<![\w-])({words})s?(?![\w'’-])", re.IGNORECASE), set()
    for text in [each for each in doctree.findall(nodes.Text) if _is_prose(each)]:
        pieces: list[nodes.Node] = []
        done = 0
        for use in pattern.finditer(text):
            anchor, meaning = entries[" ".join(use[1].lower().split())]
            if anchor not in linked:
                linked.add(anchor)
                link = make_refnode(
                    app.builder, page, GLOSSARY, anchor, nodes.Text(use[0]), meaning
                )
                link["classes"].append("glossary-term")
                pieces += [nodes.Text(text[done : use.start()]), link]
                done = use.end()
        if pieces:
            text.parent.replace(text, [*pieces, nodes.Text(text[done:])])


def _entries(app: Sphinx) -> dict[str, tuple[str, str]]:
    """For each term and its synonyms, the entry's anchor and first sentence."""
    entries: dict[str, tuple[str, str]] = {}
    for glossary in app.env.get_doctree(GLOSSARY).findall(addnodes.glossary):
        for *terms, definition in glossary.findall(nodes.definition_list_item):
            meaning = " ".join(definition.astext().split()).partition(". ")[0]
            entries |= {term.astext().lower(): (terms[0]["ids"][0], meaning) for term in terms}
    return entries


def _is_prose(text: nodes.Text) -> bool:
    node = text.parent
    while node is not None and not isinstance(node, (nodes.paragraph, *_UNLINKED)):
        node = node.parent
    return isinstance(node, nodes.paragraph) and not isinstance(node.parent, nodes.entry)
