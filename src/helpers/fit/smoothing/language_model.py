"""A small language model's probability that a word comes next."""

import math
import os
import sys
import warnings
from collections import defaultdict
from collections.abc import Iterable, Sequence
from copy import deepcopy
from functools import lru_cache
from importlib.util import find_spec
from logging import ERROR, getLogger
from pathlib import Path

import numpy as np

from helpers.errors import RolebookError
from helpers.fit.items import Item
from helpers.fit.smoothing.clozes import Cloze, clozes, event

DEFAULT_MODEL = "HuggingFaceTB/SmolLM2-135M"
VECTORS = "en_core_web_lg"
MISSING_EXTRA = (
    "The method blend needs its extra. In the project's folder, run: "
    f"pip install '.[blend]' && python -m spacy download {VECTORS}"
)
_BATCH = 64
_OF_CLOZES = ("noun after verb", "noun alone", "verb after noun", "verb alone")

Tokens = tuple[int, ...]


def require_extra() -> None:
    """Refuse, in one line, where the optional packages are not installed."""
    if not all(map(find_spec, ("torch", "transformers", "lemminflect", VECTORS))):
        raise RolebookError(MISSING_EXTRA)


def open_model(name: str | Path | None = None) -> "LanguageModel":
    """`blend`'s model, if its whole extra is installed."""
    require_extra()
    return opened_model(name)


def opened_model(name: str | Path | None = None) -> "LanguageModel":
    """A model by its folder or its name on the hub; `ROLEBOOK_LANGUAGE_MODEL` sets the default."""
    chosen = name or os.environ.get("ROLEBOOK_LANGUAGE_MODEL") or DEFAULT_MODEL
    return _opened(os.path.expanduser(chosen))  # noqa: PTH111 (a hub's name keeps its slash)


class LanguageModel:
    """Any left-to-right model that the `transformers` library can load without running its code."""

    def __init__(self, name: str) -> None:
        # In a notebook, tqdm asks for widgets to draw a bar that we switch off.
        warnings.filterwarnings("ignore", "IProgress not found")
        import torch
        from huggingface_hub import try_to_load_from_cache
        from huggingface_hub.utils import enable_progress_bars
        from transformers import AutoModelForCausalLM, AutoTokenizer
        from transformers.utils import logging

        logging.disable_progress_bar()
        getLogger("huggingface_hub.utils._http").setLevel(ERROR)  # it asks for a token
        self.name = name
        try:
            if not Path(name).exists() and not try_to_load_from_cache(name, "config.json"):
                print(f"Downloading the language model {name}, once.", file=sys.stderr)
                enable_progress_bars()  # the hub's, which show only on a terminal
            self._model = AutoModelForCausalLM.from_pretrained(
                name, dtype=torch.float32, trust_remote_code=False, use_safetensors=True
            )
            self._tokenise = AutoTokenizer.from_pretrained(name, trust_remote_code=False)
        except Exception as error:  # the hub, the files and the weights each have their own errors
            cause = str(error).strip().partition("\n")[0]
            raise RolebookError(
                f"The language model {name} cannot be loaded: {cause}\n"
                "To use a copy on your disk, name its folder with --language-model."
            ) from error

    def log_probabilities(self, clozes: Iterable[Cloze]) -> dict[Cloze, float]:
        """ln P(word | start) for each. A word of several tokens gets the sum of theirs."""
        import torch

        # Words of one token after the same start share a pass, and equal lengths need no padding.
        groups: dict[tuple[int, int], dict[Tokens, list[tuple[Cloze, Tokens]]]]
        groups = defaultdict(lambda: defaultdict(list))
        for start, word in dict.fromkeys(clozes):
            before, whole = self._tokenise([start, f"{start} {word}"])["input_ids"]
            ending = tuple(whole[len(before) :])
            groups[len(whole), len(ending)][tuple(whole[:-1])].append(((start, word), ending))
        found = {}
        for (_, last), endings in groups.items():
            inputs = list(endings)
            for batch in (inputs[i : i + _BATCH] for i in range(0, len(inputs), _BATCH)):
                with torch.inference_mode():
                    output = self._model(torch.tensor(batch), logits_to_keep=last, use_cache=False)
                for tokens, logs in zip(
                    batch, output.logits[:, -last:].log_softmax(-1), strict=True
                ):
                    for cloze, ending in endings[tokens]:
                        found[cloze] = logs[list(range(last)), list(ending)].sum().item()
        return found

    def surprisals(self, start: str, endings: Iterable[Sequence[str]]) -> list[list[float]]:
        """The bits that each piece of each ending costs. `start` is read once for them all."""
        import torch

        opening: list[int] = [self._tokenise.bos_token_id, *self._tokenise(start)["input_ids"]]
        read, last = opening[:-1], opening[-1]
        found = []
        with torch.inference_mode():
            past = None
            if read:
                past = self._model(torch.tensor([read]), logits_to_keep=1).past_key_values
            for ending in endings:
                pieces = self._tokenise(list(ending))["input_ids"]
                tokens = [token for piece in pieces for token in piece]
                inputs = torch.tensor([[last, *tokens[:-1]]])
                logits = self._model(inputs, past_key_values=deepcopy(past)).logits[0]
                bits = -logits.log_softmax(-1)[range(len(tokens)), tokens] / math.log(2)
                found.append([part.sum().item() for part in bits.split(list(map(len, pieces)))])
        return found


def cloze_features(model: LanguageModel, items: Sequence[Item]) -> dict[str, np.ndarray]:
    """What a model says of each item. `noun in context` is 0 where nothing is given."""
    asked = [clozes(item) for item in items]
    events = {i: (event(i), event(i._replace(given=()))) for i in items if i.given}
    groups = [*(group for each in asked for group in each.values()), *events.values()]
    logs = model.log_probabilities(cloze for group in groups for cloze in group)
    features = {
        name: np.array([np.mean([logs[cloze] for cloze in each[name]]) for each in asked])
        for name in _OF_CLOZES
    }
    gains = {item: logs[full] - logs[plain] for item, (full, plain) in events.items()}
    return features | {"noun in context": np.array([gains.get(item, 0.0) for item in items])}


_opened = lru_cache(1)(LanguageModel)
