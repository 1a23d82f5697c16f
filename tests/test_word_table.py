"""Sentences read clause by clause, and scored word by word."""

import math

import pandas as pd
import pytest

from helpers.fit import ThematicFit
from helpers.fit.regression.consensus import Judge
from rolebook.texts.word_table import word_table

SENTENCE = "The chef sliced the onion with a knife."


@pytest.fixture(scope="module")
def quick(typedm):
    return ThematicFit(typedm, "quick")


@pytest.mark.parametrize(
    ("sentence", "cells"),
    [
        ("The aunt recalled which baby the nanny had fed.", "recall; feed|aunt; nanny|–; baby"),
        ("The warden noted which poacher the deer had shot.", "note; shoot|warden; deer|–; poacher"),
        ("The senator that the reporter attacked admitted the error.", "attack; admit|reporter; senator|senator; error"),
        ("The vet fed the dogs which chased the cat.", "feed; chase|vet; dog|dog; cat"),
        ("He knew that the cook baked the bread.", "bake|cook|bread"),
        ("The cook began to bake the sliced bread.", "bake|cook|bread"),
        ("The chef peeled the potatoes and the carrots.", "peel|chef|potato, carrot"),
        ("The hammer broke the vase.", "break|hammer|vase"),
        ("The window broke.", "break||window"),
        ("The guests arrived.", "arrive|guest|"),
    ],
)  # fmt: skip
def test_every_verb_is_read_with_its_own_nouns(sentence, cells, quick):
    assert "|".join(quick.score_sentences([sentence]).loc[0, ["verb", "agent", "patient"]]) == cells


def test_a_word_is_scored_by_what_came_before_it_alone(quick):
    words = word_table([SENTENCE], quick, Judge()).set_index("word")
    assert words["score"].dropna().to_dict() == pytest.approx(
        {
            "sliced": quick.score("slice", "agent", "chef"),
            "onion": quick.score("slice", "patient", "onion", {"agent": "chef"}),
            "knife.": quick.score("slice", "with", "knife", {"agent": "chef", "patient": "onion"}),
        }
    )
    assert words["length"].tolist() == [3, 4, 6, 3, 5, 4, 1, 5]
    assert words["frequency"]["the"] > 7 > words["frequency"]["onion"] > 3


def test_nouns_that_come_first_are_scored_at_their_verb_or_its_particle(quick):
    texts = ["The aunt recalled which baby the nanny had fed.", "He picked the coin up."]
    roles = word_table(texts, quick, Judge()).query("roles != ''").set_index("word")["roles"]
    assert roles.index.tolist() == ["recalled", "fed.", "up."]
    assert set(roles["fed."].split("; ")) == {"nanny as agent of feed", "baby as patient of feed"}


def test_the_words_surprisals_add_up_to_the_sentences(quick):
    judge = Judge()
    words = word_table(["The_chef|sliced the kohlrabi"], quick, judge)
    ((whole,),) = judge.model.surprisals("", [["The chef sliced the kohlrabi"]])
    assert words["surprisal"].sum() == pytest.approx(whole, abs=1e-3)


def test_the_command_keeps_each_rows_columns_and_loses_no_row(json_of, tmp_path):
    (file := tmp_path / "a.csv").write_text(f"item,text\n1,{SENTENCE}\n2,\n3,Hello!")
    table = pd.DataFrame(json_of("score", file, "--sentence-column", "text", "--words"))
    assert table["item"].tolist() == [*"1" * 8, "2", "3"] and table["position"][7] == 8
    assert table["note"][8] == "the sentence is missing" and "SmolLM2" in table["language_model"][0]


def test_reading_times_get_their_words_figures(json_of, rolebook, tmp_path):
    rows = [
        f"{place},{time},{SENTENCE}" for place, time in [(5, 410), (3, 380), ("Start", 0), (9, 1)]
    ]
    (file := tmp_path / "a.csv").write_text(text := "\n".join(["n,RT,text", *rows]))
    command = "score", file, "--sentence-column", "text", "--words", "--position-column", "n"
    table = pd.DataFrame(json_of(*command))
    assert table["word"][:2].tolist() == ["onion", "sliced"] and table["RT"][0] == "410"
    assert math.isnan(table["surprisal"][3]) and "no word" in table["note"][2]
    for old, new, message in [("Start", "0", "count from 1"), ("The chef", "The_chef", "regions")]:
        file.write_text(text.replace(old, new))
        assert message in rolebook(*command)[2]
    assert "--sentence-column" in rolebook("score", file, "--words")[2]
