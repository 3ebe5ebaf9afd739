"""The routes of the owner's rules. The Inbox stores and enforces them."""

from datspace_ai.features.ledger.routes import problem_for
from datspace_ai.storage.withdrawals import Withdrawals
from datspace_ai.web.http import Json, Request, positive
from datspace_contract.core.errors import Problem, echo
from datspace_contract.core.mailbox import banned_as
from datspace_contract.core.remote import Refused, Remote, plain
from datspace_contract.inbox.api import RulesApi
from datspace_contract.inbox.rules import NewRule
from datspace_contract.ledger.api import LedgerApi
from datspace_contract.registry.extension import Extension
from datspace_contract.registry.routes import Route


async def rules(inbox: Remote[RulesApi]) -> Json:
    """The rules."""
    return {"rules": plain(await inbox.call(RulesApi.rules))}


async def add(
    rule: NewRule, request: Request, inbox: Remote[RulesApi], withdrawals: Withdrawals
) -> Json:
    """Appends a rule, unless the same one is in force."""
    await _refuse_while_restoring(withdrawals.ledger)
    added = await inbox.call(RulesApi.add_rule, rule.kind, rule.text)
    if rule.kind == "ban":
        await withdrawals.record_change("bans", rule.text)
    request.subject = str(added.seq)
    return {"rule": plain(added)}


async def retire(seq: str, inbox: Remote[RulesApi], withdrawals: Withdrawals) -> Json:
    """Appends an entry that retires a rule. `stillBannedBy` lists wider bans that stay."""
    await _refuse_while_restoring(withdrawals.ledger)
    if rule := await inbox.call(RulesApi.retire_rule, positive(seq) or 0):
        names = banned_as(rule.text) if rule.kind == "ban" else set()
        bans = [r for r in await inbox.call(RulesApi.rules) if r.kind == "ban" and not r.retired_by]
        if rule.kind == "ban" and all(ban.text != rule.text for ban in bans):
            await withdrawals.record_change("lifted-bans", rule.text)
        return {"rule": plain(rule), "stillBannedBy": [r.seq for r in bans if r.text in names]}
    raise Problem("not_found", f"There is no rule {echo(seq)}.", "GET /admin/rules lists them.")


async def _refuse_while_restoring(ledger: Remote[LedgerApi]) -> None:
    # A new entry would fork the chain that a restore is loading.
    if await ledger.call(LedgerApi.restoring):
        raise problem_for(Refused("restoring"))


extension = Extension(
    routes=[
        Route("GET", "/admin/rules", rules, access="owner"),
        Route("POST", "/admin/rules", add, NewRule, access="owner", action="rule"),
        Route("POST", "/admin/rules/{seq}/retire", retire, access="owner", action="retire rule"),
    ]
)
