"""HTTP to one network: its address, the rules for carrying a token, and the error envelope."""

import ipaddress
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from json import dumps
from typing import Any, Self

import httpx

from datspace_cli.client.arrival import Arrival
from datspace_cli.failure import ApiError, Misuse, OtherSite, Unreachable
from datspace_contract.hosting import hosts

DEFAULT_API = "https://datspace.ai"
TIMEOUT_SECONDS = 30.0
_RECEIPT_HEADER = "x-datspace-receipt"
_DROPPED = (httpx.ReadError, httpx.WriteError, httpx.RemoteProtocolError)


def address(text: str) -> str:
    """`text` as a base address with no final slash, or Misuse."""
    try:
        url = httpx.URL(text.strip())
        usable = url.scheme in ("http", "https") and url.host and (url.port or 0) < 65536
    except (httpx.InvalidURL, UnicodeError):
        usable = False
    if not usable or url.query or url.fragment or url.userinfo:
        raise Misuse("The address must look like https://example.com or http://localhost:8787.")
    return str(url).rstrip("/")


def is_loopback(api: str) -> bool:
    host = httpx.URL(api).host
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return hosts.is_loopback(host)


class Connection:
    """With a token it needs an address, takes only HTTPS or loopback, and follows no redirect."""

    # A deploy sets it once it has uploaded.
    arrival: Arrival | None = None

    def __init__(
        self,
        api: str | None = None,
        *,
        token: str | None = None,
        timeout: float = TIMEOUT_SECONDS,
        agent: str = "python",
        on_receipt: Callable[[str], object] = lambda receipt: None,
    ) -> None:
        if token and not api:
            raise Misuse("A token is never sent to the default address. Name the network.")
        self.api = address(api or DEFAULT_API)
        self._has_token, self._timeout, self._on_receipt = bool(token), timeout, on_receipt
        url, is_local = httpx.URL(self.api), is_loopback(self.api)
        headers = {"accept": "application/json", "x-datspace-client": agent}
        if token:
            if url.scheme != "https" and not is_local:
                raise Misuse(f"A token travels only over HTTPS or loopback, not to {self.api}.")
            if not re.fullmatch("[ -~]+", token.strip()):
                raise Misuse("The token must be one line of ASCII.")
            headers["authorization"] = f"Bearer {token.strip()}"
        if url.host.endswith(".localhost"):
            # Some resolvers would ask DNS, which could answer with any machine.
            headers["host"], url = url.netloc.decode(), url.copy_with(host="127.0.0.1")
        self._http = httpx.Client(
            base_url=url,
            headers=headers,
            timeout=timeout,
            # Loopback takes no proxy, and plain HTTP need not wait for certificates to load.
            trust_env=not is_local,
            verify=not (is_local and url.scheme == "http"),
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *failure: object) -> None:
        self.close()

    def close(self) -> None:
        self._http.close()

    def request(self, method: str, path: str, **request: Any) -> dict[str, Any]:
        """As `send`, but gives the reply's JSON object. Raises ApiError or Unreachable."""
        return self.read(self.send(method, path, **request))

    def send(
        self,
        method: str,
        path: str,
        *,
        json: Any = None,
        params: Mapping[str, Any] | None = None,
        headers: Mapping[str, str] | None = None,
    ) -> httpx.Response:
        """The reply, whatever its status. Parameters that are None are left out."""
        if not path.startswith("/") or path.startswith("//"):
            raise ValueError("path must start with one slash")
        given = {name: value for name, value in (params or {}).items() if value is not None}
        typed = {} if json is None else {"content-type": "application/json"}
        # A lone surrogate becomes its JSON escape, for the network to judge.
        body = dumps(json, ensure_ascii=False).encode(errors="backslashreplace")
        request = self._http.build_request(
            method,
            path,
            content=None if json is None else body,
            params=given or None,
            headers=typed | dict(headers or {}),
        )
        send = partial(self._exchange, request)
        with self._reaching():
            reply = self.arrival.wait_for(self.api, send) if self.arrival else send()
        if receipt := reply.headers.get(_RECEIPT_HEADER):
            self._on_receipt(receipt)
        return reply

    def download(self, path: str) -> Iterator[tuple[bytes, int | None]]:
        """A file's chunks as they come, each with the size of the whole if that is known."""
        with self._reaching(), self._http.stream("GET", path) as reply:
            if not reply.is_success:
                reply.read()
                self.read(reply)  # raises
            length = reply.headers.get("content-length", "")
            for chunk in reply.iter_bytes():
                yield chunk, int(length) if length.isdecimal() else None

    def read(self, reply: httpx.Response) -> dict[str, Any]:
        """A reply's JSON object, or the error that it stands for."""
        status = reply.status_code
        if reply.is_redirect:
            target = reply.headers.get("location", "another address")
            raise OtherSite(f"{self.api} redirects to {target}, which was not followed.")
        try:
            body = reply.json()
        except (ValueError, RecursionError):
            body = None
        # A result may have a field named error: a failed call's event does.
        if reply.is_success and isinstance(body, dict) and "apiVersion" in body:
            return body
        if isinstance(body, dict) and isinstance(error := body.get("error"), dict):
            code, message, fix = (str(error.get(key, "")) for key in ("code", "message", "fix"))
            wait = re.fullmatch("[0-9]{1,9}", reply.headers.get("retry-after", ""))
            raise ApiError(code, message, fix, status, int(wait[0]) if wait else None)
        if not isinstance(body, dict) or reply.is_error or "error" in body:
            kind = Unreachable if status in (404, 429) or reply.is_server_error else OtherSite
            raise kind(f"{self.api} gave HTTP {status} and not a datspace network's JSON.")
        return body

    @contextmanager
    def _reaching(self) -> Iterator[None]:
        try:
            yield
        except httpx.TimeoutException:
            raise Unreachable(f"{self.api} did not answer in {self._timeout:g} seconds.") from None
        except httpx.HTTPError as error:
            raise Unreachable(f"Cannot reach {self.api}: {error}") from None

    def _exchange(self, request: httpx.Request) -> httpx.Response:
        is_read = request.method == "GET"
        follow = is_read and not self._has_token
        try:
            return self._http.send(request, follow_redirects=follow)
        except _DROPPED:
            if not is_read and "idempotency-key" not in request.headers:
                raise
            return self._http.send(request, follow_redirects=follow)
