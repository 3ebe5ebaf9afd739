"""The tools, over JSON and over MCP."""

import asyncio
import json

import mcp
import pytest
from jsonschema import Draft202012Validator

from datspace_contract.tools import TOOLS
from support.calls import MESSAGE, over_json, over_mcp
from support.example import CATALOG, CONTENT

# Each call, and the code of its error.
CALLS = [
    ("list_stations", {}, None),
    ("get_work", {"slug": "bellows"}, None),
    ("get_work", {"slug": "belows"}, "not_found"),
    ("get_work", {"slug": "Bellows"}, "invalid_input"),
    ("get_work", {"slug": "bellows\n"}, "invalid_input"),
    ("search", {"query": "Kotlin"}, None),
    ("search", {"query": " C++ ", "limit": "3"}, None),
    ("search", {"query": '"a OR', "limit": None}, None),
    ("search", {"query": "🎛" * 200}, None),
    ("search", {"query": "x" * 201}, "invalid_input"),
    ("search", {"query": ""}, "invalid_input"),
    ("search", {}, "invalid_input"),
    *(("search", {"query": "x", "limit": n}, "invalid_input") for n in (0, 21, 1.5, "0x5", "")),
    ("search", {"query": "Kotlim synth Łódź 検索 k8s"}, None),
    ("check_skills", {"skills": ["Kotlin", "C++", "検索"]}, None),
    ("check_skills", {"skills": ["x"] * 31}, "invalid_input"),
    ("get_graph", {}, None),
    ("get_profile", {}, None),
    ("get_ledger", {"type": "deploy", "before": 2}, None),
    ("get_ledger", {"type": "publish", "limit": 2, "before": 6}, None),
    ("get_ledger", {"type": "publish", "before": 2**53 - 1}, None),
    ("get_ledger", {"before": 2**53}, "invalid_input"),
    ("get_ledger", {"type": "nothing"}, "invalid_input"),
    ("get_ledger", {"limit": 101}, "invalid_input"),
    ("transmit", {"body": "x"}, "invalid_input"),
    ("transmit", MESSAGE | {"reply_to": "a@example.com\nb@example.com"}, "invalid_input"),
    ("transmit", MESSAGE | {"body": "x" * 2001}, "invalid_input"),
    ("transmit", MESSAGE | {"subject": "x"}, "invalid_input"),
]


@pytest.mark.parametrize(("name", "arguments", "code"), CALLS, ids=lambda value: str(value)[:30])
def test_mcp_and_json_agree(network, name, arguments, code):
    answer = over_json(network, name, arguments)
    assert answer == over_mcp(network, name, arguments)
    assert answer.get("error", {}).get("code") == code
    if code is None:
        Draft202012Validator(TOOLS[name].listing()["outputSchema"]).validate(answer)


@pytest.mark.parametrize("mode", ["legacy", "2026-07-28"])
def test_the_official_client_passes_the_cases_and_reads_the_resources(network, mode):
    async def visit():
        async with mcp.Client(f"{network.url}/mcp", mode=mode) as client:
            assert [tool.name for tool in (await client.list_tools()).tools] == list(TOOLS)
            for case in CONTENT.cases:
                result = await client.call_tool(case.tool, case.input)
                answer = result.structured_content or json.loads(result.content[0].text)
                assert case.fault_in(answer) is None, case.question
            resources = (await client.list_resources()).resources
            assert len(resources) == len(CATALOG.entries())
            for resource in resources:
                [read] = (await client.read_resource(resource.uri)).contents
                assert read.text == network.http.get(str(resource.uri)).text

    asyncio.run(visit())
