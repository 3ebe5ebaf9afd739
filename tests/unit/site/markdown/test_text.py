import pickle
import re
from urllib.parse import unquote

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from selectolax.lexbor import LexborHTMLParser

from datspace_site.markdown import phrase, plain, prose, summary_of
from datspace_site.markdown.anchors import PAGE_IDS
from support import example
from support.network import ROOT


def found(rendered, selector, attribute=None):
    nodes = LexborHTMLParser(rendered.html).css(selector)
    return [node.attributes.get(attribute) if attribute else node.text() for node in nodes]


def test_githubs_additions(project):
    page = project.render("- [x] ~~old~~ H~2~O\n- [ ] www.example.org, a@example.org and main.py")
    assert found(page, "input[disabled]", "aria-label") == ["Done", "To do"]
    assert found(page, "del") == ["old"]
    assert found(page, "a", "href") == ["http://www.example.org", "mailto:a@example.org"]


@pytest.mark.parametrize("label", ["1", "Long-Name", "é", "注", 'a"b'])
def test_footnotes_lead_there_and_back(render, label):
    page = render(f"Said.[^{label}] Twice.[^{label}]\n\n[^{label}]: A note.")
    targets = [unquote(href[1:]) for href in found(page, "a", "href")]
    assert len(targets) == 4
    assert set(targets) <= set(found(page, "[id]", "id"))
    assert (page.lead, page.text) == ("Said. Twice.", "Said. Twice. A note.")


@pytest.mark.parametrize(
    "quote", ["[!WARNING]\n> Hot.", "[!warning]  \n> Hot.", "[!WARNING]\n>\n> Hot."]
)
def test_an_alert(render, quote):
    assert [p.strip() for p in found(render(f"> {quote}"), ".alert.urgent p")] == [
        "Warning",
        "Hot.",
    ]


@pytest.mark.parametrize("quote", ["[!NOTE] Hot.", "[!NOTE] *Hot.*", "[!OTHER]\n> Hot."])
def test_a_quote_that_is_no_alert(render, quote):
    assert not found(render(f"> {quote}"), ".alert")


def test_cells_are_aligned_by_class(render):
    page = render("| a | b | c |\n|--:|:-:|---|\n| 1 | 2 | 3 |")
    assert found(page, "table[tabindex] td", "class") == ["right", "center", None]
    assert page.warnings == []


def test_code_is_marked_and_keeps_its_text(render):
    code = '\nif a < b:\n    print("<b>&amp;")  # why\n'
    page = render(f"```python\n{code}```\n\n```unheard-of\nif\n```")
    assert [text.strip() for text in found(page, "pre")] == [code.strip(), "if"]
    assert (found(page, ".k"), found(page, ".c")) == (["if"], ["# why"])


def test_the_python_dialect(project):
    body = (
        "[TOC]\n\n# Café {#own}\n\nTerm\n: Meaning\n\n!!! danger\n    Hot.\n\nCode:\n\n"
        '    :::python\n    pass\n\n*a*{: onclick="x()" } <a@example.org>\n\n## Déjà vu'
    )
    page = project.render(body, markdown="python")
    assert found(page, "a", "href") == ["#own", "#deja-vu", "mailto:a@example.org"]
    assert {"own", "café", "deja-vu", "déjà-vu"} == set(found(page, "[id]", "id"))
    assert (found(page, "dd"), found(page, ".k")) == (["Meaning"], ["pass"])
    assert found(page, ".alert.urgent .label") == ["Danger"]
    assert "onclick" not in page.html


@pytest.mark.parametrize(
    "body",
    [
        "Seen <!-- secret --> too",
        "Seen\n\n<!-- secret\n\n```\nsecret\n-->\n\ntoo",
        "Seen <!-- secret\n\nsecret --> too",
        "Seen <!-- secret -- secret ---> too",
        "<!-- secret --> Seen *too*",
        "<div>Seen <!-- secret --> too</div>",
        "<pre><code>Seen <!-- secret --> too</code></pre>",
        "Seen <!--> too <!-- secret -->",
        "> - Seen <!-- `secret` -->\n>   too",
        "Seen\r\n\r\n<!-- secret -->\r\n\r\ntoo\r\n",
        "Seen too\n\n[^unused]: <!-- secret -->",
    ],
)
def test_a_comment_reaches_no_surface(render, body):
    page = render(body)
    assert "secret" not in page.html + page.markdown + page.text + page.lead + plain(body)
    assert re.findall(r"\w+", page.text) == ["Seen", "too"]


@pytest.mark.parametrize(
    "body", ["`<!-- kept -->`", "```html\n<!-- kept -->\n```", "a\n\n    <!-- kept -->"]
)
def test_a_comment_in_code_is_kept(render, body):
    page = render(f"{body}\n\n<!-- secret -->")
    assert "<!-- kept -->" in page.text
    assert page.markdown == f"{body}\n\n"


def test_a_comment_with_no_end_is_reported(render):
    page = render("Seen\n\n<!-- secret\n\nsecret")
    assert (page.markdown, [line for line, _ in page.warnings]) == ("Seen\n\n", [3])


def test_a_comment_that_may_be_a_mistake_is_reported(render):
    assert [line for line, _ in render("A\nopens with <!--\n\nand a --> b").warnings] == [2]


def test_a_footnote_that_is_left_out_is_reported(project):
    page = project.render("A[^a] `[^0-9]:`\n\n[^A]: Used.\n[^b]: Not.")
    assert [line for line, _ in page.warnings] == [4]


def test_a_comment_parts_two_lists(project):
    assert len(found(project.render("- a\n\n<!-- -->\n\n- b"), "ul")) == 2


@pytest.mark.parametrize("how", ["hidden", 'style="color: red; display: none"'])
def test_hidden_html_stays_hidden_and_is_not_searched_or_quoted(render, how):
    page = render(f"<p {how}>Aside <b hidden>b</b></p>\n\nShown")
    assert (found(page, "p[hidden]"), page.text) == (["Aside b"], "Shown.")


def test_harmless_html_passes(render):
    html = '<details open=""><summary>More</summary>H<sub>2</sub>O <kbd>Esc</kbd></details>'
    page = render(html)
    assert (page.html.strip(), page.warnings) == (html, [])


@pytest.mark.parametrize(
    "html",
    [
        "<script>if (a<b) bad()</script>",
        "<SCRIPT src=bad.js></SCRIPT>",
        "<style>p { bad: 1 }</style>",
        '<iframe src="https://bad.example"></iframe>',
        '<svg onload="bad()"><path d="M0"/><g></g></svg>',
        '<b onclick="bad()">x</b>',
        '<p style="bad: 1">x</p>',
        '<form action="/bad">x</form>',
        '<input type="text" value="bad">',
        '<meta http-equiv="refresh" content="0;bad">',
        '<a href="JavaScript:bad()">x</a>',
        "[x](javascript:bad())",
        "![x](data:image/png;base64,bad)",
    ],
)
def test_what_is_left_out_is_reported_once_by_line(render, html):
    page = render(f"Before\n\n{html}\n\nAfter")
    assert "bad" not in page.html + page.text
    assert "After" in page.text
    assert [line for line, _ in page.warnings] == [3]


@pytest.mark.parametrize(
    "words", ["List<String> of", "put <your name> here", "a <script> tag", "<time> s", "<?php x ?>"]
)
def test_a_tag_that_nothing_closes_stays_text(render, words):
    page = render(f"So {words} ends.")
    assert (page.text, page.warnings) == (f"So {words} ends.", [])


def test_html_cannot_close_or_restyle_the_page(render):
    page = render('</main></div>\n\n<div class="masthead" id="page-data">a [b](#page-data)')
    assert page.html.count("<div") == page.html.count("</div") == 1
    assert "</main" not in page.html
    assert "masthead" not in page.html
    assert found(page, "[id]", "id") == ["user-content-page-data"]


PIECES = [
    *(
        "<",
        ">",
        "</",
        "<!--",
        "-->",
        '"',
        "=",
        "`",
        "\n",
        "\n\n",
        " ",
        "[",
        "](",
        ")",
        "*",
        "![",
        "/",
    ),
    *("script", "svg", "a", "img", "div", "table", " onload=x", " style=x", " href=", " src="),
    *("javascript:x", "> ", "[!NOTE]", "# ", "```", "[^1]", ": ", "input", "video", " id=x"),
]


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_no_text_gives_a_script(body):
    tree = LexborHTMLParser(str(prose(body)))
    assert not tree.css("script, svg, [onload], [style], [href^=javascript], [src^=javascript]")


@pytest.mark.parametrize(
    ("heading", "names"),
    [
        ("What's next?", {"what-s-next", "whats-next"}),
        ("Q & A: `v1.2`", {"q-a-v1-2", "q--a-v12"}),
        ("Привет, мир", {"привет-мир"}),
        ("हिन्दी", {"ह-न-द", "हिन्दी"}),
        ("🚀 Launch", {"launch", "-launch"}),
        ("???", {"section"}),
        ("Main content", {"user-content-main-content"}),
    ],
)
def test_a_heading_has_our_name_and_githubs(project, heading, names):
    assert set(found(project.render(f"# {heading}"), "h2, h2 span", "id")) == names


@pytest.mark.parametrize(
    ("headings", "names"),
    [
        (["Notes"] * 2, ["notes", "notes-1 notes-2"]),
        (["Notes"] * 3, ["notes", "notes-1", "notes-2 notes-3"]),
        (["Notes"] * 4, ["notes", "notes-1", "notes-2", "notes-3 notes-4"]),
        (["Notes", "Notes", "Notes 2"], ["notes", "notes-1", "notes-2"]),
        (["v1.2", "v1 2"], ["v12", "v1-2 v1-2-2"]),
    ],
)
def test_a_name_that_github_gives_leads_where_it_does_there(project, headings, names):
    page = project.render("".join(f"# {heading}\n" for heading in headings) + "[a](#Notes-1)")
    tree = LexborHTMLParser(page.html)
    assert [" ".join(sorted(node.id for node in h.css("[id]"))) for h in tree.css("h2")] == names
    assert page.warnings == []


@pytest.mark.parametrize(
    "unseen",
    [
        "[//]: # (Atlantis)",
        '[comment]: <> "Atlantis (lost)\nAtlantis"',
        "[^old]: Atlantis\n*Atlantis*\n\n    Atlantis\n    - Atlantis",
    ],
)
def test_what_the_page_leaves_out_is_not_in_the_twin(project, unseen):
    rest = "# Two\n\n```\n[//]: # (code)\n[^code]: x\n```\n\n[^a]: Used.\n\n[top]: # (Up)"
    page = project.render(f"One[^a] [top]\n\n{unseen}\n{rest}")
    assert "Atlantis" not in page.html + page.text
    assert page.markdown == f"One[^a] [top]\n\n\n{rest}"


def test_the_frames_ids_are_reserved():
    base = ROOT / "packages/site/datspace_site/templates/base.html"
    assert set(re.findall(r' id="([\w-]+)"', base.read_text())) == PAGE_IDS


@pytest.mark.parametrize(
    "file",
    [*(ROOT / "content").glob("*/*.md"), *(example.ROOT / "content").glob("*/*.md")],
    ids=lambda file: file.stem,
)
def test_content_means_what_it_did_to_the_released_parser(project, file):
    def outline(html):
        body = LexborHTMLParser(re.sub(r"<(/?)h1|</?span[^>]*>", _as_h2, html)).body
        tags = [(node.tag, node.attributes.get("href")) for node in body.traverse()]
        return tags, body.text().split()

    body = file.read_text().split("\n---\n", 1)[1]
    page = project.render(body)
    assert outline(page.html) == outline(MarkdownIt("js-default").render(body))
    assert (page.markdown, page.warnings) == (body, [])


def _as_h2(tag):
    return "" if "span" in tag[0] else f"<{tag[1]}h2"


def test_the_plain_text(render):
    page = render("# Title\n\n![Alt](/a.png)\n\nFirst *one*  \nhere\n\n- a\n- b!\n\nx|y\n-|-\n1|2")
    assert page.lead == "First one here"
    assert page.text == "Title. Alt. First one here. a. b! x. y. 1. 2."
    assert pickle.loads(pickle.dumps(page)) == page


@pytest.mark.parametrize(
    ("markdown", "html"),
    [
        ("1984. _A_ year", "1984. <em>A</em> year"),
        ("# 1 <!-- secret -->", "# 1"),
        ("a\n\n- b", "a\n\n- b"),
        ("<b>a</b> `<i>`", "&lt;b&gt;a&lt;/b&gt; <code>&lt;i&gt;</code>"),
        ("<https://a.example>", '<a href="https://a.example">https://a.example</a>'),
        ("", ""),
    ],
)
def test_a_phrase_has_no_blocks(markdown, html):
    assert phrase(markdown) == html


@pytest.mark.parametrize(
    "body", [">" * 5000 + "a", "<div>" * 500 + "</div>", "<div id=a></b>" * 500, "> " * 101 + "a"]
)
def test_deep_nesting_is_refused(render, body):
    assert render(body).problems == [
        (1, "lists, quotes, emphasis or HTML are nested more than 100 deep")
    ]


def test_many_shallow_blocks_are_not(render):
    assert render("> *a* <b>b</b> <a name=x>\n\nc\n\n" * 300).problems == []


def test_python_markdown_is_spared_what_would_stall_it(project):
    assert project.render("[" * 5000).problems == []
    assert "more than 500" in project.render("[" * 5000, markdown="python").problems[0][1]


@pytest.mark.parametrize(
    ("typed", "words", "html"),
    [
        ("2*3*4 in __init__.py <T>", "2*3*4 in __init__.py <T>", "2*3*4 in __init__.py &lt;T&gt;"),
        ("A *short* `<b>`", "A short <b>", "A <em>short</em> <code>&lt;b&gt;</code>"),
        ("[Here](/gone) ![a map](map.png)", "Here a map", "Here a map"),
        ("[Run](javascript:x) <script>", "Run <script>", "Run &lt;script&gt;"),
    ],
)
def test_a_summary_is_words_for_lists_and_html_for_its_page(typed, words, html):
    assert summary_of(typed) == (words, html)
