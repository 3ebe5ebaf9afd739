"""The server that `datspace dev` keeps its edits in."""

import socket
import struct
from contextlib import ExitStack
from socketserver import BaseServer
from threading import Event

import httpx

from datspace_cli.dev.live.overlay import Overlay


def test_a_burst_waits_its_turn(monkeypatch):
    is_free = Event()
    monkeypatch.setattr(BaseServer, "verify_request", lambda *_: is_free.wait())
    url = httpx.URL(Overlay().url)
    with ExitStack() as stack:
        stack.callback(is_free.set)
        address = url.host, url.port
        burst = [stack.enter_context(socket.create_connection(address, 10)) for _ in range(100)]
        is_free.set()
        for client in burst:
            client.sendall(f"GET {url.path}/page/ HTTP/1.0\r\n\r\n".encode())
        assert {client.recv(12) for client in burst} == {b"HTTP/1.0 204"}


def test_a_client_that_leaves_is_no_error(monkeypatch, capsys):
    is_over = Event()
    monkeypatch.setattr(
        "socketserver.TCPServer.close_request", lambda _, c: (c.close(), is_over.set())
    )
    url = httpx.URL(Overlay().url)
    with socket.create_connection((url.host, url.port)) as client:
        client.sendall(b"GET /hal")
        client.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
    assert is_over.wait(30) and capsys.readouterr().err == ""
