"""spaCy's analysis of documents, as a table with a row for each token."""

import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache, partial
from importlib.metadata import PackageNotFoundError, version
from importlib.util import find_spec
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import pyarrow as pa

from helpers.errors import RolebookError
from helpers.io.progress import tracked
from helpers.text.corpus import Document, GivenWord
from helpers.text.edits import Tidied
from helpers.text.markup import Unmarked, unmarked
from helpers.text.tidying import PREFIXED, tidied, truecased, with_prefix

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc, Span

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


def as_quoted(document: Document) -> Unmarked:
    """A document's text as its phrases are printed: spelt as it was, but without its marks."""
    if document.is_tidied:
        return unmarked(document.text, document.is_markdown)
    return Unmarked(Tidied.unchanged(document.text))


@lru_cache(1)  # for the parser, and then for the encoder
def as_read(document: Document) -> Tidied:
    """A document's text as the models read it."""
    if not document.is_tidied:
        return Tidied.unchanged(document.text)
    nlp = pipeline()
    tidy = tidied(document.text, nlp.meta["words"], document.is_markdown)
    return tidy._replace(text=truecased(tidy.text, partial(nlp, disable=["parser"])))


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
    texts = [_Text(document) for document in documents]
    inputs = [
        (paragraph, (text, number))
        for text in texts
        for number, paragraph in enumerate(text.paragraphs())
    ]
    analyses = pipeline().pipe(inputs, as_tuples=True, batch_size=64)
    rows: list[tuple[object, ...]] = []
    for paragraph, (text, number) in tracked(analyses, "Parsing paragraphs", len(inputs)):
        if not (text.document.has_headings and _is_heading(paragraph)):
            for sentence in _sentences(paragraph):
                rows += text.next_rows(number, sentence)
    return _table(rows)


class _Text:
    """A document, its `tidy` text, what of that is `parsed`, and how far the parser has come."""

    def __init__(self, document: Document) -> None:
        self.document, self.tidy = document, as_read(document)
        self.parsed = Tidied.unchanged(self.tidy.text.translate(STRAIGHT_QUOTES))
        if document.is_tidied:
            # The parser would make three words of "re-elected", so it is shown only "elected".
            self.parsed = self.parsed.edited(PREFIXED, lambda match: match[0][-1])
        self._sentences, self._offset = 0, 0

    def paragraphs(self) -> Iterator["str | Doc"]:
        """What the parser is given, with any tokens and sentences that the text came with."""
        text, words, first = self.parsed.text, self.document.words, 0
        if not words:
            yield from paragraphs(text)
            return
        for number, (word, following) in enumerate(pairwise(words), start=1):
            is_long = word.end - words[first].start > _LONGEST_PARAGRAPH
            is_last = text.count("\n", word.end, following.start) > 1
            if following.opens is not False and (is_last or is_long):
                yield _tokenised(text, words[first:number])
                first = number
        yield _tokenised(text, words[first:])

    def next_rows(self, paragraph: int, sentence: "Span") -> Iterator[tuple[Any, ...]]:
        """The rows of its next sentence, with each token traced back to where it was written."""
        tidy, parsed = self.tidy, self.parsed
        place = (self.document.source, self.document.name, paragraph, self._sentences)
        self._sentences += 1
        for index, (word, lemma, pos, *syntax) in enumerate(_words(sentence)):
            found = parsed.text.index(word, self._offset)
            self._offset = found + len(word)
            first, last = parsed.starts[found], parsed.ends[self._offset - 1]
            text, start, end = tidy.text[first:last], tidy.starts[first], tidy.ends[last - 1]
            if len(text) > len(word):
                lemma = with_prefix(text, word, lemma, pos, pipeline().meta["words"])
            yield *place, index, start, end, " ".join(text.split()), lemma, pos, *syntax


def _tokenised(text: str, words: Sequence[GivenWord]) -> "Doc":
    from spacy.tokens import Doc

    forms = [text[word.start : word.end] for word in words]
    spaces = [text[word.end : word.end + 1].isspace() for word in words]
    opens = [True, *(word.opens for word in words[1:])]
    given = {} if None in opens else {"opens": opens}
    return Doc(pipeline().vocab, forms, spaces, user_data=given, sent_starts=[*opens])


def _sentences(paragraph: "Doc") -> Iterable["Span"]:
    """The parser would split a given sentence in which it finds two roots."""
    if "opens" not in paragraph.user_data:
        return paragraph.sents
    starts = [place for place, opens in enumerate(paragraph.user_data["opens"]) if opens]
    return [paragraph[start:end] for start, end in pairwise([*starts, len(paragraph)])]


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
            for t, word in zip(parsed, _words(parsed[:]), strict=True)
        ]
    )


def _is_heading(paragraph: "Doc") -> bool:
    """A few words that make no statement: their head has no subject and no auxiliary."""
    if len(paragraph) > _LONGEST_HEADING:
        return False
    top = (token for token in paragraph if token.head.dep_ == "ROOT")
    return not any(token.dep_ in _SUBJECTS or token.pos_ == "AUX" for token in top)


def _words(sentence: "Span") -> list[tuple[Any, ...]]:
    """For each token, the columns of `SCHEMA` from `text` on."""
    return [
        (t.text, t.lemma_, t.pos_, t.tag_, str(t.morph), t.head.i - sentence.start, t.dep_)
        for t in sentence
    ]


def _table(rows: Sequence[tuple[object, ...]]) -> pa.Table:
    if not rows:
        return SCHEMA.empty_table()
    return pa.table(list(map(list, zip(*rows, strict=True))), schema=SCHEMA)
