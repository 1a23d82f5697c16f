"""spaCy's analysis of documents, as a table with a row for each token."""

import re
import sys
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from importlib.metadata import PackageNotFoundError, version
from importlib.util import find_spec
from operator import add
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import pyarrow as pa

from helpers.errors import RolebookError
from helpers.text.corpus import Document
from helpers.text.lemmas import PREFIXED, with_prefix
from helpers.text.tidying import Tidied, tidied

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

MODEL = "en_core_web_sm"
MISSING_MODEL = f"The parser's model is missing. Run: python -m spacy download {MODEL}"

SCHEMA = pa.schema(
    [
        ("source", pa.string()),
        ("document", pa.string()),
        ("paragraph", pa.int32()),  # paragraphs and sentences count from 0 in their document
        ("sentence", pa.int32()),
        ("index", pa.int32()),  # from 0 in the sentence
        ("start", pa.int32()),  # in characters of Document.text
        ("end", pa.int32()),
        ("text", pa.string()),  # tidied, so not always what stands between those two
        ("lemma", pa.string()),
        ("pos", pa.string()),
        ("tag", pa.string()),
        ("morph", pa.string()),
        ("head", pa.int32()),  # an index; the root is its own head
        ("dep", pa.string()),
    ]
)

# The parser's memory grows with the length of its input, so a longer paragraph is cut.
_LONGEST_PARAGRAPH = 10_000
_LONGEST_HEADING = 14  # tokens
_SUBJECTS = ("nsubj", "nsubjpass", "csubj", "expl")
# The model learnt from straight quotes: with a curly one, "it’s" is not a form of "be".
STRAIGHT_QUOTES = str.maketrans("‘’“”", "''\"\"")


def parser_name() -> str:
    """The parser and its versions, on which everything derived from a parse depends."""
    try:
        return f"spacy-{version('spacy')}-{MODEL}-{version(MODEL)}"
    except PackageNotFoundError as error:
        raise RolebookError(MISSING_MODEL) from error


def import_without_torch() -> None:
    """For a command of ours: spare spaCy the second that it takes to import PyTorch for nothing."""
    if "torch" not in sys.modules:
        sys.modules["torch"] = None  # type: ignore[assignment]
        try:
            import thinc.compat  # noqa: F401
        finally:
            del sys.modules["torch"]


def require_model() -> None:
    """Refuse at once where the parser's model is not installed."""
    if not find_spec(MODEL):
        raise RolebookError(MISSING_MODEL)


@cache
def pipeline() -> "Language":
    """The English pipeline, loaded once in each process."""
    import spacy
    from thinc.api import NumpyOps

    try:
        nlp = spacy.load(MODEL, exclude=["ner"])
    except OSError as error:
        raise RolebookError(MISSING_MODEL) from error
    # NumPy's BLAS multiplies faster than the BLIS that spaCy would use.
    ops = NumpyOps(use_blis=False)
    for name in ("tok2vec", "tagger", "parser"):
        for layer in nlp.get_pipe(name).model.walk():  # type: ignore[attr-defined]
            layer.ops = ops
    # Taken now, since the vocabulary grows with each text that is parsed.
    nlp.meta["words"] = frozenset(word.lower() for word in nlp.vocab.strings if word.isalpha())
    return nlp


def as_read(document: Document) -> Tidied:
    """A document's text as the models read it."""
    if document.is_users:
        return tidied(document.text, pipeline().meta["words"])
    return Tidied.unchanged(document.text)


def paragraphs(text: str) -> Iterator[str]:
    """The paragraphs of a text, each on one line, none too long for the parser."""
    for block in re.split(r"\n\s*\n", text):
        line, start = " ".join(block.split()), 0
        while len(line) - start > _LONGEST_PARAGRAPH:
            window = line[start : start + _LONGEST_PARAGRAPH]
            cut = window.rfind(". ") + 1 or window.rfind(" ") + 1 or len(window)
            yield window[:cut].strip()
            start += cut
        if rest := line[start:].strip():
            yield rest


def parse_documents(documents: Sequence[Document]) -> pa.Table:
    """Tokenise, tag and parse documents into a table of `SCHEMA`."""
    nlp, texts = pipeline(), list(map(_Text.of, documents))
    inputs = (
        (paragraph, (own, i))
        for own in texts
        for i, paragraph in enumerate(paragraphs(own.parsed.text))
    )
    rows = []
    sentence, at = 0, 0
    for analysed, (own, paragraph) in nlp.pipe(inputs, as_tuples=True, batch_size=64):
        if paragraph == 0:
            sentence, at = 0, 0
        document, tidy, parsed = own
        if document.has_headings and _is_heading(analysed):
            continue
        words = _words(analysed)
        for span in analysed.sents:
            place = (document.source, document.name, paragraph, sentence)
            for index, row in enumerate(words[span.start : span.end]):
                word, lemma, pos = row[:3]
                at = parsed.text.index(word, at) + len(word)
                first, last = parsed.starts[at - len(word)], parsed.ends[at - 1]
                text, start, end = tidy.text[first:last], tidy.starts[first], tidy.ends[last - 1]
                if len(text) > len(word):
                    row = text, with_prefix(text, word, lemma, pos, nlp.meta["words"]), *row[2:]
                elif text != word:  # a curly quote
                    row = text, *row[1:]
                rows.append((*place, index, start, end, *row))
            sentence += 1
    return _table(rows)


class _Text(NamedTuple):
    """A document, its `tidy` text, and what of that is `parsed`."""

    document: Document
    tidy: Tidied
    parsed: Tidied

    @classmethod
    def of(cls, document: Document) -> Self:
        tidy = as_read(document)
        parsed = Tidied.unchanged(tidy.text.translate(STRAIGHT_QUOTES))
        if document.is_users:
            # The parser would make three words of "re-elected", so it is shown only "elected".
            parsed = parsed.edited(PREFIXED, lambda match: match[0][-1])
        return cls(document, tidy, parsed)


def parse_tokenised(sentences: Sequence[Sequence[str]]) -> pa.Table:
    """Tag and parse sentences that are already split into words, keeping both kinds of split."""
    from spacy.tokens import Doc

    nlp = pipeline()
    inputs = (
        Doc(
            nlp.vocab,
            [word.translate(STRAIGHT_QUOTES) for word in words],
            sent_starts=[True, *[False] * (len(words) - 1)],
        )
        for words in sentences
    )
    return _table(
        [
            ("", "", 0, number, t.i, t.idx, t.idx + len(t), *word)
            for number, parsed in enumerate(nlp.pipe(inputs, batch_size=128))
            for t, word in zip(parsed, _words(parsed), strict=True)
        ]
    )


def _is_heading(paragraph: "Doc") -> bool:
    """A few words that make no statement: their head has no subject and no auxiliary."""
    if len(paragraph) > _LONGEST_HEADING:
        return False
    top = (token for token in paragraph if token.head.dep_ == "ROOT")
    return not any(token.dep_ in _SUBJECTS or token.pos_ == "AUX" for token in top)


def _words(parsed: "Doc") -> list[tuple[Any, ...]]:
    """For each token, the columns of `SCHEMA` from `text` on."""
    # A column at a time, which is much quicker than asking each token.
    keys = parsed.to_array(["ORTH", "LEMMA", "POS", "TAG", "MORPH", "DEP"]).T.tolist()
    texts, lemmas, parts, tags, morphs, deps = (map(_string, column) for column in keys)
    features = ("" if morph == "_" else morph for morph in morphs)
    indices = (index for sentence in parsed.sents for index in range(len(sentence)))
    heads = map(add, indices, parsed.to_array("HEAD").astype("int64").tolist())
    return list(zip(texts, lemmas, parts, tags, features, heads, deps, strict=True))


@lru_cache(1 << 16)
def _string(key: int) -> str:
    return str(pipeline().vocab.strings[key])


def _table(rows: Sequence[tuple[object, ...]]) -> pa.Table:
    if not rows:
        return SCHEMA.empty_table()
    return pa.table(list(map(list, zip(*rows, strict=True))), schema=SCHEMA)
