"""Workers that start from a memory snapshot, as deployed ones do, and are killed under load."""

import itertools
import json
import operator
import random
import shutil
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress

import httpx
import pytest

from datspace_cli.backup.export_file import Export
from datspace_cli.backup.saving import save
from datspace_cli.failure import Failure, Unreachable
from support.backups import assert_every_reference_holds, owners_client, restore, rows_of
from support.calls import MESSAGE, assert_stored_chain_holds, audited, json_call, over_mcp
from support.network import OWNER, Network, bearer, eventually, new_client
from support.receipts import HEADER, act, by_json, read
from support.snapshots import alone, from_snapshot


@pytest.fixture
def ai(tmp_path_factory):
    return from_snapshot(alone(Network(tmp_path_factory.mktemp("crashes")), "ai"))


@pytest.mark.slow
def test_the_web_worker_serves_from_a_snapshot_and_sends_agents_on(tmp_path):
    with from_snapshot(alone(Network(tmp_path), "web")) as web:
        assert web.http.get("/about").status_code == 200
        assert web.http.get("/nothing").status_code == 404
        assert web.http.get("/apiary").status_code == 404
        assert "https://ai.lantern.example/mcp" in web.http.get("/llms.txt").text
        for host, path, location in [
            ("io.lantern.example", "/mcp", "https://ai.lantern.example/mcp"),
            ("io.lantern.example", "/api/search?q=x", "https://ai.lantern.example/api/search?q=x"),
            ("io.lantern.example", "/search?q=x", "https://ai.lantern.example/search?q=x"),
            ("x-web.a.workers.dev", "/live.json", "https://x-ai.a.workers.dev/live.json"),
        ]:
            reply = web.http.get(path, headers={"host": host})
            assert (reply.status_code, reply.headers["location"]) == (308, location)
            asking = {"host": host, "access-control-request-method": "POST"}
            assert web.http.options(path, headers=asking).status_code == 204


class Load:
    """Clients that run until the network is killed, and what it acknowledged to them."""

    def __init__(self, network):
        self.network, self._numbers = network, itertools.count(1)
        self.token = bearer(network.mint("get_graph")["token"])
        self.messages, self.receipts, self.deploys, self.exports = [], [], [], []
        # The corrected message of each failed call, by its receipt.
        self.letters = {}

    def clients(self):
        anonymous = [lambda: json_call(self.network, "list_stations")] * 2
        return [self.send, self.call, self.deploy, self.fail_and_repair, self.export, *anonymous]

    def send(self):
        if (reply := json_call(self.network, "transmit", MESSAGE, new_client())).is_success:
            self.messages.append(reply.json()["id"])

    def call(self):
        reply = json_call(self.network, "get_graph", {}, self.token).raise_for_status()
        self.receipts.append(reply.headers[HEADER])

    def deploy(self):
        self.deploys.append(self.network.deploy(f"{next(self._numbers):07x}")["event"]["hash"])

    def fail_and_repair(self):
        body = f"Private words, number {next(self._numbers)}."
        failed = by_json(
            self.network, "transmit", {"body": body}, self.network.mint("transmit")["token"]
        )
        self.letters[failed] = MESSAGE | {"body": body}
        self.repair(failed)

    def repair(self, id):
        return act(self.network, id, "repair", OWNER | new_client(), arguments=self.letters[id])

    def export(self):
        path = self.network.folder / "exports" / f"{next(self._numbers)}.jsonl"
        path.parent.mkdir(exist_ok=True)
        with owners_client(self.network) as client:
            save(client, path)
        self.exports.append(path)


def until_killed(work):
    with suppress(httpx.HTTPError, Unreachable):
        while True:
            work()


def in_d1(network, query):
    [path] = (p for p in network.state.glob("v3/d1/*/*.sqlite") if p.stem != "metadata")
    with closing(sqlite3.connect(path)) as db, db:
        return db.execute(query).fetchall()


def kill_under_load(network, load, kills, chance):
    """Gives the last checkpoint that was seen, and the failed calls whose repair was cut short."""
    trust, interrupted = None, set()
    for turn in range(kills):
        with ThreadPoolExecutor(len(load.clients())) as pool, network:
            trust = audited(network, trust).trust
            # The last round also runs long enough for a whole export.
            wanted = [load.receipts, load.letters, *([load.exports] if turn == kills - 1 else [])]
            before = [len(made) for made in wanted]
            running = [pool.submit(until_killed, work) for work in load.clients()]
            eventually(lambda: all(map(operator.gt, map(len, wanted), before)), 90)  # noqa: B023
            time.sleep(chance.uniform(0, 0.3))
            network.kill()
        assert all(work.result() is None for work in running)
        interrupted.add(list(load.letters)[-1])
        # Each round starts a new day's messages, so that kills land among real sends.
        network.seed("Inbox", "DELETE FROM sends")
    return trust, interrupted


def kill_during_restore(network, export, pages):
    """Kills it while the page after so many is on its way."""
    with network, owners_client(network) as client, ThreadPoolExecutor(1) as pool:
        send, posts = client.send, itertools.count()

        def send_and_kill(method, path, **more):
            count = next(posts) if method == "POST" else 0
            if count == pages:
                pool.submit(network.kill)
            elif count > pages:
                pool.shutdown()  # waits for the kill
            return send(method, path, **more)

        client.send = send_and_kill
        with pytest.raises(Failure, match="run the same command again"):
            export.restore(client)


@pytest.mark.parametrize(
    ("kills", "in_restore"), [(1, 1), pytest.param(20, 5, marks=pytest.mark.slow)]
)
def test_all_that_was_acknowledged_outlives_kills(ai, monkeypatch, kills, in_restore):
    monkeypatch.setenv("DATSPACE_TRUST_DIR", str(ai.folder / "trust"))
    chance = random.Random(1973)
    with ai:
        assert over_mcp(ai, "search", {"query": "synthesizers"})["hits"][0]["slug"] == "bellows"
        load = Load(ai)
        load.fail_and_repair()  # so that every export has a message to erase
    trust, interrupted = kill_under_load(ai, load, kills, chance)

    rows, messages = assert_stored_chain_holds(ai), load.messages
    assert min(len(messages), len(load.receipts), len(load.deploys)) >= kills
    assert len(set(messages)) == len(messages), "a snapshot must not replay its entropy"
    assert set(messages) <= {id for (id,) in ai.query("Inbox", "SELECT id FROM messages")}
    assert sum(row[2] == "message.received" for row in rows) >= len(messages)
    assert set(load.deploys) <= {row[5] for row in rows}
    assert set(load.receipts) <= {json.loads(row[3]).get("receipt") for row in rows}
    assert set((ai.folder / "exports").iterdir()) == set(load.exports)
    assert all(Export.open(path).gaps == {} for path in load.exports)

    in_d1(ai, "UPDATE repair_claims SET expires = 0")  # as a minute later
    with ai:
        assert audited(ai, trust).signed == len(rows)
        for id in interrupted:
            assert load.repair(id).status_code in (201, 409)
            assert "repaired_by" in read(ai, id)["lineage"]
        load.call()
        stored = {id for (id,) in in_d1(ai, "SELECT id FROM invocations")}
        eventually(lambda: stored <= {event["data"].get("receipt") for event in ai.events()})
        receipts = assert_every_reference_holds(ai)
        repaired = [r["lineage"].get("repairs") for r in receipts if r["status"] == "ok"]
        texts = [message["body"] for message in rows_of(ai, "messages")]
        for id, letter in load.letters.items():
            assert max(repaired.count(id), texts.count(letter["body"])) <= 1

    # The same Worker with empty stores, and no memory of the longer history that its key signed.
    shutil.rmtree(ai.state)
    shutil.rmtree(ai.folder / "trust")
    ai.configs["ai"]["vars"]["RESTORE"] = "1"
    export = Export.open(load.exports[-1])
    pages = len(export.path.read_text().splitlines()) - 2
    for count in sorted(chance.choices(range(1, pages - 1), k=in_restore)):
        kill_during_restore(ai, export, count)
    with ai:
        restore(ai, export.path)
        assert len(assert_every_reference_holds(ai)) == export.counts["invocations"]
        assert audited(ai).signed >= export.head.seq
        letter = next(m for m in rows_of(ai, "messages") if m["body"] != MESSAGE["body"])
        assert ai.owner("DELETE", f"/admin/messages/{letter['id']}")["erasedReceipts"]
    kept = [*in_d1(ai, "SELECT * FROM payloads"), *ai.query("Inbox", "SELECT * FROM messages")]
    assert letter["body"] not in str(kept)
