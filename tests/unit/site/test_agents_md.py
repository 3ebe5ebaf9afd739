"""Instructions for a coding agent are never published, wherever they are put."""

import pytest

from datspace_site.loading.content import load
from datspace_site.loading.reading import ContentError
from support.small_site import build_site, entry

NOTES = "# Zqnotes\n\nZqnotes for the agent."
FOLDERS = (
    *("..", ".", "posts", "pages", "stations", "talks", "posts/kiln", "posts/kiln/parts"),
    *("posts/empty", "media", "static", "static/.well-known", "fm", "../theme/static"),
)


@pytest.mark.parametrize("name", ["AGENTS.md", "CLAUDE.md", "CLAUDE.local.md"])
def test_they_are_in_no_page_file_or_reply(tmp_path, name):
    files = {f"{folder}/{name}": NOTES for folder in FOLDERS}
    files |= {"posts/kiln/index.md": entry("Kiln"), "_publish": "media\nposts"}
    site = build_site(tmp_path, files, "[sections.talks]")
    assert site.warnings == ["content/posts/empty: is not published, as no entry refers to it"]
    assert [f for f in site.out.rglob("*.*") if f.is_file() and b"Zqnotes" in f.read_bytes()] == []
    assert [item.entry.id for item in load(tmp_path).items] == ["post:kiln", "cv"]


@pytest.mark.parametrize("address", ["../media/AGENTS.md", "/media/AGENTS.md", "/AGENTS.md"])
def test_a_link_does_not_publish_them(tmp_path, address):
    files = {f"{folder}/AGENTS.md": NOTES for folder in ("media", "static")}
    with pytest.raises(ContentError, match=r"AGENTS\.md"):
        build_site(tmp_path, files | {"posts/a.md": entry("A", f"[Notes]({address})")})


def test_a_post_about_agents_is_published(tmp_path):
    site = build_site(tmp_path, {"posts/agents.md": NOTES, "static/agents.md": NOTES})
    assert "Zqnotes" in site.text("/posts/agents.html") and site.text("/agents.md") == NOTES
