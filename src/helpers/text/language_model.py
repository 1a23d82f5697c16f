"""A small language model's probability that a word comes next."""

import math
import re
import sys
from collections import defaultdict
from collections.abc import Iterable, Sequence
from copy import deepcopy
from pathlib import Path
from typing import Any

from helpers.errors import RolebookError
from helpers.io.hub import PINS, hush, located, require_extra
from helpers.io.progress import tracked

_BATCH = 64
_NAME_ON_THE_HUB = re.compile(r"\w[\w.-]*(/[\w.-]+)?")

Cloze = tuple[str, str]  # the start of a sentence, and the word that ends it
Tokens = tuple[int, ...]


class LanguageModel:
    """Any left-to-right model that the `transformers` library can load without running its code.

    `name` is a folder, or a name on the Hugging Face hub.
    """

    def __init__(self, name: str) -> None:
        require_extra()
        hush()
        self.name = name
        source = str(located(name, option="--language-model")) if name in PINS else name
        try:
            self._model, self._tokeniser = _loaded(source)
        except Exception as error:  # the hub, the files and the weights each have their own errors
            cause = str(error).strip().partition("\n")[0]
            raise RolebookError(
                f"The language model {name} cannot be loaded: {cause}\n"
                "To use a copy on your disk, name its folder with --language-model."
            ) from error
        # Llama's tokeniser opens each text with a mark, GPT-2's has one that it does not add, and
        # Qwen's has only the mark that ends the text before.
        start, end = self._tokeniser.bos_token_id, self._tokeniser.eos_token_id
        marks = [mark for mark in (start, end) if mark is not None]
        self.opening: list[int] = marks[:1] or self._tokens(".")
        self._usual_opening = [start] if self._tokeniser("a")["input_ids"][0] == start else []

    def log_probabilities(self, clozes: Iterable[Cloze]) -> dict[Cloze, float]:
        """ln P(word | start) for each. A word of several tokens gets the sum of theirs."""
        import torch

        # Words of one token after the same start share a pass, and equal lengths need no padding.
        groups: dict[tuple[int, int], dict[Tokens, list[tuple[Cloze, list[int]]]]]
        groups = defaultdict(lambda: defaultdict(list))
        for start, word in dict.fromkeys(clozes):
            whole = self._tokens(f"{start} {word}")
            ending = whole[len(self._tokens(start)) :]
            read = (*self._usual_opening, *whole[:-1])
            groups[len(read), len(ending)][read].append(((start, word), ending))
        batches = [
            (last, list(group.items())[at : at + _BATCH])
            for (_, last), group in groups.items()
            for at in range(0, len(group), _BATCH)
        ]
        found = {}
        for last, batch in tracked(batches, "Asking the language model"):
            inputs = torch.tensor([read for read, _ in batch])
            with torch.inference_mode():
                logits = self._model(inputs, logits_to_keep=last, use_cache=False).logits
            for (_, asked), logs in zip(batch, logits[:, -last:].log_softmax(-1), strict=True):
                for cloze, ending in asked:
                    found[cloze] = logs[list(range(last)), ending].sum().item()
        return found

    def surprisals(self, start: str, endings: Iterable[Sequence[str]]) -> list[list[float]]:
        """The bits that each piece of each ending costs. `start` is read once for them all."""
        import torch

        *read, last = [*self.opening, *self._tokens(start)]
        found = []
        with torch.inference_mode():
            past = None
            if read:
                past = self._model(torch.tensor([read]), logits_to_keep=1).past_key_values
            for ending in endings:
                pieces = [self._tokens(piece) for piece in ending]
                tokens = [token for piece in pieces for token in piece]
                inputs = torch.tensor([[last, *tokens[:-1]]])
                logits = self._model(inputs, past_key_values=deepcopy(past)).logits[0]
                bits = -logits.log_softmax(-1)[range(len(tokens)), tokens] / math.log(2)
                found.append([part.sum().item() for part in bits.split(list(map(len, pieces)))])
        return found

    def _tokens(self, text: str) -> list[int]:
        return self._tokeniser(text, add_special_tokens=False)["input_ids"]


def _loaded(source: str) -> tuple[Any, Any]:
    """The model and its tokeniser. The hub is asked only for what is not on the disk."""
    import torch
    from huggingface_hub.utils import enable_progress_bars
    from transformers import AutoModelForCausalLM, AutoTokenizer

    def load(offline: bool) -> tuple[Any, Any]:
        safely = {"trust_remote_code": False, "local_files_only": offline}
        model = AutoModelForCausalLM.from_pretrained(
            source, dtype=torch.float32, use_safetensors=True, **safely
        )
        return model, AutoTokenizer.from_pretrained(source, **safely)

    try:
        return load(offline=True)
    except OSError:
        if Path(source).exists() or not _NAME_ON_THE_HUB.fullmatch(source):
            raise
    print(f"Downloading {source}, once.", file=sys.stderr)
    enable_progress_bars()  # which show only on a terminal
    return load(offline=False)
