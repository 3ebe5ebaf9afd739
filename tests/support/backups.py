"""Exports and restores, and an audit of a network's references that shares no code with them."""

import json
from hashlib import sha256

from datspace_cli.backup.export_file import Export
from datspace_cli.client.client import Client
from support.network import SECRETS
from support.receipts import read

RELEASED_PARTS = (
    *("invocations", "revocations", "tokens", "payloads", "erasures", "reviews"),
    *("messages", "mail", "rules", "events"),
)


def owners_client(network):
    return Client(network.url, token=SECRETS["OWNER_TOKEN"])


def restore(network, path):
    with owners_client(network) as client:
        Export.open(path).restore(client)


def pages_of(network, part):
    after = 0
    while rows := (page := network.owner("GET", f"/admin/export/{part}?after={after}"))["rows"]:
        yield rows
        after = page["next"]


def rows_of(network, part):
    return [row for rows in pages_of(network, part) for row in rows]


def write_with_no_cut(network, path, after_part):
    """As release 0.3 exported: each part to its end, in turn. Calls `after_part(name)` between."""
    lines = [{"format": "datspace-export", "version": 1, "at": "2099-01-01T00:00:00.000Z"}]
    for part in RELEASED_PARTS:
        lines += [{"part": part, "rows": rows} for rows in pages_of(network, part)]
        after_part(part)
    text = "".join(json.dumps(line) + "\n" for line in lines)
    path.write_text(text + json.dumps({"sha256": sha256(text.encode()).hexdigest()}) + "\n")
    return path


def assert_every_reference_holds(network):
    """Returns the receipts."""
    ids = [row["id"] for row in rows_of(network, "invocations")]
    # Before any receipt is read, which would append a missing event.
    confirmed = [e["data"]["receipt"] for e in network.events() if "receipt" in e["data"]]
    assert sorted(confirmed) == sorted(ids)
    messages = {row["id"] for row in rows_of(network, "messages")}
    receipts = [read(network, id) for id in ids]
    kept = [receipt for receipt in receipts if "erased_at" not in receipt]
    assert {row["invocation_id"] for row in rows_of(network, "payloads")} == {r["id"] for r in kept}
    for receipt in kept:
        assert receipt["commitment"]["holds"] is True
        assert receipt["delivery"].get("message_id") in {None, *messages}
    for lineage in (receipt["lineage"] for receipt in receipts):
        assert {lineage.get("repairs"), lineage.get("replay_of")} <= {None, *ids}
    assert not messages & {row["id"] for row in rows_of(network, "erased_messages")}
    return receipts
