"""The inbox's public routes. Its tools are in the contract."""

from datspace_ai.features.inbox import contact
from datspace_contract.core.remote import Remote, plain
from datspace_contract.inbox.api import RulesApi
from datspace_contract.inbox.rules import RulesCheck
from datspace_contract.registry.extension import Extension
from datspace_contract.registry.routes import Route


async def verify_rules(inbox: Remote[RulesApi]) -> RulesCheck:
    return RulesCheck(**plain(await inbox.call(RulesApi.verify_rules)))


VERIFY_RULES = Route(
    "GET",
    "/api/rules/verify",
    verify_rules,
    output=RulesCheck,
    summary="Checks the rules' chain.",
    limit="AGENT_LIMIT",
)
extension = Extension(routes=[*contact.extension.routes, VERIFY_RULES])
