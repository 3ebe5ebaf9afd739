"""An export is one moment, whatever runs beside it, and a restore says what it brings back."""

import itertools
import json
from pathlib import Path

import httpx
import pytest

from datspace_cli import Failure
from datspace_cli.backup.export_file import Export
from datspace_cli.backup.index import Index
from datspace_cli.client.connection import Connection
from support.backups import assert_every_reference_holds, restore, rows_of, write_with_no_cut
from support.calls import MESSAGE, json_call
from support.interleaving import stored_text
from support.memory_app import MemoryNetwork
from support.mixed_load import LARGE, Load, assert_each_message_can_be_erased, restored_from
from support.network import OWNER, bearer, new_client
from support.receipts import by_json, read


def test_the_command_ends_under_steady_calls_and_its_export_is_whole(network, run, monkeypatch):
    load, real, requests = Load(network, 14), Connection.send, itertools.count()
    load.run(8)

    def after_more_calls(*arguments, **more):
        assert next(requests) < 30, "the export chases the newest rows"
        load.run(2)
        return real(*arguments, **more)

    with monkeypatch.context() as patch:
        patch.setattr(Connection, "send", after_more_calls)
        saved = run("export", "--json").json
    assert saved["gaps"] == {}
    assert saved["counts"]["erased_messages"] > 0
    with restored_from(Path(saved["file"])) as new:
        assert len(assert_every_reference_holds(new)) == saved["counts"]["invocations"]
        assert_each_message_can_be_erased(new)


def test_a_row_that_follows_a_deleted_last_row_is_outside_the_cut(network):
    token = network.mint("transmit")["token"]
    first = json_call(network, "transmit", MESSAGE, bearer(token)).json()["id"]
    cut = network.owner("GET", "/admin/export")["cut"]
    network.owner("DELETE", f"/admin/messages/{first}")
    by_json(network, "transmit", MESSAGE, token)
    for part in ("messages", "payloads", "reviews"):
        assert network.owner("GET", f"/admin/export/{part}?through={cut[part]}")["rows"] == []
    assert len(rows_of(network, "messages")) == len(rows_of(network, "payloads")) == 1


def test_a_torn_export_of_the_release_is_named_restored_and_erasable(
    network, run, tmp_path, capsys
):
    load = Load(network, 3)
    load.run(6)
    path = write_with_no_cut(network, tmp_path / "torn.jsonl", lambda part: load.run(3))
    gaps = Export.open(path).gaps
    assert {"events whose receipt is missing", "payloads whose receipt is missing"} <= set(gaps)
    with restored_from(path) as new:
        assert f"{gaps['events whose receipt is missing']} events whose" in capsys.readouterr().err
        listed = {row["id"] for row in rows_of(new, "messages")}
        for row in rows_of(new, "payloads"):
            assert json.loads(row["text"])["response_full"]["body"].get("id") in {None, *listed}
        assert_each_message_can_be_erased(new)


@pytest.mark.parametrize("part", ["messages", "follow_ups"])
@pytest.mark.parametrize(("first", "count"), [("kept", 0), ("lost", 1)])
def test_a_follow_up_needs_its_first_message_in_either_form_of_file(part, first, count):
    index = Index([{"part": "messages", "rows": [{"id": "kept"}]}])
    index.add(part, [{"id": "later", "conversation_id": first}])
    assert index.gaps() == ({"follow-ups whose first message is missing": 1} if count else {})


@pytest.mark.parametrize("source", ["file", "network", "file of the release"])
def test_a_restore_with_no_record_lists_what_it_brings_back_and_reerase_undoes_it(
    network, run, tmp_path, capsys, monkeypatch, source
):
    agent, leaked = network.mint("transmit"), network.mint("search")
    letters = {name: MESSAGE | {"body": f"{name} words"} for name in ("late", "gone", "kept")}
    failed = by_json(network, "transmit", letters["late"] | LARGE, agent["token"])
    gone, kept = (
        json_call(network, "transmit", letters[name], new_client()).json()["id"]
        for name in ("gone", "kept")
    )
    run("export", tmp_path / "old.jsonl")
    late = json_call(network, "transmit", letters["late"], bearer(agent["token"])).json()["id"]
    run("inbox", "--delete", gone, "--delete", late)
    run("token", "revoke", leaked["id"])
    newer = tmp_path / "new.jsonl"
    if source == "file of the release":
        write_with_no_cut(network, newer, lambda part: None)
    else:
        run("export", newer)
    monkeypatch.setenv("DATSPACE_TRUST_DIR", str(tmp_path / "elsewhere"))
    monkeypatch.setattr("datspace_cli.backup.revived.timestamp", lambda: "2026-11-02")
    with restored_from(tmp_path / "old.jsonl") as new:
        said = capsys.readouterr().err.partition("Restoring ")[0]
        assert "datspace reerase NEWER --api http://localhost:8787" in said
        assert f"token {leaked['id']}" in said and f"message {gone}" in said
        new.pass_time(1)
        since = json_call(new, "transmit", MESSAGE, new_client()).json()["id"]
        if source == "network":
            newer, by_port = "http://localhost:8788", {8787: new, 8788: network}
            exchange = staticmethod(lambda sent: by_port[sent.url.port]._exchange(sent))
            httpx.HTTPTransport.handle_request = exchange  # undone with the restored network
        done = run("reerase", newer, "--json").json
        assert (done["deleted"], done["erasedReceipts"]) == ([gone], [failed])
        assert done["revoked"] == [leaked["id"]]
        assert {row["id"] for row in rows_of(new, "messages")} == {kept, since}
        assert "gone words" not in stored_text(new) and "late words" not in stored_text(new)
        assert "Nothing that is gone" in run("reerase", newer).out


def test_reerase_ends_links_and_redoes_bans_once(network, run, tmp_path, monkeypatch):
    def ban(network, text):
        return network.owner("POST", "/admin/rules", {"kind": "ban", "text": text})["rule"]["seq"]

    def share(network, id):
        return network.owner("POST", f"/admin/receipts/{id}/links", {})["url"]

    def redone(file):
        done = run("reerase", tmp_path / file, "--json").json
        return done["unshared"], done["banned"], done["unbanned"]

    token = network.mint("transmit")["token"]
    ended, kept = (by_json(network, "transmit", {"body": body}, token) for body in "ab")
    network.owner("DELETE", f"/admin/receipts/{kept}/links")  # before its present link
    links = [share(network, ended), share(network, kept)]
    lifted, _ = ban(network, "lifted.example"), ban(network, "kept.example")
    run("export", tmp_path / "old")
    network.owner("DELETE", f"/admin/receipts/{ended}/links")
    for seq in (lifted, ban(network, "brief.example")):
        network.owner("POST", f"/admin/rules/{seq}/retire")
    ban(network, "late.example")
    run("export", tmp_path / "new")
    assert redone("old") == ([], [], [])
    with MemoryNetwork() as other:
        other.pass_time(3600)
        other.deploy()
        ban(other, "other.example")
        write_with_no_cut(other, tmp_path / "other", lambda part: None)
    assert redone("other") == ([], [], [])
    monkeypatch.setenv("DATSPACE_TRUST_DIR", str(tmp_path / "elsewhere"))
    with restored_from(tmp_path / "old") as new:
        assert redone("new") == ([ended], ["late.example"], ["lifted.example"])
        links.append(share(new, ended))
        new.owner("POST", f"/admin/rules/{ban(new, 'late.example')}/retire")
        assert redone("new") == ([], [], [])
        assert [new.http.get(link).status_code for link in links] == [404, 200, 200]
        rules = new.owner("GET", "/admin/rules")["rules"]
        assert [rule["text"] for rule in rules if not rule.get("retired_by")] == ["kept.example"]


def test_reerase_takes_nothing_on_the_word_of_an_older_or_another_network(network, run, tmp_path):
    for name in ("older", "last"):
        network.pass_time(1)
        json_call(network, "transmit", MESSAGE, new_client())
        run("export", tmp_path / name)
    with MemoryNetwork() as other:
        other.pass_time(3600)
        json_call(other, "transmit", MESSAGE, new_client())
        write_with_no_cut(other, tmp_path / "other", lambda part: None)
    for name in ("older", "other"):
        assert run("reerase", tmp_path / name, "--json").json["deleted"] == []
    assert "There is no file" in run("reerase", "nothing.jsonl", code=2).err


def test_an_interrupted_restore_says_to_run_it_again_and_is_not_exported(
    network, run, tmp_path, capsys, monkeypatch
):
    id = by_json(network, "transmit", MESSAGE, network.mint("transmit")["token"])
    run("export", path := tmp_path / "export.jsonl")
    real = Connection.send

    def until_the_messages(connection, method, route, *arguments, **more):
        if route == "/admin/restore/messages":
            new.objects.hosts["inbox"].is_down = True
        return real(connection, method, route, *arguments, **more)

    with MemoryNetwork(settings={"RESTORE": "1"}) as new, new.taking_every_request():
        with monkeypatch.context() as patch:
            patch.setattr(Connection, "send", until_the_messages)
            with pytest.raises(Failure, match="not finished: run the same command again"):
                restore(new, path)
        assert "If this is interrupted, run the same command again" in capsys.readouterr().err
        new.objects.hosts["inbox"].is_down = False
        assert "run it again" in new.http.get("/admin/export", headers=OWNER).text
        assert "has no event for it yet" in run("receipt", id, code=1).err
        # Too early: the Inbox is still empty, which must not pass for an erasure.
        head = {"seq": 9, "hash": "9" * 64}
        assert new.http.post("/admin/restore", json=head, headers=OWNER).status_code == 409
        restore(new, path)
        [receipt] = assert_every_reference_holds(new)
        assert receipt["commitment"] == read(network, id)["commitment"]


def test_a_worker_that_gives_no_cut_needs_a_deploy(network, run, monkeypatch):
    real = Connection.read

    def without_cut(*arguments):
        return {k: v for k, v in real(*arguments).items() if k not in ("cut", "tombstones")}

    monkeypatch.setattr(Connection, "read", without_cut)
    assert "needs a deploy" in run("export", "uncut.jsonl", code=1).err
    assert not list(Path().glob("*uncut*"))


def test_a_network_without_d1_exports_restores_and_erases_again(network, run):
    network.ports.database.is_bound = False
    id = json_call(network, "transmit", MESSAGE, new_client()).json()["id"]
    run("export", "old.jsonl")
    run("inbox", "--delete", id)
    run("export", "new.jsonl")
    with MemoryNetwork(settings={"RESTORE": "1"}) as new, new.taking_every_request():
        new.ports.database.is_bound = False
        restore(new, Path("old.jsonl"))
        assert run("reerase", "new.jsonl").out == f"Deleted {id}\n"
