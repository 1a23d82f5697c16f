"""The page that `rolebook link --out` writes."""

from collections.abc import Mapping
from html import escape

import pandas as pd

from helpers.charts import marked_links
from helpers.implicit.links import NOTHING_FOUND

_PAGE = """\
<!doctype html>
<html lang="en"><meta charset="utf-8">
<meta name="viewport" content="width=device-width,initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>{title}</title>
<body style="font:1.05rem system-ui,sans-serif;max-width:46rem;margin:2rem auto;padding:0 1rem">
<h1 style="font-size:1.4rem">{title}</h1>
<p style="line-height:1.5">{count}</p>
{texts}
</body></html>
"""
_FOUND = """\
Gaps filled in brackets: {count:,}. Point at one, or tap it, to see where it is from and how sure
the {model} linker is. <strong>The words in brackets are a program's guesses, not the
author's.</strong> A wrong one can accuse a real person: check it before you repeat it."""


def links_page(texts: Mapping[str, str], links: pd.DataFrame) -> str:
    """A page that needs no other file, with each of some named texts filled with its links."""
    parts = (
        marked_links(text, links[links["document"] == name], name).data
        for name, text in texts.items()
    )
    found = _FOUND.format(count=len(links), model=escape(" ".join(set(links["model"]))))
    return _PAGE.format(
        title="What the text leaves out",
        count=found if len(links) else escape(NOTHING_FOUND),
        texts="\n".join(map(str, parts)),
    )
