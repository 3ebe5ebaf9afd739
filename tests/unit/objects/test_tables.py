"""One declaration gives a table its migration, export and restore."""

import asyncio
import runpy
import sqlite3

import pytest

from datspace_contract.core.remote import Done, Refused
from datspace_contract.inbox.api import (
    InboxApi,
    MailSender,
    MessagesApi,
    NewMessage,
    RulesApi,
    Transmission,
)
from datspace_objects import parts
from datspace_objects.budget import tables as budget
from datspace_objects.inbox import messages
from datspace_objects.inbox import tables as inbox_tables
from datspace_objects.ledger import tables as ledger_tables
from datspace_objects.storage.tables import Migrations, Table
from support.memory_objects import MemoryObjects, MemorySql

pytestmark = pytest.mark.anyio
READS = Table("reads", {"message_id": "TEXT PRIMARY KEY", "at": "TEXT NOT NULL"})
RUNS = Table("runs", {"migration": "INTEGER"}, identity=("migration",))
COUNTED = Migrations([RUNS, "INSERT INTO runs VALUES (1)"], ["INSERT INTO runs VALUES (2)"])
ALL = {
    "ledger": ledger_tables.MIGRATIONS,
    "inbox": inbox_tables.MIGRATIONS,
    "budget": budget.MIGRATIONS,
}


async def exported(known, inbox):
    found = {}
    for name, part in known.items():
        rows = found[name] = []
        while page := await part.read(inbox, rows[-1][part.cursor] if rows else 0):
            part.page.model_validate({"rows": page})
            rows += page
    return found


def shared_batch(sql):
    async def batch(*statements):
        await asyncio.sleep(0)
        return sql.batch(*statements)

    return batch


def columns(sql):
    query = """SELECT t.name, group_concat(c.name) AS columns
    FROM sqlite_master t, pragma_table_info(t.name) c WHERE t.type = 'table' GROUP BY t.name"""
    return {row["name"]: row["columns"] for row in sql.rows(query)}


async def test_a_new_table_is_exported_and_restored_with_the_rest(objects, monkeypatch):
    objects.mailer.errors = ["busy"]
    sender = MailSender("transmit@lantern.example", "lantern")
    request = Transmission(NewMessage("ada@example.com", "Hello"), "json", "k", mailFrom=sender)
    await objects.inbox.call(MessagesApi.transmit, request)
    await objects.inbox.call(RulesApi.add_rule, "ban", "example.org")
    await objects.pass_time(60)

    upgraded = Migrations(*inbox_tables.MIGRATIONS.migrations, [READS])
    monkeypatch.setattr(inbox_tables, "MIGRATIONS", upgraded)
    monkeypatch.setattr(messages, "MIGRATIONS", upgraded)
    known = runpy.run_path(parts.__file__)["INBOX_PARTS"]
    host = objects.hosts["inbox"]
    host.restart()
    assert await known["reads"].read(objects.inbox, 0) == []
    for number in range(150):
        host.sql.run(*READS.insert(at="noon", message_id=f"m{number}"))
    assert (await objects.inbox.call(InboxApi.cut))["reads"] == 150

    saved, new = await exported(known, objects.inbox), MemoryObjects(objects.settings)
    counts = {name: len(rows) for name, rows in saved.items()}
    assert counts.items() >= {"messages": 1, "mail": 2, "rules": 1, "reads": 150}.items()
    for name, rows in [*saved.items()] * 2:
        assert await known[name].write(new.inbox, rows) == Done()
    assert await exported(known, new.inbox) == saved
    await new.pass_time(60)
    assert new.mailer.sent == []

    partial = [{"message_id": "a", "at": "noon"}, {"message_id": "b"}]
    refused = await known["reads"].write(new.inbox, partial)
    assert refused == Refused("conflict", "a row of reads has no at")
    assert await exported(known, new.inbox) == saved

    monkeypatch.undo()
    host.restart()  # a roll-back
    assert (await objects.inbox.call(MessagesApi.transmit, request)).ok


@pytest.mark.parametrize("name", ALL)
def test_no_migration_changes_the_columns_of_an_earlier_table(name):
    sql, migrations = MemorySql(), ALL[name].migrations
    for count in range(1, len(migrations) + 1):
        before = columns(sql)
        Migrations(*migrations[:count]).apply(sql.rows)
        assert before.items() <= columns(sql).items()
    for table in ALL[name].exported.values():
        assert columns(sql)[table.name] == ",".join(table.columns)


def test_every_exported_table_can_tell_a_row_that_is_restored_twice():
    for table in inbox_tables.MIGRATIONS.exported.values():
        assert table.identity or "PRIMARY KEY" in f"{table.columns} {table.constraint}"


async def test_isolates_that_migrate_at_once_run_each_migration_once():
    sql = MemorySql()
    await asyncio.gather(*(COUNTED.apply_shared(shared_batch(sql)) for _ in range(3)))
    assert sql.rows("SELECT * FROM runs") == [{"migration": 1}, {"migration": 2}]


async def test_a_migration_that_fails_leaves_nothing_and_runs_again():
    sql = MemorySql()
    faulty = Migrations(COUNTED.migrations[0], ["INSERT INTO runs VALUES (9)", "SELECT nothing"])
    with pytest.raises(sqlite3.OperationalError):
        await faulty.apply_shared(shared_batch(sql))
    await COUNTED.apply_shared(shared_batch(sql))
    assert sql.rows("SELECT * FROM runs") == [{"migration": 1}, {"migration": 2}]


async def test_older_code_leaves_a_later_version_alone():
    sql, older = MemorySql(), Migrations(COUNTED.migrations[0])
    COUNTED.apply(sql.rows)
    older.apply(sql.rows)
    await older.apply_shared(shared_batch(sql))
    assert sql.rows("SELECT * FROM meta") == [{"name": "schema_version", "value": "2"}]


def test_however_a_row_is_added_it_does_not_take_a_place_inside_a_cut():
    sql, migrations, row = MemorySql(), Migrations([READS]), {"message_id": "a", "at": "noon"}
    migrations.apply(sql.rows)
    sql.run(*READS.insert(**row))
    many = READS.insert_many(row, [("a", "noon"), ("b", "noon")])
    for adding in (READS.insert(**row), READS.replace(**row), READS.restore(row), many):
        [cut] = sql.batch(*migrations.cut())[-1]
        sql.batch(("DELETE FROM reads", ()), *migrations.cut(), adding)
        assert sql.rows(*READS.export(0, 9, cut["reads"])) == []
        assert sql.rows(*READS.export(0, 9))[0].items() >= row.items()


def test_an_append_only_table_keeps_its_rows():
    log = Table("log", {"id": "TEXT PRIMARY KEY", "text": "TEXT"}, append_only=True)
    sql = MemorySql()
    sql.batch(*log.create(), log.insert(id="a", text="first"), log.restore({"id": "a", "text": ""}))
    for query in ("UPDATE log SET text = ''", "DELETE FROM log"):
        with pytest.raises(sqlite3.IntegrityError, match="log is append-only"):
            sql.run(query)
    with pytest.raises(TypeError, match="log is append-only"):
        log.replace(id="a")
    assert sql.rows(*log.export(0, 10)) == [{"n": 1, "id": "a", "text": "first"}]
