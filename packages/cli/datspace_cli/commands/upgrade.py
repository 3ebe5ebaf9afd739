"""`datspace upgrade`."""

from typing import Annotated

import typer

from datspace_cli.options import VERSION, Json
from datspace_cli.project.project import Project
from datspace_cli.terminal import say, say_json


def upgrade(
    check: Annotated[
        bool, typer.Option("--check", help="Write nothing, and exit 1 if something is due.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Add what this release needs to the project's configs, and keep your own edits."""
    from datspace_cli.project.upgrade.plan import plan_upgrade

    project = Project.find()
    plan = plan_upgrade(project)
    is_due = bool(plan.changes or plan.by_hand)
    if not check:
        plan.apply(project)
    if as_json:
        changes = [{"file": c.file, "reasons": c.reasons, "diff": c.diff} for c in plan.changes]
        outcome = {"version": VERSION, "due": is_due, "applied": is_due and not check}
        say_json(outcome | {"changes": changes, "byHand": plan.by_hand})
    else:
        for change in plan.changes:
            say(f"{change.file}: {' '.join(change.reasons)}", bold=True)
            say(f"{change.diff}\n")
        for instruction in plan.by_hand:
            say(f"Make this change by hand. {instruction}\n")
        if not is_due:
            say(f"This project has all that datspace {VERSION} adds.")
        elif check:
            say("Nothing was written. To apply this, run: datspace upgrade")
        else:
            say(f"Upgraded for datspace {VERSION}. Try it with datspace dev, then commit.")
    if check and is_due:
        raise typer.Exit(1)


COMMANDS = {"upgrade": upgrade}
