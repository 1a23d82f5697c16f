"""A user's corpus in each format, and builds that go wrong on the way."""

import bz2
import errno
import gzip
import inspect
import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import time
from importlib.util import find_spec
from pathlib import Path

import pytest
from distributed import Client

from helpers import RolebookError
from helpers.io.paths import DATA, PACKAGE
from helpers.memory import space_counts, space_manifest
from helpers.memory.links import typedm_links
from helpers.text.parser import paragraphs
from rolebook.corpora import extraction, files
from rolebook.corpora.build import SpacePlan, build_spaces

TEXTS = [
    "The farmer sharpened the knives. The old farmer sold the red ball.",
    "The child ate a cake in the café. She kicks a ball.",
]
LINES = "".join(json.dumps({"Text": text}) + "\n" for text in TEXTS)
SAVED = {
    "a.txt": "\ufeff" + "\r\n\r\n".join(TEXTS),
    "decomposed.txt": "\n\n".join(TEXTS).replace("é", "e\u0301"),
    "a.md": "```\nreturn rows\n```\n- " + "\n- ".join(TEXTS).replace("cake", "**cake**"),
    "a.jsonl": "\n" + LINES + "\n",
    "AA/wiki_00": "".join(f'<doc id="1" title="A">\nA title\n\n{t}\n</doc>\n' for t in TEXTS),
    "AA/wiki_01": "".join(json.dumps({"text": f"Farm history\n{t}"}) + "\n" for t in TEXTS),
}
CONLLU = (
    "1\tDogs\tdog\tNOUN\tNNS\t_\t2\tnsubj\t_\t_\n2\tbark\tbark\tVERB\tVBP\t_\t0\troot\t_\t_\n\n"
)


def tables(out):
    return {file.relative_to(out): file.read_bytes() for file in sorted(out.rglob("*.parquet"))}


def build(path, out, **settings):
    build_spaces(SpacePlan((path,), kinds=("typedm",), **settings), out, workers=1)
    return tables(out)


def save(file, content):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(content if isinstance(content, bytes) else content.encode())
    return file


@pytest.fixture
def clean(tmp_path, cache):
    return build(save(tmp_path / "clean.txt", "\n\n".join(TEXTS)), tmp_path / "clean")


@pytest.mark.parametrize("name", SAVED)
@pytest.mark.parametrize(
    ("suffix", "pack"), [("", bytes), (".gz", gzip.compress), (".bz2", bz2.compress)]
)
def test_every_format_gives_the_same_space(name, suffix, pack, clean, tmp_path):
    save(tmp_path / "corpus" / f"{name}{suffix}", pack(SAVED[name].encode()))
    assert build(tmp_path / "corpus", tmp_path / "out") == clean


def test_conllu_is_not_parsed_again(tmp_path, cache, monkeypatch):
    monkeypatch.delattr(extraction, "parse_documents")
    cats = CONLLU.replace("dog", "cat").replace("bark", "purr")
    file = save(tmp_path / "a.conllu.gz", gzip.compress((CONLLU + "1\tbroken\n\n" + cats).encode()))
    with pytest.warns(UserWarning, match="a.conllu.gz, sentence at line 4"):
        build(file, tmp_path / "out")
    assert set(space_counts(tmp_path / "out/typedm")["dependent"]) == {"dog-n", "cat-n"}


@pytest.mark.parametrize(
    ("name", "content", "named"),
    [
        ("bad.txt", b"The caf\x81 sold tea.", "bad.txt is not UTF-8"),
        ("bad.txt.gz", b"no gzip", "bad.txt.gz"),
        ("bad.txt", "The cat slept. " * 40, "bad.txt, line 1 is over the limit"),
        ("bad.txt", "Poison kills parsers.", "bad.txt could not be parsed"),
        (
            "a.jsonl",
            LINES.replace("\n", '\n{"text": "cut of\n', 1),
            "a.jsonl, line 2 is not one JSON",
        ),
        ("a.jsonl", '{"body": "Cats purr."}\n' + LINES, "line 1 has no text under 'text'"),
        ("a.jsonl", b'{"text": "caf\xe9"}\n' + LINES.encode(), "a.jsonl is not UTF-8"),
    ],
    ids=range(7),
)
def test_one_bad_document_is_named_and_costs_nothing(
    name, content, named, clean, tmp_path, monkeypatch
):
    def parse(documents, real=extraction.parse_documents):
        if any("Poison" in document.text for document in documents):
            raise ValueError("no")
        return real(documents)

    monkeypatch.setattr(extraction, "parse_documents", parse)
    monkeypatch.setattr(files, "LONGEST", 500)
    save(tmp_path / "corpus/a.jsonl", LINES)
    save(tmp_path / "corpus" / name, content)
    for _ in range(2):  # the second time from the cache
        with pytest.warns(UserWarning, match=named):
            assert build(tmp_path / "corpus", tmp_path / "out") == clean
    assert len(space_manifest(tmp_path / "out/typedm")["skipped"]) == 1


def test_another_key_may_hold_the_text(clean, tmp_path):
    file = save(tmp_path / "a.jsonl", LINES.replace("Text", "body"))
    assert build(file, tmp_path / "out", text_field="body") == clean


@pytest.mark.parametrize("joint", ["\n\n", "\n", " "])
def test_a_long_file_is_cut_and_no_word_is_lost(joint, tmp_path, monkeypatch):
    monkeypatch.setattr(files, "PIECE", 20_000)
    text = joint.join(TEXTS * 2000)
    pieces = [d.text for d in files.read_files([save(tmp_path / "a.txt", text)], pytest.fail)]
    assert len(pieces) > 3 and " ".join(pieces).split() == text.split()
    if joint != "\n":
        assert [p for piece in pieces for p in paragraphs(piece)] == list(paragraphs(text))


def test_a_changed_text_or_setting_or_rule_is_never_served_from_the_cache(
    clean, tmp_path, monkeypatch
):
    file, out = tmp_path / "clean.txt", tmp_path / "out"
    assert build(file, out, min_frequency=1) == clean
    before = file.stat()
    file.write_text(file.read_text().replace("cake", "tart"))
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    build(file, out)
    assert "tart-n" in set(space_counts(out / "typedm")["dependent"])
    build_spaces(SpacePlan((file,), kinds=("sddm",)), tmp_path / "roles", workers=1)
    assert "ARG1" in set(space_counts(tmp_path / "roles/sddm")["link"])


def test_a_changed_link_rule_outdates_the_cache(cache, tmp_path):
    package = shutil.copytree(PACKAGE, tmp_path / "src/helpers")
    (tmp_path / "src/rolebook").symlink_to(PACKAGE.with_name("rolebook"))
    (tmp_path / "data").symlink_to(DATA)
    (tmp_path / "a.txt").write_text("The boy ate the cake. A dog barked.")

    def links():
        command = ["space", "a.txt", "--kind", "typedm", "--out", "out"]
        environment = os.environ | {"PYTHONPATH": str(package.parent)}
        subprocess.run(
            [sys.executable, "-m", "rolebook", *command], cwd=tmp_path, env=environment, check=True
        )
        return set(space_counts(tmp_path / "out/typedm")["link"])

    assert "obj" in links()
    rules = package / Path(inspect.getfile(typedm_links)).relative_to(PACKAGE)
    rules.write_text(rules.read_text().replace('"obj"', '"object"'))
    assert {"obj", "object"} & links() == {"object"}


def test_every_layer_that_extraction_imports_is_in_its_digest():
    code = "import sys, rolebook.corpora.extraction; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    files = {Path(find_spec(name).origin) for name in loaded if name.startswith("helpers.")}
    outside = {file.relative_to(PACKAGE).parts[0] for file in files - set(extraction.rule_files())}
    assert outside == {"errors.py", "sources.py"}


def test_a_damaged_cache_is_made_again(clean, cache, tmp_path):
    for file in cache.rglob("*.parquet"):
        file.write_bytes(file.read_bytes()[:50] + bytes(30) + file.read_bytes()[80:])
    assert build(tmp_path / "clean.txt", tmp_path / "out") == clean


# Blank space makes each file a batch of its own, and costs no parsing.
@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    folder = tmp_path_factory.mktemp("corpus")
    for number, noun in enumerate(["cow", "pig", "hen", "goat", "duck", "lamb", "calf", "mule"]):
        text = f"The farmer sold the {noun}. {TEXTS[number % 2]}\n\n" * (60 + number)
        save(folder / f"texts/{number}.txt", text.ljust(1_000_000))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ROLEBOOK_CACHE", str(folder / "cache"))
        build_spaces(SpacePlan((folder / "texts",)), folder / "out", workers=1)
    return folder / "texts", tables(folder / "out")


def start(*arguments, **options):
    command = [sys.executable, "-m", *map(str, arguments)]
    return subprocess.Popen(command, stderr=subprocess.DEVNULL, start_new_session=True, **options)


def done(cache):
    return {f: f.stat().st_mtime_ns for f in cache.glob("links/*/[!.]*/manifest.json")}


def wait_until(condition):
    deadline = time.monotonic() + 180
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def test_a_killed_build_goes_on_and_gives_the_same_space(corpus, cache, tmp_path, rolebook):
    command = ["space", corpus[0], "--out", tmp_path / "out", "--workers", 1]
    with start("rolebook", *command) as build:
        wait_until(lambda: len(done(cache)) >= 2)
        build.kill()
    kept = done(cache)
    assert len(kept) < 8 and not tables(tmp_path / "out")
    assert rolebook(*command[:-1], 2)[0] == 0
    assert tables(tmp_path / "out") == corpus[1] and kept.items() < done(cache).items()


def test_a_full_disk_stops_a_build_that_then_goes_on(corpus, cache, tmp_path, monkeypatch):
    def write(file, content, real=Path.write_bytes):
        if len(done(cache)) == 3:
            real(file, content[:10])
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        return real(file, content)

    with (
        monkeypatch.context() as patch,
        pytest.raises(RolebookError, match=r"No space left.*repeat"),
    ):
        patch.setattr(Path, "write_bytes", write)
        build_spaces(SpacePlan(corpus[:1]), tmp_path / "out", workers=1)
    assert not list(tmp_path.rglob(".partial*"))
    build_spaces(SpacePlan(corpus[:1]), tmp_path / "out", workers=1)
    assert tables(tmp_path / "out") == corpus[1]


def test_a_cluster_that_loses_a_worker_gives_the_same_space(corpus, cache, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        address = f"tcp://127.0.0.1:{probe.getsockname()[1]}"
    local = ["--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    # The workers share neither the cache nor the working folder.
    apart = {"cwd": "/", "env": os.environ | {"ROLEBOOK_CACHE": str(tmp_path / "theirs")}}
    worker = [
        "dask",
        "worker",
        address,
        "--host",
        "127.0.0.1",
        "--nthreads",
        1,
        "--no-nanny",
        *local,
    ]
    processes = [start("dask", "scheduler", "--host", address, *local)]
    try:
        processes += [start(*worker, **apart), start(*worker, **apart)]
        with Client(address, timeout=120, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=120)
        flags = ["--out", tmp_path / "out", "--scheduler", address]
        processes.append(build := start("rolebook", "space", corpus[0], *flags))
        wait_until(lambda: done(cache))
        processes[1].kill()
        assert len(done(cache)) < 8 and build.wait(300) == 0
        assert processes[0].poll() is None, "the cluster is not ours to close"
    finally:
        for process in processes:
            if process.poll() is None:
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()
    assert tables(tmp_path / "out") == corpus[1] and not (tmp_path / "theirs").exists()


def test_a_scheduler_that_is_not_there_is_named(corpus, cache, tmp_path, rolebook, monkeypatch):
    monkeypatch.setattr("rolebook.workers._SECONDS_TO_CONNECT", 0.2)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        status, _, err = rolebook(
            "space", corpus[0], "--out", tmp_path / "o", "--scheduler", address
        )
    assert status == 2 and f"No Dask scheduler answers at {address}" in err


def test_a_worker_of_another_version_is_refused():
    with pytest.raises(RolebookError, match="another version"):
        extraction.extract("", [files.Document("files", "a", "Hi.")], None, ["typedm"], "old")
