"""The steps of an import, in order. Nothing here writes to the project."""

import glob
from collections import Counter
from dataclasses import dataclass, field, replace
from pathlib import Path

from datspace_contract.content.site import Site
from datspace_importer import entries, examples, profile, redirects, settings
from datspace_importer.adding import owner
from datspace_importer.adding.cv import Merge
from datspace_importer.adding.history import History
from datspace_importer.adding.namesakes import Namesakes
from datspace_importer.changes import Changes
from datspace_importer.errors import CannotImport
from datspace_importer.holding import hold_back
from datspace_importer.intake.model import Intake
from datspace_importer.intake.table import with_kinds
from datspace_importer.layout import Entry, Layout
from datspace_importer.leftovers import note_leftovers
from datspace_importer.links import Links
from datspace_importer.markup.tidy import tidy
from datspace_importer.network_paths import NetworkPaths
from datspace_importer.owner.about import describe_owner
from datspace_importer.papers.sections import FOLDERS, sections_for, with_sections
from datspace_importer.reading.model import OldSite
from datspace_importer.reading.source import Note, Source
from datspace_site.addresses.secrets import secret_in
from datspace_site.loading.content import CASES_FILE
from datspace_site.loading.files import LIST_FILE
from datspace_site.output import file_from

_LIST_FILE = f"content/{LIST_FILE}"


@dataclass
class Plan:
    """What all the sources of one command add up to."""

    changes: Changes
    history: History
    generators: list[str] = field(default_factory=list)
    # Of works, posts, pages, drafts and files.
    counts: Counter[str] = field(default_factory=Counter)
    has_resume: bool = False
    # Each old address that changes, and where it leads.
    moves: dict[str, str] = field(default_factory=dict)
    notes: list[Note] = field(default_factory=list)
    # Those of the notes that say what was held back from readers.
    held: list[Note] = field(default_factory=list)
    # Of the entries that the project will have as their source gave them.
    titles: dict[Entry, str] = field(default_factory=dict)

    @property
    def generator(self) -> str:
        return ", ".join(dict.fromkeys(self.generators))


def plan_import(paths: list[Path], intake: Intake, site: Site, starter: Path) -> Plan:
    """Plans to bring `paths` into the project. Raises CannotImport or ContentError.

    `starter` holds the files that a new project is given.
    """
    changes = Changes(intake.root, removed=examples.untouched_examples(intake.root, starter))
    plan, name = Plan(changes, intake.history), owner.owners_name(changes)
    for path, kind in with_kinds(paths):
        source, old = kind.read(path, intake)
        if not (old.documents or old.resume or old.is_known):
            why = "".join(f"\n  {note}" for note in sorted(source.notes))
            raise CannotImport(f"{path} has no posts, projects or pages that can be read.{why}")
        _add_source(plan, source, old, site, starter, force=intake.force)
        # Two sources may each have a file of one name.
        prefix = f"{path.resolve().name}/" if len(paths) > 1 else ""
        for note in sorted(source.notes):
            is_sources = path.is_dir() and not changes.holds(note.file)
            named = replace(note, file=prefix + note.file) if is_sources else note
            plan.notes.append(named)
            if note in source.held:
                plan.held.append(named)
    _add_cases(plan, name)
    return plan


def _add_source(
    plan: Plan, source: Source, old: OldSite, site: Site, starter: Path, *, force: bool
) -> None:
    """The steps that are the same for every kind of source."""
    changes, root = plan.changes, plan.changes.root
    if old.generator == "Pelican":
        site = site.model_copy(update={"markdown": "python"})
    for document in old.documents:
        with document.body.time_limit():
            if not document.is_rendered:
                tidy(document, old.generator)
            document.tags = entries.usable_tags(document)
        document.original_text = document.body.text
    hold_back(source, old)

    resume = old.resume or profile.find_resume(source, old)
    stated = redirects.stated_rules(source, old)
    namesakes = Namesakes(changes, plan.history)
    sections = sections_for(document.kind for document in old.documents) | site.sections
    ours = NetworkPaths(root, sections, has_resume=bool(resume))
    layout = Layout(source, old, site, ours, namesakes.is_taken)
    links = Links(layout, stated, site)
    describe_owner(links, resume)
    fronts = {entry: entries.front_matter(entry, links) for entry in layout.entries}
    for entry in layout.entries:
        with entry.document.body.time_limit():
            links.rewrite(entry)

    aliases, moves = redirects.add_redirects(changes, links, stated)
    texts = {e: entries.text_of(e, front, aliases[e.path]) for e, front in fronts.items()}
    texts = namesakes.to_write(source, texts, aliases, force=force)
    for entry, text in texts.items():
        changes.put(entry.file, text)
        plan.titles[entry] = fronts[entry]["title"]
    _add_files(changes, layout, list(texts), force=force)
    cv = resume or profile.minimal_profile(source, old)
    merge = Merge(plan.history, old.generator, force and bool(resume))
    owner.add_cv(changes, source, cv, old.name or site.name, merge, starter)
    wanted = settings.wanted_settings(links, owner.owners_name(changes))
    text = owner.with_site_name(changes.text_of(settings.SITE_FILE), wanted, old, plan.history)
    text = with_sections(text, ((entry.document.kind, front) for entry, front in fronts.items()))
    changes.put(
        settings.SITE_FILE, settings.edited(text, wanted, source, force=force), is_edit=True
    )
    note_leftovers(layout)
    plan.generators.append(old.generator)
    plan.counts.update(_counts(layout))
    plan.has_resume |= bool(resume)
    plan.moves |= moves


def _add_files(changes: Changes, layout: Layout, written: list[Entry], *, force: bool) -> None:
    """The files that are copied, and the list of those that the old site served, linked or not."""
    source, served = layout.source, {}

    def copy(name: str, file: str) -> None:
        is_free = not changes.holds(name) or changes.has_just(name, source.files[file])
        if is_free or (force and name not in changes.written):
            changes.put(name, source.files[file])
        else:
            source.note(name, f"was kept; --force puts {file} in its place")

    for address, file in layout.served.items():
        folder = "content" if address.startswith("/media/") else "content/static"
        copy(folder + address, file)
        if folder == "content":
            served[address[1:]] = file
    for entry in written:
        folder = entry.file.removesuffix("index.md")
        for name, file in entry.files.items():
            copy(folder + name, file)
            if entry.is_public and file in entry.document.beside:
                served[folder.removeprefix("content/") + name] = file
    lines = []
    for name, file in served.items():
        # To the build, a line would say that the owner means to publish even this.
        if secret := secret_in(file_from(source.files[file])):
            source.hold(file, f"is not listed in {_LIST_FILE}: it looks like {secret}")
        else:
            lines.append(glob.escape(name))
    heading = "Files that are published even if no page refers to them."
    changes.add_lines(_LIST_FILE, sorted(lines), heading)


def _add_cases(plan: Plan, name_before: str) -> None:
    changes = plan.changes
    name = owner.owners_name(changes)
    if CASES_FILE in changes.removed:
        changes.put(CASES_FILE, examples.cases_text(plan.titles, name))
    elif stale := examples.stale_cases(changes.root, changes.removed):
        plan.notes.append(Note(CASES_FILE, 0, f"is yours, and still asks about {', '.join(stale)}"))
    elif name != name_before and changes.holds(CASES_FILE):
        text = examples.with_name(changes.text_of(CASES_FILE), name_before, name)
        changes.put(CASES_FILE, text, is_edit=True)


def _counts(layout: Layout) -> dict[str, int]:
    kinds = Counter[str](entry.document.kind for entry in layout.public.values())
    return {
        **{f"{kind}s": kinds[kind] for kind in ("work", "post", "page")},
        **{folder: kinds[kind] for kind, folder in FOLDERS.items() if kinds[kind]},
        "drafts": len(layout.entries) - len(layout.public),
        "files": len(layout.served) + sum(len(entry.files) for entry in layout.entries),
    }
