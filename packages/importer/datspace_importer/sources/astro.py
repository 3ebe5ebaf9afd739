"""Astro: content collections, and the routes in `src/pages` that gave them their addresses."""

import posixpath
import re

from datspace_contract.content.dates import split_dated
from datspace_importer.holding import read_marks
from datspace_importer.markup.mdx import convert_mdx
from datspace_importer.reading import documents, values
from datspace_importer.reading.body import Body
from datspace_importer.reading.globs import is_chosen
from datspace_importer.reading.lists import CV, FEED, HOME, SITEMAP, kind_of, list_for
from datspace_importer.reading.model import Document, OldSite
from datspace_importer.reading.paths import HTML, MARKDOWN_OR_MDX, rooted, suffix
from datspace_importer.reading.source import Source
from datspace_importer.reading.time_limit import time_limit
from datspace_importer.sources import astro_config, routes
from datspace_importer.sources.astro_config import SCRIPTS
from datspace_importer.sources.javascript import script, string_at

CONFIGS = tuple(f"astro.config.{ending}" for ending in ("mjs", "ts", "js", "mts", "cjs"))
_COLLECTION = re.compile(r"(\w+)\s*[=:]\s*defineCollection\(")
_SCRIPT = re.compile(r"\s*---\n(.*?)^---[ \t]*$", re.DOTALL | re.MULTILINE)
_GLOBS = re.compile(r"""pattern\s*:\s*((?:\[\s*)?(?:["'`][^"'`]*["'`]\s*,?\s*)+)""")
_DEFAULT = re.compile(
    r"\b(\w*(?:[dD]raft|[pP]ubli|[pP]rivate|[hH]idden)\w*)\s*:\s*z\.[^\n:]*\.default\(\W?(\w+)"
)
_FILTER = re.compile(r"getStaticPaths.{0,600}?params", re.DOTALL)
_TEST = re.compile(r"""(!?)(?:\w+\.)?data\??\.(\w+)(?:\s*([!=])==?\s*(true|false|["'][\w-]+))?""")


class Reader:
    def __init__(self, source: Source, file: str) -> None:
        config = script(source, file)
        self.source = source
        self.top = posixpath.normpath(string_at(config, "srcDir") or "src")
        self.site = astro_config.read_settings(source, file, config, self.top)
        # The text that defines each collection, by its name.
        self.definitions: dict[str, str] = {}
        self.ending = ".html" if string_at(config, "format") == "file" else "/"
        for name, path in source.under(string_at(config, "publicDir") or "public").items():
            self.site.static[f"/{path}"] = name
        # Each file of `src/pages`, with its address. A leading underscore hides one.
        self.routes = {
            name: rooted(re.sub(r"(^|/)index$", "", posixpath.splitext(path)[0]))
            for name, path in source.under(f"{self.top}/pages").items()
            if "/_" not in f"/{path}"
        }

    def read(self) -> OldSite:
        for name, folder in self._collections().items():
            route = self._route_of(name)
            definition = self.definitions.get(name, "")
            globs = re.findall(r"""["'`]([^"'`]+)["'`]""", "".join(_GLOBS.findall(definition)))
            for file, path in self.source.under(folder).items():
                if (
                    suffix(file) in MARKDOWN_OR_MDX
                    and "/_" not in f"/{path}"
                    and is_chosen(globs, path)
                ):
                    self._add_entry(file, path, name, route)
        taken = {document.address for document in self.site.documents}
        for file, route in self.routes.items():
            if suffix(file) in SCRIPTS:
                if re.search("rss|feed|atom", route) and "[" not in route:
                    self.site.lists[route] = FEED
                    self.source.used.add(file)
            elif "[" in route:
                routes.add_lists(self.site, route, self._address)
                self.source.used.add(file)
            elif suffix(file) in MARKDOWN_OR_MDX:
                self._add_page(file, route)
            elif suffix(file) in (".astro", *HTML) and self._address(route) not in taken:
                with time_limit(file, self.source.files[file].stat().st_size):
                    self._add_template(file, route)
        self.site.lists["/sitemap-index.xml"] = self.site.lists["/sitemap-0.xml"] = SITEMAP
        return self.site

    def _address(self, route: str) -> str:
        return rooted(route.rstrip("/") + self.ending) if route.strip("/") else HOME

    def _collections(self) -> dict[str, str]:
        """Each collection's folder: what its loader names, or its own name in `src/content`."""
        folders = {}
        names = [f"{self.top}/content{sign}config{end}" for sign in "./" for end in SCRIPTS]
        if file := self.source.first(*names):
            self.source.used.add(file)
            text = script(self.source, file)
            parts = _COLLECTION.split(text)[1:]
            for variable, definition in zip(parts[::2], parts[1::2], strict=True):
                key = re.search(
                    rf"""([\w-]+)["']?\s*:\s*{variable}\b""", text.rpartition("collections")[2]
                )
                base = string_at(definition, "base")
                if constant := re.search(r"base\s*:\s*(?:`\./\$\{)?(\w+)", definition):
                    base = string_at(text, constant[1])
                name = key[1] if key else variable
                self.definitions[name] = definition
                if base:
                    folders[name] = posixpath.normpath(base.lstrip("/"))
        for path in self.source.under(f"{self.top}/content").values():
            name, slash, _ = path.partition("/")
            folder = f"{self.top}/content/{name}"
            if slash and not any(
                f"{folder}/".startswith(f"{f}/") or f.startswith(f"{folder}/")
                for f in folders.values()
            ):
                folders.setdefault(name, folder)
        return folders

    def _route_of(self, collection: str) -> str:
        """The route with a slug in it that names the collection, or stands in a folder like it."""
        scores = {}
        kind = kind_of(collection, is_dated=False)
        for file, route in self.routes.items():
            names = routes.PARAMETER.findall(route)
            if suffix(file) != ".astro" or not routes.has_slug(route):
                continue
            is_named = re.search(rf"""["'`]{re.escape(collection)}["'`]""", self.source.peek(file))
            folder = route.split("/")[1]
            is_alike = kind != "page" and (kind == kind_of(folder, is_dated=False) or "[" in folder)
            is_same = folder.removesuffix("s") == collection.removesuffix("s")
            if is_named or is_same or (is_alike and "getCollection(" not in self.source.peek(file)):
                scores[route] = (is_same, bool(is_named), "[" not in folder, -len(names))
        return max(scores, key=scores.__getitem__, default="")

    def _add_entry(self, file: str, path: str, collection: str, route: str) -> None:
        parts = posixpath.splitext(path)[0].removesuffix("/index").split("/")
        name = "/".join(re.sub(r"[^\w\- ]", "", part.lower()).replace(" ", "-") for part in parts)
        shown_at = "" if route else self._page_that_shows(collection, name)
        is_listed = kind_of(collection, is_dated=False) != "page"
        defaults = dict(_DEFAULT.findall(self.definitions.get(collection, "")))
        document = self._document(file, defaults) if route or shown_at or is_listed else None
        if document is None:
            return
        document.kind = kind_of(collection, is_dated=bool(document.date))
        read_marks(document)
        if not route and (job := _job(document)):
            if document.is_draft or document.unlisted_by or document.body.is_doubtful:
                self.source.hold(file, "was not imported: it is a job that was not shown")
            else:
                self.site.jobs.append(job)
            return
        if not (route or shown_at or values.text(document.front, "title", "name")):
            self.source.note(file, "was not imported: it has no title, and had no page")
            return
        name = values.text(document.front, "slug") or name
        document.name = split_dated(posixpath.basename(name))[1]
        document.section = collection
        if shown_at:
            document.kind, document.address = "page", self._address(shown_at)
        if route:
            document.address = self._address(routes.filled(route, document, name))
            self._apply_filter(document, route)
        self.site.documents.append(document)

    def _apply_filter(self, document: Document, route: str) -> None:
        """A route makes pages only of the entries that pass the plain tests in its code."""
        file = next(file for file, address in self.routes.items() if address == route)
        code = "".join(_FILTER.findall(script(self.source, file)))
        for is_not, key, sign, wanted in _TEST.findall(code):
            said = str(values.get(document.front, key) or False).lower()
            is_same = said == (wanted.strip("\"'").lower() or "false")
            if (is_not or sign) and is_same == (sign == "!") and key not in ("lang", "locale"):
                document.hold(f"{file} leaves it out for its `{key}`")

    def _page_that_shows(self, collection: str, name: str) -> str:
        call = re.compile(
            rf"""getEntry\w*\(\s*["']{re.escape(collection)}["'],\s*["']{re.escape(name)}["']"""
        )
        pages = (r for file, r in self.routes.items() if call.search(self.source.peek(file)))
        return next((route for route in pages if "[" not in route), "")

    def _document(self, file: str, defaults: dict[str, str]) -> Document | None:
        document = documents.read_document(self.source, file)
        if document:
            document.front = defaults | document.front
            documents.read_date_and_tags(document, month_first=True)  # As JavaScript reads dates.
            if suffix(file) == ".mdx":
                with document.body.time_limit():
                    convert_mdx(document.body)
        return document

    def _add_page(self, file: str, route: str) -> None:
        if document := self._document(file, {}):
            document.address = self._address(route)
            document.name = posixpath.basename(route)
            document.section = route.split("/")[1] if route.count("/") > 1 else ""
            document.kind = kind_of(document.section, is_dated=bool(document.date))
            read_marks(document)
            self.site.documents.append(document)

    def _add_template(self, file: str, route: str) -> None:
        """Makes a page of a template's plain text, unless it only lists other pages."""
        text = self.source.text(file)
        if text is None:
            return
        found = _SCRIPT.match(text)
        code, start = (found[1], found.end()) if found else ("", 0)
        if route == HOME or re.search(r"getCollection|\.glob\(", code) or routes.is_list(route):
            shows_jobs = self.site.jobs and route in ("/work", "/experience")
            self.site.lists[self._address(route)] = CV if shows_jobs else list_for(route)
            self.source.note(file, "was not imported: it is a template; our own list stands for it")
            return
        body = Body(self.source, file, text[start:], text.count("\n", 0, start) + 1)
        document = routes.page_of(body, text, route, self._address(route))
        if re.search(r"Astro\.(redirect|rewrite|locals|cookies)|new Response", code):
            document.hold("its code decides who may see it")
        if re.search("noindex", text, re.IGNORECASE):
            document.unlisted_by = "noindex"
        self.site.documents.append(document)


def _job(document: Document) -> dict[str, str]:
    """The job that an entry describes, as those in `work` often do. Empty for any other."""
    front = document.front
    job = {
        "name": values.text(front, "company", "employer"),
        "position": values.text(front, "role", "position"),
    }
    if not all(job.values()):
        return {}
    for key, names in (("startDate", ("dateStart", "from")), ("endDate", ("dateEnd", "to"))):
        if re.search(r"\d", values.text(front, key, *names)):
            date = documents.date_in(document, key, *names, month_first=True) or ""
            job[key] = date.partition("T")[0]
    return job | {"summary": document.body.text.strip()}
