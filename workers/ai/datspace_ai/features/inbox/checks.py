"""The inbox's lines in Health: whether messages are taken and mailed, and the rules are whole."""

from datspace_ai.ports import Settings
from datspace_contract.core.remote import Remote
from datspace_contract.inbox.api import MessagesApi, RulesApi
from datspace_contract.owner.console import Finding
from datspace_contract.registry.extension import Extension
from datspace_contract.registry.network import Network

_NEWEST_MESSAGES = 3


async def check_inbox(
    network: Network, inbox: Remote[MessagesApi], rules: Remote[RulesApi], settings: Settings
) -> list[Finding]:
    return [_messages(settings), await _mail(network, inbox, settings), await _rules(rules)]


def _messages(settings: Settings) -> Finding:
    if settings.get("SENDER_SALT"):
        return Finding("Messages", "ok", "The Inbox takes messages.")
    detail = "Every message is refused, because SENDER_SALT is not set."
    fix = "SENDER_SALT=$(openssl rand -hex 32) datspace deploy"
    return Finding("Messages", "failing", detail, fix)


async def _mail(network: Network, inbox: Remote[MessagesApi], settings: Settings) -> Finding:
    to, detail = settings.get("INBOX_TO"), "Messages are stored, and not mailed to you."
    if not network.site.mail_sender:
        fix = "Name a sender as mail_sender in site.toml and under send_email in wrangler.toml."
        return Finding("Mail", "off", detail, fix)
    if not to:
        return Finding("Mail", "off", detail, "INBOX_TO=you@example.com datspace deploy")
    newest = await inbox.call(MessagesApi.list, _NEWEST_MESSAGES)
    tried = [m.delivery for m in newest if m.delivery and m.delivery.attempts]
    if tried and tried[0].error:
        fix = f"In Cloudflare, set the sender's domain up for mail, and verify {to}."
        return Finding("Mail", "failing", f"The last mail failed: {tried[0].error}", fix)
    return Finding("Mail", "ok", f"Messages are mailed to {to}.")


async def _rules(rules: Remote[RulesApi]) -> Finding:
    verdict = await rules.call(RulesApi.verify_rules)
    if verdict.ok:
        return Finding("Rules", "ok", "Their chain is whole.")
    fix = "Restore an export from before that into a new network."
    return Finding("Rules", "failing", f"Their chain breaks at entry {verdict.brokenAt}.", fix)


extension = Extension(checks={"Inbox": check_inbox})
