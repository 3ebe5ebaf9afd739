"""The console's Reviews: the entries, one entry's scores over time, and a draft beside its text."""

from urllib.parse import urlencode

from datspace_ai.features.reviews.kept import KeptReviews, id_named
from datspace_ai.features.reviews.queue import ReviewQueue
from datspace_ai.web.forms import Form
from datspace_ai.web.http import Reply
from datspace_ai.web.views import View, see_other
from datspace_contract.content.catalog import Catalog
from datspace_contract.content.edit_links import EditLinks
from datspace_contract.content.entry import Listing
from datspace_contract.core.errors import Problem
from datspace_contract.reviews.models import PASS_MARK, SCORES, OneReview, ReviewPage, ReviewsQuery
from datspace_objects.storage.tables import Row

PATH = "/console/reviews"
_SHARED = {"labels": list(SCORES.items()), "pass_mark": PASS_MARK}
_ENTRIES_TO_A_PAGE = 20
_MOST_SUGGESTED = 50


async def reviews_screen(query: ReviewsQuery, catalog: Catalog, queue: ReviewQueue) -> View:
    """The Reviews screen, or with `entry` that entry's reviews."""
    if query.entry:
        return await _of_entry(id_named(catalog, query.entry), query, catalog, queue.kept)
    return await _overview(catalog, queue, query.before)


async def _overview(
    catalog: Catalog,
    queue: ReviewQueue,
    before: int | None = None,
    typed: str = "",
    problem: Problem | None = None,
) -> View:
    page = await queue.kept.page(_ENTRIES_TO_A_PAGE, before, drafts=False)
    newest: dict[str, Row] = {}
    for review in page.reviews:
        newest.setdefault(review.entry, review.plain())
    link = EditLinks(catalog).link
    values = vars(await queue.state()) | {
        "entries": [(review, _listing(catalog, id), link(id)) for id, review in newest.items()],
        "older": _older(page),
        "has_model": queue.reviewer.models.is_bound,
        "suggested": catalog.db.execute(
            "SELECT id FROM entries ORDER BY row LIMIT ?", [_MOST_SUGGESTED]
        ).fetchall(),
        "typed": typed,
    }
    return View("reviews/reviews.html", "Reviews", _SHARED | values, problem)


async def _of_entry(id: str, query: ReviewsQuery, catalog: Catalog, kept: KeptReviews) -> View:
    page, entry = await kept.page(query.limit, query.before, id), _listing(catalog, id)
    if not (entry or page.reviews):
        catalog.entry(id)  # Raises, with the nearest id.
    values = {
        "id": id,
        "entry": entry,
        "edit": EditLinks(catalog).link(id),
        "scored": [review.plain() for review in page.reviews if not review.draft],
        "drafts": [review.plain() for review in page.reviews if review.draft],
        "older": _older(page, entry=id),
    }
    return View("reviews/entry_reviews.html", entry["title"] if entry else id, _SHARED | values)


def draft_screen(result: OneReview, catalog: Catalog) -> Reply | View:
    """A draft beside the present text."""
    review = result.review
    if not review.draft:
        return see_other(f"{PATH}?{urlencode({'entry': review.entry})}")
    title = "Draft page" if review.of == "page" else "Draft revision"
    edit = EditLinks(catalog).link(review.entry)
    values = {"review": review.plain(), "present": result.present, "edit": edit}
    return View("reviews/draft.html", title, _SHARED | values)


async def queue_refused(problem: Problem, form: Form, catalog: Catalog, queue: ReviewQueue) -> View:
    return await _overview(catalog, queue, typed=form.text("slug"), problem=problem)


def _listing(catalog: Catalog, id: str) -> Row | None:
    """None for an entry that is gone."""
    return next(map(Listing.plain, catalog.listings("WHERE id = ?", id)), None)


def _older(page: ReviewPage, **kept: str) -> str:
    return urlencode(kept | {"before": page.nextBefore}) if page.nextBefore else ""
