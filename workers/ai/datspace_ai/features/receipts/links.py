"""Makes and ends the links that open one receipt for a time."""

import secrets
from dataclasses import dataclass
from typing import Annotated

from pydantic import Field

from datspace_ai.features.receipts.ids import ReceiptIds
from datspace_ai.features.receipts.reading import no_receipt
from datspace_ai.features.receipts.receipt_screen import PATH, ReceiptScreen
from datspace_ai.features.receipts.sharing import LIVE_LINKS
from datspace_ai.ports import Clock
from datspace_ai.storage.store import SHARES, Store
from datspace_ai.storage.withdrawals import Withdrawals
from datspace_ai.web.bearers import fingerprint
from datspace_ai.web.http import Reply, Request
from datspace_ai.web.views import View, see_other
from datspace_contract.core.model import Model, Whole
from datspace_contract.ledger.events import timestamp
from datspace_contract.receipts.models import MAX_SHARE_SECONDS
from datspace_contract.registry.action import Action, Command, Flag, InConsole
from datspace_contract.registry.extension import Extension
from datspace_contract.registry.lines import Line, Note
from datspace_contract.registry.network import Network

_DAYS = Flag("--days", 86_400, "Until the link expires.")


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
    id: Annotated[str, ReceiptIds],
    wanted: Share,
    request: Request,
    network: Network,
    store: Store,
    clock: Clock,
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


async def unshare(
    id: Annotated[str, ReceiptIds], store: Store, clock: Clock, withdrawals: Withdrawals
) -> Ended:
    """End every link to a receipt."""
    await _require_receipt(store, id)
    query = f"DELETE {LIVE_LINKS} RETURNING fingerprint"
    ended = await store.rows(query, id, timestamp(clock.now()))
    await withdrawals.record("shares", [row["fingerprint"] for row in ended])
    return Ended(len(ended))


async def _require_receipt(store: Store, id: str) -> None:
    if not await store.rows("SELECT id FROM invocations WHERE id = ?", id):
        raise no_receipt(id)


async def _show_once(result: Link, id: Annotated[str, ReceiptIds], screen: ReceiptScreen) -> View:
    return await screen.view(id, link=("A link to this receipt", result.url))


def _back(id: Annotated[str, ReceiptIds]) -> Reply:
    return see_other(PATH.format(id=id), "No link opens this receipt now.")


def _lines(link: Link) -> list[Line]:
    return [Note(f"Anyone with it can read this receipt until {link.expires_at}."), link.url]


_HELP = "Print a link that opens one receipt for a time."
SHARE = Action(
    "POST",
    "/admin/receipts/{id}/links",
    share,
    commands=[Command("share", _lines, help=_HELP, flags={"expires_in": _DAYS})],
    console=InConsole(f"{PATH}/share", _show_once),
)
UNSHARE = Action(
    "DELETE",
    SHARE.path,
    unshare,
    commands=[Command("share --revoke", lambda done: [f"Links ended: {done.ended}."])],
    console=InConsole(f"{PATH}/unshare", _back),
)
extension = Extension(actions=[SHARE, UNSHARE])
