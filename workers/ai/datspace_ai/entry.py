import logging
from typing import Any

from datspace_ai import event_loop
from datspace_ai.routes import serve
from datspace_ai.runtime import Runtime

logging.basicConfig(format="%(message)s")
event_loop.streamline()


async def on_fetch(request: Any) -> Any:
    """Takes and returns JavaScript's own objects: the SDK's entry class would wrap them anew."""
    runtime = Runtime(request)
    reply = await serve(runtime)
    await runtime.discard_body()
    return runtime.respond(reply)
