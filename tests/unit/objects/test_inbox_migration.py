"""The Inbox's sixth migration, on data that its first five and their triggers made."""

import json
import sqlite3

import pytest

from datspace_contract.backup.api import TablesApi
from datspace_contract.core.remote import Done
from datspace_contract.inbox.api import MessagesApi, NewMessage, Quotas, Repeat, Transmission
from datspace_contract.inbox.conversations import ConversationsApi
from datspace_objects.inbox.tables import MIGRATIONS
from datspace_objects.storage.tables import Migrations
from support.memory_objects import NOON, MemoryObjects, MemorySql
from support.original_tables import scripts

pytestmark = pytest.mark.anyio
FIFTH = Migrations(*MIGRATIONS.migrations[:5])
NOW = NOON * 1000
FROM = {"email": "transmit@lantern.example", "name": "lantern"}
AT = "2026-11-01T0{}:00:00.000Z".format
DATA = f"""
INSERT INTO messages VALUES
    ('ada', '{AT(1)}', 'Ada', 'ada@example.com', 'A zeppelin', 'json'),
    ('bob', '{AT(2)}', NULL, 'bob@example.com', 'A walrus', 'mcp'),
    ('cy', '{AT(3)}', NULL, 'cy@example.com', 'A narwhal', 'form'),
    ('ada2', '{AT(5)}', NULL, 'ada@example.com', 'And a kite', 'json');
INSERT INTO follow_ups VALUES ('ada2', 'ada', '{AT(6)}');
UPDATE conversations SET at = '{AT(5)}', state = 'read', read_at = '{AT(4)}' WHERE id = 'ada';
UPDATE conversations SET state = 'archived' WHERE id = 'bob';
INSERT INTO message_keys VALUES ('ada', 'hash');
INSERT INTO replies VALUES ('reply', 'ada', '{AT(4)}', 'Tuesdays');
INSERT INTO sends VALUES ('address', {NOW - 2}), ('address', {NOW - 1});
INSERT INTO send_keys VALUES (1, {NOW - 2}, 'ada', 'range'), (2, {NOW - 1}, 'bob', 'range');
INSERT INTO repeats VALUES ('retry', 'text', 'ada', '{AT(1)}', {NOW + 1000});
INSERT INTO key_seeds VALUES ('ada', 'seed');
INSERT INTO outbox VALUES ('ada2', '{json.dumps(FROM)}', {NOW});
INSERT INTO digest VALUES ('cy', '{json.dumps(FROM)}', {NOW}), ('erased', '{{}}', {NOW});
INSERT INTO reply_outbox
VALUES ('reply', '{json.dumps({"sender": FROM, "author": "Io", "replyTo": None})}', {NOW});
"""


@pytest.fixture
def sql(objects):
    stored = objects.hosts["inbox"].sql
    FIFTH.apply(stored.rows)
    stored.db.executescript(DATA)
    return stored


async def listed(objects, archived=False):
    page = await objects.inbox.call(ConversationsApi.conversations, 9, None, archived)
    return [(each.id, each.state, each.at) for each in page.conversations]


async def assert_conversations_are_whole(objects):
    assert await listed(objects) == [("cy", "unread", AT(3)), ("ada", "read", AT(5))]
    assert await listed(objects, archived=True) == [("bob", "archived", AT(2))]
    ada = await objects.inbox.call(ConversationsApi.unlock, "hash")
    turns = [(turn.id, turn.readAt) for turn in ada.turns]
    assert turns == [("ada", AT(4)), ("reply", None), ("ada2", AT(6))]
    found = await objects.inbox.call(ConversationsApi.search, "kite", 9)
    assert [each.id for each in found.conversations] == ["ada"]


async def test_conversations_quotas_retries_and_waiting_mail_survive(objects, sql):
    async def send(reply_key, most_in_range, *repeats):
        quotas = Quotas(1, 9, (reply_key,), perRange=most_in_range, rangeKeys=("range",))
        message = NewMessage("eve@example.com", "Hello")
        request = Transmission(message, "json", "address", quotas, repeats=repeats)
        return await objects.inbox.call(MessagesApi.transmit, request)

    await assert_conversations_are_whole(objects)
    assert (await send("ada", 9, Repeat("retry", "text", 1))).seed == "seed"
    assert (await send("ada", 9)).reason == "sender_limit"
    assert (await send("eve", 2)).reason == "range_limit"
    assert (await send("eve", 3)).ok
    await objects.pass_time()
    assert [letter.subject for letter in objects.mailer.sent] == [
        "lantern: a reply from Io",
        "lantern: follow-up from ada@example.com",
        "lantern: 1 more message on 2026-11-01",
    ]
    assert sql.rows("SELECT message_id FROM outbox") == []


async def test_a_failure_at_any_statement_leaves_the_store_as_it_was(objects, sql):
    def stored():
        names = sql.rows("SELECT name, sql FROM sqlite_master")
        return names, [sql.rows(table.select) for table in FIFTH.tables.values()]

    def rows(*statement):
        if not next(allowed, False):
            raise sqlite3.OperationalError
        return sql.rows(*statement)

    before, count = stored(), 0
    while True:
        allowed, count = iter([True] * count), count + 1
        try:
            sql.atomically(lambda: MIGRATIONS.apply(rows))
            break
        except sqlite3.OperationalError:
            assert stored() == before
    assert count > 30
    await assert_conversations_are_whole(objects)


async def test_an_export_with_the_side_tables_restores_even_twice(sql):
    new = MemoryObjects()
    for name, table in [*FIFTH.exported.items()] * 2:
        page = json.dumps(sql.rows(*table.export(0, 99)))
        assert await new.inbox.call(TablesApi.restore, name, page) == Done()
    await assert_conversations_are_whole(new)


async def test_the_originals_messages_are_unread_conversations_opened_or_restored(objects):
    objects.hosts["inbox"].sql = sql = MemorySql(scripts()["Inbox"])
    rows, new = sql.rows("SELECT * FROM messages ORDER BY at DESC, id DESC"), MemoryObjects()
    await new.inbox.call(TablesApi.restore, "messages", json.dumps(rows))
    expected = [(row["id"], "unread", row["at"]) for row in rows]
    assert expected and await listed(objects) == await listed(new) == expected
