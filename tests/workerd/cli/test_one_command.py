"""From no token and no secrets to a checked site: the real wrangler, and a stand-in for Cloudflare.

An upload is served in workerd, or for speed on memory ports with its variables and secrets.
"""

import io
import re
import sys
from contextlib import ExitStack
from functools import partial

import httpx
import pytest

from datspace_site.loading.content import load
from support.cloudflare_api import CLAIM_LINK, CloudflareApi, Platform
from support.command import adopted, starter, stub
from support.memory_app import SETTINGS, MemoryNetwork
from support.uploaded import serve_uploaded

pytestmark = pytest.mark.slow
AI, WEB = "example-ai", "example-web"
# It grants the sign-in, and stops short of the page at Cloudflare that wrangler sends it on to.
BROWSER = f"""#!{sys.executable}
import sys, httpx
with httpx.Client(trust_env=False) as browser:
    browser.get(browser.get(sys.argv[1]).headers["location"])
"""


class World(Platform):
    def __init__(self, project, running):
        super().__init__()
        self.project, self.running, self.networks = project, running, {}
        self.in_workerd = False

    def reach(self, send, transport, request):
        """Loopback is real, an uploaded Worker answers at its name, and nothing else exists."""
        if request.url.host == "127.0.0.1":
            return send(transport, request)
        for id, account in self.accounts.items():
            if request.url.host == f"{AI}.{account.subdomain}.workers.dev" and AI in account.bound:
                if not self.in_workerd:
                    return self._network(id)._exchange(request)
                if id not in self.networks:
                    folder = self.project.root.parent / "cloud"
                    self.networks[id] = serve_uploaded(account, self.project, folder, self.running)
                local = request.url.copy_with(
                    scheme="http", host="127.0.0.1", port=self.networks[id]
                )
                sent = httpx.Request(
                    request.method, local, headers=request.headers, content=request.read()
                )
                return send(transport, sent)
        raise httpx.ConnectError("No such host")

    def _network(self, id):
        given = {n: b["text"] for n, b in self.accounts[id].bound[AI].items() if "text" in b}
        if id not in self.networks:
            served, settings = load(self.project.root).network, dict.fromkeys(SETTINGS) | given
            network = MemoryNetwork(served, settings=settings, rate_limits=False)
            self.networks[id] = self.running.enter_context(network)
        if given != (network := self.networks[id]).settings:
            network.settings.update(given)
            network.restart()
        return network


@pytest.fixture
def world(datspace, monkeypatch, tmp_path):
    project, home = adopted(starter(tmp_path / "site", bands=["io", "dev"])), tmp_path / "home"
    home.mkdir()
    (browser := home / "browser").write_text(BROWSER)
    browser.chmod(0o700)
    with ExitStack() as running:
        world = World(project, running)
        server = running.enter_context(stub(world))
        variables = {"HOME": home, "XDG_CONFIG_HOME": home / ".config", "BROWSER": browser}
        variables |= {"XDG_CURRENT_DESKTOP": "X-Generic", "npm_config_update_notifier": "false"}
        for name, text in (variables | world.variables(server.url)).items():
            monkeypatch.setenv(name, str(text))
        monkeypatch.delenv("DATSPACE_API", raising=False)
        monkeypatch.chdir(project.root)
        send = httpx.HTTPTransport.handle_request
        monkeypatch.setattr(httpx.HTTPTransport, "handle_request", lambda *a: world.reach(send, *a))

        def at_terminal(typed, *words, **environment):
            with monkeypatch.context() as patch:
                patch.setattr(sys, "stdin", io.StringIO(typed))
                for stream in (sys.stdin, sys.stdout, sys.stderr):
                    patch.setattr(stream, "isatty", lambda: True, raising=False)
                return datspace("deploy", *words, **environment)

        world.at_terminal, world.deploy = at_terminal, partial(datspace, "deploy")
        world.home, world.asked = home, server.asked
        yield world


def test_a_first_deploy_and_a_second(datspace, world):
    account = world.accounts["second"] = CloudflareApi()
    world.own.append("second")
    account.subdomain, account.has_r2 = None, False
    first = world.at_terminal("3\n2\nTaken\nnot a name\nrobin\n")
    assert first.code == 0, first.err
    address = f"https://{AI}.robin.workers.dev"
    assert world.sign_ins == 1 and world.accounts["made-up"].scripts == {}
    assert "taken.workers.dev is taken" in first.err and "checks passed" in first.err
    assert re.search(f"Site +{address}\nMCP +{address}/mcp\nConsole +{address}/", first.out)
    assert "/console/sign-in" in first.out and "R2 is not turned on" in first.err
    assert "RECEIPTS" in account.bound[AI] and "PAYLOADS" not in account.bound[AI]
    assert f'href="{address}/about"' in account.asset(WEB, "/about.html").decode()
    secrets = world.project.deployed_secrets.read()
    assert {name: account.bound[AI][name]["text"] for name in secrets} == secrets
    logs = b"".join(path.read_bytes() for path in world.home.rglob("*.log"))
    assert logs and not any(text.encode() in logs for text in [*secrets.values(), "oauth-"])

    # With no terminal, R2 turned on, and a sign-in whose hour is over.
    account.has_r2 = True
    (kept,) = world.home.rglob("default.toml")
    kept.write_text(re.sub(r'expiration_time = "\d+', 'expiration_time = "2001', kept.read_text()))
    second = world.deploy("--json", "--commit=bbbbbbb")
    assert (second.json["site"], second.json["console"]) == (address, f"{address}/console")
    assert "extends the earlier checkpoint" in second.err and world.sign_ins == 1
    assert "PAYLOADS" in account.bound[AI] and world.project.deployed_secrets.read() == secrets

    rotated = datspace("rotate", "DEPLOY_TOKEN", "--json").json["token"]
    assert account.bound[AI]["DEPLOY_TOKEN"]["text"] == rotated != secrets["DEPLOY_TOKEN"]


def test_a_temporary_deploy_and_its_claim(world):
    # A token, and wrangler's older folder, would each get in the way.
    (world.home / ".wrangler").mkdir()
    first = world.at_terminal("yes\n", "--temporary", "--json", CLOUDFLARE_API_TOKEN="made-up")
    account = world.accounts["temporary-1"]
    assert first.json["site"] == f"https://{AI}.temporary-1.workers.dev"
    assert first.err.count(CLAIM_LINK) == 1 and CLAIM_LINK not in first.out
    assert "RECEIPTS" in account.bound[AI] and not {"PAYLOADS", "AI"} & {*account.bound[AI]}
    private = world.project.private / "temporary"
    holders = [p for p in world.home.parent.rglob("*.[lt]o*") if p.is_file()]
    assert [p.parent.parent for p in holders if CLAIM_LINK.encode() in p.read_bytes()] == [private]
    assert private.stat().st_mode & 0o777 == 0o700

    early = world.deploy(CLOUDFLARE_API_TOKEN="made-up")
    assert "unless you claim it" in early.err and CLAIM_LINK not in early.err
    assert early.code == 1 and world.accounts["made-up"].scripts == {}

    world.claim("temporary-1")
    assert "deploy without --temporary" in world.deploy("--temporary").err
    after = world.deploy("--json", "--commit=bbbbbbb", CLOUDFLARE_API_TOKEN="made-up")
    assert (after.json["api"], after.json["key"]) == (first.json["api"], first.json["key"])
    assert "extends the earlier checkpoint" in after.err and "AI" in account.bound[AI]
    assert any(path.endswith("pyodide.asm.wasm") for path in account.manifests[WEB])
    assert not private.exists()
    assert "has a Cloudflare account already" in world.deploy("--temporary").err


def test_what_a_temporary_deploy_uploads_runs_in_workerd(world):
    world.in_workerd = True
    ran = world.deploy("--temporary", "--accept-terms", "--json", "--wait=60")
    assert ran.json["event"]["seq"] == 1 and CLAIM_LINK not in ran.out + ran.err
    with httpx.Client(base_url=(site := ran.json["site"]), trust_env=False) as browser:
        assert f'href="{site}/about"' in browser.get("/about").text
        paths = ("/", "/dev", "/console", "/no-such-page")
        assert [browser.get(path).status_code for path in paths] == [200, 200, 303, 404]


def test_a_temporary_dry_run_asks_nothing(world):
    ran = world.deploy("--temporary", "--dry-run", "--json")
    assert ran.json["dryRun"] and world.asked == []
    assert "env.RECEIPTS" in ran.err and "env.PAYLOADS" not in ran.err


def test_no_temporary_account_is_made_before_the_site_fits_and_the_terms_are_accepted(world):
    assert "--accept-terms" in world.deploy("--temporary").err
    assert "were not accepted" in world.at_terminal("\n", "--temporary").err
    (static := world.project.root / "content/static").mkdir(exist_ok=True)
    (static / "talk.mp3").write_bytes(bytes(5 * 2**20 + 1))
    for number in range(1000):
        (static / f"{number}.txt").touch()
    ran = world.deploy("--temporary", "--accept-terms")
    assert "/talk.mp3 is over the 5 MiB" in ran.err and "account takes 1,000" in ran.err
    assert ran.code == 1 and world.asked == []


def test_a_temporary_account_that_lapses_takes_its_key_with_it(world, monkeypatch):
    monkeypatch.setattr("datspace_cli.deploy.cloudflare.Cloudflare.upload", lambda *_: None)
    deploy, file = partial(world.deploy, "--wait=0"), world.project.deployed_secrets
    ran = deploy("--temporary", "--accept-terms")
    assert "Gave up" in ran.err and "under [claim] in" in ran.err and CLAIM_LINK not in ran.err
    key = file.read()["LEDGER_KEY"]
    assert "Gave up" in deploy("--temporary").err
    assert len(world.accounts) == 2 and file.read()["LEDGER_KEY"] == key

    (kept,) = world.project.private.rglob("wrangler-temporary-account.toml")
    kept.write_text(re.sub(r'expiresAt = "\d+', 'expiresAt = "2001', kept.read_text()))
    assert "If you have claimed it" in deploy(CLOUDFLARE_API_TOKEN="made-up").err
    assert "Gave up" in world.at_terminal("y\n", "--wait=0", CLOUDFLARE_API_TOKEN="made-up").err
    assert file.read()["LEDGER_KEY"] != key == file.read()["FORMER_LEDGER_KEY"]


def test_with_no_terminal_and_no_token_it_says_what_to_set(world):
    for ran in (world.deploy(), world.at_terminal("", CI="true")):
        assert ran.code == 1 and "CLOUDFLARE_API_TOKEN is not set" in ran.err
    assert world.asked == [] and not world.project.deployed_secrets.path.exists()
