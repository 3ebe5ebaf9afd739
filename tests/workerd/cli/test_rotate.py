"""Where `datspace rotate` puts a secret: Cloudflare, and a running `datspace dev`."""

import json

import httpx
import pytest

from datspace_cli.deploy.cloudflare import Cloudflare
from datspace_cli.failure import Failure
from support.cloudflare_api import ACCOUNT, CREDENTIALS
from support.command import dev, starter, stub
from support.network import bearer, free_port

pytestmark = pytest.mark.slow


def test_wrangler_replaces_one_secret_and_adds_none(datspace, monkeypatch, tmp_path):
    project = starter(tmp_path / "site")
    held = {"success": True, "result": [{"name": "OWNER_TOKEN", "type": "secret_text"}]}
    with stub(lambda asked: held) as server:
        for name, text in (CREDENTIALS | {"CLOUDFLARE_API_BASE_URL": server.url}).items():
            monkeypatch.setenv(name, text)
        Cloudflare(project).replace_secret("OWNER_TOKEN", "new")
        with pytest.raises(Failure, match="with a secret DEPLOY_TOKEN"):
            Cloudflare(project).replace_secret("DEPLOY_TOKEN", "new")
    (change,) = [asked for asked in server.asked if asked.method != "GET"]
    assert change.path == f"{ACCOUNT}/workers/scripts/example-ai/secrets-bulk"
    secrets = json.loads(change.body)["secrets"]
    assert {name: secret["text"] for name, secret in secrets.items()} == {"OWNER_TOKEN": "new"}


def test_dev_takes_the_new_secret(datspace, monkeypatch, tmp_path):
    project, port = starter(tmp_path / "site"), free_port()
    api = f"http://localhost:{port}"
    monkeypatch.chdir(project.root)
    with dev(project.root, port):
        minted = datspace("token", "mint", "Leaked", "--api", api, "--json").json
        report = datspace("rotate", "--revoke", "--api", api, "--json").json
        reply = httpx.get(f"{api}/admin/tokens", headers=bearer(report["token"]), trust_env=False)
    assert [(t["id"], t["revoked"]) for t in reply.json()["tokens"]] == [(minted["id"], True)]
