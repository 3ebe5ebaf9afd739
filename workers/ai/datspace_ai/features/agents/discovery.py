"""Serves the documents by which an agent finds the network."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from datspace_ai.ports import Pages
from datspace_ai.web.http import JSON, TEXT, Reply, Request, etag_of, indented, text_reply
from datspace_contract.core.bounded import BoundedDict
from datspace_contract.core.errors import unavailable
from datspace_contract.protocols import discovery
from datspace_contract.protocols.openapi import openapi
from datspace_contract.registry.extension import Extension
from datspace_contract.registry.network import Network
from datspace_contract.registry.routes import Route

_MAX_KEPT = 16
_LINKSET = 'application/linkset+json; profile="https://www.rfc-editor.org/info/rfc9727"'
_LINK = {"link": '</.well-known/api-catalog>; rel="api-catalog"'}


@dataclass(frozen=True)
class Document:
    type: str
    max_age: int
    # Its text or its JSON, for the address that the agent should call.
    write: Callable[[Network, str], str | dict[str, Any]]


def _openapi(network: Network, origin: str) -> dict[str, Any]:
    document = openapi(network)
    document["servers"] = [{"url": origin}]
    # The agents' own host does not answer /decide.
    decider = network.hosts.decide_origin(origin)
    if decider is None:
        del document["paths"]["/decide"]
    elif decider != origin:
        document["paths"]["/decide"]["servers"] = [{"url": decider}]
    return document


_DOCUMENTS = {
    "/llms.txt": Document(TEXT, 300, discovery.llms_txt),
    "/openapi.json": Document(JSON, 300, _openapi),
    "/.well-known/api-catalog": Document(
        _LINKSET, 3600, lambda network, origin: discovery.api_catalog(origin)
    ),
    "/.well-known/ai-catalog.json": Document(
        "application/ai-catalog+json", 3600, lambda network, origin: discovery.ai_catalog(origin)
    ),
    "/mcp/server-card": Document(
        discovery.SERVER_CARD_TYPE,
        3600,
        lambda network, origin: discovery.server_card(network.site, origin),
    ),
}


@dataclass
class Documents:
    network: Network
    _kept: dict[tuple[str, str], Reply] = field(default_factory=lambda: BoundedDict(_MAX_KEPT))

    def reply(self, path: str, request: Request) -> Reply:
        origin = self.network.hosts.agents_origin(request.host, request.origin)
        if (path, origin) not in self._kept:
            document = _DOCUMENTS[path]
            written = document.write(self.network, origin)
            text = written if isinstance(written, str) else indented(written)
            reply = text_reply(text, document.type, max_age=document.max_age)
            self._kept[path, origin] = reply.with_headers(_LINK)
        return self._kept[path, origin]


def serve_document(request: Request, documents: Documents) -> Reply:
    """A discovery document."""
    return documents.reply(request.path, request)


async def llms_full_txt(request: Request, documents: Documents, pages: Pages) -> Reply:
    """llms.txt, then every entry and the tools' inputs."""
    manual = documents.reply("/llms.txt", request)
    full = await pages.file_after(manual.body, request.origin + discovery.FULL_TEXT_PATH)
    if full.status != 200:
        raise unavailable("The built site lacks the text.", "The owner can deploy it again.")
    tags = manual.headers["etag"] + full.headers.get("etag", "")
    return Reply(full.body, 200, manual.headers | {"etag": etag_of(tags)})


extension = Extension(
    routes=[
        # The original answers any method at /llms.txt.
        *(
            Route("GET", path, serve_document, any_method=path == "/llms.txt")
            for path in _DOCUMENTS
        ),
        Route("GET", "/llms-full.txt", llms_full_txt),
    ]
)
