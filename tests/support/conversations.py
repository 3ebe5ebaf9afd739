"""A sender's calls, and a search of everything that a network stores."""

from support.calls import json_call, over_json
from support.network import new_client

ADA = {"name": "Ada Quill", "reply_to": "ada@example.org", "body": "Is the zeppelin for hire?"}
ADD_MESSAGE = """
INSERT INTO messages (id, at, last_at, name, reply_to, body, surface)
VALUES (?1, ?2, ?2, ?3, ?4, ?5, ?6)
"""


def send(network, headers=None, **fields):
    """From an address that has used no quota. Gives the reply to `transmit`."""
    sent = json_call(network, "transmit", ADA | fields, new_client() | (headers or {}))
    return sent.raise_for_status().json()


def keyed(sent):
    return {"id": sent["id"], "key": sent["key"]}


def seen_by(network, sent):
    return over_json(network, "get_message", keyed(sent), new_client())


def reply(network, sent, body="It is, on Tuesdays.", **more):
    path = f"/admin/conversations/{sent['id']}/replies"
    return network.owner("POST", path, {"body": body, **more})["conversation"]


def listed(network, query=""):
    return network.owner("GET", f"/admin/conversations?{query}")["conversations"]


def all_rows(network, stores=("Inbox", "D1", "Ledger")):
    """As one lower-case text, the search index's own tables included."""
    rows = []
    for store in stores:
        tables = "SELECT name FROM sqlite_master WHERE type = 'table' AND sql NOT LIKE '%VIRTUAL%'"
        for (table,) in network.query(store, tables):
            rows += network.query(store, f"SELECT * FROM {table}")
    return repr(rows).lower()
