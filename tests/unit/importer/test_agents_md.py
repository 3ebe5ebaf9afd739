"""An import publishes no instructions for a coding agent, and leaves the project's own."""

from posixpath import dirname

import pytest

from datspace_cli.project.starter import write_starter

NOTES = "# Zqnotes\n\nZqnotes for the agent."
POST = "---\ntitle: Kiln\ndate: 2024-01-02\n---\nClay."
SITES = {
    "notes": {"2024-01-02-kiln.md": POST},
    "hugo": {"hugo.toml": 'title = "Old"', "content/posts/kiln.md": POST},
    "jekyll": {"_config.yml": "title: Old", "_posts/2024-01-02-kiln.md": POST},
    "pelican": {"pelicanconf.py": 'SITENAME = "Old"', "content/kiln.md": POST},
    "astro": {"astro.config.mjs": "export default {}", "src/pages/blog/kiln.md": POST},
}


def published(move):
    return [f for f in move.built.rglob("*.*") if f.is_file() and b"Zqnotes" in f.read_bytes()]


@pytest.mark.parametrize("site", SITES)
def test_those_of_an_old_site_are_held_back(move, site):
    own = (move.project / "AGENTS.md").read_text()
    folders = {".", "static", "public", *(dirname(file) or "." for file in SITES[site])}
    move(
        SITES[site] | {f"{at}/{name}.md": NOTES for at in folders for name in ("AGENTS", "CLAUDE")}
    )
    assert "Kiln" in [item.entry.title for item in move.content.items]
    assert published(move) == []
    assert (move.project / "AGENTS.md").read_text() == own


def test_the_starters_own_is_held_back_when_its_folder_is_imported(move):
    write_starter(move.old, "other", None, ["io"])
    move({"AGENTS.md": (move.old / "AGENTS.md").read_text() + NOTES})
    assert published(move) == []
