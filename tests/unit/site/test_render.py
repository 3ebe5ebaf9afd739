"""The build, on the content of a made-up owner."""

import json
import re
import struct
from pathlib import Path
from xml.etree import ElementTree

import pytest

from datspace_contract.tools import TOOLS
from datspace_site.loading.content import load
from datspace_site.loading.reading import ContentError
from datspace_site.pages.builder import file_of
from support.browser import ROOT
from support.owner import mentions
from support.small_site import render_site

HOSTILE = "</script><img src=x onerror=alert(1)>"


def station(slug="loom", frequency=90.0, title="Loom", body="Cloth.", status="live"):
    fields = {"slug": slug, "title": title, "frequency": frequency, "domain": "io"}
    fields |= {"status": status, "summary": title}
    fields |= dict.fromkeys(["question", "prototype", "finding", "future"], title)
    return {f"stations/{slug}.md": f"---\n{json.dumps(fields)}\n---\n{body}"}


def page(slug, body):
    return {f"pages/{slug}.md": f"---\nslug: {slug}\ntitle: Notes\ndescription: Some.\n---\n{body}"}


@pytest.fixture
def build(tmp_path):
    (tmp_path / "node_modules").symlink_to(ROOT / "node_modules")

    def build(files=(), settings='bands = ["io"]', name="Weft", out="out") -> Path:
        profile = {"basics": {"name": "Ada Example", "label": "Weaver", "summary": "Weaves."}}
        content = {
            "site.toml": f'name = "{name}"\ndescription = "Woven things."\n{settings}',
            "profile.json": json.dumps(profile | {"contact": {"email": "ada@example.com"}}),
            "clock.json": '{"genesis": "1973-01-01T00:00:00Z"}',
        }
        for path, text in (content | station() | dict(files)).items():
            (tmp_path / "content" / path).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / "content" / path).write_text(text)
        (tmp_path / out).mkdir()
        render_site(load(tmp_path), tmp_path, tmp_path / out)
        return tmp_path / out

    return build


def served_text(out: Path) -> str:
    kinds = (".html", ".js", ".css", ".md", ".txt", ".xml", "")
    return "".join(p.read_text() for p in out.rglob("*") if p.is_file() and p.suffix in kinds)


def test_a_page_called_contact_keeps_its_address_and_the_form_is_linked_beside_it(build):
    out = build(page("contact", "Ring twice."))
    assert "Ring twice." in (out / "contact.html").read_text()
    assert 'href="/contact/new"' in (out / "cv.html").read_text()


def test_one_station_and_no_domain_is_a_whole_site(build):
    out = build()
    pages = {path.relative_to(out).as_posix() for path in out.rglob("*.html")}
    assert pages == {
        *("index.html", "io.html", "index/index.html"),
        *("s/loom.html", "cv.html", "mcp/connect.html", "tape.html", "404.html"),
        *("console/frames/site.html", "console/frames/console.html"),
    }
    assert not (out / "sitemap.xml").exists()
    assert (out / "_redirects").read_text() == "/index /index/ 308\n"


def test_another_owners_network_holds_nothing_of_the_default_one(build):
    assert mentions(served_text(build(settings='bands = ["io", "ai", "dev", "music"]'))) == []


def test_one_domain_serves_every_band(build):
    out = build(settings='bands = ["io", "ai", "music"]\ndomains = { io = "weft.example" }')
    listed = [url[0].text for url in ElementTree.parse(out / "sitemap.xml").getroot()]
    paths = ["/", "/index/", "/s/loom", "/tape", "/ai", "/music", "/cv"]
    assert listed == [f"https://weft.example{path}" for path in paths]
    assert "Sitemap: https://weft.example/sitemap.xml" in (out / "robots.txt").read_text()
    assert "https://weft.example/mcp" in (out / "ai.html").read_text()


@pytest.mark.parametrize("source", ["", "https://code.example/weft"])
def test_a_reader_is_told_how_to_get_the_command_with_or_without_a_source(build, source):
    setting = f'source = "{source}"' if source else ""
    out = build(settings=f'bands = ["io", "ai", "dev"]\n{setting}')
    for band in ("/ai", "/dev"):
        html = (out / file_of(band)[1:]).read_text()
        assert "<code>pipx install .</code>" in html
        assert (">the source</a>" in html) == (f'"{source}">the source</a>' in html) == bool(source)


def test_a_page_describes_itself(build):
    out = build(settings='bands = ["io"]\ndomains = { io = "weft.example" }')
    html = (out / "s" / "loom.html").read_text()
    assert "<title>Loom · Weft</title>" in html
    assert '<link rel="canonical" href="https://weft.example/s/loom">' in html
    card = re.search('"og:image" content="https://weft.example/(.+?)"', html)[1]
    assert struct.unpack(">II", (out / card).read_bytes()[16:24]) == (1200, 630)
    assert (out / "s" / "loom.md").read_text().startswith("# Loom\n\n90.0 MHz")
    person = re.search(r'ld\+json">(.+?)</script>', (out / "index.html").read_text())[1]
    assert json.loads(person)["name"] == "Ada Example"


def test_content_stays_text(build):
    body = f"`{HOSTILE}`\n\n[press](javascript:alert(1))"
    files = station(title=HOSTILE, body=body) | page("notes", body)
    out = build(files, 'bands = ["io", "ai", "dev", "music"]\nstudies = "loom"', name=HOSTILE)
    for path in out.rglob("*.html"):
        assert not re.search('<img|href="javascript', path.read_text()), path
    assert "&lt;img src=x" in (out / "notes.html").read_text()


def test_an_unlit_station_has_a_page_and_no_place_on_the_dial(build):
    out = build(station("dark", 100.0, "Dark", status="unlit"))
    assert "off the air" in (out / "s" / "dark.html").read_text()
    assert "Dark" in (out / "index" / "index.html").read_text()
    assert "Dark" not in (out / "index.html").read_text()


def test_every_broken_link_is_named_with_its_file(build):
    good = ["/s/loom#warp", "s/loom.md", "/#96.1", "/index", "/mcp", "https://elsewhere.example/x"]
    bad = ["/s/lom", "/s/loom#weft", "/fm", "https://weft.example/gone", "#nowhere"]
    links = " ".join(f"[link]({link})" for link in good + bad)
    files = station(body="# Warp") | page("notes", f"{links} ![a](https://elsewhere.example/a.png)")
    with pytest.raises(ContentError) as failure:
        build(files, 'bands = ["io"]\ndomains = { io = "weft.example" }')
    named = [
        problem.removeprefix("content/pages/notes.md: the link ").split()[0]
        for problem in failure.value.problems
    ]
    assert named == bad  # The picture has become a link.


def test_an_example_that_breaks_its_schema_fails_the_build(build, monkeypatch):
    monkeypatch.setitem(vars(TOOLS["search"]), "example", {"query": "loom", "limit": 999})
    with pytest.raises(ContentError, match=r"must be a valid call.*limit"):
        build(settings='bands = ["io", "dev"]')


def test_a_case_that_would_send_a_message_is_left_off_the_button(build, tmp_path):
    message = {"reply_to": "bo@example.com", "body": "Hello"}
    cases = [
        {"question": "What is here?", "tool": "list_stations"},
        {"question": "Can I write?", "tool": "transmit", "input": message},
    ]
    (tmp_path / "tests").mkdir()
    (tmp_path / "tests" / "answerability.yaml").write_text(json.dumps(cases))
    html = (build(settings='bands = ["io", "dev"]') / "dev.html").read_text()
    assert "What is here?" in html
    assert "bo@example.com" not in html


def test_the_same_content_builds_the_same_bytes(build):
    def files(out):
        return {
            path.relative_to(out): path.read_bytes() for path in out.rglob("*.*") if path.is_file()
        }

    settings = 'bands = ["io", "dev"]'
    assert files(build(settings=settings)) == files(build(settings=settings, out="again"))


def test_every_mail_address_is_kept_from_cloudflares_obfuscation(build):
    pages = [path.read_text() for path in build(station()).rglob("*.html")]
    assert any("mailto:" in text for text in pages)
    for text in pages:
        body = text.partition("<body")[2]
        assert "@" not in re.sub("(?s)<!--email_off-->.*?<!--/email_off-->", "", body)
