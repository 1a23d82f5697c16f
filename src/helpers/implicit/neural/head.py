"""The broad head: from a window's phrases to TNE's link of each two. This imports PyTorch."""

import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn.functional import gelu, scaled_dot_product_attention

from helpers.implicit.neural.candidates import PREPOSITIONS
from helpers.implicit.neural.windows import LABELS, RELATIONS, Inputs, Scores, one_hot

_HEADS = 4
DROPOUT = 0.15


class PhraseLayers(nn.Module):
    """What each head starts with: a few transformer layers over a window's phrases."""

    mean: Tensor
    spread: Tensor

    def __init__(self, inputs: int, width: int, layers: int) -> None:
        super().__init__()
        self.register_buffer("mean", torch.zeros(inputs))
        self.register_buffer("spread", torch.ones(inputs))
        self.project = nn.Linear(inputs, width)
        self.labels = nn.EmbeddingBag(LABELS, width, mode="mean")
        self.layers = nn.ModuleList(_Layer(width) for _ in range(layers))
        self.norm = nn.LayerNorm(width)
        self.dropout = nn.Dropout(DROPOUT)

    def tensor(self, array: NDArray) -> Tensor:
        """An array on the head's device."""
        return torch.as_tensor(array, device=self.mean.device)

    def phrases(self, inputs: Inputs, relations: Tensor, added: Tensor | float = 0) -> Tensor:
        """A short vector for each phrase, which has seen the others."""
        standard = (self.tensor(inputs.vectors) - self.mean) / self.spread
        phrases = self.project(self.dropout(standard)) + self.labels(self.tensor(inputs.labels))
        phrases = phrases + added
        for layer in self.layers:
            phrases = layer(phrases, relations)
        return self.norm(phrases)


class Head(PhraseLayers):
    """After the layers over the phrases, a small network over each pair.

    With `coreference`, a pair also sees the pairs that other mentions of its two entities make.
    """

    def __init__(
        self, inputs: int, width: int, layers: int, pair_width: int, coreference: bool
    ) -> None:
        super().__init__(inputs, width, layers)
        self.sides = nn.Linear(width, 4 * pair_width)
        self.relations = nn.Linear(RELATIONS, pair_width)
        narrow = pair_width // 2
        self.narrow = nn.Linear(pair_width, narrow + 1)
        self.through_mentions = nn.Linear(narrow, narrow) if coreference else None
        self.outputs = nn.Linear(narrow, 1 + len(PREPOSITIONS))
        self.event = nn.Linear(width, 1)
        nn.init.normal_(self.labels.weight, std=0.1)

    def forward(self, inputs: Inputs) -> Scores[Tensor]:
        """Score one window."""
        relations = self.tensor(one_hot(inputs.relations))
        phrases = self.phrases(inputs, relations)
        row, column, row_factor, column_factor = self.sides(self.dropout(phrases)).chunk(4, -1)
        pairs = row[:, None] + column + row_factor[:, None] * column_factor
        pairs = self.narrow(gelu(pairs + self.relations(relations)))
        coreference = (pairs[..., 0] + pairs[..., 0].T) / 2
        pairs = pairs[..., 1:]
        if self.through_mentions:
            is_self = torch.eye(len(phrases), dtype=torch.bool, device=phrases.device)
            alike = coreference.sigmoid().masked_fill(is_self, 1)
            alike = alike / alike.sum(1, keepdim=True)
            of_rows = (alike @ pairs.flatten(1)).view_as(pairs)
            pairs = pairs + self.through_mentions(gelu(alike @ of_rows))
        outputs = self.outputs(gelu(pairs))
        return Scores(outputs[..., 0], coreference, outputs[..., 1:], self.event(phrases)[:, 0])


class _Layer(nn.Module):
    """A transformer layer, whose attention has a bias for each relation between two phrases."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.attention = nn.Sequential(nn.LayerNorm(width), nn.Linear(width, 3 * width))
        self.bias = nn.Linear(RELATIONS, _HEADS)
        self.attended = nn.Sequential(nn.Linear(width, width), nn.Dropout(DROPOUT))
        self.feed_forward = nn.Sequential(
            nn.LayerNorm(width),
            nn.Linear(width, 2 * width),
            nn.GELU(),
            nn.Linear(2 * width, width),
            nn.Dropout(DROPOUT),
        )

    def forward(self, phrases: Tensor, relations: Tensor) -> Tensor:
        parts = self.attention(phrases).view(len(phrases), 3, _HEADS, -1)
        query, key, value = parts.permute(1, 2, 0, 3)
        bias = 4 * self.bias(relations).permute(2, 0, 1)  # scaled, so that it is learnt early
        attended = scaled_dot_product_attention(query, key, value, bias)
        phrases = phrases + self.attended(attended.transpose(0, 1).flatten(1))
        return phrases + self.feed_forward(phrases)
