"""A Distributional Memory: weighted triples, read as one sparse vector for each word."""

from collections.abc import Iterable, Mapping, Sequence
from difflib import get_close_matches
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from helpers.errors import RolebookError, unknown
from helpers.memory.lexicon import ONLY_FORM_OF, PARTS_OF_SPEECH, bare, possible_lemmas, suffixed
from helpers.memory.roles import ROLE_LINKS, role_name
from helpers.memory.tensor import INVERSE, Slices, slices


class Space:
    """Words as vectors whose dimensions are (link, word) pairs (Baroni and Lenci 2010).

    Each triple gets an inverse of equal weight, its link ending in `-1`, unless the table has that
    inverse already.

    Args:
        triples: A table of `dependent`, `link`, `head` and `weight`.
        name: What messages call the space.
        frequencies: How often each word occurs in the corpus, if that is known.
        forms: The lemma of each inflected word, if that is known.

    >>> rows = [("cake-n", "obj", "eat-v", 4), ("soup-n", "obj", "eat-v", 6)]
    >>> space = Space(pd.DataFrame(rows, columns=["dependent", "link", "head", "weight"]))
    >>> space.fillers("eat", "patient").to_dict()
    {'soup-n': 6.0, 'cake-n': 4.0}
    """

    def __init__(
        self,
        triples: pd.DataFrame | Slices,
        *,
        name: str = "space",
        frequencies: Mapping[str, int] | None = None,
        forms: Mapping[str, str] | None = None,
    ) -> None:
        self.name = name
        self.frequencies: Mapping[str, int] = frequencies or {}
        self._forms = forms or {}
        unfolded = triples if isinstance(triples, Slices) else slices(triples)
        self._words, self._links, self._contexts, self._matrix = unfolded
        self._row = {word: row for row, word in enumerate(self._words)}
        self._link = {link: number for number, link in enumerate(self._links)}
        self._sizes = np.diff(self._matrix.indptr)

    def __repr__(self) -> str:
        words, dimensions = len(self.words), np.count_nonzero(np.bincount(self._matrix.indices))
        return f"<Space {self.name}: {words:,} words, {dimensions:,} dimensions>"

    def __contains__(self, word: object) -> bool:
        """Whether a word, written with its suffix, has a vector."""
        return word in self._row and bool(self._sizes[self._row[word]])

    @cached_property
    def words(self) -> tuple[str, ...]:
        """Every word that has a vector, in alphabetical order."""
        return tuple(self._words[self._sizes > 0])

    @property
    def links(self) -> tuple[str, ...]:
        """The name of every link, and then those of their inverses."""
        return tuple(self._links)

    @property
    def sizes(self) -> NDArray[np.integer]:
        """How many contexts each of `words` has."""
        return self._sizes[self._sizes > 0]

    def lookup(self, word: str, pos: str = "n") -> str | None:
        """The space's name for a word, or for its lemma: `Knives` is `knife-n`. None if unknown.

        Args:
            word: As someone typed it.
            pos: `n`, `v` or `j`. A suffix on the word itself overrides it.

        Returns:
            The word with its suffix, or None.
        """
        if pos not in PARTS_OF_SPEECH:
            raise unknown("part of speech", pos, PARTS_OF_SPEECH)
        word = suffixed(word, pos)
        names = ONLY_FORM_OF.get(word), word, *possible_lemmas(word, self._forms)
        return next((name for name in names if name in self), None)

    def vectors(self, words: Sequence[str]) -> sparse.csr_array:
        """A sparse row for each word. One that the space lacks as it stands is taken as a noun.

        Args:
            words: With or without their suffixes.

        Returns:
            A matrix with a column for each of the space's contexts.
        """
        rows = [self._row[word if word in self else self._known(word, "n")] for word in words]
        if len(rows) != 1:
            return self._matrix[rows]
        # Scoring asks for one word at a time, and SciPy's indexing would be most of its cost.
        start, end = self._matrix.indptr[rows[0] : rows[0] + 2]
        entries = (self._matrix.data[start:end].copy(), self._matrix.indices[start:end].copy())
        ends = np.array([0, end - start], self._matrix.indices.dtype)
        return sparse.csr_array((*entries, ends), (1, self._matrix.shape[1]))

    def contexts(self, word: str) -> pd.DataFrame:
        """A word's vector spelt out as `link`, `word` and `weight`, the heaviest first."""
        table = dict(zip(("link", "word", "weight"), spelt(self, word), strict=True))
        return pd.DataFrame(table).sort_values(
            "weight", ascending=False, kind="stable", ignore_index=True
        )

    def fillers(self, verb: str, role: str, n: int | None = 20) -> pd.Series:
        """The `n` heaviest noun fillers of a verb's role (None for all), with their weights.

        Weights are summed over the role's links, and ties fall in alphabetical order.

        Args:
            verb: A verb, best as its lemma.
            role: `agent`, `patient`, `instrument` or `location`, or another name of one, such as
                `ARG0`.
            n: How many; None for all.

        Returns:
            The weights, indexed by filler, the heaviest first.
        """
        inverses = [link + INVERSE for link in ROLE_LINKS[role_name(role)]]
        return self.linked_nouns(self._known(verb, "v"), inverses, n)

    def linked_nouns(self, word: str, links: Iterable[str], n: int | None = 20) -> pd.Series:
        """The `n` nouns with most weight in some links of a word, as for `fillers`.

        Args:
            word: With or without its suffix.
            links: Their names, such as `obj-1`.
            n: How many; None for all.

        Returns:
            The weights, indexed by noun, the heaviest first.
        """
        numbers = [self._link[link] for link in links if link in self._link]
        vector = self.vectors([word])
        link, other = np.divmod(self._contexts[vector.indices], len(self._words))
        wanted = np.isin(link, numbers) & self._is_noun[other]
        nouns, position = np.unique(other[wanted], return_inverse=True)
        weights = np.bincount(position, vector.data[wanted]).astype(float)
        top = np.argsort(-weights, kind="stable")[: None if n is None else checked_count(n)]
        return pd.Series(
            weights[top], pd.Index(self._words[nouns[top]], name="filler"), name="weight"
        )

    def linked(self, links: Iterable[str]) -> sparse.csr_array:
        """The weights of some links, summed, with a row and a column for each of `words`.

        With `["obj-1"]`, a verb's row holds its objects. A link that the space lacks adds nothing.

        Args:
            links: Their names.

        Returns:
            A sparse square matrix.
        """
        wanted = [self._link[link] for link in links if link in self._link]
        link, other = np.divmod(self._contexts, len(self._words))
        kept = np.flatnonzero(np.isin(link, wanted))
        shape = len(self._contexts), len(self._words)
        to_words = sparse.csr_array((np.ones(len(kept)), (kept, other[kept])), shape)
        return (self._matrix @ to_words[:, self._sizes > 0])[self._sizes > 0]

    def neighbours(self, word: str, n: int = 10) -> pd.Series:
        """The `n` words of the same part of speech with the greatest cosine to a word.

        Args:
            word: A noun, or any word with its suffix.
            n: How many.

        Returns:
            The cosines, indexed by word, the greatest first.
        """
        word = self._known(word, "n")
        row = self._row[word]
        products = self._matrix @ self.vectors([word]).toarray()[0]
        others = np.flatnonzero([w != word and w[-2:] == word[-2:] for w in self._words])
        others = others[products[others] > 0]
        cosines = products[others] / (self._lengths[others] * self._lengths[row])
        top = np.argsort(-cosines, kind="stable")[: checked_count(n)]
        names = pd.Index(self._words[others[top]], name="neighbour")
        return pd.Series(cosines[top], names, name="cosine")

    @cached_property
    def _is_noun(self) -> NDArray[np.bool_]:
        return np.array([word.endswith("-n") for word in self._words], bool) & (self._sizes > 0)

    @cached_property
    def _lengths(self) -> NDArray[np.float64]:
        return np.sqrt(self._matrix.power(2).sum(axis=1))

    def _known(self, word: str, pos: str) -> str:
        if word in self and word[-2:] in ("-n", "-v", "-j"):
            return word
        if found := self.lookup(word, pos):
            return found
        word = suffixed(word, pos)
        message = f"The space {self.name} has no {PARTS_OF_SPEECH[word[-1]]} {bare(word)!r}."
        alike = [bare(w) for w in self.words if w[-2:] == word[-2:]]
        if nearest := get_close_matches(bare(word), alike, n=1, cutoff=0.8):
            message += f" Did you mean {nearest[0]!r}?"
        raise RolebookError(message)


def spelt(space: Space, word: str) -> tuple[NDArray, NDArray, NDArray]:
    """The links, words and weights of `Space.contexts`, unsorted and without a table's cost."""
    vector = space.vectors([word])
    link, other = np.divmod(space._contexts[vector.indices], len(space._words))
    return space._links[link], space._words[other], vector.data


def checked_count(n: object, name: str = "n") -> int:
    """`n` as a number of words to retrieve, or another count called `name`."""
    if isinstance(n, bool) or not isinstance(n, int | np.integer) or n < 1:
        raise RolebookError(f"{name} must be a whole number, 1 or more, not {n!r}.")
    return int(n)
