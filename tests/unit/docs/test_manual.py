"""The manual is whole: nothing public is left out, and no link leads nowhere."""

import inspect
import re
import runpy
from urllib.parse import unquote, urlsplit

import pytest
from markdown_it import MarkdownIt

import datspace
import datspace_cli
from support.manual import PAGES, ROOT, page, table_under

MARKDOWN = MarkdownIt("js-default")


def test_the_reference_is_what_the_code_gives():
    render = runpy.run_path(str(ROOT / "tools" / "reference.py"))["render"]
    assert page("reference/index.md") == render(), (
        "docs/reference/index.md is stale. Run `make docs`."
    )


@pytest.mark.parametrize("heading", ["Var", "Binding"])
def test_every_setting_in_the_reference_has_a_meaning(heading):
    blank = [row[0] for row in table_under(heading, "reference/index.md") if not row[-1]]
    assert not blank, "Describe these in tools/reference.py, and run `make docs`."


@pytest.mark.parametrize(
    ("module", "name"), [(datspace, "reference/extensions.md"), (datspace_cli, "agents/python.md")]
)
def test_the_public_names_are_those_in_the_docs(module, name):
    cells = " ".join(row[0] for row in table_under("Name", name))
    assert set(re.findall(r"`(\w+)[(`]", cells)) == set(module.__all__)


@pytest.mark.parametrize("name", ["Tool", "Route", "Kind"])
def test_each_promised_argument_exists_and_each_needed_one_is_promised(name):
    parameters = inspect.signature(getattr(datspace, name)).parameters
    promised, needed = set(), set()
    for names, default, _ in table_under(f"Argument of `{name}`", "reference/extensions.md"):
        promised.update(re.findall(r"\w+", names))
        if default == "Needed":
            needed.update(re.findall(r"\w+", names))
    assert promised <= set(parameters)
    assert needed == {key for key, given in parameters.items() if given.default is given.empty}


def anchors_in(path):
    """As GitHub makes them from headings."""
    tokens = MARKDOWN.parse(path.read_text())
    titles = [tokens[at + 1] for at, token in enumerate(tokens) if token.type == "heading_open"]
    texts = ["".join(part.content for part in title.children) for title in titles]
    return {re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in texts}


def links_in(path):
    parts = [part for token in MARKDOWN.parse(path.read_text()) for part in token.children or ()]
    links = [part.attrGet("href") or part.attrGet("src") for part in parts]
    return [urlsplit(link) for link in links if link and not urlsplit(link).scheme]


@pytest.mark.parametrize("path", PAGES, ids=lambda path: str(path.relative_to(ROOT)))
def test_links_and_anchors_resolve(path):
    broken = []
    for link in links_in(path):
        target = path.parent / unquote(link.path) if link.path else path
        if not target.exists() or (link.fragment and link.fragment not in anchors_in(target)):
            broken.append(link.geturl())
    assert not broken


def test_the_readme_lists_every_page():
    readme, *pages = PAGES
    linked = {ROOT / link.path for link in links_in(readme)}
    assert not set(pages) - linked, "Add these to the table of docs in README.md."
