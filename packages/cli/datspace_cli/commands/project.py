"""The commands that work on a project's folder."""

import gc
import shlex
from collections import Counter
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from datspace_cli.options import DEV_PORT, VERSION, Json, Restore
from datspace_cli.output import report
from datspace_cli.project.project import Project
from datspace_contract.content.site import BANDS
from datspace_contract.registry.lines import Block, Heading, Line


class Runtime(StrEnum):
    packed = "packed"
    stock = "stock"


def init(
    folder: Annotated[
        Path, typer.Argument(metavar="DIR", file_okay=False, help="A new or empty folder.")
    ],
    name: Annotated[
        str | None,
        typer.Option(help="The network's name, and its Workers'.", show_default="the folder's"),
    ] = None,
    domain: Annotated[
        str | None, typer.Option(help="One domain for all of it.", show_default="workers.dev")
    ] = None,
    bands: Annotated[
        str, typer.Option(help=f"The bands to have, of {', '.join(BANDS)}; io is needed.")
    ] = "io,ai,dev",
    as_json: Json = False,
) -> None:
    """Start a network of your own, with example content to replace."""
    from datspace_cli.project.starter import write_starter

    written = write_starter(folder, name, domain, bands.replace(",", " ").split())
    lines = [
        f"Wrote {len(written)} files for a made-up owner; make content/ your own. To see it:",
        f"  cd {shlex.quote(str(folder))}",
        "  datspace dev",
    ]
    report({"folder": str(folder), "files": written}, lines, as_json)


def build(
    out: Annotated[Path | None, typer.Option(help="Where to build.", show_default="build/")] = None,
    strict: Annotated[bool, typer.Option("--strict", help="Make warnings errors.")] = False,
    as_json: Json = False,
) -> None:
    """Check the content and the configs, and build the pages and both Workers."""
    from datspace_cli.project.build import build
    from datspace_cli.project.configs.checks import check_locally

    project = Project.find()
    check_locally(project)
    out = out or project.root / "build"
    gc.disable()  # Nearly all that a build makes lives until its end, so a collection is waste.
    try:
        content = build(project, out, strict=strict)
    finally:
        gc.freeze()  # Else the next collection, and the one at exit, would walk all of it.
        gc.enable()
    counts = Counter(item.entry.kind for item in content.items)
    built = {"stations": counts["work"], "posts": counts["post"], "pages": counts["page"]}
    left_out = [path.relative_to(project.root).as_posix() for path in content.left_out]
    lines = [f"Built {counts['work']} works, {counts['post']} posts and {counts['page']} pages."]
    if left_out:
        lines.append(f"Left out {len(left_out)} that are drafts or dated in the future.")
    outcome = {"out": str(out), **built, "leftOut": left_out, "warnings": content.warnings}
    report(outcome, lines, as_json)


def dev(
    port: Annotated[int, typer.Option(min=1, max=65535, help="The port on localhost.")] = DEV_PORT,
    state: Annotated[
        Path | None, typer.Option(help="The data folder.", show_default=".datspace/state")
    ] = None,
    runtime: Annotated[
        Runtime, typer.Option(help="packed needs no download; stock goes through pywrangler.")
    ] = Runtime.packed,
    ai: Annotated[bool, typer.Option("--ai", help="Call the real, billed Workers AI.")] = False,
    rate_limits: Annotated[
        bool, typer.Option(envvar="RATE_LIMITS", help="Apply the per-minute limits.")
    ] = True,
    restore: Restore = None,
    verbose: Annotated[
        bool, typer.Option("--verbose", help="Show wrangler's tables and each request.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Serve the network under wrangler dev, and show each edit in the browser."""
    from datspace_cli.dev.configs import Options
    from datspace_cli.dev.run import dev

    project = Project.find()
    state = (state or project.default_state).expanduser().resolve()
    vars = {"RESTORE": "1"} if restore else {}
    options = Options(port, state, runtime == Runtime.packed, ai, rate_limits, vars)
    dev(project, options, restore, verbose=verbose, as_json=as_json)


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
    if not check:
        plan.apply(project)
    lines: list[Line] = []
    for change in plan.changes:
        lines += [Heading(f"{change.file}: {' '.join(change.reasons)}"), Block(f"{change.diff}\n")]
    lines += [Heading(f"Before you deploy: {instruction}") for instruction in plan.by_hand]
    if not (is_due := bool(plan.changes)):
        lines.append(f"This project has all that datspace {VERSION} adds.")
    elif check:
        lines.append("Nothing was written. To apply this, run: datspace upgrade")
    else:
        lines.append(f"Upgraded for datspace {VERSION}. Try it with datspace dev, then commit.")
    changes = [{"file": c.file, "reasons": c.reasons, "diff": c.diff} for c in plan.changes]
    outcome = {"version": VERSION, "due": is_due, "applied": is_due and not check}
    report(outcome | {"changes": changes, "byHand": plan.by_hand}, lines, as_json)
    if check and is_due:
        raise typer.Exit(1)


COMMANDS = {"init": init, "dev": dev, "build": build, "upgrade": upgrade}
