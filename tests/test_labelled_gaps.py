"""The model-labelled gaps: a reader's lines, the stored set, and its page."""

import json
import re
from pathlib import Path

import pytest

from helpers import RolebookError
from rolebook.datasets.labelled_gaps import agreement, read_gaps, write_gaps
from rolebook.datasets.marking import LabelledGap, gaps_in, marked, numbered_words

PAGE = (Path(__file__).parents[1] / "book/gaps.md").read_text()
STORED = Path(__file__).with_name("stored") / "gaps-v1"
BOWL = "Ida rinsed the bowl and laid the peas in. It was big. Stir for two minutes."


def test_a_word_that_may_be_named_gets_a_number():
    text = "I'm sure she didn't\nsee Ann's well-fed cat.\n\nIt ate 2 fish."
    assert marked(text) == (
        "I_1'm sure_2 she_3 didn't see_4 Ann_5's well-fed_6 cat_7.\nIt_8 ate_9 2_10 fish_11."
    )


def test_a_readers_lines_become_offsets_with_the_fillers_chain():
    lines = ["v laid_4 into bowl_3", "V stir_8 object peas_5+Ida_1", "", "= bowl_3 It_6"]
    assert list(gaps_in(BOWL, lines)) == [
        LabelledGap("verb", (24, 28), "into", ((15, 19),), ((15, 19), (42, 44))),
        LabelledGap("verb", (54, 58), "object", ((33, 37), (0, 3)), ((0, 3), (33, 37))),
    ]


@pytest.mark.parametrize(
    "line", ["v laid_5 into bowl_3", "v laid_4 up bowl_3", "laid_4 into bowl_3"]
)
def test_a_miscopied_line_is_refused(line):
    with pytest.raises(RolebookError):
        list(gaps_in(BOWL, [line]))


def test_the_guides_examples_are_numbered_as_passages_are():
    passages = re.findall(r"^## \d\n(.*_1\b.*\.)$", PAGE, re.M)
    assert len(passages) == 5
    assert [marked(re.sub(r"_\d+", "", each)) for each in passages] == passages


def test_readers_agree_on_a_predicate_and_any_mention():
    first = [*gaps_in(BOWL, ["v laid_4 into bowl_3", "v Stir_8 object peas_5", "= bowl_3 It_6"])]
    second = [*gaps_in(BOWL, ["v laid_4 in It_6"])]
    assert agreement([(first, second)]) == pytest.approx(2 / 3)


def test_a_set_stored_in_format_1_opens_whole_and_is_written_back_the_same(tmp_path):
    stored = read_gaps(STORED)
    assert stored.passages["document"].tolist() == ["007", "008"]
    assert stored.readings == {
        "test-1": [[*gaps_in(BOWL, ["v laid_4 into bowl_3", "= bowl_3 It_6"])], []],
        "train-1": [[]],
    }
    write_gaps(tmp_path, stored)
    assert all((tmp_path / f.name).read_bytes() == f.read_bytes() for f in STORED.glob("*.csv"))


def test_no_document_is_in_two_splits_and_the_page_has_the_true_figures():
    passages, readings = read_gaps()
    assert passages.groupby(["source", "document"])["split"].nunique().max() == 1
    for genre, table in [*passages.groupby("genre"), ("all", passages)]:
        gaps = [gap for name in table.index for gap in readings[name][0]]
        sizes = table["split"].value_counts()[["train", "dev", "test"]]
        counts = [*sizes, len(gaps), sum(gap.kind == "verb" for gap in gaps)]
        agreed = agreement([readings[name] for name in table.index[table["split"] == "test"]])
        cells = " | ".join([*(f"{count:,}" for count in counts), f"{agreed:.2f}"])
        assert re.search(rf"^\| {genre} \|.*\| {re.escape(cells)} \|$", PAGE, re.M), cells


def test_every_written_offset_is_a_word_of_its_passage(needs, rolebook, tmp_path):
    needs(*read_gaps().passages["source"].unique())
    assert rolebook("gaps", "--out", tmp_path / "gaps.csv")[0] == 2
    assert rolebook("gaps", "--out", tmp_path / "gaps.jsonl")[0] == 0
    with (tmp_path / "gaps.jsonl").open(encoding="utf-8") as lines:
        records = list(map(json.loads, lines))
    assert len(records) == len(read_gaps().passages)
    for record in records:
        words = set(numbered_words(record["text"]).values())
        for gap in (gap for reading in record["readings"] for gap in reading):
            assert set(map(tuple, [gap["predicate"], *gap["mentions"]])) <= words, record["passage"]
