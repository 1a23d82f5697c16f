"""The readers of other people's data, and the measures that they define."""

import re
from collections import defaultdict
from itertools import groupby
from pathlib import Path

import pandas as pd
import pytest

from helpers.implicit.linking.open_roles import Slot
from helpers.sources import fetch
from helpers.text import Discourse, Labeller, Proposition, Token, analyse
from helpers.text.phrases import Phrase
from rolebook.datasets import gum
from rolebook.datasets.annotated import Case, Linked
from rolebook.datasets.overlap import overlaps_a_test
from rolebook.datasets.semeval import TRAINING, semeval_text
from rolebook.datasets.tne import tne_texts
from rolebook.datasets.x_amr import Events
from rolebook.replication.linking.scorer import outcomes
from rolebook.training.examples import gum_for_training

RAID = "Ann Lee led the police to Bergen in Norway. In Bergen the two leaders were arrested."


def arrest(first, second):
    text = analyse(RAID)
    verb = RAID.index("arrested")
    return Events(text, {verb: [first, second]}), verb


def verdicts(events, verb, *links):
    """The verdicts on some antecedents with their roles, the surest first."""
    table = pd.DataFrame(links, columns=["antecedent", "role"])
    table = table.assign(confidence=-table.index, predicate_start=verb, entity="")
    return events.judged(table)[["antecedent", "right", "exact"]].to_numpy().tolist()


def test_a_filler_is_one_gap_and_none_if_its_sentence_states_any_of_it():
    # By words there would be four gaps: lee, police, ann and norway.
    first = {"ARG0": {"lee", "police"}, "ARG1": {"ann"}, "ARGM-LOC": {"bergen", "norway"}}
    second = {"ARG0": {"police"}, "ARG1": {"leaders"}}
    events, verb = arrest(first, second)
    assert events.gaps() == events.gaps([0]) == events.gaps([1]) == {(verb, "police")}
    links = [("Norway", "ARGM-LOC"), ("Lee", "ARG1"), ("the police", "ARG0"), ("Ann", "ARG1")]
    assert verdicts(events, verb, *links, ("Monday", "ARGM-TMP"), ("Oslo", "ARGM-LOC")) == [
        ["Lee", True, False],
        ["Oslo", False, False],
    ]


def test_a_filler_with_two_roles_is_one_gap_and_one_that_the_text_lacks_is_none():
    events, verb = arrest({"ARG0": {"lee"}, "ARGM-LOC": {"europe"}}, {"ARG1": {"lee"}})
    assert events.gaps() == {(verb, "lee")}
    links = [("Lee", "ARG1"), ("Ann Lee", "ARG0")]
    assert verdicts(events, verb, *links) == [["Lee", True, True]]


def test_a_link_finds_one_gap_and_annotators_agree_only_by_a_word():
    events, verb = arrest({"ARG0": {"police"}, "ARGM-LOC": {"norway"}}, {"ARG0": {"lee"}})
    assert len(events.gaps()) == 2 and not events.gaps([0]) & events.gaps([1])
    links = [("the police of Norway", "ARGM-LOC"), ("Norway", "ARGM-LOC"), ("Lee", "ARG0")]
    assert verdicts(events, verb, *links) == [
        ["the police of Norway", True, True],
        ["Lee", True, True],
    ]
    assert verdicts(events, verb) == []


@pytest.fixture
def test_sets(needs):
    needs("tne", "x-amr", "ecb-plus", "gum", "semeval-links", "ewt-propbank", "ewt-text")


def test_a_test_texts_wording_is_known_however_it_is_typed(test_sets):
    words = semeval_text("hound13").split()[100:140]
    story = semeval_text(TRAINING)
    assert overlaps_a_test(f"{story} {' , '.join(words).upper()}")
    assert overlaps_a_test(" ".join(words[:15]))
    # A phrase in common does not cost a whole story.
    assert not overlaps_a_test(f"{story} {' '.join(words[:15])}")
    assert not overlaps_a_test("")


def test_the_text_that_gum_shares_with_tne_is_not_trained_on(test_sets, monkeypatch):
    texts = gum.gum_texts("dev") | gum.gum_texts("train")
    assert [name for name, text in texts.items() if overlaps_a_test(text)] == ["GUM_news_iodine"]
    assert "iodine" in tne_texts(("dev", "test"))["test 356"]
    two = [fetch("gum") / f"dep/GUM_{name}.conllu" for name in ("news_iodine", "bio_byron")]
    monkeypatch.setattr(gum, "_files", lambda split: two if split == "dev" else [])
    assert [each.discourse.name for each in gum_for_training(Labeller())] == ["GUM_bio_byron"]


# SemEval's own format is read only here, to hold our scorer to the official one.
Word = tuple[int, int]  # a sentence, and a place in it
SlotKey = tuple[int, int, str, str]  # a word, its roleset and a role
_PREDICATE = re.compile(r"([^\s{]+)\{([^}]*)\}")
_ARGUMENT = re.compile(r"([^;=]+)_(OVE|DNI|INI)=\(([^)]+)\)")
_BRACKET = re.compile(r"\([^():]+(?::(\d+))?|\)")


class SemEvalFile:
    """A file in the task's nine columns. `spans` has the filler of each null instantiation."""

    def __init__(self, file: Path) -> None:
        self.spans: dict[SlotKey, frozenset[Word]] = {}
        self.words: list[Word] = []
        self._chains: dict[frozenset[Word], set[frozenset[Word]]] = defaultdict(set)
        self._constituents: dict[int, list[tuple[frozenset[Word], Word]]] = defaultdict(list)
        opened: list[tuple[int, int]] = []
        for line in filter(str.strip, file.read_text("utf-8").splitlines()):
            cells = line.split("\t")
            sentence, place = int(cells[0]), int(cells[1])
            self.words.append((sentence, place))
            for bracket in _BRACKET.finditer(cells[6]):
                if bracket[0] != ")":
                    opened.append((place, int(bracket[1] or place)))
                else:
                    first, head = opened.pop()
                    words = frozenset((sentence, n) for n in range(first, place + 1))
                    self._constituents[sentence].append((words, (sentence, head)))
            for roleset, arguments in _PREDICATE.findall(" ".join(cells[7:])):
                self._read((sentence, place, roleset), arguments)

    def heads(self) -> dict[SlotKey, set[Word]]:
        """For each null instantiation, the head of each mention in its filler's chain."""
        return {
            slot: set(map(self._head, self._chains[span] | {span}))
            for slot, span in self.spans.items()
        }

    def _read(self, predicate: tuple[int, int, str], arguments: str) -> None:
        spans = {
            (role, way): frozenset((int(s), int(n)) for s, n in re.findall(r"s(\d+)_(\d+)", words))
            for role, way, words in _ARGUMENT.findall(arguments)
        }
        if predicate[2] == "coreference.01":
            chain = set(spans.values()).union(*(self._chains[span] for span in spans.values()))
            self._chains.update(dict.fromkeys(chain, chain))
        self.spans |= {(*predicate, role): s for (role, way), s in spans.items() if way != "OVE"}

    def _head(self, span: frozenset[Word]) -> Word:
        inside = [each for each in self._constituents[min(span)[0]] if each[0] <= span]
        return max(inside, key=lambda each: len(each[0]))[1] if inside else max(span)


def official_outcomes(answer: SemEvalFile, truth: SemEvalFile) -> pd.DataFrame:
    """The `outcomes` of a system's file in the task's own format, which has an official score."""
    tokens = {word: Token(word[1], "", "", "", "", "", word[0]) for word in truth.words}
    sentences = [list(words) for _, words in groupby(tokens.values(), lambda token: token.sentence)]

    def slot(key: SlotKey) -> Slot:
        sentence, place, roleset, role = key
        return Slot(Proposition(tokens[sentence, place], roleset, ()), role)

    cases = [
        Case(slot(key), frozenset(tokens[head] for head in heads))
        for key, heads in truth.heads().items()
    ]
    spans = {key: tuple(tokens[word] for word in sorted(s)) for key, s in answer.spans.items()}
    links = {slot(key): Phrase(span[-1], span) for key, span in spans.items()}
    return outcomes(links, [Linked(Discourse("", "", sentences, []), cases)])


def test_our_count_is_the_official_scorers(needs):
    needs("semeval-scored")
    folder = fetch("semeval-scored")
    gold, answer = (SemEvalFile(folder / name) for name in ("gold.txt", "predicted.txt"))
    log = (folder / "scorer.out").read_text().splitlines()
    right, wrong, missed = (int(n.split()[-1]) for n in log if n.startswith(("True", "False")))
    ours = official_outcomes(answer, gold).sum()
    assert (ours["gold"], ours["predicted"]) == (right + missed, right + wrong)
    # The official count moves by one link with the order in which it reads the chains.
    assert ours["right"] in (right, right + 1)
    assert official_outcomes(gold, gold).sum().tolist() == [56, 56, 56]
