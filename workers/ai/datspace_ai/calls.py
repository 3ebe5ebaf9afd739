"""The one path of a tool call, whatever its surface."""

import logging
from dataclasses import dataclass
from functools import cache
from typing import Any

from datspace_ai.answers import Answer, answer_of
from datspace_ai.recorder import RECORDER
from datspace_ai.source import LiveSource
from datspace_contract.errors import Problem, unexpected
from datspace_contract.ledger import Surface, fact
from datspace_contract.tools import Tool


@dataclass(slots=True)
class Outcome:
    answer: Answer | Problem
    receipt: str | None = None


@cache
def _called(surface: Surface, tool: str) -> tuple[str, str]:
    return fact("agent.call", {"surface": surface, "tool": tool})


async def run_tool(source: LiveSource, tool: Tool[Any, Any], arguments: Any) -> Answer | Problem:
    try:
        return answer_of(tool, await tool.call(source, arguments))
    except Problem as problem:
        return problem
    except Exception:
        logging.exception(f"{tool.name} failed.")
        return unexpected()


async def call_anonymously(source: LiveSource, tool: Tool[Any, Any], arguments: Any) -> Outcome:
    answer = await run_tool(source, tool, arguments)
    RECORDER.record(source.runtime, _called(source.surface, tool.name))
    return Outcome(answer)
