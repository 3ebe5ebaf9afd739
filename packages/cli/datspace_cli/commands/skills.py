"""`datspace skills`: the tool's answer, for skills that are typed or for those of a job ad."""

from typing import Annotated

import typer

from datspace_cli.failure import Misuse
from datspace_cli.options import Api, Json, Token, connect
from datspace_cli.terminal import say, say_json, say_table, wrapped
from datspace_cli.views import VIEWS
from datspace_contract.registry.usage import split_list
from datspace_contract.skills.findings import Finding
from datspace_contract.skills.tools import CHECK_SKILLS, MOST_SKILLS, Findings

_ASKED = "As an ad words them. One argument is split at commas. Leave out for the inventory."
_FROM = "Find the requirements in this job ad, a text file, or - for stdin."
_ADVICE = {
    "listed": "Only listed in the CV. Say in a job or a work what you did with these:",
    "related": "Only something related is shown. If you have done these, say so:",
    "none": "Not on the site. If you have done these, write about them:",
}
_WIDEST_CELL = 48


def skills(
    asked: Annotated[
        list[str] | None, typer.Argument(metavar="SKILLS", help=_ASKED, show_default=False)
    ] = None,
    ad: Annotated[str | None, typer.Option("--from", metavar="FILE", help=_FROM)] = None,
    api: Api = None,
    as_json: Json = False,
    token: Token = None,
) -> None:
    """Print the jobs, works, posts and certificates that show each skill, quoted."""
    if asked and ad is not None:
        raise Misuse("Give skills or --from, not both.")
    if asked and not split_list(asked):
        raise Misuse("skills needs SKILLS, or no argument for the inventory.")
    batches = [split_list(asked) if asked else None]
    if ad is not None:
        # Here, as it loads the graph of skills.
        from datspace_cli.job_ad import read_ad, requirements_in

        every = requirements_in(read_ad(ad))
        batches = [every[at : at + MOST_SKILLS] for at in range(0, len(every), MOST_SKILLS)]
    with connect(api, token) as client:
        replies = [client.call(CHECK_SKILLS.name, {"skills": batch}) for batch in batches]
    answer, *others = (client.typed(Findings, reply) for reply in replies)
    if as_json:
        whole = {key: value for reply in replies for key, value in reply.items()}
        say_json(whole | {"skills": [each for reply in replies for each in reply["skills"]]})
    elif ad is None:
        VIEWS[CHECK_SKILLS.name](answer)
    else:
        say_screening([finding for each in (answer, *others) for finding in each.skills])


def say_screening(findings: list[Finding]) -> None:
    """What a screener sees, and then what to write about."""
    headings = ("Requirement", "Match", "Via", "Years", "Last used", "Where")
    say_table([headings, *map(_row, findings)])
    say(f"\n{sum(each.found for each in findings)} of {len(findings)} found.")
    for match, advice in _ADVICE.items():
        if wanting := [each for each in findings if each.match == match]:
            say(f"\n{advice}", bold=True)
        for finding in wanting:
            missing = [part.skill for part in finding.parts or [] if not part.found]
            is_partly = 0 < len(missing) < len(finding.parts or [])
            say(wrapped(finding.skill + f" (lacks {', '.join(missing)})" * is_partly, "  - "))


def _row(finding: Finding) -> list[str]:
    years = f"{finding.years or 0:g}" if finding.years or finding.yearsAsked else ""
    if finding.yearsAsked:
        years += f" of {finding.yearsAsked}"
    where = finding.evidence[0].title if finding.evidence else ""
    cells = (finding.skill, finding.match, finding.via or "", years, finding.lastUsed or "", where)
    return [c if len(c) <= _WIDEST_CELL else f"{c[: _WIDEST_CELL - 1]}…" for c in cells]
