"""The deploy sequence. An upload starts the Workers under wrangler dev."""

import shutil
from pathlib import Path

import pytest

from datspace_cli.dev.configs import Options, local_config
from support.accounts import ACCOUNT, FROM_HOME, IN_CI, Account, InMemory, account, steps
from support.command import edit, playing, stub
from support.forgery import Forgery
from support.network import SECRETS, Network, bearer, free_port
from support.original_tables import events_table

__all__ = ["account"]


class InWorkerd(Account):
    def __init__(self, folder):
        super().__init__(folder)
        self.network = Network(folder / "cloud", port=free_port())
        self.url = self.network.url

    def _serve(self, vars):
        self.running.close()
        network, served = self.network, self.folder / "served"
        shutil.rmtree(served, ignore_errors=True)
        shutil.copytree(self.project.root / "build", served)
        if self.main:
            shutil.copy(self.main, served / "ai" / "main.py")
        options = Options(network.port, network.state, vars=vars | {"LEDGER_ORIGIN": ""})
        network.configs = {w: local_config(self.project, w, served, options) for w in ("ai", "web")}
        network.secrets = self.secrets
        # Not waited for: the deploy must ride out the errors of a Worker that is starting.
        network.server.start(network.configs, network.secrets, network.log.append)
        self.running.callback(network.stop)


in_both = pytest.mark.parametrize(
    "account", [InMemory, pytest.param(InWorkerd, marks=pytest.mark.slow)], indirect=True
)


@in_both
def test_an_empty_account_then_the_deploys_after_it(datspace, account, tmp_path):
    first = account.deploy("--json", "--commit=aaaaaaa", **FROM_HOME)
    assert first.json["event"]["seq"] == 1 and len(first.json["checks"]) == 14
    assert account.uploads == [("web", {}, set()), ("ai", {"COMMIT": "aaaaaaa"}, set(SECRETS))]
    assert steps(first)[5:] == [
        "check the build",
        *("upload web", "upload ai", "wait for the new code", "compare the ledger"),
        *("record the deploy", "keep the checkpoint", "check"),
    ]
    assert "no earlier checkpoint" in first.err and "INBOX_TO is not set" in first.err
    deploy, *published = account.recorded()
    assert deploy == {"commit": "aaaaaaa"}
    works = [data for data in published if ":" not in data["slug"]]
    assert len(works) == 2 and published[-1]["slug"] == "cv:cv"
    for data in works:
        assert data["hash"] == account.network.http.get(f"/api/work/{data['slug']}").json()["hash"]

    # A second run, from a machine that has one token and remembers nothing.
    again = account.deploy("--json", "--commit=aaaaaaa", DATSPACE_TRUST_DIR=str(tmp_path), **IN_CI)
    assert (again.json["event"], again.json["published"]) == (first.json["event"], [])
    assert "extends the earlier checkpoint" in again.err
    assert account.uploads[-1][2] == set() and len(account.recorded()) == 1 + len(published)

    account.uploads.clear()
    wrong = account.deploy(**IN_CI | {"DEPLOY_TOKEN": "mistyped"})
    assert wrong.code == 1 and "not the one that the Worker holds" in wrong.err
    rekeyed = account.deploy(LEDGER_KEY="ab" * 32, **IN_CI)
    assert rekeyed.code == 1 and "every reader would see a new key" in rekeyed.err
    assert account.uploads == []

    # One work changes, so that it is published again and a case no longer holds.
    cited = datspace("cite", "seed-library", "--json", "--api", account.url).json["file"]
    head = account.network.head()
    edit(account.project.root / "content/stations/seed-library.md", "More beans", "Fewer peas")
    stopped = account.deploy(**IN_CI)
    assert "lacks More beans" in stopped.err and account.uploads == []
    # A case that only the running network can answer fails after the upload.
    cases = account.project.root / "tests/answerability.yaml"
    edit(cases, "More beans", "Fewer peas")
    edit(cases, '"type":"deploy"', "No such words")
    broken = account.deploy(**IN_CI)
    assert broken.code == 1 and 'failed at the step "check"' in broken.err
    assert "lacks No such words" in broken.err
    assert "npx wrangler rollback version-2 --name example-ai\n" in broken.err
    deploy, changed = account.recorded(head)
    assert len(deploy["commit"]) == 40
    assert (changed["slug"], changed["revision"]) == ("seed-library", 2)
    assert "More beans" in datspace("verify", cited).out


@pytest.mark.parametrize("account", [InWorkerd], indirect=True)
@pytest.mark.slow
def test_taking_over_the_original_whose_ledger_lags(datspace, account):
    old, network = Forgery(150, page_size=100), account.network
    old.key, serve = None, playing(old)
    account.secrets = {name: SECRETS[name] for name in ("DEPLOY_TOKEN", "SENDER_SALT")}
    account.main = Path(__file__).with_name("lagging_main.py")
    network.configs["ai"]["name"] = "example-ai"
    network.seed("Ledger", events_table(old.events))

    def original(asked):
        if asked.path == "/admin/version":
            return {"worker": "0ld", "ledger": "0ld"}
        return serve(asked) if asked.path == "/ledger.json" else (404, "<h1>Not found</h1>", {})

    account.running.enter_context(stub(original, network.port))
    ran = account.deploy("--json", "--commit=bbbbbbb", "--wait=120", LEDGER_KEY="cd" * 32, **IN_CI)
    assert ran.json["event"]["prevHash"] == old.events[-1]["hash"]
    assert "Waiting: the ledger runs 0ld" in ran.err and "Event 150, the newest before" in ran.err
    assert f"extend the {151 + len(ran.json['published'])} events" in datspace("verify").out


@in_both
def test_restoring_into_an_empty_account(datspace, account, memory):
    memory.deploy()
    memory.http.get("/api/graph", headers=bearer(memory.mint("get_graph")["token"]))
    with memory.taking_every_request():
        exported = datspace("export", "../all.jsonl", "--json", "--api", memory.url, **SECRETS)
    head = exported.json["head"]
    assert "--restore needs it" in account.deploy("--restore=../all.jsonl", CI="1", **IN_CI).err

    ran = account.deploy("--json", "--restore=../all.jsonl", **FROM_HOME)
    assert (ran.json["event"]["seq"], ran.json["event"]["prevHash"]) == (
        head["seq"] + 1,
        head["hash"],
    )

    account.uploads.clear()
    fork = account.deploy("--restore=../all.jsonl", **FROM_HOME)
    assert fork.code == 1 and "would sign a fork" in fork.err
    full = account.deploy("--restore=../all.jsonl", **ACCOUNT, **SECRETS | {"LEDGER_KEY": ""})
    assert full.code == 1 and "already has events" in full.err and account.uploads == []
