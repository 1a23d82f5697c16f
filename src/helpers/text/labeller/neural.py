"""The neural labeller: a tuned encoder's scores, added to those of the linear labeller."""

import hashlib
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from helpers.errors import RolebookError
from helpers.io.arrays import ARRAYS, stored_arrays
from helpers.io.manifests import read_manifest
from helpers.io.paths import DATA
from helpers.text.encoder import Encoder, Pretrained
from helpers.text.labeller.candidates import Candidates
from helpers.text.labeller.features import Describer
from helpers.text.labeller.forest import Forest, Rows
from helpers.text.labeller.model import Labeller

NAME, NEURAL_FORMAT = "neural-labeller", 1
SHIPPED = DATA / "models" / NAME
_LINEAR_FLOOR = -1.0  # what a candidate gets that the linear labeller rejects or never sees
# In "her order to leave" it is someone else who leaves.
_DIRECTIVES = """advice appeal authorisation authorization call command demand encouragement
instruction invitation motion order permission plea recommendation request warning""".split()  # noqa: SIM905


class _Read(Describer):
    """A described forest, with the network's vector for each token."""

    words: Any


class NeuralLabeller(Labeller):
    """A semantic role labeller that reads with a pretrained encoder. It is slower than `Labeller`.

    The encoder is downloaded the first time, about 500 MB. Where it or PyTorch cannot be had, a
    `RolebookError` says what to do.

    Args:
        folder: What `rolebook train --model neural-labeller` wrote; None for the shipped one.
        encoder: A folder that holds a copy of the encoder, in place of the Hugging Face hub.
        device: Where PyTorch computes, such as `cpu`, `cuda` or `mps`.
    """

    _CONFIDENT_MARGIN = 3.0  # its scores are logits, which run wider than an SVM's
    _SENTENCES_AT_ONCE = 200  # bounds the memory

    def __init__(
        self,
        folder: str | Path | None = None,
        encoder: str | Path | None = None,
        device: str = "cpu",
    ) -> None:
        super().__init__()
        path = SHIPPED if folder is None else Path(folder)
        self.manifest = read_manifest(path, NAME, NEURAL_FORMAT)
        self._options = (folder and path.absolute(), encoder and Path(encoder).absolute(), device)
        with stored_arrays("labeller", path) as arrays:
            both = self.digest.encode() + (path / ARRAYS).read_bytes()
            self.digest = hashlib.sha256(both).hexdigest()
            pretrained, probe = Pretrained(**self.manifest["encoder"]), arrays.pop("probe")
            roles = arrays.pop("roles").tolist()
            self._columns = [1 + roles.index(role) for role in self._roles]
            shape, self._stacking = (self.manifest["settings"][k] for k in ("shape", "stacking"))
        opened = Encoder(pretrained, encoder, device)
        opened.check(probe, "labeller")
        import torch

        from helpers.text.labeller.network import RoleNetwork

        try:
            self._network = RoleNetwork(opened, len(roles), **shape)
            self._network.load_state_dict({k: torch.tensor(v) for k, v in arrays.items()})
        except (RuntimeError, TypeError) as error:
            raise RolebookError(
                f"The labeller in {path} is damaged: its arrays do not fit."
            ) from error
        self._network.to(opened.device).eval().requires_grad_(False)

    def __reduce__(self) -> tuple[object, ...]:
        return _opened, self._options

    def _describe(self, forest: Forest) -> Describer:
        read = _Read(forest, self._lexicon)
        read.words = self._network.words(forest)
        return read

    def _predicate_scores(self, describer: Describer) -> NDArray[np.float32]:
        assert isinstance(describer, _Read)
        logits = self._network.predicate_logits(describer.words).cpu().numpy()
        linear = super()._predicate_scores(describer).clip(_LINEAR_FLOOR)
        scores = logits + self._stacking["predicate"] * linear
        # The frame files' examples taught it that adjectives are predicates, and ours are not.
        forest = describer.forest
        return np.where(
            forest.is_("pos", "ADJ") & forest.is_("dep", "acomp", "amod"), linear, scores
        )

    def _margins(
        self, describer: Describer, rows: Rows, rolesets: Rows
    ) -> tuple[Candidates, NDArray[np.float32]]:
        from helpers.text.labeller.network import pairs_of

        assert isinstance(describer, _Read)
        pairs = pairs_of(describer.forest, self._lexicon, rows, rolesets)
        logits = self._network.role_logits(describer.words, pairs).cpu().numpy()
        known, linear = super()._margins(describer, rows, rolesets)
        linear = np.vstack([linear, np.full(len(self._roles), -np.inf, np.float32)])
        linear = linear[known.places_of(pairs.found.predicate, pairs.found.root)]
        margins = logits[:, self._columns] - logits[:, :1] + self._stacking["bias"]
        margins += self._stacking["role"] * linear.clip(_LINEAR_FLOOR)
        margins = self._allowed(margins, rolesets[pairs.found.predicate])
        subjects = [self._roles.index(role) for role in ("ARG0", "ARG1")]
        for place in _controllers(describer.forest, rows[pairs.found.predicate], pairs.found.root):
            best = subjects[margins[place, subjects].argmax()]
            if np.isfinite(margins[place, best]):
                margins[place, best] = max(margins[place, best], 0.01)  # wins if nothing else does
        return pairs.found, margins


def _controllers(forest: Forest, predicates: Rows, roots: Rows) -> Rows:
    """The candidates that stand as *her* does to *sign* in *her refusal to sign*.

    PropBank's annotators nearly always leave that argument out, so it cannot be learnt.
    """
    marker = forest.child("aux")
    is_infinitive = forest.is_("dep", "acl") & forest.is_("tag", "TO")[marker] & (marker >= 0)
    is_open = is_infinitive & ~forest.has("nsubj")
    is_open &= ~forest.is_("lemma", *_DIRECTIVES)[forest.head]
    possessors = forest.child("poss")[forest.head[predicates]]
    return np.flatnonzero(is_open[predicates] & (roots == possessors))


@lru_cache(1)
def _opened(folder: Path | None, encoder: Path | None, device: str) -> NeuralLabeller:
    return NeuralLabeller(folder, encoder, device)
