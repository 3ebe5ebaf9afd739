"""A backup of several pieces, by a real alarm into wrangler's local R2, across a kill."""

import pytest

from datspace_ai.features.backup.writer import PIECE_BYTES
from datspace_cli.backup.export_file import Export
from datspace_cli.backup.saving import download
from datspace_objects.inbox.tables import MESSAGES
from support.backups import owners_client
from support.console import signed_in
from support.mixed_load import LARGE, restored_from
from support.network import Network, eventually
from support.receipts import by_json

COUNT = 2500
FILL = f"""
{MESSAGES.statements()[0][0]};
WITH RECURSIVE numbers (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < {COUNT})
INSERT INTO messages SELECT printf('00000000-0000-4000-8000-%012d', n), '2020-01-02T03:04:05.000Z',
    'Åsa 林', 'one@example.com', hex(randomblob(2200)), 'mcp' FROM numbers;
"""


def status(network):
    found = network.owner("GET", "/admin/backups")
    assert "failure" not in found, "\n".join(network.log)
    return found


@pytest.mark.slow
def test_it_is_whole_and_is_downloaded_named_by_an_erasure_and_deleted(tmp_path):
    ai = Network(tmp_path).seed("Inbox", FILL)
    with ai:
        ai.deploy()
        by_json(ai, "transmit", LARGE, ai.mint("transmit")["token"])  # a payload in R2
        ai.owner("POST", "/admin/backups")
        [stopped] = eventually(lambda: status(ai)["backups"], 90)
        ai.kill()
    assert "bytes" not in stopped
    # As when the time to try again has come.
    ai.seed("Budget", "UPDATE chores SET due = 0")
    with ai:
        eventually(lambda: not status(ai)["running"], 120)
        [backup] = status(ai)["backups"]
        assert backup["id"] == stopped["id"] and backup["bytes"] > 2 * PIECE_BYTES
        route, path = f"/admin/backups/{backup['id']}", tmp_path / "backup.jsonl"
        with owners_client(ai) as client:
            download(client, backup["id"], path)
        saved = Export.open(path)
        assert (saved.counts["messages"], saved.counts["payloads"], saved.gaps) == (COUNT, 1, {})
        browser = signed_in(ai)
        assert browser.get(f"/console/health/backups/{backup['id']}").content == path.read_bytes()
        health = browser.get("/console/health").text
        assert "The last was made" in health and "kB of the 10.0 GB" in health
        erased = ai.owner("DELETE", "/admin/messages/00000000-0000-4000-8000-000000000001")
        assert erased["backups"] == [backup]
        assert ai.owner("GET", f"/admin/restore?network={saved.source}")["record"] is True
        ai.owner("DELETE", route)
        assert backup["id"] not in [other["id"] for other in status(ai)["backups"]]
    with restored_from(path) as new:
        assert new.query("Inbox", "SELECT count(*) FROM messages") == [(COUNT,)]
