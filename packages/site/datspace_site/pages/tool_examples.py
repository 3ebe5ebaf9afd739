"""Each tool's example, written out as a call on each of the three surfaces."""

import json
import shlex
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel

from datspace_contract.core.errors import Problem
from datspace_contract.core.schema import schema_of
from datspace_contract.core.validation import validated
from datspace_contract.hosting.labels import N_
from datspace_contract.registry.network import Network
from datspace_contract.registry.tool import Tool
from datspace_contract.registry.usage import as_text


@dataclass(frozen=True)
class Example:
    tool: Tool[Any, Any]
    calls: dict[str, str]
    # The path and query of the JSON call.
    target: str

    @property
    def output_fields(self) -> list[str]:
        output: type[BaseModel] = self.tool.output
        return list(schema_of(output)["properties"])

    @property
    def schema_text(self) -> str:
        return json.dumps(self.tool.usage.inputSchema, indent=2, ensure_ascii=False)


def reference(network: Network, origin: str) -> list[Example]:
    """Raises Misdefined if an example breaks its tool's schema."""
    entries = []
    for tool in network.tools.values():
        example = tool.example_for(network.catalog)
        try:
            validated(tool.input, example, tool.name)
        except Problem as problem:
            raise tool.fault(f"example= must be a valid call. {problem.message}") from None
        calls = {
            "JSON": _curl(tool, example, origin),
            "MCP tools/call": _mcp(tool, example, origin),
            N_("Command line"): _command(tool, example, origin),
        }
        entries.append(Example(tool, calls, tool.target(example)))
    return entries


def _json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)


def _curl(tool: Tool[Any, Any], example: dict[str, Any], origin: str) -> str:
    body = [] if tool.read_only else ["--json", _json(example)]
    return shlex.join(["curl", origin + tool.target(example), *body])


def _mcp(tool: Tool[Any, Any], example: dict[str, Any], origin: str) -> str:
    """The server keeps no session, so one request is a whole exchange."""
    params = {"name": tool.name, "arguments": example}
    message = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}
    return shlex.join(["curl", f"{origin}/mcp", "--json", _json(message)])


def _command(tool: Tool[Any, Any], example: dict[str, Any], origin: str) -> str:
    words = ["datspace", tool.command]
    for name, value in example.items():
        if isinstance(value, bool) and name != tool.positional:
            words.append(tool.usage.flag(name if value else f"no-{name}"))
            continue
        for item in value if isinstance(value, list) else [value]:
            if name != tool.positional:
                words.append(tool.usage.flag(name))
            words.append(as_text(item))
    return shlex.join([*words, "--api", origin])
