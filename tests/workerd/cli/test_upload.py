"""The real pywrangler and wrangler: a dry run, and an upload to a stand-in for Cloudflare's API."""

import json
import shlex
import shutil
from hashlib import sha256

import pytest

from datspace_cli.deploy.account import Account
from datspace_cli.deploy.cloudflare import Cloudflare
from datspace_cli.deploy.login import Login
from datspace_cli.deploy.roll_back import RollBack
from datspace_cli.project.build import build
from datspace_cli.project.toolchain import Toolchain
from support.cloudflare_api import ACCOUNT, CREDENTIALS, CloudflareApi
from support.command import lend_tools, starter, stub
from support.network import ROOT


@pytest.mark.slow
def test_a_dry_run_of_the_committed_configs_needs_no_account(datspace, tmp_path, monkeypatch):
    # A copy, as other tests' servers are reading this checkout's python_modules/.
    shutil.copytree(ROOT / "content", tmp_path / "content")
    for folder in (".", "workers/web"):
        (tmp_path / folder).mkdir(parents=True, exist_ok=True)
        for name in ("wrangler.toml", "pyproject.toml"):
            shutil.copy(ROOT / folder / name, tmp_path / folder)
    lend_tools(tmp_path)
    with stub(lambda asked: (500, "", {})) as api:
        ran = datspace("deploy", "--dry-run", "--json", CLOUDFLARE_API_BASE_URL=api.url)
    assert ran.json["dryRun"] and api.asked == []
    assert ran.err.count("Total Upload") == 2 and "env.LEDGER (Ledger)" in ran.err


@pytest.fixture
def api(datspace, monkeypatch):
    cloud = CloudflareApi()
    with stub(cloud) as server:
        server.cloud = cloud
        for name, text in (CREDENTIALS | {"CLOUDFLARE_API_BASE_URL": server.url}).items():
            monkeypatch.setenv(name, text)
        yield server


@pytest.fixture
def project(tmp_path):
    project = starter(tmp_path / "site", domain="example.test", bands=["io"])
    build(project, project.root / "build")
    return project


def test_a_first_upload_and_a_roll_back_to_it(api, project):
    cloud, cloudflare, account = api.cloud, Cloudflare(project), Account(project, Login(project))
    cloud.dns_records = {"example.test"}
    assert cloudflare.secret_names() is None
    cloudflare.upload("ai", {"COMMIT": "1234567", "RESTORE": "1"}, {"SENDER_SALT": "$a b"})
    assert cloudflare.secret_names() == {"SENDER_SALT"}

    script, bindings = cloud.scripts["example-ai"], cloud.bindings("example-ai")
    created = [a.path.removeprefix(ACCOUNT) for a in api.asked if a.method == "POST"]
    assets = "/workers/scripts/example-ai/assets-upload-session"
    assert {"/d1/database", "/r2/buckets", assets} <= set(created) and "ASSETS" in bindings
    assert "new-database" in bindings["RECEIPTS"].values()
    assert bindings["COMMIT"]["text"] == "1234567"
    assert bindings["SENDER_SALT"]["text"] == "$a b"
    assert {"main.py", "bundle.txt", "python_modules/pydantic/__init__.py"} < set(script)
    for source in ("python_modules/pydantic/main.py", "build/ai/datspace_ai/app.py"):
        assert f"bytecode/{sha256((project.root / source).read_bytes()).hexdigest()}.bin" in script

    # wrangler replaced the record unasked. The question that a deploy asks first is wrangler's own.
    assert (cloud.dns_records, cloud.domains) == (set(), {"example.test": "example-ai"})
    assert account.domain_changes().conflicts == []
    wranglers, ours = ((a.query, json.loads(a.body)) for a in api.asked if "changeset" in a.path)
    assert ours == wranglers

    # After two more uploads, a roll-back that named no version would stop at the first of them.
    good, roll_back, tools = (
        cloud.live("example-ai"),
        RollBack(project, account),
        Toolchain(project),
    )
    roll_back.before_upload("ai")
    cloud.go_live("example-ai"), cloud.go_live("example-ai")
    command = roll_back.advice()[-1].partition("npx wrangler ")[2]
    tools.run([*tools.wrangler(), *shlex.split(command)])
    assert cloud.live("example-ai") == good


@pytest.mark.slow
def test_an_upload_can_leave_the_domain_out(api, project):
    Cloudflare(project, routes=False).upload("ai", {}, {})
    assert (
        Account(project, Login(project)).workers_dev_address()
        == "https://example-ai.someone.workers.dev"
    )
    assert not any("domains" in asked.path for asked in api.asked)
    assert list(project.root.glob(".*.json")) == []
