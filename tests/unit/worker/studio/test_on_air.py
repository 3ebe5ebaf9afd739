"""The studio's broadcast, its tools and its command, on memory ports."""

import json
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime

import pytest

from datspace_contract.core import sockets as audience
from datspace_contract.studio.api import IDLE_HOURS, LEAD_MS
from datspace_contract.studio.tools import STUDIO_TOOLS
from datspace_contract.tools import TOOLS
from datspace_objects.on_air import revisions
from support.backups import restore
from support.console import SAME_ORIGIN, signed_in
from support.memory_app import MemoryNetwork
from support.network import DEPLOYER, OWNER, bearer, new_client
from support.studio import OTHER_TAB, TAB, call, setting

UPGRADE = {"upgrade": "websocket"}
GENESIS_MS = 94_694_400_000


def join(network, headers=None):
    """The messages of a new socket."""
    reply = network.http.get("/studio/air", headers=UPGRADE | (headers or new_client()))
    assert reply.status_code == 101, reply.text
    return network.objects.sockets["onair"].open[-1][1]


def done(network, route, **arguments):
    network.pass_time(0.25)
    reply = call(network, route, **arguments)
    assert reply.is_success, reply.text
    return reply.json()


def state(network):
    network.pass_time(1)
    return network.http.get("/studio/air").json()


def facts(network):
    network.pass_time()
    return [event["type"] for event in network.events() if event["type"].startswith("studio")]


def listed(network, headers):
    message = {"jsonrpc": "2.0", "id": 1, "method": "tools/list"}
    reply = network.http.post("/mcp", json=message, headers=headers)
    return [tool["name"] for tool in reply.json()["result"]["tools"]]


@pytest.fixture
def tab(network):
    browser = signed_in(network)

    def post(route, tab=TAB, **body):
        network.pass_time(0.25)
        headers = browser.cookie | SAME_ORIGIN
        return network.http.post(
            f"/console/studio/{route}", json={"tab": tab, **body}, headers=headers
        )

    return post


def test_only_the_scope_and_the_owner_see_or_call_the_tools(network):
    player, reader = (bearer(network.mint(scope)["token"]) for scope in ("studio", "search"))
    assert listed(network, player) == [*TOOLS, *(tool.name for tool in STUDIO_TOOLS)]
    for headers, status in [({}, 401), (DEPLOYER, 401), (reader, 403), (bearer("dsp_0"), 401)]:
        assert listed(network, headers) == list(TOOLS)
        assert call(network, "air", headers, on=True).status_code == status
        assert network.http.get("/api/studio/patch", headers=headers).status_code == status
    for path in ("/openapi.json", "/llms.txt", "/api/tools"):
        assert "edit_patch" not in network.http.get(path).text
    assert not state(network)["live"]
    reply = call(network, "air", player, on=True)
    receipt = network.http.get(f"/receipts/{reply.headers['x-datspace-receipt']}", headers=player)
    assert state(network)["live"] and receipt.json()["commitment"]["holds"]


def test_a_receipt_of_an_edit_with_fractions_holds_and_is_replayed(network):
    player = bearer(network.mint("studio")["token"])
    reply = call(network, "edits", player, edits=[setting(track="bass", length=2.25, level=50.0)])
    path = f"/receipts/{reply.headers['x-datspace-receipt']}/replay"
    again = network.http.post(path, json={"confirm": True}, headers=player).json()
    assert again["commitment"]["holds"] and again["response_full"]["body"]["revision"] == 2


def test_a_newcomer_gets_the_state_and_then_each_change(network):
    early = join(network)
    assert [(m["type"], m["live"], m["cues"][0]["revision"]) for m in early] == [
        ("state", False, 0)
    ]
    done(network, "air", on=True, say="Good evening.")
    network.pass_time(5)
    edit = done(network, "edits", edits=[setting("Slower.", tempo=90)])
    change = early[-1]
    assert change["type"] == "change" and [line["text"] for line in change["said"]] == ["Slower."]
    assert [(c["revision"], c["bar"]) for c in change["cues"]] == [(2, edit["bar"])]
    [late] = join(network)
    assert [cue["revision"] for cue in late["cues"]] == [1, 2]
    assert [line["text"] for line in late["said"]] == ["Good evening.", "Slower."]
    assert done(network, "air", on=False)["listeners"] == 2
    assert early[-1]["live"] is False and early[-1]["since"] > late["since"]


def test_each_change_lands_on_a_bar_of_the_tempo_before_it(network):
    messages = join(network)
    done(network, "air", on=True)
    last = {"bar": 0, "at": GENESIS_MS, "patch": {}}
    for tempo, wait in [(50, 3), (180, 0), (177, 0.4), (61, 1.1), (140, 3600), (99, 0)]:
        network.pass_time(wait)
        reply = done(network, "edits", edits=[setting(tempo=tempo)])
        last, cue = (message["cues"][-1] for message in messages[-2:])
        bar_ms = 240_000 / last["patch"].get("tempo", 112)
        assert cue["at"] == pytest.approx(last["at"] + (cue["bar"] - last["bar"]) * bar_ms, abs=0.5)
        assert cue["at"] == round(datetime.fromisoformat(reply["landsAt"]).timestamp() * 1000)
        lead = cue["at"] - network.clock.ms
        assert lead >= LEAD_MS and (cue["bar"] == last["bar"] or lead <= LEAD_MS + bar_ms + 1)


def test_of_two_changes_for_one_bar_a_newcomer_gets_the_later(network):
    done(network, "air", on=True)
    network.pass_time(10)
    bars = [call(network, "edits", edits=[setting(tempo=n)]).json()["bar"] for n in (90, 91)]
    assert bars[0] == bars[1]
    assert [cue["revision"] for cue in join(network)[0]["cues"]] == [1, 3]


def test_off_air_the_last_aired_patch_stays_and_edits_are_private(network):
    done(network, "air", on=True)
    done(network, "edits", edits=[setting(name="Aired")])
    done(network, "air", on=False)
    messages = join(network)
    draft = done(network, "edits", edits=[setting("A secret.", name="Draft")])
    assert "bar" not in draft and len(messages) == 1
    assert "Draft" not in json.dumps(state(network)) and "secret" not in json.dumps(state(network))
    done(network, "air", on=True)
    assert messages[-1]["cues"][-1]["patch"]["name"] == "Draft" and messages[-1]["said"] == []


def test_going_back_makes_a_new_revision_and_old_ones_go(network, monkeypatch):
    monkeypatch.setattr(revisions, "KEPT_REVISIONS", 3)
    done(network, "air", on=True)
    done(network, "air", on=False)
    for tempo in (60, 61, 62, 63):
        done(network, "edits", edits=[setting(tempo=tempo)])
    back = done(network, "revert", revision=4)
    assert (back["revision"], back["patch"]["tempo"]) == (6, 62)
    gone = call(network, "revert", revision=2)
    assert gone.status_code == 404 and "from 4 to 6" in gone.json()["error"]["fix"]
    assert "tempo" not in done(network, "revert", revision=0)["patch"]
    network.pass_time(10)
    assert [cue["revision"] for cue in state(network)["cues"]] == [1]


def test_a_refused_list_changes_nothing(network):
    bad = call(network, "edits", edits=[setting(tempo=90), setting(track="nobody", level=1)])
    assert bad.status_code == 400 and "The tracks are" in bad.json()["error"]["fix"]
    assert call(network, "edits", edits=[setting(tempo=90)], base=7).status_code == 409
    assert network.owner("GET", "/api/studio/patch")["revision"] == 0


def test_past_five_changes_a_second_the_rest_are_told_to_wait(network):
    def add(number):
        edit = {"op": "add", "track": f"t{number}", "values": {"voice": "tom"}}
        return call(network, "edits", edits=[edit])

    with ThreadPoolExecutor(7) as pool:
        replies = list(pool.map(add, range(7)))
    assert sorted(reply.status_code for reply in replies) == [201] * 5 + [429] * 2
    assert len(network.owner("GET", "/api/studio/patch")["patch"]["tracks"]) == 10
    network.pass_time(1)
    assert add(9).status_code == 201


def test_one_tab_is_on_air_and_another_must_take_over_on_purpose(network, tab):
    assert tab("edits", edits=[setting(tempo=90)]).status_code == 409
    assert tab("on").json()["desk"]["host"] == TAB
    for route in ("on", "edits", "revert", "off"):
        assert tab(route, OTHER_TAB).json()["error"]["fix"].startswith("Take")
    done(network, "air", on=True)
    done(network, "edits", edits=[setting(tempo=90)])
    assert tab("edits", edits=[setting(swing=5)]).json()["desk"]["patch"]["tempo"] == 90
    assert tab("on", OTHER_TAB, take_over=True).json()["desk"]["host"] == OTHER_TAB
    assert tab("edits").status_code == 409
    assert not tab("off", OTHER_TAB).json()["desk"]["live"]
    assert facts(network) == ["studio.on_air", "studio.off_air"]


def test_a_tab_that_is_behind_changes_nothing_and_is_shown_the_newest(network, tab):
    for route, tempo in [("on", 90), ("edits", 91)]:
        newest = done(network, "edits", edits=[setting(tempo=tempo)])
        behind = tab(route, edits=[setting(swing=tempo)], base=newest["revision"] - 1).json()
        assert behind["stale"] and behind["desk"]["patch"] == newest["patch"]
        assert behind["desk"]["live"] == newest["live"]
        desk = tab(route, edits=[setting(swing=tempo)], base=newest["revision"]).json()["desk"]
        assert desk["patch"]["swing"] == tempo and desk["since"] == state(network)["since"]


def test_only_the_owner_is_shown_the_desk(network):
    assert "desk" not in network.http.get("/studio/desk").json()
    browser = signed_in(network)
    assert browser.get("/studio/desk").json()["desk"]["listeners"] == 0
    foreign = network.http.get("/studio/desk", headers=browser.cookie | {"origin": "https://a.org"})
    assert "desk" not in foreign.json()


def test_the_facts_wait_for_a_ledger_that_is_down_and_enter_once(network):
    ledger = network.objects.hosts["ledger"]
    ledger.is_down = True
    for on in (True, False, False, True):
        done(network, "air", on=on)
    network.objects.hosts["onair"].restart()
    ledger.is_down = False
    network.pass_time(60)
    assert facts(network) == ["studio.on_air", "studio.off_air", "studio.on_air"]


def test_a_forgotten_broadcast_ends_by_itself(network):
    done(network, "air", on=True)
    network.pass_time(IDLE_HOURS * 3600 - 60)
    done(network, "edits", edits=[setting(tempo=90)])
    network.pass_time(3600)
    assert network.http.get("/studio/live").json()["live"]
    network.pass_time(IDLE_HOURS * 3600)
    assert not network.http.get("/studio/live").json()["live"]
    assert facts(network) == ["studio.on_air", "studio.off_air"]


def test_sockets_are_limited_by_address_by_range_and_in_all(network):
    def refusal(address):
        reply = network.http.get("/studio/air", headers=UPGRADE | {"cf-connecting-ip": address})
        assert "Poll GET /studio/air" in reply.json()["error"]["fix"]
        return reply.status_code

    for number in range(audience.MAX_FROM_RANGE):
        join(network, {"cf-connecting-ip": f"2001:db8:0:{number // audience.MAX_FROM_ADDRESS}::1"})
        if number == audience.MAX_FROM_ADDRESS - 1:
            assert refusal("2001:db8::2") == 429
    assert refusal("2001:db8:0:99::1") == 429
    sockets = network.objects.sockets["onair"].open
    sockets += [((), [])] * (audience.MAX_SOCKETS - 1 - len(sockets))
    join(network)
    assert refusal("192.0.2.1") == 503 and state(network)["type"] == "state"


def test_a_broadcast_survives_export_and_restore(network, run, tmp_path):
    done(network, "air", on=True)
    done(network, "edits", edits=[setting("Slower.", tempo=90)])
    network.pass_time(10)
    run("export", tmp_path / "export.jsonl")
    with MemoryNetwork(settings={"RESTORE": "1"}) as again, again.taking_every_request():
        restore(again, tmp_path / "export.jsonl")
        again.pass_time(network.clock.now() - again.clock.now())
        assert state(again) == state(network)
        assert again.http.get("/api/studio/patch", headers=OWNER).json()["revision"] == 2


def test_the_command(network, run, tmp_path):
    def studio(*words, **options):
        network.pass_time(1)
        return run("studio", *words, **options)

    assert studio("load", "dub").out == "Revision 1, off air.\n"
    saved = tmp_path / "dub.json"
    saved.write_text(studio("show").out, "utf-8-sig", newline="\r\n")
    assert "On air, with 0 listening" in studio("on", "--say", "Hello.").out
    token = network.mint("studio")["token"]
    edit = json.dumps(setting(tempo=90))
    assert studio("edit", edit, "--json", token=token).json["patch"]["tempo"] == 90
    assert "from 50 to 180" in studio("edit", json.dumps([setting(tempo=9)]), code=1).err
    assert "must be JSON" in studio("edit", "{tempo: 9}", code=2).err
    assert "one of house, dub" in studio("load", "polka", code=1).err
    assert studio("load", saved, "--json").json["patch"] == json.loads(studio("show", "1").out)
    assert studio("back", "3", "--json").json["patch"]["tempo"] == 90
    assert "Hello." in studio("show").err and "off air" in studio("off").out
    assert "pluck: A plucked string" in studio("manual").out
