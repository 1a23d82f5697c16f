"""A row for each word of some sentences, with the predictors that go into a mixed model."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from helpers.errors import RolebookError
from helpers.fit import ThematicFit
from helpers.fit.clauses import read_arguments
from helpers.fit.events import joined_notes, role_scores
from helpers.fit.regions import plain_sentence
from helpers.fit.regression.consensus import Judge
from helpers.io.hub import require_extra
from helpers.io.progress import tracked


def word_table(texts: Sequence[str], model: ThematicFit, judge: Judge) -> pd.DataFrame:
    """Each word's `position`, `score`, `surprisal` (bits), `frequency` (Zipf) and `length`.

    A word is what stands between spaces, and its index is the number of its sentence. An argument
    is scored at its noun or at its verb, whichever is read last, given only the nouns read by then.
    `roles` says what was scored there, and `score` is the mean if that is several.
    """
    require_extra("wordfreq")
    from wordfreq import zipf_frequency

    texts = list(map(plain_sentence, texts))
    arguments = read_arguments(texts)
    arguments["at"] = arguments[["verb_at", "noun_at"]].max(axis=1)
    starts = zip(arguments["sentence"], arguments["at"], strict=True)
    arguments["position"] = [texts[number].count(" ", 0, at) + 1 for number, at in starts]
    nouns = role_scores(arguments, model.score_table, known="at")
    nouns["roles"] = [
        f"{n} as {r} of {v}" for n, r, v in nouns[["noun", "role", "verb"]].to_numpy()
    ]
    by_word = pd.concat([arguments, nouns]).fillna({"roles": ""}).groupby(["sentence", "position"])
    fits = by_word.agg({"score": "mean", "roles": joined_notes, "note": joined_notes})

    distinct = tracked([*filter(None, dict.fromkeys(texts))], "Asking the language model")
    bits = {text: _surprisals(text, judge) for text in distinct}
    rows = [
        (number, place + 1, word, bits[text][place], zipf_frequency(word, "en") or np.nan)
        for number, text in enumerate(texts)
        for place, word in enumerate(text.split())
    ]
    words = pd.DataFrame(rows, columns=["sentence", "position", "word", "surprisal", "frequency"])
    words["length"] = [sum(map(str.isalnum, word)) for word in words["word"]]
    words = words.join(fits, on=["sentence", "position"]).fillna({"roles": "", "note": ""})
    missing = pd.DataFrame({"sentence": [n for n, text in enumerate(texts) if not text]}, dtype=int)
    words = pd.concat([words, missing.assign(note="the sentence is missing")])
    words = words.astype({"position": "Int64", "length": "Int64"})
    return words.set_index("sentence").sort_index(kind="stable")


def at_positions(words: pd.DataFrame, texts: Sequence[str], cells: Sequence[str]) -> pd.DataFrame:
    """For each of the `texts`, the row of its `word_table` that a cell numbers, from 1."""
    numbers = pd.to_numeric(pd.Series(cells), errors="coerce")
    if numbers.eq(0).any():
        raise RolebookError("The words of a sentence count from 1, and this column has a 0.")
    for text in dict.fromkeys(texts):
        if len(text.split()) != len(plain_sentence(text).split()):
            raise RolebookError(
                f"{text!r} has marks of regions, so a position may not be a word's."
            )
    found = pd.DataFrame({"sentence": range(len(texts)), "position": numbers})
    found = found.merge(words.reset_index().astype({"position": float}), how="left")
    found = found.fillna({"note": "no word has this position"})
    return found.drop(columns=["sentence", "position"])


def _surprisals(text: str, judge: Judge) -> list[float]:
    """The bits of each word, without the punctuation after it, which may have been supplied."""
    pieces: list[str] = []
    for word in text.split():
        letters = re.sub(r"(?<=\w)\W+$", "", word)
        pieces += [f" {letters}" if pieces else letters, word.removeprefix(letters)]
    return judge.model.surprisals("", [pieces])[0][::2]
