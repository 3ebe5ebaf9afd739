"""One receipt as the console and the commands show it, with its replay and its repair."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated

from datspace_ai.features.receipts.ids import ReceiptIds
from datspace_ai.features.receipts.reading import Receipts
from datspace_ai.features.receipts.reruns import repair, replay
from datspace_ai.features.receipts.routes import OF_A_TOKEN
from datspace_ai.features.receipts.sharing import LIVE_LINKS
from datspace_ai.ports import Clock
from datspace_ai.storage.store import Store
from datspace_ai.web.auth import Guard
from datspace_ai.web.forms import Form
from datspace_ai.web.http import Reply, indented
from datspace_ai.web.views import View, see_other
from datspace_contract.core.errors import Problem
from datspace_contract.ledger.events import timestamp
from datspace_contract.receipts.models import RECEIPT_HEADER, Receipt, Rerun
from datspace_contract.registry.action import Action, Command, InConsole
from datspace_contract.registry.extension import Extension
from datspace_contract.registry.lines import Block, Heading, Line, Note, Paragraph, Table
from datspace_contract.registry.network import Network
from datspace_contract.registry.routes import Route

PATH = "/console/tokens/receipts/{id}"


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
            "problem": problem,
            "tools": list(self.network.every_tool),
            "only_reads": bool(tool and tool.read_only),
            "link": link,
            "shared_until": [row["expires_at"] for row in links],
        }
        status = problem.status if problem else 200
        return View("receipts/receipt.html", receipt.tool, values, status)


async def receipt_screen(id: Annotated[str, ReceiptIds], screen: ReceiptScreen) -> View:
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
    problem: Problem, id: Annotated[str, ReceiptIds], form: Form, screen: ReceiptScreen
) -> Reply | View:
    if failed := problem.headers.get(RECEIPT_HEADER):
        return see_other(PATH.format(id=failed), f"The call failed. {problem.message}")
    return await screen.view(id, form if form.fields else None, problem)


class _RerunAction(Action[Rerun]):
    """Its public route is in `routes.py`, which a token's holder loads without this module."""

    def routes(self) -> list[Route]:
        return [route for route in super().routes() if route.is_page]


extension = Extension(
    actions=[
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
