import hashlib
import io
import tarfile
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from helpers import sources
from helpers.io import downloads
from helpers.sources import Source, SourceUnavailable, catalogue, fetch

MEMBERS = {"data/a.txt": b"alpha", "data/deep/b.txt": b"beta" * 5000}
OTHERS = {"README": b"not wanted", "data/skip.txt": b"excluded"}
LINES = "".join(f"{hashlib.sha256(MEMBERS[p]).hexdigest()}  {p}\n" for p in sorted(MEMBERS))
TOY = Source(
    name="toy",
    use="",
    repo="owner/repo",
    commit="abc",
    credit="",
    licence="",
    size=sum(map(len, MEMBERS.values())),
    digest=hashlib.sha256(LINES.encode()).hexdigest(),
    members=("data/*.txt",),
    exclude=("data/skip*",),
)


def archive(files, mode="w:gz", links=()):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode=mode) as tar:
        for name, target in links:
            link = tarfile.TarInfo(f"repo-abc/{name}")
            link.type, link.linkname = tarfile.SYMTYPE, target
            tar.addfile(link)
        for name, content in files.items():
            member = tarfile.TarInfo(f"repo-abc/{name}")
            member.size = len(content)
            tar.addfile(member, io.BytesIO(content))
    return packed.getvalue()


def files_in(folder):
    return {
        f.relative_to(folder).as_posix(): f.read_bytes() for f in folder.rglob("*") if f.is_file()
    }


@pytest.fixture
def github(cache, monkeypatch):
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.asked.append(self.path)
            status = server.faults.pop() if server.faults else server.status
            self.send_response(200 if status == "stall" else status)
            self.send_header("Content-Length", str(len(server.body)))
            self.end_headers()
            if status == "stall":
                self.rfile.read()  # until the client gives up
            else:
                self.wfile.write(server.body[: server.cut])

        def log_message(self, *_):
            pass

    server = HTTPServer(("127.0.0.1", 0), Handler)
    server.asked, server.status, server.cut, server.body = [], 200, None, archive(MEMBERS | OTHERS)
    server.faults = []
    monkeypatch.setattr(downloads, "RETRY", downloads.RETRY.new(backoff_factor=0))
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    monkeypatch.setenv("ROLEBOOK_GITHUB", f"http://127.0.0.1:{server.server_port}")
    yield server
    server.shutdown()
    server.server_close()


def test_the_pinned_commit_is_downloaded_once_and_only_members_are_kept(github, cache):
    assert TOY.at_hand == "no"
    assert files_in(fetch(TOY)) == files_in(fetch(TOY)) == MEMBERS
    assert github.asked == ["/owner/repo/archive/abc.tar.gz"]
    assert len(files_in(cache)) == len(MEMBERS)
    assert TOY.at_hand == "cache"


def test_members_can_be_listed_by_name(github):
    assert files_in(fetch(replace(TOY, members=(), listed=frozenset(MEMBERS)))) == MEMBERS


def test_a_mirror_comes_before_a_download(github, tmp_path, monkeypatch):
    (tmp_path / "toy.tar.xz").write_bytes(archive(MEMBERS, "w:xz"))
    monkeypatch.setenv("ROLEBOOK_MIRROR", str(tmp_path))
    assert TOY.at_hand == "mirror"
    assert files_in(fetch(TOY)) == MEMBERS
    assert github.asked == []


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ({"cut": 100}, "could not download"),
        ({"status": 404}, "could not download"),
        ({"body": b"<html>Sign in to the network</html>"}, "cannot be unpacked"),
        ({"body": archive(MEMBERS)[:150]}, "cannot be unpacked"),
        ({"body": archive(MEMBERS | {"data/a.txt": b"ALPHA"})}, "pinned digest"),
        ({"body": archive({"data/a.txt": b"alpha"})}, "pinned digest"),
        ({"body": archive(MEMBERS | {"data/c.txt": bytes(10**6)})}, "larger than its pin"),
    ],
)
def test_a_bad_download_leaves_nothing_and_a_retry_works(github, cache, fault, message):
    sound = {name: getattr(github, name) for name in fault}
    vars(github).update(fault)
    with pytest.raises(SourceUnavailable, match=message):
        fetch(TOY)
    assert files_in(cache) == {}
    vars(github).update(sound)
    assert files_in(fetch(TOY)) == MEMBERS


def test_an_interruption_leaves_nothing(github, cache, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(sources.shutil, "copyfileobj", interrupt)
    with pytest.raises(KeyboardInterrupt):
        fetch(TOY)
    assert files_in(cache) == {}


def test_a_damaged_cache_is_fetched_again(github):
    (fetch(TOY) / "data/a.txt").write_bytes(b"edited")
    assert files_in(fetch(TOY)) == MEMBERS


def test_no_member_lands_outside_the_cache(github, tmp_path):
    github.body = archive({"data/../../../../../../escaped.txt": b"x"} | MEMBERS)
    with pytest.raises(SourceUnavailable, match="leave the cache"):
        fetch(TOY)
    assert files_in(tmp_path) == {}


def test_a_link_in_the_archive_is_not_followed(github, tmp_path):
    (outside := tmp_path / "outside").mkdir()
    github.body = archive(
        MEMBERS, links=[("data/deep", str(outside)), ("data/l.txt", str(outside))]
    )
    assert files_in(fetch(TOY)) == MEMBERS
    assert files_in(outside) == {}


def test_every_source_is_pinned_and_credited():
    for source in catalogue().values():
        assert (len(source.commit), len(source.digest)) == (40, 64)
        assert source.credit and source.licence and (source.members or source.listed)


@pytest.mark.parametrize("fault", [429, 503, "stall"])
def test_a_passing_fault_is_tried_again(github, monkeypatch, fault):
    monkeypatch.setattr(downloads, "SECONDS_OF_SILENCE", 0.3)
    github.faults = [fault, fault]
    assert files_in(fetch(TOY)) == MEMBERS
    assert len(github.asked) >= 3


@pytest.mark.parametrize(("status", "tries"), [(404, 1), (429, 5)])
def test_only_a_passing_fault_is_tried_again_and_not_for_ever(github, status, tries):
    github.status = status
    with pytest.raises(SourceUnavailable, match=f"status {status}"):
        fetch(TOY)
    assert len(github.asked) == tries


def test_offline_nothing_is_tried_again(cache, monkeypatch):
    monkeypatch.setattr(downloads.Retry, "sleep", lambda *_: pytest.fail("it waits"))
    with pytest.raises(SourceUnavailable, match="online"):
        fetch(TOY)
