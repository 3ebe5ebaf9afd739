"""A request's one boundary with JavaScript.

Values cross as JSON text: the SDK's converters cost more than the rest of a request.
"""

import asyncio
import logging
from collections.abc import Coroutine, Sequence
from contextlib import suppress
from hashlib import sha256
from typing import Any

import js
from js import Response
from js.JSON import parse, stringify
from js.Object import fromEntries
from pydantic_core import from_json, to_json
from pyodide.ffi import JsException, JsProxy, create_proxy, jsnull, to_js
from workers import env, wait_until

from datspace_ai.http import MAX_BODY_BYTES, Reply, Request, parse_json, too_large
from datspace_contract.errors import Problem, unavailable

# SQL, and the values of its parameters.
Statement = tuple[str, Sequence[str | int | None]]

_BODY_HEADERS = ("content-length", "transfer-encoding")
_DISCARD_SECONDS = 0.25
_PKCS8_ED25519 = bytes.fromhex("302e020100300506032b657004220420")


def _to_js(value: Any) -> Any:
    if type(value) is int:
        return float(value)  # Pyodide would make the largest safe integer a BigInt
    return value if isinstance(value, str) else parse(to_json(value).decode())


def _from_js(value: Any) -> Any:
    if isinstance(value, JsProxy):
        return from_json(stringify(value))
    return None if value is jsnull else value


def _headers(message: Any) -> dict[str, str]:
    headers: dict[str, str] = from_json(stringify(fromEntries(message.headers)))
    return headers


def _down(part: str, error: BaseException) -> Problem:
    # The last line alone: the rest of a traceback from an object could quote a caller's text.
    cause = str(error).strip().rpartition("\n")[2][:200] or type(error).__name__
    logging.error(f"{part} failed: {cause}")
    return unavailable(f"{part} is not answering.", "Try again in a few seconds.")


class Runtime:
    """One request's way to its bindings. A binding that fails raises a Problem with status 503."""

    def __init__(self, request: Any) -> None:
        self._env = env._env
        self._request = request
        self.request = Request.parse(request.method, request.url, _headers(request))
        self._is_read = self.request.headers.keys().isdisjoint(_BODY_HEADERS)

    def respond(self, reply: Reply) -> Any:
        return Response.new(reply.body, _to_js({"status": reply.status, "headers": reply.headers}))

    def setting(self, name: str) -> str | None:
        """A var or a secret; None when it is unset or empty."""
        return getattr(self._env, name, None) or None

    def has(self, binding: str) -> bool:
        return hasattr(self._env, binding)

    def later(self, work: Coroutine[Any, Any, None]) -> None:
        """Runs `work` beside the reply, for up to 30 seconds after it."""
        task = asyncio.ensure_future(work)
        # Without a proxy of its own, JavaScript would lose the task when this call returns.
        proxy = create_proxy(task)
        wait_until(proxy)
        task.add_done_callback(lambda _: proxy.destroy())

    async def body(self, limit: int = MAX_BODY_BYTES) -> bytes:
        declared = self.request.headers.get("content-length", "")
        if declared.isdecimal():
            if int(declared) > limit:
                raise too_large(limit)
            self._is_read = True
            return bytes((await self._request.arrayBuffer()).to_bytes())
        if not (stream := self._request.body):
            return b""
        reader, body = stream.getReader(), bytearray()
        try:
            while not (chunk := await reader.read()).done:
                body += chunk.value.to_bytes()
                if len(body) > limit:
                    raise too_large(limit)
        finally:
            reader.releaseLock()
        self._is_read = True
        return bytes(body)

    async def discard_body(self) -> None:
        """Under `wrangler dev`, a body left unread fails the next request on its connection."""
        if not self._is_read and (stream := self._request.body):
            with suppress(JsException, TimeoutError):
                await asyncio.wait_for(stream.pipeTo(js.WritableStream.new()), _DISCARD_SECONDS)

    async def json(self, limit: int = MAX_BODY_BYTES) -> Any:
        return parse_json(await self.body(limit))

    async def allows(self, limit: str, key: str) -> bool:
        """Takes one from a rate limit. A limiter that is missing or failing refuses nobody."""
        # Hashed, because the local limiter writes its keys to disk.
        counted = parse(f'{{"key":"{sha256(key.encode()).hexdigest()}"}}')
        try:
            return bool((await getattr(self._env, limit).limit(counted)).success)
        except (JsException, AttributeError) as error:
            _down(limit, error)
            return True

    async def rpc(self, name: str, method: str, *args: Any, seconds: float | None = None) -> Any:
        """Calls the Durable Object `name`: ledger, inbox or budget."""
        try:
            stub = getattr(self._env, name.upper()).getByName(name)
            call = getattr(stub, method)(*map(_to_js, args))
            return _from_js(await asyncio.wait_for(call, seconds))
        except (JsException, TimeoutError) as error:
            raise _down(f"The {name.title()}", error) from None

    async def page(self, path: str | None = None) -> Reply:
        """The web Worker's reply to this request, less its body, or for another path."""
        request = self.request
        url = self._request.url if path is None else request.origin + path
        try:
            response = await self._env.WEB.fetch(
                url, method=request.method, headers=self._request.headers, redirect="manual"
            )
        except JsException as error:
            raise _down("The web Worker", error) from None
        return Reply(response.body, response.status, _headers(response))

    async def cached(self, url: str) -> str | None:
        try:
            found = await js.caches.default.match(url)
            return str(await found.text()) if found else None
        except JsException as error:
            raise _down("The cache", error) from None

    async def cache(self, url: str, text: str, seconds: int) -> None:
        stored = Reply(text, 200, {"cache-control": f"public, max-age={seconds}"})
        try:
            await js.caches.default.put(url, self.respond(stored))
        except JsException as error:
            raise _down("The cache", error) from None

    async def model(self, name: str, input: dict[str, Any], seconds: float) -> Any:
        """Runs a Workers AI model, with a deadline."""
        try:
            return _from_js(await asyncio.wait_for(self._env.AI.run(name, _to_js(input)), seconds))
        except (JsException, TimeoutError, AttributeError, ValueError) as error:
            raise _down("Workers AI", error) from None

    async def sign(self, seed: bytes, message: bytes) -> tuple[str, bytes]:
        """The Ed25519 public key of `seed`, in base64url, and its signature of `message`."""
        subtle, private = js.crypto.subtle, to_js(_PKCS8_ED25519 + seed)
        key = await subtle.importKey("pkcs8", private, "Ed25519", True, _to_js(["sign"]))
        signature = await subtle.sign("Ed25519", key, to_js(message))
        return (await subtle.exportKey("jwk", key)).x, signature.to_bytes()

    async def sql(self, *statements: Statement) -> list[list[dict[str, Any]]]:
        """Runs the statements on D1 as one transaction, and returns each one's rows."""
        try:
            database, batch = self._env.RECEIPTS, js.Array.new()
            for query, values in statements:
                batch.push(database.prepare(query).bind(*map(_to_js, values)))
            return [result["results"] for result in _from_js(await database.batch(batch))]
        except JsException as error:
            raise _down("The receipts database", error) from None

    async def blob(self, key: str) -> str | None:
        found = await self._bucket("get", key)
        return str(await found.text()) if found else None

    async def put_blob(self, key: str, text: str) -> None:
        await self._bucket("put", key, text)

    async def delete_blob(self, key: str) -> None:
        await self._bucket("delete", key)

    async def _bucket(self, method: str, *args: str) -> Any:
        try:
            return await getattr(self._env.PAYLOADS, method)(*args)
        except (JsException, AttributeError) as error:
            raise _down("The payloads bucket", error) from None
