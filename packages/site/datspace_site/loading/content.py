"""Loads a project: its settings, its CV, its entries and its extensions."""

import math
import sqlite3
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from datspace_contract.content.answerability import Case
from datspace_contract.content.bundle import Bundle, Clock
from datspace_contract.content.edit_links import SETTINGS, SKILLS, write_file_names
from datspace_contract.content.entry import MAX_CATALOG_BYTES, Kind
from datspace_contract.content.site import Site
from datspace_contract.content.work import WORK, Work
from datspace_contract.cv.profile import CV, Profile
from datspace_contract.registry.extension import Registry
from datspace_contract.registry.network import Network
from datspace_contract.registry.usage import Usage
from datspace_fm.bank import Bank
from datspace_site.addresses.search_page import search_path
from datspace_site.assets.palette import check_contrast
from datspace_site.cv.dates import dates_in
from datspace_site.cv.profile import cv_entry, profile_file, read_profile
from datspace_site.drafts.addresses import DraftAddresses
from datspace_site.drafts.links import DraftLinks
from datspace_site.loading.cache import LoadCache, stamps_in
from datspace_site.loading.catalog import write_catalog
from datspace_site.loading.dial import place
from datspace_site.loading.entries import read_entries
from datspace_site.loading.extensions import PACKAGE, load_registry
from datspace_site.loading.front_matter import EntryFile
from datspace_site.loading.items import Item, item_of
from datspace_site.loading.reading import ContentError, Reader
from datspace_site.loading.works import check_bands
from datspace_site.markdown import Renderer
from datspace_site.markdown.dialects import DIALECTS
from datspace_site.output import stamp_of
from datspace_site.skills.skill_graph import GraphFile, Row

CASES_FILE = "tests/answerability.yaml"
_RENDERING = "Rendering Markdown"
_ICONS = ("favicon.svg", "favicon.ico", "favicon.png")


@dataclass(frozen=True)
class Content:
    root: Path
    bundle: Bundle
    # Kind by kind: works along the dial and then newest first, the others newest first.
    # The unlisted are among them, so whatever makes a list reads `listed`.
    items: list[Item]
    cases: list[Case]
    bank: Bank | None
    registry: Registry = field(compare=False)
    warnings: list[str]
    # The files of drafts and of entries dated in the future, unless they were asked for.
    left_out: list[Path]
    # The keys of site.toml that are not known, for templates.
    params: dict[str, Any]
    # The address of a favicon in content/static/.
    own_icon: str | None
    # What content/skills.toml adds to the graph.
    skills: dict[str, Row]

    @cached_property
    def listed(self) -> list[Item]:
        return [item for item in self.items if not item.entry.is_unlisted]

    @property
    def filled_sections(self) -> list[Kind]:
        """The owner's sections that have a listed entry."""
        used, sections = {item.entry.kind for item in self.listed}, self.bundle.site.sections
        return [k for k in self.registry.kinds.values() if k.folder in sections and k.name in used]

    @property
    def works(self) -> list[Work]:
        return [item.work for item in self.items if item.work]

    @cached_property
    def network(self) -> Network:
        return Network(self.bundle, self.registry, lambda: self.database)

    @cached_property
    def database(self) -> sqlite3.Connection:
        """The catalog that the Worker reads. Pages do not need it, so it is made on first use."""
        db = sqlite3.connect(":memory:", check_same_thread=False)
        entries = [item.entry for item in self.items]
        write_catalog(db, entries, self.bundle, self.registry.kinds, self.skills)
        write_file_names(db, self._file_names())
        query = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
        (size,) = db.execute(query).fetchone()
        if size > MAX_CATALOG_BYTES:
            sizes = f"{size:,} bytes; the limit is {MAX_CATALOG_BYTES:,}"
            raise ContentError([f"content: with its search index it takes {sizes}"])
        return db

    def _file_names(self) -> dict[str, str]:
        """By id. A symbolic link gives way to its target, if that is in the project."""
        root, folder = self.root.resolve(), self.root / "content"
        files = {item.entry.id: item.source for item in self.items}
        files |= {SETTINGS: folder / "site.toml", SKILLS: folder / "skills.toml"}
        real = {id: file.resolve() for id, file in files.items() if file.exists()}
        return {id: f.relative_to(root).as_posix() for id, f in real.items() if root in f.parents}


def load(root: Path, *, drafts: bool = False, cache: LoadCache | None = None) -> Content:
    """Raises ContentError with every problem at once. `cache` is shared by one project's loads."""
    reader, folder, cache = Reader(root), root / "content", cache or LoadCache()
    settings = reader.parse(folder / "site.toml")
    params = settings.pop("params", {}) if settings else {}
    site = reader.check(folder / "site.toml", Site, settings, lenient=True)
    # With stand-in settings the other files can still be checked in this run.
    assumed = site or Site(name="?", description="?")
    code = stamps_in(root / PACKAGE), repr(assumed.sections)  # Their order counts.
    registry, extensions = cache.one(
        reader, "Extensions", code, lambda _: load_registry(root, assumed.sections)
    )
    profile = read_profile(reader, site)
    if site:
        check_contrast(reader, site)
    clock: Clock | None = Clock()
    if (folder / "clock.json").exists():
        clock = reader.read(folder / "clock.json", Clock, lenient=True)
    skills: dict[str, Row] = {}
    if (folder / "skills.toml").exists():
        skills = reader.read(folder / "skills.toml", GraphFile) or {}
    every = read_entries(reader, folder, registry, assumed, cache)
    files = [file for file in every if drafts or not file.is_draft]
    held = [] if drafts else [file for file in every if file.is_draft]
    if held and site:
        addresses = DraftAddresses(root, site, held, files)
        links = DraftLinks(reader, addresses, DIALECTS[site.markdown])
        files = [links.out_of_entry(file) for file in files]
        site = links.out_of(site, folder / "site.toml")
        profile = links.out_of(profile, profile_file(root), CV.path)
    works = [file for file in files if file.kind is WORK]
    if site:
        for file in works:
            check_bands(reader, file, site)
    dial = place(reader, works)
    items = _render(reader, files, assumed, dial, cache)
    cases = []
    if (root / CASES_FILE).exists():
        usages = {name: tool.usage for name, tool in registry.tools.items()}
        path = root / CASES_FILE
        read = partial(read_cases, path=path, tools=usages)
        cases = cache.one(reader, "Cases", (stamp_of(path), code), read)
    bank = None
    if site and "fm" in site.bands:
        path = folder / "fm" / "questions.yaml"
        bank = cache.one(
            reader, "Questions", stamp_of(path), lambda own: own.read(path, Bank, lenient=True)
        )
    if not reader.problems and assumed.studies not in (None, *(file.slug for file in works)):
        reader.report(folder / "site.toml", f"studies: there is no station {assumed.studies}")
    if reader.problems or not (site and profile and clock):
        raise ContentError(reader.problems, reader.warnings)
    items.append(_cv_item(reader, profile, site, items))
    bundle = Bundle(
        site=site,
        profile=profile,
        cv_dates=dates_in(profile),
        clock=clock,
        stations=[item.work.station for item in items if item.work and item.source in dial],
        questions=bank.plain() if bank else None,
        extensions=extensions,
        search_path=search_path(root, site, items, registry),
    )
    left_out = [file.path for file in held]
    unknown = {key: value for key, value in settings.items() if key not in Site.model_fields}
    if not isinstance(params, dict):
        params = {"params": params}
    icon = next((f"/{name}" for name in _ICONS if (folder / "static" / name).is_file()), None)
    return Content(
        root,
        bundle,
        items,
        cases,
        bank,
        registry,
        reader.warnings,
        left_out,
        params | unknown,
        icon,
        skills,
    )


def read_cases(reader: Reader, path: Path, tools: Mapping[str, Usage]) -> list[Case]:
    cases = reader.read(path, list[Case]) or []
    for number, case in enumerate(cases):
        if case.tool not in tools:
            reader.report(path, f"{number}.tool: must be one of {', '.join(tools)}")
        elif missing := set(tools[case.tool].path_fields) - set(case.input):
            reader.report(path, f"{number}.input: needs {', '.join(missing)}")
    return cases


def _render(
    reader: Reader, files: list[EntryFile], site: Site, dial: dict[Path, int], cache: LoadCache
) -> list[Item]:
    places = {file.path: file.kind.path_of(file.slug) for file in files}
    renderer = Renderer(reader.root, site, places)
    dial_first = sorted(files, key=lambda file: dial.get(file.path, math.inf))
    inputs = {file.path: (file, dial.get(file.path)) for file in dial_first}

    def make(reader: Reader, path: Path) -> tuple[Item, bool]:
        """The item, and whether it depends on any other file."""
        (file, tenths), looks = inputs[path], renderer.targets.looks
        return item_of(reader, renderer, file, site, tenths), renderer.targets.looks > looks

    if cache.has_changed("site", (site, renderer.targets.labels.translations)):
        cache.forget(_RENDERING)
    if cache.has_changed("other files", (places, stamps_in(reader.root / "content"))):
        cache.forget(_RENDERING, lambda made: made[1])
    return [item for item, _ in cache.each(reader, _RENDERING, inputs, make, in_parallel=True)]


def _cv_item(reader: Reader, profile: Profile, site: Site, items: list[Item]) -> Item:
    in_the_way = next((item for item in items if item.entry.path == CV.path), None)
    if in_the_way:
        reader.warn(in_the_way.source, f"takes {CV.path}, so the CV has no page of its own")
    return Item(cv_entry(profile, site, has_page=not in_the_way), profile_file(reader.root))
