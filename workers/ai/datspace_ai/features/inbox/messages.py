"""The owner's side of the Inbox: reading messages, and erasing one."""

from datspace_ai.features.backup.bucket import Backups
from datspace_ai.features.inbox.erasing import Eraser
from datspace_ai.web.http import Json
from datspace_contract.core.errors import Problem, echo
from datspace_contract.core.remote import Remote, plain
from datspace_contract.inbox.api import MessagesApi
from datspace_contract.inbox.requests import Sender
from datspace_contract.owner.admin import Erasures, MessagesQuery
from datspace_contract.registry.extension import Extension
from datspace_contract.registry.routes import Route


async def messages(query: MessagesQuery, inbox: Remote[MessagesApi]) -> Json:
    """Messages with their `delivery`, newest first."""
    found = await inbox.call(MessagesApi.list, query.limit + 1, query.before)
    shown = found[: query.limit]
    page = {"messages": plain(shown)}
    if len(found) > len(shown):
        page["nextBefore"] = f"{shown[-1].at}_{shown[-1].id}"
    return page


async def erase(id: str, eraser: Eraser, backups: Backups) -> Json:
    """Erases a message with its follow-ups and replies, and their receipts' payloads."""
    erased = await eraser.message(id)
    if erased is None:
        fix = "GET /admin/messages gives each message's id."
        raise Problem("not_found", f"There is no message {echo(id)}.", fix)
    holders = await backups.holding(erased.since)
    return {"deleted": id, "erasedReceipts": erased.receipts, "backups": plain(holders)}


async def erase_sender(sender: Sender, eraser: Eraser, backups: Backups) -> Json:
    """Erases up to 20 messages with this `reply_to`. While `more` is true, ask again."""
    done = await eraser.sender(sender.reply_to)
    receipts = done.erased.receipts if done.erased else []
    holders = await backups.holding(done.erased.since) if done.erased else []
    return {
        "deleted": done.messages,
        "erasedReceipts": receipts,
        "backups": plain(holders),
        "more": done.more,
    }


async def erase_receipts(wanted: Erasures, eraser: Eraser, backups: Backups) -> Json:
    """Erases the payloads of these receipts."""
    erased = await eraser.receipts(wanted.receipts)
    holders = await backups.holding(await eraser.oldest(erased)) if erased else []
    return {"erasedReceipts": erased, "backups": plain(holders)}


extension = Extension(
    routes=[
        Route("GET", "/admin/messages", messages, MessagesQuery, access="deployer", action="read"),
        Route("DELETE", "/admin/messages/{id}", erase, access="owner"),
        # A POST, so that the address is in no URL.
        Route("POST", "/admin/senders/erase", erase_sender, Sender, access="owner"),
        Route("POST", "/admin/erasures", erase_receipts, Erasures, access="owner"),
    ]
)
