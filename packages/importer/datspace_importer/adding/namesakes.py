"""Finds the entries that the project has already, which an import leaves as they are."""

import posixpath
import re
from dataclasses import dataclass
from typing import Any

import yaml

from datspace_contract.content.dates import split_dated
from datspace_contract.hosting.redirects import page_key
from datspace_importer.adding.history import History
from datspace_importer.changes import Changes
from datspace_importer.layout import KINDS, Entry
from datspace_importer.reading import values
from datspace_importer.reading.lists import HOME
from datspace_importer.reading.model import Document, Redirect
from datspace_importer.reading.paths import own_name
from datspace_importer.reading.source import Source, parse
from datspace_importer.redirects import add_rules
from datspace_importer.settings import SITE_FILE
from datspace_site.loading.files import entry_files
from datspace_site.loading.reading import Reader, parse_markdown
from datspace_site.loading.slugs import slugify

_OWN_ADDRESS = re.compile(r"""(?:(?<=\]\()|(?<=\]: )|(?<=href=["']))(/[^\s"'()#?]+)[^\s"'()]*""")


@dataclass(frozen=True)
class Namesake:
    file: str
    path: str
    front: dict[str, Any]

    def differs_from(self, document: Document) -> bool:
        """Whether it is of another year, or has both another title and another day."""
        day, other = values.text(self.front, "date")[:10], (document.date or "")[:10]
        is_retitled = values.text(self.front, "title") != values.text(document.front, "title")
        return bool(day and other) and (day[:4] != other[:4] or (is_retitled and day != other))


class Namesakes:
    """The project's entries, with those that earlier sources of this command will write."""

    def __init__(self, changes: Changes, history: History) -> None:
        self.changes, self.history = changes, history
        self._by_slug: dict[tuple[str, str], Namesake] = {}
        self._by_alias: dict[str, Namesake] = {}
        self._by_fingerprint: dict[str, Namesake] = {}
        kinds = {kind.folder: kind for kind in KINDS.values()}
        sections = values.table(parse(changes.text_of(SITE_FILE), ".toml"), "sections")
        for folder in (*kinds, *sections):
            paths, _ = entry_files(Reader(changes.root), changes.root / "content" / folder)
            files = {path.relative_to(changes.root).as_posix() for path in paths}
            pattern = re.compile(rf"content/{re.escape(folder)}/[^/]+(/index)?\.md")
            files.update(filter(pattern.fullmatch, changes.written))
            for file in sorted(files - changes.removed):
                front = _front_of(changes, file)
                slug = values.text(front, "slug") or slugify(split_dated(own_name(file))[1])
                path = kinds[folder].path_of(slug) if folder in kinds else f"/{folder}/{slug}"
                found = Namesake(file, path, front)
                self._by_slug[folder, slug] = found
                feed_id, date = values.text(front, "feed_id"), values.text(front, "date")
                for fingerprint in _fingerprints(front, feed_id, date):
                    self._by_fingerprint[fingerprint] = found
                for alias in values.words(found.front, "aliases"):
                    self._by_alias[page_key(alias)] = found

    def is_taken(self, document: Document, slug: str) -> bool:
        """Whether a slug is that of another post, as two blogs may each have a hello-world."""
        found = self._by_slug.get(("posts", slug))
        if not (found and document.kind == "post" and found.differs_from(document)):
            return False
        return not self._was_imported(document, slug)

    def _was_imported(self, document: Document, slug: str) -> bool:
        identity = _identity(document, slug)
        return self.history.had(*identity) or self.history.had(*identity, document.original_text)

    def _remember(self, entry: Entry) -> None:
        document = entry.document
        identity = _identity(document, entry.slug)
        is_private = bool(document.unlisted_by) or not document.is_public
        self.history.add(*identity, is_private=is_private)
        if is_private and document.original_text.strip():
            # Its title could be guessed, but not together with its text.
            self.history.add(*identity, document.original_text)

    def of(self, entry: Entry, aliases: list[str]) -> Namesake | None:
        """The project's file for an entry: one of its slug, one it was moved to, or its copy."""
        by_alias = (self._by_alias.get(page_key(alias)) for alias in aliases)
        found = self._by_slug.get((entry.file.split("/")[1], entry.slug))
        document = entry.document
        moved = (other for other in by_alias if other and not other.differs_from(document))
        fingerprints = _fingerprints(document.front, document.feed_id, document.date or "")
        return found or next(
            filter(None, (*moved, *map(self._by_fingerprint.get, fingerprints))), None
        )

    def to_write(
        self, source: Source, texts: dict[Entry, str], aliases: dict[str, list[str]], *, force: bool
    ) -> dict[Entry, str]:
        """The texts to write. Each of the others is named, unless the project has just that."""
        changes = self.changes
        found = {entry: self.of(entry, aliases[entry.path]) for entry in texts}
        chosen: list[Entry] = []
        taken_out: list[Entry] = []
        rules: list[Redirect] = []
        for entry, other in found.items():
            was_imported = self._was_imported(entry.document, entry.slug)
            if other is None:
                # With none of the source's entries left, the owner is starting again.
                is_gone = was_imported and any(found.values()) and not force
                (taken_out if is_gone else chosen).append(entry)
            elif other.file == entry.file and changes.has_just(entry.file, texts[entry]):
                chosen.append(entry)
            elif other.file in changes.written:
                source.note(entry.document.file, f"was left out: another source gave {other.file}")
            elif force:
                changes.displace(other.file)
                chosen.append(entry)
            else:
                source.note(
                    other.file, f"was kept; --force puts {entry.document.file} in its place"
                )
            if other and entry.is_public and entry not in chosen[-1:] and not was_imported:
                # The one that stays answers for the old addresses of the one that is left out.
                lacking = (a for a in aliases[entry.path] if page_key(a) not in self._by_alias)
                rules += [Redirect(alias, other.path) for alias in lacking]
            self._remember(entry)
        add_rules(changes, rules)
        for entry in taken_out:
            source.note(entry.file, "stays deleted; --force brings it back")
        skipped = {entry.path: found[entry] for entry in texts.keys() - set(chosen)}
        return {
            entry: texts[entry] if found[entry] else _relinked(source, entry, texts[entry], skipped)
            for entry in chosen
        }


def _relinked(source: Source, entry: Entry, text: str, skipped: dict[str, Namesake | None]) -> str:
    """A new entry's text, less any address in a skipped one, as that could fail the build."""

    def mended(link: re.Match[str]) -> str:
        pages = (link[1], posixpath.dirname(link[1]))
        page = next((page for page in pages if page in skipped), None)
        if page is None:
            return link[0]
        new = other.path if (other := skipped[page]) else HOME
        if new != link[0]:
            source.note(entry.document.file, f"the link {link[0]} now leads to {new}")
        return new

    return _OWN_ADDRESS.sub(mended, text)


def _fingerprints(front: dict[str, Any], feed_id: str, date: str) -> list[str]:
    """Its feed id, and its day with its title: these find a post that was on two blogs."""
    title = slugify(values.text(front, "title"))
    return list(filter(None, [feed_id, title and date[9:] and f"{date[:10]} {title}"]))


def _identity(document: Document, slug: str) -> tuple[object, ...]:
    return document.kind, slug, document.address, values.text(document.front, "title")


def _front_of(changes: Changes, file: str) -> dict[str, Any]:
    try:
        return values.table(parse_markdown(changes.text_of(file)).front)
    except (OSError, ValueError, yaml.YAMLError):
        return {}
