import json
from pathlib import Path

import pyarrow.parquet as pq
import pytest

from helpers.io import progress
from helpers.text import analyse, corpus, parse
from helpers.text.corpus import Document, read_corpus
from helpers.text.parser import SCHEMA, paragraphs, parse_documents
from helpers.text.syntax import Tree
from rolebook.corpora import shards
from rolebook.corpora.shards import parse_corpus

FILES = {
    "simple-wikipedia": (
        json.dumps(
            {
                "id": "7",
                "text": "Cats eat fish &amp; mice.&lt;br&gt;\nDiet.\nThey sleep all day long.",
            }
        )
        + "\n"
        + json.dumps({"id": "8", "text": ""}),
        [("7", ["Cats eat fish & mice.", "They sleep all day long."])],
    ),
    "english-wikipedia": (
        '<doc id="1" title="A & B">\nA & B\n\n </td>\nHere 1 < 2 holds.\nHistory.\n</doc>\n'
        '<doc id="2" title="C">\nC\n\nC is a letter.\n</doc>\n',
        [("1", ["Here 1 < 2 holds."]), ("2", ["C is a letter."])],
    ),
    "litbank-novels": (
        "\ufeffIt was a _very_ dark\r\nnight.\r\n\r\nRain fell.",
        [("text", ["It was a very dark night.", "Rain fell."])],
    ),
    "oanc-slate": (
        "\n   \n     A Title\n\n     The paper\nleads with rain.\n   \n",
        [("text", ["A Title", "The paper leads with rain."])],
    ),
    "allsides-news": (
        json.dumps({"content": "It 's raining .", "content_original": "It’s raining.\n\nHard."}),
        [("text", ["It’s raining.", "Hard."])],
    ),
}


@pytest.mark.parametrize("source", corpus.CORPORA)
def test_each_reader_gives_paragraphs_of_prose(source, tmp_path, monkeypatch):
    content, expected = FILES[source]
    (tmp_path / "text").write_bytes(content.encode())
    monkeypatch.setattr(corpus, "fetch", lambda _: tmp_path)
    assert [(d.name, list(paragraphs(d.text))) for d in read_corpus(source)] == expected


@pytest.mark.parametrize("text", ["The cat sat. " * 3000, "word " * 9000, "x" * 25_000])
def test_a_long_paragraph_is_cut_and_nothing_is_lost(text):
    parts = list(paragraphs(text))
    assert max(map(len, parts)) <= 10_000
    assert "".join("".join(parts).split()) == "".join(text.split())


def test_tokens_keep_their_analysis_and_their_place():
    text = "The cakes were\n   eaten.\n\nShe said “it’s good”."
    tokens = parse_documents(
        [Document("s", "a", text), Document("s", "b", "Dogs bark.")]
    ).to_pandas()
    first = tokens.query("document == 'a'")
    assert [text[t.start : t.start + len(t.text)] for t in first.itertuples()] == list(
        first["text"]
    )
    cakes = first.iloc[1]
    assert list(cakes[["lemma", "tag", "morph", "dep", "head"]]) == [
        "cake",
        "NNS",
        "Number=Plur",
        "nsubjpass",
        3,
    ]
    assert first.query("text == '’s'")[["lemma", "paragraph", "sentence"]].to_numpy().tolist() == [
        ["be", 1, 1]
    ]
    assert tokens.query("document == 'b'").iloc[0][["sentence", "index", "start"]].tolist() == [
        0,
        0,
        0,
    ]


def test_an_empty_text_has_no_sentences():
    assert parse(" \n ") == []


def test_parsing_and_labelling_show_their_progress(monkeypatch, capsys):
    monkeypatch.setattr(progress, "_SECONDS_UNSEEN", 0)
    shown = progress.SHOWN.set(True)
    try:
        analyse("It rained.\n\nWe left.")
    finally:
        progress.SHOWN.reset(shown)
    said = capsys.readouterr().err
    assert "Parsing paragraphs" in said and "0/2" in said and "Labelling roles" in said


def test_a_tree_knows_what_climbing_from_each_token_would_find():
    story = parse("The farmer who owned it tried to sell horses, cows and hens. He said it rained.")
    tree, tokens = Tree(story), [token for sentence in story for token in sentence]
    for token in tokens:
        line = [token]
        while line[-1].head is not line[-1]:
            line.append(line[-1].head)
        assert tree.depth[token] == len(line) - 1
        assert {head for head in tokens if tree.is_under(token, head)} == set(line[1:])
        assert tree.clause[token] is next((t for t in line[1:] if t.dependents("nsubj")), None)


DOCUMENTS = [
    Document("s", str(i), f"The farmer sold {i} cows. The child ate a cake.") for i in range(4)
]


def test_a_cluster_writes_the_same_tokens_as_one_process(cache, monkeypatch):
    monkeypatch.setattr(shards, "SHARD_CHARACTERS", 60)
    written = parse_corpus(lambda: DOCUMENTS, workers=2)
    assert len(written) == 2
    table = pq.read_table(written)
    assert table.schema.names == SCHEMA.names
    assert table.to_pydict() == parse_documents(DOCUMENTS).to_pydict()
    assert pq.read_schema(written[0]).metadata[b"format"] == b"2"


def test_only_missing_or_changed_shards_are_parsed(cache, monkeypatch):
    monkeypatch.setattr(shards, "SHARD_CHARACTERS", 1)
    parsed = []

    def watched(documents):
        parsed.extend(d.name for d in documents)
        return parse_documents(documents)

    written = parse_corpus(lambda: DOCUMENTS, workers=1)
    written[1].unlink()
    monkeypatch.setattr(shards, "parse_documents", watched)
    edited = [*DOCUMENTS[:3], Document("s", "3", "Another text.")]
    parse_corpus(lambda: edited, workers=1)
    assert parsed == ["1", "3"]


def test_an_interrupted_shard_is_not_left_behind(cache, monkeypatch):
    def write_half(path, _):
        path.write_text("PAR1")
        raise KeyboardInterrupt

    monkeypatch.setattr(Path, "write_bytes", write_half)
    with pytest.raises(KeyboardInterrupt):
        parse_corpus(lambda: DOCUMENTS, workers=1)
    assert list(cache.rglob("*.parquet")) == []
