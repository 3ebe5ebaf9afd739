"""How an owner's action is offered to their assistant, as an MCP tool."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, Literal

from datspace_contract.core.remote import plain
from datspace_contract.core.schema import Json, schema_of
from datspace_contract.registry.routes import Route

Scope = Literal["inbox", "send", "insights", "studio"]
# As the consent screen words them.
SCOPES: dict[Scope, str] = {
    "inbox": "Read and archive your conversations, and draft replies for you to send.",
    "send": "Send replies as you, unseen. A stranger's message could talk it into one.",
    "insights": "See visits, unanswered words, reviews and health.",
    "studio": "Play the studio, and put it on air.",
}


@dataclass(frozen=True)
class AsTool:
    """Its arguments are the path's fields, and those of the action's input that are not `fixed`."""

    name: str
    scope: Scope
    # In place of the handler's docstring.
    description: str = ""
    _: KW_ONLY
    # The fields that the tool fills by itself. None only takes the argument away.
    fixed: Mapping[str, Any] = field(default_factory=dict)
    # Fields that the action can do without, and the tool cannot.
    requires: Sequence[str] = ()
    # From the action's output to the tool's result.
    shows: Callable[..., Json] = plain
    # Further arguments, which are texts and go to `shows`, each with its description.
    shows_takes: Mapping[str, str] = field(default_factory=dict)
    # Of one that writes: `files` can be undone, `replaces` cannot, and `sends` reaches a stranger.
    effect: Literal["files", "replaces", "sends"] = "files"

    def input_schema(self, route: Route) -> Json:
        given = schema_of(route.input) if route.input else {"properties": {}}
        fields: Json = {name: {"type": "string"} for name in route.fields} | given["properties"]
        for name, description in self.shows_takes.items():
            fields[name] = {"type": "string", "description": description}
        required = [*route.fields, *given.get("required", ()), *self.requires]
        return {
            "type": "object",
            "properties": {name: each for name, each in fields.items() if name not in self.fixed},
            "required": [name for name in required if name not in self.fixed],
            "additionalProperties": False,
        }

    def listing(self, route: Route, description: str) -> Json:
        """Its entry in `tools/list`."""
        only_reads = route.method == "GET"
        return {
            "name": self.name,
            "title": self.name.replace("_", " ").capitalize(),
            "description": self.description or description,
            "inputSchema": self.input_schema(route),
            "annotations": {
                "readOnlyHint": only_reads,
                "destructiveHint": not only_reads and self.effect != "files",
                "idempotentHint": self.effect != "sends",
                "openWorldHint": self.effect == "sends",
            },
        }
