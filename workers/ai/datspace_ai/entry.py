import logging
from typing import Any

from workers import Request, WorkerEntrypoint

from datspace_ai.routes import serve
from datspace_ai.runtime import Runtime

logging.basicConfig(format="%(message)s")


class Default(WorkerEntrypoint):
    async def fetch(self, request: Request) -> Any:
        runtime = Runtime(self.ctx, self.env, request)
        reply = await serve(runtime)
        await runtime.discard_body()
        return runtime.respond(reply)
