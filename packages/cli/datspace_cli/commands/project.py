"""The commands that work on a project's folder."""

import gc
import io
import json
import os
import shlex
import sys
from collections import Counter
from contextlib import redirect_stdout
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from datspace_cli.failure import Failure, Misuse
from datspace_cli.options import DEV_PORT, VERSION, Json, Restore
from datspace_cli.output import report
from datspace_cli.project.project import Project
from datspace_cli.terminal import is_attended
from datspace_contract.content.site import BANDS
from datspace_contract.core.wording import counted
from datspace_contract.registry.lines import Block, Heading, Line


class Runtime(StrEnum):
    packed = "packed"
    stock = "stock"


def init(
    folder: Annotated[
        Path, typer.Argument(metavar="DIR", file_okay=False, help="A new or empty folder.")
    ],
    owner: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Your name.", show_default="ask, or a made-up example"),
    ] = None,
    paths: Annotated[
        list[Path] | None,
        typer.Option("--import", metavar="PATH", help="Something to import. Repeat it for more."),
    ] = None,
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
    """Start a site of your own. At a terminal it asks your name, and what to import."""
    from datspace_cli.importing.questions import ask_for_paths
    from datspace_cli.project.starter import check_choices, write_starter

    choices = folder, name, domain, bands.replace(",", " ").split()
    check_choices(*choices)
    if missing := [path for path in paths or () if not path.exists()]:
        raise Misuse(f"There is no file or folder {missing[0]}.")
    if owner is None and is_attended() and not as_json:
        question = "Your name (Enter for a made-up example)"
        owner = typer.prompt(question, "", show_default=False, err=True)
        paths = paths or ask_for_paths()
    owner = " ".join((owner or "").split())
    written = write_starter(*choices, owner)
    outcome: dict[str, object] = {"folder": str(folder), "files": written}
    if paths:
        outcome["import"] = _import_into(folder, paths, as_json)
    first = f"Wrote {len(written)} files for a made-up owner; make content/ your own. To see it:"
    if owner or paths:
        first = f"Your site is in {folder}. To see it:"
    lines = [first, f"  cd {shlex.quote(str(folder))}", "  datspace dev"]
    if owner and not paths:
        lines.append('To fill it: datspace new work "Title", or datspace import PATH')
    report(outcome, lines, as_json)


def _import_into(folder: Path, paths: list[Path], as_json: bool) -> object:
    """With --json, gives the import's report in place of printing it."""
    from datspace_cli.importing.run import run_import

    printed = io.StringIO()
    try:
        with redirect_stdout(printed if as_json else sys.stdout):
            run_import(Project(folder.resolve()), paths, as_json=as_json)
    except Failure as failure:
        advice = f"The project is in {folder}. Go on there with: datspace import PATH"
        raise Failure(f"{failure}\n{advice}") from None
    return json.loads(printed.getvalue()) if as_json else None


def new(
    kind: Annotated[
        str, typer.Argument(metavar="KIND", help="post, work, page, or a section of your own.")
    ],
    title: Annotated[str, typer.Argument(metavar="TITLE", help="Its title, in quotes.")],
    as_json: Json = False,
) -> None:
    """Start a draft with its front matter, and print its path."""
    from datspace_cli.project.new_entry import write_draft

    path = os.path.relpath(write_draft(Project.find(), kind, title))
    report({"file": path}, [path], as_json)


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
    works, posts, pages = (counted(counts[kind], kind) for kind in ("work", "post", "page"))
    lines = [f"Built {works}, {posts} and {pages}."]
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


COMMANDS = {"init": init, "new": new, "dev": dev, "build": build, "upgrade": upgrade}
