"""Every command in the starter's AGENTS.md, run as a coding agent would."""

import re
import shlex
from contextlib import ExitStack

import httpx
import pytest

from datspace_cli.options import DEV_PORT
from support.command import dev, starter
from support.network import free_port

pytestmark = pytest.mark.slow


def test_every_command_works_and_the_file_is_not_served(datspace, tmp_path, monkeypatch):
    root, port = starter(tmp_path / "site", bands=["io", "ai", "dev"]).root, free_port()
    monkeypatch.chdir(root)
    text = (root / "AGENTS.md").read_text().replace(f":{DEV_PORT}", f":{port}")
    lines = "".join(re.findall(r"```sh\n(.*?)```", text, re.DOTALL)).splitlines()
    assert len(lines) == text.count("datspace "), "A command stands outside the blocks."
    with ExitStack() as running:
        for line in lines:
            program, *words = shlex.split(line, comments=True)
            assert program == "datspace"
            if words == ["dev"]:
                running.enter_context(dev(root, port))
            else:
                ran = datspace(*words, DATSPACE_API=None)
                assert ran.code == 0, f"{line}\n{ran.err}"
            assert "--json" in datspace(words[0], "--help").out
        assert httpx.get(f"http://localhost:{port}/AGENTS.md", trust_env=False).status_code == 404
    built = [file for file in (root / "build").rglob("*") if file.is_file()]
    assert built and not [file for file in built if b"For coding agents" in file.read_bytes()]
