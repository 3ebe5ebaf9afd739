"""`datspace check`: whether a network answers what its visitors ask."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from datspace_cli.audit.checks import failures
from datspace_cli.failure import Failure
from datspace_cli.options import DEV_PORT, Json, Pages, connect
from datspace_cli.project.project import NoProject, Project
from datspace_cli.terminal import say, say_json


def check(
    cases: Annotated[
        Path | None,
        typer.Option(
            exists=True,
            dir_okay=False,
            help="A YAML file of cases.",
            show_default="the project's, else ones that fit any network",
        ),
    ] = None,
    pages: Pages = False,
    api: Annotated[
        str | None,
        typer.Option(
            envvar="DATSPACE_API",
            metavar="URL",
            help="The network's address.",
            show_default="this project's, or datspace dev's if it names no domain",
        ),
    ] = None,
    as_json: Json = False,
) -> None:
    """Ask each answerability case over MCP and over JSON. Exits 1 if any answer is wrong."""
    from datspace_cli.audit.checks.pages import missing_for_pages
    from datspace_cli.audit.checks.suite import run_checks

    if pages and (missing := missing_for_pages()):
        raise Failure("\n".join(missing))
    project = None
    with suppress(NoProject):
        project = Project.find()
    if project and not api and not project.site().domains:
        api = f"http://localhost:{DEV_PORT}"
    results = []
    with connect(api) as network:
        for result in run_checks(network, project, cases=cases, pages=pages):
            results.append(result)
            if not as_json:
                say(str(result))
    failed = failures(results)
    if as_json:
        say_json({"ok": not failed, "api": network.api, "checks": [r.plain() for r in results]})
    elif not failed:
        say(f"All {len(results)} checks passed at {network.api}")
    if failed:
        raise Failure(f"{failed} of {len(results)} checks failed at {network.api}")


COMMANDS = {"check": check}
