"""FrameNet 1.7, from NLTK's data: its frames, and how each word's roles are realised."""

import re
import zipfile
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from html import unescape
from importlib.resources.abc import Traversable
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

from helpers.errors import RolebookError
from helpers.implicit.linking.preferences import PREPOSITIONS, kind_of_phrase

# These are the training text of the linking task and one of its test chapters.
CONAN_DOYLE = ("Hound-Ch14", "Tiger_Of_San_Pedro")
MISSING_FRAMENET = "FrameNet is missing. Run: python -m nltk.downloader framenet_v17"

_MARKERS = PREPOSITIONS | {"here", "there", "home", "that"}
# NLTK's reader takes many minutes over these 750 MB, of which we need one layer.
_SENTENCE = re.compile(r"<text>([^<]*)</text>")
_LAYER = re.compile(r'<layer rank="1" name="FE">(.*?)</layer>', re.DOTALL)
_LABEL = re.compile(
    r'<label [^>]*?(?:itype="(\w+)"|end="(\d+)" start="(\d+)")[^>]*? name="([^"]+)"'
)
_TARGET = re.compile(r'start="(\d+)" name="Target"')
_NULL = {"DNI": "definite", "INI": "indefinite", "CNI": "constructional"}


class Element(NamedTuple):
    """A frame's role. Its `rivals` exclude it, or can be said in its place."""

    name: str
    is_core: bool
    semantic_type: str
    rivals: frozenset[str]


# For a lemma in a frame: how many `uses` it has, and for each (element, way) how many are so.
Tally = Counter[str | tuple[str, str]]


def framenet_folder() -> Traversable:
    """NLTK's copy of FrameNet. It may be left zipped, which saves 750 MB."""
    import nltk.data

    for root in nltk.data.path:
        folder = Path(root, "corpora/framenet_v17")
        if folder.is_dir():
            return folder
        if folder.with_suffix(".zip").is_file():
            return zipfile.Path(folder.with_suffix(".zip"), "framenet_v17/")
    raise RolebookError(MISSING_FRAMENET)


def read_elements() -> dict[str, dict[str, Element]]:
    """Each frame's elements, under their names in lower case."""
    frames = {}
    files = [file for file in (framenet_folder() / "frame").iterdir() if file.name.endswith(".xml")]
    for file in sorted(files, key=lambda file: file.name):
        frame = ElementTree.fromstring(file.read_bytes())
        groups = [_names(group, "memberFE") for group in frame.iterfind("{*}FEcoreSet")]
        groups += [
            {element.attrib["name"], other}
            for element in frame.iterfind("{*}FE")
            for other in _names(element, "excludesFE")
        ]
        frames[frame.attrib["name"]] = {
            (name := element.attrib["name"]).lower(): Element(
                name,
                element.attrib["coreType"].startswith("Core"),
                min(_names(element, "semType"), default=""),
                frozenset(other for group in groups if name in group for other in group) - {name},
            )
            for element in frame.iterfind("{*}FE")
        }
    return frames


def read_units() -> dict[tuple[str, str], list[Traversable]]:
    """The files of each lemma and frame. A verb and the noun that is spelt like it are one."""
    folder, units = framenet_folder(), defaultdict(list)
    for unit in ElementTree.fromstring((folder / "luIndex.xml").read_bytes()).iterfind("{*}lu"):
        lemma = unit.attrib["name"].rpartition(".")[0].lower().replace(" ", "_")
        if unit.get("hasAnnotation") == "true":
            units[lemma, unit.attrib["frameName"]].append(folder / f"lu/lu{unit.get('ID')}.xml")
    return units


def conan_doyle() -> set[str]:
    """The sentences of the documents by Conan Doyle."""
    folder = framenet_folder() / "fulltext"
    files = (folder / f"Miscellaneous__{name}.xml" for name in CONAN_DOYLE)
    return {text for file in files for text in _SENTENCE.findall(file.read_text(encoding="utf-8"))}


def tally(files: Iterable[Traversable], is_left_out: Callable[[str], bool]) -> Tally:
    """How the elements are realised in some lexical units, in the sentences not left out."""
    counts: Tally = Counter()
    for text, layer, target in _annotations(files):
        if not is_left_out(text):
            counts["uses"] += 1
            plain = unescape(text)
            labels = {label[3]: label for label in _LABEL.findall(layer)}
            for null, end, start, name in labels.values():
                words = plain[int(start) : int(end) + 1].split() if end else []
                ways = ways_of(words, int(start) < target) if words else [_NULL.get(null, "")]
                counts.update((name, way) for way in ways)
    return counts


def ways_of(words: Sequence[str], is_before: bool) -> list[str]:
    """What a spoken filler shows without a parse: its kind, and its `@` marker or its side."""
    first = words[0].lower()
    marker = first if first in _MARKERS else "<" if is_before else ""
    return ["spoken", kind_of_phrase(words), f"@{marker}"]


def _annotations(files: Iterable[Traversable]) -> Iterator[tuple[str, str, int]]:
    """Each annotation's sentence, its layer of elements, and where its predicate starts."""
    for file in files:
        _, *parts = _SENTENCE.split(file.read_text(encoding="utf-8"))
        for text, rest in zip(parts[::2], parts[1::2], strict=True):
            for annotation in rest.split("<annotationSet"):
                if (layer := _LAYER.search(annotation)) and (target := _TARGET.search(annotation)):
                    yield text, layer[1], int(target[1])


def _names(parent: ElementTree.Element, tag: str) -> set[str]:
    return {child.attrib["name"] for child in parent.iterfind(f"{{*}}{tag}")}
