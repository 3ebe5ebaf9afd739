"""`datspace verify` for a reader who comes back."""

import json

import httpx
import pytest

from support.bad_days import OLD_DAMAGE, PAGE, SPREAD_DAMAGE, STAND_INS, damage
from support.logs import bookmark, enlist, grow, named, reachable


@pytest.fixture
def network():
    with named("ada") as log, named("bo") as witness, reachable(log):
        log.deploy()
        grow(log, 1300 - log.head())
        enlist(witness, log)
        log.pass_time(5)
        yield log


@pytest.fixture
def verify(datspace, network):
    return lambda *flags: datspace("verify", "--api", network.url, *flags)


@pytest.fixture
def replies(network, monkeypatch):
    """By the start of a path: the status, body and type that are served in its place."""
    instead, exchange = {}, network._exchange

    def answer(sent):
        for start, (status, body, kind) in instead.items():
            if sent.url.raw_path.decode().startswith(start):
                return httpx.Response(status, text=body, headers={"content-type": kind})
        return exchange(sent)

    monkeypatch.setattr(network, "_exchange", answer)
    return instead


@pytest.fixture
def sampling(monkeypatch):
    monkeypatch.setattr("datspace_contract.verifier.audit.READ_WHOLE_UP_TO", 1000)


def lengthen(network, count):
    grow(network, count)
    network.pass_time(5)


def spoil_a_tile(network):
    """Returns what mends it."""
    network.http.get(f"{network.url}/ledger/tile/0/001")
    cached = network.ports.cache.kept
    [(url, (text, *more))] = [item for item in cached.items() if item[0].endswith("/0/001")]
    cached[url] = (text[4:8] + text[4:], *more)
    return cached.clear


@pytest.mark.parametrize(("script", "said"), OLD_DAMAGE.items())
def test_damage_to_old_events_is_named(network, verify, script, said):
    assert verify().code == 0
    damage(network, script)
    ran = verify()
    assert ran.code == 1 and said in ran.err


@pytest.mark.slow
def test_all_is_read_up_to_100000_and_then_the_verdict_says_how_much(network, verify):
    verify()
    lengthen(network, 100_000 - 1300)
    assert verify("--json").json["read"] == 100_000
    lengthen(network, 1)
    said = verify().out
    assert "No fault in the 10241 events that were read, of 100001: the 1 new" in said
    assert "The chain holds" not in said


def test_a_sampled_reading_ends_where_a_whole_one_does(network, verify, sampling):
    verify()
    lengthen(network, 2300)
    sampled = verify("--json").json
    assert (sampled.pop("sampled"), sampled["read"]) == (1024, 2300 + 1024)
    assert verify("--json").json["read"] == 7 * 512
    assert verify("--json", "--full").json == sampled | {"read": 3600, "extends": 3600}


@pytest.mark.parametrize(
    ("script", "said"),
    [
        *SPREAD_DAMAGE.items(),
        ("DELETE FROM events WHERE seq = 1300", "event 1300 is missing"),
        ("UPDATE events SET at = '' WHERE seq = 1350", "event 1350 does not match"),
    ],
)
def test_a_sampled_reading_names_what_it_meets(network, verify, sampling, script, said):
    verify()
    lengthen(network, 100)
    damage(network, script)
    assert said in verify().err


def test_a_fault_in_the_sample_stands_if_the_rest_cannot_be_read(
    network, verify, sampling, replies
):
    verify()
    damage(network, [*SPREAD_DAMAGE][1])
    replies["/ledger.json?limit"] = (503, PAGE, "text/html")
    assert "events 1 to 512 are not the ones signed" in verify().err


@pytest.mark.parametrize(
    ("more", "kind"), [(50, "truncated"), (100, "rewritten"), (900, "rewritten")]
)
def test_a_sampled_reading_catches_another_history(network, verify, sampling, more, kind):
    recover = bookmark(network, "ledger")
    lengthen(network, 100)
    assert verify().code == 0
    recover()
    grow(network, more, "get_work")
    network.pass_time(5)
    assert f"({kind})" in verify().err


@pytest.mark.parametrize("change", [('"peaks": [', '"peaks": ["00",'), ('"head": "', '"head": "0')])
def test_a_damaged_place_only_costs_a_whole_reading(verify, sampling, tmp_path, change):
    verify()
    [kept] = (tmp_path / "memory").iterdir()
    kept.write_text(kept.read_text().replace(*change))
    assert verify("--json").json["read"] == 1300


@pytest.mark.parametrize("is_returning", [False, True])
def test_a_fault_stays_until_a_full_check_passes(network, verify, datspace, replies, is_returning):
    mend = spoil_a_tile(network)
    assert not is_returning or verify().code == 0
    assert verify("--full").code == 1
    assert datspace("cite", "cv", "--api", network.url).code == 0
    for _ in range(2):
        ran = verify()
        assert ran.code == 1 and "tile/0/001 does not match" in ran.err

    mend()
    replies["/ledger/tile"] = (200, PAGE, "text/html")
    ran = verify("--json")
    assert json.loads(ran.out)["kind"] == "tiles" and "could not be checked again" in ran.err
    replies.clear()
    ran = verify()
    assert ran.code == 0 and "no longer stands" in ran.err
    assert "no longer stands" not in verify().err


def test_a_fault_that_a_sample_would_miss_stays(network, verify, sampling):
    verify()
    damage(network, "DELETE FROM events WHERE seq = 1200")
    assert [verify(*flags).code for flags in [(), ("--full",), (), ("--trust-anew",), ()]] == [
        0, 1, 1, 1, 1,
    ]  # fmt: skip


def test_a_damaged_record_of_a_fault_counts_until_the_reader_trusts_anew(network, verify, tmp_path):
    spoil_a_tile(network)
    verify("--full")
    [record] = (tmp_path / "memory").glob("*.fault")
    record.write_text("{")
    assert [verify(*flags).code for flags in [(), ("--trust-anew",), ()]] == [1, 0, 0]


def test_a_demand_that_is_not_met_is_not_kept_as_a_fault(verify, tmp_path):
    assert verify("--quorum", "2").code == 1
    assert not list((tmp_path / "memory").glob("*.fault"))


@pytest.mark.parametrize(
    "path",
    ["/", "/ledger.json"]
    + [f"/ledger/{name}" for name in ("key", "checkpoint", "consistency", "cosignatures")]
    + ["/ledger/tile/entries", "/ledger/tile/0", "/ledger/tile/1"],
)
def test_a_page_in_place_of_a_reply_is_no_fault(network, verify, replies, path):
    verify()
    lengthen(network, 1)
    for body, kind in STAND_INS:
        replies[path] = (200, body, kind)
        ran = verify("--full")
        assert ran.code == 1 and ran.err.startswith("datspace: Could not check."), ran.err


@pytest.mark.parametrize("path", ["/", "/ledger/checkpoint"])
def test_a_page_that_says_not_found_does_not_show_that_the_signing_stopped(verify, replies, path):
    verify()
    replies[path] = (404, PAGE, "text/html")
    assert "Could not check." in verify().err


@pytest.mark.parametrize("path", ["/ledger/tile", "/ledger/cosignatures"])
def test_an_older_worker_needs_a_deploy(verify, replies, path):
    replies[path] = (404, "{}", "application/json")
    ran = verify("--full")
    assert ran.code == 1 and "needs a deploy" in ran.err and "Broken" not in ran.err


@pytest.mark.parametrize("path", ["/api/cite", "/ledger/key"])
def test_cite_does_not_blame_a_citation_for_a_page(network, datspace, replies, path):
    for body, kind in STAND_INS:
        replies[path] = (200, body, kind)
        ran = datspace("cite", "cv", "--api", network.url)
        assert ran.code == 1 and "does not hold" not in ran.err


def test_a_key_that_bears_another_sites_name_does_not_speak_for_it(network, datspace):
    file = datspace("cite", "cv", "--json", "--api", network.url).json["file"]
    assert datspace("verify", file).out.startswith("https://ada.localhost published these words")
    key = network.http.get("/ledger/key").text
    assert datspace("verify", file, "--key", key).out.startswith("ada.test published these words")
