"""The port `Sockets`, on hibernating WebSockets."""

import json
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any
from urllib.parse import parse_qsl, urlsplit

import js
from pyodide import ffi
from pyodide.ffi import JsException

from datspace_contract.core.errors import Problem
from datspace_contract.core.sockets import PING, PONG, Guest
from datspace_objects.cloudflare.values import to_js


class HibernatingSockets:
    def __init__(self, state: Any) -> None:
        self._state = state

    def count(self, tag: str | None = None) -> int:
        return len(self._state.getWebSockets(tag))

    def send(self, text: str) -> None:
        # A proxy, so that the text is not converted anew for each socket.
        send = js.WebSocket.prototype.send
        arguments = js.Array.of(text)
        for socket in self._state.getWebSockets():
            with suppress(JsException):  # It is closing.
                send.apply(socket, arguments)

    async def accept(self, admit: Callable[[Guest], Awaitable[str]], url: str) -> Any:
        """The response to a handshake. Nothing runs between the greeting and the joining."""
        guest = Guest(**dict(parse_qsl(urlsplit(url).query)))
        try:
            greeting = await admit(guest)
        except Problem as problem:
            options = to_js({"status": problem.status, "headers": problem.headers})
            return js.Response.new(json.dumps(problem.envelope()), options)
        self._state.setWebSocketAutoResponse(js.WebSocketRequestResponsePair.new(PING, PONG))
        client, server = js.WebSocketPair.new().object_values()
        tags = [tag for tag in (guest.address, guest.range) if tag]
        self._state.acceptWebSocket(server, ffi.to_js(tags))
        server.send(greeting)
        return js.Response.new(None, status=101, webSocket=client)


def close(socket: Any, *code_and_reason: int | str) -> None:
    with suppress(JsException):
        socket.close(*code_and_reason)
