"""The two language models whose opinions `consensus` adds to those of `quick`."""

from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path

import pandas as pd

from helpers.fit.items import Item
from helpers.fit.regression.clozes import cloze_features, opened_model
from helpers.io.hub import located, require_extra
from helpers.memory import bare

FLAN = "google/flan-t5-base"
_INTRODUCED = {"patient": "", "recipient": "to ", "instrument": "with ", "location": "in "}
_BATCH = 32  # questions at once: few enough that padding wastes little


class Judges:
    """FLAN-T5, which answers a question, and a left-to-right model, which completes sentences."""

    def __init__(self, language_model: str | Path | None = None) -> None:
        require_extra("lemminflect")
        self.model, self.answerer = opened_model(language_model), _answerer()

    def of(self, items: Sequence[Item]) -> pd.DataFrame:
        """A row of features for each item. `noun in context` is 0 where nothing is given."""
        means = cloze_features(self.model, items)
        return pd.DataFrame(
            {
                "yes or no": self.answerer.log_odds(map(question, items)),
                "noun after verb": means["noun after verb"] - means["noun alone"],
                "verb after noun": means["verb after noun"] - means["verb alone"],
                "noun in context": means["noun in context"],
            }
        )

    def of_sentences(self, sentences: Sequence[str]) -> pd.DataFrame:
        """For each sentence: its mean surprisal for a word, in bits, and FLAN-T5's opinion."""
        bits = [self.model.surprisals("", [[each]])[0][0] / len(each.split()) for each in sentences]
        asked = [f"{each}\nIs this sentence plausible? Answer yes or no." for each in sentences]
        return pd.DataFrame({"surprisal": bits, "plausible": self.answerer.log_odds(asked)})


def question(item: Item) -> str:
    """*Is it common for a mechanic to check a brake? Answer yes or no.*"""
    nouns = {role: _indefinite(bare(noun)) for role, noun in [item[1:3], *item.given]}
    others = [f"{word}{nouns[role]}" for role, word in _INTRODUCED.items() if role in nouns]
    clause = " ".join([nouns.get("agent", "people"), "to", bare(item.verb), *others])
    return f"Is it common for {clause}? Answer yes or no."


def _indefinite(noun: str) -> str:
    return f"an {noun}" if noun[0] in "aeiou" else f"a {noun}"


class Answerer:
    """FLAN-T5, asked for one word."""

    def __init__(self) -> None:
        import torch
        import transformers

        folder = located(FLAN)
        self._tokenise = transformers.AutoTokenizer.from_pretrained(folder)
        self._model = transformers.AutoModelForSeq2SeqLM.from_pretrained(
            folder, dtype=torch.float32
        )

    def log_odds(self, questions: Iterable[str]) -> list[float]:
        """ln P(yes) − ln P(no) for each question."""
        import torch

        asked = list(questions)
        distinct = sorted(dict.fromkeys(asked), key=len)
        found: dict[str, float] = {}
        yes, no = (self._tokenise(word)["input_ids"][0] for word in ("yes", "no"))
        for start in range(0, len(distinct), _BATCH):
            batch = distinct[start : start + _BATCH]
            inputs = self._tokenise(batch, padding=True, return_tensors="pt")
            first = torch.full((len(batch), 1), self._model.config.decoder_start_token_id)
            with torch.inference_mode():
                logits = self._model(**inputs, decoder_input_ids=first).logits[:, 0]
            found.update(zip(batch, (logits[:, yes] - logits[:, no]).tolist(), strict=True))
        return [found[each] for each in asked]


_answerer = cache(Answerer)
