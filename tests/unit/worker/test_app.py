"""An app is a value: what one holds, another does not."""

from support.calls import MESSAGE, audited, json_call, over_mcp
from support.memory_app import MemoryNetwork


def test_one_path_through_every_store(memory):
    memory.deploy()
    over_mcp(memory, "search", {"query": "Kotlin"})
    assert json_call(memory, "transmit", MESSAGE).status_code == 201
    memory.pass_time(1)
    assert len(memory.objects.mailer.sent) == 1
    assert audited(memory).signed == memory.head()


def test_two_apps_of_one_network_share_no_state(memory):
    memory.mint("search")
    memory.objects.hosts["ledger"].is_down = True
    json_call(memory, "get_graph")
    with MemoryNetwork(memory.network) as other:
        # It migrates its own database, and sends nothing that the first has queued.
        assert other.owner("GET", "/admin/tokens")["tokens"] == []
        json_call(other, "get_profile")
        assert [event["data"]["tool"] for event in other.events()] == ["get_profile"]
    memory.objects.hosts["ledger"].is_down = False
    assert memory.events()[-1]["data"]["tool"] == "get_graph"
