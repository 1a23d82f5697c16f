"""Which model answers a command: the neural one, unless its options name the linear one."""

from pathlib import Path
from typing import NamedTuple

from helpers.errors import RolebookError, unknown
from helpers.io.manifests import format_of
from helpers.text.parser import import_without_torch, require_model

MODELS = ("neural", "linear")


class ModelChoice(NamedTuple):
    """One of `MODELS`, and how to open it. Workers are sent this, and each opens a copy."""

    name: str
    folder: Path | None
    encoder: Path | None
    device: str

    @property
    def is_neural(self) -> bool:
        """Whether it needs PyTorch and the encoder."""
        return self.name == "neural"

    @property
    def weights(self) -> str:
        """What a table says of whose weights made it."""
        return self.folder.as_posix() if self.folder else "shipped"


def chosen_model(
    kind: str, model: str | None, folder: Path | None, encoder: Path | None, device: str | None
) -> ModelChoice:
    """The labeller, linker or other `kind` of model that is named, by name or by its folder."""
    named = model and model.strip().lower()
    if named is not None and named not in MODELS:
        raise unknown("model", model, MODELS)
    # If the folder holds no such model, opening it will say what is wrong.
    stored = {f"neural-{kind}": "neural", kind: "linear"}.get(format_of(folder)) if folder else None
    if named and stored and named != stored:
        raise RolebookError(f"{folder} holds a {stored} {kind}, and not a {named} one.")
    name = named or stored or "neural"
    if name == "linear" and (encoder or device):
        raise RolebookError(f"--encoder and --device go with the neural {kind}.")
    require_model()  # the parser's, before a long download
    if name == "linear":
        import_without_torch()
    return ModelChoice(name, folder, encoder, device or "cpu")
