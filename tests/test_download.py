"""Downloads, against a server on this machine."""

import hashlib
import threading
from dataclasses import replace
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from writers import write

from discourse_core import DiscourseError
from discourse_core.corpora import locate as locating
from discourse_core.corpora.download import REMOTES, Remote, download

FILES = {"splits.md": "one", "dep/a.conllu": "two", "dep/b.conllu": "three"}


@pytest.fixture
def serve(monkeypatch):
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    servers = []

    def start(folder):
        servers.append(
            ThreadingHTTPServer(
                ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder)
            )
        )
        threading.Thread(target=servers[-1].serve_forever, args=[0.01], daemon=True).start()
        return f"http://127.0.0.1:{servers[-1].server_port}/"

    yield start
    for server in servers:
        server.shutdown()


@pytest.fixture
def remote(tmp_path, serve):
    for name, text in FILES.items():
        write(tmp_path / "host" / name, text)
    digests = {name: hashlib.sha256(text.encode()).hexdigest() for name, text in FILES.items()}
    return Remote("gum", serve(tmp_path / "host"), digests)


def test_an_interrupted_download_is_no_corpus_and_resumes(tmp_path, remote):
    (tmp_path / "host/dep/b.conllu").unlink()
    with pytest.raises(OSError):
        download(remote, tmp_path / "cache")
    assert not (tmp_path / "cache/gum").exists()
    write(tmp_path / "host/dep/b.conllu", "three")
    (tmp_path / "host/splits.md").unlink()  # already fetched
    assert remote.damaged(download(remote, tmp_path / "cache")) == []


def test_changed_content_is_refused(tmp_path, remote):
    write(tmp_path / "host/dep/a.conllu", "changed")
    with pytest.raises(DiscourseError, match=r"a\.conllu is not the pinned content"):
        download(remote, tmp_path / "cache")
    assert not (tmp_path / "cache/gum").exists()


def test_the_ted_archive(shared, tmp_path, serve):
    remote = replace(REMOTES["zh"], url=serve(shared / "archives") + "ted-cdb.zip")
    folder = download(remote, tmp_path)
    assert (folder / "TED_CDB_Data/raw/tokens/63_w.txt").exists() and not remote.damaged(folder)


def test_where_a_corpus_comes_from(tmp_path, remote, monkeypatch):
    monkeypatch.delenv("DISCOURSE_DATA", raising=False)
    monkeypatch.setenv("DISCOURSE_CACHE", str(tmp_path / "cache"))
    monkeypatch.setitem(REMOTES, "en", replace(remote, url=remote.url + "gone/"))
    assert locating.locate("en") == "sample"
    monkeypatch.setitem(REMOTES, "en", remote)
    assert locating.locate("en", offline=True) == "sample"
    assert (
        locating.locate("en") == locating.locate("en", offline=True) == str(tmp_path / "cache/gum")
    )

    monkeypatch.setenv("DISCOURSE_DATA", str(tmp_path / "nowhere"))
    with pytest.raises(DiscourseError, match="no such folder"):
        locating.locate("en", offline=True)
    monkeypatch.setenv("DISCOURSE_DATA", str(tmp_path / "cache"))
    write(tmp_path / "cache/gum/splits.md", "edited")
    with pytest.raises(DiscourseError, match=r"splits\.md is missing or changed"):
        locating.locate("en")
