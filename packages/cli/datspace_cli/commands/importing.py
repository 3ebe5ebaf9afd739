"""`datspace import`."""

from pathlib import Path
from typing import Annotated

import typer

from datspace_cli.options import Json
from datspace_cli.project.project import Project


def import_sources(
    paths: Annotated[
        list[Path], typer.Argument(metavar="PATH...", help="The files and folders to bring in.")
    ],
    force: Annotated[
        bool, typer.Option("--force", help="Replace your own files and settings that differ.")
    ] = False,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Say what would happen, and write nothing.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Bring in an old site, a LinkedIn export, a JSON Resume, git repositories or a feed."""
    from datspace_cli.importing.run import run_import

    run_import(Project.find(), paths, force=force, dry_run=dry_run, as_json=as_json)


COMMANDS = {"import": import_sources}
