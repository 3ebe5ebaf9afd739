"""A deploy takes no domain unasked, and its roll-back returns to the code that it replaced."""

import shlex
import subprocess
import sys
from functools import partial

import pytest

from datspace_cli.deploy import sequence
from datspace_cli.deploy.account import Account
from datspace_cli.deploy.cloudflare import Cloudflare
from datspace_cli.deploy.login import Login
from datspace_cli.failure import Failure
from datspace_cli.project.toolchain import Toolchain
from support import example
from support.cloudflare_api import CREDENTIALS, CloudflareApi
from support.command import NOWHERE, adopted, starter, stub
from support.network import SECRETS, eventually

DOMAINS = example.BUNDLE.site.domains
WEB, AI = "lantern-web", "lantern-ai"


@pytest.fixture
def cloud(datspace, monkeypatch):
    """No network answers, so a deploy that gets past its uploads fails at the wait."""
    cloud = CloudflareApi()
    with stub(lambda asked: cloud.answer(asked)) as server:
        cloud.answer = cloud
        for name, text in (CREDENTIALS | {"CLOUDFLARE_API_BASE_URL": server.url}).items():
            monkeypatch.setenv(name, text)
        words = ["deploy", "--commit=aaaaaaa", "--wait=0", "--api", NOWHERE]
        cloud.deploy = partial(datspace, *words, **SECRETS)
        yield cloud


@pytest.fixture
def uploads(cloud, monkeypatch, tmp_path):
    """Without wrangler or a build: each Worker that was uploaded, and whether with its domains."""
    project, uploads = example.write_project(tmp_path / "site"), []

    def upload(self, worker, vars, secrets, routes=True):
        name = project.config(worker)["name"]
        if name in cloud.refused:
            raise Failure("The upload was refused.")
        cloud.go_live(name)
        uploads.append((name, routes))

    cloud.refused = set()
    monkeypatch.chdir(project.root)
    monkeypatch.setattr(sequence, "build", lambda *where, address: example.CONTENT)
    monkeypatch.setattr(Toolchain, "python_modules", lambda self: None)
    monkeypatch.setattr(Cloudflare, "secret_names", lambda self: None)
    monkeypatch.setattr(Cloudflare, "upload", upload)
    return uploads


def commands(ran):
    lines = [line.partition("npx wrangler ")[2] for line in ran.err.splitlines()]
    return [line for line in lines if line]


def test_every_domain_in_use_is_listed_before_any_upload(cloud, uploads):
    cloud.go_live(WEB), cloud.go_live(AI)
    cloud.dns_records, cloud.domains = {DOMAINS["io"]}, {DOMAINS["ai"]: "shop"}
    ran = cloud.deploy()
    assert f"{DOMAINS['io']} has a DNS record of its own" in ran.err
    assert f"{DOMAINS['ai']} belongs to the Worker shop" in ran.err
    assert (ran.code, uploads) == (1, []) and "--replace-dns" in ran.err
    assert "Gave up" in cloud.deploy("--workers-dev").err
    taken = cloud.deploy("--replace-dns").err
    assert "Gave up" in taken and "belongs to the Worker shop, and the upload takes it" in taken


def test_the_networks_own_workers_are_no_conflict(cloud, uploads):
    cloud.go_live(WEB), cloud.go_live(AI)
    cloud.domains = dict.fromkeys(DOMAINS.values(), AI)
    cloud.deploy()
    assert uploads == [(WEB, True), (AI, True)]


def test_a_domain_that_no_config_names_is_not_detached_unasked(cloud, uploads):
    cloud.go_live(WEB), cloud.go_live(AI)
    cloud.domains = dict.fromkeys([*DOMAINS.values(), "old.example"], AI)
    assert "old.example" in cloud.deploy().err and uploads == []
    ran = cloud.deploy("--replace-dns")
    assert uploads == [(WEB, True), (AI, True)]
    assert [line for line in ran.err.splitlines() if "detaches" in line] == [
        "  old.example is not under routes, so the upload detaches it."
    ]


@pytest.mark.parametrize("is_in_use", [True, False])
def test_new_workers_get_their_domains_only_after_a_look(cloud, uploads, is_in_use):
    cloud.dns_records = {DOMAINS["ai"]} if is_in_use else set()
    ran = cloud.deploy()
    assert uploads[:2] == [(WEB, False), (AI, False)]
    assert uploads[2:] == ([] if is_in_use else [(WEB, True), (AI, True)])
    assert "no earlier version" in ran.err and commands(ran) == []


@pytest.mark.parametrize(
    "reply",
    [
        (403, "Forbidden", {}),
        (404, "", {}),
        None,
        {"result": {}},
        {"result": None},
        {"result": {"conflicting": None, "updated": [], "removed": []}},
        {"result": {"conflicting": [], "updated": ["a.example"], "removed": []}},
    ],
)
def test_domains_that_cannot_be_looked_at_are_not_taken(cloud, uploads, reply):
    cloud.go_live(WEB), cloud.go_live(AI)
    cloud.answer = lambda asked: reply if "changeset" in asked.path else cloud(asked)
    assert "--replace-dns" in cloud.deploy().err and uploads == []
    assert "Gave up" in cloud.deploy("--replace-dns").err


def test_the_roll_back_names_the_earlier_version_of_each_worker_that_changed(cloud, uploads):
    web, ai = cloud.go_live(WEB), cloud.go_live(AI)
    cloud.refused = {WEB}
    assert "nothing to roll back" in cloud.deploy().err
    cloud.refused = {AI}
    assert commands(cloud.deploy()) == [f"rollback {web} --name {WEB}"]
    cloud.refused = set()
    cloud.go_live(WEB, [{"version_id": id, "percentage": 50} for id in "ab"])
    assert commands(cloud.deploy()) == [
        f"rollback {ai} --name {AI}",
        f"versions deploy a@50% b@50% --name {WEB}",
    ]


@pytest.mark.parametrize("told_by", [AI, WEB, None])
def test_the_workers_dev_address_is_known_before_an_upload(cloud, tmp_path, told_by):
    if told_by:
        cloud.scripts[told_by] = {}
        cloud.answer = lambda a: (403, "", {}) if a.path.endswith("/subdomain") else cloud(a)
    project = example.write_project(tmp_path / "site")
    account = Account(project, Login(project))
    assert account.workers_dev_address() == f"https://{AI}.someone.workers.dev"


def test_a_killed_upload_leaves_no_secrets_file(tmp_path):
    script = (
        "import os, signal\n"
        "from datspace_cli.deploy.cloudflare import _scratch\n"
        "with _scratch() as folder:\n"
        "    (folder / 'secrets.json').touch()\n"
        "    os.kill(os.getpid(), signal.SIGKILL)"
    )
    assert subprocess.run([sys.executable, "-c", script], env={"TMPDIR": tmp_path}).returncode == -9
    eventually(lambda: not any(tmp_path.iterdir()))


@pytest.mark.slow
def test_whole_deploys_with_the_real_wrangler(cloud, tmp_path, monkeypatch):
    project = adopted(starter(tmp_path / "site", domain="example.test", bands=["io"]))
    monkeypatch.chdir(project.root)
    cloud.dns_records = {"example.test"}
    refused = cloud.deploy()
    assert "example.test has a DNS record" in refused.err, refused.err
    assert (cloud.dns_records, cloud.domains) == ({"example.test"}, {})

    earlier = {name: cloud.live(name) for name in ("example-ai", "example-web")}
    ran = cloud.deploy("--replace-dns")
    assert "Gave up" in ran.err, ran.err
    assert (cloud.dns_records, cloud.domains) == (set(), {"example.test": "example-ai"})
    assert cloud.bindings("example-ai")["RECEIPTS"]["type"] == "inherit"

    tools = Toolchain(project)
    assert all(cloud.live(name) != version for name, version in earlier.items())
    for command in commands(ran):
        tools.run([*tools.wrangler(), *shlex.split(command)])
    assert {name: cloud.live(name) for name in earlier} == earlier
