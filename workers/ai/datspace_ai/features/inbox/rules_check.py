"""The check of the rules' chain, which anyone may ask for."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from datspace_contract.core.model import Model
from datspace_contract.core.remote import Remote, plain
from datspace_contract.inbox.api import RulesApi
from datspace_contract.registry.action import Action, Command
from datspace_contract.registry.extension import Extension

if TYPE_CHECKING:
    from datspace_contract.registry.lines import Line


class RulesCheck(Model):
    ok: bool
    brokenAt: int | None = None
    entries: int
    head: str


async def verify_rules(inbox: Remote[RulesApi]) -> RulesCheck:
    return RulesCheck(**plain(await inbox.call(RulesApi.verify_rules)))


def _lines(check: RulesCheck) -> Iterator["Line"]:
    # Only the command prints, so the Worker's start does not load this.
    from datspace_contract.registry.lines import Failed

    if check.ok:
        yield f"The chain holds: {check.entries} entries, ending in {check.head}"
    else:
        yield Failed(f"The rules' chain breaks at entry {check.brokenAt}.")


_HELP = "Ask the network to rehash its rules. Needs no token, and shows no contents."
VERIFY_RULES = Action(
    "GET",
    "/api/rules/verify",
    verify_rules,
    commands=[Command("rule verify", _lines, help=_HELP)],
    access="public",
    limit="AGENT_LIMIT",
    summary="Checks the rules' chain.",
)
extension = Extension(actions=[VERIFY_RULES])
