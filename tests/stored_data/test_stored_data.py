"""What the release stored opens whole today, and the release opens what today's code stored."""

import sqlite3
from contextlib import closing
from dataclasses import replace

from datspace_contract.verifier.citation import Citation
from support.network import free_port, new_client
from support.release import copy_state
from support.release_comparison import changes
from support.release_history import ANSWERS, LETTER, as_owner, stored


def spent(state):
    [file] = [f for f in state.glob("v3/do/*-Budget/*.sqlite") if f.stem != "metadata"]
    with closing(sqlite3.connect(f"{file.as_uri()}?mode=ro", uri=True)) as db:
        return db.execute("SELECT sum(count) FROM spend").fetchone()[0]


def test_the_release_filled_every_store(before):
    # A review takes Workers AI, and so an account.
    assert [part for part, rows in before.rows.items() if not rows] == ["reviews"]
    assert [path for path in before.state.glob("v3/r2/*/blobs/*") if path.stat().st_size > 40_000]


def test_every_row_is_there(before, after):
    # The first deploy also publishes the entries that are not works.
    events, kept = after.rows["events"], len(before.rows["events"])
    assert {event["type"] for event in events[kept:]} == {"publish"}
    assert list(changes(before.rows, after.rows | {"events": events[:kept]})) == []


def test_the_budget_counts_on(before, after):
    so_far = spent(before.state)
    after.http.post("/decide", json=ANSWERS).raise_for_status()
    # One decision filled the store, and one was among the requests.
    assert (so_far, spent(before.state)) == (2, 3)


def test_unchanged_works_are_not_published_again(before, after):
    assert as_owner(after.http, "POST", "/admin/deploy", {"commit": "2" * 40})["published"] == []
    published = after.http.get("/api/ledger?type=publish").json()["events"][::-1]
    slugs = [event["data"]["slug"] for event in published]
    assert slugs == ["tide-clock", "seed-library", "page:about", "cv:cv"]
    # The release's own event is what a citation of a work rests on.
    for station in after.http.get("/api/stations").json()["stations"]:
        cited = Citation.parse(after.http.get(f"/api/cite?id={station['slug']}").text).event()
        assert (cited["data"]["revision"], cited["seq"] < published[2]["seq"]) == (1, True)


def test_the_checkpoint_that_the_release_kept_is_extended(today, before, after):
    signed_then = int(before.checkpoint.splitlines()[1])
    verified = today.run("verify", "--api", after.api)
    assert signed_then <= verified["extends"] and signed_then < verified["signed"]


def test_the_released_export_restores(today, before, after, tmp_path):
    # On this machine the key has signed a longer history, which a restore would refuse to fork.
    elsewhere = replace(today, trust=tmp_path / "trust")
    flags = ["--restore", before.export]
    with elsewhere.serving(after.project, tmp_path / "state", free_port(), *flags) as http:
        restored, count = stored(http), len(before.rows["events"])
        # The first deploy after the restore publishes what the release did not.
        added = [event["data"]["slug"] for event in restored["events"][count:]]
        assert added == ["page:about", "cv:cv"]
        del restored["events"][count:]
        assert list(changes(unnumbered(before.rows), unnumbered(restored))) == []
        last = before.rows["events"][-1]
        assert http.get(f"/ledger.json?before={count + 1}&limit=1").json()["events"] == [last]
        receipt = as_owner(http, "GET", f"/receipts/{before.names['large']}")
        assert receipt["commitment"]["holds"]


def unnumbered(parts):
    """`n` is a row's place in its table, and a restore closes the gaps that erasures left."""
    return {
        part: [{name: value for name, value in row.items() if name != "n"} for row in rows]
        for part, rows in parts.items()
    }


def test_a_roll_back_opens_and_writes(release, before, after, tmp_path):
    left = stored(after.http)
    state, port = copy_state(before.state, tmp_path / "state"), free_port()
    with release.serving(before.project, state, port) as http:
        # Starting it recorded a deploy, so there is more than was left.
        found = {part: rows[: len(left[part])] for part, rows in stored(http).items()}
        assert list(changes(found, left)) == []

        token = as_owner(http, "POST", "/admin/tokens", {"label": "a", "scope": ["transmit"]})
        headers = new_client() | {"authorization": f"Bearer {token['token']}"}
        sent = http.post("/api/transmit", json=LETTER, headers=headers).raise_for_status()
        as_owner(http, "DELETE", f"/admin/messages/{sent.json()['id']}")
        as_owner(http, "POST", f"/admin/tokens/{token['id']}/revoke")
        as_owner(http, "POST", "/admin/rules", {"kind": "ban", "text": "later.example"})
        so_far = spent(state)
        http.post("/decide", json=ANSWERS).raise_for_status()
        assert spent(state) == so_far + 1
        verified = release.run("verify", "--api", f"http://localhost:{port}")
        assert verified["signed"] > len(left["events"])
