"""Web Analytics' script, under the policy that the build writes. A stand-in answers for it."""

import re
from urllib.parse import urlsplit

import pytest

from datspace_site.pages.builder import BEACON, file_of
from support.small_site import build_site, entry

TOKEN = "0123456789abcdef" * 2
REPORTS = "https://cloudflareinsights.com/cdn-cgi/rum"
STAND_IN = f"""navigator.sendBeacon("{REPORTS}",
    JSON.parse(document.querySelector("[data-cf-beacon]").dataset.cfBeacon).token);"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    settings = f'analytics = "{TOKEN}"\ndomains = {{ io = "weft.test" }}'
    return build_site(tmp_path_factory.mktemp("site"), {"pages/a.md": entry("A")}, settings)


def serve(page, site):
    policy = re.search("Content-Security-Policy: (.*)", site.text("/_headers"))[1]

    def answer(route):
        url = route.request.url
        path = urlsplit(url).path
        headers = {"content-security-policy": policy, "access-control-allow-origin": "*"}
        if url in (BEACON, REPORTS):
            return route.fulfill(body=STAND_IN, content_type="text/javascript", headers=headers)
        file = site.out / (path if "." in path else file_of(path))[1:]
        return route.fulfill(path=file, headers=headers)

    page.route("**/*", answer)


def test_a_reader_is_counted(visit, site):
    serve(page := visit(), site)
    with page.expect_request(REPORTS) as report:
        page.goto("https://weft.test/a")
    assert report.value.post_data == TOKEN
    page.wait_for_load_state("networkidle")
    visit.requests.clear()  # The stand-in answered them all.


@pytest.mark.parametrize("origin", ["http://localhost:8181", "https://other.test"])
def test_no_other_host_loads_the_script(visit, site, origin):
    serve(page := visit(), site)
    page.goto(f"{origin}/a")
    assert page.locator("h1").inner_text() == "A" and BEACON not in visit.requests
    page.wait_for_load_state("networkidle")
    visit.requests.clear()
