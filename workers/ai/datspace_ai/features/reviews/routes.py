"""The owner's routes for reviews, and the public one for an entry's scores."""

from dataclasses import dataclass, field

from datspace_ai.features.reviews.kept import KeptReviews, entry_named, id_named
from datspace_ai.features.reviews.queue import ReviewQueue
from datspace_ai.features.reviews.reviewer import Reviewer, Run
from datspace_ai.ports import Clock
from datspace_ai.web.http import Json, Reply, Request, json_reply
from datspace_contract.content.catalog import Catalog
from datspace_contract.core.errors import Problem
from datspace_contract.registry.extension import Extension
from datspace_contract.registry.routes import Route
from datspace_contract.reviews.models import (
    SCORES,
    NamedEntry,
    NewReview,
    ReviewsQuery,
    ScoresQuery,
)

_SCORES_SECONDS = 60


async def review(wanted: NewReview, catalog: Catalog, reviewer: Reviewer) -> Json:
    """Every review of the run. `stopped` says why, if a model ended early."""
    run = Run(entry_named(catalog, wanted.slug))
    await reviewer.require_ready()
    models = list(dict.fromkeys(wanted.models)) or reviewer.named_models
    await reviewer.review(run, models)
    if not run.stops:
        return {"reviews": run.reviews}
    if not run.reviews:
        raise run.stops[models[0]]
    why = " ".join(f"{model}: {problem.message}" for model, problem in run.stops.items())
    return {"reviews": run.reviews, "stopped": why}


async def reviews(query: ReviewsQuery, catalog: Catalog, kept: KeptReviews) -> Json:
    """The kept reviews."""
    entry = id_named(catalog, query.entry) if query.entry else None
    return await kept.page(query.limit, query.before, entry)


async def one_review(id: str, catalog: Catalog, kept: KeptReviews) -> Json:
    """One review, by the start of its id, and in `present` its entry as that is now."""
    found = await kept.one(id)
    if not catalog.listings("WHERE id = ?", found["entry"]):
        return {"review": found}
    entry = catalog.entry(found["entry"])
    return {"review": found, "present": entry.model_dump(include={"title", "path", "hash", "body"})}


async def queued(queue: ReviewQueue) -> Json:
    """The entries that wait for a review, in their turn."""
    return await queue.state()


async def enqueue(
    wanted: NamedEntry, request: Request, catalog: Catalog, queue: ReviewQueue
) -> Json:
    """Queues a review of one entry."""
    entry = entry_named(catalog, wanted.slug)
    await queue.add(entry)
    request.subject = entry.id
    return {"queued": entry.id}


@dataclass
class PublicScores:
    """Numbers alone: no word that a model wrote."""

    catalog: Catalog
    kept: KeptReviews
    clock: Clock
    # By entry, each until a time, so that readers do not cost a query each.
    _replies: dict[str, tuple[float, Reply]] = field(default_factory=dict)

    async def of(self, id: str) -> Reply:
        until, reply = self._replies.get(id, (0, None))
        if reply is None or until <= self.clock.now():
            latest = await self.kept.latest(self.catalog.entry(id))
            public = ("by", "model", "at", *SCORES)
            shown = [{key: each[key] for key in public if key in each} for each in latest.values()]
            reply = json_reply({"scores": shown}, 200, _SCORES_SECONDS)
            self._replies[id] = self.clock.now() + _SCORES_SECONDS, reply
        return reply


async def scores(wanted: ScoresQuery, catalog: Catalog, public: PublicScores) -> Reply:
    """Each model's latest scores for an entry as it is now, if the owner shows them."""
    if not catalog.bundle.site.reviews.show_scores:
        fix = "The owner can set show_scores under [reviews] in site.toml."
        raise Problem("not_found", "This network does not show its reviews' scores.", fix)
    return await public.of(wanted.id)


extension = Extension(
    routes=[
        Route("GET", "/api/scores", scores, ScoresQuery),
        Route("GET", "/admin/reviews", reviews, ReviewsQuery, access="owner"),
        Route("POST", "/admin/reviews", review, NewReview, access="owner"),
        Route("GET", "/admin/reviews/queue", queued, access="owner"),
        Route(
            "POST",
            "/admin/reviews/queue",
            enqueue,
            NamedEntry,
            access="owner",
            status=202,
            action="queue review",
        ),
        Route("GET", "/admin/reviews/{id}", one_review, access="owner"),
    ]
)
