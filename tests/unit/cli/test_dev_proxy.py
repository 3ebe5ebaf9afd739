"""The proxy that holds `datspace dev`'s port."""

import socket
from concurrent.futures import ThreadPoolExecutor, wait

from datspace_cli.dev.live.proxy import Proxy
from datspace_cli.dev.server import listen


def test_a_restart_waits_for_the_reply_that_is_under_way():
    with listen(0) as outer, listen(0) as inner, ThreadPoolExecutor() as pool:
        inner.listen()
        proxy = Proxy(outer.dup(), inner.getsockname()[1])
        proxy.open()
        with socket.create_connection(outer.getsockname()[:2]) as client:
            client.sendall(b"GET / HTTP/1.1\r\n\r\n")
            worker, _ = inner.accept()
            with worker:
                worker.recv(100)
                holding = pool.submit(proxy.hold)
                assert not wait([holding], timeout=0.2).done
                worker.sendall(b"HTTP/1.1 204 \r\n\r\n")
                holding.result()
            assert client.recv(100).startswith(b"HTTP/1.1 204")
