"""A stimulus as its participants read it, without the marks that set off its regions."""

import re

_MARKS = re.compile(
    r"""
    </?(?:p|b|i|u|em|strong|span|div|font|mark|br|h\d)(?:\s[^<>=]*=[^<>]*|\s?/)?> | &nbsp;
    | \[(?:[NVPCTDI]P|AD[JV]P|RC|S)\s | \[\d+\] | [\]}]_?\d+\b  # a region's label or number
    | [][{}<>|¦_*^~\\•·]
    | (?<!\d)[/\#@+=%$](?!\d)  # but not 1/2, $5 or 5%
    | /(?!\d) | (?<!\d)/
    """,
    re.VERBOSE,
)
_SPACED = re.compile(r" (?=[.,;:!?](?!\d)|['’]s\b)")
_ENDED = re.compile(r"""[.!?…]["'”’)]*$""")


def plain_sentence(text: str) -> str:
    """A sentence with spaces for its marks, and a final stop, without which the parser errs.

    >>> plain_sentence("The_pilot | landed | [the plane]")
    'The pilot landed the plane.'
    """
    if text.count("(") > 1:  # one pair is an aside
        text = re.sub(r"[()]", " ", text)
    text = _SPACED.sub("", " ".join(_MARKS.sub(" ", text).split())).rstrip(",;:")
    return f"{text}." if text and not _ENDED.search(text) else text
