"""The real entry, over an app that says how it was called, or is interrupted."""

import asyncio
import traceback

from js import Response

from datspace_ai.cloudflare import entry
from datspace_ai.cloudflare.entry import on_fetch
from datspace_objects.cloudflare.objects import Budget, Inbox, Ledger, OnAir, Watchers

__all__ = ["Budget", "Inbox", "Ledger", "OnAir", "Watchers", "on_fetch"]


async def serve(app, request):
    is_direct = any(frame.name == "start_now" for frame in traceback.extract_stack())
    async with asyncio.timeout(10):
        await asyncio.sleep(0.01)
    if request.url.endswith("/interrupted"):
        raise asyncio.CancelledError
    return Response.new(f"{is_direct} {request.url}")


entry.serve = serve
