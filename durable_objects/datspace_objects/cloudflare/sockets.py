"""Hibernating WebSockets. Under the entry's flag, each handler's name needs the prefix `on_`."""

import json
from contextlib import suppress
from typing import Any, Protocol
from urllib.parse import parse_qsl, urlsplit

import js
from pyodide import ffi
from pyodide.ffi import JsException

from datspace_contract.core.errors import Problem
from datspace_contract.core.sockets import PING, PONG, Guest
from datspace_objects.cloudflare.values import to_js

_POLICY_VIOLATION = 1008


class Host(Protocol):
    async def admit(self, guest: Guest) -> str: ...


class HibernatingSockets:
    def __init__(self, state: Any) -> None:
        self._state = state
        state.setWebSocketAutoResponse(js.WebSocketRequestResponsePair.new(PING, PONG))

    def count(self, tag: str | None = None) -> int:
        return len(self._state.getWebSockets(tag))

    def send(self, text: str) -> None:
        # A proxy, so that the text is not converted anew for each socket.
        send = js.WebSocket.prototype.send
        arguments = js.Array.of(text)
        for socket in self._state.getWebSockets():
            with suppress(JsException):  # It is closing.
                send.apply(socket, arguments)

    async def accept(self, host: Host, url: str) -> Any:
        """The response to a handshake. Nothing runs between the greeting and the joining."""
        guest = Guest(**dict(parse_qsl(urlsplit(url).query)))
        try:
            greeting = await host.admit(guest)
        except Problem as problem:
            options = to_js({"status": problem.status, "headers": problem.headers})
            return js.Response.new(json.dumps(problem.envelope()), options)
        client, server = js.WebSocketPair.new().object_values()
        tags = [tag for tag in (guest.address, guest.range) if tag]
        self._state.acceptWebSocket(server, ffi.to_js(tags))
        server.send(greeting)
        return js.Response.new(None, status=101, webSocket=client)


def refuse_message(socket: Any) -> None:
    with suppress(JsException):
        socket.close(_POLICY_VIOLATION, f"This socket only sends. It takes nothing but {PING}.")


def finish_closing(socket: Any) -> None:
    with suppress(JsException):
        socket.close()
