"""The ports `Signer` and `Http`, on the runtime's own Web Crypto and fetch."""

import asyncio
from base64 import urlsafe_b64decode
from typing import Any

import js
from pyodide import ffi
from pyodide.ffi import JsException

from datspace_objects.cloudflare.values import to_js

_PKCS8_ED25519 = bytes.fromhex("302e020100300506032b657004220420")
_LONGEST_REPLY = 32 * 1024


class WebCryptoSigner:
    async def sign(self, seed: bytes, message: bytes) -> tuple[bytes, bytes]:
        subtle, private = js.crypto.subtle, ffi.to_js(_PKCS8_ED25519 + seed)
        key = await subtle.importKey("pkcs8", private, "Ed25519", True, to_js(["sign"]))
        signature = await subtle.sign("Ed25519", key, ffi.to_js(message))
        public = (await subtle.exportKey("jwk", key)).x
        return urlsafe_b64decode(f"{public}="), signature.to_bytes()

    async def check(self, public_key: bytes, signature: bytes, message: bytes) -> bool:
        subtle, public = js.crypto.subtle, ffi.to_js(public_key)
        key = await subtle.importKey("raw", public, "Ed25519", False, to_js(["verify"]))
        return bool(await subtle.verify("Ed25519", key, ffi.to_js(signature), ffi.to_js(message)))


class FetchHttp:
    async def post(self, url: str, text: str, seconds: float) -> tuple[int, str]:
        request = {"method": "POST", "body": text}
        status, body = await self.send(url, request, seconds, _LONGEST_REPLY)
        return status, body.decode(errors="replace")

    async def send(
        self, url: str, request: dict[str, Any], seconds: float, enough: int
    ) -> tuple[int, bytes]:
        """The status, and the body until there is `enough` of it. Raises OSError."""
        options, stop = to_js(request | {"redirect": "manual"}), js.AbortController.new()
        options.signal = stop.signal
        try:
            async with asyncio.timeout(seconds):
                response, body = await js.fetch(url, options), b""
                reader = response.body.getReader() if response.body else None
                while reader and len(body) < enough:
                    if (chunk := await reader.read()).done:
                        break
                    body += chunk.value.to_bytes()
        except JsException as error:
            raise OSError(error.message) from None
        finally:
            stop.abort()
        return int(response.status), body
