"""Puts each answerability case to a network twice: over MCP and over JSON."""

import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import httpx

from datspace_cli.audit.checks import Result
from datspace_cli.client.client import Client
from datspace_cli.client.retry import request_with_retries, send_with_retries
from datspace_cli.failure import Failure
from datspace_contract import API_VERSION
from datspace_contract.content.answerability import Case
from datspace_contract.content.work_tools import Stations
from datspace_contract.registry.usage import Usage
from datspace_contract.tools import TOOLS
from datspace_site.loading.content import read_cases
from datspace_site.loading.reading import ContentError, Reader

MCP_HEADERS = {"accept": "application/json, text/event-stream"}
# Without this the Ledger would count the JSON calls as the command line's.
_JSON_HEADERS = {"x-datspace-client": "check"}


def cases_in(path: Path, tools: Mapping[str, Usage]) -> list[Case]:
    reader = Reader(path.parent)
    cases = read_cases(reader, path, tools)
    if reader.problems:
        raise Failure(str(ContentError(reader.problems)))
    if not cases:
        raise Failure(f"{path} has no cases.")
    return cases


def general_cases(network: Client) -> list[Case]:
    """What any network can answer, whatever its content."""
    dial = network.typed(
        Stations, request_with_retries(network, "GET", TOOLS["list_stations"].path)
    )
    slugs = [station.slug for station in dial.stations[:1]]
    absent = "-".join(["no-such-work", *slugs])
    rows: list[tuple[str, str, dict[str, Any], list[str], Any]] = [
        ("What is on the dial?", "list_stations", {}, ['"slug"'], None),
        ("Where does each work live?", "get_graph", {}, ["lives-on"], None),
        ("Whose network is it?", "get_profile", {}, ['"name"'], None),
        ("When was the last deploy?", "get_ledger", {"type": "deploy"}, ['"commit"'], None),
        ("What if a work does not exist?", "get_work", {"slug": absent}, [], "not_found"),
        ("What if a message has no address?", "transmit", {"body": "Hello"}, [], "invalid_input"),
    ]
    for station in dial.stations[:1]:
        rows += [
            ("What is the first work?", "get_work", {"slug": station.slug}, ['"story"'], None),
            ("Does search find it?", "search", {"query": station.summary}, slugs, None),
        ]
    return [Case.model_validate(dict(zip(Case.model_fields, row, strict=True))) for row in rows]


def check_answers(
    network: Client, cases: list[Case], tools: Mapping[str, Usage]
) -> Iterator[Result]:
    for case in cases:
        for surface, ask in (("mcp", _over_mcp), ("json", _over_json)):
            try:
                fault = case.fault_in(ask(network, tools[case.tool], case.input))
            except _WrongReply as wrong:
                fault = str(wrong)
            except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
                fault = "the reply is not in the shape that this surface promises"
            yield Result(surface, case.question, fault)


class _WrongReply(Exception):
    pass


def _over_json(network: Client, tool: Usage, arguments: dict[str, Any]) -> dict[str, Any]:
    body = None if tool.read_only else arguments
    reply = send_with_retries(
        network, tool.method, tool.target(arguments), json=body, headers=_JSON_HEADERS
    )
    answer = _versioned(_body(reply))
    if reply.is_success == ("error" in answer):
        raise _WrongReply(f"HTTP {reply.status_code} is at odds with the body")
    return answer


def _over_mcp(network: Client, tool: Usage, arguments: dict[str, Any]) -> dict[str, Any]:
    params = {"name": tool.name, "arguments": arguments}
    call = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}
    message = _body(send_with_retries(network, "POST", "/mcp", json=call, headers=MCP_HEADERS))
    if "error" in message:
        raise _WrongReply(f"the call was refused: {message['error']['message']}")
    result = message["result"]
    if result.get("isError"):
        return _versioned(json.loads(result["content"][0]["text"]))
    return dict(result["structuredContent"])


def _body(reply: httpx.Response) -> Any:
    text = reply.text
    if reply.headers.get("content-type", "").startswith("text/event-stream"):
        text = next((line[5:] for line in text.split("\n") if line.startswith("data:")), "")
    try:
        return json.loads(text)
    except ValueError:
        raise _WrongReply(f"HTTP {reply.status_code}, and the body is not JSON") from None


def _versioned(answer: dict[str, Any]) -> dict[str, Any]:
    if answer.get("apiVersion") != API_VERSION:
        raise _WrongReply(f"apiVersion is {answer.get('apiVersion')}, not {API_VERSION}")
    return answer
