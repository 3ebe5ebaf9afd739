"""The id that each post had in the old feed. With another, subscribers would get it again."""

import posixpath
import re
from contextlib import suppress
from urllib.parse import quote, unquote, urlsplit
from xml.etree import ElementTree

from datspace_contract.content.dates import split_dated
from datspace_importer.reading import values
from datspace_importer.reading.lists import FEED
from datspace_importer.reading.model import Document, OldSite
from datspace_importer.reading.paths import stem, suffix
from datspace_importer.reading.source import Source

_FEED_TEMPLATE = re.compile(
    r"(^|/)(feed|atom|rss)(\.xml)?\.(njk|liquid|11ty\.js)$|pretty-atom-feed"
)
_ID_IN_TEMPLATE = re.compile(r"<(?:id|guid)\b[^>]*>[^<]*?\bpost[._]\w*?(id|url)\b")


def add_feed_ids(source: Source, old: OldSite) -> None:
    if FEED not in old.lists.values() and not any(map(_FEED_TEMPLATE.search, source.files)):
        return
    news = [d for d in old.documents if d.kind != "page" and d.date and d.address and d.is_public]
    if old.generator == "Jekyll":
        news = [document for document in news if "_posts/" in document.file]
    built = _built_ids(source, old)
    for document in news:
        document.feed_id = document.feed_id or built.pop(old.base + document.address, "")
    news = [document for document in news if not document.feed_id]
    site = urlsplit(old.url)
    if news and not site.hostname:
        why = "so subscribers may get old posts again; set it there and import again"
        source.ask("the settings", f"do not give the site's address for its feed's ids, {why}")
        return
    by_name = old.generator == "Jekyll" and _uses_post_id(source, old)
    taken = set()
    for document in news:
        address = _post_id(document) if by_name else document.address
        path = quote(old.base + address, safe="/!$&'()*+,;=:@")
        if old.generator == "Pelican":
            id = f"tag:{site.hostname},{document.moment:%Y-%m-%d}:{old.base}{address}"
        else:
            id = f"{site.scheme or 'https'}://{site.netloc.rpartition('@')[2]}{path}"
        if id not in taken:
            document.feed_id = id
            taken.add(id)


def _built_ids(source: Source, old: OldSite) -> dict[str, str]:
    """The ids in the built site's feeds, by each post's path. A theme may have made its own."""
    names = (old.built_folder + address for address, new in old.lists.items() if new == FEED)
    ids: dict[str, str] = {}
    for file in filter(source.first, names):
        with suppress(ElementTree.ParseError, ValueError):
            feed = ElementTree.fromstring(source.peek(file).lstrip())
            for item in (*feed.iterfind("{*}entry"), *feed.iterfind("channel/item")):
                id = (item.findtext("{*}id") or item.findtext("guid") or "").strip()
                # A preview's build has ids that no subscriber has seen.
                if id and id.isprintable() and (urlsplit(old.url).hostname or "\n") in id:
                    for link in item.iterfind("{*}link"):
                        path = urlsplit(link.get("href") or link.text or "").path
                        ids.setdefault(unquote(path), id)
    return ids


def _uses_post_id(source: Source, old: OldSite) -> bool:
    """jekyll-feed does. Chirpy's feed and most that are written by hand use the post's address."""
    for file in source.files:
        is_template = not old.is_output(file) and suffix(file) in (".xml", ".atom", ".rss")
        if is_template and (found := _ID_IN_TEMPLATE.search(source.peek(file))):
            return found[1] == "id"
    return "chirpy" not in values.text(old.params, "theme", "remote_theme")


def _post_id(document: Document) -> str:
    slug = values.text(document.front, "slug") or split_dated(stem(document.file))[1]
    return posixpath.join(posixpath.dirname(document.address.rstrip("/")), slug)
