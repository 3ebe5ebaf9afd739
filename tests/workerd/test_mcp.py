"""The protocol's official conformance suite."""

import json
import subprocess

import pytest

from datspace_cli.project.toolchain import Toolchain
from support.calls import rpc
from support.network import PROJECT

SUITE = "@modelcontextprotocol/conformance@0.2.0-alpha.12"
SCENARIOS = {
    "2025-11-25": "server-initialize ping tools-list resources-list dns-rebinding-protection",
    "2026-07-28": "tools-list http-header-validation dns-rebinding-protection server-stateless "
    "caching",
}
# These checks call fixture tools or prompts, which a real server lacks.
NEED_FIXTURES = [
    "server-stateless:sep-2575-server-rejects-undeclared-capability",
    "server-stateless:sep-2575-missing-capability-http-400",
    "server-stateless:sep-2575-http-server-no-independent-requests-on-stream",
    "server-stateless:sep-2575-server-no-log-without-loglevel",
    "caching:sep-2549-prompts-list-caching-hints",
]


@pytest.mark.parametrize(
    ("version", "scenario"),
    [
        pytest.param(version, name, marks=[] if name == "tools-list" else pytest.mark.slow)
        for version, names in SCENARIOS.items()
        for name in names.split()
    ],
)
def test_official_conformance(network, tmp_path, version, scenario):
    tools = Toolchain(PROJECT)
    suite = tools.npm_install(PROJECT.private / "conformance", [SUITE]) / ".bin" / "conformance"
    (tmp_path / "expected.yml").write_text(json.dumps({"server": NEED_FIXTURES}))
    command = [suite, "server", f"--url=http://127.0.0.1:{network.port}/mcp"]
    command += [f"--scenario={scenario}", f"--spec-version={version}"]
    command += ["--expected-failures=expected.yml"]
    run = subprocess.run(command, cwd=tmp_path, env=tools.environment, capture_output=True)
    assert run.returncode == 0, run.stdout.decode()
    assert b"Passed: " in run.stdout
    assert b"Passed: 0/" not in run.stdout


def test_a_notification_gets_no_body_and_a_large_id_comes_back_whole(network):
    reply = network.http.post(
        "/mcp", json={"jsonrpc": "2.0", "method": "notifications/initialized"}
    )
    assert (reply.status_code, reply.content) == (202, b"")
    assert network.http.post("/mcp", json=rpc("ping", id=2**60)).json()["id"] == 2**60
