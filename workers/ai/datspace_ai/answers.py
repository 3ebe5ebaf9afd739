"""A tool's result in each surface's form, made once."""

from functools import cached_property

from pydantic_core import to_json

from datspace_ai.content import BUNDLE, CATALOG
from datspace_ai.http import MARKDOWN, Reply, indented, json_reply, text_reply
from datspace_contract.content import Work
from datspace_contract.fields import Model
from datspace_contract.tools import Tool

_MAX_AGE = 60


class Answer:
    def __init__(self, result: Model, cacheable: bool = True, status: int = 200) -> None:
        self.result, self.plain = result, result.plain()
        self._max_age, self._status = _MAX_AGE if cacheable else 0, status

    @cached_property
    def as_json(self) -> Reply:
        return json_reply(self.plain, self._status, self._max_age)

    @cached_property
    def as_markdown(self) -> Reply | None:
        if not isinstance(self.result, Work):
            return None
        return text_reply(self.result.as_markdown(), MARKDOWN, max_age=self._max_age)

    @cached_property
    def as_mcp(self) -> str:
        """The members of a `tools/call` result, as JSON without its braces."""
        content = [{"type": "text", "text": indented(self.plain)}]
        return to_json({"content": content, "structuredContent": self.plain}).decode()[1:-1]


def _prepared(result: Model) -> Answer:
    answer = Answer(result)
    _ = answer.as_json, answer.as_markdown, answer.as_mcp
    return answer


# The catalog hands out these very objects on every call.
_FIXED = {
    id(result): _prepared(result)
    for result in (CATALOG.stations, CATALOG.graph, BUNDLE.profile, *BUNDLE.works)
}


def answer_of(tool: Tool[Model, Model], result: Model) -> Answer:
    return _FIXED.get(id(result)) or Answer(result, tool.cacheable, 200 if tool.read_only else 201)
