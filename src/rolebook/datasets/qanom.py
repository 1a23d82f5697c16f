"""QANom (Klein and others 2020): sentences in which people marked the nouns that name events."""

from zipfile import ZipFile

import pandas as pd

from helpers.sources import fetch
from helpers.text import Discourse, RoleLabeller, Token
from helpers.text.parser import parse_tokenised
from helpers.text.sentences import sentences
from rolebook.datasets.overlap import overlaps_a_test
from rolebook.datasets.spacing import set_in_lines

SOURCE = "qanom"


def read_qanom(
    split: str, sample: int, labeller: RoleLabeller
) -> tuple[Discourse, dict[Token, bool]]:
    """A random `sample` of a split's sentences as one text, and whether each noun is an event."""
    archive = ZipFile(fetch(SOURCE) / "qanom_dataset.zip")
    with archive, archive.open(f"annot.{split}.csv") as file:
        table = pd.read_csv(file, usecols=["sentence", "target_idx", "is_verbal"])
    drawn = table["sentence"].drop_duplicates().sample(frac=1, random_state=0)[:sample]
    drawn = drawn[~drawn.map(overlaps_a_test)]
    quotes = {"``": '"', "''": '"'}
    words = [[quotes.get(word, word) for word in sentence.split()] for sentence in drawn]
    trees = list(sentences(parse_tokenised(words)))
    tree_of = dict(zip(drawn, trees, strict=True))
    is_event = {
        tree_of[sentence][place]: bool(is_verbal)
        for sentence, place, is_verbal in table.itertuples(index=False)
        if sentence in tree_of
    }
    found = [each for propositions in labeller.label(trees) for each in propositions]
    return Discourse(SOURCE, set_in_lines(trees), trees, found, labeller), is_event
