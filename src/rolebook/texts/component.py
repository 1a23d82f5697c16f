"""The linker as a spaCy component. spaCy imports this for every pipeline, so it imports little."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from spacy.language import Language
from spacy.tokens import Doc

if TYPE_CHECKING:
    from rolebook.texts.models import ModelChoice

_SETTINGS = ("model", "min_confidence", "broad", "linker", "encoder", "device")


@Language.factory(
    "rolebook_linker", default_config=dict.fromkeys(_SETTINGS), assigns=["doc._.links"]
)
def make_linker(
    nlp: Language,
    name: str,
    model: str | None,
    min_confidence: float | None,
    broad: bool | None,
    linker: str | None,
    encoder: str | None,
    device: str | None,
) -> Callable[[Doc], Doc]:
    """A component whose settings are the options of `rolebook link`."""
    from helpers.errors import RolebookError
    from rolebook.texts.files import link_options, open_linker
    from rolebook.texts.models import chosen_model

    if nlp.lang not in ("en", "xx"):
        raise RolebookError(f"The linker reads English, and this pipeline is for {nlp.lang!r}.")
    folder, copy = (Path(each) if each else None for each in (linker, encoder))
    choice = chosen_model("linker", model, folder, copy, device)
    options = link_options(choice, min_confidence, bool(broad))
    Doc.set_extension("links", default=None, force=True)
    open_linker(choice)  # so that a missing model is no text's fault
    return partial(_with_links, choice=choice, options=options)


def _with_links(doc: Doc, choice: "ModelChoice", options: dict[str, Any]) -> Doc:
    from helpers.text import analyse
    from rolebook.texts.files import open_linker

    # Plain rows, since a `Doc` can be saved, or sent to another process, only with such values.
    doc._.links = open_linker(choice).link(analyse(doc), **options).to_dict("records")
    return doc
