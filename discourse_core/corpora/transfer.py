"""Fetch chosen files from a host in a few requests, and try again if it is busy.

The proxy settings and the system's certificates are httpx2's defaults.
"""

import os
import re
import ssl
import sys
import zipfile
from collections.abc import Collection
from functools import cache
from io import BytesIO
from typing import Any

import httpx2
import tenacity
from dulwich.client import AbstractHttpGitClient
from dulwich.object_store import tree_lookup_path
from dulwich.repo import MemoryRepo
from urllib3 import Retry

GITHUB = "https://github.com/"
TRIES = 6
LONGEST_WAIT = 300  # seconds
# The waits double, and are partly random, so that a class behind one address does not retry as one.
BACKOFF = tenacity.wait_exponential() + tenacity.wait_random(0, 5)
# Git's way to refuse, inside an HTTP 200. GitHub throttles with it, and dulwich drops its words.
GIT_REFUSAL = re.compile(rb"(?:[0-9a-f]{4}# service=\S+\n0000)?[0-9a-f]{4}ERR (.*)")


class Refused(Exception):
    """A failure that trying again would not mend. The message gives the remedy."""


class Busy(OSError):
    """The host has asked us to wait."""

    def __init__(self, seconds: float) -> None:
        super().__init__("the host asks for a pause")
        self.seconds = seconds


def _token_for(url: str) -> str | None:
    return os.environ.get("GITHUB_TOKEN") if url.startswith(GITHUB) else None


def _request(method: str, url: str, **options: Any) -> httpx2.Response:
    if token := _token_for(url):  # httpx2 drops it at a redirect to another host
        options["auth"] = "x-access-token", token
    return httpx2.request(method, url, timeout=httpx2.Timeout(120, connect=15), **options)


def _distrusted(error: BaseException | None) -> bool:
    """Whether a certificate lies behind the error."""
    while error and not isinstance(error, ssl.SSLCertVerificationError):
        error = error.__cause__ or error.__context__
    return error is not None


def describe(error: BaseException | None) -> str:
    return str(error) or type(error).__name__


@cache  # a host that has answered once is not "out of reach" later in the same run
def _knock(url: str) -> None:
    _request("HEAD", url)


def answers(url: str) -> bool:
    """Whether the host can be reached at all. A refusal is an answer too."""
    try:
        _knock(url)
    except (httpx2.ConnectError, httpx2.ConnectTimeout, httpx2.ProxyError) as error:
        return _distrusted(error)
    except Exception:  # the download will meet it again, and report it
        pass
    return True


def _get(url: str, method: str = "GET", **options: Any) -> httpx2.Response:
    """A whole and successful answer."""
    try:
        response = _request(method, url, follow_redirects=True, **options)
    except httpx2.ConnectError as error:
        if _distrusted(error):
            raise Refused(
                f"the host's certificate is not trusted ({error}). If your network has "
                "its own, add it to the system's, or name its file in SSL_CERT_FILE."
            ) from None
        raise
    if response.status_code == 200:
        return response
    if response.status_code == 401 and _token_for(url):
        raise Refused("GitHub does not accept GITHUB_TOKEN. Renew it, or unset it.")
    if pause := response.headers.get("Retry-After"):
        raise Busy(Retry().parse_retry_after(pause))
    raise OSError(f"the host answered {response.status_code} {response.reason_phrase}")


def _wait(state: tenacity.RetryCallState) -> float:
    error = state.outcome and state.outcome.exception()
    if not isinstance(error, Busy):
        return BACKOFF(state)
    if error.seconds > LONGEST_WAIT:
        raise OSError(f"the host asks for a pause of {error.seconds / 60:.0f} minutes")
    return error.seconds


def _announce(state: tenacity.RetryCallState) -> None:
    problem = describe(state.outcome.exception() if state.outcome else None)
    print(f"Trying again in {state.upcoming_sleep:.0f} s: {problem}", file=sys.stderr)


# A cut or throttled answer may show only when it is unpacked, so the whole fetch is tried again.
patiently = tenacity.retry(
    retry=tenacity.retry_if_exception_type() & tenacity.retry_if_not_exception_type(Refused),
    stop=tenacity.stop_after_attempt(TRIES),
    wait=_wait,
    before_sleep=_announce,
    reraise=True,
)


@patiently
def from_archive(url: str, names: Collection[str]) -> dict[str, bytes]:
    """The named files of a zip archive that has one top folder."""
    found = {}
    with zipfile.ZipFile(BytesIO(_get(url).content)) as archive:
        for member in archive.namelist():
            name = member.partition("/")[2].rstrip()  # Windows cannot store "63_w.txt   "
            if name in names:
                found[name] = archive.read(member)
    return found


class GitClient(AbstractHttpGitClient):
    """dulwich's client, over the requests above."""

    def _http_request(
        self, url: str, headers: Any = None, data: Any = None, raise_for_status: bool = True
    ) -> Any:
        response: Any = _get(url, "POST" if data else "GET", headers=headers, content=data)
        if refusal := GIT_REFUSAL.match(response.content):
            raise OSError(refusal[1].decode(errors="replace"))
        response.content_type = response.headers.get("Content-Type")
        response.redirect_location = str(response.url) if response.history else ""
        return response, BytesIO(response.content).read


@patiently
def _git_objects(url: str, ids: list[Any], **options: Any) -> Any:
    repository = MemoryRepo()
    GitClient(url, thin_packs=False).fetch(url, repository, lambda *_, **__: ids, **options)
    if any(wanted not in repository for wanted in ids):
        raise OSError("the host's answer was cut short")
    return repository


def from_repository(url: str, commit: str, names: Collection[str]) -> dict[str, bytes]:
    """The named files of one commit, as in git's partial clone: the listing, then those files."""
    listing = _git_objects(url, [commit.encode()], depth=1, filter_spec=b"blob:none")
    tree = listing[commit.encode()].tree
    ids = {name: tree_lookup_path(listing.__getitem__, tree, name.encode())[1] for name in names}
    contents = _git_objects(url, sorted(set(ids.values())))
    return {name: contents[ids[name]].data for name in names}
