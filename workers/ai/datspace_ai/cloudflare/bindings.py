"""Each port, over its binding.

No adapter holds a JavaScript object: they are made at import, before the memory snapshot, and
Cloudflare may change a binding under a running isolate.
"""

import asyncio
import logging
import time
from collections.abc import Coroutine, Mapping
from contextlib import suppress
from functools import lru_cache
from hashlib import sha256
from typing import Any
from urllib.parse import urlencode

import js
from js.JSON import parse
from pyodide import ffi
from pyodide.ffi import JsException
from workers import wait_until

from datspace_ai.cloudflare.exchange import response_of
from datspace_ai.ports import Ports
from datspace_ai.web.http import JSON, Reply, Request, text_reply
from datspace_contract.core.errors import unavailable
from datspace_contract.core.sockets import Guest, Room
from datspace_contract.registry.outside import Fetched
from datspace_objects.cloudflare.adapters import EnvSettings
from datspace_objects.cloudflare.bucket import Bucket
from datspace_objects.cloudflare.outside import FetchHttp, WebCryptoSigner
from datspace_objects.cloudflare.stubs import native_stub, reaching_object, remote
from datspace_objects.cloudflare.values import (
    binding,
    down,
    from_js,
    headers_of,
    is_bound,
    reaching,
    to_js,
)
from datspace_objects.storage.tables import Row, Statement

_UPGRADE = {"headers": {"upgrade": "websocket"}}
_FETCH_SECONDS, _MOST_FETCHED = 10, 1024 * 1024


def workerd_ports() -> Ports:
    inbox = remote("inbox")
    return Ports(
        ledger=remote("ledger"),
        messages=inbox,
        conversations=inbox,
        rules=inbox,
        sessions=inbox,
        assistants=inbox,
        forms=inbox,
        trail=inbox,
        witness=inbox,
        budget=remote("budget"),
        on_air=remote("onair"),
        tables={name: remote(name) for name in ("ledger", "inbox", "budget", "onair")},
        sockets=_Sockets(),
        settings=EnvSettings(),
        clock=_Clock(),
        tasks=_Tasks(),
        limiter=_Limiter(),
        pages=_Pages(),
        cache=_Cache(),
        signer=WebCryptoSigner(),
        models=_Models("AI"),
        database=_Database("RECEIPTS"),
        blobs=Bucket(),
        fetch=_fetch,
    )


async def _fetch(
    url: str,
    *,
    method: str = "GET",
    headers: Mapping[str, str] | None = None,
    body: str | None = None,
) -> Fetched:
    request = {"method": method, "headers": dict(headers or {}), "body": body}
    try:
        status, got = await FetchHttp().send(url, request, _FETCH_SECONDS, _MOST_FETCHED + 1)
    except OSError as error:
        logging.error(f"A fetch failed: {error!r}")
        raise unavailable("Another service is not answering.", "Try again later.") from None
    if len(got) > _MOST_FETCHED:
        raise unavailable("Another service gave an answer of over 1 MiB.", "Ask for less.")
    return Fetched(status, got.decode(errors="replace"))


class _Sockets:
    async def join(self, room: Room, guest: Guest) -> Reply:
        url, options = f"https://{room}/?{urlencode(vars(guest))}", to_js(_UPGRADE)
        with reaching_object(room):
            response = await native_stub(room).fetch(url, options)
            if response.status == 101:
                return Reply(response.webSocket, 101)
            refusal = text_reply(str(await response.text()), JSON, response.status)
        return Reply(refusal.body, refusal.status, headers_of(response) | refusal.headers)


class _Clock:
    def now(self) -> float:
        return time.time()

    async def sleep(self, seconds: float) -> None:
        await asyncio.sleep(seconds)


class _Tasks:
    def later(self, work: Coroutine[Any, Any, None]) -> None:
        task = asyncio.ensure_future(work)
        # Without a proxy of its own, JavaScript would lose the task when this call returns.
        proxy = ffi.create_proxy(task)
        wait_until(proxy)
        task.add_done_callback(lambda _: proxy.destroy())


@lru_cache(maxsize=256)
def _counted(key: str) -> Any:
    # Hashed, because the local limiter writes its keys to disk.
    return parse(f'{{"key":"{sha256(key.encode()).hexdigest()}"}}')


class _Limiter:
    async def allows(self, limit: str, key: str) -> bool:
        try:
            return bool((await binding(limit).limit(_counted(key))).success)
        except (JsException, AttributeError) as error:
            down(limit, error)
            return True

    def has(self, limit: str) -> bool:
        return is_bound(limit)


class _Pages:
    async def fetch(self, request: Request, path: str | None = None) -> Reply:
        options = {"method": request.method, "headers": request.headers, "redirect": "manual"}
        url = request.origin + (path or request.target)
        with reaching("The built site"):
            response = await binding("ASSETS").fetch(url, to_js(options))
        if response.status == 404:
            with reaching("The web Worker"):
                response = await binding("WEB").fetch(url, to_js(options))
        return Reply(response.body, response.status, headers_of(response))

    async def text(self, url: str) -> Reply:
        with reaching("The built site"):
            response = await binding("ASSETS").fetch(url)
            return Reply(str(await response.text()), response.status, headers_of(response))

    async def file_after(self, preface: str, url: str) -> Reply:
        with reaching("The built site"):
            response = await binding("ASSETS").fetch(url)
        joined = js.IdentityTransformStream.new()

        async def pour() -> None:
            with suppress(JsException):  # The reader went away.
                await js.Response.new(preface).body.pipeTo(joined.writable, preventClose=True)
                await response.body.pipeTo(joined.writable)

        _Tasks().later(pour())
        return Reply(joined.readable, response.status, headers_of(response))


class _Cache:
    async def get(self, url: str) -> str | None:
        with reaching("The cache"):
            found = await js.caches.default.match(url)
            return str(await found.text()) if found else None

    async def put(self, url: str, text: str, seconds: int) -> None:
        stored = Reply(text, 200, {"cache-control": f"public, max-age={seconds}"})
        with reaching("The cache"):
            await js.caches.default.put(url, response_of(stored))


class _MayBeAbsent:
    def __init__(self, binding: str) -> None:
        self._name = binding

    @property
    def is_bound(self) -> bool:
        return is_bound(self._name)


class _Models(_MayBeAbsent):
    async def run(self, name: str, input: dict[str, Any], seconds: float) -> Any:
        with reaching("Workers AI", TimeoutError, AttributeError, ValueError):
            running = binding(self._name).run(name, to_js(input))
            return from_js(await asyncio.wait_for(running, seconds))


class _Database(_MayBeAbsent):
    async def batch(self, *statements: Statement) -> list[list[Row]]:
        with reaching("The receipts database"):
            database, batch = binding(self._name), js.Array.new()
            for query, values in statements:
                batch.push(database.prepare(query).bind(*map(to_js, values)))
            return [result["results"] for result in from_js(await database.batch(batch))]
