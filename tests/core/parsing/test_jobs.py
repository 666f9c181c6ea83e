"""``--jobs``: the same output as one process, and no process left behind."""

import os
import signal
import subprocess
import sys

import psutil
import pytest
from writers import write

from discourse_core.parsing import windows

STORY = 'We left because it rained. However, "TokenList": null was shown, so we stayed.\n\n'


@pytest.mark.parametrize("form", ["text", "jsonl", "csv", "html", "rels"])
def test_workers_and_windows_change_no_format(monkeypatch, tmp_path, discourse, form):
    long = write(tmp_path / "a.txt", STORY * 20)
    table = write(tmp_path / "b.csv", "id,text\n" + "007,It rained so we left.\n" * 20)
    command = "parse", long, table, "--format", form, "--system", "improved"
    whole = discourse(*command)
    monkeypatch.setattr(windows, "WINDOW", 500)
    monkeypatch.setattr(windows, "MARGIN", 400)
    assert whole[0] == 0 and "because" in whole[1]
    assert discourse(*command, "--jobs", 2) == whole


def test_workers_change_nothing_for_the_default_parser(monkeypatch, tmp_path, discourse):
    monkeypatch.setattr(windows, "WINDOW", 500)
    monkeypatch.setattr(windows, "MARGIN", 100)
    command = "parse", write(tmp_path / "a.txt", STORY * 20), "--format", "jsonl"
    alone = discourse(*command)
    assert "because" in alone[1] and discourse(*command, "--jobs", 2) == alone


@pytest.mark.skipif(sys.platform != "linux", reason="it signals a group of forked processes")
@pytest.mark.parametrize(
    ("stop", "message"),
    [
        (lambda parent: os.killpg(parent.pid, signal.SIGINT), b"Interrupted.\n"),
        (lambda parent: parent.kill(), b""),
    ],
)
def test_workers_stop_with_the_command(tmp_path, stop, message):
    path = write(tmp_path / "a.txt", STORY * 20_000)
    with subprocess.Popen(
        [
            sys.executable,
            "-m",
            "discourse_core",
            "parse",
            path,
            "--jobs",
            "2",
            "--system",
            "improved",
        ],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as command:
        command.stdout.readline()
        assert psutil.Process(command.pid).children()
        stop(command)
        # The pipes close only once every worker has gone too.
        assert command.communicate(timeout=60)[1].startswith(message)
