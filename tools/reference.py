"""Writes docs/reference/index.md from the code. Run it with `make docs`."""

import inspect
import json
import re
import tomllib
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from pydantic.fields import FieldInfo
from pydantic_core import to_jsonable_python

from datspace_ai.built_in import BUILT_IN
from datspace_ai.features.backup import restore as backup
from datspace_ai.features.fm import decide
from datspace_ai.features.inbox.messages import MAX_ERASURES
from datspace_ai.features.reviews import queue, reviewer
from datspace_ai.web import http, limits
from datspace_cli.commands import table
from datspace_cli.commands.derived.actions import action_commands
from datspace_contract.content.site import InboxLimits, Site
from datspace_contract.core.schema import schema_of
from datspace_contract.inbox import tools as messages
from datspace_contract.protocols import mcp
from datspace_contract.receipts import models as receipts
from datspace_contract.registry.extension import Registry
from datspace_contract.registry.routes import Route
from datspace_contract.registry.tool import Tool
from datspace_contract.tools import TOOLS
from datspace_objects.ledger.archiver import ARCHIVE_FROM, KEPT_EVENTS
from datspace_site.loading import bounded

ROOT = Path(__file__).parents[1]
PAGE = ROOT / "docs" / "reference" / "index.md"

# The names come from the code and the configs; only their meanings are kept here.
SECRETS = {
    "DEPLOY_TOKEN": "Opens the `deployer` routes. The one to give CI",
    "OWNER_TOKEN": "Opens every route. Keep it out of CI",
    "SENDER_SALT": "Counts a sender's messages without storing the IP address",
    "LEDGER_KEY": "Signs checkpoints: 64 hex digits",
    "INBOX_TO": "Where messages are mailed. Optional",
}
VARS = {
    "COMMIT": "The commit that is running. A deploy sets it",
    "LEDGER_ARCHIVE_FROM": f"Events before the [archive](tiles.md) begins; {ARCHIVE_FROM:,}",
    "LEDGER_KEPT": f"How many of the newest events the archive leaves in place; {KEPT_EVENTS:,}",
    "LEDGER_ORIGIN": "The name that checkpoints are signed under, in place of `<domain>/ledger`",
    "MCP_ORIGINS": "More [origins](../agents/api.md#origins) for `/mcp`, with commas between",
    "RESTORE": "Makes an empty Ledger hold its appends for a restore. `--restore` sets it",
    "REVIEW_MODEL": f"One or more models for reviews, in place of `{reviewer.DEFAULT_MODEL}`",
}
BINDINGS = {
    "WEB": "The web Worker, for old addresses and the 404 page. Needed",
    "ASSETS": "The built site. Needed",
    "LEDGER": "The Ledger. Needed",
    "INBOX": "Messages and rules. Needed",
    "BUDGET": "Daily counts and jobs. Needed with the fm band, unanswered, or reviews on deploy",
    "ONAIR": "The studio's broadcast. Needed",
    "WATCHERS": "The live feed's WebSocket. Needed",
    "MAIL": "Mailing messages to the owner",
    "AI": "fm's decisions, and reviews",
    "RECEIPTS": "Tokens, receipts and reviews",
    "PAYLOADS": "Backups, the Ledger's archive, and receipts' large payloads",
}
FIXED_LIMITS = {
    "A request's body, in bytes": http.MAX_BODY_BYTES,
    "The body of `/decide`, in bytes": decide.MAX_BODY_BYTES,
    "Levels of nesting in JSON": http.MAX_DEPTH,
    "A path with its query, in characters": limits.MAX_URL_LENGTH,
    "Messages in an MCP batch": mcp.MAX_BATCH,
    "An `Idempotency-Key`, in characters": messages.MAX_KEY_LENGTH,
    "A token's life, in days": receipts.MAX_TOKEN_SECONDS // 86_400,
    "Model calls for fm in a UTC day": decide.DAILY_BUDGET,
    "Model calls for reviews in a UTC day": reviewer.DAILY_CALLS,
    "Of those, how many the queue may spend": queue.QUEUED_CALLS,
    "A page of a restore, in bytes": backup.MAX_PAGE_BYTES,
    "Receipts in one `POST /admin/erasures`": MAX_ERASURES,
    "A content file, in bytes": bounded.MAX_FILE_BYTES,
}

TEMPLATE = """\
<!-- Written by `make docs`. Edit the code, or tools/reference.py. -->

# Reference

```sh
curl http://localhost:8787/openapi.json    # the full schemas, with your own tools and routes
```

## Tools

`?` marks an optional argument. [api.md](../agents/api.md) covers replies and errors.

{tools}

## Commands

`datspace help COMMAND` lists a command's flags. Each tool [above](#tools) is a command too.

{commands}

## Routes

Any other path is a page. A `GET` takes its arguments from the query, and the rest from a JSON body
or, for a page, a form.

{routes}

| Access | `Authorization: Bearer` |
|---|---|
| public | None needed |
| token | The [capability token](../agents/receipts.md) that made the call, or `OWNER_TOKEN` |
| scope `studio` | A token with [that scope](studio.md#an-agent-plays-it), or `OWNER_TOKEN` |
| deployer | `DEPLOY_TOKEN` or `OWNER_TOKEN` |
| owner | `OWNER_TOKEN` |
| session | None. It takes the cookie of the [console](../owner/console.md) |

## Limits

These are set in `wrangler.toml`. An IPv6 /64 is one address, and its /48 gets {factor} times
as many. [api.md](../agents/api.md#limits) says how they are counted.

{rate_limits}

These [quotas](../agents/messages.md#quotas) are set under `[inbox]` in `site.toml`.

{inbox}

These are fixed.

{fixed_limits}

## Settings

### Secrets

A deploy makes all but `INBOX_TO`.
[deploy.md](../owner/deploy.md#changing-a-secret) says how to change one.

{secrets}

### Vars

{vars}

### Bindings

These are datspace-ai's, beside the [limits](#limits). Any not marked needed is optional.

{bindings}

### site.toml

{site}
"""


def render() -> str:
    registry = Registry(BUILT_IN)
    config = tomllib.loads((ROOT / "wrangler.toml").read_text("utf-8"))
    routes = [route for route in registry.routes.routes if _is_listed(route)]
    outputs = {action.route: _fields_of(action.output) for action in registry.actions()}
    rows = [_route_row(route, outputs.get(route, "")) for route in routes]
    rates = [
        (f"`{limit['name']}`", f"{limit['simple']['limit']:,}", str(limit["simple"]["period"]))
        for limit in config["ratelimits"]
    ]
    fixed = [(what, f"{most:,}") for what, most in FIXED_LIMITS.items()]
    keys = [_site_row(name, field) for name, field in Site.model_fields.items()]
    quotas = [_site_row(name, field) for name, field in InboxLimits.model_fields.items()]
    return TEMPLATE.format(
        tools=_table("Tool|Command|Arguments|Does", map(_tool_row, registry.tools.values())),
        commands=_table("Command|Route|Does", _command_rows()),
        routes=_table("Route|Arguments|Gives|Access|Limit|Does", rows),
        rate_limits=_table("Limit|Requests from one address or token|In seconds", rates),
        factor=limits.RANGE_FACTOR,
        inbox=_table("Key|Default|Meaning", quotas),
        fixed_limits=_table("What|At most", fixed),
        secrets=_table("Secret|For", [(f"`{name}`", use) for name, use in SECRETS.items()]),
        vars=_table("Var|For", [(f"`{name}`", VARS.get(name, "")) for name in _vars()]),
        bindings=_table("Binding|Under|For", _binding_rows(config)),
        site=_table("Key|Default|Meaning", keys),
    )


def _table(headings: str, rows: Iterable[Sequence[str]]) -> str:
    columns = headings.split("|")
    lines = [_line(columns), "|" + "---|" * len(columns), *map(_line, rows)]
    return "\n".join(lines)


def _line(cells: Sequence[str]) -> str:
    return "| " + " | ".join(" ".join(cell.split()).replace("|", r"\|") for cell in cells) + " |"


def _first_sentence(text: str) -> str:
    return re.split(r"(?<=\.)\s", text)[0]


def _arguments(schema: dict[str, Any], names: dict[str, str]) -> str:
    """`names` has each field to show, with the name to show it by."""
    required = schema.get("required", ())
    shown = [name if field in required else f"{name}?" for field, name in names.items()]
    return ", ".join(f"`{name}`" for name in shown)


def _tool_row(tool: Tool[Any, Any]) -> list[str]:
    arguments = _arguments(tool.usage.inputSchema, {name: name for name in tool.usage.fields})
    return [f"`{tool.name}`", f"`{tool.command}`", arguments, _first_sentence(tool.description)]


def _command_rows() -> Iterable[list[str]]:
    derived = action_commands()
    tools = {tool.command for tool in TOOLS.values()}
    for words, run in sorted(table.every().items()):
        for choice in derived.get(words, {}).values():
            route = f"`{choice.action.route}`"
            yield [f"`{choice.command.name}`", route, _first_sentence(choice.help)]
        if words not in derived and words not in tools:
            yield [f"`{words}`", "", _first_sentence(inspect.getdoc(run) or "")]


def _fields_of(output: Any) -> str:
    names = getattr(output, "model_fields", None) or output.__dataclass_fields__
    return ", ".join(f"`{name}`" for name in names)


def _is_listed(route: Route) -> bool:
    return not route.is_fallback and route.method != "OPTIONS"


def _route_row(route: Route, gives: str) -> list[str]:
    arguments = ""
    if route.input:
        schema = schema_of(route.input)
        renamed = route.tool.query_names if route.tool else {}
        fields = [name for name in schema["properties"] if name not in route.fields]
        arguments = _arguments(schema, {name: renamed.get(name, name) for name in fields})
    access = f"scope `{route.tool.scope}`" if route.tool and route.tool.scope else route.access
    return [f"`{route}`", arguments, gives, access, f"`{route.limit}`", _purpose(route)]


def _purpose(route: Route) -> str:
    if route.tool and route.path != route.tool.path:
        return f"`{route.tool.name}`, as Markdown."
    if route.tool:
        return f"`{route.tool.name}`."
    return route.summary or (inspect.getdoc(route.handler) or "").split("\n\n")[0]


def _vars() -> list[str]:
    """Every setting that the Worker or an object reads by name, less the secrets."""
    sources = [*ROOT.glob("workers/ai/datspace_ai/**/*.py"), *ROOT.glob("durable_objects/**/*.py")]
    code = "\n".join(path.read_text("utf-8") for path in sources)
    return sorted({*re.findall(r'settings\.get\("(\w+)"\)', code)} - SECRETS.keys())


def _binding_rows(config: dict[str, Any]) -> list[list[str]]:
    named = [("durable_objects", entry["name"]) for entry in config["durable_objects"]["bindings"]]
    named += [("send_email", entry["name"]) for entry in config.get("send_email", [])]
    for key, value in config.items():
        for entry in value if isinstance(value, list) else [value]:
            if isinstance(entry, dict) and "binding" in entry:
                named.append((key, entry["binding"]))
    return [[f"`{name}`", f"`{key}`", BINDINGS.get(name, "")] for key, name in named]


def _as_toml(value: Any) -> str:
    if not isinstance(value, dict):
        return json.dumps(value)
    return "{ " + ", ".join(f"{key} = {_as_toml(item)}" for key, item in value.items()) + " }"


def _site_row(name: str, field: FieldInfo) -> list[str]:
    default = field.get_default(call_default_factory=True)
    if field.is_required():
        shown = "Needed"
    elif isinstance(default, InboxLimits):
        shown = "[Above](#limits)"
    elif default is None or default in ({}, []):
        shown = "None"
    else:
        shown = f"`{_as_toml(to_jsonable_python(default, exclude_none=True))}`"
    return [f"`{field.alias or name}`", shown, field.description or ""]


if __name__ == "__main__":
    PAGE.write_text(render(), "utf-8")
