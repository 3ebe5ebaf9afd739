"""A post that goes back to being a draft breaks no build, and nothing published names it."""

import json

import pytest

from datspace_site.loading.content import load
from datspace_site.loading.reading import ContentError
from support.small_site import build_site, entry

DOMAIN = 'domains = { io = "example.org" }\n'
LINKS = [
    "[{}](zq-plan/index.md)",
    '[{}](zq-plan/#zq-part "Zq title")',
    "[{}](<../posts/zq-plan/index.md>)",
    "[{}](/content/posts/zq-plan/index.md)",
    "[{}](/posts/zq-plan)",
    "[{}](/posts/zq-plan/?a=1#b)",
    "[{}](/posts/zq-plan.md)",
    "[{}](/posts/zq-plan/notes.pdf)",
    "![{}](/posts/zq-plan/chart.png)",
    "[{}](https://example.org/posts/zq-plan)",
    "[{}](/2020/zq-old/)",
    "[{}](/blog/zq-plan)",
    "[{}](/tags/zq-tag)",
    '[{}][Zq Label]\n\n[zq label]: /posts/zq-plan\n    "Zq title"',
    "[{0}][] \n\n[{0}]: zq-plan/index.md",
    "[{0}]\n\n[{0}]: <zq-plan/index.md>",
    "{}\n\n[zq-unused]: /posts/zq-plan",
    '<a title="Zq title" href="/posts/zq-plan">{}</a>',
    "<A HREF='https://example.org/posts/zq-plan'>{}</A>",
    "{} <https://example.org/posts/zq-plan>",
    "{} https://example.org/posts/zq-plan.",
    "| a | b |\n|---|---|\n| $|x|$ | [{}](/posts/zq-plan) |",
    "Note[^1]\n\n[^1]: [*{}* [sic]](/posts/zq-plan)",
]
HELD = [{"draft": True}, {"date": "2999-01-01"}]


def site(root, files, settings="", held=HELD[0], **more):
    draft = entry("Zq title", "## Zq part", tags=["zq-tag"], aliases=["/2020/zq-old/"], **held)
    files = {"posts/zq-plan/index.md": draft, "_redirects": "/blog/* /posts/:splat 301"} | files
    return build_site(root, files, DOMAIN + settings, **more)


def naming_the_draft(built):
    files = (
        file
        for file in built.out.rglob("*")
        if file.suffix in (".html", ".md", ".xml", ".json", ".txt")
    )
    return [
        file.name for file in files if "zq-" in (text := file.read_text().lower()) or "zq " in text
    ]


@pytest.mark.parametrize(("dialect", "held"), [("commonmark", HELD[0]), ("python", HELD[1])])
def test_every_kind_of_link_leaves_its_words(tmp_path, dialect, held):
    files = {
        f"posts/p{number}.md": entry(
            "Open", "See " * link.startswith(("[", "<")) + link.format("the words"), date="2024"
        )
        for number, link in enumerate(LINKS)
    }
    built = site(tmp_path, files, f'markdown = "{dialect}"', held)
    assert naming_the_draft(built) == []
    for number, link in enumerate(LINKS):
        main, twin = (
            built.page(f"/posts/p{number}").css_first("main"),
            built.text(f"/posts/p{number}.md"),
        )
        assert "the words" in main.text() and "the words" in twin, link
        assert "[the words" not in twin and "</a" not in twin.lower(), link
        [warning] = [each for each in built.warnings if f"/p{number}.md: line " in each]
        assert "is a draft" in warning


DIAGRAMS = {
    "flowchart LR\n  A --> B\n  ": [
        'click A "{}" "Zq title"',
        'click A href "https://example.org{}" _blank',
        "click A call visit({})",
        'B --> C; click A "{}"; C --> D',
        "C[\"<a href='{}'>Plan</a>\"]",
        'C["https://example.org{}"]',
        'B --> C\n  C@{{ img: "{}/chart.png", label: "Plan" }}',
    ],
    "classDiagram\n  class A\n  ": ['link A "{}" "Zq title"'],
    "sequenceDiagram\n  A->>B: Hi\n  ": ["link A: Zq title @ {}", 'links A: {{"Zq title": "{}"}}'],
    "C4Context\n  ": ['Person(a, "Ada", $link="{}")'],
}


@pytest.mark.parametrize("dialect", ["commonmark", "python"])
def test_a_diagram_loses_its_links_to_a_draft_and_is_still_drawn(tmp_path, dialect):
    sources = [top + line for top, lines in DIAGRAMS.items() for line in lines]
    files = {
        f"posts/p{n}.md": entry("Open", f"```mermaid\n{source.format('/posts/zq-plan')}\n```")
        for n, source in enumerate(sources)
    }
    built = site(tmp_path, files, f'markdown = "{dialect}"')
    assert naming_the_draft(built) == []
    assert [each for each in built.warnings if "is a draft" not in each] == []
    assert len(built.warnings) == len(sources)
    assert all(built.page(f"/posts/p{n}").css(".diagram img") for n in range(len(sources)))
    assert "B --> C;  C --> D" in built.text("/posts/p3.md")


def test_a_diagram_keeps_its_labels_and_other_links_and_a_sample_stays_whole(tmp_path):
    kept = 'flowchart LR\n  link --> B["zq-plan"]\n  click B "/posts/open"\n'
    sample = '```text\nclick A "/posts/zq-plan"\n```'
    body = f'```mermaid\n{kept}  %% A; click A "/posts/zq-plan"\n```\n\n{sample}'
    built = site(tmp_path, {"posts/open.md": entry("Open", body)})
    assert built.warnings == []
    assert kept in built.text("/posts/open.md") and sample in built.text("/posts/open.md")


def test_other_links_code_and_lines_stay(tmp_path):
    kept = "[a](/posts/open) [b](https://else.example/posts/zq-plan) [c](/cv) `[d](/posts/zq-plan)`"
    body = f"{kept} <!-- [e](/posts/zq-plan) -->\n\n[f]: /posts/zq-plan\n\n$\\nope$"
    files = {"posts/open.md": entry("Open", body), "pages/cv.md": entry("Mine", draft=True)}
    built = site(tmp_path, files)
    assert kept in built.text("/posts/open.md")
    assert [each.split(": ")[1] for each in built.warnings] == ["line 6", "line 8"]


def test_the_menu_a_work_and_the_cv(tmp_path):
    whole = "https://example.org/posts/zq-plan"
    links = [{"label": "Zq title", "url": whole}, {"label": "Code", "url": "https://git.example/"}]
    link = "See [the words](/posts/zq-plan)."
    projects = [{"name": "Loom", "url": whole, "description": link}]
    files = {
        "stations/loom.md": entry("Loom", link, links=links, finding=link, summary=link),
        "profile.json": json.dumps({"basics": {"name": "Ada"}, "projects": projects}),
    }
    menu = [("Zq title", "/posts/zq-plan"), ("Posts", "/posts/"), ("Loom", "/s/loom")]
    settings = "".join(f'[[menu]]\nlabel = "{label}"\nurl = "{url}"\n' for label, url in menu)
    built = site(tmp_path, files, settings)
    assert naming_the_draft(built) == []
    assert built.values("/s/loom", "nav.pages a")[:2] == ["/posts/", "/s/loom"]
    assert "https://git.example/" in built.values("/s/loom", "main a")
    assert "See the words." in built.text("/cv.html")
    said = [each.split(": ")[1] for each in built.warnings if "is a draft" in each]
    assert {"menu.0.url", "links.0.url", "finding", "summary", "projects.0.url"} < set(said)
    assert "zq-" not in repr([item.entry for item in load(tmp_path).items])  # What tools give.


def test_too_many_are_refused(tmp_path):
    with pytest.raises(ContentError, match="more than 1,000 links to drafts"):
        site(tmp_path, {"posts/open.md": entry("Open", "[a](/posts/zq-plan) " * 1001)})


def test_a_preview_keeps_the_link(tmp_path):
    built = site(tmp_path, {"posts/open.md": entry("Open", "[a](/posts/zq-plan)")}, drafts=True)
    assert "/posts/zq-plan" in built.values("/posts/open", "main p a")
