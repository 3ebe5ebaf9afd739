import logging
from typing import Any

from workers import Request, WorkerEntrypoint

from datspace_ai import event_loop
from datspace_ai.routes import serve
from datspace_ai.runtime import Runtime

logging.basicConfig(format="%(message)s")
event_loop.streamline()


class Default(WorkerEntrypoint):
    # Static, because workerd makes an instance for each request and inspects each bound method
    # anew, which costs a tenth of a call.
    @staticmethod
    async def fetch(request: Request) -> Any:
        runtime = Runtime(request)
        reply = await serve(runtime)
        await runtime.discard_body()
        return runtime.respond(reply)
