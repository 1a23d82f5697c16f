"""Text from the web and from PDFs gives what the clean text does."""

import unicodedata
from functools import partial

import pytest
from hypothesis import given
from hypothesis import strategies as st

from helpers.implicit import Linker, NeuralLinker
from helpers.memory import open_space
from helpers.text import Labeller, analyse, argument_table, parse
from helpers.text.corpus import Document
from helpers.text.markup import unmarked
from helpers.text.parser import parse_documents
from helpers.text.tidying import tidied

WORDS = {"bud", "get", "budget", "well", "known", "pre", "and"}
CLEAN = "The official flew to Japan. The café welcomed the delegation. The visit lasted a week."
DIRTY = [
    "The official flew to Japan.[12] The café [3, 4] welcomed the delegation.[a][citation needed]The visit lasted a week.²",
    "The o\ufb03cial \ufb02ew to Ja\xadpan. The café wel\u200bcomed the delegation. The vi\xad\nsit lasted a week.",
    "The offi-\ncial flew to Japan. The café welcomed the dele\u2010\r\n  gation. The vis-\nit lasted a week.",
    unicodedata.normalize("NFD", CLEAN),
]


@pytest.mark.parametrize(
    ("written", "read"),
    [
        ("a bud-\nget", "a budget"),
        ("a hippo-\npotamus", "a hippopotamus"),
        ("well-\nknown", "well-known"),
        ("Anglo-\nSaxon", "Anglo-Saxon"),
        ("pre-\nand post-war", None),
        ("a bud- get", "a budget"),
        ("a bud-\n\nget", "a budget"),
        ("well\u200bknown bud\u200bget\u200b.", "well known budget."),
        ("It fell.[failed verification][N 1][ii] Then[3]: 45 it rose", "It fell. Then it rose"),
        ("In 1990.¹² To France.12 It rose", "In 1990. To France. It rose"),
        ('In [0, 1], a[i] is b[0], and "[a] man" is in Fig.2 At 3.14 It ends', None),
        ("It fell.[1]:\u200a23–25\u200a Then [2–4], it rose", "It fell. Then, it rose"),
        ("[t]he rest [sic] came in [2005]", None),
        ("so -\nthen 1990-\n1995", None),
        ("well-\n\nknown", None),
        ("ten m² of it", None),
        (
            "The anti–war co–author said it was over–and left the Paris–Rome train",
            "The anti-war co-author said it was over–and left the Paris–Rome train",
        ),
    ],
)
def test_what_is_mended_and_what_is_left(written, read):
    assert tidied(written, WORDS).text == (read or written)


PIECES = ["re-", "bud", "get", "-\n", " ", "\n\n", "[1]", "\ufb01", "\xad", "e\u0301", "’", ".", "\u200b"]  # fmt: skip
PIECES += ["_", "*", "\n- ", "\n> ", "--", "&amp;", "\nANN: ", "THE END"]


@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_tokens_lie_in_order_in_the_users_text(text):
    story, end = analyse(text), 0
    for token in (token for sentence in story.sentences for token in sentence):
        assert end <= token.start < token.end <= len(text)
        assert story.as_read(token.start, token.end) == token.text
        end = token.end


def analysis(text):
    return [[(t.text, t.lemma, t.tag, t.dep, t.head.index) for t in each] for each in parse(text)]


@pytest.mark.parametrize("dirty", DIRTY)
def test_the_parse_is_the_clean_texts(dirty):
    assert analysis(dirty) == analysis(CLEAN)


@pytest.fixture(scope="module", params=["linear", "neural"])
def link(request):
    return Linker().link if request.param == "linear" else partial(NeuralLinker().link, broad=True)


def test_links_are_the_clean_texts_and_quote_the_file(link):
    same = ["sentence", "predicate", "role", "confidence", "antecedent_sentence"]
    clean = link(analyse(CLEAN), 0.05)
    assert "The official" in set(clean["antecedent"])
    for dirty in DIRTY:
        links = link(analyse(dirty), 0.05)
        assert links[same].equals(clean[same])
        for ours, theirs in zip(links.itertuples(), clean.itertuples(), strict=True):
            written = dirty[ours.antecedent_start : ours.antecedent_end]
            assert unmarked(written).prose.text == ours.antecedent
            assert tidied(ours.antecedent, ()).text == theirs.antecedent


@pytest.mark.parametrize("model", ["linear", "neural"])
def test_induction_reads_through_it(model, tmp_path, json_of):
    def induced(text):
        (tmp_path / "a.txt").write_text(text)
        (tmp_path / "b.txt").write_text("The official's visit to Japan lasted a week.")
        files = tmp_path / "a.txt", tmp_path / "b.txt"
        rows = json_of("induce", *files, "--model", model, "--min-confidence", "0")
        return [(row["role"], row["confidence"]) for row in rows]

    assert induced(DIRTY[0]) == induced(DIRTY[1]) == induced(CLEAN) != []


@pytest.mark.parametrize(
    ("text", "word", "lemma"),
    [
        ("The club re-appointed the coach.", "re-appointed", "reappoint"),
        ("The club re\u2011appointed the coach.", "re-appointed", "reappoint"),
        ("The club re–appointed the coach.", "re-appointed", "reappoint"),
        ("The army pre-empted the king.", "pre-empted", "preempt"),
        ("She self-published the book.", "self-published", "publish"),
        ("She co-wrote the song.", "co-wrote", "cowrite"),
        ("The club re-signed the coach.", "re-signed", "sign"),
    ],
)
def test_a_prefixed_verb_is_one_predicate(text, word, lemma):
    ((proposition,),) = Labeller().label(parse(text))
    assert proposition.predicate.lemma == lemma
    assert proposition.predicate.text == word
    assert [argument.role for argument in proposition.arguments] == ["ARG0", "ARG1"]


def test_phrases_are_printed_as_written():
    table = argument_table(Labeller().label(parse("Ann's ex-wife hired a well-paid o\ufb03cer.")))
    hired = table[table["predicate"] == "hired"]
    assert hired["text"].tolist() == ["Ann's ex-wife", "a well-paid o\ufb03cer"]
    assert hired["head"].tolist() == ["ex-wife", "officer"]


def test_a_source_is_parsed_as_it_stands_so_that_what_we_ship_can_be_rebuilt():
    words = parse_documents([Document("oanc-slate", "a", "They re-elected her.")])["text"]
    assert words.to_pylist() == ["They", "re", "-", "elected", "her", "."]


def test_a_space_is_the_clean_texts(tmp_path, cache, rolebook):
    def triples(name, text):
        (tmp_path / f"{name}.txt").write_text(text)
        assert rolebook("space", tmp_path / f"{name}.txt", "--out", tmp_path / name)[0] == 0
        return open_space(tmp_path / name / "typedm").fillers("welcome", "patient").to_dict()

    clean = triples("clean", CLEAN)
    assert list(clean) == ["delegation-n"]
    assert triples("dirty", DIRTY[1]) == clean


@pytest.mark.parametrize(
    ("content", "name"),
    [(rb"{\rtf1\ansi It sank.}", "RTF"), (b"PK\x03\x04\xff\0", "Word"), (b"%PDF-1.7\n", "PDF")],
)
@pytest.mark.parametrize("command", ["link", "space", "score"])
def test_another_format_is_named(content, name, command, tmp_path, cache, rolebook):
    (tmp_path / "story").write_bytes(content)
    status, _, said = rolebook(command, tmp_path / "story", "--out", tmp_path / "out.csv")
    assert status == 2
    last = said.splitlines()[-1]
    assert name in last and "plain text" in last


def test_they_is_both_of_two_people(link):
    text = "Eve and Bob own a bakery. They bake bread. They are tired. The sale was announced."
    links = link(analyse(text), 0.02)
    assert set(links.query("antecedent == 'They'")["entity"]) == {"Eve and Bob"}


def test_a_long_list_gives_a_gap_a_bounded_number_of_candidates():
    def most(count):
        nouns = list(open_space("typedm").fillers("buy", "patient").index)
        listed = ", ".join(f"the {nouns[n % len(nouns)][:-2]} {n}" for n in range(count))
        choices = Linker().knowledge.choices(analyse(f"We bought {listed}. The sale ended."))
        return max(len(choice.candidates) for choice in choices)

    assert 20 < most(400) <= 110
