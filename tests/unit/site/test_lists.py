"""The pages of works and posts, their lists, and the feed."""

import re
from xml.etree import ElementTree

import feedparser
import pytest
from selectolax.lexbor import LexborHTMLParser

from datspace_cli.project.build import build
from datspace_cli.project.starter import write_starter
from datspace_site.feeds.atom import FEED_SIZE
from support.journal import DOMAIN, LONG, UNPUBLISHED, site
from support.network import lend_tools
from support.small_site import build_site, entry, write_files

__all__ = ["site"]


def test_the_index_has_every_work_once_and_featured_first(site):
    first, second = (site.values(path, ".stations a") for path in ("/index/", "/index/page/2"))
    assert first + second == ["/s/star", *(f"/s/w{n}" for n in range(20, 0, -1)), "/s/old"]
    assert site.values("/index/", "[rel=next]") == ["/index/page/2"]
    assert site.values("/index/page/2", "[rel=prev]") == ["/index/"]
    assert len(site.values("/index/", ".rows a")) == 5
    assert site.text("/index.md").count("](/") == 22 + 26 + 2
    assert len(site.values("/404", ".stations a")) == 7


def test_a_work_off_the_dial_is_a_full_work(site):
    page = site.page("/s/old").css_first("main").text()
    assert not re.search("MHz|off the air|Tune to|Not stated", page)
    assert page.count("First.") == 1
    assert site.values("/s/old", "main img", "src") == ["/s/old/c.png"]
    assert "Tune to" in site.page("/s/star").css_first("main").text()


def test_a_post_has_its_dates_tags_neighbours_and_one_cover(site):
    def meta(name):
        return site.values("/posts/warp", f'[property="{name}"]', "content")

    assert site.values("/posts/warp", "main time", "datetime") == [
        *meta("article:published_time"),
        *meta("article:modified_time"),
    ]
    assert meta("article:published_time") == ["2025-03-02T09:30:00+01:00"]
    assert meta("og:image") == ["https://weft.example/posts/warp/cloth.png"]
    assert site.values("/posts/warp", "main img", "alt") == ["Cloth"]
    assert site.values("/posts/warp", "[rel=tag]")[:2] == ["/tags/cpp", "/tags/wool"]
    assert site.values("/posts/p25", ".onward a") == ["/posts/p24", "/posts/warp"]
    assert "/posts/warp</loc><lastmod>2025-04-01<" in site.text("/sitemap.xml")


@pytest.mark.parametrize("path", ["/posts/", "/tags/wool"])
def test_a_list_is_newest_first_in_pages(site, path):
    [following] = site.values(path, "[rel=next]")
    assert following == f"{path.rstrip('/')}/page/2"
    listed = site.values(path, ".rows a") + site.values(following, ".rows a")
    assert listed == ["/posts/warp", *(f"/posts/p{n}" for n in range(25, 0, -1))]


def test_feedparser_reads_the_feed_with_no_complaint(site):
    feed = feedparser.parse(site.text("/feed.xml"))
    assert (feed.bozo, feed.version, feed.feed.author) == (False, "atom10", "Ada Example")
    assert len({each.id for each in feed.entries}) == FEED_SIZE
    newest = feed.entries[0]
    assert (newest.title, newest.link) == (f"<Warp> & {LONG}", "https://weft.example/posts/warp")
    assert feed.feed.updated == newest.updated == "2025-04-01T00:00:00+00:00"
    assert site.values("/about", '[type="application/atom+xml"]') == ["/feed.xml"]


def test_every_address_in_the_feed_is_whole(site):
    html = ElementTree.fromstring(site.text("/feed.xml")).find("{*}entry/{*}content").text
    tree = LexborHTMLParser(html)
    versions = [each.split()[0] for each in tree.css_first("img").attrs["srcset"].split(", ")]
    addresses = [node.attrs[name] for name in ("href", "src") for node in tree.css(f"[{name}]")]
    assert len(versions) > 1 and LONG in html
    assert all(each.startswith("https://weft.example/") for each in addresses + versions)
    assert any(each.startswith("https://weft.example/posts/warp#") for each in addresses)


def test_an_entrys_id_survives_an_edit_and_a_move_to_a_domain(site, tmp_path):
    earlier = build_site(tmp_path, {"posts/warp.md": entry("Draft title", date="2020")})
    ids = [
        feedparser.parse(text).entries[0].id
        for text in (earlier.text("/_feed.xml"), site.text("/feed.xml"))
    ]
    assert ids[0] == ids[1]


def test_a_site_with_no_works_and_a_menu_of_empty_lists(tmp_path):
    menu = 'menu = [{ label = "P", url = "/posts/" }, { label = "T", url = "/tags" }]'
    site = build_site(tmp_path, UNPUBLISHED, f'home = "index"\n{menu}\n{DOMAIN}')
    assert "Nothing is on the dial" in site.page("/io").text()
    assert "Nothing is here yet" in site.page("/posts/").text()
    assert site.values("/", ".reading a") == ["/cv"]
    assert feedparser.parse(site.text("/feed.xml")).bozo is False


def test_a_page_named_like_a_list_keeps_its_address(tmp_path):
    files = {f"pages/{name}.md": entry("Mine") for name in ("posts", "tags")}
    site = build_site(tmp_path, files | {"posts/a.md": entry("A", tags=["b"])})
    for path in ("/posts", "/tags"):
        assert site.page(path).css_first("h1").text() == "Mine"
    assert [warning.split(":")[0] for warning in site.warnings] == list(
        map("content/{}".format, files)
    )


def test_an_owners_kind_gets_a_list_and_templates_see_params(tmp_path):
    (tmp_path / "extensions").mkdir()
    kind = "from datspace import Extension, Kind\nextension = Extension(kinds=[Kind(name='talk')])"
    (tmp_path / "extensions" / "talks.py").write_text(kind)
    (tmp_path / "theme" / "templates").mkdir(parents=True)
    (tmp_path / "theme" / "templates" / "talk.html").write_text(
        "{{ item.params.venue }} {{ content.params.motto }}"
    )
    files = {"talks/looms.md": entry("Looms", date="2024", params={"venue": "Porto"})}
    site = build_site(tmp_path, files, f'{DOMAIN}\nparams = {{ motto = "Onward" }}')
    assert site.values("/talks/", ".rows a") == ["/talks/looms"]
    assert site.text("/talks/looms.html") == "Porto Onward"
    assert "/talks/looms" in site.text("/feed.xml")


def test_what_is_not_published_reaches_no_byte_of_a_deploy(tmp_path):
    root = tmp_path / "project"
    write_starter(root, "weft", "weft.example", ["io", "ai", "dev", "music"])
    write_files(root, UNPUBLISHED)
    project, marks = lend_tools(root), rb"(?i)zq-?(draft|soon|body|tag|alias|file|work)"

    def marked(out):
        files = [path for path in out.rglob("*") if path.is_file()]
        return {p.name for p in files if re.search(marks, bytes(p) + p.read_bytes())}

    build(project, tmp_path / "deploy")
    assert marked(tmp_path / "deploy") == set()
    dev = build_site(tmp_path, UNPUBLISHED, DOMAIN, drafts=True)
    assert marked(dev.out) >= {"feed.xml", "sitemap.xml", "_moved.json", "zq.txt"}
    for name in ("posts/zq-soon.html", "s/zq-work.html", "posts/index.html"):
        assert ">Draft<" in (dev.out / name).read_text()
