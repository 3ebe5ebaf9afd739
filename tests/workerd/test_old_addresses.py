"""Old addresses and the feed in workerd, on a network with no domain."""

import feedparser
import pytest

from datspace_cli.project.starter import write_starter
from support.network import Network, lend_tools
from support.small_site import entry, write_files

pytestmark = pytest.mark.slow

# More than Cloudflare's own _redirects would hold.
MANY = [f"/archive/{number}/" for number in range(2500)]
FILES = {
    "posts/warp.md": entry("Warp", "[Me](/about)", date="2024-05-01", aliases=["/o café/", *MANY]),
    "posts/quiet.md": entry("Quiet", unlisted=True, aliases=["/2020/quiet/"]),
    "static/_redirects": "/index.xml /feed.xml 301\n/gone /404.html 410\n/hush /2020/quiet/",
    "_redirects": "/first /blog/warp/\n/blog/* /posts/:splat 301\n/bio /about 200",
    "static/.well-known/security.txt": "Contact: mailto:ada@example.com",
    "static/my cv.pdf": "%PDF-",
    "static/re\u0301sume\u0301.txt": "Saved on a Mac",
    "static/assets/a.txt": "Mine",
}


@pytest.fixture(scope="module", params=["ai", "web"])
def moved(request, tmp_path_factory):
    """Entered through each Worker: wrangler gives its port to the first config."""
    root = tmp_path_factory.mktemp("project")
    write_starter(root, "weft", None, ["io", "ai"])
    write_files(root, FILES)
    network = Network(tmp_path_factory.mktemp("network"), project=lend_tools(root))
    network.configs = {request.param: network.configs[request.param]} | network.configs
    with network:
        yield network


def test_every_old_address_ends_at_its_page(moved):
    for path in (
        *("/o caf%C3%A9", "/o%20caf%c3%a9/", "/archive/2499", "/archive/0/index.html"),
        *("/first", "/blog/warp.html", "/posts/warp/"),
    ):
        reply = moved.http.get(f"{path}?from=feed", follow_redirects=True)
        assert (reply.status_code, reply.url) == (200, f"{moved.url}/posts/warp?from=feed"), path
    assert moved.http.head("/archive/7/").status_code == 301
    assert moved.http.get("/about/", follow_redirects=True).url.path == "/about"
    assert moved.http.get("/bio").text == moved.http.get("/about").text
    assert moved.http.get("/gone").status_code == 410
    assert moved.http.get("/blog/lost", follow_redirects=True).status_code == 404


def test_an_unlisted_entrys_old_address_works_and_is_in_no_list(moved):
    for path in ("/2020/quiet", "/hush"):
        assert moved.http.get(path, follow_redirects=True).url.path == "/posts/quiet"
    table = moved.http.get("/_moved.json").text
    assert "warp" in table and "quiet" not in table and "hush" not in table


def test_static_files(moved):
    assert moved.http.get("/.well-known/security.txt").text.startswith("Contact:")
    assert moved.http.get("/my cv.pdf").headers["content-type"] == "application/pdf"
    assert moved.http.get("/favicon.ico").headers["content-type"].startswith("image/")
    assert "immutable" not in moved.http.get("/assets/a.txt").headers["cache-control"]


def test_a_decomposed_name_is_served_composed(moved):
    assert moved.http.get("/r%C3%A9sum%C3%A9.txt").text == "Saved on a Mac"
    reply = moved.http.get("/re%CC%81sume%CC%81.txt?a=1")
    assert (reply.status_code, reply.headers["location"]) == (301, "/r%C3%A9sum%C3%A9.txt?a=1")


def test_with_no_domain_the_feed_names_the_host_that_was_asked(moved):
    for origin in (moved.url, f"http://127.0.0.1:{moved.port}"):
        reply = moved.http.get(f"{origin}/index.xml", follow_redirects=True)
        assert reply.headers["content-type"] == "application/atom+xml; charset=utf-8"
        feed = feedparser.parse(reply.content, response_headers=dict(reply.headers))
        assert feed.bozo is False
        assert feed.entries[-1].link == f"{origin}/posts/warp"
        assert f'href="{origin}/about"' in feed.entries[-1].content[0].value
