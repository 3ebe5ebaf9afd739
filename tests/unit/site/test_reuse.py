"""A build that reuses the last one gives what a build from nothing gives."""

import io
import os
import shutil

import pytest
from PIL import Image

from datspace_site import parallel
from datspace_site.loading.cache import LoadCache
from datspace_site.loading.content import load
from datspace_site.loading.reading import ContentError
from datspace_site.output import bytes_of
from datspace_site.pages import builder as builder_module
from datspace_site.render import render_pages
from support.small_site import build_site, entry, write_files

SITE = 'name = "Warp"\ndescription = "Woven things."\nbands = ["io"]\n'
RECENT = """{% extends "default:base.html" %}{% block footer %}
{{ content.works | map(attribute="title") | join }}{{ content.params }}{% endblock %}"""
TALKS = 'from datspace import Extension, Kind\nextension = Extension(kinds=[Kind(name="talk")])'


def picture(width):
    file = io.BytesIO()
    Image.new("RGB", (width, 10)).save(file, "PNG")
    return file.getvalue()


START = {
    "stations/loom.md": entry("Loom", "A loom."),
    "posts/a.md": entry("A", "[b](b.md) ![p](p.png)", date="2024-01-01", tags=["wool"]),
    "posts/b.md": entry("B", "## Part\n\nText.", date="2024-02-01", odd=1),
    "posts/p.png": picture(10),
    "pages/about.md": entry("About", "[part](/posts/b#part)"),
    "pages/kit/index.md": entry("Kit"),
    "static/cv.pdf": "one",
}
# None removes a file. Some of these break the build, and the next mends it.
EDITS = [
    {"posts/b.md": entry("B again", "## Part\n\nMore.", date="2024-02-01", odd=1)},
    {"posts/b.md": entry("B again", "No part.", date="2024-02-01")},
    {"posts/b.md": entry("B", "## Part", date="2023-02-01", slug="bee", aliases=["/posts/b"])},
    {"posts/c.md": entry("C", date="2024-03-01", tags=["wool", "silk"], draft=True)},
    {"posts/p.png": picture(20), "static/cv.pdf": "two", "pages/kit/list.txt": "new"},
    {"pages/kit/index.md": entry("Kit", "[list](/kit/list.txt)"), "media/m.png": picture(9)},
    {"static/demo.html": '<img src="/media/m.png">'},
    {"pages/kit/index.md": entry("Kit"), "static/demo.html": "Empty"},
    {"_publish": "media"},
    {"static/cv.pdf": "OWNER_TOKEN=0123456789"},
    {"static/cv.pdf": "three", "_publish": None},
    {"posts/p.png": None},
    {"posts/p.png": picture(30), "posts/c.md": None},
    {"stations/loom.md": entry("Big loom", "Another first line."), "stations/w.md": entry("W")},
    {"profile.json": '{"basics": {"name": "Ada Example", "email": "ada@example.com"}}'},
    {"site.toml": SITE + 'markdown = "python"\n[colours]\naccent = "#ffcc00"'},
    {"../theme/templates/base.html": RECENT},
    {"stations/w.md": entry("Renamed")},
    {"site.toml": SITE + 'markdown = "python"\nmood = 1\n[colours]\naccent = "#ffcc00"'},
    {"../theme/static/base.css": "body { margin: 1px }"},
    {"../extensions/talks.py": TALKS, "talks/t.md": entry("T")},
]


def outcome(root, cache=None, last=None):
    """The frame, and all that the build gives: its files, entries and warnings, or its problems."""
    try:
        content = load(root, drafts=True, cache=cache)
        frame, warnings = render_pages(content, root, last)
    except ContentError as error:
        return last, error.problems
    files = {name: bytes_of(file) for name, file in frame.files.items()}
    return frame, (files, [item.entry for item in content.items], content.warnings + warnings)


def test_each_edit_gives_what_a_cold_build_gives(tmp_path):
    build_site(tmp_path, START)
    cache, failures = LoadCache(), 0
    last, before = outcome(tmp_path, cache)
    for edit in EDITS:
        for name, data in edit.items():
            if data is None:
                (tmp_path / "content" / name).unlink()
            else:
                write_files(tmp_path, {name: data})
        last, reused = outcome(tmp_path, cache, last)
        shutil.rmtree(tmp_path / ".datspace/cache/markdown", ignore_errors=True)
        assert reused == outcome(tmp_path)[1] != before, edit
        before, failures = reused, failures + isinstance(reused, list)
    assert failures == 3


def test_an_edit_renders_only_the_pages_that_show_it(tmp_path):
    build_site(tmp_path, START)
    cache = LoadCache()
    first, _ = outcome(tmp_path, cache)
    write_files(tmp_path, {"pages/about.md": entry("About", "Other words.")})
    second, _ = outcome(tmp_path, cache, first)
    anew = {path for path, page in second.drawn.items() if page is not first.drawn[path]}
    assert anew == {"/about", "/index/"}


@pytest.mark.skipif(os.cpu_count() < 2, reason="needs two cores")
def test_several_processes_give_what_one_gives(tmp_path, monkeypatch):
    build_site(tmp_path, START)
    _, alone = outcome(tmp_path)
    shutil.rmtree(tmp_path / ".datspace/cache/markdown")
    monkeypatch.setattr(parallel, "_FEWEST_EACH", 1)
    assert os.getpid() not in parallel.mapped(lambda _: os.getpid(), range(4))
    assert outcome(tmp_path)[1] == alone


def test_a_very_large_site_shares_one_card(tmp_path, monkeypatch):
    monkeypatch.setattr(builder_module, "_MOST_WITH_OWN_PICTURES", 3)
    built = build_site(tmp_path, START)
    assert len(list(built.out.glob("assets/cards/*"))) == 1
    assert len(list(built.out.glob("assets/icons/*"))) == 1
