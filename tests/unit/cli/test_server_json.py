"""`datspace server-json`. The limits are those of the registry's schema of 2025-12-11."""

import re

import pytest

from datspace_cli.project.project import Project
from datspace_contract import API_VERSION
from support.small_project import project

DOMAINS = 'domains = { io = "heron.example", ai = "ai.heron.example" }'


@pytest.fixture
def run(datspace):
    return lambda *flags: datspace("server-json", *flags, DATSPACE_API=None)


def test_a_site_is_listed_under_the_domain_that_agents_call(run, tmp_path):
    project(tmp_path, {}, f'source = "https://github.com/sam/private"\n{DOMAINS}')
    assert run().json == {
        "$schema": "https://static.modelcontextprotocol.io/schemas/2025-12-11/server.schema.json",
        "name": "example.heron.ai/portfolio",
        "title": "small",
        "version": API_VERSION,
        "description": "A small site.",
        "websiteUrl": "https://ai.heron.example/",
        "remotes": [{"type": "streamable-http", "url": "https://ai.heron.example/mcp"}],
    }
    assert run("--json").out == run().out


def test_a_site_with_no_domain_is_listed_once_its_address_is_known(run, tmp_path):
    project(tmp_path, {})
    refused = run()
    assert (refused.code, refused.out) == (2, "") and "datspace deploy" in refused.err
    Project(tmp_path).keep_address("https://small-ai.sam.workers.dev")
    listing = run("--github", "Sam-1").json
    assert listing["name"] == "io.github.Sam-1/portfolio"
    assert listing["remotes"][0]["url"] == "https://small-ai.sam.workers.dev/mcp"


@pytest.mark.parametrize("text", ["x", "é" * 100, "語" * 101, "🎛" * 300, 'A "long" one. ' * 40])
def test_the_limits_hold_for_any_name_and_description(run, tmp_path, text):
    project(tmp_path, {"site.toml": f"name = '{text}'\ndescription = '{text}'"})
    listing = run("--api", "https://Bücher.example/").json
    assert re.fullmatch(r"[a-zA-Z0-9.-]+/[a-zA-Z0-9._-]+", listing["name"])
    for field in ("title", "description"):
        assert 0 < len(listing[field]) <= 100 and listing[field][:99] == text[:99]


@pytest.mark.parametrize(
    "flags",
    [
        *(["--api", api] for api in ("http://heron.example", "https://ai.localhost", "heron")),
        *(["--api", api] for api in ("https://192.0.2.1", "https://heron.example/mcp")),
        ["--api", "https://" + "heron." * 32 + "example"],
        *(["--github", name] for name in ("", "sam/site", "@sam", "sam-")),
    ],
)
def test_what_the_registry_would_refuse_is_refused_here(run, tmp_path, flags):
    project(tmp_path, {}, DOMAINS)
    refused = run(*flags)
    assert (refused.code, refused.out) == (2, "")
