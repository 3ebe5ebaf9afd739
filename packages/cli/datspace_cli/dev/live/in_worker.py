"""The ai Worker's `main.py` under `datspace dev`. It is staged from here, and never imported.

It is the same app, with the overlay's files laid over the built ones, and the newest content.
"""

import json
import tempfile
from collections.abc import Callable
from dataclasses import replace
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlsplit

import js

from datspace_ai.app import create_app
from datspace_ai.calls.recorder import Recorder
from datspace_ai.cloudflare.bindings import workerd_ports
from datspace_ai.cloudflare.entry import network_in
from datspace_ai.cloudflare.exchange import response_of, serve
from datspace_ai.jobs import run_job
from datspace_ai.ports import Pages
from datspace_ai.web.http import READ, Reply, Request, problem_reply, text_reply
from datspace_contract.content.site import Site
from datspace_contract.core.errors import unavailable
from datspace_contract.hosting.feed import BLANK_ORIGIN, FEED_PATH, FEED_TYPE, unfilled_path
from datspace_contract.hosting.hosts import Hosts
from datspace_contract.hosting.local_links import local_address, local_page
from datspace_objects.cloudflare.objects import Budget, Inbox, Ledger, OnAir, Watchers
from datspace_objects.cloudflare.values import headers_of, to_js

__all__ = ["Budget", "Inbox", "Ledger", "OnAir", "Watchers", "on_fetch"]

_STAGED = Path(__file__).parent
_LIVE = json.loads((_STAGED / "live.txt").read_bytes())
_SCRIPT = "/__dev/reload.js"
_UNCHANGED = 204


async def _ask(question: str) -> Reply:
    response = await js.fetch(_LIVE["overlay"] + question, to_js({"redirect": "manual"}))
    return Reply(await _bytes_of(response.body), response.status, headers_of(response))


async def _bytes_of(body: Any) -> bytes:
    if isinstance(body, bytes):
        return body
    return bytes((await js.Response.new(body).arrayBuffer()).to_bytes()) if body else b""


def _without(headers: dict[str, str], *names: str) -> dict[str, str]:
    return {name: value for name, value in headers.items() if name not in names}


def _reaches_python(path: str) -> bool:
    """Whether the deployed Worker would be asked for a page, as its `run_worker_first` says."""
    matching = [rule for rule in _LIVE["worker_first"] if fnmatchcase(path, rule.lstrip("!"))]
    return bool(matching) and not any(rule.startswith("!") for rule in matching)


class LivePages:
    def __init__(self, real: Pages, hosts: Callable[[], Hosts]) -> None:
        self._real, self._hosts = real, hosts

    async def fetch(self, request: Request, path: str | None = None) -> Reply:
        if request.method not in READ:
            return await self._real.fetch(request, path)
        # The router answers If-None-Match, from the tag that is made here.
        request = replace(request, headers=_without(request.headers, "if-none-match"))
        reply, edition = await self._newest(request, path)
        if reply.status == 404 and (not reply.body or (await _ask("/page/404")).body):
            missing, _ = await self._newest(request, "/404")
            reply = Reply(missing.body, 404, _without(missing.headers, "etag"))
        # With no domain the web Worker makes the feed, from a file that may have changed.
        if request.path.endswith(FEED_PATH):
            feed = await _ask(f"/page{unfilled_path(request.path)}")
            if feed.status == 200:
                text = feed.body.decode().replace(BLANK_ORIGIN, quote(request.origin, safe=":/[]"))
                headers = _without(reply.headers, "etag", "content-length")
                return Reply(text, 200, headers | {"content-type": FEED_TYPE})
        if location := reply.headers.get("location"):
            return reply.with_headers({"location": local_address(location, self._hosts())})
        if not reply.headers.get("content-type", "").startswith("text/html"):
            return reply
        headers = _without(reply.headers, "content-length")
        if "etag" in headers:
            headers["etag"] = f'{headers["etag"][:-1]}-{edition}"'
        tag = f'<script type="module" src="{_SCRIPT}?edition={edition}"></script>\n'
        # An owner's own file may be in any encoding.
        html = (await _bytes_of(reply.body)).decode("latin-1")
        html = local_page(html, self._hosts(), request.origin) + tag
        return Reply(html.encode("latin-1"), reply.status, headers)

    async def text(self, url: str) -> Reply:
        real, laid = await self._real.text(url), await _ask(f"/page{urlsplit(url).path}")
        return Reply(laid.body.decode(), 200, real.headers) if laid.status == 200 else real

    async def file_after(self, preface: str, url: str) -> Reply:
        laid = await _ask(f"/page{urlsplit(url).path}")
        if laid.status == _UNCHANGED:
            return await self._real.file_after(preface, url)
        return Reply(preface.encode() + laid.body, laid.status, laid.headers)

    async def _newest(self, request: Request, path: str | None) -> tuple[Reply, str]:
        laid = await _ask(f"/page{path or request.path}")
        edition = laid.headers.pop("edition")
        if laid.status == _UNCHANGED:
            return await self._real.fetch(request, path), edition
        if laid.status != 200:
            return laid, edition
        like = await self._real.fetch(replace(request, method="HEAD"), laid.headers.pop("like"))
        return Reply(laid.body, 200, like.headers | laid.headers), edition


class LiveApp:
    def __init__(self) -> None:
        ports = workerd_ports()
        self._ports = replace(ports, pages=LivePages(ports.pages, lambda: self._network.hosts))
        self._edition, self._network = "start", network_in(_STAGED)
        self._app = create_app(self._network, self._ports)

    async def serve(self, native: Any) -> Any:
        path, routes = urlsplit(native.url).path, self._network.routes
        if path == _SCRIPT:
            return response_of(text_reply(_LIVE["script"], "text/javascript; charset=utf-8"))
        # A page need not wait for the catalog.
        is_route = routes.at(path) or routes.fallback(path)
        negotiates = "markdown" in headers_of(native).get("accept", "").lower()
        if negotiates and not is_route and not _reaches_python(path):
            native, negotiates = js.Request.new(native), False
            native.headers.delete("accept")
        if (is_route or negotiates) and not await self._catch_up():
            problem = unavailable("The catalog was not written.", "See the output of datspace dev.")
            return response_of(problem_reply(problem))
        return await serve(self._app, native)

    def site(self) -> Site:
        return self._network.site

    async def run_job(self, name: str) -> int | None:
        return await run_job(self._app.services, name)

    async def _catch_up(self) -> bool:
        held = self._edition
        newest = await _ask(f"/network/{held}")
        if newest.status != 200:
            return newest.status == _UNCHANGED
        await self._app.services.get(Recorder).flush()
        if self._edition != held:  # Another request has moved on meanwhile.
            return await self._catch_up()
        bundle, _, catalog = newest.body.partition(b"\n")
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "bundle.txt").write_bytes(bundle)
            Path(folder, "catalog.bin").write_bytes(catalog)
            self._network = network_in(Path(folder))
            self._network.catalog.hashes()  # Opens the file, which then outlives its name.
        self._edition, self._app = newest.headers["edition"], create_app(self._network, self._ports)
        return True


_app = LiveApp()
Budget.run_job, Ledger.site = _app.run_job, _app.site


async def on_fetch(request: Any) -> Any:
    return await _app.serve(request)
