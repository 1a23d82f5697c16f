"""PropBank's labels laid over our parse of the same words."""

from collections.abc import Sequence

import numpy as np

from helpers.text.labeller.forest import Forest
from helpers.text.parser import parse_tokenised
from helpers.text.propositions import Argument, Proposition
from helpers.text.sentences import sentences
from rolebook.datasets.propbank import Labelled


class Treebank:
    """Labelled sentences, parsed. The predicate at each of `rows` has that place's `gold`."""

    def __init__(self, labelled: Sequence[Labelled]) -> None:
        self.sentences = list(sentences(parse_tokenised([each.words for each in labelled])))
        self.forest = Forest(self.sentences)
        self.gold = [gold for each in labelled for gold in each.predicates]
        self._starts = np.repeat(self.forest.starts, [len(each.predicates) for each in labelled])
        self.rows = self._starts + np.array([gold.position for gold in self.gold], np.int64)

    def roles_by_root(self) -> dict[tuple[int, int], str]:
        """The role of each argument, by its predicate's place and the row that heads its span."""
        return {
            (place, self.forest.root_of(start + span.start, start + span.end)): span.role
            for place, (gold, start) in enumerate(zip(self.gold, self._starts, strict=True))
            for span in gold.arguments
        }

    def propositions(self) -> list[list[Proposition]]:
        """Each sentence's gold propositions. PropBank gives spans; their heads are the parse's."""
        forest, tokens = self.forest, self.forest.tokens
        found: list[list[Proposition]] = [[] for _ in self.sentences]
        for row, gold, offset in zip(self.rows, self.gold, self._starts, strict=True):
            arguments = []
            for role, start, end in gold.arguments:
                head = forest.content[forest.root_of(offset + start, offset + end)]
                span = tuple(tokens[offset + start : offset + end])
                arguments.append(Argument(role, tokens[head], span))
            found[forest.sentence[row]].append(
                Proposition(tokens[row], gold.roleset, (*arguments,))
            )
        return found
