"""Links between bands, on each kind of host."""

import json
import re
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from datspace_contract.hosting.hosts import BANDS, HostKind, Hosts
from datspace_site.pages.builder import file_of
from support.browser import PHONE
from support.dial import reads
from support.network import built

SIX = {band: f"weft.{band}" for band in ("io", "ai", "dev", "fm", "music", "studio")}
TWO = {"io": "weft.io", "ai": "weft.ai"}
ONE = {"io": "weft.io"}
WEB, AI = "https://weft-web.ada.workers.dev", "https://weft-ai.ada.workers.dev"

# Where the visitor is, the domains, the links to .io and .fm, and whether only assets are there.
CASES = [
    ("https://weft.io", SIX, "https://weft.io/", "https://weft.fm/", True),
    ("https://weft.dev", SIX, "https://weft.io/", "https://weft.fm/", False),
    ("https://weft.io", TWO, "https://weft.io/", "https://weft.ai/fm", True),
    ("https://weft.io", ONE, "https://weft.io/", "https://weft.io/fm", False),
    (WEB, SIX, f"{WEB}/", f"{AI}/fm", True),
    (AI, {}, f"{AI}/io", f"{AI}/fm", False),
    ("http://localhost:81", SIX, "http://localhost:81/", "http://fm.localhost:81/", False),
    ("http://ai.localhost:81", {}, "http://localhost:81/", "http://fm.localhost:81/", False),
    ("http://127.0.0.1:81", SIX, "http://127.0.0.1:81/io", "http://127.0.0.1:81/fm", False),
]


def test_where_each_band_is(modules):
    found = modules.evaluate(
        """async (cases) => {
            const { bandUrl, isAssetsOnly } = await import("/hosts.js");
            return cases.map(([origin, domains]) => {
                const here = new URL(origin);
                const links = ["io", "fm"].map((band) => bandUrl(band, here, domains));
                return [origin, domains, ...links, isAssetsOnly(here, domains)];
            });
        }""",
        [list(case) for case in CASES],
    )
    assert list(map(tuple, found)) == CASES


def test_the_frequency_goes_to_another_band_and_comes_back(visit, network):
    page = visit(f"{network.url}/#96.1")
    page.get_by_role("link", name=".music").click()
    page.wait_for_url(f"{network.band('music')}/#96.1")
    page.click(".wordmark")
    page.wait_for_url(f"{network.url}/#96.1")


def serve_every_host(page, domains):
    """The built pages, on whichever host is asked for, as a network with these domains."""
    hosts = Hosts(BANDS, domains)

    def serve(route):
        url = urlsplit(route.request.url)
        path, band = url.path, hosts.root_band(url.hostname)
        if path.startswith(("/api/", "/studio/")):
            return route.abort()
        if "." in path:
            return route.fulfill(path=built() / "site" / path[1:])
        if path == "/" and hosts.kind(url.hostname) is not HostKind.WEB_PREVIEW:
            path = f"/{band}"
        html = (built() / "site" / file_of(path)[1:]).read_text()
        html = re.sub(r'"domains":\{.*?\}', f'"domains":{json.dumps(domains)}', html)
        return route.fulfill(body=html, content_type="text/html")

    page.route("**/*", serve)


@pytest.mark.parametrize(
    ("start", "domains"),
    [
        ("http://localhost:8181/", SIX),
        ("https://weft.io/", SIX),
        ("https://weft.ai/io", TWO),
        (f"{WEB}/", SIX),
        # On these the visitor ends on one origin, which has the tape.
        ("http://io.localhost:8181/", {}),
        ("http://127.0.0.1:8181/", SIX),
        ("https://weft.io/", ONE),
        (f"{AI}/", {}),
    ],
)
@pytest.mark.slow
def test_the_tape_and_the_frequency_outlast_a_tour_of_the_bands(visit, start, domains):
    page = visit(viewport=PHONE, reduced_motion="reduce")
    visit.expect_error("ERR_FAILED.*/(api|studio)/")
    serve_every_host(page, domains)
    page.goto(f"{start}#88.7", wait_until="commit")
    reads(page, "88.7 MHz, harbour")
    for _ in range(2):
        page.get_by_label("Seek up").click()
    for band in ("music", "studio"):
        page.get_by_role("link", name=f".{band}").click()
        page.wait_for_load_state()
    page.get_by_role("link", name="Tape").click()
    expect(page.locator("#tape a")).to_have_text(["harbour", "The night ferry", "orchard"])
    page.get_by_role("link", name=".io").click()
    reads(page, "99.5 MHz, orchard")
    page.close()
    visit.requests.clear()


def test_a_local_network_sends_nobody_to_the_deployed_one(visit, network):
    visit.expect_error("404")
    page = visit(viewport=PHONE, reduced_motion="reduce")
    for path in ("/api", "/ledger", "/receipts", "/confirm"):
        page.goto(network.url + path)
        expect(page.get_by_role("heading")).to_have_text("No signal")
        assert page.url == network.url + path


@pytest.mark.slow
def test_a_link_to_a_real_domain_stays_on_the_preview(visit, network):
    page = visit(f"{network.url}/s/harbour")
    link = page.get_by_role("link", name="How it is built")
    assert link.get_attribute("href") == f"{network.band('dev')}/"


@pytest.mark.parametrize(("path", "lands_on"), [("/dev", AI), ("/music", WEB)])
@pytest.mark.slow
def test_a_band_that_needs_the_api_leaves_a_host_without_it(visit, network, path, lands_on):
    def from_loopback(route):
        reply = network.http.get(f"{network.url}/{route.request.url.split('/', 3)[3]}")
        kind = reply.headers["content-type"]
        route.fulfill(status=reply.status_code, body=reply.content, content_type=kind)

    page = visit()
    page.route("https://*.workers.dev/**", from_loopback)
    page.goto(f"{WEB}{path}#part", wait_until="commit")
    page.wait_for_url(f"{lands_on}{path}#part")
    page.wait_for_load_state("networkidle")
    assert page.url == f"{lands_on}{path}#part"
    assert not [url for url in visit.requests if url.startswith(f"{WEB}/l")]
    visit.requests.clear()
