import pytest

from datspace_site.markdown import document


@pytest.mark.parametrize(
    ("written", "address"),
    [
        ("../flat.md", "/posts/flat"),
        ("../../pages/about.md#x", "/about#x"),
        ("../Seed%20Library.md?a=1", "/posts/seed-library?a=1"),
        ("../../stations/kiln/index.md", "/s/kiln"),
        ("../../stations/kiln/", "/s/kiln"),
        ("/content/pages/about.md", "/about"),
        ("data/a.csv", "/posts/here/data/a.csv"),
        ("../../media/a.pdf", "/media/a.pdf"),
        ("../../static/notes.md", "/notes.md"),
        # These name no file that may be published, so they stay addresses on the site.
        ("/about.md", "/about.md"),
        ("flat", "flat"),
        ("../../profile.json", "../../profile.json"),
        ("../../../.dev.vars", "../../../.dev.vars"),
        (".env", ".env"),
        ("out.txt", "out.txt"),
        ("a%00b", "a%00b"),
        ("a" * 300, "a" * 300),
        ("gemini://example.org/a.md", "gemini://example.org/a.md"),
    ],
)
def test_where_a_link_leads(project, render, written, address):
    for name in ("posts/here/data/a.csv", "posts/here/.env", "media/a.pdf", "static/notes.md"):
        project.write(name)
    project.write("../.dev.vars")
    (project.root / "content/posts/here/out.txt").symlink_to(project.write("profile.json"))
    page = render(f'[a]({written} "t") <a href="{written}">b</a> `[c]({written})`')
    assert page.html.count(f'href="{address}"') == 2
    assert page.markdown == f'[a]({address} "t") <a href="{address}">b</a> `[c]({written})`'
    assert list(page.files) == ([address] if address.endswith(("csv", "pdf")) else [])


def test_the_twin_changes_in_its_addresses_alone(render):
    body = "[a][r]  \r\n[b](<{0}>)\r\n\r\n```\r\n[r]: ../flat.md\r\n```\r\n\r\n[r]: {0}\r\n"
    assert render(body.format("../flat.md")).markdown == body.format("/posts/flat")


@pytest.mark.parametrize("written", ["../draft.md", "../unborn/"])
def test_a_link_to_a_draft_is_plain_text(project, render, written):
    project.write("posts/draft.md")
    project.write("posts/unborn/index.md")
    page = render(f"One\n\nSee [this]({written}).")
    assert ("href" in page.html, page.files) == (False, {})
    assert page.markdown.endswith("[this](#).")
    assert [(line, "draft" in message) for line, message in page.warnings] == [(3, True)]


def test_a_file_beside_a_flat_entry_is_published(project):
    file = project.write("posts/files/a b.pdf", b"%PDF")
    page = project.render("[a](files/a%20b.pdf#page=2)", name="posts/flat.md")
    [(address, published)] = page.files.items()
    assert published == file
    assert f'href="{address.replace(" ", "%20")}#page=2"' in page.html


def test_a_video_plays_from_here_and_is_linked_from_elsewhere(project, render):
    project.write("posts/here/a.mp4")
    page = render('<video src="a.mp4"></video>\n\n<video src="https://example.org/b.mp4"></video>')
    assert '<video src="/posts/here/a.mp4" controls=""' in page.html
    assert '<a href="https://example.org/b.mp4">' in page.html
    assert [line for line, _ in page.warnings] == [3]


def test_a_rebuild_renders_only_what_changed(project, monkeypatch):
    parsed, parse = [], document.parse
    monkeypatch.setattr(document, "parse", lambda *given: parsed.append(1) or parse(*given))
    first = project.render("[a](../flat.md)")
    project.places["posts/new.md"] = "/posts/new"
    assert (project.render("[a](../flat.md)"), len(parsed)) == (first, 1)
    project.places["posts/flat.md"] = "/posts/renamed"
    assert "/posts/renamed" in project.render("[a](../flat.md)").html
    for memo in (project.root / ".datspace/cache/markdown").iterdir():
        memo.write_bytes(memo.read_bytes()[:60])
    assert "/posts/renamed" in project.render("[a](../flat.md)").html
