"""A text with marks gives what its clean twin does, with offsets into the file."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from helpers import RolebookError
from helpers.implicit import Linker
from helpers.implicit.links import FoundLink, link_row
from helpers.text import analyse
from helpers.text.language import check_english
from helpers.text.markup import unmarked
from helpers.text.parser import paragraphs

CUES = "1\n00:00:01,000 --> 00:00:02,500\n{}\n\n2\n00:00:03,000 --> 00:00:04,000 X1:40\n{}\n"
VOICES = """\
WEBVTT - a meeting
Kind: captions

NOTE made by
a program

a1/7-0
00:01.000 --> 00:02.000 align:start
<v Eve Hall>I sold the</v>

a1/7-1
00:02.000 --> 00:03.000
<v Eve Hall>old <00:02.500><c>farm.</c></v>

00:04.000 --> 00:05.000
<v.loud Bob>Why?
"""


def prose(text, is_markdown=False):
    return "|".join(paragraphs(unmarked(text, is_markdown).prose.text))


@pytest.mark.parametrize(
    ("written", "read"),
    [
        ('She _would\nnot_ go--"Never," said Mr. B----.', 'She would not go—"Never," said Mr. B—.'),
        ("Title: Tales\n*** START OF THE PROJECT GUTENBERG EBOOK TALES ***\nIt fell.\n\n[Illustration: A hill]\n\n*** END OF THE PROJECT GUTENBERG EBOOK TALES ***\nDonate.", "It fell."),
        ("To do\n* feed the\n  cat\n* lock up\nThen we left.", "To do|feed the cat|lock up|Then we left."),
        ("To do\n• feed it\n•lock up", "To do|feed it|lock up"),
        ("To do\n– feed it\n– lock up", "To do|feed it|lock up"),
        ("1. 1 egg\n2. 2 pears\n   - ripe ones", "1 egg|2 pears|ripe ones"),
        ("We ask:\n(a) who came\n(b) who left", "We ask:|who came|who left"),
        ("Bob wrote:\n> > Who sent\n> > it?\n> We sent\n> it.\n>\n> Sorry.\nNo matter.", "Bob wrote:|Who sent it?|We sent it.|Sorry.|No matter."),
        ("> We sent the\nparcel.", "We sent the parcel."),
        ("Tides\n=====\nThe *sea* [rose](http://a.org/b_(c).x). ![A pier](p.png) Fish &amp; gulls came.", "Tides|The sea rose. Fish & gulls came."),
        ("<p>It <b>sank</b>.<br>We swam.</p>", "It sank. We swam."),
        (CUES.format("<i>The dog ate...</i>", "{\\an8}...my lunch. [barking]"), "The dog ate my lunch."),
        (CUES.format("- Who ate it?\n- The dog.", "2 dogs."), "Who ate it?|The dog. 2 dogs."),
        (CUES.format("The dog ate", "my lunch.").replace("\n\n", "\n"), "The dog ate my lunch."),
        (VOICES, "I sold the old farm.|Why?"),
        ("[00:01] Dr. Lee: It hurts (laughs).\n[00:05] Speaker 2: Where?\n[00:09] Dr. Lee: Here", "It hurts.|Where?|Here"),
        ("**Eve** (10:02): I left\n**Bob** (10:03): why", "I left|why"),
        ("Eve Hall  0:03\nI left.\n\nSpeaker 2  0:07\nWhy?", "I left.|Why?"),
        ("EVE: I left.", "I left."),
        (CUES.format("The dog ate", "my lunch.").replace("\n", " \n"), "The dog ate my lunch."),
        ("EVE:\nIt fell.\n\nBOB:\nIt rose.", "It fell.|It rose."),
    ],
)  # fmt: skip
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_marks_are_no_part_of_the_prose(written, read, newline):
    assert prose(written.replace("\n", newline)) == read


def test_a_markdown_file_has_code_tables_and_front_matter():
    text = "---\ntitle: Tides\n---\nRun `make all` [now][a].[^1]\n\n    return rows\n\n| who | what |\n|-|-|\n| Eve | ~~a~~ \\* |\n\n[a]: http://a.org\n"
    assert prose(text, is_markdown=True) == "Run make all now.|who|what|Eve|a *"


@pytest.mark.parametrize(
    "text",
    [
        "    An indented paragraph\n    goes on.\n\n\tSo does this. ",
        "The man\n- a baker - left at 10:30,\n-5 degrees or not.",
        "It fell.\n\nHe said: go. She said: no.\nNote: I stayed.\nNote: I left.",
        "It rained.\n\n" * 6 + "Photos: I saw it\n\nCorrection: it snowed.",
        "LIMA: The rain fell.",
        "Flour: 200 g\nSugar: 100 g\nMix them as you like.",
        "We saw 2*3*4, 5 * 3, snake_case_names, ____ and x < y > z at AT&T.",
        "Press <Enter>, or write to <eve@a.org> -- or use --help in 1990--1995.",
        "``It fell,'' he said. ``It rose.''",
    ],
)
def test_plain_prose_is_left_as_it_is(text):
    assert unmarked(text).prose.text == text


def test_a_row_of_tildes_hides_nothing():
    assert prose("It fell.\n\n~~~~~~\n\nIt rose.").endswith("It rose.")


MARKS = ["*", "_", "`", "[", "](x)", "![", "\n", "\n\n", "- ", "> ", "# ", "|", "\n|-|\n", "1. ", "<i>", "</i>", "&lt;", "\\", " ", "\t", "\r\n", "A: ", "I"]  # fmt: skip


@settings(max_examples=400)
@given(
    st.lists(st.sampled_from([*MARKS, "word", "word "]), max_size=14).map("".join), st.booleans()
)
def test_what_is_kept_stands_where_its_offsets_say(text, is_markdown):
    kept, starts, ends = unmarked(text, is_markdown).prose
    assert list(starts) == sorted(starts)
    assert all(text[s:e] == c for c, s, e in zip(kept, starts, ends, strict=True) if c.isalpha())
    if not is_markdown and not {"[", "`", "|"} & set(text):
        assert kept.count("word") == text.count("word")


def test_capitals_give_the_roles_of_ordinary_case_and_are_printed_as_written():
    clean = "Floods close the road\n\nThe mayor praised the crew. I thanked Mr. Smith in London. NATO sent a ship."
    shouted = clean.removesuffix(" sent a ship.").upper() + " sent a ship."

    def roles(text):
        return [
            (p.roleset, a.role, a.text) for p in analyse(text).propositions for a in p.arguments
        ]

    ours, theirs = roles(shouted), roles(clean)
    assert [row[:2] for row in ours] == [row[:2] for row in theirs]
    assert {("praise.01", "ARG0", "THE MAYOR"), ("send.01", "ARG0", "NATO")} <= set(ours)


def test_a_link_quotes_no_mark_and_points_into_the_text():
    clean = "The old queen of Spain flew to Peru. The visit lasted a week."
    marked = "> The **old** queen [4] of\n> Spain flew to _Peru_. The visit lasted a week."
    ours, theirs = (Linker().link(analyse(text, "a"), 0.05) for text in (marked, clean))
    same = ["role", "entity", "phrase", "sentence_text", "confidence"]
    assert ours[same].equals(theirs[same])
    spans = {marked[row.antecedent_start : row.antecedent_end] for row in ours.itertuples()}
    assert {"Peru", "The **old** queen [4] of\n> Spain"} <= spans


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("BOB: I slept.\nEVE HALL: I flew to Peru. The visit was short.", "Eve Hall"),
        ("Bob: Well?\nEve: Rain kept me in Peru.\nBob: The visit was short.", "Eve"),
        (VOICES + "The visit was short.", "Eve Hall"),
        ('BOB: Well?\nEVE: Jo said "I flew to Peru". The visit was short.', "I"),
        ("I flew to Peru. The visit was short.", "I"),
    ],
)
def test_i_is_the_speaker(text, meant):
    story = analyse(text)
    *_, me = (t for sentence in story.sentences for t in sentence if t.text in ("I", "me"))
    (visit,) = (each for each in story.propositions if each.predicate.text == "visit")
    row = link_row(story, FoundLink(visit, "ARG0", "", "by", [me], [me], 1), "neural")
    assert (row["entity"], row["antecedent"]) == (meant, me.text)
    assert row["phrase"] == f"The visit by {'me' if meant == 'I' else meant}"


def test_the_page_names_the_speaker(rolebook, tmp_path):
    (tmp_path / "a.txt").write_text("BOB: I slept.\nEVE: I flew to Peru. The visit lasted a week.")
    options = "--model", "linear", "--min-confidence", "0", "--out", tmp_path / "a.html"
    assert rolebook("link", tmp_path / "a.txt", *options)[0] == 0
    assert "[Eve]" in (tmp_path / "a.html").read_text()


@pytest.mark.parametrize(
    "text",
    [
        "Der Bauer hat die Kuh verkauft. Danach ging er müde nach Hause.",
        "LE FERMIER A VENDU LA VACHE. ENSUITE IL EST RENTRÉ CHEZ LUI.",
        "El granjero vendió la vaca. Después volvió a su casa.",
        "Maanviljelijä myi lehmän eilen torilla. Sitten hän palasi kotiin.",
        "Фермер вчера продал свою корову.",
        "农夫昨天把牛卖了。",
    ],
)
def test_another_language_is_refused(text):
    with pytest.raises(RolebookError, match="is not English"):
        analyse(text)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "Dogs bark.",
        "Police arrest man after bank raid",
        "Ursula von der Leyen\nJosé María de la Cruz\nFrançois Dupont\nJürgen Müller\n" * 20,
        "JOSÉ MARÍA GARCÍA LÓPEZ\nHANS PETER MÜLLER\n" * 20,
        "200 g spaghetti\n100 g guanciale\npecorino romano, parmigiano reggiano\nolio di oliva\n" * 5,
        "Cook spaghetti aglio e olio al dente. Serve gnocchi alla romana con salsa verde.",
        "Fry paneer in ghee. Sprinkle garam masala over aloo gobi.",
        'He wrote "Ich bin ein Berliner und das ist gut so" on the card, and the crowd cheered.',
    ],
)  # fmt: skip
def test_english_names_and_recipes_are_not(text):
    assert check_english(text, "it") is None
