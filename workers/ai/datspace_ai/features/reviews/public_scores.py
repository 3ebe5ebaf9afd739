"""The scores that an entry's page shows."""

from dataclasses import dataclass, field

from datspace_ai.features.reviews.kept import KeptReviews
from datspace_ai.ports import Clock
from datspace_ai.web.http import Reply, json_reply
from datspace_contract.content.catalog import Catalog
from datspace_contract.core.errors import Problem
from datspace_contract.registry.extension import Extension
from datspace_contract.registry.routes import Route
from datspace_contract.reviews.models import SCORES, ScoresQuery

_SCORES_SECONDS = 60
# No word that a model wrote.
_PUBLIC = {"by", "model", "at", *SCORES}


@dataclass
class RecentScores:
    # By entry, each until a time, so that readers do not cost a query each.
    replies: dict[str, tuple[float, Reply]] = field(default_factory=dict)


async def scores(
    wanted: ScoresQuery, catalog: Catalog, kept: KeptReviews, recent: RecentScores, clock: Clock
) -> Reply:
    """Each model's latest scores for an entry as it is now, if the owner shows them."""
    if not catalog.bundle.site.reviews.show_scores:
        fix = "The owner can set show_scores under [reviews] in site.toml."
        raise Problem("not_found", "This network does not show its reviews' scores.", fix)
    until, reply = recent.replies.get(wanted.id, (0, None))
    if reply is None or until <= clock.now():
        latest = await kept.latest(catalog.entry(wanted.id))
        shown = [each.model_dump(include=_PUBLIC, exclude_none=True) for each in latest]
        reply = json_reply({"scores": shown}, 200, _SCORES_SECONDS)
        recent.replies[wanted.id] = clock.now() + _SCORES_SECONDS, reply
    return reply


extension = Extension(routes=[Route("GET", "/api/scores", scores, ScoresQuery)])
