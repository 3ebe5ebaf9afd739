"""A Cloudflare account in which an upload starts the Workers, on memory ports or in workerd."""

from collections import Counter
from contextlib import ExitStack
from functools import partial

import httpx
import pytest

from datspace_cli.deploy import api
from datspace_cli.deploy.account import Account as RealAccount
from datspace_cli.deploy.cloudflare import Cloudflare
from datspace_site.loading.content import load
from support.cloudflare_api import CloudflareApi
from support.command import Asked, adopted, starter
from support.memory_app import SETTINGS, MemoryNetwork
from support.network import SECRETS, free_port

ACCOUNT = {"CLOUDFLARE_API_TOKEN": "made-up", "CLOUDFLARE_ACCOUNT_ID": "made-up"}
IN_CI = ACCOUNT | {"DEPLOY_TOKEN": SECRETS["DEPLOY_TOKEN"]}
FROM_HOME = ACCOUNT | SECRETS


class Account:
    """What Cloudflare would hold: the ai Worker's secrets, its data, and the running code."""

    def __init__(self, folder):
        self.project, self.folder = adopted(starter(folder / "site", bands=["io"])), folder
        self.running, self.settings = ExitStack(), None
        self.secrets, self.uploads, self.main = None, [], None
        self.versions, self.cloud = Counter(), CloudflareApi()

    def request(self, method, url, json, **more):
        """With no socket, as a network in memory takes every request that httpx makes."""
        sent = httpx.Request(method, url, json=json)
        reply = self.cloud(Asked(method, sent.url.path, {}, {}, sent.content))
        status, body, _ = reply if isinstance(reply, tuple) else (200, reply, {})
        return httpx.Response(status, json=body)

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


@pytest.fixture
def account(datspace, monkeypatch, tmp_path, request):
    account = getattr(request, "param", InMemory)(tmp_path)
    for method in ("secret_names", "upload"):
        monkeypatch.setattr(Cloudflare, method, staticmethod(getattr(account, method)))
    monkeypatch.setattr(RealAccount, "live_versions", staticmethod(account.live_versions))
    monkeypatch.setattr(api, "request", account.request)
    monkeypatch.chdir(account.project.root)
    monkeypatch.setenv("DATSPACE_API", account.url)
    account.deploy = partial(datspace, "deploy", "--api", account.url)
    with account.running:
        yield account


def steps(ran):
    return [line[2:] for line in ran.err.splitlines() if line.startswith("> ")]
