"""The released commits, taken from git history, and any version's command run as a process."""

import io
import json
import os
import shutil
import subprocess
import sys
import tarfile
import tomllib
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import httpx
import pytest

from datspace_cli.project.toolchain import NPM_PACKAGES
from datspace_site.synths import COMPILED
from support.command import COMMAND, dev, lend_tools
from support.network import ROOT, SECRETS, Served

RELEASES = {
    "0.3": "979112785a0294fa693fe411a3aaa7adc2671063",
    "0.4": "a79a21371e74a03083a182b7f674a51f7d9f7a38",
}
DOMAIN = "example.test"
_NPM_PINS = "from datspace_cli.local.toolchain import NPM_PACKAGES as pins; print(*pins)"


class Running(Served):
    """A network under `datspace dev`."""

    def __init__(self, port):
        self.url = f"http://localhost:{port}"
        self.http = httpx.Client(base_url=self.url, timeout=60, trust_env=False)


@dataclass(frozen=True)
class Version:
    """One version of the package. `path` goes ahead of the installed one; `trust` is its memory."""

    path: str
    trust: Path

    @property
    def environment(self):
        ambient = {k: v for k, v in os.environ.items() if not k.startswith("DATSPACE_")}
        settings = {
            "PYTHONPATH": self.path,
            "DATSPACE_API": "http://127.0.0.1:9",
            "DATSPACE_TRUST_DIR": str(self.trust),
            "INBOX_TO": "owner@example.test",
        }
        return ambient | SECRETS | settings

    def python(self, *words, cwd=None):
        command = [sys.executable, *map(str, words)]
        cwd = cwd or self.trust.parent
        done = subprocess.run(command, cwd=cwd, env=self.environment, capture_output=True)
        assert done.returncode == 0, (done.stdout + done.stderr).decode()
        return done.stdout.decode()

    def run(self, *words, cwd=None):
        """What the command prints with --json."""
        return json.loads(self.python("-m", "datspace_cli", *words, "--json", cwd=cwd))

    @contextmanager
    def serving(self, project, state, port, *flags):
        flags = ["--state", state, "--no-rate-limits", *flags]
        with dev(project, port, *flags, command=COMMAND, env=self.environment):
            yield Running(port)


def unpack_release(commit, folder):
    """Lays the released packages out in one folder, as an installer would, and returns it."""
    archive = shutil.which("git") and subprocess.run(
        ["git", "archive", commit], cwd=ROOT, capture_output=True
    )
    if not archive or archive.returncode:
        pytest.skip(f"this checkout's git history lacks the released commit {commit[:7]}")
    source, installed = folder / "source", folder / "installed"
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as tar:
        tar.extraction_filter = getattr(tarfile, "data_filter", None)
        tar.extractall(source)
    config = tomllib.loads((source / "pyproject.toml").read_text("utf-8"))
    for package in config["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"]:
        shutil.copytree(source / package, installed / Path(package).name)
    version = config["project"]["version"]
    metadata = ["Metadata-Version: 2.1", "Name: datspace", f"Version: {version}"]
    metadata += [f"Requires-Dist: {line}" for line in config["project"]["dependencies"]]
    (info := installed / f"datspace-{version}.dist-info").mkdir()
    (info / "METADATA").write_text("\n".join(metadata))
    # Filed by the digest of their source, so the release uses them only if they are its own.
    shutil.copytree(COMPILED, installed / "datspace_site" / "synths" / "compiled")
    return installed


def lend_tools_to_release(release, folder):
    """Lends our tools if they are the release's too. Otherwise it installs its own."""
    pins = release.python("-c", _NPM_PINS).split()
    if not set(pins) <= set(NPM_PACKAGES):
        return
    lend_tools(folder)
    # A folder of its own, because the release would install over one with another stamp.
    modules = folder / "node_modules"
    ours = modules.resolve()
    modules.unlink()
    modules.mkdir()
    for package in ours.glob("[!.]*"):
        (modules / package.name).symlink_to(package)
    (modules / ".datspace-pins").write_text("\n".join(pins))
