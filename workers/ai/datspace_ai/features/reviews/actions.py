"""What the owner does with reviews: run, queue, list and read them."""

from dataclasses import dataclass
from typing import Annotated, Any

from datspace_ai.features.reviews import entries_screen, screens
from datspace_ai.features.reviews.kept import KeptReviews, ReviewIds, entry_named, id_named
from datspace_ai.features.reviews.queue import JOB, QueueState, ReviewQueue
from datspace_ai.features.reviews.reviewer import Reviewer, Run
from datspace_ai.features.reviews.screens import PATH
from datspace_ai.ports import Models
from datspace_ai.web.http import Request
from datspace_ai.web.views import back_to
from datspace_contract.content.catalog import Catalog
from datspace_contract.core.remote import plain
from datspace_contract.owner.console import Finding
from datspace_contract.registry.action import Action, InConsole
from datspace_contract.registry.as_tool import AsTool
from datspace_contract.registry.extension import Extension
from datspace_contract.registry.routes import Route
from datspace_contract.reviews.models import (
    NamedEntry,
    NewReview,
    OneReview,
    Review,
    ReviewPage,
    ReviewsQuery,
)


@dataclass(frozen=True)
class Reviewed:
    reviews: list[Review]
    stopped: str | None = None


@dataclass(frozen=True)
class Queued:
    queued: str


async def review(wanted: NewReview, catalog: Catalog, reviewer: Reviewer) -> Reviewed:
    """Every review of the run. `stopped` says why, if a model ended early."""
    run = Run(entry_named(catalog, wanted.slug))
    await reviewer.require_ready()
    models = list(dict.fromkeys(wanted.models)) or reviewer.named_models
    await reviewer.review(run, models)
    if run.stops and not run.reviews:
        raise run.stops[models[0]]
    why = " ".join(f"{model}: {problem.message}" for model, problem in run.stops.items())
    return Reviewed(run.reviews, why or None)


async def reviews(wanted: ReviewsQuery, catalog: Catalog, kept: KeptReviews) -> ReviewPage:
    """The kept reviews."""
    entry = id_named(catalog, wanted.entry) if wanted.entry else None
    return await kept.page(wanted.limit, wanted.before, entry)


async def one_review(
    id: Annotated[str, ReviewIds], catalog: Catalog, kept: KeptReviews
) -> OneReview:
    """One review, and in `present` its entry as that is now."""
    found = await kept.one(id)
    if not catalog.listings("WHERE id = ?", found.entry):
        return OneReview(found)
    entry = catalog.entry(found.entry)
    return OneReview(found, entry.model_dump(include={"title", "path", "hash", "body"}))


async def queued(queue: ReviewQueue) -> QueueState:
    """The entries that wait for a review, in their turn."""
    return await queue.state()


async def enqueue(
    wanted: NamedEntry, request: Request, catalog: Catalog, queue: ReviewQueue
) -> Queued:
    """Queues a review of one entry."""
    entry = entry_named(catalog, wanted.slug)
    await queue.add(entry)
    request.subject = entry.id
    return Queued(entry.id)


async def check_models(models: Models) -> list[Finding]:
    if models.is_bound:
        return [Finding("Workers AI", "ok", "It is bound. No model is run to try it.")]
    detail = "No review can be made, and fm draws its decisions by chance."
    fix = 'Add ai = { binding = "AI" } to wrangler.toml. Locally, run datspace dev --ai.'
    return [Finding("Workers AI", "off", detail, fix)]


def _without_drafts(page: ReviewPage) -> dict[str, Any]:
    left_out = {"draft", "hash", "by", "slug"}
    shown = [each.model_dump(exclude=left_out, exclude_none=True) for each in page.reviews]
    return {**plain(page), "reviews": shown}


_TOOL = AsTool(
    "list_reviews",
    "insights",
    "Lists a model's reviews of the site's entries, newest first: scores out of 10, and gaps.",
    fixed={"limit": 5},
    shows=_without_drafts,
)
RUN = Action("POST", "/admin/reviews", review)
LIST = Action("GET", "/admin/reviews", reviews, tool=_TOOL)
SHOW = Action(
    "GET",
    "/admin/reviews/{id}",
    one_review,
    console=InConsole(PATH + "/{id}", screens.draft_screen),
)
LIST_QUEUE = Action("GET", "/admin/reviews/queue", queued)
ENQUEUE = Action(
    "POST",
    "/admin/reviews/queue",
    enqueue,
    status=202,
    trail="queue review",
    console=InConsole(
        PATH,
        back_to(PATH, lambda done: f"{done.queued} is queued for a review."),
        refused=screens.queue_refused,
    ),
)
extension = Extension(
    actions=[RUN, LIST, SHOW, LIST_QUEUE, ENQUEUE],
    routes=[
        entries_screen.ROUTE,
        Route("GET", PATH, screens.reviews_screen, ReviewsQuery, access="session", menu="Reviews"),
    ],
    jobs={JOB: ReviewQueue},
    checks={"Models": check_models},
)
