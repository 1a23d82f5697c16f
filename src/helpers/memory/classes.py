"""Classes of words that are used alike, from which the role labeller learns what a place is."""

import numpy as np
from sklearn.cluster import KMeans
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from helpers.memory.space import Space

# For each part of speech: how many words, and how many coarse and fine classes.
_SIZES = {"n": (15_000, 60, 400), "v": (4_000, 40, 200), "j": (4_000, 20, 100)}
_DIMENSIONS = 100


def word_classes(space: Space) -> dict[str, tuple[int, int]]:
    """A coarse and a fine class, counted from 1, for each of a space's commonest words."""
    classes: dict[str, tuple[int, int]] = {}
    for pos, (size, *counts) in _SIZES.items():
        words = [word for word in space.words if word.endswith(f"-{pos}")]
        words = sorted(sorted(words, key=lambda word: -space.frequencies[word])[:size])
        # Without the square root, a word's few heaviest contexts would decide its class.
        vectors = space.vectors(words).astype(np.float32).sqrt()
        shared = np.bincount(vectors.indices, minlength=vectors.shape[1]) >= 3
        left, values, _ = randomized_svd(normalize(vectors[:, shared]), _DIMENSIONS, random_state=0)
        points = normalize(left * np.sqrt(values))
        labels = [KMeans(k, n_init=1, random_state=0).fit_predict(points) + 1 for k in counts]
        classes |= {word: (int(c), int(f)) for word, c, f in zip(words, *labels, strict=True)}
    return classes
