"""A built site with its own colours, menu, language and home page."""

import pytest
from selectolax.lexbor import LexborHTMLParser

from support.restyled_site import rendered, write_site

COLOURS = {"ink": "#22303c", "paper": "#fbf7ef", "accent": "#0a7c72"}
MENU = [{"label": f"A long label, number {n}", "url": "/about"} for n in range(6)]
MENU += [{"label": "Start", "url": "/"}, {"label": "Shop", "url": "https://example.org/"}]


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    look = {"colours": COLOURS, "menu": MENU, "language": "pt-PT", "home": "index"}
    resume = {"basics": {"name": "Inês Łuk"}}
    return rendered(write_site(tmp_path_factory.mktemp("look"), resume, name="Inês Łuk", **look))


def head_of(out, name):
    return LexborHTMLParser((out / name).read_bytes())
