"""Aliases, `_redirects` and `content/static/`, as the build takes them."""

from io import BytesIO

import pytest
from PIL import Image

from datspace_contract.hosting.redirects import TABLE_PATH, Redirects, Rule
from datspace_site.addresses import files, moved
from datspace_site.loading.reading import ContentError
from support.small_site import build_site, entry

PAGES = {"posts/warp.md": entry("Warp"), "pages/about.md": entry("About")}


def leads(site, path):
    rule = Redirects.loads(site.text(TABLE_PATH)).find(path)
    return rule and (rule.target, rule.status)


def test_an_alias_is_found_however_it_is_spelt(tmp_path):
    aliases = ["/2020/warp/", "old one", "/caf%C3%A9.html", "/a:b*", "https://weft.example/x"]
    own = ["/posts/warp/", "/posts/warp.html", "/2020/warp"]
    post = entry("Warp", "[Old](/2020/warp/)", aliases=aliases + own)
    site = build_site(tmp_path, {"posts/warp.md": post}, 'domains = { io = "weft.example" }')
    assert site.warnings == []
    for path in (
        *("/2020/warp", "/2020/warp/", "/2020/warp/index.html", "/old%20one/", "/x", "/a:b*"),
        *("/café", "/caf%c3%a9.html", "/cafe%CC%81"),
    ):
        assert leads(site, path) == ("/posts/warp", 301), path
    assert leads(site, "/a:bc") is None


@pytest.mark.parametrize("name", ["_redirects", "static/_redirects"])
def test_rules_as_cloudflare_and_netlify_write_them(tmp_path, name):
    rules = [
        "\ufeff# Moved in spring",
        "/blog/*\t/posts/:splat   301!  # all of them",
        "/blog/me /about#top",
        "/:year/:month-:day/:slug/ /posts/:slug 308",
        "/code/* https://code.example/ada/:splat",
        "/first /blog/warp",
        "/bio /about 200",
    ]
    links = {"pages/links.md": entry("Links", "[a](/first) [b](/code/x) [c](/about/)")}
    site = build_site(tmp_path, PAGES | links | {name: "\r\n".join(rules)})
    assert site.warnings == []
    assert leads(site, "/blog/warp/") == ("/posts/warp/", 301)
    assert leads(site, "/blog") == ("/posts/", 301)
    assert leads(site, "/blog/me/") == ("/about#top", 302)
    assert leads(site, "/2020/01-02/warp") == ("/posts/warp", 308)
    assert leads(site, "/code/a%20b%3F") == ("https://code.example/ada/a%20b%3F", 302)
    assert leads(site, "/bio") == ("/about", 200)


def test_a_visitor_cannot_steer_a_rule_to_another_host_or_stall_it():
    redirects = Redirects([Rule("/old/*", "/:splat", 301), Rule("/:a-:b-:c-:d-:e/x", "/", 301)])
    assert redirects.find("/old//elsewhere.example").target == "/elsewhere.example"
    assert redirects.find("/old/%5Celsewhere.example").target == "/%5Celsewhere.example"
    assert redirects.find("/" + "a-" * 4000) is None


def test_each_rule_that_cannot_work_is_named_with_its_line(tmp_path):
    faults = {
        "/about /posts/warp": "/about is an address of the network",
        "/mcp /about": "/mcp is an address of the network",
        "/a /b": "loop",
        "/b /a": "loop",
        "/deep/* /deep/er/:splat": "loop",
        "/c /nowhere": "/nowhere leads nowhere",
        "/d/* /nowhere/:splat": "leads nowhere",
        "/e": "write `from to`",
        "/f /about 418": "the status must be",
        "/g id=:id /about": "cannot depend on a query",
        "/h /about 302 Country=nz": "cannot depend on a query",
        "/i?p=1 /about": "no ? or #",
        "https://old.example/j /about": "old.example is not a domain",
        "/k https://else.example/ 200": "can only show a page of this site",
        "/l/*/* /about": "may have one *",
        "/m/:a /posts/:b": "fills :b",
        "/n about": "must begin with /",
        "/old /about": "content/posts/warp.md leads it to /posts/warp",
        "/posts/* /about": "does not apply to /posts/",
    }
    post = {"posts/warp.md": entry("Warp", aliases=["/old", "/about/", "/api/profile"])}
    site = build_site(tmp_path, PAGES | post | {"_redirects": "\n".join(faults)})
    for number, fault in enumerate(faults.values(), 1):
        [warning] = [w for w in site.warnings if f"content/_redirects: line {number}: " in w]
        assert fault in warning
    assert [w.split(": ")[2] for w in site.warnings if w.startswith("content/posts/")] == [
        *("/about/", "/api/profile")
    ]
    assert leads(site, "/a") is None


def test_a_link_that_a_rule_leads_nowhere_is_broken(tmp_path):
    rules = "/blog/* /posts/:splat\n/* /404.html 404"
    given = {"_redirects": rules, "pages/a.md": entry("A", "[x](/blog/lost)")}
    with pytest.raises(ContentError, match="the link /blog/lost leads nowhere"):
        build_site(tmp_path, PAGES | given)


def test_static_files_are_served_from_the_root(tmp_path):
    kept = ["cv.pdf", ".well-known/security.txt", "assets/img/a.txt", "robots.txt", "favicon.ico"]
    litter = [".git/config", "a/.DS_Store", "cv.pdf~"]
    refused = ["_headers", "about.html", "about/index.html", "index.html", "llms.txt"]
    refused += ["api/x.json", "posts", "_moved.json"]
    site = build_site(tmp_path, PAGES | {f"static/{n}": "Mine" for n in kept + litter + refused})
    served = [p for p in site.out.rglob("*") if p.is_file() and p.read_bytes() == b"Mine"]
    assert {path.relative_to(site.out).as_posix() for path in served} == set(kept)
    assert {w.split(":")[0] for w in site.warnings} == {f"content/static/{n}" for n in refused}
    assert "/assets/img/*\n  ! Cache-Control" in site.text("/_headers")


def test_pictures_lose_their_location_and_there_is_an_icon(tmp_path):
    exif, photo = Image.Exif(), BytesIO()
    exif.get_ifd(0x8825)[2] = (38.0, 43.0, 0.0)
    Image.new("RGB", (8, 8)).save(photo, "JPEG", exif=exif)
    assert Image.open(photo).getexif().get_ifd(0x8825)
    photos = dict.fromkeys(["static/a.jpg", "media/a.jpg"], photo.getvalue())
    site = build_site(tmp_path, photos | {"_publish": "media/a.jpg"})
    for name in ("a.jpg", "media/a.jpg"):
        with Image.open(site.out / name) as picture:
            assert not picture.getexif().get_ifd(0x8825)
    with Image.open(site.out / "favicon.ico") as icon:
        assert (icon.format, icon.size) == ("ICO", (32, 32))


@pytest.mark.parametrize(
    ("module", "limit", "problem"),
    [
        (files, "MAX_FILE_BYTES", "content/static/a.txt: /a.txt has 4 bytes"),
        (files, "MAX_FILE_BYTES", "content/posts/b/index.md: /posts/b/c.txt has 4 bytes"),
        (files, "MAX_FILES", "files; Cloudflare's limit is 1"),
        (moved, "MAX_ADDRESSES", "has 2 old addresses; the limit is 1"),
        (moved, "MAX_PATTERNS", "has 2 rules with"),
    ],
)
def test_past_a_limit_the_build_stops(tmp_path, monkeypatch, module, limit, problem):
    monkeypatch.setattr(module, limit, 1)
    given = {"static/a.txt": "Mine", "_redirects": "/a /\n/b /\n/c/* /\n/d/* /"}
    given |= {"posts/b/index.md": entry("B", "[c](c.txt)"), "posts/b/c.txt": "Mine"}
    with pytest.raises(ContentError, match=problem):
        build_site(tmp_path, given)


def test_every_address_has_the_security_headers(tmp_path):
    path, *lines = build_site(tmp_path, {}).text("/_headers").split("\n/")[0].split("\n  ")
    assert path == "/*"
    assert dict(line.split(": ", 1) for line in lines) == {
        "Content-Security-Policy": (
            "default-src 'self'; script-src 'self'; object-src 'none'; base-uri 'none'; "
            "form-action 'self'; frame-ancestors 'none'"
        ),
        "Cross-Origin-Opener-Policy": "same-origin",
        "Permissions-Policy": "camera=(), geolocation=(), microphone=(), payment=(), usb=()",
        "Referrer-Policy": "strict-origin-when-cross-origin",
        "Strict-Transport-Security": "max-age=31536000",
        "X-Content-Type-Options": "nosniff",
        "X-Frame-Options": "DENY",
    }
