"""`datspace import`."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from datspace_cli.failure import Failure
from datspace_cli.options import Json
from datspace_cli.project.project import Project
from datspace_cli.terminal import one_line, say, say_json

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
    from datspace_importer.plan import plan_import
    from datspace_site.loading.content import load
    from datspace_site.loading.reading import ContentError

    project = Project.find()
    try:
        plan = plan_import(project, folder, force=force)
    except ContentError as error:
        raise Failure(str(error)) from None
    if plan.changes.in_the_way and not force:
        names = "".join(f"\n  {one_line(name)}" for name in sorted(plan.changes.in_the_way))
        raise Failure(f"Nothing was written. These are yours, and --force replaces them:{names}")
    if not dry_run:
        plan.changes.apply()
    if as_json:
        _say_json(plan, dry_run)
    else:
        _say(plan, dry_run)
    if not dry_run:
        try:
            load(project.root)
        except ContentError as error:
            raise Failure(f"The files were written, but do not build yet. {error}") from None


def _say_json(plan: "Plan", dry_run: bool) -> None:
    say_json(
        {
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
    )


def _say_notes(heading: str, notes: list["Note"]) -> None:
    if notes:
        say(heading, bold=True)
        for note in notes:
            say(f"  {one_line(note)}")
        say()


def _say(plan: "Plan", dry_run: bool) -> None:
    changes = plan.changes
    _say_notes("Held back, as the old site may have hidden it. Read each first:", plan.held)
    if dry_run:
        for name in sorted(changes.written):
            say(f"would write   {one_line(name)}")
        for name in sorted(changes.removed):
            say(f"would remove  {one_line(name)}")
    _say_notes("Left out or changed:", sorted({*plan.notes} - {*plan.held}))
    counts = {**plan.counts, "redirects": len(plan.moves)}
    parts = [f"{n} {name[:-1] if n == 1 else name}" for name, n in counts.items() if n]
    say(f"From {plan.generator}: {', '.join(parts)}.", bold=True)
    if plan.has_resume:
        say("The CV is content/profile.json. Its street, postal code and phone are not published.")
    else:
        say("There was no resume.json to use. Write your CV in content/profile.json.")
    if dry_run:
        say("Nothing was written.")
    elif changes.written or changes.removed:
        say("See it with: datspace dev")
    else:
        say("The project has all of this already.")


COMMANDS = {"import": import_site}
