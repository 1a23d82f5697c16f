"""The sentence encoder behind the vectors that `quick` ships."""

import hashlib
from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from helpers.io.hub import PINS, located, require_extra
from helpers.io.paths import cache as cache_folder
from helpers.io.paths import staged
from helpers.text.encoder import Pretrained

_NAME = "sentence-transformers/all-mpnet-base-v2"
MPNET = Pretrained(_NAME, PINS[_NAME]["revision"], 12)
_PART, _BATCH = 2000, 64


def encoded(texts: Sequence[str]) -> NDArray[np.float32]:
    """A vector of length 1 for each text. Parts are kept in the cache, so a run can resume."""
    parts = []
    for start in range(0, len(texts), _PART):
        part = list(texts[start : start + _PART])
        digest = hashlib.sha256("\n".join([MPNET.revision, *part]).encode()).hexdigest()[:24]
        file = cache_folder() / "encoded" / "v1-mpnet" / f"{digest}.npy"
        if not file.is_file():
            with staged(file) as draft:
                np.save(draft, _encode(part))
        parts.append(np.load(file))
    return np.concatenate(parts).astype(np.float32)


def _encode(texts: list[str]) -> NDArray[np.float16]:
    import torch

    tokenise, model = _opened()
    # Texts of one length need no padding.
    order = np.argsort([len(pieces) for pieces in tokenise(texts)["input_ids"]], kind="stable")
    vectors = np.empty((len(texts), model.config.hidden_size), np.float16)
    for start in range(0, len(texts), _BATCH):
        rows = order[start : start + _BATCH]
        batch = tokenise([texts[row] for row in rows], padding=True, return_tensors="pt")
        with torch.inference_mode():
            states = model(**batch).last_hidden_state * batch["attention_mask"][..., None]
        vectors[rows] = torch.nn.functional.normalize(states.sum(dim=1)).numpy()
    return vectors


@cache
def _opened() -> tuple[Any, Any]:
    require_extra()
    from transformers import AutoModel, AutoTokenizer

    folder = located(MPNET.name)
    return AutoTokenizer.from_pretrained(folder), AutoModel.from_pretrained(folder)
