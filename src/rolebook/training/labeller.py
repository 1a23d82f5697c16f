"""Train the labeller's three classifiers with scikit-learn, and store them as arrays."""

import shlex
import sys
from collections.abc import Callable, Mapping
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse
from sklearn.svm import LinearSVC

from helpers.io.arrays import ARRAYS
from helpers.io.manifests import check_replaceable, write_manifest
from helpers.io.paths import staged_folder
from helpers.sources import catalogue
from helpers.text.labeller import features
from helpers.text.labeller.candidates import candidates, shapes
from helpers.text.labeller.classifier import STEP, Keys
from helpers.text.labeller.features import Describer, keys
from helpers.text.labeller.lexicon import Lexicon
from helpers.text.labeller.model import LABELLER_FORMAT
from helpers.text.parser import parser_name
from rolebook.datasets.propbank import SOURCES, Labelled, Roleset, read_frames, read_treebank
from rolebook.datasets.treebank import Treebank
from rolebook.training.labeller_lexicon import lexicon_arrays

# All of these were chosen on the dev split.
COSTS = {"predicate": 0.05, "sense": 0.03, "argument": 0.015}  # the SVMs' C
FEWEST_OCCURRENCES = {"predicate": 1, "sense": 2, "argument": 3}  # of a feature
FEWEST_OF_A_ROLE = 20
RAREST_SHAPE = 0.007  # the least share of a path's candidates that must be arguments
# Added to a role's score for a preposition or an adverb: the SVM alone is too shy of places.
BIASES = {"ARGM-LOC": 0.2}

Arrays = dict[str, NDArray]


def train(
    out: Path, word_classes: Callable[[], Mapping[str, tuple[int, int]]], sample: int | None = None
) -> Path:
    """Train on the treebank's train split and the frame files' examples, into the folder `out`."""
    check_replaceable(out, "labeller", LABELLER_FORMAT)
    frames = read_frames()
    sentences, examples = read_treebank("train")[0][:sample], unseen_examples(frames)[:sample]
    print(f"Parsing {len(sentences) + len(examples):,} sentences", file=sys.stderr)
    bank = Treebank(sentences + examples)
    attested = [
        (bank.forest.lemmas[row], "v" if bank.forest.is_verb[row] else "n", gold)
        for row, gold in zip(bank.rows, bank.gold, strict=True)
        if gold.kind
    ]
    arrays = lexicon_arrays(frames, attested, word_classes())
    describer = Describer(bank.forest, Lexicon(arrays))
    print("Training", file=sys.stderr)
    arrays |= _predicates(bank, describer, len(sentences))
    arrays |= _senses(bank, describer) | _arguments(bank, describer)
    with staged_folder(out) as draft:
        np.savez_compressed(draft / ARRAYS, allow_pickle=False, **arrays)
        options = ["--sample", str(sample)] if sample else []
        write_manifest(
            draft,
            "labeller",
            LABELLER_FORMAT,
            command=shlex.join(["rolebook", "train", *options, "--out", str(out)]),
            parser=parser_name(),
            sources={name: catalogue()[name].digest for name in SOURCES},
            settings={"sample": sample, "costs": COSTS, "biases": BIASES},
            treebank_sentences=len(sentences),
            examples=len(examples),
            predicates=len(bank.rows),
            features={stage: len(arrays[f"{stage}_key_gaps"]) for stage in COSTS},
        )
    return out


def unseen_examples(frames: list[Roleset]) -> list[Labelled]:
    """The frame files' examples, less those that quote a sentence of the dev or test split."""

    def phrases(sentence: Labelled) -> set[tuple[str, ...]]:
        words = [word.lower() for word in sentence.words if word.isalnum()]
        return {tuple(words[i : i + 6]) for i in range(max(1, len(words) - 5))}

    held_out = {p for split in ("dev", "test") for s in read_treebank(split)[0] for p in phrases(s)}
    return [e for roleset in frames for e in roleset.examples if held_out.isdisjoint(phrases(e))]


def _predicates(bank: Treebank, describer: Describer, sentences: int) -> Arrays:
    rows = describer.lexicon.possible_predicates(bank.forest)
    rows = rows[bank.forest.sentence[rows] < sentences]  # an example marks only one predicate
    hashed = keys(describer.predicates(rows), features.PREDICATE_FEATURES)
    vocabulary, matrix = _matrix("predicate", hashed)
    return _fit(
        "predicate", features.PREDICATE_FEATURES, vocabulary, matrix, np.isin(rows, bank.rows)
    )


def _senses(bank: Treebank, describer: Describer) -> Arrays:
    """Learn to score the right roleset above each wrong one, from the difference between them."""
    owner, rolesets, match = describer.lexicon.senses(bank.forest, bank.rows)
    hashed = keys(describer.senses(bank.rows[owner], rolesets, match), features.SENSE_FEATURES)
    vocabulary, matrix = _matrix("sense", hashed)
    is_right = rolesets == _rolesets(bank, describer)[owner]
    right = np.full(len(bank.rows), -1)
    right[owner[is_right]] = np.flatnonzero(is_right)
    wrong = np.flatnonzero(~is_right & (right[owner] >= 0))
    signs = np.resize([1.0, -1.0], len(wrong))  # an SVM needs both classes
    differences = sparse.diags_array(signs) @ (matrix[right[owner[wrong]]] - matrix[wrong])
    return _fit("sense", features.SENSE_FEATURES, vocabulary, differences, signs > 0)


def _arguments(bank: Treebank, describer: Describer) -> Arrays:
    is_example = np.array([not gold.kind for gold in bank.gold])
    spans = bank.roles_by_root()
    counts = pd.Series([r for (p, _), r in spans.items() if not is_example[p]]).value_counts()
    roles = sorted(counts.index[counts >= FEWEST_OF_A_ROLE])
    number = {role: i for i, role in enumerate(roles, start=1)}  # 0 is no role

    found = candidates(bank.forest, bank.rows)
    pairs = zip(found.predicate.tolist(), found.root.tolist(), strict=True)
    labels = np.array([number.get(spans.get(pair, ""), 0) for pair in pairs])
    shape = shapes(bank.forest, found, bank.rows)
    tally = pd.Series(labels > 0).groupby(shape).agg(["sum", "size"])
    # A shape that is too rare to judge gets the benefit of the doubt.
    kept = tally.index[(tally["sum"] + 0.03) / (tally["size"] + 3) >= RAREST_SHAPE].to_numpy()
    found, labels = found.take(np.isin(shape, kept)), labels[np.isin(shape, kept)]

    attributes = describer.arguments(bank.rows, _rolesets(bank, describer), found, is_example)
    vocabulary, matrix = _matrix("argument", keys(attributes, features.ARGUMENT_FEATURES))
    return _fit("argument", features.ARGUMENT_FEATURES, vocabulary, matrix, labels) | {
        "shapes": kept,
        "roles": np.array(roles),
        "head_starts": np.array([BIASES.get(role, 0) for role in roles], np.float32),
    }


def _rolesets(bank: Treebank, describer: Describer) -> NDArray[np.int64]:
    return np.array([describer.lexicon.number[gold.roleset] for gold in bank.gold])


def _matrix(stage: str, hashed: Keys) -> tuple[Keys, sparse.csr_array]:
    counted = (np.unique(row, return_counts=True) for row in hashed)
    common = [key[count >= FEWEST_OCCURRENCES[stage]] for key, count in counted]
    vocabulary = np.unique(np.concatenate(common))
    return vocabulary, one_hot(hashed, pd.Index(vocabulary))


def _fit(
    stage: str, names: list[str], vocabulary: Keys, matrix: sparse.csr_array, labels: NDArray
) -> Arrays:
    # Crammer and Singer's loss sets the roles against each other, and leaves most weights zero.
    options = {"multi_class": "crammer_singer", "tol": 0.5} if stage == "argument" else {}
    svm = LinearSVC(C=COSTS[stage], fit_intercept=False, dual=True, random_state=0, **options)
    weights = svm.fit(matrix, labels).coef_.T
    return classifier_arrays(stage, vocabulary, weights) | {f"{stage}_features": np.array(names)}


def one_hot(keys: Keys, vocabulary: pd.Index) -> sparse.csr_array:
    """A row for each candidate, with a 1 for each of its features that the vocabulary has."""
    columns = np.empty(keys.shape[::-1], np.int32)
    for feature, row in enumerate(keys):
        columns[:, feature] = vocabulary.get_indexer(row)
    known = columns >= 0
    ends = np.concatenate([[0], known.sum(axis=1).cumsum()]).astype(np.int32)
    entries = (np.ones(ends[-1], np.float32), columns[known], ends)
    return sparse.csr_array(entries, (len(columns), len(vocabulary)))


def classifier_arrays(name: str, vocabulary: Keys, weights: NDArray) -> dict[str, NDArray]:
    """What a `Classifier` is stored as, from a row of weights for each key of a sorted list."""
    steps = np.round(weights / STEP).astype(np.int16)
    used = steps.any(axis=1)
    return {
        f"{name}_key_gaps": np.diff(vocabulary[used], prepend=np.uint32(0)),  # gaps pack tighter
        f"{name}_weights": steps[used],
    }
