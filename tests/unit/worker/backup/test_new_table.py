"""A table or column that is added to the migrations needs no other edit."""

import pytest

from datspace_ai.features.backup import parts
from datspace_ai.storage import store
from datspace_cli.backup.export_file import Export
from datspace_cli.client.client import Client
from datspace_cli.failure import ApiError
from datspace_objects.inbox import inbox
from datspace_objects.inbox.tables import MESSAGES
from datspace_objects.storage.tables import AddColumns, Migrations, Table
from support.conversations import send
from support.memory_app import MemoryNetwork
from support.network import SECRETS

VOTES = Table("votes", {"id": "TEXT PRIMARY KEY", "stars": "INTEGER"})


def test_it_is_created_in_an_old_database_exported_and_restored(
    network, run, monkeypatch, tmp_path
):
    network.mint("search")
    migrations = Migrations(*store.MIGRATIONS.migrations, [VOTES])
    monkeypatch.setattr(store, "MIGRATIONS", migrations)
    monkeypatch.setitem(parts.STORES, "d1", migrations)
    network.restart()
    votes = [(f"v{n:03}", n % 5) for n in range(150)]
    inserts = [VOTES.insert(id=id, stars=stars) for id, stars in votes]
    network.wait_for(network.app.services.get(store.Store).batch(*inserts))
    cut = network.owner("GET", "/admin/export")["cut"]["votes"]
    # A row that is replaced keeps its place inside the cut, and a new one falls outside.
    changes = [VOTES.replace(id="v000", stars=0), VOTES.replace(id="w", stars=5)]
    network.wait_for(network.app.services.get(store.Store).batch(*changes))
    page = network.owner("GET", f"/admin/export/votes?after=149&through={cut}")
    assert [row["id"] for row in page["rows"]] == ["v149"]
    votes.append(("w", 5))
    run("export", tmp_path / "export.jsonl")
    with MemoryNetwork(settings={"RESTORE": "yes"}) as restored, restored.taking_every_request():
        with Client(restored.url, token=SECRETS["OWNER_TOKEN"]) as client:
            Export.open(tmp_path / "export.jsonl").restore(client)
        assert restored.query("D1", "SELECT * FROM votes") == votes
        assert restored.owner("GET", "/admin/tokens") == network.owner("GET", "/admin/tokens")


def test_with_a_new_column_exports_from_before_and_after_restore(
    network, run, monkeypatch, tmp_path
):
    def restored_stars(name):
        with MemoryNetwork(settings={"RESTORE": "yes"}) as new, new.taking_every_request():
            with Client(new.url, token=SECRETS["OWNER_TOKEN"]) as client:
                Export.open(tmp_path / name).restore(client)
            return new.query("Inbox", "SELECT star FROM messages")

    send(network)
    run("export", tmp_path / "before")
    star = AddColumns(MESSAGES, {"star": "INTEGER NOT NULL DEFAULT 0"})
    migrations = Migrations(*inbox.MIGRATIONS.migrations, [star])
    monkeypatch.setattr(inbox, "MIGRATIONS", migrations)
    monkeypatch.setitem(parts.STORES, "inbox", migrations)
    network.objects.hosts["inbox"].restart()
    assert len(run("inbox", "--json").json["messages"]) == 1
    network.query("Inbox", "UPDATE messages SET star = 1")
    run("export", tmp_path / "after")
    assert (restored_stars("before"), restored_stars("after")) == ([(0,)], [(1,)])
    monkeypatch.setitem(parts.STORES, "inbox", Migrations(*migrations.migrations[:-1]))
    with pytest.raises(ApiError, match='"star", which needs a newer datspace'):
        restored_stars("after")
