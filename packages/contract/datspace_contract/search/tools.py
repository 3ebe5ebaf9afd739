"""The search tool."""

from typing import Annotated

from pydantic import Field

from datspace_contract.content.bundle import Bundle
from datspace_contract.core.model import Model, Trimmed, Whole
from datspace_contract.registry.tool import Tool
from datspace_contract.search.replies import Matches

MAX_QUERY_LENGTH = 200
MAX_RESULTS = 20


class SearchQuery(Model):
    query: Annotated[str, Field(min_length=1, max_length=MAX_QUERY_LENGTH), Trimmed] = Field(
        description="Words or a question."
    )
    limit: Annotated[int, Field(ge=1, le=MAX_RESULTS, strict=True), Whole] = Field(
        default=10, description="The most works, and the most pages, to return."
    )


def _a_title(bundle: Bundle) -> str:
    return (bundle.stations[-1].title if bundle.stations else bundle.site.name)[:MAX_QUERY_LENGTH]


SEARCH = Tool(
    name="search",
    description="Returns the works, posts, pages and CV that match any of some words, best first.",
    input=SearchQuery,
    output=Matches,
    run=lambda source, given: source.catalog.search(given.query, given.limit, source.origin),
    positional="query",
    query_names={"query": "q"},
    example=lambda catalog: {"query": _a_title(catalog.bundle), "limit": 3},
    cacheable=True,
)
