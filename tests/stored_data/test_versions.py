"""Our objects and our calls beside those of release 0.3 and of the original.

`released/` holds what the release's classes answered and then stored, run on sqlite3 with the
clock, ids and salts fixed as below. It is a record, so never edit it to make a test pass.
"""

import inspect
import itertools
import json
import re
from pathlib import Path

import pytest
from pydantic import TypeAdapter

from datspace_ai.storage import store
from datspace_contract.budget import BudgetApi, Spent
from datspace_contract.core.errors import Problem
from datspace_contract.core.remote import Refused, Stub, methods, plain
from datspace_contract.inbox.api import MessagesApi, NewMessage, Transmission
from datspace_contract.ledger.api import LedgerApi, Verdict, recent_events
from support.memory_objects import NOON, MemoryObjects, MemorySql

pytestmark = pytest.mark.anyio
RELEASED = Path(__file__).parent / "released"
CALLS = [json.loads(line) for line in (RELEASED / "calls.jsonl").read_text().splitlines()]
APIS = {"ledger": LedgerApi, "inbox": MessagesApi, "budget": BudgetApi}
REQUEST = Transmission(NewMessage("ada@example.com", "Hello"), "json", "today")


def answering(answer, sent=None):
    async def transport(*call):
        if sent is not None:
            sent.append(call)
        return answer

    return Stub(transport)


def is_refusal(answer):
    return isinstance(answer, dict) and ("error" in answer or answer.get("ok") is False)


def as_worded_today(answer):
    """A gap is now named whole."""
    if answer == {"error": "event 3 is missing"}:
        return {"error": "events 3 to 8 are missing"}
    return answer


def assert_reads_as(ours, released, method):
    """A refusal may gain fields. Any other answer is the same, down to the order of its keys."""
    if is_refusal(released) and method != "delivery":
        assert released.items() <= ours.items()
    else:
        assert json.dumps(ours) == json.dumps(released)


def schema(sql):
    rows = sql.rows("SELECT name, sql FROM sqlite_master WHERE sql NOT NULL")
    return {row["name"]: re.findall(r"\w+|\S", row["sql"]) for row in rows}


def opened(name, script):
    objects = MemoryObjects()
    objects.hosts[name].sql = MemorySql(script)
    return objects


def test_the_released_worker_gets_the_answers_that_it_knows(monkeypatch):
    ids = itertools.count(1)
    monkeypatch.setattr("uuid.uuid4", lambda: f"id-{next(ids)}")
    monkeypatch.setattr("secrets.token_hex", lambda size: "salt")
    objects = MemoryObjects({"RESTORE": "1", "INBOX_TO": "owner@example.com"})
    for name, method, args, released in CALLS:
        ours = objects.hosts[name].rpc(method, *args)
        assert_reads_as(ours, as_worded_today(released), method)
    for name in APIS:
        host = objects.hosts[name]
        stored = MemorySql((RELEASED / f"{name}.sql").read_text())
        for table in stored.rows("SELECT name FROM sqlite_master WHERE type = 'table'"):
            query = f"SELECT * FROM {table['name']}"
            if table["name"] == "meta":
                query += " WHERE name != 'schema_version'"
            assert host.sql.rows(query) == stored.rows(query)


async def test_our_calls_are_the_released_ones_and_its_answers_are_read_whole():
    for name, method, args, released in CALLS:
        function, sent = getattr(APIS[name], method), []
        _, *parameters = inspect.signature(function).parameters.values()
        typed = [
            TypeAdapter(parameter.annotation).validate_python(arg)
            for parameter, arg in zip(parameters[: len(args)], args, strict=True)
        ]
        result = await answering(released, sent).call(function, *typed)
        assert sent == [(method, args, None)]
        assert isinstance(result, Refused) == (is_refusal(released) and method != "delivery")
        assert_reads_as(plain(result), released, method)


@pytest.mark.parametrize(
    ("answer", "refusal"),
    [
        ({"error": "restoring"}, Refused("restoring")),
        ({"error": "building", "size": 0}, Refused("building", size=0)),
        ({"error": "event 1 is missing"}, Refused("conflict", "event 1 is missing")),
        ({"ok": False, "reason": "sender_limit"}, Refused("sender_limit")),
        ({"ok": False, "reason": "daily_limit", "waitMs": 5}, Refused("daily_limit", waitMs=5)),
        ({"ok": False, "used": 3}, Refused("over_budget", used=3)),
    ],
)
async def test_every_way_of_refusing_is_read_as_one(answer, refusal):
    assert await answering(answer).call(BudgetApi.spend, "model", 3) == refusal
    assert await answering(plain(refusal)).call(BudgetApi.spend, "model", 3) == refusal


async def test_the_originals_answers_are_read():
    event = {"seq": 1, "at": "t", "type": "deploy", "data": {}, "prevHash": "0", "hash": "1"}
    assert await recent_events(answering([event]), 5) == [event]
    row = {"id": "1", "at": "t", "name": None, "reply_to": "a@b.c", "body": "x", "surface": "mcp"}
    assert plain(await answering([row]).call(MessagesApi.list)) == [row]
    broken = await answering({"ok": False, "brokenAt": 4}).call(LedgerApi.verify)
    assert broken == Verdict(ok=False, brokenAt=4)


async def test_what_a_later_release_adds_is_passed_over(objects):
    later = answering({"ok": True, "used": 1, "left": 9})
    assert await later.call(BudgetApi.spend, "model", 10) == Spent(used=1)
    assert objects.hosts["inbox"].rpc("transmit", plain(REQUEST) | {"new": 1}, "extra")["ok"]


async def test_an_answer_that_cannot_be_read_is_a_503_and_is_not_logged(caplog):
    with pytest.raises(Problem) as raised:
        await answering([{"body": "private words"}]).call(MessagesApi.list)
    assert raised.value.status == 503
    assert "MessagesApi.list" in caplog.text
    assert "private" not in caplog.text


async def test_a_deadline_and_keywords_reach_the_transport():
    sent = []
    await answering([], sent).within(2).call(MessagesApi.list, before="t_1")
    assert sent == [("list", [100, "t_1"], 2)]


@pytest.mark.parametrize("name", APIS)
def test_each_object_has_every_method_of_its_protocol(objects, name):
    assert set(methods(APIS[name])) <= set(vars(type(objects.hosts[name].target)))


@pytest.mark.parametrize("name", APIS)
def test_no_released_table_index_or_trigger_changes(name):
    script = (RELEASED / f"{name}.sql").read_text()
    new, upgraded = MemoryObjects().hosts[name], opened(name, script).hosts[name]
    assert new.target and upgraded.target
    assert schema(MemorySql(script)).items() <= schema(new.sql).items()
    assert schema(upgraded.sql) == schema(new.sql)


async def test_the_released_ledger_opens_and_goes_on():
    ledger = opened("ledger", (RELEASED / "ledger.sql").read_text()).ledger
    *_, checkpoint = (answer for _, method, _, answer in CALLS if method == "checkpoint")
    assert plain(await ledger.call(LedgerApi.checkpoint)) == checkpoint
    deployed = await ledger.call(LedgerApi.deploy, "abcdef1", {"harbour": "h2"})
    assert (deployed.event["seq"], deployed.published[0]["data"]["revision"]) == (6, 2)
    assert (await ledger.call(LedgerApi.verify)).ok


async def test_the_released_inbox_opens_with_its_quota_and_its_waiting_mail():
    objects = opened("inbox", (RELEASED / "inbox.sql").read_text())
    objects.settings["INBOX_TO"] = "owner@example.com"
    [listed] = (answer for _, method, _, answer in CALLS if method == "list")
    assert plain(await objects.inbox.call(MessagesApi.list)) == listed
    assert (await objects.inbox.call(MessagesApi.transmit, REQUEST)).reason == "sender_limit"
    await objects.pass_time()
    assert [letter.subject for letter in objects.mailer.sent] == ["lantern: message from Ada"]


async def test_the_originals_inbox_opens_and_its_quota_runs_out_on_time():
    an_hour_ago = (NOON - 3600) * 1000
    objects = opened(
        "inbox",
        f"""
        CREATE TABLE messages (id TEXT PRIMARY KEY, at TEXT NOT NULL, name TEXT,
            reply_to TEXT NOT NULL, body TEXT NOT NULL, surface TEXT NOT NULL);
        CREATE TABLE limits (sender_key TEXT PRIMARY KEY, window_start INTEGER NOT NULL,
            count INTEGER NOT NULL);
        INSERT INTO messages VALUES ('1', '2026-11-01T11:00:00.000Z', NULL, 'a@b.c', 'Hi', 'mcp');
        INSERT INTO limits VALUES ('today', {an_hour_ago}, 3);
        """,
    )
    [message] = await objects.inbox.call(MessagesApi.list)
    assert (message.body, message.delivery.status) == ("Hi", "none")
    refused = await objects.inbox.call(MessagesApi.transmit, REQUEST)
    assert refused == Refused("sender_limit", waitMs=23 * 3_600_000)
    await objects.pass_time(23 * 3600)
    assert objects.hosts["inbox"].sql.rows("SELECT * FROM limits") == []
    assert (await objects.inbox.call(MessagesApi.transmit, REQUEST)).ok


async def test_the_originals_budget_keeps_todays_count():
    budget = opened(
        "budget",
        """
        CREATE TABLE spend (name TEXT NOT NULL, day TEXT NOT NULL, count INTEGER NOT NULL,
            PRIMARY KEY (name, day));
        INSERT INTO spend VALUES ('model', '2026-11-01', 3);
        """,
    ).budget
    assert await budget.call(BudgetApi.spend, "model", 10) == Spent(used=4)


def test_no_released_table_index_or_trigger_of_d1_changes():
    script = (RELEASED / "d1.sql").read_text()
    new, upgraded = MemorySql(), MemorySql(script)
    for sql in (new, upgraded):
        store.MIGRATIONS.apply(sql.rows)
    assert schema(MemorySql(script)).items() <= schema(new).items()
    assert schema(upgraded) == schema(new)
