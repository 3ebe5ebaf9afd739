"""The inbox, exports, and `dev --restore`, on a network with more than a page of each."""

import json
import os
import stat
import subprocess
from functools import reduce

import httpx
import pytest

from datspace_cli import Client, Failure
from datspace_cli.backup.export_file import Export
from datspace_contract.backup.export_file import chained
from support.command import COMMAND, dev, starter
from support.forgery import Forgery
from support.network import SECRETS, Network, eventually, free_port
from support.original_tables import events_table

pytestmark = pytest.mark.slow
AS_OWNER = {"OWNER_TOKEN": SECRETS["OWNER_TOKEN"]}
MESSAGES = """
CREATE TABLE messages (
    id TEXT PRIMARY KEY, at TEXT, name TEXT, reply_to TEXT, body TEXT, surface TEXT
);
WITH RECURSIVE counted(n) AS (SELECT 100 UNION ALL SELECT n + 1 FROM counted WHERE n < 229)
INSERT INTO messages SELECT 'id-' || n, '2026-01-01T00:00:00.' || n || 'Z', NULL,
    'sender@example.com', 'Größe ' || char(27) || n, 'json' FROM counted;
"""


@pytest.fixture(scope="module")
def busy(tmp_path_factory):
    network = Network(tmp_path_factory.mktemp("busy"))
    with network.seed("Ledger", events_table(Forgery(1200).events)).seed("Inbox", MESSAGES):
        network.deploy()
        yield network


@pytest.fixture
def owner(datspace, busy):
    return lambda *words: datspace(*words, DATSPACE_API=busy.url, **AS_OWNER)


def test_the_inbox_pages_shows_delivery_and_deletes(owner):
    first = owner("inbox", "--limit", "2")
    assert "id-229" in first.out and "mail: none" in first.out and "id-227" not in first.out
    assert "id-227" in owner("inbox", "--limit", "1", "--before", first.err.split()[-1]).out
    assert owner("inbox", "--delete", "id-100", "--delete", "id-101").code == 0
    everything = owner("inbox", "--all", "--json").json["messages"]
    assert [message["id"] for message in everything] == [f"id-{n}" for n in range(229, 101, -1)]
    assert owner("inbox", "--delete", "id-100").code == 1


def test_the_deploy_token_can_only_read_messages(datspace, owner, busy, tmp_path, monkeypatch):
    owner("export", "whole.jsonl")
    token = SECRETS["DEPLOY_TOKEN"]
    monkeypatch.setenv("DATSPACE_API", busy.url)
    for words in (["inbox", "--delete", "id-200"], ["export", "stolen.jsonl"]):
        assert datspace(*words, DEPLOY_TOKEN=token).code == 2
        assert "token is missing or wrong" in datspace(*words, OWNER_TOKEN=token).err
    with pytest.raises(Failure, match="token is missing or wrong"):
        Export.open(tmp_path / "whole.jsonl").restore(Client(busy.url, token=token))
    assert "id-200" in datspace("inbox", "--all", DEPLOY_TOKEN=token).out
    assert [path.name for path in tmp_path.glob("*.jsonl*")] == ["whole.jsonl"]


def resealed(lines):
    digest = reduce(chained, (line.encode() for line in lines[:-1]), "")
    return [*lines[:-1], json.dumps({"sha256": digest}) + "\n"]


@pytest.mark.parametrize(
    ("damage", "reason"),
    [
        (lambda lines: lines[:-1], "cut off"),
        (lambda lines: [*lines[:-2], lines[-2][:99]], "cut off"),
        (lambda lines: [line.replace("sender@", "forger@") for line in lines], "changed after"),
        (lambda lines: resealed([x.replace('"search"', '"other"') for x in lines]), "its hash"),
        (lambda lines: resealed([*lines[:-2], lines[-1]]), "its checkpoint signs"),
        (lambda lines: [lines[0].replace('"version":2', '"version":99')], "format"),
        (lambda lines: ["hello"], "not written by datspace"),
        (lambda lines: [], "cut off"),
    ],
)
def test_a_damaged_export_is_refused(owner, tmp_path, damage, reason):
    path = tmp_path / "export.jsonl"
    owner("export", path)
    path.write_text("".join(damage(path.read_text().splitlines(keepends=True))))
    with pytest.raises(Failure, match=reason):
        Export.open(path)


def test_an_export_is_private_and_replaces_nothing_unasked(owner, tmp_path):
    path = tmp_path / owner("export", "--json").json["file"]
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    assert (owner("export", path).code, owner("export", path, "--force").code) == (2, 0)


def test_restore_gives_the_same_head_and_messages_and_never_a_fork(datspace, owner, busy, tmp_path):
    project, port = starter(tmp_path / "site", bands=["io"]), free_port()
    stale, fresh, api = (
        tmp_path / "stale.jsonl",
        tmp_path / "fresh.jsonl",
        f"http://localhost:{port}",
    )
    owner("export", stale)
    busy.settled_head()
    head = owner("export", fresh, "--json").json["head"]
    assert head["hash"] == busy.events()[-1]["hash"]
    same_key = os.environ | SECRETS

    words = [*COMMAND, "dev", "--port", str(port), "--restore", stale]
    refused = subprocess.run(words, cwd=project.root, env=same_key, capture_output=True, timeout=60)
    assert refused.returncode == 1 and b"would sign a fork" in refused.stderr

    with dev(project.root, port, "--restore", fresh, env=same_key) as serving:
        assert f"datspace reerase NEWER --api {api}\n" in serving.printed()
        restored = httpx.get(f"{api}/ledger.json?limit=1&before={head['seq'] + 1}", trust_env=False)
        assert restored.json()["events"][0]["hash"] == head["hash"]
        inbox = ("inbox", "--all", "--json")
        assert datspace(*inbox, "--api", api, **AS_OWNER).json == owner(*inbox).json
        assert (
            datspace("verify", "--key", busy.http.get("/ledger/key").text, "--api", api).code == 0
        )

    with pytest.raises(Failure, match="already has events"):
        Export.open(fresh).restore(Client(busy.url, token=SECRETS["OWNER_TOKEN"]))


def test_dev_on_half_restored_data_says_to_restore_again(tmp_path):
    project = starter(tmp_path / "site", bands=["io"])
    left = "CREATE TABLE meta (name TEXT PRIMARY KEY, value TEXT NOT NULL);"
    left += "INSERT INTO meta VALUES ('restore', 'open');"
    state = Network(tmp_path, project=project).seed("Ledger", left).state
    with dev(project.root, free_port(), "--state", state) as running:
        eventually(lambda: "Run dev again with --restore" in running.printed())
