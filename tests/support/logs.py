"""Networks in memory whose ledgers grow large, move to R2 and cosign each other."""

import copy
import json
import uuid
from contextlib import contextmanager
from hashlib import sha256
from unittest.mock import patch

import httpx

from datspace_ai.app import create_app
from datspace_ai.web.http import Request
from datspace_contract.content.site import Site
from datspace_contract.ledger.events import fact
from support import example
from support.memory_app import MemoryNetwork
from support.memory_objects import MemorySql

ARCHIVING = {"LEDGER_ARCHIVE_FROM": "1000", "LEDGER_KEPT": "300"}


def grow(network, count, tool="search"):
    facts = json.dumps([fact("agent.call", {"surface": "mcp", "tool": tool})] * count)
    assert network.objects.hosts["ledger"].rpc("append_batch", uuid.uuid4().hex, 0, facts)


def stored(network):
    return network.http.get("/ledger/storage").raise_for_status().json()


def checkpoint(network):
    return network.http.get("/ledger/checkpoint").raise_for_status().text


def key(network, role="/ledger"):
    return network.http.get(f"{role}/key").raise_for_status().text.strip()


def witness_key(network):
    return key(network, "/ledger/witness")


def bookmark(network, store):
    """Returns what undoes all later writes to one object, as a point-in-time recovery does."""
    host, saved = network.objects.hosts[store], MemorySql()
    host.sql.db.backup(saved.db)

    def recover():
        saved.db.backup(host.sql.db)
        host.restart()

    return recover


def configure(network, **settings):
    """As a deploy of a changed site.toml."""
    changed = copy.copy(network.network)
    changed.site = Site.model_validate(changed.site.plain() | settings)
    network.network, network.objects.site = changed, changed.site
    network.app = create_app(changed, network.ports)
    network.objects.hosts["ledger"].restart()
    network.objects.hosts["ledger"].rpc("version")


def named(name, **settings):
    own = {"LEDGER_ORIGIN": f"{name}.test/ledger", "LEDGER_KEY": sha256(name.encode()).hexdigest()}
    network = MemoryNetwork(example.CONTENT.network, settings=own | settings, rate_limits=False)
    network.url = f"https://{name}.localhost"
    return network


async def post(network, url, text):
    async def read(limit):
        return text.encode()

    reply = await network.app.serve(Request.parse("POST", url, {}, read))
    return reply.status, httpx.Response(200, content=reply.body).text


def enlist(witness, log):
    url = f"{witness.url}/ledger/witness"
    log.objects.http.servers[url] = lambda url, text: post(witness, url, text)
    others = [each.plain() for each in log.network.site.witnesses if each.url != url]
    configure(witness, witnessed=[*{*witness.network.site.witnessed, key(log)}])
    configure(log, witnesses=[*others, {"key": witness_key(witness), "url": url}])


@contextmanager
def reachable(*networks):
    """Every httpx client in this process reaches each network at its own address."""

    def exchange(sent):
        host = f"//{sent.headers['host']}"
        return next(each for each in networks if each.url.endswith(host))._exchange(sent)

    with patch.object(httpx.HTTPTransport, "handle_request", staticmethod(exchange)):
        yield
