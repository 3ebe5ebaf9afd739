"""The domains in the config that each Worker is uploaded with."""

import json
from pathlib import Path

import pytest

from datspace_cli.deploy.cloudflare import Cloudflare
from datspace_contract.content.site import Site
from support import example
from support.command import starter


def test_the_tuners_domain_stays_with_the_agents_when_they_have_no_other():
    def split(**domains):
        hosts = Site(name="n", description="d", domains=domains).hosts
        return {worker: hosts.domains_of(worker) for worker in ("ai", "web")}

    assert split(io="a.test", fm="b.test") == {"ai": ["a.test", "b.test"], "web": []}
    assert split(io="a.test", ai="b.test") == {"ai": ["b.test"], "web": ["a.test"]}


@pytest.mark.parametrize(
    ("for_deploy", "for_upload"), [({"routes": False}, {}), ({}, {"routes": False})]
)
def test_a_config_without_its_domains_keeps_the_rest(tmp_path, monkeypatch, for_deploy, for_upload):
    project, seen = example.write_project(tmp_path), {}

    def run(self, command, *rest):
        seen.update(json.loads(Path(command[2].removeprefix("--config=")).read_text()))

    monkeypatch.setattr(Cloudflare, "_vendor", lambda *_: None)
    monkeypatch.setattr(Cloudflare, "_run", run)
    Cloudflare(project, **for_deploy).upload("ai", {}, {}, **for_upload)
    committed = project.config("ai")
    assert seen | {"routes": committed["routes"]} == committed and "routes" not in seen


def test_without_its_one_domain_the_worker_answers_llms_txt_itself(tmp_path):
    project = starter(tmp_path / "site", domain="example.test")
    with Cloudflare(project, routes=False)._config("ai", routes=False) as config:
        first = json.loads(config.read_text())["assets"]["run_worker_first"]
    assert first == [*project.config("ai")["assets"]["run_worker_first"], "/llms.txt"]
