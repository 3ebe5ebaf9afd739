"""Makes the Worker's import cheap, above all by using the bytecode that the build made.

wrangler uploads no `.pyc` unless a config says so, and every `.bin`. So a module's bytecode is in
`bytecode/<SHA-256 of its source>.bin`, after the magic number of the Python that made it. Other
source, or another Python, finds nothing that fits and compiles as usual.
"""

import _imp
import gc
import marshal
import os
import sys
from hashlib import sha256
from importlib.machinery import SourceFileLoader
from importlib.util import MAGIC_NUMBER
from io import FileIO
from pathlib import Path
from types import CodeType


def compiled(path: str, folder: Path) -> CodeType | None:
    """The code of the source file at `path`, if the folder has it for this Python."""
    try:
        with FileIO(path) as source:
            name = sha256(source.read()).hexdigest()
        with FileIO(f"{folder}/{name}.bin") as file:
            data = file.read()
    except FileNotFoundError:
        return None
    if not data.startswith(MAGIC_NUMBER):
        return None
    code: CodeType = marshal.loads(data[len(MAGIC_NUMBER) :])
    # As importlib does for a .pyc that has moved, so that a traceback names the file.
    _imp._fix_co_filename(code, path)  # type: ignore[attr-defined]
    return code


def begin() -> None:
    """Call it before the imports that it is to speed up."""
    folder, from_source = Path(__file__).parents[2] / "bytecode", SourceFileLoader.get_code

    def get_code(loader: SourceFileLoader, fullname: str) -> CodeType | None:
        return compiled(loader.path, folder) or from_source(loader, fullname)

    SourceFileLoader.get_code = get_code  # type: ignore[method-assign,assignment]
    sys.dont_write_bytecode = True
    # To look for its plugins, pydantic would read the index of the standard library's zip.
    os.environ["PYDANTIC_DISABLE_PLUGINS"] = "__all__"
    gc.disable()


def end() -> None:
    """What the import made lives for good, so no call should pay for a collection to visit it."""
    gc.freeze()
    gc.enable()
