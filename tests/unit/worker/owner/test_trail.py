"""The trail of the owner's actions, and `datspace rotate`."""

import pytest
from dotenv import dotenv_values

from datspace_cli import polling
from datspace_cli.commands import secrets
from datspace_cli.deploy.cloudflare import Cloudflare
from datspace_contract.owner.console import secret_id
from support import example
from support.backups import restore
from support.console import signed_in, texts
from support.memory_app import MemoryNetwork
from support.network import OWNER, SECRETS, bearer
from support.receipts import by_json, read

OLD = SECRETS["OWNER_TOKEN"]
MESSAGE = {"reply_to": "ada@example.org", "body": "Words that the trail must not keep."}


def actions(network):
    """Oldest first."""
    return network.owner("GET", "/admin/trail")["entries"][::-1]


def test_a_replay_in_the_console_is_entered_though_its_call_fails(network):
    id = by_json(network, "get_work", {"slug": "belows"}, network.mint("get_work")["token"])
    signed_in(network).post(f"/console/tokens/receipts/{id}/replay")
    assert [e["subject"] for e in actions(network) if e["action"] == "replay"] == [id]


@pytest.fixture
def project(tmp_path, monkeypatch, datspace):
    project = example.write_project(tmp_path / "site")
    monkeypatch.chdir(project.root)
    return project


@pytest.fixture
def local_secrets(network, project, monkeypatch):
    """The network reads its secrets' file again while the command waits, as `datspace dev` does."""
    path = project.default_state / "secrets.env"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(f"{name}={text}\n" for name, text in SECRETS.items()))
    monkeypatch.setattr(
        polling.time, "sleep", lambda _: network.settings.update(dotenv_values(path))
    )
    return path


def test_each_action_is_entered_with_who_did_it(network, run):
    browser, minted = signed_in(network), network.mint("transmit")
    by_json(network, "transmit", MESSAGE, minted["token"])
    browser.post(f"/console/tokens/{minted['id']}/revoke")
    network.owner("POST", "/admin/rules", {"kind": "ban", "text": MESSAGE["reply_to"]})
    run("inbox", "--delete", network.owner("GET", "/admin/messages")["messages"][0]["id"])
    run("export", "saved.jsonl")
    assert network.http.post("/admin/tokens", json={}, headers=OWNER).status_code == 400
    entries = [entry for entry in actions(network) if entry["action"] != "read"]
    assert [(entry["action"], entry["by"][:4]) for entry in entries] == [
        *[("deploy", "DEPL"), ("sign-in", "ses_"), ("mint", "OWNE"), ("revoke", "ses_")],
        *[("rule", "OWNE"), ("erase", "OWNE"), ("export", "OWNE")],
    ]
    assert entries[2]["subject"] == entries[3]["subject"] == minted["id"]
    kept = str(network.query("Inbox", "SELECT * FROM trail"))
    assert not [text for text in (*MESSAGE.values(), OLD, minted["token"]) if text in kept]
    assert texts(browser.get("/console/trail"), ".rows h2")[0].startswith("export")
    assert run("trail", "--secret", secret_id(SECRETS["DEPLOY_TOKEN"])[4:8]).out.count("\n") == 1


def test_the_owners_reading_makes_one_entry_and_a_holders_none(network):
    token = network.mint("get_graph")["token"]
    id = by_json(network, "get_graph", {}, token)
    read(network, id, bearer(token))
    assert actions(network)[-1]["action"] == "mint"
    read(network, id), read(network, id)
    assert [entry["action"] for entry in actions(network)[-2:]] == ["mint", "read"]


def test_an_edited_entry_breaks_the_chain(network, run):
    browser = signed_in(network)
    assert "The chain is whole, to entry 2" in run("trail", "--verify").out
    triggers = "SELECT name FROM sqlite_master WHERE type = 'trigger' AND tbl_name = 'trail'"
    for (name,) in network.query("Inbox", triggers):
        network.query("Inbox", f"DROP TRIGGER {name}")
    network.query("Inbox", "UPDATE trail SET type = 'nothing' WHERE seq = 1")
    assert "breaks at entry 1" in run("trail", "--verify", code=1).err
    assert "breaks at entry 1" in browser.post("/console/trail/verify").text


def test_the_trail_and_a_link_survive_export_and_restore(network, run, tmp_path):
    id = by_json(network, "get_graph", {}, network.mint("get_graph")["token"])
    link, before = run("share", id).out.strip(), actions(network)
    run("export", "saved.jsonl")
    with MemoryNetwork(settings={"RESTORE": "1"}) as new, new.taking_every_request():
        restore(new, tmp_path / "saved.jsonl")
        assert actions(new)[: len(before)] == before
        assert "restore" in [entry["action"] for entry in actions(new)]
        assert new.owner("GET", "/admin/trail/verify")["ok"]
        assert new.http.get(link).status_code == 200


def test_rotating_shuts_out_the_old_secret_and_what_it_made(network, run, local_secrets):
    browser, minted = signed_in(network), network.mint("get_graph")
    link = run("share", by_json(network, "get_graph", {}, minted["token"])).out.strip()
    done = run("rotate", "--revoke")
    new = done.out.strip()
    assert dotenv_values(local_secrets) == SECRETS | {"OWNER_TOKEN": new}
    assert f"mint     {minted['id']}" in done.err
    assert network.http.get("/admin/tokens", headers=bearer(new)).status_code == 200
    assert network.http.get("/admin/tokens", headers=OWNER).status_code == 401
    assert network.http.get("/api/graph", headers=bearer(minted["token"])).status_code == 401
    assert (browser.is_signed_in, network.http.get(link).status_code) == (False, 404)


def test_unasked_nothing_is_revoked_and_later_only_the_old_secrets_tokens(
    network, run, datspace, local_secrets
):
    old = network.mint("get_graph")["id"]
    report = run("rotate", "--json").json
    assert (report["open"], report["revoked"]) == ([old], [])
    api = ("--api", network.url, "--json")
    datspace("token", "mint", "Made since", *api)
    assert datspace("trail", "--secret", report["former"], "--revoke", *api).json == {
        "revoked": [old]
    }


def test_rotating_the_deploy_token_leaves_the_owners(network, run, local_secrets):
    browser = signed_in(network)
    report = run("rotate", "deploy_token", "--json").json
    assert [entry["action"] for entry in report["entries"]] == ["deploy"]
    assert network.settings["DEPLOY_TOKEN"] == report["token"]
    assert browser.is_signed_in


def test_rotating_needs_no_database(network, run, local_secrets):
    network.ports.database.is_bound = False
    assert run("rotate", "--json").json["open"] == []


def test_the_new_secret_is_printed_even_if_the_network_never_takes_it(
    run, local_secrets, monkeypatch
):
    monkeypatch.setattr(secrets, "WAIT_SECONDS", 0)
    done = run("rotate", code=1)
    assert done.out.strip() == dotenv_values(local_secrets)["OWNER_TOKEN"] != OLD
    assert "the old one may still work" in done.err


def test_another_networks_secrets_file_is_left_alone(run, local_secrets):
    local_secrets.write_text("OWNER_TOKEN=another\n")
    assert "--state" in run("rotate", code=2).err
    assert local_secrets.read_text() == "OWNER_TOKEN=another\n"


def test_a_deployed_secret_is_replaced_only_from_its_own_project(
    network, run, project, monkeypatch
):
    def replace_secret(self, name, value):
        network.settings[name] = value

    monkeypatch.setattr(Cloudflare, "replace_secret", replace_secret)
    assert "not an address of this project" in run("rotate", "--api=https://a.test", code=2).err
    assert network.settings["OWNER_TOKEN"] == OLD
    done = run("rotate", f"--api=https://{project.site().agents_domain}")
    assert network.settings["OWNER_TOKEN"] == done.out.strip()
    assert project.deployed_secrets.read() == {"OWNER_TOKEN": done.out.strip()}


@pytest.mark.parametrize("typed", [OLD, "sec_00000000", "0000", "nonsense"])
def test_what_names_no_secret_revokes_nothing_and_is_not_repeated(network, run, typed):
    network.mint("get_graph")
    assert typed not in run("trail", "--secret", typed, "--revoke", code=2).err
    assert network.owner("GET", "/admin/tokens")["tokens"][0]["state"] == "live"
