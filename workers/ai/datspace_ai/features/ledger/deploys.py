"""What CI asks: which code is running, and to record it."""

from contextlib import suppress

from datspace_ai.features.backup.bucket import Backups
from datspace_ai.features.ledger.routes import problem_for
from datspace_ai.features.reviews.queue import ReviewQueue
from datspace_ai.ports import Settings
from datspace_ai.storage.store import Store
from datspace_ai.web.http import Json, Request
from datspace_ai.web.router import no_route
from datspace_contract.content.catalog import Catalog
from datspace_contract.core.errors import Problem
from datspace_contract.core.remote import Refused, Remote
from datspace_contract.ledger.api import LedgerApi
from datspace_contract.owner.admin import Deploy
from datspace_contract.registry.extension import Extension
from datspace_contract.registry.routes import Route


async def version(
    request: Request, ledger: Remote[LedgerApi], store: Store, settings: Settings, catalog: Catalog
) -> Json:
    """The commit that the Worker and the Ledger each run. `?entries` adds each entry's name."""
    # A deploy polls this route, so the first call with a token finds the tables ready.
    with suppress(Problem):
        await store.migrate()
    try:
        running = await ledger.call(LedgerApi.version)
    except Problem:
        running = "unknown"
    reply: Json = {"worker": settings.get("COMMIT") or "dev", "ledger": running}
    if "entries" in request.parameters:
        reply["entries"] = list(catalog.hashes())
    return reply


async def deploy(
    wanted: Deploy,
    catalog: Catalog,
    ledger: Remote[LedgerApi],
    queue: ReviewQueue,
    backups: Backups,
) -> Json:
    """Records the deploy unless it is the newest, and a `publish` for each changed entry."""
    recorded = await ledger.call(LedgerApi.deploy, wanted.commit, catalog.hashes())
    if isinstance(recorded, Refused):
        raise problem_for(recorded)
    await backups.start_daily()
    reply: Json = {"event": recorded.event, "published": recorded.published}
    if catalog.bundle.site.reviews.on_deploy:
        try:
            reply["reviews"] = {"queued": await queue.add_changed()}
        except Problem as problem:
            # The deploy stands, and the next one queues these entries.
            reply["reviews"] = {"problem": problem.message}
    return reply


extension = Extension(
    routes=[
        Route("GET", "/admin/version", version, access="deployer"),
        Route("POST", "/admin/deploy", deploy, Deploy, access="deployer"),
        Route("GET", "/admin/*", no_route, any_method=True),
    ]
)
