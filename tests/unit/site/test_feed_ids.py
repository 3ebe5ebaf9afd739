"""An entry's id in the feed, from one deploy to the next. Each build is of a fresh clone."""

import json
from itertools import count
from types import SimpleNamespace
from uuid import NAMESPACE_URL, uuid5

import feedparser
import pytest

from datspace_cli.deploy.running.feeds import name_changed_ids, remember_live_feeds
from datspace_cli.project.project import Project
from datspace_site.loading.content import load
from datspace_site.loading.reading import ContentError
from support.command import stub
from support.small_site import build_site, entry, write_files

TEXT = " ".join(f"word{n}" for n in range(40))
DAY = "2024-03-05"
FIRST = {
    "posts/tides.md": entry("Tides", TEXT, date=DAY),
    "posts/mud.md": entry("Mud", "Brown and deep.", date=DAY),
}
RENAMED = {"profile.json": json.dumps({"basics": {"name": "Ada Married"}})}


@pytest.fixture
def deploy(tmp_path, capsys):
    """Builds against the feeds of the last call. Gives the ids by slug, and what was said."""
    live, numbers = [], count()

    def answer(asked):
        file = live[-1].out / asked.path[1:]
        return (200, file.read_text(), {}) if file.exists() else (404, "", {})

    def deploy(files, settings="", domain="weft.example", feed="/feed.xml"):
        project = Project(tmp_path / str(next(numbers)))
        settings += f'\n[domains]\nio = "{domain}"'
        write_files(project.root, {"site.toml": f'name = "W"\ndescription = "W"\n{settings}'})
        if live:
            remember_live_feeds(project, [server.url])
        live.append(build_site(project.root, files, settings))
        name_changed_ids(project, load(project.root))
        parsed = feedparser.parse(live[-1].text(feed))
        ids = {each.link.rpartition("/")[2]: each.id for each in parsed.entries}
        assert len(set(ids.values())) == len(ids)
        return SimpleNamespace(ids=ids, own=parsed.feed.id, said=capsys.readouterr().err)

    with stub(answer) as server:
        deploy.live = live
        yield deploy


def test_the_ids_are_those_of_earlier_releases_and_a_seed_holds_them(deploy):
    first = deploy(FIRST)
    assert first.ids["tides"] == uuid5(NAMESPACE_URL, "Ada Example\npost:tides").urn
    assert first.own == uuid5(NAMESPACE_URL, "Ada Example\nfeed").urn
    deploy.live.clear()
    assert deploy(FIRST | RENAMED, 'feed_seed = "Ada Example"') == first


def test_a_new_name_and_domain_change_no_id_even_with_no_seed(deploy):
    assert deploy(FIRST) == deploy(FIRST | RENAMED, domain="new.example")


@pytest.mark.parametrize(
    ("name", "changed"),
    [
        ("posts/tides.md", entry("Tides", TEXT, date=DAY, slug="ebb")),
        ("posts/tides.md", entry("Ebb", "Written anew.", date="2025", slug="tides")),
        ("posts/2025-01-01-ebb/index.md", entry("Ebb", f"{TEXT} and more")),
        ("posts/ebb.md", entry("Tides", "Written anew.", date=DAY)),
        ("posts/ebb.md", entry("Ebb", "Written anew.", date="2025", aliases=["/posts/tides/"])),
        ("notes/ebb.md", entry("Ebb", TEXT, date=DAY)),
    ],
)
def test_an_id_outlasts_a_change_in_every_later_deploy(deploy, name, changed):
    first = deploy(FIRST)
    for _ in range(2):
        later = deploy({"posts/mud.md": FIRST["posts/mud.md"], name: changed}, "[sections.notes]")
        assert later.ids.pop("mud") == first.ids["mud"]
        assert (list(later.ids.values()), later.said) == ([first.ids["tides"]], "")


def test_a_copy_and_a_new_entry_at_an_old_slug_get_ids_of_their_own(deploy):
    first, tides = deploy(FIRST), FIRST["posts/tides.md"]
    copied = deploy(FIRST | {"posts/a-copy.md": tides})
    assert copied.ids.items() > first.ids.items() and not copied.said
    moved = {"posts/old-mud.md": FIRST["posts/mud.md"], "posts/mud.md": entry("New", date="2025")}
    third, fourth = deploy(FIRST | moved), deploy(FIRST | moved)
    assert third.ids["old-mud"] == first.ids["mud"] and third.ids == fourth.ids
    assert third.ids["mud"] not in copied.ids.values()


def test_an_entry_that_only_its_sections_feed_still_has_keeps_its_id(deploy):
    posts = {f"posts/p{n}.md": entry(f"P{n}", date="2025") for n in range(30)}
    note, own = entry("Note", date=DAY), {"settings": "[sections.notes]", "feed": "/notes/feed.xml"}
    first, later = (deploy(posts | {f"notes/{slug}.md": note}, **own) for slug in "ab")
    assert first.ids["a"] == later.ids["b"]


def test_removing_an_entry_from_a_full_feed_names_nothing(deploy):
    posts = {f"posts/p{n}.md": entry(f"P{n}", date=f"{1990 + n}") for n in range(31)}
    deploy(posts)
    del posts["posts/p20.md"]
    later = deploy(posts)
    assert "p0" in later.ids and not later.said


def test_a_deploy_names_an_id_that_would_change_and_the_line_that_keeps_it(deploy):
    first = deploy(FIRST)
    files = {"posts/tides.md": FIRST["posts/tides.md"], "posts/silt.md": entry("Silt", date=DAY)}
    [line] = deploy(files).said.splitlines()
    assert "content/posts/silt.md" in line and line.endswith(f'feed_id: "{first.ids["mud"]}"')
    files["posts/silt.md"] = entry("Silt", date=DAY, feed_id=first.ids["mud"])
    mended = deploy(files)
    assert mended.ids["silt"] == first.ids["mud"] and "silt.md" in mended.said
    assert not deploy(files).said


@pytest.mark.parametrize(
    "id", ["https://old.example.org/posts/open/?a=1&b", "tag:x,2020:/É", "007"]
)
def test_any_old_id_is_taken_as_it_is_and_by_one_entry_only(deploy, id):
    text = f"---\ntitle: Open\ndate: {DAY}\nfeed_id: {id}\n---\n"
    deploy({"posts/open.md": text})
    assert f"<id>{id.replace('&', '&amp;')}</id>" in deploy.live[-1].text("/feed.xml")
    with pytest.raises(ContentError, match=r"feed_id: content/posts/\w+.md has the same"):
        deploy({"posts/open.md": text, "posts/copy.md": text})


def test_a_feed_that_cannot_be_read_is_named_and_the_next_address_is_tried(deploy, capsys):
    deploy(FIRST)
    project, text = Project(deploy.live[-1].out.parent), deploy.live[-1].text("/feed.xml")
    kept = project.private / "published-feeds.json"
    with stub(lambda _: (200, "<p>Parked", {})) as parked, stub(lambda _: (200, text, {})) as old:
        remember_live_feeds(project, [parked.url])
        assert "cannot be read" in capsys.readouterr().err and not kept.exists()
        remember_live_feeds(project, [parked.url, old.url])
    assert not capsys.readouterr().err and "/posts/tides" in kept.read_text()
