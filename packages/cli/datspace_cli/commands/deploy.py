"""`datspace deploy`."""

import re
from typing import Annotated

import typer

from datspace_cli.failure import Misuse
from datspace_cli.options import Json, OwnApi, Pages, Restore
from datspace_cli.project.project import Project
from datspace_cli.terminal import say, say_json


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
    from datspace_cli.deploy.cloudflare import Cloudflare
    from datspace_cli.deploy.sequence import Deployment, Plan

    if commit is not None and not re.fullmatch("[0-9a-f]{7,40}", commit):
        raise Misuse("--commit must be 7 to 40 lower-case hex digits.")
    source = context.get_parameter_source("api")
    from_variable = source is not None and source.name == "ENVIRONMENT"
    project = Project.find()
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
    cloudflare = Cloudflare(project, routes=not workers_dev, dry_run=dry_run)
    outcome = Deployment(project, plan, cloudflare).run()
    if as_json:
        say_json(outcome)
    elif dry_run:
        say("Both Workers are ready to upload. Nothing was sent.")
    else:
        say(f"Deployed {outcome['commit']} to {outcome['api']}")


COMMANDS = {"deploy": deploy}
