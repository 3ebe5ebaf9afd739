"""Reads a Jekyll site: its settings, posts, collections and pages."""

import datetime
import posixpath
import re
from fnmatch import fnmatch
from functools import cached_property
from typing import Any

from datspace_contract.content.dates import split_dated, start_of
from datspace_importer.holding import read_marks
from datspace_importer.markup import maths
from datspace_importer.markup.html_blocks import open_blocks
from datspace_importer.markup.liquid import Liquid
from datspace_importer.markup.other_formats import from_html
from datspace_importer.markup.snippets import file_address
from datspace_importer.reading import documents, values
from datspace_importer.reading.dates import guess_date, shown_in, zone_named
from datspace_importer.reading.lists import FEED, kind_of, list_for
from datspace_importer.reading.model import Document, OldSite, Redirect
from datspace_importer.reading.paths import HTML, MARKDOWN, own_name, rooted, stem, suffix
from datspace_importer.reading.source import Source
from datspace_importer.sources.jekyll.lists import add_lists, terms_in
from datspace_importer.sources.jekyll.menu import menu_of
from datspace_importer.sources.jekyll.permalinks import addresses_of, default_pattern

CONFIGS = ("_config.yml", "_config.yaml", "_config.toml")
_EXCLUDED = ("Gemfile", "gemfiles", "vendor/bundle", "vendor/cache", "vendor/gems", "vendor/ruby")
# Jekyll copies these too, but they are about the repository.
_HOUSEKEEPING = re.compile(
    r"(readme|license|licence|changelog|contributing|code_of_conduct|cname|makefile|rakefile"
    r"|dockerfile|package(-lock)?)(\.\w+)?|[^/]*\.(gemspec|lock|ya?ml|toml|sh|rb|config\.js)",
    re.IGNORECASE,
)
_BARE_TIME = re.compile(
    r"^date *: *[\d-]{10}[ T]+\d\d?:\d\d:\d\d(\.\d+)? *(Z|[+-]00:?00)? *(#.*)?$", re.MULTILINE
)
_TIGHT_HEADING = re.compile(r"^(#{1,6})(?=[^\s#!])", re.MULTILINE)


class Reader:
    def __init__(self, source: Source) -> None:
        file = source.first(*CONFIGS)
        config = values.table(source.settings(file)) if file else {}
        self.source, self.config = source, config
        source.zone = zone_named(source, values.text(config, "timezone"))
        self.top = values.text(config, "source") or "."
        self.style = values.text(config, "permalink") or "date"
        self.included = [name.strip("/") for name in values.words(config, "include")]
        said = values.get(config, "collections")
        self.collections = values.table(said) or dict.fromkeys(values.words(said))
        url, base = values.text(config, "url"), values.text(config, "baseurl")
        if not url and source.first("CNAME"):
            url = f"https://{source.peek('CNAME').strip()}"
        names = [values.text(config, f"{part}_name") for part in ("first", "middle", "last")]
        author = values.text(config, "author.name", "author", "social.name", "owner.name", "name")
        title = values.text(config, "title", "name")
        self.site = OldSite(
            "Jekyll",
            url=base if "://" in base else url.rstrip("/") + rooted(base),
            name="" if title == "blank" else title,
            description=values.text(config, "description", "tagline", "subtitle", "author.bio"),
            language=values.text(config, "lang", "locale", "language"),
            author=author or " ".join(filter(None, names)),
            email=values.text(config, "author.email", "email", "social.email", "owner.email"),
            params=config,
            asset_folders=[self.top, "assets/img", "assets/images"],
            output_folders=[values.text(config, "destination") or "_site"],
        )

    def read(self) -> OldSite:
        for file, path in self.source.under(self.top).items():
            self._take(file, path)
        for document in self.site.documents:
            with document.body.time_limit():
                self._convert(document)
        add_lists(self.site)
        self.site.menu = menu_of(self.source, self.site)
        return self.site

    def _take(self, file: str, path: str) -> None:
        collection, inner = self._collection_of(path)
        if self._is_hidden(path, inner):
            return
        if name := self._excluded_as(path):
            self.source.note(
                posixpath.join(file.removesuffix(path), name),
                "was not imported: Jekyll excludes it",
            )
            self.source.used.add(file)
            return
        has_front = bool(re.match(r"---\s*\n", self.source.peek(file, 100)))
        is_markdown = suffix(file) in MARKDOWN
        if collection in ("posts", "drafts"):
            is_post = collection == "drafts" or split_dated(stem(file))[0]
            if (
                is_post
                and suffix(file) in (*MARKDOWN, *HTML, ".ipynb")
                and not self._has_twin(file)
            ):
                self._add(file, path, collection, inner)
        elif not has_front and _HOUSEKEEPING.fullmatch(path):
            return
        # GitHub Pages makes a page of Markdown that has no front matter, too.
        elif is_markdown or (has_front and suffix(file) in HTML):
            self._add(file, path, collection, inner)
        elif collection and not values.flag(self.collections[collection], "output"):
            return
        elif not has_front:
            self.site.static[rooted(f"{collection}/{inner}")] = file
        elif re.search("feed|atom|rss", path) and suffix(file) in (".xml", ".atom", ".rss"):
            template = documents.read_document(self.source, file)
            address = values.text(template.front, "permalink") if template else ""
            self.site.lists[rooted(address or path)] = FEED

    def _has_twin(self, file: str) -> bool:
        """Whether it is a notebook that was converted to a post already."""
        names = (f"{folder}/{stem(file)}.md" for folder in ("_posts", posixpath.dirname(file)))
        return suffix(file) == ".ipynb" and bool(self.source.first(*names))

    def _collection_of(self, path: str) -> tuple[str, str]:
        """A file's collection, which is empty for a page, and its path in that."""
        if found := re.fullmatch(r"_notebooks/(.*\.ipynb)", path):  # Of fastpages.
            return "posts", found[1]
        if found := re.search(r"(?:^|/)_(posts|drafts)/(.*)", path):
            return found[1], found[2]
        below = values.text(self.config, "collections_dir").strip("/")
        folder, _, inner = path.removeprefix(f"{below}/").partition("/")
        if folder.startswith("_") and folder[1:] in self.collections and inner:
            return folder[1:], inner
        return "", path

    def _is_hidden(self, path: str, inner: str) -> bool:
        if path in (*self.included, "_redirects"):
            return False
        # Jekyll never finds the `_posts` of a folder that it passes over.
        above = re.split("(?:^|/)_(?:posts|drafts|notebooks)/", path)[0] if inner != path else ""
        above = "" if above == path or above == self.config.get("collections_dir") else above
        parts = [part for part in f"{above}/{inner}".split("/") if part not in self.included]
        return self.site.is_output(path) or any(re.search("^[_#~]|~$", part) for part in parts)

    def _excluded_as(self, path: str) -> str:
        """The folder or the pattern in `exclude` that takes it in."""
        if path in self.included:
            return ""
        for pattern in [*_EXCLUDED, *values.words(self.config, "exclude")]:
            name = posixpath.normpath(pattern).strip("/")
            if fnmatch(path, f"{name}/*"):
                return f"{name}/"
            # For Jekyll, the start of a name is enough.
            if fnmatch(path, name) or path.startswith(pattern.removeprefix("./").lstrip("/")):
                return name
        return ""

    def _add(self, file: str, path: str, collection: str, inner: str) -> None:
        document = documents.read_document(self.source, file)
        if document is None:
            return
        is_bare = not self.source.peek(file, 100).lstrip().startswith("---")
        front = document.front = self._defaults(path, collection or "pages") | document.front
        named_date = split_dated(stem(file))[0]
        is_post = collection in ("posts", "drafts")
        written = documents.date_in(document, "date") or named_date
        document.date = self._shown_date(document, written) if written else guess_date(document)
        document.is_draft = collection == "drafts"
        document.section = collection or path.partition("/")[0] if "/" in path else collection
        folders = (
            re.split(r"_(?:posts|drafts|notebooks)/", path)[0].split("/")[:-1] if is_post else []
        )
        folders = [f for f in folders if f != values.text(self.config, "collections_dir")]
        categories = list(dict.fromkeys(folders + terms_in(front, "category", "categories")))
        document.tags = terms_in(front, "tag", "tags") + categories
        if is_post:
            front["categories"] = categories
            kinds = [kind_of(folder, is_dated=True) for folder in folders + categories]
            is_work = "work" in kinds or values.text(front, "layout") == "project"
            document.kind = "work" if is_work else "post"
        elif collection or document.name != document.section:
            is_dated = bool(collection and document.date)
            document.kind = kind_of(document.section, is_dated=is_dated)
        pattern = values.text(front, "permalink") or self._pattern(collection, inner)
        addresses = addresses_of(document, pattern, collection, inner, categories, written)
        if is_post or not collection or values.flag(self.collections[collection], "output"):
            document.address, *document.aliases = addresses
        document.aliases += map(rooted, values.words(front, "redirect_from", separator=None))
        if collection:
            document.name = values.text(front, "slug") or split_dated(document.name)[1]
        if not is_post and values.text(front, "permalink"):
            document.name = own_name(document.address.rstrip("/"))
        read_marks(document)
        if is_bare and not collection and stem(file) != "index":
            document.hold("it has no front matter, so it may be the repository's own notes")
        if (target := values.text(front, "redirect_to")) and document.is_public:
            for address in addresses + document.aliases:
                self.site.redirects.append(Redirect(self.site.base + address, target, file=file))
        else:
            self.site.documents.append(document)

    def _shown_date(self, document: Document, written: str) -> str:
        """Jekyll moves a time into the site's zone. To YAML, a bare one with seconds is in UTC."""
        if self.source.zone is datetime.UTC:
            return written
        if _BARE_TIME.search(self.source.peek(document.file).partition("\n---")[0]):
            written = start_of(written).replace(tzinfo=datetime.UTC).isoformat()
        return shown_in(self.source.zone, written) if "T" in written else written

    def _defaults(self, path: str, kind: str) -> dict[str, Any]:
        """The config's front matter for a file. A longer path wins, then a scope with a type."""
        fitting = []
        for default in values.items(self.config, "defaults"):
            scope = values.text(default, "scope.path").strip("/")
            wanted = values.text(default, "scope.type")
            is_within = fnmatch(path, scope) or fnmatch(path, f"{scope}/*") or scope in ("", ".")
            if is_within and wanted in ("", kind, kind.removesuffix("s")):
                fitting.append(((len(scope), bool(wanted)), values.get(default, "values")))
        fitting.sort(key=lambda pair: pair[0])
        return {key: value for _, given in fitting for key, value in values.table(given).items()}

    def _pattern(self, collection: str, inner: str) -> str:
        own = values.text(self.collections.get(collection), "permalink")
        return default_pattern(self.style, own, collection, inner)

    def _convert(self, document: Document) -> None:
        body = document.body
        is_kramdown = values.text(self.config, "markdown").lower() in ("", "kramdown")
        if suffix(document.file) in MARKDOWN:
            is_all = values.flag(self.config, "kramdown.parse_block_html") or not is_kramdown
            open_blocks(body, is_all_markdown=is_all or 'parse_block_html="true"' in body.text)
            maths.undo_escapes(body, spared=("$$",) if is_kramdown else ())
        if values.flag(document.front, "render_with_liquid") is not False:
            page = {"url": document.address} | document.front
            names = {"site": self.config, "page": page, "jekyll": {"environment": "production"}}
            liquid = Liquid(body, names, self._find)
            liquid.convert()
            if liquid.has_loop and document.kind == "page" and list_for(document.address) != "/":
                self.site.lists[document.address] = list_for(document.address)
        if suffix(document.file) in HTML:
            from_html(body)
        elif suffix(document.file) in MARKDOWN:
            # kramdown needs no space after the #.
            body.sub(_TIGHT_HEADING, lambda found: f"{found[1]} ")
            if is_kramdown:
                maths.from_kramdown(body)

    @cached_property
    def _posts(self) -> dict[str, str]:
        return {stem(d.file): d.file for d in reversed(self.site.documents) if "_posts/" in d.file}

    def _find(self, name: str) -> str:
        """The address for a `link`, which names a file, or a `post_url`, which names a post."""
        name = name.strip("/")
        if post := self._posts.get(posixpath.basename(name)):
            return file_address(post)
        below = values.text(self.config, "collections_dir")
        files = [posixpath.normpath(posixpath.join(self.top, f, name)) for f in ("", below)]
        return file_address(self.source.first(*files) or name)
