"""The labeller: find the predicates, pick their rolesets, and label their arguments."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from helpers.errors import RolebookError
from helpers.io.arrays import ARRAYS, digest_of, stored_arrays
from helpers.io.manifests import read_manifest
from helpers.io.paths import DATA
from helpers.io.progress import tracked
from helpers.text.labeller.candidates import Candidates, candidates, choose, shapes
from helpers.text.labeller.features import Attributes, Describer
from helpers.text.labeller.forest import Forest, Rows
from helpers.text.labeller.hashing import keys
from helpers.text.labeller.lexicon import UNLISTED, Lexicon
from helpers.text.propositions import CORE, Argument, Proposition
from helpers.text.sentences import Sentence, Token, as_written

LABELLER_FORMAT = 1
SHIPPED = DATA / "models" / "labeller"
STEP = 0.01  # weights are stored as whole multiples of this, which makes most of them zero


@cache
def shipped_labeller() -> "Labeller":
    """The shipped labeller, loaded once in each process."""
    return Labeller()


class Labeller:
    """A linear semantic role labeller: the shipped one, or a `folder` from `rolebook train`.

    >>> from helpers.text import parse
    >>> [[sale]] = Labeller().label(parse("The cow was sold by the farmer."))
    >>> sale.roleset, [(argument.role, argument.text) for argument in sale.arguments]
    ('sell.01', [('ARG1', 'The cow'), ('ARG0', 'by the farmer')])
    """

    _CONFIDENT_MARGIN = 0.55
    _SENTENCES_AT_ONCE = 2000  # bounds the memory

    def __init__(self, folder: str | Path | None = None) -> None:
        path = SHIPPED if folder is None else Path(folder)
        self.manifest = read_manifest(path, "labeller", LABELLER_FORMAT)
        self._folder = None if folder is None else path.absolute()
        with stored_arrays("labeller", path) as arrays:
            self.digest = digest_of(path / ARRAYS)
            self._lexicon = Lexicon(arrays)
            self._predicate_model = _LinearModel("predicate", arrays)
            self._sense_model = _LinearModel("sense", arrays)
            self._argument_model = _LinearModel("argument", arrays)
            self._shapes, self._roles = arrays["shapes"], arrays["roles"].tolist()
            self._biases = arrays["head_starts"]

    def __reduce__(self) -> tuple[object, ...]:
        # A worker opens its own copy, so that the weights do not travel with every task.
        return (Labeller, (self._folder,)) if self._folder else (shipped_labeller, ())

    def label(
        self, sentences: Sequence[Sentence], predicates: Mapping[Token, str | None] | None = None
    ) -> list[list[Proposition]]:
        """The propositions of each parsed sentence.

        Args:
            sentences: What `parse` gives.
            predicates: The tokens to label, each with its roleset or with None to have one picked.
                Without it, the labeller finds the predicates too.

        Returns:
            A list of propositions for each sentence.
        """
        if isinstance(sentences, str):
            raise RolebookError("Pass the text through helpers.text.parse first.")
        labelled: list[list[Proposition]] = [[] for _ in sentences]
        for start in tracked(range(0, len(sentences), self._SENTENCES_AT_ONCE), "Labelling roles"):
            forest = Forest(sentences[start : start + self._SENTENCES_AT_ONCE])
            for row, proposition in self._propositions(forest, predicates):
                labelled[start + forest.sentence[row]].append(proposition)
        return labelled

    def core_roles(self, roleset: str) -> list[str]:
        """The numbered roles that `roleset` has. One that PropBank lacks gets the first three."""
        has_role = self._lexicon.has_role[self._lexicon.number.get(roleset, 0)]
        return [role for role, has in zip(CORE, has_role, strict=True) if has]

    def is_confident(self, argument: Argument) -> bool:
        """Whether the role of `argument` won by a wide margin over having no role."""
        return argument.margin >= self._CONFIDENT_MARGIN

    def role_scores(self, sentence: Sentence, predicate: Token) -> pd.DataFrame:
        """A row for each candidate phrase and a column for each role that the roleset allows.

        A score is the margin over having no role, so only a positive one can win.

        Args:
            sentence: One of those that `parse` gives.
            predicate: One of its tokens.

        Returns:
            The scores, indexed by phrase.
        """
        if predicate not in sentence:
            raise RolebookError(f"The token {predicate.text!r} is not one of this sentence's.")
        forest, rows = Forest([sentence]), np.array([predicate.index])
        describer = self._describe(forest)
        found, margins = self._margins(describer, rows, self._rolesets(describer, rows))
        spans = zip(*forest.span(found.root, rows[found.predicate]), strict=True)
        phrases = [as_written(sentence[first : last + 1]) for first, last in spans]
        table = pd.DataFrame(margins, pd.Index(phrases, name="phrase"), self._roles, float)
        return table.loc[:, np.isfinite(table).all()].rename_axis(columns="role")

    def _propositions(
        self, forest: Forest, given: Mapping[Token, str | None] | None
    ) -> Iterator[tuple[int, Proposition]]:
        describer, tokens = self._describe(forest), forest.tokens
        if given is None:
            rows = np.flatnonzero(self._predicate_scores(describer) > 0)
        else:
            rows = np.flatnonzero([token in given for token in tokens])
        rolesets = self._rolesets(describer, rows)
        names = self._lexicon.rolesets[rolesets]
        for place, row in enumerate(rows.tolist()):
            if given and (name := given[tokens[row]]):
                names[place], rolesets[place] = name, self._lexicon.number.get(name, 0)
            elif names[place] == UNLISTED:
                names[place] = f"{forest.lemmas[row]}.01"
        found, margins = self._margins(describer, rows, rolesets)
        chosen = choose(forest, rows, found, margins, self._roles)
        for row, name, arguments in zip(rows.tolist(), names, chosen, strict=True):
            yield row, Proposition(tokens[row], name, arguments)

    def _describe(self, forest: Forest) -> Describer:
        return Describer(forest, self._lexicon)

    def _predicate_scores(self, describer: Describer) -> NDArray[np.float32]:
        rows = self._lexicon.possible_predicates(describer.forest)
        scores = np.full(len(describer.forest.rows), -np.inf, np.float32)
        scores[rows] = self._predicate_model.scores(describer.predicates(rows))[:, 0]
        return scores

    def _rolesets(self, describer: Describer, rows: Rows) -> Rows:
        owner, rolesets, match = self._lexicon.senses(describer.forest, rows)
        scores = self._sense_model.scores(describer.senses(rows[owner], rolesets, match))[:, 0]
        best_first = np.lexsort((-scores, owner))
        return rolesets[best_first[np.searchsorted(owner, np.arange(len(rows)))]]

    def _margins(
        self, describer: Describer, rows: Rows, rolesets: Rows
    ) -> tuple[Candidates, NDArray[np.float32]]:
        found = candidates(describer.forest, rows)
        found = found.take(np.isin(shapes(describer.forest, found, rows), self._shapes))
        attributes = describer.arguments(rows, rolesets, found)
        scores = self._argument_model.scores(attributes)
        is_adverbial = describer.forest.is_("pos", "ADP", "ADV")[found.root]
        margins = scores[:, 1:] - scores[:, :1] + self._biases * is_adverbial[:, None]
        return found, self._allowed(margins, rolesets[found.predicate])

    def _allowed(self, margins: NDArray[np.float32], rolesets: Rows) -> NDArray[np.float32]:
        """The margins, with none for a core role that a row's roleset lacks."""
        has_role = self._lexicon.has_role[rolesets]
        for column, role in enumerate(self._roles):
            if role in CORE:
                margins[~has_role[:, CORE.index(role)], column] = -np.inf
        return margins


class _LinearModel:
    """A class's score is the sum of its weights for the features that a candidate has."""

    def __init__(self, stage: str, arrays: Mapping[str, NDArray]) -> None:
        self._features = arrays[f"{stage}_features"].tolist()
        self._vocabulary = pd.Index(arrays[f"{stage}_key_gaps"].cumsum(dtype=np.uint32))
        # An unknown feature is looked up as -1, and finds this last row of zeros.
        self._steps = np.pad(arrays[f"{stage}_weights"], ((0, 1), (0, 0)))

    def scores(self, attributes: Attributes) -> NDArray[np.float32]:
        """A row for each candidate and a column for each class."""
        hashed = keys(attributes, self._features)
        # Sums of whole numbers are exact, so every machine breaks a near tie the same way.
        # Sixteen bits hold scores up to 327, and an SVM's stay within a few units of zero.
        total = np.zeros((hashed.shape[1], self._steps.shape[1]), np.int16)
        for row in hashed:
            total += self._steps.take(self._vocabulary.get_indexer(row), axis=0)
        return total * np.float32(STEP)
