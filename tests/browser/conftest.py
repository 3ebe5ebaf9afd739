import pytest

from datspace_site.assets.hashed import STATIC
from support.browser import browser, visit

__all__ = ["browser", "visit"]


@pytest.fixture
def modules(visit):
    """A blank page from which `import("/glyph.js")` gives the module as it is written."""
    page = visit()
    page.route(
        "http://localhost/**",
        lambda route: route.fulfill(path=STATIC / route.request.url.split("/", 3)[3]),
    )
    page.route("http://localhost/", lambda route: route.fulfill(body="", content_type="text/html"))
    page.goto("http://localhost/")
    return page
