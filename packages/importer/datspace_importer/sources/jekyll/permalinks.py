"""How Jekyll fills in a `permalink`."""

import datetime
import posixpath
import re
from urllib.parse import unquote

from datspace_contract.content.dates import split_dated, start_of
from datspace_importer.reading import values
from datspace_importer.reading.dates import shown_in
from datspace_importer.reading.model import Document
from datspace_importer.reading.paths import rooted, stem

_STYLES = {
    "date": "/:categories/:year/:month/:day/:title:output_ext",
    "pretty": "/:categories/:year/:month/:day/:title/",
    "ordinal": "/:categories/:year/:y_day/:title:output_ext",
    "weekdate": "/:categories/:year/W:week/:short_day/:title:output_ext",
    "none": "/:categories/:title:output_ext",
}
_DATE_TOKENS = {
    **{"year": "%Y", "short_year": "%y", "month": "%m", "short_month": "%b", "long_month": "%B"},
    **{"day": "%d", "y_day": "%j", "w_year": "%G", "week": "%V", "w_day": "%u", "short_day": "%a"},
    **{"long_day": "%A", "hour": "%H", "minute": "%M", "second": "%S"},
}


def addresses_of(
    document: Document,
    pattern: str,
    collection: str,
    inner: str,
    categories: list[str],
    written: str | None,
) -> list[str]:
    """A page's old address, or two if its day depends on the zone in which it was built."""
    slug = values.text(document.front, "slug") or split_dated(stem(document.file))[1]
    folder = posixpath.dirname(inner)
    tokens = {
        "collection": collection,
        "path": posixpath.splitext(inner)[0] if collection else folder,
        "basename": stem(inner),
        "name": slug_of(stem(inner)),
        "title": re.sub(r"[^\w.~!$&'()+,;=@]+", "-", slug).strip("-"),
        "slug": slug_of(slug),
        "categories": "/".join(dict.fromkeys(category.lower() for category in categories)),
        "slugified_categories": "/".join(dict.fromkeys(map(slug_of, categories))),
        "output_ext": ".html",
    }
    moments = [start_of(written)]
    if written and "T" in (date := document.date or ""):
        moments.insert(0, start_of(shown_in(document.body.source.zone, date)))
    found = [expand(pattern, tokens, moment) for moment in moments]
    return list(dict.fromkeys(re.sub(r"/index\.html$", "/", address) for address in found))


def default_pattern(style: str, own: str, collection: str, inner: str) -> str:
    """`style` is the site's `permalink`, and `own` the collection's."""
    if collection in ("posts", "drafts"):
        return _STYLES.get(own or style, own or style)
    ending = ""
    if style == "pretty" or style.endswith("/"):
        ending = "/"
    elif style in _STYLES or style.endswith(":output_ext") or not collection:
        ending = ":output_ext"
    if collection:
        return _STYLES.get(own, own) or f"/:collection/:path{ending}"
    return "/:path/" if stem(inner) == "index" else f"/:path/:basename{ending}"


def slug_of(text: str) -> str:
    return re.sub(r"[\W_]+", "-", text).strip("-").lower()


def expand(pattern: str, tokens: dict[str, str], moment: datetime.datetime) -> str:
    tokens = tokens | {token: moment.strftime(form) for token, form in _DATE_TOKENS.items()}
    tokens |= {"i_month": str(moment.month), "i_day": str(moment.day)}
    names = "|".join(sorted(tokens, key=len, reverse=True))
    return rooted(re.sub(f":({names})", lambda found: tokens[found[1]], unquote(pattern)))
