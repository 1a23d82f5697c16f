"""Pretrained models from a hub on loopback, which warns anonymous clients and is sometimes slow."""

import hashlib
import math
import re
import shutil
import socket
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from helpers import RolebookError
from helpers.io import hub
from helpers.text.language_model import LanguageModel

WARNING = "You are sending unauthenticated requests"
COMMIT = "a" * 40
WORDS = ["<s>", "</s>", "a", "b", "."]


def save_model(folder, template="$A", **marks):
    """The same weights each time, with a tokeniser that has these `marks` and adds some."""
    import torch
    from tokenizers import Tokenizer, models, pre_tokenizers, processors
    from transformers import GPT2Config, GPT2LMHeadModel, PreTrainedTokenizerFast

    torch.manual_seed(0)
    shape = {"n_layer": 1, "n_head": 1, "n_embd": 8, "bos_token_id": 0, "eos_token_id": 1}
    model = GPT2LMHeadModel(
        GPT2Config(vocab_size=len(WORDS), initializer_range=1.0, **shape)
    ).eval()
    model.save_pretrained(folder)
    words = Tokenizer(models.WordLevel({word: n for n, word in enumerate(WORDS)}, unk_token="."))
    words.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
    added = [("<s>", 0), ("</s>", 1)]
    words.post_processor = processors.TemplateProcessing(template, special_tokens=added)
    PreTrainedTokenizerFast(tokenizer_object=words, **marks).save_pretrained(folder)

    def log_probability(text):
        *before, last = map(WORDS.index, text.split())
        return model(torch.tensor([before])).logits[0, -1].log_softmax(-1)[last].item()

    return log_probability


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    save_model(folder := tmp_path_factory.mktemp("model"), bos_token="<s>")
    return {file.name: file.read_bytes() for file in folder.iterdir()}


@pytest.fixture
def server(files, tmp_path, monkeypatch):
    """`toy/pinned` is pinned, and any other name is not. The `faults` meet the first requests."""
    from huggingface_hub import constants

    class Hub(BaseHTTPRequestHandler):
        def do_HEAD(self):
            server.asked.append(self.path)
            body = files.get(self.path.rpartition("/")[2])
            status = server.faults.pop() if server.faults else 404 if body is None else 200
            if status == "slow":
                time.sleep(1)
                return b""
            body = body if status == 200 else b""
            self.send_response(status)
            self.send_header("X-HF-Warning", f"unauthenticated; {WARNING}")
            self.send_header("X-Repo-Commit", COMMIT)
            self.send_header("ETag", hashlib.sha256(body).hexdigest())
            self.send_header("Content-Length", str(len(body)))
            if status == 404:
                self.send_header("X-Error-Code", "EntryNotFound")
            self.end_headers()
            return body

        def do_GET(self):
            self.wfile.write(self.do_HEAD())

        def log_message(self, *_):
            pass

    def loopback_only(host, *rest, real=socket.getaddrinfo):
        assert host == "127.0.0.1"
        return real(host, *rest)

    monkeypatch.setattr(socket, "getaddrinfo", loopback_only)
    digests = {name: hashlib.sha256(content).hexdigest() for name, content in files.items()}
    monkeypatch.setitem(hub.PINS, "toy/pinned", {"revision": COMMIT, "files": digests})
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.asked, server.faults = [], []
        address = f"http://127.0.0.1:{server.server_port}"
        template = constants.HUGGINGFACE_CO_URL_TEMPLATE.replace(constants.ENDPOINT, address)
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr(constants, "ENDPOINT", address)
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
        monkeypatch.setattr(constants, "HF_HUB_ETAG_TIMEOUT", 0.5)
        monkeypatch.setattr("huggingface_hub.hf_api.api.endpoint", address)
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


@pytest.mark.parametrize(("name", "fault"), [("pinned", "slow"), ("pinned", 503), ("other", 503)])
def test_a_download_outlasts_a_fault_and_later_uses_ask_nothing(name, fault, server, capfd, caplog):
    server.faults = [fault]
    LanguageModel(f"toy/{name}")
    assert not server.faults and "Downloading toy/" in capfd.readouterr().err
    assert WARNING not in caplog.text
    server.asked.clear()
    LanguageModel(f"toy/{name}")
    assert server.asked == [] and capfd.readouterr().err == ""


def test_a_model_that_cannot_be_had_stops_with_the_cure(server):
    server.faults = [403]
    with pytest.raises(RolebookError, match=r"Go online once, or name a folder .* --encoder"):
        hub.located("toy/pinned", option="--encoder")


def test_damaged_weights_are_refused_and_the_cure_works(server, files, tmp_path):
    folder = hub.located("toy/pinned")
    copy = shutil.copytree(folder, tmp_path / "copy")
    assert hub.located("toy/pinned", copy) == copy
    for weights in (folder / hub.WEIGHTS, copy / hub.WEIGHTS):
        weights.write_bytes(files[hub.WEIGHTS][:-40] + bytes(40))
    with pytest.raises(RolebookError, match=f"damaged.*Copy it again from revision {COMMIT}"):
        hub.located("toy/pinned", copy)
    with pytest.raises(RolebookError, match="damaged") as refusal:
        LanguageModel("toy/pinned")
    Path(re.search(r"Delete (\S+)", str(refusal.value))[1]).unlink()
    assert (hub.located("toy/pinned") / hub.WEIGHTS).read_bytes() == files[hub.WEIGHTS]


@pytest.mark.parametrize(
    ("template", "marks", "opening", "before_a_cloze"),
    [
        ("$A", {"bos_token": "<s>"}, "<s>", ""),
        ("<s> $A", {"bos_token": "<s>"}, "<s>", "<s>"),
        ("<s> $A </s>", {"bos_token": "<s>", "eos_token": "</s>"}, "<s>", "<s>"),
        ("$A", {"eos_token": "</s>"}, "</s>", ""),
        ("$A", {}, ".", ""),
    ],
)
def test_a_text_opens_with_one_mark_whatever_the_tokeniser_adds(
    template, marks, opening, before_a_cloze, tmp_path
):
    expected = save_model(tmp_path, template, **marks)
    model = LanguageModel(str(tmp_path))
    bits = [-expected(f"{opening} {text}") / math.log(2) for text in ("a", "a b", "a b a")]
    assert model.surprisals("", [["a", " b"]]) == [pytest.approx(bits[:2], abs=1e-4)]
    assert model.surprisals("a", [[" b a"]]) == [pytest.approx([sum(bits[1:])], abs=1e-4)]
    (found,) = model.log_probabilities([("a b", "a")]).values()
    assert found == pytest.approx(expected(f"{before_a_cloze} a b a"), abs=1e-4)
