"""One receipt as the owner is shown it, with what is done from there: replay, repair and share."""

import secrets
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated

from pydantic import Field

from datspace_ai.features.receipts.ids import ReceiptId
from datspace_ai.features.receipts.reading import Receipts, no_receipt
from datspace_ai.features.receipts.reruns import repair, replay
from datspace_ai.features.receipts.routes import LIVE_LINKS, OF_A_TOKEN
from datspace_ai.ports import Clock
from datspace_ai.storage.store import SHARES, Store
from datspace_ai.storage.withdrawals import Withdrawals
from datspace_ai.web.auth import Guard
from datspace_ai.web.bearers import fingerprint
from datspace_ai.web.forms import Form
from datspace_ai.web.http import Reply, Request, indented
from datspace_ai.web.views import View, see_other
from datspace_contract.core.errors import Problem
from datspace_contract.core.model import Model, Whole
from datspace_contract.ledger.events import timestamp
from datspace_contract.receipts.models import MAX_SHARE_SECONDS, RECEIPT_HEADER, Receipt, Rerun
from datspace_contract.registry.action import Action, Command, Flag, InConsole
from datspace_contract.registry.extension import Extension
from datspace_contract.registry.lines import Block, Heading, Line, Note, Paragraph, Table
from datspace_contract.registry.network import Network
from datspace_contract.registry.routes import Route

PATH = "/console/tokens/receipts/{id}"
_DAYS = Flag("--days", 86_400, "Until the link expires.")


@dataclass
class ReceiptScreen:
    network: Network
    receipts: Receipts
    guard: Guard
    store: Store
    clock: Clock

    async def view(
        self,
        id: str,
        form: Form | None = None,
        problem: Problem | None = None,
        link: tuple[str, str] | None = None,
    ) -> View:
        """`form` is a repair that was refused. `link` is a label and an address to show once."""
        receipt = await self.receipts.read(id, self.guard.owner)
        arguments = (receipt.request_full or {}).get("arguments", {})
        tool = self.network.every_tool.get(receipt.tool)
        query = f"SELECT expires_at {LIVE_LINKS} ORDER BY 1"
        links = await self.store.rows(query, id, timestamp(self.clock.now()))
        values = {
            "receipt": receipt,
            "form": form or Form({"tool": [receipt.tool], "arguments": [indented(arguments)]}),
            "tools": list(self.network.every_tool),
            "only_reads": bool(tool and tool.read_only),
            "link": link,
            "shared_until": [row["expires_at"] for row in links],
        }
        return View("receipts/receipt.html", receipt.tool, values, problem)


async def receipt_screen(id: ReceiptId, screen: ReceiptScreen) -> View:
    """A receipt."""
    return await screen.view(id)


def receipt_lines(receipt: Receipt) -> Iterator[Line]:
    lineage = receipt.lineage
    yield from (Heading(receipt.id), Paragraph(receipt.story), "")
    yield Table((step.at, step.action, step.status, step.id) for step in receipt.events)
    if lineage.repaired_by:
        yield f"repaired by {lineage.repaired_by}"
    if lineage.replayed_by:
        yield f"replayed by {', '.join(lineage.replayed_by)}"
    if lineage.more_replays:
        yield f"and by {lineage.more_replays} more: add --replays-after {lineage.replayed_by[-1]}"
    for name in ("request_full", "response_full"):
        if payload := getattr(receipt, name):
            yield from ("", Heading(name), Block(indented(payload)))
    yield from ("", f"You can: {', '.join(receipt.verbs)}")
    if isinstance(receipt, Rerun) and receipt.key:
        yield Note(f"The message's key, shown only now: {receipt.key}")
        yield Note(f"Its conversation: {receipt.url}")


async def _to_new_receipt(result: Rerun, screen: ReceiptScreen) -> Reply | View:
    if result.url:
        return await screen.view(result.id, link=("The sender's link to the message", result.url))
    name = "replay" if result.lineage.replay_of else "repair"
    return see_other(PATH.format(id=result.id), f"This is the {name}.")


async def _refused(
    problem: Problem, id: ReceiptId, form: Form, screen: ReceiptScreen
) -> Reply | View:
    if failed := problem.headers.get(RECEIPT_HEADER):
        return see_other(PATH.format(id=failed), f"The call failed. {problem.message}")
    return await screen.view(id, form if "arguments" in form.fields else None, problem)


class Share(Model):
    expires_in: Annotated[int, Field(ge=1, le=MAX_SHARE_SECONDS, strict=True), Whole] = 7 * 86_400


@dataclass(frozen=True)
class Link:
    url: str
    expires_at: str


@dataclass(frozen=True)
class Ended:
    ended: int


async def share(
    id: ReceiptId, wanted: Share, request: Request, network: Network, store: Store, clock: Clock
) -> Link:
    """Make a link that opens one receipt for a time: 7 days, or `expires_in` seconds."""
    await _require_receipt(store, id)
    key, expires_at = secrets.token_urlsafe(24), timestamp(clock.now() + wanted.expires_in)
    await store.batch(
        ("DELETE FROM shares WHERE expires_at <= ?", [timestamp(clock.now())]),
        SHARES.insert(fingerprint=fingerprint(key), invocation_id=id, expires_at=expires_at),
    )
    origin = network.hosts.agents_origin(request.host, request.origin)
    # In the query, which Cloudflare's logs leave out.
    return Link(f"{origin}/receipts/{id}/shared?key={key}", expires_at)


async def unshare(id: ReceiptId, store: Store, clock: Clock, withdrawals: Withdrawals) -> Ended:
    """End every link to a receipt."""
    await _require_receipt(store, id)
    query = f"DELETE {LIVE_LINKS} RETURNING fingerprint"
    ended = await store.rows(query, id, timestamp(clock.now()))
    await withdrawals.record("shares", [row["fingerprint"] for row in ended])
    return Ended(len(ended))


async def _require_receipt(store: Store, id: str) -> None:
    if not await store.rows("SELECT id FROM invocations WHERE id = ?", id):
        raise no_receipt(id)


async def _show_once(result: Link, id: ReceiptId, screen: ReceiptScreen) -> View:
    return await screen.view(id, link=("A link to this receipt", result.url))


def _back(id: ReceiptId) -> Reply:
    return see_other(PATH.format(id=id), "No link opens this receipt now.")


def _link_lines(link: Link) -> list[Line]:
    return [Note(f"Anyone with it can read this receipt until {link.expires_at}."), link.url]


class _RerunAction(Action[Rerun]):
    """Its public route is in `routes.py`, which a token's holder loads without this module."""

    def routes(self) -> list[Route]:
        return [route for route in super().routes() if route.is_page]


_HELP = "Print a link that opens one receipt for a time."
SHARE = Action(
    "POST",
    "/admin/receipts/{id}/links",
    share,
    commands=[Command("share", _link_lines, help=_HELP, flags={"expires_in": _DAYS})],
    console=InConsole(f"{PATH}/share", _show_once),
)
UNSHARE = Action(
    "DELETE",
    SHARE.path,
    unshare,
    commands=[Command("share --revoke", lambda done: [f"Links ended: {done.ended}."])],
    console=InConsole(f"{PATH}/unshare", _back),
)
extension = Extension(
    actions=[
        SHARE,
        UNSHARE,
        _RerunAction(
            "POST",
            "/receipts/{id}/replay",
            replay,
            commands=[Command("replay", receipt_lines)],
            console=InConsole(f"{PATH}/replay", _to_new_receipt, refused=_refused),
            **OF_A_TOKEN,
        ),
        _RerunAction(
            "POST",
            "/receipts/{id}/repair",
            repair,
            commands=[Command("repair", receipt_lines, arguments=["arguments"])],
            console=InConsole(f"{PATH}/repair", _to_new_receipt, refused=_refused),
            **OF_A_TOKEN,
        ),
    ],
    routes=[Route("GET", PATH, receipt_screen, access="session", action="read")],
)
