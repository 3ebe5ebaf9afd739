"""The console's links to the place to edit, and that nobody else learns a file's name."""

import pytest
from selectolax.lexbor import LexborHTMLParser

from datspace_contract.content.edit_links import link_prefix
from datspace_site.loading.content import load
from support.calls import json_call, mcp_call
from support.console import Browser, signed_in, texts
from support.memory_app import MemoryNetwork
from support.reviewing import review
from support.small_project import entry, project

SETTINGS = 'unanswered = true\nsource = "https://github.com/sam/site"'
AT = "https://github.com/sam/site/blob/HEAD/content"
COMMIT = "0123456789" * 4
FILES = {
    "posts/Zq née #1.md": entry("Kiln <b>", "Firing clay.", slug="kiln"),
    "stations/zq-folder/index.md": entry("Wheel", slug="wheel", summary="It turns."),
    "pages/zq-aside.md": entry("Aside", slug="aside", unlisted=True),
    "posts/zq-secret.md": entry("Secret", draft=True),
}


def links(reply, label):
    found = LexborHTMLParser(reply.text).css("main a")
    return [link.attributes["href"] for link in found if link.text().startswith(label)]


def served(root, files=FILES, settings=SETTINGS):
    return MemoryNetwork(load(project(root, files, settings)).network, rate_limits=False)


@pytest.mark.parametrize(
    ("source", "prefix"),
    [
        ("github.com/sam/site", "github.com/sam/site/blob/HEAD/"),
        ("www.GitHub.com/sam/site.git/", "www.github.com/sam/site/blob/HEAD/"),
        ("sam:key@github.com/sam/tree?tab=readme#top", "github.com/sam/tree/blob/HEAD/"),
        ("gitlab.com/a/group/site", "gitlab.com/a/group/site/-/blob/HEAD/"),
        ("codeberg.org/sam/site", "codeberg.org/sam/site/src/branch/HEAD/"),
        ("github.com/sam/site/tree/trunk", "github.com/sam/site/edit/trunk/"),
        ("github.com/sam/all/tree/HEAD/my%20site", "github.com/sam/all/blob/HEAD/my%20site/"),
        (f"github.com/sam/site/tree/{COMMIT}", f"github.com/sam/site/blob/{COMMIT}/"),
        (
            "git.example/a/b/c/-/tree/live/site?ref_type=heads",
            "git.example/a/b/c/-/edit/live/site/",
        ),
        ("git.example:3000/sam/site/src/branch/main/", "git.example:3000/sam/site/_edit/main/"),
        ("github.com/sam/all/tree/main/src/branch/x", "github.com/sam/all/edit/main/src/branch/x/"),
        ("github.com/sam", None),
        ("github.com/sam/site/issues", None),
        ("gitlab.com/sam/site/-/issues", None),
        ("git.example/sam/site", None),
    ],
)
def test_each_forge_has_its_own_address_and_no_branch_is_guessed(source, prefix):
    assert link_prefix(f"https://{source}") == (prefix and f"https://{prefix}")


def test_each_entry_links_to_its_real_file(tmp_path):
    with served(tmp_path) as network:
        screen = signed_in(network).get("/console/entries")
    assert texts(screen, ".rows h2") == ["Wheel", "Kiln <b>", "Aside", "CV of Sam Sample"]
    files = ["stations/zq-folder/index.md", "posts/Zq%20n%C3%A9e%20%231.md", "pages/zq-aside.md"]
    assert links(screen, "Edit") == [f"{AT}/{file}" for file in [*files, "profile.json"]]


def test_a_linked_file_leads_to_its_text_and_never_out_of_the_project(tmp_path):
    root = project(tmp_path / "site", {"../notes/a.md": entry("A"), "../../b.md": entry("B")})
    (root / "content/posts").mkdir()
    (root / "content/posts/a.md").symlink_to(root / "notes/a.md")
    (root / "content/posts/b.md").symlink_to(tmp_path / "b.md")
    with served(root, {}) as network:
        screen = signed_in(network).get("/console/entries?q=post:")
    assert texts(screen, ".rows h2") == ["A", "B"]
    assert links(screen, "Edit") == ["https://github.com/sam/site/blob/HEAD/notes/a.md"]


def test_entries_are_found_and_paged(tmp_path):
    with served(tmp_path, {f"posts/p{n}.md": entry(f"Été {n}") for n in range(51)}) as network:
        browser = signed_in(network)
        first = browser.get("/console/entries?q=éTÉ")
        last = browser.get("/console/entries" + links(first, "More")[0])
        assert len({*texts(first, ".rows h2"), *texts(last, ".rows h2")}) == 51
        assert (len(links(last, "Edit")), links(last, "More")) == (1, [])
        assert "No entry matches" in browser.get("/console/entries?q=%25").text


def test_a_review_and_its_draft_link_to_the_entry(tmp_path):
    with served(tmp_path) as network:
        network.ports.models.answer, browser = review, signed_in(network)
        reviews = network.owner("POST", "/admin/reviews", {"slug": "wheel"})["reviews"]
        draft = next(each["id"] for each in reviews if each["of"] == "revision")
        for path in ("", "?entry=wheel", f"/{draft}"):
            screen = browser.get(f"/console/reviews{path}")
            assert links(screen, "Edit") == [f"{AT}/stations/zq-folder/index.md"]


@pytest.mark.parametrize("skills", ["site.toml", "skills.toml"])
def test_an_unanswered_word_links_to_the_cv_and_to_where_its_aliases_go(tmp_path, skills):
    files = {"skills.toml": "glazing = {}"} if skills == "skills.toml" else {}
    with served(tmp_path, files) as network:
        json_call(network, "search", {"query": "haskell"})
        mcp_call(network, "check_skills", {"skills": ["C++"]})
        screen = signed_in(network).get("/console/unanswered")
    assert links(screen, "Edit CV") == [f"{AT}/profile.json"] * 2
    assert links(screen, "Add alias") == [f"{AT}/{skills}", f"{AT}/site.toml"]


@pytest.mark.parametrize(
    ("source", "advice"),
    [("", "Name your repository"), ('source = "mailto:sam@example.com"', "is not a repository")],
)
def test_without_a_forge_the_files_are_named_and_nothing_is_linked(tmp_path, source, advice):
    with served(tmp_path, settings=f"unanswered = true\n{source}") as network:
        json_call(network, "search", {"query": "haskell"})
        browser = signed_in(network)
        screen = browser.get("/console/entries")
        assert advice in screen.text and "content/pages/zq-aside.md" in texts(screen, "bdi")
        assert links(screen, "Edit") == links(browser.get("/console/unanswered"), "Add") == []


def test_no_visitor_and_no_import_gets_a_files_name(tmp_path):
    with served(tmp_path) as network:
        calls = [("list_entries", {}), ("search", {"query": "clay"})]
        calls += [("fetch", {"id": id}) for id in ("post:kiln", "work:wheel", "page:aside")]
        public = [json_call(network, *call).raise_for_status().text for call in calls]
        public += [network.http.get("/llms.txt").text, network.network.bundle.model_dump_json()]
        assert "zq" not in "".join(public).lower()
        assert Browser(network).get("/console/entries").status_code == 401
        assert b"zq-secret" not in network.network.catalog.db.serialize()
