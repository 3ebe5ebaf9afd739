"""Serves the documents by which an agent finds the network."""

from collections.abc import Callable
from functools import lru_cache

from datspace_ai.content import BUNDLE, SITE, agents_origin, is_loopback
from datspace_ai.http import JSON, READ, TEXT, Reply, host_of, indented, text_reply
from datspace_ai.runtime import Runtime
from datspace_contract import discovery
from datspace_contract.openapi import openapi, operation
from datspace_fm.shapes import Answers, Decided

_MAX_AGE = 300
_LINKSET = 'application/linkset+json; profile="https://www.rfc-editor.org/info/rfc9727"'
_OPENAPI = openapi(BUNDLE)
_DECIDE = operation("decide", "Chooses a station from some answers.", Decided, body=Answers)


def _openapi(origin: str) -> str:
    paths = _OPENAPI["paths"]
    if SITE.band_at(host_of(origin)) != "ai":
        paths = paths | ({"/decide": _DECIDE} if "fm" in SITE.bands else {})
    elif "fm" in SITE.domains and not is_loopback(host_of(origin)):
        # The agents' own host does not answer it.
        servers = [{"url": f"https://{SITE.domains['fm']}"}]
        paths = paths | {"/decide": _DECIDE | {"servers": servers}}
    return indented(_OPENAPI | {"paths": paths, "servers": [{"url": origin}]})


# Each path's type, seconds in a cache, and text for an origin.
DOCUMENTS: dict[str, tuple[str, int, Callable[[str], str]]] = {
    "/llms.txt": (TEXT, _MAX_AGE, lambda origin: discovery.llms_txt(BUNDLE, origin)),
    "/llms-full.txt": (TEXT, _MAX_AGE, lambda origin: discovery.llms_full_txt(BUNDLE, origin)),
    "/openapi.json": (JSON, _MAX_AGE, _openapi),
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
