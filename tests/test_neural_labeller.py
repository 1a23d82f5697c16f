"""The shipped neural labeller and `rolebook roles`, as a user meets them."""

import pickle
import shutil
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from helpers import RolebookError
from helpers.io import hub
from helpers.io.arrays import ARRAYS
from helpers.results import recorded
from helpers.text import Labeller, NeuralLabeller, analyse, argument_table, encoder, parse
from helpers.text.labeller.model import shipped_labeller
from helpers.text.labeller.neural import SHIPPED
from helpers.text.parser import parse_tokenised, parser_name
from helpers.text.propositions import CORE
from helpers.text.sentences import sentences
from rolebook.datasets.propbank import read_treebank
from rolebook.datasets.treebank import Treebank
from rolebook.replication.measures import agreement
from rolebook.training import neural_labeller as training
from rolebook.training.epochs import Schedule

STORED = Path(__file__).parent / "stored"
STONE = "The boy broke the window with a stone."


@pytest.fixture(scope="module")
def neural():
    try:
        hub.require_extra()
        hub.located(encoder.ROBERTA.name)
    except RolebookError as error:
        pytest.skip(str(error))
    return NeuralLabeller()


@pytest.fixture
def rows(json_of):
    return partial(json_of, "roles")


def triples(labeller, text):
    table = argument_table(labeller.label(parse(text)))
    return table[["predicate", "role", "text"]].to_numpy().tolist()


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("Who broke the window?", ["broke", "ARG0", "Who"]),
        ("The army's destruction of the city shocked everyone.", ["shocked", "ARG1", "everyone"]),
        ("Her refusal to sign was final.", ["sign", "ARG0", "Her"]),
        ("The window broke.", ["broke", "ARG1", "The window"]),
    ],
)
def test_plain_sentences(neural, text, wanted):
    assert wanted in triples(neural, text)


def test_an_order_is_for_someone_else_and_an_adjective_is_no_predicate(neural):
    found = triples(neural, "Her order to leave was final.")
    assert ["leave", "ARG0", "Her"] not in found and "final" not in [row[0] for row in found]


def test_a_sentence_gets_the_same_roles_alone_as_among_others(neural, monkeypatch):
    monkeypatch.setattr(NeuralLabeller, "_SENTENCES_AT_ONCE", 5)
    texts = [STONE, "Hello!", "She said that the talks in Oslo had failed on Monday.", "It rained."]
    alone = [row for text in texts for row in triples(neural, text)]
    assert triples(neural, "\n\n".join(texts * 3)) == alone * 3


@pytest.mark.parametrize("text", ["", "Hello!", "\u200b", "😀" * 150, "x" * 9000], ids=range(5))
def test_a_text_without_a_predicate_has_no_rows(neural, text):
    assert triples(neural, text) == []


def test_a_sentence_longer_than_the_encoder_reads_is_labelled_to_its_end(neural):
    words = ["Antidisestablishmentarians", "slept", ",", "and"] * 70 + STONE[:-1].split()
    found = neural.label(list(sentences(parse_tokenised([words]))))[0]
    assert found[-1].predicate.text == "broke"
    assert "the window" in [argument.text for argument in found[-1].arguments]
    for proposition in found:
        core = [argument.role for argument in proposition.arguments if argument.role in CORE]
        assert len(core) == len(set(core))


def test_it_keeps_to_the_protocol(neural):
    text = analyse(STONE, labeller=neural)
    (proposition,) = text.propositions
    assert neural.digest != Labeller().digest and neural.is_confident(proposition.arguments[0])
    [[given]] = neural.label(text.sentences, {proposition.predicate: "break.02"})
    assert given.roleset == "break.02"
    sent = pickle.dumps(neural)
    assert len(sent) < 500 and pickle.loads(sent).digest == neural.digest


def test_the_command_is_neural_by_default_reads_a_file_and_names_the_roles(neural, rows, tmp_path):
    file = tmp_path / "stone.txt"
    file.write_bytes(f"\ufeff\r\n{STONE}\r\n".replace("e w", "e\r\nw").encode())
    found = pd.DataFrame(rows("--file", file))
    assert set(found["model"]) == {"neural"}
    assert found[["predicate", "role", "text"]].to_numpy().tolist() == triples(neural, STONE)
    assert found["meaning"][:2].tolist() == ["breaker", "thing broken"]
    assert rows("--file", file, "--model", "Linear") == rows(STONE, "--model", "linear")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ([], "or else a text file with --file"),
        ([STONE, "--file", __file__], "or else a text file with --file"),
        (["--file", "nowhere.txt"], "nowhere.txt"),
        ([STONE, "--model", "nueral"], "Did you mean 'neural'"),
        ([STONE, "--model", "linear", "--labeller", SHIPPED], "holds a neural labeller"),
        ([STONE, "--model", "neural", "--labeller", STORED / "labeller-v1"], "holds a linear"),
        ([STONE, "--model", "linear", "--device", "cpu"], "go with the neural labeller"),
    ],
    ids=range(7),
)
def test_bad_options_get_their_cause(rolebook, options, message):
    status, out, err = rolebook("roles", *options)
    assert (status, out) == (2, "") and message in err


def test_without_pytorch_it_is_not_swapped(rolebook, monkeypatch):
    monkeypatch.setattr(hub, "find_spec", lambda name: None)
    status, out, err = rolebook("roles", STONE)
    assert (status, out) == (2, "") and "pip install" in err


def test_training_learns_its_own_sentences(neural, needs, tmp_path, monkeypatch):
    needs("ewt-propbank", "ewt-text", "propbank-frames")
    labelled = [each for each in read_treebank("dev")[0] if each.predicates][:3]
    bank = Treebank(labelled)
    monkeypatch.setattr(training, "training_bank", lambda frames, sample: bank)
    monkeypatch.setattr(training, "read_frames", list)
    monkeypatch.setattr(training, "checkpoint_of", lambda recipe: None)  # or it would not train
    monkeypatch.setattr(training, "SHAPE", {"adapted": 1, "rank": 2, "width": 64})
    monkeypatch.setattr(training, "SCHEDULE", Schedule(40, 0.01, 0))
    monkeypatch.setattr(training, "STACKING", {"predicate": 0, "role": 0, "bias": 0})
    trained = NeuralLabeller(training.train(tmp_path / "small"))
    columns = ["sentence", "predicate_at", "role", "head_at"]
    gold, found = map(argument_table, (bank.propositions(), trained.label(bank.sentences)))
    assert agreement(gold, found, columns)["f1"] > 70


def test_a_damaged_folder_is_refused(neural, tmp_path):
    folder = shutil.copytree(SHIPPED, tmp_path / "other")
    with np.load(folder / ARRAYS) as file:
        arrays = dict(file)
    np.savez(folder / ARRAYS, **arrays | {"role.bias": np.zeros(2)})
    with pytest.raises(RolebookError, match="its arrays do not fit"):
        NeuralLabeller(folder)
    (folder / ARRAYS).write_bytes(b"PK")
    with pytest.raises(RolebookError, match="damaged"):
        NeuralLabeller(folder)


def test_a_neural_labeller_of_format_1_opens(neural):
    stored = STORED / "neural-labeller-v1"
    [tree] = parse(STONE)
    scores = NeuralLabeller(stored).role_scores(tree, tree[2])
    assert np.allclose(scores, pd.read_csv(stored / "scores.csv", index_col=0), atol=0.02)


def test_the_shipped_one_is_of_these_models_and_gives_the_lessons_examples(neural):
    manifest = neural.manifest
    assert (manifest["parser"], manifest["labeller"]) == (parser_name(), shipped_labeller().digest)
    assert manifest["encoder"] == encoder.ROBERTA._asdict() and not manifest["settings"]["sample"]
    then = recorded("neural_labeller", "examples").query("model == 'neural'")
    for text, found in then.groupby("sentence"):
        assert triples(neural, text) == found[["predicate", "role", "text"]].to_numpy().tolist()
