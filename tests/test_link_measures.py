"""The measures of links on each test set, worked by hand, and `rolebook score-links`."""

import json

import pandas as pd
import pytest

from helpers.text import analyse
from rolebook.datasets.labelled_gaps import Passage
from rolebook.datasets.marking import gaps_in
from rolebook.datasets.recipes import read_recipes, steps_of
from rolebook.datasets.tne import Annotation, Gaps
from rolebook.datasets.x_amr import Events
from rolebook.replication.linking.evaluation import TextToLink, judged, texts_to_link
from rolebook.replication.linking.rules import best_rule

VISIT = "The minister landed in France. The visit to Paris pleased him."
BEANS = "Ida rinsed the pot and tipped the beans in. It was full. Then she stirred."


def token(text, word):
    return [t for sentence in text.sentences for t in sentence if t.text == word][-1]


def span(text, words):
    return text.index(words), text.index(words) + len(words)


def table(text, *links):
    """Links from the surest on, each a predicate, a form and an antecedent."""
    rows = [(text.index(p), *span(text, a), form, -n) for n, (p, form, a) in enumerate(links)]
    names = ["predicate_start", "antecedent_start", "antecedent_end", "form", "confidence"]
    return pd.DataFrame(rows, columns=names).assign(role="")


def test_the_measure_on_tne():
    spans = [span(VISIT, w) for w in ("The minister", "France", "The visit", "Paris", "him")]
    links = {(2, 0): {"by"}, (2, 4): {"by"}, (2, 1): {"to", "in"}, (2, 3): {"to"}, (3, 1): {"in"}}
    gaps = Gaps(analyse(VISIT), Annotation(spans, [0, 1, 2, 3, 0], links))
    assert gaps.prepositions == {(2, 1): {"to", "in"}}
    visit = VISIT.index("visit")
    rows = [
        (visit, *span(VISIT, "France"), "to", 0.5),  # the same entity again
        (visit, *span(VISIT, "in France"), "of", 0.9),
        (visit, *span(VISIT, "The minister"), "by", 0.8),  # "him" is in the sentence
        (visit, *span(VISIT, "landed"), "of", 0.7),  # no entity
        (VISIT.index("pleased"), *span(VISIT, "France"), "in", 0.6),  # not listed
    ]
    names = ["predicate_start", "antecedent_start", "antecedent_end", "form", "confidence"]
    judged = gaps.judged(pd.DataFrame(rows, columns=names))
    found = judged[["confidence", "right", "exact"]].to_numpy().tolist()
    assert found == [[0.9, True, False], [0.7, False, False]]
    strict = gaps.judged(pd.DataFrame(rows, columns=names), strict=True)
    assert strict[["confidence", "right"]].to_numpy().tolist()[1] == [0.8, False]


def test_the_measure_on_x_amr():
    text = analyse("Police came to Bergen on Monday. Two men were arrested.")
    verb = token(text, "arrested").start
    first = {"ARG0": {"police"}, "ARG1": {"men"}, "ARGM-LOC": {"norway"}}
    events = Events(text, {verb: [first, {"ARGM-LOC": {"bergen", "norway"}}]})
    assert events.gaps() == {(verb, "police"), (verb, "bergen")}
    assert events.gaps([0]) == {(verb, "police")}
    rows = [
        ("Police", "ARG1", 0.9),
        ("the police", "ARG0", 0.8),
        ("Bergen", "ARGM-LOC", 0.7),
        ("Monday", "ARGM-TMP", 0.6),
        ("the men", "ARG1", 0.5),
        ("Oslo", "ARGM-LOC", 0.4),
    ]
    links = pd.DataFrame(rows, columns=["antecedent", "role", "confidence"])
    judged = events.judged(links.assign(predicate_start=verb, sentence=1, entity=""))
    found = judged[["antecedent", "right", "exact"]].to_numpy().tolist()
    assert found == [["Police", True, False], ["Bergen", True, True], ["Oslo", False, False]]


@pytest.fixture(scope="module")
def beans():
    first = ["v tipped_4 into pot_3", "v stirred_9 object beans_5", "= pot_3 It_6"]
    readings = [[*gaps_in(BEANS, lines)] for lines in (first, ["v stirred_9 object beans_5"])]
    passage = Passage(analyse(BEANS, "beans"), "instructions", readings)
    return TextToLink(passage.text, passage.judged, [{"unit": "beans", "weight": 1.5}], 2)


def test_the_measure_on_labelled_gaps_takes_each_reader_in_turn(beans):
    links = table(
        BEANS,
        ("tipped", "in", "It"),  # another mention, in another form
        ("tipped", "into", "the pot"),  # the same gap again
        ("stirred", "object", "the beans"),
        ("rinsed", "for", "Ida"),
    )
    verdicts = judged([beans], [links])
    assert verdicts.links["right"].tolist() == [True, True, False, False, False, True, False]
    assert verdicts.counts(-9).to_numpy().tolist() == [[1.5, 3.5, 1.5]]
    assert verdicts.counts(-9, "exact")["right"].item() == 1
    assert verdicts.counts(0).to_numpy().tolist() == [[1.5, 1, 0.5]]


def test_the_best_rule_is_the_one_that_the_gaps_follow(beans):
    assert best_rule([beans]) == ("verbs with no object", "the last object")


def test_the_measure_on_recipes():
    text = "Put the rice in a pan. Then boil it dry. Now stir. Serve the mixture with a spoon."
    phrases = "Put:AC", "the rice:FOOD", "a pan:TOOL", "boil:AC", "stir:AC", "Serve:AC"
    brat = [
        "T{}\t{} {} {}\t{}".format(n, kind, *span(text, words), words)
        for n, (words, kind) in enumerate(each.split(":") for each in phrases)
    ]
    relations = ["Arg1_PPT 0 1", "ArgM_LOC 0 2", "Arg1_PPT_X 3 0", "Arg1_PPT_X 4 3"]
    brat += ["R{}\t{} Arg1:T{} Arg2:T{}".format(n, *r.split()) for n, r in enumerate(relations)]
    brat += ["#1\tAnnotatorNotes R3\tthe boiled mixture in the spoon; the grains and water;"]
    steps = steps_of(analyse(text), "\n".join(brat))
    assert len(steps.gaps) == 2

    def verdicts(*links):
        return steps.judged(table(text, *links))["right"].tolist()

    assert verdicts(("stir", "object", "a pan"), ("stir", "object", "the rice")) == [True]
    assert verdicts(("stir", "object", "a spoon"), ("stir", "object", "the mixture")) == [0, 1]
    assert verdicts(("boil", "object", "the mixture"), ("Serve", "object", "the rice")) == [0, 0]
    assert verdicts(("stir", "in", "a pan"), ("dry", "object", "the rice")) == []


def test_the_test_recipes_have_their_published_number_of_gaps(needs):
    needs("recipes")
    # 360 relations, of which a few give one gap a second filler.
    assert 355 <= sum(len(each.gaps) for each in read_recipes("test")) <= 360


def test_semeval_counts_the_surest_link_of_each_listed_role(needs):
    needs("semeval-links")
    (story,) = texts_to_link("semeval", "dev")
    whole = [(start, 0, len(story.text.text), role, 1.0) for start, role in story.slots]
    rest = [(start, 0, 1, role, 0.5) for start, role in [*story.slots, (0, "ARG5")]]
    names = ["predicate_start", "antecedent_start", "antecedent_end", "role", "confidence"]
    gold, predicted, right = (
        judged([story], [pd.DataFrame(rest + whole, columns=names)]).counts(0).sum()
    )
    assert predicted == len(story.slots) and right == gold == pytest.approx(149, abs=3)


@pytest.fixture
def perfect(needs):
    """A right link for each gap of the test recipes whose filler is a phrase."""
    needs("recipes")
    rows = [
        (each.text.name, action[0], *min(filler.phrases), "object" if is_object else "to")
        for each in read_recipes("test")
        for (action, is_object), filler in each.gaps.items()
        if filler.phrases
    ]
    names = ["document", "predicate_start", "antecedent_start", "antecedent_end", "form"]
    return pd.DataFrame(rows, columns=names)


def test_someone_elses_links_are_scored_beside_ours(perfect, rolebook, json_of, tmp_path):
    assert rolebook("score-links", "Recipes", "--out", tmp_path / "texts.jsonl")[0] == 0
    names = [json.loads(line)["id"] for line in (tmp_path / "texts.jsonl").open(encoding="utf-8")]
    perfect.to_csv(tmp_path / "mine.csv", index=False)
    mine, ours = json_of("score-links", "recipes", tmp_path / "mine.csv")
    assert mine["precision"] > 0.99 and mine["gold"] == ours["gold"] and len(names) == 78
    assert mine["f1_difference"] == pytest.approx(mine["f1"] - ours["f1"]) and mine["ci_low"] > 0

    # As `rolebook link` names the texts, and as a spreadsheet might save them.
    perfect["document"] = [f"texts.jsonl, line {names.index(n) + 1}" for n in perfect["document"]]
    perfect.rename(columns=lambda name: name.title().replace("_", " ")).to_csv(
        tmp_path / "mine.csv", sep=";", index=False
    )
    assert json_of("score-links", "recipes", tmp_path / "mine.csv") == [mine, ours]


@pytest.mark.parametrize(
    ("column", "cell", "message"),
    [
        ("document", "stew", "has no 'stew'"),
        ("predicate_start", "3.5", "'3.5' cannot be a predicate_start"),
        ("predicate_start", "-1", "outside the text's words"),
        ("antecedent_end", "99999", "outside the text's words"),
        ("antecedent_end", "0", "1 to 40 words"),
    ],
)
def test_a_bad_link_is_named_by_its_line(perfect, rolebook, tmp_path, column, cell, message):
    links = perfect.astype(str)
    links.loc[1, column] = cell
    links.to_csv(tmp_path / "mine.csv", index=False)
    status, out, err = rolebook("score-links", "recipes", tmp_path / "mine.csv")
    assert (status, out) == (2, "") and "line 3" in err and message in err
