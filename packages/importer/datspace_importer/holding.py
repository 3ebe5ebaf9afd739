"""Finds what the old site held back. In doubt an entry is a draft."""

import datetime
import posixpath
import re
from collections.abc import Iterator
from fnmatch import fnmatch
from typing import Any

from datspace_contract.content.dates import start_of
from datspace_importer.reading import documents, values
from datspace_importer.reading.model import Document, OldSite
from datspace_importer.reading.paths import stem
from datspace_importer.reading.source import IGNORED, Source
from datspace_importer.reading.time_limit import time_limit
from datspace_site.loading.slugs import slugify

# Themes make up their own keys, so one of these anywhere in a key counts.
PRIVATE = re.compile(
    r"draft|privat|secret|unpublished|pass(word|phrase|code)|encrypt|protected|(?<![bcn])locked"
    r"|confidential|embargo|members?only|paywall|(no|not|dont)publish|^(is)?(wip|internal|skip)$"
)
_PUBLIC = re.compile(
    r"(is|dg)?(publish(ed)?|public|visible|ready|enabled?)|show|output|render|permalink"
)
_STATE = re.compile(r"(post|publish|publication)?(status|state)|publish(ed)?|stage")
_UNFINISHED = ("pending", "review", "inreview", "future", "scheduled", "trash", "todo", "deleted")
_IN_PROGRESS = ("wip", "internal", "idea", "inprogress", "outline", "unfinished")
_AUDIENCE = ("visibility", "access", "privacy")
_UNLISTED = re.compile(
    r"hidden|unlisted|noindex|^hide($|from|in)|excludefrom|(search|sitemap)(exclude|disable)"
)
# What MkDocs' `hide` names: parts of the layout, and not the page.
_PARTS = re.compile(r"(navigation|toc|footer|tags|path|feedback|title)+")
_LISTED = (
    *("list", "listed", "buildlist", "index", "sitemap", "search", "searchable", "feed", "rss"),
    *("xml", "pagefind"),
)
# Tables whose keys count as the page's own, or, for the second kind, under the table's name.
_OPEN_TABLES = ("params", "extra", "meta", "seo", "<<", "eleventycomputed")
_NAMED_TABLES = ("build", "sitemap", "search", "sidebar")
_NO = ("false", "no", "off", "n", "f", "0", "never")
_SHOWN = ("true", "yes", "published", "publish", "public", "always")
_GUARDS = {
    "_redirects": re.compile(r"^[ \t]*(/\S*)[^#\n]*\s(?:Role=|40[134]!)", re.MULTILINE),
    "_headers": re.compile(r"^(/\S*).*\n(?:[^/\n].*\n|\n)*?[ \t]+(?i:Basic-Auth):", re.MULTILINE),
}
_REPOSITORY_NOTES = re.compile(
    r"(claude|agents?|gemini|copilot[\w-]*|conventions|todo|notes|roadmap|plan|ideas|scratch"
    r"|security|deploy(ment)?|development|setup|install|hacking|maintainers)(\.local)?",
    re.IGNORECASE,
)


def read_marks(document: Document) -> None:
    """Makes it a draft, or unlisted, if its front matter or its file's name says so."""
    source, file = document.body.source, document.file
    # A work that is in progress is still shown.
    is_work = document.kind == "work"
    for name, key, said in _marks(document.front):
        is_on = said not in ("", *_NO)
        is_state = bool(_STATE.fullmatch(key)) and not (is_work and said in _IN_PROGRESS)
        # A mark that lets the entry out is used here. One that holds it back is named.
        is_mark = PRIVATE.search(key) or _UNLISTED.search(key) or key in _AUDIENCE
        is_public = _PUBLIC.fullmatch(key) or key in _LISTED or is_state
        if key == "draft" or (is_mark and not is_on) or (is_public and said in _SHOWN):
            values.get(document.front, name, f"params.{name}")
        if key == "draft":
            document.is_draft |= is_on
        elif (
            (is_on and PRIVATE.search(key) and not (is_work and key == "wip"))
            or (said in _NO and _PUBLIC.fullmatch(key))
            or (is_state and (PRIVATE.search(said) or said in (*_UNFINISHED, *_IN_PROGRESS)))
            or (key in _AUDIENCE and not re.match("$|public|open|true|unlisted", said))
        ):
            document.hold(f"its `{name}` may have kept it from readers")
        elif key == "externalurl" and is_on and not is_work and document.body.text.strip():
            # Blowfish lists such a post as a link. On a work, the key names its website.
            document.hold(f"its `{name}` sent readers elsewhere, so its text may never have shown")
        elif (
            (is_on and _UNLISTED.search(key) and not (key == "hide" and _PARTS.fullmatch(said)))
            or (said in ("false", "no", "never", "local") and key in _LISTED)
            or ((is_state or key in (*_AUDIENCE, "robots")) and _UNLISTED.search(said))
            or (key == "head" and "noindex" in said)
            or (key, said) == ("robots", "none")
        ):
            document.unlisted_by = name
    _read_dates(document)
    if source.is_ignored(file):
        document.hold(IGNORED)
    if _REPOSITORY_NOTES.fullmatch(stem(file)) and not values.get(document.front, "title"):
        document.hold("it looks like the repository's own notes")


def _marks(front: Any, table: str = "") -> Iterator[tuple[str, str, str]]:
    """Each key as it is written, and the bare letters of the key and of its value."""
    for name, value in values.table(front).items():
        key = re.sub(r"[_\W]", "", name.lower()) or name
        if key in (*_OPEN_TABLES, *_NAMED_TABLES):
            for inner in values.items(value):
                yield from _marks(inner, f"{key}." if key in _NAMED_TABLES else table)
        said = "" if value in (None, "~", "null", [], {}) else str(value).lower()
        # A password may be all signs.
        yield table + name, table[:-1] + key, re.sub(r"[_\W]", "", said) or said


def _read_dates(document: Document) -> None:
    now = datetime.datetime.now(datetime.UTC)
    starts = ("publishDate", "pubDate", "pubDatetime", "publish_date", "publishedAt")
    for key in ("expiryDate", "unpublishDate", "expires", *starts):
        if values.text(document.front, key).lower() in ("", *_NO):
            continue
        date = documents.date_in(document, key, month_first=True)
        if date is None:
            document.hold(f"its `{key}` could not be read")
        elif key in starts:
            if start_of(date) > now >= document.moment:
                document.hold(f"its `{key}` is still to come")
        else:
            document.hold(f"its `{key}` is {date[:10]}, and nothing here takes a page down")


def hold_back(source: Source, old: OldSite) -> None:
    """Holds back each page and file that the host, the build or the markup did. It runs last."""
    output = old.built_folder
    built = {_loosely(f"/{path}".removeprefix(old.base)) for path in source.under(output).values()}
    guards = dict(_guards(source, old))

    def why_guarded(address: str) -> str:
        for pattern, file in guards.items():
            spellings = (f"{base}{address}".rstrip("/") for base in ("", old.base))
            if any(fnmatch(path + end, pattern) for path in spellings for end in ("", "/")):
                return f"{file} lets only some readers see {pattern}"
        return ""

    def why_absent(*addresses: str) -> str:
        if why := why_guarded(addresses[0]):
            return why
        if "" in built and not built & set(map(_loosely, addresses)):
            return f"the built site in {output}/ has no {addresses[0]}"
        return ""

    for document in old.documents:
        was_shown = document.address or document.relink or document.is_rendered
        if not was_shown and document.body.text.strip():
            document.hold("it had no page, so its text may never have been shown")
        elif document.address and (why := why_absent(document.address, *document.aliases)):
            document.hold(why)
        document.is_draft |= document.body.is_doubtful
        if document.is_public:
            old.static |= document.static
        if document.unlisted_by and not document.is_draft:
            source.hold(document.file, f"is unlisted, because of its `{document.unlisted_by}`")
        folder = document.address.removesuffix(".html").rstrip("/")
        for file, name in document.beside.items() if document.is_public else ():
            if why := why_guarded(f"{folder}/{name}"):
                source.withhold(file, why)
    old.lists = {address: new for address, new in old.lists.items() if not why_absent(address)}
    for address, file in list(old.static.items()):
        why = IGNORED if source.is_ignored(file) else why_absent(address)
        if why and address != "/_redirects":
            source.withhold(file, why)
            del old.static[address]


def _guards(source: Source, old: OldSite) -> Iterator[tuple[str, str]]:
    """The addresses that the old host kept behind a login, each with the file that says so."""
    for name, rule in _GUARDS.items():
        for file in old.host_files(name, source):
            with time_limit(file, 0):
                for path in rule.findall(source.peek(file)):
                    yield re.sub(r":\w+", "*", path), file
    if (file := "netlify.toml") in source.files:
        said = source.settings(file)
        for table in (t for key in ("redirects", "headers") for t in values.items(said.get(key))):
            is_shut = values.flag(table, "force") and values.number(table, "status") >= 400
            if is_shut or values.get(table, "conditions.role", "values.basic-auth"):
                yield re.sub(r":\w+", "*", values.text(table, "from", "for")), file


def _loosely(address: str) -> str:
    """A key that is the same for a page's address and its built file, whoever spelt them."""
    path = re.sub(r"(/index)?\.html$", "", posixpath.normpath(address))
    return "/".join(slugify(part) or part for part in path.split("/") if part)
