"""Publishes the sound engine: SuperSonic as npm installed it, its licences, and our SynthDefs."""

import json
from pathlib import Path
from typing import Any

from datspace_site.pages.builder import SiteBuilder
from datspace_site.synths import synthdefs

_SOURCE = "https://github.com/samaaron/supersonic"
# The engine's package has the short notice only, and whoever serves it must give the whole text.
_GPL = Path(__file__).with_name("gpl-3.0.txt")


def publish_engine(builder: SiteBuilder) -> dict[str, Any]:
    """What a page needs to load the engine, and to say where it came from."""
    client = builder.root / "node_modules" / "supersonic-scsynth"
    core = client.with_name("supersonic-scsynth-core")
    compiled = synthdefs()
    files: dict[str, Path | bytes] = {
        "client/supersonic.js": client / "dist" / "supersonic.js",
        "client/LICENSE.txt": client / "LICENSE",
        "core/LICENSE.txt": core / "LICENSE",
        "core/COPYING.txt": _GPL,
        **_folder(client / "dist" / "workers", "client"),
        **_folder(core / "workers", "core"),
        **_folder(core / "wasm", "core"),
        **{f"synthdefs/{name}.scsyndef": data for name, data in compiled.items()},
    }
    version = json.loads((core / "package.json").read_bytes())["version"]
    return {
        "url": builder.assets.folder("engine", files),
        "synthdefs": list(compiled),
        "version": version,
        "source": f"{_SOURCE}/tree/v{version}",
    }


def _folder(source: Path, parent: str) -> dict[str, Path]:
    return {f"{parent}/{source.name}/{path.name}": path for path in source.iterdir()}
