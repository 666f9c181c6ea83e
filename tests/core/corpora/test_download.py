"""Downloads, against a server on this machine. Git's own program answers git's requests."""

import base64
import hashlib
import io
import os
import shutil
import socket
import ssl
import subprocess
import threading
import time
import zipfile
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

import pytest
import yaml
from writers import write

from discourse_book.study.sources import ROOT
from discourse_core import DiscourseError
from discourse_core.corpora import download as downloading
from discourse_core.corpora import transfer
from discourse_core.corpora.download import REMOTES, Remote, download
from discourse_core.corpora.locate import locate

FILES = {"splits.md": "one", **{f"dep/{n}.conllu": f"text {n}" for n in range(60)}}
DIGESTS = {name: hashlib.sha256(text.encode()).hexdigest() for name, text in FILES.items()}


class Host(BaseHTTPRequestHandler):
    def do_GET(self):
        host = self.server
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        host.requests += 1
        host.credentials.append(self.headers.get("Authorization"))
        status, headers = host.faults.get(host.requests) or host.faults.get("all") or (200, {})
        content = b""
        if status == 200:
            own, content = self.answer(body)
            headers = own | headers
            content = host.spoilt.get(host.requests, bytes)(content)
        self.send_response(status)
        for name, value in ({"Content-Length": len(content)} | headers).items():
            self.send_header(name, value)
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(content)
            host.sent += len(content)

    do_POST = do_HEAD = do_GET

    def answer(self, body):
        path, query = urlsplit(self.path)[2:4]  # a proxy is given the whole address
        if path.endswith(".zip"):
            return {}, self.server.archive
        asked = {
            "GIT_PROJECT_ROOT": str(self.server.folder),
            "GIT_HTTP_EXPORT_ALL": "1",
            "GIT_PROTOCOL": self.headers.get("Git-Protocol", ""),
            "REQUEST_METHOD": self.command,
            "PATH_INFO": path,
            "QUERY_STRING": query,
            "CONTENT_TYPE": self.headers.get("Content-Type", ""),
        }
        done = subprocess.run(
            ["git", "http-backend"], input=body, capture_output=True, env=os.environ | asked
        )
        head, _, content = done.stdout.partition(b"\r\n\r\n")
        return dict(line.split(": ", 1) for line in head.decode().splitlines()), content

    def log_message(self, *_):
        pass


@pytest.fixture
def waits(monkeypatch):
    monkeypatch.setattr(time, "sleep", (seconds := []).append)
    return seconds


@pytest.fixture
def host(tmp_path, monkeypatch, waits):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    monkeypatch.delenv("GITHUB_TOKEN", raising=False)
    monkeypatch.setenv("DISCOURSE_CACHE", str(tmp_path / "cache"))
    monkeypatch.delenv("DISCOURSE_DATA", raising=False)
    server = ThreadingHTTPServer(("127.0.0.1", 0), Host)
    server.folder, server.faults, server.requests, server.sent = tmp_path, {}, 0, 0
    server.spoilt, server.credentials = {}, []
    server.url = f"http://127.0.0.1:{server.server_port}/"
    with zipfile.ZipFile(saved := io.BytesIO(), "w") as archive:
        for name, text in FILES.items():
            archive.writestr(f"top/{name}", text)
    server.archive = saved.getvalue()
    for language, remote in REMOTES.items():
        monkeypatch.setitem(REMOTES, language, Remote(remote.folder, server.url + "a.zip", DIGESTS))
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    yield server
    server.shutdown()
    server.server_close()


@pytest.fixture
def repository(tmp_path, host):
    """A repository with a large file that we do not need, and a commit after the pinned one."""
    if not shutil.which("git"):
        pytest.skip("needs git, to play the host")

    def git(*words):
        command = ["git", "-c", "user.name=a", "-c", "user.email=a@example.org", *words]
        return subprocess.check_output(command, cwd=tmp_path / "gum", encoding="utf-8").strip()

    for name, text in FILES.items():
        write(tmp_path / "gum" / name, text)
    (tmp_path / "gum/large").write_bytes(os.urandom(500_000))
    git("init", "-q")
    git("config", "uploadpack.allowFilter", "true")
    git("add", ".")
    git("commit", "-qm", "pinned")
    pinned = git("rev-parse", "HEAD")
    write(tmp_path / "gum/splits.md", "later")
    git("commit", "-qam", "later")
    return Remote("gum", host.url + "gum/.git", DIGESTS, pinned)


@pytest.fixture
def closed():
    """The address of a port that is ours, and on which nothing listens."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{held.getsockname()[1]}/a.zip"


def test_few_requests_fetch_the_files_that_we_need_and_no_others(tmp_path, host, repository):
    folder = download(repository, tmp_path / "cache")
    assert (folder / "splits.md").read_text("utf-8") == "one" and not repository.damaged(folder)
    assert host.requests <= 6 and host.sent < 50_000


@pytest.mark.parametrize(("status", "at"), [(429, 1), (429, 3), (503, 6), (403, 2)])
def test_retry_after_is_obeyed(tmp_path, host, repository, waits, status, at):
    host.faults[at] = status, {"Retry-After": "7"}
    assert not repository.damaged(download(repository, tmp_path / "cache"))
    assert 7 in waits


@pytest.mark.parametrize("through_git", [False, True])
@pytest.mark.parametrize(
    "fault",
    [
        (429, {}),
        (429, {"Retry-After": "3600"}),
        (401, {}),
        (404, {}),
        (500, {}),
        (204, {}),
        (200, {"Content-Length": 20}),
    ],
)
def test_any_other_failure_is_an_error_and_resumes(
    tmp_path, host, repository, waits, fault, through_git
):
    if through_git:
        REMOTES["en"] = repository
    host.faults["all"] = fault
    with pytest.raises(DiscourseError, match=r"the download stopped.*again.*resume"):
        locate("en")
    assert not (tmp_path / "cache/gum").exists() and sum(waits) < 60
    host.faults.clear()
    assert locate("en") == str(tmp_path / "cache/gum")


THROTTLED = b"ERR GitHub is temporarily limiting some unauthenticated downloads.\n"


def throttle(_):
    return b"%04x" % (len(THROTTLED) + 4) + THROTTLED


@pytest.mark.parametrize("at", range(1, 7))
def test_a_throttled_fetch_is_tried_again(tmp_path, host, repository, capsys, at):
    host.spoilt[at] = throttle
    assert not repository.damaged(download(repository, tmp_path / "cache"))
    assert "temporarily limiting" in capsys.readouterr().err


def test_lasting_throttling_is_reported_in_the_hosts_words(tmp_path, host, repository):
    host.spoilt = dict.fromkeys(range(3, 40, 3), throttle)
    with pytest.raises(DiscourseError, match=r"temporarily limiting.*GITHUB_TOKEN"):
        download(repository, tmp_path / "cache")


@pytest.mark.parametrize("at", [3, 6])
@pytest.mark.parametrize("kept", [0, 0.5, 0.98])
def test_a_cut_pack_is_tried_again(tmp_path, host, repository, at, kept):
    host.spoilt[at] = lambda content: content[: int(kept * len(content))]
    assert not repository.damaged(download(repository, tmp_path / "cache"))


def test_a_cut_archive_is_tried_again(tmp_path, host):
    host.spoilt[1] = lambda content: content[:100]
    host.faults[2] = 200, {"Content-Length": 10**6}
    assert not REMOTES["en"].damaged(download(REMOTES["en"], tmp_path / "cache"))


def test_the_token_goes_to_github_alone(tmp_path, host, repository, monkeypatch):
    monkeypatch.setenv("GITHUB_TOKEN", "invented")
    download(repository, tmp_path / "elsewhere")
    assert set(host.credentials) == {None}

    monkeypatch.setattr(transfer, "GITHUB", host.url)
    sent = "Basic " + base64.b64encode(b"x-access-token:invented").decode()
    host.credentials.clear()
    download(repository, tmp_path / "github")
    assert set(host.credentials) == {sent}

    another_name = host.url.replace("127.0.0.1", "localhost")
    host.faults[host.requests + 1] = 302, {"Location": another_name + "a.zip"}
    download(REMOTES["zh"], tmp_path / "redirected")
    assert host.credentials[-2:] == [sent, None]

    host.faults["all"] = 401, {}
    with pytest.raises(DiscourseError, match="does not accept GITHUB_TOKEN"):
        download(repository, tmp_path / "expired")


@pytest.mark.parametrize("scheme", ["http://", ""])
def test_a_proxy_is_used_however_it_is_written(tmp_path, host, closed, monkeypatch, scheme):
    monkeypatch.setenv("HTTP_PROXY", f"{scheme}127.0.0.1:{host.server_port}")
    monkeypatch.setenv("HTTPS_PROXY", f"{scheme}127.0.0.1:{host.server_port}")
    REMOTES["en"] = replace(REMOTES["en"], url=closed)
    assert locate("en") == str(tmp_path / "cache/gum")

    asked = []
    monkeypatch.setattr(Host, "do_CONNECT", lambda self: asked.append(self.path), raising=False)
    transfer.answers(closed.replace("http:", "https:"))
    assert asked == [urlsplit(closed).netloc]


def test_an_untrusted_certificate_is_named_at_once(tmp_path, host, waits, monkeypatch):
    if not shutil.which("openssl"):
        pytest.skip("needs openssl, to make a certificate")
    command = "openssl req -x509 -newkey ed25519 -nodes -subj /CN=host -keyout key -out certificate"
    command += " -addext subjectAltName=IP:127.0.0.1"
    subprocess.run(command.split(), cwd=tmp_path, check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(tmp_path / "certificate", tmp_path / "key")
    plain = host.socket.accept
    host.get_request = lambda: (context.wrap_socket(plain()[0], server_side=True), ("", 0))
    REMOTES["en"] = replace(REMOTES["en"], url=REMOTES["en"].url.replace("http:", "https:"))
    with pytest.raises(DiscourseError, match="certificate is not trusted"):
        locate("en")
    assert not waits

    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "certificate"))
    assert locate("en") == str(tmp_path / "cache/gum")


def test_changed_content_is_refused(tmp_path, host):
    remote = replace(REMOTES["en"], registry=DIGESTS | {"splits.md": "0" * 64})
    with pytest.raises(DiscourseError, match=r"splits\.md is not the pinned content"):
        download(remote, tmp_path / "cache")
    assert not (tmp_path / "cache/gum").exists()


def test_the_ted_archive(shared, tmp_path, request):
    real, host = REMOTES["zh"], request.getfixturevalue("host")
    host.archive = (shared / "archives/ted-cdb.zip").read_bytes()
    folder = download(replace(real, url=host.url + "ted.zip"), tmp_path)
    assert (folder / "TED_CDB_Data/raw/tokens/63_w.txt").exists() and not real.damaged(folder)


def test_the_sample_stands_in_only_when_no_host_answers(host, closed, discourse):
    REMOTES["en"] = replace(REMOTES["en"], url=closed)
    with pytest.raises(DiscourseError, match="resume"):
        locate("en")
    REMOTES["zh"] = replace(REMOTES["zh"], url=closed)
    assert locate("en") == "sample"
    status, _, errors = discourse("download")
    assert status == 1 and "resume" in errors


def test_publishing_needs_the_real_corpora():
    workflow = yaml.safe_load((ROOT / ".github/workflows/pages.yml").read_text("utf-8"))
    commands = [step["run"] for step in workflow["jobs"]["build"]["steps"] if "run" in step]
    downloads, builds = (
        next(at for at, command in enumerate(commands) if words in command)
        for words in ("discourse download", "make book")
    )
    assert downloads < builds


def test_where_a_corpus_comes_from(tmp_path, host, monkeypatch):
    assert locate("en", offline=True) == "sample" and not host.requests
    assert locate("en") == locate("en", offline=True) == str(tmp_path / "cache/gum")

    monkeypatch.setenv("DISCOURSE_DATA", str(tmp_path / "nowhere"))
    with pytest.raises(DiscourseError, match="no such folder"):
        locate("en", offline=True)
    monkeypatch.setenv("DISCOURSE_DATA", str(tmp_path / "cache"))
    write(tmp_path / "cache/gum/splits.md", "edited")
    with pytest.raises(DiscourseError, match=r"splits\.md is missing or changed"):
        locate("en")


def test_each_file_is_hashed_once(host, monkeypatch):
    hashed, real = [], downloading.file_digest
    monkeypatch.setattr(downloading, "file_digest", lambda path: hashed.append(path) or real(path))
    for _ in range(3):
        locate("en")
    assert sum(".gum.partial" not in path.parts for path in hashed) == len(FILES)
