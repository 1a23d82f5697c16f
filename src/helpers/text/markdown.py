"""Where a text has the marks of Markdown, which are also those of plain text.

A bullet is a list's, an e-mail's `>` is a block quote's, and Project Gutenberg's underscores are
emphasis. markdown-it says which words are prose, and all that lies between them is marks.
"""

import re
from collections.abc import Iterator
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.token import Token as Node
from mdit_py_plugins.front_matter import front_matter_plugin

from helpers.text.edits import Edit

PARAGRAPH = "\n\n"

# In plain text an indented paragraph is no code, and a row of tildes opens none.
_ONLY_IN_MARKDOWN = ["code", "fence", "backticks", "escape", "reference", "front_matter"]
_OTHER_BULLETS = re.compile(r"^([ \t>]*)([–—]|\(?[a-z]\)|\(\d\d?\))(?=[ \t])", re.M)
_WITHIN_A_WORD = re.compile(r"(?<=\w)\*+(?=\w)")  # 2*3*4
_MARGIN = re.compile(r"(?:[ \t>]|(?:[-+*]|\d+[.)])[ \t])+")
_TARGET = re.compile(r"\](?:\((?:[^()]|\([^()]*\))*\)|\[[^][]*\])?")  # what ends a link


def markdown_edits(text: str, is_markdown: bool) -> Iterator[Edit]:
    """What makes `text` prose, with a paragraph for each heading, item and cell."""
    is_markdown = is_markdown or "\n```" in f"\n{text}"
    # The reader is shown a copy of the same length, so that its offsets hold.
    shown = _OTHER_BULLETS.sub(lambda match: match[1] + "-".ljust(len(match[2])), text)
    shown = _WITHIN_A_WORD.sub(lambda match: "x" * len(match[0]), shown).replace("\0", "x")
    done = 0
    for joint, start, end, new in _prose(shown, _reader(is_markdown, is_markdown or "</" in text)):
        marks = text[done:start]
        is_as_written = marks.isspace() and (
            joint != PARAGRAPH or not done or marks.count("\n") > 1
        )
        if marks and joint is not None and not is_as_written:
            yield done, start, joint
        if new is not None:
            yield start, end, new
        done = end
    if text[done:].strip():
        yield done, len(text), ""


@cache
def _reader(is_markdown: bool, has_tags: bool) -> MarkdownIt:
    reader = MarkdownIt("commonmark", {"html": has_tags, "maxNesting": 100})
    reader.use(front_matter_plugin).enable(["table", "strikethrough"])
    reader.disable(["html_block", "autolink", "text_join"])
    return reader if is_markdown else reader.disable(_ONLY_IN_MARKDOWN)


def _prose(text: str, reader: MarkdownIt) -> Iterator[tuple[str | None, int, int, str | None]]:
    """Each stretch of prose: what joins it to the last, its offsets, and what an entity stands for.

    The joint is None where the text between them is no mark after all.
    """
    lines = [0, *(match.end() for match in re.finditer(r"\r\n?|\n", text)), len(text)]
    nodes, at = reader.parse(text), 0
    for number, block in enumerate(nodes):
        if not (block.children and block.map):
            continue
        at, limit = max(at, lines[block.map[0]]), lines[block.map[1]]
        is_dash = _is_wrapped_dash(nodes[max(number - 4, 0) : number], text[max(at - 80, 0) : at])
        joint, margin = None if is_dash else PARAGRAPH, None
        for node in block.children:
            if node.type in ("link_close", "image"):
                at = target.end() if (target := _TARGET.search(text, at, limit)) else at
            elif node.type.endswith("break") or node.content.startswith("<br"):
                joint = joint or "\n"
            source = node.content if node.type in ("text", "html_inline") else node.markup
            if not source or (start := text.find(source, at, limit)) < 0:
                continue
            at = start + len(source)
            if node.type == "code_inline":
                closing = text.find(source, at, limit)
                yield joint, at, closing, None
                joint, at = "", closing + len(source)
            elif node.type in ("text", "text_special"):
                margin = _margin(text, start) if margin is None else margin
                # To Markdown, a reply that comes straight after a quotation is part of it.
                is_outdented = joint == "\n" and block.level > 1 and _margin(text, start) < margin
                joint = PARAGRAPH if is_outdented and source[0].isupper() else joint
                yield joint, start, at, None if node.content == source else node.content
                joint = ""


def _is_wrapped_dash(opening: list[Node], before: str) -> bool:
    """A list of one item, in the middle of a sentence, is a line that starts with a dash."""
    if [node.type for node in opening[:2]] != ["paragraph_close", "bullet_list_open"]:
        return False
    _, items, item, _ = opening
    return items.level == 0 and items.map == item.map and bool(re.search(r"[\w,] *\r?\n\Z", before))


def _margin(text: str, offset: int) -> int:
    """How far the line of an offset is indented, by spaces and marks."""
    margin = _MARGIN.match(text, text.rfind("\n", 0, offset) + 1, offset)
    return len(margin[0]) if margin else 0
