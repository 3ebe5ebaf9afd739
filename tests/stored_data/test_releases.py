"""What each release stored opens whole today. Each release fills a project once, in workerd."""

import shutil
import sqlite3
import tomllib
from contextlib import closing
from types import SimpleNamespace

import pytest
import yaml

from support.backups import restore
from support.calls import json_call
from support.command import edit
from support.conversations import ADA, reply, seen_by, send
from support.killed_migrations import kill_in_each_migration, open_every_store, versions
from support.lived_in import (
    ANSWERS,
    ARCHIVING,
    LETTER,
    REGULAR,
    RETRIED,
    contents,
    fill,
    fill_later_stores,
    losses,
)
from support.network import OWNER, Network, bearer, free_port, lend_tools, new_client
from support.release import DOMAIN, RELEASES, Version, lend_tools_to_release, unpack_release
from support.snapshots import alone


@pytest.fixture(scope="module", params=["0.4", pytest.param("0.3", marks=pytest.mark.slow)])
def old(request, tmp_path_factory):
    """A release's project, what it showed, and the files that it saved. `state` is its data."""
    name, folder, port = request.param, tmp_path_factory.mktemp("release"), free_port()
    release = Version(str(unpack_release(RELEASES[name], folder)), folder / "trust")
    project, state = folder / "example", folder / "state"
    release.run("init", project, "--domain", DOMAIN)
    pristine = shutil.copytree(project, folder / "pristine")
    if name != "0.3":
        edit(project / "wrangler.toml", "[vars]\n", f"[vars]\n{ARCHIVING}")
    written = shutil.copytree(project, folder / "written")
    lend_tools_to_release(release, project)
    with release.serving(project, state, port) as network:
        api, history = ("--api", network.url), fill(network)
        if name != "0.3":
            fill_later_stores(network, history)
        network.settled_head()
        shown = contents(network, history)
        release.run("export", folder / "export.jsonl", *api)
        if name != "0.3":
            release.run("backup", "now", *api)
            release.run("backup", "download", "--to", folder / "backup.jsonl", *api)
            release.run("cite", "tide-clock", "--out", folder / "citation.json", *api)
        signed = int(network.http.get("/ledger/checkpoint").text.splitlines()[1])
    return SimpleNamespace(
        name=name,
        folder=folder,
        port=port,
        pristine=pristine,
        written=written,
        state=state,
        history=history,
        shown=shown,
        signed=signed,
    )


@pytest.fixture(scope="module")
def today(old):
    """Today's command, which remembers what the release's did."""
    return Version("", old.folder / "trust")


@pytest.fixture(scope="module")
def project(old, today):
    upgraded = shutil.copytree(old.written, old.folder / "upgraded")
    today.run("upgrade", cwd=upgraded)
    return lend_tools(upgraded)


@pytest.fixture(scope="module")
def network(old, today, project):
    """Today's `datspace dev` on a copy of the data. `shown` was read before any test wrote."""
    state = shutil.copytree(old.state, old.folder / "opened")
    with today.serving(project.root, state, old.port) as running:
        running.state, running.shown = state, contents(running, old.history)
        yield running


def test_all_that_was_stored_is_there(old, network):
    assert losses(old.shown, network.shown) == []
    assert len(old.shown["/admin/messages"]["messages"]) >= 4
    assert [blob for blob in old.state.glob("v3/r2/*/blobs/*") if blob.stat().st_size > 40_000]


def test_the_project_passes_its_own_checks(today, project, network):
    assert today.run("check", "--api", network.url, cwd=project.root)


def test_the_checkpoint_that_the_release_kept_is_extended(old, today, network):
    network.settled_head()
    verified = today.run("verify", "--full", "--api", network.url)
    assert len(old.shown["events"]) <= verified["extends"] <= old.signed < verified["signed"]


def test_unchanged_works_are_not_published_again(network):
    network.deploy()
    published = [event["data"]["slug"] for event in network.events() if event["type"] == "publish"]
    # The CV has changed: it links to its PDF.
    published = [slug for slug in published if not slug.startswith("cv")]
    assert "tide-clock" in published and len(published) == len(set(published))


def test_tokens_bans_quotas_and_retries_hold(old, network):
    def status(tool, arguments, headers):
        return json_call(network, tool, arguments, headers).status_code

    tokens = old.history.token, old.history.revoked_token
    assert [status("search", {"query": "tide"}, bearer(token)) for token in tokens] == [200, 401]
    assert status("transmit", ADA | {"reply_to": "a@spam.example"}, new_client()) == 403
    assert status("transmit", LETTER, REGULAR) == 429
    assert losses(old.history.retried, send(network, RETRIED, **LETTER)) == []


def spent(state):
    """No route shows this count."""
    [file] = [f for f in state.glob("v3/do/*-Budget/*.sqlite") if f.stem != "metadata"]
    with closing(sqlite3.connect(f"{file.as_uri()}?mode=ro", uri=True)) as db:
        return db.execute("SELECT sum(count) FROM spend").fetchone()[0]


def test_the_budget_counts_on(old, network):
    network.http.post("/decide", json=ANSWERS).raise_for_status()
    assert (spent(old.state), spent(network.state)) == (1, 2)


def test_an_old_conversation_goes_on_and_is_erased(old, network):
    sent = old.history.conversations[1] if old.history.conversations else old.history.retried
    path = f"/admin/conversations/{sent['id']}"
    reply(network, sent, "A reply about quinces")
    assert "quinces" in str(network.owner("GET", path))
    if "key" in sent:
        send(network, reply_to="ada1@example.org", key=sent["key"], body="And medlars?")
        assert all(word in str(seen_by(network, sent)) for word in ("quinces", "medlars"))
    network.owner("DELETE", f"/admin/messages/{sent['id']}")
    assert network.http.get(path, headers=OWNER).status_code == 404
    assert "follow-up" not in str(network.owner("GET", "/admin/messages"))


def test_the_session_backup_and_citation_are_still_good(old, today, network, tmp_path):
    if old.name == "0.3":
        pytest.skip("release 0.3 had none of these")
    assert network.http.get("/console/inbox", headers=old.history.cookie).status_code == 200
    assert network.owner("GET", "/admin/trail/verify")["ok"]
    today.run("backup", "download", "--to", tmp_path / "backup.jsonl", "--api", network.url)
    assert (tmp_path / "backup.jsonl").read_bytes() == (old.folder / "backup.jsonl").read_bytes()
    cited = today.run("verify", old.folder / "citation.json")
    assert old.shown["events"][cited["seq"]]["data"]["slug"] == "tide-clock"


@pytest.mark.parametrize(
    "file", ["export.jsonl", pytest.param("backup.jsonl", marks=pytest.mark.slow)]
)
def test_what_it_saved_restores(old, project, file, tmp_path):
    if (old.name, file) == ("0.3", "backup.jsonl"):
        pytest.skip("release 0.3 made no backups")
    with alone(Network(tmp_path, project=project, vars={"RESTORE": "1"}), "ai") as restored:
        restore(restored, old.folder / file)
        assert losses(old.shown, contents(restored, old.history)) == []


@pytest.mark.slow
def test_all_is_there_after_a_kill_in_each_migration(old, project, network, tmp_path):
    killed = alone(Network(tmp_path, project=project), "ai")
    shutil.copytree(old.state, killed.state)
    open_every_store(network.http)
    assert kill_in_each_migration(killed, versions(network.state))
    with killed:
        assert losses(old.shown, contents(killed, old.history)) == []


def settings(root):
    configs = [*root.glob("*.toml"), *root.glob("workers/*/*.toml")]
    found = {path: tomllib.loads(path.read_text()) for path in configs}
    found |= {path: yaml.safe_load(path.read_text()) for path in root.glob(".github/**/*.yml")}
    found[root / ".gitignore"] = sorted((root / ".gitignore").read_text().splitlines())
    return {str(path.relative_to(root)): value for path, value in found.items()}


def test_the_upgraded_project_has_a_fresh_ones_settings(old, datspace, tmp_path, monkeypatch):
    fresh = tmp_path / "example"
    bands = "io,ai,dev,fm,music,studio"
    assert datspace("init", fresh, "--domain", DOMAIN, "--bands", bands).code == 0
    monkeypatch.chdir(old.pristine)
    assert datspace("upgrade").code == 0
    assert settings(old.pristine) == settings(fresh) and len(settings(fresh)) == 6
