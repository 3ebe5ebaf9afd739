"""RSS and Atom files, and WordPress exports."""

import codecs
import json
import socket
from xml.sax.saxutils import escape

import pytest
from selectolax.lexbor import LexborHTMLParser

from datspace_importer.feeds import xml_file
from datspace_importer.feeds.model import Post
from datspace_importer.feeds.rendered import to_markdown
from datspace_importer.feeds.wordpress_markup import Library, to_html

HOST = "https://kiln.example"
NAMESPACES = (
    'xmlns:content="http://purl.org/rss/1.0/modules/content/" '
    'xmlns:dc="http://purl.org/dc/elements/1.1/" xmlns:wp="http://wordpress.org/export/1.2/"'
)


def rss(*items, link=HOST, encoding="UTF-8"):
    return (
        f'<?xml version="1.0" encoding="{encoding}"?>\n<rss version="2.0" {NAMESPACES}><channel>\n'
        f"<title>Kiln notes</title><link>{link}</link>\n{''.join(items)}</channel></rss>\n"
    )


def item(name, html, more="", link=None):
    return (
        f"<item><title>{name.title()}</title><link>{link or f'{HOST}/2021/{name}/'}</link>\n"
        f'<guid isPermaLink="false">id-{name}</guid>'
        "<pubDate>Mon, 01 Mar 2021 23:30:00 EST</pubDate>"
        f"<content:encoded><![CDATA[{html}]]></content:encoded>{more}</item>\n"
    )


def post(name, html="Words.", more="", status="publish", kind="post", id=1, link=None, **meta):
    fields = {"post_id": id, "post_name": name, "status": status, "post_type": kind}
    fields |= {"post_date": "2021-03-01 00:30:00", "post_date_gmt": "2021-02-28 19:00:00"}
    more += "".join(f"<wp:{key}>{value}</wp:{key}>" for key, value in fields.items())
    for key, value in meta.items():
        pair = f"<wp:meta_key>{key}</wp:meta_key><wp:meta_value>{escape(value)}</wp:meta_value>"
        more += f"<wp:postmeta>{pair}</wp:postmeta>"
    return item(name, html, more, link)


@pytest.fixture
def feed(move, monkeypatch):
    """Imports one file, with others beside it, and builds the pages."""
    monkeypatch.setattr(socket.socket, "connect", lambda *_: pytest.fail("It went online."))

    def run(text, beside=None):
        move.write({"blog.xml": text, **(beside or {})})
        move.old /= "blog.xml"
        return move({})

    return run


def page(moved, path):
    files = (moved.built / f"{path}.html", moved.built / path / "index.html")
    return LexborHTMLParser(next(f for f in files if f.is_file()).read_text()).css_first("main")


def said(moved, words):
    return any(words in note for note in moved.notes)


def test_a_post_keeps_its_time_zone_tags_address_and_id(feed):
    more = "<category>Clay</category><description>On &lt;b>glaze&lt;/b>.</description>"
    moved = feed(
        rss(item("glaze", '<p>See <a href="../ash/">ash</a>.</p>', more), item("ash", "A"))
    )
    front, text = moved.entry("posts/glaze")
    assert front == {
        "title": "Glaze",
        "summary": "On glaze.",
        "date": "2021-03-01T23:30:00-05:00",
        "tags": ["Clay"],
        "feed_id": "id-glaze",
        "aliases": ["/2021/glaze/"],
    }
    assert text == "See [ash](/posts/ash)."
    assert moved.leads("/2021/glaze/") == "/posts/glaze"
    before = moved.snapshot()
    assert moved.run("--json").json["written"] == []
    assert moved.snapshot() == before


@pytest.mark.parametrize("order", [1, -1])
def test_a_feed_beside_the_sites_source_doubles_nothing(move, order):
    move.write(
        {
            "site/_posts/2021-03-01-glaze.md": "---\ntitle: Glaze\n---\nShiny.",
            "site/_posts/2021-03-01-on-ash.md": "---\ntitle: Ash\n---\nGrey.",
            "blog.xml": rss(*(item(name, "<p>Hi.</p>") for name in ("glaze", "ash", "new"))),
        }
    )
    for name in ("site", "blog.xml")[::order]:
        assert move.datspace("import", move.old / name, "--json").json["applied"]
    assert len(list((move.project / "content/posts").iterdir())) == 3


def test_text_that_looks_like_markup_stays_text(feed):
    lines = [
        "2 * 3 * 4, _x_, a_b, `q`, ~~no~~, [1], [a](b), [^2], $5 and $6, C:\\*, {: .x}, 100%% sure",
        "# not a heading",
        "1. not a list",
        "- nor this",
        "> List<String> &amp; <!-- x --> {% if %}",
        "[a]: b",
    ]
    moved = feed(rss(item("signs", "".join(f"<p>{escape(line)}</p>" for line in lines))))
    shown = [node.text() for node in page(moved, "posts/signs").css("p")]
    assert [line for line in lines if line not in shown] == []


def test_code_captions_embeds_and_footnotes_survive_and_trackers_go(feed):
    html = """
    <pre class="highlight ruby"><code><span>a &lt; b</span><br>```</code></pre>
    <div class="highlight__panel"><svg><title>Enter fullscreen</title></svg></div>
    <figure><a href="https://cdn.example/big.png"><img src="https://cdn.example/a.png" alt="A pot">
    </a><figcaption>Fired <em>twice</em></figcaption></figure>
    <iframe src="https://www.youtube-nocookie.com/embed/abc?rel=0"></iframe>
    <iframe src=""><a href="https://medium.com/media/1/href">https://medium.com/media/1/href</a></iframe>
    <script src="https://gist.github.com/ada/12.js"></script>
    <p>Hot<a class="footnote-anchor" id="footnote-anchor-1" href="#footnote-1">1</a>
    and H<sub>2</sub>O<sup><a href="#fn2" id="r2">[2]</a></sup>.</p>
    <div class="subscription-widget-wrap"><p>Subscribe!</p></div><p hidden>Unsaid</p>
    <div class="footnote"><a id="footnote-1" href="#footnote-anchor-1" class="footnote-number">1</a>
    <div><p>Cone six.</p><p>Or so.</p></div></div>
    <ol><li id="fn2"><p>Water. <a href="#r2">↩︎</a></p></li></ol>
    <img src="https://medium.com/_/stat?event=x"><img src="https://t.example/a" width=1 height=1>"""
    moved = feed(rss(item("rich", html)))
    assert moved.entry("posts/rich")[1].split("\n\n") == [
        "````ruby\na < b\n```\n````",
        "![A pot](https://cdn.example/a.png)",
        "Fired *twice*",
        "[Watch on YouTube](https://www.youtube.com/watch?v=abc)",
        "[https://medium.com/media/1/href](https://medium.com/media/1/href)",
        "[https://gist.github.com/ada/12](https://gist.github.com/ada/12)",
        "Hot[^1] and H<sub>2</sub>O[^2].",
        "[^1]: Cone six.",
        "    Or so.",
        "[^2]: Water.",
    ]
    assert said(moved, 'picture_hosts = ["cdn.example"]')
    assert said(moved, "words that its HTML hid")


def test_emphasis_and_formulas_keep_their_meaning():
    html = r"<b>a</b><b>b</b> <i>“c”</i>d <b>e <b>f</b></b> - \(x_1 * y\) $latex z^2&s=1$"
    html = to_html(Post("", html, "", ""), "1", [], Library())
    assert to_markdown(html, str, []) == (
        r"<b>a</b><b>b</b> <i>“c”</i>d **e f** - \(x_1 * y\) \(z^2\)"
    )


def test_what_a_script_would_have_shown_is_kept():
    html = """<p>By <span data-attrs='{"name":"Ada"}'></span>: <span class="katex"><math><mi>x</mi>
    <annotation encoding="application/x-tex">x_1</annotation></math><b class="katex-html">x1</b>
    </span></p><div data-attrs='{"persistentExpression":"a^2"}'></div>
    <div data-attrs='{"gallery":{"images":[{"src":"a.png"}],"caption":"Pots"}}'></div>"""
    text = to_markdown(html, lambda address, _: address, [])
    assert text.split() == ["By", "Ada:", r"\(x_1\)", "$$", "a^2", "$$", "![](a.png)", "Pots"]


def test_htmls_entities_and_addresses_that_differ_by_their_query(feed):
    posts = (item(f"caf&eacute;{n}", "<p>Hot.</p>", link=f"{HOST}/read.php?id={n}") for n in "12")
    moved = feed(rss(*posts).replace("&Eacute;", "&eacute;"))
    assert moved.entry("posts/cafe2")[0]["title"] == "Café2"
    assert moved.leads("/read.php") is None


def test_a_post_that_is_cut_short_says_so(feed):
    paid = item("paid", f'<p>It begins.</p><p><a href="{HOST}/2021/paid/">Read more</a></p>')
    brief = item("brief", "", "<description>Only a line.</description>")
    moved = feed(rss(paid, brief))
    assert moved.entry("posts/paid")[0]["draft"]
    assert moved.noted("blog.xml#paid:0", "only its start")
    assert moved.noted("blog.xml#brief:0", "only its summary")


def test_a_medium_address_loses_its_query_and_its_name_the_id(feed):
    link = "https://medium.example/@ada/wet-clay-1a2b3c4d5e6f?source=rss-1"
    moved = feed(rss(item("wet", "<p>Wet.</p>", link=link), link="https://medium.example/@ada?s=1"))
    assert moved.entry("posts/wet-clay")[0]["aliases"] == ["/@ada/wet-clay-1a2b3c4d5e6f"]


def test_bloggers_comments_and_settings_stay_out_and_its_drafts_are_drafts(feed):
    def entry(name, kind, more=""):
        return (
            f"<entry><id>tag:b,1999:{name}</id><title>{name}</title>{more}"
            "<published>2020-01-02T00:04:05.000+09:00</published>"
            '<category scheme="http://schemas.google.com/g/2005#kind" '
            f'term="http://schemas.google.com/blogger/2008/kind#{kind}"/>'
            "<author><name>Ada</name><email>SECRET@mail.example</email></author>"
            f'<content type="html">&lt;p>{name}&lt;/p></content></entry>'
        )

    entries = (
        entry("open", "post", f'<link rel="alternate" href="{HOST}/2020/01/open.html"/>'),
        entry("old", "post", "<app:control><app:draft>yes</app:draft></app:control>"),
        entry("new", "post", "<blogger:status>DRAFT</blogger:status>"),
        *(entry("SECRET", kind) for kind in ("comment", "settings", "template")),
        entry("SECRET", "post", "<blogger:type>COMMENT</blogger:type>"),
    )
    moved = feed(
        '<feed xmlns="http://www.w3.org/2005/Atom" xmlns:app="http://purl.org/atom/app#" '
        f'xmlns:blogger="http://schemas.google.com/blogger/2018">{"".join(entries)}</feed>'
    )
    front = moved.entry("posts/open")[0]
    assert (front["date"], front.get("tags")) == ("2020-01-02T00:04:05+09:00", None)
    assert moved.leads("/2020/01/open.html") == "/posts/open"
    assert all(moved.entry(f"posts/{name}")[0]["draft"] for name in ("old", "new"))
    assert "SECRET" not in f"{moved.report}{moved.snapshot()}"


def test_what_wordpress_kept_back_is_a_draft_or_stays_out(feed):
    comment = (
        "<wp:comment><wp:comment_author_email>SECRET@mail.example</wp:comment_author_email>"
        "<wp:comment_author_IP>SECRET</wp:comment_author_IP>"
        "<wp:comment_content>SECRET</wp:comment_content></wp:comment>"
    )
    drafts = {status: post(status, status=status) for status in ("private", "pending", "future")}
    drafts |= {
        "draft": post("draft", status="draft"),
        "locked": post("locked", more="<wp:post_password>SECRET</wp:post_password>"),
        "paid": post("paid", _jetpack_newsletter_access="paid_subscribers"),
        "wall": post("wall", "<p>A</p><!-- wp:jetpack/paywall /--><p>B</p>"),
        "members": post("members", "[members_only]For some.[/members_only]"),
    }
    form = '[contact-form to="SECRET@mail.example"][contact-field label="Name"/][/contact-form]'
    moved = feed(
        rss(
            "<wp:author><wp:author_login>SECRET</wp:author_login>"
            "<wp:author_email>SECRET@mail.example</wp:author_email></wp:author>",
            post("open", f"Hi. {form}<!-- SECRET -->", comment, _key="SECRET", SECRET="SECRET"),
            post("binned", "SECRET", status="trash"),
            post("message", "SECRET", kind="feedback"),
            *drafts.values(),
        )
    )
    assert all(moved.entry(f"posts/{name}")[0]["draft"] for name in drafts)
    assert not any(moved.leads(f"/2021/{name}/") for name in drafts)
    assert moved.leads("/2021/open/") == "/posts/open"
    assert "SECRET" not in f"{moved.report}{moved.snapshot()}"
    assert said(moved, "comment (1), feedback (1), trash (1)")


def test_wordpress_paragraphs_shortcodes_blocks_and_addresses(feed):
    classic = (
        'One\ntwo [sic].\n\n<a href="/?page_id=7">About</a>\n\n'
        '[code language="python"]\nif a < b:\n\n    x[i] = "[gallery]"\n[/code]\n\n'
        "[embed]https://video.example/1[/embed]"
    )
    blocks = (
        '<!-- wp:paragraph --><p>Me\nhere<sup><a href="#n1">1</a></sup></p><!-- /wp:paragraph -->'
        '<!-- wp:block {"ref":9} /--><!-- wp:footnotes /-->'
    )
    notes = json.dumps([{"id": "n1", "content": "A <em>note</em>"}])
    tag = '<category domain="post_tag" nicename="raku">Raku</category>'
    moved = feed(
        rss(
            post("classic", classic, tag, _wp_old_slug="first"),
            post("me", blocks, kind="page", id=7, link=f"{HOST}/?page_id=7", footnotes=notes),
            post("pattern", "<p>Used again.</p>", kind="wp_block", id=9),
        )
    )
    front, text = moved.entry("posts/classic")
    assert front["date"] == "2021-03-01T00:30:00+05:30"
    assert text == (
        "One  \ntwo [sic].\n\n[About](/me)\n\n"
        '```python\nif a < b:\n\n    x[i] = "[gallery]"\n```\n\n'
        "[https://video.example/1](https://video.example/1)"
    )
    assert moved.entry("pages/me")[1] == "Me here[^1]\n\nUsed again.\n\n[^1]: A *note*"
    assert moved.leads("/2021/first/") == "/posts/classic"
    assert moved.leads("/tag/raku/") == "/tags/raku"
    assert said(moved, "addresses such as ?p=1 have no redirect")


def test_only_the_uploads_that_published_posts_name_are_served(feed):
    uploads = f"{HOST}/wp-content/uploads/2021"
    caption = f'[caption id="a"]<img src="{uploads}/pot-300x200.png" alt="Pot"> A pot[/caption]'
    attachment = f"<wp:attachment_url>{uploads}/jug.png</wp:attachment_url>"
    moved = feed(
        rss(
            post("open", f'{caption}\n\n[gallery ids="5"]', _thumbnail_id="5"),
            post("jug", "", attachment, status="inherit", kind="attachment", id=5),
            post("diary", f'<img src="{uploads}/me.png">', status="private"),
        ),
        {f"uploads/2021/{name}.png": None for name in ("pot", "jug", "me", "unused")},
    )
    front, text = moved.entry("posts/open")
    assert front["cover"] == "/wp-content/uploads/2021/jug.png"
    assert text.startswith("![Pot](/wp-content/uploads/2021/pot-300x200.png)\n\nA pot\n\n![](/wp-")
    static = (moved.project / "content/static").rglob("*.png")
    assert sorted(path.name for path in static) == ["jug.png", "pot-300x200.png"]
    assert (moved.project / "content/posts/diary/me.png").is_file()
    assert not list(moved.built.rglob("me*.png"))


@pytest.mark.parametrize(
    ("declared", "save"),
    [
        ("UTF-8", lambda text: codecs.BOM_UTF8 + text.replace("\n", "\r\n").encode()),
        ("UTF-8", lambda text: b"\n" + text.replace("\n", "\r").replace("Caf", "C\baf").encode()),
        ("windows-1252", lambda text: text.encode("cp1252")),
        ("UTF-16", lambda text: text.encode("utf-16")),
    ],
)
def test_how_it_was_saved_makes_no_difference(feed, declared, save):
    moved = feed(save(rss(post("cafe", "Café\n\n“Two”"), encoding=declared)))
    assert moved.entry("posts/cafe")[1] == "Café\n\n“Two”"


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ('<!DOCTYPE rss [<!ENTITY a "aa"><!ENTITY b "&a;&a;">]><rss>&b;</rss>', "DOCTYPE"),
        ('<!DOCTYPE rss [<!ENTITY a SYSTEM "beside.txt">]><rss>&a;</rss>', "DOCTYPE"),
        ('<!DOCTYPE rss SYSTEM "beside.dtd"><rss/>'.encode("utf-16"), "DOCTYPE"),
        ("<rss>" + "<a>" * 200, "nested over 100"),
        ("<rss>" + "<a/>" * 600, "over 500 elements"),
        ("<rss>" + " " * 2**20, "over 1 MiB"),
        (rss(item("cut", "Short"))[:-30], "line 5"),
    ],
    ids=range(7),
)
def test_xml_past_a_limit_is_refused(move, monkeypatch, text, why):
    monkeypatch.setattr(xml_file, "MAX_BYTES", 2**20)
    monkeypatch.setattr(xml_file, "MAX_ELEMENTS", 500)
    move.write({"blog.xml": text})
    before = move.snapshot()
    assert why in move.datspace("import", move.old / "blog.xml").err
    assert move.snapshot() == before


def test_one_tangled_post_does_not_stop_the_rest(feed):
    moved = feed(rss(item("deep", "<div>" * 2000 + "x"), item("fine", "<p>Fine.</p>")))
    assert moved.entry("posts/fine")[1] == "Fine."
    assert moved.noted("blog.xml#deep:0", "too tangled")
