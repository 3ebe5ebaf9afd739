"""Building a starter project with a `theme/` folder, as docs/owner/themes.md describes it."""

import re
import subprocess

import pytest

from datspace_site.loading.reading import ContentError
from datspace_site.pages.builder import file_of
from support.themed import LINKS, LOGO, MANUAL, STATION, STYLE, build

__all__ = ["build"]
BLOCKS = re.findall(r"^\| `(\w+)` \| `(\w+\.html)`", MANUAL, re.MULTILINE)
EXTENDS = '{% extends "default:base.html" %}\n'


def html(out, path):
    return (out / file_of(path)[1:]).read_text()


def assets(out):
    return set(re.findall(r'"(/assets/.+?)"', html(out, "/")))


def test_each_documented_block_can_be_added_to(build):
    theme = {f"templates/{file}": f'{{% extends "default:{file}" %}}' for _, file in BLOCKS}
    for block, file in BLOCKS:
        added = f"{{{{ super() }}}}<!-- {block} of {file} -->"
        theme[f"templates/{file}"] += f"{{% block {block} %}}{added}{{% endblock %}}"
    plain, themed = build({}), build(theme)
    pages = {"base.html": ["/about", STATION], "station.html": [STATION], "entry.html": ["/about"]}
    assert {file for _, file in BLOCKS} == set(pages)
    for block, file in BLOCKS:
        for path in pages[file]:
            assert f"<!-- {block} of {file} -->" in html(themed, path)
    for path in ("/", "/about", STATION):
        assert re.sub("<!-- .+? -->", "", html(themed, path)) == html(plain, path)


def test_the_manuals_links_appear(build):
    page = html(build({"templates/base.html": LINKS}), "/about")
    assert ">Shop</a>" in page and "All of weft" in page and "llms.txt" in page


def test_files_as_an_editor_saves_them_give_the_same_pages(build):
    clean = {"static/base.css": STYLE, "templates/base.html": LINKS}
    saved = {name: text.replace("\n", "\r\n").encode("utf-8-sig") for name, text in clean.items()}
    litter = {"templates/.DS_Store": b"\xff\0", "templates/base.html~": "{%", "static/.a.js": "("}
    first, second = build(clean), build(saved | litter)

    def served(out):
        style = next(out.glob("assets/base.*.css")).read_text().partition("/*#")[0]
        return re.sub(r"base\.\w+\.css", "", html(out, "/about")), style

    assert served(first) == served(second)


def block(text):
    return f"{EXTENDS}{{% block footer %}}\n{text}\n{{% endblock %}}"


@pytest.mark.parametrize(
    ("name", "data", "said"),
    [
        ("templates/base.html", block("{% if %}"), ":3: Expected an expression"),
        ("templates/base.html", block("{{ sight.name }}"), ":3: 'sight' is undefined"),
        ("templates/base.html", block("{{ asset('no.png') }}"), ":3: there is no static file no"),
        ("templates/base.html", block("{% include 'no.html' %}"), ":3: there is no template no"),
        ("templates/base.html", block('<a href="/gone">x</a>'), ":3: the link /gone leads nowhere"),
        ("templates/base.html", '{% extends "base.html" %}', ":1: leads back to itself"),
        ("templates/unused.html", "\n{{ 1 | nothing }}", ":2: No filter named 'nothing'"),
        ("templates/latin.html", b"caf\xe9", ": is not UTF-8 text"),
        ("static/mine.js", "let a;\nlet = = 1;", ':2: Unexpected "="'),
        ("static/mine.js", '\nimport "./no.js";', ':2: Could not resolve "./no.js"'),
        ("static/clock.js", 'export * from "default:clock.js";\n(', ":2: Unexpected end of file"),
        ("static/base.css", "a { color: red }\nb { color red }", ':2: Expected ":"'),
        ("static/base.css", "\n// Mine.\na { color: red }", ":2: Comments in CSS use"),
        ("static/base.css", 'a { color: red }\n@import "default:base.css";', ':2: All "@import"'),
        ("static/base.css", "\na { background: url(no.png) }", ':2: Could not resolve "no.png"'),
    ],
)
def test_a_broken_file_is_named_with_its_line(build, name, data, said):
    with pytest.raises(ContentError) as failure:
        build({name: data})
    (problem,) = failure.value.problems
    assert problem.startswith(f"theme/{name}{said}")


def test_a_change_renames_what_leads_to_it_and_nothing_else(build):
    style = (
        '@import "default:base.css"; a { background: url("./my logo.svg"), url("/media/a.png") }'
    )
    before = build({"static/base.css": style, "static/my logo.svg": LOGO})
    after = build({"static/my logo.svg": LOGO.replace("24", "25")})
    (renamed,) = assets(after) - assets(before)
    assert renamed.startswith("/assets/base.")
    (logo,) = after.glob("assets/my logo.*.svg")
    assert logo.name.removeprefix("my logo") in (after / renamed[1:]).read_text()


def test_esbuild_runs_once_and_then_only_after_a_change(build, tmp_path, monkeypatch):
    runs, run = [], subprocess.run
    monkeypatch.setattr(subprocess, "run", lambda *a, **k: runs.append(a) or run(*a, **k))
    first = build({})
    assert assets(build({})) == assets(first) and len(runs) == 1
    kept = tmp_path / ".datspace" / "cache" / "bundle"
    kept.write_bytes(kept.read_bytes()[:100])
    assert assets(build({})) == assets(first) and len(runs) == 2
    assert assets(build({"static/base.css": STYLE})) != assets(first) and len(runs) == 3


def test_links_are_read_as_a_browser_reads_them(build):
    unseen = '<!-- <a href="/old"> --><a data-href="/x" id=here href=#here>'
    build({"templates/base.html": block(f"{unseen}<A\nHREF='/api/search?a=1&amp;b'>")})
    with pytest.raises(ContentError, match=r"the link /mine\?a=1&b leads nowhere"):
        build({"templates/base.html": block(f"{unseen}<A\nHREF='/mine?a=1&amp;b'>")})
