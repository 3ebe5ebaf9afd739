"""Runs a tool, and gives its result in each surface's form, each made once."""

import logging
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from pydantic_core import to_json

from datspace_ai.web.http import MARKDOWN, Reply, json_reply, text_reply
from datspace_contract.core.bounded import BoundedDict
from datspace_contract.core.errors import Problem, unexpected
from datspace_contract.core.model import Model
from datspace_contract.protocols import mcp
from datspace_contract.registry.tool import Source, Tool

_MAX_AGE = 60
_MAX_KEPT, _LARGEST_KEPT = 32, 32_000


class Answer:
    def __init__(self, tool: Tool[Any, Any], result: Model) -> None:
        self.result, self.plain = result, result.plain()
        self.status = tool.status
        self._max_age = _MAX_AGE if tool.cacheable else 0
        # A call with a token must reach the Worker to get its receipt.
        self._headers = {"vary": "authorization"}
        if tool.has_markdown:  # It repeats an entry's page, which may be unlisted.
            self._headers = {"vary": "accept, authorization", "x-robots-tag": "noindex"}

    @cached_property
    def as_json(self) -> Reply:
        return json_reply(self.plain, self.status, self._max_age).with_headers(self._headers)

    @cached_property
    def as_markdown(self) -> Reply:
        """Only for a tool that `has_markdown`."""
        text = self.result.as_markdown()  # type: ignore[attr-defined]
        return text_reply(text, MARKDOWN, self.status, self._max_age).with_headers(self._headers)

    @cached_property
    def as_mcp(self) -> str:
        return mcp.tool_result(self.plain)


@dataclass(slots=True)
class Outcome:
    answer: Answer | Problem
    receipt: str | None = None


@dataclass
class Answers:
    # The newest answers of the tools that are memoised, by name and arguments.
    _kept: dict[tuple[str, str], Answer] = field(default_factory=lambda: BoundedDict(_MAX_KEPT))

    async def run(self, tool: Tool[Any, Any], source: Source, arguments: Any) -> Answer | Problem:
        if not tool.memoised:
            return await _run(tool, source, arguments)
        key = tool.name, repr(arguments)
        if key in self._kept:
            return self._kept[key]
        answer = await _run(tool, source, arguments)
        if isinstance(answer, Answer) and len(to_json(answer.plain)) <= _LARGEST_KEPT:
            self._kept[key] = answer
        return answer


async def _run(tool: Tool[Any, Any], source: Source, arguments: Any) -> Answer | Problem:
    try:
        return Answer(tool, await tool.call(source, arguments))
    except Problem as problem:
        return problem
    except Exception:
        logging.exception(f"{tool.name} failed.")
        return unexpected()
