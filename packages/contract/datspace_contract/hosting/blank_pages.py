"""The empty pages that the build writes, in the site's theme, for the Worker to fill."""

import re
from collections.abc import Mapping

SITE_FRAME = "/console/frames/site"
CONSOLE_FRAME = "/console/frames/console"

_SLOT = re.compile(r"%slot:(\w+)%")


def slot(name: str) -> str:
    return f"%slot:{name}%"


def filled(page: str, html: Mapping[str, str]) -> str:
    """In one pass, so that a visitor's text is never searched for slots."""
    return _SLOT.sub(lambda found: html.get(found[1], ""), page)
