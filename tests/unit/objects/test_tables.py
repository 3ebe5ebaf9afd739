"""One declaration gives a table its migration, export and restore."""

import asyncio
import sqlite3

import pytest

from datspace_contract.core.errors import Problem
from datspace_objects.budget import tables as budget
from datspace_objects.inbox import tables as inbox_tables
from datspace_objects.ledger import tables as ledger_tables
from datspace_objects.storage.tables import Migrations, Table
from support.memory_objects import MemorySql

pytestmark = pytest.mark.anyio
READS = Table("reads", {"message_id": "TEXT PRIMARY KEY", "at": "TEXT NOT NULL"})
RUNS = Table("runs", {"migration": "INTEGER"}, identity=("migration",))
COUNTED = Migrations([RUNS, "INSERT INTO runs VALUES (1)"], ["INSERT INTO runs VALUES (2)"])
ALL = {
    "ledger": ledger_tables.MIGRATIONS,
    "inbox": inbox_tables.MIGRATIONS,
    "budget": budget.MIGRATIONS,
}


def shared_batch(sql):
    async def batch(*statements):
        await asyncio.sleep(0)
        return sql.batch(*statements)

    return batch


def columns(sql):
    query = """SELECT t.name, group_concat(c.name) AS columns
    FROM sqlite_master t, pragma_table_info(t.name) c WHERE t.type = 'table' GROUP BY t.name"""
    return {row["name"]: row["columns"] for row in sql.rows(query)}


@pytest.mark.parametrize("name", ALL)
def test_the_declared_tables_are_the_ones_that_the_migrations_make(name):
    sql = MemorySql()
    ALL[name].apply(sql.rows)
    made = {table: names for table, names in columns(sql).items() if "message_words" not in table}
    del made["meta"]
    assert made == {table.name: ",".join(table.columns) for table in ALL[name].tables.values()}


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


async def test_older_code_refuses_a_later_version_and_leaves_it_alone():
    sql, older = MemorySql(), Migrations(COUNTED.migrations[0])
    COUNTED.apply(sql.rows)
    with pytest.raises(Problem, match="from a newer release"):
        older.apply(sql.rows)
    with pytest.raises(Problem, match="from a newer release"):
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
        assert sql.rows(*READS.export(0, 9))[0]["n"] > cut["reads"]
        assert sql.rows(*READS.export(0, 9))[0].items() >= row.items()


def test_an_append_only_table_keeps_its_rows():
    log = Table("log", {"id": "TEXT PRIMARY KEY", "text": "TEXT"}, append_only=True)
    sql = MemorySql()
    sql.batch(
        *log.statements(), log.insert(id="a", text="first"), log.restore({"id": "a", "text": ""})
    )
    for query in ("UPDATE log SET text = ''", "DELETE FROM log"):
        with pytest.raises(sqlite3.IntegrityError, match="log is append-only"):
            sql.run(query)
    with pytest.raises(TypeError, match="log is append-only"):
        log.replace(id="a")
    assert sql.rows(*log.export(0, 10)) == [{"n": 1, "id": "a", "text": "first"}]
