"""The `Blobs` port over R2, for the Worker and the objects alike."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from pyodide import ffi

from datspace_objects.cloudflare.values import binding, is_bound, reaching, to_js
from datspace_objects.ports import Stream
from datspace_objects.storage.pacing import KeyBusy, Pacer

_BINDING = "PAYLOADS"
# R2 ends an error's message with its code.
_TOO_MANY_WRITES = "(10058)"
_PACER = Pacer(time.time, asyncio.sleep)


@contextmanager
def _bucket() -> Iterator[Any]:
    with reaching("The R2 bucket", AttributeError):
        yield binding(_BINDING)


async def _write(key: str, change: Callable[[Any], Awaitable[object]]) -> None:
    async def send() -> None:
        with _bucket() as bucket:
            try:
                await change(bucket)
            except ffi.JsException as error:
                if _TOO_MANY_WRITES in str(error):
                    raise KeyBusy from None
                raise

    await _PACER.write(key, send)


class Bucket:
    """It holds no JavaScript object, so it can be made at import."""

    @property
    def is_bound(self) -> bool:
        return is_bound(_BINDING)

    async def get(self, key: str) -> str | None:
        with _bucket() as bucket:
            found = await bucket.get(key)
            return str(await found.text()) if found else None

    async def get_bytes(self, key: str) -> bytes | None:
        with _bucket() as bucket:
            found = await bucket.get(key)
            return bytes((await found.arrayBuffer()).to_bytes()) if found else None

    async def stream(self, key: str) -> Stream | None:
        with _bucket() as bucket:
            found = await bucket.get(key)
            return Stream(found.body, int(found.size)) if found else None

    async def put(self, key: str, value: str | bytes) -> None:
        await _write(key, lambda bucket: bucket.put(key, ffi.to_js(value)))

    async def delete(self, key: str) -> None:
        await _write(key, lambda bucket: bucket.delete(key))

    async def sizes(self, prefix: str) -> dict[str, int]:
        sizes: dict[str, int] = {}
        options = {"prefix": prefix}
        with _bucket() as bucket:
            while True:
                page = await bucket.list(to_js(options))
                sizes |= {str(found.key): int(found.size) for found in page.objects}
                if not page.truncated:
                    return sizes
                options["cursor"] = page.cursor

    async def begin_upload(self, key: str) -> str:
        with _bucket() as bucket:
            return str((await bucket.createMultipartUpload(key)).uploadId)

    async def upload_piece(self, key: str, upload: str, number: int, piece: bytes) -> str:
        with _bucket() as bucket:
            resumed = bucket.resumeMultipartUpload(key, upload)
            return str((await resumed.uploadPart(number, ffi.to_js(piece))).etag)

    async def finish_upload(self, key: str, upload: str, tags: Sequence[str]) -> None:
        parts = [{"partNumber": number, "etag": tag} for number, tag in enumerate(tags, 1)]
        with _bucket() as bucket:
            await bucket.resumeMultipartUpload(key, upload).complete(to_js(parts))

    async def abort_upload(self, key: str, upload: str) -> None:
        with _bucket() as bucket:
            await bucket.resumeMultipartUpload(key, upload).abort()
