"""The shipped vocabulary: each word's short vector and norms, and how typed words find theirs."""

import re
from collections.abc import Callable, Iterable, Iterator
from difflib import get_close_matches
from functools import cache, cached_property
from pathlib import Path
from unicodedata import combining, normalize

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from helpers.errors import RolebookError
from helpers.io.arrays import stored_arrays
from helpers.io.manifests import read_manifest
from helpers.io.paths import DATA
from helpers.memory.lexicon import (
    ALSO_FORM_OF,
    PARTS_OF_SPEECH,
    Reading,
    bare,
    fault_of,
    possible_lemmas,
    suffixed,
)

VECTORS_FORMAT = 1
SHIPPED = DATA / "models" / "vectors"
WORDS, VARIANTS = "words.parquet", "variants.parquet"
CLASSES = ("person", "animal", "artefact", "place", "food", "other")
# Beside its own vector, a verb has that of a phrase for each role. The capitals are Penn's tags.
PHRASES = {
    "agent": "someone who {VBZ}",
    "patient": "something that you {VB}",
    "instrument": "a tool used to {VB}",
    "location": "a place where people {VB}",
    "recipient": "someone that you {VB} something to",
}
_RIVALS = 3000  # for a percentile: rarer nouns fit nothing well, and would flatter every score
OPENERS = {"n": r"^(the|an?|some|his|her|their) ", "v": r"^to "}
# These only count or sort what follows: a pair of scissors is scissors.
QUANTITIES = "pair|couple|dozen|bunch|handful|pile|piece|slice|loaf|herd|flock|kind|sort|type"
AROUND_HEAD = rf"^(\S+ )?({QUANTITIES})s? of | (of|in|on|at|for|from|with|to|by|that|who|which) .*"
# The vocabulary's other plurals have one lemma in common use, or two spellings of one.
TWO_LEMMAS = {
    "axes": ("axe", "axis"),
    "bases": ("base", "basis"),
    "ellipses": ("ellipse", "ellipsis"),
    "leaves": ("leaf", "leave"),
    "staves": ("staff", "stave"),
}

Vectors = NDArray[np.float32]
NounFit = Callable[[str], float]  # how well a noun of the vocabulary suits its place


class Vocabulary:
    """Nouns and verbs with their suffixes. `vectors` and `phrases` have rows of length 1.

    `nouns` has each noun's `frequency` (Zipf), `length`, `class`, its `typicality` of that class,
    and the `head` whose counts a compound borrows. A noun without a class is never suggested.
    """

    def __init__(self, folder: Path = SHIPPED) -> None:
        read_manifest(folder, "vectors", VECTORS_FORMAT)
        words = pd.read_parquet(folder / WORDS).set_index("word")
        letters = words.index.str.replace(r"-[nv]$|[ -]", "", regex=True).str.len()
        is_noun = words.index.str.endswith("-n")
        self.nouns, self.verbs = words.assign(length=letters)[is_noun], words[~is_noun]
        self.row = {w: n for part in (self.nouns, self.verbs) for n, w in enumerate(part.index)}
        self.spellings, self._forms = variants("spelling", folder), variants("form", folder)
        with stored_arrays("vocabulary", folder) as arrays:
            self.vectors = {pos: _unit(arrays[pos]) for pos in "nv"}
            self.phrases = {role: _unit(arrays[role]) for role in PHRASES}

    def rivals(self) -> pd.Index:
        """The nouns that a percentile is among, the commonest first."""
        single = self.nouns[(self.nouns["class"] != "") & ~self.nouns.index.str.contains(" ")]
        return single["frequency"].nlargest(_RIVALS).index

    @cached_property
    def rival_rows(self) -> NDArray[np.intp]:
        """The `rows` of the `rivals`."""
        return self.rows(self.rivals())

    def rows(self, words: Iterable[str]) -> NDArray[np.intp]:
        """The row of each word, among the nouns or among the verbs."""
        return np.array([self.row[word] for word in words], np.intp)

    def look_up(self, word: str, pos: str, fit: NounFit | None = None) -> Reading:
        """The verb or noun of the vocabulary that a typed word or phrase is read as.

        A plural with two lemmas is read as the one with the better `fit`.
        """
        if fault := fault_of(word, pos):
            return Reading(None, fault)
        text = " ".join(bare(suffixed(word, pos)).replace("_", " ").split())
        text = re.sub(OPENERS[pos], "", text)
        for part in _shorter(text, pos):
            if fit and part in TWO_LEMMAS:
                best, other = sorted(TWO_LEMMAS[part], key=lambda lemma: -fit(f"{lemma}-n"))
                note = f"{text!r} is read as {best!r}, which fits better than {other!r}"
                return Reading(f"{best}-n", note, is_head=part != text)
            for lemma in self._lemmas(part, pos):
                if found := self._spelt(lemma, pos):
                    return Reading(found, _note(text, part, lemma, found), is_head=part != text)
        return Reading(None, f"the {PARTS_OF_SPEECH[pos]} {text!r} is not in the vocabulary")

    def known(self, word: str, pos: str) -> str:
        """The word of `look_up`, but one that is not there is an error."""
        found, note, _ = self.look_up(word, pos)
        if not found:
            names = map(bare, {"n": self.nouns, "v": self.verbs}[pos].index)
            nearest = get_close_matches(bare(suffixed(word, pos)), list(names), n=1, cutoff=0.8)
            hint = f" Did you mean {nearest[0]!r}?" if nearest else ""
            raise RolebookError(f"{note[0].upper()}{note[1:]}.{hint}")
        return found

    def _lemmas(self, phrase: str, pos: str) -> Iterator[str]:
        """The phrase, and then the phrase with each possible lemma of the word that inflects."""
        words = phrase.split()
        place = 0 if pos == "v" else len(words) - 1
        yield phrase
        for lemma in possible_lemmas(f"{words[place]}-{pos}", self._forms):
            yield " ".join([*words[:place], bare(lemma), *words[place + 1 :]])

    def _spelt(self, phrase: str, pos: str) -> str | None:
        plain = "".join(c for c in normalize("NFD", phrase) if not combining(c))  # café is cafe
        joined = (re.sub("[ -]", joint, phrase) for joint in (" ", "-", ""))
        # To "take over" is not to "takeover".
        names = [f"{each}-{pos}" for each in (phrase, *(joined if pos == "n" else ()), plain)]
        names = [self.spellings.get(name, name) for name in names]
        return next((name for name in names if name in self.row), None)


@cache
def shipped_vocabulary() -> Vocabulary:
    """The vocabulary that comes with the package."""
    return Vocabulary()


@cache
def variants(kind: str, folder: Path = SHIPPED) -> dict[str, str]:
    """The vocabulary's word for each rarer `spelling`, or for each irregular `form`."""
    table = pd.read_parquet(folder / VARIANTS)
    return dict(table.loc[table["kind"] == kind, ["variant", "word"]].to_numpy())


def _unit(vectors: NDArray[np.int8]) -> Vectors:
    floats = vectors.astype(np.float32)
    return floats / np.linalg.norm(floats, axis=1, keepdims=True)


def _shorter(phrase: str, pos: str) -> list[str]:
    """A phrase, and then ever less of it, down to its head."""
    if pos == "v":
        return [phrase, " ".join(phrase.split()[:2]), phrase.split()[0]]
    words = re.sub(AROUND_HEAD, "", phrase).split()
    return [phrase, " ".join(words[-2:]), words[-1]]


def _note(typed: str, part: str, lemma: str, found: str) -> str:
    if part != typed:
        return f"{typed!r} has no vector of its own, so its head {bare(found)!r} stands in"
    if lemma != part:
        return f"the lemma {bare(found)!r} stands in for {typed!r}"
    if other := ALSO_FORM_OF.get(found):
        return f"{typed!r} is read as a word of its own, and not as {bare(other)!r}"
    return ""
