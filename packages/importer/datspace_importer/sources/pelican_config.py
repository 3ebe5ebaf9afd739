"""Pelican's settings. They are Python, which is parsed and never run."""

import ast
import re
from typing import Any

from anyascii import anyascii

from datspace_importer.errors import Unreadable
from datspace_importer.reading import values
from datspace_importer.reading.source import Source
from datspace_importer.reading.stated import use
from datspace_site.loading.bounded import MAX_FILE_BYTES

_DEFAULTS: dict[str, Any] = {
    "ARTICLE_PATHS": [""],
    "PAGE_PATHS": ["pages"],
    "STATIC_PATHS": ["images"],
    "ARTICLE_URL": "{slug}.html",
    "ARTICLE_LANG_URL": "{slug}-{lang}.html",
    "PAGE_URL": "pages/{slug}.html",
    "PAGE_LANG_URL": "pages/{slug}-{lang}.html",
    "CATEGORY_URL": "category/{slug}.html",
    "TAG_URL": "tag/{slug}.html",
    "AUTHOR_URL": "author/{slug}.html",
    "FEED_ALL_ATOM": "feeds/all.atom.xml",
    "CATEGORY_FEED_ATOM": "feeds/{slug}.atom.xml",
    "AUTHOR_FEED_ATOM": "feeds/{slug}.atom.xml",
    "AUTHOR_FEED_RSS": "feeds/{slug}.rss.xml",
    "TRANSLATION_FEED_ATOM": "feeds/all-{lang}.atom.xml",
    "DIRECT_TEMPLATES": ["index", "tags", "categories", "authors", "archives"],
    "PAGINATION_PATTERNS": [(2, "{name}{number}{extension}", "{name}{number}{extension}")],
    "FILENAME_METADATA": r"(?P<date>\d{4}-\d{2}-\d{2}).*",
    "DEFAULT_CATEGORY": "misc",
    "DEFAULT_LANG": "en",
    "USE_FOLDER_AS_CATEGORY": True,
    "DISPLAY_PAGES_ON_MENU": True,
}
# The settings that change an address or what is read.
_NEEDED = re.compile(r"URL$|SAVE_AS$|PATHS?$|FEED|METADATA|^SITE|^MENUITEMS|^AUTHOR$")
# Those that can hold a page back. One that could not be read is put under UNREAD.
_HOLDING = re.compile(r"_METADATA$|^IGNORE_FILES$|_EXCLUDES$|^(ARTICLE|PAGE)_PATHS$")
UNREAD = "unread setting"


def read_settings(source: Source) -> dict[str, Any]:
    """The settings of pelicanconf.py, under those that publishconf.py sets for the live site."""
    settings = dict(_DEFAULTS)
    final: dict[str, Any] = {}
    for file in filter(source.first, ("pelicanconf.py", "publishconf.py")):
        try:
            statements = ast.parse(source.text(file) or "").body
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            raise Unreadable(file, error) from None
        room = MAX_FILE_BYTES
        own: dict[str, Any] = {}
        unread: dict[str, str] = {}
        for statement in statements:
            names = [n.id for n in ast.walk(statement) if isinstance(n, ast.Name)]
            for name in names:
                # A setting that is added to itself doubles each time.
                if (room := room - len(repr(settings.get(name)))) < 0:
                    raise Unreadable(file, "its values grow too large.")
            try:
                own |= (assigned := _assigned(statement, settings))
                settings |= assigned
            except (ValueError, TypeError, KeyError, RecursionError):
                for name in filter(_HOLDING.search, names):
                    settings[UNREAD] = name
                if needed := [name for name in names if _NEEDED.search(name)]:
                    message = f"{needed[0]} was not read: it takes running the file"
                    source.note(file, message, statement.lineno)
                else:
                    unread |= dict.fromkeys(filter(str.isupper, names[:1]), "code")
        said = source.track(file, unread | own)
        use([final.get(name) for name in own])  # Overridden for the live site.
        final |= {name: said[name] for name in own}
    return settings | final


def _assigned(statement: ast.stmt, known: dict[str, Any]) -> dict[str, Any]:
    match statement:
        case ast.Assign(targets, value) if all(isinstance(t, ast.Name) for t in targets):
            return dict.fromkeys(map(ast.unparse, targets), _value(value, known))
        case ast.AnnAssign(ast.Name(name), _, ast.expr() as value):
            return {name: _value(value, known)}
        case ast.AugAssign(ast.Name(name), ast.Add(), value):
            return {name: known[name] + _value(value, known)}
    raise ValueError("not an assignment")


def _value(node: ast.expr, known: dict[str, Any]) -> Any:
    match node:
        case ast.Name(name):
            return known[name]
        case ast.List(parts) | ast.Tuple(parts):
            return [_value(part, known) for part in parts]
        case ast.Dict(keys, parts) if all(keys):
            pairs = zip(filter(None, keys), parts, strict=True)
            return {_value(key, known): _value(part, known) for key, part in pairs}
        case ast.BinOp(left, ast.Add(), right):
            return _value(left, known) + _value(right, known)
        case ast.JoinedStr(parts):
            return "".join(str(_value(part, known)) for part in parts)
        case ast.FormattedValue(part, -1, None):
            return _value(part, known)
    return ast.literal_eval(node)


def slug_of(text: str, settings: dict[str, Any]) -> str:
    if not values.get(settings, "SLUGIFY_USE_UNICODE"):
        text = anyascii(text)
    slug = re.sub(r"[-\s]+", "-", re.sub(r"[^\w\s-]", "", text).strip())
    return slug if values.get(settings, "SLUGIFY_PRESERVE_CASE") else slug.lower()
