"""During a deploy a Worker and an object run different releases. No call is then misread."""

import pytest
from pydantic import ValidationError

from datspace_contract.backup.api import TablesApi
from datspace_contract.budget import BudgetApi, Spent
from datspace_contract.core.errors import Problem
from datspace_contract.core.remote import Refused, Remote, plain
from datspace_contract.inbox.api import MessagesApi
from datspace_contract.ledger.api import LedgerApi, recent_events
from support.memory_objects import MemoryObjects
from support.network import OWNER

pytestmark = pytest.mark.anyio
MESSAGE = {"reply_to": "a@b.c", "body": "Hi"}
ROWS = '[{"id": "1", "at": "t", "reply_to": "a@b.c", "body": "Hi", "surface": "mcp"}]'


def answering(answer):
    async def transport(*call):
        return answer

    return Remote(transport)


async def assert_unavailable(calling):
    with pytest.raises(Problem) as raised:
        await calling
    assert raised.value.status == 503


@pytest.mark.parametrize(
    "answer", [{"error": "restoring"}, {"error": "event 1 is missing"}, {"ok": False, "used": 3}]
)
async def test_a_refusal_with_no_reason_is_a_503_and_never_a_success(answer):
    await assert_unavailable(answering(answer).call(LedgerApi.finish_restore, 1, "hash"))
    await assert_unavailable(answering(answer).call(BudgetApi.spend, "model", 3))


async def test_a_refusal_has_every_mark_that_a_caller_may_look_for():
    refusal = Refused("conflict", "event 1 is missing")
    assert plain(refusal).items() >= {"ok": False, "error": refusal.message}.items()
    assert await answering(plain(refusal)).call(LedgerApi.finish_restore, 1, "hash") == refusal


async def test_an_answer_of_another_shape_is_a_503_and_is_not_logged(caplog):
    await assert_unavailable(answering(7).call(TablesApi.cut))
    await assert_unavailable(answering([{"n": 1}]).call(TablesApi.export, "messages", 0))
    await assert_unavailable(recent_events(answering([{"seq": 1}]), 5))
    await assert_unavailable(answering([{"body": "private words"}]).call(MessagesApi.list))
    assert "MessagesApi.list" in caplog.text and "private" not in caplog.text


async def test_what_a_later_release_adds_is_passed_over(objects):
    later = answering({"ok": True, "used": 1, "left": 9})
    assert await later.call(BudgetApi.spend, "model", 10) == Spent(used=1)
    assert objects.hosts["budget"].rpc("spend", "model", 10, "extra") == {"ok": True, "used": 1}


@pytest.mark.parametrize(
    ("name", "call"),
    [
        ("inbox", ["export", 0]),
        ("inbox", ["restore", ROWS]),
        ("ledger", ["export", 0]),
        ("ledger", ["restore", "[]"]),
        ("ledger", ["recent", {"limit": 50}]),
        ("inbox", ["transmit", {"message": MESSAGE, "surface": "mcp", "senderKey": "k"}]),
    ],
)
def test_an_earlier_workers_call_fails_before_it_runs(name, call):
    host = MemoryObjects({"RESTORE": "1"}).hosts[name]
    assert host.target
    changes = host.sql.db.total_changes
    with pytest.raises(ValidationError):
        host.rpc(*call)
    assert host.sql.db.total_changes == changes


@pytest.mark.parametrize("store", ["Ledger", "Inbox", "OnAir", "D1"])
def test_a_store_that_is_newer_than_the_code_is_refused_in_words(memory, store):
    memory.owner("GET", "/admin/export")
    memory.query(store, "UPDATE meta SET value = value + 1 WHERE name = 'schema_version'")
    for host in memory.objects.hosts.values():
        host.restart()
    memory.restart()
    reply = memory.http.get("/admin/export", headers=OWNER)
    assert reply.status_code == 503 and "from a newer release" in reply.json()["error"]["message"]


async def test_a_deadline_and_keywords_reach_the_transport():
    sent = []

    async def transport(*call):
        sent.append(call)
        return []

    await Remote(transport).within(2).call(MessagesApi.list, before="t_1")
    assert sent == [("list", [100, "t_1"], 2)]
