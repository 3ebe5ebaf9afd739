"""Holds the port while wrangler comes and goes behind it, and tells open pages of each build.

It copies bytes and reads no HTTP, but for the first line of a connection.
"""

import asyncio
import json
import socket
from asyncio import StreamReader, StreamWriter
from contextlib import suppress
from threading import Thread

from wsproto import ConnectionType, WSConnection
from wsproto.events import AcceptConnection, Request, TextMessage
from wsproto.utilities import ProtocolError

# reload.js opens it. A WebSocket, since a request left open would keep a page from being idle.
_NEWS_LINE = b"GET /__dev/news "
_CHUNK = 2**16
# A Worker's first request waits for its Python to start.
_LAST_REPLY_SECONDS = 20
_UNAVAILABLE = (
    b"HTTP/1.1 503 Service Unavailable\r\ncontent-type: text/plain; charset=utf-8\r\n"
    b"x-content-type-options: nosniff\r\nrefresh: 2\r\nconnection: close\r\n\r\n"
)


class Proxy:
    """It starts out holding. Its methods are for the thread that made it."""

    def __init__(self, listener: socket.socket, inner_port: int) -> None:
        self._inner_port = inner_port
        self._is_open = asyncio.Event()
        self._edition, self._error = "", ""
        self._pages: dict[StreamWriter, WSConnection] = {}
        # The clients that have sent something since they last got something.
        self._awaiting: set[StreamWriter] = set()
        self._sockets: set[StreamWriter] = set()
        self._loop = asyncio.new_event_loop()
        self._server = self._loop.run_until_complete(
            asyncio.start_server(self._visit, sock=listener, backlog=socket.SOMAXCONN)
        )
        Thread(target=self._loop.run_forever, daemon=True).start()

    def hold(self) -> None:
        """New requests wait until `open`. Returns once those under way have their replies."""

        async def hold() -> None:
            self._is_open.clear()
            deadline = self._loop.time() + _LAST_REPLY_SECONDS
            while self._awaiting - self._sockets and self._loop.time() < deadline:
                await asyncio.sleep(0.02)

        asyncio.run_coroutine_threadsafe(hold(), self._loop).result()

    def open(self) -> None:
        self._loop.call_soon_threadsafe(self._is_open.set)

    def tell(self, edition: str, error: str = "") -> None:
        """Pages of another edition reload, and all show the error."""

        def tell() -> None:
            self._edition, self._error = edition, error
            for page in self._pages:
                self._send_news(page)

        self._loop.call_soon_threadsafe(tell)

    async def _visit(self, reader: StreamReader, writer: StreamWriter) -> None:
        with suppress(OSError, ProtocolError):
            first = await reader.read(_CHUNK)
            if first.startswith(_NEWS_LINE):
                await self._keep_informed(first, reader, writer)
            else:
                await self._pass_on(first, reader, writer)
        writer.close()

    async def _pass_on(self, data: bytes, reader: StreamReader, writer: StreamWriter) -> None:
        """A client's connection outlives a restart: its next request goes to the new wrangler."""
        inner: StreamWriter | None = None
        replies = None
        try:
            while data:
                await self._is_open.wait()
                self._awaiting.add(writer)
                if inner is None or inner.is_closing():
                    try:
                        back, inner = await asyncio.open_connection("127.0.0.1", self._inner_port)
                    except OSError:
                        writer.write(_UNAVAILABLE + self._error.encode(errors="replace"))
                        return
                    replies = asyncio.create_task(self._pass_back(back, inner, writer))
                inner.write(data)
                await inner.drain()
                data = await reader.read(_CHUNK)
        finally:
            self._awaiting.discard(writer)
            self._sockets.discard(writer)
            if inner and replies:
                replies.cancel()
                inner.close()

    async def _pass_back(
        self, back: StreamReader, inner: StreamWriter, client: StreamWriter
    ) -> None:
        with suppress(OSError):
            while data := await back.read(_CHUNK):
                if data.startswith(b"HTTP/1.1 101 "):
                    self._sockets.add(client)
                self._awaiting.discard(client)
                client.write(data)
                await client.drain()
        inner.close()
        if self._is_open.is_set() or client in self._sockets | self._awaiting:
            client.close()

    async def _keep_informed(self, first: bytes, reader: StreamReader, page: StreamWriter) -> None:
        connection = WSConnection(ConnectionType.SERVER)
        connection.receive_data(first)
        request = next(connection.events(), None)
        if not isinstance(request, Request):
            return
        # An error quotes the owner's files, and any site may open a WebSocket to this port.
        if (b"origin", f"http://{request.host}".encode()) not in request.extra_headers:
            return
        page.write(connection.send(AcceptConnection()))
        self._pages[page] = connection
        try:
            self._send_news(page)
            await reader.read(_CHUNK)  # All that a page ever sends is its farewell.
        finally:
            del self._pages[page]

    def _send_news(self, page: StreamWriter) -> None:
        news = json.dumps({"edition": self._edition, "error": self._error})
        page.write(self._pages[page].send(TextMessage(news)))
