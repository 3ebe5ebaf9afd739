"""Answers what no asset matches: agents are sent to their host, the rest get the 404 page."""

from pathlib import Path
from urllib.parse import urlsplit

from workers import Request, Response, WorkerEntrypoint

# Written by the build. Empty for a network with no domain.
AGENTS_DOMAIN = (Path(__file__).parents[1] / "agents-domain.txt").read_text()
AGENT_ROUTES = (
    "/.well-known/ai-catalog.json",
    "/.well-known/api-catalog",
    "/api/",
    "/confirm/",
    "/ledger.json",
    "/ledger/",
    "/live.json",
    "/llms-full.txt",
    "/llms.txt",
    "/mcp/",
    "/openapi.json",
    "/receipts/",
)


def agents_host(host: str) -> str | None:
    """The host that answers agents, for a host that only has pages."""
    worker, _, account = host.partition(".")
    if account.endswith(".workers.dev") and worker.endswith("-web"):
        return f"{worker.removesuffix('-web')}-ai.{account}"
    return AGENTS_DOMAIN if AGENTS_DOMAIN not in ("", host) else None


class Default(WorkerEntrypoint):
    async def fetch(self, request: Request) -> Response:
        url = urlsplit(request.url)
        for_agents = any(
            f"{url.path}/".startswith(route) if route.endswith("/") else url.path == route
            for route in AGENT_ROUTES
        )
        if for_agents and (host := agents_host(url.hostname or "")):
            location = url._replace(scheme="https", netloc=host).geturl()
            headers = {"location": location, "access-control-allow-origin": "*"}
            return Response(None, status=308, headers=headers)
        page = await self.env.ASSETS.fetch(f"{url.scheme}://{url.netloc}/404")
        headers = {name: value for name, value in page.headers.items() if name != "etag"}
        return Response(page.body, status=404, headers=headers)
