"""The neural labeller's network: adapters in the encoder, and a head. This imports PyTorch."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn.functional import dropout, gelu
from torch.nn.utils.rnn import pad_sequence

from helpers.io.progress import tracked
from helpers.text.encoder import Encoder
from helpers.text.labeller.candidates import Candidates, candidates
from helpers.text.labeller.forest import Forest, Rows, ranges
from helpers.text.labeller.hashing import combined
from helpers.text.labeller.lexicon import Lexicon

_LONGEST_RUN, _LONGEST_WORD = 100, 5  # in words and in pieces, so that any run fits the encoder
_PIECES_AT_ONCE = 1500  # bounds the memory
_BUCKETS, _FEATURE_WIDTH = 16_384, 32  # every feature is hashed to one row of a table of this size
_DROPOUT = 0.15
_REACH = 100  # tokens to either side of a predicate, so that a long list takes linear time
_DISTANCES = [-20, -10, -6, -4, -3, -2, -1, 0, 2, 3, 4, 5, 7, 11, 21]  # bins, finer near by


class Pairs(NamedTuple):
    """The predicates at `rows` with their candidates, and a row of hashed features for each."""

    rows: Rows
    found: Candidates
    of_predicates: Rows
    of_candidates: Rows


def pairs_of(forest: Forest, lexicon: Lexicon, rows: Rows, rolesets: Rows) -> Pairs:
    """Any word of a predicate's sentence is a candidate, since the parse may be wrong."""
    first = np.maximum(forest.starts[forest.sentence[rows]], rows - _REACH)
    end = np.minimum(forest.ends[forest.sentence[rows]], rows + _REACH)
    roots, owner = ranges(first, end - first)
    is_other = roots != rows[owner]
    roots, owner = roots[is_other], owner[is_other]

    # A word has the path that the linear labeller finds to it, or else a path of zeros.
    in_tree = candidates(forest, rows)
    padded = Candidates._make(np.pad(column, (0, 1)) for column in in_tree)
    found = padded.take(in_tree.places_of(owner, roots))._replace(predicate=owner, root=roots)
    distance = np.digitize(roots - rows[owner], _DISTANCES)
    steps = combined(found.ups, found.downs, found.blocked)
    short_path = np.where(found.ups + found.downs <= 3, found.outline, 0)
    path = combined(short_path, forest.is_verb[rows[owner]])
    frames = [column[rolesets] for name, column in lexicon.attributes.items() if name != "roleset"]
    return Pairs(
        rows, found, _buckets(frames, first=20), _buckets([distance, steps, path], first=10)
    )


def _buckets(features: Sequence[NDArray], first: int) -> Rows:
    """A column for each feature. They share one table, so each is numbered, from `first` on."""
    numbered = [combined(np.full(len(each), n), each) for n, each in enumerate(features, first)]
    return (np.stack(numbered, axis=1) % np.uint64(_BUCKETS)).astype(np.int64)


class RoleNetwork(nn.Module):
    """Scores each word as a predicate, and each word in each role of a predicate.

    The `encoder`'s own weights never change. Each linear map of its top `adapted` layers gets a
    correction of a low `rank`, which is LoRA (Hu and others 2022).
    """

    def __init__(self, encoder: Encoder, roles: int, adapted: int, rank: int, width: int) -> None:
        super().__init__()
        self.encoder = encoder
        encoder.model.requires_grad_(False)
        top = encoder.model.encoder.layer[-adapted:].modules()
        self.adapters = nn.ModuleList(_Adapter(m, rank) for m in top if isinstance(m, nn.Linear))
        inputs = encoder.model.config.hidden_size + _FEATURE_WIDTH
        self.features = nn.EmbeddingBag(_BUCKETS, _FEATURE_WIDTH, mode="sum")
        nn.init.zeros_(self.features.weight)  # a feature that training never saw says nothing
        self.word = nn.Linear(inputs, 2 * width)
        self.is_predicate = nn.Linear(2 * width, 1)
        self.predicate = nn.Linear(2 * width + _FEATURE_WIDTH, 2 * width)
        self.candidate = nn.Linear(2 * width, 2 * width)
        self.path = nn.Linear(_FEATURE_WIDTH, width)
        self.role = nn.Linear(width, 1 + roles)

    def words(self, forest: Forest) -> Tensor:
        """A vector for each token. Each sentence is read by itself."""
        pieces = self.encoder.pieces([token.text for token in forest.tokens])
        runs = [
            range(first, min(first + _LONGEST_RUN, end))
            for start, end in zip(forest.starts.tolist(), forest.ends.tolist(), strict=True)
            for first in range(start, end, _LONGEST_RUN)
        ]
        runs.sort(key=len)
        batches = _batches([[pieces[row][:_LONGEST_WORD] for row in run] for run in runs])
        vectors = torch.cat(
            [self._first_pieces(batch) for batch in tracked([*batches], "Encoding")]
        )
        vectors = vectors[np.argsort(np.concatenate(runs))]
        is_alone = forest.is_punct | (forest.first == forest.last)
        parse = self.features(self._tensor(_buckets([forest.tag, forest.dep, is_alone], first=0)))
        return gelu(self.word(torch.cat([self._dropout(vectors), parse], 1)))

    def predicate_logits(self, words: Tensor) -> Tensor:
        """For each token, the logit of its being a predicate."""
        return self.is_predicate(self._dropout(words))[:, 0]

    def role_logits(self, words: Tensor, pairs: Pairs) -> Tensor:
        """A row for each candidate. The first column is for having no role."""
        frames = self.features(self._tensor(pairs.of_predicates))
        predicates = self.predicate(torch.cat([self._dropout(words[pairs.rows]), frames], 1))
        as_candidates = self.candidate(self._dropout(words))
        # Half of each vector is added to the other's, and half is multiplied with it.
        predicate_term, predicate_factor = predicates[pairs.found.predicate].chunk(2, 1)
        word_term, word_factor = as_candidates[pairs.found.root].chunk(2, 1)
        path = self.path(self.features(self._tensor(pairs.of_candidates)))
        return self.role(gelu(predicate_term + word_term + predicate_factor * word_factor + path))

    def _first_pieces(self, runs: Sequence[list[list[int]]]) -> Tensor:
        config = self.encoder.model.config
        rows = [
            self._tensor([config.bos_token_id, *(p for w in run for p in w), config.eos_token_id])
            for run in runs
        ]
        pieces = pad_sequence(rows, batch_first=True, padding_value=config.pad_token_id)
        output = self.encoder.model(pieces, attention_mask=pieces != config.pad_token_id)
        owners = np.repeat(np.arange(len(runs)), [len(run) for run in runs])
        places = np.concatenate([np.cumsum([1, *map(len, run[:-1])]) for run in runs])
        return output.last_hidden_state[owners, places]

    def _tensor(self, values: object) -> Tensor:
        return torch.as_tensor(values, device=self.encoder.device)

    def _dropout(self, values: Tensor) -> Tensor:
        return dropout(values, _DROPOUT, self.training)


class _Adapter(nn.Module):
    """Adds its own output to that of a linear map. It starts by adding nothing."""

    def __init__(self, adapted: nn.Linear, rank: int) -> None:
        super().__init__()
        self.down = nn.Linear(adapted.in_features, rank, bias=False)
        self.up = nn.Linear(rank, adapted.out_features, bias=False)
        nn.init.zeros_(self.up.weight)
        adapted.register_forward_hook(self._add)

    def _add(self, _: nn.Module, inputs: tuple[Tensor], output: Tensor) -> Tensor:
        return output + self.up(self.down(inputs[0]))


def _batches(runs: Sequence[list[list[int]]]) -> Iterator[list[list[list[int]]]]:
    batch: list[list[list[int]]] = []
    longest = 0
    for run in runs:
        size = sum(map(len, run))
        if batch and max(longest, size) * len(batch) > _PIECES_AT_ONCE:
            yield batch
            batch, longest = [], 0
        batch.append(run)
        longest = max(longest, size)
    yield batch
