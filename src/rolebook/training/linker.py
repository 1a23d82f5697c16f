"""Train our linker on SemEval's training text, the induced data and GUM's hidden pronouns."""

import json
import math
from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import optimize, sparse
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from helpers.implicit.linking.candidates import Scene
from helpers.implicit.linking.features import group_of, role_features
from helpers.implicit.linking.model import (
    LINKER_FORMAT,
    ROLES,
    SPACE,
    WEIGHTS,
    Choice,
    Floats,
    ImplicitArgument,
    Knowledge,
    LinkerWeights,
)
from helpers.implicit.linking.open_roles import Roles
from helpers.implicit.linking.preferences import Preferences
from helpers.io.manifests import check_replaceable, write_manifest
from helpers.io.paths import staged_folder
from helpers.memory import open_space
from helpers.text import RoleLabeller
from helpers.text.parser import parser_name
from rolebook.datasets.annotated import Case, Linked
from rolebook.datasets.semeval import TRAINING, read_semeval
from rolebook.training.examples import heuristic_examples, induced_examples
from rolebook.training.role_mapping import role_table

FOLDS = 10
# How much a slot from each source counts. These two settings were chosen by cross-validation.
MIX = {"SemEval": 1.0, "heuristic": 0.1, "induced": 0.1}
PENALTY = 3.0
_SOURCES = ["semeval-links", "semlink", "propbank-frames", "ewt-propbank", "allsides-news", "gum"]


class SlotExample(NamedTuple):
    """A case with its candidates, the kind of data that it is from, and its fold."""

    case: Case
    choice: Choice
    source: str
    fold: int


def read_training(labeller: RoleLabeller) -> dict[str, list[Linked]]:
    """The texts of each source in `MIX`."""
    return {
        "SemEval": [read_semeval(TRAINING, labeller)],
        "heuristic": heuristic_examples(labeller),
        "induced": induced_examples(labeller),
    }


def folded(texts: Sequence[Linked]) -> Iterator[tuple[Scene, Case, int]]:
    """Each case with its fold. One story is cut into stretches, and several are dealt out whole."""
    groups = {group: n for n, group in enumerate(dict.fromkeys(text.group for text in texts))}
    for text in texts:
        scene, length = Scene(text.discourse), len(text.discourse.sentences)
        for case in text.cases:
            stretch = case.slot.predicate.sentence * FOLDS // length
            yield scene, case, stretch if len(groups) == 1 else groups[text.group] % FOLDS


def examples_of(texts: Mapping[str, Sequence[Linked]], knowledge: Knowledge) -> list[SlotExample]:
    """Describe the cases of each source."""
    found = []
    for source in texts:
        for scene, case, fold in folded(texts[source]):
            choice = knowledge.choice(scene, case.slot, case.hidden)
            # Induction drops a gap if its filler is in the same sentence. That must not be learnt.
            choice = choice.between(1, math.inf) if case.is_elsewhere else choice
            found.append(SlotExample(case, choice, source, fold))
    return found


class LinkerTrainer:
    """Fits weights to some examples, `without` the features of some groups."""

    def __init__(self, examples: Sequence[SlotExample], without: Collection[str] = ()) -> None:
        self.examples = examples
        rights = [[c.head in e.case.heads for c in e.choice.candidates] for e in examples]
        self.solvable = [e for e, right in zip(examples, rights, strict=True) if any(right)]
        self.is_right = np.concatenate([right for right in rights if any(right)])
        self.sizes = np.array([len(example.choice.candidates) for example in self.solvable])
        vectoriser = DictVectorizer()
        matrix = vectoriser.fit_transform(f for e in self.solvable for f in e.choice.features)
        names = vectoriser.feature_names_
        kept = [place for place, name in enumerate(names) if group_of(name) not in without]
        self.names, self.matrix = [names[n] for n in kept], sparse.csr_array(matrix)[:, kept]

    def fit(self, held_out: int | None = None) -> LinkerWeights:
        """Weights from every fold but one."""
        counts = np.array([MIX[e.source] * (e.fold != held_out) for e in self.solvable])
        used = counts > 0
        rows = np.repeat(used, self.sizes)
        found = fit_ranker(
            self.matrix[rows], self.is_right[rows], self.sizes[used], counts[used], PENALTY
        )
        return LinkerWeights(self._resolvability(held_out), _named(self.names, found))

    def held_out_links(self) -> list[ImplicitArgument]:
        """The links of SemEval's and the induced slots, each by weights that never saw its fold."""
        real = [example for example in self.examples if example.source != "heuristic"]
        return [
            link
            for fold in range(FOLDS)
            for link in self.fit(fold).links(e.choice for e in real if e.fold == fold)
        ]

    def threshold(self, links: Sequence[ImplicitArgument]) -> float:
        """The least confidence, to a hundredth, at which these links have most F1 on SemEval."""
        gold = {e.case.slot: e.case.heads for e in self.examples if e.source == "SemEval"}
        ours = [link for link in links if link.slot in gold]
        is_right = np.array([link.antecedent.head in gold[link.slot] for link in ours])
        steps = np.arange(1, 50) / 100
        is_kept = np.array([link.confidence for link in ours]) >= steps[:, None]
        f1 = 2 * (is_kept & is_right).sum(1) / (is_kept.sum(1) + sum(map(bool, gold.values())))
        return float(steps[f1.argmax()])

    def _resolvability(self, held_out: int | None) -> dict[str, float]:
        # Nearly every nominal slot of this source is resolvable, so step 2 learns from none.
        verbal = [e for e in self.examples if e.case.kind == "verbal" and e.fold != held_out]
        vectoriser = DictVectorizer(sparse=False)
        matrix = vectoriser.fit_transform([role_features(e.choice.role) for e in verbal])
        model = LogisticRegression(fit_intercept=False).fit(
            matrix, [bool(e.case.heads) for e in verbal]
        )
        return _named(vectoriser.feature_names_, model.coef_[0])


def softmax_by_slot(scores: Floats, sizes: Sequence[int] | NDArray) -> Floats:
    """Turn each run of `sizes` scores into probabilities. No run may be empty."""
    starts = np.cumsum(sizes, dtype=np.intp) - np.asarray(sizes, np.intp)
    odds = np.exp(scores - np.repeat(np.maximum.reduceat(scores, starts), sizes))
    return odds / np.repeat(np.add.reduceat(odds, starts), sizes)


def fit_ranker(
    features: sparse.csr_array,
    is_right: NDArray,
    sizes: NDArray,
    sample_weights: Floats,
    penalty: float,
) -> Floats:
    """A conditional logit: the weights that give most probability to each slot's right candidates.

    Every slot must have a right candidate. `sample_weights` say how much each slot counts.
    """
    starts, transposed = np.cumsum(sizes) - sizes, features.T.tocsr()

    def loss(weights: Floats) -> tuple[float, Floats]:
        probabilities = softmax_by_slot(features @ weights, sizes)
        right = np.add.reduceat(probabilities * is_right, starts) + 1e-300
        errors = probabilities * (1 - is_right / np.repeat(right, sizes))
        errors = errors * np.repeat(sample_weights, sizes)
        value = penalty * weights @ weights / 2 - sample_weights @ np.log(right)
        return float(value), transposed @ errors + penalty * weights

    start = np.zeros(features.shape[1])
    return np.asarray(optimize.minimize(loss, start, jac=True, method="L-BFGS-B").x)


def train(out: Path, labeller: RoleLabeller) -> Path:
    """Train a linker and store it in the folder `out`."""
    check_replaceable(out, "linker", LINKER_FORMAT)
    knowledge = Knowledge(Roles(role_table()), Preferences(open_space(SPACE)))
    trainer = LinkerTrainer(examples_of(read_training(labeller), knowledge))
    weights = json.dumps(trainer.fit()._asdict(), indent=1)
    with staged_folder(out) as draft:
        knowledge.roles.table.to_parquet(draft / ROLES, compression="zstd", index=False)
        (draft / WEIGHTS).write_text(weights + "\n", "utf-8")
        write_manifest(
            draft,
            "linker",
            LINKER_FORMAT,
            sources=_SOURCES,
            parser=parser_name(),
            labeller=labeller.digest,
            settings={"mix": MIX, "penalty": PENALTY},
            command=f"rolebook train --model linker --out {out}",
        )
    return out


def _named(names: Sequence[str], weights: np.ndarray) -> dict[str, float]:
    return dict(zip(names, weights.round(4).tolist(), strict=True))
