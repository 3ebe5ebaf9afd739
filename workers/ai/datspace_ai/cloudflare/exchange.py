"""workerd's Request and Response, to and from ours."""

import asyncio
from contextlib import suppress
from typing import Any

import js
from js import Response
from pyodide import ffi
from pyodide.ffi import JsException

from datspace_ai.web.http import Reply, Request, too_large
from datspace_ai.web.router import Router
from datspace_contract.core.errors import Problem
from datspace_objects.cloudflare.values import headers_of, to_js

_DISCARD_SECONDS = 0.25
_new_response = Response.new


async def serve(app: Router, native: Any) -> Any:
    headers = headers_of(native)
    body = _Body(native, headers)
    reply = await app.serve(Request.parse(native.method, native.url, headers, body.read))
    if body.is_pending:
        await body.discard()
    return response_of(reply)


def response_of(reply: Reply) -> Any:
    if reply.status == 101:
        return _new_response(None, status=101, webSocket=reply.body)
    # A reply that the app keeps crosses into JavaScript once.
    if reply.converted is None:
        options = to_js({"status": reply.status, "headers": reply.headers})
        reply.converted = _body_of(reply.body), options
    return _new_response(*reply.converted)


def _body_of(body: Any) -> Any:
    # Bytes cross in one copy, and text a character at a time.
    if isinstance(body, str):
        body = body.encode(errors="replace")
    return ffi.to_js(body) if isinstance(body, bytes) else body


class _Body:
    def __init__(self, native: Any, headers: dict[str, str]) -> None:
        self._native, self._length = native, headers.get("content-length", "")
        self.is_pending = "content-length" in headers or "transfer-encoding" in headers

    async def read(self, limit: int) -> bytes:
        try:
            return await self._read(limit)
        except JsException:  # The client left.
            raise Problem("invalid_input", "The body was cut off.", "Send it again.") from None

    async def _read(self, limit: int) -> bytes:
        if self._length.isdecimal():
            if int(self._length) > limit:
                raise too_large(limit)
            self.is_pending = False
            return bytes((await self._native.arrayBuffer()).to_bytes())
        if not (stream := self._native.body):
            return b""
        reader, body = stream.getReader(), bytearray()
        try:
            while not (chunk := await reader.read()).done:
                body += chunk.value.to_bytes()
                if len(body) > limit:
                    raise too_large(limit)
        finally:
            reader.releaseLock()
        self.is_pending = False
        return bytes(body)

    async def discard(self) -> None:
        """Under `wrangler dev`, a body left unread fails the next request on its connection."""
        if stream := self._native.body:
            with suppress(JsException, TimeoutError):
                await asyncio.wait_for(stream.pipeTo(js.WritableStream.new()), _DISCARD_SECONDS)
