"""The linker as a spaCy component. spaCy imports this for every pipeline, so it imports little."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from spacy.language import Language
from spacy.tokens import Doc

if TYPE_CHECKING:
    from rolebook.texts.models import ModelChoice

_SETTINGS = ("model", "min_confidence", "linker", "encoder", "device")


@Language.factory(
    "rolebook_linker", default_config=dict.fromkeys(_SETTINGS), assigns=["doc._.links"]
)
def make_linker(
    nlp: Language,
    name: str,
    model: str | None,
    min_confidence: float | None,
    linker: str | None,
    encoder: str | None,
    device: str | None,
) -> Callable[[Doc], Doc]:
    """A component whose settings are the options of `rolebook link`."""
    from helpers.errors import RolebookError
    from helpers.implicit.links import checked_confidence
    from rolebook.texts.files import open_linker
    from rolebook.texts.models import chosen_model

    if nlp.lang not in ("en", "xx"):
        raise RolebookError(f"The linker reads English, and this pipeline is for {nlp.lang!r}.")
    least = None if min_confidence is None else checked_confidence(min_confidence)
    folder, copy = (Path(each) if each else None for each in (linker, encoder))
    choice = chosen_model("linker", model, folder, copy, device)
    Doc.set_extension("links", default=None, force=True)
    open_linker(choice)  # so that a missing model is no text's fault
    return partial(_with_links, choice=choice, least=least)


def _with_links(doc: Doc, choice: "ModelChoice", least: float | None) -> Doc:
    from helpers.text import analyse
    from rolebook.texts.files import links_of

    # Plain rows, since a `Doc` can be saved, or sent to another process, only with such values.
    doc._.links = links_of(analyse(doc), choice, least).to_dict("records")
    return doc
