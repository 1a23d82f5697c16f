"""The broad head by TNE's own measure, which is over every two annotated phrases."""

import pandas as pd
from scipy.special import expit

from helpers.implicit.neural.candidates import PREPOSITIONS
from helpers.implicit.neural.network import LinkNetwork
from helpers.text import Discourse
from rolebook.datasets.tne import Annotation


def pair_links(network: LinkNetwork, text: Discourse, annotation: Annotation) -> pd.DataFrame:
    """A row for each two annotated phrases that we see: its `confidence`, and if it is `right`.

    It is `exact` if its preposition is right too.
    """
    rows = []
    for window in network.windows(text):
        scores = network.scores(text, window)
        column_of: dict[int, int] = {}
        for column, phrase in enumerate(window.phrases):
            place = annotation.named_by(phrase.head.start, phrase.span[-1].end)
            if place is not None and not phrase.is_verb:
                column_of.setdefault(place, column)
        prepositions = scores.preposition[..., 1:].argmax(-1) + 1  # a noun's link has one
        for anchor, row in column_of.items():
            for complement, column in column_of.items():
                if window.phrases[row].head in window.focus and anchor != complement:
                    wanted = annotation.links.get((anchor, complement), set())
                    is_exact = PREPOSITIONS[prepositions[row, column]] in wanted
                    rows.append((scores.link[row, column], bool(wanted), is_exact))
    table = pd.DataFrame(rows, columns=["confidence", "right", "exact"])
    return table.assign(confidence=expit(table["confidence"].astype(float)))
