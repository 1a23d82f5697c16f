"""Every command takes every format, and spaCy's own texts keep their tokens."""

import gzip
import json
import tomllib
from importlib.metadata import EntryPoint
from pathlib import Path

import pytest
import spacy
from spacy.tokens import Doc

from helpers import RolebookError
from helpers.implicit import Linker
from helpers.text import analyse, discourse
from rolebook.corpora import files
from rolebook.texts.component import make_linker
from rolebook.texts.files import read_documents

SHORT = "The queen landed in Peru. The visit lasted three days."
FULL = "The queen's visit to Peru lasted three days."
GERMAN = "Der Bauer hat die Kuh verkauft. Danach ging er müde nach Hause."
LINEAR = "--model", "linear"


def conllu(*sentences):
    """Words alone. A `+` joins two with no space."""
    lines = []
    for sentence in sentences:
        for number, word in enumerate(sentence.replace("+", "+ ").split(), start=1):
            misc = "SpaceAfter=No" if word.endswith("+") else "_"
            lines.append("\t".join([str(number), word.rstrip("+"), *"_" * 7, misc]))
        lines.append("")
    return "\n".join(lines) + "\n"


TREEBANK = conllu("The queen landed in Peru+.", "The visit lasted three days+.")
SAVED = {
    "a.conllu": TREEBANK.encode(),
    "treebank": f"# newdoc id = a\n{TREEBANK}".encode("utf-16"),
    "a.jsonl.gz": gzip.compress(json.dumps({"body": SHORT}).encode()),
}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("short.txt").write_text(SHORT)
    Path("full.txt").write_text(FULL)


def unnamed(rows):
    return [{key: row[key] for key in row if "document" not in key} for row in rows]


@pytest.mark.parametrize("name", SAVED)
@pytest.mark.parametrize("command", [["roles", "--file"], ["link"], ["induce", "full.txt"]])
def test_each_format_gives_the_rows_of_plain_text(name, command, json_of):
    Path(name).write_bytes(SAVED[name])
    rows = json_of(*command, name, *LINEAR, "--text-field", "body")
    assert unnamed(rows) == unnamed(json_of(*command, "short.txt", *LINEAR)) != []


def test_each_record_is_a_text_and_a_bad_one_costs_only_itself(rolebook, json_of, cache):
    lines = [json.dumps({"text": text}) for text in (SHORT, GERMAN, FULL)]
    Path("a.jsonl").write_text("\n".join([*lines, "{"]))
    _, out, err = rolebook("roles", "--file", "a.jsonl", *LINEAR, "--format", "json")
    assert {row["document"] for row in json.loads(out)} == {"a.jsonl, line 1", "a.jsonl, line 3"}
    assert "line 2 is not English" in err and "line 4 is not one JSON object" in err
    rows = json_of("induce", "a.jsonl", *LINEAR, "--workers", 1)
    assert {SHORT[row["antecedent_start"] : row["antecedent_end"]] for row in rows} == {"The queen", "Peru"}  # fmt: skip


def test_conllu_keeps_its_documents_paragraphs_sentences_and_tokens():
    second = conllu("We wo n't re - elect him+. He left+.").replace("2\two", "2-3\twon't" + "\t_" * 8 + "\n2\two")  # fmt: skip
    Path("a.conllu").write_text(f"# newdoc\n{TREEBANK}# newdoc\n{second}# newpar\n{conllu('and', 'so')}")  # fmt: skip
    first, last = read_documents([Path("a.conllu")], "text")
    assert (first.text, last.name) == (SHORT, "a.conllu, line 16")
    assert last.text == "We won't re - elect him. He left.\n\nand so"
    story = discourse.analyse_document(last)
    words = [" ".join(last.text[t.start : t.end] for t in each) for each in story.sentences]
    assert words == ["We wo n't re - elect him . He left .", "and", "so"]


def test_a_broken_sentence_of_conllu_is_named(rolebook):
    Path("a.conllu").write_text(TREEBANK + "It is prose.\n")
    status, _, err = rolebook("link", "a.conllu", *LINEAR)
    assert status == 2 and "a.conllu, sentence at line 15: it is not CoNLL-U" in err


@pytest.mark.parametrize("saved", [GERMAN, conllu(*GERMAN.split(". "))], ids=["prose", "conllu"])
@pytest.mark.parametrize("command", [["roles", "--file"], ["link"], ["induce", *LINEAR, "full.txt"], ["space", "--out", "out"]])  # fmt: skip
def test_every_command_refuses_another_language(command, saved, rolebook, cache):
    Path("a.txt").write_text(saved)
    status, out, err = rolebook(*command, "a.txt")
    assert (status, out) == (2, "") and "a.txt is not English" in err.splitlines()[-1]


def test_a_folder_gives_whole_english_texts_and_names_the_rest(monkeypatch):
    monkeypatch.setattr(files, "PIECE", 60)
    monkeypatch.setattr(discourse, "LONGEST", 100)
    for name, text in {"a.txt": GERMAN, "b.txt": f"{SHORT}\n\n" * 5, "c.md": FULL, "README.md": FULL}.items():  # fmt: skip
        Path(name).write_text(text)
    with pytest.warns(UserWarning) as said:
        found = read_documents([Path()], "text")
    assert [document.name for document in found] == ["c.md", "full.txt", "short.txt"]
    assert [str(each.message)[:20] for each in said] == ["a.txt is not English", "b.txt has 280 charac"]  # fmt: skip


def test_a_doc_keeps_its_tokens_and_sentences():
    words = [" ", "The", "New\nYork", "_mayor_", "left", ".", "He", "ran", "\n\n", "and", "hid"]
    opens = [place in (0, 8) for place in range(len(words))]
    doc = Doc(spacy.blank("en").vocab, words, sent_starts=opens)
    story = analyse(doc)
    assert [[doc.text[t.start : t.end] for t in each] for each in story.sentences] == [words[1:8], words[9:]]  # fmt: skip
    assert story.sentences[0][1].text == "New York"


def test_a_doc_with_no_sentences_is_split_by_our_parser():
    def rows(text):
        return Linker().link(analyse(text)).to_dict("records")

    assert rows(spacy.blank("en")(SHORT)) == rows(SHORT) != []


def test_the_component_puts_the_links_on_the_doc():
    nlp = spacy.blank("en")
    nlp.add_pipe("rolebook_linker", config={"model": "linear", "min_confidence": 0.05})
    doc, empty = nlp.pipe([SHORT, ""])
    assert doc._.links == Linker().link(analyse(SHORT), 0.05).to_dict("records")
    spans = [doc.char_span(row["antecedent_start"], row["antecedent_end"]) for row in doc._.links]
    assert "Peru" in [span.text for span in spans] and empty._.links == []
    assert list(Doc(nlp.vocab).from_bytes(doc.to_bytes())._.links) == doc._.links


@pytest.mark.parametrize(
    ("language", "settings", "message"),
    [("de", {}, "reads English"), ("en", {"min_confidence": 2}, "from 0 to 1"), ("en", {"model": "liner"}, "Did you mean")],
)  # fmt: skip
def test_the_component_refuses_when_it_is_added(language, settings, message):
    with pytest.raises(RolebookError, match=message):
        spacy.blank(language).add_pipe("rolebook_linker", config=settings)


def test_the_entry_point_leads_to_the_factory():
    project = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text())["project"]
    target = project["entry-points"]["spacy_factories"]["rolebook_linker"]
    assert EntryPoint("rolebook_linker", target, "spacy_factories").load() is make_linker
