"""Hugo's content folder: each page's address, date and kind, and its bundle's files."""

import posixpath
import re
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from datspace_contract.content.dates import split_dated
from datspace_importer.errors import Unreadable
from datspace_importer.holding import read_marks
from datspace_importer.reading import documents, values
from datspace_importer.reading.dates import guess_date
from datspace_importer.reading.lists import Kind, kind_of
from datspace_importer.reading.model import Document, OldSite
from datspace_importer.reading.paths import (
    HTML,
    MARKDOWN,
    folders_of,
    is_within,
    rooted,
    stem,
    suffix,
)
from datspace_importer.reading.source import Source
from datspace_importer.reading.time_limit import time_limit
from datspace_importer.sources.hugo.config import is_mounted, matches, mounts
from datspace_importer.sources.hugo.permalinks import expand, path_of, pattern_for, urlize

_UNREAD = (".adoc", ".asciidoc", ".ad", ".org", ".rst", ".pdc", ".pandoc", ".gotmpl", ".rmd")
_UNRENDERED = ("never", "link", "false")
_DATE_KEYS = ("date", "publishDate", "pubdate", "published", "lastmod", "modified")


@dataclass
class Page:
    document: Document
    # In the content folder, with no suffix, language or `index`.
    path: str
    is_list: bool


class Language:
    """The pages of one language. Each language has its own settings and folder."""

    def __init__(
        self, source: Source, site: OldSite, config: dict[str, Any], code: str, default: str
    ) -> None:
        self.source, self.site, self.config = source, site, config
        self.code, self.default = code, default
        self.codes = set(map(str.lower, values.table(config, "languages")))
        is_below = code != default or values.flag(config, "defaultContentLanguageInSubdir")
        self.prefix = f"/{code}" if is_below else ""
        self.folder = values.text(config, "contentDir") or mounts(config, "content")[0]
        named = values.table(config, "taxonomies").values()
        self.taxonomies = values.words(list(named)) or ["tags", "categories"]
        self.pages: dict[str, Page] = {}
        # The folders that have an `index`, in any language or format.
        self.leaves: set[str] = set()
        # The sections that were not published, or whose `_index` could not be read.
        self.closed: set[str] = set()

    def read(self) -> None:
        others = self._find_pages()
        # A list comes before its pages, to which it may hand down front matter.
        for page in sorted(self.pages.values(), key=lambda p: (not p.is_list, len(p.path))):
            with page.document.body.time_limit():
                self._describe(page)
        for file, path in others.items():
            self._place(file, path)

    def _find_pages(self) -> dict[str, str]:
        """Fills `pages`, and gives the files that are not pages."""
        files = {f: p for f, p in self.source.under(self.folder).items() if not self._ignores(f)}
        texts = {file: path for file, path in files.items() if suffix(file) in (*MARKDOWN, *HTML)}
        for file, path in files.items():
            name, language = self.name_of(path)
            if name == "index" and suffix(file) in (*MARKDOWN, *HTML, *_UNREAD):
                self.leaves.add(posixpath.dirname(path))
            if name == "_index" and language == self.code and suffix(file) in _UNREAD:
                self.closed.add(posixpath.dirname(path))
        for file, path in texts.items():
            name, language = self.name_of(path)
            folder = posixpath.dirname(path)
            if language != self.code:
                continue
            if self.leaves.intersection(folders_of(folder if name == "index" else path)):
                self.source.note(file, "was not imported: it is part of a bundle, not a page")
            elif document := documents.read_document(self.source, file):
                path = folder if name in ("index", "_index") else posixpath.join(folder, name)
                self.pages[path] = Page(document, path, name == "_index" or not path)
            elif name == "_index":
                self.closed.add(folder)
        return {f: p for f, p in files.items() if f not in texts and suffix(f) not in _UNREAD}

    def _ignores(self, file: str) -> bool:
        patterns = values.words(values.items(self.config, "ignoreFiles"))
        try:
            with time_limit("ignoreFiles", 0):
                is_named = any(re.search(p, name) for p in patterns for name in (f"/{file}", file))
        except re.error as error:
            raise Unreadable("a pattern of ignoreFiles", error) from None
        if is_named:
            self.source.note(file, "was not imported: ignoreFiles names it")
        elif re.search("/#|~$", file) or not is_mounted(self.config, file):
            self.source.note(file, "was not imported: Hugo does not read it")
            return True
        return is_named

    def name_of(self, path: str) -> tuple[str, str]:
        """A file's name and language: `about.fr.md` is in French."""
        name, _, code = stem(path).rpartition(".")
        if name and code.lower() in self.codes | {self.default}:
            return name, code.lower()
        has_own_folder = values.get(self.config, f"languages.{self.code}.contentDir")
        return stem(path), self.code if has_own_folder else self.default

    def _place(self, file: str, path: str) -> None:
        """A file that is no page is published with the page or the section that it belongs to."""
        folders = folders_of(path)
        leaf = next((folder for folder in reversed(folders) if folder in self.leaves), None)
        owner = self.pages.get(leaf or next((f for f in folders if f in self.pages), ""))
        name, language = self.name_of(path)
        if language != self.code and name != stem(path):
            return
        front = owner.document.front if owner else {}
        # Links find the files that a page does use.
        if values.flag(front, "build.publishResources", "_build.publishResources") is False:
            return
        if leaf and owner:
            owner.document.beside[file] = posixpath.relpath(path, leaf)
        elif leaf or self.code != self.default or self._is_closed(path):
            return
        else:
            self.site.static[f"/{path}"] = file

    def _is_closed(self, path: str) -> bool:
        return any(is_within(path, section) for section in self.closed)

    def _describe(self, page: Page) -> None:
        document = page.document
        self._cascade(page)
        front = document.front
        filename = posixpath.basename(page.path)
        named_date, undated = split_dated(filename)
        slug = "" if page.is_list else values.text(front, "slug")
        for key in values.words(self.config, "frontmatter.date") or [":default"]:
            if key == ":filename" and named_date:
                document.date, slug = named_date, slug or undated
            else:
                document.date = documents.date_in(
                    document, *(_DATE_KEYS if key == ":default" else [key])
                )
            if document.date:
                break
        document.address = self._address(page, slug)
        here = posixpath.dirname(document.address.rstrip("/"))
        for alias in values.words(front, "aliases", separator=None):
            document.aliases.append(rooted(posixpath.join(here, alias)))
            if self.prefix and alias.startswith("/"):
                document.aliases.append(rooted(self.prefix + alias))
        document.date = document.date or named_date or guess_date(document)
        document.name = posixpath.basename(slug.strip("/")) or undated
        document.section = page.path.partition("/")[0] if "/" in page.path else ""
        if not page.is_list:
            document.kind = self._kind(document)
        self._hold(page)
        for taxonomy in dict.fromkeys(["tags", *self.taxonomies]):
            if taxonomy not in ("authors", "author"):
                document.tags += values.words(front, taxonomy, f"params.{taxonomy}")
        document.identity = values.text(front, "translationKey") or f"/{page.path}"
        document.language = "" if self.code == self.default else self.code

    def _kind(self, document: Document) -> Kind:
        by_type = kind_of(values.text(document.front, "type"), is_dated=False)
        by_section = kind_of(document.section, is_dated=bool(document.date))
        if by_type != "page" and by_section != "work":
            return by_type
        is_main = document.section in values.words(self.config, "params.mainSections")
        return "post" if is_main and by_section == "page" else by_section

    def _cascade(self, page: Page) -> None:
        above = [p for p in self.pages.values() if p.is_list and is_within(page.path, p.path)]
        givers = [p.document.front for p in sorted(above, key=lambda p: -len(p.path))]
        kind = "section" if page.is_list else "page"
        for giver in [*givers, self.config]:
            for given in values.items(giver, "cascade"):
                target = values.get(given, "target", "_target")
                is_meant = kind in (values.text(target, "kind") or kind)
                if is_meant and matches(target, page.path):
                    for key, value in values.table(given).items():
                        own = values.get(page.document.front, key)
                        if isinstance(own, dict) and isinstance(value, dict):
                            own.update({k: v for k, v in value.items() if k not in own})
                        elif "target" not in key and own is None:
                            page.document.front[key] = value

    def _hold(self, page: Page) -> None:
        document, config = page.document, self.config
        rendered = str(values.get(document.front, "build.render", "_build.render")).lower()
        has_no_page = values.flag(document.front, "headless") or rendered in _UNRENDERED
        read_marks(document)
        if self._is_closed(page.path):
            document.hold("its section was not published, or could not be read")
        if page.is_list and page.path and not document.is_public:
            self.closed.add(page.path)
        if has_no_page and (document.kind != "work" or document.body.text.strip()):
            document.hold("Hugo made no page of it")
        disabled = values.words(config, "disableLanguages")
        if self.code in map(str.lower, disabled) or values.flag(config, "disabled"):
            document.hold("its language is disabled")
        if "page" in values.words(config, "disableKinds") and not page.is_list:
            document.hold("disableKinds turns pages off")

    def _address(self, page: Page, slug: str) -> str:
        document, config = page.document, self.config
        folder, filename = posixpath.split(page.path)
        parts = page.path.split("/") if page.is_list else folder.split("/")
        # A folder below the top is a section only if it has an `_index.md`.
        while len(parts) > 1 and "/".join(parts) not in self.pages:
            parts.pop()
        names = {"title": values.text(document.front, "title"), "slug": slug, "filename": filename}
        moment = document.moment
        url = values.text(document.front, "url")
        if url and "://" not in url:
            path = expand(url, config, names, parts, moment).replace("\\:", ":")
            path = path if path.startswith("/") else f"{self.prefix}/{path}"
            return rooted(path if suffix(path) else f"{path}/")
        kind = "section" if page.is_list else "page"
        if page.is_list and parts[0] in self.taxonomies:
            kind = "term" if folder else "taxonomy"
            names["slug"] = values.text(document.front, "slug")
        if pattern := pattern_for(config, kind, page.path):
            path = expand(pattern, config, names, parts, moment) if page.path else ""
        else:
            path = path_of(posixpath.join(folder, urlize(slug, config) or filename), config)
        is_ugly = values.flag(config, "uglyURLs") or values.flag(config, f"uglyURLs.{parts[0]}")
        if is_ugly and not page.is_list:
            return rooted(f"{self.prefix}/{path.rstrip('/').removesuffix('.html')}.html")
        return rooted(f"{self.prefix}/{path}/")

    @cached_property
    def by_path(self) -> dict[str, Page]:
        return {path.lower(): page for path, page in self.pages.items()}
