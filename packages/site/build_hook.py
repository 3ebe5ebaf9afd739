"""Compiles the SynthDefs whenever the package is built, as a wheel or as an editable install."""

import runpy
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

SYNTHS = "packages/site/datspace_site/synths"


class CompileSynthDefs(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        runpy.run_path(str(Path(self.root, SYNTHS, "__init__.py")))["store"]()
        # Files that git ignores stay out of a wheel unless they are named here.
        build_data["artifacts"].append(f"/{SYNTHS}/compiled")
