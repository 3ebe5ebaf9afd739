"""The host rules, for a network with six domains, two, one and none."""

import pytest

from datspace_contract.hosting.hosts import BANDS, HostKind, Hosts

SIX = Hosts(BANDS, {band: f"weft.{band}" for band in BANDS})
TWO = Hosts(BANDS, {"io": "weft.io", "ai": "weft.ai"})
ONE = Hosts(BANDS, {"io": "weft.io"})
NONE = Hosts(BANDS, {})
QUIET = Hosts(["io", "dev"], {"io": "weft.io"})
WEB, AI = "weft-web.ada.workers.dev", "weft-ai.ada.workers.dev"


@pytest.mark.parametrize(
    ("hosts", "host", "kind", "root", "decides", "sent_to"),
    [
        (SIX, "weft.io", HostKind.PAGES_DOMAIN, "io", True, "weft.ai"),
        (SIX, "weft.ai", HostKind.DOMAIN, "ai", False, None),
        (SIX, "weft.fm", HostKind.DOMAIN, "fm", True, "weft.ai"),
        (TWO, "weft.ai", HostKind.DOMAIN, "ai", True, None),
        (ONE, "weft.io", HostKind.DOMAIN, "io", True, None),
        (QUIET, "weft.io", HostKind.DOMAIN, "io", False, None),
        (SIX, AI, HostKind.AI_PREVIEW, "ai", True, "weft.ai"),
        (QUIET, AI, HostKind.AI_PREVIEW, "io", False, "weft.io"),
        (NONE, AI, HostKind.AI_PREVIEW, "io", True, None),
        (NONE, WEB, HostKind.WEB_PREVIEW, "io", True, AI),
        (NONE, "weft-web.workers.dev", HostKind.AI_PREVIEW, "io", True, None),
        (SIX, "localhost", HostKind.LOOPBACK, "io", True, None),
        (NONE, "[::1]", HostKind.LOOPBACK, "io", True, None),
        (NONE, "ai.localhost", HostKind.LOOPBACK, "ai", False, None),
        (QUIET, "fm.localhost", HostKind.LOOPBACK, "io", False, None),
        (SIX, "localhost.example", HostKind.FOREIGN, "ai", True, "weft.ai"),
    ],
)
def test_what_a_host_does(hosts, host, kind, root, decides, sent_to):
    assert hosts.kind(host) is kind
    assert hosts.root_band(host) == root
    assert hosts.answers_decide(host) is decides
    assert hosts.agents_host(host) == sent_to
    assert hosts.mcp_takes_host(host) is (kind is not HostKind.FOREIGN)


def test_an_agent_is_given_the_agents_domain_only_on_the_networks_own():
    assert SIX.agents_origin("weft.fm", "https://weft.fm") == "https://weft.ai"
    assert SIX.agents_origin("localhost", "http://localhost:81") == "http://localhost:81"


def test_openapi_names_a_host_that_answers_decide():
    assert SIX.decide_origin("https://weft.ai") == "https://weft.fm"
    assert SIX.decide_origin(f"https://{AI}") == f"https://{AI}"
    assert SIX.decide_origin("http://ai.localhost:81") is None
    assert QUIET.decide_origin("https://weft.io") is None


@pytest.mark.parametrize(
    ("host", "origin", "taken"),
    [
        ("weft.ai", "https://weft.io", True),
        ("weft.ai", "http://[::1]:81", True),
        (AI, f"https://{WEB}", True),
        (AI, "https://weft-web.bob.workers.dev", True),
        ("weft.ai", "https://other.ai", True),
        ("localhost", "https://weft.io", True),
        ("ai.localhost", "http://127.0.0.1:81", True),
        ("localhost", "https://other.ai", False),
        ("localhost", "null", False),
    ],
)
def test_which_pages_may_call_mcp(host, origin, taken):
    assert SIX.mcp_takes_origin(host, origin) is taken


def test_the_web_worker_gets_the_tuners_domain_only_when_agents_have_another():
    assert (TWO.domains_of("web"), TWO.domains_of("ai")) == (["weft.io"], ["weft.ai"])
    assert (ONE.domains_of("web"), ONE.domains_of("ai")) == ([], ["weft.io"])
