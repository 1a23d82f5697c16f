"""The model hub, mocked on loopback: it warns anonymous clients, and is sometimes busy."""

import hashlib
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

WARNING = "You are sending unauthenticated requests"
COMMIT = "a" * 40
ENCODER = f"""
from helpers.text.encoder import Pretrained, located
print(located(Pretrained("toy/model", {COMMIT!r}, 1), None))
"""
LANGUAGE_MODEL = """
from helpers.fit.smoothing.language_model import LanguageModel
print(LanguageModel("toy/model").name)
"""
PLAIN = "import huggingface_hub as hub; hub.hf_hub_download('toy/model', 'config.json')"


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    from tokenizers import Tokenizer, models
    from transformers import GPT2Config, GPT2LMHeadModel, PreTrainedTokenizerFast

    folder = tmp_path_factory.mktemp("model")
    shape = {"n_layer": 1, "n_head": 1, "n_embd": 4, "bos_token_id": 0, "eos_token_id": 0}
    GPT2LMHeadModel(GPT2Config(vocab_size=2, **shape)).save_pretrained(folder)
    words = Tokenizer(models.WordLevel({"<s>": 0, "a": 1}, unk_token="<s>"))
    PreTrainedTokenizerFast(tokenizer_object=words, bos_token="<s>").save_pretrained(folder)
    return {file.name: file.read_bytes() for file in folder.iterdir()}


@pytest.fixture
def ask(files, tmp_path):
    busy = {"HEAD": 0, "GET": 0}

    class Hub(BaseHTTPRequestHandler):
        def do_HEAD(self):
            body = files.get(self.path.rpartition("/")[2])
            status = 404 if body is None else 200
            if body and self.path.endswith("safetensors") and busy[self.command]:
                busy[self.command] -= 1
                status = 429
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

    def standard_error_of(code, **refusals):
        busy.update(refusals)
        own = {"HF_ENDPOINT": f"http://127.0.0.1:{server.server_port}", "HF_HOME": str(tmp_path)}
        others = {name: value for name, value in os.environ.items() if not name.startswith("HF_")}
        command = [sys.executable, "-c", code]
        done = subprocess.run(command, env=others | own, capture_output=True, text=True)
        assert done.returncode == 0 and not any(busy.values()), done.stderr
        return done.stderr

    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield standard_error_of
        server.shutdown()


def test_the_mock_makes_the_library_warn(ask):
    assert WARNING in ask(PLAIN)


@pytest.mark.parametrize("code", [ENCODER, LANGUAGE_MODEL], ids=["encoder", "language model"])
def test_a_download_outlasts_a_refusal_and_later_uses_say_nothing(ask, code):
    (line,) = ask(code, HEAD=1, GET=1).splitlines()
    assert line.startswith("Downloading")
    assert ask(code) == ""
