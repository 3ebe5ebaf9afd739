"""Next.js: Markdown in or beside the routes of `app/` or `pages/`, which gave it its addresses."""

import posixpath
import re

from datspace_contract.content.dates import split_dated
from datspace_importer.holding import read_marks
from datspace_importer.markup.mdx import convert_mdx
from datspace_importer.reading import documents, values
from datspace_importer.reading.body import Body
from datspace_importer.reading.lists import FEED, HOME, SITEMAP, WORKS, kind_of, list_for
from datspace_importer.reading.model import Document, OldSite
from datspace_importer.reading.paths import MARKDOWN_OR_MDX, rooted, stem, suffix
from datspace_importer.reading.source import Source
from datspace_importer.reading.time_limit import time_limit
from datspace_importer.sources import routes
from datspace_importer.sources.javascript import plain_data, script
from datspace_importer.sources.markdown import hold_if_private
from datspace_importer.sources.nextjs_config import CONFIGS, read_settings

_CODE = (".js", ".jsx", ".ts", ".tsx")
_APP = re.compile(r"(?:src/)?app/((?:[^_@/][^/]*/)*)(page|route)\.\w+")
_PAGES = re.compile(r"(?:src/)?pages/(?!api/|_)(.*?)(?:\bindex)?\.\w+")
# The folders above a collection's own, which are no part of an address.
_WRAPPERS = re.compile(r"(src/)?(app/|_?contents?/|_?data/)?(pages/)?")
_METADATA = re.compile(r"^export const meta(?:data)?\b[^=\n]*=\s*(\{.*?\});?[ \t]*$", re.M | re.S)
_PROJECTS = re.compile(r"(src/)?(data|lib|content)/projects(Data)?\.[jt]s")
_DEFAULT = re.compile(r"\b(draft|published)\s*:\s*\{[^{}]*default\s*:\s*(true|false)")
_REQUIRED = re.compile(
    r"\.filter\(\s*\(?\s*(\w+)\s*\)?\s*=>\s*\1(?:\.\w+)?\.(\w*[pP]ubli[cs]\w*)\s*\)"
)
_LOADS = re.compile(r"getStaticProps|\bget\w*(Post|Page|Article)\w*\(|\ball[A-Z]\w+s\b")
_GUARD = re.compile(r"(?i)\b(basic|next|with)?-?auth(?!or\b|ors\b)|password|session|clerk")
_DECIDES = re.compile(r"\b(redirect|notFound|cookies|getServerSideProps)\b")


def recognises(source: Source) -> bool:
    """A site needs no config, so its packages may have to tell."""
    package = source.peek("package.json") if "package.json" in source.files else ""
    return bool(
        source.first(*CONFIGS) or re.search(r'"next"\s*:\s*"([\^~\d]|latest|canary)', package)
    )


class Reader:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.site = read_settings(source, source.first(*CONFIGS))
        self.routes: dict[str, str] = {}
        for file in source.files:
            found = _APP.fullmatch(file) or _PAGES.fullmatch(file)
            if found and suffix(file) in (*MARKDOWN_OR_MDX, *_CODE):
                # A folder in brackets only groups routes.
                self.routes[file] = rooted(re.sub(r"\([^/]*\)/", "", found[1]).rstrip("/"))
        self.code = {file: script(source, file) for file in self.routes if suffix(file) in _CODE}
        schema = source.first("contentlayer.config.ts", "contentlayer.config.js")
        self.defaults = dict(_DEFAULT.findall(script(source, schema) if schema else ""))

    def read(self) -> OldSite:
        for file in self.source.files:
            is_own = "/" in file and not file.startswith(("public/", "out/"))
            is_own &= "[" not in self.routes.get(file, "")
            if _PROJECTS.fullmatch(file):
                self._add_projects(file)
            elif is_own and suffix(file) in MARKDOWN_OR_MDX and stem(file).lower() != "readme":
                self._add_text(file)
        taken = {document.address for document in self.site.documents}
        for file, route in self.routes.items():
            if "[" in route:
                routes.add_lists(self.site, route, lambda address: address.rstrip("/") or HOME)
                self.source.used.add(file)
            elif stem(file) == "route" or route.endswith(".xml"):
                if re.search("rss|feed|atom|sitemap", route):
                    self.site.lists[route] = SITEMAP if "sitemap" in route else FEED
                    self.source.used.add(file)
            elif route not in taken and file in self.code:
                with time_limit(file, len(self.code[file])):
                    self._add_component(file, route)
        # Starters write their feed with a script, as they build.
        for file in (*self.source.under("scripts"), *self.source.under("lib")):
            if re.search("rss|feed", stem(file), re.IGNORECASE):
                for name in re.findall(r"\b(?:feed|rss|atom)\.xml", self.source.peek(file)):
                    self.site.lists[f"/{name}"] = FEED
        self._apply_middleware()
        return self.site

    def _add_text(self, file: str) -> None:
        document = documents.read_document(self.source, file)
        if document is None:
            return
        path = posixpath.splitext(_WRAPPERS.sub("", file, count=1))[0]
        *folders, name = re.sub(r"/(index|page)$", "", path).split("/")
        folders = [folder for folder in folders if not folder.startswith("(")]
        document.section = folders[0].lstrip("_") if folders else ""
        with document.body.time_limit():
            if suffix(file) == ".mdx":
                document.body.sub(_METADATA, lambda found: _take_metadata(document, found))
                convert_mdx(document.body)
            front = document.front = self.defaults | document.front
            if file in self.routes:
                document.address = self.routes[file]
                name = posixpath.basename(document.address)
            named_date, document.name = split_dated(values.text(front, "slug") or name)
            # JavaScript reads 03/04/2025 as March.
            documents.read_date_and_tags(document, named_date, month_first=True)
            document.kind = kind_of(document.section, is_dated=bool(document.date))
            if file not in self.routes:
                self._place(document, folders, name)
            hold_if_private(document, [document.section, *folders[1:]])
        if values.text(front, "type") == "posts":  # Nextra's list.
            document.kind, document.date = "page", None
        if document.address or values.text(front, "title"):
            self.site.documents.append(document)
        else:
            self.source.leave(file, "was not imported: it has no title, and had no page")

    def _place(self, document: Document, folders: list[str], name: str) -> None:
        """Gives it the address of the route that showed it. With none, it will be a draft."""
        shown = (r for file, r in self.routes.items() if self._shows(file, document.file, name))
        if address := next(shown, ""):
            document.kind, document.address = "page", address
            document.name = posixpath.basename(address)
            return
        file = self._route_of(document.section)
        if file is None:
            return
        route = self.routes[file]
        prefix = route.partition("[")[0].strip("/").split("/")
        is_named = document.section in prefix or prefix != [""]
        below = folders[1:] if is_named else folders
        if "[..." in route:
            name = "/".join([*below, "" if name == "index" else name])
        elif any(not f.isdecimal() and kind_of(f, is_dated=False) == "page" for f in folders[1:]):
            document.hold(f"{file} may have made no page of a file in {folders[-1]}/")
        if not folders and document.date and document.name != "about":
            document.kind = "work" if list_for(route) == WORKS else "post"
        names = [values.text(document.front, "slug") or name, name, split_dated(name)[1]]
        addresses = [routes.filled(route, document, each).rstrip("/") or HOME for each in names]
        document.address, *document.aliases = dict.fromkeys(addresses)
        for _, key in _REQUIRED.findall(self.code.get(file, "")):
            if not values.get(document.front, key):
                document.hold(f"{file} leaves it out for its `{key}`")

    def _shows(self, file: str, text: str, name: str) -> bool:
        """Whether a plain route names this text, as an about page does its author's."""
        code = self.code.get(file, "")
        is_author = text.endswith("authors/default.mdx") and self.routes[file] == "/about"
        is_imported = f"{'/'.join(text.split('/')[-2:])}" in code or f"'./{name}.md" in code
        return "[" not in self.routes[file] and (is_author or is_imported)

    def _route_of(self, collection: str) -> str | None:
        """The route with a slug in it that has the collection's name, names it, or is like it."""
        scores = {}
        kind, word = kind_of(collection, is_dated=False), collection.removesuffix("s")
        for file, code in self.code.items():
            route = self.routes[file]
            if stem(file) == "route" or not routes.has_slug(route):
                continue
            folders = routes.PARAMETER.sub("", route).strip("/").split("/")
            is_same = word in (folder.removesuffix("s") for folder in folders)
            is_named = bool(word and re.search(rf"""["'`/]_?{re.escape(word)}s?["'`/]""", code))
            is_alike = kind != "page" and kind == kind_of(folders[-1], is_dated=False)
            takes_any = folders == [""] and (kind != "page" or "importPage" in code)
            takes_loose = not collection and kind_of(folders[-1], is_dated=False) == "post"
            score = (is_same, is_alike, is_named and word != "author", takes_any, takes_loose)
            if any(score):
                scores[file] = score
        return max(scores, key=scores.__getitem__, default=None)

    def _add_component(self, file: str, route: str) -> None:
        """Makes a page of the plain text that a route returns, unless it only lists other pages."""
        code = self.code[file]
        own = code.rpartition("export default")[2]
        found = re.search(r"\breturn\s*\(\s*(<.*?>)\s*\);?\s*^\}", own, re.DOTALL | re.MULTILINE)
        is_list = routes.is_list(route) or (list_for(route) == WORKS and ".map(" in code)
        if not found or is_list or _LOADS.search(code):
            self.site.lists[route] = list_for(route)
            self.source.note(file, "was not imported: it is a template; our own list stands for it")
            return
        document = routes.page_of(Body(self.source, file, found[1], 0), code, route, route)
        if _DECIDES.search(code) or _GUARD.search(code.replace(found[1], "")):
            document.hold("its code decides who may see it")
        if re.search(r"noindex|index\s*:\s*false", code):
            document.unlisted_by = "noindex"
        self.site.documents.append(document)

    def _add_projects(self, file: str) -> None:
        found = re.search(r"=\s*(\[.*)", script(self.source, file), re.DOTALL)
        for record in self.source.track(file, plain_data(found[1]) if found else None) or []:
            if title := values.text(record, "title", "name"):
                names = {"href": "link", "imgSrc": "image"}
                front = {names.get(key, key): value for key, value in record.items()}
                work = Document(file, front, Body(self.source, file, "", 0), "work", title)
                work.tags = documents.tags_in(front)
                read_marks(work)
                self.site.documents.append(work)
                self.source.used.add(file)

    def _apply_middleware(self) -> None:
        """Code that runs before each request, or around a folder's pages, may ask for a login."""
        for file in self.source.files:
            is_layout = re.fullmatch(r"(src/)?app/.+/layout\.[jt]sx?", file)
            if not (is_layout or re.fullmatch(r"(src/)?(middleware|proxy)\.[jt]s", file)):
                continue
            code = script(self.source, file)
            if not _GUARD.search(code):
                continue
            matcher = "".join(re.findall(r"matcher\s*:\s*(\[[^\]]*|.*)", code))
            starts = tuple(re.findall(r"""["'](/[\w/-]*?)/?[:("'.]""", matcher)) or ("",)
            if is_layout:
                below = self.source.under(posixpath.dirname(file)).keys() & self.routes.keys()
                starts = tuple(self.routes[each].partition("[")[0] for each in below)
            for document in self.site.documents:
                if document.address.startswith(starts):
                    document.hold(f"{file} may have asked for a login")
            for address, served in self.site.static.items():
                if not is_layout and address.startswith(starts):
                    self.source.withhold(served, f"{file} may have asked for a login")


def _take_metadata(document: Document, found: re.Match[str]) -> str:
    """An exported object is the front matter of an MDX page."""
    said = values.table(plain_data(found[1]))
    # Apart from any front matter, which is tracked under the file's own name.
    name = f"{document.file}, metadata"
    document.front = document.body.source.track(name, said) | document.front
    if values.flag(document.front, "robots.index") is False:
        document.unlisted_by = "robots"
    return "" if said else found[0]
