"""Train the labeller's three classifiers with scikit-learn, and store them as arrays."""

import shlex
import sys
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse
from sklearn.svm import LinearSVC

from helpers.io.arrays import ARRAYS
from helpers.io.manifests import check_replaceable, write_manifest
from helpers.io.paths import staged_folder
from helpers.memory import open_space
from helpers.sources import catalogue
from helpers.text.labeller.candidates import Candidates, candidates, shapes
from helpers.text.labeller.features import Attributes, Describer
from helpers.text.labeller.hashing import Keys, keys
from helpers.text.labeller.lexicon import Lexicon
from helpers.text.labeller.model import LABELLER_FORMAT, STEP
from helpers.text.parser import parser_name
from rolebook.datasets.propbank import SOURCES, Labelled, Roleset, read_frames, read_treebank
from rolebook.datasets.treebank import Treebank
from rolebook.training.labeller_features import FEATURES
from rolebook.training.labeller_lexicon import lexicon_arrays, word_classes

# All of these were chosen on the dev split.
COSTS = {"predicate": 0.05, "sense": 0.03, "argument": 0.015}  # the SVMs' C
FEWEST_OCCURRENCES = {"predicate": 1, "sense": 2, "argument": 3}  # of a feature
FEWEST_OF_A_ROLE = 20
RAREST_SHAPE = 0.007  # the least share of a path's candidates that must be arguments
# Added to a role's score for a preposition or an adverb: the SVM alone is too shy of places.
BIASES = {"ARGM-LOC": 0.2}

Arrays = dict[str, NDArray]


def train(out: Path, sample: int | None = None) -> Path:
    """Train on the treebank's train split and the frame files' examples, into the folder `out`."""
    check_replaceable(out, "labeller", LABELLER_FORMAT)
    frames = read_frames()
    bank = training_bank(frames, sample)
    attested = [
        (bank.forest.lemmas[row], "v" if bank.forest.is_verb[row] else "n", gold)
        for row, gold in zip(bank.rows, bank.gold, strict=True)
        if gold.kind
    ]
    arrays = lexicon_arrays(frames, attested, word_classes(open_space("typedm")))
    describer = Describer(bank.forest, Lexicon(arrays))
    print("Training", file=sys.stderr)
    arrays |= _predicates(bank, describer) | _senses(bank, describer) | _arguments(bank, describer)
    examples = sum(each.is_example for each in bank.labelled)
    fields = {
        "settings": {"sample": sample, "costs": COSTS, "biases": BIASES},
        "treebank_sentences": len(bank.labelled) - examples,
        "examples": examples,
        "predicates": len(bank.rows),
        "features": {stage: len(arrays[f"{stage}_key_gaps"]) for stage in FEATURES},
    }
    return store(out, "labeller", LABELLER_FORMAT, arrays, fields)


def store(out: Path, model: str, version: int, arrays: dict, fields: dict[str, Any]) -> Path:
    """Write either labeller's folder. Its manifest has the `fields`, and says how it was made."""
    options = ["--sample", str(sample)] if (sample := fields["settings"]["sample"]) else []
    command = shlex.join(["rolebook", "train", "--model", model, *options, "--out", str(out)])
    sources = {name: catalogue()[name].digest for name in SOURCES}
    with staged_folder(out) as draft:
        np.savez_compressed(draft / ARRAYS, allow_pickle=False, **arrays)
        write_manifest(
            draft, model, version, command=command, parser=parser_name(), sources=sources, **fields
        )
    return out


def training_bank(frames: list[Roleset], sample: int | None) -> Treebank:
    """The train split and the frames' examples, or the first `sample` of each."""
    labelled = read_treebank("train")[0][:sample] + unseen_examples(frames)[:sample]
    print(f"Parsing {len(labelled):,} sentences", file=sys.stderr)
    return Treebank(labelled)


def unseen_examples(frames: list[Roleset]) -> list[Labelled]:
    """The frame files' examples, less those that quote a sentence of the dev or test split."""

    def phrases(sentence: Labelled) -> set[tuple[str, ...]]:
        words = [word.lower() for word in sentence.words if word.isalnum()]
        return {tuple(words[i : i + 6]) for i in range(max(1, len(words) - 5))}

    held_out = {p for split in ("dev", "test") for s in read_treebank(split)[0] for p in phrases(s)}
    return [e for roleset in frames for e in roleset.examples if held_out.isdisjoint(phrases(e))]


def _predicates(bank: Treebank, describer: Describer) -> Arrays:
    rows = describer.lexicon.possible_predicates(bank.forest)
    rows = rows[~bank.is_example[rows]]
    vocabulary, matrix = _one_hot("predicate", describer.predicates(rows))
    return _fit("predicate", vocabulary, matrix, np.isin(rows, bank.rows))


def _senses(bank: Treebank, describer: Describer) -> Arrays:
    """Learn to score the right roleset above each wrong one, from the difference between them."""
    owner, rolesets, match = describer.lexicon.senses(bank.forest, bank.rows)
    vocabulary, matrix = _one_hot("sense", describer.senses(bank.rows[owner], rolesets, match))
    is_right = rolesets == gold_rolesets(bank, describer.lexicon)[owner]
    right = np.full(len(bank.rows), -1)
    right[owner[is_right]] = np.flatnonzero(is_right)
    wrong = np.flatnonzero(~is_right & (right[owner] >= 0))
    signs = np.resize([1.0, -1.0], len(wrong))  # an SVM needs both classes
    differences = sparse.diags_array(signs) @ (matrix[right[owner[wrong]]] - matrix[wrong])
    return _fit("sense", vocabulary, differences, signs > 0)


def _arguments(bank: Treebank, describer: Describer) -> Arrays:
    is_example = bank.is_example[bank.rows]
    spans = bank.roles_by_root()
    counts = pd.Series([r for (p, _), r in spans.items() if not is_example[p]]).value_counts()
    roles = sorted(counts.index[counts >= FEWEST_OF_A_ROLE])
    found = candidates(bank.forest, bank.rows)
    labels = gold_roles(bank, found, roles)
    shape = shapes(bank.forest, found, bank.rows)
    tally = pd.Series(labels > 0).groupby(shape).agg(["sum", "size"])
    # A shape that is too rare to judge gets the benefit of the doubt.
    kept = tally.index[(tally["sum"] + 0.03) / (tally["size"] + 3) >= RAREST_SHAPE].to_numpy()
    found, labels = found.take(np.isin(shape, kept)), labels[np.isin(shape, kept)]

    attributes = describer.arguments(bank.rows, gold_rolesets(bank, describer.lexicon), found)
    attributes["example"] = is_example[found.predicate]
    return _fit("argument", *_one_hot("argument", attributes), labels) | {
        "shapes": kept,
        "roles": np.array(roles),
        "head_starts": np.array([BIASES.get(role, 0) for role in roles], np.float32),
    }


def gold_rolesets(bank: Treebank, lexicon: Lexicon) -> NDArray[np.int64]:
    """The number of each predicate's roleset."""
    return np.array([lexicon.number[gold.roleset] for gold in bank.gold], np.int64)


def gold_roles(bank: Treebank, found: Candidates, roles: list[str]) -> NDArray[np.int64]:
    """Each candidate's role, as its place in `roles` counted from 1; 0 is no role."""
    number = {role: place for place, role in enumerate(roles, start=1)}
    labels = {pair: number.get(role, 0) for pair, role in bank.roles_by_root().items()}
    pairs = zip(found.predicate.tolist(), found.root.tolist(), strict=True)
    return np.array([labels.get(pair, 0) for pair in pairs], np.int64)


def _one_hot(stage: str, attributes: Attributes) -> tuple[Keys, sparse.csr_array]:
    """The common keys, and a row for each candidate with a 1 for each of those that it has."""
    hashed = keys(attributes, FEATURES[stage])
    counted = (np.unique(row, return_counts=True) for row in hashed)
    common = [key[count >= FEWEST_OCCURRENCES[stage]] for key, count in counted]
    vocabulary = pd.Index(np.unique(np.concatenate(common)))
    columns = np.column_stack([vocabulary.get_indexer(row).astype(np.int32) for row in hashed])
    is_known = columns >= 0
    ends = np.concatenate([[0], is_known.sum(axis=1).cumsum()]).astype(np.int32)
    entries = (np.ones(ends[-1], np.float32), columns[is_known], ends)
    return vocabulary.to_numpy(), sparse.csr_array(entries, (len(columns), len(vocabulary)))


def _fit(stage: str, vocabulary: Keys, matrix: sparse.csr_array, labels: NDArray) -> Arrays:
    # Crammer and Singer's loss sets the roles against each other, and leaves most weights zero.
    options = {"multi_class": "crammer_singer", "tol": 0.5} if stage == "argument" else {}
    svm = LinearSVC(C=COSTS[stage], fit_intercept=False, dual=True, random_state=0, **options)
    steps = np.round(svm.fit(matrix, labels).coef_.T / STEP).astype(np.int16)
    used = steps.any(axis=1)
    return {
        f"{stage}_key_gaps": np.diff(vocabulary[used], prepend=np.uint32(0)),  # gaps pack tighter
        f"{stage}_weights": steps[used],
        f"{stage}_features": np.array(FEATURES[stage]),
    }
