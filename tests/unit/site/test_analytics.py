"""Which pages may load Cloudflare's Web Analytics."""

import pytest

from datspace_site.loading.reading import ContentError
from support.small_site import build_site, entry

TOKEN = "0123456789abcdef" * 2
FILES = {"posts/open.md": entry("Open", date="2024-05-01")}
FILES["pages/quiet.md"] = entry("Quiet", unlisted=True)


def test_nothing_is_counted_by_default(tmp_path):
    site = build_site(tmp_path, FILES)
    assert "cloudflareinsights" not in site.text("/_headers") + site.text("/posts/open.html")


def test_only_listed_pages_are_counted(tmp_path):
    site = build_site(tmp_path, FILES, f'analytics = "{TOKEN}"')
    assert TOKEN in site.text("/index.html") and TOKEN in site.text("/posts/open.html")
    for page in ("/quiet", "/404", "/console/frames/site", "/console/frames/console"):
        assert TOKEN not in site.text(f"{page}.html")
    public, private = site.text("/_headers").split("/console/*\n")
    assert "script-src 'self' https://static.cloudflareinsights.com/beacon.min.js;" in public
    assert "connect-src 'self' https://cloudflareinsights.com" in public
    assert "! Content-Security-Policy" in private and "cloudflareinsights" not in private


def test_a_whole_snippet_is_refused(tmp_path):
    with pytest.raises(ContentError, match="the token alone"):
        build_site(tmp_path, {}, f"analytics = '<script data-cf-beacon={TOKEN}>'")
