"""Starts a draft for `datspace new`."""

import datetime
from itertools import count
from pathlib import Path

import yaml

from datspace_cli.failure import Failure, Misuse
from datspace_cli.project.project import Project
from datspace_contract.content.dates import split_dated
from datspace_contract.content.entry import Kind
from datspace_contract.content.page import PAGE
from datspace_contract.content.work import WORK
from datspace_contract.registry.extension import Registry
from datspace_site.loading.extensions import SITE_SEGMENTS, load_registry
from datspace_site.loading.files import entry_files
from datspace_site.loading.front_matter import slug_of
from datspace_site.loading.reading import ContentError, Reader
from datspace_site.loading.slugs import slugify

_LONGEST_SLUG = 80


def write_draft(project: Project, kind_name: str, title: str) -> Path:
    """Gives the new file. A name that is taken gets a number."""
    if not (title := " ".join(title.split())):
        raise Misuse("The title is empty.")
    if any("\ud800" <= character <= "\udfff" for character in title):
        raise Misuse("The title is not UTF-8.")
    try:
        registry, _ = load_registry(project.root, project.site().sections)
    except ContentError as error:
        raise Failure(str(error)) from None
    kind = _kind(registry, kind_name)
    folder, reader = project.root / "content" / kind.folder, Reader(project.root)
    folder.mkdir(parents=True, exist_ok=True)
    taken = {"index", "page", *(slug_of(reader, path) for path in entry_files(reader, folder)[0])}
    if kind is PAGE:
        taken |= SITE_SEGMENTS | registry.routes.first_segments | {"cv", "posts", "tags"}
        taken |= {other.folder for other in registry.kinds.values()}
    wanted = slugify(title)[:_LONGEST_SLUG].rstrip("-") or f"new-{kind.name}"
    numbers, slug = count(2), wanted
    while slug in taken or not _create(folder / f"{slug}.md", _text(kind, title, slug)):
        slug = f"{wanted}-{next(numbers)}"
    return folder / f"{slug}.md"


def _kind(registry: Registry, name: str) -> Kind:
    kinds = [kind for kind in registry.kinds.values() if kind.has_folder]
    for kind in kinds:
        if name.lower() in (kind.name, f"{kind.name}s", kind.folder):
            return kind
    names = ", ".join(kind.name for kind in kinds)
    raise Misuse(f"There is no kind of entry called {name}. This project has: {names}.")


def _create(path: Path, text: str) -> bool:
    """False if the file is there, even if it came a moment ago."""
    try:
        with path.open("x", encoding="utf-8") as file:
            file.write(text)
    except FileExistsError:
        return False
    return True


def _text(kind: Kind, title: str, slug: str) -> str:
    front: dict[str, object] = {"title": title}
    if split_dated(slug)[0]:
        front["slug"] = slug  # Or the name would be read as a date and a slug.
    if kind is not PAGE:
        front |= {"date": datetime.date.today(), "tags": []}
    own = [field.alias or name for name, field in kind.fields.model_fields.items()]
    keys = ["summary", *(["links"] if kind is WORK else own)]
    blank = "".join(f"{key}:\n" for key in dict.fromkeys(keys) if key not in front)
    head = yaml.safe_dump(front, sort_keys=False, allow_unicode=True, width=1_000_000)
    return f"---\n{head}{blank}draft: true\n---\n\n"
