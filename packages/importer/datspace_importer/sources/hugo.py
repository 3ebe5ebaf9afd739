"""Hugo: sections, bundles, taxonomies and menus."""

import posixpath
import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from datspace_contract.content.dates import split_dated, start_of
from datspace_importer.errors import Unreadable
from datspace_importer.holding import read_marks
from datspace_importer.markup import maths
from datspace_importer.markup.other_formats import from_html
from datspace_importer.markup.shortcodes import convert_shortcodes
from datspace_importer.markup.snippets import file_address
from datspace_importer.reading import documents, stated, values
from datspace_importer.reading.dates import guess_date, zone_named
from datspace_importer.reading.lists import (
    FEED,
    HOME,
    POSTS,
    SITEMAP,
    TAGS,
    WORKS,
    Kind,
    kind_of,
    page_numbers,
    tag_page,
)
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
from datspace_importer.reading.time_limit import time_limit, timed
from datspace_importer.sources import hugo_config
from datspace_importer.sources.hugo_config import expand, merged, path_of, pattern_for, urlize

_UNREAD = (".adoc", ".asciidoc", ".ad", ".org", ".rst", ".pdc", ".pandoc", ".gotmpl", ".rmd")
_UNRENDERED = ("never", "link", "false")
_DATE_KEYS = ("date", "publishDate", "pubdate", "published", "lastmod", "modified")


def recognises(source: Source) -> bool:
    files = hugo_config.config_files(source)
    if any(stem(file) == "hugo" or "/" in file for file in files):
        return True
    return any("baseurl" in source.peek(file).lower() or source.under("content") for file in files)


def read(source: Source) -> OldSite:
    config = hugo_config.read_config(source)
    default = values.text(config, "defaultContentLanguage").lower() or "en"
    languages = {k.lower(): v for k, v in values.table(config, "languages").items()}
    if languages and default not in languages:
        default = min(languages, key=lambda code: values.number(languages[code], "weight"))
    own = merged(config, values.table(languages.get(default)))
    site = _settings(own, default)
    source.zone = zone_named(source, values.text(own, "timeZone"))
    stated.use(values.get(config, "permalinks"))
    for folder in values.words(own, "staticDir") or _mounts(own, "static"):
        files = source.under(folder).items()
        site.static |= {f"/{path}": f for f, path in files if hugo_config.is_mounted(own, f)}
    for code in dict.fromkeys([default, *languages]):
        settings = merged(config, values.table(languages.get(code)))
        _Language(source, site, settings, code, default).read()
    return site


def _mounts(config: dict[str, Any], target: str) -> list[str]:
    mounts = values.items(config, "module.mounts")
    folders = [values.text(m, "source") for m in mounts if values.text(m, "target") == target]
    return folders or [target]


def _settings(config: dict[str, Any], language: str) -> OldSite:
    params = values.table(config, "params")
    themes = [f"themes/{name}/static" for name in values.words(config, "theme")]
    about = ("description", "subtitle", "homeInfoParams.content", "profileMode.subtitle", "info")
    return OldSite(
        "Hugo",
        url=values.text(config, "baseURL"),
        name=values.text(config, "title", "params.title"),
        description=values.text(params, *about, "sidebar.subtitle", "author.headline"),
        language=values.text(config, "locale", "languageCode") or language,
        author=values.text(config, "params.author.name", "params.author", "author.name", "author"),
        email=values.text(config, "params.author.email", "params.email", "author.email"),
        params=params,
        asset_folders=[values.text(config, "assetDir") or "assets", "content", *themes],
        output_folders=[values.text(config, "publishDir") or "public", "resources"],
    )


@dataclass
class _Page:
    document: Document
    # In the content folder, with no suffix, language or `index`.
    path: str
    is_list: bool


class _Language:
    """The pages of one language. Each has its own settings, folder and lists."""

    def __init__(
        self, source: Source, site: OldSite, config: dict[str, Any], code: str, default: str
    ) -> None:
        self.source, self.site, self.config = source, site, config
        self.code, self.default = code, default
        self.codes = set(map(str.lower, values.table(config, "languages")))
        is_below = code != default or values.flag(config, "defaultContentLanguageInSubdir")
        self.prefix = f"/{code}" if is_below else ""
        self.folder = values.text(config, "contentDir") or _mounts(config, "content")[0]
        named = values.table(config, "taxonomies").values()
        self.taxonomies = values.words(list(named)) or ["tags", "categories"]
        self.pages: dict[str, _Page] = {}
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
        self._add_lists()
        for page in self.pages.values():
            with page.document.body.time_limit():
                self._convert(page)
        if self.code == self.default:
            self.site.menu = self._menu()

    def _find_pages(self) -> dict[str, str]:
        """Fills `pages`, and gives the files that are not pages."""
        files = {f: p for f, p in self.source.under(self.folder).items() if not self._ignores(f)}
        texts = {file: path for file, path in files.items() if suffix(file) in (*MARKDOWN, *HTML)}
        for file, path in files.items():
            name, language = self._name(path)
            if name == "index" and suffix(file) in (*MARKDOWN, *HTML, *_UNREAD):
                self.leaves.add(posixpath.dirname(path))
            if name == "_index" and language == self.code and suffix(file) in _UNREAD:
                self.closed.add(posixpath.dirname(path))
        for file, path in texts.items():
            name, language = self._name(path)
            folder = posixpath.dirname(path)
            if language != self.code:
                continue
            if self.leaves.intersection(folders_of(folder if name == "index" else path)):
                self.source.note(file, "was not imported: it is part of a bundle, not a page")
            elif document := documents.read_document(self.source, file):
                path = folder if name in ("index", "_index") else posixpath.join(folder, name)
                self.pages[path] = _Page(document, path, name == "_index" or not path)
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
        elif re.search("/#|~$", file) or not hugo_config.is_mounted(self.config, file):
            self.source.note(file, "was not imported: Hugo does not read it")
            return True
        return is_named

    def _name(self, path: str) -> tuple[str, str]:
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
        name, language = self._name(path)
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

    def _describe(self, page: _Page) -> None:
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

    def _cascade(self, page: _Page) -> None:
        above = [p for p in self.pages.values() if p.is_list and is_within(page.path, p.path)]
        givers = [p.document.front for p in sorted(above, key=lambda p: -len(p.path))]
        kind = "section" if page.is_list else "page"
        for giver in [*givers, self.config]:
            for given in values.items(giver, "cascade"):
                target = values.get(given, "target", "_target")
                is_meant = kind in (values.text(target, "kind") or kind)
                if is_meant and hugo_config.matches(target, page.path):
                    for key, value in values.table(given).items():
                        own = values.get(page.document.front, key)
                        if isinstance(own, dict) and isinstance(value, dict):
                            own.update({k: v for k, v in value.items() if k not in own})
                        elif "target" not in key and own is None:
                            page.document.front[key] = value

    def _hold(self, page: _Page) -> None:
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

    def _address(self, page: _Page, slug: str) -> str:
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

    def _add_lists(self) -> None:
        pages = [p for p in self.pages.values() if p.document.is_public and not p.is_list]
        self._add_list(f"{self.prefix}/", HOME, len(pages), POSTS)
        if self.codes:
            self.site.lists |= {f"/{self.code}/": HOME, f"/{self.code}/sitemap.xml": SITEMAP}
        sections = {p.document.section for p in pages} | {
            path for path, page in self.pages.items() if page.is_list and path not in self.closed
        }
        for section in sorted(sections - {""}):
            members = [p.document for p in pages if is_within(p.path, section)]
            kinds = {member.kind for member in members}
            kinds.add(kind_of(section.partition("/")[0], is_dated=False))
            target = WORKS if "work" in kinds else POSTS if "post" in kinds else HOME
            if section in self.pages:
                address = self.pages[section].document.address
            else:
                address = self._list_address("section", section, section)
            taxonomy, _, term = section.partition("/")
            if taxonomy in self.taxonomies:
                target = tag_page(term) if term else TAGS
            self._add_list(address, target, len(members), target)
        for taxonomy in self.taxonomies:
            fronts = (stated.bare(page.document.front) for page in pages)
            terms = Counter(term for front in fronts for term in values.words(front, taxonomy))
            address = self._list_address("taxonomy", taxonomy, taxonomy)
            self._add_list(address, TAGS, len(terms), TAGS)
            for term, count in terms.items():
                address = self._list_address("term", f"{taxonomy}/{term}", term)
                self._add_list(address, tag_page(term), count, tag_page(term))

    def _list_address(self, kind: str, path: str, title: str) -> str:
        address = path_of(path, self.config)
        if pattern := pattern_for(self.config, kind, path):
            names = {"title": title, "slug": title, "filename": title}
            address = expand(pattern, self.config, names, path.split("/")[:1], start_of(None))
        return rooted(f"{self.prefix}/{address}/")

    def _add_list(self, address: str, target: str, count: int, later: str) -> None:
        lists, config = self.site.lists, self.config
        lists[address] = target
        feed = values.text(config, "outputFormats.rss.baseName") or "index"
        lists[f"{address}{feed}.xml"] = FEED
        for name, form in values.table(config, "outputFormats").items():
            if "atom" in f"{name} {values.text(form, 'mediaType')}".lower():
                lists[f"{address}{values.text(form, 'baseName') or 'index'}.xml"] = FEED
        word = values.text(config, "pagination.path", "paginatePath") or "page"
        size = values.number(config, "pagination.pagerSize", "paginate") or 10
        is_ugly = values.flag(config, "uglyURLs")
        if is_ugly and address != HOME:
            lists[f"{address.rstrip('/')}.html"] = target
        for number in (1, *page_numbers(count, size)):
            ending = ".html" if is_ugly else "/"
            lists[f"{address}{word}/{number}{ending}"] = target if number == 1 else later

    def _convert(self, page: _Page) -> None:
        document = page.document
        if page.is_list and page.path.partition("/")[0] in self.taxonomies:
            self.source.note(document.file, "was not imported: a tag has no text of its own")
            return
        self._convert_maths(document)
        convert_shortcodes(document, self.site.params, lambda name: self._find(page, name))
        if suffix(document.file) in HTML:
            from_html(document.body)
        self.site.documents.append(document)

    def _convert_maths(self, document: Document) -> None:
        is_raw = values.flag(self.config, "markup.goldmark.extensions.passthrough.enable")
        if not (is_raw or suffix(document.file) in HTML):
            maths.undo_escapes(document.body)
        if self._has_maths_in_code:
            maths.out_of_code(document.body)

    @cached_property
    def _has_maths_in_code(self) -> bool:
        layouts = (file for file in self.source.under("layouts") if suffix(file) in HTML)
        return any("math-code" in self.source.peek(file) for file in layouts)

    @cached_property
    def _by_path(self) -> dict[str, _Page]:
        return {path.lower(): page for path, page in self.pages.items()}

    def _find(self, page: _Page | None, reference: str) -> str:
        """The address for a `ref`: sought beside the page, from the top, then by name alone."""
        name, mark, fragment = reference.partition("#")
        if not name:
            return reference
        path = name.strip("/")
        if suffix(path) in (*MARKDOWN, *HTML):
            path = posixpath.join(posixpath.dirname(path), self._name(path)[0])
        if posixpath.basename(path) in ("index", "_index"):
            path = posixpath.dirname(path)
        starts = [""]
        if page and not name.startswith("/"):
            starts = [posixpath.dirname(page.path), page.path, ""]
        wanted = [rooted(f"{start}/{path}").strip("/").lower() for start in starts]
        by_path = self._by_path
        with timed(0):  # This grows with the site, and not with the file.
            wanted += [key for key in by_path if key.endswith(f"/{path.lower()}")]
        found = next((by_path[key] for key in wanted if key in by_path), None)
        address = file_address(found.document.file) if found else rooted(f"{self.prefix}/{path}/")
        return address + mark + fragment

    def _menu(self) -> list[tuple[str, str]]:
        menus = values.table(self.config, "menus", "menu")
        name = next((n for n in ("main", "header", "nav", *menus) if values.get(menus, n)), "main")
        entries = []
        for entry in values.items(menus, name):
            reference = values.text(entry, "pageRef")
            address = self._find(None, reference) if reference else values.text(entry, "url")
            label = values.text(entry, "name", "title", "identifier")
            entries.append((values.number(entry, "weight"), label, address))
        for page in self.pages.values():
            front = page.document.front
            said = values.get(front, "menus", "menu")
            if name in (values.table(said) or values.words(said)):
                entry = values.get(said, name)
                label = values.text(entry, "name") or values.text(front, "linkTitle", "title")
                weight = values.number(entry, "weight") or values.number(front, "weight")
                entries.append((weight, label, file_address(page.document.file)))
        entries.sort(key=lambda entry: (entry[0] == 0, entry[0]))
        return [(label, address) for _, label, address in entries]
