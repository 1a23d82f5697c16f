"""PropBank's labels laid over our parse of the same words."""

from collections.abc import Sequence

import numpy as np

from helpers.text.labeller.forest import Forest
from helpers.text.parser import parse_tokenised
from helpers.text.propositions import Argument, Proposition
from helpers.text.sentences import Sentence, sentences
from rolebook.datasets.propbank import Labelled


class Treebank:
    """Labelled sentences, parsed. The predicate at each of `rows` has that place's `gold`."""

    def __init__(self, labelled: Sequence[Labelled], parsed: Sequence[Sentence] = ()) -> None:
        self.labelled = labelled
        self.sentences = list(parsed or sentences(parse_tokenised([s.words for s in labelled])))
        self.forest = Forest(self.sentences)
        self.gold = [gold for each in labelled for gold in each.predicates]
        self._starts = np.repeat(self.forest.starts, [len(each.predicates) for each in labelled])
        self.rows = self._starts + np.array([gold.position for gold in self.gold], np.int64)
        self.is_example = np.array([each.is_example for each in labelled])[self.forest.sentence]

    def take(self, numbers: Sequence[int]) -> "Treebank":
        """Some of its sentences."""
        return Treebank([self.labelled[n] for n in numbers], [self.sentences[n] for n in numbers])

    def roles_by_root(self) -> dict[tuple[int, int], str]:
        """The role of each argument, by its predicate's place and the row that heads its span."""
        return {
            (place, self._root(start + span.start, start + span.end)): span.role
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
                head = forest.content[self._root(offset + start, offset + end)]
                span = tuple(tokens[offset + start : offset + end])
                arguments.append(Argument(role, tokens[head], span))
            proposition = Proposition(tokens[row], gold.roleset, tuple(arguments))
            found[forest.sentence[row]].append(proposition)
        return found

    def _root(self, start: int, end: int) -> int:
        """The token that heads a span. If the parse splits the span, that of its largest piece."""
        forest = self.forest

        def rank(row: int) -> tuple[bool, int, int]:
            size = min(forest.last[row], end - 1) - max(forest.first[row], start)
            return forest.is_punct[row], -size, forest.depth[row]

        span = range(start, end)
        return min(
            (r for r in span if forest.is_root[r] or int(forest.head[r]) not in span), key=rank
        )
