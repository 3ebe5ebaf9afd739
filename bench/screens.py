"""Each screen in the console's menu, on a full network and on an empty one."""

import sqlite3
import time
from contextlib import closing
from statistics import median

from ledger import migrate, seconds
from selectolax.lexbor import LexborHTMLParser

from datspace_contract.ledger.events import timestamp
from datspace_contract.tools import TOOLS
from datspace_contract.verifier.chain import GENESIS, entry, link
from support.console import signed_in
from support.network import Network, eventually
from support.original_tables import EVENTS_TABLE, scripts

EVENTS, MESSAGES, SAMPLES = 1_000_000, 10_000, 100
_YEAR = 365 * 86_400
_CALLS = [f'{{"surface":"{s}","tool":"{t}"}}' for s in ("mcp", "json", "cli") for t in TOOLS]


def _times(count):
    """Spread over the year that ends now."""
    start = time.time() - _YEAR
    return (timestamp(start + _YEAR * number / count) for number in range(count))


def _events():
    """Every tool on every surface on every day, which gives Visits the most to add up."""
    previous = GENESIS
    for seq, at in enumerate(_times(EVENTS), 1):
        data = _CALLS[seq % len(_CALLS)]
        digest = link(previous, entry(seq, at, "agent.call", data))
        yield seq, at, "agent.call", data, previous, digest
        previous = digest


def _messages():
    for number, at in enumerate(_times(MESSAGES)):
        id = f"{number:08x}-0000-4000-8000-ffffffffffff"
        yield id, at, None, f"sender{number}@example.com", "A line of a message. " * 20, "mcp"


def _filled(network):
    network.seed("Ledger", EVENTS_TABLE).seed("Inbox", scripts()["Inbox"])
    for name, table, rows in (("Ledger", "events", _events()), ("Inbox", "messages", _messages())):
        with closing(sqlite3.connect(network.database(name))) as db, db:
            db.executemany(f"INSERT INTO {table} VALUES (?, ?, ?, ?, ?, ?)", rows)
    return network


def _show(browser, path):
    browser.get(path).raise_for_status()


def screens(folder):
    with Network(folder / "empty") as empty, _filled(Network(folder / "full")) as full:
        migrate(full, EVENTS)
        eventually(lambda: not full.owner("GET", "/admin/visits")["counting"], seconds=600)
        browsers = signed_in(empty), signed_in(full)
        menu = LexborHTMLParser(browsers[0].get("/console").text).css('nav a[href^="/console/"]')
        for path in (node.attributes["href"] for node in menu):
            pairs = [[seconds(_show, each, path) for each in browsers] for _ in range(2 * SAMPLES)]
            small, large = (1000 * median(times) for times in zip(*pairs[SAMPLES:], strict=True))
            yield path, f"{large:.1f} ms against {small:.1f} ms: {large / small:.2f}x"
