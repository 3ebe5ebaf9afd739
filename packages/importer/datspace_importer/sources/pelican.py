"""Pelican: metadata lines, `{static}` and `{filename}` links, and its many address settings."""

import posixpath
import re
from collections import Counter
from contextlib import suppress
from fnmatch import fnmatch
from typing import Any
from urllib.parse import unquote

from selectolax.lexbor import LexborHTMLParser

from datspace_importer.holding import read_marks
from datspace_importer.markup.liquid import Liquid
from datspace_importer.markup.other_formats import from_html, from_rst
from datspace_importer.markup.snippets import file_address
from datspace_importer.reading import documents, stated, values
from datspace_importer.reading.dates import zone_named
from datspace_importer.reading.lists import FEED, POSTS, TAGS, kind_of, page_numbers, tag_page
from datspace_importer.reading.model import Document, OldSite
from datspace_importer.reading.paths import HTML, MARKDOWN, rooted, stem, suffix
from datspace_importer.reading.source import Source
from datspace_importer.reading.time_limit import time_limit
from datspace_importer.sources.pelican_config import UNREAD, read_settings, slug_of

_METADATA = re.compile(r"\A(?:---\n)?(?: {0,3}[\w-]+:.*(?:\n|\Z)(?: {4,}\S.*\n)*)+(?:---\n)?")
_FIELD = re.compile(r"^ {0,3}([\w-]+):(.*(?:\n {4,}\S.*)*)", re.MULTILINE)
_LINK = re.compile(
    r"(?:[{|]|%7B)(filename|static|attach|photo|tag|category|author|index)(?:[}|]|%7D)"
    r"""([^\s"')>#?]*)"""
)
_PLACEHOLDER = re.compile(r"\{(\w+)(?::([^}]*))?\}")


class Reader:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.settings = settings = read_settings(source)
        source.zone = zone_named(source, values.text(settings, "TIMEZONE"))
        self.top = values.text(settings, "PATH") or ("content" if source.under("content") else ".")
        self.site = OldSite(
            "Pelican",
            url=values.text(settings, "SITEURL"),
            name=values.text(settings, "SITENAME"),
            description=values.text(settings, "SITEDESCRIPTION", "SITESUBTITLE", "DESCRIPTION"),
            language=values.text(settings, "DEFAULT_LANG"),
            author=values.text(settings, "AUTHOR"),
            email=values.text(settings, "AUTHOR_EMAIL", "EMAIL"),
            params=settings,
            asset_folders=[self.top],
            output_folders=[values.text(settings, "OUTPUT_PATH").strip("/") or "output"],
        )
        self.terms: Counter[tuple[str, str]] = Counter()
        self.article_count = 0

    def read(self) -> OldSite:
        for file, path in self.source.under(self.top).items():
            is_text = suffix(file) in (*MARKDOWN, *HTML, ".rst")
            is_text |= suffix(file) == ".ipynb" and "ipynb" in str(self.settings.get("MARKUP"))
            is_page = self._is_in(path, "PAGE_PATHS") and not self._is_in(path, "PAGE_EXCLUDES")
            is_article = self._is_in(path, "ARTICLE_PATHS")
            is_article &= not self._is_in(path, "ARTICLE_EXCLUDES")
            is_static = self._is_in(path, "STATIC_PATHS")
            is_static &= not self._is_in(path, "STATIC_EXCLUDES")
            is_article &= not self._is_in(path, "PAGE_PATHS")
            if self.site.is_output(file):
                continue
            ignored = values.words(values.items(self.settings.get("IGNORE_FILES")))
            if any(fnmatch(part, glob) for part in (path, *path.split("/")) for glob in ignored):
                self.source.note(file, "was not imported: IGNORE_FILES names it")
            elif is_text and (is_page or is_article) and not (is_static and suffix(file) in HTML):
                with time_limit(file, self.source.files[file].stat().st_size):
                    self._add(file, path, is_page)
            elif is_static:
                extra = values.table(self.settings.get("EXTRA_PATH_METADATA")).get(path)
                self.site.static[rooted(values.text(extra, "save_as", "path") or path)] = file
        self._add_lists()
        menu = [values.words(entry) for entry in values.items(self.settings.get("MENUITEMS"))]
        self.site.menu = [(entry[0], entry[1]) for entry in menu if len(entry) > 1]
        if values.get(self.settings["DISPLAY_PAGES_ON_MENU"]):
            self.site.menu += [
                (values.text(page.front, "title"), file_address(page.file))
                for page in self.site.documents
                if page.kind == "page" and not (page.language or page.is_draft)
                if not page.unlisted_by
            ]
        return self.site

    def _is_in(self, path: str, setting: str) -> bool:
        folders = [rooted(f"{values.line(n)}/") for n in values.items(self.settings.get(setting))]
        return any(f"/{path}/".startswith(folder) for folder in folders)

    def _extra(self, path: str) -> dict[str, Any]:
        """What is said of a file, over what is said of its folders."""
        every = sorted(values.table(self.settings.get("EXTRA_PATH_METADATA")).items())
        said = [table for name, table in every if f"{path}/".startswith(f"{name.rstrip('/')}/")]
        return {key: value for table in said for key, value in values.table(table).items()}

    def _add(self, file: str, path: str, is_page: bool) -> None:
        document = documents.read_document(self.source, file, is_yaml=False)
        # A notebook with no metadata is there for a post to include.
        if document is None or (suffix(file) == ".ipynb" and not document.front):
            return
        if not document.front:
            document.front = self.source.stated[file] = stated.tracked(_metadata(document))
        own = {key.lower(): value for key, value in document.front.items()}
        front = document.front = self._from_path(path) | own
        title = values.text(front, "title")
        by_name = values.text(self.settings, "SLUGIFY_SOURCE") == "basename"
        name = stem(file) if by_name or not title else title
        slug = values.text(front, "slug") or slug_of(name, self.settings)
        folder = posixpath.basename(posixpath.dirname(path))
        category = values.text(front, "category")
        if not category and values.get(self.settings["USE_FOLDER_AS_CATEGORY"]):
            category = folder
        status = values.text(front, "status").lower()
        language = values.text(front, "lang").lower()
        document.name, document.section = posixpath.basename(slug), folder
        document.date = documents.date_in(document, "date", month_first=True)
        document.is_draft = status == "draft"
        read_marks(document)
        is_dated = is_page or values.get(front, "date") or values.get(self.settings, "DEFAULT_DATE")
        if not (title and is_dated) or status not in ("", "published", "hidden"):
            document.hold("Pelican skips a file with no title or date, or with such a status")
        if front.get("save_as") == "":
            document.hold("its `save_as` is empty, so it had no page")
        if unread := self.settings.get(UNREAD):
            document.hold(f"{unread} could not be read, and may hold it back")
        document.tags = _listed(front.get("tags"))
        document.identity = f"{is_page} {slug}"
        document.language = "" if language == self.site.language.lower() else language
        if "work" in (kind_of(name, is_dated=False) for name in (category, folder)):
            document.kind = "work"
        elif not is_page and status != "hidden":
            document.kind = "post"
        authors = _listed(values.get(stated.bare(front), "authors", "author") or self.site.author)
        terms = [("TAG", tag) for tag in document.tags] + [("AUTHOR", name) for name in authors]
        if category and not is_page:
            document.tags.append(category)
        category = category or values.text(self.settings, "DEFAULT_CATEGORY")
        if not (is_page or document.is_draft or status == "hidden"):
            self.terms.update([*terms, ("CATEGORY", category)])
            self.article_count += 1
            for period in ("YEAR", "MONTH", "DAY"):
                for address in self._addresses(f"{period}_ARCHIVE", {}, document):
                    self.site.lists[address] = POSTS
        fields = {key: values.line(value) for key, value in stated.bare(front).items()}
        fields |= {"slug": slug, "lang": language or self.site.language}
        fields["category"] = slug_of(category, self.settings)
        fields["author"] = slug_of("".join(authors[:1]), self.settings)
        setting = ("PAGE" if is_page else "ARTICLE") + ("_LANG" if document.language else "")
        given = [_fill(fields[key], {}) for key in ("url", "save_as") if values.text(front, key)]
        addresses = given or self._addresses(setting, fields, document) or [""]
        document.address, *document.aliases = addresses
        document.aliases += map(rooted, _listed(values.get(front, "alias", "aliases")))
        self._convert(document)
        self.site.documents.append(document)

    def _from_path(self, path: str) -> dict[str, Any]:
        said = values.table(self.settings.get("DEFAULT_METADATA"))
        for setting, name in (("PATH_METADATA", path), ("FILENAME_METADATA", stem(path))):
            with suppress(re.error):
                if found := re.match(values.text(self.settings, setting), name):
                    said |= {key: value for key, value in found.groupdict().items() if value}
        return {key.lower(): value for key, value in (said | self._extra(path)).items()}

    def _addresses(
        self, setting: str, fields: dict[str, str], document: Document | None = None
    ) -> list[str]:
        """A page's old addresses: it is linked at its `_URL`, and stored at its `_SAVE_AS`."""
        patterns = [values.text(self.settings, setting + end) for end in ("_URL", "_SAVE_AS")]
        return list(dict.fromkeys(_fill(p, fields, document) for p in patterns if p))

    def _convert(self, document: Document) -> None:
        def address(found: re.Match[str]) -> str:
            kind, name = found[1], unquote(found[2])
            if kind in ("tag", "category", "author", "index"):
                return tag_page(name) if kind in ("tag", "category") else POSTS
            start = self.top if name.startswith("/") else posixpath.dirname(document.file)
            file = posixpath.normpath(f"{start}/{name}")
            path = posixpath.relpath(file, self.top)
            is_new = file in self.source.files and not self._is_in(path, "STATIC_PATHS")
            if kind == "static" and is_new and not document.body.is_comment(found.start()):
                document.static[rooted(path)] = file
            return file_address(file)

        if (
            re.search(r"liquid", str(self.settings.get("PLUGINS")))
            or "{% notebook" in document.body.text
        ):
            Liquid(document.body, {}, file_address).convert_tags()
        document.body.indent_is_code = False
        document.body.sub(_LINK, address)
        document.body.indent_is_code = True
        for key, value in document.front.items():
            if isinstance(value, str) and _LINK.fullmatch(value):
                document.front[key] = new = stated.tracked(_LINK.sub(address, value))
                own = self.source.stated[document.file]
                own.update({name: new for name in own if own[name] is value})

    def _add_lists(self) -> None:
        settings, lists = self.settings, self.site.lists
        for name in values.words(settings["DIRECT_TEMPLATES"]):
            saved = values.text(settings, f"{name}_SAVE_AS") or f"{name}.html"
            target = TAGS if name in ("tags", "categories") else POSTS
            lists[rooted(saved).removesuffix("index.html")] = target
            if name == "index":
                self._add_later_pages(rooted(saved), self.article_count, POSTS)
        lists.pop("/", None)
        for (kind, term), count in self.terms.items():
            target = POSTS if kind == "AUTHOR" else tag_page(term)
            fields = {"slug": slug_of(term, settings), "name": term}
            addresses = self._addresses(kind, fields)
            lists |= dict.fromkeys(addresses, target)
            for address in addresses[-1:]:
                self._add_later_pages(address, count, target)
            self._add_feeds(f"{kind}_FEED", fields)
        for setting in ("FEED", "FEED_ALL", "TRANSLATION_FEED"):
            self._add_feeds(setting, {"lang": self.site.language})

    def _add_feeds(self, setting: str, fields: dict[str, str]) -> None:
        for form in ("ATOM", "RSS"):
            if pattern := values.text(self.settings, f"{setting}_{form}"):
                pattern = pattern.replace("%s", "{slug}" if "slug" in fields else "{lang}")
                self.site.lists[_fill(pattern, fields)] = FEED

    def _add_later_pages(self, address: str, count: int, target: str) -> None:
        name, extension = posixpath.splitext(
            f"{address}index.html" if address[-1] == "/" else address
        )
        fields = {"name": name, "base_name": name.removesuffix("/index"), "extension": extension}
        stated.use(patterns := self.settings["PAGINATION_PATTERNS"])
        rules = [values.items(rule) for rule in stated.bare(values.items(patterns))]
        for number in page_numbers(count, values.number(self.settings, "DEFAULT_PAGINATION")):
            for rule in [r for r in rules if len(r) > 1 and r[0] in range(number + 1)][-1:]:
                said = fields | {"number": str(number), "url": address}
                self.site.lists[_fill(values.line(rule[1]), said)] = target


def _metadata(document: Document) -> dict[str, str]:
    """Takes the metadata out of the text, and leaves that as Markdown."""
    body = document.body
    if suffix(document.file) == ".rst":
        return from_rst(body)
    if suffix(document.file) in HTML:
        tree = LexborHTMLParser(body.text)
        tags = [node.attributes for node in tree.css("meta[name]")]
        front = {tag["name"] or "": tag.get("content") or "" for tag in tags}
        if title := tree.css_first("head title"):
            front["title"] = title.text()
        from_html(body)
        return front
    found = _METADATA.match(body.text)
    if not found:
        return {}
    body.edit([(*found.span(), "")])
    front = dict(_FIELD.findall(found[0]))
    for key, value in front.items():
        is_list = key.lower() in ("tags", "authors")
        front[key] = values.line(value.replace("\n", ",") if is_list else value)
    return front


def _listed(value: Any) -> list[str]:
    return values.words(value, separator=";" if ";" in values.line(value) else ",")


def _fill(pattern: str, fields: dict[str, str], document: Document | None = None) -> str:
    """Fills in an address setting. `str.format` would also follow attributes."""

    def fill(found: re.Match[str]) -> str:
        if document and found[1] in ("date", "modified"):
            return document.moment.strftime(found[2] or "%Y-%m-%d")
        return fields.get(found[1], "")

    return re.sub(r"/index\.html$", "/", rooted(_PLACEHOLDER.sub(fill, pattern)))
