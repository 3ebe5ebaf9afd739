"""Repacks npm's Pyodide as the bundle that workerd would otherwise download from Cloudflare.

workerd reads a local bundle only for a Worker with DEVELOPMENT_FLAG, which a deployed config must
never have.
"""

import shlex
import shutil
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path

from datspace_cli.failure import Failure

DEVELOPMENT_FLAG = "python_workers_development"

# workerd's module bundle. Ordinals and types must match its schema; the names are free.
_BUNDLE_SCHEMA = """
@0xb7e3a91c5d20f468;
struct Bundle { modules @0 :List(Module); }
struct Module {
  specifier @0 :Text;
  union { esm @1 :Data; wasm @4 :Data; bytes @5 :Data; json @6 :Text; }
  scope @2 :UInt16;
  declaration @3 :Text;
}
"""
_INTERNAL_SCOPE = 2

# A Worker may not compile wasm, read the clock or draw entropy as Emscripten does by itself.
_LOAD_LIBRARY = "function loadLibData(){"
_REWRITES = (
    ("new WebAssembly.Module", "workerd.newWasmModule"),
    ("WebAssembly.instantiate(", "workerd.wasmInstantiate("),
    ("Date.now", "workerd.monotonicDateNow"),
    ("crypto.getRandomValues(", "workerd.getRandomValues(Module,"),
    ("getMemory(", "Module.getMemoryPatched(Module,libName,"),
    (
        _LOAD_LIBRARY,
        _LOAD_LIBRARY + "const loaded=workerd.patchedLoadLibData(Module,libName,flags.rpath);"
        "return flags.loadAsync?Promise.resolve(loaded):loaded;",
    ),
)

# Bytecode belongs to one Python version, so Pyodide itself compiles it.
_COMPILE = """
const [pyodide, folder] = process.argv.slice(1);
require(pyodide).loadPyodide().then((python) => {
  python.mountNodeFS("/stdlib", folder);
  python.runPython(`
import compileall, os, py_compile
assert compileall.compile_dir(
    "/stdlib", ddir=os.path.dirname(compileall.__file__), legacy=True, quiet=1,
    invalidation_mode=py_compile.PycInvalidationMode.UNCHECKED_HASH)
`);
});
"""

Run = Callable[[Sequence[str | Path]], str]


def pack(pyodide: Path, out: Path, run: Run) -> None:
    """Writes the bundle into `out`, with a script named `workerd` that runs the real one on it."""
    modules = {
        "pyodide.asm": {"esm": _loader(pyodide / "pyodide.asm.mjs")},
        "pyodide.asm.wasm": {"wasm": (pyodide / "pyodide.asm.wasm").read_bytes()},
        "python_stdlib.zip": {"bytes": _compiled_stdlib(pyodide, run)},
    }
    import capnp  # Here, as only a first `datspace dev` needs it.

    schema = out / "bundle.capnp"
    schema.write_text(_BUNDLE_SCHEMA)
    bundle = capnp.load(str(schema)).Bundle.new_message(
        modules=[
            {"specifier": f"pyodideRuntime-internal:{name}", "scope": _INTERNAL_SCOPE, **body}
            for name, body in modules.items()
        ]
    )
    (out / "pyodide_dev.capnp.bin").write_bytes(bundle.to_bytes())
    workerd = Path(run(["node", "-p", "require('workerd').default"]).strip())
    write_launcher(out / "workerd", workerd, f"--pyodide-bundle-disk-cache-dir={out}")


def write_launcher(script: Path, workerd: Path, *flags: str) -> None:
    """A script for MINIFLARE_WORKERD_PATH, as wrangler passes no flags of ours to workerd."""
    script.write_text(f'#!/bin/sh\nexec {shlex.quote(str(workerd))} "$@" {shlex.join(flags)}\n')
    script.chmod(0o755)


def _compiled_stdlib(pyodide: Path, run: Run) -> bytes:
    """The standard library with its bytecode. Compiling it would double every start."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch) / "stdlib"
        shutil.unpack_archive(pyodide / "python_stdlib.zip", folder)
        run(["node", "-e", _COMPILE, pyodide, folder])
        return Path(shutil.make_archive(str(folder), "zip", folder)).read_bytes()


def _loader(path: Path) -> bytes:
    source = path.read_text("utf-8")
    for old, new in _REWRITES:
        if old not in source:
            raise Failure(f"{path} is not the pinned Pyodide: it has no `{old}`.")
        source = source.replace(old, new)
    lines = [
        'import * as workerd from "pyodide-internal:builtin_wrappers";',
        "const { addEventListener, location } = workerd;",
        source,
        "export { _createPyodideModule };",
    ]
    return "\n".join(lines).encode()
