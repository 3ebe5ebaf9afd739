"""The steps of an import, in order. Nothing here writes to the project."""

import glob
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from datspace_contract.content.dates import split_dated
from datspace_contract.content.site import Site
from datspace_importer import entries, examples, profile, redirects, settings
from datspace_importer.changes import Changes
from datspace_importer.errors import CannotImport
from datspace_importer.holding import hold_back
from datspace_importer.layout import KINDS, Layout
from datspace_importer.leftovers import note_leftovers
from datspace_importer.links import Links
from datspace_importer.markup.tidy import tidy
from datspace_importer.network_paths import NetworkPaths
from datspace_importer.reading import values
from datspace_importer.reading.paths import own_name
from datspace_importer.reading.source import Note, Source
from datspace_importer.records import works_in_data
from datspace_importer.sources import read_site
from datspace_site.addresses.secrets import secret_in
from datspace_site.loading.content import CASES_FILE
from datspace_site.loading.files import LIST_FILE, entry_files
from datspace_site.loading.reading import Reader, parse_markdown
from datspace_site.loading.slugs import slugify
from datspace_site.output import file_from

_LIST_FILE = f"content/{LIST_FILE}"


@dataclass(frozen=True)
class Plan:
    generator: str
    # Of works, posts, pages, drafts and files.
    counts: dict[str, int]
    has_resume: bool
    # Each old address that changes, and where it leads.
    moves: dict[str, str]
    changes: Changes
    notes: list[Note]
    # Those of the notes that say what was held back from readers.
    held: list[Note]


def plan_import(folder: Path, root: Path, site: Site, starter: Path, *, force: bool) -> Plan:
    """Plans to bring `folder` into the project at `root`. Raises CannotImport or ContentError.

    `starter` holds the files that a new project is given.
    """
    source = Source(folder, skipped=root)
    old = read_site(source)
    titles = {values.text(document.front, "title") for document in old.documents}
    old.documents += [work for work in works_in_data(source) if work.name not in titles]
    if not old.documents:
        why = "".join(f"\n  {note}" for note in sorted(source.notes))
        raise CannotImport(f"{folder} has no posts, projects or pages that can be read.{why}")
    if old.generator == "Pelican":
        site = site.model_copy(update={"markdown": "python"})
    for document in old.documents:
        with document.body.time_limit():
            tidy(document, old.generator)
            document.tags = entries.usable_tags(document)
    hold_back(source, old)

    resume = profile.find_resume(source, old)
    stated = redirects.stated_rules(source, old)
    layout = Layout(source, old, site, NetworkPaths(root, has_resume=bool(resume)))
    links = Links(layout, stated, site)
    fronts = {entry: entries.front_matter(entry, links) for entry in layout.entries}
    for entry in layout.entries:
        with entry.document.body.time_limit():
            links.rewrite(entry)

    changes = Changes(root, removed=examples.untouched_examples(root, starter))
    aliases, moves = redirects.add_redirects(changes, links, stated)
    _displace_namesakes(changes, layout)
    for entry, front in fronts.items():
        changes.put(entry.file, entries.text_of(entry, front, aliases[entry.path]))
        for name, file in entry.files.items():
            changes.put(entry.file.removesuffix("index.md") + name, source.files[file])
    _add_files(changes, layout)
    owner = values.text(resume, "basics.name") or old.author or old.name or site.name
    has_profile = bool(resume) or not _has_own_profile(changes)
    if has_profile:
        cv = resume or profile.minimal_profile(source, old, owner)
        changes.displace("content/resume.json")
        changes.put(profile.PROFILE_FILE, profile.text_of(cv))
    wanted = settings.wanted_settings(links, owner)
    text = (root / settings.SITE_FILE).read_text("utf-8-sig")
    changes.put(
        settings.SITE_FILE, settings.edited(text, wanted, source, force=force), is_edit=True
    )
    named = {entry: front["title"] for entry, front in fronts.items()}
    _add_cases(changes, source, examples.cases_text(named, owner if has_profile else ""))
    note_leftovers(layout)
    notes, held = sorted(source.notes), sorted(source.held & source.notes)
    return Plan(old.generator, _counts(layout), bool(resume), moves, changes, notes, held)


def _displace_namesakes(changes: Changes, layout: Layout) -> None:
    """Displaces each file of the project that has a new entry's slug under another name."""
    names: dict[tuple[str, str], str] = {(e.document.kind, e.slug): e.file for e in layout.entries}
    reader = Reader(changes.root)
    for kind in KINDS.values():
        for path in entry_files(reader, changes.root / "content" / kind.folder)[0]:
            name = path.relative_to(changes.root).as_posix()
            parsed = reader.parse(path, parse_markdown)
            slug = values.text(parsed.front, "slug") if parsed else ""
            slug = slug or slugify(split_dated(own_name(name))[1])
            if names.get((kind.name, slug), name) != name:
                changes.displace(name)


def _add_files(changes: Changes, layout: Layout) -> None:
    """The static files, and the list of the others that the old site served, linked or not."""
    source, served = layout.source, {}
    for address, file in layout.served.items():
        folder = "content" if address.startswith("/media/") else "content/static"
        changes.put(folder + address, source.files[file])
        if folder == "content":
            served[address[1:]] = file
    for entry in layout.public.values():
        folder = entry.file.removeprefix("content/").removesuffix("index.md")
        beside = entry.document.beside
        served |= {folder + name: file for name, file in entry.files.items() if file in beside}
    lines = []
    for name, file in served.items():
        # To the build, a line would say that the owner means to publish even this.
        if secret := secret_in(file_from(source.files[file])):
            source.hold(file, f"is not listed in {_LIST_FILE}: it looks like {secret}")
        else:
            lines.append(glob.escape(name))
    heading = "Files that are published even if no page refers to them."
    changes.add_lines(_LIST_FILE, sorted(lines), heading)


def _has_own_profile(changes: Changes) -> bool:
    names = {profile.PROFILE_FILE, "content/resume.json"}.difference(changes.removed)
    return any((changes.root / name).exists() for name in names)


def _add_cases(changes: Changes, source: Source, text: str) -> None:
    if CASES_FILE in changes.removed:
        changes.put(CASES_FILE, text)
    elif stale := examples.stale_cases(changes.root, changes.removed):
        source.note(CASES_FILE, f"is yours, and still asks about {', '.join(stale)}")


def _counts(layout: Layout) -> dict[str, int]:
    kinds = Counter(entry.document.kind for entry in layout.public.values())
    return {
        **{f"{kind}s": kinds[kind] for kind in ("work", "post", "page")},
        "drafts": len(layout.entries) - len(layout.public),
        "files": len(layout.served) + sum(len(entry.files) for entry in layout.entries),
    }
