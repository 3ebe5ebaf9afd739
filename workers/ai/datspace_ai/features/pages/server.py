"""What neither a file nor a route takes, and the pages that `run_worker_first` names."""

from dataclasses import dataclass

from datspace_ai.features.agents.discovery import Documents
from datspace_ai.ports import Pages
from datspace_ai.web.http import MARKDOWN, READ, Reply, Request, preflight, text_reply
from datspace_contract.core.errors import Problem
from datspace_contract.registry.network import Network

_VARY = {"vary": "accept"}
_NOINDEX = {"x-robots-tag": "noindex"}


@dataclass
class PageServer:
    network: Network
    pages: Pages
    documents: Documents

    async def serve(self, request: Request) -> Reply:
        wants_markdown = request.method in READ and request.prefers_markdown("text/html")
        if request.path == "/":
            if request.method == "POST":
                raise self._not_the_server(request)
            # So that a client in a browser can read that refusal.
            if request.method == "OPTIONS" and "access-control-request-method" in request.headers:
                return preflight("GET, POST, OPTIONS")
            if wants_markdown:
                manual = self.documents.reply("/llms.txt", request)
                return manual.with_headers(_VARY | {"content-type": MARKDOWN})
            band = self.network.hosts.root_band(request.host)
            page = await self.pages.fetch(request, "/" if band == "io" else f"/{band}")
            return page.with_headers(_VARY)
        if wants_markdown and (entry := self.network.catalog.page(request.path)):
            headers = _VARY | _NOINDEX if entry.is_unlisted else _VARY
            return text_reply(entry.markdown, MARKDOWN, max_age=60).with_headers(headers)
        page = await self.pages.fetch(request)
        return page.with_headers(_VARY) if self.network.catalog.has_page(request.path) else page

    def _not_the_server(self, request: Request) -> Problem:
        origin = self.network.hosts.agents_origin(request.host, request.origin)
        message, fix = "This address is a page.", f"The MCP server is at {origin}/mcp."
        return Problem("invalid_input", message, fix, status=405, headers={"allow": "GET, HEAD"})
