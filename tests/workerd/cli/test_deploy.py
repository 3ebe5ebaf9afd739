"""The deploy sequence. An upload starts the Workers, on memory ports or under wrangler dev."""

import re
import shutil
from collections import Counter
from contextlib import ExitStack
from functools import partial
from pathlib import Path

import pytest

from datspace_cli import Client
from datspace_cli.deploy import preflight, sequence
from datspace_cli.deploy.account import Account as RealAccount
from datspace_cli.deploy.cloudflare import Cloudflare
from datspace_cli.dev.configs import Options, local_config
from datspace_objects.ledger.log import Ledger
from datspace_site.loading.content import load
from support.command import NOWHERE, edit, playing, refusal, starter, stub
from support.forgery import Forgery
from support.memory_app import SETTINGS, MemoryNetwork
from support.network import SECRETS, Network, bearer, free_port
from support.original_tables import events_table

ACCOUNT = {"CLOUDFLARE_API_TOKEN": "made-up", "CLOUDFLARE_ACCOUNT_ID": "made-up"}
IN_CI = ACCOUNT | {"DEPLOY_TOKEN": SECRETS["DEPLOY_TOKEN"]}
FROM_HOME = ACCOUNT | SECRETS


class Account:
    """What Cloudflare would hold: the ai Worker's secrets, its data, and the running code."""

    def __init__(self, folder):
        self.project, self.folder = starter(folder / "site", bands=["io"]), folder
        self.running, self.settings = ExitStack(), None
        self.secrets, self.uploads, self.main = None, [], None
        self.versions = Counter()

    def secret_names(self):
        return self.secrets and set(self.secrets)

    def live_versions(self, worker):
        return {f"version-{self.versions[worker]}": 100} if self.versions[worker] else {}

    def upload(self, worker, vars, secrets):
        self.versions[worker] += 1
        self.uploads.append((worker, vars, set(secrets)))
        if worker == "ai":
            self.secrets = (self.secrets or {}) | secrets
            if self.settings != (settings := (vars, self.secrets)):
                self.settings = settings
                self._serve(vars)

    def recorded(self, after=0):
        return [e["data"] for e in self.network.events(after) if e["type"] != "agent.call"]


class InMemory(Account):
    def __init__(self, folder):
        super().__init__(folder)
        self.url, self.network = f"http://localhost:{free_port()}", None

    def _serve(self, vars):
        served = load(self.project.root).network
        settings = dict.fromkeys(SETTINGS) | vars | self.secrets
        if self.network:
            self.network.network = served
            self.network.settings.update(vars)
            self.network.restart()
        else:
            self.network = MemoryNetwork(served, settings=settings, rate_limits=False)
            self.running.enter_context(self.network)
            self.running.enter_context(self.network.taking_every_request())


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


@pytest.fixture
def account(datspace, monkeypatch, tmp_path, request):
    account = getattr(request, "param", InMemory)(tmp_path)
    for method in ("secret_names", "upload"):
        monkeypatch.setattr(Cloudflare, method, staticmethod(getattr(account, method)))
    monkeypatch.setattr(RealAccount, "live_versions", staticmethod(account.live_versions))
    monkeypatch.chdir(account.project.root)
    monkeypatch.setenv("DATSPACE_API", account.url)
    account.deploy = partial(datspace, "deploy", "--api", account.url)
    with account.running:
        yield account


def steps(ran):
    return [line[2:] for line in ran.err.splitlines() if line.startswith("> ")]


def test_an_address_left_over_from_other_work_is_refused(datspace, account):
    assert "not this project's address" in datspace("deploy", **FROM_HOME).err
    assert account.uploads == []
    assert preflight.foreign_address(account.project, "https://friend-ai.someone.workers.dev")
    assert not preflight.foreign_address(account.project, "https://example-ai.someone.workers.dev")


def remove_folders(content):
    for name in ("stations", "posts", "pages"):
        shutil.rmtree(content / name)


def remove_most(content):
    shutil.rmtree(content / "stations")
    shutil.rmtree(content / "posts")


def make_drafts(content):
    for path in content.glob("[sp][to]*/*.md"):
        edit(path, "\ntitle:", "\ndraft: true\ntitle:")


def swap_for_others(content):
    for path in list(content.glob("*/*.md")):
        path.rename(path.with_stem(f"other-{path.stem}"))


@pytest.mark.parametrize("mishap", [remove_folders, remove_most, make_drafts, swap_for_others])
def test_a_deploy_stops_when_most_of_what_is_live_would_vanish(
    datspace, account, monkeypatch, mishap
):
    root = account.project.root
    for path in root.glob("content/*/*.md"):
        path.write_text(re.sub(r"\]\([^)]*\)", "]", path.read_text()))
    account.upload("ai", {"COMMIT": "aaaaaaa"}, SECRETS)
    account.uploads.clear()
    mishap(root / "content")
    # With no domain and no --api, as on workers.dev.
    monkeypatch.setattr(RealAccount, "workers_dev_address", lambda self: account.url)
    for flags in ([], ["--trust-anew"]):
        ran = datspace("deploy", *flags, DATSPACE_API=None, **IN_CI)
        assert "of 4 live entries would vanish" in ran.err and "seed-library" in ran.err, ran.err
        assert (ran.code, account.uploads) == (1, [])
    assert "record the deploy" in steps(account.deploy("--remove-entries", **IN_CI))


def test_half_of_the_entries_may_go(account):
    account.upload("ai", {"COMMIT": "aaaaaaa"}, SECRETS)
    for name in ("posts", "pages"):
        shutil.rmtree(account.project.root / "content" / name)
    assert "record the deploy" in steps(account.deploy(**IN_CI))


@pytest.mark.parametrize("reply", [refusal(500, "internal"), {"worker": "0ld", "ledger": "0ld"}])
def test_an_empty_build_stops_though_the_network_lists_nothing(datspace, account, reply):
    account.secrets = SECRETS
    remove_folders(account.project.root / "content")
    with stub(lambda asked: reply) as server:
        ran = datspace("deploy", "--trust-anew", "--api", server.url, **IN_CI)
    assert "This build has no entries" in ran.err and account.uploads == []


def test_commands_follow_a_deploy_that_left_the_domain_out(datspace, account):
    project = account.project
    edit(project.root / "content/site.toml", "# [domains]\n# io", "[domains]\nio")
    edit(project.root / "wrangler.toml", "# routes", "routes")
    assert account.deploy("--workers-dev", **FROM_HOME).code == 0
    assert project.address() == account.url
    assert "seed-library" in datspace("search", "beans", "--json", DATSPACE_API=None).out
    assert account.deploy("--replace-dns", **FROM_HOME).code == 0
    assert project.address() == "https://example.com"


def test_a_key_that_cannot_be_compared_is_not_replaced(datspace, account, monkeypatch):
    account.secrets, sent = SECRETS, {}
    monkeypatch.setattr(Cloudflare, "upload", lambda *upload: sent.update(upload[-1]))
    deploy = partial(
        datspace, "deploy", "--wait=0", "--api", NOWHERE, LEDGER_KEY="ab" * 32, **IN_CI
    )
    assert "keeps its own LEDGER_KEY" in deploy().err and sent == {}
    deploy("--trust-anew")
    assert sent == {"LEDGER_KEY": "ab" * 32}


def test_a_new_token_that_could_be_guessed_is_refused(account):
    ran = account.deploy(**FROM_HOME | {"OWNER_TOKEN": "letmein"})
    assert "OWNER_TOKEN could be guessed" in ran.err and account.uploads == []


@in_both
def test_an_empty_account_then_the_deploys_after_it(datspace, account, tmp_path):
    first = account.deploy("--json", "--commit=aaaaaaa", **FROM_HOME)
    assert first.json["event"]["seq"] == 1 and len(first.json["checks"]) == 13
    assert account.uploads == [("web", {}, set()), ("ai", {"COMMIT": "aaaaaaa"}, set(SECRETS))]
    assert steps(first)[3:] == [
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
    broken = account.deploy(**IN_CI)
    assert broken.code == 1 and 'failed at the step "check"' in broken.err
    assert "lacks More beans" in broken.err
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


def test_a_ledger_that_never_catches_up_gets_no_deploy(account, monkeypatch):
    account.upload("ai", {"COMMIT": "aaaaaaa"}, SECRETS)
    monkeypatch.setattr(Ledger, "version", lambda self: "0ld")
    stuck = account.deploy("--commit=bbbbbbb", "--wait=0", **IN_CI)
    assert stuck.code == 1 and 'failed at the step "wait for the new code"' in stuck.err
    assert "recording nothing: the ledger runs 0ld" in stuck.err and "rollback" in stuck.err
    assert account.recorded() == []


@in_both
def test_restoring_into_an_empty_account(datspace, account, memory):
    memory.deploy()
    memory.http.get("/api/graph", headers=bearer(memory.mint("get_graph")["token"]))
    with memory.taking_every_request():
        exported = datspace("export", "../all.jsonl", "--json", "--api", memory.url, **SECRETS)
    head = exported.json["head"]
    assert "--restore needs it" in account.deploy("--restore=../all.jsonl", **IN_CI).err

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


@pytest.mark.parametrize("is_signed", [True, False])
def test_a_ledger_that_loses_events_across_the_upload_gets_no_deploy(
    datspace, account, monkeypatch, is_signed
):
    ledger = Forgery(20)
    ledger.key = ledger.key if is_signed else None
    account.secrets, serve = SECRETS, playing(ledger)
    monkeypatch.setattr(Cloudflare, "upload", lambda *upload: ledger.write(19))
    versions = {"worker": "aaaaaaa", "ledger": "aaaaaaa"}
    with stub(lambda a: versions if a.path == "/admin/version" else serve(a)) as server:
        ran = datspace("deploy", "--commit=aaaaaaa", "--api", server.url, **IN_CI)
        assert ran.code == 1 and 'failed at the step "compare the ledger"' in ran.err
        assert {asked.method for asked in server.asked} == {"GET"}
        if is_signed:
            assert "Nothing was uploaded" in datspace("deploy", "--api", server.url, **IN_CI).err
            account.secrets = None
            assert "--restore" in datspace("deploy", "--api", server.url, **FROM_HOME).err


def test_a_network_that_is_down_can_still_be_deployed_to(datspace, account, monkeypatch):
    account.secrets, uploads = SECRETS, []
    monkeypatch.setattr(Cloudflare, "upload", lambda self, worker, *rest: uploads.append(worker))
    with stub(lambda asked: refusal(500, "internal")) as server:
        ran = datspace("deploy", "--wait=0", "--api", server.url, **IN_CI)
    assert uploads == ["web", "ai"] and "Gave up" in ran.err
    assert "DEPLOY_TOKEN has under 32 characters" in ran.err
    assert preflight.short_tokens({"OWNER_TOKEN": "x" * 32}) == []


def test_each_missing_setting_is_named_at_once(datspace, account):
    ran = datspace("deploy", LEDGER_KEY="short")
    names = [*ACCOUNT, "DEPLOY_TOKEN", "SENDER_SALT", "LEDGER_KEY"]
    assert [line.split()[0] for line in ran.err.splitlines() if line.startswith("  ")] == [
        *names,
        "DATSPACE_API",
    ]
    assert ran.code == 1 and account.uploads == []


@pytest.mark.parametrize(
    ("file", "old", "new", "problem"),
    [
        ("wrangler.toml", "# routes", "routes", "routes has example.com"),
        ("content/site.toml", "# [domains]\n# io", "[domains]\nio", "routes needs"),
        ("wrangler.toml", 'name = "example-ai"', 'name = "example"', "must end in -ai"),
        ("workers/web/wrangler.toml", '"example-web"', '"other-web"', "WEB must be other-web"),
        ("wrangler.toml", "workers_dev = true", "workers_dev = false", "workers_dev must be"),
        (
            "wrangler.toml",
            "flags = [",
            'flags = ["python_workers_development", ',
            "never be deployed",
        ),
        ("wrangler.toml", ', "disable_python_no_global_handlers"', "", "run: datspace upgrade"),
    ],
)
def test_configs_at_odds_are_refused(datspace, account, file, old, new, problem):
    edit(account.project.root / file, old, new)
    ran = datspace("deploy", "--dry-run")
    assert ran.code == 1 and problem in ran.err and account.uploads == []


def test_without_its_domain_a_deploy_talks_only_to_the_workers_dev_name(
    datspace, account, monkeypatch
):
    edit(account.project.root / "content/site.toml", "# [domains]\n# io", "[domains]\nio")
    edit(account.project.root / "wrangler.toml", "# routes", "routes")
    addresses = set()
    monkeypatch.setattr(sequence, "connect", lambda api, *_: addresses.add(api) or Client(NOWHERE))
    monkeypatch.setattr(Cloudflare, "upload", lambda *_: "https://example-web.someone.workers.dev")
    ran = datspace("deploy", "--workers-dev", "--wait=0", DATSPACE_API=None, **FROM_HOME)
    assert "Gave up" in ran.err
    assert addresses == {"https://example-ai.someone.workers.dev", NOWHERE}
