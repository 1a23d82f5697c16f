"""A small language model's probability that a word comes next."""

import os
from collections.abc import Sequence
from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from helpers.errors import RolebookError
from helpers.fit.items import Item
from helpers.fit.smoothing.clozes import clozes, event
from helpers.text.language_model import LanguageModel

DEFAULT_MODEL = "HuggingFaceTB/SmolLM2-135M"
VECTORS = "en_core_web_lg"
MISSING_EXTRA = (
    "The method blend needs its extra. In the project's folder, run: "
    f"pip install '.[blend]' && python -m spacy download {VECTORS}"
)
_OF_CLOZES = ("noun after verb", "noun alone", "verb after noun", "verb alone")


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
