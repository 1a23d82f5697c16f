"""What the labeller is told of words: their rolesets, and classes of words that are used alike."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray
from sklearn.cluster import KMeans
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from helpers.memory.space import Space
from helpers.text.labeller.lexicon import PARTS_OF_SPEECH, UNLISTED
from helpers.text.propositions import CORE
from rolebook.datasets.propbank import Gold, Roleset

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


def lexicon_arrays(
    frames: Sequence[Roleset],
    attested: Iterable[tuple[str, str, Gold]],
    word_classes: Mapping[str, tuple[int, int]],
) -> dict[str, NDArray]:
    """A `Lexicon`'s tables, from the frame files and from each (lemma, pos, predicate) in text."""
    functions = {UNLISTED: {"ARG0": "PAG", "ARG1": "PPT", "ARG2": "?"}}
    functions |= {r.name: {n: f or "?" for n, f in r.functions.items()} for r in frames}
    themes = {roleset.name: roleset.themes for roleset in frames}
    aliases: dict[tuple[str, str, str], int] = defaultdict(int)
    for roleset in frames:
        for alias, pos in roleset.aliases:
            if pos in PARTS_OF_SPEECH:
                lemma, particle, *_ = [*alias.replace(" ", "_").split("_"), ""]
                aliases[lemma, roleset.name, particle] |= PARTS_OF_SPEECH[pos]
    listed = {(lemma, name) for lemma, name, _ in aliases}
    for lemma, pos, gold in attested:  # the treebank is older than the frames, and has its own
        roles = functions.setdefault(gold.roleset, {})
        roles |= {span.role: "?" for span in gold.arguments if span.role not in roles}
        if (lemma, gold.roleset) not in listed and lemma.isalpha():
            aliases[lemma, gold.roleset, ""] |= PARTS_OF_SPEECH[pos]
    number = {name: i for i, name in enumerate(functions)}
    lemmas, names, particles = zip(*sorted(aliases), strict=True)
    return {
        "rolesets": np.array([*functions]),
        "functions": np.array([[functions[r].get(role, "") for role in CORE] for r in functions]),
        "themes": np.array([[themes.get(r, {}).get(n, "") for n in CORE] for r in functions]),
        "alias_lemma": np.array(lemmas),
        "alias_roleset": np.array([number[name] for name in names], np.int32),
        "alias_particle": np.array(particles),
        "alias_pos": np.array([aliases[alias] for alias in sorted(aliases)], np.uint8),
        "words": np.array([*word_classes], str),
        "word_classes": np.array([*word_classes.values()], np.uint16).reshape(-1, 2),
    }
