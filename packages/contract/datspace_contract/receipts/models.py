"""Capability tokens, and the private receipts of the calls made with them."""

from collections.abc import Mapping
from hashlib import sha256
from typing import Any, Literal

from pydantic import Field

from datspace_contract.core.model import Model, Timestamp
from datspace_contract.ledger.events import Surface
from datspace_contract.verifier.canonical import canonical

# Any other bearer token is not ours, and a tool call ignores it as the original does.
TOKEN_PREFIX = "dsp_"
RECEIPT_HEADER = "x-datspace-receipt"
MAX_TOKEN_SECONDS = 366 * 86_400
MAX_SHARE_SECONDS = 30 * 86_400
Status = Literal["ok", "failed", "refused"]

# The fields of a receipt that never change. The rest is read from later rows.
SEALED = (
    *("id", "trace_id", "at", "tool", "surface", "actor", "status", "cost"),
    *("replay_of", "changed", "repairs", "request_full", "response_full"),
)


def commitment(receipt: Mapping[str, Any], salt: str) -> str:
    """What the public Ledger holds of a receipt. Without the salt, no guess can be tested."""
    fields = {**receipt, **receipt.get("lineage", {})}
    sealed = {name: fields[name] for name in SEALED if fields.get(name) is not None}
    return sha256(f"{salt}\n{canonical(sealed)}".encode()).hexdigest()


class ReceiptQuery(Model):
    replays_after: str | None = Field(default=None, description="The last id of a replayed_by.")


class Replay(Model):
    confirm: bool = Field(default=False, strict=True, description="Needed to send a message again.")


class Repair(Model):
    arguments: dict[str, Any] = Field(description="All the corrected arguments, as a JSON object.")
    tool: str | None = Field(default=None, description="If the tool itself was the mistake.")


class Authority(Model):
    """`fingerprint` is a token's SHA-256, or `owner` for OWNER_TOKEN."""

    id: str
    fingerprint: str
    label: str
    scope: list[str]
    expires_at: Timestamp | None = None
    revoked: bool = False
    revoked_at: Timestamp | None = None


class Cost(Model):
    """No tool runs a model, so a call costs time and storage alone."""

    ms: int
    bytes: int


class Step(Model):
    """One event of an invocation."""

    id: str
    trace_id: str
    at: Timestamp
    source: str
    actor: str
    action: Literal["tool.call", "mail.send", "payloads.erase"]
    status: Status
    cost: Cost | None = None
    error: str | None = None


class Lineage(Model):
    replay_of: str | None = None
    changed: bool | None = Field(default=None, description="Whether the replay's answer differs.")
    repairs: str | None = None
    repaired_by: str | None = None
    replayed_by: list[str] = []
    more_replays: int | None = Field(
        default=None, description="How many follow those in replayed_by; see replays_after."
    )


class Seal(Model):
    value: str
    salt: str | None = None
    seq: int | None = Field(default=None, description="The Ledger event that holds the value.")
    holds: bool | None = Field(default=None, description="Absent when it cannot be checked.")


class Receipt(Model):
    id: str
    story: str
    trace_id: str
    at: Timestamp
    tool: str
    surface: Surface
    actor: str
    status: Status
    cost: Cost
    request_full: dict[str, Any] | None = None
    response_full: dict[str, Any] | None = None
    erased_at: Timestamp | None = None
    authorized_by: Authority
    delivery: dict[str, Any]
    lineage: Lineage
    commitment: Seal
    events: list[Step]
    verbs: dict[str, str]


class Rerun(Receipt):
    """The receipt of a replay or a repair. If that sent a message, this reply alone has its key."""

    key: str | None = Field(default=None, description="Opens the message's conversation.")
    url: str | None = Field(default=None, description="The conversation's private page.")


class Confirmation(Model):
    id: str
    at: Timestamp
    tool: str
    seq: int
    commitment: str
    proof: str | None = Field(default=None, description="A .tlog-proof, if the Ledger is signed.")
