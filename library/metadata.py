"""Both installs take their dependencies from the top pyproject.toml, where each is listed once."""

import tomllib
from pathlib import Path
from typing import Any

from hatchling.metadata.plugin.interface import MetadataHookInterface


class FromTheProject(MetadataHookInterface):
    def update(self, metadata: dict[str, Any]) -> None:
        whole = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text("utf-8"))
        for name in metadata["dynamic"]:
            if name in whole["project"]:
                metadata[name] = whole["project"][name]
        groups = [whole["dependency-groups"][name] for name in self.config["groups"]]
        metadata["dependencies"] = [requirement for group in groups for requirement in group]
