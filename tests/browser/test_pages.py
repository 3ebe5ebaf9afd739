"""What holds for every page, and the smaller pages' own behaviour."""

import re

import pytest
from playwright.sync_api import expect

from support.browser import DESK, PHONE, axe_violations, scrolls_sideways, until
from support.example import BUNDLE, ENTRIES
from support.forgery import Forgery

PATHS = [
    *("/", "/#92.3", "/index/", "/tape", "/no-such-page"),
    *(f"/s/{work.slug}" for work in BUNDLE.stations),
    *(entry.path for entry in ENTRIES if entry.kind == "page"),
    *(f"/{band}" for band in BUNDLE.site.bands if band != "io"),
]


@pytest.mark.parametrize(
    ("viewport", "motion"),
    [(PHONE, "no-preference"), pytest.param(DESK, "reduce", marks=pytest.mark.slow)],
    ids=["phone", "desk"],
)
def test_every_page_is_accessible_fits_and_logs_no_error(visit, network, viewport, motion):
    visit.expect_error("404.*/no-such-page")
    page = visit(viewport=viewport, reduced_motion=motion)
    faults = {}
    for path in PATHS:
        page.goto(network.url + path)
        page.evaluate("""() => document.querySelectorAll("details").forEach((fold) => {
            fold.removeAttribute("name");
            fold.open = true;
        })""")
        faults[path] = axe_violations(page) + ["scrolls sideways"] * scrolls_sideways(page)
    assert {path: found for path, found in faults.items() if found} == {}

    # Both checks must see a fault that is planted.
    page.evaluate(
        "document.body.appendChild(document.createElement('button')).style.width = '200vw'"
    )
    assert (axe_violations(page) != [], scrolls_sideways(page)) == (True, True)


@pytest.mark.parametrize("band", BUNDLE.site.bands)
def test_each_band_has_a_strict_policy_and_cached_assets(network, band):
    reply = network.http.get(f"{network.url}/{band}")
    policy = reply.headers["content-security-policy"]
    assert policy.count("default-src 'self'") == 1
    assert "frame-ancestors 'none'" in policy
    widenings = re.findall(r"'unsafe-|\*|(?:http|ws)s?:[^ ;]*", policy)
    assert widenings == [f"https://{BUNDLE.site.agents_domain}"]
    assert reply.headers["x-content-type-options"] == "nosniff"
    assert "immutable" not in reply.headers["cache-control"]
    script = re.search('<script type="module" src="(.+?)"', reply.text)[1]
    cached = network.http.get(network.url + script).headers["cache-control"]
    assert cached == "public, max-age=31536000, immutable"


def test_redirects_twins_and_misses(network):
    feed = network.http.get("/feed.xml")
    assert feed.headers["content-type"] == "application/atom+xml; charset=utf-8"

    def get(path):
        return network.http.get(network.url + path, follow_redirects=False)

    for path, status, to in [
        ("/index", 308, "/index/"),
        ("/s/1-bit-studies", 301, "/s/harbour#studies"),
    ]:
        assert (get(path).status_code, get(path).headers["location"]) == (status, to)
    twin = get("/about.md")
    assert twin.headers["content-type"] == "text/markdown; charset=utf-8"
    assert twin.text.startswith("# About\n")
    for path in ("/s/nothing", "/nothing.md", "/assets/nothing.js"):
        missing = get(path)
        assert (missing.status_code, 'href="/s/orchard"' in missing.text) == (404, True)
        assert missing.headers["content-type"].startswith("text/html")
        assert "immutable" not in missing.headers.get("cache-control", "")


def test_the_studies_are_one_bit_and_follow_their_controls(visit, network):
    page = visit(f"{network.url}/s/1-bit-studies", reduced_motion="reduce")

    def row(study, y=0):
        return page.locator(f"#{study} canvas").evaluate(
            """(canvas, y) => {
                const { data } = canvas.getContext("2d").getImageData(0, y, canvas.width, 1);
                const names = { 0xff000000: ".", 0xffffffff: "#" };
                return Array.from(new Uint32Array(data.buffer), (p) => names[p] ?? "?").join("");
            }""",
            y,
        )

    page.locator("#denoising").scroll_into_view_if_needed()
    noisy = row("denoising")
    page.wait_for_timeout(150)
    assert (set(noisy), row("denoising")) == ({".", "#"}, noisy)
    page.emulate_media(reduced_motion="no-preference")
    page.evaluate("window.before = document.querySelector('canvas').toDataURL()")
    until(page, "document.querySelector('canvas').toDataURL() !== before")

    page.locator("#denoising input").fill("0.03")
    assert set(row("denoising")) == {"."}
    page.locator("#threshold input").fill("0")
    assert row("threshold") == "." * 96 + "#" * 96
    seen = {row("growth", 36)}
    for name in ("Next station", "Random seed"):
        page.get_by_role("button", name=name).click()
        seen.add(row("growth", 36))
    assert len(seen) == 3


def test_a_copied_line_names_this_host(visit, network):
    page = visit(network.band("ai"), permissions=["clipboard-read", "clipboard-write"])
    page.locator("summary", has_text="Claude Code").click()
    page.locator("details[open] button").click()
    page.get_by_text("Copied").wait_for()  # The clipboard may hold another test's line.
    copied = until(page, "navigator.clipboard.readText()")
    assert copied == f"claude mcp add --transport http lantern {network.url}/mcp"


def test_the_feed_shows_a_call_and_makes_none(visit, network):
    page, head = visit(), network.settled_head()
    page.clock.install()
    page.goto(network.band("ai"))
    expect(page.locator("#feed td").first).to_have_text(str(head))

    # Finding the head takes one call, which is then the only new event.
    assert network.settled_head() == head + 1
    page.clock.run_for(5000)
    row = [str(head + 1), re.compile(r"\d"), "cli", "get_graph", re.compile("^[0-9a-f]{8}$")]
    expect(page.locator("#feed tbody tr").first.locator("td")).to_have_text(row)


def test_the_feed_keeps_markup_as_text_and_rides_out_a_failure(visit, network):
    page, ledger = visit(), Forgery(0)
    ledger.write(2, tool="<img src=x>")
    ledger.replies["/live.json"] = (200, "not JSON")
    ledger.serve(page)
    page.clock.install()
    page.goto(network.band("ai"))
    expect(page.locator("#feed-status")).to_contain_text("Off the air")
    ledger.replies.clear()
    page.clock.run_for(5000)
    expect(page.locator("#feed")).to_contain_text("<img src=x>")
