"""The backups in R2: made daily, whole after any kill, counted, and named by an erasure."""

import itertools
import json
import random
import subprocess
import time
from contextlib import suppress
from pathlib import Path

import pytest

from datspace_ai.features.backup import writer
from datspace_ai.features.backup.bucket import DAY_SECONDS, Backups
from datspace_cli import Failure
from datspace_cli.backup.export_file import Export
from datspace_contract.core.errors import unavailable
from datspace_objects.budget.jobs import RETRY_MS
from support.backups import assert_every_reference_holds, rows_of
from support.calls import MESSAGE, json_call
from support.command import starter
from support.console import signed_in, texts
from support.interleaving import Killed, before_each_step, jitter, together
from support.mixed_load import Load, assert_each_message_can_be_erased, restored_from
from support.network import OWNER, new_client
from support.receipts import by_json


@pytest.fixture(autouse=True)
def small_pieces(network, monkeypatch):
    """So that a few rows take several turns and pieces. A waiting command lets alarms ring."""
    monkeypatch.setattr(writer, "PIECE_BYTES", 3000)
    monkeypatch.setattr(writer, "PAGES_IN_A_TURN", 6)
    network.ports.blobs.smallest_piece = 3000
    monkeypatch.setattr(time, "sleep", lambda seconds: network.pass_time(1))


@pytest.fixture
def keep(network, monkeypatch):
    return lambda count: monkeypatch.setitem(vars(network.network.site), "keep_backups", count)


def status(network):
    return network.owner("GET", "/admin/backups")


def days(network):
    return [int(backup["id"][8:10]) for backup in status(network)["backups"]]


def newest(network):
    reply = network.http.get(f"/admin/backups/{status(network)['backups'][0]['id']}", headers=OWNER)
    (path := Path("newest.jsonl")).write_bytes(reply.raise_for_status().content)
    return Export.open(path)


def keys(network):
    return network.wait_for(network.app.services.get(Backups).keys())


def take_turn(network):
    return network.app.services.get(writer.BackupWriter).work()


def sent(network, body="Words to forget, all of them."):
    return json_call(network, "transmit", MESSAGE | {"body": body}, new_client()).json()["id"]


def test_a_deploy_starts_one_a_day_and_the_newest_seven_stay(network, run):
    network.pass_time(DAY_SECONDS - 1)
    assert network.ports.blobs.kept == {}
    network.deploy()
    network.pass_time(8 * DAY_SECONDS + 1)
    assert days(network) == [10, 9, 8, 7, 6, 5, 4]
    assert len(network.ports.blobs.kept) == 7 + 2 and not network.ports.blobs.uploads
    done = run("backup", "list")
    assert done.out.splitlines()[-1].endswith("bytes  until about 2026-11-11T12:00Z")
    assert "Each is kept for 7 days. The next is due at 2026-11-11T12:00Z." in done.err


def test_the_number_is_a_setting_and_zero_leaves_it_all_to_the_owner(network, run, keep):
    keep(2)
    network.pass_time(3 * DAY_SECONDS)
    assert days(network) == [4, 3]
    keep(0)
    network.pass_time(3 * DAY_SECONDS)
    assert "until it is deleted" in run("backup", "now").out
    assert days(network) == [7, 4, 3]
    assert "Daily backups are off" in run("backup", "list").err


@pytest.mark.parametrize("command", ["backup download", "export"])
def test_git_passes_over_what_is_saved_in_a_project(run, tmp_path, monkeypatch, command):
    monkeypatch.chdir(starter(tmp_path / "site", bands=["io"]).root)
    subprocess.run(["git", "init", "-q"], check=True)
    run("backup", "now")
    saved = run(*command.split(), "--json").json["file"]
    assert subprocess.run(["git", "check-ignore", "-q", saved], check=False).returncode == 0


def test_a_backup_is_made_downloaded_and_restored_with_commands(network, run):
    Load(network, 1).run(8)
    assert "Make one with" in run("backup", "download", code=1).err
    made = run("backup", "now", "--json").json
    saved = run("backup", "download", "--json").json
    path = Path(saved["file"])
    assert path.name == f"datspace-backup-{made['id']}.jsonl"
    assert (path.stat().st_size, path.stat().st_mode & 0o777) == (made["bytes"], 0o600)
    exported = run("export", "now.jsonl", "--json").json
    # The download and the export have since entered the trail.
    assert exported["counts"].pop("trail") > saved["counts"].pop("trail")
    assert exported == saved | {"file": "now.jsonl"}
    assert "exists" in run("backup", "download", code=2).err
    with restored_from(path) as new:
        assert len(assert_every_reference_holds(new)) == saved["counts"]["invocations"]


def test_an_id_may_be_cut_short_and_reaches_nothing_else_in_the_bucket(network, run):
    first, second = (run("backup", "now", "--json").json["id"] for _ in range(2))
    assert "Several backups start" in run("backup", "delete", "2026-11", code=1).err
    assert "no finished backup" in run("backup", "download", "1999", code=1).err
    network.ports.blobs.kept |= {"backups/notes.jsonl": "", "backups/2026-99-99T000000Z.jsonl": ""}
    for id, method in itertools.product(("work%2Fasked", "notes", "%20"), ("GET", "DELETE")):
        assert (
            network.http.request(method, f"/admin/backups/{id}", headers=OWNER).status_code == 404
        )
    assert network.http.get(f"/admin/backups/{second[:-1]}", headers=OWNER).is_success
    assert run("backup", "delete", first, "1999", code=1).out == ""
    assert run("backup", "delete", first[:-1], first).out == f"Deleted {first}\n"
    assert [backup["id"] for backup in status(network)["backups"]] == [second]


@pytest.mark.parametrize("damage", ["changed", "line lost", "cut off"])
def test_a_damaged_backup_is_refused(network, run, damage):
    sent(network)
    run("backup", "now")
    lines = (path := newest(network).path).read_text().splitlines(keepends=True)
    damaged = {
        "changed": [line.replace("Words", "Birds") for line in lines],
        "line lost": [lines[0], *lines[2:]],
        "cut off": lines[:-1],
    }
    path.write_text("".join(damaged[damage]))
    with pytest.raises(Failure, match=r"changed after it was written|cut off"):
        Export.open(path)


@pytest.mark.parametrize(
    "seed", [0, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(1, 60))]
)
def test_a_backup_under_mixed_load_restores_whole(network, run, seed):
    load, ended = Load(network, seed), []
    load.run(8)
    erased_before = list(load.erased)
    network.owner("POST", "/admin/backups")

    async def back_up():
        await load.step()
        while await take_turn(network) == network.clock.now():
            pass
        ended.append(True)

    async def client():
        for _ in range(15):
            if not ended:
                await load.step()

    with jitter(network, load.chance):
        together(network, back_up(), *(client() for _ in range(4)))
    saved = newest(network)
    assert saved.gaps == {}
    assert not [text for text in erased_before if text in saved.path.read_text()]
    with restored_from(saved.path) as new:
        assert 0 < len(assert_every_reference_holds(new)) < len(rows_of(network, "invocations"))
        assert_each_message_can_be_erased(new, at_least=0)


@pytest.mark.slow
@pytest.mark.parametrize("fault", [Killed(), unavailable("Down.", "Wait.")], ids=["kill", "outage"])
def test_a_fault_at_any_step_leaves_only_whole_backups(network, run, keep, fault):
    keep(1)
    token, chance = network.mint("transmit")["token"], random.Random(7)
    by_json(network, "transmit", MESSAGE, token)

    async def strike():
        if next(taken) == steps:
            raise fault

    async def ring():
        with suppress(Killed):
            await network.objects.pass_time(1)

    for steps in itertools.count():
        network.clock.advance(DAY_SECONDS)  # so that the one before it goes
        network.owner("POST", "/admin/backups")
        taken = itertools.count()
        with before_each_step(network, strike):
            network.wait_for(ring())
        # The second try reads other bytes than the first did.
        network.sql("Inbox").execute("UPDATE messages SET name = ?", ["n" * chance.randrange(900)])
        network.pass_time(RETRY_MS / 1000 + 1)
        after = status(network)
        assert (after["running"], len(after["backups"]), "failure" in after) == (False, 1, False)
        assert newest(network).counts["payloads"] == 1
        assert not [key for key in network.ports.blobs.kept if "tail" in key]
        if next(taken) <= steps:
            break
    assert steps > 40


def test_those_who_ask_together_share_one_and_a_later_one_gets_its_own(network, run):
    for _ in range(3):
        assert network.owner("POST", "/admin/backups")["running"] is True
    network.wait_for(take_turn(network))
    sent(network)
    assert run("backup", "now", "--json").json["id"] == "2026-11-01T120001Z"
    assert len(days(network)) == 2 and newest(network).counts["messages"] == 1


def test_a_failure_is_told_and_tried_again_and_no_backup_goes_for_it(network, run, keep):
    keep(1)
    good = run("backup", "now", "--json").json["id"]
    network.ports.database.is_down = True
    network.clock.advance(DAY_SECONDS)
    assert "is not answering" in run("backup", "now", code=1).err
    assert good in run("backup", "list", code=1).out
    network.ports.database.is_down = False
    network.pass_time(writer.RETRY_SECONDS)
    assert good not in run("backup", "list").out


def test_a_broken_ledger_does_not_push_out_the_backups_that_restore(network, run, keep):
    keep(1)
    good = run("backup", "now", "--json").json["id"]
    network.sql("Ledger").executescript(
        "DROP TRIGGER events_no_update; UPDATE events SET data = '{}' WHERE seq = 2"
    )
    assert "event 2 does not match its hash" in run("backup", "now", code=1).err
    network.pass_time(DAY_SECONDS + 3600)
    assert [b["id"] for b in status(network)["backups"] if "bytes" in b] == [good]
    assert len(network.ports.blobs.uploads) == 1


def test_an_upload_that_r2_has_dropped_is_begun_again(network, run):
    network.owner("POST", "/admin/backups")
    network.wait_for(take_turn(network))
    network.ports.blobs.uploads.clear()
    network.pass_time(DAY_SECONDS)
    assert newest(network).at.startswith("2026-11-02")


@pytest.mark.parametrize("stored", ["{", "[]", '{"run": {"of": "a later release"}}'])
def test_progress_that_cannot_be_read_stops_no_erasure_and_no_backup(network, run, stored):
    network.ports.blobs.kept[keys(network).progress] = stored
    assert network.owner("DELETE", f"/admin/messages/{sent(network)}")["backups"] == []
    assert run("backup", "now", "--json").json["bytes"]


def test_a_backup_that_was_begun_before_a_deploy_is_begun_again(network, run):
    sent(network)
    network.owner("POST", "/admin/backups")
    kept, own = network.ports.blobs.kept, keys(network)
    begun = {"id": "2026-11-01T115900Z", "upload": "1", "parts": {"follow_ups": 4}, "digest": "0"}
    kept[own.progress] = json.dumps({"run": begun, "answered": kept[own.asked]})
    network.pass_time(1)
    assert days(network) == [1] and newest(network).counts["messages"] == 1


def test_a_failure_is_forgotten_once_no_backup_is_owed(network, run):
    run("backup", "now")
    network.ports.blobs.kept[keys(network).progress] = json.dumps(
        json.loads(network.ports.blobs.kept[keys(network).progress])
        | {"failure": {"at": "2026-11-01T12:00:01.000Z", "message": "Down.", "fix": "Wait."}}
    )
    network.wait_for(take_turn(network))
    assert "failure" not in status(network) and len(days(network)) == 1


def test_reerase_names_the_backups_too(network, run):
    del network.settings["LEDGER_KEY"]  # so that the older file forks no signed history
    id = sent(network)
    run("backup", "now")
    older = newest(network).path
    network.owner("DELETE", f"/admin/messages/{id}")
    run("export", "newer.jsonl")
    with restored_from(older) as new:
        new.owner("POST", "/admin/backups")
        new.pass_time(1)
        done = run("reerase", "newer.jsonl", "--api", new.url, "--json")
        assert done.json["backups"] == status(new)["backups"] != []
        assert "still hold the text" in done.err


def test_an_erasure_names_the_backups_that_hold_the_text_and_when_each_goes(network, run, keep):
    def holding():
        kept = network.ports.blobs.kept.items()
        return [key[8:26] for key, value in kept if "Words to forget" in str(value)][::-1]

    keep(4)
    network.pass_time(DAY_SECONDS + 60)
    # The oldest copy is in a failed call, a day before the message.
    failed = MESSAGE | {"body": "Words to forget, all of them.", "x": 1}
    by_json(network, "transmit", failed, network.mint("transmit")["token"])
    network.pass_time(DAY_SECONDS)
    id = sent(network)
    network.pass_time(DAY_SECONDS)
    done = run("inbox", "--delete", id, "--json")
    named = done.json["backups"]
    assert [b["id"] for b in named] == holding() == ["2026-11-04T120000Z", "2026-11-03T120000Z"]
    assert [b["until"][:13] for b in named] == ["2026-11-08T12", "2026-11-07T12"]
    assert "2026-11-03T120000Z" in done.err and "until about 2026-11-07T12:00Z" in done.err
    network.pass_time(3 * DAY_SECONDS - 61)
    assert len(holding()) == 2
    network.pass_time(1)
    assert len(holding()) == 1
    network.pass_time(DAY_SECONDS)
    assert holding() == []


def test_an_erasure_names_a_backup_that_is_being_written_and_outlives_r2(network, run):
    ids = [sent(network, body) for body in ("One", "Two", "Three")]
    assert network.owner("DELETE", f"/admin/messages/{ids[0]}")["backups"] == []
    network.owner("POST", "/admin/backups")
    network.wait_for(take_turn(network))
    assert "being written" in run("inbox", "--delete", ids[1]).err
    network.ports.blobs.is_down = True
    assert "could not be listed" in run("inbox", "--delete", ids[2]).err
    assert rows_of(network, "messages") == []


@pytest.mark.parametrize("way", ["erase", "erase-sender"])
def test_each_of_the_owners_ways_to_erase_names_them(network, run, way):
    browser, ids = signed_in(network), []
    for name in ("ada", "bo"):
        network.pass_time(DAY_SECONDS / 2)
        letter = MESSAGE | {"reply_to": f"{name}@example.com"}
        ids.append(json_call(network, "transmit", letter, new_client()).json()["id"])
        network.pass_time(DAY_SECONDS / 2 + 1)
    done = run("message", way, ids[1], "--json")
    assert [backup["id"] for backup in done.json["backups"]] == ["2026-11-03T120000Z"]
    assert "until about 2026-11-10T12:00Z" in done.err
    path = f"{ids[0]}/erase" if way == "erase" else "senders/erase"
    page = browser.post(f"/console/inbox/{path}", reply_to="ada@example.com")
    told = "2 backups made since 2026-11-02 12:00 UTC still hold the text, until about 2026-11-10"
    assert told in page.text


def test_without_r2_the_rest_runs_and_backups_say_what_they_need(network, run):
    network.ports.blobs.is_bound = False
    network.deploy()
    network.pass_time(2 * DAY_SECONDS)
    for command in ("list", "now", "download"):
        assert "R2 binding named PAYLOADS" in run("backup", command, code=1).err
    assert network.owner("DELETE", f"/admin/messages/{sent(network)}")["backups"] == []


def test_a_network_without_d1_or_a_key_is_backed_up(network, run):
    network.ports.database.is_bound = False
    del network.settings["LEDGER_KEY"]
    sent(network)
    run("backup", "now")
    saved = newest(network)
    assert saved.counts["messages"] == 1
    assert "checkpoint" not in json.loads(saved.path.read_text().partition("\n")[0])


def test_the_console_makes_lists_downloads_and_deletes_them(network, run):
    browser, path = signed_in(network), "/console/health/backups"
    assert texts(browser.get(path), ".empty") == ["There is no backup yet."]
    assert "One is being made" in browser.post(path).text
    network.pass_time(3600)
    page = browser.get(path)
    assert texts(page, ".rows h2") == ["2026-11-01 12:00 UTC"]
    assert texts(page, ".rows .meta")[0].endswith("kB · goes in 7 days")
    path += "/2026-11-01T120000Z"
    assert f'href="{path}"' in page.text.replace("&#x2f;", "/")
    file = browser.get(path)
    assert file.content == newest(network).path.read_bytes()
    assert file.headers["content-disposition"].startswith("attachment")
    assert texts(browser.post(f"{path}/delete"), ".rows h2") == []
    actions = [row["type"] for row in rows_of(network, "trail")]
    assert {"backup", "export", "delete-backup"} <= set(actions)


def test_health_tells_of_the_last_backup_and_the_ledgers_size(network, run, keep, monkeypatch):
    def finding(name="Backups"):
        [found] = (
            f for f in network.owner("GET", "/admin/health")["findings"] if f["name"] == name
        )
        return f"{found['state']}: {found['detail']}"

    assert finding() == "warning: None has been made yet."
    network.pass_time(DAY_SECONDS + 7200)
    assert finding().startswith("ok: The last was made 2 hours ago, and is ")
    network.clock.advance(2 * DAY_SECONDS)  # with no alarm
    assert finding().startswith("warning: The last was made 2 days ago")
    keep(0)
    assert finding().startswith("off: The last")
    network.ports.database.is_down = True
    run("backup", "now", code=1)
    assert finding().startswith("failing: The last try failed.")
    assert "The last try failed" in signed_in(network).get("/console/health/backups").text
    network.ports.blobs.is_bound = False
    assert finding() == "off: There is no bucket to keep them in."
    assert finding("Ledger").startswith(f"ok: It has {network.head()} events, in ")
    monkeypatch.setattr(network.objects.hosts["ledger"].sql, "size", lambda: 8_100_000_000)
    assert finding("Ledger").startswith("warning") and "8.1 GB of the 10.0 GB" in finding("Ledger")


@pytest.mark.usefixtures("run")  # It works in a temporary folder.
def test_one_that_has_yet_to_read_a_part_which_a_deploy_folded_begins_again(network):
    sent(network)
    network.wait_for(network.ports.blobs.put(keys(network).asked, "now"))
    network.wait_for(take_turn(network))
    progress = network.wait_for(writer.Progress.load(network.ports.blobs, keys(network)))
    progress.run.position.ends["message_keys"] = 1
    network.wait_for(progress.save(network.ports.blobs, keys(network)))
    for _ in range(8):
        network.wait_for(take_turn(network))
    assert "failure" not in status(network) and newest(network).counts["messages"] == 1
