"""The SynthDefs, compiled.

supriya is too heavy to install with the package, so the package's build compiles
`definitions.py` into `compiled/<digest of the source>/`. After an edit there is no such folder,
and a checkout, which has supriya, compiles afresh. The build hook runs this file, so it imports
the standard library alone.
"""

import runpy
import shutil
from hashlib import sha256
from importlib.util import find_spec
from pathlib import Path

SOURCE = Path(__file__).with_name("definitions.py")
COMPILED = Path(__file__).with_name("compiled")


def synthdefs() -> dict[str, bytes]:
    """Each SynthDef's name, and the file that scsynth loads."""
    stored = {path.stem: path.read_bytes() for path in sorted(_folder().glob("*.scsyndef"))}
    return stored or _compile()


def store() -> None:
    compiled = _compile()
    shutil.rmtree(COMPILED, ignore_errors=True)
    _folder().mkdir(parents=True)
    for name, data in compiled.items():
        (_folder() / f"{name}.scsyndef").write_bytes(data)


def _folder() -> Path:
    return COMPILED / sha256(SOURCE.read_bytes()).hexdigest()[:12]


def _compile() -> dict[str, bytes]:
    if not find_spec("supriya"):
        raise RuntimeError(f"{SOURCE} has changed. Install datspace again, which compiles it.")
    defined = runpy.run_path(str(SOURCE))
    return {name: defined[name].compile() for name in sorted(defined) if name.startswith("ds_")}
