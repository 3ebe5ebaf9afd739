"""The owner's actions on rules: identity, preferences and bans. The Inbox enforces the bans."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated, Literal
from urllib.parse import quote

from pydantic import Field, ValidationInfo, field_validator

from datspace_ai.features.inbox.lookup import MessageId, found_and_current
from datspace_ai.features.inbox.screens import INBOX, keep_typed, shown_again
from datspace_ai.features.ledger.routes import refuse_while_restoring
from datspace_ai.storage.withdrawals import Withdrawals
from datspace_ai.web.forms import Form
from datspace_ai.web.http import Reply, Request, positive
from datspace_ai.web.views import View, back_to, see_other
from datspace_contract.core.errors import Problem, echo
from datspace_contract.core.mailbox import ascii_domain, banned_as, read_mailbox
from datspace_contract.core.model import DOMAIN_PATTERN, Model, Trimmed
from datspace_contract.core.remote import Remote
from datspace_contract.core.validation import validated
from datspace_contract.inbox.api import Rule, RulesApi
from datspace_contract.inbox.conversations import ConversationsApi
from datspace_contract.registry.action import Action, Argument, Command, InConsole
from datspace_contract.registry.extension import Extension
from datspace_contract.registry.lines import Line, Note, Table

_BANS = f"{INBOX}/bans"


class NewRule(Model):
    kind: Literal["identity", "preference", "ban"] = Field(
        description="identity, preference or ban."
    )
    text: Annotated[str, Field(min_length=1, max_length=2000), Trimmed] = Field(
        description="The rule. For a ban, an address or a domain."
    )

    @field_validator("text")
    @classmethod
    def _check_ban(cls, text: str, info: ValidationInfo) -> str:
        if info.data.get("kind") != "ban":
            return text
        name = text.removeprefix("*").removeprefix("@")
        if re.fullmatch(DOMAIN_PATTERN, name.lower()):
            return name.lower()
        # In the form that a message's address is given, however either was typed.
        try:
            return (read_mailbox(name).address if "@" in name else ascii_domain(name)).lower()
        except ValueError:
            raise ValueError("must be one email address or one domain, for a ban") from None


@dataclass(frozen=True)
class Rules:
    rules: list[Rule]


@dataclass(frozen=True)
class Added:
    rule: Rule


@dataclass(frozen=True)
class Retired:
    rule: Rule
    # The wider bans that stay in force.
    stillBannedBy: list[int]


async def rules(inbox: Remote[RulesApi]) -> Rules:
    """List every rule, oldest first."""
    return Rules(await inbox.call(RulesApi.rules))


async def add(
    wanted: NewRule, request: Request, inbox: Remote[RulesApi], withdrawals: Withdrawals
) -> Added:
    """Append a rule, unless the same one is in force."""
    # A new entry would fork the chain that a restore is loading.
    await refuse_while_restoring(withdrawals.ledger)
    added = await inbox.call(RulesApi.add_rule, wanted.kind, wanted.text)
    if wanted.kind == "ban":
        await withdrawals.record_change("bans", wanted.text)
    request.subject = str(added.seq)
    return Added(added)


async def ban(
    id: MessageId,
    request: Request,
    conversations: Remote[ConversationsApi],
    inbox: Remote[RulesApi],
    withdrawals: Withdrawals,
) -> Added:
    """Refuse further messages with this one's address. `rule retire` undoes it."""
    found = found_and_current(id, await conversations.call(ConversationsApi.conversation, id))
    rule = validated(NewRule, {"kind": "ban", "text": found.reply_to}, "the ban")
    return await add(rule, request, inbox, withdrawals)


async def retire(seq: str, inbox: Remote[RulesApi], withdrawals: Withdrawals) -> Retired:
    """Append an entry that ends the rule with this number."""
    await refuse_while_restoring(withdrawals.ledger)
    rule = await inbox.call(RulesApi.retire_rule, positive(seq) or 0)
    if not rule:
        fix = "`datspace rule list` gives each one's number."
        raise Problem("not_found", f"There is no rule {echo(seq)}.", fix)
    if rule.kind != "ban":
        return Retired(rule, [])
    bans = [r for r in await inbox.call(RulesApi.rules) if r.kind == "ban" and not r.retired_by]
    if all(other.text != rule.text for other in bans):
        await withdrawals.record_change("lifted-bans", rule.text)
    return Retired(rule, [other.seq for other in bans if other.text in banned_as(rule.text)])


def _lines(*rules: Rule) -> Iterator[Line]:
    yield Table(
        (rule.seq, rule.at[:10], "retired" if rule.retired_by else "in force", rule.kind, rule.text)
        for rule in rules
    )


def _retired_lines(retired: Retired) -> Iterator[Line]:
    yield from _lines(retired.rule)
    for seq in retired.stillBannedBy:
        yield Note(f"Rule {seq} still bans {retired.rule.text}.")


def _ban_lines(added: Added) -> Iterator[Line]:
    yield f"Banned {added.rule.text} by rule {added.rule.seq}"


async def _after_ban(id: MessageId, form: Form, inbox: Remote[ConversationsApi]) -> Reply:
    return see_other(f"{INBOX}/{quote(id, '')}", f"Banned.{await keep_typed(form, inbox)}")


def _bans_screen(result: Rules) -> View:
    bans = [rule for rule in reversed(result.rules) if rule.kind == "ban" and not rule.retired_by]
    return View("inbox/bans.html", "Bans", {"bans": bans})


def _lifted(retired: Retired) -> str:
    """Names no address, which a cookie would hold."""
    return "That ban is lifted" + (", but a wider one stays." if retired.stillBannedBy else ".")


_ADD = Command("rule add", lambda added: _lines(added.rule), arguments=["kind", "text"], rest=True)
_NUMBER = Argument("number", "The rule's number in `rule list`.", is_number=True)
ADD = Action("POST", "/admin/rules", add, trail="rule", commands=[_ADD])
RETIRE = Action(
    "POST",
    "/admin/rules/{seq}/retire",
    retire,
    trail="retire rule",
    commands=[Command("rule retire", _retired_lines, shown_as={"seq": _NUMBER})],
    console=InConsole(_BANS + "/{seq}/lift", back_to(_BANS, _lifted)),
)
extension = Extension(
    actions=[
        Action(
            "GET",
            "/admin/rules",
            rules,
            commands=[Command("rule list", lambda found: _lines(*found.rules))],
            console=InConsole(_BANS, _bans_screen),
        ),
        ADD,
        Action(
            "POST",
            "/admin/conversations/{id}/ban",
            ban,
            trail="rule",
            commands=[Command("message ban", _ban_lines)],
            console=InConsole(f"{INBOX}/{{id}}/ban", _after_ban, refused=shown_again),
        ),
        RETIRE,
    ]
)
