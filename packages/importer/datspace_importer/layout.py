"""Decides which documents become entries, and the address of each entry and file."""

import posixpath
import re
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

from selectolax.lexbor import LexborHTMLParser

from datspace_contract.content.page import PAGE
from datspace_contract.content.post import POST
from datspace_contract.content.site import Site
from datspace_contract.content.work import WORK
from datspace_importer.network_paths import LISTS, OUR_FILES, NetworkPaths
from datspace_importer.papers.sections import FOLDERS, sections_for
from datspace_importer.reading import values
from datspace_importer.reading.body import quoted
from datspace_importer.reading.built_lists import built_lists
from datspace_importer.reading.lists import CV, HOME, POSTS, SITEMAP, WORKS, list_for, tag_page
from datspace_importer.reading.model import Document, OldSite
from datspace_importer.reading.paths import key_of, own_name, suffix
from datspace_importer.reading.source import IGNORED, Source
from datspace_site.addresses.files import MAX_FILE_BYTES
from datspace_site.loading.slugs import slugify
from datspace_site.markdown import Renderer

_SECTIONS = [section.as_kind(folder) for folder, section in sections_for(FOLDERS).items()]
KINDS = {kind.name: kind for kind in (WORK, POST, PAGE, *_SECTIONS)}
# A list's page with no more letters than this has only a heading or a label.
_LONGEST_LABELS = 80
_LINK_KEYS = ("externalUrl", "externalLink", "external_url", "link", "redirect")


@dataclass(eq=False)
class Entry:
    document: Document
    slug: str
    # The ids in its page, each with the text of what bears it.
    ids: dict[str, str]
    # The files in its folder, by name there.
    files: dict[str, str] = field(default_factory=dict)

    @property
    def path(self) -> str:
        return KINDS[self.document.kind].path_of(self.slug)

    @property
    def file(self) -> str:
        """Where it is written, from the project's root."""
        name = f"content/{KINDS[self.document.kind].folder}/{self.slug}"
        return f"{name}/index.md" if self.files else f"{name}.md"

    @property
    def is_public(self) -> bool:
        return self.document.is_public

    def attach(self, file: str, name: str = "") -> str:
        """Puts a file of the source in its folder, and gives the name that it has there."""
        for known, same in self.files.items():
            if same == file:
                return known
        start, ending = posixpath.splitext(name or posixpath.basename(file))
        if suffix(file) in (".md", ".markdown"):
            ending += ".txt"  # Or it would be taken for an entry.
        taken = {known.lower() for known in self.files}
        names = (f"{start}-{n}{ending}" if n > 1 else start + ending for n in count(1))
        name = next(name for name in names if name.lower() not in taken)
        self.files[name] = file
        return name


class Layout:
    """Where everything goes. `moves` holds each old address, with its base, and its new one."""

    def __init__(
        self,
        source: Source,
        old: OldSite,
        site: Site,
        ours: NetworkPaths,
        is_taken: Callable[[Document, str], bool],
    ) -> None:
        """`is_taken` tells whether the project has given a slug to something else."""
        self._is_taken = is_taken
        self.source, self.old, self.ours = source, old, ours
        # With no domain the network has no sitemap.
        self._has_domain = bool(site.domains)
        self.entries: list[Entry] = []
        self.moves: dict[str, str] = {}
        # Each file that is served, by its new address.
        self.served: dict[str, str] = {}
        # The entry, or the address, that stands for each document's file.
        self.by_file: dict[str, Entry | str] = {}
        self._place_documents(site)
        self.public = {entry.path: entry for entry in self.entries if entry.is_public}
        shown = (entry.document for entry in self.public.values())
        self.pages = ours.pages([document for document in shown if not document.unlisted_by])
        self._place_files()
        self._live = {key_of(path) for path in (*self.served, *self.public, *self.pages)}
        for address, target in (*old.lists.items(), *built_lists(source, old, self.pages)):
            self.moves.setdefault(old.base + address, target)
        self.moves.setdefault(f"{old.base}/", HOME)
        self.moves = {address: self.nearest(new) for address, new in self.moves.items()}

    def nearest(self, target: str) -> str:
        """A target, or the next best if it is a list with nothing in it, which has no page."""
        if target == SITEMAP:
            return target if self._has_domain else WORKS
        if target in self.pages or not (target in LISTS.values() or target.startswith("/tags/")):
            return target
        return POSTS if POSTS in self.pages else WORKS

    def is_live(self, path: str) -> bool:
        """Whether the new site answers at this path without a redirect of ours."""
        key = key_of(path)
        return key in self._live or self.ours.answers(key)

    def _place_documents(self, site: Site) -> None:
        originals = {d.identity: d for d in self.old.documents if d.identity and not d.language}
        translations = [
            d
            for d in self.old.documents
            if d.language and d.identity in originals
            # The only version that was published is kept.
            if originals[d.identity].is_public or not d.is_public
        ]
        kept = [d for d in self.old.documents if d not in translations and self._is_entry(d)]
        # A name goes to what is published, and then to what had the shortest address.
        kept.sort(key=lambda d: (d.is_draft, d.address == HOME, d.address.count("/"), d.file))
        uses = Counter[tuple[str, str]](
            (document.kind, slugify(document.name)) for document in kept
        )
        taken: set[tuple[str, str]] = set()
        with tempfile.TemporaryDirectory() as scratch:
            renderer = Renderer(Path(scratch), site, {})
            for document in kept:
                ids = self._ids(renderer, Path(scratch), document)
                if ids is not None:
                    slug = self._slug(document, taken, uses)
                    taken.add((document.kind, slug))
                    self.entries.append(Entry(document, slug, ids))
                    self._settle(document, self.entries[-1])
        for document in translations:
            self.source.leave(document.file, "was not imported: it is a translation")
            self._settle(document, self.by_file.get(originals[document.identity].file, HOME))

    def _settle(self, document: Document, place: Entry | str) -> None:
        self.by_file[document.file] = place
        if isinstance(place, Entry):
            if not place.is_public:
                return
            place = place.path
        for address in self.addresses_of(document) if document.is_public else []:
            self.moves.setdefault(address, place)

    def addresses_of(self, document: Document) -> list[str]:
        own = [document.address] if document.address != HOME else []
        return [self.old.base + address for address in own + document.aliases if address]

    def _is_entry(self, document: Document) -> bool:
        """Whether to import a document. Not a page that only held a list, a form or an error."""
        if document.kind != "page":
            return True
        address = document.address
        name = slugify(own_name(address.rstrip("/")) or document.name)
        target = self.old.lists.get(address, list_for(name)) if address != HOME else HOME
        is_list = name in ("posts", "tags") or (address in self.old.lists and target != HOME)
        length = sum(
            map(str.isalnum, re.sub(r"<!--.*?-->", "", document.body.text, flags=re.DOTALL))
        )
        has_text = length > (_LONGEST_LABELS if is_list or name == "search" else 0)
        if re.fullmatch(r"/(tags?|categor(y|ies))/[^/]+/?", address):
            target = tag_page(name)
        if name == "404":
            self.source.leave(document.file, "was not imported: the network has its own")
            return False
        if name == "cv" and self.ours.has_resume:
            return has_text or self._stand_in(document, CV)
        if has_text and is_list and target != CV:
            # Its words stay as a page of their own, and its address leads to our list.
            self._settle(document, target)
            document.name, document.address, document.aliases = f"about-{name}", "", []
            self.source.note(document.file, f"its address leads to {target}; its text is a page")
        if has_text or values.text(document.front, *_LINK_KEYS):
            return True
        return self._stand_in(document, target)

    def _stand_in(self, document: Document, target: str) -> bool:
        self._settle(document, target)
        words = quoted(document.body.text)
        said = f"has no text but “{words}”" if words else "has no text"
        self.source.note(document.file, f"{said}; {target} stands for it")
        return False

    def _ids(self, renderer: Renderer, root: Path, document: Document) -> dict[str, str] | None:
        """The ids in its page, or None if the build would refuse the text."""
        rendered = renderer.render(document.body.text, root / "content/pages/page.md", "/page")
        if rendered.problems and not rendered.html:
            self.source.note(document.file, f"was not imported: {rendered.problems[0][1]}")
            self._settle(document, list_for(document.address))
            return None
        nodes = LexborHTMLParser(rendered.html).css("[id]")
        return {node.id or "": node.text() for node in nodes}

    def _slug(
        self, document: Document, taken: set[tuple[str, str]], uses: Counter[tuple[str, str]]
    ) -> str:
        kind = document.kind
        wanted = slugify(document.name) or slugify(values.text(document.front, "title"))
        if document.address == HOME or not document.name:
            wanted = "home" if uses["page", "about"] else "about"
        wanted = wanted or kind

        def choices() -> Iterator[str]:
            yield wanted
            for prefix in (document.language, document.section, (document.date or "")[:4]):
                if slugify(prefix) not in ("", "pages", "posts", wanted):
                    yield slugify(f"{prefix}-{wanted[:80]}")
            yield f"{wanted[:80]}-{kind}"
            yield from (f"{wanted[:80]}-{number}" for number in count(2))

        slug = next(
            slug
            for slug in choices()
            if (kind, slug) not in taken and not self.ours.reserves(kind, slug)
            if slug == wanted or not uses[kind, slug]
            if not self._is_taken(document, slug)
        )
        if slug != wanted:
            path, taken_path = map(KINDS[kind].path_of, (slug, wanted))
            self.source.note(document.file, f"is at {path}, as {taken_path} is taken")
        return slug

    def _place_files(self) -> None:
        for entry in self.entries:
            document = entry.document
            for file, name in document.beside.items():
                if self.may_copy(file):
                    new = f"{entry.path}/{entry.attach(file, name)}"
                    if entry.is_public:
                        folder = document.address.removesuffix(".html").rstrip("/")
                        self.moves.setdefault(f"{self.old.base}{folder}/{name}", new)
        beside = [f"{entry.path}/{name}" for entry in self.entries for name in entry.files]
        paths = (*(entry.path for entry in self.entries), *self.pages, *beside)
        taken = {key_of(path) for path in paths}
        for path, file in self.old.static.items():
            address = self.old.base + path
            if path in OUR_FILES:
                if file not in self.source.used:
                    self.source.note(file, "was not imported: the network makes its own")
                self.moves.setdefault(address, path.removesuffix("index.html"))
            elif self.may_copy(file):
                is_free = self.ours.may_serve(address) and key_of(address) not in taken
                new = address if is_free else f"/media{address}"
                if not is_free:
                    self.source.note(file, f"is at {new}, as {address} is taken")
                self.served[new] = file
                self.moves.setdefault(address, new)
                if address.endswith("/index.html"):
                    self.moves.setdefault(address.removesuffix("index.html"), new)

    def may_copy(self, file: str) -> bool:
        if self.source.is_ignored(file):
            self.source.withhold(file, IGNORED)
        if file in self.source.withheld:
            return False
        if self.source.files[file].stat().st_size > MAX_FILE_BYTES:
            self.source.note(file, "was not imported: Cloudflare serves no file over 25 MiB")
            return False
        self.source.used.add(file)
        return True
