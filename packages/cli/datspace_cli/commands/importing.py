"""`datspace import`."""

from pathlib import Path
from typing import Annotated

import typer

from datspace_cli.failure import Misuse
from datspace_cli.options import Json
from datspace_cli.project.project import Project


def import_sources(
    paths: Annotated[
        list[Path] | None,
        typer.Argument(metavar="PATH...", help="The files and folders to bring in."),
    ] = None,
    compare: Annotated[
        Path | None,
        typer.Option(metavar="FOLDER", help="The old site as it was built: list what is lost."),
    ] = None,
    force: Annotated[
        bool, typer.Option("--force", help="Replace your own files and settings that differ.")
    ] = False,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Say what would happen, and write nothing.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Bring in an old site, a LinkedIn export, a JSON Resume, git repositories or a feed."""
    from datspace_cli.importing.comparing import read_old_output, report_comparison
    from datspace_cli.importing.run import run_import

    project = Project.find()
    built = read_old_output(compare) if compare else None
    if paths:
        run_import(project, paths, force=force, dry_run=dry_run, as_json=as_json, built=built)
    elif built:
        report_comparison(project, built, as_json=as_json)
    else:
        raise Misuse("Name a file or folder to bring in, or a built site with --compare.")


COMMANDS = {"import": import_sources}
