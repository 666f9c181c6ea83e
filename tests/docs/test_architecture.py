"""The map in docs/architecture.md matches the package."""

import re

from discourse_book.study.sources import ROOT

PACKAGES = "discourse_*"
PAGE = (ROOT / "docs" / "architecture.md").read_text("utf-8")


def test_every_module_that_it_names_exists():
    named = set(re.findall(r"`([a-z_0-9/]+\.py)`", PAGE))
    assert len(named) > 30
    assert not [
        name
        for name in named
        if not (any(ROOT.glob(f"{PACKAGES}/**/{name}")) or (ROOT / name).exists())
    ]


def test_every_folder_is_on_the_map():
    folders = {path.parent.name for path in ROOT.glob(f"{PACKAGES}/*/__init__.py")}
    assert not [name for name in folders if f"`{name}/`" not in PAGE]
