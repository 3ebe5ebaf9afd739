"""`datspace new`."""

import datetime
from concurrent.futures import ThreadPoolExecutor

import pytest

from datspace_cli.project.new_entry import write_draft
from datspace_cli.project.project import Project
from datspace_cli.project.starter import write_starter
from datspace_site.loading.content import load


@pytest.fixture
def root(datspace, tmp_path):
    write_starter(tmp_path, "example", None, ["io"])
    return tmp_path


def drafts(root):
    content = load(root, drafts=True)
    assert content.warnings == []
    found = {item.source.relative_to(root).as_posix(): item for item in content.items}
    return {name: item.entry for name, item in found.items() if item.is_draft}


def test_each_kind_gets_a_draft_that_builds(datspace, root):
    with (root / "content/site.toml").open("a") as settings:
        settings.write('[sections.papers.keys]\nauthors = "list"\npdf = "file"\n')
    kinds = ("post", "work", "page", "paper", "papers")
    printed = [datspace("new", kind, "Slack water").out for kind in kinds]
    names = [f"content/{each}/slack-water.md" for each in ("posts", "stations", "pages", "papers")]
    names.append("content/papers/slack-water-2.md")
    assert printed == [f"{name}\n" for name in names]
    assert drafts(root).keys() == set(names)
    assert drafts(root)[names[0]].date == datetime.date.today().isoformat()
    assert "\nauthors:\npdf:\n" in (root / names[3]).read_text()


def test_any_title_stays_text_and_gets_a_name(datspace, root):
    slugs = {
        'Rust: "why" #1': "rust-why-1",
        "null": "null",
        "[a] {b} &c *d": "a-b-c-d",
        "../../up": "up",
        "Привет, мир": "privet-mir",
        "東京": "dongjing",
        "---": "new-post",
        "Index": "index-2",
        "2024-01-02 in review": "2024-01-02-in-review",
        "x" * 300: "x" * 80,
    }
    files = {title: datspace("new", "--json", "post", "--", title).json["file"] for title in slugs}
    made = drafts(root)
    assert {made[file].title: made[file].slug for file in files.values()} == slugs
    file = datspace("new", "post", "One\n---\ndraft: false").out.strip()
    assert drafts(root)[file].title == "One --- draft: false"


def test_a_name_in_use_is_left_to_its_entry(datspace, root):
    (root / "content/posts/2020-01-01-tides.md").write_text("# Tides")
    (root / "content/posts/other.md").write_text("---\ntitle: Other\nslug: tides-2\n---")
    assert datspace("new", "post", "Tides").out == "content/posts/tides-3.md\n"
    assert datspace("new", "post", "Other").out == "content/posts/other-2.md\n"
    assert datspace("new", "page", "Console").out == "content/pages/console-2.md\n"
    assert len(drafts(root)) == 3


def test_drafts_made_at_once_each_get_a_file(root):
    with ThreadPoolExecutor(6) as pool:
        made = list(pool.map(lambda n: write_draft(Project(root), "post", "A" + "!" * n), range(6)))
    assert len(set(made)) == len({entry.title for entry in drafts(root).values()}) == 6


@pytest.mark.parametrize(
    ("words", "why"), [(["talk", "A"], "work, post, page"), (["post", " "], "empty")]
)
def test_a_wrong_kind_or_title_is_refused(datspace, root, words, why):
    ran = datspace("new", *words)
    assert ran.code == 2 and why in ran.err and not drafts(root)
