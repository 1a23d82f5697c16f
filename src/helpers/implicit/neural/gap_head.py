"""The gap head: what each predicate lacks, which phrase fills it, and how. This imports PyTorch."""

import torch
from torch import Tensor, nn
from torch.nn.functional import gelu

from helpers.implicit.neural.grammar import FORMS, FRAME, PATHS
from helpers.implicit.neural.head import PhraseLayers
from helpers.implicit.neural.windows import RELATIONS, GapScores, Inputs, one_hot

_CLUES = 5  # as `_clues` lists them
_RARE = -5.0  # the logit of a link before training: about one pair in 150 is one


class GapHead(PhraseLayers):
    """Built as the broad head is, from whose layers it starts, and whose scores it is told.

    A pair also sees the other mentions of its filler, and the other fillers of its predicate.
    """

    def __init__(self, inputs: int, width: int, layers: int, pair_width: int) -> None:
        super().__init__(inputs, width, layers)
        narrow = pair_width // 2
        self.frames = nn.Linear(FRAME, width)
        self.mentions = nn.Linear(width, narrow)
        self.between_mentions = nn.Linear(RELATIONS, 1)
        self.predicates = nn.Linear(width, 2 * pair_width)
        self.fillers = nn.Linear(width, 2 * pair_width)
        self.pair = nn.Linear(RELATIONS + PATHS + _CLUES, pair_width)
        self.narrowed = nn.Linear(pair_width, narrow)
        self.through_chain = nn.Linear(narrow, narrow)
        self.attention, self.through_rivals = nn.Linear(narrow, 1), nn.Linear(narrow, narrow)
        self.answers = nn.Linear(narrow, 1 + len(FORMS))
        with torch.no_grad():
            self.answers.bias[0] = _RARE
            # At first, what the broad head knows must not be drowned.
            self.frames.weight *= 0.3
            self.mentions.weight *= 0.2
            self.between_mentions.weight *= 0

    def forward(self, inputs: Inputs, link: Tensor, coreference: Tensor) -> GapScores[Tensor]:
        """Score one window, given the broad head's logits of `link` and `coreference`."""
        rows, columns = self.tensor(inputs.is_predicate), self.tensor(inputs.is_noun)
        relations = self.tensor(one_hot(inputs.relations))
        phrases = self.phrases(inputs, relations, self.frames(self.tensor(inputs.frames).float()))

        # TNE's coreference is that of news, so the head learns a correction.
        mentions = self.mentions(phrases[columns])
        between = 4 * self.between_mentions(relations[columns][:, columns])[..., 0]
        coreference = coreference[columns][:, columns] + mentions @ mentions.T / 8 + between
        coreference = (coreference + coreference.T) / 2
        is_self = torch.eye(len(mentions), dtype=torch.bool, device=mentions.device)
        alike = coreference.sigmoid().masked_fill(is_self, 1)

        phrases = self.dropout(phrases)
        row, row_factor = self.predicates(phrases[rows]).chunk(2, -1)
        column, column_factor = self.fillers(phrases[columns]).chunk(2, -1)
        paths = torch.eye(PATHS, device=row.device)[self.tensor(inputs.paths).long()]
        told = torch.cat([relations, paths], -1)[rows][:, columns]
        told = torch.cat([told, self._clues(inputs, link, alike)], -1)
        pairs = row[:, None] + column + row_factor[:, None] * column_factor + self.pair(told)
        pairs = self.narrowed(gelu(pairs))
        pairs = pairs + self.through_chain(gelu(alike / alike.sum(1, keepdim=True) @ pairs))
        rivals = gelu(pairs)
        rivals = (self.attention(rivals).softmax(1) * rivals).sum(1, keepdim=True)
        answers = self.answers(gelu(pairs + self.through_rivals(rivals)))
        return GapScores(answers[..., 0], coreference, answers[..., 1:])

    def _clues(self, inputs: Inputs, link: Tensor, alike: Tensor) -> Tensor:
        """Whether the filler is said already, or is the predicate itself; and the broad link."""
        rows, columns = self.tensor(inputs.is_predicate), self.tensor(inputs.is_noun)
        is_argument = self.tensor(inputs.is_argument)[rows][:, columns].float()
        like_argument = (is_argument[:, :, None] * alike).amax(1)
        like_predicate = torch.zeros_like(is_argument)
        like_predicate[columns[rows]] = alike[rows[columns]]
        link = link[rows][:, columns]
        return torch.stack(
            [is_argument, like_argument, like_predicate, link / 3, link.sigmoid()], -1
        )
