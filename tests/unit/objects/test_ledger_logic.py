"""Appends, the tree, and the hold during a restore."""

import json
import sqlite3

import pytest

from datspace_contract.backup.api import TablesApi
from datspace_contract.core.remote import Done, Refused
from datspace_contract.ledger.api import LedgerApi, Tree, recent_events
from datspace_contract.ledger.events import fact
from datspace_contract.verifier import merkle
from datspace_contract.verifier.chain import Chain
from datspace_contract.verifier.note import encode
from support.memory_objects import MemoryObjects, MemorySql
from support.old_ledger import old_rows
from support.original_tables import EVENTS_TABLE

pytestmark = pytest.mark.anyio


async def append(objects, first, end, writer="writer"):
    facts = [fact("agent.call", {"tool": f"t{n}"}) for n in range(first, end)]
    return await objects.ledger.call(LedgerApi.append_batch, writer, first, json.dumps(facts))


async def restore(objects, page):
    return await objects.ledger.call(TablesApi.restore, "events", json.dumps(page))


async def events(objects):
    found = []
    while page := json.loads(await objects.ledger.call(TablesApi.export, "events", len(found))):
        found += page
    return found


async def tools(objects):
    return [event["data"]["tool"] for event in await events(objects)]


async def assert_tree_covers_the_chain(objects):
    tree, chain = merkle.Frontier(), Chain()
    for event in await events(objects):
        tree.append(chain.follow(event))
    assert await objects.ledger.call(LedgerApi.checkpoint) == Tree(tree.size, encode(tree.root()))


async def test_facts_that_are_sent_again_land_once(objects):
    for first, end in [(0, 2), (0, 2), (1, 4), (0, 1), (6, 7)]:
        assert await append(objects, first, end) is True
    await append(objects, 0, 1, "another")
    assert await tools(objects) == ["t0", "t1", "t2", "t3", "t6", "t0"]
    await assert_tree_covers_the_chain(objects)


async def test_a_silent_writer_is_forgotten_after_a_week(objects):
    await append(objects, 0, 1, "old")
    objects.clock.advance(7 * 86_400 + 1)
    await append(objects, 0, 1, "new")
    assert objects.hosts["ledger"].sql.rows("SELECT id FROM writers") == [{"id": "new"}]


async def test_an_append_that_fails_at_its_last_write_leaves_nothing(objects):
    await append(objects, 0, 3)
    sql = objects.hosts["ledger"].sql
    sql.run("CREATE TRIGGER full BEFORE INSERT ON writers BEGIN SELECT RAISE(ABORT, 'full'); END")
    with pytest.raises(sqlite3.IntegrityError):
        await append(objects, 3, 5)
    sql.run("DROP TRIGGER full")
    await append(objects, 3, 6)
    assert await tools(objects) == [f"t{n}" for n in range(6)]
    await assert_tree_covers_the_chain(objects)


async def test_a_deploy_publishes_what_changed(objects):
    async def deploy(commit, **hashes):
        done = await objects.ledger.call(LedgerApi.deploy, commit, hashes)
        published = [(e["data"]["slug"], e["data"]["revision"]) for e in done.published]
        return done.event["seq"], published

    assert await deploy("one", a="1", b="1") == (1, [("a", 1), ("b", 1)])
    assert await deploy("one", a="1", b="1") == (1, [])
    assert await deploy("two", a="1", b="2") == (4, [("b", 2)])
    assert await deploy("one", a="1", b="1") == (6, [("b", 3)])
    found = await recent_events(objects.ledger, 5, before=6, type="deploy")
    assert [event["seq"] for event in found] == [4, 1]


async def test_the_tree_grows_over_the_originals_events_while_appends_go_on(objects):
    host = objects.hosts["ledger"]
    host.sql = MemorySql(EVENTS_TABLE)
    host.sql.db.executemany("INSERT INTO events VALUES (?, ?, ?, ?, ?, ?)", old_rows(2100))
    await append(objects, 0, 2)
    assert await objects.ledger.call(LedgerApi.inclusion, 2102) == Refused("building", size=1000)
    assert (await objects.ledger.call(LedgerApi.consistency, 1, 2103)).reason == "unknown"
    host.restart()
    await objects.pass_time()
    assert (await objects.ledger.call(LedgerApi.inclusion, 2102)).size == 2102
    await assert_tree_covers_the_chain(objects)


async def test_a_restore_holds_new_facts_over_a_restart_and_appends_them_after(objects):
    await append(objects, 0, 4)
    exported, new = await events(objects), MemoryObjects({"RESTORE": "1"})
    assert await append(new, 7, 8) is True
    assert await restore(new, exported[:2]) == Done()
    new.settings.clear()
    new.hosts["ledger"].restart()
    assert await new.ledger.call(LedgerApi.checkpoint) == Refused("restoring")
    head = exported[-1]["seq"], exported[-1]["hash"]
    assert "ends at event 2" in (await new.ledger.call(LedgerApi.finish_restore, *head)).message
    assert await restore(new, exported[1:]) == Done()
    assert await new.ledger.call(LedgerApi.finish_restore, *head) == Done()
    assert await tools(new) == ["t0", "t1", "t2", "t3", "t7"]
    await assert_tree_covers_the_chain(new)
    assert await restore(new, exported) == Refused("conflict", "the restore has ended")


async def test_a_page_that_does_not_continue_the_chain_stores_nothing(objects):
    await append(objects, 0, 3)
    (one, two, three), new = await events(objects), MemoryObjects({"RESTORE": "1"})
    await restore(new, [one])
    for page, message in [
        ([three], "event 2 is missing"),
        ([two, three | {"data": {}}], "event 3 does not match its hash"),
        ([one | {"data": {}}], "the events already restored are other ones"),
    ]:
        assert await restore(new, page) == Refused("conflict", message)
    assert await events(new) == [one]


async def test_a_full_hold_asks_the_writer_to_try_later(monkeypatch):
    monkeypatch.setattr("datspace_objects.ledger.hold.MAX_HELD", 2)
    new = MemoryObjects({"RESTORE": "1"})
    assert [await append(new, 0, 2), await append(new, 2, 3)] == [True, False]
    await new.ledger.call(LedgerApi.finish_restore, 0, "0" * 64)
    assert await append(new, 2, 3) is True
    assert await tools(new) == ["t0", "t1", "t2"]


async def test_a_ledger_with_events_never_opens_for_a_restore(objects):
    await append(objects, 0, 1)
    objects.settings["RESTORE"] = "1"
    objects.hosts["ledger"].restart()
    assert await objects.ledger.call(LedgerApi.restoring) is False
