"""Open the course in JupyterLab. Notebooks that you have changed stay as they are."""

import os
from argparse import ArgumentParser, Namespace
from pathlib import Path

from discourse_book.commands import students
from discourse_core.commands import positive


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("folder", type=Path, nargs="?", default=Path("course"), help="default: course")
    add("--port", type=positive, help="default: 8888, or the next that is free")
    add("--no-browser", action="store_true", help="only print the address")


def run(options: Namespace) -> None:
    os.environ["JUPYTER_PREFER_ENV_PATH"] = "1"  # so that the kernel is this Python
    from jupyterlab.labapp import LabApp

    from discourse_book.publishing.students import START

    students.run(options)
    flags = [
        f"--ServerApp.root_dir={options.folder.expanduser().resolve()}",
        f"--LabApp.default_url=/lab/tree/{START}",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.news_url=",
        "--allow-root",  # a container has no other user; the server still asks for its token
    ]
    if options.port:
        flags.append(f"--port={options.port}")
    if options.no_browser:
        flags.append("--no-browser")
    LabApp.launch_instance(flags)
