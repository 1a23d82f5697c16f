"""The language model of `consensus`."""

import json
import math

import pandas as pd
import pytest

from helpers.fit import ThematicFit
from helpers.fit.items import Item
from helpers.fit.regression.consensus import Judge, event

FIT = "fit", "cut", "obj", "pie", "--given", "agent=cook", "--method", "consensus"


@pytest.fixture(scope="module")
def tiny_model(tmp_path_factory):
    """A folder with an untrained model that reads a byte at a time."""
    import torch
    from tokenizers import Tokenizer, models, pre_tokenizers
    from transformers import GPT2Config, GPT2LMHeadModel, PreTrainedTokenizerFast

    folder = tmp_path_factory.mktemp("tiny model")
    alphabet = sorted(pre_tokenizers.ByteLevel.alphabet())
    tokenizer = Tokenizer(models.BPE({byte: i for i, byte in enumerate(alphabet)}, []))
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    PreTrainedTokenizerFast(tokenizer_object=tokenizer).save_pretrained(folder)
    torch.manual_seed(0)
    sizes = {"vocab_size": 256, "n_positions": 128, "n_embd": 16, "n_layer": 1, "n_head": 1}
    config = GPT2Config(**sizes, bos_token_id=0, eos_token_id=0, initializer_range=0.1)
    GPT2LMHeadModel(config).save_pretrained(folder)
    return folder


@pytest.mark.parametrize("missing", ["torch", "transformers"])
def test_without_the_extra_one_line_says_how_to_get_it(missing, toy_file, rolebook, monkeypatch):
    monkeypatch.setattr("helpers.io.hub.find_spec", lambda name: name != missing)
    status, out, err = rolebook(*FIT, "--space", toy_file)
    assert (status, out) == (2, "") and "[neural]" in err and err.count("\n") == 1


def test_without_a_context_it_is_quick_and_loads_no_model(toy, tmp_path):
    items = pd.DataFrame({"verb": "eat", "role": ["obj", "with"], "noun": ["pie", "fork"]})
    consensus = ThematicFit(toy, "consensus", language_model=tmp_path / "no model")
    expected = ThematicFit(toy, "quick").score_table(items, norms=True)
    pd.testing.assert_frame_equal(consensus.score_table(items, norms=True), expected)


def test_batched_probabilities_are_those_of_the_librarys_own_loss(tiny_model):
    import torch
    from transformers import AutoModelForCausalLM, AutoTokenizer

    asked = [
        ("They ate the", "pie"),
        ("They ate the", "pig"),
        ("They cut a", "bread"),
        ("A", "café"),
    ]
    found = Judge(tiny_model).model.log_probabilities(asked)
    model = AutoModelForCausalLM.from_pretrained(tiny_model)
    for start, word in asked:
        ids = AutoTokenizer.from_pretrained(tiny_model)(f"{start} {word}")["input_ids"]
        labels = [-100] * len(start) + ids[len(start) :]
        loss = model(torch.tensor([ids]), labels=torch.tensor([labels])).loss.item()
        assert found[start, word] == pytest.approx(-loss * (len(ids) - len(start)), abs=1e-3)


def test_the_sentences_are_english():
    assert event(Item("eat-v", "agent", "boy-n", (("patient", "pie-n"),))) == ("The pie was eaten by the", "boy")  # fmt: skip
    given = ("agent", "cook-n"), ("location", "kitchen-n")
    assert event(Item("cut-v", "instrument", "knife-n", given)) == (
        "In the kitchen, the cook cut it with the",
        "knife",
    )


def test_a_given_noun_outside_the_vocabulary_is_read_by_the_model(toy, tiny_model):
    model = ThematicFit(toy, "consensus", language_model=tiny_model)
    fit = model.explain("eat", "patient", "pie", {"agent": "zzorbq"})
    assert "only the language model reads it" in fit.note and 0 < fit.score < 1
    assert math.isnan(model.score("eat", "patient", "zzorbq", {"agent": "cook"}))
    assert math.isnan(ThematicFit(toy, "quick").score("eat", "patient", "pie", {"agent": "zzorbq"}))


def test_the_model_is_named_by_a_flag_or_a_variable(toy_file, tiny_model, rolebook, monkeypatch):
    fit = *FIT, "--space", toy_file, "--explain", "--format", "json"
    status, out, _ = rolebook(*fit, "--language-model", tiny_model)
    assert status == 0 and json.loads(out)[0]["noun in context"] != 0
    monkeypatch.setenv("ROLEBOOK_LANGUAGE_MODEL", str(tiny_model))
    assert rolebook(*fit)[1] == out


@pytest.mark.parametrize("files", [None, [], ["config.json"]])
def test_a_folder_that_is_no_model_is_named(files, toy_file, tiny_model, tmp_path, rolebook):
    folder = tmp_path / "model"
    if files is not None:
        folder.mkdir()
    for name in files or ():
        (folder / name).write_bytes((tiny_model / name).read_bytes())
    status, _, err = rolebook(*FIT, "--space", toy_file, "--language-model", folder)
    assert status == 2 and f"{folder} cannot be loaded" in err and err.count("\n") <= 2
