"""`datspace deploy`, and `datspace check`, which a deploy ends with."""

import re
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from datspace_ai.features.ledger.deploys import COMMIT_PATTERN
from datspace_cli.failure import Failure, Misuse
from datspace_cli.options import DEV_PORT, Json, OwnApi, Pages, Restore, api_option, connect
from datspace_cli.output import report
from datspace_cli.project.project import NoProject, Project
from datspace_cli.terminal import say_as_it_comes
from datspace_contract.registry.lines import Failed, Line


def deploy(
    context: typer.Context,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Build and bundle both Workers. Needs no account.")
    ] = False,
    workers_dev: Annotated[
        bool, typer.Option("--workers-dev", help="Leave the domains out, until you have them.")
    ] = False,
    replace_dns: Annotated[
        bool,
        typer.Option(
            "--replace-dns", help="Take domains that are in use, and detach unnamed ones."
        ),
    ] = False,
    remove_entries: Annotated[
        bool, typer.Option("--remove-entries", help="Go on though most live entries would vanish.")
    ] = False,
    restore: Restore = None,
    pages: Pages = False,
    commit: Annotated[
        str | None,
        typer.Option(metavar="SHA", help="What to record.", show_default="the checked-out commit"),
    ] = None,
    wait: Annotated[
        int, typer.Option(min=0, metavar="SECONDS", help="How long the new code may take to run.")
    ] = 600,
    trust_anew: Annotated[
        bool, typer.Option("--trust-anew", help="Accept a ledger or key that is new on purpose.")
    ] = False,
    api: OwnApi = None,
    as_json: Json = False,
) -> None:
    """Build, upload to Cloudflare, record the deploy and check it. Safe to run again.

    From the environment it takes CLOUDFLARE_API_TOKEN, CLOUDFLARE_ACCOUNT_ID and DEPLOY_TOKEN.
    A new Worker needs SENDER_SALT too. OWNER_TOKEN, LEDGER_KEY and INBOX_TO are optional.
    """
    from datspace_cli.deploy.sequence import Deployment, Plan

    if commit is not None and not re.fullmatch(COMMIT_PATTERN, commit):
        raise Misuse("--commit must be 7 to 40 lower-case hex digits.")
    source = context.get_parameter_source("api")
    from_variable = source is not None and source.name == "ENVIRONMENT"
    plan = Plan(
        api,
        commit,
        dry_run,
        workers_dev,
        restore,
        pages,
        trust_anew,
        wait,
        from_variable,
        replace_dns,
        remove_entries,
    )
    outcome = Deployment(Project.find(), plan).run()
    line = "Both Workers are ready to upload. Nothing was sent."
    if not dry_run:
        line = f"Deployed {outcome['commit']} to {outcome['api']}"
    report(outcome, [line], as_json)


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
        api_option(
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
            say_as_it_comes(None, str(result), as_json)
    line: Line = f"All {len(results)} checks passed at {network.api}"
    if failed := sum(bool(result.fault) for result in results):
        line = Failed(f"{failed} of {len(results)} checks failed at {network.api}")
    checks = [result.plain() for result in results]
    report({"ok": not failed, "api": network.api, "checks": checks}, [line], as_json)


COMMANDS = {"deploy": deploy, "check": check}
