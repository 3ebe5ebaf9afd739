"""A theme's variables, files and modules take effect in a browser."""

import re

import pytest

from datspace_site.pages.builder import file_of
from support.themed import FILES, LOGO, MANUAL, STATION, STYLE, build

__all__ = ["build"]
VARIABLES = re.findall(r"^\| `(--[\w-]+)`", MANUAL, re.MULTILINE)


def open_page(visit, out, path):
    def serve(route):
        asked = route.request.url.removeprefix("http://localhost")
        route.fulfill(path=out / (file_of(asked) if asked == path else asked)[1:])

    page = visit()
    page.route("http://localhost/**", serve)
    page.goto(f"http://localhost{path}")
    return page


def computed(page, selector, name):
    return page.eval_on_selector(selector, f"(node) => getComputedStyle(node).{name}")


def test_two_lines_change_one_font(build, visit):
    assert len(STYLE.splitlines()) == 2
    page = open_page(visit, build({"static/base.css": STYLE}), STATION)
    assert computed(page, "h1", "fontFamily") == "Georgia, serif"
    assert computed(page, "html", "backgroundColor") == "rgb(0, 0, 0)"


@pytest.mark.slow
def test_each_documented_variable_takes_effect(build, visit):
    effects = {
        "--ink": ("rgb(1, 2, 3)", ".masthead", "borderBottomColor"),
        "--paper": ("rgb(250, 251, 252)", "html", "backgroundColor"),
        "--accent": ("rgb(4, 5, 6)", "main li a", "color"),
        "--sans": ("serif", "h1", "fontFamily"),
        "--mono": ("cursive", ".foot", "fontFamily"),
    }
    assert list(effects) == VARIABLES
    rules = "".join(f"{name}: {value};" for name, (value, _, _) in effects.items())
    out = build({"static/base.css": f'@import "default:base.css"; :root {{ {rules} }}'})
    page = open_page(visit, out, STATION)
    for value, selector, name in effects.values():
        assert computed(page, selector, name) == value


@pytest.mark.slow
def test_an_owners_own_files_load(build, visit):
    theme = {
        "templates/base.html": FILES,
        "templates/entry.html": '{% extends "default:entry.html" %}'
        '{% block main %}{% include "mine/sign.html" %}{% endblock %}',
        "templates/mine/sign.html": "<h1>{{ page.path }} {{ page.description }}</h1>",
        "static/logo.svg": LOGO,
        "static/hello.js": 'import { word } from "./a b/é.js"; document.title = word;',
        "static/a b/é.js": 'export const word = "Grüße";',
    }
    page = open_page(visit, build(theme), "/about")
    assert page.title() == "Grüße"
    assert page.inner_text("h1").startswith("/about ")
    assert page.eval_on_selector(".wordmark img", "(logo) => logo.naturalWidth") == 24


@pytest.mark.slow
def test_a_module_is_shadowed_for_all_that_import_it(build, visit):
    hosts = 'export * from "default:hosts.js"; export const bandUrl = (band) => `/to/${band}`;'
    page = open_page(visit, build({"static/hosts.js": hosts}), "/about")
    assert page.get_attribute(".wordmark", "href") == "/to/io"
