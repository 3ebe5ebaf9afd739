"""What a deploy asks: which code is running, and to record it."""

from contextlib import suppress
from dataclasses import dataclass, field
from typing import Annotated

from pydantic import Field

from datspace_ai.features.backup.bucket import Backups
from datspace_ai.features.ledger import checks
from datspace_ai.features.ledger.routes import accepted
from datspace_ai.features.reviews.queue import ReviewQueue
from datspace_ai.ports import Settings
from datspace_ai.storage.store import Store
from datspace_ai.web.http import Request
from datspace_ai.web.router import no_route
from datspace_contract.content.catalog import Catalog
from datspace_contract.core.errors import Problem
from datspace_contract.core.model import Model
from datspace_contract.core.remote import Remote
from datspace_contract.ledger.api import EventRow, LedgerApi
from datspace_contract.registry.action import Action
from datspace_contract.registry.extension import Extension
from datspace_contract.registry.routes import Route

COMMIT_PATTERN = r"^[0-9a-f]{7,40}$"


class Deploy(Model):
    commit: Annotated[str, Field(pattern=COMMIT_PATTERN)]


@dataclass(frozen=True)
class Running:
    """A deploy reads it from the Worker that it replaces, so any further field needs a default."""

    worker: str
    ledger: str
    entries: list[str] | None = None


@dataclass(frozen=True)
class QueuedReviews:
    queued: int | None = None
    problem: str | None = None


@dataclass(frozen=True)
class Recorded:
    event: EventRow
    published: list[EventRow] = field(default_factory=list)
    reviews: QueuedReviews | None = None


async def version(
    request: Request, ledger: Remote[LedgerApi], store: Store, settings: Settings, catalog: Catalog
) -> Running:
    """The commit that the Worker and the Ledger each run. `?entries` adds each entry's name."""
    # A deploy polls this route, so the first call with a token finds the tables ready.
    with suppress(Problem):
        await store.migrate()
    try:
        running = await ledger.call(LedgerApi.version)
    except Problem:
        running = "unknown"
    entries = list(catalog.hashes()) if "entries" in request.parameters else None
    return Running(settings.get("COMMIT") or "dev", running, entries)


async def deploy(
    wanted: Deploy,
    catalog: Catalog,
    ledger: Remote[LedgerApi],
    queue: ReviewQueue,
    backups: Backups,
) -> Recorded:
    """Records the deploy unless it is the newest, and a `publish` for each changed entry."""
    recorded = accepted(await ledger.call(LedgerApi.deploy, wanted.commit, catalog.hashes()))
    await backups.start_daily()
    reviews = None
    if catalog.bundle.site.reviews.on_deploy:
        try:
            reviews = QueuedReviews(await queue.add_changed())
        except Problem as problem:
            # The deploy stands, and the next one queues these entries.
            reviews = QueuedReviews(problem=problem.message)
    return Recorded(recorded.event, recorded.published, reviews)


RUNNING = Action("GET", "/admin/version", version, access="deployer")
RECORD_DEPLOY = Action("POST", "/admin/deploy", deploy, access="deployer")
extension = Extension(
    actions=[RUNNING, RECORD_DEPLOY],
    routes=[Route("GET", "/admin/*", no_route, any_method=True)],
    checks={"Ledger": checks.check_checkpoints, "Storage": checks.check_storage},
)
