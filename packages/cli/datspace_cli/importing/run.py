"""Plans an import, writes it and reports it. `import` and `init` both call this."""

import tempfile
from pathlib import Path

from filelock import FileLock

from datspace_cli.failure import Failure, Misuse
from datspace_cli.importing.comparing import compared
from datspace_cli.importing.questions import choose
from datspace_cli.importing.report import report_import
from datspace_cli.project.project import Project
from datspace_cli.project.starter import FILES
from datspace_cli.terminal import is_attended, one_line
from datspace_importer.comparing.old_output import OldOutput
from datspace_importer.errors import CannotImport
from datspace_importer.intake.model import Intake
from datspace_importer.plan import plan_import
from datspace_site.loading.content import load
from datspace_site.loading.reading import ContentError


def run_import(
    project: Project,
    paths: list[Path],
    *,
    force: bool = False,
    dry_run: bool = False,
    as_json: bool = False,
    built: OldOutput | None = None,
) -> None:
    """`built` is the old site to compare the result with. Raises Failure."""
    for path in paths:
        _check_path(path, project.root)
    # A second import waits, and then plans from what the first one wrote.
    with FileLock(project.private / "import.lock"), tempfile.TemporaryDirectory() as scratch:
        may_ask = is_attended() and not (as_json or dry_run)
        intake = Intake(project.root, Path(scratch), choose if may_ask else None, force)
        try:
            plan = plan_import(paths, intake, project.site(), FILES)
        except (CannotImport, ContentError) as error:
            raise Failure(str(error)) from None
        if plan.changes.in_the_way and not force:
            names = "".join(f"\n  {one_line(name)}" for name in sorted(plan.changes.in_the_way))
            why = "Nothing was written. These are in the way, and --force replaces them:"
            raise Failure(why + names)
        if not dry_run:
            plan.changes.apply()
            plan.history.save()
        found = None
        try:
            if built:
                found = compared(project, built, plan.changes if dry_run else None)
        finally:
            report_import(plan, dry_run=dry_run, as_json=as_json, comparison=found)
        if not dry_run:
            try:
                load(project.root)
            except ContentError as error:
                raise Failure(f"The files were written, but do not build yet. {error}") from None


def _check_path(path: Path, root: Path) -> None:
    if not (path.is_dir() or path.is_file()):
        raise Misuse(f"There is no file or folder {path}.")
    here, there = root.resolve(), path.resolve()
    if there == here or any(there.is_relative_to(here / name) for name in ("content", "tests")):
        raise Misuse(f"{path} is part of this project. Name something outside it.")
