"""Installs, inside the project and once, what a build and `wrangler dev` need."""

import os
import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from importlib.metadata import requires
from pathlib import Path
from typing import Any

from filelock import FileLock

from datspace_cli.failure import Failure
from datspace_cli.project.packed_runtime import pack
from datspace_cli.project.project import WORKERS, Project

OLDEST_NODE = (22, 19)
CONDA_NODE = "nodejs=24"
# This wrangler's workerd loads exactly this Pyodide: move the two together.
WRANGLER, PYODIDE = "wrangler@4.173.1", "pyodide@314.0.6"
NPM_PACKAGES = (
    WRANGLER,
    PYODIDE,
    "@fontsource-variable/geist@5.3.1",
    "@fontsource-variable/geist-mono@5.3.1",
    "@fontsource/unifont@5.3.0",
    "@fontsource/noto-sans-math@5.3.0",
    "axe-core@4.14.1",
    "supersonic-scsynth@0.59.0",
    "supersonic-scsynth-core@0.59.0",
    "esbuild@0.28.2",
)
# wrangler lists every bundled file, in hundreds of lines.
_MODULE_TABLE = ("Attaching additional modules", *"┌│├└")
_WASM = ("--python-version=3.14", "--python-platform=wasm32-pyemscripten_2026_0")


class Toolchain:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._root = project.root
        self._lock = FileLock(project.private / "tools.lock")

    @cached_property
    def environment(self) -> dict[str, str]:
        """The environment for wrangler and npm: a new enough Node, and this `datspace`."""
        folders = [*self._node_folder(), sysconfig.get_path("scripts"), os.environ["PATH"]]
        defaults = {"WRANGLER_SEND_METRICS": "false", "CLOUDFLARE_CF_FETCH_ENABLED": "false"}
        # Compiling wrangler takes Node a second at each start.
        defaults["NODE_COMPILE_CACHE"] = str(self._root / "node_modules" / ".cache" / "node")
        return defaults | dict(os.environ) | {"PATH": os.pathsep.join(folders)}

    def wrangler(self) -> list[str]:
        """The command that starts wrangler, with its packages in place."""
        return ["node", str(self.node_modules() / "wrangler" / "wrangler-dist" / "cli.js")]

    def node_modules(self) -> Path:
        return self.npm_install(self._root, NPM_PACKAGES)

    def npm_install(self, folder: Path, packages: Sequence[str]) -> Path:
        """Installs into `folder/node_modules`, which it returns. No lock file is written."""
        flags = ["--no-save", "--no-package-lock", "--no-audit", "--no-fund", f"--prefix={folder}"]
        target = folder / "node_modules"
        self._once(target, packages, lambda: self.run(["npm", "install", *flags, *packages]))
        return target

    def python_modules(self) -> None:
        """Vendors each Worker's wasm wheels, as `pywrangler sync` would with a network."""
        listed = [line for line in requires("datspace") or () if "extra ==" not in line]
        sdk = [line for line in listed if line.startswith("workers-runtime-sdk")]
        for worker in WORKERS:
            self._vendor(self._project.folder(worker), listed if worker == "ai" else sdk)

    def packed_runtime(self) -> Path:
        """A workerd that loads Python from npm's Pyodide and downloads nothing."""
        folder, pyodide = self._project.private / "runtime", self.node_modules() / "pyodide"
        pins = [WRANGLER, PYODIDE, str(folder.resolve())]  # The launcher holds this path.
        self._once(folder, pins, lambda: pack(pyodide, folder, self.run))
        return folder / "workerd"

    def run(
        self,
        command: Sequence[str | Path],
        cwd: Path | None = None,
        more: dict[str, str] | None = None,
    ) -> str:
        """Runs a tool, with `more` variables, and returns its output: shown only if it fails."""
        return _run(command, cwd or self._root, self.environment | (more or {}))

    def _vendor(self, folder: Path, requirements: list[str]) -> None:
        target, pins = folder / "python_modules", self._root / "constraints.txt"
        command = [sys.executable, "-m", "uv", "pip", "install", "--only-binary=:all:", *_WASM]
        command += [f"--python={sys.executable}", f"--target={target}"]
        command += ["--constraints=constraints.txt"] if pins.exists() else []

        def install() -> None:
            shutil.rmtree(target, ignore_errors=True)
            self.run([*command, *requirements])

        self._once(target, [line for line in requirements if "!=" not in line], install)

    def _once(self, folder: Path, pins: Sequence[str], install: Callable[[], object]) -> None:
        stamp, wanted = folder / ".datspace-pins", "\n".join(pins)
        with self._lock:
            if not stamp.exists() or stamp.read_text() != wanted:
                print(f"Installing {os.path.relpath(folder, self._root)} ...", file=sys.stderr)
                folder.mkdir(parents=True, exist_ok=True)
                # An install that is cut short must not pass for the one before it.
                stamp.unlink(missing_ok=True)
                install()
                stamp.write_text(wanted)

    def _node_folder(self) -> list[str]:
        if shutil.which("node") and shutil.which("npm"):
            version = re.findall(r"\d+", _run(["node", "--version"], self._root))
            if tuple(map(int, version[:2])) >= OLDEST_NODE:
                return []
        folder = self._project.private / "node"

        def install() -> None:
            if not shutil.which("micromamba"):
                oldest = ".".join(map(str, OLDEST_NODE))
                raise Failure(
                    f"wrangler needs Node {oldest} or later, with npm. Install it from "
                    "nodejs.org, or install micromamba and datspace will fetch its own."
                )
            shutil.rmtree(folder)
            create = ["micromamba", "create", "-qy", "--override-channels", "-c", "conda-forge"]
            _run([*create, "-p", folder, CONDA_NODE], self._root)

        self._once(folder, [CONDA_NODE], install)
        return [str(folder / "bin")]


def start(command: list[str], cwd: Path, env: dict[str, str], **more: Any) -> subprocess.Popen[str]:
    """Starts wrangler with no input, and all of its output in one pipe for `lines_of`."""
    return subprocess.Popen(
        command,
        cwd=cwd,
        env=env,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
        **more,
    )


def lines_of(wrangler: subprocess.Popen[str]) -> Iterator[str]:
    """What is worth reading of its output, as it comes."""
    for line in wrangler.stdout or ():
        if line.strip() and not line.startswith(_MODULE_TABLE):
            yield line.rstrip()


def _run(command: Sequence[str | Path], cwd: Path, env: dict[str, str] | None = None) -> str:
    done = subprocess.run(command, cwd=cwd, env=env, capture_output=True, text=True)
    if done.returncode:
        shown = " ".join(map(str, command[:3]))
        raise Failure(f"`{shown} ...` failed:\n{(done.stdout + done.stderr)[-3000:].strip()}")
    return done.stdout
