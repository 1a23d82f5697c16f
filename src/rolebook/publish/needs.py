"""What a notebook's header says that it needs, and whether that can be had."""

from collections.abc import Callable

from nbformat import NotebookNode

from helpers.errors import RolebookError
from helpers.io.hub import located, require_extra
from helpers.sources import SourceUnavailable, fetch, overview
from helpers.text.encoder import ROBERTA
from helpers.text.lexicons import CORPORA, corpus
from helpers.text.parser import require_model
from rolebook.datasets.framenet import framenet_folder


def unmet_need(notebook: NotebookNode, download: bool = True) -> tuple[str, str] | None:
    """The first of the notebook's `rolebook.needs` that cannot be had, and why."""
    for need in notebook.metadata.get("rolebook", {}).get("needs", []):
        if need in _NEEDS:
            description, check = _NEEDS[need]
            try:
                check()
            except RolebookError as error:
                return description, str(error)
        elif not download and overview([need])["at_hand"].item() == "no":
            return f"the source {need}", f"Run first: rolebook sources --fetch {need}"
        else:
            try:
                fetch(need)
            except SourceUnavailable as error:
                return f"the source {need}", str(error)
    return None


def _lexicons() -> None:
    for name in CORPORA:
        corpus(name)


def _language_model() -> None:
    from helpers.fit.regression.consensus import Judge

    Judge().model  # noqa: B018 (which loads it)


def _encoder() -> None:
    require_extra()
    located(ROBERTA.name)


# Any other need is a source.
_NEEDS: dict[str, tuple[str, Callable[[], object]]] = {
    "parser": ("the parser's model", require_model),
    "nltk_data": ("NLTK's data", _lexicons),
    "framenet": ("FrameNet", framenet_folder),
    "consensus": ("the language model of the method consensus", _language_model),
    "encoder": ("the neural linker's encoder", _encoder),
}
