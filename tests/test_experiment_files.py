"""Tables as experiment software and spreadsheets leave them give the clean file's result."""

import csv
import warnings

import pytest
from openpyxl import Workbook

from helpers import RolebookError
from helpers.fit import ThematicFit, load_ratings
from helpers.fit.regions import plain_sentence
from helpers.fit.responses import ratings_of, scores_of
from helpers.fit.stimuli import read_stimuli
from rolebook.cli.study_files import read_columns

RATED = [["sip", "tea", 7], ["sip", "rock", 1], ["mow", "lawn", 6], ["mow", "milk", 2]]
SENTENCE = "The baker iced the cake in the shop."
pytestmark = pytest.mark.filterwarnings("ignore:.*is missing")


@pytest.fixture
def saved(tmp_path):
    def save(rows, suffix="csv", merged=""):
        file = tmp_path / f"a.{suffix}"
        if isinstance(rows, str):
            file.write_text(rows)
        elif suffix == "xlsx":
            book = Workbook()
            for row in rows:
                book.active.append(row)
            for cells in merged.split():
                book.active.merge_cells(cells)
            book.save(file)
        else:
            encoding, delimiter = ("utf-16", "\t") if suffix == "tsv" else ("utf-8", ",")
            with file.open("w", newline="", encoding=encoding) as out:
                csv.writer(out, delimiter=delimiter).writerows(rows)
        return file

    return save


def rated(file, role="patient", **columns):
    return load_ratings(file, role, columns=columns)[["verb", "noun", "rating"]].values.tolist()


@pytest.mark.parametrize(
    "marked",
    [
        *(mark.join(SENTENCE.split()) for mark in [*"*|/_^#+\\~", "//"]),
        "The baker / iced / the cake / in the shop / .",
        "|The_baker|iced|the_cake|in_the_shop|",
        "[The baker] [iced] {the cake} <in the shop>.",
        "[NP The baker] [VP iced [NP the cake]] [in the shop]4",
        "(The baker) (iced) (the cake) (in the shop)",
        '<p class="big">The baker iced the <b>cake</b><br/>in the&nbsp;shop.</p>',
        "*The baker iced the cake\n\nin the shop .",
        "The baker iced the cake in the shop",
    ],
)
def test_region_marks_and_the_final_stop_make_no_difference(marked):
    assert plain_sentence(marked) == SENTENCE


@pytest.mark.parametrize(
    "text",
    [
        "The baker's son (a tall boy) ate 1/2 of the well-iced cake!",
        "Did the clerk pay $5, or 10% of .5?",
        'The clerk said "stop."',
        "",
    ],
)
def test_ordinary_punctuation_stays(text):
    assert plain_sentence(text) == text


def test_a_marked_sentence_has_the_plain_ones_reading_and_score():
    texts = [SENTENCE, "The_baker|iced|the cake|in the shop", SENTENCE.replace(".", " ."), "| |"]
    *same, empty = ThematicFit().score_sentences(texts).to_dict("records")
    assert same == [same[0]] * 3 and same[0]["agent"] == "baker" and same[0]["score"] > 0
    assert empty["note"] == "the sentence is missing"


def comments(*names, first=1):
    return "".join(f"# {n}. {name}.\n" for n, name in enumerate(names, first))


def pcibex(restated, scales=("fit",)):
    fixed = ["Time", "Controller name", "PennElementType", "PennElementName", "Parameter", "Value"]
    top = "# Columns below this comment are as follows:\n" + comments(*fixed)
    text = "#\n# Results on Tue, 3 Mar\n#\n" + top + comments("Comments", first=7)
    text += "1,PennController,TextInput,age,Final,34,NULL\n"
    for n, (verb, noun, rating) in enumerate(RATED):
        words = {"verb": verb, "noun": noun} if n < 2 else {"noun": noun, "verb": verb}
        text += top * restated + comments(*words, "Comments", first=7)
        events = [f"PennController,{n},_Trial_,Start", "Button,next,Click,Click"]
        events += [f"Scale,{scale},Choice,{rating}" for scale in scales]
        text += "".join(f"1,PennController,{e},{','.join(words.values())},NULL\n" for e in events)
    return text + comments("Comments", first=7) + "1,PennController,Key,bye,Pressed,5,NULL\n"


@pytest.mark.parametrize("restated", [False, True])
@pytest.mark.parametrize("end", ["\n", "\r", "\r\n", ",,,\n"])
def test_pcibex_columns_are_followed_as_they_change(saved, restated, end):
    assert rated(saved(pcibex(restated).replace("\n", end)), rating="Value") == RATED


@pytest.mark.parametrize(("delimiter", "quote"), [(";", ""), ("\t", ""), (",", '"')])
def test_pcibex_results_saved_again_by_a_spreadsheet(saved, delimiter, quote):
    rows = [[quote + cell + quote for cell in row.split(",")] for row in pcibex(False).splitlines()]
    assert rated(saved("\n".join(map(delimiter.join, rows))), rating="Value") == RATED


def test_what_is_unclear_in_pcibex_is_named(saved):
    with pytest.raises(RolebookError, match="'Scale fit', 'Scale sure'"):
        rated(saved(pcibex(True, ["fit", "sure"])), rating="Value")
    with pytest.raises(RolebookError, match=r"line 12: 6 cells, but .* 7 columns"):
        rated(saved(pcibex(True).replace("1,PennController,", "1,")), rating="Value")
    with pytest.raises(RolebookError, match=r"no column 'verb'. It has: 'Time'.*column\.$"):
        rated(saved(pcibex(True).replace("verb", "act")))


def test_ibex_lines_in_groups(saved):
    text = "# The lines below this comment are in groups of 2.\n#\n"
    text += "# Line 1:\n#     Col. 1: Item.\n#     Col. 2: Sentence.\n"
    text += "# Line 2:\n#     Col. 1: Item.\n#     Col. 2: Answer.\n#     Col. 3: Item.\n"
    text += '1,"Well%2C dogs bark.\n1,7,a\n2,Cats purr.\n2,5,b\n'
    table, (sentences,) = read_columns(saved(text), ["sentence"], None)
    assert sentences == ['"Well, dogs bark.', "", "Cats purr.", ""]
    assert table.loc[13].to_dict() == {"Item": "2", "Sentence": "", "Answer": "5", "Item_3": "b"}


LABELS = ["Start Date", "The verb", "The noun", "How usual,\nfrom 1 to 7?"]
IDS = ['{"ImportId":"startDate","timeZone":"Z"}', *['{"ImportId":"QID1"}'] * 3]


@pytest.mark.parametrize("suffix", ["csv", "tsv", "xlsx"])
@pytest.mark.parametrize("first", [0, 1])
@pytest.mark.parametrize(
    "extra", [[LABELS, IDS], [IDS], [["Start Date", "verb", "noun", "Usual?"]]]
)
def test_qualtrics_rows_of_headings_are_no_data(saved, suffix, first, extra):
    rows = [["StartDate", "verb", "noun", "Q2"], *extra, *(["today", *row] for row in RATED)]
    file = saved([row[first:] for row in rows], suffix)
    assert rated(file, rating="Q2") == RATED
    assert len(read_stimuli(file, "patient")[0]) == len(RATED)


def test_joined_files_may_repeat_their_headings(saved):
    top, rows = [["StartDate", "verb", "noun", "rating"], LABELS], [["today", *r] for r in RATED]
    assert rated(saved([*top, *rows[:2], *top, *rows[2:]])) == RATED


def test_a_row_that_only_resembles_the_header_is_data(saved):
    rows = [["agent", "patient", "verb", "noun"], ["agent", "patient", "sip", "tea"]]
    assert len(read_stimuli(saved(rows), "patient")[0]) == 1


@pytest.mark.parametrize("blank", ["", "NA", "null", "undefined", "None"])
def test_a_row_without_a_stimulus_costs_only_itself(saved, blank):
    rows = [["role", "verb", "noun", "rating"], ["welcome", blank, blank, "continue"]]
    rows += [["obj", *row] for row in RATED] + [[blank, blank, blank, 0], ["END OF FILE"]]
    assert rated(saved(rows), None) == RATED


def test_a_trials_other_events_are_no_ratings_but_a_slip_on_the_scale_is_named(saved):
    rows = [["Zone Type", "verb", "noun", "rating"], *(["likert", *row] for row in RATED)]
    rows += [["continue_button", "sip", "tea", "Next"]]
    assert rated(saved(rows)) == RATED
    with pytest.raises(RolebookError, match="line 7: the rating 'six'"):
        rated(saved([*rows, ["likert", "sip", "ink", "six"]]))


@pytest.mark.parametrize(
    "form", ['{"Q0":%d}', '{"fit":"%d"}', "['%d']", "%d - Likely", "%d (so so)"]
)
def test_a_rating_in_its_softwares_wrapping(saved, form):
    rows = [["verb", "noun", "rating"], *([verb, noun, form % n] for verb, noun, n in RATED)]
    assert rated(saved(rows)) == RATED


def test_cells_merged_down_under_a_title_and_subtitles(saved):
    rows = [["Study"], ["verb", "noun", "rating"], ["Block 1"], *RATED[:2], [], *RATED[2:]]
    assert rated(saved(rows, "xlsx", "A1:C1 A3:C3 A4:A6 A7:A8")) == RATED
    assert rated(saved(RATED, "xlsx", "A1:A2 A3:A4"), verb=1, noun=2, rating=3) == RATED


def test_cells_merged_across_and_a_header_of_two_rows(saved):
    rows = [["verb", "Noun", None], [None, "high", "low"], ["sip", "tea", "ink"], [None, "soup"]]
    table, _ = read_stimuli(saved(rows, "xlsx", "A1:A2 B1:C1 A3:A4 B4:C4"), "obj", {"noun": "low"})
    assert table.to_dict("list") == {
        "verb": ["sip", "sip"],
        "high": ["tea", "soup"],
        "low": ["ink", "soup"],
    }


def test_a_heading_merged_down_from_above_the_others(saved):
    rows = [["Stimulus", None, "rating"], ["verb", "noun"], *RATED]
    assert rated(saved(rows, "xlsx", "A1:B1 C1:C2")) == RATED


def test_a_column_that_is_two_cells_wide_is_one_column(saved):
    rows = [[first, None, *rest] for first, *rest in [["verb", "noun", "rating"], *RATED]]
    file = saved(rows, "xlsx", "A1:B1 A2:B3 A4:B5")
    assert read_stimuli(file, "obj")[0].values.tolist() == RATED


def read(saved, values, reader=ratings_of):
    file = saved([["verb", "noun", "rating"], *(["sip", "tea", value] for value in values)])
    with warnings.catch_warnings(record=True, action="always") as said:
        kept = reader(file, read_stimuli(file, "obj")[1]).dropna().tolist()
    return kept, " ".join(str(each.message) for each in said)


@pytest.mark.parametrize(
    ("scale", "codes"),
    [
        *(([1, 4, 7], [code]) for code in (-1, -9, -99, -999, 99, 999, 9999, -99.9)),
        ([1, 2.5, 10], [98, 99]),
        ([0, 55, 99, 100], [-99, 999]),
        ([-3, -1, 0, 3], [-99, 99]),
        ([-1.2, 0.3, 2.1], [-999]),
    ],
)
def test_a_code_off_the_scale_is_a_missing_rating(saved, scale, codes):
    kept, said = read(saved, scale + codes)
    assert kept == scale and all(f"rating {code} is taken for a code" in said for code in codes)


@pytest.mark.parametrize(
    "scale",
    [
        [-3, -1, 0, 2, 3],
        [-1, 0, 1],
        [-1, 0.2, 0.4, 2.9],
        [-10, -9, 4, 9],
        [-99, -40, 12, 99],
        [3, 20, 88, 99],
        [1, 8, 9],
        [310, 640, 999],
        [0.01, 0.05, -1, -0.02],
    ],
)
def test_a_real_scale_is_untouched(saved, scale):
    assert read(saved, scale) == (scale, "")


def test_a_doubtful_code_is_kept_and_named_and_a_score_is_never_one(saved):
    kept, said = read(saved, [1, 3, 5, 9])
    assert kept == [1, 3, 5, 9] and "line 5: the rating 9 is used, but may be" in said
    assert read(saved, [-2, -5, -99], scores_of) == ([-2, -5, -99], "")


@pytest.mark.parametrize("time", ["at dawn", "on Sunday", "in 1990", "in the evenings"])
def test_a_time_is_no_location(time):
    rest = [f"{time}.", f"{time} in the kitchen.", f"in the kitchen {time}."]
    events = ThematicFit().score_sentences([f"The cook baked the bread {each}" for each in rest])
    assert events["location"].tolist() == ["", "kitchen", "kitchen"]
    assert set(events["note"]) == {""}
