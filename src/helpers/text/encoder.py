"""A pretrained encoder, cut after some layers, which gives each word a vector in its context."""

import hashlib
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from helpers.errors import RolebookError
from helpers.io.hub import PINS, hush, located, require_extra
from helpers.io.paths import cache, staged
from helpers.text.parser import STRAIGHT_QUOTES, paragraphs
from helpers.text.sentences import Token

MOST_PIECES = 512  # RoBERTa has no more positions
_CACHE_FORMAT = 1
_PROBE = "The visit lasted three days."


class Pretrained(NamedTuple):
    """An encoder on the Hugging Face hub, and how many of its layers are used."""

    name: str
    revision: str
    layers: int


ROBERTA = Pretrained("FacebookAI/roberta-base", PINS["FacebookAI/roberta-base"]["revision"], 9)


class Encoder:
    """The encoder from the hub, or from a `folder` that holds a copy of it.

    With `keep`, vectors are stored in the cache, for texts that will be read again.
    """

    def __init__(
        self,
        pretrained: Pretrained = ROBERTA,
        folder: str | Path | None = None,
        device: str = "cpu",
        keep: bool = False,
    ) -> None:
        require_extra()
        hush()
        import torch
        import transformers

        try:
            self.device = torch.zeros(1).to(device).device
        except (RuntimeError, AssertionError, ImportError) as error:
            cause = str(error).strip().partition("\n")[0]
            raise RolebookError(
                f"PyTorch cannot use the device {device!r}: {cause}. A graphics card needs a build "
                "of PyTorch that is made for it, which that of `make env` is not."
            ) from error
        if pretrained.name in PINS:
            source = str(located(pretrained.name, folder, "--encoder"))
        elif folder is None:
            raise RolebookError(f"Name a folder that holds {pretrained.name}, with --encoder.")
        else:
            source = str(folder)
        try:
            self._tokenise = transformers.AutoTokenizer.from_pretrained(source)
            self.model = transformers.AutoModel.from_pretrained(
                source,
                num_hidden_layers=pretrained.layers,
                add_pooling_layer=False,
                dtype=torch.float32,
                use_safetensors=True,
            ).to(self.device)
        except Exception as error:  # the files and the weights each have their own errors
            cause = str(error).strip().partition("\n")[0]
            raise RolebookError(f"The encoder in {source} cannot be loaded: {cause}") from error
        self._name, self._origin = pretrained.name, folder or "The download"
        name = f"v{_CACHE_FORMAT}-{pretrained.revision[:12]}-{pretrained.layers}"
        self._cache = cache() / "encoded" / name if keep else None

    def probe(self) -> NDArray[np.float16]:
        """The vectors of one fixed sentence, which tell this encoder from any other."""
        return self._vectors(_PROBE, self._tokenise(_PROBE)["input_ids"])

    def check(self, probe: NDArray[np.float16], model: str) -> None:
        """Refuse to go on unless this is the encoder that gave a stored `model` its `probe`."""
        vectors = self.probe()
        if vectors.shape != probe.shape or not np.allclose(vectors, probe, rtol=0.05, atol=0.05):
            raise RolebookError(
                f"{self._origin} is not the encoder that this {model} was trained on, "
                f"which is {self._name}."
            )

    def pieces(self, words: Sequence[str]) -> list[list[int]]:
        """The pieces of each word, as it would be cut after a space."""
        spaced = [f" {word.translate(STRAIGHT_QUOTES)}" for word in words]
        return self._tokenise(spaced, add_special_tokens=False)["input_ids"]

    def lengths(self, passages: Sequence[str]) -> list[int]:
        """How many pieces each passage is cut into."""
        pieces = self._tokenise([f" {plain(each)}" for each in passages], add_special_tokens=False)
        return [len(each) for each in pieces["input_ids"]]

    def encode(self, passage: str, tokens: Sequence[Token]) -> NDArray[np.float32]:
        """A row for each of a passage's tokens: the mean vector of its pieces."""
        text = plain(passage)
        pieces = self._tokenise(
            text, truncation=True, max_length=MOST_PIECES, return_offsets_mapping=True
        )
        vectors = self._vectors(text, pieces["input_ids"]).astype(np.float32)[1:-1]
        starts, ends = np.array(pieces["offset_mapping"][1:-1]).T
        rows, at = [], 0
        for token in tokens:
            at = text.index(token.text.translate(STRAIGHT_QUOTES), at)
            first = min(int(np.searchsorted(ends, at, "right")), len(vectors) - 1)
            at += len(token.text)
            last = max(int(np.searchsorted(starts, at)), first + 1)
            rows.append(vectors[first:last].mean(axis=0))
        return np.array(rows)

    def _vectors(self, text: str, pieces: list[int]) -> NDArray[np.float16]:
        import torch

        digest = hashlib.sha256(text.encode()).hexdigest()[:24]
        file = self._cache / f"{digest}.npy" if self._cache else None
        if file:
            with suppress(OSError, ValueError, EOFError):
                return np.load(file)
        with torch.inference_mode():
            output = self.model(torch.tensor([pieces], device=self.device))
        vectors = output.last_hidden_state[0].cpu().numpy().astype(np.float16)
        if file:
            with staged(file) as draft:
                np.save(draft, vectors)
        return vectors


def plain(text: str) -> str:
    """A text as the encoder reads it, however its lines were wrapped: a line for each paragraph."""
    return "\n".join(paragraphs(text.translate(STRAIGHT_QUOTES)))
