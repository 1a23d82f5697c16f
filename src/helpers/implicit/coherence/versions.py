"""Both versions of a minimal pair, parsed."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

import pandas as pd
import pyarrow as pa

from helpers.implicit.coherence.pairs import MinimalPair
from helpers.text import Discourse
from helpers.text.corpus import Document
from helpers.text.parser import SCHEMA, parse_documents
from helpers.text.sentences import sentences


class Versions(NamedTuple):
    """A pair with the parse of each version. Roles are left for whoever needs them to label."""

    pair: MinimalPair
    explicit: Discourse
    implicit: Discourse

    def parses_differ(self) -> bool:
        """Whether the argument changes how any other word is parsed."""
        start, end = self.pair.argument
        explicit, implicit = (
            [token for sentence in text.sentences for token in sentence]
            for text in (self.explicit, self.implicit)
        )
        outside = [token for token in explicit if not start <= token.start < end]
        first, second = ([(t.text, t.dep, t.head.text) for t in own] for own in (outside, implicit))
        return first != second


def versions_of(pairs: Iterable[MinimalPair]) -> Iterator[Versions]:
    """Both versions of each of `pairs`, parsed. Neighbouring pairs of one text share its parse."""
    whole = lru_cache(1)(_parse)
    for pair in pairs:
        texts = {"explicit": pair.explicit, "implicit": pair.implicit}
        original = texts[pair.chose]
        tokens = whole(original)
        parses = (
            tokens if text is original else _changed(tokens, text, pair, len(text) - len(original))
            for text in texts.values()
        )
        yield Versions(pair, *map(_discourse, texts.values(), parses))


def parsed(text: str) -> Discourse:
    """A text's parse, without its roles."""
    return _discourse(text, _parse(text))


def _parse(text: str) -> pd.DataFrame:
    return parse_documents([Document("pairs", "", text)]).to_pandas()


def _discourse(text: str, tokens: pd.DataFrame) -> Discourse:
    return Discourse("", text, list(sentences(pa.Table.from_pandas(tokens, SCHEMA))), [])


def _changed(tokens: pd.DataFrame, text: str, pair: MinimalPair, grown: int) -> pd.DataFrame:
    """The parser reads a paragraph at a time, so only the changed one is parsed again."""
    number = tokens.loc[tokens["start"] >= pair.sentence[0], "paragraph"].iloc[0]
    side = tokens["paragraph"] - number
    before, old, after = tokens[side < 0], tokens[side == 0], tokens[side > 0]
    first, last = old.iloc[0], old.iloc[-1]
    new = _parse(text[first["start"] : last["end"] + grown])
    new = _moved(new, first["start"], first["sentence"])
    more = new["sentence"].iloc[-1] - last["sentence"]
    return pd.concat([before, new, _moved(after, grown, more)], ignore_index=True)


def _moved(tokens: pd.DataFrame, by_characters: int, by_sentences: int) -> pd.DataFrame:
    return tokens.assign(
        start=tokens["start"] + by_characters,
        end=tokens["end"] + by_characters,
        sentence=tokens["sentence"] + by_sentences,
    )
