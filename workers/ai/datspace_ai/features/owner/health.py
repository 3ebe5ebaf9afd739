"""Health: what is set up and what is missing, each with its fix. Each feature adds its checks."""

from collections.abc import Iterator
from dataclasses import dataclass

from datspace_ai.ports import Limiter, Settings
from datspace_ai.web.bearers import SECRETS
from datspace_ai.web.services import Services
from datspace_ai.web.views import screen
from datspace_contract.core.errors import Problem
from datspace_contract.owner.console import Finding
from datspace_contract.registry.action import Action, Command, InConsole
from datspace_contract.registry.as_tool import AsTool
from datspace_contract.registry.extension import Extension
from datspace_contract.registry.lines import Failed, Line, Paragraph
from datspace_contract.registry.network import Network
from datspace_contract.registry.outside import HOW_TO_SET, Secrets
from datspace_contract.registry.routes import LONG_TOKEN_LENGTH

_LIMITS = ("AGENT_LIMIT", "FEED_LIMIT")
_WORST_FIRST = ("failing", "warning", "off", "ok")


async def check_secrets(settings: Settings) -> list[Finding]:
    tokens = {name: (settings.get(name) or "").strip() for name in SECRETS["deployer"]}
    fix = "datspace rotate {}"
    if tokens["DEPLOY_TOKEN"] == tokens["OWNER_TOKEN"]:
        detail = "DEPLOY_TOKEN is the same as OWNER_TOKEN, so CI can do all that you can."
        return [Finding("Secrets", "warning", detail, fix.format("OWNER_TOKEN"))]
    detail = f"It is under {LONG_TOKEN_LENGTH} characters, so wrong guesses can lock it out."
    short = [
        Finding(name, "warning", detail, fix.format(name))
        for name, token in tokens.items()
        if 0 < len(token) < LONG_TOKEN_LENGTH
    ]
    return short or [Finding("Secrets", "ok", "The tokens are too long to guess.")]


async def check_declared(network: Network, settings: Settings) -> list[Finding]:
    secrets = Secrets(settings.get, network.registry.secrets)
    return [
        Finding(name, "failing", f"An extension needs this secret, which {fault}.", HOW_TO_SET)
        if (fault := secrets.fault_of(name))
        else Finding(name, "ok", "An extension needs this secret, and it is set.")
        for name in network.registry.secrets
    ]


async def check_limits(limiter: Limiter) -> list[Finding]:
    if missing := [limit for limit in _LIMITS if not limiter.has(limit)]:
        detail = f"These are not bound: {', '.join(missing)}."
        fix = "Add them under ratelimits in wrangler.toml."
        return [Finding("Rate limits", "warning", detail, fix)]
    return [Finding("Rate limits", "ok", "Each address and each token is counted.")]


@dataclass(frozen=True)
class Health:
    findings: list[Finding]


async def health(network: Network, services: Services) -> Health:
    """Show what is set up and what is missing, worst first, each with its fix."""
    found = []
    for name, check in network.registry.checks().items():
        try:
            found += await services.call(check)
        except Problem as problem:
            found.append(Finding(name, "failing", problem.message, problem.fix))
    return Health(sorted(found, key=lambda finding: _WORST_FIRST.index(finding.state)))


def _lines(health: Health) -> Iterator[Line]:
    for finding in health.findings:
        yield Paragraph(f"{finding.name}: {finding.detail}", f"{finding.state:9}")
        if finding.fix:
            yield f"{'':9}Fix: {finding.fix}"
    if failing := [each.name for each in health.findings if each.state == "failing"]:
        yield Failed(f"Failing: {', '.join(failing)}.")


extension = Extension(
    actions=[
        Action(
            "GET",
            "/admin/health",
            health,
            commands=[Command("health", _lines)],
            console=InConsole(
                "/console/health", screen("owner/health.html", "Health"), menu="Health"
            ),
            tool=AsTool("get_health", "insights"),
        )
    ],
    checks={"Secrets": check_secrets, "Extensions": check_declared, "Limits": check_limits},
)
