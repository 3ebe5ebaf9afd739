"""The steps of an import, in order. Nothing here writes to the project."""

import glob
from collections import Counter
from dataclasses import dataclass, field, replace
from pathlib import Path

from datspace_contract.content.dates import split_dated
from datspace_contract.content.site import Site
from datspace_importer import entries, examples, profile, redirects, settings
from datspace_importer.changes import Changes
from datspace_importer.errors import CannotImport
from datspace_importer.holding import hold_back
from datspace_importer.intake.model import Intake
from datspace_importer.intake.table import read_source
from datspace_importer.layout import KINDS, Layout
from datspace_importer.leftovers import note_leftovers
from datspace_importer.links import Links
from datspace_importer.markup.tidy import tidy
from datspace_importer.network_paths import NetworkPaths
from datspace_importer.reading import values
from datspace_importer.reading.model import OldSite
from datspace_importer.reading.paths import own_name
from datspace_importer.reading.source import Note, Source
from datspace_site.addresses.secrets import secret_in
from datspace_site.loading.content import CASES_FILE
from datspace_site.loading.files import LIST_FILE, entry_files
from datspace_site.loading.reading import Reader, parse_markdown
from datspace_site.loading.slugs import slugify
from datspace_site.output import file_from

_LIST_FILE = f"content/{LIST_FILE}"


@dataclass
class Plan:
    """What all the sources of one command add up to."""

    changes: Changes
    generators: list[str] = field(default_factory=list)
    # Of works, posts, pages, drafts and files.
    counts: Counter[str] = field(default_factory=Counter)
    has_resume: bool = False
    # Each old address that changes, and where it leads.
    moves: dict[str, str] = field(default_factory=dict)
    notes: list[Note] = field(default_factory=list)
    # Those of the notes that say what was held back from readers.
    held: list[Note] = field(default_factory=list)

    @property
    def generator(self) -> str:
        return ", ".join(dict.fromkeys(self.generators))


def plan_import(
    paths: list[Path], intake: Intake, site: Site, starter: Path, *, force: bool
) -> Plan:
    """Plans to bring `paths` into the project. Raises CannotImport or ContentError.

    `starter` holds the files that a new project is given.
    """
    plan = Plan(Changes(intake.root, removed=examples.untouched_examples(intake.root, starter)))
    for path in paths:
        source, old = read_source(path, intake)
        _add_source(plan, path, source, old, site, force=force)
        # Two sources may each have a file of one name.
        prefix = f"{path.resolve().name}/" if len(paths) > 1 else ""
        for note in sorted(source.notes):
            named = replace(note, file=prefix + note.file) if path.is_dir() else note
            plan.notes.append(named)
            if note in source.held:
                plan.held.append(named)
    return plan


def _add_source(
    plan: Plan, path: Path, source: Source, old: OldSite, site: Site, *, force: bool
) -> None:
    """The steps that are the same for every kind of source."""
    changes, root = plan.changes, plan.changes.root
    if not (old.documents or old.resume):
        why = "".join(f"\n  {note}" for note in sorted(source.notes))
        raise CannotImport(f"{path} has no posts, projects or pages that can be read.{why}")
    if old.generator == "Pelican":
        site = site.model_copy(update={"markdown": "python"})
    for document in old.documents:
        with document.body.time_limit():
            tidy(document, old.generator)
            document.tags = entries.usable_tags(document)
    hold_back(source, old)

    resume = old.resume or profile.find_resume(source, old)
    stated = redirects.stated_rules(source, old)
    layout = Layout(source, old, site, NetworkPaths(root, has_resume=bool(resume)))
    links = Links(layout, stated, site)
    fronts = {entry: entries.front_matter(entry, links) for entry in layout.entries}
    for entry in layout.entries:
        with entry.document.body.time_limit():
            links.rewrite(entry)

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
    text = changes.text_of(settings.SITE_FILE)
    changes.put(
        settings.SITE_FILE, settings.edited(text, wanted, source, force=force), is_edit=True
    )
    named = {entry: front["title"] for entry, front in fronts.items()}
    _add_cases(changes, source, examples.cases_text(named, owner if has_profile else ""))
    note_leftovers(layout)
    plan.generators.append(old.generator)
    plan.counts.update(_counts(layout))
    plan.has_resume |= bool(resume)
    plan.moves |= moves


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
    return any(map(changes.text_of, (profile.PROFILE_FILE, "content/resume.json")))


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
