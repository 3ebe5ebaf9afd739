"""The floor for a cold start: a Python Worker that imports pydantic and does nothing."""

from pydantic import BaseModel
from workers import Response


class Reply(BaseModel):
    ok: bool = True


async def on_fetch(request):
    return Response(Reply().model_dump_json())
