"""A restored filler is grammatical, and stands in its place."""

import re
from html import unescape

import pandas as pd
import pytest

from helpers.charts import marked_links
from helpers.implicit.links import FoundLink, link_row
from helpers.implicit.wording import question_word, restored, without_command
from helpers.text import Proposition, analyse


def filled(sentence, *gaps):
    """The page's text of a sentence, whose gaps are each a predicate, a form and an antecedent."""
    text, rows = analyse(f"{sentence}\n\nThe oven, the beans and Ann saw him."), []
    for word, form, filler in gaps:
        predicate = next(token for token in text.sentences[0] if token.text == word)
        words = [token for token in text.sentences[-1] if token.text in filler.split()]
        link = FoundLink(Proposition(predicate, "", ()), "ARGM", "", form, words, words, 0.9)
        rows.append(link_row(text, link, "neural"))
    html = marked_links(text.text, pd.DataFrame(rows)).data.partition("display:block;height")[0]
    return unescape(re.sub(r"<sub.*?</sub>|<[^>]*(>|$)", "", html)), rows[0]["phrase"]


@pytest.mark.parametrize(
    ("expected", "word", "form", "filler"),
    [
        ("She slid the tray in [to the oven].", "slid", "into", "The oven"),
        ("She took the tray out [of the oven] at noon.", "took", "out of", "The oven"),
        ("That is what we talked about [the oven].", "talked", "about", "The oven"),
        ("They added salt and pepper [to the beans].", "added", "to", "the beans"),
        ("She told the story [to him], which was long.", "told", "to", "him"),
        ("He explained [to Ann] that it was late.", "explained", "to", "Ann"),
        ("She put [the beans] on.", "put", "object", "the beans"),
        ("[him] Waiting was hard.", "Waiting", "subject", "him"),
        ("It was hard [for him] to leave.", "leave", "subject", "him"),
        ("Fry them until [the beans are] browned.", "browned", "subject", "the beans"),
        ("Now stir in the flour [with the beans].", "stir", "with", "the beans"),
        ('"Who is it?" asked Tom [to Ann].', "asked", "to", "Ann"),
        ("The old boots [of his] fell.", "boots", "of", "him"),
        ("The old lid [of the oven] fell.", "lid", "of", "The oven"),
        ("The sale of the farm [to Ann] failed.", "sale", "to", "Ann"),
    ],
)
def test_a_filler_stands_where_a_writer_would_put_it(expected, word, form, filler):
    sentence = re.sub(r"^\[.*?\] | \[.*?\]", "", expected)
    page, phrase = filled(sentence, (word, form, filler))
    assert page == expected
    assert word in phrase and phrase in re.sub(r"[][]", "", expected)


@pytest.mark.parametrize(
    ("sentence", "length", "kept"),
    [("Pat dough flat.", 2, "dough"), ("Water pressure fell.", 2, "Water pressure")],
)
def test_a_filler_does_not_take_its_steps_verb_along(sentence, length, kept):
    words = [token for each in analyse(sentence).sentences for token in each]
    assert " ".join(token.text for token in without_command(words, words[:length])) == kept


def test_an_object_comes_before_a_prepositional_phrase():
    gaps = ("bake", "in", "The oven"), ("bake", "object", "the beans")
    assert filled("Then bake slowly.", *gaps)[0] == "Then bake [the beans] [in the oven] slowly."


@pytest.mark.parametrize(
    ("role", "preposition", "antecedent", "words", "question"),
    [
        ("ARG0", "by", "The prime\nminister", "by the prime minister", "who"),
        ("ARG1", "to", "France", "to France", "where"),
        ("ARG0", "by", "France", "by France", "who"),
        ("ARG3", "in", "Zzyzxville", "in Zzyzxville", "where"),
        ("ARG2", "from", "Zzyzxville", "from Zzyzxville", ""),
        ("ARG2", "out of", "Iraq", "out of Iraq", "where"),
        ("ARG1", "of", "Iraq", "of Iraq", "what"),
        ("ARG2", "to", "Ann Zzyzx", "to Ann Zzyzx", "who"),
        ("ARGM", "on", "Monday", "on Monday", "when"),
        ("ARGM", "of", "They", "of them", ""),
        ("ARG2", "to", "He", "to him", "who"),
        ("ARG1", "", "An offer", "an offer", "what"),
        ("ARGM", "member(s) of", "Theresa's army", "of Theresa's army", "who"),
    ],
)
def test_a_gap_reads_as_english_and_answers_a_question(
    role, preposition, antecedent, words, question
):
    assert restored(preposition, antecedent) == words
    assert question_word(role, preposition, antecedent) == question
