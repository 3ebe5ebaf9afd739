"""What has changed since wrangler started, for `in_worker.py` to ask for on loopback."""

import mimetypes
import posixpath
import secrets
import socket
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from hashlib import sha256
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread
from urllib.parse import quote, unquote

from datspace_cli.polling import attempts
from datspace_site.output import File, bytes_of

_NETWORK_SECONDS = 120
_MISSING = "/404.html"


@dataclass(frozen=True)
class Answer:
    status: int
    headers: dict[str, str] = field(default_factory=dict)
    body: bytes = b""


_UNCHANGED = Answer(204)


@dataclass(frozen=True)
class Edition:
    name: str
    # The files that wrangler has, and those that differ since. None is one that is gone.
    base: Collection[str] = ()
    changed: Mapping[str, File | None] = field(default_factory=dict)
    # The bundle on one line, and then the catalog. The builder writes it just after the pages,
    # and leaves it empty if that fails.
    network: Path | None = None

    def has(self, name: str) -> bool:
        return self.changed[name] is not None if name in self.changed else name in self.base

    def page(self, path: str) -> Answer:
        """As Cloudflare's `auto-trailing-slash` would answer, where that differs from wrangler."""
        stem = path.removesuffix(".html").removesuffix("/index").rstrip("/")
        names = [path, f"{stem}.html", f"{stem}/index.html"]
        now = sorted(filter(self.has, names), key=lambda name: _address_of(name) != path)
        if now and _address_of(now[0]) == path:
            return self._file(now[0]) if now[0] in self.changed else _UNCHANGED
        if set(now) == {name for name in names if name in self.base}:
            return _UNCHANGED
        if now:
            return Answer(307, {"location": quote(_address_of(now[0]))})
        return Answer(404)

    def _file(self, name: str) -> Answer:
        file = self.changed[name]
        try:
            body = bytes_of(file or b"")
        except OSError:  # It was removed, and the next edition will say so.
            return Answer(404)
        kind = "text/markdown" if name.endswith(".md") else mimetypes.guess_type(name)[0]
        kind = kind or "application/octet-stream"
        headers = {
            "content-type": f"{kind}; charset=utf-8" if kind.startswith("text/") else kind,
            "etag": f'"{sha256(body).hexdigest()[:32]}"',
            "like": quote(_address_of(self._like(name))),
        }
        return Answer(200, headers, body)

    def _like(self, name: str) -> str:
        """A file of wrangler's that the same rules of `_headers` apply to."""
        if name in self.base:
            return name
        sort = _sort_of(name)
        if name.endswith(".html"):
            return _MISSING
        return next((other for other in self.base if _sort_of(other) == sort), _MISSING)


def _sort_of(name: str) -> tuple[bool, str]:
    return name.startswith("/assets/"), posixpath.splitext(name)[1]


def _address_of(name: str) -> str:
    if name.endswith("/index.html"):
        return name.removesuffix("index.html")
    return name.removesuffix(".html")


class _Server(ThreadingHTTPServer):
    # The Worker opens a connection for each question, and one page asks dozens at once.
    request_queue_size = socket.SOMAXCONN


class Overlay:
    """Serves `edition`, which is replaced whole, at `url`."""

    def __init__(self) -> None:
        self.edition = Edition("")
        key, overlay = secrets.token_hex(16), self

        class Handler(BaseHTTPRequestHandler):
            disable_nagle_algorithm = True

            def handle(self) -> None:
                with suppress(ConnectionError):  # The visitor went away.
                    super().handle()

            def do_GET(self) -> None:
                if not self.path.startswith(f"/{key}/"):
                    self.send_error(404)
                    return
                name, answer = overlay._answer(self.path.removeprefix(f"/{key}"))
                self.send_response_only(answer.status)
                more = {"edition": name, "content-length": str(len(answer.body))}
                for header in (answer.headers | more).items():
                    self.send_header(*header)
                self.end_headers()
                self.wfile.write(answer.body)

            def log_message(self, *line: object) -> None:
                pass

        server = _Server(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{server.server_port}/{key}"
        Thread(target=server.serve_forever, daemon=True).start()

    def _answer(self, asked: str) -> tuple[str, Answer]:
        if asked.startswith("/page/"):
            edition = self.edition
            return edition.name, edition.page(unquote(asked.removeprefix("/page")))
        held = asked.removeprefix("/network/")
        for _ in attempts(_NETWORK_SECONDS, pause=0.02):
            edition = self.edition
            if edition.network is None or edition.name == held:
                return edition.name, _UNCHANGED
            with suppress(FileNotFoundError):
                network = edition.network.read_bytes()
                return edition.name, Answer(200 if network else 503, body=network)
        return held, Answer(503)
