"""`datspace import`."""

from collections.abc import Iterator
from dataclasses import asdict
from importlib.resources import files
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from datspace_cli.failure import Failure, Misuse
from datspace_cli.options import Json
from datspace_cli.output import report
from datspace_cli.project.project import Project
from datspace_cli.terminal import one_line
from datspace_contract.registry.lines import Block, Heading, Line

if TYPE_CHECKING:
    from datspace_importer.plan import Plan
    from datspace_importer.reading.source import Note


def import_site(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="The old site's source.")],
    force: Annotated[
        bool, typer.Option("--force", help="Replace your own files and settings that differ.")
    ] = False,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Say what would happen, and write nothing.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Bring in a Hugo, Jekyll, Astro or Pelican site, or a folder of Markdown."""
    from datspace_importer.errors import CannotImport
    from datspace_importer.plan import plan_import
    from datspace_site.loading.content import load
    from datspace_site.loading.reading import ContentError

    project = Project.find()
    _check_folder(folder, project.root)
    starter = Path(str(files("datspace_cli.project.starter"))) / "files"
    try:
        plan = plan_import(folder, project.root, project.site(), starter, force=force)
    except (CannotImport, ContentError) as error:
        raise Failure(str(error)) from None
    if plan.changes.in_the_way and not force:
        names = "".join(f"\n  {one_line(name)}" for name in sorted(plan.changes.in_the_way))
        raise Failure(f"Nothing was written. These are yours, and --force replaces them:{names}")
    if not dry_run:
        plan.changes.apply()
    report(_summary(plan, dry_run), _lines(plan, dry_run), as_json)
    if not dry_run:
        try:
            load(project.root)
        except ContentError as error:
            raise Failure(f"The files were written, but do not build yet. {error}") from None


def _check_folder(folder: Path, root: Path) -> None:
    if not folder.is_dir():
        raise Misuse(f"{folder} is not a folder. Name the one that holds the old site's source.")
    here, there = root.resolve(), folder.resolve()
    if there == here or any(there.is_relative_to(here / name) for name in ("content", "tests")):
        raise Misuse(f"{folder} is part of this project. Name the old site's own folder.")


def _summary(plan: "Plan", dry_run: bool) -> dict[str, object]:
    return {
        "generator": plan.generator,
        "applied": not dry_run,
        "counts": plan.counts,
        "resume": plan.has_resume,
        "written": sorted(plan.changes.written),
        "removed": sorted(plan.changes.removed),
        "redirects": plan.moves,
        "notes": [asdict(note) for note in plan.notes],
        "held": [asdict(note) for note in plan.held],
    }


def _listed(heading: str, notes: list["Note"]) -> list[Line]:
    return (
        [Heading(heading), *(Block(f"  {one_line(note)}") for note in notes), ""] if notes else []
    )


def _lines(plan: "Plan", dry_run: bool) -> Iterator[Line]:
    changes = plan.changes
    yield from _listed("Held back, as the old site may have hidden it. Read each first:", plan.held)
    if dry_run:
        yield from (Block(f"would write   {one_line(name)}") for name in sorted(changes.written))
        yield from (Block(f"would remove  {one_line(name)}") for name in sorted(changes.removed))
    yield from _listed("Left out or changed:", sorted({*plan.notes} - {*plan.held}))
    counts = {**plan.counts, "redirects": len(plan.moves)}
    parts = [f"{n} {name[:-1] if n == 1 else name}" for name, n in counts.items() if n]
    yield Heading(f"From {plan.generator}: {', '.join(parts)}.")
    if plan.has_resume:
        yield "The CV is content/profile.json. Its street, postal code and phone are not published."
    else:
        yield "There was no resume.json to use. Write your CV in content/profile.json."
    if dry_run:
        yield "Nothing was written."
    elif changes.written or changes.removed:
        yield "See it with: datspace dev"
    else:
        yield "The project has all of this already."


COMMANDS = {"import": import_site}
