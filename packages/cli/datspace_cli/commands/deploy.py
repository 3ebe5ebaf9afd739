"""`datspace deploy`, and `datspace check`, which a deploy ends with."""

import re
import sys
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any

import typer

from datspace_ai.features.ledger.deploys import COMMIT_PATTERN
from datspace_cli.failure import Failure, Misuse
from datspace_cli.options import DEV_PORT, Json, OwnApi, Pages, Restore, api_option, connect
from datspace_cli.output import report
from datspace_cli.project.project import NoProject, Project
from datspace_cli.terminal import is_attended, note, say_as_it_comes
from datspace_contract.owner.console import CONSOLE_PATH, LINK_SECONDS
from datspace_contract.registry.lines import Failed, Line, Note, Table


def deploy(
    context: typer.Context,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Build and bundle both Workers. Needs no account.")
    ] = False,
    temporary: Annotated[
        bool,
        typer.Option("--temporary", help="Go live with no account. Claim it within the hour."),
    ] = False,
    accept_terms: Annotated[
        bool,
        typer.Option("--accept-terms", help="Accept Cloudflare's terms for --temporary unasked."),
    ] = False,
    subdomain: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", help="For an account with no workers.dev name.", show_default="ask"
        ),
    ] = None,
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
    with_examples: Annotated[
        bool, typer.Option("--with-examples", help="Publish the made-up owner and examples too.")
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

    It signs in through your browser, makes a new site's secrets, and keeps them in
    .datspace/secrets.env. In CI, set CLOUDFLARE_API_TOKEN, CLOUDFLARE_ACCOUNT_ID and DEPLOY_TOKEN.
    """
    from datspace_cli.deploy.plan import Plan
    from datspace_cli.deploy.sequence import Deployment
    from datspace_cli.deploy.temporary import Temporary

    if temporary and restore:
        raise Misuse("--restore needs an account of your own, so it cannot go with --temporary.")
    if commit is not None and not re.fullmatch(COMMIT_PATTERN, commit):
        raise Misuse("--commit must be 7 to 40 lower-case hex digits.")
    source = context.get_parameter_source("api")
    plan = Plan(
        api=api,
        api_from_variable=source is not None and source.name == "ENVIRONMENT",
        commit=commit,
        dry_run=dry_run,
        temporary=temporary,
        accept_terms=accept_terms,
        workers_dev=workers_dev or temporary,
        subdomain=subdomain,
        restore=restore,
        pages=pages,
        trust_anew=trust_anew,
        wait=wait,
        replace_dns=replace_dns,
        remove_entries=remove_entries,
        with_examples=with_examples,
        sign_in_link=is_attended() and sys.stdout.isatty() and not as_json,
    )
    project = Project.find()
    try:
        outcome = Deployment(project, plan).run()
        lines = ["Both Workers are ready to upload. Nothing was sent."]
        report(outcome, lines if dry_run else _addresses(outcome), as_json)
    finally:
        # After a failure too, as the site may be live and its hour is running.
        if temporary and not dry_run and (account := Temporary(project)).minutes_left:
            note(account.claim())


def _addresses(outcome: dict[str, Any]) -> list[Line]:
    advice = f"The console's link signs you in once, within {LINK_SECONDS // 60} minutes."
    if outcome["console"].endswith(CONSOLE_PATH):
        advice = "For a link that signs you in to the console, run datspace console."
    rows = [["Site", outcome["site"]], ["MCP", outcome["mcp"]], ["Console", outcome["console"]]]
    return [f"Deployed {outcome['commit']} to {outcome['api']}", Table(rows), Note(advice)]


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
