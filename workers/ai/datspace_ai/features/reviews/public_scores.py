"""The scores that an entry's page shows."""

from dataclasses import dataclass, field

from datspace_ai.features.reviews.kept import KeptReviews
from datspace_ai.ports import Clock
from datspace_ai.web.http import Reply, json_reply
from datspace_contract.content.catalog import Catalog
from datspace_contract.core.errors import Problem
from datspace_contract.reviews.models import SCORES, ScoresQuery

_SCORES_SECONDS = 60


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
            public = {"by", "model", "at", *SCORES}
            shown = [each.model_dump(include=public, exclude_none=True) for each in latest]
            reply = json_reply({"scores": shown}, 200, _SCORES_SECONDS)
            self._replies[id] = self.clock.now() + _SCORES_SECONDS, reply
        return reply


async def scores(wanted: ScoresQuery, catalog: Catalog, public: PublicScores) -> Reply:
    """Each model's latest scores for an entry as it is now, if the owner shows them."""
    if not catalog.bundle.site.reviews.show_scores:
        fix = "The owner can set show_scores under [reviews] in site.toml."
        raise Problem("not_found", "This network does not show its reviews' scores.", fix)
    return await public.of(wanted.id)
