"""Stores the receipt of a call, and gives the commitment to it that the Ledger will hold."""

import re
import secrets
from dataclasses import dataclass
from typing import Any

from pydantic_core import from_json, to_json

from datspace_ai.calls.answers import Answer
from datspace_ai.storage.store import INVOCATIONS, Store
from datspace_ai.web.http import Caller, Request
from datspace_contract.core.errors import Problem
from datspace_contract.inbox.keys import without_keys
from datspace_contract.inbox.tools import KEYED_TOOLS, TRANSMIT, Exchange, Sent
from datspace_contract.ledger.events import timestamp
from datspace_contract.receipts.models import Authority, Receipt, commitment
from datspace_contract.registry.tool import Tool
from datspace_contract.verifier.canonical import canonical
from datspace_objects.storage.tables import Row

# No credential, address or name of a client is among them.
KEPT_HEADERS = (
    *("accept", "content-type", "idempotency-key", "traceparent"),
    *("mcp-protocol-version", "mcp-method", "mcp-name"),
)
_TRACEPARENT = re.compile(r"[0-9a-f]{2}-([0-9a-f]{32})-[0-9a-f]{16}-[0-9a-f]{2}")
_WITHHELD = "withheld"
# The owner may delete a message while a call that holds its text is still running.
_ERASE_IF_LATE = """
INSERT INTO erasures SELECT ?, at FROM (
    SELECT at FROM erased_messages WHERE id = ?
    UNION ALL SELECT at FROM erasures WHERE invocation_id = ?
) WHERE true ON CONFLICT DO NOTHING RETURNING at
"""


@dataclass(frozen=True)
class Invocation:
    caller: Caller
    holder: Authority
    tool: str
    arguments: Any
    answer: Answer | Problem
    started: float
    ended: float
    was_allowed: bool


def may_call(holder: Authority, tool: Tool[Any, Any]) -> bool:
    if tool.name in KEYED_TOOLS and TRANSMIT.name in holder.scope:
        return True
    return (tool.scope or tool.name) in holder.scope


def sealed_fields(row: Row) -> Row:
    """An invocation's row in the terms of its receipt."""
    changed = None if row.get("changed") is None else bool(row["changed"])
    return row | {"cost": {"ms": row["ms"], "bytes": row["bytes"]}, "changed": changed}


async def seal(store: Store, call: Invocation, earlier: Receipt | None) -> dict[str, str]:
    """Gives `receipt` and `commitment`. `earlier` is the call that this one replays or repairs."""
    payload = _keyless({"request_full": _request(call), "response_full": _response(call.answer)})
    row: Row = {
        "id": f"inv_{secrets.token_hex(16)}",
        "trace_id": earlier.trace_id if earlier else _trace_id(call.caller.request),
        "at": timestamp(call.started),
        "tool": call.tool,
        "surface": call.caller.surface,
        "actor": call.holder.id,
        "ms": round((call.ended - call.started) * 1000),
        "bytes": len(to_json(payload)),
        "repairs": call.caller.repairs,
        **_result(call),
    }
    if earlier and call.caller.is_replay:
        row["replay_of"] = earlier.id
        if (before := earlier.response_full) is not None:
            row["changed"] = int(canonical(payload["response_full"]) != canonical(before))
    salt = secrets.token_hex(32)
    row["commitment"] = commitment(sealed_fields(row) | payload, salt)
    # The salt is erased with the payloads, so that an erased message cannot be guessed.
    kept = await store.keep_payload(row["id"], to_json(payload | {"salt": salt}).decode())
    statements = [INVOCATIONS.insert(**row), *kept]
    retried = row.get("replay_of") if row["status"] != "ok" else None
    if retried or "message_id" in row:
        statements.append((_ERASE_IF_LATE, [row["id"], row.get("message_id"), retried]))
    *_, erased = await store.batch(*statements)
    if erased:
        await store.drop_erased()
    return {"receipt": row["id"], "commitment": row["commitment"]}


def _keyless(payload: Row) -> Row:
    text = to_json(payload).decode()
    cleaned = without_keys(text)
    return payload if cleaned == text else from_json(cleaned)


def _trace_id(request: Request) -> str:
    found = _TRACEPARENT.fullmatch(request.headers.get("traceparent", ""))
    return found[1] if found else secrets.token_hex(16)


def _request(call: Invocation) -> Row:
    request = call.caller.request
    return {
        "method": request.method,
        "path": request.target,
        "headers": {name: text for name, text in request.headers.items() if name in KEPT_HEADERS},
        "tool": call.tool,
        "arguments": _arguments(call),
    }


def _arguments(call: Invocation) -> Any:
    if call.tool not in KEYED_TOOLS:
        return call.arguments
    # No erasure looks here, so nothing of the sender's is kept, even if it was sent by mistake.
    if not isinstance(call.arguments, dict):
        return _WITHHELD
    return {name: value if name == "id" else _WITHHELD for name, value in call.arguments.items()}


def _response(answer: Answer | Problem) -> Row:
    body = answer.envelope() if isinstance(answer, Problem) else answer.plain
    if isinstance(answer, Answer) and isinstance(answer.result, Exchange):
        body = body | {"reply_to": _WITHHELD, "messages": _WITHHELD}
    return {"status": answer.status, "body": body}


def _result(call: Invocation) -> Row:
    if isinstance(call.answer, Problem):
        status = "failed" if call.was_allowed else "refused"
        return {"status": status, "error": call.answer.code}
    if isinstance(call.answer.result, Sent):
        return {"status": "ok", "message_id": call.answer.result.id}
    return {"status": "ok"}
