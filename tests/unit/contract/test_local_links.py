import pytest

from datspace_contract.hosting.hosts import BANDS, UNKNOWN_ORIGIN, Hosts
from datspace_contract.hosting.local_links import local_address, local_page

SIX = Hosts(BANDS, {band: f"weft.{band}" for band in BANDS})


@pytest.mark.parametrize(
    ("address", "local"),
    [
        ("https://weft.io", "/"),
        ("https://weft.dev/#ledger", "/dev#ledger"),
        ("https://weft.ai/api/search?q=a", "/api/search?q=a"),
        ("https://weft.io//other.example", "/other.example"),
        ("https://weft.io.example/", "https://weft.io.example/"),
        ("/about", "/about"),
    ],
)
def test_an_address_on_a_domain_becomes_a_path(address, local):
    assert local_address(address, SIX) == local


def test_links_and_lines_to_copy_stay_local_and_prose_is_left():
    page = (
        '<link rel="canonical" href="https://weft.io/"><p>See https://weft.ai</p>'
        '<a class="x" href="{}>a</a><a href="https://weft.fm.example/">b</a>'
        '<figure class="snippet"><code>curl {}/mcp</code></figure>'
    )
    built = page.format('https://weft.fm/#q1"', "https://weft.ai")
    local = page.format('/fm#q1" data-band="fm"', "http://localhost:81")
    assert local_page(built, SIX, "http://ai.localhost:81") == local


def test_a_network_with_no_domain_gets_its_address():
    built = f'<figure class="snippet">{UNKNOWN_ORIGIN}/mcp</figure>'
    assert "http://[::1]:81/mcp" in local_page(built, Hosts(BANDS, {}), "http://[::1]:81")
