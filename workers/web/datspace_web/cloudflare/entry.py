"""Answers what no asset matches: agents and old addresses are sent on, the rest get a 404."""

import json
from functools import lru_cache
from pathlib import Path
from unicodedata import normalize
from urllib.parse import quote, unquote, urlsplit

from workers import Request, Response, WorkerEntrypoint

from datspace_contract.hosting.feed import BLANK_ORIGIN, FEED_PATH, FEED_TYPE, unfilled_path
from datspace_contract.hosting.hosts import Hosts
from datspace_contract.hosting.redirects import TABLE_PATH, Redirects, Rule, own_table_path

# Written by the build.
_NETWORK = json.loads((Path(__file__).parents[2] / "network.txt").read_bytes())
HOSTS = Hosts(_NETWORK["bands"], _NETWORK["domains"])
AGENT_PATHS: list[str] = _NETWORK["agent_paths"]
_PREFLIGHT = {
    "access-control-allow-origin": "*",
    "access-control-allow-methods": "*",
    "access-control-allow-headers": "authorization, *",
}

# The table is a file among the pages, so that the import does not grow with it.
redirects_in = lru_cache(maxsize=1)(Redirects.loads)


def is_for_agents(path: str) -> bool:
    """A listed path that ends in a slash stands for itself without it, and for all below it."""
    return any(
        f"{path}/".startswith(listed) if listed.endswith("/") else path == listed
        for listed in AGENT_PATHS
    )


class Default(WorkerEntrypoint):
    async def fetch(self, request: Request) -> Response:
        url = urlsplit(request.url)
        if is_for_agents(url.path) and (host := HOSTS.agents_host(url.hostname or "")):
            # A browser follows the redirect of a request, but not of its preflight.
            if request.headers.get("access-control-request-method"):
                return Response(None, status=204, headers=_PREFLIGHT)
            location = url._replace(scheme="https", netloc=host).geturl()
            headers = {"location": location, "access-control-allow-origin": "*"}
            return Response(None, status=308, headers=headers)
        origin = f"{url.scheme}://{url.netloc}"
        # Files are published under composed names (NFC), and Cloudflare compares byte for byte.
        path = unquote(url.path)
        if (composed := normalize("NFC", path)) != path:
            location = f"/{quote(composed.lstrip('/'))}{'?' if url.query else ''}{url.query}"
            headers = {"location": location, "access-control-allow-origin": "*"}
            return Response(None, status=301, headers=headers)
        rule = await self._rule_for(origin, url.path)
        if rule and rule.is_redirect:
            target = urlsplit(rule.target)
            location = target._replace(query=target.query or url.query).geturl()
            headers = {"location": location, "access-control-allow-origin": "*"}
            return Response(None, status=rule.status, headers=headers)
        if (path := rule.target if rule else url.path).endswith(FEED_PATH) and not HOSTS.domains:
            feed = await self.env.ASSETS.fetch(origin + unfilled_path(path))
            if feed.ok:
                return await self._filled(feed, origin)
        if rule:
            page = await self.env.ASSETS.fetch(origin + rule.target)
            if page.ok:
                return with_status(page, rule.status)
        return with_status(await self.env.ASSETS.fetch(f"{origin}/404"), 404)

    async def _rule_for(self, origin: str, path: str) -> Rule | None:
        if (own := await self.env.ASSETS.fetch(origin + own_table_path(path))).ok:
            return Redirects.loads(await own.text()).find(path)
        table = await self.env.ASSETS.fetch(origin + TABLE_PATH)
        return redirects_in(await table.text()).find(path) if table.ok else None

    async def _filled(self, file: Response, origin: str) -> Response:
        text = (await file.text()).replace(BLANK_ORIGIN, quote(origin, safe=":/[]"))
        headers = dict(file.headers.items())
        headers.pop("content-length", None)
        headers |= {"content-type": FEED_TYPE, "access-control-allow-origin": "*"}
        return Response(text, status=file.status, headers=headers)


def with_status(page: Response, status: int) -> Response:
    headers = {name: value for name, value in page.headers.items() if name != "etag"}
    return Response(page.body, status=status, headers=headers)
