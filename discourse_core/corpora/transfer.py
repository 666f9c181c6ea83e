"""Fetch chosen files from a host in a few requests, and wait when it asks us to."""

import sys
import zipfile
from collections.abc import Collection, Iterator
from functools import cache
from io import BytesIO
from typing import Any

from dulwich.client import Urllib3HttpGitClient, default_urllib3_manager
from dulwich.object_store import tree_lookup_path
from dulwich.repo import MemoryRepo
from urllib3 import Retry, Timeout
from urllib3.exceptions import ConnectTimeoutError, HTTPError, ProxyError

LONGEST_WAIT = 300  # seconds


class Patient(Retry):
    """Obeys ``Retry-After`` aloud, and gives up at once on a wait that nobody would sit through."""

    RETRY_AFTER_STATUS_CODES = frozenset({403, 429, 503})  # GitHub limits rates with 403 too

    def sleep_for_retry(self, response: Any) -> bool:
        if (seconds := self.get_retry_after(response) or 0) > LONGEST_WAIT:
            raise OSError(f"the host asks for a pause of {seconds / 60:.0f} minutes")
        if seconds:
            print(f"The host asks for a pause. Waiting {seconds:.0f} s.", file=sys.stderr)
        return super().sleep_for_retry(response)


# Git reads with POST, which is not retried unless every method is allowed.
RETRY = Patient(
    5, allowed_methods=None, status_forcelist=(429, 500, 502, 503, 504), backoff_factor=1
)


def _connections(url: str) -> Any:
    pool: Any = default_urllib3_manager(None, base_url=url)  # it knows the proxy settings
    pool.connection_pool_kw.update(retries=RETRY, timeout=Timeout(connect=15, read=120))
    return pool


@cache  # a host that has answered once is not "out of reach" later in the same run
def _knock(url: str) -> None:
    _connections(url).request("HEAD", url, retries=False, redirect=False)


def answers(url: str) -> bool:
    """Whether the host can be reached at all. A refusal is an answer too."""
    try:
        _knock(url)
    except HTTPError as error:  # an unknown name or a closed port is a ConnectTimeoutError
        return not isinstance(error, ConnectTimeoutError | ProxyError)
    return True


def from_archive(url: str, names: Collection[str]) -> Iterator[tuple[str, bytes]]:
    """The named files of a zip archive that has one top folder."""
    response = _connections(url).request("GET", url)
    if response.status != 200:
        raise OSError(f"the host answered {response.status} {response.reason}")
    with zipfile.ZipFile(BytesIO(response.data)) as archive:
        for member in archive.namelist():
            name = member.partition("/")[2].rstrip()  # Windows cannot store "63_w.txt   "
            if name in names:
                yield name, archive.read(member)


def from_repository(url: str, commit: str, names: Collection[str]) -> Iterator[tuple[str, bytes]]:
    """The named files of one commit, as in git's partial clone: the listing, then those files."""
    client = Urllib3HttpGitClient(url, pool_manager=_connections(url), thin_packs=False)

    def fetch(ids: list[Any], **options: Any) -> Any:
        repository = MemoryRepo()
        client.fetch(url, repository, lambda *_, **__: ids, **options)
        return repository

    listing = fetch([commit.encode()], depth=1, filter_spec=b"blob:none")
    tree = listing[commit.encode()].tree
    ids = {name: tree_lookup_path(listing.__getitem__, tree, name.encode())[1] for name in names}
    contents = fetch(sorted(set(ids.values())))
    for name in names:
        yield name, contents[ids[name]].data
