"""What a returning reader may meet: damage to old events, and pages in place of the ledger."""

import json

from datspace_contract.verifier.chain import entry, link
from support.damage import UNGUARD

EDIT = 'UPDATE events SET data = \'{"tool":"edited"}\''
# Each is SQL, and what must be said of it.
OLD_DAMAGE = {
    f"{EDIT} WHERE seq = 500": "event 500 does not match its hash",
    "DELETE FROM events WHERE seq BETWEEN 251 AND 750": "events 251 to 750 are missing",
    "DELETE FROM events WHERE seq = 1": "event 1 is missing",
    "UPDATE events SET prev_hash = hash WHERE seq = 999": "event 999 does not link",
}
# To the last event of every run, so that any sample meets it. With its hash redone, only the tree
# shows it.
_EVERY_RUN = "WHERE seq % 512 = 0"
SPREAD_DAMAGE = {
    f"DELETE FROM events {_EVERY_RUN}": "event 512 is missing",
    f"{EDIT} {_EVERY_RUN}; UPDATE events SET hash = link(seq, at, type, data, prev_hash) "
    f"{_EVERY_RUN}": "from event 512 on",
}
PAGE = "<!doctype html>\n<title>Back soon</title>\n\n<h1>Down for maintenance</h1>\n"
# Each comes with status 200: a body, and its type.
STAND_INS = [
    (PAGE, "text/html; charset=utf-8"),
    (PAGE, "text/plain"),
    (json.dumps({"status": "maintenance"}), "application/json"),
    ("", "text/plain"),
]


def damage(network, script):
    sql = network.sql("Ledger")
    sql.create_function("link", 5, lambda *row: link(row[4], entry(*row[:4])))
    sql.executescript(UNGUARD + script)
