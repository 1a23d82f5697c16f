"""Pretrained models, pinned in data/pretrained.toml: downloaded once, and checked at each use."""

import logging
import sys
import tomllib
import warnings
from importlib.util import find_spec
from pathlib import Path

from helpers.errors import RolebookError
from helpers.io.arrays import digest_of
from helpers.io.paths import DATA

PINS = tomllib.loads((DATA / "pretrained.toml").read_text(encoding="utf-8"))
WEIGHTS = "model.safetensors"


def require_extra(*more: str) -> None:
    """Refuse, in one line, where PyTorch, transformers or some `more` packages are missing."""
    if not all(map(find_spec, ("torch", "transformers", *more))):
        raise RolebookError(
            "A neural model needs PyTorch. In the project's folder, run: pip install '.[neural]'"
        )


def hush() -> None:
    """Keep the libraries' chatter out of a user's terminal and a notebook's output."""
    warnings.filterwarnings("ignore", "IProgress not found")  # tqdm asks a notebook for widgets
    import transformers

    transformers.logging.set_verbosity_error()  # or it lists the layers that we leave out
    transformers.logging.disable_progress_bar()
    logging.getLogger("huggingface_hub.utils._http").setLevel(logging.ERROR)  # asks for a token


def located(name: str, folder: str | Path | None = None, option: str = "") -> Path:
    """The folder with a model's files, each of which matches its pinned digest.

    That is the user's `folder`, or else the hub's cache. `option` is the flag that names a folder.
    """
    if folder is None:
        files = [_from_hub(name, file, option) for file in PINS[name]["files"]]
    else:
        files = [Path(folder, file).expanduser() for file in PINS[name]["files"]]
    for file in files:
        if not file.is_file():
            raise RolebookError(f"{folder} is not a copy of {name}: it has no {file.name}.")
        if digest_of(file) == PINS[name]["files"][file.name]:
            continue
        if folder is None:
            cure = f"Delete {file.resolve()} and repeat the command, which downloads it again."
        else:
            cure = f"Copy it again from revision {PINS[name]['revision']} on the hub."
        raise RolebookError(f"{file} is damaged, or is not that of {name}. {cure}")
    return files[0].parent


def _from_hub(name: str, file: str, option: str) -> Path:
    """With a full revision, the hub's client takes a cached file unasked, and retries a new one."""
    hush()
    import huggingface_hub as hub
    from huggingface_hub.utils import enable_progress_bars

    revision = PINS[name]["revision"]
    if file == WEIGHTS and not hub.try_to_load_from_cache(name, file, revision=revision):
        print(f"Downloading {name}, once.", file=sys.stderr)
        enable_progress_bars()  # which show only on a terminal
    try:
        return Path(hub.hf_hub_download(name, file, revision=revision))
    except Exception as error:  # the hub and its HTTP library each have their own errors
        other_way = f", or name a folder that holds it with {option}" if option else ""
        raise RolebookError(
            f"{name} could not be downloaded ({type(error).__name__}). Go online once{other_way}."
        ) from error
