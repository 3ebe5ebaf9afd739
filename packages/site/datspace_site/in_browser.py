"""Runs the ledger's verifier under Pyodide. The build ships this file; it never imports it."""

import json
from collections.abc import Awaitable
from dataclasses import asdict
from typing import Protocol
from urllib.request import urlopen

import pyodide_http
from pyodide.ffi import JsException

from datspace_contract.verifier import Broken, Unreadable
from datspace_contract.verifier.audit import Trust, audit
from datspace_contract.verifier.note import encode

pyodide_http.patch_urllib()


class Host(Protocol):
    """What `static/verifier/python-worker.js` lends."""

    origin: str

    def is_signed(self, key: str, signature: str, message: str) -> Awaitable[bool]: ...

    def progress(self, done: int, total: int) -> None: ...

    def asking(self) -> None:
        """Starts a request's time limit, which the page keeps."""

    def refused(self, status: int, retry_after: str, may_wait: bool) -> Awaitable[str]:
        """The reason in words, or nothing once a rate limit has been waited out."""


async def run(host: Host, kept: str) -> str:
    """The outcome as JSON, in the shape that `static/verifier/audit.js` gives."""

    async def fetch(path: str, may_wait: bool = True) -> str | None:
        host.asking()
        try:
            response = urlopen(host.origin + path)
        except JsException:
            raise Unreadable("the server could not be reached") from None
        if response.status == 404:
            return None
        if response.status != 200:
            retry_after = response.headers.get("retry-after", "")
            if reason := await host.refused(response.status, retry_after, may_wait):
                raise Unreadable(reason)
            return await fetch(path, may_wait=False)
        # The browser has already joined the chunks, but the header that names them remains.
        response.chunked = False
        return str(response.read(), errors="replace")

    async def check(key: bytes, signature: bytes, message: bytes) -> bool:
        return await host.is_signed(encode(key), encode(signature), encode(message))

    trust = json.loads(kept)
    try:
        report = await audit(fetch, check, trust and Trust(**trust), host.progress)
    except Broken as broken:
        fault = {"kind": broken.kind, "message": str(broken), "seq": broken.seq}
        return json.dumps(
            {"verdict": "broken", **fault, "onlyAgainstKept": broken.only_against_kept}
        )
    except Unreadable as unreadable:
        return json.dumps({"verdict": "unread", "message": str(unreadable)})
    return json.dumps({"verdict": "intact", "report": asdict(report)})
