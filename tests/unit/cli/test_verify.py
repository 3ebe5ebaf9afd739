"""`datspace verify`, against ledgers that lie."""

import json

import pytest

from support.command import playing, refusal, stub
from support.damage import UNGUARD
from support.forgery import Forgery
from support.tamperings import edit


@pytest.fixture
def ledger():
    forgery = Forgery(25, page_size=10)
    with stub(playing(forgery)) as server:
        forgery.url = server.url
        yield forgery


@pytest.mark.parametrize(
    ("kind", "tamper"),
    [
        ("truncated", lambda ledger: ledger.write(24)),
        ("rewritten", lambda ledger: ledger.write(25, tool="get_work")),
        ("rewritten", lambda ledger: ledger.write(40, tool="get_work")),
        ("key changed", lambda ledger: setattr(ledger, "key", Forgery(1).key)),
        ("unsigned", lambda ledger: setattr(ledger, "key", None)),
    ],
)
def test_a_sound_chain_that_is_not_the_earlier_one_is_caught(datspace, ledger, kind, tamper):
    verify = ("verify", "--json", "--api", ledger.url)
    assert datspace(*verify).code == 0
    tamper(ledger)
    for _ in range(2):
        ran = datspace(*verify)
        assert (ran.code, json.loads(ran.out)["kind"]) == (1, kind) and "--trust-anew" in ran.err
    assert datspace(*verify, "--trust-anew").code == 0
    assert datspace(*verify).code == 0


def test_an_edited_event_is_named_and_trusting_anew_does_not_excuse_it(datspace, ledger):
    ledger.events[11]["data"]["tool"] = "edited"
    ran = datspace("verify", "--json", "--trust-anew", "--api", ledger.url)
    assert (ran.code, json.loads(ran.out)["seq"]) == (1, 12)


def test_a_returning_reader_is_told_the_event_and_not_to_trust_anew(datspace, ledger):
    datspace("verify", "--api", ledger.url)
    edit(ledger)
    ledger.sign_as_served()
    ran = datspace("verify", "--api", ledger.url)
    assert "Broken." in ran.err and "event 12 does not match" in ran.err
    assert "--trust-anew" not in ran.err


def test_a_cut_is_named_and_trusting_anew_keeps_the_evidence(datspace, ledger, tmp_path):
    kept = datspace("verify", "--json", "--api", ledger.url).json["checkpoint"]
    ledger.write(20)
    assert "events 21 to 25 are missing" in datspace("verify", "--api", ledger.url).err
    ran = datspace("verify", "--trust-anew", "--api", ledger.url)
    [former] = (tmp_path / "memory").glob("*.former")
    assert former.name in ran.err and json.loads(former.read_text())["checkpoint"] == kept


def test_a_damaged_row_is_named_and_the_other_commands_show_it(datspace, memory, monkeypatch):
    def interrupt(follower):
        raise KeyboardInterrupt

    memory.deploy()
    damage = f"UPDATE events SET data = 'tampered', hash = 7 WHERE seq = {memory.head()}"
    memory.sql("Ledger").executescript(UNGUARD + damage)
    monkeypatch.setattr("datspace_cli.client.feed.Follower._listen", interrupt)
    with memory.taking_every_request():
        ran = datspace("verify", "--json", "--api", memory.url)
        assert (ran.code, json.loads(ran.out)["seq"]) == (1, memory.head())
        for command in ("watch", "ledger"):
            assert "damaged=tampered" in datspace(command, "--api", memory.url).out


def test_a_key_can_be_demanded_at_first_sight(datspace, ledger):
    key = Forgery(1).body("/ledger/key", {})
    assert datspace("verify", "--key", key, "--api", ledger.url).code == 1
    assert (
        datspace("verify", "--key", ledger.body("/ledger/key", {}), "--api", ledger.url).code == 0
    )


@pytest.mark.parametrize(("sound", "damaged"), [("}", ""), (r"\n25\n", r"\n26\n")])
def test_damaged_memory_is_neither_a_first_visit_nor_the_ledgers_fault(
    datspace, ledger, tmp_path, sound, damaged
):
    datspace("verify", "--api", ledger.url)
    [kept] = (tmp_path / "memory").iterdir()
    kept.write_text(kept.read_text().replace(sound, damaged))
    assert "is damaged. Replace it" in datspace("verify", "--api", ledger.url).err


def test_a_rate_limit_is_waited_out(datspace):
    limited = iter([False, False, True, True, False, True])
    serve, wait = playing(Forgery(25, page_size=10)), refusal(429, "x", {"retry-after": "0"})
    with stub(lambda asked: wait if next(limited, False) else serve(asked)) as server:
        assert datspace("verify", "--json", "--api", server.url).json["events"] == 25
