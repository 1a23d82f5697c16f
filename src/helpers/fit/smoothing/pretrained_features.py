"""The features of fit that come from others' reading: word vectors and a language model."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from sklearn.preprocessing import normalize

from helpers.fit.items import Item
from helpers.fit.smoothing.count_features import CountFeatures, by_context, by_role, likeness
from helpers.fit.smoothing.embedding import Dense, centred
from helpers.fit.smoothing.language_model import VECTORS, cloze_features
from helpers.memory import bare
from helpers.text.language_model import LanguageModel

_PIPES = ["tok2vec", "tagger", "parser", "senter", "attribute_ruler", "lemmatizer", "ner"]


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
