"""`datspace import --compare`."""

import pytest

from datspace_cli.project.toolchain import Toolchain
from datspace_importer.comparing.old_output import OldOutput
from datspace_importer.comparing.pages import read_page, words_in

KITE = "The kite rose over seven green hills."
LOOM = "A loom needs warp, weft and patience."
SOURCE = {
    "hugo.toml": 'baseURL = "https://old.example/blog/"\ntitle = "Weft"',
    "content/posts/kite.md": f"---\ntitle: Kite\ndate: 2024-03-05\n---\n{KITE}\n\n![k](/k.png)",
    "content/posts/loom.md": f"---\ntitle: Loom\ndate: 2024-04-06\n---\n{LOOM}",
    "content/posts/diary.md": "---\ntitle: Diary\ndate: 2024-05-07\n---\nNobody saw these lines.",
    "static/k.png": None,
}


def themed(content, day="March 5, 2024"):
    return (
        '<link rel="stylesheet" href="https://old.example/blog/css/a.css">'
        '<nav><a href="/blog/">Start here</a></nav>'
        f'<div class="has-sidebar"><div>Posted on {day}</div>{content}'
        '<div class="share-buttons">Tell a friend</div>'
        '<p><a href="/blog/posts/">Every other post</a></p></div><footer>Made by hand</footer>'
    )


BUILT = {
    "index.html": themed(f"<p>{KITE}</p>"),
    "posts/kite/index.html": themed(f'<h1>Kite</h1><p>{KITE}</p><img src="../../k.png">'),
    "posts/loom/index.html": themed(f"<h1>Loom</h1><p>{LOOM}</p>", "April 6, 2024"),
    "posts/page/1/index.html": '<meta http-equiv="refresh" content="0; url=/blog/posts/">',
    "css/a.css": "",
    "k.png": None,
}


@pytest.fixture
def built(move, tmp_path, monkeypatch):
    monkeypatch.setattr(Toolchain, "node_modules", lambda _: move.project / "node_modules")
    move.write(SOURCE | {f"../public/{name}": text for name, text in BUILT.items()})
    return tmp_path / "public"


def test_a_dry_run_that_loses_nothing_says_so_and_writes_nothing(move, built):
    before = move.snapshot()
    found = move.run("--dry-run", "--compare", built, "--json").json["comparison"]
    assert move.snapshot() == before
    assert found["addresses"] == {"kept": 4, "total": 4, "percent": 100}
    assert found["words"] == {"kept": 16, "total": 16, "percent": 100}
    assert found["pictures"]["total"] == found["pictures"]["kept"] == 1
    assert found["dead"] == found["losses"] == []
    assert found["dead_theme_files"] == ["/blog/css/a.css"]
    assert {"address": "/posts/diary", "has_new_words": True} in found["new_pages"]


def test_each_kind_of_loss_is_listed_as_text(move, built):
    assert move.run().code == 0
    more = '<p>Shuttles \x1b[2J fly.</p><img src="/blog/shuttle.png">'
    files = {
        "posts/loom/index.html": themed(f"<h1>Loom</h1><p>{LOOM}</p>{more}"),
        "gone.html": themed("<p>Five words went with it.</p>"),
        "talk.pdf": "%PDF",
        "shuttle.png": None,
        "short/index.html": BUILT["posts/page/1/index.html"],
    }
    move.write({f"../public/{name}": text for name, text in files.items()})
    before = move.snapshot()
    said = move.datspace("import", "--compare", built).out
    assert move.snapshot() == before
    assert "nowhere:\n  /blog/gone.html\n  /blog/shuttle.png\n  /blog/talk.pdf\n\n" in said
    assert "/blog/gone.html (now nowhere): 5 of 5 words" in said
    assert "/blog/posts/loom/ (now /posts/loom): 3 of 11 words and a picture" in said
    assert "“Shuttles \\u001b[2J fly.”" in said
    assert "  /blog/short/\n" in said.partition("redirect pages")[2]
    assert said.endswith("Kept: 57.1% of 7 addresses, 66.6% of 24 words, 50% of 2 pictures.\n")


def test_a_folder_that_is_no_build_is_refused_before_anything_is_written(move, built):
    before = move.snapshot()
    refused = move.run("--compare", built.parent)
    assert refused.code and f"Try {built}." in refused.err
    assert move.snapshot() == before
    assert "--compare" in move.datspace("import").err


def test_a_link_out_of_the_build_is_not_followed(built, tmp_path):
    (tmp_path / "other.html").write_text("<p>Not of the site.</p>")
    (built / "other.html").symlink_to(tmp_path / "other.html")
    assert "/blog/other.html" not in OldOutput(built).files


@pytest.mark.parametrize(
    ("html", "words"),
    [
        (b"<p>un<em>usual</em></p><p>day<sup>1</sup></p>", "unusual day 1"),
        (b'<pre><span style="user-select:none">1</span><span class="comment">x</span></pre>', "x"),
        ('<meta charset="latin1"><p>Café</p>'.encode("latin1"), "café"),
        ("\ufeff<p>Cafe\u0301 日本</p>".encode(), "café 日 本"),
        (b"<div>" * 3000 + b"deep", "deep"),
    ],
)
def test_the_words_of_a_page(html, words):
    assert words_in(" ".join(text for text, _ in read_page(html).passages())) == words.split()


def test_an_address_that_waits_for_a_draft_names_its_file(move, built):
    move.write({"content/posts/loom.md": "---\ntitle: Loom\ndate: 2024-04-06\ndraft: true\n---\nA"})
    found = move.run("--compare", built, "--json").json["comparison"]
    assert found["dead"] == ["/blog/posts/loom/"]
    assert found["drafts"] == {"/blog/posts/loom/": "content/posts/loom.md"}


def test_what_only_the_build_has_is_kept_but_for_a_drafts_tag(move):
    pages = ("", "posts/kite/", "2024/", "tag/wind/", "tag/secret/")
    move(
        {
            "hugo.toml": 'baseURL = "https://old.example/"\ntitle = "Weft"',
            "content/posts/kite.md": "---\ndate: 2024-03-05\ntags: [wind]\n---\n![k](/k.png)",
            "public/k.png": None,
            "public/feed/feed.xml": '<feed xmlns="http://www.w3.org/2005/Atom"></feed>',
            **{f"public/{page}index.html": "<p>Hello</p>" for page in pages},
        }
    )
    assert move.entry("posts/kite")[1] == "![k](k.png)"
    old = ("/k.png", "/feed/feed.xml", "/2024/", "/tag/wind/", "/tag/secret/")
    new = ["/posts/kite/k.png", "/feed.xml", "/posts/", "/tags/wind", None]
    assert list(map(move.leads, old)) == new


def test_a_work_is_kept_though_a_draft_post_has_its_title(move):
    move(
        {
            "hugo.toml": 'title = "Weft"',
            "content/posts/kite.md": "---\ntitle: Kite\ndate: 2024-03-05\ndraft: true\n---\nSoon.",
            "data/projects.yaml": f"- name: Kite\n  description: {KITE}",
        }
    )
    assert move.report["counts"]["works"] == 1
