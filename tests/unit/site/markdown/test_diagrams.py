"""A `mermaid` fence is drawn, and a transparent picture is told what ground it needs."""

import re
import shutil
from xml.etree.ElementTree import fromstring

import pytest
from selectolax.lexbor import LexborHTMLParser

from datspace_site.drawings import native
from support.drawings import DIAGRAMS, fence, pictures
from support.small_site import build_site, entry

SIMPLE = "graph TD\n  Clay --> Kiln"
CREAM = {"ink": "#223344", "paper": "#fffaf0"}


def drawn(rendered, selector="source", attribute="srcset"):
    assert rendered.warnings == []
    address = LexborHTMLParser(rendered.html).css_first(selector).attrs[attribute]
    return rendered.files[address].read_text("utf-8")


def words(svg):
    return "".join(fromstring(svg).itertext())


@pytest.mark.parametrize("kind", DIAGRAMS)
def test_each_kind_is_drawn_in_the_sites_colours_and_for_print(project, kind):
    rendered = project.render(fence(DIAGRAMS[kind]), colours=CREAM)
    on_screen, on_paper = drawn(rendered), drawn(rendered, "img[hidden]", "src")
    assert "Kiln" in words(on_screen)
    assert {"#223344", "#fffaf0"} <= set(re.findall("#[0-9a-f]{6}", on_screen))
    assert {"#000000", "#ffffff"} <= set(re.findall("#[0-9a-f]{6}", on_paper))
    assert not re.search("[< ]style", on_screen)


def test_the_source_stays_for_agents_screen_readers_and_search(render):
    source = "graph TD\n  accTitle: Firing\n  accDescr: Clay goes in\n  Clay --> Kiln"
    rendered = render(fence(source))
    page = LexborHTMLParser(rendered.html)
    assert page.css_first("img").attrs["alt"] == "Firing. Clay goes in"
    assert page.css_first("figure details pre").text().strip() == source
    assert rendered.markdown.strip() == fence(source)
    assert rendered.text == " ".join(source.split()) + "."


def test_nothing_in_a_diagram_runs_or_loads(project):
    source = """%%{init: {"securityLevel": "loose", "htmlLabels": true,
      "themeCSS": "@import url(https://a.example/a.css);", "fontFamily": "Far"}}%%
    flowchart TD
      accTitle: "><script>alert(1)</script>
      A["<script>alert(1)</script>1 < 2 & 3"] --> B["<img src=x onerror=alert(1)>"]
      B --> C["<foreignObject><iframe src='x'></iframe></foreignObject>Kiln"]
      D@{ img: "https://a.example/a.png", label: "Far away" }
      click A "javascript:alert(1)"
      click B href "https://a.example/"
      click C call alert(1)"""
    rendered = project.render(fence(source))
    svg = drawn(rendered)
    elements = list(fromstring(svg).iter())
    tags = {element.tag.partition("}")[2] for element in elements}
    assert not tags & {"script", "a", "image", "foreignObject", "style", "use"}
    attributes = " ".join(f"{name}={value}" for e in elements for name, value in e.items())
    assert not re.search(r"href|\bon\w+=|example|javascript|Far|url\((?!#)", attributes)
    assert "1 < 2 & 3" in words(svg)
    assert not LexborHTMLParser(rendered.html).css("script, iframe")


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("graph TD\n  A --> B[", "Unterminated node label"),
        ("a poem", "No Mermaid diagram type"),
        ("graph TD\n" + "A --> B\n" * 3000, "more than 20,000 characters"),
        ("graph LR\n" + " --> ".join(f"Step{n}" for n in range(120)), "10,000 pixels"),
    ],
    ids=["syntax", "no kind", "long", "wide"],
)
def test_one_that_cannot_be_drawn_is_named_and_shown_as_its_source(render, source, cause):
    rendered = render(f"{fence(SIMPLE)}\n\na poem\n\n{fence(source)}")
    [(line, message)] = rendered.warnings
    assert (line, cause in message) == (9, True), message
    assert LexborHTMLParser(rendered.html).css_first("body > pre").text().strip() == source.strip()


def test_the_line_is_found_in_a_quote(project):
    rendered = project.render("Text\n\n> ~~~mermaid\n> graph TD\n>   A --> [\n> ~~~")
    assert [line for line, _ in rendered.warnings] == [4]


def test_one_that_takes_too_long_is_stopped_and_tried_again_by_the_next_build(project, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(native, "MAX_SECONDS", 0)
        [(_, message)] = project.render(fence(SIMPLE)).warnings
    assert "took more than 0 seconds" in message
    assert "Kiln" in words(drawn(project.render(fence(SIMPLE))))


def test_it_is_drawn_again_only_for_other_colours_or_a_lost_file(project, monkeypatch):
    runs, run = [], native.run
    monkeypatch.setattr(native, "run", lambda *given: runs.append(given) or run(*given))
    first = drawn(project.render(fence(SIMPLE)))
    body = f"More words.\n\n{fence(SIMPLE)}"
    assert (drawn(project.render(body)), len(runs)) == (first, 1)
    shutil.rmtree(project.root / ".datspace/cache/diagrams")
    assert drawn(project.render(body)) == first
    assert drawn(project.render(body, colours=CREAM)) != first


def test_a_build_publishes_it_for_the_page_and_the_feed(tmp_path):
    post = entry("Firing", f"{fence(SIMPLE)}\n\n{fence('a poem')}", date="2024-01-01")
    built = build_site(tmp_path, {"posts/firing.md": post}, 'domains = { io = "weft.example" }')
    [address] = built.values("/posts/firing", "picture img", "src")
    assert "Kiln" in words(built.text(address))
    assert f'src="https://weft.example{address}"' in built.text("/feed.xml")
    assert built.text("/feed.xml").count("&lt;img") == 1
    assert fence(SIMPLE) in built.text("/posts/firing.md")
    assert any(
        w.startswith("content/posts/firing.md: line 10: the diagram") for w in built.warnings
    )


def test_only_a_picture_that_would_be_lost_asks_for_a_ground(project):
    expected = {}
    for name, (data, lines) in pictures().items():
        project.write(f"posts/here/{name}", data)
        expected[name] = lines
    rendered = project.render("\n".join(f"![{name}]({name})" for name in expected))
    found = LexborHTMLParser(rendered.html).css("img")
    assert {img.attrs["alt"]: img.attrs.get("data-lines") for img in found} == expected


def test_a_comment_in_a_diagram_is_published_nowhere(render):
    front = "---\n# SECRET\ntitle: 'Pot #1' # SECRET\n---\n"
    rendered = render(fence(f'{front}graph TD\n  %% SECRET\n  A["5 %% 2"] --> B %% SECRET'))
    assert "SECRET" not in repr(rendered) + drawn(rendered)
    assert "5 %% 2" in rendered.markdown and "Pot #1" in rendered.markdown


def test_a_comment_in_an_example_of_a_diagram_is_code(render):
    body = f"````markdown\n{fence('%% shown')}\n````"
    assert render(body).markdown == body


def test_an_arrow_does_not_end_the_comment_around_its_diagram(render):
    rendered = render(f"<!--\n{fence(SIMPLE)}\nKiln, again.\n-->\n\nAfter.")
    assert "Kiln" not in repr(rendered) and rendered.text == "After."
