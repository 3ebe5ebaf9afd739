"""The Ledger's lines in Health: whether it is signed, and how full it is."""

from datspace_ai.features.ledger.routes import Notary, accepted
from datspace_ai.features.ledger.tiles import room_used, storage
from datspace_ai.ports import Blobs
from datspace_ai.web.template_filters import counted
from datspace_contract.core.remote import Remote
from datspace_contract.ledger.api import LedgerApi
from datspace_contract.owner.console import Finding


async def check_checkpoints(notary: Notary) -> list[Finding]:
    accepted(await notary.ledger.call(LedgerApi.checkpoint))
    if notary.has_key:
        detail = f"The Ledger's checkpoint is signed as {(await notary.key()).name}."
        return [Finding("Checkpoints", "ok", detail)]
    detail = "They are not signed, so a reader cannot prove that the Ledger was rewritten."
    fix = "LEDGER_KEY=$(openssl rand -hex 32) datspace deploy"
    return [Finding("Checkpoints", "off", detail, fix)]


async def check_storage(ledger: Remote[LedgerApi], blobs: Blobs) -> list[Finding]:
    size = await storage(ledger, blobs)
    if size.warning:
        return [Finding("Ledger", "warning", size.warning, size.fix)]
    used = f"{room_used(size.bytes)} that an object holds"
    detail = f"It has {counted(size.events, 'event')}, in {used}."
    if size.archived:
        detail += f" The first {size.archived:,} are in R2."
    return [Finding("Ledger", "ok", detail)]
