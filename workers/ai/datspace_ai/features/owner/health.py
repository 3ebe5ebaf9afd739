"""Health: what is set up and what is missing, each with its fix."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Protocol

from datspace_ai.features.owner import checks
from datspace_ai.web.services import Services
from datspace_ai.web.views import screen
from datspace_contract.core.errors import Problem
from datspace_contract.owner.console import Finding
from datspace_contract.registry.action import Action, Command, InConsole
from datspace_contract.registry.extension import Extension
from datspace_contract.registry.lines import Failed, Line, Paragraph
from datspace_contract.registry.network import Network

_WORST_FIRST = ("failing", "warning", "off", "ok")


class Check(Protocol):
    """A service that an extension names in its `checks`."""

    async def findings(self) -> list[Finding]:
        """A Problem that it raises is shown as a failure."""


@dataclass(frozen=True)
class Health:
    findings: list[Finding]


async def health(network: Network, services: Services) -> Health:
    """Show what is set up and what is missing, worst first, each with its fix."""
    found = []
    for name, service in network.registry.checks().items():
        check: Check = services.get(service)
        try:
            found += await check.findings()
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
        )
    ],
    checks={"Secrets": checks.SecretsCheck, "Limits": checks.LimitsCheck},
)
