"""Reviews. The Worker imports this when it is first used."""

from datspace_ai.features.reviews import actions
from datspace_ai.features.reviews.checks import ModelsCheck
from datspace_ai.features.reviews.public_scores import scores
from datspace_ai.features.reviews.queue import JOB, ReviewQueue
from datspace_ai.features.reviews.screens import PATH, reviews_screen
from datspace_contract.registry.extension import Extension
from datspace_contract.registry.routes import Route
from datspace_contract.reviews.models import ReviewsQuery, ScoresQuery

extension = Extension(
    actions=[actions.RUN, actions.LIST, actions.SHOW, actions.LIST_QUEUE, actions.ENQUEUE],
    routes=[
        Route("GET", "/api/scores", scores, ScoresQuery),
        Route("GET", PATH, reviews_screen, ReviewsQuery, access="session", menu="Reviews"),
    ],
    jobs={JOB: ReviewQueue},
    checks={"Models": ModelsCheck},
)
