"""Compiles the ai Worker's Python with the Worker's own interpreter, which is npm's Pyodide.

`datspace_ai/cloudflare/start_up.py` reads the result, and says what form it has.
"""

import json
import shutil
import tempfile
from collections.abc import Iterable
from hashlib import sha256
from pathlib import Path

from datspace_cli.project.toolchain import PYODIDE, Toolchain

# A file that does not compile gets no bytecode, so the Worker's import reports its error.
_PROGRAM = """
import marshal
from importlib.util import MAGIC_NUMBER
from pathlib import Path

for source in Path("/work").glob("*.py"):
    try:
        code = compile(source.read_bytes(), "", "exec", dont_inherit=True)
        compiled = MAGIC_NUMBER + marshal.dumps(code)
    except SyntaxError:
        compiled = b""
    source.with_suffix(".bin").write_bytes(compiled)
"""
_RUN = f"""
const [pyodide, folder] = process.argv.slice(1);
require(pyodide).loadPyodide().then((python) => {{
  python.mountNodeFS("/work", folder);
  python.runPython({json.dumps(_PROGRAM)});
}});
"""


def write_bytecode(tools: Toolchain, sources: Iterable[Path], out: Path) -> None:
    """Pyodide is started only for a text that no earlier build compiled."""
    cache = tools.node_modules() / ".cache" / "datspace" / PYODIDE
    texts = {f"{sha256(text).hexdigest()}.bin": text for text in map(Path.read_bytes, sources)}
    if new := {name: text for name, text in texts.items() if not (cache / name).exists()}:
        _compile(tools, new, cache)
    out.mkdir()
    for name in texts:
        shutil.copyfile(cache / name, out / name)


def _compile(tools: Toolchain, texts: dict[str, bytes], cache: Path) -> None:
    cache.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=cache) as scratch:
        for name, text in texts.items():
            Path(scratch, name).with_suffix(".py").write_bytes(text)
        tools.run(["node", "-e", _RUN, tools.node_modules() / "pyodide", scratch])
        # Moved in whole, as another build may be reading the cache.
        for name in texts:
            Path(scratch, name).replace(cache / name)
