"""Runs the ledger's verifier under Pyodide. The build ships this file; it never imports it."""

import json
from collections.abc import Awaitable, Callable
from dataclasses import asdict
from urllib.request import urlopen

import pyodide_http
from pyodide.ffi import JsException

from datspace_contract.verifier import Broken, Unreadable
from datspace_contract.verifier.audit import Progress, Trust, audit
from datspace_contract.verifier.note import encode

pyodide_http.patch_urllib()


async def run(
    origin: str, kept: str, is_signed: Callable[..., Awaitable[bool]], progress: Progress
) -> str:
    """The outcome as JSON, in the shape that `static/verifier/audit.js` gives."""

    async def fetch(path: str) -> str | None:
        try:
            response = urlopen(origin + path)
        except JsException:
            raise Unreadable(f"{path} could not be reached") from None
        if response.status == 404:
            return None
        if response.status != 200:
            raise Unreadable(f"{path} answered {response.status}")
        # The browser has already joined the chunks, but the header that names them remains.
        response.chunked = False
        return str(response.read(), errors="replace")

    async def check(key: bytes, signature: bytes, message: bytes) -> bool:
        return await is_signed(encode(key), encode(signature), encode(message))

    trust = json.loads(kept)
    try:
        report = await audit(fetch, check, trust and Trust(**trust), progress)
    except Broken as broken:
        return json.dumps({"broken": broken.kind, "message": str(broken)})
    except Unreadable as unreadable:
        return json.dumps({"message": str(unreadable)})
    return json.dumps({"report": asdict(report)})
