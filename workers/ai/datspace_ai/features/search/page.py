"""The search page. It has the tool's index and limits, but is no call: the Ledger is not told."""

from typing import Any, NamedTuple

from datspace_ai.calls.unanswered import Unanswered
from datspace_ai.features.search.marks import Marker, Piece
from datspace_ai.web.http import Request
from datspace_ai.web.limits import PERIOD_SECONDS, Limits
from datspace_ai.web.views import View
from datspace_contract.content.catalog import Catalog
from datspace_contract.content.catalog_file import count_tags
from datspace_contract.content.entry import Listing
from datspace_contract.core.errors import Problem
from datspace_contract.core.validation import validated
from datspace_contract.cv.profile import CV
from datspace_contract.hosting.labels import N_
from datspace_contract.insights.unanswered import KEPT_DAYS
from datspace_contract.registry.extension import Extension
from datspace_contract.registry.routes import FORM_PATH, SPARE_SEARCH_PATH, Route
from datspace_contract.search.ranking import Ranking
from datspace_contract.search.replies import Matches
from datspace_contract.search.tools import MAX_QUERY_LENGTH, MAX_RESULTS, SEARCH

_TITLE = N_("Search")
_OFFERED_TAGS, _OFFERED_ENTRIES = 12, 5
_SHOWN = "has_page AND is_live AND NOT is_unlisted"


class Found(NamedTuple):
    entry: Listing
    title: list[Piece]
    passage: list[Piece]
    # Only those that match.
    tags: list[list[Piece]]


async def search_page(
    request: Request, catalog: Catalog, limits: Limits, unanswered: Unanswered
) -> View:
    """The search page, for `?q=`. It is at /search too, unless the owner has something there."""
    query = _query(request)
    found: list[Found] = []
    unknown: dict[str, list[str]] = {}
    if query:
        await limits.take("AGENT_LIMIT", request)
        arguments = {"query": query}
        ranking = Ranking(catalog.index, validated(SEARCH.input, arguments, SEARCH.name).query)
        found, unknown = _found(catalog, ranking), ranking.unknown
        if unanswered.tools:
            unanswered.note(SEARCH.name, arguments, Matches(hits=[], unknownWords=unknown))
    values = {"found": found, "unknown": unknown, "most_found": MAX_RESULTS}
    offers = {} if found else _offers(catalog)
    return View("search/search.html", _TITLE, _shared(request, catalog) | values | offers)


def refusal_page(request: Request, catalog: Catalog, problem: Problem) -> View:
    values = {"longest": MAX_QUERY_LENGTH, "wait": PERIOD_SECONDS}
    return View("search/search.html", _TITLE, _shared(request, catalog) | values, problem)


def _query(request: Request) -> str:
    return request.parameters.get("q", "").strip()


def _shared(request: Request, catalog: Catalog) -> dict[str, Any]:
    return {
        "query": _query(request),
        "action": catalog.bundle.search_path,
        "owner": catalog.bundle.profile.basics.name,
        "cv_path": CV.path,
        "form_path": FORM_PATH,
        "kept_days": KEPT_DAYS,
    }


def _found(catalog: Catalog, ranking: Ranking) -> list[Found]:
    mark, found = Marker(ranking.query).pieces, []
    for document in ranking.documents:
        for entry in catalog.listings("WHERE row = ? AND has_page", catalog.index.rows[document]):
            tags = [tag for tag in map(mark, entry.tags) if any(p.is_marked for p in tag)]
            found.append(Found(entry, mark(entry.title), mark(ranking.passage(document)), tags))
        if len(found) == MAX_RESULTS:
            break
    return found


def _offers(catalog: Catalog) -> dict[str, Any]:
    """What to read in place of a result."""
    newest = f"WHERE {_SHOWN} AND kind NOT IN ('page', 'cv') ORDER BY date DESC, row LIMIT ?"
    return {
        "tags": list(count_tags(catalog.db, _SHOWN, [], _OFFERED_TAGS)),
        "recent": catalog.listings(newest, _OFFERED_ENTRIES),
    }


extension = Extension(
    routes=[Route("GET", SPARE_SEARCH_PATH, search_page, page=True, refused=refusal_page)]
)
