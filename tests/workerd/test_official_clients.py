"""The official Python and TypeScript clients call every listed tool with its own example."""

import asyncio
import json
import subprocess

import mcp
import pytest
from jsonschema import Draft202012Validator
from mcp.client.streamable_http import create_mcp_http_client, streamable_http_client

from datspace_cli.project.toolchain import Toolchain
from support.calls import working_examples
from support.example import CATALOG, CONTENT
from support.network import PROJECT, ROOT, TYPESCRIPT_CLIENT, new_client

# One sender for all, so that each message after the first is a repeat and uses no quota.
SENDER = new_client()
LEGACY, MODERN = "2025-11-25", "2026-07-28"


@pytest.fixture
def examples(network):
    return working_examples(network, CATALOG, new_client())


def assert_every_tool_answered(tools, results):
    assert [tool["name"] for tool in tools] == list(CONTENT.network.tools)
    for tool, result in zip(tools, results, strict=True):
        assert not result.get("isError"), result
        checker = Draft202012Validator.FORMAT_CHECKER
        schema = Draft202012Validator(tool["outputSchema"], format_checker=checker)
        schema.validate(result["structuredContent"])


@pytest.mark.parametrize("mode", ["legacy", MODERN, pytest.param("auto", marks=pytest.mark.slow)])
def test_python(network, examples, mode):
    async def visit():
        async with create_mcp_http_client(headers=SENDER) as http:
            transport = streamable_http_client(f"{network.url}/mcp", http_client=http)
            async with mcp.Client(transport, mode=mode) as client:
                tools = (await client.list_tools()).tools
                return tools, [await client.call_tool(t.name, examples[t.name]) for t in tools]

    tools, results = asyncio.run(visit())
    on_the_wire = {"mode": "json", "by_alias": True}
    assert_every_tool_answered(
        [tool.model_dump(**on_the_wire) for tool in tools],
        [result.model_dump(**on_the_wire) for result in results],
    )


@pytest.mark.parametrize(
    ("mode", "protocol"),
    [
        ("legacy", LEGACY),
        ({"pin": MODERN}, MODERN),
        pytest.param("auto", MODERN, marks=pytest.mark.slow),
    ],
)
def test_typescript(network, examples, mode, protocol):
    toolchain, folder = Toolchain(PROJECT), PROJECT.private / "mcp-client"
    toolchain.npm_install(folder, [TYPESCRIPT_CLIENT])
    given = {
        "url": f"http://127.0.0.1:{network.port}/mcp",
        "headers": SENDER,
        "options": {"versionNegotiation": {"mode": mode}},
        "examples": examples,
    }
    command = ["node", ROOT / "tests" / "support" / "call_every_tool.mjs", json.dumps(given)]
    run = subprocess.run(command, cwd=folder, env=toolchain.environment, capture_output=True)
    assert run.returncode == 0, run.stderr.decode()
    seen = json.loads(run.stdout)
    assert seen["protocol"] == protocol
    assert_every_tool_answered(seen["tools"], seen["results"])
