"""No English is left on a site whose content and language are Japanese, where any would show."""

import json
import re

import pytest
from selectolax.lexbor import LexborHTMLParser

from datspace_ai.web.http import Reply
from datspace_site.labels.catalogues import OURS, forms_of, parse
from datspace_site.loading.content import load
from support.console import Browser, signed_in, texts
from support.memory_app import MemoryNetwork
from support.memory_ports import MemoryPages
from support.small_site import build_site, entry

# Names, which no language translates.
NAMES = """MHz dB SNR UTC Markdown llms txt resume json JSON MCP PDF Claude Code ChatGPT Codex CLI
Gemini VS Cursor Node tools call RPC SQLite OnAir Watchers Web Crypto Pyodide io ai dev web mcp api
admin openapi Resume localhost"""
SITE = """name = "織物"\ndescription = "織った物。"\nbands = ["io", "ai", "dev"]\nlanguage = "ja"
studies = "1"\nreviews = { show_scores = true }\n"""
JOB = {"name": "会社", "position": "技師", "startDate": "2020-03", "highlights": ["成果"]}
PROFILE = {
    "basics": {"name": "山田花子", "label": "技師", "summary": "紹介"},
    "work": [JOB, JOB | {"startDate": "2018-01", "endDate": "2019-02"}],
    "education": [{"institution": "大学", "area": "工学"}],
    "skills": [{"name": "織り", "keywords": ["絹"]}],
    "availability": {"openTo": ["正社員"], "remote": True, "daysPerWeek": 4},
}
STORY = dict.fromkeys(["question", "prototype", "finding", "future"], "話")
FILES = {
    "site.toml": SITE,
    "profile.json": json.dumps(PROFILE),
    "pages/about.md": entry("私", "本文"),
    "stations/1.md": entry("作品", "本文", frequency=90.1, **STORY, tags=["絹"]),
    "stations/2.md": entry("作品", "本文", frequency=95.1, status="unlit"),
    "posts/0.md": entry(
        "下書き", "本文[^1]\n\n[^1]: 注\n\n> [!NOTE]\n> 注意\n\n- [x] 済", draft=True
    ),
    "posts/99.md": entry("図", "本文\n\n## 節\n\n```mermaid\ngraph LR\n甲-->乙\n```"),
    **{
        f"posts/{n}.md": entry(
            "記事", "本文", date=f"2024-03-{n:02}", updated="2025-01-02", tags=["絹"]
        )
        for n in range(1, 23)
    },
}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    return build_site(tmp_path_factory.mktemp("ja"), FILES, drafts=True)


@pytest.fixture(scope="module")
def english_in():
    catalogue = parse((OURS / "ja.po").read_text("utf-8"))
    translations = " ".join(form for m in catalogue if m.id for form in forms_of(m.string))
    names = set(re.findall(r"[A-Za-z]+", re.sub(r"%\(\w+\)s", "", translations) + " " + NAMES))

    def english_in(html):
        page = LexborHTMLParser(re.sub(r"%slot:\w+%", "", html))
        for node in reversed(page.css("script, style, code, pre, .mono, [lang=en]")):
            node.decompose()
        shown = [node.text(deep=False) for node in page.css("*")]
        for name in ("aria-label", "alt", "title", "placeholder"):
            shown += [node.attributes[name] or "" for node in page.css(f"[{name}]")]
        described = page.css("meta[name=description], meta[property$=title], meta[property$=alt]")
        shown += [node.attributes["content"] or "" for node in described]
        return {text.strip() for text in shown if set(re.findall(r"[A-Za-z]{2,}", text)) - names}

    return english_in


@pytest.fixture
def network(site, monkeypatch):
    async def text(self, url):
        return Reply(site.text(f"/{url.split('/', 3)[3]}.html"), 200, {"content-type": "text/html"})

    monkeypatch.setattr(MemoryPages, "text", text)
    with MemoryNetwork(load(site.out.parent).network) as fresh:
        yield fresh


def test_no_built_page_has_english(site, english_in):
    pages = sorted(site.out.rglob("*.html"))
    assert len(pages) > 35
    assert english_in("<p>Left over</p>") == {"Left over"}
    assert " | ".join(set().union(*(english_in(page.read_text()) for page in pages))) == ""
    assert "2024/03/22" in [node.text() for node in site.page("/posts/").css("time")]


def test_the_feed_has_no_english(site, english_in):
    feed = LexborHTMLParser(
        next(p for p in site.out.rglob("*") if p.is_file() and "feed" in p.name)
        .read_text()
        .replace("title>", "b>")
    )
    assert english_in(" ".join(node.text() for node in feed.css("b, content"))) == set()


def test_a_page_gets_the_labels_of_its_own_scripts(site):
    def given(path):
        data = json.loads(site.page(path).css_first("#page-data").text())
        return (data.get("labels") or {}).get("translations", {})

    assert given("/io")["between stations"] == ["局と局の間"]
    assert "Copied" in given("/ai") and "between stations" not in given("/ai")
    assert given("/about") == given("/console/frames/console") == {}


def test_no_page_of_the_workers_has_english(network, english_in):
    visitor = Browser(network)
    pages = [form := visitor.get("/contact")]
    stamp = LexborHTMLParser(form.text).css_first("[name=stamp]").attributes["value"]
    good = {"stamp": stamp, "reply_to": "a@example.com", "body": "本文"}
    for fault in ({}, {"reply_to": "あ"}, {"name": "あ" * 101}, {"body": "あ" * 2001}):
        pages.append(visitor.post("/contact/new", **good | fault))
    assert texts(pages[-1], ".refusal strong") == ["メッセージは2,001文字です。"]
    network.pass_time(5)
    pages.append(sent := visitor.post("/contact/new", **good))
    path, _, key = texts(sent, ".snippet code")[0].removeprefix(network.url).partition("#")
    network.pass_time(7200)
    pages.append(visitor.post(path, key=key))
    assert texts(pages[-1], "time") == ["2時間前"]
    pages += [
        visitor.get(path),
        visitor.post(path, key="あ"),
        visitor.post(f"{path}/erase", key=key),
    ]
    pages += [visitor.get(f"/search?q={words}") for words in ("", "記事", "鯨", "あ" * 600)]
    for number in range(200):
        pages.append(visitor.post("/contact/new", **good | {"body": "あ" * (number + 1)}))
        if "数分" in pages[-1].text:
            break
    assert any("以降に" in page.text for page in pages)
    assert "数分" in pages[-1].text
    assert set().union(*(english_in(page.text) for page in pages)) == set()
    assert not any("<!--labels" in page.text for page in pages)


def test_tools_twins_and_the_console_stay_in_english(network, site):
    refusal = Browser(network).get("/api/search?q=" + "a" * 9000).json()["error"]
    assert refusal["message"] == "The address is too long."
    assert "## Work" in site.text("/cv.md")
    assert "".join(texts(signed_in(network).get("/console/inbox"), "h1")) == "Inbox"


def test_a_language_with_no_catalogue_has_english_labels_that_say_so(tmp_path):
    site = build_site(tmp_path, {"posts/a.md": entry("A", date="2024-03-09")}, 'language = "fi"')
    page = site.page("/posts/")
    assert page.css_first("html").attributes["lang"] == "fi"
    assert page.css_first("time").text() == "9.3.2024"
    assert page.css_first(".skip").attributes["lang"] == "en"


def test_an_owners_label_is_text_and_a_theme_may_use_the_underscore(tmp_path):
    theme = {
        "../theme/labels/en.po": 'msgid "Skip to the content"\nmsgstr "<b>Skip</b> & \\"go\\""',
        "../theme/templates/entry.html": '{% extends "default:entry.html" %}{% set _ = 1 %}',
    }
    site = build_site(tmp_path, {"posts/a.md": entry("A")} | theme)
    assert site.page("/posts/a").css_first(".skip").text() == '<b>Skip</b> & "go"'
