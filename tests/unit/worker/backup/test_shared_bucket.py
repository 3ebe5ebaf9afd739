"""A bucket outlives its networks: each prunes its own backups, and no restore undoes an erasure."""

import sys
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch

import pytest

from datspace_ai.features.backup import writer
from datspace_ai.features.backup.bucket import DAY_SECONDS
from datspace_cli import Failure
from datspace_cli.backup.export_file import Export
from datspace_contract.budget import BudgetApi
from datspace_objects.budget.jobs import RETRY_MS
from support.backups import assert_every_reference_holds, restore, rows_of
from support.calls import MESSAGE, json_call
from support.console import signed_in, texts
from support.interleaving import send, stored_text, together
from support.memory_app import MemoryNetwork
from support.mixed_load import LARGE, restored_from
from support.network import OWNER, bearer, new_client
from support.receipts import by_json

# Written before backups named their network, with a token, a receipt and a message.
RELEASED = Path(__file__).with_name("released_backup.jsonl")
pytestmark = pytest.mark.usefixtures("datspace")  # for its working folder


@contextmanager
def beside(old, **settings):
    """Another network on the same bucket, with the same secrets and signing key."""
    with MemoryNetwork(settings=settings, rate_limits=False) as new, new.taking_every_request():
        for shared in ("kept", "uploads", "_ids"):
            setattr(new.ports.blobs, shared, getattr(old.ports.blobs, shared))
        new.clock.advance(old.clock.now() - new.clock.now())
        yield new


@contextmanager
def restored_beside(old, path):
    with beside(old, RESTORE="1") as new:
        restore(new, path)
        yield new


def listed(network):
    return network.owner("GET", "/admin/backups")["backups"]


def back_up(network):
    network.owner("POST", "/admin/backups")
    network.pass_time(2)
    return download(network, listed(network)[0]["id"])


def download(network, id):
    reply = network.http.get(f"/admin/backups/{id}", headers=OWNER).raise_for_status()
    (path := Path(f"{id}.jsonl")).write_bytes(reply.content)
    return path


def sent(network, body, headers=None):
    return json_call(network, "transmit", MESSAGE | {"body": body}, headers or new_client()).json()


def works(network, token):
    return network.http.get("/api/search?q=tide", headers=bearer(token["token"])).is_success


def test_seven_in_a_row_take_none_of_the_weeks_and_each_goes_at_its_age(network):
    network.pass_time(7 * DAY_SECONDS + 3600)
    week = {backup["id"] for backup in listed(network)}
    for _ in range(7):
        back_up(network)
    promised = {backup["id"]: backup["until"] for backup in listed(network)}
    assert len(week) == 7 and week < set(promised) and len(promised) == 14
    for day in range(9, 17):
        network.pass_time(DAY_SECONDS)
        left = {id for id, until in promised.items() if until[:10] > f"2026-11-{day:02}"}
        assert left == promised.keys() & {backup["id"] for backup in listed(network)}
    assert not left


@pytest.mark.parametrize("kind", ["new", "restored", "only its Ledger wiped"])
def test_another_network_prunes_none_and_can_download_them(network, run, kind):
    sent(network, "The only copy")
    network.pass_time(3 * DAY_SECONDS)
    oldest = download(network, listed(network)[-1]["id"])
    with beside(network, RESTORE="1" if kind == "restored" else None) as new:
        if kind == "restored":
            restore(new, oldest)
        elif kind != "new":
            for store in ("Inbox", "Budget"):
                network.sql(store).backup(new.sql(store))
        new.deploy()
        new.pass_time(10 * DAY_SECONDS)
        others = [backup for backup in listed(new) if backup.get("other")]
        assert [(one["id"][8:10], "until" in one) for one in others] == [
            (day, False) for day in ("04", "03", "02")
        ]
        assert run("backup", "list").out.count("by another network") == 3
        assert run("backup", "download", "2026-11-02", "--json").json["counts"]["messages"] == 1
        assert (
            "The bucket has 3 by another network"
            in new.http.get("/admin/health", headers=OWNER).text
        )
        assert len(texts(signed_in(new).get("/console/health/backups"), ".rows .tag")) == 3


def test_a_half_written_one_is_left_to_its_network_and_its_text_goes(network, monkeypatch):
    monkeypatch.setattr(writer, "PAGES_IN_A_TURN", 1)
    sent(network, "Words of the old network")
    network.owner("POST", "/admin/backups")
    for _ in range(2):
        network.wait_for(network.app.services.get(writer.BackupWriter).work())
    assert "Words of the old network" in str(network.ports.blobs.kept)
    with beside(network) as new:
        assert listed(new) == []
        new.deploy()
        assert "messages" not in Export.open(back_up(new)).counts
        assert "Words of the old network" in str(new.ports.blobs.kept)
        new.pass_time(3 * DAY_SECONDS)
        assert "Words of the old network" not in str(new.ports.blobs.kept)


def test_two_networks_that_back_up_in_the_same_second_keep_one_each(network):
    sent(network, "Of the first")
    with beside(network) as new:
        for one in (network, new):
            one.owner("POST", "/admin/backups")
        turns = (one.app.services.get(writer.BackupWriter) for one in (network, new))
        together(network, *(turn.work() for turn in turns))
        network.pass_time(1)
        new.pass_time(1)
        for one, count in ((network, 1), (new, 0)):
            own, other = listed(one)
            assert own["at"] == other["at"]
            assert Export.open(download(one, own["id"])).counts.get("messages", 0) == count


def test_a_backup_of_the_release_is_listed_kept_downloaded_and_restored(network, run, capsys):
    network.ports.blobs.kept["backups/2026-11-01T120000Z.jsonl"] = RELEASED.read_bytes()
    network.pass_time(10 * DAY_SECONDS)
    assert "2026-11-01T120000Z  3,784 bytes  until it is deleted" in run("backup", "list").out
    path = Path(run("backup", "download", "2026-11-01", "--json").json["file"])
    assert path.read_bytes() == RELEASED.read_bytes()
    with restored_beside(network, path) as new:
        assert len(assert_every_reference_holds(new)) == len(rows_of(new, "messages")) == 1
        assert "These will be live again:" in capsys.readouterr().err
        assert run("backup", "delete", "2026-11-01").out == "Deleted 2026-11-01T120000Z\n"


def test_backups_can_be_had_while_the_ledger_is_down(network, run):
    saved = back_up(network).read_bytes()
    network.objects.hosts["ledger"].is_down = True
    assert "2026-11-01T120000Z" in run("backup", "list", code=1).out
    assert Path(run("backup", "download", "--json").json["file"]).read_bytes() == saved


@pytest.mark.parametrize("case", ["backup", "export", "R2 was down", "restored twice"])
def test_a_revoked_token_and_an_ended_link_stay_so(network, run, capsys, case):
    leaked, kept = network.mint("search"), network.mint("search")
    receipts = [by_json(network, "transmit", {}, kept["token"]) for _ in range(2)]
    links = [network.owner("POST", f"/admin/receipts/{id}/links", {})["url"] for id in receipts]
    path = Path(run("export", "--json").json["file"]) if case == "export" else back_up(network)

    def withdraw(network):
        network.ports.blobs.is_down = case == "R2 was down"
        network.owner("POST", f"/admin/tokens/{leaked['id']}/revoke")
        network.owner("DELETE", f"/admin/receipts/{receipts[0]}/links")
        network.pass_time(1)
        network.ports.blobs.is_down = False
        network.pass_time(RETRY_MS / 1000)

    if case == "restored twice":
        with restored_beside(network, path) as between:
            withdraw(between)
    else:
        withdraw(network)
    with restored_beside(network, path) as new:
        assert [works(new, token) for token in (leaked, kept)] == [False, True]
        assert [new.http.get(link).status_code for link in links] == [404, 200]
        assert "live again" not in capsys.readouterr().err
        assert run("export", "after.jsonl", "--json").json["gaps"] == {}


def test_tokens_revoked_at_once_are_refused_before_the_restore_ends(network):
    tokens = [network.mint("search") for _ in range(12)]
    rows = rows_of(network, "tokens")
    paths = (f"/admin/tokens/{token['id']}/revoke" for token in tokens)
    together(network, *(send(network, "POST", path, OWNER) for path in paths))
    with beside(network, RESTORE="1") as new:
        new.owner("POST", "/admin/restore/tokens", {"rows": rows})
        assert [t["revoked"] for t in new.owner("GET", "/admin/tokens")["tokens"]] == [True] * 12


def test_a_restore_waits_for_a_record_that_cannot_be_read(network):
    path = back_up(network)
    with beside(network, RESTORE="1") as new:
        new.ports.blobs.is_down = True
        with pytest.raises(Failure, match="R2 bucket is not answering"):
            restore(new, path)


def test_with_no_record_a_terminal_is_shown_what_is_live_and_asked(network, capsys, monkeypatch):
    live, revoked = network.mint("search"), network.mint("search")
    network.owner("POST", f"/admin/tokens/{revoked['id']}/revoke")
    receipt = by_json(network, "transmit", {}, live["token"])
    network.owner("POST", f"/admin/receipts/{receipt}/links", {})
    id, path = sent(network, "Private words")["id"], back_up(network)
    monkeypatch.setattr("datspace_cli.backup.revived.timestamp", lambda: "2026-11-02")
    monkeypatch.setattr(sys.stdin, "isatty", lambda: True)
    with patch("typer.confirm", return_value=False), pytest.raises(Failure, match="Nothing was"):
        restored_from(path).__enter__()
    said = capsys.readouterr().err
    assert all(shown in said for shown in (live["id"], f"link to receipt {receipt}", id))
    assert not any(hidden in said for hidden in (revoked["id"], "Private", MESSAGE["reply_to"]))


@pytest.mark.parametrize("way", ["owner", "sender's key", "all of a sender's", "with no D1"])
def test_an_erased_conversation_stays_erased(network, way):
    network.ports.database.is_bound = has_d1 = way != "with no D1"
    holder = bearer(network.mint("transmit")["token"]) if has_d1 else None
    letter = MESSAGE | {"body": "Words to forget, all of them.", "reply_to": "bo@example.com"}
    json_call(network, "transmit", letter | LARGE, holder or new_client())  # refused
    first = json_call(network, "transmit", letter, holder or new_client()).json()
    network.owner("POST", f"/admin/conversations/{first['id']}/replies", {"body": "to forget"})
    kept = sent(network, "Words to keep")["id"]
    path = back_up(network)
    assert "to forget" in path.read_text()
    if way == "sender's key":
        keyed = {"id": first["id"], "key": first["key"]}
        json_call(network, "erase_message", keyed, new_client()).raise_for_status()
    elif way == "all of a sender's":
        network.owner("POST", "/admin/senders/erase", {"reply_to": "bo@example.com"})
    else:
        network.owner("DELETE", f"/admin/messages/{first['id']}")
    with beside(network, RESTORE="1") as new:
        new.ports.database.is_bound = has_d1
        restore(new, path)
        assert [row["id"] for row in rows_of(new, "messages")] == [kept]
        assert "to forget" not in back_up(new).read_text()
        new.ports.blobs.kept = {
            k: v for k, v in new.ports.blobs.kept.items() if "backups/" not in k
        }
        assert "to forget" not in stored_text(new)
        assert not has_d1 or len(assert_every_reference_holds(new)) == 2


def test_a_receipt_erased_by_itself_stays_erased(network):
    token = network.mint("transmit")["token"]
    ids = [by_json(network, "transmit", {"body": f"Try {n}"}, token) for n in range(12)]
    path = back_up(network)
    network.owner("POST", "/admin/erasures", {"receipts": ids[1:]})
    with restored_beside(network, path) as new:
        assert [row["invocation_id"] for row in rows_of(new, "payloads")] == ids[:1]


def test_bans_are_as_they_last_were_and_another_history_has_none_of_them(network):
    def ban(text):
        network.pass_time(1)
        return network.owner("POST", "/admin/rules", {"kind": "ban", "text": text})["rule"]["seq"]

    def lift(seq):
        network.pass_time(1)
        network.owner("POST", f"/admin/rules/{seq}/retire")

    def bans(network):
        rules = network.owner("GET", "/admin/rules")["rules"]
        return sorted(rule["text"] for rule in rules if not rule.get("retired_by"))

    lifted, again, _ = ban("lifted.example"), ban("again.example"), ban("kept.example")
    id, path = sent(network, "Spam")["id"], back_up(network)
    for seq in (lifted, again, ban("brief.example")):
        lift(seq)
    ban("again.example")
    lift(again)  # retired already, so it lifts nothing
    signed_in(network).post(f"/console/inbox/{id}/ban")
    with restored_beside(network, path) as new:
        assert bans(new) == sorted(["again.example", "kept.example", MESSAGE["reply_to"]])
    with beside(network) as other:
        other.deploy()
        with restored_beside(other, back_up(other)) as new:
            assert bans(new) == []


def test_words_that_were_deleted_stay_deleted(network, monkeypatch):
    def search(word):
        network.wait_for(network.ports.budget.call(BudgetApi.count_words, [("search", word, 1)]))

    monkeypatch.setitem(vars(network.network.site), "unanswered", True)
    search("deleted")
    before = back_up(network)
    network.owner("DELETE", "/admin/unanswered")
    network.pass_time(DAY_SECONDS)
    search("later")
    for path, words in ((before, []), (back_up(network), ["later"])):
        assert "unanswered" in Export.open(path).counts
        with restored_beside(network, path) as new:
            assert [row["word"] for row in rows_of(new, "unanswered")] == words
