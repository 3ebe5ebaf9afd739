"""What was erased, revoked or banned leaves workerd's stores, and no restore brings it back."""

import os
import shutil
import sqlite3
from contextlib import closing
from functools import partial

import httpx
import pytest

from datspace_contract.receipts.models import RECEIPT_HEADER
from support.calls import MESSAGE
from support.command import dev, starter
from support.network import SECRETS, bearer, free_port

# FTS5 stores a word without the start that it shares with the one before.
GONE, KEPT = "xylographers", "quizzically"


def indexed(state):
    """The bytes of the Inbox's word index."""
    [file] = [f for f in state.glob("v3/do/*Inbox/*.sqlite") if f.stem != "metadata"]
    with closing(sqlite3.connect(f"{file.as_uri()}?mode=ro", uri=True)) as db:
        return b"".join(block for (block,) in db.execute("SELECT block FROM message_words_data"))


@pytest.mark.slow
def test_a_backup_is_restored_without_what_the_bucket_records(datspace, tmp_path):
    project, port, state = starter(tmp_path / "site", bands=["io"]), free_port(), tmp_path / "state"
    api, backup = f"http://localhost:{port}", tmp_path / "backup.jsonl"
    serve = partial(dev, project.root, port, "--state", state, env=os.environ | SECRETS)
    call = partial(httpx.request, trust_env=False, timeout=60)

    def owner(*words):
        ran = datspace(*words, "--json", "--api", api, OWNER_TOKEN=SECRETS["OWNER_TOKEN"])
        assert ran.code == 0, ran.err
        return ran.json

    def admin(method, path, body=None):
        headers = bearer(SECRETS["OWNER_TOKEN"])
        return call(method, api + path, json=body, headers=headers).raise_for_status().json()

    def send(word, token):
        return call(
            "POST", f"{api}/api/transmit", json=MESSAGE | {"body": word}, headers=bearer(token)
        )

    def assert_withdrawn():
        assert [m["id"] for m in admin("GET", "/admin/export/messages")["rows"]] == [kept]
        assert send("Again", token["token"]).status_code == 401
        assert call("GET", link).status_code == 404
        assert [rule["text"] for rule in owner("rule", "list")["rules"]] == ["spam.example"]
        assert GONE not in str(admin("GET", "/admin/export/payloads"))
        assert GONE[2:].encode() not in indexed(state) and KEPT[2:].encode() in indexed(state)

    with serve():
        token = admin("POST", "/admin/tokens", {"label": "agent", "scope": ["transmit"]})
        replies = [send(word, token["token"]).raise_for_status() for word in (GONE, KEPT)]
        gone, kept = (reply.json()["id"] for reply in replies)
        links = f"/admin/receipts/{replies[1].headers[RECEIPT_HEADER]}/links"
        link = admin("POST", links, {})["url"]
        assert call("GET", link).status_code == 200 and GONE[2:].encode() in indexed(state)
        owner("backup", "now")
        owner("backup", "download", "--to", backup)
        owner("inbox", "--delete", gone)
        owner("token", "revoke", token["id"])
        admin("DELETE", links)
        owner("rule", "add", "ban", "spam.example")
        assert_withdrawn()
    assert GONE in backup.read_text()
    for store in ("do", "d1"):
        shutil.rmtree(state / "v3" / store)
    with serve("--restore", backup) as serving:
        assert "is on record, and stays so" in serving.printed()
        assert_withdrawn()
