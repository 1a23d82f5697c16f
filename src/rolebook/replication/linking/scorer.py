"""SemEval's measure of linking, counted by sentence so that sentences can be resampled."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from helpers.implicit.linking.candidates import Candidate
from helpers.implicit.linking.open_roles import Slot
from helpers.text.phrases import Phrase
from rolebook.datasets.annotated import Linked


def outcomes(
    links: Mapping[Slot, Candidate | Phrase], texts: Sequence[Linked], *, strict: bool = False
) -> pd.DataFrame:
    """For each sentence of `texts`, its `gold`, `predicted` and `right` links.

    A link is right if its phrase contains the head of any mention of the true filler. With
    `strict`, the phrase's own head must be one. A link of a slot that is not listed is wrong.
    """
    sentences = [sentence for text in texts for sentence in text.discourse.sentences]
    row_of = {token: row for row, sentence in enumerate(sentences) for token in sentence}
    heads = {case.slot.key: case.heads for text in texts for case in text.cases}
    antecedents = {slot.key: antecedent for slot, antecedent in links.items()}
    gold, predicted, right = np.zeros((3, len(sentences)), int)
    for (predicate, _), mentions in heads.items():
        gold[row_of[predicate]] += bool(mentions)
    for (predicate, role), antecedent in antecedents.items():
        words = [antecedent.head] if strict else antecedent.span
        predicted[row_of[predicate]] += 1
        right[row_of[predicate]] += any(word in heads.get((predicate, role), ()) for word in words)
    return pd.DataFrame({"gold": gold, "predicted": predicted, "right": right})
