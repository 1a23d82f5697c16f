"""How well a language model can predict an argument, and the text after it."""

import re
from collections.abc import Sequence
from functools import cache

import pandas as pd

from helpers.implicit.coherence.pairs import MinimalPair
from helpers.text.language_model import LanguageModel

MODEL = "distilbert/distilgpt2"
_BEFORE, _AFTER = 200, 15  # words


@cache
def predictor() -> LanguageModel:
    """The model, which is downloaded the first time."""
    return LanguageModel(MODEL)


def surprisals(pairs: Sequence[MinimalPair], model: LanguageModel) -> pd.DataFrame:
    """Two figures in bits for each pair whose argument starts with a preposition.

    `argument` is the surprisal of the phrase once its preposition is read, so it does not ask
    whether an argument will come. `later` is what the next words cost after the implicit version
    more than after the explicit one. They are the same words, so neither gains by being shorter.
    """
    rows = {}
    for pair in pairs:
        start, end = pair.argument
        before = " ".join(pair.explicit[:start].split()[-_BEFORE:])
        preposition, _, phrase = " ".join(pair.explicit[start:end].split()).partition(" ")
        # The word or mark that ends the phrase would only say whether the phrase could end there.
        joint, rest = re.findall(r"(\s*\S*)(.*)", pair.explicit[end:], re.DOTALL)[0]
        later = "".join(f" {word}" for word in rest.split()[:_AFTER])
        endings = [f" {preposition}", f" {phrase}", joint, later], [joint, later]
        explicit, implicit = model.surprisals(before, endings)
        rows[pair.name] = explicit[1], implicit[-1] - explicit[-1]
    return pd.DataFrame.from_dict(rows, "index", columns=["argument", "later"])
