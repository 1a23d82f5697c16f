"""The encoder and the two heads together: from a text to its candidate links."""

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from helpers.implicit.neural.candidates import (
    CandidateLink,
    PairScores,
    candidates_of,
)
from helpers.implicit.neural.grammar import FORMS
from helpers.implicit.neural.windows import Scores, Window, inputs_of, windows_of
from helpers.io.progress import tracked
from helpers.text import Discourse
from helpers.text.coreference.agreement import Agreement
from helpers.text.encoder import Encoder

if TYPE_CHECKING:
    from helpers.implicit.neural.gap_head import GapHead
    from helpers.implicit.neural.head import Head

GAPS = "gaps."  # before the name of each stored array of the gap head
_NO_LINK = -20.0  # a logit


class LinkNetwork(NamedTuple):
    """A pretrained `encoder`, the broad `head` that learnt from TNE, and perhaps a `gap_head`."""

    encoder: Encoder
    head: "Head"
    gap_head: "GapHead | None" = None

    def windows(self, text: Discourse) -> Iterator[Window]:
        """Each of the text's overlapping windows that has a noun and another phrase."""
        for window in tracked(list(windows_of(text, self.encoder)), "Linking passages"):
            if len(window.phrases) > 1 and not all(each.is_verb for each in window.phrases):
                yield window

    def scores(self, text: Discourse, window: Window) -> Scores[NDArray[np.float32]]:
        """The broad head's logits for one window."""
        import torch

        with torch.inference_mode():
            scores = self.head(inputs_of(text, window, self.encoder))
        return Scores(*(each.cpu().numpy() for each in scores))

    def pair_scores(self, text: Discourse, window: Window, broad: bool) -> PairScores:
        """The logits of the `broad` head or of the gap head, with the other's for comparison."""
        import torch

        inputs, size = inputs_of(text, window, self.encoder), len(window.phrases)
        link, coreference = np.full((2, size, size), _NO_LINK, np.float32)
        forms = np.zeros((size, size, len(FORMS)), np.float32)
        with torch.inference_mode():
            first = self.head(inputs)
            if self.gap_head:
                gaps = self.gap_head(inputs, first.link, first.coreference)
                pairs = np.ix_(inputs.is_predicate, inputs.is_noun)
                link[pairs], forms[pairs] = gaps.link.cpu(), gaps.form.cpu()
                coreference[np.ix_(inputs.is_noun, inputs.is_noun)] = gaps.coreference.cpu()
        tne = Scores(*(each.cpu().numpy() for each in first))
        if broad:
            return PairScores(tne.link, tne.coreference, tne.preposition, link, tne.event > 0)
        return PairScores(link, coreference, forms, tne.link, tne.event > 0)

    def candidates(self, text: Discourse, broad: bool) -> list[CandidateLink]:
        """The candidates of every verb and noun; if `broad`, of the predicates among them."""
        agreement, found = Agreement(text), list[CandidateLink]()
        for window in self.windows(text):
            scores = self.pair_scores(text, window, broad)
            rows = [
                row
                for row, (head, _) in enumerate(window.phrases)
                if head in window.focus and head.pos != "AUX"
                if not broad
                or head in text.proposition_of
                or (head.pos == "NOUN" and scores.is_event[row])
            ]
            found += candidates_of(window, scores, rows, agreement, broad)
        return found

    def arrays(self) -> dict[str, NDArray[np.float16]]:
        """The heads' weights, as they are stored."""
        weights = dict(self.head.state_dict())
        weights |= self.gap_head.state_dict(prefix=GAPS) if self.gap_head else {}
        return {name: each.half().cpu().numpy() for name, each in weights.items()}


def stored_network(
    encoder: Encoder, arrays: Mapping[str, NDArray[np.float16]], settings: Mapping[str, Any]
) -> LinkNetwork:
    """Trained heads, from their `arrays` and the shapes that their `settings` give."""
    import torch

    from helpers.implicit.neural.gap_head import GapHead
    from helpers.implicit.neural.head import Head

    weights = {name: torch.tensor(array) for name, array in arrays.items()}
    of_gaps = {n.removeprefix(GAPS): weights.pop(n) for n in arrays if n.startswith(GAPS)}
    # An older manifest counts outputs for roles, which the head no longer has.
    shape = {name: size for name, size in settings["shape"].items() if name != "roles"}
    head = Head(len(arrays["mean"]), **shape)
    head.load_state_dict(weights)
    network = LinkNetwork(encoder, head.eval().to(encoder.device))
    if of_gaps:
        gap_head = GapHead(len(arrays["mean"]), **settings["gap_shape"])
        gap_head.load_state_dict(of_gaps)
        network = network._replace(gap_head=gap_head.eval().to(encoder.device))
    return network
