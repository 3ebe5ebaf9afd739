"""Old events move to R2, and nothing that a reader can ask for changes."""

import itertools
import sqlite3
from pathlib import Path

import pytest

from datspace_contract.core.errors import unavailable
from datspace_contract.verifier.chain import Chain
from support.backups import assert_every_reference_holds, restore
from support.console import signed_in
from support.damage import UNGUARD
from support.logs import ARCHIVING, checkpoint, grow, stored
from support.memory_app import MemoryNetwork
from support.network import SECRETS
from support.receipts import by_json, read

EDGES = (1, 2, 255, 256, 257, 600, 1023, 1024, 1025, 1400)
PATHS = [
    *("/ledger/checkpoint", "/live.json", "/ledger.json?limit=1000"),
    *(f"/ledger/proof/{seq}" for seq in EDGES),
    *(f"/ledger.json?limit={n}&before={seq}" for seq in EDGES for n in (3, 700)),
    *(f"/ledger/consistency?from={a}&to={b}" for a, b in itertools.combinations(EDGES, 2)),
    *(f"/ledger/tile/{level}/{n}" for level in (0, "entries") for n in ("000", "003.p/7", "004")),
    "/ledger/tile/1/000.p/5",
]


class Crash(BaseException):
    pass


@pytest.fixture
def network():
    """1,400 events, of which 1,024 will move at the next alarm. `receipt` is among those."""
    with MemoryNetwork(settings=ARCHIVING, rate_limits=False) as fresh:
        fresh.deploy()
        fresh.receipt = by_json(fresh, "search", {"q": "tide"}, fresh.mint("search")["token"])
        grow(fresh, 600)
        fresh.deploy("abcdef1")
        grow(fresh, 1400 - fresh.head())
        with fresh.taking_every_request():
            yield fresh


def replies(network, paths=PATHS):
    network.ports.cache.kept.clear()
    return {path: network.http.get(path).raise_for_status().content for path in paths}


def calls_kept(network):
    return network.query("Ledger", "SELECT min(seq) FROM events WHERE type = 'agent.call'")[0][0]


def test_every_route_answers_as_before(network, datspace):
    before, receipt = replies(network), read(network, network.receipt)
    network.pass_time()
    assert (stored(network)["archived"], calls_kept(network)) == (1024, 1025)
    assert network.query("Ledger", "SELECT count(*) FROM tree") == [(1400 - 1024 + 4,)]
    assert replies(network) == before
    assert read(network, network.receipt) == receipt and network.head() == 1400
    assert datspace("verify", "--full", "--json", "--api", network.url).json["events"] == 1400
    with pytest.raises(sqlite3.IntegrityError):
        network.query("Ledger", "DELETE FROM events")


@pytest.mark.parametrize("type", ["deploy", "agent.call"])
def test_a_filtered_page_reaches_into_the_archive(network, type):
    wanted = [e for e in network.events() if e["type"] == type and e["seq"] < 1030][::-1][:40]
    network.pass_time()
    page = network.http.get("/api/ledger", params={"type": type, "before": 1030, "limit": 40})
    assert page.json()["events"] == wanted


def test_an_export_covers_the_archive_and_restores(network, datspace):
    network.pass_time()
    owner = {"OWNER_TOKEN": SECRETS["OWNER_TOKEN"], "DATSPACE_API": network.url}
    saved = Path(datspace("export", "--json", **owner).json["file"])
    new = MemoryNetwork(settings=ARCHIVING | {"RESTORE": "1"}, rate_limits=False)
    new.objects.blobs.kept = network.objects.blobs.kept
    kept = dict(new.objects.blobs.kept)
    with new, new.taking_every_request():
        restore(new, saved)
        new.pass_time()
        assert stored(new)["archived"] == 1024
        assert checkpoint(new) == checkpoint(network) and new.events() == network.events()
        assert len(assert_every_reference_holds(new)) == 1
        assert kept.items() < new.objects.blobs.kept.items()


def test_a_crash_before_or_after_any_write_loses_nothing(network):
    host, blobs = network.objects.hosts["ledger"], network.objects.blobs
    some = [f"/ledger/proof/{seq}" for seq in (2, 256, 257, 700)]
    before, events = replies(network, some), network.events()
    schema = network.query("Ledger", "SELECT name FROM sqlite_master ORDER BY 1")
    run, put, steps = host.sql.run, blobs.put, []

    def step():
        if steps and not steps.pop():
            raise Crash

    def crashing_run(*statement):
        step(), run(*statement), step()

    async def crashing_put(*file):
        step(), await put(*file), step()

    async def ring(survived):
        target, steps[:] = host.target, [False, *[True] * survived]
        with pytest.raises(Crash):
            await target.on_alarm()
        host.restart()

    host.sql.run, blobs.put = crashing_run, crashing_put
    for survived in itertools.count():
        network.wait_for(ring(survived))
        archived = stored(network)["archived"]
        assert replies(network, some) == before
        assert calls_kept(network) == archived + 1 or not archived
        assert network.query("Ledger", "SELECT name FROM sqlite_master ORDER BY 1") == schema
        if archived == 512:
            break
    assert survived > 20
    network.pass_time()
    assert stored(network)["archived"] == 1024 and network.events() == events


def test_appends_between_its_steps_are_kept(network):
    put = network.objects.blobs.put

    async def put_among_appends(*file):
        grow(network, 7)
        await put(*file)

    network.objects.blobs.put = put_among_appends
    network.pass_time()
    assert [event["seq"] for event in network.events()] == list(range(1, 1400 + 8 * 7 + 1))
    chain = Chain()
    for event in network.events():
        chain.follow(event)


@pytest.mark.parametrize("fault", ["refuses", "loses"])
def test_no_row_goes_until_r2_has_given_it_back(network, fault):
    async def faulty_put(key, value):
        if fault == "refuses":
            raise unavailable("The R2 bucket is not answering.", "Try again.")
        network.objects.blobs.kept[key] = value[:-1]

    network.objects.blobs.put = faulty_put
    network.pass_time(60)
    assert stored(network)["archived"] == 0 and "R2" in stored(network)["warning"]
    del network.objects.blobs.put
    network.pass_time(300)
    assert stored(network)["archived"] == 1024 and "warning" not in stored(network)


@pytest.mark.parametrize(
    "damage",
    [
        "UPDATE events SET data = '{}'",
        "UPDATE events SET hash = 'x'",
        "UPDATE events SET prev_hash = 'x'",
        "DELETE FROM events",
    ],
)
def test_a_damaged_row_stays_to_be_seen(network, damage):
    network.sql("Ledger").executescript(f"{UNGUARD}{damage} WHERE seq = 300")
    network.pass_time(600)
    assert stored(network)["archived"] == 256 and "event 300 is" in stored(network)["warning"]


@pytest.mark.parametrize("loss", [lambda bundle: None, lambda b: b.replace(b"search", b"forged")])
def test_damage_to_the_archive_is_proved(network, datspace, loss):
    network.pass_time()
    kept = network.objects.blobs.kept
    [name] = [name for name in kept if name.endswith("entries/001")]
    kept[name] = loss(kept[name])
    ran = datspace("verify", "--api", network.url)
    assert ran.code == 1 and "Broken" in ran.err and " 257 " in ran.err


def test_while_r2_is_down_calls_go_on_and_nothing_is_called_broken(network, datspace, monkeypatch):
    monkeypatch.setattr("time.sleep", lambda seconds: None)
    network.pass_time()
    network.objects.blobs.is_down = True
    assert network.http.get("/api/profile").is_success
    network.pass_time(1)
    assert network.http.get("/ledger/proof/1401").is_success
    assert network.http.get("/ledger/proof/300").status_code == 503
    ran = datspace("verify", "--api", network.url)
    assert ran.code and "Broken" not in ran.err


@pytest.mark.parametrize(("settings", "is_bound"), [({}, True), (ARCHIVING, False)])
def test_nothing_moves_below_the_stated_size_or_with_no_bucket(settings, is_bound):
    with MemoryNetwork(settings=settings) as network:
        network.objects.blobs.is_bound = is_bound
        grow(network, 1400)
        network.pass_time(600)
        assert (calls_kept(network), stored(network)["archived"]) == (1, 0)


def test_with_no_bucket_the_owner_is_warned_at_half_full(network, datspace):
    network.objects.blobs.is_bound = False
    for size, is_warned in [(4_999_000_000, False), (5_000_000_000, True)]:
        network.objects.hosts["ledger"].sql.size = lambda size=size: size
        checked = datspace("check", "--api", network.url)
        said = [checked.out + checked.err, signed_in(network).get("/console/health").text]
        assert ["it takes no more events" in text for text in said] == [is_warned] * 2
