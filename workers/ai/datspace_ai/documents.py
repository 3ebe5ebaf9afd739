"""Serves the documents by which an agent finds the network."""

from collections.abc import Callable
from functools import lru_cache

from datspace_ai.content import BUNDLE, SITE, agents_origin
from datspace_ai.http import READ, TEXT, Reply, indented, text_reply
from datspace_ai.runtime import Runtime
from datspace_contract import discovery

_MAX_AGE = 300
_LINKSET = 'application/linkset+json; profile="https://www.rfc-editor.org/info/rfc9727"'

# Each path's type, seconds in a cache, and text for an origin.
DOCUMENTS: dict[str, tuple[str, int, Callable[[str], str]]] = {
    "/llms.txt": (TEXT, _MAX_AGE, lambda origin: discovery.llms_txt(BUNDLE, origin)),
    "/llms-full.txt": (TEXT, _MAX_AGE, lambda origin: discovery.llms_full_txt(BUNDLE, origin)),
    "/.well-known/api-catalog": (
        _LINKSET,
        3600,
        lambda origin: indented(discovery.api_catalog(origin)),
    ),
    "/.well-known/ai-catalog.json": (
        "application/ai-catalog+json",
        3600,
        lambda origin: indented(discovery.ai_catalog(origin)),
    ),
    "/mcp/server-card": (
        discovery.SERVER_CARD_TYPE,
        3600,
        lambda origin: indented(discovery.server_card(SITE, origin)),
    ),
}


@lru_cache(maxsize=16)
def document(path: str, origin: str) -> Reply:
    type, max_age, text = DOCUMENTS[path]
    link = '</.well-known/api-catalog>; rel="api-catalog"'
    return text_reply(text(origin), type, max_age=max_age).with_headers({"link": link})


async def serve_document(runtime: Runtime) -> Reply:
    request = runtime.request
    # The original answers any method here.
    if request.path != "/llms.txt":
        request.require(*READ)
    return document(request.path, agents_origin(request))
