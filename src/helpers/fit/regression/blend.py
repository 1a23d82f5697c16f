"""The features of `blend`: those of `smoothed`, and what others' word vectors and model add."""

from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.preprocessing import normalize

from helpers.errors import RolebookError
from helpers.fit.items import Found, Item, find
from helpers.fit.regression.clozes import cloze_features, opened_model
from helpers.fit.regression.smoothed import (
    CountFeatures,
    Dense,
    by_context,
    by_role,
    centred,
    likeness,
)
from helpers.memory import Space, bare, open_space
from helpers.text.language_model import LanguageModel

VECTORS = "en_core_web_lg"
_PIPES = ["tok2vec", "tagger", "parser", "senter", "attribute_ruler", "lemmatizer", "ner"]


def open_model(name: str | Path | None = None) -> LanguageModel:
    """`blend`'s model, if its whole extra is installed."""
    if not all(map(find_spec, ("torch", "transformers", "lemminflect", VECTORS))):
        raise RolebookError(
            "The method blend needs its extra. In the project's folder, run: "
            f"pip install '.[blend]' && python -m spacy download {VECTORS}"
        )
    return opened_model(name)


class MethodFeatures:
    """The features of the space's `counts`, and if the method is `blend` the `pretrained` too."""

    def __init__(
        self, space: str | Path | Space, method: str, language_model: str | Path | None = None
    ) -> None:
        # The model comes first, since it is the likeliest thing to be missing.
        model = open_model(language_model) if method == "blend" else None
        self.space = open_space(space)
        self.counts = CountFeatures(self.space)
        self.pretrained = PretrainedFeatures(self.counts, model) if model else None

    def find(self, typed: Item) -> Found:
        """An item in the words of the space, or of the pretrained vectors."""
        return find(self.space, typed, self.pretrained.knows if self.pretrained else None)

    def of(self, items: Sequence[Item]) -> pd.DataFrame:
        """A row for each item, and a column for each feature."""
        features = self.counts.of(items)
        return features.join(self.pretrained.of(items)) if self.pretrained else features

    def has_fillers(self, verb: str, role: str) -> bool:
        """Whether any noun was seen in a verb's role."""
        return self.counts.has_fillers(verb, role)


class PretrainedFeatures:
    """What spaCy's large vectors and a language model say of items, beside a space's fillers."""

    def __init__(self, counts: CountFeatures, model: LanguageModel) -> None:
        import spacy

        self._counts, self._model = counts, model
        self._table = spacy.load(VECTORS, exclude=_PIPES).vocab.vectors
        plain = self._plain([*counts.space.words, ""])
        self._centre = plain[counts.common[counts.kinds[counts.common] == "n"]].mean(axis=0)
        self._vectors = centred(plain, counts.kinds, counts.common)

    def knows(self, word: str) -> bool:
        """Whether a word has a pretrained vector. The language model would score any string."""
        return bare(word).replace("-", "").isalpha() and bool(self._plain([word]).any())

    def of(self, items: Sequence[Item]) -> pd.DataFrame:
        """A row of features for each item. Those of its context are 0 where it has none."""
        return pd.DataFrame(self._of_vectors(items) | cloze_features(self._model, items))

    def _of_vectors(self, items: Sequence[Item]) -> dict[str, np.ndarray]:
        verbs = [item.verb for item in items]
        plain = self._plain([item.noun for item in items])
        nouns = normalize(plain - self._centre * plain.any(axis=1, keepdims=True))
        rows = self._counts.rows(verbs)
        prototype, related = np.zeros(len(items)), np.zeros(len(items))
        for role, at in by_role(items):
            prototype[at] = likeness(self._counts.fillers(role), rows[at], self._vectors, nouns[at])
        for _, _, at, words, share in by_context(items):
            related[at] += share * (self._plain(words) * plain[at]).sum(axis=1)
        return {
            "pretrained prototype": prototype,
            "related to verb": (self._plain(verbs) * plain).sum(axis=1),
            "related to context": related,
        }

    def _plain(self, words: Sequence[str]) -> Dense:
        rows = np.asarray(self._table.find(keys=[bare(word) for word in words]), np.intp)
        return normalize(np.asarray(self._table.data)[rows] * (rows >= 0)[:, None])
