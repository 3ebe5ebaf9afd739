"""What `datspace import` may and may not touch."""

import json
import tomllib

import pytest

from datspace_site.loading.content import load
from support.command import edit

SITE = {
    "hugo.toml": 'title = "Old"\nlanguageCode = "de"',
    "content/about.md": "---\ntitle: About\n---\nMe.",
    "content/projects/kite.md": "---\ntitle: A “kite”\n---\nIt flies.",
}
RESUME = json.dumps({"basics": {"name": "Kim", "phone": "+00 123 456"}})


def test_the_examples_and_their_owner_go(move):
    move(SITE | {"static/resume.json": RESUME})
    assert [work.slug for work in move.content.works] == ["kite"]
    assert move.content.bundle.profile.basics.name == "Kim"
    published = b"".join(move.snapshot(move.built).values())
    assert b"Robin" not in published and b"123 456" not in published
    assert [case.mustContain for case in move.content.cases[:2]] == [["Kim"], ["A “kite”"]]
    assert "# Every band but io" in (move.project / "content/site.toml").read_text()


def test_a_dry_run_and_a_second_run_change_nothing(move):
    move.write(SITE)
    source, before = move.snapshot(move.old), move.snapshot()
    planned = move.run("--dry-run", "--json").json
    assert move.snapshot() == before and not planned["applied"]
    assert move.run("--json").json["written"] == planned["written"] != []
    after = move.snapshot()
    assert "has all of this already" in move.run().out
    assert move.snapshot() == after and move.snapshot(move.old) == source


@pytest.mark.parametrize("name", ["pages/about.md", "stations/kite/index.md", "stations/Kite.md"])
def test_the_owners_files_are_kept_and_named_until_force(move, name):
    path = move.project / "content" / name
    path.parent.mkdir(exist_ok=True)
    path.write_text("---\ntitle: Mine\n---\nOwn words")
    move(SITE | {"resume.json": RESUME})
    assert move.noted(f"content/{name}:0", "was kept") and "Own words" in path.read_text()
    assert move.leads("/projects/kite/") == "/s/kite"
    assert move.run("--force").code == 0
    assert b"Own words" not in b"".join(move.snapshot().values())


@pytest.mark.parametrize("name", ["profile.json", "static"])
def test_a_file_that_cannot_be_added_to_stops_the_import(move, name):
    move.write(SITE | {"resume.json": RESUME, "static/a.txt": "A"})
    (move.project / "content" / name).write_text("mine")
    before = move.snapshot()
    refused = move.run()
    assert refused.code == 1 and f"content/{name}" in refused.err and move.snapshot() == before
    assert move.run("--force").code == 0
    assert b"mine" not in move.snapshot().values()


def test_the_owners_settings_and_edited_examples_stay(move):
    content = move.project / "content"
    settings = 'name = "N"\ndescription = "D"\nbands = ["io"]\nlanguage = "fr" # mine'
    (content / "site.toml").write_text(settings)
    (content / "_redirects").write_text("/a /about 302")
    edit(content / "stations/seed-library.md", "More beans", "More peas")
    move(SITE)
    site = tomllib.loads((content / "site.toml").read_text())
    assert (site["name"], site["language"]) == ("N", "fr")
    assert move.noted("content/site.toml:0", "keeps your own language")
    # The edited example links to the other.
    assert {work.slug for work in load(move.project).works} == {
        "kite",
        "seed-library",
        "tide-clock",
    }
    assert (move.leads("/a"), move.leads("/projects/")) == ("/about", "/index/")


def test_nothing_outside_the_source_or_hidden_in_it_is_read(move, tmp_path):
    (tmp_path / "outside").mkdir()
    (tmp_path / "outside/secret.md").write_text("---\ntitle: Out\n---\nhush-hush")
    move.write({"static/.env": "hush-hush", "config/keys.txt": "hush-hush"})
    (move.old / "static/a.txt").symlink_to(tmp_path / "outside/secret.md")
    (move.old / "static/linked").symlink_to(tmp_path / "outside")
    text = "[a](../../outside/secret.md) [b](../static/.env) [c](../config/keys.txt)"
    move(SITE | {"content/page.md": f"---\ntitle: P\n---\n{text}"})
    assert not any(b"hush-hush" in data for data in move.snapshot().values())
    assert move.noted("static/a.txt:0", "not followed") and move.noted("static/linked:0", "not fol")


@pytest.mark.parametrize(
    ("files", "words"),
    [({}, "no posts, projects or pages"), (SITE | {"hugo.toml": "title = "}, "hugo.toml")],
)
def test_a_refusal_names_its_cause_and_writes_nothing(move, files, words):
    move.write(files)
    before = move.snapshot()
    refused = move.run()
    assert refused.code == 1 and words in refused.err and move.snapshot() == before


@pytest.mark.parametrize("folder", [".", "content", "missing"])
def test_the_source_is_another_folder(move, folder):
    assert move.datspace("import", folder).code == 2
