"""What the live feeds said when a deploy last read them. The build keeps the ids that they have."""

import re
from contextlib import suppress
from html import unescape
from pathlib import Path
from urllib.parse import urlsplit
from xml.etree.ElementTree import ParseError, fromstring

from datspace_contract.core.model import Model

# From the project's root. It is never committed, as every deploy reads the feeds anew.
PUBLISHED_FILE = ".datspace/published-feeds.json"
ATOM = "http://www.w3.org/2005/Atom"


class PublishedEntry(Model):
    id: str
    path: str
    title: str
    # As the feed has it: a time with its offset.
    moment: str
    words: frozenset[str]


class PublishedFeed(Model):
    id: str
    entries: list[PublishedEntry]


class Published(Model):
    # By path.
    feeds: dict[str, PublishedFeed] = {}

    @property
    def entries(self) -> list[PublishedEntry]:
        """Each once, though it may be in two feeds."""
        return list({e.id: e for feed in self.feeds.values() for e in feed.entries}.values())


def published_from(root: Path) -> Published:
    """Nothing, where no deploy has left a file that can be read."""
    with suppress(OSError, ValueError):
        return Published.model_validate_json((root / PUBLISHED_FILE).read_bytes())
    return Published()


def parse_feed(xml: bytes) -> PublishedFeed:
    """Raises ValueError for what is not an Atom feed."""
    try:
        feed, names = fromstring(xml), {"": ATOM}
    except ParseError:
        raise ValueError("it is not XML") from None
    if not (own_id := feed.findtext("id", "", names)):
        raise ValueError("it is not an Atom feed")
    entries = [
        PublishedEntry(
            id=id,
            path=urlsplit(link.get("href", "")).path,
            title=entry.findtext("title", "", names),
            moment=entry.findtext("published", "", names),
            words=words_in(entry.findtext("content", "", names)),
        )
        for entry in feed.findall("entry", names)
        if (id := entry.findtext("id", "", names))
        and (link := entry.find("link", names)) is not None
    ]
    return PublishedFeed(id=own_id, entries=entries)


def words_in(html: str) -> frozenset[str]:
    return frozenset(re.findall(r"\w+", unescape(re.sub("<[^<>]*>", " ", html)).casefold()))
