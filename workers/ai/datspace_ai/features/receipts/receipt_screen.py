"""One receipt in the console, with its replay, its repair and the links that share it."""

from dataclasses import dataclass

from datspace_ai.calls.answers import Outcome
from datspace_ai.features.receipts.reading import Receipts
from datspace_ai.features.receipts.reruns import Reruns
from datspace_ai.features.receipts.sharing import Shares
from datspace_ai.features.receipts.token_screens import SCREEN
from datspace_ai.web.auth import Guard
from datspace_ai.web.forms import Form
from datspace_ai.web.http import Reply, Request, indented, parse_json
from datspace_ai.web.views import View, see_other
from datspace_contract.core.errors import Problem
from datspace_contract.core.validation import validated
from datspace_contract.receipts.models import Repair, Replay, Share
from datspace_contract.registry.extension import Extension
from datspace_contract.registry.network import Network
from datspace_contract.registry.routes import Route

_PATH = SCREEN + "/receipts/{id}"


@dataclass
class ReceiptScreen:
    network: Network
    receipts: Receipts
    shares: Shares
    guard: Guard

    async def view(
        self, id: str, form: Form | None = None, problem: Problem | None = None, link: str = ""
    ) -> View:
        """`form` is a repair that was refused, and `link` one that was just made."""
        receipt = await self.receipts.read(id, self.guard.owner)
        arguments = (receipt.request_full or {}).get("arguments", {})
        tool = self.network.every_tool.get(receipt.tool)
        values = {
            "receipt": receipt,
            "form": form or Form({"tool": [receipt.tool], "arguments": [indented(arguments)]}),
            "problem": problem,
            "tools": list(self.network.every_tool),
            "only_reads": bool(tool and tool.read_only),
            "link": link,
            "shared_until": await self.shares.expiries(id),
        }
        return View(
            "receipts/receipt.html", receipt.tool, values, problem.status if problem else 200
        )


async def receipt_screen(id: str, screen: ReceiptScreen) -> View:
    """A receipt."""
    return await screen.view(id)


async def replay_by_form(id: str, request: Request, reruns: Reruns, guard: Guard) -> Reply:
    """Runs a call again. The page has asked twice, where that does more than read."""
    outcome = await reruns.replay(id, Replay(confirm=True), guard.owner, request)
    return _to_new_receipt(outcome, "replay")


async def repair_by_form(
    id: str, form: Form, request: Request, reruns: Reruns, screen: ReceiptScreen, guard: Guard
) -> Reply | View:
    """Runs a corrected call in place of a failed one."""
    try:
        given = {"arguments": _arguments(form.text("arguments")), "tool": form.text("tool") or None}
        outcome = await reruns.repair(id, validated(Repair, given, "repair"), guard.owner, request)
    except Problem as problem:
        return await screen.view(id, form, problem)
    return _to_new_receipt(outcome, "repair")


async def share_by_form(
    id: str, form: Form, request: Request, shares: Shares, screen: ReceiptScreen
) -> View:
    """Makes a link to a receipt, and shows it once."""
    url, _ = await shares.make(id, form.read(Share, "a link"), request)
    return await screen.view(id, link=url)


async def unshare_by_form(id: str, shares: Shares) -> Reply:
    """Ends every link to a receipt."""
    await shares.end(id)
    return see_other(_PATH.format(id=id), "No link opens this receipt now.")


def _arguments(text: str) -> object:
    try:
        return parse_json(text.encode())
    except Problem as problem:
        message = problem.message.replace("The body is", "The arguments are")
        fix = 'Write them as {"slug": "…"}, with straight quotes.'
        raise Problem("invalid_input", message, fix) from None


def _to_new_receipt(outcome: Outcome, verb: str) -> Reply:
    failure = outcome.answer if isinstance(outcome.answer, Problem) else None
    if failure and not outcome.receipt:
        raise failure
    notice = f"The {verb} failed. {failure.message}" if failure else f"This is the {verb}."
    return see_other(_PATH.format(id=outcome.receipt), notice)


extension = Extension(
    routes=[
        Route("GET", _PATH, receipt_screen, access="session", action="read"),
        Route("POST", f"{_PATH}/replay", replay_by_form, access="session", action="replay"),
        Route("POST", f"{_PATH}/repair", repair_by_form, access="session", action="repair"),
        Route("POST", f"{_PATH}/share", share_by_form, access="session", action="share"),
        Route("POST", f"{_PATH}/unshare", unshare_by_form, access="session", action="unshare"),
    ]
)
