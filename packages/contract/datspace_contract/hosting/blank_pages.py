"""The empty pages that the build writes, in the site's theme, for the Worker to fill."""

import json
import re
from collections.abc import Mapping
from typing import Any

SITE_FRAME = "/console/frames/site"
CONSOLE_FRAME = "/console/frames/console"

_SLOT = re.compile(r"%slot:(\w+)%")
_LABELS = "<!--labels "


def slot(name: str) -> str:
    return f"%slot:{name}%"


def labels_comment(labels: Mapping[str, Any]) -> str:
    """Ends the site's blank page, so that the Worker has its labels with no other request."""
    text = json.dumps(labels, ensure_ascii=False, separators=(",", ":"))
    return _LABELS + text.replace("<", "\\u003c").replace(">", "\\u003e") + "-->"


def split_labels(page: str) -> tuple[str, str]:
    """The page without that comment, and the JSON in it, which is "" on a site in English."""
    before, _, rest = page.partition(_LABELS)
    labels, _, after = rest.partition("-->")
    return before + after, labels


def filled(page: str, html: Mapping[str, str]) -> str:
    """In one pass, so that a visitor's text is never searched for slots."""
    return _SLOT.sub(lambda found: html.get(found[1], ""), page)
