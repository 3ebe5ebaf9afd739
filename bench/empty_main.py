"""The floor for a cold start: a Python Worker that imports pydantic and does nothing."""

from pydantic import BaseModel
from workers import Response, WorkerEntrypoint


class Reply(BaseModel):
    ok: bool = True


class Default(WorkerEntrypoint):
    async def fetch(self, request):
        return Response(Reply().model_dump_json())
