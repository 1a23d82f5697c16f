import json
from importlib.util import find_spec

import pytest

from helpers.fit import ThematicFit
from helpers.fit.items import Item
from helpers.fit.regression import blend
from helpers.fit.regression.clozes import clozes, event
from helpers.fit.regression.weights import LAST_IDEA, read_weights
from rolebook.training.fit_weights import train

needs_extra = pytest.mark.skipif(not find_spec("torch"), reason="needs the extra blend")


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


@pytest.mark.parametrize("missing", ["torch", "transformers", "lemminflect", "en_core_web_lg"])
def test_without_the_extra_one_line_says_how_to_get_it(missing, toy_file, rolebook, monkeypatch):
    monkeypatch.setattr(blend, "find_spec", lambda name: name != missing)
    status, out, err = rolebook(
        "fit", "cut", "obj", "pie", "--space", toy_file, "--method", "blend"
    )
    assert (status, out) == (2, "") and "[blend]" in err and err.count("\n") == 1


@needs_extra
def test_batched_probabilities_are_those_of_the_librarys_own_loss(tiny_model):
    import torch
    from transformers import AutoModelForCausalLM, AutoTokenizer

    asked = [
        ("They ate the", "pie"),
        ("They ate the", "pig"),
        ("They cut a", "bread"),
        ("A", "café"),
    ]
    found = blend.open_model(tiny_model).log_probabilities(asked)
    model = AutoModelForCausalLM.from_pretrained(tiny_model)
    for start, word in asked:
        ids = AutoTokenizer.from_pretrained(tiny_model)(f"{start} {word}")["input_ids"]
        labels = [-100] * len(start) + ids[len(start) :]
        loss = model(torch.tensor([ids]), labels=torch.tensor([labels])).loss.item()
        assert found[start, word] == pytest.approx(-loss * (len(ids) - len(start)), abs=1e-3)


@needs_extra
def test_the_sentences_are_english():
    asked = clozes(Item("eat-v", "patient", "apple-n"))
    assert asked["noun after verb"] == [("He wants to eat the", "apple"), ("They ate the", "apple")]
    assert asked["verb after noun"] == [("An apple can be", "eaten"), ("The apple was", "eaten")]
    assert asked["verb alone"][0] == ("A thing can be", "eaten")
    given = ("agent", "cook-n"), ("location", "kitchen-n")
    assert event(Item("cut-v", "instrument", "knife-n", given)) == (
        "In the kitchen, the cook cut it with the",
        "knife",
    )


@needs_extra
def test_blend_scores_a_real_noun_that_the_space_lacks_but_not_nonsense(toy, tiny_model):
    model = ThematicFit(toy, "blend", language_model=tiny_model)
    loaf, fee, nonsense = (model.explain("eat", "patient", n) for n in ("loaf", "levy", "zzorbq"))
    assert "only the pretrained models know it" in loaf.note and 0 < loaf.score < 1
    assert dict(loaf.features)["pretrained prototype"] > dict(fee.features)["pretrained prototype"]
    assert nonsense.score != nonsense.score and "not in the space" in nonsense.note


@needs_extra
def test_the_model_is_named_by_a_flag_or_a_variable(toy_file, tiny_model, rolebook, monkeypatch):
    fit = "fit", "cut", "obj", "pie", "--given", "agent=cook", "--space", toy_file, "--explain"
    fit += "--method", "blend", "--format", "json"
    status, out, _ = rolebook(*fit, "--language-model", tiny_model)
    assert status == 0 and json.loads(out)[0]["noun in context"] != 0
    monkeypatch.setenv("ROLEBOOK_LANGUAGE_MODEL", str(tiny_model))
    assert rolebook(*fit)[1] == out


@needs_extra
@pytest.mark.parametrize("files", [None, [], ["config.json"]])
def test_a_folder_that_is_no_model_is_named(files, toy_file, tiny_model, tmp_path, rolebook):
    folder = tmp_path / "model"
    if files is not None:
        folder.mkdir()
    for name in files or ():
        (folder / name).write_bytes((tiny_model / name).read_bytes())
    fit = "fit", "cut", "obj", "pie", "--space", toy_file, "--method", "blend"
    status, _, err = rolebook(*fit, "--language-model", folder)
    assert status == 2 and f"{folder} cannot be loaded" in err and err.count("\n") <= 2


@needs_extra
def test_a_trial_of_tuning_writes_weights_that_open(needs, tiny_model, tmp_path, monkeypatch):
    needs("sp-10k", "dtfit", "ewt-text", "ewt-propbank")
    monkeypatch.setenv("ROLEBOOK_LANGUAGE_MODEL", str(tiny_model))
    weights = read_weights(LAST_IDEA["smoothed"], train(tmp_path / "fit", sample=40)).table
    assert (weights.query("signal == 'prototype'")["weight"] > 0).tolist() == [True] * 4
