"""A table that is added to the migrations needs no other edit."""

from datspace_ai.features.backup import parts
from datspace_ai.storage import store
from datspace_cli.backup.export_file import Export
from datspace_cli.client.client import Client
from datspace_objects.storage.tables import Migrations, Table
from support.memory_app import MemoryNetwork
from support.network import SECRETS

VOTES = Table("votes", {"id": "TEXT PRIMARY KEY", "stars": "INTEGER"})


def test_it_is_created_in_an_old_database_exported_and_restored(
    network, run, monkeypatch, tmp_path
):
    network.mint("search")
    migrations = Migrations(*store.MIGRATIONS.migrations, [VOTES])
    for module in (store, parts):
        monkeypatch.setattr(module, "MIGRATIONS", migrations)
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
